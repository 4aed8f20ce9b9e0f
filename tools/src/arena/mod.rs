//! A match between two UCI engines.

mod info;
mod limit;
mod process;
mod referee;
mod scoreboard;
mod state;
mod stats;

use std::collections::HashSet;
use std::fs::{File, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use crossbeam_channel::Sender;
use indicatif::ProgressBar;
use limit::TimeControl;
use process::{Contestant, EngineProcess};
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use referee::{Fault, MatchRules, PlayedGame};
use scoreboard::{Evidence, FinishedGames, Scoreboard, color_of_first};
use state::StateFile;
use vezir::chess::{Color, Position, Variant};
use vezir::formats::openings;
use vezir::text::say;

use crate::flags::name_and_value;
use crate::identity::{Identity, fingerprint, hash_positions};
use crate::{files, progress};

#[derive(clap::Args)]
pub struct MatchArgs {
    /// The engine whose result is reported
    first: PathBuf,
    second: PathBuf,
    /// Seconds as BASE+INCREMENT or MOVES/BASE; or nodes=N, depth=N or movetime=MS
    #[arg(long, default_value = "2+0.02")]
    limit: TimeControl,
    /// Another limit for the second engine
    #[arg(long, value_name = "LIMIT")]
    second_limit: Option<TimeControl>,
    /// A UCI option for both engines
    #[arg(long, value_name = "NAME=VALUE", value_parser = name_and_value)]
    option: Vec<(String, String)>,
    #[arg(long, value_name = "NAME=VALUE", value_parser = name_and_value)]
    first_option: Vec<(String, String)>,
    #[arg(long, value_name = "NAME=VALUE", value_parser = name_and_value)]
    second_option: Vec<(String, String)>,
    /// How many games, rounded up to whole pairs [default: 100, or no limit with --sprt]
    #[arg(long, value_parser = value_parser!(u64).range(1..1 << 32))]
    games: Option<u64>,
    /// Stop once one of these Elo differences is accepted
    #[arg(long, num_args = 2, value_names = ["ELO0", "ELO1"], allow_negative_numbers = true)]
    sprt: Option<Vec<f64>>,
    /// How many games at once
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u16).range(1..))]
    concurrency: u16,
    /// An EPD file, played in an order given by the seed [default: random moves from the start]
    #[arg(long)]
    openings: Option<PathBuf>,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Append each finished game to this file
    #[arg(long)]
    pgn: Option<PathBuf>,
    /// Keep the match's progress in this file, and go on from there if it exists
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rules: MatchRules,
}

/// Set by Ctrl-C or a termination signal. Games in progress are dropped; finished ones are kept.
static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// What the threads that play the games share. Each takes the next number until there are none.
struct Match<'a> {
    args: &'a MatchArgs,
    contestants: [Contestant; 2],
    book: Vec<Position>,
    /// The number of the next game, and of the first that is not to be played.
    next: AtomicU64,
    end: AtomicU64,
    /// The games that were played before the match was resumed.
    earlier: FinishedGames,
}

pub fn run(args: &MatchArgs) -> Result<()> {
    ctrlc::set_handler(|| INTERRUPTED.store(true, Relaxed))?;
    let hypotheses = args.sprt.as_ref().map(|elos| [elos[0], elos[1]]);
    ensure!(
        hypotheses.is_none_or(|[low, high]| -1000.0 < low && low < high && high < 1000.0),
        "--sprt needs ELO0 below ELO1, both within 1000"
    );
    let default_games = if hypotheses.is_some() { 1 << 32 } else { 100 };
    let games = args.games.unwrap_or(default_games).next_multiple_of(2);
    let mut arena = Match::new(args, games)?;
    for output in args.pgn.iter().chain(&args.state) {
        files::ensure_apart(output, arena.inputs())?;
    }
    let names = arena.names()?;
    let open_state = |path| StateFile::new(path, arena.identity(&names));
    let state = args.state.as_deref().map(open_state);
    let mut scoreboard = match &state {
        Some(state) => state.load()?.unwrap_or_default(),
        None => Scoreboard::default(),
    };
    scoreboard.names = names;
    scoreboard.hypotheses = hypotheses;
    arena.resume(&scoreboard);
    // Saving at once shows a path that cannot be written before any game is played.
    if let Some(state) = &state {
        state.save(&scoreboard)?;
    }
    let mut pgn = match &args.pgn {
        Some(path) => Some(open_pgn(path, args)?),
        None => None,
    };

    let bar = progress::bar(games, "games").with_position(scoreboard.finished.count());
    let outcome = arena.play(|number, played| {
        let evidence = scoreboard.add(number, &played);
        if scoreboard.is_settled() {
            arena.wind_down();
        }
        show_progress(&bar, &scoreboard);
        // The game is written before the state that counts it, so that no counted game is missing.
        if let Some(file) = pgn.as_mut().filter(|_| evidence != Evidence::Repeat) {
            let text = pgn_text(number, played, &scoreboard.names);
            file.write_all(text.as_bytes())
                .context("cannot write the PGN file")?;
            // A pipe or a terminal has no disk to reach.
            file.sync_data().ok();
        }
        match &state {
            Some(state) => state.save(&scoreboard),
            None => Ok(()),
        }
    });
    bar.finish_and_clear();
    say(if args.json {
        scoreboard.to_json().to_string()
    } else {
        scoreboard.summary()
    });
    ensure!(!INTERRUPTED.load(Relaxed), "the match was interrupted");
    outcome
}

