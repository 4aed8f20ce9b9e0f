//! The search of one node. Read `search_node` as the table of contents; its steps are in the files
//! next to this one.

use arrayvec::ArrayVec;

use super::extensions::Singularity;
use super::move_pruning::prunes_move;
use super::picker::MovePicker;
use super::transposition::{Bound, TtEntry};
use super::{Depth, Searcher, params as p};
use crate::chess::{Move, Position};
use crate::eval::{Kernels, MAX_PLY, Score};

/// What is known of a node before searching it. The search is compiled once for each
/// [node type](https://www.chessprogramming.org/Node_Types), so asking costs nothing.
pub trait NodeType {
    const ROOT: bool;
    /// The node has an open window, and may become part of the principal variation.
    const PV: bool;
}

pub struct Root;
pub struct Pv;
/// Searched with a null window, only to learn on which side of it the score lies.
pub struct NonPv;

impl NodeType for Root {
    const ROOT: bool = true;
    const PV: bool = true;
}

impl NodeType for Pv {
    const ROOT: bool = false;
    const PV: bool = true;
}

impl NodeType for NonPv {
    const ROOT: bool = false;
    const PV: bool = false;
}

/// What a parent asks of a search.
#[derive(Clone, Copy)]
pub struct Query {
    pub ply: usize,
    pub depth: Depth,
    /// The side to move can reach this score by another line, so anything less is of no interest.
    pub alpha: Score,
    /// The opponent can avoid this position if it is worth this much.
    pub beta: Score,
    /// The node is expected to fail high. A non-PV node that is not is an all-node.
    pub cut_node: bool,
    /// A move to leave out, to learn how good the others are.
    pub excluded: Option<Move>,
}

impl Query {
    #[inline(always)]
    pub fn window(ply: usize, depth: Depth, alpha: Score, beta: Score) -> Self {
        Self {
            ply,
            depth,
            alpha,
            beta,
            cut_node: false,
            excluded: None,
        }
    }

    /// A [null window](https://www.chessprogramming.org/Null_Window): is the score at least `beta`?
    #[inline(always)]
    pub fn null_window(ply: usize, depth: Depth, beta: Score, cut_node: bool) -> Self {
        Self {
            ply,
            depth,
            alpha: beta - 1,
            beta,
            cut_node,
            excluded: None,
        }
    }
}

/// A [`Query`], and what the steps have found so far.
pub struct Node<'a> {
    pub position: &'a Position,
    pub ply: usize,
    pub depth: Depth,
    pub alpha: Score,
    pub beta: Score,
    pub cut_node: bool,
    pub excluded: Option<Move>,
    /// The node lies on the last iteration's principal variation. The root's score rests on such
    /// nodes, so they are pruned and reduced less.
    pub follows_pv: bool,
    /// What the transposition table held. Its `pv` and `raw_eval` are brought up to date.
    pub tt: TtEntry,
    /// The NNUE's score, scaled and corrected. Like the next three, it means nothing in check.
    pub static_eval: Score,
    /// What the correction history added. A large one marks a position that is hard to judge.
    pub correction: i32,
    /// The static evaluation, or the table's score where that is known to be nearer the truth.
    pub estimate: Score,
    /// [Improving](https://www.chessprogramming.org/Improving): the static evaluation has risen since
    /// this side's last turn, so a fail high is the likelier.
    pub improving: bool,
    /// By how much it has risen.
    pub improvement: i32,
    /// The moves tried so far, the current one and pruned ones included.
    pub move_count: i32,
    /// By how much the other moves fell short in the singular test; 0 if they did not.
    pub singular_gap: i32,
    pub best_score: Score,
    /// The move that last raised alpha.
    pub best_move: Option<Move>,
}

impl<'a> Node<'a> {
    #[inline(always)]
    pub fn new(position: &'a Position, query: Query) -> Self {
        Self {
            position,
            ply: query.ply,
            depth: query.depth,
            alpha: query.alpha,
            beta: query.beta,
            cut_node: query.cut_node,
            excluded: query.excluded,
            follows_pv: false,
            tt: TtEntry::EMPTY,
            static_eval: Score::DRAW,
            correction: 0,
            estimate: Score::DRAW,
            improving: false,
            improvement: 0,
            move_count: 0,
            singular_gap: 0,
            best_score: -Score::INFINITE,
            best_move: None,
        }
    }

    #[inline(always)]
    pub fn bound(&self) -> Bound {
        match self.best_move {
            _ if self.best_score >= self.beta => Bound::Lower,
            Some(_) => Bound::Exact,
            None => Bound::Upper,
        }
    }
}

