//! Prints results on standard output, and all else on standard error.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Value, json};

use super::source::Source;
use super::{AnalyseError, Args};
use crate::analysis::Review;
use crate::analysis::report::html::Page;
use crate::analysis::season::Season;
use crate::analysis::suite::Attempt;
use crate::engine::Problem;
use crate::formats::pgn::PgnGame;
use crate::text::say;

/// What came of a task.
pub enum Finding {
    Game {
        source: Source,
        review: Box<Review>,
        /// Empty unless they were asked for.
        puzzles: Vec<PgnGame>,
        problems: Vec<Problem>,
    },
    Position {
        source: Source,
        attempt: Box<Attempt>,
    },
    Message(Message),
}

/// Text for standard error, already in its final words.
pub enum Message {
    Warning(String),
    /// Something could not be read. The run goes on, and ends with exit code 1.
    Error(String),
}

/// It shows only on a terminal. Until the input has all been read there is no end to draw a bar to.
pub fn progress_bar() -> ProgressBar {
    ProgressBar::new(0).with_style(style("{pos} positions"))
}

pub fn show_length(bar: &ProgressBar) {
    bar.set_style(style("{bar:30} {pos}/{len} positions"));
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("our templates are valid")
}

/// The form that was asked for, with what it keeps until the end.
enum Output {
    /// PGN for a game, and a line of text for a position.
    Plain,
    Json {
        season: Option<Season>,
    },
    Html(Page),
    Puzzles {
        found: usize,
    },
}

impl Output {
    fn of(args: &Args) -> Self {
        if args.json {
            let season = args.totals.then(Season::default);
            Self::Json { season }
        } else if args.html {
            let side = args.side().map(|side| side.to_string());
            Self::Html(Page::new(args.player.clone().or(side)))
        } else if args.puzzles {
            Self::Puzzles { found: 0 }
        } else {
            Self::Plain
        }
    }
}

/// Only one thread has it, so results and messages are never mixed within a line.
pub struct ResultPrinter {
    output: Output,
    terminal: Terminal,
    analysed: usize,
    broken: usize,
    /// Of the test positions that ask for something.
    solved: usize,
    asked: usize,
}

impl ResultPrinter {
    pub fn new(args: &Args, bar: ProgressBar) -> Self {
        Self {
            output: Output::of(args),
            terminal: Terminal { bar },
            analysed: 0,
            broken: 0,
            solved: 0,
            asked: 0,
        }
    }

    pub fn print(&mut self, finding: Finding) {
        match finding {
            Finding::Game {
                source,
                review,
                puzzles,
                problems,
            } => {
                self.terminal.warn_of(&problems);
                self.print_game(&source, &review, &puzzles);
            }
            Finding::Position { source, attempt } => {
                self.terminal.warn_of(&attempt.problems);
                self.print_position(&source, &attempt);
            }
            Finding::Message(Message::Warning(text)) => self.terminal.remark("warning: ", text),
            Finding::Message(Message::Error(text)) => {
                self.broken += 1;
                self.terminal.remark("error: ", text);
            }
        }
    }

    fn print_game(&mut self, source: &Source, review: &Review, puzzles: &[PgnGame]) {
        self.analysed += 1;
        match &mut self.output {
            Output::Plain => self.terminal.say(review.to_pgn()),
            Output::Json { season } => {
                self.terminal.say(in_file(review.json_object(), source));
                if let Some(season) = season {
                    season.add(review);
                }
            }
            Output::Html(page) => page.add_game(review),
            Output::Puzzles { found } => {
                *found += puzzles.len();
                puzzles.iter().for_each(|puzzle| self.terminal.say(puzzle));
            }
        }
        // A script that collects standard error wants only what went wrong.
        if io::stderr().is_terminal() {
            self.terminal.remark("", review.digest());
        }
    }

    fn print_position(&mut self, source: &Source, attempt: &Attempt) {
        self.analysed += 1;
        self.solved += usize::from(attempt.solved == Some(true));
        self.asked += usize::from(attempt.solved.is_some());
        match &mut self.output {
            Output::Plain | Output::Puzzles { .. } => self.terminal.say(attempt),
            Output::Json { .. } => self.terminal.say(in_file(json!(attempt), source)),
            Output::Html(page) => page.add_position(attempt),
        }
    }

    /// Ends the output, and says whether the run as a whole succeeded.
    pub(super) fn finish(mut self) -> Result<(), AnalyseError> {
        self.terminal.bar.finish_and_clear();
        if self.analysed == 0 {
            return Err(AnalyseError::NothingAnalysed);
        }
        if self.asked > 0 {
            let total = format!("solved {} of {}", self.solved, self.asked);
            match &mut self.output {
                Output::Plain | Output::Puzzles { .. } => say(total),
                Output::Json { .. } => say(json!({ "solved": self.solved, "of": self.asked })),
                Output::Html(page) => page.add_paragraph(&total),
            }
        }
        match &self.output {
            Output::Json {
                season: Some(season),
            } => say(json!({ "totals": season.totals() })),
            Output::Html(page) => say(page),
            Output::Puzzles { found: 0 } => {
                let text = "no mistake had one clearly best move, so there are no puzzles";
                self.terminal.remark("warning: ", text);
            }
            _ => {}
        }
        if self.broken > 0 {
            return Err(AnalyseError::SomeBroken {
                broken: self.broken,
                all: self.analysed + self.broken,
            });
        }
        Ok(())
    }
}

/// Prints past the progress bar.
struct Terminal {
    bar: ProgressBar,
}

impl Terminal {
    fn say(&self, result: impl Display) {
        let text = result.to_string();
        self.bar.suspend(|| say(text));
    }

    /// Unlike `eprintln!`, this does not panic if nobody reads standard error any more.
    fn remark(&self, label: &str, text: impl Display) {
        self.bar
            .suspend(|| writeln!(io::stderr(), "{label}{text}").ok());
    }

    fn warn_of(&self, problems: &[Problem]) {
        for problem in problems {
            self.remark("warning: ", problem);
        }
    }
}

/// With several files, a line number alone would not say where a result is from.
fn in_file(mut object: Value, source: &Source) -> Value {
    object["file"] = json!(source.path().map(|path| path.to_string_lossy()));
    object
}
