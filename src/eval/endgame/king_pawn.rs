//! [King and pawn against king](https://www.chessprogramming.org/KPK), solved by
//! [retrograde analysis](https://www.chessprogramming.org/Retrograde_Analysis). One tempo decides this ending,
//! which no evaluation sees.
//!
//! The pawn is White's. Each bitboard holds all the squares of Black's king at once, so solving takes
//! about a millisecond, and can wait until a search first needs it.

use once_cell::sync::Lazy;

use crate::chess::{Bitboard, Color, Position, Role, Square, attacks};

/// By the side to move and White's king: the squares of Black's king with which White wins.
type Wins = [[Bitboard; 64]; 2];

/// By the pawn's square.
static WINS: Lazy<Vec<Wins>> = Lazy::new(|| {
    let mut wins = vec![[[Bitboard::EMPTY; 64]; 2]; 64];
    // A pawn only goes forwards, so each square needs just those ahead of it.
    for pawn in (8..56).rev() {
        wins[pawn] = solve(Square::new(pawn as u8), &wins);
    }
    wins
});

/// `position` has the kings, and one pawn of `leader`.
pub fn is_win(position: &Position, leader: Color) -> bool {
    let as_white = |square: Square| Square::at(square.file(), leader.rank(square.rank()));
    let pawn = as_white(position.role(Role::Pawn).first());
    let king = as_white(position.king(leader));
    WINS[pawn.index()][usize::from(position.side() != leader)][king.index()]
        .has(as_white(position.king(!leader)))
}

fn solve(pawn: Square, ahead: &[Wins]) -> Wins {
    let guarded = attacks::pawns(Color::White, pawn.bit());
    let mut white_to_move = [Bitboard::EMPTY; 64];
    let mut black_to_move = [Bitboard::EMPTY; 64];
    loop {
        let before = white_to_move;
        for king in !pawn.bit() {
            let apart = !(attacks::king(king) | king.bit());
            let steps = attacks::king(king).into_iter();
            let won = steps.fold(pushes(pawn, king, ahead), |won, to| {
                won | black_to_move[to.index()]
            });
            white_to_move[king.index()] = won & apart & !guarded & !pawn.bit();
            // Black loses if it has a move, and no move escapes. Taking the pawn is an escape.
            let safe = apart & !guarded;
            let escapes = safe & !white_to_move[king.index()];
            black_to_move[king.index()] =
                neighbours(safe) & !neighbours(escapes) & apart & !pawn.bit();
        }
        if white_to_move == before {
            return [white_to_move, black_to_move];
        }
    }
}

/// The squares of Black's king against which a pawn move wins.
fn pushes(pawn: Square, king: Square, ahead: &[Wins]) -> Bitboard {
    let next = pawn.offset(8);
    let after = |to: Square| ahead[to.index()][1][king.index()];
    match pawn.rank() {
        _ if next == king => Bitboard::EMPTY,
        // A promotion wins, unless Black's king blocks it or takes the undefended queen.
        6 if attacks::king(king).has(next) => !next.bit(),
        6 => !(attacks::king(next) | next.bit()),
        // From its first square the pawn may also take a double step.
        1 => after(next) | (after(next.offset(8)) & !next.bit()),
        _ => after(next),
    }
}

/// The squares from which a king can step onto one of `squares`.
fn neighbours(squares: Bitboard) -> Bitboard {
    let beside = squares.west() | squares.east();
    let row = (beside | squares).0;
    beside | Bitboard(row << 8 | row >> 8)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::{Game, Piece, Setup};
    use crate::syzygy::{Tablebases, Wdl};

    #[test]
    fn the_opposition_decides() {
        for (fen, leader, wins) in [
            ("8/4k3/8/4K3/4P3/8/8/8 w", Color::White, false),
            ("8/4k3/8/4K3/4P3/8/8/8 b", Color::White, true),
            ("8/8/8/4p3/4k3/8/4K3/8 w", Color::Black, true),
            ("k7/8/1K6/P7/8/8/8/8 w", Color::White, false),
        ] {
            assert_eq!(is_win(Game::at(fen).position(), leader), wins, "{fen}");
        }
    }

    #[test]
    #[ignore = "needs the Syzygy tables in VEZIR_TEST_DATA"]
    fn agrees_with_syzygy_everywhere() {
        let folder =
            std::path::Path::new(&std::env::var_os("VEZIR_TEST_DATA").unwrap()).join("syzygy");
        let tables = Tablebases::open(folder.as_os_str());
        let mut count = 0;
        for code in 0..2 * 64 * 64 * 64 {
            let mut setup = Setup {
                side: Color::ALL[code >> 18],
                ..Setup::EMPTY
            };
            for (piece, shift) in [
                (Piece::WhitePawn, 0),
                (Piece::WhiteKing, 6),
                (Piece::BlackKing, 12),
            ] {
                setup.board[code >> shift & 63] = Some(piece);
            }
            let Some(position) = setup
                .validate()
                .ok()
                .filter(|position| position.occupied().len() == 3)
            else {
                continue;
            };
            let decisive = tables.wdl(&position).unwrap() != Wdl::Draw;
            assert_eq!(
                is_win(&position, Color::White),
                decisive,
                "{}",
                position.to_fen()
            );
            count += 1;
        }
        assert_eq!(count, 331_352);
    }
}
