//! A review as JSON. Programs rely on these fields: they may gain others, but never lose one.

use serde_json::{Map, Value, json};

use crate::analysis::material::role_name;
use crate::analysis::summary::to_one_decimal;
use crate::analysis::{CandidateLine, Consequence, Review, Verdict, comments};
use crate::chess::{Color, Role, Variant};
use crate::formats::pgn::{PgnGame, Ply};

impl Review {
    /// The object that `vezir analyse --json` prints for this game, on one line. Its `file` is `null`,
    /// as for a game from standard input. `docs/analyse.md` lists the fields.
    pub fn to_json(&self) -> String {
        self.json_object().to_string()
    }

    /// The tags are the game's own, without the figures that the PGN gains.
    pub(crate) fn json_object(&self) -> Value {
        let mut tags = Map::new();
        for (name, value) in &self.record.tags {
            tags.insert(name.clone(), json!(value));
        }
        let white = self.summary(Color::White);
        let black = self.summary(Color::Black);
        let variant = variant_of(&self.record);
        let moves: Vec<Value> = self
            .plies()
            .map(|(ply, verdict)| describe_move(ply, verdict, variant))
            .collect();
        json!({
            "file": null,
            "tags": tags,
            "accuracy": {
                "white": white.map(|summary| summary.accuracy),
                "black": black.map(|summary| summary.accuracy),
            },
            "summary": { "white": white, "black": black },
            "moves": moves,
        })
    }
}

/// A start with the kings and rooks on their usual squares is Chess960 only by its tag.
pub fn variant_of(record: &PgnGame) -> Variant {
    if record.is_tagged_chess960() {
        Variant::Chess960
    } else {
        record.start.variant()
    }
}

/// `fen` is the position before the move, where `best` and `lines` start. `refutation` starts after it.
pub fn describe_move(ply: &Ply, verdict: &Verdict, variant: Variant) -> Value {
    let before = &verdict.position;
    let after = before.play(verdict.mv);
    let describe_line = |line: &CandidateLine| {
        let moves = before.line_to_san(&line.moves);
        json!({ "score": line.score, "moves": moves })
    };
    let lines: Vec<Value> = verdict
        .before
        .candidates
        .iter()
        .map(describe_line)
        .collect();
    json!({
        "number": before.move_number(),
        "move": before.to_san(verdict.mv),
        "uci": verdict.mv.to_uci(variant),
        "fen": before.to_fen(),
        "clock": comments::clock(&ply.comments).map(|left| left.as_secs_f64()),
        "score": verdict.after.score,
        "loss": to_one_decimal(verdict.loss),
        "mark": verdict.mark(),
        "best": before.line_to_san(&verdict.before.best_line),
        "consequence": verdict.consequence().map(describe_consequence),
        "refutation": verdict.mark().map(|_| after.line_to_san(&verdict.after.best_line)),
        "lines": lines,
    })
}

fn describe_consequence(consequence: Consequence) -> Value {
    match consequence {
        Consequence::AllowsMate(moves) => json!({ "allows_mate": moves }),
        Consequence::MissesMate(moves) => json!({ "misses_mate": moves }),
        Consequence::LosesMaterial(loss) => {
            let names = |roles: &[Role]| Value::from_iter(roles.iter().copied().map(role_name));
            let lost = loss.lost();
            let won = loss.won();
            let mut object = json!({ "loses": role_name(lost[0]) });
            if lost.len() > 1 {
                object["and"] = names(&lost[1..]);
            }
            if !won.is_empty() {
                object["for"] = names(&won);
            }
            object
        }
    }
}
