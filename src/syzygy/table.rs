//! One table file: its name, its header, and looking a position up in it.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use memmap2::Mmap;
use once_cell::sync::OnceCell;

use super::index::Numbering;
use super::material::Material;
use super::pairs::{ByteCursor, Pairs};
use super::{TablebaseError, Wdl};
use crate::chess::{Color, Position};

/// What a file holds: results (`.rtbw`) or distances (`.rtbz`).
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Metric {
    Wdl,
    Dtz,
}

/// What a table says of a position.
pub enum Stored {
    Result(Wdl),
    /// The plies of DTZ beyond the least possible.
    Distance {
        plies: usize,
        rounded: bool,
    },
    /// A DTZ table holds positions with only one of the sides to move.
    OtherSideToMove,
}

pub struct TableFile {
    path: PathBuf,
    pub material: Material,
    pub metric: Metric,
    /// Mapped at the first probe: a full set has thousands of files, and a game needs few.
    contents: OnceCell<Option<MappedTable>>,
    damaged: AtomicBool,
}

/// A file ends with a checksum, after data in whole cache lines.
const CHECKSUM_BYTES: usize = 16;

impl TableFile {
    /// `None` unless the name is a table's, such as `KRvKP.rtbw`. The name alone says what it holds.
    pub fn named(path: &Path) -> Option<Self> {
        let metric = match path.extension()?.to_ascii_lowercase().to_str()? {
            "rtbw" => Metric::Wdl,
            "rtbz" => Metric::Dtz,
            _ => return None,
        };
        let material = Material::named(path.file_stem()?.to_str()?)?;
        Some(Self {
            path: path.into(),
            material,
            metric,
            contents: OnceCell::new(),
            damaged: false.into(),
        })
    }

    /// The checks that are quick enough for a thousand files: the length and the signature.
    pub fn check(&self) -> Result<(), TablebaseError> {
        match self.looks_whole() {
            Ok(true) => Ok(()),
            Ok(false) => Err(TablebaseError::Damaged(self.path.clone())),
            Err(error) => Err(TablebaseError::Io(self.path.clone(), error.into())),
        }
    }

    fn looks_whole(&self) -> io::Result<bool> {
        let expected = match self.metric {
            Metric::Wdl => [0x71, 0xe8, 0x23, 0x5d],
            Metric::Dtz => [0xd7, 0x66, 0x0c, 0xa5],
        };
        let mut signature = [0; 4];
        if self.path.metadata()?.len() % 64 == CHECKSUM_BYTES as u64 {
            File::open(&self.path)?.read_exact(&mut signature)?;
        }
        Ok(signature == expected)
    }

    /// At the first sign of damage this calls `complain`, and from then on it reads nothing.
    pub fn read(
        &self,
        position: &Position,
        result: Option<Wdl>,
        complain: impl FnOnce(TablebaseError),
    ) -> Option<Stored> {
        if self.damaged.load(Relaxed) {
            return None;
        }
        let contents = self.contents.get_or_init(|| MappedTable::open(self));
        let reading = contents
            .as_ref()
            .and_then(|contents| contents.read(self.material, position, result));
        if reading.is_none() && !self.damaged.swap(true, Relaxed) {
            complain(TablebaseError::Damaged(self.path.clone()));
        }
        reading
    }
}

/// A mapped file, with its header parsed.
struct MappedTable {
    bytes: Mmap,
    /// One for each side to move that is stored. With pawns, that again for each of the files a to d.
    parts: Vec<TablePart>,
    sides: usize,
}

