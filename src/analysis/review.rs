//! A game with the verdicts on its moves.

use super::Verdict;
use super::report::signed;
use crate::chess::Color;
use crate::formats::pgn::{PgnGame, Ply};

/// A game that a [`Judge`](super::Judge) has been through.
#[derive(Clone, Debug)]
pub struct Review {
    /// Without what an earlier review had written about the sides that are judged now.
    pub(super) record: PgnGame,
    pub(super) verdicts: Vec<Verdict>,
}

impl Review {
    pub(super) fn new(mut record: PgnGame, verdicts: Vec<Verdict>, judged: &[Color]) -> Self {
        signed::remove(&mut record, judged);
        Self { record, verdicts }
    }

    /// One for each move of the main line. A null move has none.
    pub fn verdicts(&self) -> &[Verdict] {
        &self.verdicts
    }

    /// Each verdict, with its move as the file has it.
    pub(super) fn plies(&self) -> impl Iterator<Item = (&Ply, &Verdict)> {
        let plies = self.record.main.plies.iter();
        plies.filter(|ply| ply.mv.is_some()).zip(&self.verdicts)
    }
}
