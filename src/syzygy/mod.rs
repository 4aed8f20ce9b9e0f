//! Ronald de Man's [Syzygy endgame tablebases](https://www.chessprogramming.org/Syzygy_Bases).
//!
//! A probe finds the file for the [`material`], gives the position its number there ([`index`]), and
//! decompresses that one value ([`pairs`]). The search needs only results, which are small and quick.
//! The root also needs distances ([`dtz`]), to make progress.
//!
//! Every read of a file is checked, so a damaged one costs its own results and nothing more.

mod dtz;
mod index;
mod material;
mod pairs;
mod table;

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

pub use dtz::{Dtz, MayProbe};
pub use material::MAX_MEN;
use material::Material;
use table::{Metric, Stored, TableFile};

use crate::chess::Position;

/// A folder or a file of tablebases that is left out. The others are still used.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TablebaseError {
    /// The system refused to read it.
    #[error("cannot use tablebase {0}: {1}")]
    Io(PathBuf, Arc<io::Error>),
    /// No file in the folder is named like a table.
    #[error("cannot use tablebase {0}: it holds no Syzygy file")]
    EmptyFolder(PathBuf),
    /// The file is not what its name says.
    #[error("cannot use tablebase {0}: the file is damaged or cut short")]
    Damaged(PathBuf),
}

/// The result with best play, for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Wdl {
    Loss = -2,
    /// Lost, but saved by the fifty-move rule.
    BlessedLoss,
    Draw,
    /// Won, but too slowly for the fifty-move rule.
    CursedWin,
    Win,
}

impl Wdl {
    const ALL: [Self; 5] = [
        Self::Loss,
        Self::BlessedLoss,
        Self::Draw,
        Self::CursedWin,
        Self::Win,
    ];

    pub fn for_opponent(self) -> Self {
        Self::ALL[(2 - self as i32) as usize]
    }
}

#[derive(Default)]
pub struct Tablebases {
    files: HashMap<(Material, Metric), TableFile>,
    max_men: usize,
    /// What has gone wrong since `take_errors`, on any thread. Each file is named once.
    errors: Mutex<Vec<TablebaseError>>,
}

impl Tablebases {
    /// Finds the tables in a list of folders, separated as in `PATH`. A file is read when first needed.
    pub fn open(folders: &std::ffi::OsStr) -> Self {
        let mut tables = Self::default();
        for folder in crate::platform::split_paths(folders) {
            if !folder.as_os_str().is_empty() {
                tables.add_folder(folder);
            }
        }
        tables
    }

    fn add_folder(&mut self, folder: PathBuf) {
        let entries = match folder.read_dir() {
            Ok(entries) => entries,
            Err(error) => return self.complain(TablebaseError::Io(folder, error.into())),
        };
        let mut has_tables = false;
        for entry in entries.flatten() {
            has_tables |= self.add(&entry.path());
        }
        if !has_tables {
            self.complain(TablebaseError::EmptyFolder(folder));
        }
    }

    /// Whether `path` is named like a table.
    fn add(&mut self, path: &Path) -> bool {
        let Some(file) = TableFile::named(path) else {
            return false;
        };
        match file.check() {
            Ok(()) => {
                self.max_men = self.max_men.max(file.material.men());
                self.files
                    .entry((file.material, file.metric))
                    .or_insert(file);
            }
            Err(error) => self.complain(error),
        }
        true
    }

    fn complain(&self, error: TablebaseError) {
        if let Ok(mut errors) = self.errors.lock() {
            errors.push(error);
        }
    }

    pub fn take_errors(&self) -> Vec<TablebaseError> {
        self.errors
            .lock()
            .map(|mut errors| std::mem::take(&mut *errors))
            .unwrap_or_default()
    }

    /// How many files of results were found, and how many of distances.
    pub fn file_counts(&self) -> [usize; 2] {
        [Metric::Wdl, Metric::Dtz].map(|wanted| {
            self.files
                .keys()
                .filter(|(_, metric)| *metric == wanted)
                .count()
        })
    }

    pub fn max_men(&self) -> usize {
        self.max_men
    }

    /// Like all results here, `None` if a table is missing or damaged. Castling rights are ignored.
    ///
    /// Where a capture is best, a table holds whatever compresses well, so captures are searched.
    pub fn wdl(&self, position: &Position) -> Option<Wdl> {
        let moves = position.legal_moves();
        let mut best = Wdl::Loss;
        let mut only_captures = !moves.is_empty();
        for mv in moves {
            if position.victim(mv).is_none() {
                only_captures = false;
            } else if best < Wdl::Win {
                best = best.max(self.wdl(&position.play(mv))?.for_opponent());
            }
        }
        if only_captures || best == Wdl::Win {
            return Some(best);
        }
        if position.occupied().len() == 2 {
            return Some(Wdl::Draw);
        }
        let Stored::Result(stored) = self.read(position, None)? else {
            return None;
        };
        Some(best.max(stored))
    }

    /// Reads the WDL table, or the DTZ table if the result is given.
    fn read(&self, position: &Position, result: Option<Wdl>) -> Option<Stored> {
        let material = Material::of(position);
        let metric = if result.is_some() {
            Metric::Dtz
        } else {
            Metric::Wdl
        };
        let find = |material| self.files.get(&(material, metric));
        let file = find(material).or_else(|| find(material.swapped()))?;
        file.read(position, result, |error| self.complain(error))
    }
}

#[cfg(test)]
mod tests;
