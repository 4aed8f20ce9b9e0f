//! [Forsyth-Edwards Notation](https://www.chessprogramming.org/Forsyth-Edwards_Notation), with
//! the X-FEN and Shredder forms of the castling field.

use std::fmt;
use std::str::FromStr;

use super::{Bitboard, Color, Impossible, Piece, Position, Role, Setup, Square, Variant};
use crate::text::excerpt;

/// Why a FEN was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FenError {
    /// It ends before this field.
    #[error("the FEN has no {0}")]
    Missing(FenField),
    /// The number of ranks that the board has.
    #[error("the board has {0} ranks instead of 8")]
    RankCount(usize),
    /// A rank, from 1, and the number of squares that it has.
    #[error("rank {0} has {1} squares instead of 8")]
    RankLength(u8, usize),
    /// A field, and the start of the text that is wrong in it.
    #[error("'{1}' is not a valid {0}")]
    Field(FenField, String),
    /// The start of a word after the sixth field.
    #[error("unexpected '{0}' after the FEN")]
    Trailing(String),
    /// It is well formed, but cannot be played from.
    #[error(transparent)]
    Impossible(#[from] Impossible),
}

/// A part of a FEN.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FenField {
    /// The first field: where the pieces stand.
    Board,
    /// One letter of the board.
    Piece,
    /// `w` or `b`.
    SideToMove,
    /// Such as `KQkq`.
    Castling,
    /// The square that a pawn has just skipped.
    EnPassant,
    /// The plies since the last capture or pawn move.
    HalfmoveClock,
    /// The number of the next move.
    FullmoveNumber,
}

impl fmt::Display for FenField {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Board => "board",
            Self::Piece => "piece on the board",
            Self::SideToMove => "side to move",
            Self::Castling => "castling field",
            Self::EnPassant => "en passant square",
            Self::HalfmoveClock => "halfmove clock",
            Self::FullmoveNumber => "move number",
        })
    }
}

fn bad(field: FenField, text: &str) -> FenError {
    FenError::Field(field, excerpt(text))
}

impl Setup {
    /// The FEN as it is written, before anything is checked or repaired.
    pub(super) fn from_fen(fen: &str, variant: Variant) -> Result<Self, FenError> {
        // A line of an opening book keeps the semicolon that it had in EPD.
        let fen = fen.trim_end_matches(|c: char| c == ';' || c.is_whitespace());
        let mut fields = fen.split_whitespace();
        let mut setup = Setup::EMPTY;
        let board = fields.next().ok_or(FenError::Missing(FenField::Board))?;
        read_board(board, &mut setup)?;
        let side = fields
            .next()
            .ok_or(FenError::Missing(FenField::SideToMove))?;
        setup.side = match side {
            "w" | "W" => Color::White,
            "b" | "B" => Color::Black,
            other => return Err(bad(FenField::SideToMove, other)),
        };
        if let Some(text) = fields.next().filter(|&text| text != "-") {
            for letter in text.chars() {
                let rook = castling_rook(letter, &setup, variant)
                    .ok_or_else(|| bad(FenField::Castling, text))?;
                setup.castling_rooks |= rook;
            }
        }
        if let Some(text) = fields.next().filter(|&text| text != "-") {
            setup.en_passant = Some(text.parse().map_err(|_| bad(FenField::EnPassant, text))?);
        }
        if let Some(text) = fields.next() {
            setup.halfmove_clock = read_counter(FenField::HalfmoveClock, text)?
                .try_into()
                .unwrap_or(u8::MAX);
        }
        if let Some(text) = fields.next() {
            setup.fullmove_number = read_counter(FenField::FullmoveNumber, text)?
                .try_into()
                .unwrap_or(u16::MAX);
        }
        match fields.next() {
            Some(extra) => Err(FenError::Trailing(excerpt(extra))),
            None => Ok(setup),
        }
    }
}

impl FromStr for Position {
    type Err = FenError;

    /// [`Position::from_fen`] for standard chess. It reads all that `Display` writes, Chess960 too.
    fn from_str(fen: &str) -> Result<Self, FenError> {
        Self::from_fen(fen, Variant::Standard)
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.to_fen())
    }
}

impl Position {
    /// Reads a FEN. The fields after the side to move may be missing, and a right to castle or to take
    /// en passant that the board rules out is dropped. `variant` says which rooks `KQkq` name.
    ///
    /// ```
    /// use vezir::{FenError, Position, Variant};
    ///
    /// let position = Position::from_fen("4k3/8/8/8/8/8/8/R3K3 w KQ", Variant::Standard)?;
    /// assert_eq!(position.to_fen(), "4k3/8/8/8/8/8/8/R3K3 w Q - 0 1");
    /// assert_eq!(Position::from_fen("8/8 w", Variant::Standard), Err(FenError::RankCount(2)));
    /// # Ok::<(), FenError>(())
    /// ```
    pub fn from_fen(fen: &str, variant: Variant) -> Result<Self, FenError> {
        Ok(Setup::from_fen(fen, variant)?.validate()?)
    }

