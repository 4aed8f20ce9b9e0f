//! Why a move that someone tries is not allowed, for those who are still learning the rules.
//!
//! Whether a move is legal is for the move generator alone. Only once it has said no do these functions
//! look for the first rule that a person would see broken, and for the squares that show it.

use serde::Deserialize;

use super::refusal::{Reason, Refusal};
use super::wire::SquareName;
use crate::chess::san::Pattern;
use crate::chess::{
    Bitboard, Game, Move, MoveError, Piece, Position, Role, Square, Variant, attacks,
};

/// A move as someone tries it, legal or not.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
pub enum MoveAttempt {
    Gesture(MoveGesture),
    Typed { text: String },
}

/// A drag, or two clicks.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct MoveGesture {
    from: SquareName,
    to: SquareName,
    /// `q`, `r`, `b` or `n`. Without it a promotion is refused, which tells the page to ask.
    #[cfg_attr(test, ts(optional))]
    promotion: Option<char>,
}

impl MoveAttempt {
    pub fn resolve(self, game: &Game) -> Result<Move, Refusal> {
        match self {
            Self::Gesture(MoveGesture {
                from,
                to,
                promotion,
            }) => game.attempt(from.0, to.0, promotion.and_then(Role::from_letter)),
            Self::Typed { text } => game.attempt_text(&text),
        }
    }
}

impl Move {
    /// Where a person would drop the piece. In Chess960 a castling king may land one square away, or stay
    /// where it is. That gesture means something else, so there it goes onto the rook.
    pub(super) fn drop_square(self) -> Square {
        let king_target = self.castled_squares().0;
        let leaps = self.is_castling() && king_target.file().abs_diff(self.from().file()) >= 2;
        if leaps { king_target } else { self.to() }
    }

    /// Where a person may drop it. Onto the rook always castles.
    pub(super) fn drop_squares(self) -> Bitboard {
        self.to().bit() | self.drop_square().bit()
    }
}

impl Game {
    /// The move that takes a piece from one square to another.
    pub(super) fn attempt(
        &self,
        from: Square,
        to: Square,
        promotion: Option<Role>,
    ) -> Result<Move, Refusal> {
        let position = self.position();
        let mut fitting = position.legal_moves();
        fitting.retain(|mv| mv.from() == from && mv.drop_squares().has(to));
        if let Some(&mv) = fitting
            .iter()
            .find(|mv| mv.promotion().is_none() || mv.promotion() == promotion)
        {
            return Ok(mv);
        }
        let refusal = match position.piece_at(from) {
            _ if !fitting.is_empty() => Refusal::at(Reason::Promotion, [from, to]),
            None => Refusal::at(Reason::NoPiece, from.bit()),
            Some(piece) if piece.color() != position.side() => {
                Refusal::at(Reason::OpponentsPiece, from.bit())
            }
            Some(piece) if self.looks_like_castling(piece, from, to) => {
                self.why_no_castling(to > from)
            }
            Some(piece) => position.why_not(piece, from, to),
        };
        Err(Refusal {
            role: position.piece_at(from).map(|piece| piece.role().into()),
            ..refusal
        })
    }

    /// A typed move. Only the parser chooses it: a text that it refuses is explained, never played.
    pub(crate) fn attempt_text(&self, text: &str) -> Result<Move, Refusal> {
        let position = self.position();
        let mv = match position.parse_san(text) {
            Ok(mv) => mv,
            Err(MoveError::Ambiguous(_)) => return Err(Reason::Ambiguous.into()),
            Err(_) => return Err(self.why_not_text(text)),
        };
        // Whoever types a capture expects to win something, and may have misread the board.
        let says_capture = text.contains(['x', 'X', ':', '×']);
        if says_capture && position.victim(mv).is_none() {
            return Err(Refusal::at(Reason::NothingToCapture, [mv.to()]));
        }
        Ok(mv)
    }

    fn why_not_text(&self, text: &str) -> Refusal {
        let position = self.position();
        match position.likeliest_reading(text) {
            None => Reason::Unreadable.into(),
            Some(Pattern::Castling { short }) => self.why_no_castling(short),
            Some(Pattern::Step {
                role,
                file,
                rank,
                to,
                promotion,
            }) => {
                let pieces = match role {
                    Some(role) => position.pieces(position.side(), role),
                    None => Bitboard::FULL,
                };
                let named = pieces
                    .into_iter()
                    .filter(|from| file.is_none_or(|file| file == from.file()))
                    .filter(|from| rank.is_none_or(|rank| rank == from.rank()));
                // The piece that comes nearest to making the move explains why it cannot.
                named
                    .map(|from| self.why_not_as_typed(from, to, promotion))
                    .max_by_key(|refusal| refusal.reason)
                    .unwrap_or(Reason::NoPiece.into())
            }
        }
    }

