//! [Move ordering](https://www.chessprogramming.org/Move_Ordering): alpha-beta prunes most when the best move
//! comes first. Most nodes stop after a move or two, so generation is
//! [staged](https://www.chessprogramming.org/Move_Generation#Staged_move_generation): each kind of move is
//! made only when its turn comes, and nothing is sorted in advance.

use arrayvec::ArrayVec;

use super::history::History;
use super::stack::Stack;
use super::{params as p, when};
use crate::chess::movegen::kinds::{NOISY, QUIET};
use crate::chess::{Bitboard, MAX_MOVES, Move, MoveList, Position, Role, attacks};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    /// What was best here before, from the transposition table.
    HashMove,
    GenerateNoisy,
    GoodNoisy,
    GenerateQuiet,
    Quiet,
    BadNoisy,
}

pub struct MovePicker {
    stage: Stage,
    hash_move: Option<Move>,
    skips_quiets: bool,
    moves: MoveList,
    /// The priority of each of `moves`.
    priorities: ArrayVec<i32, MAX_MOVES>,
    /// Captures that lose material wait here until the quiet moves are done.
    bad_noisy: MoveList,
    next_bad_noisy: usize,
}

impl MovePicker {
    #[inline(always)]
    pub fn new(hash_move: Option<Move>) -> Self {
        Self {
            stage: Stage::HashMove,
            hash_move,
            skips_quiets: false,
            moves: MoveList::new(),
            priorities: ArrayVec::new(),
            bad_noisy: MoveList::new(),
            next_bad_noisy: 0,
        }
    }

    #[inline(always)]
    pub fn skip_quiets(&mut self) {
        self.skips_quiets = true;
    }

    /// Whether the last move was a capture that loses material.
    #[inline(always)]
    pub fn is_at_bad_noisy(&self) -> bool {
        self.stage == Stage::BadNoisy
    }

    /// Every move is legal, and none comes twice.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn next(
        &mut self,
        position: &Position,
        history: &History,
        stack: &Stack,
        ply: usize,
    ) -> Option<Move> {
        if self.stage == Stage::HashMove {
            self.stage = Stage::GenerateNoisy;
            if let Some(mv) = self.hash_move
                && (!self.skips_quiets || position.is_noisy(mv))
                && position.is_legal(mv)
            {
                return Some(mv);
            }
        }
        if self.stage == Stage::GenerateNoisy {
            self.stage = Stage::GoodNoisy;
            self.generate_noisy(position, history);
        }
        if self.stage == Stage::GoodNoisy {
            while let Some((mv, priority)) = self.take_best() {
                // The better a capture's history, the more material it may seem to lose.
                if position.see_at_least(mv, -priority / p::order_see()) {
                    return Some(mv);
                }
                self.bad_noisy.push(mv);
            }
            self.stage = Stage::GenerateQuiet;
        }
        if self.stage == Stage::GenerateQuiet && !self.skips_quiets {
            self.stage = Stage::Quiet;
            self.generate_quiet(position, history, stack, ply);
        }
        if self.stage == Stage::Quiet
            && !self.skips_quiets
            && let Some((mv, _)) = self.take_best()
        {
            return Some(mv);
        }
        self.stage = Stage::BadNoisy;
        self.next_bad_noisy += 1;
        self.bad_noisy.get(self.next_bad_noisy - 1).copied()
    }

    /// [MVV](https://www.chessprogramming.org/MVV-LVA), most valuable victim first. The capture history
    /// takes the place of the least valuable attacker.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn generate_noisy(&mut self, position: &Position, history: &History) {
        position.generate::<NOISY>(&mut self.moves);
        for &mv in &self.moves {
            let gain =
                position.victim(mv).map_or(0, Role::value) + mv.promotion().map_or(0, Role::value);
            let by_history = history.capture_score(position, mv) * p::order_capture_history() / 64;
            self.priorities.push(p::order_victim() * gain + by_history);
        }
    }

    /// By history, and by what the move does that a history cannot know: attacks that it makes,
    /// escapes from or walks into.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn generate_quiet(
        &mut self,
        position: &Position,
        history: &History,
        stack: &Stack,
        ply: usize,
    ) {
        let tables = history.quiet_tables(stack, ply);
        tables.prefetch(position.side());
        position.generate::<QUIET>(&mut self.moves);
        let checks = checking_squares(position);
        let dangers = dangerous_squares(position);
        let attacks = attacking_squares(position);
        let killer = stack[ply].killer;
        let shield = pawn_shield(position);
        for &mv in &self.moves {
            let role = position.mover(mv).role().index();
            self.priorities.push(
                tables.score(position, mv) + history.low_ply_score(position, ply, mv)
                    - when(shield.has(mv.from()), p::order_king_shield())
                    + when(dangers[role].has(mv.from()), p::order_escape())
                    - when(dangers[role].has(mv.to()), p::order_danger())
                    + when(checks[role].has(mv.to()), p::order_check())
                    + when(attacks[role].has(mv.to()), p::order_attack())
                    + when(Some(mv) == killer, p::order_killer()),
            );
        }
    }

    /// One step of a selection sort.
    #[inline(always)]
    fn take_best(&mut self) -> Option<(Move, i32)> {
        while !self.moves.is_empty() {
            // With each move's index in the low nine bits, the maximum also tells where the best
            // move is. The compiler can vectorise such a loop.
            let mut best = i32::MIN;
            for (index, &priority) in self.priorities.iter().enumerate() {
                best = best.max(priority << 9 | index as i32);
            }
            let index = best as usize & 511;
            let mv = self.moves.swap_remove(index);
            let priority = self.priorities.swap_remove(index);
            if Some(mv) != self.hash_move {
                return Some((mv, priority));
            }
        }
        None
    }
}

