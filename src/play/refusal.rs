//! Why an action was not carried out. The page has a sentence for each reason, in each language.

use serde::Serialize;

use super::phrase::{Explain, Explanation};
use super::wire::{RoleLetter, SquareName, names};
use crate::chess::Square;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    // Of a move, roughly in the order of how near it comes to being legal.
    Unreadable,
    Ambiguous,
    /// The square is empty, or no piece fits the typed move.
    NoPiece,
    OpponentsPiece,
    /// The piece does not move that way.
    Shape,
    /// One stands on the target.
    OwnPiece,
    Blocked,
    PawnBlocked,
    PawnNeedsCapture,
    EnPassantPassed,
    /// The move would uncover an attack on the king, whether or not it answers a check.
    Pinned,
    IntoCheck,
    StillInCheck,
    DoubleCheck,
    /// The game was set up without it, so nothing can be said to have moved.
    NoCastlingRight,
    KingMoved,
    RookMoved,
    CastlingBlocked,
    CastlingInCheck,
    CastlingAttacked,
    /// Castling is legal, but was typed as a move of the king.
    CastlingNotation,
    /// The move is legal, but was typed as a capture.
    NothingToCapture,
    /// The move is legal without the piece that it names.
    NoPromotion,
    /// The move is legal once a piece is chosen. The squares are its origin and its target.
    Promotion,

    // Of any action.
    /// The action was meant for an earlier revision of the game.
    Stale,
    GameOver,
    NotYourTurn,
    NotNow,
    DrawDeclined,
    BadFen,
    /// The FEN's castling rights exist only in Chess960, which nobody asked for.
    #[serde(rename = "needs-chess960")]
    NeedsChess960,
    /// A rating or a Chess960 number is out of range.
    BadNumber,
    BadClock,
    BadName,
    BadPgn,
    /// A paste holds no game, or too many.
    GameCount,
    Storage,
}

/// `reason` is what programs should branch on. The rest is for showing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Refusal {
    pub reason: Reason,
    /// The kind of piece that was to move.
    pub role: Option<RoleLetter>,
    /// The squares that the reason is about.
    pub squares: Vec<SquareName>,
    #[serde(flatten)]
    pub explanation: Explanation,
}

impl Refusal {
    pub fn at(reason: Reason, squares: impl IntoIterator<Item = Square>) -> Self {
        Self {
            reason,
            role: None,
            squares: names(squares),
            explanation: Explanation::default(),
        }
    }

    pub fn because(reason: Reason, error: &impl Explain) -> Self {
        Self {
            explanation: error.explanation(),
            ..reason.into()
        }
    }
}

impl From<Reason> for Refusal {
    fn from(reason: Reason) -> Self {
        Self::at(reason, [])
    }
}
