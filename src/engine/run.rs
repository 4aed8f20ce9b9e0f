//! One search from start to end: plan it, run its threads, and present what they found.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::lines::Presenter;
use super::plan::Plan;
use super::probe_time::ProbeTime;
use super::{Engine, Limits, Line, Report, Signals, Statistics, stack, threads, unclaimed};
use crate::chess::{Game, Move};
use crate::search::{Budget, Job, Shared};
use crate::syzygy::TablebaseError;

/// How a search ended.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SearchResult {
    /// Best first; none if there is no move to choose from.
    pub lines: Vec<Line>,
    /// The work that it took.
    pub statistics: Statistics,
    /// The move is the book's. A short search has given it a score.
    pub from_book: bool,
    /// Faults that the search survived.
    pub problems: Vec<Problem>,
}

impl SearchResult {
    /// The move to play; `None` if there is no move to choose from.
    pub fn best_move(&self) -> Option<Move> {
        self.lines.first()?.moves.first().copied()
    }
}

/// A fault that a search survived. It still gave a legal move, so that no game is lost to it.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    /// The book has been closed.
    #[error("the book can no longer be read: {0}")]
    Book(Arc<io::Error>),
    /// The file is left out from now on.
    #[error(transparent)]
    Tablebase(#[from] TablebaseError),
    /// Limited strength needs about 9 MB. Without them, the move is that of a search of one ply.
    #[error("there is no memory for limited strength, so this move is not at the rating")]
    LimitedMemory,
    /// A thread panicked, which is a bug in Vezir.
    #[error("a search thread failed")]
    SearchThread,
}

/// What holds for a whole search, whatever its plan.
#[derive(Clone, Copy)]
struct Search<'a> {
    game: &'a Game,
    budget: Budget,
    probe_time: &'a ProbeTime<'a>,
}

impl Engine {
    /// Searches until a limit is reached, with nobody watching. The game's moves count for repetitions.
    pub fn search(&mut self, game: &Game, limits: &Limits) -> SearchResult {
        stack::run(|| self.search_here(game, limits, &Signals::default(), &mut |_| {}))
    }

    /// Searches until a limit is reached or `signals` say stop. `listener` is called on this thread, and
    /// the search waits for it. An infinite or pondering search returns only once it is released.
    /// If `listener` panics, the search stops and the panic reaches the caller.
    ///
    /// ```
    /// use vezir::{Engine, Game, Limits, Report, Signals};
    ///
    /// let mut engine = Engine::new()?;
    /// let signals = Signals::default();
    /// let result = engine.search_with(&Game::default(), &Limits::default(), &signals, |report| {
    ///     if let Report::Lines(lines, statistics) = report {
    ///         println!("depth {} after {:?}", lines[0].depth, statistics.elapsed);
    ///         if lines[0].depth >= 5 {
    ///             signals.stop(); // Any other thread could call this too.
    ///         }
    ///     }
    /// });
    /// assert!(result.lines[0].depth >= 5);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn search_with(
        &mut self,
        game: &Game,
        limits: &Limits,
        signals: &Signals,
        mut listener: impl FnMut(Report),
    ) -> SearchResult {
        signals.start_clock();
        // The search survives a panic of its own. The listener's is kept from it, and raised afterwards.
        let mut panic = None;
        let mut guarded_listener = |report| {
            if panic.is_none() {
                panic = catch_unwind(AssertUnwindSafe(|| listener(report))).err();
            }
            if panic.is_some() {
                signals.stop();
            }
        };
        let result = stack::run_with_listener(
            |listener| self.search_here(game, limits, signals, listener),
            &mut guarded_listener,
        );
        match panic {
            Some(panic) => resume_unwind(panic),
            None => result,
        }
    }

    pub(super) fn search_here(
        &mut self,
        game: &Game,
        limits: &Limits,
        signals: &Signals,
        listener: &mut dyn FnMut(Report),
    ) -> SearchResult {
        signals.start_clock();
        let budget = self.budget(limits);
        let probe_time = ProbeTime::new(signals, budget.real_limit());
        let mut result = SearchResult::default();
        let plan = self.plan(game, limits, budget, &probe_time, &mut result);
        if !plan.moves.is_empty() {
            let search = Search {
                game,
                budget,
                probe_time: &probe_time,
            };
            self.carry_out(&plan, search, listener, &mut result);
            self.charge_node_clock(limits, result.statistics.nodes);
        }
        let tablebase_errors = self.tablebases.take_errors().into_iter();
        result.problems.extend(tablebase_errors.map(Problem::from));
        signals.wait_for_release(limits.infinite);
        result
    }

    fn carry_out(
        &mut self,
        plan: &Plan,
        search: Search,
        listener: &mut dyn FnMut(Report),
        result: &mut SearchResult,
    ) {
        if !plan.is_limited {
            self.prepare_table(plan);
        }
        let limited_memory = self.limited_memory.as_mut().filter(|_| plan.is_limited);
        let (workers, tt, corrections) = match limited_memory {
            Some(own) => (
                std::slice::from_mut(&mut own.worker),
                &own.table,
                &own.corrections,
            ),
            None => (&mut self.workers[..], &self.table, &self.corrections),
        };
        let threads = threads::worth_starting(workers.len(), search.budget.real_limit());
        let probing = self.settings.probing(&self.tablebases);
        let ranked = plan.ranked.then_some(&plan.moves[..]);
        let probes_at_root = ranked.map_or(0, |moves| moves.len() as u64);
        let job = Job {
            game: &plan.game,
            moves: &plan.moves,
            multi_pv: self.settings.multi_pv.max(1),
            contempt: plan.contempt,
            repetitions_need_a_claim: unclaimed::has_threefold(&plan.game),
            limits: &plan.limits,
            budget: search.budget.for_threads(threads),
            signals: search.probe_time.signals,
            network: &self.network,
            tt,
            corrections,
            threads,
            probing: probing.filter(|_| plan.probes),
            shared: Shared {
                tablebase_hits: probes_at_root.into(),
                ..Shared::default()
            },
        };
        let mut presenter = Presenter::new(
            search.game,
            plan.contempt,
            ranked,
            probing,
            search.probe_time,
        );
        let mut listener = |report: Report| match report {
            Report::Lines(lines, statistics) => {
                listener(Report::Lines(presenter.present(lines), statistics))
            }
            Report::NoMate { .. } => {
                if job.limits.asks_only_for_mate() && !job.limits.outlasts_disproof {
                    job.shared.finished.store(true, Relaxed);
                }
                listener(report)
            }
            Report::CurrentMove { .. } => listener(report),
        };
        let lines = threads::search(
            &self.helpers,
            &mut workers[..threads],
            &job,
            &mut listener,
            &mut result.problems,
        );
        result.lines = presenter.present(lines);
        result.statistics = job.statistics();
    }

    fn prepare_table(&mut self, plan: &Plan) {
        // Scores that contempt has bent would show up in analysis as the truth, so they go first.
        // But a table that the user has loaded is never dropped unasked.
        let is_spoilt = self.contents.has_contempt && self.settings.is_analysis(&plan.limits);
        if is_spoilt && !self.contents.is_from_file {
            self.clear();
        }
        self.table.new_search();
        self.contents.is_filled = true;
        self.contents.is_newly_loaded = false;
        self.contents.has_contempt |= plan.contempt != 0;
    }
}
