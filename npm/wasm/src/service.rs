//! Serves the typed API of `api.js`.
//!
//! A request is one line: `ID METHOD OPTIONS`, with the options in JSON, or else `ID cancel`. Each
//! answer is a JSON object with that `id`, and with `progress`, `result` or `error`.
//!
//! Like UCI, it has two halves. [`receive`] runs at once, even in the middle of a search, and answers
//! what needs no engine. It queues the rest for [`run_queued`].

use std::cell::{Cell, RefCell};
use std::ops::ControlFlow;
use std::rc::Rc;

use serde_json::{Value, json};

use vezir::review::Judge;
use vezir::{Bound, Engine, Game, Report, Signals};

use crate::request::{Job, Options, ReadGame, RequestError, Task};
use crate::{describe, print};

struct Request {
    id: u32,
    job: Job,
    /// The greatest depth reported. An analysis that starts again is silent until it is back there.
    depth: Cell<i32>,
}

thread_local! {
    /// A request stays here until it is answered or cancelled, even while it runs.
    static QUEUE: RefCell<Vec<Rc<Request>>> = const { RefCell::new(Vec::new()) };
    static RUNNING: RefCell<Option<(Rc<Request>, Rc<Signals>)>> = const { RefCell::new(None) };
}

/// Takes one request.
pub fn receive(line: &str) {
    let mut words = line.splitn(3, ' ');
    let id = words.next().and_then(|id| id.parse().ok()).unwrap_or(0);
    let method = words.next().unwrap_or_default();
    let options = words.next().unwrap_or_default();
    if method == "cancel" {
        remove(id);
    } else if let Err(error) = accept(id, method, options) {
        answer(id, "error", json!(error.to_string()));
    }
    stop_if_overtaken();
}

fn accept(id: u32, method: &str, options: &str) -> Result<(), RequestError> {
    let options: Options = serde_json::from_str(options)?;
    if method == "position" {
        answer(
            id,
            "result",
            describe::game(&options.game()?, options.variant()),
        );
    } else {
        let job = options.job(method)?;
        let depth = Cell::new(0);
        QUEUE.with_borrow_mut(|queue| queue.push(Rc::new(Request { id, job, depth })));
    }
    Ok(())
}

fn remove(id: u32) {
    QUEUE.with_borrow_mut(|queue| queue.retain(|request| request.id != id));
}

/// The oldest request. But an analysis may never end, so it gives way to all the others.
fn most_urgent() -> Option<Rc<Request>> {
    let is_analysis = |request: &&Rc<Request>| matches!(request.job.task, Task::Analyse(_));
    QUEUE.with_borrow(|queue| queue.iter().min_by_key(is_analysis).cloned())
}

/// Stops the running request if it was cancelled, or if another must come first.
fn stop_if_overtaken() {
    if let Some((running, signals)) = RUNNING.with_borrow(Clone::clone)
        && most_urgent().is_none_or(|next| next.id != running.id)
    {
        signals.stop();
    }
}

/// Runs requests until none is left, those that are queued in the meantime included.
pub fn run_queued(engine: &mut Engine) {
    while let Some(request) = most_urgent() {
        let signals = Rc::new(Signals::default());
        RUNNING.set(Some((request.clone(), signals.clone())));
        let result = request.run(engine, &signals);
        RUNNING.set(None);
        // A request that was stopped has no answer. Unless it was cancelled, it gets another turn.
        if !signals.is_stopped() {
            remove(request.id);
            answer(request.id, "result", result);
        }
    }
}

fn answer(id: u32, kind: &str, value: Value) {
    print(&json!({ "id": id, kind: value }).to_string());
}

impl Request {
    fn run(&self, engine: &mut Engine, signals: &Signals) -> Value {
        engine.settings = Default::default();
        engine.settings.multi_pv = self.job.lines;
        match &self.job.task {
            Task::Analyse(game) => self.analyse(engine, game, signals),
            Task::ChooseMove { game, rating } => {
                engine.settings.rating = *rating;
                let result = engine.search_with(game, &self.job.limits, signals, |_| {});
                let describe = |mv| describe::one_move(game.position(), mv, self.job.variant);
                result.best_move().map_or(Value::Null, describe)
            }
            Task::Review(games) => self.review(engine, games, signals).unwrap_or_default(),
        }
    }

    fn analyse(&self, engine: &mut Engine, game: &Game, signals: &Signals) -> Value {
        let root = game.position();
        let variant = self.job.variant;
        let listener = |report| {
            let Report::Lines(lines, statistics) = report else {
                return;
            };
            // A mere bound would make an evaluation bar jump.
            let is_exact = lines.iter().all(|line| line.bound == Bound::Exact);
            if is_exact && lines[0].depth >= self.depth.get() {
                self.depth.set(lines[0].depth);
                let progress = describe::analysis(root, &lines, &statistics, variant);
                answer(self.id, "progress", progress);
            }
        };
        engine.settings.analysing = true;
        let result = engine.search_with(game, &self.job.limits, signals, listener);
        describe::analysis(root, &result.lines, &result.statistics, variant)
    }

    /// `None` if it was stopped.
    fn review(&self, engine: &mut Engine, games: &[ReadGame], signals: &Signals) -> Option<Value> {
        let mut judge = Judge::new(engine, &self.job.limits);
        let mut reviews = Vec::new();
        for (index, game) in games.iter().enumerate() {
            let report = |share: f64| {
                if signals.is_stopped() {
                    return ControlFlow::Break(());
                }
                let done = (index as f64 + share) / games.len() as f64;
                answer(self.id, "progress", json!(done));
                ControlFlow::Continue(())
            };
            let review = judge.review_with(&game.record, report)?;
            reviews.push(describe::review(&review, &game.warnings));
        }
        Some(reviews.into())
    }
}
