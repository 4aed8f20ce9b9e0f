//! Finds the features in which two boards differ.
//!
//! That one step has three uses:
//!
//! - between a position and its parent, it gives an incremental update;
//! - between a position and an entry of the refresh table, a refresh;
//! - between a position and the empty board, all active features.
//!
//! The CPU often mispredicts the end of a short loop, which costs more than the loop's work. So
//! there are few loops here, and few nested ones.

use super::features::{Feature, Perspective};
use super::placement::Placement;
use super::shape::Shape;
use super::tactics::{Tactic, Tactics, tactics};
use crate::chess::{Bitboard, Color, Role, Square};

/// The longest list: 32 pieces, each with every tactic, and the pairs of 30 pawns. A pawn is in 17
/// pairs at most, and a pair has two pawns.
const MAX_ACTIVE: usize = 32 + 32 * Tactic::COUNT + 30 * 17 / 2;

/// Each file with its neighbours.
const THREE_FILES: [Bitboard; 8] = {
    let mut table = [Bitboard::EMPTY; 8];
    let mut file = 0;
    while file < 8 {
        let own = Bitboard::file(file);
        table[file as usize] = Bitboard(own.0 | own.west().0 | own.east().0);
        file += 1;
    }
    table
};

/// A board, with all that is needed to compare its features with another's.
#[derive(Clone, Copy)]
pub(super) struct Snapshot {
    pub board: Placement,
    /// Empty if the network has no features for them.
    tactics: Tactics,
    /// White's, then Black's.
    pub perspectives: [Perspective; 2],
}

impl Snapshot {
    pub const EMPTY: Self = Self {
        board: Placement::EMPTY,
        tactics: [Bitboard::EMPTY; _],
        perspectives: [Perspective::new(1, Color::White, Square::new(0)); 2],
    };

    /// Works out the perspectives and the tactics of a new `board`.
    #[inline(always)]
    pub fn update_from_board(&mut self, shape: Shape) {
        self.perspectives = Perspective::both(shape.king_buckets, &self.board);
        if shape.tactics {
            self.tactics = tactics(&self.board);
        }
    }
}

/// The features that only the first of two boards has, and those that only the second has, for each side.
pub struct Difference {
    /// By board, then side. Rounding their room up to a power of two makes an index cheap to bound.
    lists: [[Feature; MAX_ACTIVE.next_power_of_two()]; 4],
    /// 16 bits for each list. One integer stays in a register. In an array, each push would wait
    /// for the one before to reach memory.
    lengths: u64,
}

impl Default for Difference {
    fn default() -> Self {
        Self {
            lists: [[0; _]; 4],
            lengths: 0,
        }
    }
}

impl Difference {
    /// Those that a side loses on the way from the first board to the second.
    #[inline(always)]
    pub(super) fn removed(&self, side: usize) -> &[Feature] {
        &self.lists[side][..self.length(side)]
    }

    /// Those that it gains.
    #[inline(always)]
    pub(super) fn added(&self, side: usize) -> &[Feature] {
        &self.lists[2 + side][..self.length(2 + side)]
    }

    #[inline(always)]
    fn length(&self, list: usize) -> usize {
        (self.lengths >> (16 * list)) as usize % self.lists[list].len()
    }

    /// `which` is 0 for the first board and 1 for the second. An unwanted feature is written too,
    /// but not counted, which needs no branch.
    #[inline(always)]
    fn push_if(&mut self, wanted: bool, which: usize, side: usize, feature: Feature) {
        let list = 2 * which + side;
        self.lists[list][self.length(list)] = feature;
        self.lengths += u64::from(wanted) << (16 * list);
    }

    /// All of a board's active features: White's, then Black's.
    #[inline(always)]
    pub fn active(&mut self, shape: Shape, board: &Placement) -> [&[Feature]; 2] {
        let mut snapshot = Snapshot {
            board: *board,
            ..Snapshot::EMPTY
        };
        snapshot.update_from_board(shape);
        self.find(shape, [&Snapshot::EMPTY, &snapshot]);
        [self.added(0), self.added(1)]
    }

    /// The features of both boards are numbered from the second one's perspectives.
    #[inline(always)]
    pub(super) fn find(&mut self, shape: Shape, snapshots @ [from, to]: [&Snapshot; 2]) {
        self.lengths = 0;
        let changed = from.board.differences(&to.board);
        for square in changed {
            for (which, Snapshot { board, .. }) in snapshots.into_iter().enumerate() {
                for (side, perspective) in to.perspectives.into_iter().enumerate() {
                    let feature = perspective.piece_feature(board.piece_on(square));
                    self.push_if(board.occupied().has(square), which, side, feature);
                }
            }
        }
        if shape.tactics {
            self.find_tactics(shape.piece_features() as Feature, snapshots, changed);
        }
        let pawns = from.board.role(Role::Pawn) | to.board.role(Role::Pawn);
        if shape.pawn_pairs && (changed & pawns).any() {
            self.find_pawn_pairs(shape.first_pawn_pair() as Feature, snapshots, changed);
        }
    }

