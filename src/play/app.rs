//! What the requests and the engine's thread share, and how they learn of each other's changes.
//!
//! There is one game and one lock. Whoever changes the game calls [`App::commit`], which saves it before
//! anyone is told, so what a page shows is on the disk or comes with a warning.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use tokio::sync::watch;

use super::adviser::Adviser;
use super::board_game::BoardGame;
use super::folder::Folder;
use super::heartbeat::Heartbeat;
use super::review_file;
use super::review_view::Reviewing;
use super::store::{GameStore, StorageError};
use crate::engine::{Engine, Signals};

pub struct App {
    state: Mutex<AppState>,
    /// Wakes the engine's thread.
    changed: Condvar,
    /// Wakes the requests that wait for a change. They hold no thread, however many there are.
    pub versions: watch::Sender<u64>,
    pub adviser: Adviser,
    heartbeat: Heartbeat,
}

/// All that is behind the lock.
pub struct AppState {
    pub board: BoardGame,
    pub store: GameStore,
    /// Changes with the game. An action names the revision that it was meant for, so a tab that has
    /// fallen behind can do no harm.
    pub revision: u64,
    /// Changes with anything that the page shows.
    pub version: u64,
    /// `None` until it is asked for, unless one was kept from before.
    pub review: Option<Reviewing>,
    /// Of the engine's search, if one is running.
    pub signals: Option<Arc<Signals>>,
    /// What last went wrong with the saved games.
    pub storage_problem: Option<StorageError>,
}

impl App {
    /// A game that cannot be resumed is no reason not to start: its file is left alone, and the page says so.
    pub fn new(folder: Folder, adviser: Engine) -> Self {
        let mut store = GameStore::new(folder);
        let (board, storage_problem) = match store.resume() {
            Ok(board) => (board.unwrap_or_default(), None),
            Err(problem) => {
                eprintln!("warning: {problem}");
                (BoardGame::default(), Some(problem))
            }
        };
        // No revision of an earlier run comes again, in case a page has stayed open.
        let revision = SystemTime::UNIX_EPOCH
            .elapsed()
            .unwrap_or_default()
            .as_millis() as u64;
        let mut state = AppState {
            board,
            store,
            revision,
            version: revision,
            review: None,
            signals: None,
            storage_problem,
        };
        state.recall_review();
        let versions = watch::Sender::new(revision);
        Self {
            state: state.into(),
            changed: Condvar::new(),
            versions,
            adviser: Adviser::new(adviser),
            heartbeat: Heartbeat::new(),
        }
    }

    /// Never returns. It needs a thread that does nothing else.
    pub fn watch_for_absences(&self) {
        self.heartbeat.run(|| drop(self.lock()));
    }

    /// The state, with the clock stopped if the program has been away, and any flag that is due
    /// already fallen.
    pub fn lock(&self) -> MutexGuard<'_, AppState> {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(absence) = self.heartbeat.take_absence()
            && state.board.pause_after(absence)
        {
            // The revision stays, so that a move which was sent meanwhile is still good.
            self.save_and_announce(&mut state);
        }
        if state.board.check_flag() {
            self.commit(&mut state);
        }
        state
    }

    /// `None` if the game has changed since `revision`.
    pub fn lock_at(&self, revision: u64) -> Option<MutexGuard<'_, AppState>> {
        let state = self.lock();
        (state.revision == revision).then_some(state)
    }

    /// Waits until the version differs, or a flag is due, or `longest` has passed.
    pub fn wait(&self, version: u64, longest: Duration) {
        let state = self.lock();
        let timeout = state
            .board
            .time_to_flag()
            .map_or(longest, |left| left.min(longest));
        drop(
            self.changed
                .wait_timeout_while(state, timeout, |state| state.version == version),
        );
    }

    /// To be called after each change to the game.
    pub fn commit(&self, state: &mut AppState) {
        state.begin_revision();
        self.save_and_announce(state);
    }

    fn save_and_announce(&self, state: &mut AppState) {
        state.store.update(&state.board);
        state.storage_problem = state.store.flush().err();
        self.announce(state);
    }

    /// For a change that the page shows but that leaves the game as it is, such as a review's progress.
    pub fn announce(&self, state: &mut AppState) {
        state.version += 1;
        self.changed.notify_all();
        self.versions.send_replace(state.version);
    }

    /// Saves a running clock, and tries again what could not be saved before.
    pub fn autosave(&self) {
        let state = &mut *self.lock();
        let failed = matches!(state.storage_problem, Some(StorageError::Write(..)));
        if state.note_clock() || failed {
            state.storage_problem = state.store.flush().err();
            // The page runs its own copy of the clock, so only a warning that comes or goes is news.
            if failed != state.storage_problem.is_some() {
                self.announce(state);
            }
        }
    }

    /// Saves, and ends the process. The lock is kept to the end, so no later save is cut short.
    pub fn exit(&self) -> ! {
        let mut state = self.lock();
        state.note_clock();
        // With no disk to write to, the terminal is the last place that a game can be copied from.
        let unsaved = state.store.close();
        for game in &unsaved {
            eprintln!(
                "error: this game could not be saved in {}:\n\n{game}",
                state.store.folder.path().display()
            );
        }
        std::process::exit(i32::from(!unsaved.is_empty()))
    }
}

impl AppState {
    /// Whatever was worked out for the game as it stood before no longer applies.
    pub fn begin_revision(&mut self) {
        self.revision += 1;
        self.recall_review();
        if let Some(signals) = self.signals.take() {
            signals.stop();
        }
    }

    fn recall_review(&mut self) {
        self.review = if self.board.is_over() {
            review_file::recall(&self.store, &self.board.game).map(Reviewing::Done)
        } else {
            None
        };
    }

    /// Tells the store the time on a running clock, the one thing that changes with no commit.
    /// Returns whether one runs.
    pub fn note_clock(&mut self) -> bool {
        let is_running = self.board.time_to_flag().is_some();
        if is_running {
            self.store.update(&self.board);
        }
        is_running
    }
}
