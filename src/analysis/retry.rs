//! The rules for a second try at a move that went wrong. It is compared with the move that was played,
//! as well as with the best one: in a lost game most moves are about as good as the best, and a
//! player must not be praised for making the same mistake in another way.

use std::mem::discriminant;

use serde::Serialize;

use super::{Consequence, Mark, Verdict};

/// How a second try compares with the move that was played, and with the best one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Standing {
    /// It is the best move.
    Best,
    /// It is better than the move that was played, and would get no mark.
    Good,
    /// It is better than the move that was played, and does no plain harm, but is an inaccuracy.
    Inexact,
    /// It has the same kind of consequence as the move that was played.
    SameFault,
    /// It is a mistake or a blunder, or has a consequence of its own.
    OtherFault,
    /// It scores no more than the move that was played.
    NoBetter,
}

impl Standing {
    /// Whether the try solves the exercise.
    pub fn is_right(self) -> bool {
        matches!(self, Self::Best | Self::Good)
    }
}

/// What [`Judge::retry`](super::Judge::retry) finds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Retry {
    /// How the try compares.
    pub standing: Standing,
    /// The harm that the try does. With [`Standing::SameFault`] there is one, even if it has no mark.
    pub consequence: Option<Consequence>,
    /// The try, judged against the best move alone.
    pub verdict: Verdict,
}

impl Retry {
    /// Both verdicts come from one search. A try that `is_best` is right whatever that search says.
    pub(super) fn new(played: &Verdict, tried: Verdict, is_best: bool) -> Self {
        let side = tried.side();
        let repeated = repeated_fault(played, &tried);
        let is_better = tried.after.rank_for(side) > played.after.rank_for(side);
        let is_serious = tried.mark() > Some(Mark::Inaccuracy);
        let standing = if is_best {
            Standing::Best
        } else if repeated.is_some() {
            Standing::SameFault
        } else if is_serious || tried.consequence().is_some() {
            Standing::OtherFault
        } else if !is_better {
            Standing::NoBetter
        } else if tried.mark().is_some() {
            Standing::Inexact
        } else {
            Standing::Good
        };
        Self {
            standing,
            consequence: repeated.or(tried.consequence()).filter(|_| !is_best),
            verdict: tried,
        }
    }
}

/// The harm that `tried` does, if `played` does the same kind. Neither need be marked for it.
fn repeated_fault(played: &Verdict, tried: &Verdict) -> Option<Consequence> {
    let fault = played.harm()?;
    if matches!(fault, Consequence::AllowsMate(_)) {
        // A mate that comes just one move sooner than it must is too little for a mark, but counts here.
        let opponent = !tried.side();
        let moves = tried.after.mate_by(opponent)?;
        let at_best = tried.before.mate_by(opponent);
        let is_hastened = at_best.is_none_or(|at_best| moves < at_best);
        return is_hastened.then_some(Consequence::AllowsMate(moves));
    }
    let is_alike = |harm: &Consequence| discriminant(harm) == discriminant(&fault);
    tried.harm().filter(is_alike)
}
