//! A move's time, from the real clock or from one that runs on nodes. With the latter (`nodestime`), a timed
//! game comes out the same on any machine, however busy.

use std::cell::Cell;
use std::time::Duration;

use super::{Engine, Limits, Signals, TimeLeft};
use crate::search::Budget;
use crate::syzygy::MayProbe;

impl Engine {
    pub(super) fn budget(&mut self, limits: &Limits) -> Budget {
        let overhead = self.settings.move_overhead;
        let rate = self.settings.nodes_time;
        let budget = Budget::new(limits, overhead);
        let Some(clock) = limits.clock.filter(|_| rate > 0) else {
            return budget;
        };
        // The GUI's clock runs on real time, so only its first reading counts.
        let left = *self.node_clock.get_or_insert(clock.left);
        budget.in_nodes(TimeLeft { left, ..clock }, overhead, rate)
    }

    pub(super) fn charge_node_clock(&mut self, limits: &Limits, nodes: u64) {
        let (Some(left), Some(clock)) = (self.node_clock, limits.clock) else {
            return;
        };
        let spent = nodes.checked_div(self.settings.nodes_time).unwrap_or(0) as i64;
        // The time that a new period brings is known only from the GUI's next reading.
        let period_ends = clock.moves_to_go == Some(1);
        self.node_clock = (!period_ends).then(|| {
            left.saturating_sub(spent)
                .max(0)
                .saturating_add(clock.increment)
        });
    }
}

/// The time for tablebase probes that the move could do without, such as those that show the way to
/// the mate. On a slow disk each takes milliseconds, and no game may be lost to them.
pub struct ProbeTime<'a> {
    pub signals: &'a Signals,
    /// When the search must have ended.
    limit: Option<Duration>,
    spent: Cell<Duration>,
}

impl<'a> ProbeTime<'a> {
    /// Such probes get one part in this many of the limit.
    const PARTS: u32 = 8;

    pub fn new(signals: &'a Signals, limit: Option<Duration>) -> Self {
        Self {
            signals,
            limit,
            spent: Cell::default(),
        }
    }

    /// Charges for all the time that `work` takes.
    pub fn spend<T>(&self, work: impl FnOnce(MayProbe) -> T) -> T {
        let start = self.signals.elapsed();
        let end = self
            .limit
            .map(|limit| limit.min(start + (limit / Self::PARTS).saturating_sub(self.spent.get())));
        let result = work(&|| {
            !self.signals.is_stopped() && end.is_none_or(|end| self.signals.elapsed() < end)
        });
        self.spent
            .set(self.spent.get() + self.signals.elapsed().saturating_sub(start));
        result
    }
}
