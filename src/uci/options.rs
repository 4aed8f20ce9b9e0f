//! The table of UCI options. `docs/uci.md` lists the same, and a test keeps the two in step.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::configuration::{Configuration, StrengthOptions, opponent_rating};
use super::error::{OptionError, UciError};
use crate::chess::Variant;
use crate::engine::{
    DEFAULT_HASH_MEGABYTES, MAX_HASH_MEGABYTES, MAX_THREADS, RATINGS, Settings, TUNABLES, Tunable,
};
use crate::text::{decode, excerpt};

/// The one option that the dispatcher follows too.
pub const LOG_FILE: &str = "Debug Log File";

/// The default, the least and the greatest value.
type SpinRange = [i64; 3];

/// One of UCI's types of option, with the function that sets it.
enum OptionType {
    Check(bool, fn(&mut Configuration, bool)),
    Spin(
        SpinRange,
        fn(&mut Configuration, i64) -> Result<(), OptionError>,
    ),
    /// Empty by default, and then `None`.
    Path(fn(&mut Configuration, Option<&Path>) -> Result<(), OptionError>),
    /// Empty by default.
    Text(fn(&mut Configuration, &str)),
    Button(fn(&mut Configuration) -> Result<(), OptionError>),
}

use OptionType::{Button, Check, Spin, Text};

/// A setter that cannot fail.
/// Each spin's range fits the type of its field, so the cast loses nothing.
macro_rules! store {
    ($($field:ident).+) => {
        |config, value| {
            config.$($field).+ = value as _;
            Ok(())
        }
    };
}

const DEFAULT: Settings = Settings::DEFAULT;

