//! Keeps games safe. Nothing leaves a saved file but by a delete, or by a take-back in a game under way.
//!
//! So a file is replaced only while it is known to hold nothing that the new text lacks; otherwise the game
//! goes on in a new file. And a game that cannot be written stays in memory until it can.

use std::collections::{BTreeSet, HashMap};
use std::io;
use std::path::PathBuf;

use super::board_game::BoardGame;
use super::folder::{CURRENT, Folder, game_name, review_name};
use super::saved::{self, LoadError};

/// Each names the file, since the remedy is usually outside the program.
#[derive(Debug, thiserror::Error)]
pub enum StorageError {
    #[error("cannot open {}: {}", .0.display(), .1)]
    Read(PathBuf, io::Error),
    #[error("cannot open {}: {}", .0.display(), .1)]
    Damaged(PathBuf, LoadError),
    #[error("cannot save {}: {}", .0.display(), .1)]
    Write(PathBuf, io::Error),
    #[error("cannot delete {}: {}", .0.display(), .1)]
    Delete(PathBuf, io::Error),
}

/// A game as it should be on the disk.
struct FileDraft {
    /// It changes if the file turns out to hold something else.
    number: u32,
    text: String,
    is_saved: bool,
    /// The one content of the file that may be written over.
    replaceable: Option<Vec<u8>>,
}

/// Noting a change ([`Self::update`]) is apart from writing it ([`Self::flush`]), so a failed write loses
/// nothing, and trying again is just another flush.
pub struct GameStore {
    pub folder: Folder,
    /// The game on the board, once there is something to save.
    current: Option<FileDraft>,
    /// Games off the board that are still to be written.
    waiting: Vec<FileDraft>,
    /// No number is given out twice in a run, so an old list in some tab cannot name the wrong game.
    last_number: u32,
}

impl GameStore {
    pub fn new(folder: Folder) -> Self {
        let last_number = folder.game_numbers().max().unwrap_or(0);
        Self {
            folder,
            current: None,
            waiting: Vec::new(),
            last_number,
        }
    }

    fn path(&self, number: u32) -> PathBuf {
        self.folder.path().join(game_name(number))
    }

    fn unsaved(&self) -> impl Iterator<Item = &FileDraft> {
        self.waiting
            .iter()
            .chain(&self.current)
            .filter(|draft| !draft.is_saved)
    }

    /// `None` for the game that a newcomer finds, until something happens in it.
    pub fn current_number(&self) -> Option<u32> {
        self.current.as_ref().map(|draft| draft.number)
    }

    /// Of all games, written or not.
    pub fn numbers(&self) -> BTreeSet<u32> {
        self.folder
            .game_numbers()
            .chain(self.unsaved().map(|draft| draft.number))
            .collect()
    }

    /// Looks at the folder each time, since the user may have copied games into it.
    fn new_number(&mut self) -> u32 {
        let taken = self.numbers();
        let last = self.last_number.max(taken.last().copied().unwrap_or(0));
        let first_free = || {
            (1..)
                .find(|number| !taken.contains(number))
                .expect("no folder is that full")
        };
        self.last_number = last.checked_add(1).unwrap_or_else(first_free);
        self.last_number
    }

    fn new_draft(&mut self, text: String) -> FileDraft {
        FileDraft {
            number: self.new_number(),
            text,
            is_saved: false,
            replaceable: None,
        }
    }

    /// A game's file, or what is waiting to be written there.
    fn contents(&self, number: u32) -> Result<Vec<u8>, StorageError> {
        match self.unsaved().find(|draft| draft.number == number) {
            Some(draft) => Ok(draft.text.clone().into()),
            None => self
                .folder
                .read(&game_name(number))
                .map_err(|e| StorageError::Read(self.path(number), e)),
        }
    }

    /// A game, with the bytes that it was read from.
    pub fn read(&self, number: u32) -> Result<(BoardGame, Vec<u8>), StorageError> {
        let bytes = self.contents(number)?;
        let board = saved::from_pgn(&bytes)
            .map_err(|error| StorageError::Damaged(self.path(number), error))?;
        Ok((board, bytes))
    }

    /// Makes a saved game the current one. Its file is not written until the game changes.
    pub fn open(&mut self, number: u32) -> Result<BoardGame, StorageError> {
        let (board, bytes) = self.read(number)?;
        self.leave();
        let text = saved::to_pgn(&board);
        // A game that is still waiting keeps its draft, or its unwritten moves would count as saved.
        let waiting = self.waiting.iter().position(|draft| draft.number == number);
        self.current = Some(match waiting {
            Some(index) => self.waiting.remove(index),
            None => FileDraft {
                number,
                replaceable: has_same_words(&bytes, &text).then_some(bytes),
                text,
                is_saved: true,
            },
        });
        Ok(board)
    }

