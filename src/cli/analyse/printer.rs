//! Prints results on standard output, and all else on standard error.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Value, json};

use super::tasks::Source;
use super::{AnalyseError, Args};
use crate::analysis::Review;
use crate::analysis::report::html;
use crate::analysis::suite::Attempt;
use crate::engine::Problem;
use crate::text::say;

/// What came of a task.
pub enum Finding {
    Game {
        source: Source,
        review: Box<Review>,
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

/// Only one thread has it, so results and messages are never mixed within a line.
pub struct ResultPrinter<'a> {
    args: &'a Args,
    bar: ProgressBar,
    analysed: usize,
    broken: usize,
    /// Of the test positions that ask for something.
    solved: usize,
    asked: usize,
}

impl<'a> ResultPrinter<'a> {
    pub fn new(args: &'a Args, bar: ProgressBar) -> Self {
        Self {
            args,
            bar,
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
                problems,
            } => {
                problems
                    .iter()
                    .for_each(|problem| self.remark("warning: ", problem));
                let number = self.analysed + 1;
                let text = self.choose(
                    || in_file(review.json_object(), &source),
                    || review.to_html(number),
                    || review.to_pgn(),
                );
                self.print_result(&text);
                // A script that collects standard error wants only what went wrong.
                if io::stderr().is_terminal() {
                    self.remark("", review.digest());
                }
            }
            Finding::Position { source, attempt } => {
                attempt
                    .problems
                    .iter()
                    .for_each(|problem| self.remark("warning: ", problem));
                self.solved += usize::from(attempt.solved == Some(true));
                self.asked += usize::from(attempt.solved.is_some());
                let text = self.choose(
                    || in_file(json!(attempt), &source),
                    || html::position(&attempt),
                    || &attempt,
                );
                self.print_result(&text);
            }
            Finding::Message(Message::Warning(text)) => self.remark("warning: ", text),
            Finding::Message(Message::Error(text)) => {
                self.broken += 1;
                self.remark("error: ", text);
            }
        }
    }

    /// Ends the output, and says whether the run as a whole succeeded.
    pub(super) fn finish(self) -> Result<(), AnalyseError> {
        self.bar.finish_and_clear();
        let Self {
            solved,
            asked,
            analysed,
            broken,
            ..
        } = self;
        if asked > 0 {
            let total = format!("solved {solved} of {asked}");
            say(self.choose(
                || json!({ "solved": solved, "of": asked }),
                || html::paragraph(&total),
                || &total,
            ));
        }
        if self.args.html && analysed > 0 {
            say(html::END);
        }
        match (analysed, broken) {
            (0, _) => Err(AnalyseError::NothingAnalysed),
            (_, 0) => Ok(()),
            _ => Err(AnalyseError::SomeBroken {
                broken,
                all: analysed + broken,
            }),
        }
    }

    /// The text in the form that was asked for.
    fn choose<T: Display>(
        &self,
        json: impl FnOnce() -> Value,
        html: impl FnOnce() -> String,
        plain: impl FnOnce() -> T,
    ) -> String {
        match self.args {
            Args { json: true, .. } => json().to_string(),
            Args { html: true, .. } => html(),
            _ => plain().to_string(),
        }
    }

    /// The page begins with its first result, so that a run which fails at once prints none of it.
    fn print_result(&mut self, text: &str) {
        if self.args.html && self.analysed == 0 {
            self.bar.suspend(|| say(html::start()));
        }
        self.analysed += 1;
        self.bar.suspend(|| say(text));
    }

    /// Unlike `eprintln!`, this does not panic if nobody reads standard error any more.
    fn remark(&self, label: &str, text: impl Display) {
        self.bar
            .suspend(|| writeln!(io::stderr(), "{label}{text}").ok());
    }
}

/// With several files, a line number alone would not say where a result is from.
fn in_file(mut object: Value, source: &Source) -> Value {
    object["file"] = json!(source.path().map(|path| path.to_string_lossy()));
    object
}
