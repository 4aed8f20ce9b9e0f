//! The typed API's results as JSON. `index.d.ts` gives their types.

use serde_json::{Map, Value, json};
use vezir::chess::result_text;
use vezir::pgn::PgnGame;
use vezir::review::Review;
use vezir::{Color, Game, Line, Move, Outcome, Position, Statistics, Variant};

/// All that a page needs to show a game and to take a player's move.
pub fn game(game: &Game, variant: Variant) -> Value {
    let position = game.position();
    let mut pieces = Map::new();
    for (piece, square) in position.men() {
        pieces.insert(square.to_string(), json!(piece.letter()));
    }
    let legal_moves = position.legal_moves().into_iter();
    let legal_moves = Value::from_iter(legal_moves.map(|mv| one_move(position, mv, variant)));
    json!({
        "fen": position.to_fen(),
        "turn": color(position.side()),
        "inCheck": position.in_check(),
        "pieces": pieces,
        "legalMoves": legal_moves,
        "history": moves(&game.positions()[0], game.moves(), variant),
        "outcome": game.outcome().map(outcome),
        "pgn": PgnGame::of(game, variant).to_string(),
    })
}

pub fn one_move(position: &Position, mv: Move, variant: Variant) -> Value {
    let uci = mv.to_uci(variant);
    json!({
        "san": position.to_san(mv),
        "uci": uci,
        "from": uci[..2],
        // From the text, where castling goes to the square that a player would click.
        "to": uci[2..4],
        "promotion": uci.chars().nth(4),
    })
}

pub fn analysis(
    root: &Position,
    lines: &[Line],
    statistics: &Statistics,
    variant: Variant,
) -> Value {
    let describe = |line: &Line| {
        let for_white = match root.side() {
            Color::White => line.score,
            Color::Black => -line.score,
        };
        json!({ "score": for_white.to_uci(root), "moves": moves(root, &line.moves, variant) })
    };
    json!({
        "depth": lines.first().map_or(0, |line| line.depth),
        "nodes": statistics.nodes,
        "time": statistics.elapsed.as_millis() as u64,
        "lines": Value::from_iter(lines.iter().map(describe)),
    })
}

/// What `vezir analyse --json` prints, and what it would say on standard error.
pub fn review(review: &Review, warnings: &[String]) -> Value {
    let mut object: Value =
        serde_json::from_str(&review.to_json()).expect("a review writes valid JSON");
    object["warnings"] = json!(warnings);
    object
}

fn moves(start: &Position, moves: &[Move], variant: Variant) -> Vec<Value> {
    let mut position = *start;
    let mut described = Vec::new();
    for &mv in moves {
        described.push(one_move(&position, mv, variant));
        position = position.play(mv);
    }
    described
}

fn outcome(outcome: Outcome) -> Value {
    json!({
        "winner": outcome.winner.map(color),
        "result": result_text(outcome.winner),
        "reason": outcome.ending.to_string(),
    })
}

fn color(color: Color) -> String {
    color.to_string().to_lowercase()
}
