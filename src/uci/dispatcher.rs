//! The half of the protocol that never waits for the engine.

use std::ops::ControlFlow;
use std::sync::{Arc, Weak};

use crossbeam_channel::Sender;

use super::command::UciCommand;
use super::go::Go;
use super::options::{self, LOG_FILE};
use super::printer::Printer;
use super::session::SessionTask;
use super::ticket::Ticket;
use crate::engine::Signals;

/// Takes the input, line by line. It acts at once on `stop`, `ponderhit`, `quit`, and `isready` in
/// mid-search, and queues the rest for the [`Session`](super::Session).
///
/// Dropping it is the end of input: searches that have a limit still finish, and the others stop.
pub struct Dispatcher {
    queue: Sender<SessionTask>,
    printer: Printer,
    /// Each `go` that is running or queued.
    pending: Vec<Pending>,
}

struct Pending {
    /// The session drops the ticket just before it answers, which is how we learn that it is done.
    ticket: Weak<Ticket>,
    work: Work,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Work {
    Search,
    /// Half a count is worth nothing, and scripts pipe in `quit` or `isready` right behind `go perft`.
    /// So only `stop` concerns it.
    Perft,
}

impl Dispatcher {
    pub(super) fn new(queue: Sender<SessionTask>, printer: Printer) -> Self {
        Self {
            queue,
            printer,
            pending: Vec::new(),
        }
    }

    /// Takes one line, without its ending. It need not be UTF-8. `Break` means `quit`: what is queued
    /// should still be run, so that every `go` gets its `bestmove`.
    pub fn dispatch(&mut self, line: &[u8]) -> ControlFlow<()> {
        self.printer.log_input(line);
        match UciCommand::parse(line) {
            None => {}
            Some(UciCommand::Stop) => self.visit(|_, ticket| ticket.signals.stop()),
            Some(UciCommand::PonderHit) => self.signal_searches(Signals::ponder_hit),
            Some(UciCommand::Quit) => {
                self.signal_searches(Signals::stop);
                return ControlFlow::Break(());
            }
            // Otherwise `readyok` takes its turn, and so follows the end of a hash resize.
            Some(UciCommand::IsReady) if self.is_searching() => self.printer.say("readyok"),
            Some(UciCommand::Go(go)) => self.queue_search(go),
            Some(UciCommand::Perft(depth)) => {
                self.stop_endless_searches();
                let ticket = self.track(Signals::default(), Work::Perft);
                self.send(SessionTask::Perft(depth, ticket));
            }
            Some(command) => {
                self.follow_log_option(&command);
                self.send(SessionTask::Other(command));
            }
        }
        ControlFlow::Continue(())
    }

    /// Stands in for a line that was too long to read.
    #[cfg(feature = "cli")]
    pub(super) fn report_lost_line(&self) {
        self.send(SessionTask::LostLine);
    }

    fn send(&self, task: SessionTask) {
        // Without a session there is nobody left to tell.
        self.queue.send(task).ok();
    }

    fn queue_search(&mut self, go: Box<Go>) {
        self.stop_endless_searches();
        let signals = Signals::new(go.ponder);
        // A GUI's clock is running already, but a script may queue one search behind another.
        let mut must_wait = false;
        self.visit(|_, ticket| must_wait |= !ticket.signals.is_stopped());
        if !must_wait {
            signals.start_clock();
        }
        let ticket = self.track(signals, Work::Search);
        if go.is_endless() {
            ticket.mark_endless();
        }
        self.send(SessionTask::Search(go, ticket));
    }

    fn track(&mut self, signals: Signals, work: Work) -> Arc<Ticket> {
        let ticket = Arc::new(Ticket::new(signals));
        self.pending.push(Pending {
            ticket: Arc::downgrade(&ticket),
            work,
        });
        ticket
    }

    fn follow_log_option(&mut self, command: &UciCommand) {
        if let UciCommand::SetOption { name, value } = command
            && name.eq_ignore_ascii_case(LOG_FILE)
        {
            // The session meets the same error, and reports it in its turn.
            self.printer.set_log(options::path(value).as_deref()).ok();
        }
    }

    /// Visits the pending work, and forgets what has ended.
    fn visit(&mut self, mut visitor: impl FnMut(Work, &Ticket)) {
        self.pending.retain(|pending| {
            let Some(ticket) = pending.ticket.upgrade() else {
                return false;
            };
            visitor(pending.work, &ticket);
            true
        });
    }

    fn signal_searches(&mut self, mut send: impl FnMut(&Signals)) {
        self.visit(|work, ticket| {
            if work == Work::Search {
                send(&ticket.signals);
            }
        });
    }

    /// Something waits behind them, or the input has ended, so the `stop` that they need will not come.
    fn stop_endless_searches(&mut self) {
        self.visit(|_, ticket| ticket.mark_unattended());
    }

    fn is_searching(&mut self) -> bool {
        let mut searching = false;
        self.signal_searches(|signals| searching |= !signals.is_stopped());
        searching
    }
}

impl Drop for Dispatcher {
    fn drop(&mut self) {
        self.stop_endless_searches();
    }
}
