//! Where output goes: to the sink, and to `Debug Log File` if one is set.

use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;

use super::error::OptionError;
use super::log::{Direction, Log};

/// The dispatcher and the session each have one, and open the log each for itself. That way both start
/// and stop logging at the very `setoption`, however far the session lags behind the input.
pub struct Printer {
    sink: Arc<dyn Fn(&str) + Send + Sync>,
    log: Option<Log>,
}

impl Printer {
    pub fn new(sink: Arc<dyn Fn(&str) + Send + Sync>) -> Self {
        Self { sink, log: None }
    }

    /// Logs first, so that the GUI's reply can never come before its cause in the log.
    pub fn say(&self, text: impl AsRef<str>) {
        self.log(Direction::Output, text.as_ref());
        (self.sink)(text.as_ref());
    }

    /// A remark for people. A line break, say in a file's name, must not start what looks like a command.
    pub fn note(&self, text: impl Display) {
        self.say(format!(
            "info string {}",
            text.to_string().replace(['\n', '\r'], " ")
        ));
    }

    pub fn error(&self, cause: impl Display) {
        self.note(format_args!("error: {cause}"));
    }

    pub fn log_input(&self, line: &[u8]) {
        self.log(Direction::Input, &String::from_utf8_lossy(line));
    }

    fn log(&self, direction: Direction, text: &str) {
        if let Some(log) = &self.log {
            log.add(direction, text);
        }
    }

    pub fn set_log(&mut self, path: Option<&Path>) -> Result<(), OptionError> {
        self.log = path.map(Log::open).transpose()?;
        Ok(())
    }
}
