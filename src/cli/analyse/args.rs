//! The options of `vezir analyse`.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::{NonEmptyStringValueParser, PossibleValue};
use clap::{ValueEnum, value_parser};

use super::tasks::Source;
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
    #[arg(long, conflicts_with_all = ["files", "side", "player"])]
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
    pub(super) side: Option<SideName>,
    /// Judge only this player's moves, and leave out the games of others
    #[arg(long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    pub(super) player: Option<String>,
    /// Print a line of JSON for each game or position
    #[arg(long)]
    pub(super) json: bool,
    /// Print one web page, with a graph, the key positions and the moves of each game
    #[arg(long, conflicts_with = "json")]
    pub(super) html: bool,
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

/// In the order of [`Color`].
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
        let nodes = self
            .nodes
            .or((self.time.is_none() && self.depth.is_none()).then_some(DEFAULT_NODES));
        Limits {
            nodes,
            depth: self.depth,
            move_time: self.time,
            ..Limits::default()
        }
    }

    /// The files to read: standard input if none is named, and none with `--fen`.
    pub(super) fn sources(&self) -> Vec<Source> {
        let default = (self.files.is_empty() && self.fen.is_none()).then(|| PathBuf::from("-"));
        self.files
            .iter()
            .cloned()
            .chain(default)
            .map(Source::new)
            .collect()
    }

    /// The sides to judge in a game between these players; none if `--player` names neither.
    pub(super) fn sides(&self, name_of: impl Fn(Color) -> String) -> Vec<Color> {
        let is_chosen = |&side: &Color| {
            self.side
                .is_none_or(|chosen| chosen as usize == side.index())
                && self
                    .player
                    .as_ref()
                    .is_none_or(|player| is_called(&name_of(side), player))
        };
        Color::ALL.into_iter().filter(is_chosen).collect()
    }
}

/// Whether each word of `asked` is a word of `name`, so that "Magnus Carlsen" finds "Carlsen, Magnus".
fn is_called(name: &str, asked: &str) -> bool {
    let words = |text: &str| -> Vec<String> {
        // Turkish pairs I with ı and İ with i, and other languages I with i. So all four count as one.
        let folded = text.replace(['İ', 'ı'], "i").to_lowercase();
        folded
            .split([' ', ',', '.'])
            .filter(|word| !word.is_empty())
            .map(String::from)
            .collect()
    };
    let name = words(name);
    let asked = words(asked);
    !asked.is_empty() && asked.iter().all(|word| name.contains(word))
}
