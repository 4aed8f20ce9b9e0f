//! Moves that are only tried out in a finished game. Nothing is kept: each request brings its whole line,
//! so the game cannot be harmed, and two tabs can look at different things.

use serde::{Deserialize, Serialize};

use super::adviser::Adviser;
use super::illegal::MoveAttempt;
use super::refusal::{Reason, Refusal};
use super::review_view::{RetryView, Reviewing, VerdictView};
use super::view::{self, OutcomeView, PlyView, Targets};
use super::wire::MoveView;
use crate::analysis::has_just_drawn;
use crate::chess::{Ending, Game, Outcome};
use crate::eval::UciScore;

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
    #[cfg_attr(test, ts(type = "VerdictView[\"score\"]"))]
    score: UciScore,
    /// The first moves of the best line; none after mate or stalemate.
    best: Vec<MoveView>,
}

impl Branch {
    /// It has no resignation or flag, since those are not in the position.
    fn replay(&self, played: &Game) -> Result<Game, Refusal> {
        if self.ply > played.moves().len() || self.line.len() > MAX_LINE_PLIES {
            return Err(Reason::NotNow.into());
        }
        let mut game = Game::new(played.positions()[0]);
        for &mv in &played.moves()[..self.ply] {
            game.play(mv);
        }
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
            outcome: outcome(&game, played)
                .map(|outcome| OutcomeView::of(game.position(), outcome)),
        })
    }

    pub fn evaluate(&self, adviser: &Adviser, played: &Game) -> Result<EvaluationView, Refusal> {
        let game = self.replay(played)?;
        let assessment = adviser.assess(&game);
        let mut position = *game.position();
        let mut best = Vec::new();
        for &mv in assessment.best_line.iter().take(BEST_LINE_PLIES) {
            best.push(MoveView::of(&position, mv));
            position = position.play(mv);
        }
        Ok(EvaluationView {
            score: assessment.score,
            best,
        })
    }

    /// Judges the last move by the same standard as the review. If it stands in place of a move that
    /// `review` marks, it is also compared with that one.
    pub fn judge(
        &self,
        adviser: &Adviser,
        played: &Game,
        review: Option<&Reviewing>,
    ) -> Result<(VerdictView, Option<RetryView>), Refusal> {
        let mut game = self.replay(played)?;
        let tried = game.undo().ok_or(Reason::NotNow)?;
        let better = review.and_then(|review| review.better_move(self.ply));
        let Some(better) = better.filter(|_| self.line.len() == 1) else {
            let verdict = adviser.ask(|judge| judge.verdict(&game, tried));
            return Ok((VerdictView::of(&verdict), None));
        };
        let best = game.attempt_text(&better.san)?;
        let mistake = played.moves()[self.ply];
        let retry = adviser.ask(|judge| judge.retry(&game, mistake, best, tried));
        Ok((VerdictView::of(&retry.verdict), Some(RetryView::of(&retry))))
    }
}

/// How `branch` ends. A draw that the players did not claim is no end.
fn outcome(branch: &Game, played: &Game) -> Option<Outcome> {
    let outcome = branch.outcome()?;
    let needs_claim = matches!(outcome.ending, Ending::Repetition | Ending::FiftyMoves);
    let is_in_game = played.moves().starts_with(branch.moves());
    let was_played_on = is_in_game && played.moves().len() > branch.moves().len();
    let is_unclaimed = needs_claim && (was_played_on || !has_just_drawn(branch));
    (!is_unclaimed).then_some(outcome)
}
