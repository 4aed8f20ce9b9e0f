//! A second engine, for hints, draw offers and exploring, so that they need not wait for the opponent
//! or a review. It is always at full strength.

use std::sync::{Mutex, PoisonError};

use crate::analysis::{Assessment, Judge};
use crate::chess::{Color, Game};
use crate::engine::{Engine, Limits};
use crate::eval::UciScore;

/// For each position of a review, and for a hint.
const ADVICE_NODES: u64 = 120_000;
/// The engine agrees to a draw unless it is further ahead than this.
pub const DRAWISH_CENTIPAWNS: i32 = 15;

/// Nodes rather than time, so that a slow or busy machine gives advice that is just as good.
pub fn judge_with(engine: &mut Engine) -> Judge<'_> {
    Judge::new(engine, &Limits::default().nodes(ADVICE_NODES))
}

pub struct Adviser(Mutex<Engine>);

impl Adviser {
    pub fn new(engine: Engine) -> Self {
        Self(engine.into())
    }

    /// `work` must not take the state's lock. A draw offer takes the two in the other order.
    pub fn ask<T>(&self, work: impl FnOnce(&mut Judge) -> T) -> T {
        let mut engine = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        work(&mut judge_with(&mut engine))
    }

    pub fn assess(&self, game: &Game) -> Assessment {
        self.ask(|judge| judge.assess(game))
    }

    /// Whether the engine, playing `side`, takes a draw.
    pub fn agrees_to_draw(&self, game: &Game, side: Color) -> bool {
        let sign = if side == Color::White { 1 } else { -1 };
        match self.assess(game).score {
            UciScore::Centipawns(lead) => sign * lead <= DRAWISH_CENTIPAWNS,
            UciScore::Mate(moves) => sign * moves < 0,
        }
    }
}