/// The moves that were searched and did not cut off, for the histories. Only the first 32 are kept.
pub type SearchedMoves = ArrayVec<Move, 32>;

impl<C: Kernels> Searcher<'_, C> {
    /// [Alpha-beta](https://www.chessprogramming.org/Alpha-Beta), in negamax form and fail-soft. One
    /// refutation is enough to drop a move, so with good ordering most of the tree is never seen.
    ///
    /// Returns the score of `position`, or a bound on it if that lies outside the query's window. Once
    /// the search has been stopped, the result means nothing.
    #[inline(always)]
    pub(super) fn search<T: NodeType>(&mut self, position: &Position, query: Query) -> Score {
        if query.depth <= 0 {
            return self.quiescence::<T>(position, query);
        }
        self.cpu.run(
            #[inline(always)]
            || self.search_node::<T>(Node::new(position, query)),
        )
    }

    #[inline(always)]
    fn search_node<T: NodeType>(&mut self, mut node: Node) -> Score {
        if let Some(score) = self.enter::<T>(&mut node) {
            return score;
        }
        if let Some(score) = self.tt_cutoff::<T>(&mut node) {
            self.update_history_at_tt_cutoff(&node);
            return score;
        }
        if let Some(score) = self.tablebase_cutoff::<T>(&node) {
            return score;
        }
        self.evaluate(&mut node);
        if let Some(their_loss) = self.loss_by_last_move(&node) {
            self.update_history_by_evaluation(node.ply, their_loss);
            node.depth += self.hindsight::<T>(&node, their_loss);
        }
        if let Some(score) = self.prune_node::<T>(&mut node) {
            return score;
        }

        let mut picker = MovePicker::new(node.tt.best_move);
        let mut searched = SearchedMoves::new();
        while let Some(mv) = picker.next(node.position, self.history, &self.stack, node.ply) {
            if Some(mv) == node.excluded {
                continue;
            }
            if T::ROOT && !self.begin_root_move(mv, node.move_count) {
                continue;
            }
            node.move_count += 1;
            let candidate = self.candidate(&node, mv);
            if !T::ROOT && prunes_move(&mut node, &candidate, &mut picker) {
                continue;
            }
            let extension = match self.singular_extension::<T>(&mut node, &candidate) {
                Singularity::Extend(plies) => plies,
                Singularity::MultiCut(score) => return score,
            };
            let nodes_before = self.nodes;
            let score = self.principal_variation_search::<T>(&node, &candidate, extension);
            if self.stopped {
                return Score::DRAW;
            }
            if T::ROOT {
                self.end_root_move(&node, mv, score, self.nodes - nodes_before);
            }
            if self.accept::<T>(&mut node, mv, score) {
                break;
            }
            searched.try_push(mv).ok();
        }

        if node.best_score == -Score::INFINITE {
            return self.score_without_moves(&node);
        }
        self.update_histories::<T>(&node, &searched);
        self.conclude::<T>(&mut node)
    }

    /// Ends the node at once if the rules, or the limits of the search, decide it.
    #[inline(always)]
    pub(super) fn enter<T: NodeType>(&mut self, node: &mut Node) -> Option<Score> {
        let position = node.position;
        let ply = node.ply;
        let grandchild = &mut self.stack[ply + 2];
        grandchild.cutoffs = 0;
        grandchild.killer = None;
        if T::PV {
            node.follows_pv = self.stack[ply].follows_pv;
            self.stack.clear_pv(ply);
            self.selective_depth = self.selective_depth.max(ply);
        }
        if T::ROOT {
            return None;
        }
        let draw = self.draw_score(ply);
        if self.should_stop() || self.is_draw(position, ply) || ply >= MAX_PLY {
            return Some(draw);
        }
        if node.alpha < draw && self.repetitions.is_upcoming(position, ply) {
            node.alpha = draw;
        }
        Self::mate_distance_pruning(node)
    }

    /// These are the rules of [`chess`](crate::chess), except that inside the search the second
    /// occurrence of a position is a draw already.
    #[inline(always)]
    pub(super) fn is_draw(&self, position: &Position, ply: usize) -> bool {
        let by_fifty_moves = position.is_fifty_move_draw() && !self.root.ignores_fifty_moves;
        by_fifty_moves || position.is_insufficient_material() || self.repetitions.has_occurred(ply)
    }

    /// [Contempt](https://www.chessprogramming.org/Contempt_Factor): if a draw counts as a small loss
    /// for the side at the root, that side plays on in level positions.
    #[inline(always)]
    pub(super) fn draw_score(&self, ply: usize) -> Score {
        let is_roots_side = ply.is_multiple_of(2);
        if is_roots_side {
            Score::DRAW - self.contempt
        } else {
            Score::DRAW + self.contempt
        }
    }

    /// [Mate distance pruning](https://www.chessprogramming.org/Mate_Distance_Pruning): no line from here
    /// can beat a mate that is already nearer the root.
    #[inline(always)]
    fn mate_distance_pruning(node: &mut Node) -> Option<Score> {
        node.alpha = node.alpha.max(-Score::mate_at(node.ply));
        node.beta = node.beta.min(Score::mate_at(node.ply + 1));
        (node.alpha >= node.beta).then_some(node.alpha)
    }

    /// A [transposition table](https://www.chessprogramming.org/Transposition_Table) cutoff: a position
    /// that was searched deeply enough before, by any order of moves, need not be again. PV nodes never
    /// take one, so that their lines are whole.
    #[inline(always)]
    pub(super) fn tt_cutoff<T: NodeType>(&mut self, node: &mut Node) -> Option<Score> {
        node.tt = self.job.tt.probe(node.position, node.ply);
        node.tt.pv |= T::PV;
        if T::ROOT {
            node.tt.best_move = Some(self.root.leader().mv());
        }
        if T::PV || node.excluded.is_some() {
            return None;
        }
        let tt = node.tt;
        let fails_high = tt.score >= node.beta;
        // A fail high needs one ply more, except in quiescence search.
        let is_deep_enough = tt.depth >= node.depth + Depth::from(fails_high && node.depth > 0);
        // The key knows the halfmove clock only roughly, so near fifty moves an entry may be out of date.
        let is_fresh = i32::from(node.position.halfmove_clock()) < p::tt_halfmove_limit();
        // If the entry contradicts the node's type, and searching is cheap, the node is searched again.
        let is_cheap = (1..=p::tt_prediction_depth()).contains(&node.depth);
        let is_doubted = is_cheap && node.cut_node != fails_high;
        let applies = is_fresh && !is_doubted && is_deep_enough;
        (applies && tt.decides(node.beta)).then_some(tt.score)
    }

    /// Takes in a move's score, and returns whether it is a
    /// [beta cutoff](https://www.chessprogramming.org/Beta-Cutoff): a refutation of the move before.
    #[inline(always)]
    pub(super) fn accept<T: NodeType>(&mut self, node: &mut Node, mv: Move, score: Score) -> bool {
        // When a root move fails high, no reply reaches alpha. The least bad is the one to ponder on.
        let is_least_bad = score > node.best_score && score <= node.alpha;
        if T::PV && node.ply == 1 && is_least_bad {
            self.stack.clear_pv(2);
            self.stack.update_pv(1, mv);
        }
        node.best_score = node.best_score.max(score);
        if score <= node.alpha {
            return false;
        }
        node.best_move = Some(mv);
        if T::PV {
            self.stack.update_pv(node.ply, mv);
        }
        if score >= node.beta {
            self.stack[node.ply].cutoffs += 1;
            return true;
        }
        node.alpha = score;
        // With one good move in hand, the rest are unlikely to matter.
        let depths = p::alpha_reduction_min_depth()..p::alpha_reduction_max_depth();
        if !T::ROOT && depths.contains(&node.depth) && !score.is_decisive() {
            node.depth -= 1;
        }
        false
    }

    /// Checkmate or stalemate, unless moves were left out.
    #[inline(always)]
    pub(super) fn score_without_moves(&self, node: &Node) -> Score {
        if node.excluded.is_some() {
            node.alpha
        } else if node.position.in_check() {
            -Score::mate_at(node.ply)
        } else {
            self.draw_score(node.ply)
        }
    }

    /// Stores the result, unless moves were left out of it.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn conclude<T: NodeType>(&mut self, node: &mut Node) -> Score {
        // A shallow search exaggerates by how much it fails high.
        if !T::ROOT && node.best_score > node.beta {
            node.best_score = node.best_score.towards(node.beta, 1, node.depth + 1);
        }
        let root_moves = self.root.moves.len() - self.root.pv_index;
        let is_partial_root = T::ROOT && root_moves < node.position.count_moves();
        if node.excluded.is_none() && !is_partial_root {
            self.store(
                node,
                node.depth,
                node.best_score,
                node.bound(),
                node.best_move,
            );
        }
        node.best_score
    }

    #[inline(always)]
    pub(super) fn store(
        &self,
        node: &Node,
        depth: Depth,
        score: Score,
        bound: Bound,
        best_move: Option<Move>,
    ) {
        self.job.tt.store(
            node.position,
            node.ply,
            TtEntry {
                best_move,
                score,
                bound,
                depth,
                ..node.tt
            },
        );
    }
}
