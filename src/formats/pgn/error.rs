//! What the reader has to say about a text. Every cause is a variant, so that a caller can put it
//! into another language. The strings inside are short excerpts of the user's own text.

use std::fmt;

use super::{MAX_GAME_BYTES, MAX_NESTING};
use crate::chess::san::Language;
use crate::chess::{FenError, MoveError};
use crate::formats::InputError;
use crate::text::excerpt;

/// Why a game is left out.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct PgnError {
    /// From 1.
    pub line: usize,
    /// What is wrong there.
    pub cause: PgnErrorKind,
}

/// What is wrong with a game.
#[allow(missing_docs, reason = "the messages say it all")]
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PgnErrorKind {
    /// The bytes gave no text. Between two games, neither of them is lost by it.
    #[error(transparent)]
    Input(InputError),
    /// A `[` that is not closed, or a damaged tag without which the moves would be misread.
    #[error("'{0}' is not a tag")]
    NotATag(String),
    /// Any but standard chess and Chess960.
    #[error("the variant '{0}' is not supported")]
    UnsupportedVariant(String),
    #[error("the FEN tag: {0}")]
    Fen(FenError),
    /// `number` is as PGN writes it: `12.` or `12...`.
    #[error("move {number} {error}")]
    Move { number: String, error: MoveError },
    /// The first move's number.
    #[error("the moves start at number {0}, but there is no FEN tag to say from which position")]
    MissingStart(u32),
    /// Two of the languages in which every move is legal.
    #[error("the piece letters give one game in {0} and another in {1}: name their language")]
    AmbiguousLanguage(Language, Language),
    /// The error's line is where the comment opens.
    #[error("a comment is not closed")]
    UnclosedComment,
    #[error("a variation is not closed")]
    UnclosedVariation,
    #[error("a ')' closes no variation")]
    UnopenedVariation,
    #[error("variations are nested deeper than the limit of {MAX_NESTING}")]
    NestedTooDeep,
    #[error("a game is longer than the limit of {} MB", MAX_GAME_BYTES >> 20)]
    GameTooLong,
}

/// Text that was passed over, or was not taken at its word. No game is lost by it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PgnWarning {
    /// From 1.
    pub line: usize,
    /// What was done there.
    pub cause: PgnWarningKind,
}

/// What the reader passed over or assumed.
#[allow(missing_docs, reason = "the messages say it all")]
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PgnWarningKind {
    /// `text` is how it starts. It runs over `lines` lines.
    #[error("passed over {}", describe_passed_text(text, *lines))]
    PassedOver { text: String, lines: usize },
    /// `value` is the one that is not kept.
    #[error("the tag {name} comes again: its first value is kept, and not '{value}'")]
    DuplicateTag { name: String, value: String },
    /// That is legal, but is more often a sign that an earlier `}` was forgotten, with moves swallowed.
    #[error("a comment holds a '{{', and is taken to end at its first '}}'")]
    BraceInComment,
    /// The brackets hold a continuation, prose or an illegal move.
    #[error("'{0}' is no legal alternative to the move before it, and is kept as a comment")]
    VariationKeptAsComment(String),
    #[error("a new game is taken to start here, though the last had no result")]
    NewGameAssumed,
    /// Only the first such move of a game is named.
    #[error("the move numbered {written} is move {counted}: are some moves missing?")]
    MoveNumber { written: u32, counted: i64 },
    #[error("the piece letters are read as {0}")]
    LanguageAssumed(Language),
    #[error("the game is read as Chess960, though no Variant tag says so")]
    Chess960Assumed,
    /// `written` is from the tag or from the end of the movetext.
    #[error("the result is taken to be {taken}, not '{written}'")]
    ResultChanged {
        written: String,
        taken: &'static str,
    },
}

fn describe_passed_text(text: &str, lines: usize) -> String {
    if lines > 1 {
        format!("{lines} lines of text, from '{text}'")
    } else if text.chars().eq([char::REPLACEMENT_CHARACTER]) {
        format!("a byte that the text's encoding does not allow: '{text}' stands in its place")
    } else {
        format!("'{text}'")
    }
}

impl PgnWarning {
    pub(super) fn passed_over(line: usize, text: &str) -> Self {
        let cause = PgnWarningKind::PassedOver {
            text: excerpt(text),
            lines: 1,
        };
        Self { line, cause }
    }
}

impl fmt::Display for PgnWarning {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.cause)
    }
}
