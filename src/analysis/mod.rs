//! Game review: which moves were mistakes, what each one cost, and what was better.
//!
//! Give a [`Judge`] an engine and a limit, and it turns a game from a PGN file into a [`Review`]:
//!
//! ```
//! use vezir::review::{Judge, Mark};
//! use vezir::{Engine, Limits};
//!
//! let game = vezir::pgn::parse("1. f3 e5 2. g4 Qh4# 0-1").next().expect("there is one game")?;
//! let mut engine = Engine::new()?;
//! let review = Judge::new(&mut engine, &Limits::default().nodes(2000)).review(&game);
//!
//! assert_eq!(review.verdicts()[2].mark(), Some(Mark::Blunder));
//! assert!(review.to_json().contains(r#""consequence":{"allows_mate":1}"#));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A review has a [`Verdict`] for each move and a [`Summary`] for each side. [`Review::to_json`] and
//! [`Review::to_pgn`] give what `vezir analyse` prints. `docs/analyse.md` has the rules for marks.

// `judge` asks the engine, `verdict` holds the rules that turn its answers into marks, and `summary`
// adds them up. `report` writes the result as PGN, JSON or HTML.
mod assessment;
pub(crate) mod comments;
mod judge;
mod material;
#[cfg(feature = "cli")]
mod puzzle;
pub(crate) mod report;
mod retry;
mod review;
#[cfg(feature = "cli")]
pub(crate) mod season;
#[cfg(feature = "cli")]
pub(crate) mod suite;
mod summary;
mod verdict;

#[cfg(feature = "cli")]
pub(crate) use assessment::has_just_drawn;
pub use assessment::{Assessment, CandidateLine};
pub use judge::Judge;
pub use material::MaterialLoss;
pub use retry::{Retry, Standing};
pub use review::Review;
pub use summary::Summary;
pub use verdict::{Consequence, Mark, Verdict};
