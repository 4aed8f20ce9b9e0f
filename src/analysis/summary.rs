//! One side's play in a few figures.

use std::fmt;

use serde::Serialize;

use super::{Mark, Review, Verdict};
use crate::chess::Color;

/// Beyond ten pawns a lead is just a win, and one slip there must not swamp the average.
const MAX_CENTIPAWNS: i32 = 1000;

/// These are the fields of its JSON too.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Summary {
    /// In percent, to one decimal.
    pub accuracy: f64,
    pub inaccuracies: usize,
    pub mistakes: usize,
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
        let accuracy = self.accuracy(side)?;
        let own = || self.judged_moves(side).map(|(_, verdict)| verdict);
        let [inaccuracies, mistakes, blunders] =
            Mark::ALL.map(|mark| own().filter(|verdict| verdict.mark() == Some(mark)).count());
        let average = own().map(centipawn_loss).sum::<f64>() / own().count() as f64;
        Some(Summary {
            accuracy,
            inaccuracies,
            mistakes,
            blunders,
            average_centipawn_loss: average.round() as u32,
        })
    }

    /// Accuracy by the method of <https://lichess.org/page/accuracy>, so that it means what players
    /// think it does. It is halfway between two means of the moves' accuracies. The weighted one
    /// counts most the moves that were made while the game was in the balance. The harmonic one
    /// keeps many easy moves from hiding a single fatal one.
    pub fn accuracy(&self, side: Color) -> Option<f64> {
        let mut count = 0.0;
        let mut weights = 0.0;
        let mut weighted = 0.0;
        let mut reciprocals = 0.0;
        for (ply, verdict) in self.judged_moves(side) {
            let accuracy = move_accuracy(verdict.loss);
            let weight = self.volatility(ply);
            count += 1.0;
            weights += weight;
            weighted += weight * accuracy;
            // A single zero would make the harmonic mean zero, whatever else was played.
            reciprocals += 1.0 / accuracy.max(1.0);
        }
        (count > 0.0)
            .then(|| (10.0 * (weighted / weights + count / reciprocals) / 2.0).round() / 10.0)
    }

    fn judged_moves(&self, side: Color) -> impl Iterator<Item = (usize, &Verdict)> {
        self.0
            .iter()
            .enumerate()
            .filter(move |(_, verdict)| verdict.judged && verdict.side == side)
    }

    /// The standard deviation of the chances in a window of positions that ends after move `ply`.
    /// It is bounded, so that no move counts for nothing and none for everything.
    fn volatility(&self, ply: usize) -> f64 {
        let size = (self.0.len() / 10).clamp(2, 8);
        // The first moves have too few positions behind them, and share the first full window.
        let first = (ply + 2).saturating_sub(size);
        // Position 0 is the start, and each other one follows a move.
        let chances = |index: usize| match index.checked_sub(1) {
            Some(last_move) => self.0[last_move].after.chances,
            None => self.0[0].before.chances,
        };
        let window = || (first..first + size).map(chances);
        let mean = window().sum::<f64>() / size as f64;
        let variance = window()
            .map(|chances| (chances - mean).powi(2))
            .sum::<f64>()
            / size as f64;
        variance.sqrt().clamp(0.5, 12.0)
    }
}

/// Lichess's curve: 100 for no loss, about 50 for a loss of 15 points, and 0 from 80 on.
fn move_accuracy(loss: f64) -> f64 {
    (103.1668 * (-0.04354 * loss).exp() - 3.1669).clamp(0.0, 100.0)
}

fn centipawn_loss(verdict: &Verdict) -> f64 {
    let [before, after] = [&verdict.before, &verdict.after]
        .map(|assessment| assessment.centipawns_of(verdict.side, MAX_CENTIPAWNS));
    // No chances are lost by the engine's own move, and so no centipawns either.
    if verdict.loss > 0.0 {
        f64::from(before - after)
    } else {
        0.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::Assessment;
    use crate::chess::Game;
    use crate::eval::UciScore::{Centipawns, Mate};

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
        let review = Review((0..6).map(verdict).collect());
        // Black's moves are worth 100, 100 and 6.04, and weigh 0.5, 0.5 and 12. The means are 13.27 and 16.17.
        assert_eq!(
            review.summary(Color::Black),
            Some(Summary {
                accuracy: 14.7,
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
