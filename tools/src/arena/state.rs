//! A match's progress on disk, from which it goes on after the process or the machine is lost.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::scoreboard::Scoreboard;
use crate::files;
use crate::identity::Identity;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct SavedMatch<S> {
    /// The format's version, under a name that no other JSON file has.
    vezir_match: u32,
    identity: Identity,
    scoreboard: S,
}

/// What every version has.
#[derive(Deserialize)]
struct StateVersion {
    vezir_match: u32,
}

pub struct StateFile {
    path: PathBuf,
    identity: Identity,
}

impl StateFile {
    pub fn new(path: &Path, identity: Identity) -> Self {
        Self {
            path: path.into(),
            identity,
        }
    }

    /// The results so far, or `None` before the match's first start.
    pub fn load(&self) -> Result<Option<Scoreboard>> {
        let name = self.path.display();
        let bytes = match std::fs::read(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            read => read.with_context(|| files::cannot_read(&self.path))?,
        };
        let foreign = || format!("{name} is not the state of a match");
        let StateVersion {
            vezir_match: version,
        } = serde_json::from_slice(&bytes).with_context(foreign)?;
        ensure!(
            version == VERSION,
            "{name} has format version {version}, and this build reads {VERSION}"
        );
        let saved: SavedMatch<Scoreboard> = serde_json::from_slice(&bytes).with_context(foreign)?;
        self.identity
            .check(&saved.identity)
            .with_context(|| format!("{name} belongs to another match"))?;
        Ok(Some(saved.scoreboard))
    }

    pub fn save(&self, scoreboard: &Scoreboard) -> Result<()> {
        let saved = SavedMatch {
            vezir_match: VERSION,
            identity: self.identity.clone(),
            scoreboard,
        };
        files::replace(&self.path, &serde_json::to_vec(&saved)?)
    }
}
