//! The file behind `Debug Log File`.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use super::error::OptionError;
use crate::text::Lines;

/// A file whose first lines, up to this many, are those of a log is taken for one.
const LINES_CHECKED: usize = 20;

#[derive(Clone, Copy)]
pub enum Direction {
    Input,
    Output,
}

impl Direction {
    fn sign(self) -> &'static str {
        match self {
            Self::Input => ">>",
            Self::Output => "<<",
        }
    }
}

pub struct Log(File);

impl Log {
    /// Takes a new file, an empty one or an earlier log. In a GUI's dialog this option sits beside
    /// the book and the network, and a slip must not add text to those, or to a file of games.
    pub fn open(path: &Path) -> Result<Self, OptionError> {
        let refusal = |error| OptionError::File(path.into(), error);
        if path.exists() {
            // This comes first, since opening a named pipe would wait for ever.
            if !path.is_file() || !is_log(path).map_err(refusal)? {
                return Err(OptionError::NotALog(path.into()));
            }
            // Each line that is read would add another to read.
            #[cfg(feature = "cli")]
            if is_standard_input(path).unwrap_or(false) {
                return Err(OptionError::LogIsInput(path.into()));
            }
        }
        let file = File::options().create(true).append(true).open(path);
        file.map(Self).map_err(refusal)
    }

    /// One write in append mode, so that the two halves of the protocol, and other engines, never
    /// split each other's lines.
    pub fn add(&self, direction: Direction, text: &str) {
        let sign = direction.sign();
        let lines: String = text
            .split('\n')
            .flat_map(|line| [sign, " ", line, "\n"])
            .collect();
        // A full disk must not cost the game.
        (&self.0).write_all(lines.as_bytes()).ok();
    }
}

fn is_log(path: &Path) -> io::Result<bool> {
    let signs = [Direction::Input.sign(), Direction::Output.sign()];
    let is_blank =
        |line: &io::Result<String>| line.as_ref().is_ok_and(|line| line.trim().is_empty());
    let lines = Lines::new(File::open(path)?).filter(|line| !is_blank(line));
    for line in lines.take(LINES_CHECKED) {
        let line = line?;
        if !signs.iter().any(|sign| line.starts_with(sign)) {
            return Ok(false);
        }
    }
    Ok(true)
}

#[cfg(feature = "cli")]
fn is_standard_input(path: &Path) -> io::Result<bool> {
    use same_file::Handle;
    Ok(Handle::from_path(path)? == Handle::stdin()?)
}
