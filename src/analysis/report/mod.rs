//! A reviewed game, in each form that `vezir analyse` can give it. The words and lines that the forms
//! share are made here, so that they cannot disagree.

#[cfg(feature = "cli")]
mod digest;
#[cfg(feature = "cli")]
pub mod html;
mod json;
mod pgn;
pub(super) mod signed;

#[cfg(feature = "cli")]
pub(super) use digest::numbered_line;
#[cfg(feature = "cli")]
pub(super) use json::describe_move;
#[cfg(feature = "cli")]
pub use json::variant_of;

use super::{CandidateLine, Mark, Review, Summary, Verdict};
use crate::chess::Color;
use crate::eval::UciScore;

/// How much of a line is shown. Its far end says more about the search than about the game.
const LINE_PLIES: usize = 8;

impl Review {
    /// Of the sides that were judged.
    pub(super) fn summaries(&self) -> impl Iterator<Item = (Color, Summary)> {
        Color::ALL
            .into_iter()
            .filter_map(|side| Some((side, self.summary(side)?)))
    }
}

impl Verdict {
    /// `Blunder. It allows mate in 1 move. g6 was best.` The module `signed` knows this wording too.
    fn advice(&self) -> Option<String> {
        let mark = self.mark()?;
        let best = self.position.to_san(*self.before.best_line.first()?);
        Some(match self.consequence() {
            Some(consequence) => format!("{mark}. {consequence} {best} was best."),
            None => format!("{mark}. {best} was best."),
        })
    }

    /// For a marked move: the best line, then any others that `--multipv` asked for.
    fn better_lines(&self) -> Vec<CandidateLine> {
        let before = &self.before;
        let best = CandidateLine {
            score: before.score,
            moves: before.best_line.clone(),
        };
        // These come from the first look, and the best line from the second, so they may overlap.
        let shown_already = [self.mv, before.best_line[0]];
        let others = before
            .candidates
            .iter()
            .filter(|line| !shown_already.contains(&line.moves[0]))
            .take(before.candidates.len().saturating_sub(1));
        std::iter::once(best)
            .chain(others.cloned())
            .map(shortened)
            .collect()
    }

    /// For a blunder: the move itself, and how it is punished.
    fn refutation(&self) -> Option<CandidateLine> {
        let line = CandidateLine {
            score: self.after.score,
            moves: self.played_line(),
        };
        let is_shown = self.mark() == Some(Mark::Blunder) && line.moves.len() > 1;
        is_shown.then(|| shortened(line))
    }
}

/// A mate in five or fewer is shown to its end.
pub(super) fn shortened(mut line: CandidateLine) -> CandidateLine {
    let is_short_mate = matches!(line.score, UciScore::Mate(-5..=5));
    let plies = if is_short_mate { 10 } else { LINE_PLIES };
    line.moves.truncate(plies);
    line
}

/// The Numeric Annotation Glyph that stands for a mark.
fn glyph(mark: Mark) -> u8 {
    match mark {
        Mark::Inaccuracy => 6,
        Mark::Mistake => 2,
        Mark::Blunder => 4,
    }
}

/// In pawns, or `#3` for a mate, as `[%eval]` has it.
fn score_text(score: UciScore) -> String {
    match score {
        UciScore::Centipawns(value) => format!("{:.2}", f64::from(value) / 100.0),
        UciScore::Mate(moves) => format!("#{moves}"),
    }
}
