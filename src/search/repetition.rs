//! [Repetitions](https://www.chessprogramming.org/Repetitions): those that have happened, and those that the side to move can bring about.

use once_cell::sync::Lazy;

use crate::chess::{Bitboard, Game, Piece, Position, Square, attacks, zobrist};

/// The keys of the game and then of the line being searched.
pub struct Repetitions {
    /// Each key, with how many plies back a repetition of it could lie.
    keys: Vec<(u64, usize)>,
    moves: &'static ReversibleMoves,
}

impl Repetitions {
    pub fn new(game: &Game) -> Self {
        let keys = game
            .repeatable()
            .iter()
            .map(Position::key)
            .zip(0..)
            .collect();
        Self {
            keys,
            moves: &REVERSIBLE_MOVES,
        }
    }

    #[inline(always)]
    pub fn push(&mut self, position: &Position) {
        let reach = self
            .keys
            .last()
            .map_or(0, |&(_, reach)| reach + 1)
            .min(position.halfmove_clock().into());
        self.keys.push((position.key(), reach));
    }

    /// No position before a null move can be repeated after it.
    #[inline(always)]
    pub fn push_null(&mut self, position: &Position) {
        self.keys.push((position.key(), 0));
    }

    /// Goes on as if the game had begun with the last position.
    pub fn forget_earlier(&mut self) {
        if let Some((_, reach)) = self.keys.last_mut() {
            *reach = 0;
        }
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        self.keys.pop();
    }

    /// A position that recurs inside the search is as good as drawn: what was best once is best again.
    /// One from the root or before it has to occur a third time.
    #[inline(always)]
    pub fn has_occurred(&self, ply: usize) -> bool {
        let last = self.keys.len() - 1;
        let (key, reach) = self.keys[last];
        let mut distance = 4;
        let mut seen = false;
        while distance <= reach {
            if self.keys[last - distance].0 == key {
                if distance < ply || seen {
                    return true;
                }
                seen = true;
            }
            distance += 2;
        }
        false
    }

    /// Upcoming repetition: if one move leads back to a position inside the search, the side to move
    /// has at least a draw. After Nf3 Nf6 Ng1, this finds Ng8 without generating any move.
    #[inline(always)]
    pub fn is_upcoming(&self, position: &Position, ply: usize) -> bool {
        let last = self.keys.len() - 1;
        let (key, reach) = self.keys[last];
        let mut distance = 3;
        // What the opponent's moves since then add up to. It is 0 if they cancel out.
        let mut their_net_change = 0;
        let key_at = |distance: usize| self.keys[last - distance].0;
        if reach >= 3 {
            their_net_change = key ^ key_at(1) ^ zobrist::BLACK_TO_MOVE;
        }
        while distance <= reach.min(ply - 1) {
            their_net_change ^= key_at(distance - 1) ^ key_at(distance) ^ zobrist::BLACK_TO_MOVE;
            if their_net_change == 0
                && let Some([a, b]) = self.moves.find(key ^ key_at(distance))
                && (attacks::between(a, b) & position.occupied()).is_empty()
            {
                return true;
            }
            distance += 2;
        }
        false
    }
}

/// Every move of a piece on an empty board, found by how it changes the key. The idea is Marcel van
/// Kervinck's; this table uses linear probing.
struct ReversibleMoves(Vec<Option<(u64, [Square; 2])>>);

const SLOTS: usize = 8192;

static REVERSIBLE_MOVES: Lazy<ReversibleMoves> = Lazy::new(|| {
    let mut table = ReversibleMoves(vec![None; SLOTS]);
    for &piece in &Piece::ALL[Piece::WhiteKnight.index()..] {
        for a in Bitboard::FULL {
            for b in attacks::of(piece, a, Bitboard::EMPTY)
                .into_iter()
                .filter(|&b| b > a)
            {
                let change =
                    zobrist::piece(piece, a) ^ zobrist::piece(piece, b) ^ zobrist::BLACK_TO_MOVE;
                let slot = table.slot(change);
                table.0[slot] = Some((change, [a, b]));
            }
        }
    }
    table
});

impl ReversibleMoves {
    /// Where `change` is, or would go.
    fn slot(&self, change: u64) -> usize {
        let mut slot = change as usize % SLOTS;
        while self.0[slot].is_some_and(|(stored, _)| stored != change) {
            slot = (slot + 1) % SLOTS;
        }
        slot
    }

    fn find(&self, change: u64) -> Option<[Square; 2]> {
        self.0[self.slot(change)].map(|(_, squares)| squares)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(moves: &str) -> (Repetitions, Position) {
        let game = Game::after(moves);
        (Repetitions::new(&game), *game.position())
    }

    #[test]
    fn twice_is_enough_only_inside_the_search() {
        let (twice, _) = after("Nf3 Nf6 Ng1 Ng8");
        assert!(twice.has_occurred(5) && !twice.has_occurred(4));
        assert!(after("Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8").0.has_occurred(1));
    }

    #[test]
    fn a_repetition_is_seen_one_move_ahead() {
        let (repetitions, position) = after("Nf3 Nf6 Ng1");
        assert!(repetitions.is_upcoming(&position, 4) && !repetitions.is_upcoming(&position, 3));
        let (repetitions, position) = after("Nf3 Nf6 Nc3");
        assert!(!repetitions.is_upcoming(&position, 9));
    }
}