    /// The game that was on the board last.
    pub fn resume(&mut self) -> Result<Option<BoardGame>, StorageError> {
        let bytes = self.folder.read(CURRENT).unwrap_or_default();
        match String::from_utf8_lossy(&bytes).trim().parse() {
            Ok(number) if self.path(number).exists() => self.open(number).map(Some),
            _ => Ok(None),
        }
    }

    /// Whatever is saved next is another game.
    pub fn leave(&mut self) {
        self.waiting
            .extend(self.current.take().filter(|draft| !draft.is_saved));
    }

    /// Like [`Self::leave`], but the same set-up twice in a row is kept once.
    pub fn begin(&mut self, board: &BoardGame) {
        if self
            .current
            .as_ref()
            .is_none_or(|draft| draft.text != saved::to_pgn(board))
        {
            self.leave();
        }
    }

    /// Takes note of how the game on the board stands. [`Self::flush`] writes it.
    pub fn update(&mut self, board: &BoardGame) {
        let text = saved::to_pgn(board);
        match &mut self.current {
            Some(draft) if draft.text == text => {}
            Some(draft) => {
                draft.text = text;
                draft.is_saved = false;
            }
            None => self.current = Some(self.new_draft(text)),
        }
    }

    /// Takes the games that are not there yet, so that the first is listed first. Returns that one's number.
    pub fn add(&mut self, texts: Vec<String>) -> Option<u32> {
        if texts.is_empty() {
            return None;
        }
        let mut known: HashMap<String, u32> = HashMap::new();
        for number in self.numbers() {
            let file = self.contents(number).unwrap_or_default();
            if let Some(identity) = saved::identity(&file) {
                known.insert(identity, number);
            }
        }
        // The list shows the highest number first, so the first game is taken last.
        let mut last_taken = None;
        for text in texts.into_iter().rev() {
            let identity = saved::identity(text.as_bytes()).expect("a pasted game opens");
            let number = known.entry(identity).or_insert_with(|| {
                let draft = self.new_draft(text);
                let number = draft.number;
                self.waiting.push(draft);
                number
            });
            last_taken = Some(*number);
        }
        last_taken
    }

    /// If the file cannot be removed, nothing else is.
    pub fn delete(&mut self, number: u32) -> Result<(), StorageError> {
        self.folder
            .remove(&game_name(number))
            .map_err(|error| StorageError::Delete(self.path(number), error))?;
        self.folder.remove(&review_name(number)).ok();
        self.waiting.retain(|draft| draft.number != number);
        self.current.take_if(|draft| draft.number == number);
        Ok(())
    }

    /// Writes all that is unsaved. One failure does not hold up the other files.
    pub fn flush(&mut self) -> Result<(), StorageError> {
        let mut result = Ok(());
        for mut draft in std::mem::take(&mut self.waiting) {
            result = result.and(self.write(&mut draft));
            self.waiting
                .extend(Some(draft).filter(|draft| !draft.is_saved));
        }
        if let Some(mut draft) = self.current.take() {
            result = result.and(self.write(&mut draft));
            let noted = self.folder.write(CURRENT, &draft.number.to_string());
            result = result
                .and(noted.map_err(|e| StorageError::Write(self.folder.path().join(CURRENT), e)));
            self.current = Some(draft);
        }
        result
    }

    fn write(&mut self, draft: &mut FileDraft) -> Result<(), StorageError> {
        if draft.is_saved {
            return Ok(());
        }
        // The file is read each time, since it may have been edited while its game was on the board.
        match self.folder.read(&game_name(draft.number)) {
            Ok(old) if draft.replaceable.as_ref() == Some(&old) || old == draft.text.as_bytes() => {
            }
            Ok(_) => draft.number = self.new_number(),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => return Err(StorageError::Write(self.path(draft.number), error)),
        }
        let written = self.folder.write(&game_name(draft.number), &draft.text);
        written.map_err(|error| StorageError::Write(self.path(draft.number), error))?;
        draft.is_saved = true;
        draft.replaceable = Some(draft.text.clone().into());
        Ok(())
    }

    /// The last chance, as the program ends: what cannot go into its own file goes into a new one.
    /// Returns the games for which that fails too.
    pub fn close(&mut self) -> Vec<String> {
        if self.flush().is_err() {
            let texts: Vec<String> = self.unsaved().map(|draft| draft.text.clone()).collect();
            let mut drafts: Vec<FileDraft> =
                texts.into_iter().map(|text| self.new_draft(text)).collect();
            if self.current.as_ref().is_some_and(|draft| !draft.is_saved) {
                self.current = drafts.pop();
            }
            self.waiting = drafts;
            self.flush().ok();
        }
        self.unsaved().map(|draft| draft.text.clone()).collect()
    }
}

/// Whether a file says just what `text` does. Line ends, spacing and the joining of comments are no loss.
fn has_same_words(file: &[u8], text: &str) -> bool {
    let words = |text: &str| {
        let words: Vec<&str> = text.split_whitespace().collect();
        words.join(" ").replace("} {", " ")
    };
    str::from_utf8(file).is_ok_and(|file| words(file) == words(text))
}
