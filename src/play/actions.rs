//! What the page can ask for. `docs/board.md` lists the actions.
//!
//! A refusal is an ordinary answer, not an HTTP error: an illegal move is part of playing. Every answer
//! brings the whole state, so a page never has to work out what an action did.

use serde::{Deserialize, Serialize};

use super::app::{App, AppState};
use super::board_game::BoardGame;
use super::illegal::{MoveAttempt, MoveGesture};
use super::library::{self, Pasted};
use super::new_game::NewGame;
use super::refusal::{Reason, Refusal};
use super::review_view::{RetryView, Reviewing, VerdictView};
use super::study::{Branch, BranchView, EvaluationView};
use super::view::StateView;
use super::wire::{MoveView, Side};
use crate::chess::{Color, Game};

/// The body of `POST /api/action`.
#[derive(Deserialize)]
pub struct ActionRequest {
    /// Of the state that the sender was looking at.
    revision: u64,
    #[serde(flatten)]
    action: Action,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "action", rename_all = "kebab-case")]
pub enum Action {
    /// The game on the board stays in its file, finished or not.
    New(NewGame),
    /// Takes up to 50 games for looking at, and shows the first.
    Import {
        pgn: String,
    },
    Open {
        game: u32,
    },
    /// There is no undoing it, so the page asks first.
    Delete {
        game: u32,
    },
    Move(MoveGesture),
    /// A move in SAN or UCI notation, with the English letters for the pieces.
    Type {
        text: String,
    },
    /// Back to a person's last turn. After the end, it begins a new game.
    TakeBack,
    /// Starts the clock of a game that was paused.
    Resume,
    /// With two people at one board, either may resign or offer at any time; hence `side`.
    Resign {
        side: Side,
    },
    /// The engine answers at once. An offer that meets the other side's is an agreement.
    OfferDraw {
        side: Side,
    },
    AnswerDraw {
        accept: bool,
    },
    /// Returns at once. The state's `review` then shows the progress, and at last the result.
    Review,
    /// At full strength, however weak the opponent is.
    Hint,
    /// The position at the end of a branch, and after `attempt` if that is legal.
    Explore {
        #[serde(flatten)]
        branch: Branch,
        #[cfg_attr(test, ts(optional))]
        attempt: Option<MoveAttempt>,
    },
    /// Apart from `explore`, so that a move is on the board before the search for it ends.
    Evaluate(Branch),
    /// Says how good the branch's last move is, and how it compares with a marked move in its place.
    Judge(Branch),
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ActionAnswer {
    /// As it is afterwards, also after a refusal.
    state: StateView,
    refusal: Option<Refusal>,
    #[serde(flatten)]
    results: ActionResults,
}

/// Each belongs to one action.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct ActionResults {
    hint: Option<MoveView>,
    pasted: Option<Pasted>,
    branch: Option<BranchView>,
    evaluation: Option<EvaluationView>,
    verdict: Option<VerdictView>,
    retry: Option<RetryView>,
}

pub fn perform(app: &App, request: ActionRequest) -> ActionAnswer {
    let mut results = ActionResults::default();
    let refusal = carry_out(app, request, &mut results).err();
    ActionAnswer {
        state: StateView::of(&app.lock()),
        refusal,
        results,
    }
}

