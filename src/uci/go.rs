//! The arguments of `go`.

use super::error::UciError;
use crate::chess::{Color, Move, Position};
use crate::engine::{Depth, Limits, TimeLeft};
use crate::text::excerpt;

/// A search as the GUI asked for it.
#[derive(Debug, Default)]
pub struct Go {
    /// All but the clock and the moves, which depend on the position.
    limits: Limits,
    /// By colour, like `increments`.
    times: [Option<i64>; 2],
    increments: [i64; 2],
    moves_to_go: Option<i64>,
    moves: Vec<String>,
    pub ponder: bool,
    /// A faulty `go` is still answered, since the GUI waits for its `bestmove`.
    pub errors: Vec<UciError>,
}

impl Go {
    /// No field is required, and they come in any order. `searchmoves` takes every later word that is no
    /// field.
    pub fn parse(words: &[&str]) -> Self {
        let mut go = Self::default();
        let mut words = words.iter().copied().peekable();
        let mut in_moves = false;
        while let Some(word) = words.next() {
            let field = word.to_ascii_lowercase();
            if let Some(set) = Self::setter(&field) {
                // A missing number must not swallow what follows: `go depth infinite`.
                let argument = words.next_if(|&next| {
                    let is_move = in_moves && number(&field, Some(next)).is_err();
                    !is_move && !Self::is_field(next)
                });
                match number(&field, argument) {
                    Ok(value) => set(&mut go, value),
                    Err(error) => go.errors.push(error),
                }
                continue;
            }
            match field.as_str() {
                "infinite" => go.limits.infinite = true,
                "ponder" => go.ponder = true,
                "searchmoves" => in_moves = true,
                _ if in_moves => go.moves.push(field),
                _ => go.errors.push(UciError::UnknownInGo(excerpt(word))),
            }
        }
        // The limit that was meant is unknown, and a search without one would look like a hang.
        if !go.errors.is_empty() && go.is_endless() && !go.limits.infinite {
            go.limits.depth = Some(1);
        }
        go
    }

    fn is_field(word: &str) -> bool {
        let word = word.to_ascii_lowercase();
        let is_flag = matches!(word.as_str(), "infinite" | "ponder" | "searchmoves");
        is_flag || Self::setter(&word).is_some()
    }

    /// What to do with the number after `field`, if it takes one.
    fn setter(field: &str) -> Option<fn(&mut Self, i64)> {
        Some(match field {
            "wtime" => |go, value| go.times[0] = Some(value),
            "btime" => |go, value| go.times[1] = Some(value),
            "winc" => |go, value| go.increments[0] = value,
            "binc" => |go, value| go.increments[1] = value,
            "movestogo" => |go, value| go.moves_to_go = Some(value),
            "movetime" => |go, value| go.limits.move_time = Some(value),
            "depth" => |go, value| go.limits.depth = Some(to_depth(value)),
            "nodes" => |go, value| go.limits.nodes = Some(value.max(0) as u64),
            "mate" => |go, value| go.limits.mate = Some(to_depth(value) as usize),
            _ => return None,
        })
    }

    /// Only `stop` will end it.
    pub fn is_endless(&self) -> bool {
        self.limits.infinite || (self.limits == Limits::default() && self.times == [None; 2])
    }

    /// What is wrong with `searchmoves` is added to `errors`.
    pub fn limits(&mut self, position: &Position) -> Limits {
        Limits {
            clock: self.clock(position.side()),
            moves: self.search_moves(position),
            outlasts_disproof: self.limits.mate.is_some(),
            ..self.limits.clone()
        }
    }

    fn clock(&self, us: Color) -> Option<TimeLeft> {
        // With only the opponent's clock to go by, ours is probably much like it.
        [us, !us].into_iter().map(Color::index).find_map(|side| {
            Some(TimeLeft {
                left: self.times[side]?,
                increment: self.increments[side],
                moves_to_go: self.moves_to_go,
            })
        })
    }

