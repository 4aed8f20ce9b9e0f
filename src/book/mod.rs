//! [Polyglot](https://www.chessprogramming.org/PolyGlot) opening books: entries of sixteen bytes,
//! big-endian and sorted by the key of their position.

mod keys;

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use keys::KEYS;
use rand::Rng;
use rand::seq::IndexedRandom;

use crate::chess::{Color, Game, Move, Role, attacks};

const ENTRY_BYTES: u64 = 16;

/// Why a file cannot serve as an opening book.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BookError {
    /// The system refused to read it.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is not a whole number of entries.
    #[error("it is not a Polyglot book, or it is cut short")]
    Length,
    /// Its entries are not in the order of their keys.
    #[error("it is not a Polyglot book: it is not sorted")]
    Unsorted,
}

/// The file is searched where it lies, so a book of any size costs no memory.
pub struct Book {
    file: File,
    entries: u64,
}

/// The last four bytes, for learning, are unused.
struct BookEntry {
    key: u64,
    encoded_move: u16,
    weight: u16,
}

impl Book {
    pub fn open(path: &Path) -> Result<Self, BookError> {
        let length = path.metadata()?.len();
        if !path.is_file() || length == 0 || length % ENTRY_BYTES != 0 {
            return Err(BookError::Length);
        }
        let book = Self {
            file: File::open(path)?,
            entries: length / ENTRY_BYTES,
        };
        // The format has no signature, but hardly any other file is sorted.
        let step = book.entries.div_ceil(256) as usize;
        let mut keys = Vec::new();
        for index in (0..book.entries).step_by(step) {
            keys.push(book.entry(index)?.key);
        }
        if keys.is_sorted() {
            Ok(book)
        } else {
            Err(BookError::Unsorted)
        }
    }

    pub fn entries(&self) -> u64 {
        self.entries
    }

    /// The heaviest move, or one drawn by weight. A move of weight 0 is never played.
    pub fn choose(
        &self,
        game: &Game,
        heaviest: bool,
        rng: &mut impl Rng,
    ) -> io::Result<Option<Move>> {
        // A book knows nothing of the game so far, and would go round a loop until a won game is drawn.
        if game.has_repeated() {
            return Ok(None);
        }
        let mut moves = self.moves(game)?;
        moves.retain(|&(_, weight)| weight > 0);
        let chosen = if heaviest {
            moves.iter().rev().max_by_key(|(_, weight)| weight)
        } else {
            moves
                .choose_weighted(rng, |&(_, weight)| u64::from(weight))
                .ok()
        };
        Ok(chosen.map(|&(mv, _)| mv))
    }

    /// The book's moves here, with their weights. Two positions can share a key, so only legal ones count.
    fn moves(&self, game: &Game) -> io::Result<Vec<(Move, u16)>> {
        let key = key(game);
        let legal = game.position().legal_moves();
        // A binary search for the first entry with this key.
        let mut first = 0;
        let mut end = self.entries;
        while first < end {
            let middle = first.midpoint(end);
            if self.entry(middle)?.key < key {
                first = middle + 1
            } else {
                end = middle
            }
        }
        let mut moves = Vec::new();
        // Some books repeat a move, but none needs more entries than this for one position.
        for index in (first..self.entries).take(1024) {
            let entry = self.entry(index)?;
            if entry.key != key {
                break;
            }
            if let Some(&mv) = legal.iter().find(|&&mv| encode(mv) == entry.encoded_move) {
                moves.push((mv, entry.weight));
            }
        }
        Ok(moves)
    }

    fn entry(&self, index: u64) -> io::Result<BookEntry> {
        let mut file = &self.file;
        let mut bytes = [0; ENTRY_BYTES as usize];
        file.seek(SeekFrom::Start(index * ENTRY_BYTES))?;
        file.read_exact(&mut bytes)?;
        let bits = u128::from_be_bytes(bytes);
        Ok(BookEntry {
            key: (bits >> 64) as u64,
            encoded_move: (bits >> 48) as u16,
            weight: (bits >> 32) as u16,
        })
    }
}

/// Castling is the king taking its rook, as in `Move`.
fn encode(mv: Move) -> u16 {
    let promotion = mv.promotion().map_or(0, Role::index);
    (promotion << 12 | mv.from().index() << 6 | mv.to().index()) as u16
}

