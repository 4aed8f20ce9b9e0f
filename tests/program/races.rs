use std::time::Duration;

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use vezir::chess::{Position, Variant};

use super::{PATIENCE, Process};

const GOES: [&str; 7] = [
    "go infinite",
    "go",
    "go depth 3",
    "go movetime 4",
    "go nodes 1",
    "go wtime 90 btime -1",
    "go ponder wtime 60 btime 60",
];
const OTHERS: [&str; 12] = [
    "stop",
    "stop",
    "ponderhit",
    "isready",
    "isready",
    "ucinewgame",
    "setoption name Hash value 1",
    "setoption name Hash value 3",
    "setoption name Threads value 1",
    "setoption name Threads value 3",
    "setoption name MultiPV value 2",
    "setoption name Clear Hash",
];

#[test]
fn random_commands_get_one_legal_bestmove_per_go_and_one_readyok_per_isready() {
    for seed in 0..12 {
        let mut rng = StdRng::seed_from_u64(seed);
        let mut engine = Process::start(&[]);
        let mut position = Position::start();
        let mut searched = Vec::new();
        let mut pings = 0;
        for _ in 0..80 {
            let command = match rng.random_range(0..6) {
                0 => {
                    position = vezir::formats::openings::wander(&position, 3, &mut rng)
                        .unwrap_or(Position::start());
                    format!("position fen {}", position.to_fen())
                }
                1 | 2 => GOES.choose(&mut rng).unwrap().to_string(),
                _ => OTHERS.choose(&mut rng).unwrap().to_string(),
            };
            searched.extend(command.starts_with("go").then_some(position));
            pings += usize::from(command == "isready");
            engine.send(&command);
            std::thread::sleep(Duration::from_micros(
                *[0, 0, 50, 1000, 8000].choose(&mut rng).unwrap(),
            ));
        }
        engine.send("quit");

        let lines: Vec<String> =
            std::iter::from_fn(|| engine.lines.recv_timeout(PATIENCE).ok()).collect();
        let moves: Vec<&str> = lines
            .iter()
            .filter_map(|line| line.strip_prefix("bestmove ")?.split(' ').next())
            .collect();
        assert_eq!(
            (
                moves.len(),
                lines.iter().filter(|&line| line == "readyok").count()
            ),
            (searched.len(), pings),
            "seed {seed}"
        );
        assert!(
            moves
                .iter()
                .zip(searched)
                .all(|(mv, position)| position.parse_uci(mv, Variant::Standard).is_ok()),
            "seed {seed}"
        );
        assert!(
            !lines.iter().any(|line| line.contains("error"))
                && engine.child.wait().unwrap().success(),
            "seed {seed}"
        );
    }
}
