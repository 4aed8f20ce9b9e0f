//! [Time management](https://www.chessprogramming.org/Time_Management): a move's share of the clock, and
//! whether it has had enough.

use std::time::Duration;

use super::limits::{Limits, TimeLeft};
use super::params as p;
use crate::chess::Move;
use crate::eval::Score;

/// The time for one move.
#[derive(Clone, Copy, Debug, Default)]
pub struct Budget {
    /// The soft limit: no new iteration starts after this, as scaled by [`Progress`].
    pub soft: Option<Duration>,
    /// The hard limit: the search is cut off here.
    pub hard: Option<Duration>,
    /// If set, those two count this many nodes as a millisecond, whatever the machine's speed.
    pub nodes_per_millisecond: Option<u64>,
    /// In real time, whatever else holds. Past this the game may be lost.
    pub deadline: Option<Duration>,
}

impl Budget {
    /// `overhead` is what each move costs outside the engine, in milliseconds.
    pub fn new(limits: &Limits, overhead: i64) -> Self {
        let shares = limits.clock.map(|clock| clock.shares(overhead as f64));
        let move_time = limits
            .move_time
            .map(|time| time.saturating_sub(overhead) as f64);
        let hard = shares
            .map(|(_, hard)| hard)
            .into_iter()
            .chain(move_time)
            .map(milliseconds)
            .min();
        let deadline = limits
            .clock
            .map(|clock| clock.most(overhead as f64))
            .into_iter()
            .chain(move_time);
        let soft = shares.map(|(soft, _)| milliseconds(soft));
        let deadline = deadline.map(milliseconds).min();
        Self {
            soft,
            hard,
            nodes_per_millisecond: None,
            deadline,
        }
    }

    /// Takes the soft and the hard limit from a `clock` that runs on nodes. The deadline stays.
    pub fn in_nodes(self, clock: TimeLeft, overhead: i64, nodes_per_millisecond: u64) -> Self {
        let (soft, hard) = clock.shares(overhead as f64);
        let soft = Some(milliseconds(soft));
        let hard = Some(milliseconds(hard));
        Self {
            soft,
            hard,
            nodes_per_millisecond: Some(nodes_per_millisecond),
            ..self
        }
    }

    /// With several threads, an iteration ends sooner after the soft limit. So the limit is later.
    pub fn for_threads(self, threads: usize) -> Self {
        let factor = if threads > 1 {
            percent(p::time_threads())
        } else {
            1.0
        };
        Self {
            soft: self.soft.map(|soft| soft.mul_f64(factor)),
            ..self
        }
    }

    /// What counts against the soft and the hard limit.
    pub fn used(&self, elapsed: Duration, nodes: u64) -> Duration {
        self.nodes_per_millisecond
            .map_or(elapsed, |rate| milliseconds(nodes as f64 / rate as f64))
    }

    /// When the search will have ended, in real time.
    pub fn real_limit(&self) -> Option<Duration> {
        if self.nodes_per_millisecond.is_some() {
            self.deadline
        } else {
            self.hard
        }
    }

    pub fn is_spent(&self, elapsed: Duration, nodes: u64) -> bool {
        self.hard
            .is_some_and(|hard| self.used(elapsed, nodes) >= hard)
            || self.deadline.is_some_and(|deadline| elapsed >= deadline)
    }
}

impl TimeLeft {
    /// The soft and the hard limit. An increment comes only after the move, so it cannot pay for this one.
    fn shares(self, overhead: f64) -> (f64, f64) {
        let moves_to_go = self.moves_to_go.filter(|&moves| moves > 0);
        let horizon = moves_to_go.map_or(p::time_horizon().into(), |n| {
            n.min(p::time_max_horizon().into())
        });
        let left = self.left as f64;
        let horizon = horizon as f64;
        // With a small increment the clock settles near the reserve, which must outlast a hiccup of the system.
        let reserve = overhead * (horizon + f64::from(p::time_reserve()));
        // Most moves overrun their share, so counting on every increment would run the clock down to nothing.
        let increments = self.increment.max(0) as f64 * (horizon - 1.0);
        let kept = reserve.max(increments * percent(p::time_increments_kept()));
        let share = (left + increments - kept) / horizon;
        // Moving without thought loses too. So with only the reserve left, a move gets a little of it.
        let share = share.max((left - overhead) / f64::from(p::time_least_share()));
        let soft = share * percent(p::time_soft());
        let hard = share * percent(p::time_hard());
        (soft, hard.min(self.most(overhead)))
    }

