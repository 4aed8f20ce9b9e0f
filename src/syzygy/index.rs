//! How a table numbers its positions.
//!
//! The pieces are listed in an order that the file gives, and cut into groups. The first group uses the
//! board's symmetries to take few values. Each later one is a set of equal pieces on the squares that
//! are left. The groups' numbers are then the digits of one mixed-radix number.

use std::ops::Range;

use arrayvec::ArrayVec;
use once_cell::sync::Lazy;

use super::material::{MAX_MEN, Material};
use crate::chess::{Color, Piece, Position, Role, Square, attacks};

/// The index of each piece's square, in the file's order of pieces.
type ManSquares = ArrayVec<usize, MAX_MEN>;

pub struct Numbering {
    pieces: Vec<Piece>,
    /// Each group's place in `pieces`, and the weight of its digit.
    groups: Vec<(Range<usize>, usize)>,
    pawn_sides: usize,
    pub size: usize,
}

impl Numbering {
    /// `description` holds which digit the first group is, the same for a second side's pawns, and the pieces.
    pub fn new(material: Material, pawn_file: usize, description: &[u8]) -> Option<Self> {
        let pawn_sides = material.pawn_sides();
        let (digits, codes) = description.split_at(pawn_sides.max(1));
        // The high bit of a code is the colour, and the rest the role, from 1.
        let piece = |&code: &u8| {
            Some(Piece::new(
                Color::ALL[usize::from(code >> 3)],
                *Role::ALL.get(usize::from(code & 7).checked_sub(1)?)?,
            ))
        };
        let pieces: Vec<Piece> = codes.iter().map(piece).collect::<Option<_>>()?;
        let listed = |piece: Piece| pieces.iter().filter(|&&other| other == piece).count();
        if Piece::ALL
            .into_iter()
            .any(|piece| listed(piece) != material.count(piece))
        {
            return None;
        }

        // Without pawns, the first group is the kings, with a third piece if any other is one of a kind.
        let singles = Piece::ALL
            .into_iter()
            .filter(|&piece| material.count(piece) == 1)
            .count();
        let leaders = if pawn_sides > 0 { 0 } else { singles.min(3) };
        let mut ranges: Vec<Range<usize>> =
            (leaders > 0).then_some(0..leaders).into_iter().collect();
        for run in pieces[leaders..].chunk_by(PartialEq::eq) {
            let start = ranges.last().map_or(0, |range| range.end);
            ranges.push(start..start + run.len());
        }
        if ranges
            .iter()
            .take(pawn_sides)
            .any(|range| pieces[range.start].role() != Role::Pawn)
        {
            return None;
        }

        // A group can take only the squares that earlier ones leave, and pawns only 48 of the 64.
        let radix = |group: usize| match (group, leaders) {
            (0, 0) => pawn_placings(ranges[0].len(), pawn_file, 7),
            (0, 2) => KING_PAIRS.len(),
            (0, _) => TRIPLES.iter().sum(),
            _ => choose(
                if group < pawn_sides { 48 } else { 64 } - ranges[group].start,
                ranges[group].len(),
            ),
        };
        let mut weights = vec![0; ranges.len()];
        let mut size = 1;
        let mut others = digits.len()..;
        for digit in 0..ranges.len() as u8 {
            let group = digits
                .iter()
                .position(|&named| named == digit)
                .or_else(|| others.next())?;
            *weights.get_mut(group)? = size;
            size *= radix(group);
        }
        Some(Self {
            pieces,
            groups: ranges.into_iter().zip(weights).collect(),
            pawn_sides,
            size,
        })
    }

    /// The squares of `pieces`. With `swap`, the colours change places.
    fn squares(&self, position: &Position, swap: bool) -> ManSquares {
        let mut squares = ManSquares::new();
        let mut unused = position.occupied();
        for piece in &self.pieces {
            let square = (position.pieces(
                if swap { !piece.color() } else { piece.color() },
                piece.role(),
            ) & unused)
                .first();
            unused ^= square.bit();
            squares.push(square.index() ^ if swap { 56 } else { 0 });
        }
        if self.pawn_sides > 0 {
            squares[self.groups[0].0.clone()]
                .sort_by_key(|&square| std::cmp::Reverse(pawn_order(square)));
        }
        squares
    }

    /// Which part of the table holds the position: the leading pawn's distance from the edge.
    pub fn pawn_file(&self, position: &Position, swap: bool) -> usize {
        if self.pawn_sides == 0 {
            0
        } else {
            from_edge(self.squares(position, swap)[0])
        }
    }

