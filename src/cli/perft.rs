//! `vezir perft`.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::value_parser;

use super::Resources;
use crate::chess::{FenError, MoveError, Position, Variant};
use crate::formats::{Epd, EpdError};
use crate::perft::{Division, MAX_DEPTH, Perft, PerftError};
use crate::text::{say, try_say};

#[derive(clap::Args)]
pub struct PerftArgs {
    /// How many plies to count
    #[arg(required_unless_present = "suite", value_parser = value_parser!(u8).range(..=i64::from(MAX_DEPTH)))]
    depth: Option<u8>,
    /// The position [default: the starting position]
    #[arg(long)]
    fen: Option<String>,
    /// Moves to play first, in UCI notation
    #[arg(long, num_args = 0..)]
    moves: Vec<String>,
    /// Print the count for each move too
    #[arg(long)]
    divide: bool,
    /// Read and write castling as in Chess960
    #[arg(long)]
    chess960: bool,
    /// Check every count in a file of lines such as `FEN ;D1 20 ;D2 400`
    #[arg(long, value_name = "FILE.epd", conflicts_with_all = ["depth", "fen", "moves", "divide"])]
    suite: Option<PathBuf>,
    /// Skip the suite's counts that are deeper than this
    #[arg(long, value_name = "N", conflicts_with = "depth")]
    max_depth: Option<u8>,
    #[command(flatten)]
    resources: Resources,
}

#[derive(Debug, thiserror::Error)]
pub enum PerftCommandError {
    #[error(transparent)]
    Fen(#[from] FenError),
    #[error(transparent)]
    Move(#[from] MoveError),
    #[error(transparent)]
    Count(#[from] PerftError),
    #[error("{0}: {1}")]
    Suite(PathBuf, PerftSuiteError),
}

/// A suite with nothing to check fails too, or a mistyped file would pass.
#[derive(Debug, thiserror::Error)]
pub enum PerftSuiteError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Epd(#[from] EpdError),
    #[error("line {0}: expected counts such as ';D1 20'")]
    Malformed(usize),
    #[error("line {0}: {1}")]
    Count(usize, PerftError),
    #[error("there is no count to check")]
    Empty,
    #[error("some counts differ")]
    Mismatch,
}

pub fn run(args: &PerftArgs) -> Result<(), PerftCommandError> {
    let perft = Perft::new(args.resources.threads, args.resources.hash.unwrap_or(0))?;
    if let Some(path) = &args.suite {
        let checked = check_suite(&perft, path, args.max_depth.unwrap_or(u8::MAX));
        return checked.map_err(|error| PerftCommandError::Suite(path.clone(), error));
    }
    let variant = Variant::chess960_if(args.chess960);
    let mut position = args
        .fen
        .as_deref()
        .map_or(Ok(Position::start()), |fen| read_fen(fen, variant))?;
    for text in args.moves.iter().flat_map(|moves| moves.split_whitespace()) {
        position = position.play(position.parse_move(text)?);
    }
    let start = Instant::now();
    let Division { moves, total } =
        perft.divide(&position, args.depth.unwrap_or_default(), &|| false)?;
    if args.divide {
        say(moves
            .iter()
            .map(|(mv, count)| format!("{} {count}\n", mv.to_uci(variant)))
            .collect::<String>());
    }
    say(total);
    // Only for people: perftree and other scripts read the counts alone.
    if io::stderr().is_terminal() {
        let seconds = start.elapsed().as_secs_f64();
        eprintln!(
            "{seconds:.3} s, {:.0} million leaves a second",
            total as f64 / seconds / 1e6
        );
    }
    Ok(())
}

/// A count that is off because of a dropped right would send its reader hunting for a bug.
fn read_fen(fen: &str, variant: Variant) -> Result<Position, FenError> {
    let position = Position::from_fen(fen, variant)?;
    if Position::from_fen(fen, Variant::Chess960)? != position {
        eprintln!("note: a castling right was dropped that --chess960 would keep");
    }
    Ok(position)
}

/// Scripts go by the exit code, so a wrong count fails the check even if nobody reads the output.
fn check_suite(perft: &Perft, path: &Path, max_depth: u8) -> Result<(), PerftSuiteError> {
    let mut right = 0;
    let mut wrong = 0;
    // Suites mix the variants, and in a consistent standard FEN the two readings of castling agree.
    for record in Epd::read(File::open(path)?, Variant::Chess960) {
        let (line, epd) = record?;
        let counts = expected_counts(&epd).ok_or(PerftSuiteError::Malformed(line))?;
        for (depth, expected) in counts.into_iter().filter(|&(depth, _)| depth <= max_depth) {
            let division = perft.divide(&epd.position, depth, &|| false);
            let found = division
                .map_err(|error| PerftSuiteError::Count(line, error))?
                .total;
            if found == expected {
                right += 1;
            } else {
                wrong += 1;
                let fen = epd.position.to_fen();
                try_say(format!(
                    "line {line}: depth {depth} gives {found}, not {expected}: {fen}"
                ))
                .ok();
            }
        }
    }
    let summary = format!("{right} of {} counts match", right + wrong);
    if right > 0 && wrong == 0 {
        say(summary);
        return Ok(());
    }
    try_say(summary).ok();
    Err(if wrong == 0 {
        PerftSuiteError::Empty
    } else {
        PerftSuiteError::Mismatch
    })
}

/// `None` if there are none, or one is malformed. Other operations, such as `id`, are passed over.
fn expected_counts(epd: &Epd) -> Option<Vec<(u8, u128)>> {
    let counts = epd.operations.iter().filter_map(|(opcode, operands)| {
        let depth = opcode
            .strip_prefix('d')
            .filter(|depth| depth.starts_with(|c: char| c.is_ascii_digit()))?;
        let count = if let [count] = &operands[..] {
            count.parse().ok()
        } else {
            None
        };
        Some(
            depth
                .parse()
                .ok()
                .filter(|&depth| depth <= MAX_DEPTH)
                .zip(count),
        )
    });
    counts
        .collect::<Option<Vec<_>>>()
        .filter(|counts| !counts.is_empty())
}
