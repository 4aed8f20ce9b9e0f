//! The review of the game on the board: running it, showing it, and keeping it beside the game's file.
//!
//! The judging is that of [`crate::analysis`], so the board and `vezir analyse` mark by the same rules.
//! What is kept is the view, not the searches: it is small, and needs no engine to be shown again.

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::app::{App, AppState};
use super::folder::review_name;
use super::opponent::advice_limits;
use super::view::MoveView;
use super::wire::RoleLetter;
use crate::analysis::{Consequence, Judge, Mark, Review, Verdict};
use crate::chess::{Color, Game, Variant};
use crate::engine::Engine;
use crate::eval::UciScore;
use crate::formats::pgn::PgnGame;

/// Of [`ReviewFile`].
const FORMAT: u32 = 1;

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
pub enum Reviewing {
    Running {
        /// From 0 to 1.
        progress: f64,
    },
    Done(ReviewView),
}

#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ReviewView {
    /// White's chances before the first move.
    start: f64,
    /// One for each move of the game.
    moves: Vec<VerdictView>,
    accuracy: Accuracies,
}

/// In percent; none for a side that made no move.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Accuracies {
    white: Option<f64>,
    black: Option<f64>,
}

impl ReviewView {
    fn of(review: &Review) -> Self {
        let verdicts = review.verdicts();
        let accuracy = |side| review.summary(side).map(|summary| summary.accuracy);
        Self {
            start: verdicts
                .first()
                .map_or(50.0, |verdict| verdict.before.chances),
            moves: verdicts.iter().map(VerdictView::of).collect(),
            accuracy: Accuracies {
                white: accuracy(Color::White),
                black: accuracy(Color::Black),
            },
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct VerdictView {
    /// After the move, for White. So are the chances, in percent.
    score: ScoreView,
    chances: f64,
    /// What follows is there only for a move that has one.
    mark: Option<MarkName>,
    /// From the position before the move.
    better: Option<MoveView>,
    consequence: Option<ConsequenceView>,
    /// The reply that mates or wins the piece, from the position after the move.
    punishment: Option<MoveView>,
}

impl VerdictView {
    pub fn of(verdict: &Verdict) -> Self {
        let before = &verdict.position;
        let consequence = verdict.mark().and(verdict.consequence());
        let reply = verdict.after.best_line.first();
        // A missed mate has no punishment: the opponent's best reply is just a move.
        let punished = consequence
            .as_ref()
            .is_some_and(|what| !matches!(what, Consequence::MissesMate(_)));
        Self {
            score: verdict.after.score.into(),
            chances: verdict.after.chances,
            mark: verdict.mark().map(MarkName::from),
            better: verdict
                .mark()
                .and(verdict.before.best_line.first())
                .map(|&best| MoveView::of(before, best)),
            consequence: consequence.map(ConsequenceView::from),
            punishment: reply
                .filter(|_| punished)
                .map(|&reply| MoveView::of(&before.play(verdict.mv), reply)),
        }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum ScoreView {
    /// In hundredths of a pawn.
    Cp(i32),
    /// In moves; negative if Black mates, and 0 once it is mate.
    Mate(i32),
}

impl From<UciScore> for ScoreView {
    fn from(score: UciScore) -> Self {
        match score {
            UciScore::Centipawns(value) => Self::Cp(value),
            UciScore::Mate(moves) => Self::Mate(moves),
        }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
enum MarkName {
    Inaccuracy,
    Mistake,
    Blunder,
}

impl From<Mark> for MarkName {
    fn from(mark: Mark) -> Self {
        match mark {
            Mark::Inaccuracy => Self::Inaccuracy,
            Mark::Mistake => Self::Mistake,
            Mark::Blunder => Self::Blunder,
        }
    }
}

/// Shaped like a phrase, so that the page words it in the same way.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "key", rename_all = "kebab-case")]
enum ConsequenceView {
    AllowsMate { count: u32 },
    MissesMate { count: u32 },
    LosesPiece { role: RoleLetter },
}

impl From<Consequence> for ConsequenceView {
    fn from(consequence: Consequence) -> Self {
        match consequence {
            Consequence::AllowsMate(count) => Self::AllowsMate { count },
            Consequence::MissesMate(count) => Self::MissesMate { count },
            Consequence::LosesMaterial(loss) => Self::LosesPiece {
                role: loss.lost()[0].into(),
            },
        }
    }
}

/// Reviews the game of `revision`, and gives up as soon as another is on the board.
pub fn run(app: &App, engine: &mut Engine, record: &PgnGame, revision: u64) {
    let lock = || Some(app.lock()).filter(|state| state.revision == revision);
    let report = |progress: f64| {
        let Some(mut state) = lock() else {
            return ControlFlow::Break(());
        };
        state.review = Some(Reviewing::Running { progress });
        app.announce(&mut state);
        ControlFlow::Continue(())
    };
    let review = Judge::new(engine, &advice_limits()).review_with(record, report);
    let Some((review, mut state)) = review.zip(lock()) else {
        return;
    };
    let review = ReviewView::of(&review);
    keep(&state, review.clone());
    state.review = Some(Reviewing::Done(review));
    app.announce(&mut state);
}

/// A review has a file of its own, so that looking at a game never changes the game's.
#[derive(Serialize, Deserialize)]
struct ReviewFile {
    format: u32,
    /// What was reviewed. The game's file may have been edited since.
    game: String,
    review: ReviewView,
}

/// The start and the moves. Names and comments can change without making a review wrong.
fn identity(game: &Game) -> String {
    let moves = game.moves().iter().map(|mv| mv.to_uci(Variant::Chess960));
    moves.fold(game.positions()[0].to_fen(), |text, mv| text + " " + &mv)
}

/// A failure costs only the time to review again, so it is not reported.
fn keep(state: &AppState, review: ReviewView) -> Option<()> {
    let file = ReviewFile {
        format: FORMAT,
        game: identity(&state.board.game),
        review,
    };
    let name = review_name(state.store.current_number()?);
    state
        .store
        .folder
        .write(&name, &serde_json::to_string(&file).ok()?)
        .ok()
}

/// The review that the game on the board had before.
pub fn recall(state: &AppState) -> Option<Reviewing> {
    let game = &state.board.game;
    let name = review_name(state.store.current_number()?);
    let file: ReviewFile = serde_json::from_slice(&state.store.folder.read(&name).ok()?).ok()?;
    let fits = file.game == identity(game) && file.review.moves.len() == game.moves().len();
    (file.format == FORMAT && fits && state.board.is_over()).then_some(Reviewing::Done(file.review))
}
