//! The positions that walks start from.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use rand::Rng;
use rand::seq::IndexedRandom;
use vezir::chess::{Position, Variant};
use vezir::formats::openings;

use crate::games;
use crate::identity::hash_positions;

/// One opening or game in 64 is held out, to measure the network on what it has never seen.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Split {
    Training,
    HeldOut,
}

impl Split {
    fn of(positions: &[Position]) -> Self {
        if hash_positions(positions).is_multiple_of(64) {
            Self::HeldOut
        } else {
            Self::Training
        }
    }
}

pub struct Seeds {
    /// The positions of each file; none is empty.
    books: Vec<Vec<Position>>,
    split: Split,
}

impl Seeds {
    /// With no files, the starts of double Chess960.
    pub fn read(paths: &[PathBuf], split: Split) -> Result<Self> {
        let wanted = |opening: &Position| Split::of(&[*opening]) == split;
        let mut books = Vec::new();
        for path in paths {
            let mut book = if games::is_pgn(path) {
                game_positions(path, split)?
            } else {
                openings::read(path, Variant::Chess960)?
                    .into_iter()
                    .filter(wanted)
                    .collect()
            };
            book.retain(|position| {
                !position.is_insufficient_material() && !position.legal_moves().is_empty()
            });
            ensure!(
                !book.is_empty(),
                "{} has too few playable openings",
                path.display()
            );
            books.push(book);
        }
        Ok(Self { books, split })
    }

    pub fn choose(&self, rng: &mut impl Rng) -> Position {
        if let Some(book) = self.books.choose(rng) {
            return *book.choose(rng).expect("no book is empty");
        }
        loop {
            let start = Position::chess960(rng.random_range(0..960), rng.random_range(0..960));
            if Split::of(&[start]) == self.split {
                return start;
            }
        }
    }
}

/// A game is kept or left out whole, since its positions are much alike. All its moves decide which.
fn game_positions(path: &Path, split: Split) -> Result<Vec<Position>> {
    let mut positions = Vec::new();
    games::for_each(path, |pgn| {
        let game = pgn.games().swap_remove(0);
        if Split::of(game.positions()) == split {
            positions.extend(game.positions());
        }
    })?;
    Ok(positions)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn games_from_one_start_are_split_by_their_moves_and_held_out_whole() {
        let moves = |rank: u8| {
            "abcdefgh"
                .chars()
                .flat_map(move |file| [rank, rank + 1].map(|rank| format!("{file}{rank}")))
        };
        let games = moves(3)
            .flat_map(|white| moves(5).map(move |black| format!("1. {white} {black} *\r\n\r\n")));
        let folder = tempfile::tempdir().unwrap();
        let paths = [folder.path().join("games.PGN")];
        std::fs::write(&paths[0], games.collect::<String>()).unwrap();
        let [kept, held] = [Split::Training, Split::HeldOut]
            .map(|split| Seeds::read(&paths, split).unwrap().books.remove(0));
        assert_eq!(kept.len() + held.len(), 256 * 3);
        assert!((3..=30).contains(&held.len()));
        assert!(
            held.chunks(3)
                .all(|game| game[0] == Position::start() && !kept.contains(&game[2]))
        );
    }
}
