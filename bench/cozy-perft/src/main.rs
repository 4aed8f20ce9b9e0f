//! `cozy-perft DEPTH FEN`: bulk counting and no hash, as `vezir perft` does by default.

use cozy_chess::Board;

fn count(board: &Board, depth: u8) -> u64 {
    let mut leaves = 0;
    board.generate_moves(|moves| {
        if depth == 1 {
            leaves += moves.len() as u64;
        } else {
            for mv in moves {
                let mut child = board.clone();
                child.play_unchecked(mv);
                leaves += count(&child, depth - 1);
            }
        }
        false
    });
    leaves
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, depth, fen] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: cozy-perft DEPTH FEN".into());
    };
    let (board, depth): (Board, std::num::NonZeroU8) = (
        fen.parse().map_err(|error| format!("{error}"))?,
        depth.parse()?,
    );
    println!("{}", count(&board, depth.get()));
    Ok(())
}
