//! Errors in no language. Each becomes a chain of phrases, from where it happened to what did, and the
//! page puts those into words. Every `match` here is exhaustive, so a new error cannot go untranslated.

use std::fmt::Display;
use std::io::{self, ErrorKind};
use std::path::Path;

use serde::Serialize;

use super::saved::LoadError;
use super::store::StorageError;
use super::wire::Side;
use crate::chess::{FenError, FenField, Impossible, MoveError};
use crate::formats::InputError;
use crate::formats::pgn::{MAX_NESTING, PgnError, PgnErrorKind, PgnWarning, PgnWarningKind};

/// `text` and `name` are the user's own, or notation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "key", rename_all = "kebab-case")]
pub enum Phrase {
    // Where it happened. Another phrase follows.
    CannotOpen {
        name: String,
    },
    CannotSave {
        name: String,
    },
    CannotDelete {
        name: String,
    },
    LeftOut {
        count: usize,
    },
    AtLine {
        count: usize,
    },
    AtMove {
        text: String,
    },
    InFenTag,

    // The system's own words would be in its language, not the page's.
    DiskFull,
    NotAllowed,
    NotFound,
    FileTooLarge,
    /// The system's number for any other error.
    SystemError {
        count: i32,
    },

    // Of a FEN.
    FenLacks {
        field: FenPart,
    },
    FenRankCount {
        count: usize,
    },
    FenRankLength {
        rank: u8,
        count: usize,
    },
    FenInvalid {
        field: FenPart,
        text: String,
    },
    FenTrailing {
        text: String,
    },
    KingCount {
        side: Side,
        count: usize,
    },
    PawnOnBackRank {
        text: String,
    },
    TooManyMen {
        side: Side,
    },
    IdleSideInCheck {
        side: Side,
    },
    TooManyCheckers {
        side: Side,
    },

    // Of PGN that cannot be read.
    NotAMove {
        text: String,
    },
    IllegalMove {
        text: String,
    },
    AmbiguousMove {
        text: String,
    },
    NotText,
    TooLong,
    NotATag {
        text: String,
    },
    UnsupportedVariant {
        text: String,
    },
    MissingStart {
        count: u32,
    },
    AmbiguousLanguage,
    UnclosedComment,
    UnclosedVariation,
    UnopenedVariation,
    NestedTooDeep {
        count: usize,
    },
    NoGame,
    NullMove,
    LaterFormat {
        text: String,
    },
    BadTag {
        name: String,
    },

    // Of PGN that was read, but not quite as it was written.
    PassedOver {
        text: String,
    },
    DuplicateTag {
        name: String,
        text: String,
    },
    BraceInComment,
    VariationKeptAsComment {
        text: String,
    },
    NewGameAssumed,
    MoveNumber {
        written: u32,
        count: i64,
    },
    /// The language's two letters in ISO 639-1.
    LanguageAssumed {
        language: String,
    },
    #[serde(rename = "chess960-assumed")]
    Chess960Assumed,
    ResultChanged {
        text: String,
        taken: String,
    },
}

/// The twin of [`FenField`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum FenPart {
    Board,
    Piece,
    SideToMove,
    Castling,
    EnPassant,
    HalfmoveClock,
    FullmoveNumber,
}

impl From<FenField> for FenPart {
    fn from(field: FenField) -> Self {
        match field {
            FenField::Board => Self::Board,
            FenField::Piece => Self::Piece,
            FenField::SideToMove => Self::SideToMove,
            FenField::Castling => Self::Castling,
            FenField::EnPassant => Self::EnPassant,
            FenField::HalfmoveClock => Self::HalfmoveClock,
            FenField::FullmoveNumber => Self::FullmoveNumber,
        }
    }
}

/// The same error twice: in English for programs and their logs, and as phrases for the page.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Explanation {
    pub detail: Option<String>,
    pub cause: Vec<Phrase>,
}

/// An error that the page can show. Its `Display` is the English.
pub trait Explain: Display {
    fn phrases(&self) -> Vec<Phrase>;

    fn explanation(&self) -> Explanation {
        Explanation {
            detail: Some(self.to_string()),
            cause: self.phrases(),
        }
    }

    /// The phrases, after one that says where.
    fn within(&self, place: Phrase) -> Vec<Phrase> {
        [vec![place], self.phrases()].concat()
    }
}

impl Explain for StorageError {
    fn phrases(&self) -> Vec<Phrase> {
        let name = |path: &Path| path.display().to_string();
        match self {
            Self::Read(path, error) => error.within(Phrase::CannotOpen { name: name(path) }),
            Self::Damaged(path, error) => error.within(Phrase::CannotOpen { name: name(path) }),
            Self::Write(path, error) => error.within(Phrase::CannotSave { name: name(path) }),
            Self::Delete(path, error) => error.within(Phrase::CannotDelete { name: name(path) }),
        }
    }
}

