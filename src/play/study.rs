//! Moves that are only tried out in a finished game. Nothing is kept: each request brings its whole line,
//! so the game cannot be harmed, and two tabs can look at different things.

use serde::{Deserialize, Serialize};

use super::app::App;
use super::illegal::MoveAttempt;
use super::opponent::advice_limits;
use super::refusal::{Reason, Refusal};
use super::review::{ScoreView, VerdictView};
use super::view::{self, MoveView, OutcomeView, PlyView, Targets};
use crate::analysis::Judge;
use crate::chess::{Game, Move, Position};

/// The end of a longer line is seldom right after so short a search.
const BEST_LINE_PLIES: usize = 6;
/// No game is longer.
const MAX_LINE_PLIES: usize = 17_697;

/// The game's first `ply` moves, then those of `line`, in SAN.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Branch {
    ply: usize,
    line: Vec<String>,
}

/// Only what the state does not have already.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct BranchView {
    /// The position after each move that was tried.
    plies: Vec<PlyView>,
    /// For the side to move, whichever it is. A draw by rule does not stop the exploring.
    targets: Targets,
    outcome: Option<OutcomeView>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct EvaluationView {
    /// For White.
    score: ScoreView,
    /// The first moves of the best line; none after mate or stalemate.
    best: Vec<MoveView>,
}

impl Branch {
    /// It has no resignation or flag, since those are not in the position.
    fn replay(&self, played: &Game) -> Result<Game, Refusal> {
        let moves = played
            .moves()
            .get(..self.ply)
            .filter(|_| self.line.len() <= MAX_LINE_PLIES);
        let mut game = Game::new(played.positions()[0]);
        moves
            .ok_or(Reason::NotNow)?
            .iter()
            .for_each(|&mv| game.play(mv));
        for text in &self.line {
            game.play(game.attempt_text(text)?);
        }
        Ok(game)
    }

    /// Needs no search, so it answers at once.
    pub fn explore(
        &self,
        played: &Game,
        attempt: Option<MoveAttempt>,
    ) -> Result<BranchView, Refusal> {
        let mut game = self.replay(played)?;
        if let Some(attempt) = attempt {
            game.play(attempt.resolve(&game)?);
        }
        Ok(BranchView {
            plies: (self.ply + 1..=game.moves().len())
                .map(|ply| PlyView::of(&game, ply))
                .collect(),
            targets: view::targets(game.position()),
            outcome: game
                .outcome()
                .map(|outcome| OutcomeView::of(game.position(), outcome)),
        })
    }

    pub fn evaluate(&self, app: &App, played: &Game) -> Result<EvaluationView, Refusal> {
        let game = self.replay(played)?;
        let advice = app.advice(&game);
        let step = |position: &mut Position, &mv: &Move| {
            Some(MoveView::of(
                &std::mem::replace(position, position.play(mv)),
                mv,
            ))
        };
        let best = advice
            .best_line
            .iter()
            .take(BEST_LINE_PLIES)
            .scan(*game.position(), step)
            .collect();
        Ok(EvaluationView {
            score: advice.score.into(),
            best,
        })
    }

    /// The last move, by the same standard as the review.
    pub fn judge(&self, app: &App, played: &Game) -> Result<VerdictView, Refusal> {
        let mut game = self.replay(played)?;
        let mv = game.undo().ok_or(Reason::NotNow)?;
        let verdict = Judge::new(&mut app.adviser(), &advice_limits()).verdict(&game, mv);
        Ok(VerdictView::of(&verdict))
    }
}
