//! The moves at the root, and the lines that the search reports for them.

use std::cmp::Reverse;
use std::time::Duration;

use super::mate::MateProof;
use super::node::Node;
use super::transposition::Bound;
use super::{Depth, Report, Searcher};
use crate::chess::{Move, Position, Role};
use crate::eval::{Kernels, Score, endgame};

/// A principal variation: a first move, what should follow it, and the score at its end.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// Never empty.
    pub moves: Vec<Move>,
    /// For the side to move at the root.
    pub score: Score,
    /// A search that ends in the middle of a depth may know only a bound.
    pub bound: Bound,
    /// The iteration that found the line, in plies.
    pub depth: Depth,
    /// The furthest that it looked, in plies.
    pub selective_depth: usize,
}

impl Line {
    /// A proven win, with all its moves.
    fn is_whole_win(&self) -> bool {
        self.score.is_win() && self.bound == Bound::Exact
    }

    /// Whether the side to move mates in this many moves or fewer.
    pub(crate) fn mates_within(&self, moves: usize) -> bool {
        let length = self.score.plies_to_mate().map(|plies| plies.div_ceil(2));
        self.score.is_win() && length.is_some_and(|length| length <= moves)
    }
}

/// A move at the root, and what the iterations so far have found out about it.
#[derive(Clone)]
pub struct RootMove {
    pub line: Line,
    /// Higher for a better result in the tablebases. A move never outranks one with a higher rank.
    pub rank: i32,
    /// This iteration's score, unless another move was better.
    pub score: Option<Score>,
    /// Its scores so far, the recent ones counting most.
    pub average: Option<Score>,
    pub nodes: u64,
}

impl RootMove {
    pub fn new(mv: Move, rank: i32) -> Self {
        let line = Line {
            moves: vec![mv],
            score: Score::DRAW,
            bound: Bound::None,
            depth: 0,
            selective_depth: 0,
        };
        Self {
            line,
            rank,
            score: None,
            average: None,
            nodes: 0,
        }
    }

    pub fn mv(&self) -> Move {
        self.line.moves[0]
    }
}

#[derive(Default)]
pub struct RootState {
    /// Best first.
    pub moves: Vec<RootMove>,
    /// With several lines wanted, the one being searched. The moves before it are left out.
    pub pv_index: usize,
    /// The depth of this iteration.
    pub depth: Depth,
    /// The width of its aspiration window.
    pub window: i32,
    /// See [`mate_hunt`](super::mate_hunt).
    pub hunts_mate: bool,
    /// This iteration only orders the moves.
    pub ignores_fifty_moves: bool,
    pub proof: MateProof,
    /// What to answer if stopped now. Empty until depth 1 is done.
    pub answer: Vec<Line>,
}

impl RootState {
    pub fn new(moves: Vec<RootMove>) -> Self {
        Self {
            moves,
            ..Self::default()
        }
    }

    /// The best move so far for the line being searched.
    pub fn leader(&self) -> &RootMove {
        &self.moves[self.pv_index]
    }

    /// The sort is stable, so moves without a score keep their order from earlier iterations.
    pub fn sort(&mut self, range: std::ops::Range<usize>) {
        self.moves[range].sort_by_key(|root_move| Reverse((root_move.rank, root_move.score)));
    }

    /// Leaves only the order of the moves.
    pub fn forget_scores(&mut self) {
        self.moves
            .iter_mut()
            .for_each(|root_move| *root_move = RootMove::new(root_move.mv(), root_move.rank));
    }

    /// A finished iteration's lines become the answer. An earlier mate stays, if this iteration's pruning has missed it.
    pub fn adopt_iteration(&mut self, multi_pv: usize) {
        let lines: Vec<Line> = self
            .moves
            .iter()
            .take(multi_pv)
            .map(|root_move| root_move.line.clone())
            .collect();
        if let [old] = &mut self.answer[..]
            && old.is_whole_win()
            && lines[0].score < old.score
        {
            old.depth = self.depth;
        } else {
            self.answer = lines;
        }
    }

    /// Lets an unfinished iteration change the answer, so that it is always the best that is known.
    pub fn adopt_early(&mut self, line: Line) {
        let [answer] = &mut self.answer[..] else {
            return;
        };
        // A move that is still to be searched may avoid the loss.
        let is_early_loss = line.score.is_loss();
        let spoils_win = answer.score.is_win() && line.score < answer.score;
        // A bound has no whole line to the mate, even if its mate is shorter.
        let cuts_line = answer.is_whole_win() && line.bound != Bound::Exact;
        let hides_loss = answer.score.is_loss() && line.bound == Bound::Upper;
        if !(is_early_loss || spoils_win || cuts_line || hides_loss) {
            *answer = line;
        }
    }

