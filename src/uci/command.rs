//! A line of input as a [`UciCommand`].

use super::error::UciError;
use super::go::{Go, number, to_depth};
use crate::engine::Depth;
use crate::perft;
use crate::text::{decode, excerpt};

/// Parsing needs no position and no option, so the dispatcher can do it while the session is busy.
#[derive(Debug)]
pub enum UciCommand {
    Uci,
    IsReady,
    NewGame,
    /// The value is kept as bytes, since a path need not be UTF-8.
    SetOption {
        name: String,
        value: Vec<u8>,
    },
    /// Read later, because `UCI_Chess960` decides what it means.
    Position(String),
    Go(Box<Go>),
    Stop,
    PonderHit,
    Quit,
    Help,
    Flip,
    Display,
    Eval,
    Perft(u8),
    Bench(Option<Depth>),
    #[cfg(feature = "cli")]
    GenFens(String),
    Spsa {
        all: bool,
    },
    /// It waits in the queue like any other, so that errors come in the order of their lines.
    Invalid(UciError),
}

/// The words that start a command. The protocol ends at `register`; the rest are what testing tools and
/// people at a terminal have come to expect of an engine.
#[rustfmt::skip]
pub const KEYWORDS: [&str; 18] = [
    "uci", "isready", "ucinewgame", "setoption", "position", "go", "stop", "ponderhit", "quit", "debug",
    "register", "help", "flip", "d", "eval", "bench", "genfens", "spsa",
];

impl UciCommand {
    /// `None` for a line that asks for nothing. Unknown words before a command are skipped, as the
    /// protocol demands.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let line = decode(bytes);
        let mut words = line.split_whitespace().peekable();
        // Scripts of commands have comments, in which any word might pass for a command.
        let first = *words.peek().filter(|word| !word.starts_with('#'))?;
        let Some(keyword) = words.find_map(|word| {
            KEYWORDS
                .into_iter()
                .find(|keyword| keyword.eq_ignore_ascii_case(word))
        }) else {
            return Some(Self::Invalid(UciError::UnknownCommand(excerpt(first))));
        };
        let rest: Vec<&str> = words.collect();
        let command = match (keyword, &rest[..]) {
            ("uci", _) => Ok(Self::Uci),
            ("isready", _) => Ok(Self::IsReady),
            ("ucinewgame", _) => Ok(Self::NewGame),
            ("setoption", _) => set_option(bytes),
            ("position", _) => Ok(Self::Position(rest.join(" "))),
            ("go", [word, depth @ ..]) if word.eq_ignore_ascii_case("perft") => {
                perft(depth.first().copied())
            }
            ("go", _) => Ok(Self::Go(Box::new(Go::parse(&rest)))),
            ("stop", _) => Ok(Self::Stop),
            ("ponderhit", _) => Ok(Self::PonderHit),
            ("quit", _) => Ok(Self::Quit),
            ("help", _) => Ok(Self::Help),
            ("flip", _) => Ok(Self::Flip),
            ("d", _) => Ok(Self::Display),
            ("eval", _) => Ok(Self::Eval),
            ("bench", []) => Ok(Self::Bench(None)),
            ("bench", [depth]) => {
                number("bench", Some(depth)).map(|depth| Self::Bench(Some(to_depth(depth))))
            }
            ("bench", _) => Err(UciError::BenchSyntax),
            #[cfg(feature = "cli")]
            ("genfens", _) => Ok(Self::GenFens(rest.join(" "))),
            #[cfg(not(feature = "cli"))]
            ("genfens", _) => Err(UciError::NotBuilt {
                command: keyword,
                feature: "cli",
            }),
            ("spsa", words) if cfg!(feature = "tune") => Ok(Self::Spsa {
                all: !matches!(words, [word] if word.eq_ignore_ascii_case("tuned")),
            }),
            ("spsa", _) => Err(UciError::NotBuilt {
                command: keyword,
                feature: "tune",
            }),
            // `debug` and `register` are valid, and ask nothing of this engine.
            _ => return None,
        };
        Some(command.unwrap_or_else(Self::Invalid))
    }
}

/// `setoption name NAME [value VALUE]`. Both may hold spaces, but only in the value do they matter, since
/// it may be a path.
fn set_option(line: &[u8]) -> Result<UciCommand, UciError> {
    let (_, rest) = split_at_word(line, "name").ok_or(UciError::NoOptionName)?;
    let (name, value) = split_at_word(rest, "value").unwrap_or((rest, b""));
    let name = decode(name)
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ");
    Ok(UciCommand::SetOption {
        name,
        value: value.trim_ascii().into(),
    })
}

/// What comes before and after the first `word`.
fn split_at_word<'a>(line: &'a [u8], word: &str) -> Option<(&'a [u8], &'a [u8])> {
    let mut start = 0;
    for piece in line.split(u8::is_ascii_whitespace) {
        if piece.eq_ignore_ascii_case(word.as_bytes()) {
            return Some((&line[..start], &line[start + piece.len()..]));
        }
        start += piece.len() + 1;
    }
    None
}

/// Unlike a search, a count at another depth than the one asked for is simply wrong, so none is repaired.
fn perft(depth: Option<&str>) -> Result<UciCommand, UciError> {
    let depth = u8::try_from(number("perft", depth)?)
        .ok()
        .filter(|&depth| depth <= perft::MAX_DEPTH);
    depth.map(UciCommand::Perft).ok_or(UciError::PerftDepth)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_option_value_is_kept_byte_for_byte() {
        let command =
            UciCommand::parse(b"joho setoption  NAME Book\tFile value /a  value/\xe7.bin ");
        let Some(UciCommand::SetOption { name, value }) = command else {
            panic!("{command:?}")
        };
        assert_eq!(
            (&name[..], &value[..]),
            ("Book File", &b"/a  value/\xe7.bin"[..])
        );
    }

    #[test]
    fn help_names_every_command_that_does_something() {
        let listed: Vec<&str> = crate::uci::output::HELP
            .lines()
            .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
            .collect();
        let missing: Vec<&str> = KEYWORDS
            .into_iter()
            .filter(|keyword| !listed.contains(keyword))
            .collect();
        assert_eq!(missing, ["debug", "register"]);
    }
}
