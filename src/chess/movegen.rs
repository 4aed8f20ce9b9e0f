//! Legal [move generation](https://www.chessprogramming.org/Move_Generation). A position knows its checks, pins
//! and attacked squares, so illegal moves are masked out in whole sets and never tried.
//!
//! The generator hands whole sets of targets to a `Sink`. The search's sink lists them, and perft's
//! only counts them, so both run the same code.

use super::{Bitboard, Move, MoveList, Position, Role, Square, attacks};

/// Which moves to generate; see `Position::is_noisy`.
pub mod kinds {
    pub const NOISY: u8 = 1;
    pub const QUIET: u8 = 2;
    pub const ALL: u8 = NOISY | QUIET;
}
use kinds::{ALL, NOISY, QUIET};

pub trait Sink {
    fn one(&mut self, mv: Move);

    /// A move to each of `targets`, made by `make` only if the sink wants to see it.
    #[inline(always)]
    fn many(&mut self, targets: Bitboard, make: impl Fn(Square) -> Move) {
        for to in targets {
            self.one(make(to));
        }
    }
}

impl Sink for MoveList {
    #[inline(always)]
    fn one(&mut self, mv: Move) {
        self.push(mv);
    }
}

struct Counter(usize);

impl Sink for Counter {
    #[inline(always)]
    fn one(&mut self, _: Move) {
        self.0 += 1;
    }

    #[inline(always)]
    fn many(&mut self, targets: Bitboard, _: impl Fn(Square) -> Move) {
        self.0 += targets.len();
    }
}

impl Position {
    /// The moves that can be played, in no particular order.
    pub fn legal_moves(&self) -> MoveList {
        let mut moves = MoveList::new();
        self.generate::<ALL>(&mut moves);
        moves
    }

    #[inline(always)]
    pub(crate) fn count_moves(&self) -> usize {
        let mut counter = Counter(0);
        self.generate::<ALL>(&mut counter);
        counter.0
    }

    #[inline(always)]
    pub(crate) fn generate<const KINDS: u8>(&self, sink: &mut impl Sink) {
        let king = self.king(self.side());
        let wanted = match KINDS {
            NOISY => self.color(!self.side()),
            QUIET => !self.occupied(),
            _ => !self.color(self.side()),
        };
        if !self.checkers().several() {
            let allowed = self.check_answers(king);
            self.pawn_moves::<KINDS>(king, allowed, sink);
            self.piece_moves(king, allowed & wanted, sink);
        }
        sink.many(attacks::king(king) & wanted & !self.threats(), |to| {
            Move::plain(king, to)
        });
        if KINDS & QUIET != 0 {
            for rook in self.castling_rooks() & self.color(self.side()) {
                // Most castling is barred by a piece in between, which is quicker to see than the rest.
                let is_clear = (attacks::between(king, rook) & self.occupied()).is_empty();
                if is_clear && self.may_castle(Move::castling(king, rook)) {
                    sink.one(Move::castling(king, rook));
                }
            }
        }
    }

    /// Where a piece other than the king may land: in a single check, on the checker or in its way.
    #[inline(always)]
    fn check_answers(&self, king: Square) -> Bitboard {
        if self.in_check() {
            self.checkers() | attacks::between(king, self.checkers().first())
        } else {
            Bitboard::FULL
        }
    }

    #[inline(always)]
    fn piece_moves(&self, king: Square, targets: Bitboard, sink: &mut impl Sink) {
        let occupied = self.occupied();
        let pinned = self.pinned();
        let free = self.color(self.side()) & !pinned;
        for from in self.role(Role::Knight) & free {
            sink.many(attacks::knight(from) & targets, |to| Move::plain(from, to));
        }
        for from in self.diagonal_sliders() & free {
            sink.many(attacks::bishop(from, occupied) & targets, |to| {
                Move::plain(from, to)
            });
        }
        for from in self.straight_sliders() & free {
            sink.many(attacks::rook(from, occupied) & targets, |to| {
                Move::plain(from, to)
            });
        }
        for from in pinned & (self.diagonal_sliders() | self.straight_sliders()) {
            let Some(slider) = self.piece_at(from) else {
                continue;
            };
            let reach = attacks::of(slider, from, occupied) & attacks::ray(king, from);
            sink.many(reach & targets, |to| Move::plain(from, to));
        }
    }

