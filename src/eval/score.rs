//! The value of a position, and all arithmetic on mates.

#![warn(missing_docs)]

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Neg, Sub};

use super::wdl::Model;
use crate::chess::Position;

/// No search goes further from its root than this.
pub const MAX_PLY: usize = 240;

/// The value of a position for the side to move. Scores compare as a player would rank them: any
/// evaluation is below a tablebase win, which is below a mate. A faster win is higher than a slower one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(i32);

const MATE: i32 = 32_000;
const SLOWEST_MATE: i32 = MATE - MAX_PLY as i32;
const TABLEBASE_WIN: i32 = SLOWEST_MATE - 1;
const SLOWEST_WIN: i32 = TABLEBASE_WIN - MAX_PLY as i32;
const MAX_EVALUATION: i32 = 12_000;

impl Score {
    /// Level.
    pub const DRAW: Self = Self(0);
    pub(crate) const INFINITE: Self = Self(MATE + 1);

    /// An evaluation, kept clear of the proven results.
    #[inline(always)]
    pub(crate) fn estimate(value: i32) -> Self {
        Self(value.clamp(-MAX_EVALUATION, MAX_EVALUATION))
    }

    #[inline(always)]
    pub(crate) const fn mate_at(ply: usize) -> Self {
        Self(MATE - ply as i32)
    }

    pub(crate) const fn tablebase_win_at(ply: usize) -> Self {
        Self(TABLEBASE_WIN - ply as i32)
    }

    #[doc(hidden)]
    #[inline(always)]
    pub const fn value(self) -> i32 {
        self.0
    }

    /// A mate or a tablebase win for the side to move.
    #[inline(always)]
    pub const fn is_win(self) -> bool {
        self.0 >= SLOWEST_WIN
    }

    /// A mate or a tablebase win for the other side.
    #[inline(always)]
    pub const fn is_loss(self) -> bool {
        self.0 <= -SLOWEST_WIN
    }

    /// A proven win or loss.
    #[inline(always)]
    pub const fn is_decisive(self) -> bool {
        self.is_win() || self.is_loss()
    }

    /// How many plies from the root either side is mated.
    pub fn plies_to_mate(self) -> Option<usize> {
        (SLOWEST_MATE..=MATE)
            .contains(&self.0.abs())
            .then(|| (MATE - self.0.abs()) as usize)
    }

    /// `parts` of the way to `other`, out of `whole`. A proven result is not diluted.
    #[inline(always)]
    pub(crate) fn towards(self, other: Self, parts: i32, whole: i32) -> Self {
        if self.is_decisive() || other.is_decisive() {
            self
        } else {
            self + (other - self) * parts / whole
        }
    }

    /// The mean of the two, unless either is a proven result.
    #[inline(always)]
    pub(crate) fn halfway_to(self, other: Self) -> Self {
        self.towards(other, 1, 2)
    }

    /// For the hash table, where a proven result counts its plies from the node instead of the root.
    #[inline(always)]
    pub(crate) fn pack(self, ply: usize) -> i16 {
        if self.is_decisive() {
            (self.0 + self.0.signum() * ply as i32) as i16
        } else {
            self.0 as i16
        }
    }

    /// Undoes `pack`. A result that the fifty-move rule or `MAX_PLY` may cut short is no longer proven.
    #[inline(always)]
    pub(crate) fn unpack(packed: i16, ply: usize, halfmove_clock: u8) -> Self {
        let score = Self(packed.into());
        if !score.is_decisive() {
            return score;
        }
        let is_mate = score.0.abs() >= SLOWEST_MATE;
        let immediate = if is_mate { MATE } else { TABLEBASE_WIN };
        let plies = immediate - score.0.abs();
        let meets_fifty_moves = plies + i32::from(halfmove_clock) > 100;
        if meets_fifty_moves || plies as usize + ply > MAX_PLY {
            Self::estimate(score.0)
        } else {
            score - score.0.signum() * ply as i32
        }
    }

    /// The score as users see it at `root`.
    pub fn to_uci(self, root: &Position) -> UciScore {
        match self.plies_to_mate() {
            Some(plies) => UciScore::Mate(plies.div_ceil(2) as i32 * self.0.signum()),
            None if self.is_decisive() => {
                UciScore::Centipawns((20_000 - TABLEBASE_WIN + self.0.abs()) * self.0.signum())
            }
            None => UciScore::Centipawns(
                Model::FITTED
                    .centipawns(self.0, root)
                    .clamp(-19_000, 19_000),
            ),
        }
    }

