//! Steering a search from outside.

use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use crate::platform::{Instant, Notifier};

/// How other threads steer one search. Make new ones for each search, so that no late signal
/// reaches the wrong one.
///
/// ```
/// use vezir::{Engine, Game, Limits, Signals};
///
/// let mut engine = Engine::new()?;
/// let signals = Signals::default();
/// let result = std::thread::scope(|scope| {
///     scope.spawn(|| signals.stop());
///     engine.search_with(&Game::default(), &Limits::default().infinite(), &signals, |_| {})
/// });
/// assert!(result.best_move().is_some());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Signals {
    started: OnceLock<Instant>,
    stop: AtomicBool,
    pondering: AtomicBool,
    notifier: Notifier,
}

impl Default for Signals {
    /// For a search that is not pondering.
    fn default() -> Self {
        Self::new(false)
    }
}

impl Signals {
    /// A `pondering` search thinks on the opponent's time. It heeds no clock, and gives no answer, before
    /// [`ponder_hit`](Self::ponder_hit) or [`stop`](Self::stop).
    pub fn new(pondering: bool) -> Self {
        Self {
            started: OnceLock::new(),
            stop: false.into(),
            pondering: pondering.into(),
            notifier: Notifier::default(),
        }
    }

    /// The search's time runs from the first call.
    pub(crate) fn start_clock(&self) {
        self.started.get_or_init(Instant::now);
    }

    /// Ends the search at once, with the best that it knows. It may come before the search has begun.
    pub fn stop(&self) {
        self.stop.store(true, SeqCst);
        self.notifier.notify();
    }

    /// The opponent made the expected move. Time spent pondering counts as thought already given.
    pub fn ponder_hit(&self) {
        self.pondering.store(false, SeqCst);
        self.notifier.notify();
    }

    /// Whether [`stop`](Self::stop) has been called.
    pub fn is_stopped(&self) -> bool {
        self.stop.load(SeqCst)
    }

    pub(crate) fn is_pondering(&self) -> bool {
        self.pondering.load(SeqCst)
    }

    pub(crate) fn elapsed(&self) -> Duration {
        self.started.get().map_or(Duration::ZERO, Instant::elapsed)
    }

    /// Blocks until an answer may be given.
    pub(crate) fn wait_for_release(&self, infinite: bool) {
        self.notifier
            .wait_while(|| !self.is_stopped() && (infinite || self.is_pondering()));
    }
}