/// The pawns next to the side to move's king, while that is on its first rank.
#[inline(always)]
fn pawn_shield(position: &Position) -> Bitboard {
    let us = position.side();
    let king = position.king(us);
    if king.rank() == us.rank(0) {
        attacks::king(king) & position.pieces(us, Role::Pawn)
    } else {
        Bitboard::EMPTY
    }
}

/// For each role, the unattacked squares from which it would give check.
#[inline(always)]
fn checking_squares(position: &Position) -> [Bitboard; 6] {
    let them = !position.side();
    let safe = !position.threats();
    let king = position.king(them);
    let bishop = attacks::bishop(king, position.occupied()) & safe;
    let rook = attacks::rook(king, position.occupied()) & safe;
    [
        attacks::pawns(them, king.bit()),
        attacks::knight(king) & safe,
        bishop,
        rook,
        bishop | rook,
        Bitboard::EMPTY,
    ]
}

/// For each role, the unattacked squares from which it would attack a more valuable piece.
#[inline(always)]
fn attacking_squares(position: &Position) -> [Bitboard; 6] {
    let them = !position.side();
    let occupied = position.occupied();
    let safe = !position.threats();
    let mut knight = Bitboard::EMPTY;
    let mut bishop = Bitboard::EMPTY;
    let mut rook = Bitboard::EMPTY;
    for square in position.pieces(them, Role::Rook) {
        knight |= attacks::knight(square);
        bishop |= attacks::bishop(square, occupied);
    }
    for square in position.pieces(them, Role::Queen) {
        knight |= attacks::knight(square);
        rook |= attacks::rook(square, occupied);
    }
    let pawn = attacks::pawns(them, position.color(them) & !position.role(Role::Pawn));
    [
        pawn & safe,
        knight & safe,
        bishop & safe,
        rook & safe,
        Bitboard::EMPTY,
        Bitboard::EMPTY,
    ]
}

/// For each role, the squares where a cheaper piece would attack it.
#[inline(always)]
fn dangerous_squares(position: &Position) -> [Bitboard; 6] {
    let them = !position.side();
    let occupied = position.occupied();
    let by_pawns = attacks::pawns(them, position.pieces(them, Role::Pawn));
    let mut by_minors = by_pawns;
    for square in position.pieces(them, Role::Knight) {
        by_minors |= attacks::knight(square);
    }
    for square in position.pieces(them, Role::Bishop) {
        by_minors |= attacks::bishop(square, occupied);
    }
    let mut by_rooks = by_minors;
    for square in position.pieces(them, Role::Rook) {
        by_rooks |= attacks::rook(square, occupied);
    }
    [
        Bitboard::EMPTY,
        by_pawns,
        by_pawns,
        by_minors,
        by_rooks,
        Bitboard::EMPTY,
    ]
}
