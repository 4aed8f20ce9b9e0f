//! What a thread remembers about evaluations that were wrong. Where the search has kept differing from
//! the network in positions that share some feature, it will probably differ again.

use bytemuck::Zeroable;

use super::history::{ARRIVALS, Tally};
use super::params as p;
use super::stack::Stack;
use crate::chess::{Bitboard, Color, Position};
use crate::cpu::prefetch;

const KEY_BITS: u32 = 14;
const KEYS: usize = 1 << KEY_BITS;

type Correction = Tally<1024>;

#[derive(Zeroable)]
pub struct Corrections {
    /// By White's pieces, Black's pieces, the pawns or the men under attack; then by the side to move.
    by_key: [[[Correction; 2]; KEYS]; 4],
    /// By the last two moves.
    by_moves: [[Correction; ARRIVALS + 1]; ARRIVALS + 1],
}

impl Corrections {
    /// What to add to the network's score.
    #[inline(always)]
    pub fn total(&mut self, position: &Position, stack: &Stack, ply: usize) -> i32 {
        let [white, black, pawns, attacked, moves] = self.entries(position, stack, ply);
        ((white.get() + black.get()) * p::correction_pieces()
            + pawns.get() * p::correction_pawn()
            + attacked.get() * p::correction_attacked()
            + moves.get() * p::correction_moves())
            / 1024
    }

    /// Starts fetching the corrections of a position that is about to be searched.
    #[inline(always)]
    pub fn prefetch(&mut self, position: &Position, stack: &Stack, ply: usize) {
        for correction in self.entries(position, stack, ply) {
            prefetch(correction);
        }
    }

    #[inline(always)]
    pub fn learn(&mut self, position: &Position, stack: &Stack, ply: usize, error: i32) {
        for correction in self.entries(position, stack, ply) {
            correction.add(error * p::correction_rate() / 256);
        }
    }

    #[inline(always)]
    fn entries(&mut self, position: &Position, stack: &Stack, ply: usize) -> [&mut Correction; 5] {
        let ([white, black, pawns, attacked], side) = (&mut self.by_key, position.side());
        [
            &mut white[position.piece_key(Color::White) as usize % KEYS][side.index()],
            &mut black[position.piece_key(Color::Black) as usize % KEYS][side.index()],
            &mut pawns[position.pawn_key() as usize % KEYS][side.index()],
            &mut attacked[key_of(position.threats() & position.color(side))][side.index()],
            &mut self.by_moves[stack.back(ply, 2).arrival.index()][stack.back(ply, 1).arrival.index()],
        ]
    }
}

/// Fibonacci hashing: the factor is 2⁶⁴ over the golden ratio.
#[inline(always)]
fn key_of(squares: Bitboard) -> usize {
    (squares.0.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - KEY_BITS)) as usize
}
