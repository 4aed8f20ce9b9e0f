//! Runs one search on several threads, and chooses among their answers.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::Duration;

use once_cell::sync::Lazy;
use rayon_core::{ThreadPool, ThreadPoolBuilder};

use super::stack::STACK_BYTES;
use super::{Bound, Depth, Line, Problem, Report};
use crate::search::{Job, Worker};

/// A thread that helps the main one. It sleeps between searches, because a new thread may wait on its
/// parent's core for milliseconds before the system moves it to a free one.
///
/// Each is a pool by itself. In one large pool, idle threads would ask all the others for work, which
/// with hundreds of them delays the answer.
pub struct Helper(ThreadPool);

impl Helper {
    pub fn new() -> io::Result<Self> {
        ThreadPoolBuilder::new()
            .num_threads(1)
            .stack_size(STACK_BYTES)
            .build()
            .map(Self)
            .map_err(io::Error::other)
    }
}

/// Runs each task on a helper and `main` on this thread, and returns once all have ended.
fn run_together(
    helpers: &[Helper],
    mut tasks: impl Iterator<Item = impl FnOnce() + Send>,
    main: &mut dyn FnMut(),
) {
    let Some(((helper, others), task)) = helpers.split_first().zip(tasks.next()) else {
        return main();
    };
    helper.0.in_place_scope(|scope| {
        scope.spawn(|_| task());
        run_together(others, tasks, main);
    });
}

/// How many of the `wanted` threads can be afforded before `deadline`. The answer waits for each to wake
/// and to stop, and one that has no core of its own first waits for the scheduler.
pub fn worth_starting(wanted: usize, deadline: Option<Duration>) -> usize {
    static CORES: Lazy<usize> =
        Lazy::new(|| thread::available_parallelism().map_or(1, usize::from));
    match deadline {
        Some(deadline) if wanted > 1 => wanted.min(affordable(deadline, *CORES)),
        _ => wanted,
    }
}

/// Each helper costs the time that it may take to stop. The shortest searches have none at all.
fn affordable(deadline: Duration, cores: usize) -> usize {
    const LEAST_FOR_HELPERS: Duration = Duration::from_millis(8);
    const WITH_A_CORE: Duration = Duration::from_micros(200);
    const WITHOUT_A_CORE: Duration = Duration::from_millis(20);
    let helpers = |cost: Duration| {
        deadline
            .saturating_sub(LEAST_FOR_HELPERS)
            .div_duration_f64(cost) as usize
    };
    1 + helpers(WITH_A_CORE).min((cores - 1).saturating_add(helpers(WITHOUT_A_CORE)))
}

/// Always gives a line, even if a thread panics: a GUI must never be left waiting.
pub fn search(
    helpers: &[Helper],
    workers: &mut [Worker],
    job: &Job,
    listener: &mut dyn FnMut(Report),
    problems: &mut Vec<Problem>,
) -> Vec<Line> {
    let (main, rest) = workers.split_first_mut().expect("there is always a worker");
    // What to answer if the main thread fails.
    let mut last_reported = vec![Line {
        bound: Bound::Exact,
        depth: 1,
        ..job.moves[0].line.clone()
    }];
    let mut listener = |report: Report| {
        if let Report::Lines(lines, _) = &report
            && lines[0].bound == Bound::Exact
        {
            last_reported.clone_from(lines);
        }
        listener(report);
    };

    let mut own = None;
    let mut others = vec![None; rest.len()];
    let tasks = rest
        .iter_mut()
        .zip(&mut others)
        .zip(1..)
        .map(|((worker, lines), number)| {
            move || {
                *lines =
                    catch_unwind(AssertUnwindSafe(|| worker.search(job, number, &mut |_| {}))).ok()
            }
        });
    run_together(helpers, tasks, &mut || {
        own = catch_unwind(AssertUnwindSafe(|| main.search(job, 0, &mut listener))).ok();
        job.shared.finished.store(true, Relaxed);
    });

    if own.is_none() || others.contains(&None) {
        problems.push(Problem::SearchThread);
    }
    let own = own.unwrap_or(last_reported);
    if !job.is_put_to_vote() {
        return own;
    }
    let lines: Vec<Line> = own
        .into_iter()
        .chain(others.into_iter().flatten().flatten())
        .collect();
    vec![elect(&lines).clone()]
}