fn open_pgn(path: &Path, args: &MatchArgs) -> Result<File> {
    files::ensure_apart(path, &args.state)?;
    OpenOptions::new()
        .append(true)
        .create(true)
        .open(path)
        .with_context(|| files::cannot_write(path))
}

fn pgn_text(number: u64, PlayedGame { mut pgn, .. }: PlayedGame, names: &[String; 2]) -> String {
    let first = color_of_first(number);
    for (side, name) in [first, !first].into_iter().zip(names) {
        pgn.set_tag(&side.to_string(), name);
    }
    pgn.set_tag("Round", format!("{}.{}", number / 2 + 1, number % 2 + 1));
    format!("{pgn}\n")
}

fn show_progress(bar: &ProgressBar, scoreboard: &Scoreboard) {
    bar.inc(1);
    bar.set_message(scoreboard.headline());
    if bar.is_hidden() && bar.position().is_multiple_of(100) {
        eprintln!("{} games: {}", bar.position(), scoreboard.headline());
    }
}

impl<'a> Match<'a> {
    fn new(args: &'a MatchArgs, games: u64) -> Result<Self> {
        let mut book = match &args.openings {
            Some(path) => openings::read(path, Variant::Chess960)?,
            None => Vec::new(),
        };
        let needs_960 = book
            .iter()
            .any(|position| position.variant() == Variant::Chess960);
        ensure!(
            args.rules.chess960 || !needs_960,
            "the openings have Chess960 castling rights; add --chess960"
        );
        // An opening that stands twice would only bring the same games again.
        let mut distinct = HashSet::new();
        book.retain(|position| distinct.insert(position.key()));
        book.shuffle(&mut StdRng::seed_from_u64(args.seed));

        let mut shared_options = Vec::new();
        if args.rules.chess960 {
            shared_options.push(("UCI_Chess960".into(), "true".into()));
        }
        if args.rules.ponder {
            shared_options.push(("Ponder".into(), "true".into()));
        }
        shared_options.extend_from_slice(&args.option);
        let contestant = |program: &PathBuf, own_options: &[(String, String)], limit| Contestant {
            program: program.clone(),
            options: [&shared_options, own_options].concat(),
            limit,
        };
        let first = contestant(&args.first, &args.first_option, args.limit);
        let second = contestant(
            &args.second,
            &args.second_option,
            args.second_limit.unwrap_or(args.limit),
        );
        Ok(Self {
            args,
            contestants: [first, second],
            book,
            next: 0.into(),
            end: games.into(),
            earlier: FinishedGames::default(),
        })
    }

    /// Starts each engine once, so that a wrong path or option is found before any game.
    fn names(&self) -> Result<[String; 2]> {
        let name = |index: usize| {
            EngineProcess::start(&self.contestants[index]).map(|player| player.name.clone())
        };
        let first = name(0)?;
        let second = name(1)?;
        Ok(if first == second {
            [first + " (first)", second + " (second)"]
        } else {
            [first, second]
        })
    }

    /// The files that the match reads: the openings, the engines, and whatever their options name.
    fn inputs(&self) -> Vec<&Path> {
        let of_engines = self.contestants.iter().flat_map(|contestant| {
            let named = contestant.options.iter().map(|(_, value)| Path::new(value));
            named.chain([contestant.program.as_path()])
        });
        of_engines.chain(self.args.openings.as_deref()).collect()
    }

