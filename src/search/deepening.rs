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
        self.break_fifty_move_ties();
        let last_depth = self
            .job
            .limits
            .depth
            .unwrap_or(Depth::MAX)
            .clamp(1, MAX_PLY as Depth - 1);
        for depth in 1..=last_depth {
            self.iterate(depth);
            if self.stopped {
                break;
            }
            self.root.adopt_iteration(self.job.multi_pv);
            self.report_lines(self.root.answer.clone());
            self.prove_mate(depth == MAX_PLY as Depth - 1);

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

    /// Near fifty moves, every move may score a draw, even one that hangs a rook. In case nobody claims
    /// that draw, a short search without the rule first puts a sound move in front, where ties leave it.
    fn break_fifty_move_ties(&mut self) {
        const DEPTH: Depth = 6;
        if i32::from(self.job.game.position().halfmove_clock()) < p::tt_halfmove_limit() {
            return;
        }
        self.root.ignores_fifty_moves = true;
        (1..=DEPTH).for_each(|depth| self.iterate(depth));
        self.root.ignores_fifty_moves = false;
        self.root.forget_scores();
    }

    /// One depth. For [MultiPV](https://www.chessprogramming.org/Principal_Variation#Multiple_PVs), the
    /// root is searched once for each line, without the moves that lead the lines before it.
    fn iterate(&mut self, depth: Depth) {
        self.root.depth = depth;
        // With very few men, the way to the mate is long and quiet, and depth matters more than width.
        let technical = self.job.game.position().occupied().len() as i32 <= p::hunt_men();
        self.root.hunts_mate =
            !technical && self.root.moves[0].line.score.value().abs() > p::hunt_score();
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
        let mut width = (p::aspiration_window()
            - self
                .progress
                .stable_depths
                .min(p::aspiration_max_narrowing()))
        .max(2);
        if let Some(expected) = self
            .root
            .leader()
            .average
            .filter(|_| self.root.depth >= p::aspiration_depth())
        {
            width += (expected.value().pow(2) / p::aspiration_divisor())
                .min(p::aspiration_max_widening());
            // Threads that differ a little here go on to search different trees.
            width += self.thread as i32 % 4;
            alpha = (expected - width).max(alpha);
            beta = (expected + width).min(beta);
        }
        // A move that fails high is good already, so it is confirmed at a smaller depth.
        let mut reduction = 0;
        loop {
            let contenders = self.root.pv_index..self.root.moves.len();
            self.root.moves[contenders.clone()]
                .iter_mut()
                .for_each(|root_move| root_move.score = None);
            let query = Query::window(0, (self.root.depth - reduction).max(1), alpha, beta);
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
            if self.job.multi_pv == 1
                && !self.root.answer.is_empty()
                && self.job.signals.elapsed() > LONG_SEARCH
            {
                self.report_lines(vec![self.root.leader().line.clone()]);
            }
        }
    }

    /// Notes that this thread has finished `depth`. Once a helper has a new depth's answer, to wait for the
    /// main thread would add little. One that lags has a say only where it needs others to agree.
    fn may_end_search(&self, depth: Depth) -> bool {
        let is_ahead = self.job.shared.depth.fetch_max(depth, Relaxed) < depth;
        let has_a_say = (is_ahead || self.job.quorum() > 1) && depth > p::time_helper_depth();
        self.is_main() || (has_a_say && self.job.is_put_to_vote())
    }

    /// Casts this thread's vote to stop, or takes it back. Returns whether enough threads have cast theirs.
    fn vote(&mut self, to_stop: bool) -> bool {
        let votes = &self.job.shared.votes_to_stop;
        match (std::mem::replace(&mut self.votes_to_stop, to_stop), to_stop) {
            (false, true) => _ = votes.fetch_add(1, Relaxed),
            (true, false) => _ = votes.fetch_sub(1, Relaxed),
            _ => {}
        }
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
        let mate = self.root.answer[0].score.plies_to_mate();
        let mate_is_sure =
            mate.is_some_and(|plies| self.root.depth > 2 * plies as Depth + p::time_mate_depth());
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
