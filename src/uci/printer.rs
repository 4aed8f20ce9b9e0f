//! Where output goes: to the sink, and to `Debug Log File` if one is set.

use std::fmt::Display;
use std::fs::{File, OpenOptions};
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::Arc;

use super::error::OptionError;

/// The dispatcher and the session each have one, and open the log each for itself. That way both start
/// and stop logging at the very `setoption`, however far the session lags behind the input.
pub struct Printer {
    sink: Arc<dyn Fn(&str) + Send + Sync>,
    log: Option<File>,
}

impl Printer {
    pub fn new(sink: Arc<dyn Fn(&str) + Send + Sync>) -> Self {
        Self { sink, log: None }
    }

    /// Logs first, so that the GUI's reply can never come before its cause in the log.
    pub fn say(&self, text: impl AsRef<str>) {
        self.log("<< ", text.as_ref());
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
        self.log(">> ", &String::from_utf8_lossy(line));
    }

    /// One write in append mode, so that the two halves, and other engines, never split each other's lines.
    fn log(&self, direction: &str, text: &str) {
        if let Some(mut file) = self.log.as_ref() {
            let lines: String = text
                .split('\n')
                .flat_map(|line| [direction, line, "\n"])
                .collect();
            // A full disk must not cost the game.
            file.write_all(lines.as_bytes()).ok();
        }
    }

    pub fn set_log(&mut self, path: Option<&Path>) -> Result<(), OptionError> {
        self.log = path.map(open_log).transpose()?;
        Ok(())
    }
}

/// In a GUI's dialog this option sits beside the book and the network, which added text would ruin.
fn open_log(path: &Path) -> Result<File, OptionError> {
    let refusal = |error| OptionError::File(path.into(), error);
    if path.is_file() && is_binary(path).map_err(refusal)? {
        return Err(OptionError::NotALog(path.into()));
    }
    OpenOptions::new()
        .create(true)
        .append(true)
        .open(path)
        .map_err(refusal)
}

fn is_binary(path: &Path) -> io::Result<bool> {
    let mut head = Vec::new();
    File::open(path)?.take(1024).read_to_end(&mut head)?;
    Ok(head.contains(&0))
}
