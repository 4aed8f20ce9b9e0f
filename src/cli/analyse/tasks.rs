//! Turns the files into a stream of tasks. What there is to say about a file travels in the same
//! stream, so that each message comes out beside its game.

use std::fmt::Display;
use std::io::{self, Read};
use std::thread::JoinHandle;

use crossbeam_channel::{Receiver, Sender};
use indicatif::ProgressBar;

use super::Args;
use super::players::Roster;
use super::printer::{self, Message};
use super::source::Source;
use crate::analysis::suite::Exercise;
use crate::chess::{Color, Variant};
use crate::formats::pgn::{self, MAX_GAME_BYTES, PgnError, PgnErrorKind, PgnGame, PgnReader};
use crate::formats::{Epd, EpdError, EpdReader, input};

/// A piece of work for the pool.
pub enum Task {
    Game {
        source: Source,
        record: Box<PgnGame>,
        sides: Vec<Color>,
    },
    Position {
        source: Source,
        exercise: Box<Exercise>,
    },
    /// It needs no work, and only keeps its place in the order.
    Message(Message),
}

/// Reads on a thread of its own, which waits whenever nobody is ready for its next task.
pub fn start_reading(args: Args, bar: ProgressBar) -> io::Result<(Receiver<Task>, JoinHandle<()>)> {
    let (sender, tasks) = crossbeam_channel::bounded(0);
    let mut feeder = Feeder {
        args,
        sender,
        bar,
        source: Source::default(),
        found: 0,
        left_out: 0,
        others: Roster::default(),
        has_player: false,
    };
    Ok((
        tasks,
        std::thread::Builder::new().spawn(move || feeder.read_all())?,
    ))
}

/// The reading thread's state.
struct Feeder {
    args: Args,
    sender: Sender<Task>,
    bar: ProgressBar,
    source: Source,
    /// Games and positions in this source, the broken ones too.
    found: usize,
    /// Games in this source that are not those of `--player`.
    left_out: usize,
    /// The players of those games.
    others: Roster,
    /// Whether this source has a game that is not left out.
    has_player: bool,
}

impl Feeder {
    fn read_all(&mut self) {
        if let Some(fen) = &self.args.fen {
            self.send(self.lone_position(fen).unwrap_or_else(Task::Message));
        }
        for source in self.args.sources() {
            self.source = source;
            self.found = 0;
            self.left_out = 0;
            self.others = Roster::default();
            self.has_player = false;
            match self.source.open() {
                Ok(file) => self.read(file),
                Err(error) => self.complain(error),
            }
        }
        printer::show_length(&self.bar);
    }

    /// `--fen` is read as a line of EPD, so it may carry operations such as `bm` too.
    fn lone_position(&self, fen: &str) -> Result<Task, Message> {
        let fail = |cause: &dyn Display| Message::Error(format!("--fen: {cause}"));
        let epd = Epd::parse(fen, self.variant()).map_err(|cause| fail(&cause))?;
        let mut epd = epd.ok_or_else(|| fail(&"it holds no position"))?;
        // Of two such operations the first counts, so this is only a default.
        epd.operations.push(("id".into(), vec!["position".into()]));
        self.position(1, &epd).map_err(|error| fail(&error.cause))
    }

    fn read(&mut self, file: impl Read) {
        let mut lines = input::lines_in(file, self.args.encoding);
        let (head, is_suite) = sniff(&mut lines);
        let all = head.into_iter().chain(&mut lines);
        if is_suite && self.args.puzzles {
            return self.complain("it holds test positions, and --puzzles needs games");
        } else if is_suite {
            self.read_suite(all)
        } else {
            self.read_games(all)
        }
        // Only now is the guess final.
        if let Some(encoding) = lines.guessed_encoding() {
            self.warn(format!(
                "the text is not UTF-8, and is read as {encoding}; --encoding can name another"
            ));
        }
        self.report_left_out();
        if self.found == 0 {
            self.complain("it holds no game and no position");
        }
    }

    fn report_left_out(&self) {
        let Some(player) = self.args.player.as_ref().filter(|_| self.left_out > 0) else {
            return;
        };
        let mut text = format!(
            "left out {} of {} games, which are not those of {player}",
            self.left_out, self.found
        );
        if let Some(side) = self.args.side() {
            text += &format!(" as {side}");
        }
        if !self.has_player {
            text += &format!("; {}", self.others.describe());
        }
        self.warn(text);
    }