    /// All that the results depend on. The number of games, and of games at once, may change.
    fn identity(&self, names: &[String; 2]) -> Identity {
        // An option may name a file, which then counts by what it holds.
        let content = |path: &Path| {
            if path.is_file()
                && let Ok(fingerprint) = fingerprint(path)
            {
                return fingerprint;
            }
            path.display().to_string()
        };
        let mut identity = Identity::default();
        for (index, which) in ["the first engine", "the second engine"]
            .into_iter()
            .enumerate()
        {
            let engine = &self.contestants[index];
            identity.set(which, (&names[index], content(&engine.program)));
            identity.set(&format!("{which}'s limit"), engine.limit);
            for (option, value) in &engine.options {
                identity.set(&format!("{which}'s {option}"), content(Path::new(value)));
            }
        }
        identity.set(
            "the checksum of --openings in the order of --seed",
            hash_positions(&self.book),
        );
        identity.set("--seed", self.args.seed);
        identity.set("--sprt", self.args.sprt.as_deref().unwrap_or_default());
        identity.set("the rules' setting", &self.args.rules);
        identity
    }

    /// A match that has its verdict finishes its open pairs, and no more.
    fn resume(&mut self, scoreboard: &Scoreboard) {
        self.earlier = scoreboard.finished.clone();
        if scoreboard.is_settled() {
            self.end
                .fetch_min(self.earlier.end().next_multiple_of(2), Relaxed);
        }
    }

    /// Plays the games that are left, and hands each to `keep` as it ends.
    fn play(&self, mut keep: impl FnMut(u64, PlayedGame) -> Result<()>) -> Result<()> {
        let (sender, results) = crossbeam_channel::unbounded();
        std::thread::scope(|scope| {
            // Each thread has one sender, so the results end when the last thread does.
            let mut threads = Vec::new();
            for sender in std::iter::repeat_n(sender, self.args.concurrency.into()) {
                threads.push(scope.spawn(move || self.play_games(&sender)));
            }
            let kept = results
                .iter()
                .try_for_each(|(number, played)| keep(number, played));
            self.wind_down();
            for thread in threads {
                thread.join().expect("playing games does not panic")?;
            }
            kept
        })
    }

    /// Lets the pairs that have begun finish, and starts no other.
    fn wind_down(&self) {
        self.end
            .fetch_min(self.next.load(Relaxed).next_multiple_of(2), Relaxed);
    }

    /// It follows from the pair's number alone, so a resumed match needs no state for it.
    fn opening(&self, pair: u64) -> Position {
        if !self.book.is_empty() {
            return self.book[pair as usize % self.book.len()];
        }
        let mut rng = StdRng::seed_from_u64(self.args.seed << 32 ^ pair);
        loop {
            let start = if self.args.rules.chess960 {
                Position::chess960(rng.random(), rng.random())
            } else {
                Position::start()
            };
            if let Some(position) = openings::wander(&start, 6, &mut rng) {
                return position;
            }
        }
    }

    /// Plays one game after another with the same two processes, replacing any that fails.
    fn play_games(&self, results: &Sender<(u64, PlayedGame)>) -> Result<()> {
        let start = |index: usize| {
            EngineProcess::start(&self.contestants[index]).inspect_err(|_| self.wind_down())
        };
        let mut players = [start(0)?, start(1)?];
        loop {
            let number = self.next.fetch_add(1, Relaxed);
            if number >= self.end.load(Relaxed) {
                return Ok(());
            } else if self.earlier.contains(number) {
                continue;
            }
            let mut seated = players.each_mut();
            let mut limits = self
                .contestants
                .each_ref()
                .map(|contestant| contestant.limit);
            if color_of_first(number) == Color::Black {
                seated.reverse();
                limits.reverse();
            }
            let Some(played) =
                referee::play(&self.args.rules, &self.opening(number / 2), seated, limits)
            else {
                return Ok(());
            };
            let mut failed = Vec::new();
            for &(side, fault) in &played.faults {
                if matches!(fault, Fault::Crash | Fault::Stall) {
                    failed.push(usize::from(side != color_of_first(number)));
                }
            }
            results.send((number, played))?;
            for index in failed {
                players[index] = start(index)?;
            }
        }
    }
}
