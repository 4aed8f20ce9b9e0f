//! Vezir, a chess engine to embed: set up a [`Game`], and let an [`Engine`] search it under [`Limits`].
//!
//! ```
//! use vezir::{Engine, Game, Limits, UciScore, Variant};
//!
//! let mut game = Game::from_fen("6k1/p4ppp/8/8/8/8/5PPP/3R2K1 b - - 0 30", Variant::Standard)?;
//! game.play_uci("a7a5")?;
//!
//! let mut engine = Engine::new()?;
//! let result = engine.search(&game, &Limits::default().depth(6));
//! let best = &result.lines[0];
//! assert_eq!(game.position().to_san(best.moves[0]), "Rd8#");
//! assert_eq!(best.score.to_uci(game.position()), UciScore::Mate(1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Engine::search_with`] adds progress and a way to stop. A search is safe on any thread, however
//! small its stack. For a program that already speaks UCI, there is [`uci`].
//!
//! With `default-features = false` the crate leaves out the `vezir` program and what only that needs.
//! The features `pgn` and `review` then bring back the modules of those names.
//!
//! # For readers of the source
//!
//! Imports point one way: `cli` → `uci` | `play` → `analysis` → `engine` → `human` → `search` →
//! `eval` | `syzygy` | `book` | `formats` → `chess`. The small modules `cpu`, `memory`, `platform` and `text` serve
//! them all.

#![warn(missing_docs)]

#[cfg(feature = "review")]
mod analysis;
mod book;
pub mod chess;
#[cfg(feature = "cli")]
mod cli;
#[allow(missing_docs, reason = "mostly public for `tools/` alone")]
mod cpu;
mod engine;
#[allow(missing_docs, reason = "mostly public for `tools/` alone")]
mod eval;
#[cfg(feature = "pgn")]
pub mod formats;
#[allow(missing_docs, reason = "mostly public for `tools/` alone")]
mod memory;
mod perft;
mod platform;
#[cfg(feature = "cli")]
mod play;
mod search;
mod syzygy;
pub mod uci;

/// Game review: which moves were mistakes, what each one cost, and what was better.
///
/// A [`Judge`](review::Judge) turns a game into a [`Review`](review::Review), as `vezir analyse` does.
///
/// ```
/// use vezir::review::{Judge, Mark};
/// use vezir::{Engine, Limits, pgn};
///
/// let record = pgn::parse("1. f3 e5 2. g4 Qh4#").next().expect("there is one game")?;
/// let mut engine = Engine::new()?;
/// let review = Judge::new(&mut engine, &Limits::default().nodes(5_000)).review(&record);
/// assert_eq!(review.verdicts()[2].mark(), Some(Mark::Blunder));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[cfg(feature = "review")]
pub mod review {
    pub use crate::analysis::*;
}

pub use book::BookError;
pub use chess::{Color, Ending, FenError, Game, Move, MoveError, Outcome, Position, Variant};
#[cfg(feature = "cli")]
pub use cli::run;
pub use engine::{
    Bound, Engine, HashFileError, Limits, Line, Problem, Report, SearchResult, Settings, Signals,
    Statistics, TablebaseError,
};
pub use eval::{NetworkError, Score, UciScore};
#[cfg(feature = "pgn")]
#[doc(inline)]
pub use formats::pgn;
#[cfg(target_family = "wasm")]
pub use platform::{Host, set_host};

// Shared with `tools/` and `fuzz/` in this repository. They are no API, and change without notice.
#[cfg(not(target_family = "wasm"))]
#[doc(hidden)]
pub mod files;
#[cfg(all(feature = "cli", any(test, fuzzing)))]
#[doc(hidden)]
pub mod fuzzing;
#[allow(missing_docs)]
#[doc(hidden)]
pub mod human;
#[doc(hidden)]
pub mod text;
#[doc(hidden)]
pub use engine::stack;
#[doc(hidden)]
pub use eval::{format as network, wdl};

/// The examples of the manual run as tests.
#[cfg(all(doctest, feature = "review"))]
#[doc = include_str!("../docs/library.md")]
struct LibraryManual;
