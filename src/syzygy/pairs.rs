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
        let range = self.at
            ..self
                .at
                .checked_add(length)
                .filter(|&end| end <= self.bytes.len())?;
        self.at = range.end;
        Some(range)
    }

    pub fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.skip(length).map(|range| &self.bytes[range])
    }

    /// A little-endian number.
    pub fn number(&mut self, length: usize) -> Option<usize> {
        Some(
            self.take(length)?
                .iter()
                .rev()
                .fold(0, |number, &byte| number << 8 | usize::from(byte)),
        )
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
const CONSTANT: u8 = 128;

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
    /// In the file: the sparse index, the number of values in each block less one, and the blocks.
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
        // Sizes are stored as their logarithms.
        let mut power = || {
            cursor
                .number(1)
                .filter(|&exponent| exponent < 31)
                .map(|exponent| 1 << exponent)
        };
        let block_bytes: usize = power()?;
        let span: usize = power()?;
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
        if section == Self::SECTIONS - 1 {
            cursor.align(64);
        }
        self.sections[section] = cursor.skip(self.sections[section].len())?;
        Some(())
    }

    /// Decodes the block's symbols until one covers the place, then descends that symbol's pairs.
    pub fn value(&self, file: &[u8], number: usize) -> Option<usize> {
        if self.constant.is_some() {
            return self.constant;
        }
        let (block, mut place) = self.find_block(file, number)?;
        let start = self.sections[2].start
            + block
                .checked_mul(self.block_bytes)
                .filter(|&at| at < self.sections[2].len())?;
        let mut bit = 0;
        let mut symbol = loop {
            let word = file
                .get(start + bit / 8..)?
                .first_chunk()
                .filter(|_| bit / 8 < self.block_bytes)?;
            let window = u64::from_be_bytes(*word) << (bit % 8);
            // In this canonical code shorter words are the larger numbers, so the first length that fits
            // is right.
            let codes = self
                .codes
                .iter()
                .find(|codes| window >> (64 - codes.bits) >= codes.first_code)?;
            let symbol = self.symbols.get(
                ((window >> (64 - codes.bits)) - codes.first_code + codes.first_symbol) as usize,
            )?;
            if place < symbol.length {
                break symbol;
            }
            place -= symbol.length;
            bit += codes.bits;
        };
        while symbol.length > 1 {
            let [left, right] = symbol.halves.map(|half| &self.symbols[half]);
            (symbol, place) = if place < left.length {
                (left, place)
            } else {
                (right, place - left.length)
            };
        }
        Some(symbol.halves[0])
    }

    /// The block that holds value `number`, and its place there.
    fn find_block(&self, file: &[u8], number: usize) -> Option<(usize, usize)> {
        let mut entry = ByteCursor::at(&file[self.sections[0].clone()], number / self.span * 6);
        let mut block = entry.number(4)?;
        let mut place = entry.number(2)? + number % self.span;
        let values_in = |block: usize| {
            Some(ByteCursor::at(&file[self.sections[1].clone()], 2 * block).number(2)? + 1)
        };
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
    let read = |bits: usize| {
        Some(Codes {
            bits,
            first_code: 0,
            first_symbol: cursor.number(2)? as u64,
        })
    };
    let mut codes: Vec<Codes> = (shortest..=longest).map(read).collect::<Option<_>>()?;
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
    let read = |_| {
        cursor.number(3).map(|bits| Symbol {
            halves: [bits & NO_SYMBOL, bits >> 12],
            length: 0,
        })
    };
    let mut symbols: Vec<Symbol> = (0..count).map(read).collect::<Option<_>>()?;
    cursor.skip(count % 2)?;
    (0..count).try_for_each(|symbol| measure(&mut symbols, symbol, 0).map(drop))?;
    Some(symbols)
}

/// Works out a symbol's length. No sound one stands for more than 256 values, which also stops a cycle.
fn measure(symbols: &mut [Symbol], index: usize, nesting: usize) -> Option<usize> {
    let Symbol {
        halves: [left, right],
        length,
    } = *symbols.get(index).filter(|_| nesting <= 256)?;
    symbols[index].length = match (length, right) {
        (0, NO_SYMBOL) => 1,
        (0, _) => measure(symbols, left, nesting + 1)? + measure(symbols, right, nesting + 1)?,
        (known, _) => known,
    };
    Some(symbols[index].length).filter(|&length| length <= 256)
}
