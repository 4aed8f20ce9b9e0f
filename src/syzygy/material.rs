//! Which pieces are on the board, wherever they stand. Each such set has tables of its own.

use crate::chess::{Color, Piece, Position, Role};

/// The largest tables that exist.
pub const MAX_MEN: usize = 7;

/// How many there are of each piece, by role and colour.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Material([[u8; 2]; 6]);

impl Material {
    pub fn of(position: &Position) -> Self {
        Self(Role::ALL.map(|role| Color::ALL.map(|color| position.pieces(color, role).len() as u8)))
    }

    /// From a name such as `KRvKP`.
    pub fn named(name: &str) -> Option<Self> {
        // One letter for each piece, and the `v`.
        if !(4..=MAX_MEN + 1).contains(&name.len()) {
            return None;
        }
        let (white, black) = name.split_once(['v', 'V'])?;
        let mut counts = [[0; 2]; 6];
        for (side, letters) in [white, black].into_iter().enumerate() {
            for letter in letters.chars() {
                counts[Role::from_letter(letter)?.index()][side] += 1;
            }
        }
        (counts[Role::King.index()] == [1, 1]).then_some(Self(counts))
    }

    /// With the colours exchanged. One file serves both, and is named with the stronger side first.
    pub fn swapped(self) -> Self {
        Self(self.0.map(|[white, black]| [black, white]))
    }

    pub fn men(self) -> usize {
        self.0
            .as_flattened()
            .iter()
            .map(|&count| usize::from(count))
            .sum()
    }

    pub fn count(self, piece: Piece) -> usize {
        self.0.as_flattened()[piece.index()].into()
    }

    /// How many sides have pawns.
    pub fn pawn_sides(self) -> usize {
        self.0[Role::Pawn.index()]
            .iter()
            .filter(|&&count| count > 0)
            .count()
    }
}
