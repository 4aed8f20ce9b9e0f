//! Finding the best move: alpha-beta search, made selective.
//!
//! | File | Job |
//! |---|---|
//! | [`deepening`], [`root`] | iterative deepening and aspiration windows, and the lines that they give |
//! | [`node`] | **one node, step by step: start here** |
//! | [`evaluation`], [`pruning`] | its steps before the first move |
//! | [`candidate`], [`move_pruning`], [`extensions`], [`principal_variation`], [`reductions`] | its steps for each move |
//! | [`learning`] | its last step, which updates the histories |
//! | [`quiescence`] | captures past the horizon |
//! | [`picker`], [`history`] | move ordering |
//! | [`transposition`], [`correction`], [`repetition`], [`stack`], [`keys`] | what is remembered about positions |
//! | [`limits`], [`signals`], [`time`] | when to stop |
//! | [`mate_hunt`], [`mate`] | looking for a mate in a won game, and proving a short one |
//! | [`tablebase`], [`move_scores`] | endgame tables, and a score for every move |
//! | [`params`] | the margins, depths and weights of all these |
//!
//! Several threads run this same search and help each other only through the tables that they share:
//! [Lazy SMP](https://www.chessprogramming.org/Lazy_SMP).

mod candidate;
mod correction;
mod deepening;
mod evaluation;
mod extensions;
mod history;
mod keys;
mod learning;
mod limits;
mod mate;
mod mate_hunt;
mod move_pruning;
mod move_scores;
mod node;
mod params;
mod picker;
mod principal_variation;
mod pruning;
mod quiescence;
mod reductions;
mod repetition;
mod root;
mod signals;
mod stack;
mod tablebase;
mod time;
mod transposition;

use std::io;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicU64, AtomicUsize};
use std::time::Duration;

pub use correction::CorrectionHistory;
use history::History;
pub use limits::{Limits, TimeLeft, milliseconds};
pub use move_scores::{Look, Pass};
use node::Node;
pub use params::{TUNABLES, Tunable};
use repetition::Repetitions;
use root::RootState;
pub use root::{Line, RootMove};
pub use signals::Signals;
use stack::Stack;
pub use tablebase::Probing;
pub use time::Budget;
use time::Progress;
pub use transposition::{Bound, TranspositionTable};

use crate::chess::{Game, Move, Position};
use crate::cpu::{Isa, with_cpu};
use crate::eval::{Evaluator, Kernels, Network, Score};
use crate::memory::Pages;
use crate::platform;

/// Plies left to search.
pub type Depth = i32;

/// Reductions are summed in fractions of a ply; this many make one.
const PLY: i32 = 1024;
/// Nodes between looks at the clock and the signals: a fraction of a millisecond.
const POLL_INTERVAL: u64 = 256;
/// The clock and `stop` wait this many nodes for depth 1. It rarely takes more, and they cost a millisecond or two.
const GRACE_NODES: u64 = 2048;

/// `amount` if the condition holds, and otherwise 0. It needs no branch.
#[inline(always)]
fn when(condition: bool, amount: i32) -> i32 {
    i32::from(condition) * amount
}

/// One search, as all its threads see it.
pub struct Job<'a> {
    pub game: &'a Game,
    /// Not empty, and sorted by rank.
    pub moves: &'a [RootMove],
    /// How many lines to find.
    pub multi_pv: usize,
    /// What the side at the root gives up by a draw, as a score.
    pub contempt: i32,
    /// The game has gone on after a threefold repetition, so another may not end it either.
    pub repetitions_need_a_claim: bool,
    pub limits: &'a Limits,
    pub budget: Budget,
    pub signals: &'a Signals,
    pub network: &'a Network,
    pub tt: &'a TranspositionTable,
    /// One for each team of threads; not empty.
    pub corrections: &'a [CorrectionHistory],
    pub threads: usize,
    pub probing: Option<Probing<'a>>,
    pub shared: Shared,
}

/// What the threads of a search write, kept off the cache lines that they only read.
#[derive(Default)]
#[repr(align(128))]
pub struct Shared {
    pub nodes: AtomicU64,
    /// How many nodes the threads have been allowed so far, under a node limit.
    pub granted_nodes: AtomicU64,
    pub tablebase_hits: AtomicU64,
    /// The deepest iteration that any thread has finished.
    pub depth: AtomicI32,
    /// How many threads think that the move has had its share of the clock.
    pub votes_to_stop: AtomicUsize,
    /// Enough of them do, so the search goes on only while it is pondering.
    pub had_enough: AtomicBool,
    /// Set by the thread that ends the search, to call the others back.
    pub finished: AtomicBool,
}

