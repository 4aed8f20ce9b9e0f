//! The half of the protocol that owns the engine.

use std::sync::Arc;

use crossbeam_channel::Receiver;

use super::command::UciCommand;
use super::configuration::Configuration;
use super::error::UciError;
use super::go::Go;
use super::printer::Printer;
use super::ticket::Ticket;
use super::{options, output, position};
use crate::chess::{Game, Position};
use crate::engine::{Engine, Report, Signals, bench};
use crate::perft::Perft;
use crate::platform;

/// What the dispatcher queues. Work that can be stopped comes with a ticket.
pub(super) enum SessionTask {
    Search(Box<Go>, Arc<Ticket>),
    Perft(u8, Arc<Ticket>),
    Other(UciCommand),
    /// A line that could not be read. It may have been a `position`.
    #[cfg(feature = "cli")]
    LostLine,
}

/// Carries out what its [`Dispatcher`](super::Dispatcher) has queued, in order.
pub struct Session {
    tasks: Receiver<SessionTask>,
    config: Configuration,
    /// `None` after a bad `position`, so that an older one is never searched in its place.
    game: Option<Game>,
}

impl Session {
    pub(super) fn new(engine: Engine, tasks: Receiver<SessionTask>, printer: Printer) -> Self {
        Self {
            tasks,
            config: Configuration::new(engine, printer),
            game: Some(Game::default()),
        }
    }

    /// Runs tasks, and waits for more, until the dispatcher is dropped. It needs a thread to itself.
    pub fn run(mut self) {
        while let Ok(task) = self.tasks.recv() {
            self.perform(task);
        }
    }

    /// Runs tasks until none is left, those that are queued in the meantime included.
    pub fn run_queued(&mut self) {
        while let Ok(task) = self.tasks.try_recv() {
            self.perform(task);
        }
    }

    /// An error ends only its own task: a GUI cannot restart an engine in mid-game.
    fn perform(&mut self, task: SessionTask) {
        let done = match task {
            SessionTask::Search(go, ticket) => return self.search(*go, ticket),
            SessionTask::Perft(depth, ticket) => self.perft(depth, &ticket.signals),
            SessionTask::Other(command) => self.execute(command),
            #[cfg(feature = "cli")]
            SessionTask::LostLine => {
                self.game = None;
                Err(UciError::LineTooLong)
            }
        };
        done.unwrap_or_else(|error| self.config.printer.error(error));
    }

    fn execute(&mut self, command: UciCommand) -> Result<(), UciError> {
        let printer = &self.config.printer;
        match command {
            UciCommand::Uci => printer.say(output::identity(&options::declarations())),
            UciCommand::IsReady => printer.say("readyok"),
            UciCommand::Help => printer.say(output::HELP),
            UciCommand::NewGame => self.config.engine.new_game(),
            UciCommand::SetOption { name, value } => options::set(&mut self.config, &name, &value)?,
            UciCommand::Position(text) => self.set_position(&text)?,
            // The earlier positions belong to the other colour's game, so they cannot repeat in this one.
            UciCommand::Flip => self.game = Some(Game::new(self.position()?.flipped())),
            UciCommand::Display => printer.say(output::diagram(&self.position()?)),
            UciCommand::Eval => {
                let position = self.position()?;
                let score = self.config.engine.evaluate(&position);
                self.config
                    .printer
                    .say(output::evaluation(&position, score));
            }
            UciCommand::Bench(depth) => bench::run(depth, |line| printer.say(line))?,
            #[cfg(feature = "cli")]
            UciCommand::GenFens(arguments) => {
                let engine = &mut self.config.engine;
                let variant = self.config.style.variant;
                super::genfens::run(engine, &arguments, variant, |fen| {
                    printer.note(format!("genfens {fen}"))
                })?;
            }
            UciCommand::Spsa { all } => printer.say(options::spsa_input(all).join("\n")),
            UciCommand::Invalid(cause) => return Err(cause),
            UciCommand::Go(_)
            | UciCommand::Perft(_)
            | UciCommand::Stop
            | UciCommand::PonderHit
            | UciCommand::Quit => {
                unreachable!("the dispatcher takes these")
            }
        }
        Ok(())
    }

    fn position(&self) -> Result<Position, UciError> {
        self.game
            .as_ref()
            .map(|game| *game.position())
            .ok_or(UciError::NoPosition)
    }

    /// The old game goes first, so that it is gone if the new one is refused.
    fn set_position(&mut self, text: &str) -> Result<(), UciError> {
        self.game = None;
        let (game, ignored) = position::parse(text, self.config.style.variant)?;
        self.game = Some(game);
        if let Some(words) = ignored {
            self.config
                .printer
                .note(format_args!("ignored '{words}' after position"));
        }
        Ok(())
    }

    /// Ends with `bestmove` whatever goes wrong, since the GUI waits for nothing else. It is also the last
    /// thing printed: fastchess drops what follows it in the same read.
    fn search(&mut self, go: Go, ticket: Arc<Ticket>) {
        let last_words = if let Some(game) = &self.game {
            search_game(&mut self.config, game, go, &ticket)
        } else {
            self.config.printer.error(UciError::NoPosition);
            // Even this answer must wait for `ponderhit` or `stop`.
            ticket.signals.wait_for_release(false);
            output::NO_MOVE.into()
        };
        // From here the dispatcher queues `isready`, so that it cannot overtake what follows `bestmove`.
        drop(ticket);
        self.config.printer.say(last_words);
    }

    /// One thread and no hash table, whatever the options say: it is there to check the move generator.
    fn perft(&self, depth: u8, signals: &Signals) -> Result<(), UciError> {
        // Without threads, `stop` can come in only while the host has its turn.
        let is_stopped = || {
            platform::yield_now();
            signals.is_stopped()
        };
        let division = Perft::new(1, 0)?.divide(&self.position()?, depth, &is_stopped)?;
        self.config
            .printer
            .say(self.config.style.division(&division));
        Ok(())
    }
}

/// Prints the search's progress, and returns its answer.
fn search_game(config: &mut Configuration, game: &Game, mut go: Go, ticket: &Ticket) -> String {
    let root = game.position();
    let limits = go.limits(root);
    for error in &go.errors {
        config.printer.error(error);
    }
    config.prepare_search(&limits);
    let printer = &config.printer;
    let style = config.style;
    let only_mate = limits.mate.filter(|_| limits.asks_only_for_mate());
    let listener = |report: Report| {
        printer.say(style.report(root, &report));
        if only_mate.is_some() && matches!(report, Report::NoMate { .. }) {
            ticket.mark_endless();
        }
    };
    let result = config
        .engine
        .search_with(game, &limits, &ticket.signals, listener);

    // A GUI takes `bestmove` after `go mate` for the solution, so without one it waits for `stop`.
    if let Some((moves, best)) = only_mate.zip(result.lines.first())
        && !best.mates_within(moves)
    {
        ticket.mark_endless();
        ticket.signals.wait_for_release(true);
    }
    for problem in &result.problems {
        printer.error(problem);
    }
    if result.from_book {
        printer.note("book move");
    }
    style.answer(root, &result)
}
