//! What an evaluation means for the result, as fitted to the engine's games against itself.

use crate::chess::{Position, Role};

/// The chance to win is a logistic curve of the evaluation. Its midpoint and its width each move in
/// a straight line with the material, from an empty board (index 0) to a full one (index 1).
#[derive(Clone, Copy, Debug)]
pub struct Model {
    pub midpoint: [f64; 2],
    pub width: [f64; 2],
}

impl Model {
    /// From `vezir-tools fit-wdl`, on 802 games at 1+0.01.
    pub const FITTED: Self = Self {
        midpoint: [216.0, 112.0],
        width: [58.0, 92.0],
    };

    pub fn win_chance(&self, evaluation: f64, position: &Position) -> f64 {
        1.0 / (1.0
            + ((along(self.midpoint, position) - evaluation) / along(self.width, position)).exp())
    }

    pub(crate) fn centipawns(&self, evaluation: i32, position: &Position) -> i32 {
        (f64::from(evaluation) / self.per_centipawn(position)).round() as i32
    }

    /// How many units of evaluation print as one centipawn.
    pub fn per_centipawn(&self, position: &Position) -> f64 {
        along(self.midpoint, position) / 100.0
    }
}

fn along([empty, full]: [f64; 2], position: &Position) -> f64 {
    const FULL_BOARD: f64 = 7800.0;
    let material: i32 = Role::ALL
        .into_iter()
        .map(|role| role.value() * position.role(role).len() as i32)
        .sum();
    empty + (full - empty) * (f64::from(material) / FULL_BOARD).min(1.0)
}
