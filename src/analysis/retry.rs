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
    /// It is better than the move that was played, would get no mark, and hangs nothing.
    Good,
    /// It is better than the move that was played, but is an inaccuracy, or hangs material that a won game can spare.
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
    /// The harm that the try does, even if that earns no mark. A try that is right has none.
    pub consequence: Option<Consequence>,
    /// The try, judged against the best move alone.
    pub verdict: Verdict,
}

impl Retry {
    /// The verdicts come from one search. The review's `best` is right whatever that search says.
    pub(super) fn new(best: &Verdict, played: &Verdict, tried: Verdict) -> Self {
        let hung = needless_loss(best, &tried);
        let both_hang = needless_loss(best, played).and(hung);
        let repeated = repeated_fault(played, &tried).or(both_hang);
        let is_serious = tried.mark() > Some(Mark::Inaccuracy);
        let standing = if tried.mv == best.mv {
            Standing::Best
        } else if repeated.is_some() {
            Standing::SameFault
        } else if is_serious || tried.consequence().is_some() {
            Standing::OtherFault
        } else if !is_better(&tried, played) {
            Standing::NoBetter
        } else if tried.mark().is_some() || hung.is_some() {
            Standing::Inexact
        } else {
            Standing::Good
        };
        let consequence = repeated.or(tried.consequence()).or(hung);
        Self {
            standing,
            consequence: consequence.filter(|_| !standing.is_right()),
            verdict: tried,
        }
    }
}

fn is_better(one: &Verdict, other: &Verdict) -> bool {
    one.after.rank_for(one.side()) > other.after.rank_for(one.side())
}

/// What `other` leaves to be taken at once, if `best` is better and leaves nothing. Scores flatten out
/// in a lopsided game, so this can be too little for a mark.
fn needless_loss(best: &Verdict, other: &Verdict) -> Option<Consequence> {
    let is_needless = is_better(best, other) && best.hung_material().is_none();
    let loss = other.hung_material().filter(|_| is_needless)?;
    Some(Consequence::LosesMaterial(loss))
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