    /// The most that one move may take.
    fn most(self, overhead: f64) -> f64 {
        (self.left as f64 - overhead) * percent(p::time_most())
    }
}

/// How settled the choice of move looks, from iteration to iteration.
#[derive(Default)]
pub struct Progress {
    /// The score with which the last search ended.
    last_moves_score: Option<Score>,
    best_move: Option<Move>,
    /// The scores so far, the recent ones counting most.
    average: Option<Score>,
    /// For how many iterations the best move has stayed the same, and the score near its average.
    pub stable_depths: i32,
    steady_depths: i32,
    /// How often a move has overtaken the best. Each iteration halves it.
    changes: f64,
}

impl Progress {
    pub fn new(last_moves_score: Option<Score>) -> Self {
        Self {
            last_moves_score,
            ..Self::default()
        }
    }

    pub fn note_change_of_move(&mut self) {
        self.changes += 1.0;
    }

    /// Takes in a finished iteration, and returns the factor on the soft limit. More thought pays where it
    /// is likely to change the move. `effort` is the share of all nodes that the best move took: the
    /// smaller, the harder its rivals were to refute.
    pub fn update(&mut self, mv: Move, score: Score, effort: f64, move_number: u16) -> f64 {
        let average = self.average.unwrap_or(score);
        let is_steady = (score - average).abs() < p::time_steady_margin();
        self.stable_depths = if self.best_move == Some(mv) {
            self.stable_depths + 1
        } else {
            0
        };
        self.steady_depths = if is_steady { self.steady_depths + 1 } else { 0 };
        let effort = percent(p::time_effort_base()) - percent(p::time_effort_slope()) * effort;
        let factor = effort.max(LEAST_EFFORT_FACTOR)
            * self.instability()
            * self.falling(score, average)
            * phase(move_number);
        self.best_move = Some(mv);
        self.average = Some(score.towards(average, 2, 3));
        self.changes /= 2.0;
        factor
    }

    fn instability(&self) -> f64 {
        let counted = |depths: i32| depths.min(p::time_stable_depths());
        percent(p::time_unstable() - p::time_per_stable_depth() * counted(self.stable_depths))
            * percent(p::time_unsteady() - p::time_per_steady_depth() * counted(self.steady_depths))
            * (1.0 + percent(p::time_per_change()) * self.changes)
                .min(percent(p::time_changes_max()))
    }

    /// A falling score means trouble, which there may still be time to avoid.
    fn falling(&self, score: Score, average: Score) -> f64 {
        let below_last_move = self.last_moves_score.map_or(0, |last| last - score);
        let factor = 1.0
            + percent(p::time_falling()) * percent(average - score)
            + percent(p::time_below_last_move()) * percent(below_last_move);
        factor.clamp(
            percent(p::time_falling_min()),
            percent(p::time_falling_max()),
        )
    }
}

/// Keeps the factor positive, whatever values a tuning tries.
const LEAST_EFFORT_FACTOR: f64 = 0.3;

/// The further a game has gone, the fewer moves are left to save time for.
fn phase(move_number: u16) -> f64 {
    let risen = (f64::from(move_number) / f64::from(p::time_rising_moves())).min(1.0);
    percent(p::time_first_move()) + percent(p::time_late_move() - p::time_first_move()) * risen
}

fn percent(value: i32) -> f64 {
    f64::from(value) / 100.0
}