    /// The chances of a win, a draw and a loss at `root`, in thousandths.
    pub fn wdl(self, root: &Position) -> [u32; 3] {
        // Exactly zero is the search's sign for a forced draw.
        let chance = |value: i32| {
            if value == 0 {
                0.0
            } else {
                Model::FITTED.win_chance(value.into(), root)
            }
        };
        let thousandths = |value| (1000.0 * chance(value)).round() as u32;
        let win = thousandths(self.0);
        let loss = thousandths(-self.0);
        [win, 1000u32.saturating_sub(win + loss), loss]
    }
}

/// A [`Score`] in the units of UCI, displayed as `cp 31` or `mate -3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "review",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
pub enum UciScore {
    /// 100 is an even chance to win. A tablebase win is 20,000 less the plies that lead into the table.
    #[cfg_attr(feature = "review", serde(rename = "cp"))]
    Centipawns(i32),
    /// In moves; negative for the side that is mated.
    Mate(i32),
}

/// From worst to best: being mated soon, being mated late, centipawns, mating late, mating soon.
impl Ord for UciScore {
    fn cmp(&self, other: &Self) -> Ordering {
        let rank = |score: &Self| match *score {
            Self::Mate(moves) if moves > 0 => (1, -i64::from(moves)),
            Self::Centipawns(value) => (0, value.into()),
            Self::Mate(moves) => (-1, -i64::from(moves)),
        };
        rank(self).cmp(&rank(other))
    }
}

impl PartialOrd for UciScore {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for UciScore {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Centipawns(value) => write!(f, "cp {value}"),
            Self::Mate(moves) => write!(f, "mate {moves}"),
        }
    }
}

impl Neg for Score {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

#[doc(hidden)]
impl Add<i32> for Score {
    type Output = Self;

    #[inline(always)]
    fn add(self, margin: i32) -> Self {
        Self(self.0 + margin)
    }
}

#[doc(hidden)]
impl Sub<i32> for Score {
    type Output = Self;

    #[inline(always)]
    fn sub(self, margin: i32) -> Self {
        Self(self.0 - margin)
    }
}

#[doc(hidden)]
impl Sub for Score {
    type Output = i32;

    #[inline(always)]
    fn sub(self, other: Self) -> i32 {
        self.0 - other.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stored_mate_keeps_its_distance_from_the_node() {
        assert_eq!(
            Score::unpack(Score::mate_at(9).pack(4), 10, 0),
            Score::mate_at(15)
        );
        assert_eq!(
            Score::unpack((-Score::mate_at(8)).pack(4), 2, 0),
            -Score::mate_at(6)
        );
        assert_eq!(
            Score::unpack(Score::estimate(-77).pack(4), 9, 99),
            Score::estimate(-77)
        );
    }

    #[test]
    fn a_stored_mate_past_fifty_moves_is_not_proven() {
        let packed = Score::mate_at(5).pack(0);
        assert!(Score::unpack(packed, 0, 95).is_win());
        assert!(!Score::unpack(packed, 0, 96).is_decisive());
    }

    #[test]
    fn users_see_moves_to_mate_and_plies_to_the_tablebase() {
        let shown = |score: Score| score.to_uci(&Position::start()).to_string();
        assert_eq!(shown(Score::mate_at(5)), "mate 3");
        assert_eq!(shown(-Score::mate_at(4)), "mate -2");
        assert_eq!(shown(-Score::mate_at(0)), "mate 0");
        assert_eq!(shown(-Score::tablebase_win_at(7)), "cp -19993");
    }

    #[test]
    fn users_scores_are_ordered_from_mated_to_mating() {
        use UciScore::{Centipawns, Mate};
        let scores = [
            Mate(0),
            Mate(-1),
            Mate(-9),
            Centipawns(-19_993),
            Centipawns(5),
            Mate(9),
            Mate(1),
        ];
        assert!(scores.is_sorted_by(|worse, better| worse < better));
    }

    #[test]
    fn a_hundred_centipawns_is_an_even_chance_to_win() {
        let root = Position::start();
        let score = (0..)
            .map(Score::estimate)
            .find(|score| score.to_uci(&root) == UciScore::Centipawns(100));
        assert!(score.unwrap().wdl(&root)[0].abs_diff(500) < 10);
    }
}
