//! What can be wrong with a command. Each is printed as `info string error: ...`, and the engine lives on.

use std::io;
use std::path::PathBuf;

use crate::book::BookError;
use crate::chess::{FenError, MoveError};
use crate::engine::HashFileError;
use crate::eval::NetworkError;
use crate::perft::{self, PerftError};

/// Any text of the user's in here is an [excerpt](crate::text::excerpt), since a line can be megabytes.
#[derive(Debug, thiserror::Error)]
pub enum UciError {
    #[error("unknown command '{0}'; 'help' lists the commands")]
    UnknownCommand(String),
    #[cfg(feature = "cli")]
    #[error("a line is longer than the limit of {} MB", crate::text::MAX_LINE_BYTES >> 20)]
    LineTooLong,
    #[error("'{0}' needs a number")]
    MissingNumber(String),
    #[error("'{field}' needs a number, not '{found}'")]
    NotANumber { field: String, found: String },
    #[error("unknown word '{0}' after go")]
    UnknownInGo(String),
    #[error("{0} in searchmoves")]
    SearchMove(MoveError),
    #[error("no move after searchmoves is legal, so all moves are searched")]
    NoLegalSearchMove,

    #[error("position needs 'startpos' or 'fen FEN', and then 'moves' if there are any")]
    PositionSyntax,
    #[error(transparent)]
    Fen(#[from] FenError),
    /// With the position in which the move failed, since the GUI's log shows only the whole list.
    #[error("{cause} in {fen}")]
    Move { cause: MoveError, fen: String },
    #[error("a side in check cannot pass: 0000 in {0}")]
    NullMoveInCheck(String),
    /// Searching the position before would look like an answer, and be a wrong one.
    #[error("there is no position, since the last one was refused")]
    NoPosition,

    #[error("setoption needs 'name'")]
    NoOptionName,
    #[error("unknown option '{0}'")]
    UnknownOption(String),
    #[error("{0}: {1}")]
    Option(&'static str, OptionError),

    #[error("the depth of perft must be from 0 to {}", perft::MAX_DEPTH)]
    PerftDepth,
    #[error(transparent)]
    Perft(#[from] PerftError),
    #[error("bench takes one argument, the depth")]
    BenchSyntax,
    #[error(transparent)]
    Bench(#[from] io::Error),
    #[cfg(feature = "cli")]
    #[error(transparent)]
    GenFens(#[from] super::genfens::GenFensError),
    #[error("{command} needs a build with the feature '{feature}'")]
    NotBuilt {
        command: &'static str,
        feature: &'static str,
    },
}

/// Why an option keeps its old value.
#[derive(Debug, thiserror::Error)]
pub enum OptionError {
    #[error("'{0}' is neither true nor false")]
    NotBoolean(String),
    #[error("'{0}' is not a number")]
    NotANumber(String),
    #[error("cannot allocate {0} MB: {1}")]
    Hash(i64, io::Error),
    #[error(transparent)]
    Threads(io::Error),
    #[error("cannot use {0}: {1}")]
    File(PathBuf, io::Error),
    #[error("cannot use {0}: {1}")]
    Network(PathBuf, NetworkError),
    #[error("cannot use {0}: {1}")]
    Book(PathBuf, BookError),
    #[error("HashFile names no file")]
    NoHashFile,
    #[error("cannot write {0}: {1}")]
    SaveHash(PathBuf, HashFileError),
    #[error("cannot use {0}: {1}")]
    LoadHash(PathBuf, HashFileError),
    #[error("{0} is neither an empty file nor an earlier log, so nothing is added to it")]
    NotALog(PathBuf),
    #[cfg(feature = "cli")]
    #[error("{0} is the file that the commands are read from")]
    LogIsInput(PathBuf),
}
