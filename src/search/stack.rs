//! The search stack: for the line from the root to the current node, what each ply leaves for those
//! below it.

use std::ops::{Index, IndexMut};

use arrayvec::ArrayVec;

use super::Depth;
use super::keys::PartialKeys;
use crate::chess::{Move, Position};
use crate::eval::{MAX_PLY, Score};

/// A move reduced to its piece and target square, which is what stays alike between positions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct PieceTo(u16);

impl PieceTo {
    pub const COUNT: usize = 12 * 64;
    /// For a null move, or none.
    pub const NONE: Self = Self(Self::COUNT as u16);

    #[inline(always)]
    pub fn of(position: &Position, mv: Move) -> Self {
        Self((position.mover(mv).index() * 64 + mv.to().index()) as u16)
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// A quiet move reduced to its side and squares, and to whether each square is attacked. Nf3-g1 is
/// poor as a rule, but may be good while a pawn attacks f3.
#[derive(Clone, Copy)]
pub struct ButterflyIndex(u16);

impl ButterflyIndex {
    pub const COUNT: usize = 8 * 64 * 64;

    #[inline(always)]
    pub fn of(position: &Position, mv: Move) -> Self {
        let leaves = position.threats().has(mv.from());
        let enters = position.threats().has(mv.to());
        // The moves of one piece lie side by side, and so share their cache lines.
        let origin = (position.side().index() * 2 + usize::from(leaves)) * 64 + mv.from().index();
        Self(((origin * 2 + usize::from(enters)) * 64 + mv.to().index()) as u16)
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        usize::from(self.0) % Self::COUNT
    }
}

/// An earlier move, as the continuation history knows it. Nxe5 calls for other answers than Ne5, so
/// captures have tables of their own, and so have moves out of check.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Context(u16);

impl Context {
    pub const COUNT: usize = 4 * PieceTo::COUNT;
    /// For a null move, or none. Its table stays zero.
    pub const NONE: Self = Self(Self::COUNT as u16);

    #[inline(always)]
    fn of(position: &Position, mv: Move) -> Self {
        let kind = 2 * usize::from(position.in_check()) + usize::from(position.is_noisy(mv));
        Self((kind * PieceTo::COUNT + PieceTo::of(position, mv).index()) as u16)
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// One ply of the line: its position, and the move being searched from there.
#[derive(Clone, Copy)]
pub struct Frame {
    pub keys: PartialKeys,
    /// The line so far is the start of the last principal variation. It is kept up only at PV nodes.
    pub follows_pv: bool,
    /// Corrected; none in check.
    pub static_eval: Option<Score>,
    /// None for a null move.
    pub played: Option<Move>,
    pub piece_to: PieceTo,
    pub context: Context,
    /// Set if the move is quiet.
    pub butterfly: Option<ButterflyIndex>,
    /// How many moves this node has tried, this one included.
    pub move_count: i32,
    /// The move's history score.
    pub history: i32,
    /// By how many plies the move is reduced.
    pub reduction: Depth,
    /// How many nodes at this ply have failed high under the same grandparent.
    pub cutoffs: i32,
    /// The quiet move that was last best in one of those nodes.
    pub killer: Option<Move>,
}

impl Frame {
    /// Whether the move being searched is a quiet one. A null move is not.
    #[inline(always)]
    pub fn is_quiet(&self) -> bool {
        self.butterfly.is_some()
    }
}

/// More than `MAX_PLY`, so that looking back past the root wraps round to frames that stay blank.
const FRAMES: usize = 256;

pub struct Stack {
    frames: [Frame; FRAMES],
    /// The [triangular PV table](https://www.chessprogramming.org/Triangular_PV-Table): for each ply, the
    /// best line from it so far.
    pvs: Vec<ArrayVec<Move, MAX_PLY>>,
}

impl Stack {
    pub fn new(root: &Position) -> Self {
        let blank = Frame {
            keys: PartialKeys::of(root),
            follows_pv: true,
            static_eval: None,
            played: None,
            piece_to: PieceTo::NONE,
            context: Context::NONE,
            butterfly: None,
            move_count: 0,
            history: 0,
            reduction: 0,
            cutoffs: 0,
            killer: None,
        };
        Self {
            frames: [blank; FRAMES],
            pvs: (0..=MAX_PLY).map(|_| ArrayVec::new()).collect(),
        }
    }

    /// Notes the move made from `position` at `ply`.
    #[inline(always)]
    pub fn play(&mut self, ply: usize, position: &Position, mv: Move) {
        let frame = &mut self[ply];
        frame.played = Some(mv);
        frame.piece_to = PieceTo::of(position, mv);
        frame.context = Context::of(position, mv);
        frame.butterfly = (!position.is_noisy(mv)).then(|| ButterflyIndex::of(position, mv));
        self[ply + 1].keys = self[ply].keys;
        self[ply + 1].keys.update(&position.changes(mv));
    }

    #[inline(always)]
    pub fn play_null(&mut self, ply: usize) {
        let frame = &mut self[ply];
        frame.played = None;
        frame.piece_to = PieceTo::NONE;
        frame.context = Context::NONE;
        frame.butterfly = None;
        self[ply + 1].keys = self[ply].keys;
    }

    #[inline(always)]
    pub fn back(&self, ply: usize, distance: usize) -> &Frame {
        &self[ply.wrapping_sub(distance)]
    }

    pub fn pv(&self, ply: usize) -> &[Move] {
        &self.pvs[ply]
    }

    #[inline(always)]
    pub fn clear_pv(&mut self, ply: usize) {
        self.pvs[ply].clear();
    }

    /// The PV at `ply` becomes `mv`, then the PV of the ply below.
    pub fn update_pv(&mut self, ply: usize, mv: Move) {
        let (upper, lower) = self.pvs.split_at_mut(ply + 1);
        upper[ply].clear();
        upper[ply].push(mv);
        upper[ply].extend(lower[0].iter().copied());
    }
}

impl Index<usize> for Stack {
    type Output = Frame;

    #[inline(always)]
    fn index(&self, ply: usize) -> &Frame {
        &self.frames[ply % FRAMES]
    }
}

impl IndexMut<usize> for Stack {
    #[inline(always)]
    fn index_mut(&mut self, ply: usize) -> &mut Frame {
        &mut self.frames[ply % FRAMES]
    }
}
