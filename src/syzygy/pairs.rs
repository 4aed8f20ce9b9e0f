//! Syzygy's compression. Frequent pairs of symbols are replaced by new symbols, again and again; the
//! result is Huffman-coded into blocks of one size, with a sparse index to find the block of a value.

use std::ops::Range;

/// Reads a file from a position onwards. Past its end, everything is `None`.
pub struct ByteCursor<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> ByteCursor<'a> {
    pub fn at(bytes: &'a [u8], at: usize) -> Self {
        Self { bytes, at }
    }

    pub fn skip(&mut self, length: usize) -> Option<Range<usize>> {
        let start = self.at;
        let end = start.checked_add(length)?;
        if end > self.bytes.len() {
            return None;
        }
        self.at = end;
        Some(start..end)
    }

    pub fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.skip(length).map(|range| &self.bytes[range])
    }

    /// A little-endian number.
    pub fn number(&mut self, length: usize) -> Option<usize> {
        let mut number = 0;
        for &byte in self.take(length)?.iter().rev() {
            number = number << 8 | usize::from(byte);
        }
        Some(number)
    }

    /// A size that is stored as its logarithm.
    fn power_of_two(&mut self) -> Option<usize> {
        let exponent = self.number(1)?;
        (exponent < 31).then(|| 1 << exponent)
    }

    pub fn align(&mut self, multiple: usize) {
        self.at = self.at.next_multiple_of(multiple);
    }
}

/// The Huffman codes of one length. They are consecutive numbers, for consecutive symbols.
struct Codes {
    bits: usize,
    first_code: u64,
    first_symbol: u64,
}

#[derive(Clone, Copy)]
struct Symbol {
    /// For a symbol that is no pair, its value and `NO_SYMBOL`.
    halves: [usize; 2],
    /// How many values it stands for; 0 until that is worked out.
    length: usize,
}

const NO_SYMBOL: usize = 0xfff;
/// The flag of a part whose values are all the same.
const CONSTANT: u8 = 128;
/// No sound symbol stands for more values than this.
const LONGEST_SYMBOL: usize = 256;

// The sections of a part, in the file's order.
const SPARSE_INDEX: usize = 0;
/// The number of values in each block, less one.
const BLOCK_LENGTHS: usize = 1;
const BLOCKS: usize = 2;

/// One compressed array of values. It keeps only offsets, and is handed the file for each look-up.
#[derive(Default)]
pub struct Pairs {
    pub flags: u8,
    /// The value of every position, if they are all the same.
    constant: Option<usize>,
    block_bytes: usize,
    /// The sparse index has an entry for the middle of each run of this many values.
    span: usize,
    /// Shortest first.
    codes: Vec<Codes>,
    symbols: Vec<Symbol>,
    /// Where each section lies in the file.
    sections: [Range<usize>; Self::SECTIONS],
}

impl Pairs {
    pub const SECTIONS: usize = 3;

    /// Reads the description of a part with `values` values.
    pub fn read(cursor: &mut ByteCursor, values: usize) -> Option<Self> {
        let flags = cursor.number(1)? as u8;
        if flags & CONSTANT != 0 {
            return Some(Self {
                flags,
                constant: Some(cursor.number(1)?),
                ..Self::default()
            });
        }
        let block_bytes = cursor.power_of_two()?;
        let span = cursor.power_of_two()?;
        let spare_blocks = cursor.number(1)?;
        let blocks = cursor.number(4)?;
        let sizes = [
            6 * values.div_ceil(span),
            2 * (blocks + spare_blocks),
            blocks.checked_mul(block_bytes)?,
        ];
        let codes = read_codes(cursor)?;
        let symbols = read_symbols(cursor)?;
        Some(Self {
            flags,
            constant: None,
            block_bytes,
            span,
            codes,
            symbols,
            sections: sizes.map(|size| 0..size),
        })
    }

    /// Notes that one of the sections comes next in the file.
    pub fn locate(&mut self, section: usize, cursor: &mut ByteCursor) -> Option<()> {
        // Blocks start on a cache line.
        if section == BLOCKS {
            cursor.align(64);
        }
        self.sections[section] = cursor.skip(self.sections[section].len())?;
        Some(())
    }

    /// The value at a position's number. `None` if the file is damaged.
    pub fn value(&self, file: &[u8], number: usize) -> Option<usize> {
        if self.constant.is_some() {
            return self.constant;
        }
        let (block, place) = self.find_block(file, number)?;
        let (mut symbol, mut place) = self.find_symbol(file, block, place)?;
        // A symbol is a tree of pairs, whose leaves are the values.
        while symbol.length > 1 {
            let [left, right] = symbol.halves.map(|half| &self.symbols[half]);
            if place < left.length {
                symbol = left;
            } else {
                symbol = right;
                place -= left.length;
            }
        }
        Some(symbol.halves[0])
    }