/// Each thread votes for its move, and a vote doubles with each ply of depth. Scores only break ties: a
/// thread that lags may still like a move that a deeper one has refuted. A proven result needs no votes:
/// the fastest win is taken, and a proven loss is never hidden.
fn elect(lines: &[Line]) -> &Line {
    const MOST_DOUBLINGS: Depth = 32;
    // A move that is failing low has not been shown good at its new depth.
    let depth = |line: &Line| line.depth - Depth::from(line.bound == Bound::Upper);
    let deepest = lines.iter().map(depth).max().unwrap_or_default();
    let weight = |line: &Line| 1 << (MOST_DOUBLINGS - (deepest - depth(line))).max(0);
    let votes = |line: &Line| {
        lines
            .iter()
            .filter(|other| other.moves[0] == line.moves[0])
            .map(weight)
            .sum::<i64>()
    };
    let proof = |line: &Line| {
        (
            line.score.is_win(),
            line.score.is_decisive().then_some(line.score.value().abs()),
        )
    };
    lines
        .iter()
        .rev()
        .max_by_key(|line| (proof(line), votes(line), depth(line), line.score))
        .expect("the main thread has a line")
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::sync::{Barrier, Mutex};

    use super::*;
    use crate::chess::Position;
    use crate::eval::Score;

    fn line(mv: usize, score: Score, depth: i32) -> Line {
        Line {
            moves: vec![Position::start().legal_moves()[mv]],
            score,
            bound: Bound::Exact,
            depth,
            selective_depth: 0,
        }
    }

    #[test]
    fn all_helpers_run_at_once_and_are_the_same_threads_each_time() {
        let helpers = [(); 3].map(|()| Helper::new().unwrap());
        let seen = Mutex::new(HashSet::new());
        for _ in 0..50 {
            let everyone = Barrier::new(4);
            let meet = || {
                seen.lock().unwrap().insert(thread::current().id());
                everyone.wait();
            };
            run_together(&helpers, [meet; 3].into_iter(), &mut { meet });
        }
        assert_eq!(seen.into_inner().unwrap().len(), 4);
    }

    #[test]
    fn a_short_deadline_starts_few_threads_and_fewer_without_cores() {
        let threads = |milliseconds, cores| affordable(Duration::from_millis(milliseconds), cores);
        assert_eq!(
            [
                threads(0, 64),
                threads(5, 64),
                threads(20, 2),
                threads(130, 2)
            ],
            [1, 1, 2, 8]
        );
        assert_eq!(threads(25, 64), 64);
    }

    #[test]
    fn depth_beats_a_higher_score_which_only_breaks_ties() {
        let hopeful = line(0, Score::estimate(90), 12);
        for (depth, winner) in [(12, 0), (13, 1), (120, 1)] {
            let mut lines = [hopeful.clone(), line(1, Score::estimate(10), depth)];
            let expected = lines[winner].clone();
            assert_eq!(elect(&lines), &expected);
            lines.reverse();
            assert_eq!(elect(&lines), &expected);
        }
    }

    #[test]
    fn agreement_outvotes_one_thread_and_the_fastest_mate_outvotes_all() {
        let mut lines = vec![
            line(0, Score::estimate(33), 13),
            line(1, Score::estimate(30), 12),
            line(1, Score::estimate(31), 13),
        ];
        assert_eq!(elect(&lines), &lines[2]);
        lines.extend([
            line(2, Score::mate_at(5), 4),
            line(3, Score::mate_at(9), 20),
        ]);
        assert_eq!(elect(&lines), &lines[3]);
    }
}