    /// Writes all six fields. Castling is `KQkq` if standard chess can express it, else Shredder's files.
    pub fn to_fen(&self) -> String {
        let ranks: Vec<String> = (0..8).rev().map(|rank| self.rank_text(rank)).collect();
        let side = ["w", "b"][self.side().index()];
        let en_passant = self
            .en_passant()
            .map_or("-".into(), |square| square.to_string());
        let board = ranks.join("/");
        let castling = self.castling_text();
        format!(
            "{board} {side} {castling} {en_passant} {} {}",
            self.halfmove_clock(),
            self.fullmove_number()
        )
    }

    /// Chess960 if a castling right here does not exist in standard chess.
    pub fn variant(&self) -> Variant {
        let is_unusual = |color: Color| {
            let king_is_home = self.king(color).file() == 4;
            let rooks = self.castling_rooks() & self.color(color);
            let in_corner = |rook: Square| matches!(rook.file(), 0 | 7);
            rooks
                .into_iter()
                .any(|rook| !king_is_home || !in_corner(rook))
        };
        Variant::chess960_if(Color::ALL.into_iter().any(is_unusual))
    }

    fn rank_text(&self, rank: u8) -> String {
        let squares = (0..8).map(|file| {
            self.piece_at(Square::at(file, rank))
                .map_or('1', Piece::letter)
        });
        // Each empty square is a 1 so far. The longest runs are joined first.
        (2..=8).rev().fold(squares.collect(), |text: String, run| {
            text.replace(&"1".repeat(run), &run.to_string())
        })
    }

    fn castling_text(&self) -> String {
        let mut text = String::new();
        for color in Color::ALL {
            let rooks: Vec<Square> = (self.castling_rooks() & self.color(color))
                .into_iter()
                .collect();
            for rook in rooks.into_iter().rev() {
                let letter = match self.variant() {
                    Variant::Chess960 => rook.file_letter(),
                    Variant::Standard if rook.file() == 7 => 'k',
                    Variant::Standard => 'q',
                };
                text.push(if color == Color::White {
                    letter.to_ascii_uppercase()
                } else {
                    letter
                });
            }
        }
        if text.is_empty() { "-".into() } else { text }
    }
}

fn read_board(text: &str, setup: &mut Setup) -> Result<(), FenError> {
    let count = text.split('/').count();
    if count != 8 {
        return Err(FenError::RankCount(count));
    }
    for (row, rank) in text.split('/').zip((0..8).rev()) {
        let mut file = 0;
        for letter in row.chars() {
            if let Some(gap @ 1..) = letter.to_digit(10) {
                file += gap as usize;
                continue;
            }
            let piece = Piece::ALL
                .into_iter()
                .find(|piece| piece.letter() == letter);
            let piece = piece.ok_or_else(|| bad(FenField::Piece, &letter.to_string()))?;
            if file < 8 {
                setup.board[Square::at(file as u8, rank).index()] = Some(piece);
            }
            file += 1;
        }
        if file != 8 {
            return Err(FenError::RankLength(rank + 1, file));
        }
    }
    Ok(())
}

/// The rook that a castling letter names, which may be missing; `None` for a letter with no meaning.
fn castling_rook(letter: char, setup: &Setup, variant: Variant) -> Option<Bitboard> {
    let color = if letter.is_ascii_uppercase() {
        Color::White
    } else {
        Color::Black
    };
    let on_file = |file: u8| Square::at(file, color.rank(0));
    let king = setup
        .pieces(color, Role::King)
        .into_iter()
        .next()
        .unwrap_or(on_file(4));
    let mut rooks = (setup.pieces(color, Role::Rook) & Bitboard::rank(color.rank(0))).into_iter();
    let rook = match (letter.to_ascii_lowercase(), variant) {
        (file @ 'a'..='h', _) => Some(on_file(file as u8 - b'a')),
        ('k', Variant::Standard) => (king == on_file(4)).then(|| on_file(7)),
        ('q', Variant::Standard) => (king == on_file(4)).then(|| on_file(0)),
        ('k', Variant::Chess960) => rooks.last().filter(|&rook| rook > king),
        ('q', Variant::Chess960) => rooks.next().filter(|&rook| rook < king),
        _ => return None,
    };
    Some(rook.map_or(Bitboard::EMPTY, Square::bit))
}

fn read_counter(name: FenField, text: &str) -> Result<u64, FenError> {
    if text == "-" {
        Ok(0)
    } else {
        text.parse().map_err(|_| bad(name, text))
    }
}
