//! One table file: its name, its header, and looking a position up in it.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use memmap2::Mmap;
use once_cell::sync::OnceCell;

use super::index::Numbering;
use super::pairs::{Cursor, Pairs};
use super::{MAX_MEN, Wdl};
use crate::chess::{Color, Piece, Position, Role};

/// How many there are of each piece, by role and colour.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Material([[u8; 2]; 6]);

impl Material {
    pub fn of(position: &Position) -> Self {
        Self(Role::ALL.map(|role| Color::ALL.map(|color| position.pieces(color, role).len() as u8)))
    }

    /// From a name such as `KRvKP`.
    fn named(name: &str) -> Option<Self> {
        let (white, black) =
            name.split_once(['v', 'V']).filter(|_| (4..=MAX_MEN + 1).contains(&name.len()))?;
        let mut counts = [[0; 2]; 6];
        for (side, letters) in [white, black].into_iter().enumerate() {
            for letter in letters.chars() {
                counts[Role::from_letter(letter)?.index()][side] += 1;
            }
        }
        (counts[Role::King.index()] == [1, 1]).then_some(Self(counts))
    }

    pub fn swapped(self) -> Self {
        Self(self.0.map(|[white, black]| [black, white]))
    }

    pub fn men(self) -> usize {
        self.0.as_flattened().iter().map(|&count| usize::from(count)).sum()
    }

    pub fn count(self, piece: Piece) -> usize {
        self.0.as_flattened()[piece.index()].into()
    }

    /// How many sides have pawns.
    pub fn pawn_sides(self) -> usize {
        self.0[Role::Pawn.index()].iter().filter(|&&count| count > 0).count()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    Wdl,
    Dtz,
}

pub enum Reading {
    /// An index into `Wdl::ALL`, or the plies of DTZ beyond the least possible.
    Value(usize),
    /// A DTZ table holds positions with only one of the sides to move.
    OtherSideToMove,
}

pub struct TableFile {
    pub path: PathBuf,
    pub material: Material,
    pub kind: Kind,
    contents: OnceCell<Option<Contents>>,
    damaged: AtomicBool,
}

/// A file ends with a checksum, after data in whole cache lines.
const CHECKSUM_BYTES: usize = 16;
const DAMAGED: &str = "the file is damaged or cut short";

impl TableFile {
    pub fn named(path: &Path) -> Option<Self> {
        let kind = match path.extension()?.to_ascii_lowercase().to_str()? {
            "rtbw" => Kind::Wdl,
            "rtbz" => Kind::Dtz,
            _ => return None,
        };
        let material = Material::named(path.file_stem()?.to_str()?)?;
        Some(Self { path: path.into(), material, kind, contents: OnceCell::new(), damaged: false.into() })
    }

    /// The checks that are quick enough for a thousand files: the length and the signature.
    pub fn check(&self) -> io::Result<()> {
        let expected =
            if self.kind == Kind::Wdl { [0x71, 0xe8, 0x23, 0x5d] } else { [0xd7, 0x66, 0x0c, 0xa5] };
        let mut signature = [0; 4];
        let whole = self.path.metadata()?.len() % 64 == CHECKSUM_BYTES as u64;
        if whole {
            File::open(&self.path)?.read_exact(&mut signature)?;
        }
        if signature == expected { Ok(()) } else { Err(io::Error::other(DAMAGED)) }
    }

