//! The engine as one object: it owns the network, hash table, threads, book and tablebases, and runs
//! searches with them. It speaks no protocol; UCI, the command line and the board all use it.

pub mod bench;
mod clock;
mod hash_file;
mod limited;
mod lines;
mod plan;
mod probe_time;
mod run;
mod settings;
pub mod stack;
mod threads;
mod unclaimed;

use std::ffi::OsStr;
use std::path::Path;
use std::{fmt, io};

pub use hash_file::HashFileError;
use limited::LimitedMemory;
use rand::SeedableRng;
use rand::rngs::StdRng;
pub use run::{Problem, SearchResult};
pub use settings::Settings;
use threads::Helper;

use crate::book::{Book, BookError};
use crate::chess::Position;
use crate::eval::{Network, NetworkError, Score};
pub use crate::human::level::RATINGS;
use crate::memory::Pages;
use crate::platform;
pub use crate::search::{
    Bound, Depth, Limits, Line, Report, Signals, Statistics, TUNABLES, TimeLeft, Tunable,
};
use crate::search::{CorrectionHistory, TranspositionTable, Worker};
pub use crate::syzygy::TablebaseError;
use crate::syzygy::Tablebases;

pub const DEFAULT_HASH_MEGABYTES: usize = 16;
pub const MAX_HASH_MEGABYTES: usize = 1 << 25;
pub const MAX_THREADS: usize = if platform::HAS_THREADS { 1024 } else { 1 };

/// A chess engine. It keeps what it learns from one search to the next, so use one for a whole game.
///
/// Engines are independent of each other, and can be sent to other threads. A setter that fails
/// changes nothing.
pub struct Engine {
    /// They take effect at the next search.
    pub settings: Settings,
    network: Network,
    table: TranspositionTable,
    contents: TableContents,
    /// One for each team of threads.
    corrections: Pages<CorrectionHistory>,
    /// One for each thread; never empty.
    workers: Vec<Worker>,
    /// One for each worker but the first.
    helpers: Vec<Helper>,
    /// None until limited play first needs it in a game. In a box, since callers may have small stacks.
    limited_memory: Option<Box<LimitedMemory>>,
    book: Option<Book>,
    tablebases: Tablebases,
    /// What is left on the clock that `nodes_time` keeps, in milliseconds, once a game has begun.
    node_clock: Option<i64>,
    /// For the book and for weakened play. Full-strength search uses no chance.
    rng: StdRng,
}

/// Where the entries of the transposition table come from.
#[derive(Clone, Copy, Default)]
struct TableContents {
    is_filled: bool,
    /// Some come from a file.
    is_from_file: bool,
    /// They come from a file, and no search has had the benefit yet.
    is_newly_loaded: bool,
    /// Some of their draws are not scored as 0.
    has_contempt: bool,
}

impl Engine {
    /// An engine with the embedded network, one thread and 16 MB of hash. It fails only for want of memory.
    pub fn new() -> io::Result<Self> {
        let network = Network::embedded().map_err(|error| match error {
            NetworkError::Io(error) => error,
            // Only a build with a damaged `EVALFILE` gets here.
            damage => io::Error::new(io::ErrorKind::InvalidData, damage),
        })?;
        let mut engine = Self {
            settings: Settings::DEFAULT,
            table: TranspositionTable::new(DEFAULT_HASH_MEGABYTES)?,
            contents: TableContents::default(),
            corrections: Pages::zeroed(1)?,
            workers: vec![Worker::new(&network)?],
            helpers: Vec::new(),
            network,
            limited_memory: None,
            book: None,
            tablebases: Tablebases::default(),
            node_clock: None,
            rng: StdRng::seed_from_u64(platform::random_seed()),
        };
        engine.clear();
        Ok(engine)
    }

    /// Drops all that earlier searches have learned. After it, one thread with a depth or a node limit
    /// gives the same result every time, on every machine.
    pub fn clear(&mut self) {
        self.contents = TableContents::default();
        self.new_game();
    }

    /// As [`Self::clear`], but a table fresh from a file stays: GUIs announce a new game before they
    /// analyse, and users cannot load in between.
    pub(crate) fn new_game(&mut self) {
        if !self.contents.is_newly_loaded {
            self.clear_table();
        }
        self.clear_histories();
        self.limited_memory = None;
        self.node_clock = None;
    }

