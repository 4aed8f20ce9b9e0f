//! The command line.

mod analyse;
mod perft;

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::builder::RangedU64ValueParser;
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};

use crate::cpu::Isa;
use crate::engine::{Depth, MAX_HASH_MEGABYTES, MAX_THREADS, bench, stack};
use crate::play;
use crate::text::say;
use crate::uci::stdio;

/// Vezir, a chess engine. With no arguments it speaks UCI on standard input and output.
#[derive(Parser)]
#[command(
    version,
    after_help = "Arguments that are UCI commands are run in turn: vezir \"position startpos\" \"go depth 12\""
)]
enum CliCommand {
    /// Count the leaves of the tree of legal moves
    Perft(perft::PerftArgs),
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

/// Runs the `vezir` program with the arguments of this process.
pub fn run() -> ExitCode {
    // On a thread with room for them, searches start no thread of their own.
    stack::run(dispatch).map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

/// Each command has errors of its own type, and all that is left to do with them is to print them.
fn dispatch() -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
    Isa::requested()?;
    let arguments: Vec<OsString> = std::env::args_os().skip(1).collect();
    let Some(first) = arguments.first() else {
        return Ok(stdio::serve_input()?);
    };
    // Two words are both UCI commands and subcommands, and mean the subcommand here.
    if first != "bench" && first != "help" && stdio::is_command(&first.to_string_lossy()) {
        return Ok(stdio::serve_arguments(&arguments)?);
    }
    if is_file_argument(first) {
        let name = first.display();
        let advice = format!(
            "'{name}' is not a command. To analyse that file, run: vezir analyse \"{name}\""
        );
        CliCommand::command()
            .error(ErrorKind::InvalidSubcommand, advice)
            .exit();
    }
    match CliCommand::parse() {
        CliCommand::Perft(args) => Ok(perft::run(&args)?),
        CliCommand::Analyse(args) => analyse::run(&args),
        CliCommand::Play {
            port,
            no_open,
            games,
        } => play::run(port, !no_open, games),
        CliCommand::Bench { depth } => Ok(bench::run(depth, say)?),
    }
}

/// Someone who names a file where a command belongs most likely wants it analysed.
fn is_file_argument(argument: &OsStr) -> bool {
    let path = Path::new(argument);
    !argument.to_string_lossy().starts_with('-')
        && CliCommand::command().find_subcommand(argument).is_none()
        && argument != "help"
        && (path.extension().is_some() || path.is_file())
}