/// A Zobrist key like our own, but with the numbers and the rules that the format prescribes.
fn key(game: &Game) -> u64 {
    const CASTLING: usize = 768;
    const EN_PASSANT: usize = 772;
    const WHITE_TO_MOVE: usize = 780;
    let position = game.position();
    let us = position.side();
    let mut key = 0;
    for (piece, square) in position.men() {
        // The format lists the black piece of each role first.
        key ^= KEYS[64 * (piece.index() ^ 1) + square.index()];
    }
    for color in Color::ALL {
        for rook in position.castling_rooks() & position.color(color) {
            let is_queenside = rook < position.king(color);
            key ^= KEYS[CASTLING + 2 * color.index() + usize::from(is_queenside)];
        }
    }
    if let Some(square) = game.skipped_square() {
        // The format counts an en passant square whenever a pawn stands ready, even one that is pinned.
        let capturers = attacks::pawns(!us, square.bit()) & position.pieces(us, Role::Pawn);
        if capturers.any() {
            key ^= KEYS[EN_PASSANT + usize::from(square.file())];
        }
    }
    if us == Color::White {
        key ^= KEYS[WHITE_TO_MOVE];
    }
    key
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::StdRng;

    use super::*;
    use crate::chess::{Position, Variant};

    fn book(bytes: &[u8]) -> Result<Book, BookError> {
        let file = tempfile::NamedTempFile::new()?;
        std::fs::write(&file, bytes)?;
        Book::open(file.path())
    }

    #[test]
    fn a_pinned_pawn_still_counts_for_en_passant() {
        let mut game = Game::new(
            Position::from_fen("4r1k1/3p4/8/4P3/8/8/8/4K3 b - -", Variant::Standard).unwrap(),
        );
        game.play(game.position().parse_san("d5").unwrap());
        assert_eq!(
            key(&game) ^ key(&Game::new(*game.position())),
            KEYS[772 + 3]
        );
        assert_eq!(
            key(&Game::at("4r1k1/8/8/3pP3/8/8/8/4K3 w - d6 0 1")),
            key(&game)
        );
    }

    #[test]
    fn the_book_is_left_once_a_position_recurs() {
        let knight = encode(Position::start().parse_san("Nf3").unwrap());
        let entry = u128::from(key(&Game::after(""))) << 64 | u128::from(knight) << 48 | 1 << 32;
        let book = book(&entry.to_be_bytes()).unwrap();
        let choice = |moves| {
            book.choose(&Game::after(moves), true, &mut StdRng::seed_from_u64(1))
                .unwrap()
        };
        assert!(choice("").is_some() && choice("Nf3 Nf6 Ng1 Ng8").is_none());
    }

    #[test]
    fn keys_match_the_specification() {
        assert_eq!(key(&Game::after("")), 0x463b_9618_1691_fc9c);
        assert_eq!(key(&Game::after("e4")), 0x823c_9b50_fd11_4196);
        assert_eq!(key(&Game::after("e4 d5 e5 f5")), 0x22a4_8b5a_8e47_ff78);
        assert_eq!(
            key(&Game::after("e4 d5 e5 f5 Ke2 Kf7")),
            0x00fd_d303_c946_bdd9
        );
        assert_eq!(
            key(&Game::after("a4 b5 h4 b4 c4 bxc3 Ra3")),
            0x5c3f_9b82_9b27_9560
        );
    }

    #[test]
    fn castling_and_promotion_are_decoded_and_weights_are_followed() {
        let position =
            Position::from_fen("4k3/P7/8/8/8/8/8/4K2R w K -", Variant::Standard).unwrap();
        let entries = [(0o407, 1), (0o16070, 3), (0o405, 0), (0o7777, 9)];
        let bytes = entries.map(|(mv, weight): (u128, u128)| {
            u128::from(key(&Game::new(position))) << 64 | mv << 48 | weight << 32
        });
        let book = book(bytes.map(u128::to_be_bytes).as_flattened()).unwrap();
        let mut rng = StdRng::seed_from_u64(1);
        let mut choose = |heaviest| {
            position.to_san(
                book.choose(&Game::new(position), heaviest, &mut rng)
                    .unwrap()
                    .unwrap(),
            )
        };
        assert_eq!(choose(true), "a8=N");
        let drawn: Vec<String> = (0..400).map(|_| choose(false)).collect();
        assert!(drawn.iter().all(|san| san == "a8=N" || san == "O-O"));
        assert!((70..130).contains(&drawn.iter().filter(|&san| san == "O-O").count()));
    }

    #[test]
    fn other_files_are_refused() {
        assert!(
            book(b"").is_err()
                && book(&[0; 17]).is_err()
                && book(&include_bytes!("mod.rs")[..1600]).is_err()
        );
    }
}
