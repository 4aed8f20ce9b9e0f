//! The settings of an engine, and what follows from them for one search.

use std::time::Duration;

use super::{Depth, Limits};
use crate::chess::Game;
use crate::eval::wdl::Model;
use crate::search::Probing;
use crate::syzygy::{self, Tablebases};

/// Far more than is of any use, and little enough that no draw looks like a mate.
const MAX_CONTEMPT: i32 = 1000;

/// The settings that cost nothing to change: [`Engine::settings`](super::Engine::settings).
///
/// ```
/// let mut engine = vezir::Engine::new()?;
/// engine.settings.multi_pv = 3;
/// let result = engine.search(&vezir::Game::default(), &vezir::Limits::default().depth(4));
/// assert_eq!(result.lines.len(), 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// What each move costs outside the engine. It is kept back from every time limit.
    pub move_overhead: Duration,
    /// How many lines to find.
    pub multi_pv: usize,
    /// Plays like a person of roughly this Lichess rating, from 600 to 2800. `None` is full strength.
    pub rating: Option<i64>,
    /// Searches for the truth rather than for a move to play: no book, no contempt and no `rating`.
    pub analysing: bool,
    /// The centipawns that a draw costs the side to move. Analysis has none.
    pub contempt: i32,
    /// If not 0, the clock runs on nodes: this many count as a millisecond.
    pub nodes_time: u64,
    /// Plays from the book that [`Engine::set_book`](super::Engine::set_book) opened.
    pub use_book: bool,
    /// Plays the heaviest book move, instead of drawing one by weight.
    pub best_book_move: bool,
    /// The last move number at which the book is used.
    pub book_depth: u16,
    /// The most pieces for which tablebases are probed.
    pub tablebase_men: usize,
    /// The least depth at which the largest tablebases, which are the slowest, are probed.
    pub tablebase_depth: Depth,
    /// A tablebase win that takes too long is a draw.
    pub tablebase_fifty_moves: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl Settings {
    pub(crate) const DEFAULT: Self = Self {
        move_overhead: Duration::from_millis(10),
        multi_pv: 1,
        rating: None,
        analysing: false,
        contempt: 0,
        nodes_time: 0,
        use_book: false,
        best_book_move: false,
        book_depth: 255,
        tablebase_men: syzygy::MAX_MEN,
        tablebase_depth: 1,
        tablebase_fifty_moves: true,
    };

    /// Whether the search is for the truth about a position, and not for a move in a game. Many GUIs
    /// never say so, but give it away by what they ask for.
    pub(super) fn is_analysis(&self, limits: &Limits) -> bool {
        self.analysing
            || self.multi_pv > 1
            || limits.infinite
            || limits.mate.is_some()
            || limits.moves.is_some()
    }

    /// The rating that play is weakened to. Only an express `analysing` lifts it: sites ask a weak
    /// engine for several lines too, and a beginner must never meet full strength by surprise.
    pub(crate) fn rating_in_force(&self) -> Option<i64> {
        self.rating.filter(|_| !self.analysing)
    }

    /// [Contempt](https://www.chessprogramming.org/Contempt_Factor) in the search's own units.
    pub(super) fn contempt_score(&self, game: &Game, limits: &Limits) -> i32 {
        let centipawns = if self.is_analysis(limits) {
            0
        } else {
            self.contempt.clamp(-MAX_CONTEMPT, MAX_CONTEMPT)
        };
        (f64::from(centipawns) * Model::FITTED.per_centipawn(game.position())).round() as i32
    }

    pub(super) fn probing<'a>(&self, tables: &'a Tablebases) -> Option<Probing<'a>> {
        let max_men = self.tablebase_men.min(tables.max_men());
        let min_depth = self.tablebase_depth;
        let fifty_move_rule = self.tablebase_fifty_moves;
        (max_men > 2).then_some(Probing {
            tables,
            max_men,
            min_depth,
            fifty_move_rule,
        })
    }
}
