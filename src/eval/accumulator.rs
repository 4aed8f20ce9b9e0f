//! Keeps the feature transformer's output up to date along the line being searched.
//!
//! An accumulator is the sum of the rows of all active features. A move changes few of those, so each
//! accumulator follows from the one before: an
//! [incremental update](https://www.chessprogramming.org/Incremental_Updates). The updates are lazy: they
//! wait until a score is needed, since many nodes get theirs from the transposition table.

use super::blocks::{BLOCK_COLUMNS, ProductBlock};
use super::difference::{Difference, Snapshot};
use super::kernels::MAX_PRODUCTS;
use super::placement::Placement;
use super::refresh::RefreshTable;
use super::rows::SumTile;
use super::{Kernels, MAX_PLY, Network, Score};
use crate::chess::{Color, Position};
use crate::cpu::{Isa, with_cpu};

/// Room for the pairwise products, kept between calls so that it need not be cleared for each.
type Products = [ProductBlock; MAX_PRODUCTS / BLOCK_COLUMNS];

/// Whether a ply has its accumulators.
#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Ready,
    Waiting,
    /// It is waiting too, but will never be asked for a score.
    InCheck,
}

/// One thread's stack of accumulators. Each ply has its own, so taking a move back costs nothing: the
/// earlier ply's are still there.
pub struct Evaluator {
    /// By ply, then side, then tile.
    accumulators: Vec<SumTile>,
    /// By ply, like the next.
    boards: Vec<Snapshot>,
    states: [State; MAX_PLY + 1],
    /// The ply at the end of the line.
    top: usize,
    refresh_table: RefreshTable,
    difference: Difference,
    products: Box<Products>,
}

impl Evaluator {
    /// Every later call must be given the same network.
    pub fn new(network: &Network) -> Self {
        Self {
            accumulators: bytemuck::zeroed_vec((MAX_PLY + 1) * 2 * network.shape().tiles()),
            boards: vec![Snapshot::EMPTY; MAX_PLY + 1],
            top: 0,
            states: [State::Ready; _],
            refresh_table: RefreshTable::new(network),
            difference: Difference::default(),
            products: bytemuck::zeroed_box(),
        }
    }

    /// Starts a new line at `root`, and returns its score.
    pub fn restart(&mut self, network: &Network, root: &Position) -> Score {
        self.top = 0;
        self.boards[0].board = Placement::of(root);
        self.boards[0].update_from_board(network.shape());
        let accumulators = self.accumulators.chunks_mut(network.shape().tiles());
        let board = &self.boards[0];
        with_cpu!(Isa::chosen(), cpu => {
            for (side, accumulator) in accumulators.take(2).enumerate() {
                self.refresh_table.refresh(cpu, network, board, side, accumulator);
            }
            self.evaluate(cpu, network, root)
        })
    }

    /// Follows a move. A null move needs no step, since accumulators belong to colours.
    #[inline(always)]
    pub fn push(&mut self, child: &Position) {
        self.top += 1;
        self.boards[self.top].board = Placement::of(child);
        self.states[self.top] = if child.in_check() {
            State::InCheck
        } else {
            State::Waiting
        };
    }

    /// Takes the last move back.
    #[inline(always)]
    pub fn pop(&mut self) {
        self.top -= 1;
    }

    /// The score of `position`, which is the end of the line.
    #[inline(always)]
    pub fn evaluate(&mut self, cpu: impl Kernels, network: &Network, position: &Position) -> Score {
        cpu.run(
            #[inline(always)]
            || {
                self.catch_up(cpu, network);
                let tiles = network.shape().tiles();
                // The accumulators belong to colours, so that each follows from its parent. Putting the side
                // to move's first is how the network learns whose turn it is.
                let (white, black) =
                    self.accumulators[2 * self.top * tiles..][..2 * tiles].split_at(tiles);
                let (ours, theirs) = if position.side() == Color::White {
                    (white, black)
                } else {
                    (black, white)
                };
                network.score(
                    cpu,
                    position,
                    [ours.as_flattened(), theirs.as_flattened()],
                    &mut *self.products,
                )
            },
        )
    }

    /// Brings the end of the line up to date. So are most plies on the way, since their other children
    /// will start from them.
    #[inline(always)]
    fn catch_up(&mut self, cpu: impl Kernels, network: &Network) {
        let mut ready = self.top;
        while self.states[ready] != State::Ready {
            ready -= 1;
        }
        for ply in ready + 1..self.top + 1 {
            if ply == self.top || !self.is_fleeting(ply) {
                self.update(cpu, network, ready, ply);
                ready = ply;
            }
        }
    }