/// Clients split a declaration at the words `name`, `type`, `default`, `min`, `max` and `var`, so no name has one.
const OPTIONS: &[(&str, OptionType)] = &[
    (
        "Hash",
        Spin(
            [DEFAULT_HASH_MEGABYTES as i64, 1, MAX_HASH_MEGABYTES as i64],
            |config, size| {
                config
                    .engine
                    .set_hash(size as usize)
                    .map_err(|error| OptionError::Hash(size, error))
            },
        ),
    ),
    (
        // It empties the histories too, so that the next search is that of a fresh engine.
        "Clear Hash",
        Button(|config| {
            config.engine.clear();
            Ok(())
        }),
    ),
    (
        "HashFile",
        OptionType::Path(|config, path| {
            config.hash_file = path.map(PathBuf::from);
            Ok(())
        }),
    ),
    ("Save Hash", Button(Configuration::save_hash)),
    ("Load Hash", Button(Configuration::load_hash)),
    (
        "Threads",
        Spin([1, 1, MAX_THREADS as i64], |config, threads| {
            config
                .engine
                .set_threads(threads as usize)
                .map_err(OptionError::Threads)
        }),
    ),
    // From here on most names are Stockfish's, since bots and GUIs set them without asking. One that is
    // missing keeps lichess-bot from starting.
    (
        "Move Overhead",
        Spin(
            [DEFAULT.move_overhead.as_millis() as i64, 0, 10_000],
            |config, milliseconds| {
                config.engine.settings.move_overhead = Duration::from_millis(milliseconds as u64);
                Ok(())
            },
        ),
    ),
    (
        "nodestime",
        Spin(
            [DEFAULT.nodes_time as i64, 0, 10_000],
            store!(engine.settings.nodes_time),
        ),
    ),
    // It only tells GUIs that they may send `go ponder`.
    ("Ponder", Check(false, |_, _| {})),
    // No game has more than 218 moves in a position.
    (
        "MultiPV",
        Spin(
            [DEFAULT.multi_pv as i64, 1, 256],
            store!(engine.settings.multi_pv),
        ),
    ),
    (
        "UCI_Chess960",
        Check(false, |config, on| {
            config.style.variant = Variant::chess960_if(on)
        }),
    ),
    (
        "UCI_ShowWDL",
        Check(false, |config, on| config.style.shows_chances = on),
    ),
    (
        "UCI_AnalyseMode",
        Check(DEFAULT.analysing, |config, on| {
            config.engine.settings.analysing = on
        }),
    ),
    (
        "UCI_LimitStrength",
        Check(StrengthOptions::DEFAULT.limited, |config, on| {
            config.strength.limited = on
        }),
    ),
    (
        "UCI_Elo",
        Spin(
            [
                StrengthOptions::DEFAULT.rating,
                *RATINGS.start(),
                *RATINGS.end(),
            ],
            store!(strength.rating),
        ),
    ),
    (
        "Skill Level",
        Spin(
            [StrengthOptions::DEFAULT.skill, 0, 20],
            store!(strength.skill),
        ),
    ),
    // These two are summed only when a search starts, when our own rating is known as well.
    ("Contempt", Spin([0, -100, 100], store!(contempt))),
    (
        "UCI_Opponent",
        Text(|config, opponent| config.opponent_rating = opponent_rating(opponent)),
    ),
    (
        "Random Seed",
        Spin([0, 0, i32::MAX as i64], |config, seed| {
            config.engine.set_seed((seed != 0).then_some(seed as u64));
            Ok(())
        }),
    ),
    (
        "OwnBook",
        Check(DEFAULT.use_book, |config, on| {
            config.engine.settings.use_book = on
        }),
    ),
    ("BookFile", OptionType::Path(Configuration::set_book)),
    (
        "BookBestMove",
        Check(DEFAULT.best_book_move, |config, on| {
            config.engine.settings.best_book_move = on
        }),
    ),
    (
        "BookDepth",
        Spin(
            [DEFAULT.book_depth as i64, 1, 255],
            store!(engine.settings.book_depth),
        ),
    ),
    (
        "SyzygyPath",
        OptionType::Path(|config, path| {
            config.set_tablebases(path);
            Ok(())
        }),
    ),
    (
        "SyzygyProbeDepth",
        Spin(
            [DEFAULT.tablebase_depth as i64, 1, 100],
            store!(engine.settings.tablebase_depth),
        ),
    ),
    (
        "SyzygyProbeLimit",
        Spin(
            [DEFAULT.tablebase_men as i64, 0, 7],
            store!(engine.settings.tablebase_men),
        ),
    ),
    (
        "Syzygy50MoveRule",
        Check(DEFAULT.tablebase_fifty_moves, |config, on| {
            config.engine.settings.tablebase_fifty_moves = on;
        }),
    ),
    (
        "EvalFile",
        OptionType::Path(|config, path| {
            config
                .engine
                .set_network(path)
                .map_err(|error| OptionError::Network(path.unwrap_or(Path::new("")).into(), error))
        }),
    ),
    (
        LOG_FILE,
        OptionType::Path(|config, path| config.printer.set_log(path)),
    ),
];

/// The `option` lines that answer `uci`.
pub fn declarations() -> Vec<String> {
    let spin =
        |[default, min, max]: SpinRange| format!("spin default {default} min {min} max {max}");
    // Clients send only what differs from the declared default, so that must be the real one.
    let fixed = OPTIONS.iter().map(|(name, kind)| {
        (
            *name,
            match kind {
                Check(default, _) => format!("check default {default}"),
                Spin(range, _) => spin(*range),
                OptionType::Path(_) | Text(_) => "string default <empty>".into(),
                Button(_) => "button".into(),
            },
        )
    });
    let tunable = TUNABLES
        .iter()
        .map(|tunable| (tunable.name, spin(tunable.range.map(i64::from))));
    fixed
        .chain(tunable)
        .map(|(name, kind)| format!("option name {name} type {kind}"))
        .collect()
}

/// On an error the option keeps its value.
pub fn set(config: &mut Configuration, name: &str, value: &[u8]) -> Result<(), UciError> {
    // There are tunables only in a build with the feature `tune`. Elsewhere they are constants.
    if let Some(tunable) = TUNABLES
        .iter()
        .find(|tunable| tunable.name.eq_ignore_ascii_case(name))
    {
        let number = spin_value(config, tunable.name, value, tunable.range.map(i64::from));
        (tunable.set)(number.map_err(|error| UciError::Option(tunable.name, error))? as i32);
        return Ok(());
    }
    let known = OPTIONS
        .iter()
        .find(|(known, _)| known.eq_ignore_ascii_case(name));
    let (name, option) = known.ok_or_else(|| UciError::UnknownOption(excerpt(name)))?;
    let done = match option {
        Check(_, set) => check_value(value).map(|on| set(config, on)),
        Spin(range, set) => {
            spin_value(config, name, value, *range).and_then(|number| set(config, number))
        }
        OptionType::Path(set) => set(config, path(value).as_deref()),
        Text(set) => {
            set(config, &decode(value));
            Ok(())
        }
        Button(press) => press(config),
    };
    done.map_err(|error| UciError::Option(name, error))
}

