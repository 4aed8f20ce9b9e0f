//! Where input comes from.

use std::fmt::{self, Display};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// A file, or standard input.
#[derive(Clone, Default)]
pub struct Source(Option<PathBuf>);

impl Source {
    /// By custom, `-` is standard input.
    pub fn new(path: PathBuf) -> Self {
        let is_file = path != Path::new("-");
        Self(is_file.then_some(path))
    }

    pub fn path(&self) -> Option<&Path> {
        self.0.as_deref()
    }

    pub fn open(&self) -> io::Result<Box<dyn Read>> {
        Ok(match self.path() {
            Some(path) => Box::new(File::open(path)?),
            None => Box::new(io::stdin()),
        })
    }
}

impl Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.path()
            .unwrap_or(Path::new("standard input"))
            .display()
            .fmt(f)
    }
}
