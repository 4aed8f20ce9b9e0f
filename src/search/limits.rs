//! What a search is asked to stay within.

use std::time::Duration;

use super::Depth;
use crate::chess::Move;

/// When a search ends. Any mix of limits may be set, and the first one reached ends it. With none, it
/// goes on until it is [stopped](super::Signals::stop) or can go no deeper.
///
/// ```
/// use std::time::Duration;
///
/// let limits = vezir::Limits::default().depth(20).move_time(Duration::from_millis(500));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Limits {
    pub(crate) depth: Option<Depth>,
    pub(crate) nodes: Option<u64>,
    pub(crate) mate: Option<usize>,
    /// A search for a mate goes on as an analysis once there is proof of none.
    pub(crate) outlasts_disproof: bool,
    /// In milliseconds.
    pub(crate) move_time: Option<i64>,
    pub(crate) clock: Option<TimeLeft>,
    pub(crate) infinite: bool,
    pub(crate) moves: Option<Vec<Move>>,
}

impl Limits {
    /// Ends after the iteration of this many plies.
    pub fn depth(self, plies: u8) -> Self {
        Self {
            depth: Some(plies.into()),
            ..self
        }
    }

    /// Ends after this many positions. Unlike a time, it gives the same result on every machine.
    pub fn nodes(self, nodes: u64) -> Self {
        Self {
            nodes: Some(nodes),
            ..self
        }
    }

    /// Ends at a mate in this many moves or fewer. As the only limit, it also ends once there is proof of none.
    pub fn mate(self, moves: u8) -> Self {
        Self {
            mate: Some(moves.max(1).into()),
            ..self
        }
    }

    /// Ends after this long, less [`Settings::move_overhead`](crate::Settings::move_overhead).
    pub fn move_time(self, time: Duration) -> Self {
        Self {
            move_time: Some(milliseconds(time)),
            ..self
        }
    }

    /// Takes a fair share of the clock of the side to move. `moves_to_go` is the number of moves until
    /// more time comes, if it does.
    pub fn clock(self, left: Duration, increment: Duration, moves_to_go: Option<u32>) -> Self {
        let moves_to_go = moves_to_go.map(i64::from);
        Self {
            clock: Some(TimeLeft {
                left: milliseconds(left),
                increment: milliseconds(increment),
                moves_to_go,
            }),
            ..self
        }
    }

    /// Gives no answer until it is stopped, so it is only for [`Engine::search_with`](crate::Engine::search_with).
    pub fn infinite(self) -> Self {
        Self {
            infinite: true,
            ..self
        }
    }

    /// Considers only these first moves.
    pub fn only_moves(self, moves: impl IntoIterator<Item = Move>) -> Self {
        Self {
            moves: Some(moves.into_iter().collect()),
            ..self
        }
    }

    /// `go mate N` and no more: nothing but the answer to that question ends the search.
    pub(crate) fn asks_only_for_mate(&self) -> bool {
        let has_time_limit = self.move_time.is_some() || self.clock.is_some();
        let has_work_limit = self.depth.is_some() || self.nodes.is_some();
        self.mate.is_some() && !has_time_limit && !has_work_limit && !self.infinite
    }
}

/// The search counts time in whole milliseconds, which may be negative.
pub fn milliseconds(time: Duration) -> i64 {
    time.as_millis().try_into().unwrap_or(i64::MAX)
}

/// The clock of the side to move, in milliseconds. GUIs do send negative times.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TimeLeft {
    pub left: i64,
    pub increment: i64,
    pub moves_to_go: Option<i64>,
}
