//! The teacher: Stockfish 15.1's CC0 network `nn-ad9b42354671.nnue`, read and evaluated from a
//! description of its format.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable};
use vezir::chess::{Bitboard, Color, Piece, Position, Role, Square};
use wide::{i16x32, i32x8, i32x16};

const FILE_BYTES: usize = 47_001_499;
const SIGNATURE: [u32; 3] = [0x7af3_2f20, 0x1c10_2ef2, 75];
const WIDTH: usize = 1024;
const INPUTS: usize = 22_528;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Row([i16x32; WIDTH / 32]);

struct Head {
    first_bias: [i32; 16],
    /// Widened from bytes, for the 16-bit dot product.
    first: Vec<Row>,
    second_bias: [i32x16; 2],
    /// Indexed by input, then output.
    second: [[i32x16; 2]; 32],
    output_bias: i32,
    output: [i32x16; 2],
}

pub struct Teacher {
    bias: Row,
    rows: Vec<Row>,
    material: Vec<i32x8>,
    heads: Vec<Head>,
}

fn take<T: Pod>(bytes: &mut &[u8]) -> T {
    bytemuck::pod_read_unaligned(bytes.split_off(..size_of::<T>()).expect("the length was checked"))
}

impl Teacher {
    pub fn load(path: &Path) -> Result<Self> {
        let file = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        let bytes = &mut file.as_slice();
        ensure!(
            file.len() == FILE_BYTES && take::<[u32; 3]>(bytes) == SIGNATURE,
            "{} is not Stockfish 15.1's network nn-ad9b42354671.nnue",
            path.display()
        );
        let _description_and_tag: [u8; 79] = take(bytes);
        Ok(Self {
            bias: take(bytes),
            rows: (0..INPUTS).map(|_| take(bytes)).collect(),
            material: (0..INPUTS).map(|_| take(bytes)).collect(),
            heads: (0..8).map(|_| Head::read(bytes)).collect(),
        })
    }
}

impl Head {
    fn read(bytes: &mut &[u8]) -> Self {
        let _tag: u32 = take(bytes);
        let first_bias = take(bytes);
        let first = (0..16).map(|_| bytemuck::cast(take::<[i8; WIDTH]>(bytes).map(i16::from))).collect();
        let second_bias = take(bytes);
        let by_output: [[i8; 32]; 32] = take(bytes);
        let second = std::array::from_fn(|input| bytemuck::cast(by_output.map(|row| i32::from(row[input]))));
        let output_bias = take(bytes);
        let output = bytemuck::cast(take::<[i8; 32]>(bytes).map(i32::from));
        Self { first_bias, first, second_bias, second, output_bias, output }
    }

    fn evaluate(&self, products: &Row) -> i32 {
        let mut first = self.first_bias;
        for (sum, weights) in first.iter_mut().zip(&self.first) {
            *sum += products
                .0
                .iter()
                .zip(&weights.0)
                .fold(i32x16::ZERO, |sum, (a, &b)| sum + a.dot(b))
                .reduce_add();
        }
        let mut second = self.second_bias;
        for (index, &sum) in first[..15].iter().enumerate() {
            let squared = i32x16::splat((i64::from(sum).pow(2) >> 19).min(127) as i32);
            let clipped = i32x16::splat((sum >> 6).clamp(0, 127));
            for (half, total) in second.iter_mut().enumerate() {
                *total += self.second[index][half] * squared + self.second[15 + index][half] * clipped;
            }
        }
        let [low, high] = second.map(|sums| (sums >> 6_i32).max(i32x16::ZERO).min(i32x16::splat(127)));
        self.output_bias
            + (low * self.output[0] + high * self.output[1]).reduce_add()
            + first[15] * 9600 / 8128
    }
}

#[derive(Clone)]
struct Accumulator {
    sums: Row,
    material: i32x8,
    pieces: [Bitboard; 12],
}

/// Keeps the last accumulator for each king square, so that similar positions cost few rows.
pub struct Labeller<'a> {
    teacher: &'a Teacher,
    cache: Vec<Accumulator>,
}

