//! A legal position, and how a move changes it.

use std::hash::{Hash, Hasher};

use super::{Bitboard, Color, Move, MoveError, Piece, Role, Square, attacks, zobrist};

/// A position is small enough to copy, so a move makes a new one and nothing is ever unmade.
/// It comes only from a FEN that was checked, or from a legal move.
///
/// It is displayed and parsed as a FEN. Two positions are equal if their FENs are, move counters
/// included; [`Self::key`] compares them without those.
///
/// ```
/// use vezir::{Color, Position};
///
/// let position: Position = "4k3/8/8/8/8/8/8/4K2R w K - 0 1".parse()?;
/// let check = position.parse_san("Rh8+")?;
/// assert!(position.legal_moves().contains(&check));
/// assert!(position.gives_check(check));
///
/// let next = position.play(check);
/// assert_eq!(next.to_string(), "4k2R/8/8/8/8/8/8/4K3 b - - 1 1");
/// assert_eq!(next.attackers_of("e8".parse()?, Color::White).len(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(64))]
pub struct Position {
    by_role: [Bitboard; 6],
    by_color: [Bitboard; 2],
    board: [Option<Piece>; 64],
    key: u64,
    checkers: Bitboard,
    pinned: Bitboard,
    threats: Bitboard,
    /// The files of the rooks that may still castle, for each side.
    castling_files: [u8; 2],
    fullmove_number: u16,
    halfmove_clock: u8,
    side: Color,
    /// Kept only if the capture is legal, or equal positions would get different keys.
    en_passant: Option<Square>,
}

impl Hash for Position {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key.hash(state);
    }
}

/// The pieces that a move lifts and puts down: all that an incremental evaluation needs to know.
#[derive(Clone, Copy, Debug)]
pub struct Changes {
    /// The piece that moves, on the square that it leaves.
    pub lifted: (Piece, Square),
    /// That piece, or what it promotes to, on the square that it reaches.
    pub placed: (Piece, Square),
    /// A captured piece, or the rook that castles.
    pub also_lifted: Option<(Piece, Square)>,
    /// The rook that castles.
    pub also_placed: Option<(Piece, Square)>,
}

impl Position {
    /// The side to move.
    #[inline(always)]
    pub fn side(&self) -> Color {
        self.side
    }

    /// The squares that hold a piece.
    #[inline(always)]
    pub fn occupied(&self) -> Bitboard {
        self.by_color[0] | self.by_color[1]
    }

    /// The squares of one side's pieces.
    #[inline(always)]
    pub fn color(&self, color: Color) -> Bitboard {
        self.by_color[color.index()]
    }

    /// The squares of one kind of piece, of both sides.
    #[inline(always)]
    pub fn role(&self, role: Role) -> Bitboard {
        self.by_role[role.index()]
    }

    /// The squares of one side's pieces of one kind.
    #[inline(always)]
    pub fn pieces(&self, color: Color, role: Role) -> Bitboard {
        self.color(color) & self.role(role)
    }

