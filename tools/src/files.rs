//! The one way in which the tools replace a file: by a whole new one that has reached the disk, and
//! never over an input of another kind.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use atomic_write_file::AtomicWriteFile;
use vezir::files::{Readers, replacement};

/// Refuses an `output` that is one of the `inputs`, under any name or link.
pub fn ensure_apart(
    output: &Path,
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result<()> {
    // Comparing two files opens them, which would wait for ever on a pipe.
    for input in inputs
        .into_iter()
        .filter(|input| output.is_file() && input.as_ref().is_file())
    {
        ensure!(
            !same_file::is_same_file(output, &input).unwrap_or(false),
            "cannot write {}: it is the input {}",
            output.display(),
            input.as_ref().display()
        );
    }
    Ok(())
}

/// A file in the making. Until [`Replacement::commit`], the old one stays as it was.
pub struct Replacement {
    file: AtomicWriteFile,
    path: PathBuf,
}

impl Replacement {
    pub fn begin(path: &Path) -> Result<Self> {
        Ok(Self {
            file: replacement(path, Readers::Usual).with_context(|| cannot_write(path))?,
            path: path.into(),
        })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.file
            .write_all(bytes)
            .with_context(|| cannot_write(&self.path))
    }

    pub fn commit(self) -> Result<()> {
        self.file.commit().with_context(|| cannot_write(&self.path))
    }
}

pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut replacement = Replacement::begin(path)?;
    replacement.write(bytes)?;
    replacement.commit()
}

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

pub fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", path.display())
}
