//! Finds puzzles in games: positions after a blunder in which only one move wins.
//!
//! ```text
//! cargo run --release --example puzzles -- games.pgn > puzzles.epd
//! ```

use std::error::Error;
use std::fs::File;
use std::process::ExitCode;

use vezir::pgn::{self, PgnGame};
use vezir::review::{Assessment, Judge, Mark};
use vezir::{Color, Engine, Game, Limits, Position, UciScore};

/// The best move must be worth at least this, and the second best no more than [`NOT_WINNING`].
const WINNING: UciScore = UciScore::Centipawns(200);
const NOT_WINNING: UciScore = UciScore::Centipawns(100);

fn main() -> ExitCode {
    match print_puzzles() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn print_puzzles() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("name a PGN file")?;
    let mut engine = Engine::new()?;
    let limits = Limits::default().nodes(50_000);
    for record in pgn::read(File::open(path)?) {
        match record {
            Ok(record) => {
                for puzzle in puzzles_in(&record, &mut engine, &limits) {
                    println!("{puzzle}");
                }
            }
            // A broken game costs only itself.
            Err(error) => eprintln!("left out a game: {error}"),
        }
    }
    Ok(())
}

/// Each puzzle as a line of EPD, which `vezir analyse` can then try to solve.
fn puzzles_in(record: &PgnGame, engine: &mut Engine, limits: &Limits) -> Vec<String> {
    engine.settings.multi_pv = 1;
    let review = Judge::new(engine, limits).review(record);

    // Two lines show whether the best move is the only good one.
    engine.settings.multi_pv = 2;
    let mut judge = Judge::new(engine, limits);
    let mut puzzles = Vec::new();
    for verdict in review.verdicts() {
        if verdict.mark() != Some(Mark::Blunder) {
            continue;
        }
        let position = verdict.position.play(verdict.mv);
        let assessment = judge.assess(&Game::new(position));
        if let Some(solution) = only_winning_move(&position, &assessment) {
            puzzles.push(format!("{position} bm {solution};"));
        }
    }
    puzzles
}

fn only_winning_move(position: &Position, assessment: &Assessment) -> Option<String> {
    let [best, second] = &assessment.candidates[..] else {
        return None;
    };
    // A review's scores are for White.
    let for_solver = |score: UciScore| match (position.side(), score) {
        (Color::White, _) => score,
        (Color::Black, UciScore::Centipawns(value)) => UciScore::Centipawns(-value),
        (Color::Black, UciScore::Mate(moves)) => UciScore::Mate(-moves),
    };
    let is_unique = for_solver(best.score) >= WINNING && for_solver(second.score) <= NOT_WINNING;
    is_unique.then(|| position.to_san(best.moves[0]))
}

#[test]
fn a_mate_that_a_blunder_allows_is_a_puzzle() {
    let text = "[FEN \"3r2k1/5ppp/8/8/8/8/Q4PPP/4R1K1 w - - 0 1\"] 1. Re7 *";
    let record = pgn::parse(text).next().unwrap().unwrap();
    let limits = Limits::default().nodes(5000);
    assert_eq!(
        puzzles_in(&record, &mut Engine::new().unwrap(), &limits),
        ["3r2k1/4Rppp/8/8/8/8/Q4PPP/6K1 b - - 1 1 bm Rd1+;"]
    );
}
