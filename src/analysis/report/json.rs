//! A review as JSON. Programs rely on these fields: they may gain others, but never lose one.

use serde_json::{Map, Value, json};

use super::{GameReport, JudgedMove};
use crate::analysis::{CandidateLine, Consequence};
use crate::chess::Color;

impl GameReport {
    /// The tags are the game's own, without the figures that the PGN gains.
    pub fn to_json(&self) -> Value {
        let tags: Map<_, _> = self
            .record
            .tags
            .iter()
            .map(|(name, value)| (name.clone(), json!(value)))
            .collect();
        let [white, black] = Color::ALL.map(|side| self.review.summary(side));
        let [white_accuracy, black_accuracy] =
            [white, black].map(|summary| Some(summary?.accuracy));
        json!({
            "tags": tags,
            "accuracy": { "white": white_accuracy, "black": black_accuracy },
            "summary": { "white": white, "black": black },
            "moves": self.moves().map(describe).collect::<Vec<_>>(),
        })
    }
}

/// `best` and `lines` start from the position before the move, and `refutation` from the one after it.
fn describe(
    JudgedMove {
        before,
        mv,
        verdict,
        ..
    }: JudgedMove,
) -> Value {
    let line = |line: &CandidateLine| json!({ "score": line.score, "moves": before.line_to_san(&line.moves) });
    let consequence = verdict.consequence().map(|consequence| match consequence {
        Consequence::AllowsMate(moves) => json!({ "allows_mate": moves }),
        Consequence::MissesMate(moves) => json!({ "misses_mate": moves }),
        Consequence::LosesPiece(role) => json!({ "loses": format!("{role:?}").to_lowercase() }),
    });
    json!({
        "number": before.move_number(),
        "move": before.to_san(mv),
        "score": verdict.after.score,
        "loss": (verdict.loss * 10.0).round() / 10.0,
        "mark": verdict.mark(),
        "best": before.line_to_san(&verdict.before.best_line),
        "consequence": consequence,
        "refutation": verdict.mark().map(|_| before.play(mv).line_to_san(&verdict.after.best_line)),
        "lines": verdict.before.candidates.iter().map(line).collect::<Vec<_>>(),
    })
}
