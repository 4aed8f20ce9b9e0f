//! Portable Game Notation (PGN): read as people have it, and written as the standard has it.
//!
//! ```
//! let mut games = vezir::pgn::parse("[White \"Anna\"]\n\n1. e4 e5 2. Nf3 {Develops.} *");
//! let mut record = games.next().expect("there is one game")?;
//! assert_eq!(record.tag("White"), Some("Anna"));
//! assert_eq!(record.games()[0].moves().len(), 3);
//!
//! record.set_tag("Result", "1-0");
//! assert!(record.to_string().ends_with("2. Nf3 {Develops.} 1-0\n"));
//! # Ok::<(), vezir::pgn::PgnError>(())
//! ```
//!
//! Nothing is dropped in silence: text is part of a game, or is named by a [`PgnError`] or a
//! [`PgnWarning`]. A game whose moves can be read is not lost to something that is no move.
//!
//! # For readers of the source
//!
//! Reading takes three steps. `lexer` cuts the text into tokens. `reader` decides where each game
//! begins and ends, without a board, so that a broken game costs only itself. `replay` then plays
//! the moves, more than once if their language is in doubt.

mod draft;
mod error;
mod lexer;
mod movetext;
mod prose;
mod reader;
mod reading;
mod replay;
mod writer;

use std::io;

pub use error::{PgnError, PgnErrorKind, PgnWarning, PgnWarningKind};
#[cfg(feature = "cli")]
pub(crate) use prose::starts_game;
pub use reader::PgnReader;

use crate::chess::{Game, Move, Position, Variant, result_text};

/// Variations inside variations, at most.
pub const MAX_NESTING: usize = 100;
/// The text of one game, at most. The longest possible game takes about 150 kB.
pub const MAX_GAME_BYTES: usize = 8 << 20;

/// The games in a text.
pub fn parse(text: &str) -> PgnReader<impl Iterator<Item = io::Result<String>>> {
    PgnReader::new(crate::text::Lines::new(text.as_bytes()))
}

/// The games in a file or any other stream, which may be compressed and in any encoding. They are
/// read one at a time, so the file may be of any size.
#[cfg(not(target_family = "wasm"))]
pub fn read<'a>(file: impl io::Read + 'a) -> PgnReader<super::input::DecodedLines<'a>> {
    PgnReader::new(super::input::lines(file))
}

/// One game, with all that its file says about it. It is displayed as PGN, in export format.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PgnGame {
    /// Names and values. The reader gives each name once, and always gives `Result`.
    pub tags: Vec<(String, String)>,
    /// The position before the first move.
    pub start: Position,
    /// The moves that were played.
    pub main: Variation,
}

/// A line of play: the main line, or an alternative to one of its moves.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Variation {
    /// Those before the first move.
    pub comments: Vec<String>,
    /// The moves of both sides, in turn.
    pub plies: Vec<Ply>,
}

/// One side's move, with what is written after it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ply {
    /// `None` is a null move.
    pub mv: Option<Move>,
    /// Numeric annotation glyphs: 1 is `!`, 2 is `?`, and so on.
    pub glyphs: Vec<u8>,
    /// Those after the move, without their braces.
    pub comments: Vec<String>,
    /// Lines that could have been played instead. None is empty.
    pub alternatives: Vec<Variation>,
}

impl Variation {
    /// A line of these moves, with no notes.
    pub fn of(moves: &[Move]) -> Self {
        Self {
            comments: Vec::new(),
            plies: moves
                .iter()
                .map(|&mv| Ply {
                    mv: Some(mv),
                    ..Ply::default()
                })
                .collect(),
        }
    }
}

impl Ply {
    /// The position that this ply leads to from `position`.
    pub fn after(&self, position: &Position) -> Position {
        self.mv
            .map_or_else(|| position.play_null(), |mv| position.play(mv))
    }
}

impl PgnGame {
    /// Whether the `Variant` tag has one of the many names of Chess960.
    pub(crate) fn is_tagged_chess960(&self) -> bool {
        let name = self.tag("Variant").unwrap_or_default().to_lowercase();
        let signs = ["960", "fische", "frc", "freestyle"];
        signs.iter().any(|sign| name.contains(sign))
    }

    /// The moves of `game`, with the tags that give its start and its result.
    pub fn of(game: &Game, variant: Variant) -> Self {
        let mut record = Self {
            tags: Vec::new(),
            start: game.positions()[0],
            main: Variation::of(game.moves()),
        };
        if variant == Variant::Chess960 || record.start.variant() == Variant::Chess960 {
            record.set_tag("Variant", "Chess960");
        }
        if record.start != Position::start() || record.tag("Variant").is_some() {
            record.set_tag("FEN", record.start.to_fen());
        }
        record.set_tag(
            "Result",
            game.outcome()
                .map_or("*", |outcome| result_text(outcome.winner)),
        );
        record
    }

    /// A tag's value. Names match in any letter case.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags
            .iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(name))
            .map(|(_, value)| value.as_str())
    }

    /// Replaces a tag of that name where it stands, in any letter case, or else adds one at the end.
    pub fn set_tag(&mut self, name: &str, value: impl Into<String>) {
        match self
            .tags
            .iter_mut()
            .find(|(known, _)| known.eq_ignore_ascii_case(name))
        {
            Some(tag) => *tag = (name.into(), value.into()),
            None => self.tags.push((name.into(), value.into())),
        }
    }

    /// The main line. A `Game` holds only legal moves, so each null move starts another.
    pub fn games(&self) -> Vec<Game> {
        let mut games = Vec::new();
        let mut game = Game::new(self.start);
        for ply in &self.main.plies {
            if let Some(mv) = ply.mv {
                game.play(mv);
            } else {
                let next = Game::new(game.position().play_null());
                games.push(std::mem::replace(&mut game, next));
            }
        }
        games.push(game);
        games
    }
}

#[cfg(test)]
mod tests;
