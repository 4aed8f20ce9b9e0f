//! The options of `vezir analyse`.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::{NonEmptyStringValueParser, PossibleValue};
use clap::{ValueEnum, value_parser};

use super::players::is_called;
use super::source::Source;
use crate::chess::Color;
use crate::chess::san::Language;
use crate::cli::between;
use crate::engine::{Depth, Limits, MAX_HASH_MEGABYTES, MAX_THREADS};
use crate::formats::input::Encoding;

/// A limit of nodes gives the same report on any machine, which a limit of time would not.
const DEFAULT_NODES: u64 = 300_000;
/// No position has more legal moves.
const MAX_LINES: usize = 256;

#[derive(Clone, clap::Args)]
pub struct Args {
    /// PGN or EPD files, plain or packed as .gz or .zst [default: standard input]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Analyse this one position instead of a file
    #[arg(long, conflicts_with_all = ["files", "side", "player", "totals", "puzzles"])]
    pub(super) fen: Option<String>,
    /// Milliseconds for each position
    #[arg(long, visible_alias = "movetime", value_name = "MS", value_parser = value_parser!(i64).range(1..))]
    time: Option<i64>,
    /// Depth for each position
    #[arg(long, value_name = "N", value_parser = value_parser!(Depth).range(1..))]
    depth: Option<Depth>,
    /// Nodes for each position [default, with no other limit: 300000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// How many of the best lines to give
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = between(1, MAX_LINES))]
    pub(super) multipv: usize,
    /// Judge only this side's moves
    #[arg(long, ignore_case = true)]
    side: Option<SideName>,
    /// Judge only this player's moves, and leave out the games of others
    #[arg(long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    pub(super) player: Option<String>,
    /// Print a line of JSON for each game or position
    #[arg(long)]
    pub(super) json: bool,
    /// With --json, end with the totals of all the games
    #[arg(long, requires = "json")]
    pub(super) totals: bool,
    /// Print one web page: the player's totals, then each game's graph, key positions and moves
    #[arg(long, conflicts_with_all = ["json", "totals"])]
    pub(super) html: bool,
    /// Print the mistakes that had one clearly best move, as PGN positions to solve
    #[arg(long, conflicts_with_all = ["json", "totals", "html"])]
    pub(super) puzzles: bool,
    /// The files' encoding, such as windows-1254 [default: guessed]
    #[arg(long, value_name = "NAME", value_parser = encoding)]
    pub(super) encoding: Option<&'static Encoding>,
    /// The language of the piece letters [default: English, or the only one in which a game is legal]
    #[arg(long, ignore_case = true)]
    pub(super) language: Option<Language>,
    /// Read castling rights in an EPD file or --fen as in Chess960
    #[arg(long)]
    pub(super) chess960: bool,
    /// Folders of Syzygy tablebases, separated as in PATH
    #[arg(long, value_name = "DIRS")]
    pub(super) syzygy: Option<OsString>,
    /// How many threads to use
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = between(1, MAX_THREADS))]
    pub(super) threads: usize,
    /// The size of all hash tables together [default: 16 for each game under way]
    #[arg(long, value_name = "MB", value_parser = between(0, MAX_HASH_MEGABYTES))]
    pub(super) hash: Option<usize>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum SideName {
    White,
    Black,
}

impl ValueEnum for Language {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.code()).alias(self.name()))
    }
}

#[derive(Debug, thiserror::Error)]
#[error(
    "it names no encoding; try utf-8, utf-16le, windows-1250, windows-1251, windows-1252 or windows-1254"
)]
struct UnknownEncoding;

/// It takes the labels that browsers know, such as `latin1` and `cp1254`.
fn encoding(label: &str) -> Result<&'static Encoding, UnknownEncoding> {
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or(UnknownEncoding)
}

impl Args {
    pub(super) fn limits(&self) -> Limits {
        let has_other_limit = self.time.is_some() || self.depth.is_some();
        let nodes = self.nodes.or((!has_other_limit).then_some(DEFAULT_NODES));
        Limits {
            nodes,
            depth: self.depth,
            move_time: self.time,
            ..Limits::default()
        }
    }

    /// The files to read: standard input if none is named, and none with `--fen`.
    pub(super) fn sources(&self) -> Vec<Source> {
        if self.files.is_empty() && self.fen.is_none() {
            return vec![Source::default()];
        }
        self.files.iter().cloned().map(Source::new).collect()
    }

    pub(super) fn side(&self) -> Option<Color> {
        self.side.map(|name| match name {
            SideName::White => Color::White,
            SideName::Black => Color::Black,
        })
    }

    /// Whether `--side` and `--player` both allow this side of a game.
    pub(super) fn is_to_be_judged(&self, side: Color, name: &str) -> bool {
        let is_the_side = self.side().is_none_or(|chosen| chosen == side);
        let player = self.player.as_deref();
        is_the_side && player.is_none_or(|asked| is_called(name, asked))
    }
}