    /// The position's place in the table. Positions that are mirror images get the same one.
    pub fn number(&self, position: &Position, swap: bool) -> Option<usize> {
        let mut squares = self.squares(position, swap);
        let leaders = self.groups[0].0.end;
        self.orient(&mut squares, leaders);
        let first = match squares[..leaders] {
            [leader, ref rest @ ..] if self.pawn_sides > 0 => {
                let others = set_number(rest.iter().map(|&square| pawn_order(square)).collect());
                pawn_placings(leaders, leader % 8, leader / 8) + others
            }
            [a, b, c] => triple_number(a, b, c)?,
            _ => KING_PAIRS
                .iter()
                .position(|pair| pair[..] == squares[..2])?,
        };
        let mut number = first * self.groups[0].1;
        for (group, (range, weight)) in self.groups.iter().enumerate().skip(1) {
            let first_square = if group < self.pawn_sides { 8 } else { 0 };
            let place =
                |&square: &usize| free_place(square, &squares[..range.start]) - first_square;
            number += weight * set_number(squares[range.clone()].iter().map(place).collect());
        }
        Some(number)
    }

    /// Mirrors the first piece onto files a to d. Without pawns, it also goes onto ranks 1 to 4, and the
    /// first leader that is off the long diagonal goes below it.
    fn orient(&self, squares: &mut [usize], leaders: usize) {
        let pawnless = self.pawn_sides == 0;
        let flip = if squares[0] % 8 > 3 { 7 } else { 0 }
            | if pawnless && squares[0] / 8 > 3 {
                56
            } else {
                0
            };
        squares.iter_mut().for_each(|square| *square ^= flip);
        if pawnless
            && squares[..leaders]
                .iter()
                .find(|&&square| !on_diagonal(square))
                .is_some_and(|&off| !below_diagonal(off))
        {
            squares
                .iter_mut()
                .for_each(|square| *square = *square % 8 * 8 + *square / 8);
        }
    }
}

/// The binomial coefficient.
fn choose(n: usize, k: usize) -> usize {
    (0..k).fold(1, |ways, i| ways * n.saturating_sub(i) / (i + 1))
}

/// The number of a set among all sets of its size, in the combinatorial number system.
fn set_number(mut members: ManSquares) -> usize {
    members.sort_unstable();
    members
        .iter()
        .zip(1..)
        .map(|(&member, k)| choose(member, k))
        .sum()
}

/// A square's number among those not `taken`.
fn free_place(square: usize, taken: &[usize]) -> usize {
    square - taken.iter().filter(|&&other| other < square).count()
}

fn from_edge(square: usize) -> usize {
    (square % 8).min(7 - square % 8)
}

/// From 47 for a2 down to 0 for e7. The pawn with the highest leads.
fn pawn_order(square: usize) -> usize {
    47 - 12 * from_edge(square) - 2 * (square / 8 - 1) - usize::from(square % 8 > 3)
}

/// The ways to place `count` pawns with the leader on `file` and short of `rank`.
fn pawn_placings(count: usize, file: usize, rank: usize) -> usize {
    (1..rank)
        .map(|rank| choose(pawn_order(8 * rank + file), count - 1))
        .sum()
}

fn on_diagonal(square: usize) -> bool {
    square / 8 == square % 8
}

fn below_diagonal(square: usize) -> bool {
    square / 8 < square % 8
}

/// Where the first piece can be: b1, c1, d1, c2, d2, d3, then a1, b2, c3, d4.
const TRIANGLE: [usize; 10] = [1, 2, 3, 10, 11, 19, 0, 9, 18, 27];

/// How many placings of three pieces start with none, one, two or all of them on the diagonal.
const TRIPLES: [usize; 4] = [6 * 63 * 62, 4 * 28 * 62, 4 * 7 * 28, 4 * 7 * 6];

/// Mirroring in the diagonal halves the placings, but only from the first piece that is off it. So they are
/// numbered in four runs, by how many stand on it first.
fn triple_number(a: usize, b: usize, c: usize) -> Option<usize> {
    let below = |square: usize| (0..square).filter(|&other| below_diagonal(other)).count();
    let along = |square: usize, taken: &[usize]| square / 8 - (square - free_place(square, taken));
    let on = [a, b, c]
        .into_iter()
        .take_while(|&square| on_diagonal(square))
        .count();
    let within = match on {
        0 => {
            (TRIANGLE.iter().position(|&square| square == a)? * 63 + free_place(b, &[a])) * 62
                + free_place(c, &[a, b])
        }
        1 => (a / 8 * 28 + below(b)) * 62 + free_place(c, &[a, b]),
        2 => (a / 8 * 7 + along(b, &[a])) * 28 + below(c),
        _ => (a / 8 * 7 + along(b, &[a])) * 6 + along(c, &[a, b]),
    };
    Some(TRIPLES[..on].iter().sum::<usize>() + within)
}

/// The 462 placings of two kings, those with both on the diagonal last.
static KING_PAIRS: Lazy<Vec<[usize; 2]>> = Lazy::new(|| {
    let mut pairs: Vec<[usize; 2]> = TRIANGLE
        .into_iter()
        .flat_map(|a| (0..64).map(move |b| [a, b]))
        .collect();
    pairs
        .retain(|&[a, b]| a != b && !attacks::king(Square::new(a as u8)).has(Square::new(b as u8)));
    pairs.retain(|&[a, b]| !on_diagonal(a) || on_diagonal(b) || below_diagonal(b));
    pairs.sort_by_key(|&[a, b]| on_diagonal(a) && on_diagonal(b));
    pairs
});