    /// A tactical feature differs if only one board has it on that square, or if the piece there differs.
    #[inline(always)]
    fn find_tactics(
        &mut self,
        first_feature: Feature,
        snapshots @ [from, to]: [&Snapshot; 2],
        changed: Bitboard,
    ) {
        // The squares to list, at `16 * board + tactic`.
        let mut targets = [Bitboard::EMPTY; 2 * 16];
        // A bit for each of those sets that is not empty.
        let mut unfinished = 0u32;
        let mut count = 0;
        for (first, own, other) in [(0, from, to), (16, to, from)] {
            for tactic in 0..Tactic::COUNT {
                let set = own.tactics[tactic] & (!other.tactics[tactic] | changed);
                targets[first + tactic] = set;
                unfinished |= u32::from(set.any()) << (first + tactic);
                count += set.len();
            }
        }
        // One flat loop takes a square at a time from the first unfinished set.
        for _ in 0..count {
            let set = unfinished.trailing_zeros() as usize % 32;
            let which = set / 16;
            let tactic = set % 16;
            let target @ (piece, _) = snapshots[which].board.piece_on(targets[set].first());
            targets[set].0 &= targets[set].0 - 1;
            unfinished ^= u32::from(targets[set].is_empty()) << set;
            let side = piece.color().index();
            let feature = to.perspectives[side].tactical_feature(tactic, target);
            self.push_if(true, which, side, first_feature + feature);
        }
    }

    /// A pair differs if either of its pawns does.
    #[inline(always)]
    fn find_pawn_pairs(
        &mut self,
        first: Feature,
        snapshots @ [_, to]: [&Snapshot; 2],
        changed: Bitboard,
    ) {
        for (which, Snapshot { board, .. }) in snapshots.into_iter().enumerate() {
            let mut unpaired = board.role(Role::Pawn);
            for square in changed & unpaired {
                unpaired ^= square.bit();
                for other in THREE_FILES[usize::from(square.file())] & unpaired {
                    for (side, perspective) in to.perspectives.into_iter().enumerate() {
                        let pair =
                            perspective.pawn_pair(board.piece_on(square), board.piece_on(other));
                        self.push_if(true, which, side, first + pair);
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::{Position, Variant};
    use crate::eval::features::TACTICAL_FEATURES;

    /// The tactics and pawn pairs, counted from the first tactic.
    fn relations(fen: &str, color: Color) -> Vec<usize> {
        let board = Placement::of(&Position::from_fen(fen, Variant::Standard).unwrap());
        let mut found: Vec<usize> = Difference::default().active(Shape::LARGEST, &board)
            [color.index()]
        .iter()
        .filter_map(|&feature| usize::from(feature).checked_sub(Shape::LARGEST.piece_features()))
        .collect();
        found.sort_unstable();
        found
    }

    #[test]
    fn a_side_sees_the_tactics_on_its_own_pieces_and_each_once() {
        // Both rooks hit the knight.
        let fen = "1k6/pp6/8/R2n3R/8/2P5/8/K7 w - -";
        let tactic = |tactic: Tactic, target: Role, square| {
            (tactic as usize * 6 + target.index()) * 64 + square
        };
        assert_eq!(
            relations(fen, Color::White)[..2],
            [
                tactic(Tactic::Knight, Role::Pawn, 18),
                tactic(Tactic::Hanging, Role::Pawn, 18)
            ]
        );
        // Black sees itself as White.
        assert_eq!(
            relations(fen, Color::Black)[..4],
            [
                tactic(Tactic::Rook, Role::Pawn, 8),
                tactic(Tactic::Rook, Role::Knight, 27),
                tactic(Tactic::Rook, Role::King, 1),
                tactic(Tactic::Hanging, Role::Knight, 27)
            ]
        );
    }

    #[test]
    fn pawns_pair_on_the_same_and_on_neighbouring_files() {
        let mut pairs = relations(&Position::start().to_fen(), Color::White);
        pairs.retain(|&relation| relation >= TACTICAL_FEATURES);
        pairs.dedup();
        assert_eq!(pairs.len(), 8 + 7 * 4);
    }

    #[test]
    fn a_board_looks_the_same_with_the_colours_swapped_or_the_files_mirrored() {
        let seen = relations(
            "r1b2rk1/pp2qppp/2n1p3/3pP3/3P4/P1PB1N2/5PPP/R2QK2R w - -",
            Color::White,
        );
        assert_eq!(
            seen,
            relations(
                "r2qk2r/5ppp/p1pb1n2/3p4/3Pp3/2N1P3/PP2QPPP/R1B2RK1 b - -",
                Color::Black
            )
        );
        assert_eq!(
            seen,
            relations(
                "1kr2b1r/pppq2pp/3p1n2/3Pp3/4P3/2N1BP1P/PPP5/R2KQ2R w - -",
                Color::White
            )
        );
    }
}
