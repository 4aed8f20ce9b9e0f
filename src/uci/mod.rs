//! The [Universal Chess Interface](https://www.chessprogramming.org/UCI), apart from any way to carry it.
//!
//! A search must not keep `stop` from being heard, so the protocol is served in two halves. The
//! [`Dispatcher`] takes each line, and acts at once on what cannot wait. Everything else goes down a
//! queue to the [`Session`], which owns the engine and does one thing at a time, searches included.
//!
//! The program runs the halves on two threads. With one thread, as in WebAssembly, the host feeds the
//! dispatcher whenever the search gives it a turn.
//!
//! ```
//! let (sender, answers) = std::sync::mpsc::channel();
//! let (mut dispatcher, mut session) = vezir::uci::connect(move |text| _ = sender.send(text.to_owned()))?;
//! for line in ["position fen 6k1/5ppp/8/8/8/8/8/R3K3 w - -", "go depth 3"] {
//!     assert!(dispatcher.dispatch(line.as_bytes()).is_continue());
//! }
//! session.run_queued();
//! assert!(answers.try_iter().any(|text| text.ends_with("bestmove a1a8")));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod command;
mod configuration;
mod dispatcher;
mod error;
#[cfg(feature = "cli")]
mod genfens;
mod go;
mod log;
mod options;
mod output;
mod position;
mod printer;
mod session;
#[cfg(feature = "cli")]
pub(crate) mod stdio;
mod ticket;

use std::io;
use std::sync::Arc;

pub use dispatcher::Dispatcher;
use printer::Printer;
pub use session::Session;

use crate::engine::Engine;

/// Starts an engine, and returns the two halves that serve it. Both write to `sink`, which gets text
/// with no final newline. Lines that belong together, such as the last `info` and its `bestmove`, come
/// in one call, joined by newlines.
pub fn connect(sink: impl Fn(&str) + Send + Sync + 'static) -> io::Result<(Dispatcher, Session)> {
    let sink = Arc::new(sink);
    let (queue, tasks) = crossbeam_channel::unbounded();
    let session = Session::new(Engine::new()?, tasks, Printer::new(sink.clone()));
    Ok((Dispatcher::new(queue, Printer::new(sink)), session))
}

/// Parses each line as far as it goes without being carried out.
#[cfg(any(test, fuzzing))]
pub fn fuzz(bytes: &[u8]) {
    use command::UciCommand;

    use crate::chess::{Position, Variant};

    let mut lines = crate::text::Lines::new(bytes);
    while let Ok(Some(line)) = lines.next_bytes() {
        match UciCommand::parse(&line) {
            Some(UciCommand::Position(text)) => _ = position::parse(&text, Variant::Standard),
            Some(UciCommand::Go(mut go)) => {
                _ = crate::search::Budget::new(&go.limits(&Position::start()), 10)
            }
            _ => {}
        }
    }
}
