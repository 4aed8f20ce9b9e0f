//! What a rating changes, apart from being one of the network's inputs.

use std::ops::RangeInclusive;

use rand::Rng;

pub const RATINGS: RangeInclusive<i64> = 600..=2800;

#[derive(Clone, Copy, Debug)]
pub struct Level {
    /// Below 1, the likely moves are drawn more often than the network says. It has to be, since
    /// the network is unsure where a person is not, and its doubts are mostly worse moves.
    pub temperature: f32,
    /// How many moves are drawn, on average. Strong players see more than the network's short
    /// searches do, so their strength comes from letting a search pick the best of several.
    pub draws: f32,
    /// For that search, or for scoring the one move.
    pub nodes: u64,
}

/// A rating, with its temperature, draws and nodes. Those between are interpolated.
/// `vezir-tools measure-human` shows which temperature errs as people do.
const ANCHORS: [(i64, f32, f32, f32); 8] = [
    (600, 1.1, 1.0, 3000.0),
    (1200, 0.97, 1.0, 3000.0),
    (1500, 0.92, 1.0, 3000.0),
    (1800, 0.78, 1.0, 3000.0),
    (2100, 0.75, 1.3, 3000.0),
    (2400, 0.8, 2.0, 3000.0),
    (2600, 0.9, 3.0, 5000.0),
    (2800, 1.0, 4.5, 10000.0),
];

impl Level {
    /// For finishing a won game, at any rating. It is enough to mate with a rook.
    pub const TECHNIQUE_NODES: u64 = 15_000;

    pub fn of(rating: i64) -> Self {
        let rating = rating.clamp(*RATINGS.start(), *RATINGS.end());
        let above = ANCHORS.partition_point(|anchor| anchor.0 < rating).max(1);
        let (low_rating, low_temperature, low_draws, low_nodes) = ANCHORS[above - 1];
        let (high_rating, high_temperature, high_draws, high_nodes) = ANCHORS[above];
        let share = (rating - low_rating) as f32 / (high_rating - low_rating) as f32;
        let between = |low: f32, high: f32| low + (high - low) * share;
        Self {
            temperature: between(low_temperature, high_temperature),
            draws: between(low_draws, high_draws),
            nodes: between(low_nodes, high_nodes) as u64,
        }
    }

    /// For one move. An average of 1.25 is two draws one time in four, and otherwise one.
    pub(super) fn draws(&self, rng: &mut impl Rng) -> usize {
        self.draws as usize + usize::from(rng.random::<f32>() < self.draws.fract())
    }
}
