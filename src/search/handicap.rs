//! Weak play that resembles a person's: little calculation, moves overlooked, positions misjudged.
//!
//! The search still plays the best move that it sees. What it fails to see is fixed by a seed, so the
//! same threat is missed throughout one search, and nothing depends on the speed of the machine.

use std::ops::RangeInclusive;

use crate::chess::{Move, Position, Role, zobrist};

#[derive(Clone, Copy, Debug)]
pub struct Handicap {
    /// The search ends after this many, once it has finished depth 1.
    pub nodes: u64,
    /// How often moves are overlooked, in 1024ths; it is multiplied for obscure and distant ones.
    blindness: u64,
    /// How far ahead nothing is overlooked, in eighths of a ply.
    sight: u64,
    /// The largest error in an evaluation.
    noise: u64,
    seed: u64,
}

/// A rating, and the nodes, blindness, sight and noise that play at it. `bench/calibrate.py` checks them.
const ANCHORS: [[f64; 5]; 7] = [
    [600.0, 70.0, 560.0, 0.0, 560.0],
    [1000.0, 130.0, 320.0, 0.0, 350.0],
    [1400.0, 280.0, 210.0, 3.0, 230.0],
    [1800.0, 620.0, 112.0, 18.0, 112.0],
    [2100.0, 3300.0, 16.0, 40.0, 16.0],
    [2450.0, 9500.0, 0.0, 40.0, 0.0],
    [2800.0, 33000.0, 0.0, 40.0, 0.0],
];

impl Handicap {
    pub const RATINGS: RangeInclusive<i64> = 600..=2800;

    pub fn new(rating: i64, seed: u64) -> Self {
        let rating = rating.clamp(*Self::RATINGS.start(), *Self::RATINGS.end()) as f64;
        let above = ANCHORS
            .iter()
            .position(|anchor| anchor[0] >= rating)
            .unwrap_or(0)
            .max(1);
        let low = ANCHORS[above - 1];
        let high = ANCHORS[above];
        let between = |column: usize| {
            (low[column] + (high[column] - low[column]) * (rating - low[0]) / (high[0] - low[0]))
                as u64
        };
        Self {
            nodes: between(1),
            blindness: between(2),
            sight: between(3),
            noise: between(4),
            seed,
        }
    }

    /// Mating a bare king is a drill that even beginners know, and one that misjudging would never finish.
    pub fn finishing(self) -> Self {
        const MORE_NODES: u64 = 60;
        Self {
            nodes: (self.nodes * MORE_NODES).min(self.nodes.max(20_000)),
            blindness: 0,
            noise: 0,
            ..self
        }
    }

    /// People miss long moves, backward ones and knights' most, and more of them the further they look.
    /// Nobody overlooks a check to their king.
    #[cold]
    pub fn overlooks(&self, position: &Position, mv: Move, ply: usize) -> bool {
        let from = mv.from();
        let to = mv.to();
        let us = position.side();
        let far = from
            .file()
            .abs_diff(to.file())
            .max(from.rank().abs_diff(to.rank()))
            > 2;
        let backward = us.rank(to.rank()) < us.rank(from.rank());
        let obscurity =
            2 + u64::from(far || position.mover(mv).role() == Role::Knight) + u64::from(backward);
        let distance = (8 * (ply as u64 + 1)).saturating_sub(self.sight).min(32);
        let chance = (self.blindness * obscurity * distance / 64).min(900);
        !position.in_check() && self.roll(u64::from(mv.bits()) * 2 + us as u64) % 1024 < chance
    }

    #[cold]
    pub fn misjudgement(&self, position: &Position) -> i32 {
        (self.roll(position.key()) % (2 * self.noise + 1)) as i32 - self.noise as i32
    }

    fn roll(&self, subject: u64) -> u64 {
        zobrist::scramble(self.seed ^ subject)
    }
}
