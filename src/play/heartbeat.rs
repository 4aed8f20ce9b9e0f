//! Notices when the program has not been running: it was suspended, or the computer slept.
//!
//! No signal says so on every system. So a thread notes the time several times a second, and a long
//! gap between two notes is an absence.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant, SystemTime};

const INTERVAL: Duration = Duration::from_millis(250);
/// A shorter gap may be just a busy machine.
const SHORTEST_ABSENCE: Duration = Duration::from_secs(1);

pub struct Heartbeat(Mutex<LastBeat>);

/// On some systems an `Instant` stands still while the computer sleeps. The time of day never does.
struct LastBeat {
    instant: Instant,
    time_of_day: SystemTime,
    /// Of the absences that nobody has asked about yet, as an `Instant` measures them.
    absence: Option<Duration>,
}

impl Heartbeat {
    pub fn new() -> Self {
        Self(Mutex::new(LastBeat {
            instant: Instant::now(),
            time_of_day: SystemTime::now(),
            absence: None,
        }))
    }

    /// Never returns. `on_return` is called after each absence.
    pub fn run(&self, on_return: impl Fn()) {
        loop {
            std::thread::sleep(INTERVAL);
            if self.beat(|absence| absence.is_some()) {
                on_return();
            }
        }
    }

    /// The time that a chess clock has counted while the program was away, if it has been away since
    /// the last call.
    pub fn take_absence(&self) -> Option<Duration> {
        self.beat(Option::take)
    }

    fn beat<T>(&self, read: impl FnOnce(&mut Option<Duration>) -> T) -> T {
        let mut last = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        last.advance_to(Instant::now(), SystemTime::now());
        read(&mut last.absence)
    }
}

impl LastBeat {
    fn advance_to(&mut self, instant: Instant, time_of_day: SystemTime) {
        let counted = instant - self.instant;
        let passed = time_of_day.duration_since(self.time_of_day);
        if counted.max(passed.unwrap_or_default()) >= SHORTEST_ABSENCE {
            *self.absence.get_or_insert_default() += counted;
        }
        self.instant = instant;
        self.time_of_day = time_of_day;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_absence_shows_whether_or_not_instants_count_it() {
        let hour = Duration::from_secs(3600);
        for (counted, passed, absence) in [
            (INTERVAL, INTERVAL, None),
            (hour, hour, Some(hour)),
            (INTERVAL, hour, Some(INTERVAL)),
        ] {
            let mut last = Heartbeat::new().0.into_inner().unwrap();
            last.advance_to(last.instant + counted, last.time_of_day + passed);
            assert_eq!(last.absence, absence);
        }
    }
}