    fn clear_histories(&mut self) {
        self.workers.iter_mut().for_each(Worker::clear);
        bytemuck::fill_zeroes(&mut self.corrections);
    }

    fn clear_table(&mut self) {
        self.table.clear(self.workers.len());
        self.contents = TableContents::default();
    }

    /// Sets the size of the hash table, which is at least 1 MB. Another size empties it.
    pub fn set_hash(&mut self, megabytes: usize) -> io::Result<()> {
        let megabytes = megabytes.max(1);
        let old = self.table.megabytes();
        if megabytes != old {
            // The new table's pages are first touched by clearing, when the old one is gone.
            self.table = TranspositionTable::replacing(megabytes, old)?;
            self.clear_table();
        }
        Ok(())
    }

    /// Sets how many threads search, from 1 to 1,024. In WebAssembly it is always one.
    pub fn set_threads(&mut self, threads: usize) -> io::Result<()> {
        let threads = threads.clamp(1, MAX_THREADS);
        let (workers, helpers): (Vec<Worker>, Vec<Helper>) = (self.workers.len()..threads)
            .map(|_| Ok((Worker::new(&self.network)?, Helper::new()?)))
            .collect::<io::Result<_>>()?;
        let teams = threads.min(CorrectionHistory::TEAMS);
        if teams != self.corrections.len() {
            self.corrections = Pages::zeroed(teams)?;
            // This makes the system hand over the pages now, rather than on the clock.
            bytemuck::fill_zeroes(&mut self.corrections);
        }
        self.workers.extend(workers);
        self.helpers.extend(helpers);
        self.workers.truncate(threads);
        self.helpers.truncate(threads - 1);
        Ok(())
    }

    /// Evaluates with the network in a file, or with the embedded one for `None`.
    pub fn set_network(&mut self, path: Option<&Path>) -> Result<(), NetworkError> {
        let network = path.map_or_else(Network::embedded, Network::open)?;
        self.workers = self
            .workers
            .iter()
            .map(|_| Worker::new(&network))
            .collect::<Result<_, _>>()?;
        self.network = network;
        self.clear();
        Ok(())
    }

    /// Opens a Polyglot book, or closes it for `None`. [`Settings::use_book`] says whether it is used.
    pub fn set_book(&mut self, path: Option<&Path>) -> Result<(), BookError> {
        self.book = path.map(Book::open).transpose()?;
        Ok(())
    }

    /// Uses the Syzygy files in `folders`, which are separated as in `PATH`, in place of any earlier
    /// ones. Returns an error for each folder or file that is left out.
    #[must_use]
    pub fn set_tablebases(&mut self, folders: impl AsRef<OsStr>) -> Vec<TablebaseError> {
        self.tablebases = Tablebases::open(folders.as_ref());
        self.tablebases.take_errors()
    }

    /// Makes the book's choices and weakened play repeatable. `None` draws a seed from the system.
    pub fn set_seed(&mut self, seed: Option<u64>) {
        self.rng = StdRng::seed_from_u64(seed.unwrap_or_else(platform::random_seed));
    }

    /// The network's score for the side to move, with no search. It sees no tactics, and no check.
    pub fn evaluate(&mut self, position: &Position) -> Score {
        self.workers[0].evaluator.restart(&self.network, position)
    }

    /// Whether the transposition table holds the position. It is wrong about once in 20,000 times.
    #[doc(hidden)]
    pub fn has_visited(&self, position: &Position) -> bool {
        self.table.holds(position)
    }

    /// Whether the table still holds what [`load_hash`](Self::load_hash) put there.
    pub(crate) fn holds_loaded_table(&self) -> bool {
        self.contents.is_from_file
    }

    /// Whether this search would meet draws that contempt has bent, where it expects the truth.
    pub(crate) fn analyses_with_contempt(&self, limits: &Limits) -> bool {
        let contents = self.contents;
        contents.is_from_file && contents.has_contempt && self.settings.is_analysis(limits)
    }

    pub(crate) fn hash_megabytes(&self) -> usize {
        self.table.megabytes()
    }

    pub(crate) fn book(&self) -> Option<&Book> {
        self.book.as_ref()
    }

    pub(crate) fn tablebases(&self) -> &Tablebases {
        &self.tablebases
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Engine")
            .field("settings", &self.settings)
            .finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests;
