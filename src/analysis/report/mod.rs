//! A reviewed game, in each form that `vezir analyse` can give it.

mod earlier;
pub mod html;
mod json;
mod pgn;
mod svg;

use std::fmt::Write;

use super::{CandidateLine, Mark, Review, Summary, Verdict};
use crate::chess::{Color, Move, Position};
use crate::eval::UciScore;
use crate::formats::pgn::PgnGame;
use crate::text::excerpt;

/// How much of a line is shown. Its far end says more about the search than about the game.
const LINE_PLIES: usize = 8;

/// A game with its review. Every form is made from this one, so that they cannot disagree.
pub struct GameReport {
    /// Without what an earlier run had added.
    record: PgnGame,
    review: Review,
}

/// A move of the main line that is not a null move.
struct JudgedMove<'a> {
    /// Its place among the main line's plies.
    ply: usize,
    before: Position,
    mv: Move,
    verdict: &'a Verdict,
}

impl GameReport {
    /// `review` has a verdict for each move of the main line, null moves aside.
    pub fn new(mut record: PgnGame, review: Review) -> Self {
        earlier::remove(&mut record);
        Self { record, review }
    }

    /// Pairs each verdict with its move and position. A null move has no verdict, but changes the turn.
    fn moves(&self) -> impl Iterator<Item = JudgedMove<'_>> {
        let mut position = self.record.start;
        let played = self
            .record
            .main
            .plies
            .iter()
            .enumerate()
            .filter_map(move |(index, ply)| {
                let after = ply.after(&position);
                let before = std::mem::replace(&mut position, after);
                Some((index, before, ply.mv?))
            });
        played
            .zip(&self.review.0)
            .map(|((ply, before, mv), verdict)| JudgedMove {
                ply,
                before,
                mv,
                verdict,
            })
    }

    /// The player's name, or else the colour.
    fn name(&self, side: Color) -> String {
        let colour = side.to_string();
        self.known_tag(&colour).map_or(colour.clone(), String::from)
    }

    /// PGN writes what it does not know as question marks.
    fn known_tag(&self, name: &str) -> Option<&str> {
        self.record
            .tag(name)
            .filter(|value| !value.trim_matches(['?', '.', ' ', '-']).is_empty())
    }

    /// Of the sides that were judged.
    fn summaries(&self) -> impl Iterator<Item = (Color, Summary)> {
        Color::ALL
            .into_iter()
            .filter_map(|side| Some((side, self.review.summary(side)?)))
    }

    /// A few lines for a terminal: each side's figures, and its worst move.
    pub fn digest(&self) -> String {
        // An excerpt has no control characters, which a terminal would obey.
        let [white, black] = Color::ALL.map(|side| excerpt(&self.name(side)));
        let mut text = format!(
            "{white} - {black}  {}",
            self.record.tag("Result").unwrap_or("*")
        );
        for (side, summary) in self.summaries() {
            write!(text, "\n  {side}: {summary}").ok();
            let own = self.moves().filter(|played| played.verdict.side == side);
            let worst =
                own.max_by_key(|played| (played.verdict.mark(), played.verdict.loss as u32));
            if let Some((played, advice)) =
                worst.and_then(|worst| Some((worst.numbered(), worst.advice()?)))
            {
                write!(text, "\n         {played} {advice}").ok();
            }
        }
        text
    }
}

impl JudgedMove<'_> {
    /// `3... Nf6??`
    fn numbered(&self) -> String {
        let sign = self.verdict.mark().map_or("", sign);
        format!(
            "{} {}{sign}",
            self.before.move_number(),
            self.before.to_san(self.mv)
        )
    }

    /// `Blunder. It allows mate in 1 move. g6 was best.` The module `earlier` knows this wording too.
    fn advice(&self) -> Option<String> {
        let mark = self.verdict.mark()?;
        let best = *self.verdict.before.best_line.first()?;
        let consequence = self
            .verdict
            .consequence()
            .map_or(String::new(), |what| format!(" {what}"));
        Some(format!(
            "{mark}.{consequence} {} was best.",
            self.before.to_san(best)
        ))
    }

    /// For a marked move: the best line, then any others that `--multipv` asked for.
    fn better_lines(&self) -> Vec<CandidateLine> {
        let before = &self.verdict.before;
        let best = CandidateLine {
            score: before.score,
            moves: before.best_line.clone(),
        };
        // These come from the first look, and the best line from the second, so they may overlap.
        let is_other = |line: &&CandidateLine| {
            line.moves[0] != self.mv && line.moves[0] != before.best_line[0]
        };
        let others = before
            .candidates
            .iter()
            .filter(is_other)
            .take(before.candidates.len().saturating_sub(1));
        std::iter::once(best)
            .chain(others.cloned())
            .map(shortened)
            .collect()
    }

    /// For a blunder: the move itself, and how it is punished.
    fn refutation(&self) -> Option<CandidateLine> {
        let after = &self.verdict.after;
        let moves = [&[self.mv], &after.best_line[..]].concat();
        let is_shown = self.verdict.mark() == Some(Mark::Blunder) && moves.len() > 1;
        is_shown.then(|| {
            shortened(CandidateLine {
                score: after.score,
                moves,
            })
        })
    }
}

/// A mate in five or fewer is shown to its end.
fn shortened(mut line: CandidateLine) -> CandidateLine {
    let is_short_mate = matches!(line.score, UciScore::Mate(-5..=5));
    line.moves
        .truncate(LINE_PLIES + 2 * usize::from(is_short_mate));
    line
}

fn sign(mark: Mark) -> &'static str {
    ["?!", "?", "??"][mark as usize]
}

/// The Numeric Annotation Glyph that stands for [`sign`].
fn glyph(mark: Mark) -> u8 {
    [6, 2, 4][mark as usize]
}

/// In pawns, or `#3` for a mate, as `[%eval]` has it.
fn score_text(score: UciScore) -> String {
    match score {
        UciScore::Centipawns(value) => format!("{:.2}", f64::from(value) / 100.0),
        UciScore::Mate(moves) => format!("#{moves}"),
    }
}
