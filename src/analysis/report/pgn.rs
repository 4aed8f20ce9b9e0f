//! Writes a review into the game's own PGN, in a form that `earlier` can find and take out again.

use super::{GameReport, JudgedMove, glyph, score_text};
use crate::analysis::CandidateLine;
use crate::eval::UciScore;
use crate::formats::pgn::{PgnGame, Ply, Variation};

/// Ends each variation of ours, before its score. It also starts the advice on a move that has a
/// glyph of the user's: that tells a reader whose verdict it is, and a later run whose glyph.
pub(super) const SIGNATURE: &str = "Vezir: ";
/// Each follows `White` or `Black` in the name of a tag.
pub(super) const SUMMARY_TAGS: [&str; 5] =
    ["Accuracy", "Inaccuracies", "Mistakes", "Blunders", "ACPL"];

impl GameReport {
    /// The user's game with our additions. Nothing of the user's is changed but an earlier `[%eval]`.
    pub fn to_pgn(&self) -> PgnGame {
        let mut record = self.record.clone();
        for played in self.moves() {
            annotate(&mut record.main.plies[played.ply], &played);
        }
        for (side, summary) in self.summaries() {
            let figures = [
                format!("{:.1}", summary.accuracy),
                summary.inaccuracies.to_string(),
                summary.mistakes.to_string(),
                summary.blunders.to_string(),
                summary.average_centipawn_loss.to_string(),
            ];
            for (name, figure) in SUMMARY_TAGS.into_iter().zip(figures) {
                record.set_tag(&format!("{side}{name}"), figure);
            }
        }
        if record.tag("Annotator").is_none() {
            record.set_tag("Annotator", concat!("Vezir ", env!("CARGO_PKG_VERSION")));
        }
        // The export format has the tags after the roster in ASCII order.
        record.tags.sort();
        record
    }
}

fn annotate(ply: &mut Ply, played: &JudgedMove) {
    let verdict = played.verdict;
    // `[%eval]` has no way to write a mate that is on the board.
    if verdict.after.score != UciScore::Mate(0) {
        ply.comments
            .insert(0, format!("[%eval {}]", score_text(verdict.after.score)));
    }
    let Some((mark, advice)) = verdict.mark().zip(played.advice()) else {
        return;
    };
    // Glyphs 1 to 6 are the judgements of a move, from `!` to `?!`, and a move can have only one.
    if ply.glyphs.iter().any(|glyph| (1..=6).contains(glyph)) {
        ply.comments.push(format!("{SIGNATURE}{advice}"));
    } else {
        ply.glyphs.insert(0, glyph(mark));
        ply.comments.push(advice);
    }
    ply.alternatives.extend(
        played
            .better_lines()
            .iter()
            .chain(&played.refutation())
            .map(signed_variation),
    );
}

/// The signature goes last, so that a line which the user has played on from no longer ends with it.
fn signed_variation(line: &CandidateLine) -> Variation {
    let mut variation = Variation::of(&line.moves);
    let last = variation.plies.last_mut().expect("a line has a move");
    last.comments
        .push(format!("{SIGNATURE}{}", score_text(line.score)));
    variation
}
