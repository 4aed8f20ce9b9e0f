//! The engine's thread. It moves when it is its turn, reviews a game when asked, and watches the flag.
//!
//! It searches a copy of the game with the lock released, so the page stays alive and the player can resign
//! or take back meanwhile.

use std::sync::Arc;
use std::time::Duration;

use super::app::App;
use super::board_game::{BoardGame, Opponent};
use super::review::{self, Reviewing};
use crate::analysis::{Assessment, Judge};
use crate::chess::Game;
use crate::engine::{Engine, Limits, Signals, TimeLeft};
use crate::eval::UciScore;

/// An instant reply is hard to follow, and a long wait is dull.
const SHORTEST_THOUGHT: Duration = Duration::from_millis(500);
const LONGEST_THOUGHT_MILLISECONDS: i64 = 2500;
/// A running clock is saved this often, and a save that failed is tried again.
const SAVE_INTERVAL: Duration = Duration::from_secs(5);
/// For each position of a review, and for a hint.
const ADVICE_NODES: u64 = 120_000;
/// The engine agrees to a draw unless it is further ahead than this.
const DRAWISH_CENTIPAWNS: i32 = 15;

/// Never returns. Each round looks at the state afresh, so no wake-up can be missed.
pub fn run(app: &App, mut engine: Engine) {
    // Saving a move and showing it take a while.
    engine.settings.move_overhead = 50;
    loop {
        let mut state = app.lock();
        let board = state.board.clone();
        let revision = state.revision;
        let version = state.version;
        if matches!(state.review, Some(Reviewing::Running { .. })) {
            drop(state);
            review::run(app, &mut engine, &board.record, revision);
        } else if let Some(opponent) = board
            .opponent
            .filter(|_| !board.is_over() && !board.awaits_person())
        {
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
fn reply(
    app: &App,
    engine: &mut Engine,
    board: &BoardGame,
    Opponent { side, rating }: Opponent,
    signals: &Signals,
) {
    let clock = board.clock.as_ref().map(|clock| TimeLeft {
        left: clock.left(side).as_millis() as i64,
        increment: clock.increment.as_millis() as i64,
        moves_to_go: None,
    });
    engine.settings.rating = rating;
    let limits = Limits {
        clock,
        move_time: Some(LONGEST_THOUGHT_MILLISECONDS),
        ..Limits::default()
    };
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
    // After twenty moves in which nothing has happened, it offers a draw, once.
    let score = line.score.to_uci(board.game.position());
    let level = matches!(score, UciScore::Centipawns(lead) if lead.abs() <= DRAWISH_CENTIPAWNS);
    if level && state.board.game.position().halfmove_clock() / 2 == 20 && !state.board.is_over() {
        state.board.draw_offer = Some(side);
    }
    app.commit(&mut state);
}

/// Nodes rather than time, so that a slow or busy machine gives advice that is just as good.
pub fn advice_limits() -> Limits {
    Limits {
        nodes: Some(ADVICE_NODES),
        ..Limits::default()
    }
}

impl App {
    /// What the engine thinks at full strength, in a moment.
    pub(super) fn advice(&self, game: &Game) -> Assessment {
        Judge::new(&mut self.adviser(), &advice_limits()).assess(game)
    }

    /// Judged at full strength: a weakened engine's scores are blurred on purpose.
    pub(super) fn agrees_to_draw(&self, game: &Game, opponent: Opponent) -> bool {
        let sign = [1, -1][opponent.side.index()];
        match self.advice(game).score {
            UciScore::Centipawns(lead) => sign * lead <= DRAWISH_CENTIPAWNS,
            UciScore::Mate(moves) => sign * moves < 0,
        }
    }
}