    /// What stands on a square.
    #[inline(always)]
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        self.board[square.index()]
    }

    /// Every piece with its square, from a1 to h8.
    pub fn men(&self) -> impl Iterator<Item = (Piece, Square)> {
        self.occupied()
            .into_iter()
            .filter_map(|square| Some((self.piece_at(square)?, square)))
    }

    /// Where a side's king stands.
    #[inline(always)]
    pub fn king(&self, color: Color) -> Square {
        self.pieces(color, Role::King).first()
    }

    #[inline(always)]
    pub(crate) fn diagonal_sliders(&self) -> Bitboard {
        self.role(Role::Bishop) | self.role(Role::Queen)
    }

    #[inline(always)]
    pub(crate) fn straight_sliders(&self) -> Bitboard {
        self.role(Role::Rook) | self.role(Role::Queen)
    }

    /// A Zobrist key: equal for positions that the repetition rule counts as equal. Its value may
    /// change from one release to the next.
    #[inline(always)]
    pub fn key(&self) -> u64 {
        self.key
    }

    /// Whether the side to move is in check.
    #[inline(always)]
    pub fn in_check(&self) -> bool {
        self.checkers.any()
    }

    /// The pieces that give check.
    #[inline(always)]
    pub fn checkers(&self) -> Bitboard {
        self.checkers
    }

    /// The pieces of the side to move that shield their king from a slider.
    #[inline(always)]
    pub(crate) fn pinned(&self) -> Bitboard {
        self.pinned
    }

    /// The squares that the opponent attacks, looking through the king of the side to move.
    #[inline(always)]
    pub(crate) fn threats(&self) -> Bitboard {
        self.threats
    }

    /// The rooks that have kept their right to castle.
    #[inline(always)]
    pub fn castling_rooks(&self) -> Bitboard {
        Bitboard(u64::from(self.castling_files[0]) | u64::from(self.castling_files[1]) << 56)
    }

    /// The square on which a pawn can legally capture en passant.
    #[inline(always)]
    pub fn en_passant(&self) -> Option<Square> {
        self.en_passant
    }

    /// Plies since the last capture or pawn move; the count stops at 255.
    #[inline(always)]
    pub fn halfmove_clock(&self) -> u8 {
        self.halfmove_clock
    }

    /// The number of the next move, from 1.
    pub fn fullmove_number(&self) -> u16 {
        self.fullmove_number
    }

    /// The piece that a legal move moves.
    #[inline(always)]
    pub(crate) fn mover(&self, mv: Move) -> Piece {
        debug_assert!(self.piece_at(mv.from()).is_some());
        self.piece_at(mv.from()).unwrap_or(Piece::WhitePawn)
    }

    /// What a legal move captures.
    #[inline(always)]
    pub fn victim(&self, mv: Move) -> Option<Role> {
        if mv.is_en_passant() {
            Some(Role::Pawn)
        } else if mv.is_castling() {
            None
        } else {
            self.piece_at(mv.to()).map(Piece::role)
        }
    }

    /// Captures and promotions to a queen are noisy; all other moves are quiet.
    #[inline(always)]
    pub fn is_noisy(&self, mv: Move) -> bool {
        self.color(!self.side).has(mv.to())
            || mv.is_en_passant()
            || mv.promotion() == Some(Role::Queen)
    }

    /// Whether a legal move checks the opponent's king.
    pub fn gives_check(&self, mv: Move) -> bool {
        self.play(mv).in_check()
    }

    /// The pieces of `color` that attack or defend `square`, pinned ones included.
    pub fn attackers_of(&self, square: Square, color: Color) -> Bitboard {
        self.attackers(square, self.occupied()) & self.color(color)
    }

    /// The pieces of both sides that attack `square` if only `occupied` blocks the way.
    #[inline(always)]
    pub(crate) fn attackers(&self, square: Square, occupied: Bitboard) -> Bitboard {
        (attacks::pawns(Color::White, square.bit()) & self.pieces(Color::Black, Role::Pawn))
            | (attacks::pawns(Color::Black, square.bit()) & self.pieces(Color::White, Role::Pawn))
            | (attacks::knight(square) & self.role(Role::Knight))
            | (attacks::king(square) & self.role(Role::King))
            | (attacks::bishop(square, occupied) & self.diagonal_sliders())
            | (attacks::rook(square, occupied) & self.straight_sliders())
    }

    /// What a legal move does to the board.
    #[inline(always)]
    pub fn changes(&self, mv: Move) -> Changes {
        let piece = self.mover(mv);
        let to = mv.to();
        let mut changes = Changes {
            lifted: (piece, mv.from()),
            placed: (piece, to),
            also_lifted: self.piece_at(to).map(|victim| (victim, to)),
            also_placed: None,
        };
        if mv.is_plain() {
            return changes;
        }
        if let Some(role) = mv.promotion() {
            changes.placed.0 = Piece::new(self.side, role);
        } else if mv.is_castling() {
            let (king_to, rook_to) = mv.castled_squares();
            changes.placed.1 = king_to;
            changes.also_placed = Some((Piece::new(self.side, Role::Rook), rook_to));
        } else {
            changes.also_lifted = Some((
                Piece::new(!self.side, Role::Pawn),
                to.offset(-self.side.forward()),
            ));
        }
        changes
    }

    /// The position after a legal move, by [copy-make](https://www.chessprogramming.org/Copy-Make): copying three
    /// cache lines costs no more than unmaking would, and cannot go wrong.
    ///
    /// The search calls this, so only a debug build checks that the move is legal. For a move that may
    /// come from another position, use [`Self::try_play`].
    #[inline(always)]
    #[must_use]
    pub fn play(&self, mv: Move) -> Self {
        let mut next = *self;
        self.play_on(&mut next, mv);
        next
    }

    /// As [`Self::play`], but a move that is not legal here is an error.
    pub fn try_play(&self, mv: Move) -> Result<Self, MoveError> {
        if self.is_legal(mv) {
            Ok(self.play(mv))
        } else {
            Err(MoveError::Illegal(mv.to_string()))
        }
    }

    /// [`Self::play`] on a copy that the caller has made. In perft's tight loop a returned position is
    /// copied once more, and wide loads of what has just been stored in small pieces stall the CPU.
    #[inline(always)]
    pub(crate) fn play_on(&self, next: &mut Self, mv: Move) {
        debug_assert!(self.is_legal(mv) && next == self);
        let changes = self.changes(mv);
        next.halfmove_clock = self.halfmove_clock.saturating_add(1);
        next.fullmove_number = self.fullmove_number.saturating_add(self.side as u16);

        next.lift(changes.lifted);
        if let Some(victim) = changes.also_lifted {
            next.lift(victim);
            match changes.also_placed {
                Some(rook) => next.place(rook),
                None => next.halfmove_clock = 0,
            }
        }
        next.place(changes.placed);
        next.revoke_castling(changes.lifted.0, mv);
        next.switch_sides();

        if changes.lifted.0.role() == Role::Pawn {
            next.halfmove_clock = 0;
            let is_double_step = mv.from().index() ^ mv.to().index() == 16;
            if is_double_step {
                next.offer_en_passant(mv.from().offset(self.side.forward()));
            }
        }
        next.find_checks_and_attacks();
    }

    /// The position with the other side to move. Not for use in check.
    #[inline(always)]
    #[must_use]
    pub(crate) fn play_null(&self) -> Self {
        debug_assert!(!self.in_check());
        let mut next = *self;
        next.fullmove_number = self.fullmove_number.saturating_add(self.side as u16);
        next.switch_sides();
        next.find_checks_and_attacks();
        next
    }

    /// The same position, as if a pawn had just moved.
    pub(crate) fn with_fresh_clock(&self) -> Self {
        Self {
            halfmove_clock: 0,
            ..*self
        }
    }

    /// Builds a position that `Setup::validate` has checked, or is about to.
    pub(super) fn assemble(setup: &super::Setup) -> Self {
        let mut position = Self {
            by_role: [Bitboard::EMPTY; 6],
            by_color: [Bitboard::EMPTY; 2],
            board: [None; 64],
            key: if setup.side == Color::Black {
                zobrist::BLACK_TO_MOVE
            } else {
                0
            },
            checkers: Bitboard::EMPTY,
            pinned: Bitboard::EMPTY,
            threats: Bitboard::EMPTY,
            castling_files: [0; 2],
            fullmove_number: setup.fullmove_number.max(1),
            halfmove_clock: setup.halfmove_clock,
            side: setup.side,
            en_passant: None,
        };
        setup.men().for_each(|piece| position.place(piece));
        position.set_castling_rooks(setup.castling_rooks);
        if let Some(square) = setup.en_passant {
            position.offer_en_passant(square);
        }
        position.find_checks_and_attacks();
        position
    }

    #[inline(always)]
    fn lift(&mut self, (piece, square): (Piece, Square)) {
        self.board[square.index()] = None;
        self.toggle(piece, square);
    }

    #[inline(always)]
    fn place(&mut self, (piece, square): (Piece, Square)) {
        self.board[square.index()] = Some(piece);
        self.toggle(piece, square);
    }

    #[inline(always)]
    fn toggle(&mut self, piece: Piece, square: Square) {
        self.by_role[piece.role().index()] ^= square.bit();
        self.by_color[piece.color().index()] ^= square.bit();
        self.key ^= zobrist::piece(piece, square);
    }

    #[inline(always)]
    fn revoke_castling(&mut self, mover: Piece, mv: Move) {
        let mut touched = mv.from().bit() | mv.to().bit();
        if mover.role() == Role::King {
            touched |= Bitboard::rank(self.side.rank(0));
        }
        if (self.castling_rooks() & touched).any() {
            self.set_castling_rooks(self.castling_rooks() & !touched);
        }
    }

    #[inline(always)]
    fn set_castling_rooks(&mut self, rooks: Bitboard) {
        self.key ^= zobrist::castling(self.castling_rooks() ^ rooks);
        self.castling_files = [rooks.0 as u8, (rooks.0 >> 56) as u8];
    }

    #[inline(always)]
    fn switch_sides(&mut self) {
        self.side = !self.side;
        self.key ^= zobrist::BLACK_TO_MOVE;
        if let Some(square) = self.en_passant.take() {
            self.key ^= zobrist::en_passant(square);
        }
    }

    #[inline(always)]
    fn offer_en_passant(&mut self, square: Square) {
        if self.en_passant_capturers(square).any() {
            self.en_passant = Some(square);
            self.key ^= zobrist::en_passant(square);
        }
    }

    /// The pawns that can capture en passant on `target` without leaving their king attacked.
    #[inline(always)]
    pub(super) fn en_passant_capturers(&self, target: Square) -> Bitboard {
        let us = self.side;
        let victim = target.offset(-us.forward()).bit();
        let mut capturers = attacks::pawns(!us, target.bit()) & self.pieces(us, Role::Pawn);
        for from in capturers {
            let occupied = self.occupied() ^ from.bit() ^ target.bit() ^ victim;
            if (self.attackers(self.king(us), occupied) & self.color(!us) & !victim).any() {
                capturers ^= from.bit();
            }
        }
        capturers
    }

    /// Finds the checks, pins and attacked squares, which make legal move generation cheap.
    #[inline(always)]
    fn find_checks_and_attacks(&mut self) {
        let us = self.side;
        let enemies = self.color(!self.side);
        let king = self.king(self.side);
        let diagonal = self.diagonal_sliders() & enemies;
        let straight = self.straight_sliders() & enemies;
        let pawns = self.role(Role::Pawn) & enemies;
        let knights = self.role(Role::Knight) & enemies;
        let occupied = self.occupied() ^ king.bit();

        let mut checkers =
            (attacks::pawns(us, king.bit()) & pawns) | (attacks::knight(king) & knights);
        let mut pinned = Bitboard::EMPTY;
        for slider in
            (attacks::diagonal_rays(king) & diagonal) | (attacks::straight_rays(king) & straight)
        {
            let blockers = attacks::between(king, slider) & occupied;
            if blockers.is_empty() {
                checkers |= slider.bit();
            } else if !blockers.several() {
                pinned |= blockers;
            }
        }

        let mut threats = attacks::pawns(!us, pawns) | attacks::king(self.king(!us));
        for square in knights {
            threats |= attacks::knight(square);
        }
        for square in diagonal {
            threats |= attacks::bishop(square, occupied);
        }
        for square in straight {
            threats |= attacks::rook(square, occupied);
        }
        self.checkers = checkers;
        self.pinned = pinned & !enemies;
        self.threats = threats;
    }
}