    /// At the first sign of damage this calls `complain`, and from then on it reads nothing.
    pub fn read(
        &self,
        position: &Position,
        result: Option<Wdl>,
        complain: impl FnOnce(&str),
    ) -> Option<Reading> {
        if self.damaged.load(Relaxed) {
            return None;
        }
        let contents = self.contents.get_or_init(|| Contents::open(self));
        let reading = contents.as_ref().and_then(|contents| contents.read(self.material, position, result));
        if reading.is_none() && !self.damaged.swap(true, Relaxed) {
            complain(DAMAGED);
        }
        reading
    }
}

struct Contents {
    bytes: Mmap,
    /// One for each side to move that is stored. With pawns, that again for each of the files a to d.
    parts: Vec<Part>,
    sides: usize,
}

struct Part {
    numbering: Numbering,
    pairs: Pairs,
    /// Where the lists are that turn a stored value into a DTZ: for wins, losses, cursed wins, blessed losses.
    dtz_lists: Option<[std::ops::Range<usize>; 4]>,
}

/// What the flags of a DTZ part say.
const BLACK_TO_MOVE: u8 = 1;
const HAS_LISTS: u8 = 2;
const WINS_IN_PLIES: u8 = 4;
const LOSSES_IN_PLIES: u8 = 8;
const WIDE_LISTS: u8 = 16;

impl Contents {
    fn open(file: &TableFile) -> Option<Self> {
        // SAFETY: tables are far larger than memory and are probed inside the search, so they are
        // mapped. That is sound as long as nobody rewrites a table while it is in use.
        let bytes = unsafe { Mmap::map(&File::open(&file.path).ok()?).ok()? };
        #[cfg(unix)]
        bytes.advise(memmap2::Advice::Random).ok();
        let material = file.material;
        let sides = if file.kind == Kind::Wdl && material != material.swapped() { 2 } else { 1 };
        let mut cursor = Cursor::at(&bytes, 5);

        let mut numberings = Vec::new();
        for pawn_file in 0..if material.pawn_sides() > 0 { 4 } else { 1 } {
            // Each byte serves White to move with its low half, and Black with its high half.
            let description = cursor.take(material.pawn_sides().max(1) + material.men())?;
            for side in 0..sides {
                let halves: Vec<u8> = description.iter().map(|byte| byte >> (4 * side) & 15).collect();
                numberings.push(Numbering::new(material, pawn_file, &halves)?);
            }
        }
        cursor.align(2);
        let mut parts = Vec::new();
        for numbering in numberings {
            parts.push(Part { pairs: Pairs::read(&mut cursor, numbering.size)?, numbering, dtz_lists: None });
        }
        if file.kind == Kind::Dtz {
            parts.iter_mut().try_for_each(|part| part.read_dtz_lists(&mut cursor))?;
            cursor.align(2);
        }
        for section in 0..Pairs::SECTIONS {
            parts.iter_mut().try_for_each(|part| part.pairs.locate(section, &mut cursor))?;
        }
        cursor.take(CHECKSUM_BYTES)?;
        Some(Self { bytes, parts, sides })
    }

    fn read(&self, material: Material, position: &Position, result: Option<Wdl>) -> Option<Reading> {
        // The file's first side is White. With equal material, only White to move is stored.
        let symmetric = material == material.swapped();
        let swap =
            if symmetric { position.side() == Color::Black } else { Material::of(position) != material };
        let side = position.side().index() ^ usize::from(swap);
        let pawn_file = self.parts[0].numbering.pawn_file(position, swap);
        let part = &self.parts[pawn_file * self.sides + side % self.sides];

        let either_side = symmetric && material.pawn_sides() == 0;
        if result.is_some() && !either_side && usize::from(part.pairs.flags & BLACK_TO_MOVE) != side {
            return Some(Reading::OtherSideToMove);
        }
        let value = part.pairs.value(&self.bytes, part.numbering.number(position, swap)?)?;
        match result {
            Some(wdl) => part.plies(&self.bytes, value, wdl).map(Reading::Value),
            None => (value < Wdl::ALL.len()).then_some(Reading::Value(value)),
        }
    }
}

impl Part {
    fn list_width(&self) -> usize {
        if self.pairs.flags & WIDE_LISTS != 0 { 2 } else { 1 }
    }

    fn read_dtz_lists(&mut self, cursor: &mut Cursor) -> Option<()> {
        if self.pairs.flags & HAS_LISTS != 0 {
            let width = self.list_width();
            cursor.align(width);
            let mut list = || cursor.number(width).and_then(|length| cursor.skip(length * width));
            self.dtz_lists = Some([list()?, list()?, list()?, list()?]);
        }
        Some(())
    }

    fn plies(&self, bytes: &[u8], mut value: usize, wdl: Wdl) -> Option<usize> {
        let (list, in_plies) = match wdl {
            Wdl::Win => (0, self.pairs.flags & WINS_IN_PLIES != 0),
            Wdl::Loss => (1, self.pairs.flags & LOSSES_IN_PLIES != 0),
            Wdl::CursedWin => (2, false),
            Wdl::BlessedLoss | Wdl::Draw => (3, false),
        };
        if let Some(lists) = &self.dtz_lists {
            value = Cursor::at(&bytes[lists[list].clone()], value * self.list_width())
                .number(self.list_width())?;
        }
        Some(if in_plies { value } else { 2 * value })
    }
}
