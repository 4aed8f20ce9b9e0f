//! A game as the player sets it up, and the checks that turn it into one.

use serde::Deserialize;

use super::board_game::{BoardGame, Opponent};
use super::clock::ChessClock;
use super::refusal::{Reason, Refusal};
use super::wire::Side;
use crate::chess::{Color, Position, Variant};
use crate::engine::RATINGS;

const MAX_NAME_CHARACTERS: usize = 80;

/// With nothing given: two people, the usual start and no clock.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
pub struct NewGame {
    /// The side that the engine plays.
    engine: Option<Side>,
    /// The engine's; none is full strength.
    rating: Option<i64>,
    /// The players' names.
    white: Option<String>,
    black: Option<String>,
    /// Seconds for the game, and for each move.
    clock: Option<[f64; 2]>,
    /// A position to start from.
    fen: Option<String>,
    /// The rules that `fen` is meant for.
    variant: Option<VariantName>,
    /// The number of a starting position.
    chess960: Option<u16>,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
enum VariantName {
    Standard,
    Chess960,
}

impl NewGame {
    /// Comes before anything is changed, so a refused set-up costs the game on the board nothing.
    pub fn validate(self) -> Result<BoardGame, Refusal> {
        let variant = Variant::chess960_if(
            self.chess960.is_some() || self.variant == Some(VariantName::Chess960),
        );
        let start = match (&self.fen, self.chess960) {
            (Some(fen), _) => read_fen(fen, variant)?,
            (None, Some(number @ ..960)) => Position::chess960(number, number),
            (None, Some(_)) => return Err(Reason::BadNumber.into()),
            (None, None) => Position::start(),
        };
        if self.rating.is_some_and(|rating| !RATINGS.contains(&rating)) {
            return Err(Reason::BadNumber.into());
        }
        let clock = self
            .clock
            .map(|[base, increment]| ChessClock::new(base, increment).ok_or(Reason::BadClock));
        let opponent = self.engine.map(|side| Opponent {
            side: side.into(),
            rating: self.rating,
        });
        let mut board = BoardGame::new(start, variant, opponent, clock.transpose()?);
        for (side, name) in Color::ALL.into_iter().zip([self.white, self.black]) {
            let name = name.as_deref().unwrap_or_default().trim();
            if name.chars().count() > MAX_NAME_CHARACTERS {
                return Err(Reason::BadName.into());
            } else if !name.is_empty() {
                board.record.set_tag(&side.to_string(), name);
            }
        }
        Ok(board)
    }
}

/// With a king or a rook off its usual square, `KQkq` is either Chess960 or a slip in editing the FEN.
/// Only a rook's file in place of a letter, or a whole starting position, leaves no doubt.
fn read_fen(fen: &str, variant: Variant) -> Result<Position, Refusal> {
    let read = |variant| {
        let position = Position::from_fen(fen.trim_start_matches('\u{feff}'), variant);
        position.map_err(|error| Refusal::because(Reason::BadFen, &error))
    };
    let position = read(Variant::Chess960)?;
    let is_start = || (0..960).any(|number| position == Position::chess960(number, number));
    let is_clear =
        variant == Variant::Chess960 || position == read(Variant::Standard)? || is_start();
    if is_clear {
        Ok(position)
    } else {
        Err(Reason::NeedsChess960.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fen_is_chess960_only_if_that_is_meant() {
        let read = |fen, variant| {
            read_fen(fen, variant)
                .map(|start| start.variant())
                .map_err(|no| no.reason)
        };
        let misplaced = "1r2k2r/8/8/8/8/8/8/1R2K2R w KQkq -";
        assert_eq!(
            read(misplaced, Variant::Standard),
            Err(Reason::NeedsChess960)
        );
        assert_eq!(read(misplaced, Variant::Chess960), Ok(Variant::Chess960));
        for (fen, variant) in [
            ("1r2k2r/8/8/8/8/8/8/1R2K2R w HBhb -", Variant::Chess960),
            (
                "bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w KQkq - 0 1",
                Variant::Chess960,
            ),
            ("4k3/8/8/8/8/8/8/4K2R w KQkq -", Variant::Standard),
        ] {
            assert_eq!(read(fen, Variant::Standard), Ok(variant), "{fen}");
        }
    }
}
