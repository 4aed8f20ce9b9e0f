//! A fixed piece of work. Its node count is the fingerprint of the search, and its speed the machine's.

use std::io;

use super::{Depth, Engine, Limits, Statistics};
use crate::chess::{Game, Position, Variant};
use crate::platform::Instant;

const DEPTH: Depth = 13;

/// Searches with a fresh engine, so that no option affects the count. The last line is `N nodes M nps`.
pub fn run(depth: Option<Depth>, mut print: impl FnMut(String)) -> io::Result<()> {
    let limits = Limits {
        depth: Some(depth.unwrap_or(DEPTH)),
        ..Limits::default()
    };
    let mut engine = Engine::new()?;
    let mut total = 0;
    let start = Instant::now();
    for fen in include_str!("bench.epd").lines() {
        let position =
            Position::from_fen(fen, Variant::Chess960).expect("the bench positions are valid");
        let nodes = engine
            .search(&Game::new(position), &limits)
            .statistics
            .nodes;
        print(format!("{nodes:>9}  {}", position.to_fen()));
        total += nodes;
    }
    let statistics = Statistics {
        nodes: total,
        elapsed: start.elapsed(),
        ..Statistics::default()
    };
    print(format!("{total} nodes {} nps", statistics.speed()));
    Ok(())
}
