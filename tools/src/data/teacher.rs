//! The teacher: one of Stockfish's CC0 networks, evaluated from a description of its formulas.
//!
//! It is an NNUE like ours, with a king bucket for each square and wider rows of 16 bits. Its pairwise
//! multiplication and first dense layer are the same, so the engine's kernels serve it too.

use arrayvec::ArrayVec;
use vezir::chess::{Bitboard, Color, Piece, Position, Role, Square};
use vezir::network::{
    FIRST_OUTPUTS, GroupWeights, MAX_PRODUCTS, OUTPUT_BUCKETS, Pages, TILE_COLUMNS, output_bucket,
    product,
};

use crate::simd::Vectors;

/// King squares on half the board, kinds of piece, and squares.
pub const FEATURES: usize = 32 * 11 * 64;

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub struct TeacherTile(pub [i16; TILE_COLUMNS]);

pub struct Teacher {
    /// The worth of 1 of its values in the engine's units, in 2000ths.
    pub scale: i32,
    pub bias: Vec<TeacherTile>,
    pub rows: Pages<TeacherTile>,
    /// What each feature adds straight to the value, by output bucket: a piece-square table.
    pub piece_square: Vec<[i32; OUTPUT_BUCKETS]>,
    /// By output bucket, then group.
    pub first: Pages<GroupWeights>,
    pub stacks: Vec<TeacherStack>,
}

/// The small layers of one output bucket.
pub struct TeacherStack {
    pub first_bias: [i32; FIRST_OUTPUTS],
    pub second_bias: [i32; 32],
    /// By input, then output.
    pub second: [[i16; 32]; 32],
    pub output_bias: i32,
    pub output: [i8; 32],
}

impl TeacherStack {
    /// Of the first layer's 16 outputs, 15 go on both squared and clipped, and the last is a skip
    /// connection.
    #[inline(always)]
    fn evaluate(&self, first: [i32; FIRST_OUTPUTS]) -> i32 {
        let mut second = self.second_bias;
        for (index, &sum) in first[..15].iter().enumerate() {
            let squared = (i64::from(sum).pow(2) >> 19).min(127) as i16;
            let clipped = (sum >> 6).clamp(0, 127) as i16;
            for (output, total) in second.iter_mut().enumerate() {
                *total += i32::from(
                    self.second[index][output] * squared
                        + self.second[15 + index][output] * clipped,
                );
            }
        }
        let mut value = self.output_bias + first[15] * 9600 / 8128;
        for (sum, weight) in second.into_iter().zip(self.output) {
            value += (sum >> 6).clamp(0, 127) * i32::from(weight);
        }
        value
    }
}

/// The last board summed for one square of one king.
#[derive(Clone)]
struct TeacherAccumulator {
    sums: Vec<TeacherTile>,
    piece_square: [i32; OUTPUT_BUCKETS],
    pieces: [Bitboard; 12],
}

/// One thread's use of the teacher. It works from an accumulator refresh table alone, since the positions
/// of a walk are alike, and so cost few rows.
pub struct TeacherEvaluator<'a> {
    teacher: &'a Teacher,
    refresh_table: Vec<TeacherAccumulator>,
    products: Vec<u8>,
}

impl<'a> TeacherEvaluator<'a> {
    pub fn new(teacher: &'a Teacher) -> Self {
        let empty = TeacherAccumulator {
            sums: teacher.bias.clone(),
            piece_square: [0; _],
            pieces: Default::default(),
        };
        Self {
            teacher,
            refresh_table: vec![empty; 2 * 64],
            products: vec![0; teacher.bias.len() * TILE_COLUMNS],
        }
    }

    /// The score for the side to move, in the units of the engine's evaluation.
    pub fn score(&mut self, cpu: impl Vectors, position: &Position) -> i32 {
        let value = cpu.run(
            #[inline(always)]
            || self.value(cpu, position),
        );
        (i64::from(value) * i64::from(self.teacher.scale) / 2000) as i32
    }

