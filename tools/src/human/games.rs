//! Rated games of people, and the split between those to learn from and those to measure on.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use vezir::formats::pgn::PgnGame;
use vezir::human::inputs::Situation;
use vezir::{Game, Move};

use crate::identity::hash_positions;

/// One game in this many is held out, whole.
const HELD_OUT_SHARE: u64 = 16;

pub struct RatedGame {
    pub game: Game,
    /// White's, then Black's.
    pub ratings: [i64; 2],
}

impl RatedGame {
    /// `None` if a player has no rating, or if there are no moves.
    fn of(record: &PgnGame) -> Option<Self> {
        let rating = |tag| record.tag(tag)?.parse().ok().filter(|&rating| rating > 0);
        let ratings = [rating("WhiteElo")?, rating("BlackElo")?];
        let game = record.games().swap_remove(0);
        (!game.moves().is_empty()).then_some(Self { game, ratings })
    }

    pub fn plies(&self) -> usize {
        self.game.moves().len()
    }

    pub fn played(&self, ply: usize) -> Move {
        self.game.moves()[ply]
    }

    /// What the player knew before making the move at `ply`.
    pub fn situation(&self, ply: usize) -> Situation<'_> {
        let side = self.game.positions()[ply].side();
        Situation {
            positions: &self.game.positions()[..=ply],
            moves: &self.game.moves()[..ply],
            rating: self.ratings[side.index()],
        }
    }

    /// The game up to that move.
    pub fn before(&self, ply: usize) -> Game {
        let mut game = self.game.clone();
        while game.moves().len() > ply {
            game.undo();
        }
        game
    }

    /// The place of that move among the legal ones.
    pub fn played_index(&self, ply: usize) -> usize {
        let legal = self.game.positions()[ply].legal_moves();
        let index = legal.iter().position(|&mv| mv == self.played(ply));
        index.expect("a game's moves are legal")
    }
}

#[derive(Default)]
pub struct RatedGames {
    pub training: Vec<RatedGame>,
    pub held_out: Vec<RatedGame>,
}

impl RatedGames {
    /// A game's moves alone decide its side of the split, so every run agrees.
    pub fn read(paths: &[PathBuf]) -> Result<Self> {
        let mut games = Self::default();
        for path in paths {
            games.add_file(path)?;
        }
        ensure!(
            !games.training.is_empty() && !games.held_out.is_empty(),
            "there are too few games with the tags WhiteElo and BlackElo to hold one in {HELD_OUT_SHARE} out"
        );
        Ok(games)
    }

    fn add_file(&mut self, path: &Path) -> Result<()> {
        let mut unrated = 0;
        crate::games::for_each(path, |record| match RatedGame::of(&record) {
            Some(rated) if is_held_out(&rated.game) => self.held_out.push(rated),
            Some(rated) => self.training.push(rated),
            None => unrated += 1,
        })?;
        if unrated > 0 {
            let name = path.display();
            eprintln!("warning: {name}: {unrated} games with no moves or no ratings are left out");
        }
        Ok(())
    }
}

fn is_held_out(game: &Game) -> bool {
    hash_positions(game.positions()).is_multiple_of(HELD_OUT_SHARE)
}