impl<'a> Labeller<'a> {
    pub fn new(teacher: &'a Teacher) -> Self {
        let empty = Accumulator { sums: teacher.bias, material: i32x8::ZERO, pieces: Default::default() };
        Self { teacher, cache: vec![empty; 2 * 64] }
    }

    /// The teacher's value for the side to move, in its own units: it prints 361 as one pawn.
    pub fn value(&mut self, position: &Position) -> i32 {
        let slots = [position.side(), !position.side()].map(|color| self.update(position, color));
        let mut products = Row::zeroed();
        let clip = |sums: &i16x32| sums.max(i16x32::ZERO).min(i16x32::splat(127));
        for (half, slot) in products.0.chunks_exact_mut(WIDTH / 64).zip(slots) {
            let (low, high) = self.cache[slot].sums.0.split_at(WIDTH / 64);
            for ((product, a), b) in half.iter_mut().zip(low).zip(high) {
                *product = (clip(a) * clip(b)) >> 7;
            }
        }
        let head = (position.occupied().len() - 1) / 4;
        let [ours, theirs] = slots.map(|slot| self.cache[slot].material.as_array()[head]);
        ((ours - theirs) / 2 + self.teacher.heads[head].evaluate(&products)) / 16
    }

    fn update(&mut self, position: &Position, color: Color) -> usize {
        let king = position.king(color);
        let slot = color.index() * 64 + king.index();
        let accumulator = &mut self.cache[slot];
        let mut changes: ArrayVec<(&Row, i16), 64> = ArrayVec::new();
        for piece in Piece::ALL {
            let now = position.pieces(piece.color(), piece.role());
            let before = std::mem::replace(&mut accumulator.pieces[piece.index()], now);
            for square in before ^ now {
                let sign: i16 = if now.0 >> square.index() & 1 == 1 { 1 } else { -1 };
                let input = input(color, king, piece, square);
                changes.push((&self.teacher.rows[input], sign));
                accumulator.material += self.teacher.material[input] * i32x8::splat(sign.into());
            }
        }
        // The rows mostly miss the cache. Reading them side by side lets the misses overlap.
        for (part, sums) in accumulator.sums.0.as_chunks_mut::<8>().0.iter_mut().enumerate() {
            let mut totals = *sums;
            for &(row, sign) in &changes {
                for (total, &weights) in totals.iter_mut().zip(&row.0.as_chunks::<8>().0[part]) {
                    *total += weights * i16x32::splat(sign);
                }
            }
            *sums = totals;
        }
        slot
    }
}

fn input(color: Color, king: Square, piece: Piece, square: Square) -> usize {
    let flip = (56 * color.index()) ^ if king.file() < 4 { 7 } else { 0 };
    let king = king.index() ^ flip;
    let zone = 4 * (7 - king / 8) + (7 - king % 8);
    let plane = if piece.role() == Role::King { 10 } else { piece.index() ^ color.index() };
    704 * zone + 64 * plane + (square.index() ^ flip)
}

#[cfg(test)]
mod tests {
    use vezir::chess::Variant;

    use super::*;

    /// `VEZIR_TEACHER` names the network, and `VEZIR_TEACHER_NOTES` a Markdown table of FENs and values.
    #[test]
    #[ignore = "needs the teacher network and its test vectors"]
    fn matches_the_published_values() {
        let teacher = Teacher::load(Path::new(&std::env::var("VEZIR_TEACHER").unwrap())).unwrap();
        let notes = std::fs::read_to_string(std::env::var("VEZIR_TEACHER_NOTES").unwrap()).unwrap();
        let mut labeller = Labeller::new(&teacher);
        let rows: Vec<_> = notes.lines().filter(|line| line.starts_with("| `")).collect();
        assert!(rows.len() >= 12);
        for row in rows {
            let cells: Vec<_> = row.split('|').map(|cell| cell.trim().trim_matches('`')).collect();
            let position = Position::from_fen(cells[1], Variant::Standard).unwrap();
            assert_eq!(labeller.value(&position).to_string(), cells[5], "{row}");
        }
    }
}