    /// In the teacher's own units.
    #[inline(always)]
    fn value(&mut self, cpu: impl Vectors, position: &Position) -> i32 {
        let bucket = output_bucket(position.occupied().len());
        let width = self.products.len();
        let mut piece_square = 0;
        for (half, color, sign) in [(0, position.side(), 1), (1, !position.side(), -1)] {
            let accumulator =
                &mut self.refresh_table[color.index() * 64 + position.king(color).index()];
            accumulator.refresh(self.teacher, position, color);
            let products = &mut self.products[half * width / 2..][..width / 2];
            let sums: &[i16] = bytemuck::cast_slice(&accumulator.sums);
            let (first, second) = sums.split_at(width / 2);
            for ((byte, &a), &b) in products.iter_mut().zip(first).zip(second) {
                *byte = product(a, b) as u8;
            }
            piece_square += sign * accumulator.piece_square[bucket];
        }
        let stack = &self.teacher.stacks[bucket];
        let weights = &self.teacher.first[bucket * width / 4..];
        // The wider teacher has more products than a kernel takes at once.
        let mut first = stack.first_bias;
        for (products, weights) in self
            .products
            .chunks(MAX_PRODUCTS)
            .zip(weights.chunks(MAX_PRODUCTS / 4))
        {
            for (total, sum) in first.iter_mut().zip(cpu.first_layer(products, weights)) {
                *total += sum;
            }
        }
        (piece_square / 2 + stack.evaluate(first)) / 16
    }
}

impl TeacherAccumulator {
    #[inline(always)]
    fn refresh(&mut self, teacher: &Teacher, position: &Position, color: Color) {
        let king = position.king(color);
        let tiles = self.sums.len();
        let mut plus = ArrayVec::<&[TeacherTile], 32>::new();
        let mut minus = ArrayVec::new();
        for piece in Piece::ALL {
            let now = position.pieces(piece.color(), piece.role());
            let then = std::mem::replace(&mut self.pieces[piece.index()], now);
            for (squares, rows, sign) in
                [(now & !then, &mut plus, 1), (then & !now, &mut minus, -1)]
            {
                for square in squares {
                    let feature = feature(color, king, piece, square);
                    rows.push(&teacher.rows[feature * tiles..][..tiles]);
                    for (sum, worth) in self
                        .piece_square
                        .iter_mut()
                        .zip(teacher.piece_square[feature])
                    {
                        *sum += sign * worth;
                    }
                }
            }
        }
        // The rows mostly miss the cache. Reading them side by side lets the misses overlap.
        for (tile, kept) in self.sums.iter_mut().enumerate() {
            let mut sums = kept.0;
            for row in &plus {
                for (sum, &weight) in sums.iter_mut().zip(&row[tile].0) {
                    *sum = sum.wrapping_add(weight);
                }
            }
            for row in &minus {
                for (sum, &weight) in sums.iter_mut().zip(&row[tile].0) {
                    *sum = sum.wrapping_sub(weight);
                }
            }
            kept.0 = sums;
        }
    }
}

/// The teacher mirrors the king onto files e to h, and gives both kings one plane.
#[inline(always)]
fn feature(color: Color, king: Square, piece: Piece, square: Square) -> usize {
    let flip = (56 * color.index()) ^ if king.file() < 4 { 7 } else { 0 };
    let king = king.index() ^ flip;
    let king_bucket = 4 * (7 - king / 8) + (7 - king % 8);
    let plane = if piece.role() == Role::King {
        10
    } else {
        piece.index() ^ color.index()
    };
    (king_bucket * 11 + plane) * 64 + (square.index() ^ flip)
}

#[cfg(test)]
mod tests {
    use vezir::chess::Variant;
    use vezir::network::Isa;

    use super::*;
    use vezir::with_cpu;

    /// `variable` names the network, and its values are in one column of the test vectors.
    fn check(variable: &str, column: usize) {
        let teacher = Teacher::open(std::env::var(variable).expect(variable).as_ref()).unwrap();
        let mut evaluator = TeacherEvaluator::new(&teacher);
        let vectors: Vec<_> = include_str!("../../tests/teacher-vectors.csv")
            .lines()
            .skip(1)
            .collect();
        assert_eq!(vectors.len(), 12);
        for (isa, vector) in
            Isa::available().flat_map(|isa| vectors.iter().map(move |vector| (isa, vector)))
        {
            let cells: Vec<_> = vector.split(',').collect();
            let position = Position::from_fen(cells[0], Variant::Standard).unwrap();
            assert_eq!(
                with_cpu!(isa, cpu => evaluator.value(cpu, &position)).to_string(),
                cells[column],
                "{vector}"
            );
        }
    }

    #[test]
    #[ignore = "needs Stockfish 15.1's network, named by VEZIR_TEACHER"]
    fn the_first_teacher_matches_its_vectors() {
        check("VEZIR_TEACHER", 1);
    }

    #[test]
    #[ignore = "needs Stockfish 17.1's network, named by VEZIR_TEACHER_17"]
    fn the_second_teacher_matches_its_vectors() {
        check("VEZIR_TEACHER_17", 2);
    }
}
