//! The Universal Chess Interface.
//!
//! Two threads serve it. The *reader* parses each line, and handles what must not wait for a search:
//! `stop`, `ponderhit`, `quit`, and `isready` in mid-search. Everything else goes down a queue to the
//! *session*, which owns the engine and does one thing at a time, searches included.

mod command;
mod genfens;
mod options;
mod output;
mod session;

use std::io;
use std::sync::{Arc, Weak};

use command::Command;
pub use command::is_command;
use crossbeam_channel::Sender;
use session::{Session, Task};

use crate::engine::{STACK_BYTES, Signals};
use crate::text::say;

/// Serves `lines` until `quit` or their end. At their end, searches that have a limit still finish.
pub fn serve(lines: impl Iterator<Item = io::Result<Vec<u8>>>) -> io::Result<()> {
    let (queue, tasks) = crossbeam_channel::unbounded();
    let session = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || Session::run(&tasks))?;
    let mut reader = Reader { queue, searches: Vec::new() };
    for line in lines {
        let command = match line {
            Ok(line) => Command::parse(&line),
            Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                Some(Command::Unreadable(error.to_string()))
            }
            Err(_) => break,
        };
        if command.is_some_and(|command| !reader.dispatch(command)) {
            break;
        }
    }
    reader.stop_endless_searches();
    drop(reader);
    session.join().map_err(|_| io::Error::other("the engine failed"))
}

struct Reader {
    queue: Sender<Task>,
    /// The searches that are running or queued.
    searches: Vec<Search>,
}

struct Search {
    /// The session drops the signals just before it answers.
    signals: Weak<Signals>,
    endless: bool,
}

impl Reader {
    /// Returns whether to read on.
    fn dispatch(&mut self, command: Command) -> bool {
        match command {
            Command::Stop => self.signal(|_, signals| signals.stop()),
            Command::PonderHit => self.signal(|_, signals| signals.ponder_hit()),
            Command::Quit => {
                self.signal(|_, signals| signals.stop());
                return false;
            }
            // Otherwise `readyok` takes its turn, and so follows the end of a hash resize.
            Command::IsReady if self.is_searching() => say("readyok"),
            Command::Go(go) => {
                self.stop_endless_searches();
                let signals = Arc::new(Signals::new(go.ponder));
                // A GUI's clock is running already, but a script may queue one search behind another.
                if !self.is_searching() {
                    signals.start_clock();
                }
                self.searches.push(Search { signals: Arc::downgrade(&signals), endless: go.is_endless() });
                return self.queue.send(Task::Search(go, signals)).is_ok();
            }
            other => return self.queue.send(Task::Other(other)).is_ok(),
        }
        true
    }

    fn signal(&mut self, mut send: impl FnMut(&Search, &Signals)) {
        self.searches
            .retain(|search| search.signals.upgrade().inspect(|signals| send(search, signals)).is_some());
    }

    fn stop_endless_searches(&mut self) {
        self.signal(|search, signals| {
            if search.endless || signals.is_pondering() {
                signals.stop();
            }
        });
    }

    fn is_searching(&mut self) -> bool {
        let mut searching = false;
        self.signal(|_, signals| searching |= !signals.is_stopped());
        searching
    }
}

/// Parses each line as far as it goes without being carried out.
#[cfg(any(test, fuzzing))]
pub fn fuzz(bytes: &[u8]) {
    use crate::chess::{Position, Variant};

    let mut lines = crate::text::Lines::new(bytes);
    while let Ok(Some(line)) = lines.next_bytes() {
        match Command::parse(&line) {
            Some(Command::Position(text)) => _ = command::parse_position(&text, Variant::Standard),
            Some(Command::Go(mut go)) => {
                _ = crate::search::Budget::new(&go.limits(&Position::start(), Variant::Chess960), 10)
            }
            _ => {}
        }
    }
}
