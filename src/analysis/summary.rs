//! One side's play in a few figures.

use std::fmt;

use serde::Serialize;

use super::assessment::chances_with;
use super::{Assessment, Mark, Review, Verdict};
use crate::chess::Color;

/// Beyond ten pawns a lead is just a win, and one slip there must not swamp the average. Lichess has
/// the same cap, and counts a mate as this much.
const MAX_CENTIPAWNS: i32 = 1000;

/// One side's play in a few figures. These are the fields of its JSON too.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// How many moves were judged.
    pub moves: usize,
    /// In percent, to one decimal, by [Lichess's method](https://lichess.org/page/accuracy).
    pub accuracy: f64,
    /// How many moves are marked `?!`.
    pub inaccuracies: usize,
    /// How many moves are marked `?`.
    pub mistakes: usize,
    /// How many moves are marked `??`.
    pub blunders: usize,
    /// Often called ACPL. Unlike accuracy, it weighs a pawn the same in a level game and in a won one.
    pub average_centipawn_loss: u32,
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self {
            accuracy,
            inaccuracies,
            mistakes,
            blunders,
            average_centipawn_loss: loss,
            ..
        } = self;
        write!(
            f,
            "accuracy {accuracy:.1}%, inaccuracies {inaccuracies}, mistakes {mistakes}, "
        )?;
        write!(f, "blunders {blunders}, average centipawn loss {loss}")
    }
}

impl Review {
    /// `None` if the side made no move, or was not judged.
    pub fn summary(&self, side: Color) -> Option<Summary> {
        self.summary_of(|ply| self.verdicts[ply].side() == side)
    }

    /// Of those judged moves whose index among the verdicts `is_chosen`. `None` if there is none.
    pub(super) fn summary_of(&self, is_chosen: impl Fn(usize) -> bool) -> Option<Summary> {
        let plies: Vec<usize> = (0..self.verdicts.len())
            .filter(|&ply| self.verdicts[ply].is_judged() && is_chosen(ply))
            .collect();
        if plies.is_empty() {
            return None;
        }
        let verdicts = || plies.iter().map(|&ply| &self.verdicts[ply]);
        let count = |mark| verdicts().filter(|v| v.mark() == Some(mark)).count();
        let total_loss: f64 = verdicts().map(centipawn_loss).sum();
        Some(Summary {
            moves: plies.len(),
            accuracy: to_one_decimal(self.accuracy(&plies)),
            inaccuracies: count(Mark::Inaccuracy),
            mistakes: count(Mark::Mistake),
            blunders: count(Mark::Blunder),
            average_centipawn_loss: (total_loss / plies.len() as f64).round() as u32,
        })
    }

    /// Accuracy as Lichess works it out, so that it means what players think it does. It is halfway
    /// between two means of the moves' accuracies. The weighted one counts most the moves that were
    /// made while the game was in the balance. The harmonic one keeps many easy moves from hiding a
    /// single fatal one.
    fn accuracy(&self, plies: &[usize]) -> f64 {
        let mut weights = 0.0;
        let mut weighted = 0.0;
        let mut reciprocals = 0.0;
        for &ply in plies {
            let accuracy = move_accuracy(&self.verdicts[ply]);
            let weight = self.volatility(ply);
            weights += weight;
            weighted += weight * accuracy;
            // A single zero would make the harmonic mean zero, whatever else was played.
            reciprocals += 1.0 / accuracy.max(1.0);
        }
        let weighted_mean = weighted / weights;
        let harmonic_mean = plies.len() as f64 / reciprocals;
        (weighted_mean + harmonic_mean) / 2.0
    }

    /// The standard deviation of the chances in a window of positions that ends after move `ply`.
    /// It is bounded, so that no move counts for nothing and none for everything.
    fn volatility(&self, ply: usize) -> f64 {
        let size = (self.verdicts.len() / 10).clamp(2, 8);
        // The first moves have too few positions behind them, and share the first full window.
        let first = (ply + 2).saturating_sub(size);
        // Position 0 is the start, and each other one follows a move.
        let assessment = |index: usize| match index.checked_sub(1) {
            Some(last_move) => &self.verdicts[last_move].after,
            None => &self.verdicts[0].before,
        };
        let window: Vec<f64> = (first..first + size)
            .map(|index| capped_chances(assessment(index), Color::White))
            .collect();
        let mean = window.iter().sum::<f64>() / size as f64;
        let squares: f64 = window.iter().map(|chances| (chances - mean).powi(2)).sum();
        (squares / size as f64).sqrt().clamp(0.5, 12.0)
    }
}

pub(super) fn to_one_decimal(value: f64) -> f64 {
    (10.0 * value).round() / 10.0
}

fn capped_chances(assessment: &Assessment, side: Color) -> f64 {
    chances_with(assessment.centipawns_of(side, MAX_CENTIPAWNS))
}

/// Lichess's curve: 100 for no loss, about 50 for a loss of 15 points, and 0 from 89 on.
fn move_accuracy(verdict: &Verdict) -> f64 {
    /// Lichess's program adds this for the engine's own uncertainty, though its page does not say so.
    const BONUS: f64 = 1.0;
    let side = verdict.side();
    let drop = capped_chances(&verdict.before, side) - capped_chances(&verdict.after, side);
    // What the verdict does not hold against the move does not count here either.
    let loss = drop.clamp(0.0, verdict.loss);
    (103.1668 * (-0.04354 * loss).exp() - 3.1669 + BONUS).clamp(0.0, 100.0)
}

fn centipawn_loss(verdict: &Verdict) -> f64 {
    // No chances are lost by the engine's own move, and so no centipawns either.
    if verdict.loss == 0.0 {
        return 0.0;
    }
    let before = verdict.before.centipawns_of(verdict.side(), MAX_CENTIPAWNS);
    let after = verdict.after.centipawns_of(verdict.side(), MAX_CENTIPAWNS);
    f64::from(before - after)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::{Game, Variant};
    use crate::eval::UciScore::{Centipawns, Mate};
    use crate::formats::pgn::PgnGame;

    #[test]
    fn one_fatal_move_outweighs_the_good_ones() {
        let game = Game::after("e4 e5 Bc4 Nc6 Qf3 Bc5");
        let scores = [0, 0, 0, 0, 0, -60]
            .map(Centipawns)
            .into_iter()
            .chain([Mate(1)]);
        let assess = |(position, score): (&crate::chess::Position, _)| {
            let unplayed = position
                .legal_moves()
                .into_iter()
                .find(|mv| !game.moves().contains(mv));
            Assessment::new(score, unplayed.into_iter().collect())
        };
        let all: Vec<Assessment> = game.positions().iter().zip(scores).map(assess).collect();
        let verdict = |ply: usize| {
            Verdict::new(
                &game.positions()[ply],
                game.moves()[ply],
                all[ply].clone(),
                all[ply + 1].clone(),
            )
        };
        let review = Review::new(
            PgnGame::of(&game, Variant::Standard),
            (0..6).map(verdict).collect(),
            &Color::ALL,
        );
        // The mate counts as ten pawns. So Black's moves are worth 100, 100 and 8.08, and weigh 0.5,
        // 0.5 and 12. The means are 15.15 and 20.86.
        assert_eq!(
            review.summary(Color::Black),
            Some(Summary {
                moves: 3,
                accuracy: 18.0,
                inaccuracies: 0,
                mistakes: 0,
                blunders: 1,
                average_centipawn_loss: 353
            })
        );
        let white = review.summary(Color::White).unwrap();
        assert_eq!((white.inaccuracies, white.average_centipawn_loss), (1, 20));
    }
}
