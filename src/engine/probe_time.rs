//! The time for tablebase probes that a move could do without, such as those that show the way to
//! the mate. On a slow disk each takes milliseconds, and no game may be lost to them.

use std::cell::Cell;
use std::time::Duration;

use super::Signals;
use crate::syzygy::MayProbe;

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
        let end = self.limit.map(|limit| {
            let left = (limit / Self::PARTS).saturating_sub(self.spent.get());
            limit.min(start + left)
        });
        let has_time = || end.is_none_or(|end| self.signals.elapsed() < end);
        let result = work(&|| !self.signals.is_stopped() && has_time());
        let taken = self.signals.elapsed().saturating_sub(start);
        self.spent.set(self.spent.get() + taken);
        result
    }
}
