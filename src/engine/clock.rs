//! A move's time, from the real clock or from one that runs on nodes. With the latter (`nodestime`), a timed
//! game comes out the same on any machine, however busy.

use super::{Engine, Limits, TimeLeft};
use crate::search::{Budget, milliseconds};

impl Engine {
    pub(super) fn budget(&mut self, limits: &Limits) -> Budget {
        let overhead = milliseconds(self.settings.move_overhead);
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
        let Some((left, clock)) = self.node_clock.zip(limits.clock) else {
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
