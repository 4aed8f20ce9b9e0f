//! The loop round the search: deeper and deeper, until there is reason to stop.

use std::sync::atomic::Ordering::Relaxed;

use super::node::{Query, Root};
use super::root::{LONG_SEARCH, Line};
use super::transposition::Bound;
use super::{Depth, Report, Searcher, params as p};
use crate::eval::{Kernels, MAX_PLY, Score};

impl<C: Kernels> Searcher<'_, C> {
    /// [Iterative deepening](https://www.chessprogramming.org/Iterative_Deepening): the root is searched to
    /// depth 1, 2, 3 and on. Each pass orders the moves for the next, which more than pays for it, and there
    /// is always an answer when time runs out. Returns the best lines, best first.
    pub(super) fn iterative_deepening(mut self) -> Vec<Line> {
        self.poll();
        self.break_fifty_move_ties();
        let deepest = MAX_PLY as Depth - 1;
        let last_depth = self.job.limits.depth.unwrap_or(deepest).clamp(1, deepest);
        for depth in 1..=last_depth {
            self.iterate(depth);
            if self.stopped {
                break;
            }
            self.root.adopt_iteration(self.job.multi_pv);
            self.root.keep_proven_mate();
            self.report_lines(self.root.answer.clone());
            self.prove_mate(depth == deepest);

            let best = &self.root.moves[0];
            let effort = best.nodes as f64 / self.nodes as f64;
            let move_number = self.job.game.position().fullmove_number();
            let time_factor = self
                .progress
                .update(best.mv(), best.line.score, effort, move_number);
            if self.may_end_search(depth) && self.is_done(time_factor) {
                self.job.shared.finished.store(true, Relaxed);
                break;
            }
        }
        self.publish_counts();
        if self.root.answer.is_empty() && self.is_main() {
            self.guess()
        } else {
            self.root.answer
        }
    }

    /// Near fifty moves, every move may score a draw, even one that hangs a rook. That would lose
    /// if nobody claimed the draw. So a short search without the rule orders the moves first, and
    /// among equal scores the first move stays the best.
    fn break_fifty_move_ties(&mut self) {
        if i32::from(self.job.game.position().halfmove_clock()) < p::tt_halfmove_limit() {
            return;
        }
        self.root.ignores_fifty_moves = true;
        for depth in 1..=p::fifty_move_tie_depth() {
            self.iterate(depth);
        }
        self.root.ignores_fifty_moves = false;
        self.root.forget_scores();
    }

    /// One depth. For [MultiPV](https://www.chessprogramming.org/Principal_Variation#Multiple_PVs), the
    /// root is searched once for each line, without the moves that lead the lines before it.
    fn iterate(&mut self, depth: Depth) {
        self.root.depth = depth;
        self.update_mate_hunt();
        for index in 0..self.job.multi_pv.min(self.root.moves.len()) {
            if self.stopped {
                return;
            }
            self.root.pv_index = index;
            self.selective_depth = 0;
            self.aspiration_search();
            self.root.sort(0..index + 1);
        }
    }

    /// [Aspiration windows](https://www.chessprogramming.org/Aspiration_Windows): the score is seldom far
    /// from the last one, and a narrow window round that prunes more. It widens until the score fits.
    fn aspiration_search(&mut self) {
        let mut alpha = -Score::INFINITE;
        let mut beta = Score::INFINITE;
        let expected = self.root.leader().average;
        let expected = expected.filter(|_| self.root.depth >= p::aspiration_depth());
        let mut width = self.aspiration_width(expected);
        if let Some(expected) = expected {
            alpha = (expected - width).max(alpha);
            beta = (expected + width).min(beta);
        }
        // A move that fails high is good already, so it is confirmed at a smaller depth.
        let mut reduction = 0;
        loop {
            let contenders = self.root.pv_index..self.root.moves.len();
            for root_move in &mut self.root.moves[contenders.clone()] {
                root_move.score = None;
            }
            let depth = (self.root.depth - reduction).max(1);
            let query = Query::window(0, depth, alpha, beta);
            self.root.window = beta - alpha;
            let score = self.search::<Root>(self.job.game.position(), query);
            if self.stopped {
                return;
            }
            self.root.sort(contenders);
            match Bound::of(score, alpha, beta) {
                Bound::Upper => {
                    self.root.adopt_early(self.root.leader().line.clone());
                    beta = alpha.towards(beta, p::aspiration_kept(), 64) + 1;
                    reduction = 0;
                    alpha = (score - width).max(-Score::INFINITE);
                }
                Bound::Lower => {
                    alpha = alpha.max(beta - width);
                    beta = (score + width).min(Score::INFINITE);
                    reduction = if score.is_decisive() {
                        0
                    } else {
                        p::aspiration_max_reduction().min(reduction + 1)
                    };
                }
                Bound::Exact | Bound::None => return,
            }
            width += width * p::aspiration_growth() / 100 + 1;
            let has_one_line = self.job.multi_pv == 1 && !self.root.answer.is_empty();
            if has_one_line && self.job.signals.elapsed() > LONG_SEARCH {
                self.report_lines(vec![self.root.leader().line.clone()]);
            }
        }
    }

    /// How far the first window reaches to each side of the `expected` score.
    fn aspiration_width(&self, expected: Option<Score>) -> i32 {
        let stable_depths = self.progress.stable_depths;
        let narrowing = stable_depths.min(p::aspiration_max_narrowing());
        let width = (p::aspiration_window() - narrowing).max(p::aspiration_least());
        let Some(expected) = expected else {
            return width;
        };
        // Large scores swing more.
        let widening = expected.value().pow(2) / p::aspiration_divisor();
        // Threads that differ a little here go on to search different trees.
        let for_thread = self.thread as i32 % p::helper_kinds();
        width + widening.min(p::aspiration_max_widening()) + for_thread
    }

    /// Notes that this thread has finished `depth`, and says whether it may vote to stop.
    ///
    /// A helper may if it is the first to finish that depth. One that lags may only if several
    /// votes are needed, since alone it would cut off threads that are further on.
    fn may_end_search(&self, depth: Depth) -> bool {
        let is_ahead = self.job.shared.depth.fetch_max(depth, Relaxed) < depth;
        let has_a_say = is_ahead || self.job.quorum() > 1;
        let helpers_count = self.job.is_put_to_vote() && depth > p::time_helper_depth();
        self.is_main() || (helpers_count && has_a_say)
    }

    /// Casts this thread's vote to stop, or takes it back. Returns whether enough threads have cast theirs.
    fn vote(&mut self, to_stop: bool) -> bool {
        let votes = &self.job.shared.votes_to_stop;
        if to_stop && !self.votes_to_stop {
            votes.fetch_add(1, Relaxed);
        } else if !to_stop && self.votes_to_stop {
            votes.fetch_sub(1, Relaxed);
        }
        self.votes_to_stop = to_stop;
        votes.load(Relaxed) >= self.job.quorum()
    }

    fn is_done(&mut self, time_factor: f64) -> bool {
        if self.has_wanted_mate() {
            return true;
        }
        let Some(soft) = self.job.budget.soft else {
            return false;
        };
        let forced = self.root.moves.len() == 1 && self.root.depth >= p::time_forced_depth();
        let sure_depth = |plies| p::time_mate_factor() * plies as Depth + p::time_mate_depth();
        let mate = self.root.answer[0].score.plies_to_mate();
        let mate_is_sure = mate.is_some_and(|plies| self.root.depth > sure_depth(plies));
        let is_agreed = self.vote(self.job.time_used() >= soft.mul_f64(time_factor));
        let had_enough = forced || mate_is_sure || is_agreed;
        self.job.shared.had_enough.store(had_enough, Relaxed);
        had_enough && !self.job.signals.is_pondering()
    }

    fn report_lines(&mut self, lines: Vec<Line>) {
        if self.is_main() {
            self.publish_counts();
            self.report(Report::Lines(lines, self.job.statistics()));
        }
    }
}
