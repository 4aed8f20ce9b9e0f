//! Moves in the long algebraic notation of UCI.

use super::{Move, MoveError, Position, Square, Variant};
use crate::text::excerpt;

impl Position {
    /// Reads a move such as `e2e4` or `a7a8q`. Castling may be written either way, as `e1g1` or as
    /// `e1h1`, since neither can mean another move.
    ///
    /// ```
    /// use vezir::{MoveError, Position};
    ///
    /// let start = Position::start();
    /// assert_eq!(start.to_san(start.parse_move("g1f3")?), "Nf3");
    /// assert!(matches!(start.parse_move("e2e5"), Err(MoveError::Illegal(_))));
    /// # Ok::<(), MoveError>(())
    /// ```
    pub fn parse_move(&self, text: &str) -> Result<Move, MoveError> {
        self.parse_uci(text, Variant::Chess960).or_else(|error| {
            let by_kings_target = |mv: &Move| {
                let from = mv.from();
                let to = mv.castled_squares().0;
                mv.is_castling() && from != to && format!("{from}{to}").eq_ignore_ascii_case(text)
            };
            self.legal_moves()
                .into_iter()
                .find(by_kings_target)
                .ok_or(error)
        })
    }

    /// Reads a move only as `variant` writes it.
    pub fn parse_uci(&self, text: &str, variant: Variant) -> Result<Move, MoveError> {
        let from: Option<Square> = text.get(..2).and_then(|square| square.parse().ok());
        let mut candidates = self
            .legal_moves()
            .into_iter()
            .filter(|mv| Some(mv.from()) == from);
        candidates
            .find(|mv| mv.to_uci(variant).eq_ignore_ascii_case(text))
            .ok_or_else(|| MoveError::Illegal(excerpt(text)))
    }
}
