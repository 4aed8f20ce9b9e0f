//! The platform in WebAssembly, where there is one thread and no system to call.
//!
//! The host is a value, not a set of imports, so a module that uses this library needs nothing from
//! JavaScript that its author did not ask for.

use std::cell::Cell;
use std::ffi::OsStr;
use std::path::PathBuf;
use std::time::Duration;

/// Whether a thread can be started.
pub const HAS_THREADS: bool = false;

/// How long a search runs before the host gets a turn. A turn costs up to a millisecond, and nobody
/// notices that `stop` took a twentieth of a second.
const TIME_SLICE: Duration = Duration::from_millis(45);
/// Roughly the time between two calls of [`yield_now`], which stands in for a clock if there is no host.
const ESTIMATED_POLL: Duration = Duration::from_micros(500);

/// What a program lends to the engine in WebAssembly; see [`set_host`].
pub trait Host {
    /// The time since some fixed moment, such as `performance.now()`.
    fn now(&self) -> Duration;

    /// A random number, which seeds the book and weakened play.
    fn random_seed(&self) -> u64;

    /// Called about every 45 ms during a search: the host's chance to take in messages, and stop it.
    fn take_turn(&self) {}

    /// Called when a search has nothing left to do but to wait until it is stopped. It returns `true`
    /// after the next message, or `false` if none can come, which ends the search.
    fn wait(&self) -> bool {
        false
    }
}

thread_local! {
    static HOST: Cell<&'static dyn Host> = const { Cell::new(&NoHost) };
    static NEXT_TURN: Cell<Duration> = const { Cell::new(Duration::ZERO) };
    static ESTIMATED_TIME: Cell<Duration> = const { Cell::new(Duration::ZERO) };
}

/// Gives the engine a clock and random numbers. Call it before the first engine is made. Without it,
/// time is estimated from the nodes searched, and the seed is always the same.
pub fn set_host(host: &'static dyn Host) {
    HOST.set(host);
}

struct NoHost;

impl Host for NoHost {
    fn now(&self) -> Duration {
        ESTIMATED_TIME.get()
    }

    fn random_seed(&self) -> u64 {
        0
    }
}

/// A moment on the host's clock.
#[derive(Clone, Copy, Debug)]
pub struct Instant(Duration);

impl Instant {
    pub fn now() -> Self {
        Self(HOST.get().now())
    }

    pub fn elapsed(&self) -> Duration {
        Self::now().0.saturating_sub(self.0)
    }
}

pub fn random_seed() -> u64 {
    HOST.get().random_seed()
}

/// The standard library's would panic here. With no files, the list can only be named in an error.
pub fn split_paths(list: &OsStr) -> impl Iterator<Item = PathBuf> {
    std::iter::once(list.into())
}

/// Lets input be heard during a search, by giving the host a turn if one is due.
pub fn yield_now() {
    ESTIMATED_TIME.set(ESTIMATED_TIME.get() + ESTIMATED_POLL);
    let host = HOST.get();
    if host.now() >= NEXT_TURN.get() {
        host.take_turn();
        NEXT_TURN.set(host.now() + TIME_SLICE);
    }
}

/// Lets the search sleep until the host has news for it.
#[derive(Default)]
pub struct Notifier(());

impl Notifier {
    /// Only the host's own turn can bring news, and the sleeper wakes after that anyway.
    pub fn notify(&self) {}

    /// Sleeps for as long as `condition` holds and something can still change it.
    pub fn wait_while(&self, condition: impl Fn() -> bool) {
        while condition() && HOST.get().wait() {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Default)]
    struct Scripted {
        milliseconds: Cell<u64>,
        turns: Cell<u32>,
    }

    impl Host for Scripted {
        fn now(&self) -> Duration {
            Duration::from_millis(self.milliseconds.get())
        }

        fn random_seed(&self) -> u64 {
            7
        }

        fn take_turn(&self) {
            self.turns.set(self.turns.get() + 1);
        }
    }

    #[test]
    fn the_host_gets_one_turn_in_each_time_slice() {
        let host: &Scripted = Box::leak(Box::default());
        set_host(host);
        for now in 0..450 {
            host.milliseconds.set(now);
            yield_now();
        }
        assert_eq!(host.turns.get(), 10);
    }

    #[test]
    fn without_a_host_a_search_still_runs_out_of_time_and_never_waits() {
        set_host(&NoHost);
        let start = Instant::now();
        (0..2000).for_each(|_| yield_now());
        assert_eq!(start.elapsed(), Duration::from_secs(1));
        Notifier::default().wait_while(|| true);
    }
}