    /// A drag between these squares may be legal, and still not be what the text says.
    fn why_not_as_typed(&self, from: Square, to: Square, promotion: Option<Role>) -> Refusal {
        match self.attempt(from, to, promotion) {
            Err(refusal) => refusal,
            Ok(_) if promotion.is_some() => Refusal::at(Reason::NoPromotion, [to]),
            Ok(mv) if mv.is_castling() => Refusal::at(Reason::CastlingNotation, [from, mv.to()]),
            Ok(_) => Reason::Unreadable.into(),
        }
    }

    /// Going by where king and rooks began. A king that has castled stands beside a rook too, and a step
    /// towards that one is just a step.
    fn looks_like_castling(&self, piece: Piece, from: Square, to: Square) -> bool {
        let start = &self.positions()[0];
        let us = piece.color();
        let at = |file: u8| Square::at(file, us.rank(0));
        let (home, rooks) = match start.variant() {
            Variant::Standard => (at(4), at(0).bit() | at(7).bit()),
            Variant::Chess960 => (start.king(us), start.castling_rooks()),
        };
        let far = from.file().abs_diff(to.file()) >= 2;
        let leaps = from == home && far && matches!(to.file(), 2 | 6);
        let onto_rook =
            (from == home || far) && (rooks & self.position().pieces(us, Role::Rook)).has(to);
        let is_along_back_rank = from.rank() == us.rank(0) && to.rank() == us.rank(0);
        piece.role() == Role::King && is_along_back_rank && (leaps || onto_rook)
    }

    /// A right that is gone comes first, since no later move can bring it back.
    fn why_no_castling(&self, short: bool) -> Refusal {
        let position = self.position();
        let us = position.side();
        let king = position.king(position.side());
        let right = |position: &Position| {
            (position.castling_rooks() & position.color(us))
                .into_iter()
                .find(|&rook| (rook > position.king(us)) == short)
        };
        let Some(rook) = right(position) else {
            let king_moved = self
                .positions()
                .iter()
                .any(|earlier| earlier.king(us) != king);
            return match right(&self.positions()[0]) {
                _ if king_moved => Refusal::at(Reason::KingMoved, [king]),
                Some(rook) => Refusal::at(Reason::RookMoved, [rook]),
                None => Refusal::at(Reason::NoCastlingRight, [king]),
            };
        };
        let (blockers, attacked) = position.castling_obstacles(Move::castling(king, rook));
        if blockers.any() {
            Refusal::at(Reason::CastlingBlocked, blockers)
        } else if position.in_check() {
            Refusal::at(Reason::CastlingInCheck, king.bit() | position.checkers())
        } else {
            let attackers = attacked.into_iter().fold(attacked, |all, square| {
                all | position.enemies_on(square, position.occupied())
            });
            // In Chess960 the rook itself may be what shields the king.
            Refusal::at(
                Reason::CastlingAttacked,
                if attacked.any() {
                    attackers
                } else {
                    king.bit() | rook.bit()
                },
            )
        }
    }
}

impl Position {
    /// The attackers of a square if the board had just these pieces, so that a captured one does not count.
    fn enemies_on(&self, square: Square, occupied: Bitboard) -> Bitboard {
        self.attackers(square, occupied) & self.color(!self.side()) & occupied
    }

    /// For any move but castling: first the piece's own way of moving, then its path, then the king's safety.
    fn why_not(&self, piece: Piece, from: Square, to: Square) -> Refusal {
        let us = self.side();
        let occupied = self.occupied();
        let mut reach = attacks::of(piece, from, Bitboard::EMPTY);
        if piece.role() == Role::Pawn {
            let step = from.bit().advance(us);
            reach |= step | (step & Bitboard::rank(us.rank(2))).advance(us);
        }
        let in_the_way = attacks::between(from, to) & occupied;
        // Where a pawn that is captured en passant stands.
        let beside = Square::at(to.file(), from.rank()).bit();
        let is_pawn_push = piece.role() == Role::Pawn && from.file() == to.file();
        let pawn_takes_nothing =
            piece.role() == Role::Pawn && from.file() != to.file() && !occupied.has(to);

        if !reach.has(to) {
            Refusal::at(Reason::Shape, from.bit() | to.bit())
        } else if is_pawn_push && (in_the_way.any() || occupied.has(to)) {
            Refusal::at(Reason::PawnBlocked, in_the_way | (to.bit() & occupied))
        } else if in_the_way.any() {
            Refusal::at(Reason::Blocked, in_the_way)
        } else if self.color(us).has(to) {
            Refusal::at(Reason::OwnPiece, to.bit())
        } else if !pawn_takes_nothing {
            self.why_unsafe(from, to, Bitboard::EMPTY)
        } else if from.rank() != us.rank(4) || (beside & self.pieces(!us, Role::Pawn)).is_empty() {
            Refusal::at(Reason::PawnNeedsCapture, to.bit())
        } else {
            // En passant clears two squares of a rank at once, so it can be illegal even on the right move.
            let unsafe_anyway =
                Some(self.why_unsafe(from, to, beside)).filter(|refusal| refusal.squares.len() > 1);
            unsafe_anyway.unwrap_or(Refusal::at(Reason::EnPassantPassed, beside | to.bit()))
        }
    }

