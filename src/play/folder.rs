//! The folder of saved games, as files: their names, and how one is read and replaced.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

use super::PlayError;
use crate::files::{self, Readers};

/// Holds the number of the game on the board.
pub const CURRENT: &str = "current";
/// Holds the key to the routes.
pub const ACCESS_KEY: &str = "access-key";
/// Twice the longest game that PGN files may hold here. Files are read whole.
const MAX_FILE_BYTES: u64 = 16 << 20;

/// The zeros keep a file manager's order the same as ours.
pub fn game_name(number: u32) -> String {
    format!("game-{number:05}.pgn")
}

pub fn review_name(number: u32) -> String {
    format!("game-{number:05}.review.json")
}

/// Only a name that we would give: `game-1.pgn` is someone else's file, not a second game 1.
fn game_number(name: &str) -> Option<u32> {
    let number = name
        .strip_prefix("game-")?
        .strip_suffix(".pgn")?
        .parse()
        .ok()?;
    (game_name(number) == name).then_some(number)
}

/// Whether this is the temporary file of a save that was killed. Its name is a dot, the name of one
/// of our files, another dot, and six random characters.
fn is_left_over(name: &str) -> bool {
    let Some((target, random)) = name
        .strip_prefix('.')
        .and_then(|rest| rest.rsplit_once('.'))
    else {
        return false;
    };
    let is_random = random.len() == 6 && random.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let is_game_or_review = game_number(&target.replace(".review.json", ".pgn")).is_some();
    is_random && (is_game_or_review || [CURRENT, ACCESS_KEY].contains(&target))
}

/// It may be one that the user keeps other things in, so only files with our own names are touched.
pub struct Folder {
    path: PathBuf,
    /// Keeps a second program from writing the same games.
    _lock: File,
}

impl Folder {
    /// By default, the user's data folder.
    pub fn open(path: Option<PathBuf>) -> Result<Self, PlayError> {
        let usual = || {
            let system = etcetera::base_strategy::choose_native_strategy().ok()?;
            Some(system.data_dir().join("vezir").join("games"))
        };
        let path = path.or_else(usual).ok_or(PlayError::NoHome)?;
        let lock = fs::create_dir_all(&path).and_then(|()| File::create(path.join(".lock")));
        let lock = lock.map_err(|error| PlayError::Folder(path.clone(), error))?;
        // Any other error means a file system without locks, where playing is still better than refusing.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(PlayError::FolderInUse(path));
        }
        let folder = Self { path, _lock: lock };
        // With the lock held, no save can be under way.
        for name in folder.names().filter(|name| is_left_over(name)) {
            folder.remove(&name).ok();
        }
        Ok(folder)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    fn names(&self) -> impl Iterator<Item = String> {
        let entries = self.path.read_dir().into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.file_name().into_string().ok())
    }

    /// In no order.
    pub fn game_numbers(&self) -> impl Iterator<Item = u32> {
        self.names().filter_map(|name| game_number(&name))
    }

    pub fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        let path = self.path.join(name);
        if fs::metadata(&path)?.len() > MAX_FILE_BYTES {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        fs::read(path)
    }

    /// The file has either its old text or its new one, whenever the power fails. A new file is for
    /// its owner alone.
    pub fn write(&self, name: &str, text: &str) -> io::Result<()> {
        // Most calls are for `current`, which seldom changes, and each write waits for the disk.
        if self.read(name).is_ok_and(|old| old == text.as_bytes()) {
            return Ok(());
        }
        let mut file = files::replacement(&self.path.join(name), Readers::Owner)?;
        file.write_all(text.as_bytes())?;
        file.commit()
    }

    /// A file that is gone already is no error.
    pub fn remove(&self, name: &str) -> io::Result<()> {
        match fs::remove_file(self.path.join(name)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            other => other,
        }
    }
}
