//! Starting positions: from an EPD file, or by random moves.

use std::io;
use std::path::{Path, PathBuf};

use rand::Rng;
use rand::seq::IndexedRandom;

use super::{EpdError, EpdReader, input};
use crate::chess::{Game, Position, Variant};

/// Why a file gives no openings. The message names the file.
#[derive(Debug, thiserror::Error)]
pub enum OpeningsError {
    #[error("{0}: {1}")]
    Open(PathBuf, io::Error),
    #[error("{0}: {1}")]
    Epd(PathBuf, EpdError),
    #[error("{0}: it holds no position")]
    Empty(PathBuf),
}

/// Every position in the file; there is at least one.
pub fn read(path: &Path, variant: Variant) -> Result<Vec<Position>, OpeningsError> {
    let lines = input::open(path).map_err(|error| OpeningsError::Open(path.into(), error))?;
    let positions: Result<Vec<Position>, _> = EpdReader::new(lines, variant)
        .map(|record| record.map(|(_, epd)| epd.position))
        .collect();
    let positions = positions.map_err(|error| OpeningsError::Epd(path.into(), error))?;
    if positions.is_empty() {
        Err(OpeningsError::Empty(path.into()))
    } else {
        Ok(positions)
    }
}

/// The position after random moves that lose no material at once; `None` if the game ends on the way.
pub fn wander(start: &Position, plies: usize, rng: &mut impl Rng) -> Option<Position> {
    let mut game = Game::new(*start);
    for _ in 0..plies {
        let mut moves = game.position().legal_moves();
        moves.retain(|&mut mv| game.position().see_at_least(mv, 0));
        game.play(*moves.choose(rng)?);
    }
    game.outcome().is_none().then(|| *game.position())
}
