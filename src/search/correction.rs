//! [Correction history](https://www.chessprogramming.org/Static_Evaluation_Correction_History): where the
//! search has kept differing from the evaluation in positions that share some feature, it will probably
//! differ again. So that difference is learned, and added in advance.

use std::sync::atomic::AtomicI16;
use std::sync::atomic::Ordering::Relaxed;

use bytemuck::Zeroable;

use super::history::with_gravity;
use super::keys::clock_key;
use super::params as p;
use super::stack::{PieceTo, Stack};
use crate::chess::{Bitboard, Color, Position};
use crate::cpu::prefetch;

const KEY_BITS: u32 = 14;
const KEYS: usize = 1 << KEY_BITS;

/// Threads share it without a lock. One's update may overwrite another's, which only loses a sample.
#[derive(Zeroable)]
struct Correction(AtomicI16);

impl Correction {
    #[inline(always)]
    fn get(&self) -> i32 {
        self.0.load(Relaxed).into()
    }

    #[inline(always)]
    fn update(&self, bonus: i32) {
        let old = self.get();
        self.0.store(with_gravity::<1024>(old, bonus, old), Relaxed);
    }
}

/// How the evaluation errs is the same for every thread, so several fill one of these, and it learns faster.
#[derive(Zeroable)]
pub struct CorrectionHistory {
    /// By White's pieces, Black's pieces, the pawns or the pieces under attack; then by the side to move.
    by_key: [[[Correction; 2]; KEYS]; 4],
    /// By the second last move or the fourth last, and by the last.
    continuation: [[[Correction; PieceTo::COUNT + 1]; PieceTo::COUNT + 1]; 2],
}

impl CorrectionHistory {
    /// The threads form this many teams, each with its own table. With only one table, their trees
    /// would grow too much alike.
    pub const TEAMS: usize = 2;

    /// What to add to the evaluation.
    #[inline(always)]
    pub fn total(&self, position: &Position, stack: &Stack, ply: usize) -> i32 {
        let [white, black, pawns, threats, two_back, four_back] =
            self.entries(position, stack, ply);
        ((white.get() + black.get()) * p::correction_non_pawn()
            + pawns.get() * p::correction_pawn()
            + threats.get() * p::correction_threats()
            + two_back.get() * p::correction_continuation()
            + four_back.get() * p::correction_continuation_4())
            / 1024
    }

    /// Starts fetching the corrections of a position that is about to be searched.
    #[inline(always)]
    pub fn prefetch(&self, position: &Position, stack: &Stack, ply: usize) {
        for correction in self.entries(position, stack, ply) {
            prefetch(correction);
        }
    }

    /// `error` is by how much the search beat the corrected evaluation, times its depth.
    #[inline(always)]
    pub fn update(&self, position: &Position, stack: &Stack, ply: usize, error: i32) {
        for correction in self.entries(position, stack, ply) {
            correction.update(error * p::correction_rate() / 256);
        }
    }

    #[inline(always)]
    fn entries(&self, position: &Position, stack: &Stack, ply: usize) -> [&Correction; 6] {
        let [white, black, pawns, threats] = &self.by_key;
        let side = position.side();
        let keys = &stack[ply].keys;
        let [two_back, four_back] = &self.continuation;
        let earlier = |back| stack.back(ply, back).piece_to.index();
        // The evaluation errs differently after a long run of moves with no capture or pawn move.
        let index = |key: u64| (key ^ clock_key(position.halfmove_clock())) as usize % KEYS;
        [
            &white[index(keys.non_pawns(Color::White))][side.index()],
            &black[index(keys.non_pawns(Color::Black))][side.index()],
            &pawns[index(keys.pawns())][side.index()],
            &threats[key_of(position.threats() & position.color(side))][side.index()],
            &two_back[earlier(2)][earlier(1)],
            &four_back[earlier(4)][earlier(1)],
        ]
    }
}

/// Fibonacci hashing: the factor is 2⁶⁴ over the golden ratio.
#[inline(always)]
fn key_of(squares: Bitboard) -> usize {
    (squares.0.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - KEY_BITS)) as usize
}