    /// The king, and the pieces that would attack it after the move.
    fn why_unsafe(&self, from: Square, to: Square, also_captured: Bitboard) -> Refusal {
        let moves_king = from == self.king(self.side());
        let king = if moves_king {
            to
        } else {
            self.king(self.side())
        };
        let attackers = self.enemies_on(
            king,
            (self.occupied() ^ from.bit() ^ also_captured) | to.bit(),
        ) & !to.bit();
        let (reason, also_marked) = if moves_king {
            (Reason::IntoCheck, Bitboard::EMPTY)
        } else if self.checkers().several() {
            (Reason::DoubleCheck, self.checkers())
        } else if (attackers & self.checkers()).any() {
            (Reason::StillInCheck, Bitboard::EMPTY)
        } else {
            // The move may well capture or block a checker. What is wrong is the attack that it uncovers.
            (
                Reason::Pinned,
                if attackers.any() {
                    from.bit()
                } else {
                    Bitboard::EMPTY
                },
            )
        };
        Refusal::at(reason, king.bit() | attackers | also_marked)
    }
}

#[cfg(test)]
mod tests {
    use super::Reason::*;
    use super::*;

    #[test]
    fn each_reason_comes_with_its_squares() {
        let rooks = || Game::at("r3k2r/8/8/8/8/8/8/R3K2R w KQkq -");
        for (game, text, reason, squares) in [
            (Game::after(""), "hello", Unreadable, ""),
            (Game::after("Nf3 a6 d4 a5"), "Nd2", Ambiguous, ""),
            (Game::after(""), "e4e5", NoPiece, "e4"),
            (Game::after(""), "e7e5", OpponentsPiece, "e7"),
            (Game::after(""), "Nd2", OwnPiece, "d2"),
            (Game::after("Nf3 a6"), "Nxe5", NothingToCapture, "e5"),
            (Game::after(""), "e2xe4", NothingToCapture, "e4"),
            (Game::after(""), "e5", Shape, "e2 e5"),
            (Game::after(""), "Bc4", Blocked, "e2"),
            (Game::after(""), "bc4", Blocked, "e2"),
            (Game::after(""), "d4=Q", NoPromotion, "d4"),
            (rooks(), "Kh1", CastlingNotation, "e1 h1"),
            (rooks().then("O-O Ke7"), "Kf1", OwnPiece, "f1"),
            (rooks().then("Kf1 Ke7"), "f1h1", KingMoved, "f1"),
            (
                Game::at("4k3/8/8/8/8/8/8/4K2R w - -"),
                "O-O",
                NoCastlingRight,
                "e1",
            ),
            (
                Game::at("k3r3/8/8/8/8/3n4/4B3/4K3 w - -"),
                "Bxd3",
                Pinned,
                "e1 e2 e8",
            ),
            (
                Game::at("k3r3/8/8/8/8/3n4/8/4KB2 w - -"),
                "Bxd3",
                DoubleCheck,
                "e1 d3 e8",
            ),
            (Game::after("e4 e5"), "e5", PawnBlocked, "e5"),
            (Game::after(""), "exd3", PawnNeedsCapture, "d3"),
            (
                Game::after("e4 a6 e5 d5 h3 h6"),
                "exd6",
                EnPassantPassed,
                "d5 d6",
            ),
            (
                Game::at("4k3/2p5/8/KP5r/8/8/8/8 b - -").then("c5"),
                "bxc6",
                Pinned,
                "a5 b5 h5",
            ),
            (Game::after("d4 e6 Nc3 Bb4"), "Ne4", Pinned, "e1 c3 b4"),
            (Game::after("d4 e6 h3 Bb4"), "Nf3", StillInCheck, "e1 b4"),
            (Game::after("d4 e6 h3 Bb4"), "Kd2", IntoCheck, "d2 b4"),
            (rooks().then("Ke2 Ke7 Ke1 Ke8"), "e1g1", KingMoved, "e1"),
            (rooks().then("Rh2 Ke7 Rh1 Ke8"), "O-O", RookMoved, "h1"),
            (Game::after(""), "O-O", CastlingBlocked, "f1 g1"),
            (
                rooks().then("Ra2 Kd7 Ra3 Rhe8"),
                "O-O",
                CastlingInCheck,
                "e1 e8",
            ),
            (rooks().then("Ra2 Rf8"), "e1g1", CastlingAttacked, "f1 f8"),
            (
                Game::at("4k3/P7/8/8/8/8/8/4K3 w - -"),
                "a8",
                Promotion,
                "a7 a8",
            ),
        ] {
            let refusal = game.attempt_text(text).unwrap_err();
            let marked: Vec<String> = refusal
                .squares
                .iter()
                .map(|name| name.0.to_string())
                .collect();
            assert_eq!(
                (refusal.reason, marked.join(" ").as_str()),
                (reason, squares),
                "{text}"
            );
        }
    }
}
