//! A chess clock with an increment.
//!
//! It keeps the moment at which a turn began instead of counting down, so it needs no thread and cannot
//! drift. The increment is Fischer's: it is added after each move.

use std::time::{Duration, Instant};

use crate::chess::Color;

#[derive(Clone, Debug)]
pub struct ChessClock {
    pub base: Duration,
    pub increment: Duration,
    /// As of when the running side's turn began.
    left: [Duration; 2],
    running: Option<(Color, Instant)>,
    /// After each ply, the time left to the side that made it.
    pub log: Vec<Duration>,
}

impl ChessClock {
    /// `None` unless the base is from a second to a day, and the increment at most an hour.
    pub fn new(base: f64, increment: f64) -> Option<Self> {
        if !(1.0..=86_400.0).contains(&base) || !(0.0..=3600.0).contains(&increment) {
            return None;
        }
        let base = Duration::from_secs_f64(base);
        let increment = Duration::from_secs_f64(increment);
        Some(Self {
            base,
            increment,
            left: [base; 2],
            running: None,
            log: Vec::new(),
        })
    }

    /// Never below zero, which is how a fallen flag shows.
    pub fn left(&self, side: Color) -> Duration {
        let used = match self.running {
            Some((running, since)) if running == side => since.elapsed(),
            _ => Duration::ZERO,
        };
        self.left[side.index()].saturating_sub(used)
    }

    /// Takes `time` off what the running side has used in this turn.
    pub fn give_back(&mut self, time: Duration) {
        if let Some((_, since)) = &mut self.running {
            *since += time.min(since.elapsed());
        }
    }

    pub fn set(&mut self, side: Color, left: Duration) {
        self.left[side.index()] = left;
    }

    pub fn running(&self) -> Option<Color> {
        self.running.map(|(side, _)| side)
    }

    /// Stops the clock, then starts that of `side` if there is one.
    pub fn run(&mut self, side: Option<Color>) {
        self.left = Color::ALL.map(|side| self.left(side));
        self.running = side.map(|side| (side, Instant::now()));
    }

    /// `side` has moved. A move that was made off the clock earns no increment. Returns its time left.
    pub fn press(&mut self, side: Color) -> Duration {
        let earned = if self.running.is_some() {
            self.increment
        } else {
            Duration::ZERO
        };
        self.run(None);
        self.left[side.index()] += earned;
        self.log.push(self.left[side.index()]);
        self.left[side.index()]
    }

    /// Takes back a move of `side`. Both sides get the time that they had before it.
    pub fn unpress(&mut self, side: Color) {
        self.running = None;
        self.log.pop();
        self.set_from_log(side);
    }

    /// Gives each side the time that it had after its last move.
    pub fn set_from_log(&mut self, to_move: Color) {
        for (back, side) in [!to_move, to_move].into_iter().enumerate() {
            self.left[side.index()] = self
                .log
                .iter()
                .rev()
                .nth(back)
                .copied()
                .unwrap_or(self.base);
        }
    }
}

/// As PGN writes a clock: `0:06:58.3`.
pub fn to_text(time: Duration) -> String {
    let seconds = time.as_secs();
    format!(
        "{}:{:02}:{:02}.{}",
        seconds / 3600,
        seconds / 60 % 60,
        seconds % 60,
        time.subsec_millis() / 100
    )
}

/// The comment in which PGN notes the time left after a move.
pub fn to_comment(time: Duration) -> String {
    format!("[%clk {}]", to_text(time))
}