impl Explain for io::Error {
    fn phrases(&self) -> Vec<Phrase> {
        vec![match self.kind() {
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded => Phrase::DiskFull,
            ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => Phrase::NotAllowed,
            ErrorKind::NotFound => Phrase::NotFound,
            ErrorKind::FileTooLarge => Phrase::FileTooLarge,
            _ => Phrase::SystemError {
                count: self.raw_os_error().unwrap_or(0),
            },
        }]
    }
}

impl Explain for LoadError {
    fn phrases(&self) -> Vec<Phrase> {
        vec![match self {
            Self::Pgn(error) => return error.phrases(),
            Self::NoGame => Phrase::NoGame,
            Self::NullMove => Phrase::NullMove,
            Self::Version(text) => Phrase::LaterFormat { text: text.clone() },
            Self::Tag(name) => Phrase::BadTag { name: name.clone() },
        }]
    }
}

impl Explain for FenError {
    fn phrases(&self) -> Vec<Phrase> {
        vec![match self.clone() {
            Self::Missing(field) => Phrase::FenLacks {
                field: field.into(),
            },
            Self::RankCount(count) => Phrase::FenRankCount { count },
            Self::RankLength(rank, count) => Phrase::FenRankLength { rank, count },
            Self::Field(field, text) => Phrase::FenInvalid {
                field: field.into(),
                text,
            },
            Self::Trailing(text) => Phrase::FenTrailing { text },
            Self::Impossible(why) => match why {
                Impossible::Kings(side, count) => Phrase::KingCount {
                    side: side.into(),
                    count,
                },
                Impossible::PawnOnBackRank(square) => Phrase::PawnOnBackRank {
                    text: square.to_string(),
                },
                Impossible::Material(side) => Phrase::TooManyMen { side: side.into() },
                Impossible::IdleSideInCheck(side) => Phrase::IdleSideInCheck { side: side.into() },
                Impossible::TooManyCheckers(side) => Phrase::TooManyCheckers { side: side.into() },
            },
        }]
    }
}

impl Explain for MoveError {
    fn phrases(&self) -> Vec<Phrase> {
        vec![match self.clone() {
            Self::Unreadable(text) => Phrase::NotAMove { text },
            Self::Illegal(text) => Phrase::IllegalMove { text },
            Self::Ambiguous(text) => Phrase::AmbiguousMove { text },
        }]
    }
}

impl Explain for PgnError {
    fn phrases(&self) -> Vec<Phrase> {
        self.cause.within(Phrase::AtLine { count: self.line })
    }
}

impl Explain for PgnErrorKind {
    fn phrases(&self) -> Vec<Phrase> {
        vec![match self.clone() {
            Self::Fen(error) => return error.within(Phrase::InFenTag),
            Self::Move { number, error } => return error.within(Phrase::AtMove { text: number }),
            Self::Input(InputError::LineTooLong) | Self::GameTooLong => Phrase::TooLong,
            // The bytes are in memory, so what is left is an archive or a broken encoding.
            Self::Input(_) => Phrase::NotText,
            Self::NotATag(text) => Phrase::NotATag { text },
            Self::UnsupportedVariant(text) => Phrase::UnsupportedVariant { text },
            Self::MissingStart(count) => Phrase::MissingStart { count },
            Self::AmbiguousLanguage(..) => Phrase::AmbiguousLanguage,
            Self::UnclosedComment => Phrase::UnclosedComment,
            Self::UnclosedVariation => Phrase::UnclosedVariation,
            Self::UnopenedVariation => Phrase::UnopenedVariation,
            Self::NestedTooDeep => Phrase::NestedTooDeep { count: MAX_NESTING },
        }]
    }
}

impl Explain for PgnWarning {
    fn phrases(&self) -> Vec<Phrase> {
        use PgnWarningKind::*;
        let what = match self.cause.clone() {
            PassedOver { text, .. } => Phrase::PassedOver { text },
            DuplicateTag { name, value } => Phrase::DuplicateTag { name, text: value },
            BraceInComment => Phrase::BraceInComment,
            VariationKeptAsComment(text) => Phrase::VariationKeptAsComment { text },
            NewGameAssumed => Phrase::NewGameAssumed,
            MoveNumber { written, counted } => Phrase::MoveNumber {
                written,
                count: counted,
            },
            LanguageAssumed(language) => Phrase::LanguageAssumed {
                language: language.code().into(),
            },
            Chess960Assumed => Phrase::Chess960Assumed,
            ResultChanged { written, taken } => Phrase::ResultChanged {
                text: written,
                taken: taken.into(),
            },
        };
        vec![Phrase::AtLine { count: self.line }, what]
    }
}
