//! Writes a review into the game's own PGN, in a form that `signed` can find and take out again.

use super::signed::{self, SIGNATURE};
use super::{glyph, score_text};
use crate::analysis::{CandidateLine, Review, Verdict, comments};
use crate::eval::UciScore;
use crate::formats::pgn::{PgnGame, Ply, Variation};

impl Review {
    /// The game as `vezir analyse` prints it: with scores, marks, advice, better lines and each side's
    /// figures. What it had is kept, but for earlier `[%eval]` commands and an earlier review of ours.
    /// The comments on a move are joined into one.
    pub fn to_pgn(&self) -> PgnGame {
        let mut record = self.record.clone();
        let plies = record.main.plies.iter_mut().filter(|ply| ply.mv.is_some());
        for (ply, verdict) in plies.zip(&self.verdicts) {
            add_score(ply, verdict.after.score);
            add_advice(ply, verdict);
        }
        comments::join(&mut record.main);
        for (side, summary) in self.summaries() {
            signed::add_figures(&mut record, side, &summary);
        }
        // The export format has the tags after the roster in ASCII order.
        record.tags.sort();
        record
    }
}

fn add_score(ply: &mut Ply, score: UciScore) {
    // `[%eval]` has no way to write a mate that is on the board.
    if score == UciScore::Mate(0) {
        return;
    }
    let command = format!("[%eval {}]", score_text(score));
    let others = ply.comments.iter().map(|comment| without_scores(comment));
    ply.comments = std::iter::once(command).chain(others).collect();
}

fn without_scores(mut comment: &str) -> String {
    let mut kept = Vec::new();
    while let Some((before, rest)) = comment.split_once("[%eval ")
        && let Some((_, after)) = rest.split_once(']')
    {
        kept.push(before);
        comment = after;
    }
    kept.push(comment);
    kept.join(" ")
}

fn add_advice(ply: &mut Ply, verdict: &Verdict) {
    let Some((mark, advice)) = verdict.mark().zip(verdict.advice()) else {
        return;
    };
    // Glyphs 1 to 6 are the judgements of a move, from `!` to `?!`, and a move can have only one.
    if ply.glyphs.iter().any(|glyph| (1..=6).contains(glyph)) {
        ply.comments.push(format!("{SIGNATURE}{advice}"));
    } else {
        ply.glyphs.insert(0, glyph(mark));
        ply.comments.push(advice);
    }
    let mut lines = verdict.better_lines();
    lines.extend(verdict.refutation());
    ply.alternatives.extend(lines.iter().map(signed_variation));
}

/// The signature goes last, so that a line which the user has played on from no longer ends with it.
fn signed_variation(line: &CandidateLine) -> Variation {
    let mut variation = Variation::of(&line.moves);
    let last = variation.plies.last_mut().expect("a line has a move");
    let score = score_text(line.score);
    last.comments.push(format!("{SIGNATURE}{score}"));
    variation
}