fn milliseconds(value: f64) -> Duration {
    Duration::from_secs_f64(value.clamp(0.0, 1e13) / 1000.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hard_limit_never_spends_what_is_not_on_the_clock() {
        for left in [i64::MIN, -250, 0, 1, 40, 800, 420_000, 1 << 32, i64::MAX] {
            for increment in [i64::MIN, 0, 10, 20_000, i64::MAX] {
                for moves_to_go in [None, Some(-1), Some(0), Some(1), Some(40), Some(i64::MAX)] {
                    let clock = Some(TimeLeft {
                        left,
                        increment,
                        moves_to_go,
                    });
                    let hard = Budget::new(
                        &Limits {
                            clock,
                            ..Limits::default()
                        },
                        10,
                    )
                    .hard
                    .unwrap();
                    assert!(
                        hard.as_millis() as i64 <= left.saturating_sub(10).max(0),
                        "{clock:?}"
                    );
                    assert_eq!(hard.is_zero(), left <= 10, "{clock:?}");
                }
            }
        }
    }

    #[test]
    fn a_large_overhead_leaves_every_move_its_share() {
        for (left, overhead) in [(4200, 100.0), (1000, 100.0), (20_000, 500.0)] {
            let (soft, hard) = TimeLeft {
                left,
                increment: 0,
                moves_to_go: None,
            }
            .shares(overhead);
            assert!(
                soft > left as f64 / 150.0 && soft < hard && hard < left as f64 / 3.0,
                "{left}"
            );
        }
    }

    #[test]
    fn moves_that_overrun_their_share_still_leave_several_increments_on_the_clock() {
        for (left, increment, kept) in [(10_000, 100, 400), (1000, 10, 200)] {
            let mut clock = TimeLeft {
                left,
                increment,
                moves_to_go: None,
            };
            for _ in 0..200 {
                let (soft, hard) = clock.shares(10.0);
                clock.left += clock.increment - (2.0 * soft).min(hard) as i64;
            }
            assert!(clock.left > kept, "{clock:?}");
        }
    }

    #[test]
    fn doubt_takes_more_time_than_a_settled_choice() {
        let moves = crate::chess::Position::start().legal_moves();
        let factor = |last_moves_score, (mv, score): (usize, i32), effort| {
            let mut progress = Progress::new(Some(Score::estimate(last_moves_score)));
            (0..8).for_each(|_| _ = progress.update(moves[0], Score::DRAW, effort, 20));
            progress.update(moves[mv], Score::estimate(score), effort, 20)
        };
        let settled = factor(0, (0, 0), 0.9);
        for doubtful in [
            factor(60, (0, 0), 0.9),
            factor(0, (1, 0), 0.9),
            factor(0, (0, -40), 0.9),
            factor(0, (0, 0), 0.3),
        ] {
            assert!(
                doubtful > 1.1 * settled && settled > 0.0,
                "{doubtful} {settled}"
            );
        }
    }

    #[test]
    fn a_move_time_is_a_deadline_less_the_overhead() {
        let budget = Budget::new(
            &Limits {
                move_time: Some(260),
                ..Limits::default()
            },
            10,
        );
        assert_eq!(
            (budget.soft, budget.hard),
            (None, Some(Duration::from_millis(250)))
        );
    }

    #[test]
    fn a_clock_of_nodes_ignores_real_time_until_the_game_is_at_stake() {
        let clock = TimeLeft {
            left: 10_000,
            increment: 0,
            moves_to_go: None,
        };
        let budget = Budget::new(
            &Limits {
                clock: Some(clock),
                ..Limits::default()
            },
            0,
        )
        .in_nodes(clock, 0, 100);
        let spent = |seconds, nodes| budget.is_spent(Duration::from_secs(seconds), nodes);
        assert_eq!(
            [spent(5, 1000), spent(0, 900_000), spent(9, 1000)],
            [false, true, true]
        );
    }
}
