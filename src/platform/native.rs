//! The platform under an operating system.

pub use std::env::split_paths;
use std::hash::{BuildHasher, RandomState};
pub use std::time::Instant;

use crossbeam_channel::{Receiver, Sender};

/// Whether a thread can be started.
pub const HAS_THREADS: bool = true;

/// A seed that differs from call to call and from run to run.
pub fn random_seed() -> u64 {
    // The standard library keys its hashers with the system's random numbers.
    RandomState::new().hash_one(())
}

/// Lets input be heard during a search. Here another thread reads it, so there is nothing to do.
#[inline(always)]
pub fn yield_now() {}

/// Lets one thread sleep until another has news for it.
pub struct Notifier(Sender<()>, Receiver<()>);

impl Default for Notifier {
    fn default() -> Self {
        // With room for one message, news that comes just before the sleep is not lost.
        let (sender, receiver) = crossbeam_channel::bounded(1);
        Self(sender, receiver)
    }
}

impl Notifier {
    /// Call it after each change that may end a wait.
    pub fn notify(&self) {
        self.0.try_send(()).ok();
    }

    /// Sleeps for as long as `condition` holds.
    pub fn wait_while(&self, condition: impl Fn() -> bool) {
        while condition() {
            self.1.recv().ok();
        }
    }
}
