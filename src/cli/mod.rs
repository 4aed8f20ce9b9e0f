//! The command line.

mod analyse;
mod perft;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use clap::builder::RangedU64ValueParser;

use crate::engine::{
    DEFAULT_HASH_MEGABYTES, Depth, Engine, MAX_HASH_MEGABYTES, MAX_THREADS, STACK_BYTES, bench,
};
use crate::text::{Lines, say};
use crate::{play, uci};

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Vezir, a chess engine. With no arguments it speaks UCI on standard input and output.
#[derive(Parser)]
#[command(
    version,
    after_help = "Arguments that are UCI commands are run in turn: vezir \"position startpos\" \"go depth 12\""
)]
enum Command {
    /// Count the leaves of the tree of legal moves
    Perft(perft::Args),
    /// Search a fixed set of positions, and print the nodes and the speed
    Bench {
        #[arg(value_parser = clap::value_parser!(Depth).range(1..=100))]
        depth: Option<Depth>,
    },
    /// Annotate the games of a PGN file, or solve the positions of an EPD file
    #[command(alias = "analyze")]
    Analyse(analyse::Args),
    /// Play on a board in the browser
    Play {
        /// The port on this machine; 0 takes any that is free
        #[arg(long, value_name = "N", default_value_t = 6464)]
        port: u16,
        /// Only print the address
        #[arg(long)]
        no_open: bool,
        /// Where games are saved [default: vezir/games in the user's data folder]
        #[arg(long, value_name = "DIR")]
        games: Option<PathBuf>,
    },
}

#[derive(clap::Args)]
struct Resources {
    /// How many threads to use
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = between(1, MAX_THREADS))]
    threads: usize,
    /// The size of the hash table
    #[arg(long, value_name = "MB", value_parser = between(0, MAX_HASH_MEGABYTES))]
    hash: Option<usize>,
}

fn between(least: u64, most: usize) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(least..=most as u64)
}

impl Resources {
    fn engine(&self) -> Outcome<Engine> {
        let (mut engine, megabytes) = (Engine::new()?, self.hash.unwrap_or(DEFAULT_HASH_MEGABYTES).max(1));
        engine.set_threads(self.threads)?;
        engine.set_hash(megabytes).map_err(|error| format!("cannot allocate {megabytes} MB: {error}"))?;
        Ok(engine)
    }
}

/// Runs the `vezir` program with the arguments of this process.
pub fn run() -> ExitCode {
    // The main thread's stack is too small for a search on some systems.
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(dispatch);
    match thread
        .map_err(Into::into)
        .and_then(|thread| thread.join().unwrap_or_else(|_| Err("internal fault".into())))
    {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn dispatch() -> Outcome {
    let arguments: Vec<OsString> = std::env::args_os().skip(1).collect();
    let Some(first) = arguments.first().map(|first| first.to_string_lossy()) else {
        let mut input = Lines::new(std::io::stdin());
        return Ok(uci::serve(std::iter::from_fn(|| input.next_bytes().transpose()))?);
    };
    if first != "bench" && uci::is_command(&first) {
        return Ok(uci::serve(uci_lines(&arguments).into_iter().map(Ok))?);
    }
    match Command::parse() {
        Command::Perft(args) => perft::run(&args),
        Command::Analyse(args) => analyse::run(&args),
        Command::Play { port, no_open, games } => play::run(port, !no_open, games),
        Command::Bench { depth } => Ok(bench::run(depth, say)?),
    }
}

/// An argument that starts with a command starts a line, so `go depth 5` works with or without quotes.
fn uci_lines(arguments: &[OsString]) -> Vec<Vec<u8>> {
    let lines = arguments.chunk_by(|_, next| !uci::is_command(&next.to_string_lossy()));
    lines.map(|words| words.join(" ".as_ref()).into_encoded_bytes()).collect()
}
