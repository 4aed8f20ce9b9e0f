//! Forward pruning of single moves: skipping those that are very unlikely to be best.

use super::candidate::Candidate;
use super::node::Node;
use super::picker::MovePicker;
use super::pruning::non_pawn_pieces;
use super::{Depth, PLY, params as p};
use crate::chess::{Move, Position, Role, attacks};
use crate::eval::Score;

/// Nothing is pruned until some move avoids a forced loss, so that every mate reported is real.
#[cfg_attr(target_family = "wasm", inline(never))]
#[cfg_attr(not(target_family = "wasm"), inline(always))]
pub fn prunes_move(node: &mut Node, candidate: &Candidate, picker: &mut MovePicker) -> bool {
    if node.best_score.is_loss() || non_pawn_pieces(node.position).is_empty() {
        return false;
    }
    let checks = gives_check(node.position, candidate.mv);
    if !checks && late_move_pruning(node) {
        picker.skip_quiets();
    }
    if checks {
        return noisy_see_pruning(node, candidate);
    }
    // The depth that the move is likely to get, in 1024ths of a ply.
    let full_depth = (node.depth + Depth::from(node.tt.pv)) * PLY;
    let reduced = full_depth - candidate.base_reduction - p::pruning_reduction();
    if candidate.noisy {
        return capture_futility_pruning(node, candidate, reduced.max(0))
            || bad_capture_pruning(node, picker)
            || noisy_see_pruning(node, candidate);
    }
    if node.follows_pv {
        return false;
    }
    let for_history = candidate.history * PLY / p::history_per_depth();
    let reduced = (reduced + for_history).max(0);
    history_pruning(node, candidate)
        || futility_pruning(node, reduced)
        || quiet_see_pruning(node, candidate, reduced)
}

/// [Late move pruning](https://www.chessprogramming.org/Futility_Pruning#MoveCountBasedPruning):
/// with good ordering, a quiet move this far down the list is hardly ever best.
#[inline(always)]
fn late_move_pruning(node: &Node) -> bool {
    let full_rise = p::late_move_improvement();
    let rise = if node.position.in_check() {
        0
    } else if node.static_eval >= node.beta {
        full_rise
    } else {
        (node.improvement + p::late_move_head_start()).clamp(0, full_rise)
    };
    // With no rise in the evaluation, half of these moves are tried. With a full one, all are.
    let most_moves = p::late_move_base() + node.depth * node.depth;
    node.move_count >= most_moves * (full_rise + rise) / (2 * full_rise)
}

/// [History pruning](https://www.chessprogramming.org/History_Leaf_Pruning): a quiet move that has kept
/// failing in similar positions will fail here too.
#[inline(always)]
fn history_pruning(node: &Node, candidate: &Candidate) -> bool {
    candidate.history < -p::history_pruning() * node.depth
}

/// [Futility pruning](https://www.chessprogramming.org/Futility_Pruning): near the leaves, a quiet move
/// cannot make up a large deficit. The most that it might reach stands in for its score.
#[inline(always)]
fn futility_pruning(node: &mut Node, reduced: i32) -> bool {
    let doubt = node.correction.abs() * p::futility_correction() / 64;
    let margin = doubt + p::futility_base() + p::futility_per_depth() * reduced / PLY;
    let hope = node.static_eval + margin;
    let applies = reduced < p::futility_depth() * PLY && !node.position.in_check();
    let futile = applies && hope <= node.alpha;
    if futile {
        node.best_score = node.best_score.max(hope);
    }
    futile
}

/// [Futility pruning](https://www.chessprogramming.org/Futility_Pruning) of captures: even the piece that
/// it wins leaves the score short of alpha.
#[inline(always)]
fn capture_futility_pruning(node: &Node, candidate: &Candidate, reduced: i32) -> bool {
    let position = node.position;
    let is_shallow = reduced < p::capture_futility_depth() * PLY;
    if !is_shallow || position.in_check() || candidate.mv.promotion().is_some() {
        return false;
    }
    let margin = p::capture_futility_base()
        + p::capture_futility_per_depth() * reduced / PLY
        + candidate.history / p::capture_futility_history();
    node.static_eval + margin + capture_gain(position, candidate.mv) <= node.alpha
}

/// [Futility pruning](https://www.chessprogramming.org/Futility_Pruning) of losing captures: whatever they
/// take, they do not keep it, so far below alpha they are as futile as quiet moves.
#[inline(always)]
fn bad_capture_pruning(node: &Node, picker: &MovePicker) -> bool {
    let hope = node.static_eval + p::bad_capture_base() + p::bad_capture_per_depth() * node.depth;
    let applies = node.depth < p::bad_capture_depth() && !node.position.in_check();
    picker.is_at_bad_noisy() && applies && hope <= node.alpha
}

/// [SEE pruning](https://www.chessprogramming.org/Static_Exchange_Evaluation) of quiet moves: one that
/// hangs material needs depth to show anything for it. In check there may be nothing better.
#[inline(always)]
fn quiet_see_pruning(node: &Node, candidate: &Candidate, reduced: i32) -> bool {
    // It grows with the square of the depth.
    let allowed_loss = p::see_quiet() * reduced / PLY * reduced / PLY;
    !node.position.in_check() && !node.position.see_at_least(candidate.mv, -allowed_loss)
}

/// [SEE pruning](https://www.chessprogramming.org/Static_Exchange_Evaluation) of captures and checks. They
/// are more often sound sacrifices, so they may lose more.
#[inline(always)]
fn noisy_see_pruning(node: &Node, candidate: &Candidate) -> bool {
    // A side that is losing may be giving its last piece away for stalemate.
    let desperate = node.alpha < Score::DRAW && !non_pawn_pieces(node.position).several();
    let threshold = -p::see_noisy() * node.depth - candidate.history / p::see_noisy_history();
    !desperate && !node.position.see_at_least(candidate.mv, threshold.min(0))
}

/// What a capture may add to the evaluation. Its units are smaller than those of SEE.
#[inline(always)]
pub fn capture_gain(position: &Position, mv: Move) -> i32 {
    position.victim(mv).map_or(0, Role::value) * p::capture_gain() / 64
}

/// Whether the piece moved attacks the king. A discovered check goes unnoticed.
#[inline(always)]
pub fn gives_check(position: &Position, mv: Move) -> bool {
    let king = position.king(!position.side());
    attacks::hits(position.mover(mv), mv.to(), king, position.occupied())
}
