//! Searches the positions of games, which is most of a run's work. The results are kept in files.
//!
//! A file holds a few hundred games, and is named by their moves. After its header comes a 16-bit
//! score for each look at each legal move of each position, little-endian.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use vezir::human::sight::{LOOKS, Sight};
use vezir::{Engine, Game, stack};

use super::games::RatedGame;
use crate::identity::hash_positions;
use crate::{files, progress};

/// A signature, and the format's version.
const HEADER: &[u8; 12] = b"VezirSee\x01\0\0\0";
const GAMES_PER_FILE: usize = 250;
const NO_SCORE: i16 = i16::MIN;

/// By game, then by ply. What `folder` holds already is not searched again.
pub fn of(games: &[RatedGame], folder: &Path) -> Result<Vec<Vec<Sight>>> {
    let bar = progress::bar(games.len() as u64, "games searched");
    let piece = |games: &[RatedGame]| {
        let hashes = games
            .iter()
            .map(|rated| hash_positions(rated.game.positions()));
        let name = hashes.fold(0u64, |all, hash| all.rotate_left(7) ^ hash);
        let path = folder.join(format!("sights-{name:016x}"));
        if !path.exists() {
            files::replace(&path, &stack::run(|| search(games))?)?;
        }
        bar.inc(games.len() as u64);
        load(games, &path).with_context(|| files::cannot_read(&path))
    };
    let pieces: Vec<_> = games
        .par_chunks(GAMES_PER_FILE)
        .map(piece)
        .collect::<Result<_>>()?;
    bar.finish_and_clear();
    Ok(pieces.into_iter().flatten().collect())
}

/// Each game is followed from its start, so that the tables fill as they do in play.
fn search(games: &[RatedGame]) -> Result<Vec<u8>> {
    let mut engine = Engine::new()?;
    engine.set_hash(1)?;
    let mut bytes = HEADER.to_vec();
    for rated in games {
        engine.clear();
        let mut game = Game::new(rated.game.positions()[0]);
        for &mv in rated.game.moves() {
            for score in engine.sight(&game)?.0.as_flattened() {
                bytes.extend(score.unwrap_or(NO_SCORE).to_le_bytes());
            }
            game.play(mv);
        }
    }
    Ok(bytes)
}

fn load(games: &[RatedGame], path: &Path) -> Result<Vec<Vec<Sight>>> {
    let bytes = std::fs::read(path)?;
    let body = bytes
        .strip_prefix(HEADER)
        .context("it is of another kind or version")?;
    let score =
        |bytes: &[u8; 2]| Some(i16::from_le_bytes(*bytes)).filter(|&score| score != NO_SCORE);
    let scores: Vec<Option<i16>> = body.as_chunks().0.iter().map(score).collect();

    let mut unread: &[[Option<i16>; LOOKS]] = scores.as_chunks().0;
    let mut all = Vec::new();
    for rated in games {
        let mut sights = Vec::new();
        for position in &rated.game.positions()[..rated.plies()] {
            let moves = unread.split_off(..position.legal_moves().len());
            sights.push(Sight(moves.context("it is cut short")?.to_vec()));
        }
        all.push(sights);
    }
    ensure!(unread.is_empty(), "it is too long");
    Ok(all)
}
