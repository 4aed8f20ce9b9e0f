//! The figures of a group of games.

use serde::Serialize;

use super::appearance::{Appearance, GameResult};
use crate::analysis::Summary;
use crate::analysis::summary::to_one_decimal;

/// For a group of moves, such as those of the endgame, the games are those that have any.
#[derive(Default, Serialize)]
pub struct Tally {
    /// With the unfinished ones.
    pub games: usize,
    pub wins: usize,
    pub draws: usize,
    pub losses: usize,
    pub moves: usize,
    /// The mean of the games' accuracies. `None` with no game.
    pub accuracy: Option<f64>,
    pub inaccuracies: usize,
    pub mistakes: usize,
    pub blunders: usize,
}

impl Tally {
    pub(super) fn of_games(games: &[&Appearance]) -> Self {
        Self::of(games.iter().map(|one| (one.result, one.summary)))
    }

    pub(super) fn of(games: impl IntoIterator<Item = (GameResult, Summary)>) -> Self {
        let mut tally = Self::default();
        let mut accuracies = 0.0;
        for (result, summary) in games {
            tally.games += 1;
            match result {
                GameResult::Win => tally.wins += 1,
                GameResult::Draw => tally.draws += 1,
                GameResult::Loss => tally.losses += 1,
                GameResult::Unfinished => {}
            }
            tally.moves += summary.moves;
            tally.inaccuracies += summary.inaccuracies;
            tally.mistakes += summary.mistakes;
            tally.blunders += summary.blunders;
            accuracies += summary.accuracy;
        }
        if tally.games > 0 {
            tally.accuracy = Some(to_one_decimal(accuracies / tally.games as f64));
        }
        tally
    }
}