/// A compressed array with one value for each number of a position.
struct TablePart {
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

impl MappedTable {
    /// The header describes every part in turn, and the parts' data is then interleaved by section.
    fn open(file: &TableFile) -> Option<Self> {
        // SAFETY: tables are far larger than memory and are probed inside the search, so they are
        // mapped. That is sound as long as nobody rewrites a table while it is in use.
        // One that is cut short meanwhile ends the process with SIGBUS, as `docs/uci.md` warns.
        let bytes = unsafe { Mmap::map(&File::open(&file.path).ok()?).ok()? };
        #[cfg(unix)]
        // Probes jump about, so reading ahead would only push useful pages out of memory.
        bytes.advise(memmap2::Advice::Random).ok();
        let material = file.material;
        // DTZ files keep only the side to move that compresses better; one ply of search gives the other.
        let has_both_sides = file.metric == Metric::Wdl && material != material.swapped();
        let sides = if has_both_sides { 2 } else { 1 };
        // The signature and a byte of flags come first.
        let mut cursor = ByteCursor::at(&bytes, 5);

        let mut numberings = Vec::new();
        let pawn_files = if material.pawn_sides() > 0 { 4 } else { 1 };
        for pawn_file in 0..pawn_files {
            // Each byte serves White to move with its low half, and Black with its high half.
            let description = cursor.take(material.pawn_sides().max(1) + material.men())?;
            for side in 0..sides {
                let halves: Vec<u8> = description
                    .iter()
                    .map(|byte| byte >> (4 * side) & 15)
                    .collect();
                numberings.push(Numbering::new(material, pawn_file, &halves)?);
            }
        }
        cursor.align(2);
        let mut parts = Vec::new();
        for numbering in numberings {
            parts.push(TablePart {
                pairs: Pairs::read(&mut cursor, numbering.size)?,
                numbering,
                dtz_lists: None,
            });
        }
        if file.metric == Metric::Dtz {
            for part in &mut parts {
                part.read_dtz_lists(&mut cursor)?;
            }
            cursor.align(2);
        }
        for section in 0..Pairs::SECTIONS {
            for part in &mut parts {
                part.pairs.locate(section, &mut cursor)?;
            }
        }
        cursor.take(CHECKSUM_BYTES)?;
        Some(Self {
            bytes,
            parts,
            sides,
        })
    }

    fn read(&self, material: Material, position: &Position, result: Option<Wdl>) -> Option<Stored> {
        // The file's first side is White. With equal material, only White to move is stored.
        let symmetric = material == material.swapped();
        let swap = if symmetric {
            position.side() == Color::Black
        } else {
            Material::of(position) != material
        };
        let side = position.side().index() ^ usize::from(swap);
        let pawn_file = self.parts[0].numbering.pawn_file(position, swap);
        let part = &self.parts[pawn_file * self.sides + side % self.sides];

        let either_side = symmetric && material.pawn_sides() == 0;
        let is_stored_side = usize::from(part.pairs.flags & BLACK_TO_MOVE) == side;
        let is_dtz = result.is_some();
        if is_dtz && !either_side && !is_stored_side {
            return Some(Stored::OtherSideToMove);
        }
        let number = part.numbering.number(position, swap)?;
        let value = part.pairs.value(&self.bytes, number)?;
        match result {
            Some(wdl) => part.distance(&self.bytes, value, wdl),
            None => Wdl::ALL.get(value).copied().map(Stored::Result),
        }
    }
}

impl TablePart {
    /// Seven pieces can have distances that need two bytes.
    fn list_width(&self) -> usize {
        if self.pairs.flags & WIDE_LISTS != 0 {
            2
        } else {
            1
        }
    }

    fn read_dtz_lists(&mut self, cursor: &mut ByteCursor) -> Option<()> {
        if self.pairs.flags & HAS_LISTS != 0 {
            let width = self.list_width();
            cursor.align(width);
            let mut list = || {
                let length = cursor.number(width)?;
                cursor.skip(length * width)
            };
            self.dtz_lists = Some([list()?, list()?, list()?, list()?]);
        }
        Some(())
    }

    /// Values are stored by rank of frequency, which the lists undo.
    fn distance(&self, bytes: &[u8], mut value: usize, wdl: Wdl) -> Option<Stored> {
        // A cursed win is drawn anyway, so its distance is never worth storing to the ply.
        let (list, in_plies) = match wdl {
            Wdl::Win => (0, self.pairs.flags & WINS_IN_PLIES != 0),
            Wdl::Loss => (1, self.pairs.flags & LOSSES_IN_PLIES != 0),
            Wdl::CursedWin => (2, false),
            Wdl::BlessedLoss | Wdl::Draw => (3, false),
        };
        if let Some(lists) = &self.dtz_lists {
            let list = &bytes[lists[list].clone()];
            let width = self.list_width();
            value = ByteCursor::at(list, value * width).number(width)?;
        }
        Some(Stored::Distance {
            plies: if in_plies { value } else { 2 * value },
            rounded: !in_plies,
        })
    }
}