fn check_value(value: &[u8]) -> Result<bool, OptionError> {
    let text = decode(value);
    text.to_ascii_lowercase()
        .parse()
        .map_err(|_| OptionError::NotBoolean(excerpt(&text)))
}

/// The nearest value that is allowed. Whoever asks for less than the weakest level wants that level, and
/// not the full strength that refusing would leave. Some clients write every number as a float.
fn spin_value(
    config: &Configuration,
    name: &str,
    value: &[u8],
    [_, min, max]: SpinRange,
) -> Result<i64, OptionError> {
    let text = decode(value);
    let asked = text.parse::<f64>().ok().filter(|number| !number.is_nan());
    let asked = asked.ok_or_else(|| OptionError::NotANumber(excerpt(&text)))?;
    let nearest = (asked.round() as i64).clamp(min, max);
    if nearest as f64 != asked {
        let text = excerpt(&text);
        config.printer.note(format_args!(
            "{name} is set to {nearest}, since {text} is not a whole number from {min} to {max}"
        ));
    }
    Ok(nearest)
}

/// The value of an option that names a file; `None` if it is empty.
pub fn path(value: &[u8]) -> Option<PathBuf> {
    // The protocol has no way to write an empty default, so `<empty>` stands for it, and comes back.
    if matches!(value, b"" | b"<empty>") {
        return None;
    }
    // On Unix a name is bytes, in whatever encoding its maker liked.
    #[cfg(unix)]
    {
        let exact: &std::ffi::OsStr = std::os::unix::ffi::OsStrExt::from_bytes(value);
        if std::env::split_paths(exact).any(|path| path.exists()) {
            return Some(exact.into());
        }
    }
    // The protocol names no encoding, and Cute Chess writes Latin-1.
    let latin_1 = |_| value.iter().copied().map(char::from).collect();
    Some(
        String::from_utf8(value.into())
            .unwrap_or_else(latin_1)
            .into(),
    )
}

/// OpenBench's input for SPSA: name, type, start, least, greatest, final step, final learning rate.
/// It has `all` parameters, or only those that are not set by hand.
pub fn spsa_input(all: bool) -> Vec<String> {
    let line = |tunable: &Tunable| {
        // A step below one half would be lost in rounding to a whole number.
        let [default, min, max] = tunable.range;
        format!(
            "{}, int, {default}, {min}, {max}, {}, 0.002",
            tunable.name,
            (f64::from(max - min) / 20.0).max(0.5)
        )
    };
    let is_wanted = |tunable: &&Tunable| all || !tunable.is_set_by_hand;
    TUNABLES.iter().filter(is_wanted).map(line).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_manual_lists_exactly_these_options() {
        let manual =
            std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/uci.md")).unwrap();
        let table = manual
            .split("## Options")
            .nth(1)
            .unwrap()
            .split("\n## ")
            .next()
            .unwrap();
        let documented = table
            .lines()
            .filter(|line| line.starts_with("| `"))
            .map(|row| {
                let cells: Vec<&str> = row
                    .split('|')
                    .map(|cell| cell.trim().trim_matches('`'))
                    .collect();
                let kind = match (cells[2], cells[3].split_once(" to ")) {
                    ("", _) => "button".into(),
                    ("empty", _) => "string default <empty>".into(),
                    (default, Some((min, max))) => {
                        format!("spin default {default} min {min} max {max}")
                    }
                    (default, None) => format!("check default {default}"),
                };
                format!("option name {} type {kind}", cells[1])
            });
        assert_eq!(
            documented.collect::<Vec<_>>(),
            super::declarations()[..super::OPTIONS.len()]
        );
    }
}
