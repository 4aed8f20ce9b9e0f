//! How a table numbers its positions.
//!
//! The pieces are listed in an order that the file gives, and cut into groups. The first group uses the
//! board's symmetries to take few values. Each later one is a set of equal pieces on the squares that
//! are left. The groups' numbers are then the digits of one mixed-radix number.

use std::cmp::Reverse;
use std::ops::Range;

use arrayvec::ArrayVec;
use once_cell::sync::Lazy;

use super::material::{MAX_MEN, Material};
use crate::chess::{Color, Piece, Position, Role, Square, attacks};

/// The index of each piece's square, in the file's order of pieces.
type PieceSquares = ArrayVec<usize, MAX_MEN>;

pub struct Numbering {
    pieces: Vec<Piece>,
    groups: Vec<Group>,
    pawn_sides: usize,
    /// How many positions there are.
    pub size: usize,
}

/// Pieces that are numbered together.
struct Group {
    /// Where they are in the list of pieces.
    places: Range<usize>,
    /// What 1 in their digit adds to the position's number.
    weight: usize,
}

impl Numbering {
    /// `description` says which digit the first group is, and the same for a second side's pawns. Then
    /// it lists the pieces.
    pub fn new(material: Material, pawn_file: usize, description: &[u8]) -> Option<Self> {
        let pawn_sides = material.pawn_sides();
        let (named_digits, codes) = description.split_at(pawn_sides.max(1));
        let pieces = read_pieces(material, codes)?;
        let mut groups = split_into_groups(material, &pieces)?;

        // The groups that the description does not name take the other digits, in their own order.
        let mut unnamed_groups = named_digits.len()..;
        let mut size = 1;
        for digit in 0..groups.len() as u8 {
            let named = named_digits.iter().position(|&named| named == digit);
            let index = named.or_else(|| unnamed_groups.next())?;
            let group = groups.get_mut(index)?;
            group.weight = size;

            let count = group.places.len();
            size *= match index {
                0 if pawn_sides > 0 => pawn_placings(count, pawn_file, 7),
                0 if count == 2 => KING_PAIRS.len(),
                0 => TRIPLES.iter().sum(),
                // A later group has the squares that earlier ones leave. Pawns have only 48 of the 64.
                _ if index < pawn_sides => choose(48 - group.places.start, count),
                _ => choose(64 - group.places.start, count),
            };
        }
        Some(Self {
            pieces,
            groups,
            pawn_sides,
            size,
        })
    }