/// The work of a search so far, over all its threads.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Statistics {
    /// The positions visited.
    pub nodes: u64,
    /// The positions found in a tablebase.
    pub tablebase_hits: u64,
    /// The time since the search began.
    pub elapsed: Duration,
    /// How much of the transposition table this search has filled, in thousandths.
    pub hash_full: usize,
}

impl Statistics {
    /// Nodes a second.
    pub fn speed(&self) -> u64 {
        (self.nodes as f64 / self.elapsed.as_secs_f64().max(1e-6)) as u64
    }
}

/// News from a running search.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Report {
    /// The best lines so far, best first.
    Lines(Vec<Line>, Statistics),
    /// A long search has turned to another move at the root.
    CurrentMove {
        /// The iteration, in plies.
        depth: Depth,
        /// The move.
        mv: Move,
        /// Its place in the order of search, from 1.
        number: usize,
    },
    /// A search for a mate has shown that there is none so short.
    NoMate {
        /// The length that was asked for.
        moves: usize,
    },
}

impl Job<'_> {
    /// Whether the threads vote on the answer. With several lines or a set depth, the main thread
    /// gives it alone.
    pub fn is_put_to_vote(&self) -> bool {
        self.multi_pv == 1 && self.limits.depth.is_none()
    }

    /// How many threads must want to stop. If one were enough, many threads would stop sooner than
    /// few, since one of them would be ready early by chance.
    fn quorum(&self) -> usize {
        if self.is_put_to_vote() {
            (self.threads * params::time_quorum() as usize / 100).max(1)
        } else {
            1
        }
    }

    /// Whether time is up, or someone has ended the search. Every thread asks, since on a busy
    /// machine the main one may not be running.
    fn is_over(&self) -> bool {
        let nodes = self.shared.nodes.load(Relaxed);
        let had_enough = self.shared.had_enough.load(Relaxed);
        let out_of_time = had_enough || self.budget.is_spent(self.signals.elapsed(), nodes);
        self.signals.is_stopped()
            || self.shared.finished.load(Relaxed)
            || (out_of_time && !self.signals.is_pondering())
    }

    /// How many nodes a thread may search before it asks again. Handing them out in advance keeps
    /// all threads together within a node limit.
    fn grant_nodes(&self) -> u64 {
        let Some(limit) = self.limits.nodes else {
            return POLL_INTERVAL;
        };
        let granted_before = self.shared.granted_nodes.fetch_add(POLL_INTERVAL, Relaxed);
        POLL_INTERVAL.min(limit.saturating_sub(granted_before))
    }

    /// What counts against the soft limit.
    fn time_used(&self) -> Duration {
        self.budget
            .used(self.signals.elapsed(), self.shared.nodes.load(Relaxed))
    }

    pub fn statistics(&self) -> Statistics {
        Statistics {
            nodes: self.shared.nodes.load(Relaxed),
            tablebase_hits: self.shared.tablebase_hits.load(Relaxed),
            elapsed: self.signals.elapsed(),
            hash_full: self.tt.hashfull(),
        }
    }
}

/// What one thread keeps from search to search.
pub struct Worker {
    history: Pages<History>,
    pub evaluator: Evaluator,
    /// The score with which the last search ended.
    last_score: Option<Score>,
}

impl Worker {
    pub fn new(network: &Network) -> io::Result<Self> {
        let mut worker = Self {
            history: Pages::zeroed(1)?,
            evaluator: Evaluator::new(network),
            last_score: None,
        };
        // This makes the system hand over the pages now, rather than on the clock.
        worker.clear();
        Ok(worker)
    }

    pub fn clear(&mut self) {
        bytemuck::fill_zeroes(&mut self.history);
        self.last_score = None;
    }

    /// Searches until the job's limits, and returns the best lines. Thread 0 is the main one: it makes
    /// the reports, and it always has a line.
    pub fn search(
        &mut self,
        job: &Job,
        thread: usize,
        listener: &mut dyn FnMut(Report),
    ) -> Vec<Line> {
        let lines = with_cpu!(Isa::chosen(), cpu => {
            self.begin(cpu, job, thread, listener).iterative_deepening()
        });
        self.last_score = lines.first().map(|line| line.score);
        lines
    }