    /// `None` is every move. python-chess writes an empty list as `searchmoves 0000`.
    fn search_moves(&mut self, position: &Position) -> Option<Vec<Move>> {
        let mut legal = Vec::new();
        let mut refused = false;
        for text in self.moves.iter().filter(|&text| text != "0000") {
            match position.parse_move(text) {
                Ok(mv) => legal.push(mv),
                Err(error) => {
                    self.errors.push(UciError::SearchMove(error));
                    refused = true;
                }
            }
        }
        // No move at all would forfeit the game.
        if refused && legal.is_empty() {
            self.errors.push(UciError::NoLegalSearchMove);
            return None;
        }
        (!self.moves.is_empty()).then_some(legal)
    }
}

/// The number after `field`. A fraction is cut off, and a number too large to hold becomes the largest that is.
pub fn number(field: &str, word: Option<&str>) -> Result<i64, UciError> {
    let word = word.ok_or_else(|| UciError::MissingNumber(field.into()))?;
    let fraction = || {
        word.parse::<f64>()
            .ok()
            .filter(|number| number.is_finite())
            .map(|number| number as i64)
    };
    word.parse()
        .ok()
        .or_else(fraction)
        .ok_or_else(|| UciError::NotANumber {
            field: field.into(),
            found: excerpt(word),
        })
}

/// Even `go depth 0` needs a move, which takes one ply.
pub fn to_depth(number: i64) -> Depth {
    number.clamp(1, Depth::MAX.into()) as Depth
}

#[cfg(test)]
mod tests {
    use super::*;

    fn go(arguments: &str) -> (Limits, Vec<UciError>) {
        let mut go = Go::parse(&arguments.split(' ').collect::<Vec<_>>());
        (go.limits(&Position::start()), go.errors)
    }

    #[test]
    fn fields_come_in_any_order() {
        let (limits, errors) =
            go("binc 2 searchmoves e2e4 d2d4 btime 9 depth 3 winc 1 wtime -5 movestogo 4");
        assert_eq!(
            limits.clock,
            Some(TimeLeft {
                left: -5,
                increment: 1,
                moves_to_go: Some(4)
            })
        );
        assert_eq!(
            (limits.depth, limits.moves.unwrap().len(), errors.len()),
            (Some(3), 2, 0)
        );
        assert_eq!(
            go("nodes 99999999999999999999").0.nodes,
            Some(i64::MAX as u64)
        );
    }

    #[test]
    fn a_faulty_go_is_reported_and_still_ends() {
        let (limits, errors) = go("depth ten");
        assert_eq!(limits.depth, Some(1));
        assert!(matches!(&errors[..], [UciError::NotANumber { found, .. }] if found == "ten"));
        assert_eq!(
            go("depth movetime 70").0,
            Limits {
                move_time: Some(70),
                ..Limits::default()
            }
        );
    }

    #[test]
    fn a_limit_with_no_number_swallows_no_other_word() {
        let (limits, errors) = go("depth infinite");
        assert!(limits.infinite && limits.depth.is_none());
        assert!(matches!(&errors[..], [UciError::MissingNumber(field)] if field == "depth"));
        assert_eq!(go("nodes MoveTime 70").0.move_time, Some(70));
        assert!(Go::parse(&["wtime", "ponder"]).ponder);
        for arguments in ["mate searchmoves e2e4 d2d4", "searchmoves e2e4 depth d2d4"] {
            assert_eq!(go(arguments).0.moves.unwrap().len(), 2, "{arguments}");
        }
    }

    #[test]
    fn only_illegal_moves_mean_all_moves_and_the_null_move_means_none() {
        let (limits, errors) = go("depth 2 searchmoves e2e5");
        assert!(matches!(
            (limits.moves, &errors[..]),
            (None, [UciError::SearchMove(_), UciError::NoLegalSearchMove])
        ));
        assert_eq!(
            go("depth 2 searchmoves e2e5 e2e4").0.moves.unwrap().len(),
            1
        );
        assert_eq!(go("depth 2 searchmoves 0000").0.moves, Some(Vec::new()));
    }
}