    /// The squares of `pieces`. With `swap`, the colours change places.
    fn squares(&self, position: &Position, swap: bool) -> PieceSquares {
        let flip = if swap { MIRROR_RANKS } else { 0 };
        let mut squares = PieceSquares::new();
        let mut unused = position.occupied();
        for piece in &self.pieces {
            let color = if swap { !piece.color() } else { piece.color() };
            let square = (position.pieces(color, piece.role()) & unused).first();
            unused ^= square.bit();
            squares.push(square.index() ^ flip);
        }
        if self.pawn_sides > 0 {
            let leading_pawns = &mut squares[self.groups[0].places.clone()];
            leading_pawns.sort_by_key(|&square| Reverse(pawn_order(square)));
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
        let leaders = self.groups[0].places.len();
        self.orient(&mut squares, leaders);
        let mut number = self.groups[0].weight * self.first_digit(&squares[..leaders])?;
        for (index, group) in self.groups.iter().enumerate().skip(1) {
            let taken = &squares[..group.places.start];
            // A pawn's squares start at a2.
            let first_square = if index < self.pawn_sides { 8 } else { 0 };
            let own = squares[group.places.clone()].iter();
            let members = own.map(|&square| free_place(square, taken) - first_square);
            number += group.weight * set_number(members.collect());
        }
        Some(number)
    }

    /// The number of the first group, whose pieces are called the leaders.
    fn first_digit(&self, leaders: &[usize]) -> Option<usize> {
        match *leaders {
            [pawn, ref others @ ..] if self.pawn_sides > 0 => {
                let before = pawn_placings(leaders.len(), pawn % 8, pawn / 8);
                let others = others.iter().map(|&square| pawn_order(square));
                Some(before + set_number(others.collect()))
            }
            [a, b, c] => triple_number(a, b, c),
            _ => KING_PAIRS.iter().position(|pair| pair == leaders),
        }
    }

    /// Mirrors the first piece onto files a to d. Without pawns, it also goes onto ranks 1 to 4, and the
    /// first leader that is off the long diagonal goes below it.
    fn orient(&self, squares: &mut [usize], leaders: usize) {
        if squares[0] % 8 > 3 {
            squares
                .iter_mut()
                .for_each(|square| *square ^= MIRROR_FILES);
        }
        if self.pawn_sides > 0 {
            return;
        }
        if squares[0] / 8 > 3 {
            squares
                .iter_mut()
                .for_each(|square| *square ^= MIRROR_RANKS);
        }
        let first_off = squares[..leaders]
            .iter()
            .find(|&&square| !on_diagonal(square));
        if first_off.is_some_and(|&square| !below_diagonal(square)) {
            for square in squares {
                let file = *square % 8;
                let rank = *square / 8;
                *square = 8 * file + rank;
            }
        }
    }
}

/// Exclusive-or with these mirrors a square.
const MIRROR_FILES: usize = 7;
const MIRROR_RANKS: usize = 56;

/// `None` unless the codes list just the pieces of `material`.
fn read_pieces(material: Material, codes: &[u8]) -> Option<Vec<Piece>> {
    let mut pieces = Vec::new();
    for &code in codes {
        // The high bit of a code is the colour, and the rest the role, from 1.
        let color = Color::ALL[usize::from(code >> 3)];
        let role = Role::ALL.get(usize::from(code & 7).checked_sub(1)?)?;
        pieces.push(Piece::new(color, *role));
    }
    for piece in Piece::ALL {
        let listed = pieces.iter().filter(|&&other| other == piece);
        if listed.count() != material.count(piece) {
            return None;
        }
    }
    Some(pieces)
}

/// The groups, still without their weights. `None` if there are pawns, and they do not come first.
fn split_into_groups(material: Material, pieces: &[Piece]) -> Option<Vec<Group>> {
    let pawn_sides = material.pawn_sides();
    let mut groups = Vec::new();
    let mut next = 0;
    if pawn_sides == 0 {
        // The first group is the kings, with a third piece if any other is one of a kind.
        let singles = Piece::ALL
            .into_iter()
            .filter(|&piece| material.count(piece) == 1);
        next = singles.count().min(3);
        groups.push(Group {
            places: 0..next,
            weight: 0,
        });
    }
    for equal_pieces in pieces[next..].chunk_by(PartialEq::eq) {
        if groups.len() < pawn_sides && equal_pieces[0].role() != Role::Pawn {
            return None;
        }
        let places = next..next + equal_pieces.len();
        next = places.end;
        groups.push(Group { places, weight: 0 });
    }
    Some(groups)
}

/// The binomial coefficient.
fn choose(n: usize, k: usize) -> usize {
    (0..k).fold(1, |ways, i| ways * n.saturating_sub(i) / (i + 1))
}

/// The number of a set among all sets of its size, in the combinatorial number system.
fn set_number(mut members: PieceSquares) -> usize {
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
    // A square's number among the 28 below the diagonal, and among those on it that are not taken.
    let below = |square: usize| (0..square).filter(|&other| below_diagonal(other)).count();
    let along = |square: usize, taken: &[usize]| {
        let taken_before = square - free_place(square, taken);
        square / 8 - taken_before
    };
    let run = [a, b, c]
        .into_iter()
        .take_while(|&square| on_diagonal(square))
        .count();
    let within_run = match run {
        0 => {
            let first = TRIANGLE.iter().position(|&square| square == a)?;
            (first * 63 + free_place(b, &[a])) * 62 + free_place(c, &[a, b])
        }
        1 => (a / 8 * 28 + below(b)) * 62 + free_place(c, &[a, b]),
        2 => (a / 8 * 7 + along(b, &[a])) * 28 + below(c),
        _ => (a / 8 * 7 + along(b, &[a])) * 6 + along(c, &[a, b]),
    };
    Some(TRIPLES[..run].iter().sum::<usize>() + within_run)
}

/// The 462 placings of two kings, those with both on the diagonal last.
static KING_PAIRS: Lazy<Vec<[usize; 2]>> = Lazy::new(|| {
    let mut pairs = Vec::new();
    for a in TRIANGLE {
        let neighbours = attacks::king(Square::new(a as u8));
        for b in 0..64 {
            let is_legal = a != b && !neighbours.has(Square::new(b as u8));
            let is_oriented = !on_diagonal(a) || on_diagonal(b) || below_diagonal(b);
            if is_legal && is_oriented {
                pairs.push([a, b]);
            }
        }
    }
    pairs.sort_by_key(|&[a, b]| on_diagonal(a) && on_diagonal(b));
    pairs
});