    fn read_games(&mut self, lines: impl Iterator<Item = io::Result<String>>) {
        let mut reader =
            PgnReader::new(lines).with_language(self.args.language.unwrap_or_default());
        loop {
            let record = reader.next();
            reader
                .warnings()
                .iter()
                .for_each(|warning| self.warn(warning));
            let Some(record) = record else { return };
            self.found += 1;
            match record {
                Ok(record) => self.send_game(record),
                // It may lie between two games, or be about the whole file.
                Err(
                    error @ PgnError {
                        cause: PgnErrorKind::Input(_),
                        ..
                    },
                ) => self.complain(error),
                Err(error) => self.complain(format!("game {}, {error}", self.found)),
            }
        }
    }

    fn send_game(&mut self, record: PgnGame) {
        let name_of = |side: Color| record.tag(&side.to_string()).unwrap_or_default();
        let sides: Vec<Color> = Color::ALL
            .into_iter()
            .filter(|&side| self.args.is_to_be_judged(side, name_of(side)))
            .collect();
        if sides.is_empty() {
            self.left_out += 1;
            self.others.add(name_of(Color::White));
            self.others.add(name_of(Color::Black));
        } else {
            self.has_player = true;
            self.bar.inc_length(record.main.plies.len() as u64 + 1);
            self.send(Task::Game {
                source: self.source.clone(),
                record: Box::new(record),
                sides,
            });
        }
    }

    fn read_suite(&mut self, lines: impl Iterator<Item = io::Result<String>>) {
        let mut reader = EpdReader::new(lines, self.variant());
        while let Some(record) = reader.next() {
            if let Some(header) = reader.take_header() {
                self.warn(format!(
                    "line {}: passed over text, up to line {}",
                    header.start(),
                    header.end()
                ));
            }
            self.found += 1;
            match record.and_then(|(line, epd)| self.position(line, &epd)) {
                Ok(task) => self.send(task),
                Err(error) => self.complain(error),
            }
        }
    }

    fn position(&self, line: usize, epd: &Epd) -> Result<Task, EpdError> {
        let exercise = Exercise::new(line, epd, self.args.language.unwrap_or_default());
        let exercise = Box::new(exercise.map_err(|cause| EpdError { line, cause })?);
        self.bar.inc_length(1);
        Ok(Task::Position {
            source: self.source.clone(),
            exercise,
        })
    }

    fn variant(&self) -> Variant {
        Variant::chess960_if(self.args.chess960)
    }

    fn warn(&self, text: impl Display) {
        self.send(Task::Message(Message::Warning(format!(
            "{}: {text}",
            self.source
        ))));
    }

    fn complain(&self, text: impl Display) {
        self.send(Task::Message(Message::Error(format!(
            "{}: {text}",
            self.source
        ))));
    }

    /// If nobody listens, the program is ending with an error of its own.
    fn send(&self, task: Task) {
        self.sender.send(task).ok();
    }
}

/// The first lines of a file, and whether they are EPD rather than PGN. A header may be long, and a
/// game may have a FEN for its title or in a comment. So it takes a board with no tag near it.
fn sniff(lines: &mut impl Iterator<Item = io::Result<String>>) -> (Vec<io::Result<String>>, bool) {
    const LINES_AFTER_BOARD: usize = 100;
    let mut head = Vec::new();
    let mut bytes = 0;
    let mut first_board = None;
    for line in lines {
        let text = line.as_deref().unwrap_or_default().trim_start();
        first_board = first_board.or(Epd::starts_with_board(text).then_some(head.len()));
        // After a board, only a tag is proof of a game.
        let may_start_game = first_board.is_none() || text.starts_with('[');
        let is_pgn = may_start_game && pgn::starts_game(text);
        // A file of empty lines takes memory too.
        bytes += line.as_ref().map_or(0, String::len) + size_of_val(&line);
        head.push(line);
        if is_pgn {
            return (head, false);
        }
        let is_far_past_board =
            first_board.is_some_and(|first| head.len() > first + LINES_AFTER_BOARD);
        if is_far_past_board || bytes > MAX_GAME_BYTES {
            break;
        }
    }
    (head, first_board.is_some())
}
