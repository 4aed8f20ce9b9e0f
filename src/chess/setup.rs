//! A board as someone describes it, and the checks that turn it into a `Position`.

use super::{Bitboard, Color, Piece, Position, Role, Square};

/// Any arrangement of pieces, possible or not.
#[derive(Clone, Debug)]
pub struct Setup {
    /// What stands on each square, by [`Square::index`].
    pub board: [Option<Piece>; 64],
    /// The side to move.
    pub side: Color,
    /// The rooks that may still castle.
    pub castling_rooks: Bitboard,
    /// The square that a pawn has just skipped.
    pub en_passant: Option<Square>,
    /// Plies since the last capture or pawn move.
    pub halfmove_clock: u8,
    /// The number of the next move.
    pub fullmove_number: u16,
}

/// Why a board cannot be played from.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Impossible {
    /// A side, and how many kings it has.
    #[error("{0} has {1} kings instead of one")]
    Kings(Color, usize),
    /// The square of such a pawn.
    #[error("there is a pawn on {0}, on the first or last rank")]
    PawnOnBackRank(Square),
    /// The side has more than sixteen pieces.
    #[error("{0} has too much material: more than sixteen pieces")]
    Material(Color),
    /// This side's king could be taken.
    #[error("{0} is in check but is not to move")]
    IdleSideInCheck(Color),
    /// No move gives more than a double check to this side.
    #[error("{0} is in check from more than two pieces")]
    TooManyCheckers(Color),
}

impl Setup {
    /// No pieces, and White to move.
    pub const EMPTY: Self = Self {
        board: [None; 64],
        side: Color::White,
        castling_rooks: Bitboard::EMPTY,
        en_passant: None,
        halfmove_clock: 0,
        fullmove_number: 1,
    };

    /// Refuses an impossible board. Castling and en passant rights that it cannot have are dropped.
    pub fn validate(mut self) -> Result<Position, Impossible> {
        for color in Color::ALL {
            self.check_material(color)?;
        }
        self.castling_rooks =
            self.possible_castling(Color::White) | self.possible_castling(Color::Black);
        self.en_passant = self.skipped_square();

        // Checks can be found only on a built position, which needs no more than one king a side.
        let position = Position::assemble(&self);
        let idle_king = position.king(!self.side);
        if position.attackers_of(idle_king, self.side).any() {
            return Err(Impossible::IdleSideInCheck(!self.side));
        }
        if position.checkers().len() > 2 {
            return Err(Impossible::TooManyCheckers(self.side));
        }
        Ok(position)
    }

    pub(super) fn men(&self) -> impl Iterator<Item = (Piece, Square)> {
        Bitboard::FULL
            .into_iter()
            .filter_map(|square| Some((self.board[square.index()]?, square)))
    }

    pub(super) fn pieces(&self, color: Color, role: Role) -> Bitboard {
        let wanted = Some(Piece::new(color, role));
        Bitboard(
            self.board
                .iter()
                .enumerate()
                .map(|(index, &piece)| u64::from(piece == wanted) << index)
                .sum(),
        )
    }

    /// Sixteen pieces bound the length of a move list, and the features that the network can have active.
    fn check_material(&self, color: Color) -> Result<(), Impossible> {
        let kings = self.pieces(color, Role::King).len();
        if kings != 1 {
            return Err(Impossible::Kings(color, kings));
        }
        let misplaced_pawns = self.pieces(color, Role::Pawn) & Bitboard::BACK_RANKS;
        if let Some(square) = misplaced_pawns.into_iter().next() {
            return Err(Impossible::PawnOnBackRank(square));
        }
        // Games at odds start with material that no promotions could give, so any kind will do.
        let count = self
            .men()
            .filter(|(piece, _)| piece.color() == color)
            .count();
        if count > 16 {
            Err(Impossible::Material(color))
        } else {
            Ok(())
        }
    }

    /// The claimed rooks that share the back rank with their king: at most one on each side of it.
    fn possible_castling(&self, color: Color) -> Bitboard {
        let back_rank = Bitboard::rank(color.rank(0));
        let Some(king) = (self.pieces(color, Role::King) & back_rank)
            .into_iter()
            .next()
        else {
            return Bitboard::EMPTY;
        };
        let rooks = self.castling_rooks & self.pieces(color, Role::Rook) & back_rank;
        let long = rooks.into_iter().find(|&rook| rook < king);
        let short = rooks.into_iter().filter(|&rook| rook > king).last();
        long.into_iter()
            .chain(short)
            .fold(Bitboard::EMPTY, |kept, rook| kept | rook.bit())
    }

    /// The en passant square, if a pawn can really have skipped it on the last move.
    pub(super) fn skipped_square(&self) -> Option<Square> {
        self.en_passant
            .filter(|&square| self.follows_double_push(square))
    }

    /// The pawn stands beyond `square`, and both squares that it crossed or left are empty.
    fn follows_double_push(&self, square: Square) -> bool {
        let at = |offset: i8| self.board[square.offset(offset).index()];
        square.rank() == self.side.rank(5)
            && at(-self.side.forward()) == Some(Piece::new(!self.side, Role::Pawn))
            && at(0).is_none()
            && at(self.side.forward()).is_none()
    }
}

impl Position {
    /// The Chess960 number of the ordinary starting position.
    const CLASSICAL: u16 = 518;

    /// The starting position of standard chess.
    pub fn start() -> Self {
        Self::chess960(Self::CLASSICAL, Self::CLASSICAL)
    }

    /// The same position for the other side: the board is turned upside down, and the colours swapped.
    #[must_use]
    pub fn flipped(&self) -> Self {
        let mirror = |square: Square| Square::at(square.file(), 7 - square.rank());
        let mut setup = Setup {
            side: !self.side(),
            castling_rooks: Bitboard(self.castling_rooks().0.swap_bytes()),
            en_passant: self.en_passant().map(mirror),
            halfmove_clock: self.halfmove_clock(),
            fullmove_number: self.fullmove_number(),
            ..Setup::EMPTY
        };
        for (piece, square) in self.men() {
            setup.board[mirror(square).index()] = Some(Piece::new(!piece.color(), piece.role()));
        }
        Self::assemble(&setup)
    }

    /// A Chess960 starting position from each side's Scharnagl number, modulo 960.
    pub fn chess960(white: u16, black: u16) -> Self {
        let mut setup = Setup {
            castling_rooks: Bitboard::BACK_RANKS,
            ..Setup::EMPTY
        };
        for (color, number) in [(Color::White, white), (Color::Black, black)] {
            for (file, role) in (0..).zip(back_rank(usize::from(number % 960))) {
                setup.board[Square::at(file, color.rank(0)).index()] =
                    Some(Piece::new(color, role));
                setup.board[Square::at(file, color.rank(1)).index()] =
                    Some(Piece::new(color, Role::Pawn));
            }
        }
        setup.validate().expect("every starting position is legal")
    }
}

/// The number's digits place the bishops, the queen and the knights; the king goes between the rooks.
fn back_rank(number: usize) -> Vec<Role> {
    let mut rank = vec![Role::Rook, Role::King, Role::Rook];
    let mut knight_pairs =
        (0..5).flat_map(|first| (first + 1..5).map(move |second| [first, second]));
    for index in knight_pairs.nth(number / 96).expect("there are ten pairs") {
        rank.insert(index, Role::Knight);
    }
    rank.insert(number / 16 % 6, Role::Queen);
    let light = number % 4 * 2 + 1;
    let dark = number / 4 % 4 * 2;
    rank.insert(light.min(dark), Role::Bishop);
    rank.insert(light.max(dark), Role::Bishop);
    rank
}
