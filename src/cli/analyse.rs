//! `vezir analyse`. One thread reads (`tasks`), several search (`pool`), and one prints (`printer`).

mod args;
mod players;
mod pool;
mod printer;
mod source;
mod tasks;

use std::error::Error;
use std::fs::File;
use std::io;
use std::ops::ControlFlow;

pub use args::Args;
use indicatif::ProgressBar;
use printer::{Finding, ResultPrinter};
use same_file::Handle;
use tasks::Task;

use crate::analysis::{Judge, Review};
use crate::engine::{DEFAULT_HASH_MEGABYTES, Engine, TablebaseError};
use crate::formats::pgn::PgnGame;

type AnyError = Box<dyn Error + Send + Sync>;

/// Why a run ends with exit code 1.
#[derive(Debug, thiserror::Error)]
enum AnalyseError {
    #[error("{0} is both read and written: send the output to another file")]
    InputIsOutput(String),
    #[error("cannot allocate {0} MB: {1}")]
    Hash(usize, io::Error),
    #[error("--syzygy: {0}")]
    Tablebases(TablebaseError),
    #[error("nothing was analysed")]
    NothingAnalysed,
    #[error("{broken} of {all} could not be read")]
    SomeBroken { broken: usize, all: usize },
    #[error("internal fault")]
    ReaderPanicked,
}

/// An error in a file does not end the run: it is printed in its place, and counted.
pub fn run(args: &Args) -> Result<(), AnyError> {
    refuse_own_output(args)?;
    let bar = printer::progress_bar();
    let (tasks, reader) = tasks::start_reading(args.clone(), bar.clone())?;
    // Only the first few tasks can tell whether there are games enough for every thread.
    let mut first = Vec::new();
    let mut games = 0;
    while games < args.threads && first.len() < pool::window(args.threads) {
        let Ok(task) = tasks.recv() else { break };
        games += usize::from(matches!(task, Task::Game { .. }));
        first.push(task);
    }
    let engines = engines(args, games.max(1))?;
    let mut printer = ResultPrinter::new(args, bar.clone());
    let work = |engine: &mut Engine, task| work(engine, task, args, &bar);
    pool::map_in_order(first.into_iter().chain(tasks), engines, work, |finding| {
        printer.print(finding)
    })?;
    reader.join().map_err(|_| AnalyseError::ReaderPanicked)?;
    Ok(printer.finish()?)
}

/// `analyse f.pgn >> f.pgn` would feed on its own output for ever.
fn refuse_own_output(args: &Args) -> Result<(), AnalyseError> {
    // A terminal is input and output at once, and to open a pipe twice would disturb it.
    let is_file = |handle: &Handle| {
        handle
            .as_file()
            .metadata()
            .is_ok_and(|metadata| metadata.is_file())
    };
    let outputs: Vec<Handle> = [Handle::stdout(), Handle::stderr()]
        .into_iter()
        .flatten()
        .filter(is_file)
        .collect();
    let is_output = |source: &source::Source| {
        let input = match source.path() {
            Some(path) if !path.is_file() => return false,
            Some(path) => File::open(path).and_then(Handle::from_file),
            None => Handle::stdin(),
        };
        input.is_ok_and(|input| outputs.contains(&input))
    };
    match args.sources().into_iter().find(is_output) {
        Some(source) => Err(AnalyseError::InputIsOutput(source.to_string())),
        None => Ok(()),
    }
}

/// `count` engines that share the threads. Whole games side by side lose nothing to one another,
/// which threads in one search do, so a search has several only when the games are too few.
fn engines(args: &Args, count: usize) -> Result<Vec<Engine>, AnyError> {
    let megabytes = args
        .hash
        .map_or(DEFAULT_HASH_MEGABYTES, |total| total / count)
        .max(1);
    let engine = |index: usize| {
        let mut engine = Engine::new()?;
        // The shares differ by one at most, and add up to the whole.
        engine.set_threads((args.threads + index) / count)?;
        engine
            .set_hash(megabytes)
            .map_err(|error| AnalyseError::Hash(megabytes, error))?;
        // In a game a bad table must not stop play. Here the user asked for it, and can mend it.
        if let Some(folders) = &args.syzygy
            && let Some(problem) = engine.set_tablebases(folders).into_iter().next()
        {
            return Err(AnalyseError::Tablebases(problem).into());
        }
        // No GUI stands between the search and the user, so `--time` is all for the search.
        engine.settings.move_overhead = std::time::Duration::ZERO;
        engine.settings.multi_pv = args.multipv;
        Ok(engine)
    };
    (0..count).map(engine).collect()
}

/// Runs on a worker's thread. Every search starts from a clear table, so any worker gives the same.
fn work(engine: &mut Engine, task: Task, args: &Args, bar: &ProgressBar) -> Finding {
    let limits = &args.limits();
    match task {
        Task::Game {
            source,
            record,
            sides,
        } => {
            let mut judge = Judge::new(engine, limits).sides(&sides);
            let review = Box::new(review(&mut judge, &record, bar));
            let puzzles = if args.puzzles {
                judge.puzzles(&review)
            } else {
                Vec::new()
            };
            Finding::Game {
                source,
                review,
                puzzles,
                problems: judge.take_problems(),
            }
        }
        Task::Position { source, exercise } => {
            let attempt = Box::new(exercise.attempt(engine, limits));
            bar.inc(1);
            Finding::Position { source, attempt }
        }
        Task::Message(message) => Finding::Message(message),
    }
}

fn review(judge: &mut Judge, record: &PgnGame, bar: &ProgressBar) -> Review {
    let positions = (record.main.plies.len() + 1) as f64;
    let mut shown = 0;
    // Several games move the one bar, so each only ever adds its own progress.
    let mut show = |share: f64| {
        let done = (share * positions) as u64;
        bar.inc(done.saturating_sub(shown));
        shown = shown.max(done);
        ControlFlow::Continue(())
    };
    let review = judge.review_with(record, &mut show);
    _ = show(1.0);
    review.expect("the bar never breaks off")
}
