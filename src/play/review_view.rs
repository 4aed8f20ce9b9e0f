//! A review as the page gets it, and as it is saved: small, and shown again with no engine.
//!
//! The judging is that of [`crate::analysis`], so the board and `vezir analyse` mark by the same rules.

use serde::{Deserialize, Serialize};

use super::wire::{MoveView, RoleLetter};
use crate::analysis::{Consequence, Mark, Retry, Review, Standing, Verdict};
use crate::chess::{Color, Role};
use crate::eval::UciScore;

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

impl Reviewing {
    /// What the review recommends after `ply` moves, if it marks the move that was played there.
    pub fn better_move(&self, ply: usize) -> Option<&MoveView> {
        match self {
            Self::Running { .. } => None,
            Self::Done(review) => review.moves.get(ply)?.better.as_ref(),
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ReviewView {
    /// White's chances before the first move.
    start: f64,
    /// One for each move of the game.
    pub moves: Vec<VerdictView>,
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
    pub fn of(review: &Review) -> Self {
        let verdicts = review.verdicts();
        let accuracy = |side| review.summary(side).map(|summary| summary.accuracy);
        Self {
            start: verdicts.first().map_or(50.0, |first| first.before.chances),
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
    /// After the move, for White: in hundredths of a pawn, or in moves to a mate, which is 0 once it is
    /// on the board.
    #[cfg_attr(test, ts(type = "{ cp: number } | { mate: number }"))]
    score: UciScore,
    /// White's, in percent.
    chances: f64,
    /// What follows is there only for a move that has one.
    mark: Option<Mark>,
    /// From the position before the move.
    better: Option<MoveView>,
    consequence: Option<ConsequenceView>,
    /// The reply that mates or wins the piece, from the position after the move.
    punishment: Option<MoveView>,
}

impl VerdictView {
    pub fn of(verdict: &Verdict) -> Self {
        let before = &verdict.position;
        let after = before.play(verdict.mv);
        let best = verdict.mark().and(verdict.before.best_line.first());
        let reply = match verdict.consequence() {
            // A missed mate has no punishment: the opponent's best reply is just a move.
            None | Some(Consequence::MissesMate(_)) => None,
            Some(_) => verdict.after.best_line.first(),
        };
        Self {
            score: verdict.after.score,
            chances: verdict.after.chances,
            mark: verdict.mark(),
            better: best.map(|&best| MoveView::of(before, best)),
            consequence: verdict.consequence().map(ConsequenceView::from),
            punishment: reply.map(|&reply| MoveView::of(&after, reply)),
        }
    }
}

/// How a second try compares with the move that was played.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RetryView {
    standing: Standing,
    /// Whether it solves the exercise.
    right: bool,
    /// Unlike a verdict's, it is there even if it earns no mark.
    consequence: Option<ConsequenceView>,
}

impl RetryView {
    pub fn of(retry: &Retry) -> Self {
        Self {
            standing: retry.standing,
            right: retry.standing.is_right(),
            consequence: retry.consequence.map(ConsequenceView::from),
        }
    }
}

/// Shaped like a phrase, so that the page words it in the same way.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "key", rename_all = "kebab-case")]
enum ConsequenceView {
    AllowsMate {
        count: u32,
    },
    MissesMate {
        count: u32,
    },
    LosesExchange,
    LosesPiece {
        /// The most valuable.
        role: RoleLetter,
        /// Any other pieces that are lost.
        #[serde(default)]
        also: Vec<RoleLetter>,
        /// What is won in return.
        #[serde(default)]
        won: Vec<RoleLetter>,
    },
}

impl From<Consequence> for ConsequenceView {
    fn from(consequence: Consequence) -> Self {
        let letters = |roles: &[Role]| roles.iter().copied().map(RoleLetter::from).collect();
        match consequence {
            Consequence::AllowsMate(count) => Self::AllowsMate { count },
            Consequence::MissesMate(count) => Self::MissesMate { count },
            Consequence::LosesMaterial(loss) if loss.is_the_exchange() => Self::LosesExchange,
            Consequence::LosesMaterial(loss) => {
                let lost = loss.lost();
                Self::LosesPiece {
                    role: lost[0].into(),
                    also: letters(&lost[1..]),
                    won: letters(&loss.won()),
                }
            }
        }
    }
}
