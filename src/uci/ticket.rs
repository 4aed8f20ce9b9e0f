//! What the two halves of the protocol share about one `go`.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

use crate::engine::Signals;

/// Ends a search that waits for a `stop` which will not come.
///
/// Two things make it so, in either order: the search has no end of its own, and nobody attends to
/// it any more. `go mate 3` becomes endless only once it has shown that there is no such mate.
pub struct Ticket {
    pub signals: Signals,
    is_endless: AtomicBool,
    is_unattended: AtomicBool,
}

impl Ticket {
    pub fn new(signals: Signals) -> Self {
        Self {
            signals,
            is_endless: false.into(),
            is_unattended: false.into(),
        }
    }

    /// Only `stop` will end the search.
    pub fn mark_endless(&self) {
        self.is_endless.store(true, SeqCst);
        self.stop_if_stuck();
    }

    /// Another `go` waits behind the search, or the input has ended.
    pub fn mark_unattended(&self) {
        self.is_unattended.store(true, SeqCst);
        self.stop_if_stuck();
    }

    fn stop_if_stuck(&self) {
        let waits_for_input = self.is_endless.load(SeqCst) || self.signals.is_pondering();
        if waits_for_input && self.is_unattended.load(SeqCst) {
            self.signals.stop();
        }
    }
}