    /// Decodes a block's symbols until one covers `place`. Returns it, and the place within it.
    fn find_symbol(&self, file: &[u8], block: usize, mut place: usize) -> Option<(&Symbol, usize)> {
        let offset = block.checked_mul(self.block_bytes)?;
        if offset >= self.sections[BLOCKS].len() {
            return None;
        }
        let bytes = &file[self.sections[BLOCKS].start + offset..];
        let mut bit = 0;
        while bit / 8 < self.block_bytes {
            let word = bytes.get(bit / 8..)?.first_chunk()?;
            let window = u64::from_be_bytes(*word) << (bit % 8);
            let next_bits = |codes: &Codes| window >> (64 - codes.bits);
            // In this canonical code shorter words are the larger numbers, so the first length that fits
            // is right.
            let fits = |codes: &&Codes| next_bits(codes) >= codes.first_code;
            let codes = self.codes.iter().find(fits)?;
            let index = codes.first_symbol + (next_bits(codes) - codes.first_code);
            let symbol = self.symbols.get(index as usize)?;
            if place < symbol.length {
                return Some((symbol, place));
            }
            place -= symbol.length;
            bit += codes.bits;
        }
        None
    }

    /// The block that holds value `number`, and its place there.
    fn find_block(&self, file: &[u8], number: usize) -> Option<(usize, usize)> {
        let sparse_index = &file[self.sections[SPARSE_INDEX].clone()];
        let lengths = &file[self.sections[BLOCK_LENGTHS].clone()];
        let values_in = |block: usize| Some(ByteCursor::at(lengths, 2 * block).number(2)? + 1);

        let mut entry = ByteCursor::at(sparse_index, number / self.span * 6);
        let mut block = entry.number(4)?;
        let mut place = entry.number(2)? + number % self.span;
        // The entry points at the middle of its run, so the value may lie in an earlier block or a later
        // one.
        while place < self.span / 2 {
            block = block.checked_sub(1)?;
            place += values_in(block)?;
        }
        place -= self.span / 2;
        while place >= values_in(block)? {
            place -= values_in(block)?;
            block += 1;
        }
        Some((block, place))
    }
}

/// The file gives only the first symbol of each length. The codes follow from that, being canonical.
fn read_codes(cursor: &mut ByteCursor) -> Option<Vec<Codes>> {
    let longest = cursor.number(1).filter(|&bits| bits <= 56)?;
    let shortest = cursor.number(1).filter(|&bits| bits > 0)?;
    let mut codes = Vec::new();
    for bits in shortest..=longest {
        codes.push(Codes {
            bits,
            first_code: 0,
            first_symbol: cursor.number(2)? as u64,
        });
    }
    // The longest codes start at zero, and each shorter length goes on from where the longer one ends.
    for longer in (1..codes.len()).rev() {
        let count = codes[longer - 1]
            .first_symbol
            .checked_sub(codes[longer].first_symbol)?;
        codes[longer - 1].first_code = (codes[longer].first_code + count) / 2;
    }
    Some(codes)
}

/// Each symbol is two numbers of twelve bits: the halves of its pair.
fn read_symbols(cursor: &mut ByteCursor) -> Option<Vec<Symbol>> {
    let count = cursor.number(2)?;
    let mut symbols = Vec::new();
    for _ in 0..count {
        let bits = cursor.number(3)?;
        symbols.push(Symbol {
            halves: [bits & 0xfff, bits >> 12],
            length: 0,
        });
    }
    cursor.skip(count % 2)?;
    for index in 0..count {
        measure(&mut symbols, index, 0)?;
    }
    Some(symbols)
}

/// Works out a symbol's length. The limit on `nesting` stops a cycle in a damaged file.
fn measure(symbols: &mut [Symbol], index: usize, nesting: usize) -> Option<usize> {
    if nesting > LONGEST_SYMBOL {
        return None;
    }
    let symbol = *symbols.get(index)?;
    let [left, right] = symbol.halves;
    let length = if symbol.length > 0 {
        symbol.length
    } else if right == NO_SYMBOL {
        1
    } else {
        measure(symbols, left, nesting + 1)? + measure(symbols, right, nesting + 1)?
    };
    symbols[index].length = length;
    (length <= LONGEST_SYMBOL).then_some(length)
}
