//! What makes a match or a training run the one that it is. A saved state goes on only under the
//! same identity: results of two different experiments must never be added up.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use serde::{Deserialize, Serialize};
use vezir::chess::Position;

/// Settings by the names that the user knows them by, so that a refusal can say which one differs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Identity(BTreeMap<String, String>);

#[derive(Debug, thiserror::Error)]
#[error("{setting} was {then}, and is now {now}")]
pub struct Mismatch {
    setting: String,
    then: String,
    now: String,
}

impl Identity {
    pub fn set(&mut self, setting: &str, value: impl Debug) {
        self.0
            .insert(setting.into(), format!("{value:?}").replace('"', ""));
    }

    pub fn check(&self, saved: &Self) -> Result<(), Mismatch> {
        let mut settings = self.0.keys().chain(saved.0.keys());
        let Some(setting) = settings.find(|&setting| self.0.get(setting) != saved.0.get(setting))
        else {
            return Ok(());
        };
        let value = |identity: &Self| {
            identity
                .0
                .get(setting)
                .cloned()
                .unwrap_or("not given".into())
        };
        Err(Mismatch {
            setting: setting.clone(),
            then: value(saved),
            now: value(self),
        })
    }
}

/// A hash of positions in their order. It is saved, so it cannot be the standard library's, which may change.
pub fn hash_positions(positions: &[Position]) -> u64 {
    positions.iter().fold(0, |hash, position| {
        (hash.rotate_left(5) ^ position.key()).wrapping_mul(1_000_003)
    })
}

/// Names a file by what it holds, since it may move to another machine, or be rebuilt in its place.
/// Of training data, which can be huge, the length and the first 256 MB are enough.
pub fn fingerprint(path: &Path) -> io::Result<String> {
    let file = File::open(path)?;
    let mut start = Vec::new();
    let length = file.metadata()?.len();
    file.take(256 << 20).read_to_end(&mut start)?;
    Ok(format!(
        "a file of {length} bytes with checksum {:08x}",
        crc32fast::hash(&start)
    ))
}
