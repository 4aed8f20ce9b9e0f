//! The engine's thread. It moves when it is its turn, reviews a game when asked, and watches the flag.
//!
//! It searches a copy of the game with the lock released, so the page stays alive and the player can resign
//! or take back meanwhile.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use super::adviser::{self, DRAWISH_CENTIPAWNS};
use super::app::App;
use super::board_game::{BoardGame, Opponent};
use super::review_file;
use super::review_view::{ReviewView, Reviewing};
use crate::engine::{Engine, Limits, Signals};
use crate::eval::UciScore;

/// An instant reply is hard to follow, and a long wait is dull.
const SHORTEST_THOUGHT: Duration = Duration::from_millis(500);
const LONGEST_THOUGHT: Duration = Duration::from_millis(2500);
/// A running clock is saved this often, and a save that failed is tried again.
const SAVE_INTERVAL: Duration = Duration::from_secs(5);
/// After this many moves with no capture or pawn move, the engine offers a draw in a level game.
const MOVES_BEFORE_OFFER: u8 = 20;

/// Never returns. Each round looks at the state afresh, so no wake-up can be missed.
pub fn run(app: &App, mut engine: Engine) {
    // Saving a move and showing it take a while.
    engine.settings.move_overhead = Duration::from_millis(50);
    loop {
        let mut state = app.lock();
        let board = state.board.clone();
        let revision = state.revision;
        let version = state.version;
        let is_engines_turn = !board.is_over() && !board.awaits_person();
        if matches!(state.review, Some(Reviewing::Running { .. })) {
            drop(state);
            review(app, &mut engine, &board, revision);
        } else if is_engines_turn && let Some(opponent) = board.opponent {
            let signals = Arc::clone(state.signals.insert(Arc::default()));
            drop(state);
            reply(app, &mut engine, &board, opponent, &signals);
        } else {
            drop(state);
            app.wait(version, SAVE_INTERVAL);
            app.autosave();
        }
    }
}

/// Any change to the game stops `signals`, and then the move is dropped.
fn reply(app: &App, engine: &mut Engine, board: &BoardGame, opponent: Opponent, signals: &Signals) {
    let mut limits = Limits::default().move_time(LONGEST_THOUGHT);
    if let Some(clock) = &board.clock {
        limits = limits.clock(clock.left(opponent.side), clock.increment, None);
    }
    engine.settings.rating = opponent.rating;
    let answer = engine.search_with(&board.game, &limits, signals, &mut |_| {});
    // The pause is on the engine's own clock, so it shrinks when time is short.
    let pause = board
        .time_to_flag()
        .map_or(SHORTEST_THOUGHT, |left| SHORTEST_THOUGHT.min(left / 100));
    std::thread::sleep(pause.saturating_sub(signals.elapsed()));

    let mut state = app.lock();
    let Some(line) = answer.lines.first().filter(|_| !signals.is_stopped()) else {
        return;
    };
    state.board.play(line.moves[0]);
    let position = state.board.game.position();
    let score = line.score.to_uci(position);
    let is_level = matches!(score, UciScore::Centipawns(lead) if lead.abs() <= DRAWISH_CENTIPAWNS);
    let is_time_to_offer = position.halfmove_clock() / 2 == MOVES_BEFORE_OFFER;
    if is_level && is_time_to_offer && !state.board.is_over() {
        state.board.draw_offer = Some(opponent.side);
    }
    app.commit(&mut state);
}

/// Reviews the game of `revision`, and gives up as soon as another is on the board.
fn review(app: &App, engine: &mut Engine, board: &BoardGame, revision: u64) {
    let report = |progress: f64| {
        let Some(mut state) = app.lock_at(revision) else {
            return ControlFlow::Break(());
        };
        state.review = Some(Reviewing::Running { progress });
        app.announce(&mut state);
        ControlFlow::Continue(())
    };
    let Some(review) = adviser::judge_with(engine).review_with(&board.record, report) else {
        return;
    };
    let Some(mut state) = app.lock_at(revision) else {
        return;
    };
    let review = ReviewView::of(&review);
    review_file::keep(&state.store, &board.game, review.clone());
    state.review = Some(Reviewing::Done(review));
    app.announce(&mut state);
}