    /// Whether a ply is better passed over. A position in check has few children. And if the next move
    /// takes the piece that has just moved, much of the two updates would cancel out.
    #[inline(always)]
    fn is_fleeting(&self, ply: usize) -> bool {
        let board = &self.boards[ply].board;
        let by_last_move = board.differences(&self.boards[ply - 1].board);
        let by_next_move = board.differences(&self.boards[ply + 1].board);
        self.states[ply] == State::InCheck || (by_last_move & by_next_move).any()
    }

    /// Makes a ply's accumulators from those of an `earlier` one.
    #[inline(always)]
    fn update(&mut self, cpu: impl Kernels, network: &Network, earlier: usize, ply: usize) {
        let shape = network.shape();
        let tiles = shape.tiles();
        self.states[ply] = State::Ready;
        self.boards[ply].update_from_board(shape);
        let parent = &self.boards[earlier];
        let child = &self.boards[ply];
        self.difference.find(shape, [parent, child]);
        let (before, after) = self.accumulators.split_at_mut(2 * ply * tiles);
        let before = &before[2 * earlier * tiles..];
        for side in 0..2 {
            let before = &before[side * tiles..];
            let after = &mut after[side * tiles..][..tiles];
            // A king that enters another bucket renumbers all the pieces, so the parent is of no use.
            if child.perspectives[side] != parent.perspectives[side] {
                self.refresh_table.refresh(cpu, network, child, side, after);
                continue;
            }
            for (tile, (after, before)) in after.iter_mut().zip(before).enumerate() {
                *after = self.difference.apply(network, side, tile, *before);
            }
        }
    }

    /// Asserts that the incremental accumulators and score are those of a full recount.
    #[cfg(any(test, fuzzing))]
    pub(super) fn verify(&mut self, isa: Isa, network: &Network, position: &Position) {
        let score = with_cpu!(isa, cpu => self.evaluate(cpu, network, position));
        let fen = position.to_fen();
        let fresh = Color::ALL.map(|color| network.accumulate(&Placement::of(position), color));
        let fresh = fresh.map(|sums| super::blocks::SumBlock::split(&sums));
        let tiles = 2 * network.shape().tiles();
        let kept = self.accumulators[self.top * tiles..][..tiles].as_flattened();
        assert!(kept == fresh.concat(), "{fen}");
        let fresh = [position.side(), !position.side()].map(|color| &fresh[color.index()][..]);
        let recounted = network.score(crate::cpu::Portable, position, fresh, &mut *self.products);
        assert_eq!(score, recounted, "{fen}");
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::seq::IndexedRandom;
    use rand::{Rng, SeedableRng};

    use super::*;
    use crate::chess::Game;
    use crate::eval::shape::Shape;

    /// Random games with take-backs, which castle, promote and capture en passant whenever they can.
    fn verify_along_games(network: &Network, rng: &mut StdRng) {
        let mut evaluator = Evaluator::new(network);
        for isa in Isa::available().flat_map(|isa| [isa; 12]) {
            let mut game = Game::new(Position::chess960(rng.random(), rng.random()));
            evaluator.restart(network, game.position());
            while game.moves().len() < MAX_PLY && game.outcome().is_none() {
                let moves = game.position().legal_moves();
                let mv = *moves
                    .iter()
                    .find(|mv| !mv.is_plain())
                    .or(moves.choose(rng))
                    .unwrap();
                game.play(mv);
                evaluator.push(game.position());
                while rng.random_bool(0.2) && game.undo().is_some() {
                    evaluator.pop();
                }
                if rng.random_bool(0.5) {
                    evaluator.verify(isa, network, game.position());
                }
            }
        }
    }

    #[test]
    fn incremental_updates_equal_a_full_recount_for_every_shape_and_instruction_set() {
        let mut rng = StdRng::seed_from_u64(2);
        verify_along_games(&Network::embedded().unwrap(), &mut rng);
        // A prime length, so that no two rows are alike.
        let pattern: Vec<u8> = (0..65_521).map(|_| rng.random()).collect();
        let plain = Shape::plain(128);
        let full = Shape {
            width: 384,
            ..Shape::LARGEST
        };
        for shape in [
            Shape {
                tactics: true,
                king_buckets: 1,
                ..plain
            },
            Shape {
                pawn_pairs: true,
                king_buckets: 4,
                ..plain
            },
            full,
        ] {
            verify_along_games(&Network::patterned(shape, &pattern).0, &mut rng);
        }
    }
}