    /// See [`move_scores`].
    pub fn score_moves(&mut self, job: &Job, passes: &[Pass]) -> Vec<Vec<Option<Score>>> {
        with_cpu!(Isa::chosen(), cpu => self.begin(cpu, job, 0, &mut |_| {}).score_moves(passes))
    }

    fn begin<'a, C: Kernels>(
        &'a mut self,
        cpu: C,
        job: &'a Job,
        thread: usize,
        listener: &'a mut dyn FnMut(Report),
    ) -> Searcher<'a, C> {
        self.evaluator.restart(job.network, job.game.position());
        let history = &mut self.history[0];
        cpu.run(
            #[inline(always)]
            || history.decay(),
        );
        Searcher {
            cpu,
            job,
            thread,
            contempt: job.contempt,
            listener,
            network: job.network,
            logarithms: &reductions::LOGARITHMS,
            history,
            corrections: &job.corrections[thread % job.corrections.len()],
            evaluator: &mut self.evaluator,
            stack: Stack::new(job.game.position()),
            repetitions: Repetitions::new(job.game),
            root: RootState::new(job.moves.to_vec()),
            progress: Progress::new(self.last_score),
            nodes: 0,
            published_nodes: 0,
            next_poll: 0,
            tablebase_hits: 0,
            selective_depth: 0,
            null_move_min_ply: 0,
            votes_to_stop: false,
            stopped: false,
        }
    }
}

/// One thread during one search.
struct Searcher<'a, C> {
    cpu: C,
    job: &'a Job<'a>,
    thread: usize,
    contempt: i32,
    listener: &'a mut dyn FnMut(Report),
    network: &'a Network,
    logarithms: &'a [u16; 256],
    history: &'a mut History,
    corrections: &'a CorrectionHistory,
    evaluator: &'a mut Evaluator,
    stack: Stack,
    repetitions: Repetitions,
    root: RootState,
    progress: Progress,
    nodes: u64,
    published_nodes: u64,
    next_poll: u64,
    /// The hits that are not yet added to [`Shared`].
    tablebase_hits: u64,
    selective_depth: usize,
    /// While a null move is being verified, the first ply that may try another.
    null_move_min_ply: usize,
    votes_to_stop: bool,
    stopped: bool,
}

impl<C: Kernels> Searcher<'_, C> {
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn make_move(&mut self, node: &Node, mv: Move) -> Position {
        let position = node.position;
        self.job.tt.prefetch(transposition::key_after(position, mv));
        // A few steps still make a move after the search has stopped. It is not searched.
        self.nodes += u64::from(!self.stopped);
        self.stack.play(node.ply, position, mv);
        self.stack[node.ply].move_count = node.move_count;
        let child = position.play(mv);
        self.evaluator.push(&child);
        self.repetitions.push(&child);
        self.corrections.prefetch(&child, &self.stack, node.ply + 1);
        child
    }

    #[inline(always)]
    fn unmake_move(&mut self) {
        self.evaluator.pop();
        self.repetitions.pop();
    }

    #[inline(always)]
    fn make_null_move(&mut self, node: &Node) -> Position {
        self.stack.play_null(node.ply);
        let child = node.position.play_null();
        self.job.tt.prefetch(transposition::key(&child));
        self.repetitions.push_null(&child);
        child
    }

    #[inline(always)]
    fn unmake_null_move(&mut self) {
        self.repetitions.pop();
    }

    #[inline(always)]
    fn should_stop(&mut self) -> bool {
        if self.nodes >= self.next_poll {
            self.poll();
        }
        self.stopped
    }

    #[cold]
    fn poll(&mut self) {
        if self.stopped {
            return;
        }
        platform::yield_now();
        self.publish_counts();
        let has_grace = self.is_main() && self.root.answer.is_empty() && self.nodes < GRACE_NODES;
        let nodes = if self.job.is_over() && !has_grace {
            0
        } else {
            self.job.grant_nodes()
        };
        self.next_poll = self.nodes + nodes;
        self.stopped = nodes == 0;
    }

    fn publish_counts(&mut self) {
        self.job
            .shared
            .nodes
            .fetch_add(self.nodes - self.published_nodes, Relaxed);
        self.job
            .shared
            .tablebase_hits
            .fetch_add(std::mem::take(&mut self.tablebase_hits), Relaxed);
        self.published_nodes = self.nodes;
    }

    fn is_main(&self) -> bool {
        self.thread == 0
    }

    fn report(&mut self, report: Report) {
        (self.listener)(report);
    }
}

#[cfg(test)]
mod tests;