    /// Puts the mate that has been proved first in the answer, unless the search has found it too.
    pub fn keep_proven_mate(&mut self) {
        let Some(mut mate) = self.proof.mate.clone() else {
            return;
        };
        mate.depth = mate.depth.max(self.depth);
        if self.answer[0].score >= mate.score && self.answer[0].bound == Bound::Exact {
            return;
        }
        let count = self.answer.len();
        self.answer.retain(|other| other.moves[0] != mate.moves[0]);
        self.answer.insert(0, mate);
        self.answer.truncate(count);
    }

    /// The move's entry, unless it leads an earlier line or the tablebases rank it lower.
    fn contender(&mut self, mv: Move) -> Option<&mut RootMove> {
        let rank = self.leader().rank;
        self.moves[self.pv_index..]
            .iter_mut()
            .find(|root_move| root_move.mv() == mv && root_move.rank == rank)
    }
}

/// Until a search has run this long, only finished iterations are reported.
pub const LONG_SEARCH: Duration = Duration::from_secs(3);

impl<C: Kernels> Searcher<'_, C> {
    /// Whether the move is to be searched for this line.
    pub(super) fn begin_root_move(&mut self, mv: Move, move_count: i32) -> bool {
        let wanted = self.root.contender(mv).is_some();
        if wanted && self.is_main() && self.job.signals.elapsed() > LONG_SEARCH {
            let number = self.root.pv_index + move_count as usize + 1;
            self.report(Report::CurrentMove {
                depth: self.root.depth,
                mv,
                number,
            });
        }
        wanted
    }

    pub(super) fn end_root_move(&mut self, node: &Node, mv: Move, score: Score, nodes: u64) {
        let depth = self.root.depth;
        let selective_depth = self.selective_depth;
        let Some(root_move) = self.root.contender(mv) else {
            return;
        };
        root_move.nodes += nodes;
        root_move.score = (node.move_count == 1 || score > node.alpha).then_some(score);
        if root_move.score.is_none() {
            return;
        }
        // A score outside the window comes with no whole line, so the old line stays if it still fits.
        let bound = Bound::of(score, node.alpha, node.beta);
        let old = &root_move.line.moves[1..];
        let new = self.stack.pv(1);
        let keeps_old = bound == Bound::Upper || (bound == Bound::Lower && old.starts_with(new));
        let continuation = if keeps_old { old } else { new };
        let moves = [&[mv], continuation].concat();
        root_move.line = Line {
            moves,
            score: score.clamp(node.alpha, node.beta),
            bound,
            depth,
            selective_depth,
        };
        let average = root_move.average.unwrap_or(score);
        root_move.average = Some(score.halfway_to(average));
        // That one move fails low says nothing yet about the position.
        if bound != Bound::Upper {
            let line = root_move.line.clone();
            if node.move_count > 1 && self.root.pv_index == 0 {
                self.progress.note_change_of_move();
            }
            self.root.adopt_early(line);
        }
    }

    /// The answer when a limit has cut even depth 1 short: each move by the evaluation after it, less what
    /// it leaves hanging.
    pub(super) fn guess(&mut self) -> Vec<Line> {
        let position = self.job.game.position();
        for index in 0..self.root.moves.len() {
            let mv = self.root.moves[index].mv();
            let child = position.play(mv);
            self.repetitions.push(&child);
            self.evaluator.push(&child);
            let score = if child.is_checkmate() {
                Score::mate_at(1)
            } else if child.count_moves() == 0 || self.is_draw(&child, 0) {
                self.draw_score(0)
            } else {
                -self.raw_eval(&child, endgame::score(&child)) - largest_victim(&child)
            };
            self.unmake_move();
            let line = Line {
                moves: vec![mv],
                score,
                bound: Bound::Exact,
                depth: 1,
                selective_depth: 1,
            };
            self.root.moves[index].score = Some(score);
            self.root.moves[index].line = line;
        }
        self.root.sort(0..self.root.moves.len());
        self.root.adopt_iteration(self.job.multi_pv);
        std::mem::take(&mut self.root.answer)
    }
}

/// The value of the largest piece that the side to move can capture with a gain.
fn largest_victim(position: &Position) -> i32 {
    let moves = position.legal_moves().into_iter();
    let winning = moves.filter(|&mv| position.see_at_least(mv, 1));
    let victims = winning.filter_map(|mv| position.victim(mv));
    victims.map(Role::value).max().unwrap_or(0)
}