    #[inline(always)]
    fn pawn_moves<const KINDS: u8>(&self, king: Square, allowed: Bitboard, sink: &mut impl Sink) {
        let pawns = self.pieces(self.side(), Role::Pawn);
        self.pawn_set_moves::<KINDS>(pawns & !self.pinned(), allowed, sink);
        for from in pawns & self.pinned() {
            self.pawn_set_moves::<KINDS>(from.bit(), allowed & attacks::ray(king, from), sink);
        }
        if let Some(to) = self.en_passant().filter(|_| KINDS & NOISY != 0) {
            sink.many(self.en_passant_capturers(to), |from| {
                Move::en_passant(from, to)
            });
        }
    }

    /// Moves all of `pawns` at once: one shift for each of the four ways a pawn can go.
    #[inline(always)]
    fn pawn_set_moves<const KINDS: u8>(
        &self,
        pawns: Bitboard,
        allowed: Bitboard,
        sink: &mut impl Sink,
    ) {
        let us = self.side();
        let back = -us.forward();
        let empty = !self.occupied();
        let prey = self.color(!us) & allowed;
        let ahead = pawns.advance(us);
        let pushes = ahead & empty & allowed;
        let west = ahead.west() & prey;
        let east = ahead.east() & prey;
        let last_rank = Bitboard::BACK_RANKS;

        if KINDS & NOISY != 0 {
            sink.many(west & !last_rank, |to| Move::plain(to.offset(back + 1), to));
            sink.many(east & !last_rank, |to| Move::plain(to.offset(back - 1), to));
        }
        if KINDS & QUIET != 0 {
            let doubles =
                (ahead & empty & Bitboard::rank(us.rank(2))).advance(us) & empty & allowed;
            sink.many(pushes & !last_rank, |to| Move::plain(to.offset(back), to));
            sink.many(doubles, |to| Move::plain(to.offset(2 * back), to));
        }
        if (ahead & last_rank).is_empty() {
            return;
        }
        for role in [Role::Queen, Role::Knight, Role::Rook, Role::Bishop] {
            if KINDS & NOISY != 0 {
                sink.many(west & last_rank, |to| {
                    Move::promoting(to.offset(back + 1), to, role)
                });
                sink.many(east & last_rank, |to| {
                    Move::promoting(to.offset(back - 1), to, role)
                });
            }
            if KINDS & (if role == Role::Queen { NOISY } else { QUIET }) != 0 {
                sink.many(pushes & last_rank, |to| {
                    Move::promoting(to.offset(back), to, role)
                });
            }
        }
    }

    /// The pieces in the way of a castling move, and the attacked squares that its king would touch.
    #[inline(always)]
    pub(crate) fn castling_obstacles(&self, mv: Move) -> (Bitboard, Bitboard) {
        let king = mv.from();
        let rook = mv.to();
        let (king_to, rook_to) = mv.castled_squares();
        let king_path = attacks::between(king, king_to) | king.bit() | king_to.bit();
        let both_paths = king_path | attacks::between(rook, rook_to) | rook_to.bit();
        (
            both_paths & (self.occupied() ^ king.bit() ^ rook.bit()),
            king_path & self.threats(),
        )
    }

    #[inline(always)]
    fn may_castle(&self, mv: Move) -> bool {
        let (blockers, attacked) = self.castling_obstacles(mv);
        // In Chess960 the rook itself can be all that shields the king.
        (blockers | attacked | (self.pinned() & mv.to().bit())).is_empty()
    }

    /// Whether a move is legal here, wherever it comes from: another position, or the hash table.
    #[inline(always)]
    pub fn is_legal(&self, mv: Move) -> bool {
        let us = self.side();
        let from = mv.from();
        let to = mv.to();
        let Some(piece) = self.piece_at(from).filter(|piece| piece.color() == us) else {
            return false;
        };
        if !mv.is_plain() {
            return self.legal_moves().contains(&mv);
        }
        let reaches = match piece.role() {
            Role::King => return (attacks::king(from) & !self.color(us) & !self.threats()).has(to),
            Role::Pawn => {
                let single = from.bit().advance(us) & !self.occupied();
                let double = (single & Bitboard::rank(us.rank(2))).advance(us) & !self.occupied();
                let captures = attacks::pawns(us, from.bit()) & self.color(!us);
                ((single | double | captures) & !Bitboard::BACK_RANKS).has(to)
            }
            _ => attacks::hits(piece, from, to, self.occupied()) && !self.color(us).has(to),
        };
        let king = self.king(us);
        reaches
            && self.check_answers(king).has(to)
            && !self.checkers().several()
            && (!self.pinned().has(from) || attacks::ray(king, from).has(to))
    }
}