/// `results` is filled in even on a refusal: a paste of which nothing was taken still has its notes.
fn carry_out(
    app: &App,
    request: ActionRequest,
    results: &mut ActionResults,
) -> Result<(), Refusal> {
    let ActionRequest { revision, action } = request;
    let lock = || app.lock_at(revision).ok_or(Reason::Stale);
    // A search works on a copy of the game, so that no other request has to wait for it.
    let copy = |is_allowed: fn(&BoardGame) -> bool| -> Result<Game, Reason> {
        let board = &lock()?.board;
        if !is_allowed(board) {
            return Err(Reason::NotNow);
        }
        Ok(board.game.clone())
    };
    // These name no move of the game on the board, so any revision will do. That game may be about to leave.
    let lock_library = || {
        let mut state = app.lock();
        state.note_clock();
        state
    };
    match action {
        Action::New(new) => begin(app, &mut lock_library(), new.validate()?),
        Action::Import { pgn } => library::import(
            app,
            &mut lock_library(),
            &pgn,
            results.pasted.insert(Pasted::default()),
        )?,
        Action::Open { game } => library::open(app, &mut lock_library(), game)?,
        Action::Delete { game } => library::delete(app, &mut lock_library(), game)?,
        Action::TakeBack => take_back(app, &mut *lock()?)?,
        Action::Review => start_review(app, &mut *lock()?)?,
        Action::Hint if lock()?.board.is_over() => return Err(Reason::GameOver.into()),
        Action::Hint => {
            let game = copy(BoardGame::awaits_person)?;
            let line = app.adviser.assess(&game).best_line;
            // A hint for a position that has gone meanwhile would mislead.
            drop(lock()?);
            results.hint = line.first().map(|&mv| MoveView::of(game.position(), mv));
        }
        Action::Explore { branch, attempt } => {
            let game = copy(BoardGame::is_over)?;
            results.branch = Some(branch.explore(&game, attempt)?);
        }
        Action::Evaluate(branch) => {
            let game = copy(BoardGame::is_over)?;
            results.evaluation = Some(branch.evaluate(&app.adviser, &game)?);
        }
        Action::Judge(branch) => {
            let game = copy(BoardGame::is_over)?;
            let review = lock()?.review.clone();
            let (verdict, retry) = branch.judge(&app.adviser, &game, review.as_ref())?;
            results.verdict = Some(verdict);
            results.retry = retry;
        }
        action => {
            let mut state = lock()?;
            change(app, &mut state.board, action)?;
            app.commit(&mut state);
        }
    }
    Ok(())
}

/// The actions of a game under way.
fn change(app: &App, board: &mut BoardGame, action: Action) -> Result<(), Refusal> {
    match action {
        _ if board.is_over() => return Err(Reason::GameOver.into()),
        Action::Move(_) | Action::Type { .. } if !board.awaits_person() => {
            return Err(Reason::NotYourTurn.into());
        }
        Action::Move(gesture) => board.play(MoveAttempt::Gesture(gesture).resolve(&board.game)?),
        Action::Type { text } => board.play(board.game.attempt_text(&text)?),
        Action::Resume => board.paused = false,
        Action::Resign { side } if !board.is_engine(side.into()) => board.game.resign(side.into()),
        Action::OfferDraw { side } if !board.is_engine(side.into()) => {
            offer_draw(app, board, side.into())?
        }
        Action::AnswerDraw { accept: true } if board.draw_offer.is_some() => {
            board.game.agree_draw()
        }
        Action::AnswerDraw { accept: false } => board.draw_offer = None,
        _ => return Err(Reason::NotNow.into()),
    }
    board.settle();
    Ok(())
}

/// The engine's search holds the lock here, since its answer must fit the position that it ends.
fn offer_draw(app: &App, board: &mut BoardGame, side: Color) -> Result<(), Reason> {
    match board.opponent {
        _ if board.draw_offer == Some(!side) => board.game.agree_draw(),
        Some(opponent) if app.adviser.agrees_to_draw(&board.game, opponent.side) => {
            board.game.agree_draw()
        }
        Some(_) => return Err(Reason::DrawDeclined),
        None => board.draw_offer = Some(side),
    }
    Ok(())
}

fn begin(app: &App, state: &mut AppState, board: BoardGame) {
    state.store.begin(&board);
    state.board = board;
    app.commit(state);
}

/// A finished game stays as it is, and play goes on in a new file.
fn take_back(app: &App, state: &mut AppState) -> Result<(), Reason> {
    let plies = state.board.plies_to_take_back().ok_or(Reason::NotNow)?;
    if state.board.is_over() {
        state.store.leave();
    }
    state.board.take_back(plies);
    app.commit(state);
    Ok(())
}

/// The engine's thread sees the request, and does the work.
fn start_review(app: &App, state: &mut AppState) -> Result<(), Reason> {
    if !state.board.is_over() {
        return Err(Reason::NotNow);
    }
    state
        .review
        .get_or_insert(Reviewing::Running { progress: 0.0 });
    app.announce(state);
    Ok(())
}
