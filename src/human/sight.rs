//! What Vezir sees of each move: its score at a glance, after captures, and after two short searches.
//!
//! The network learns from these how far people of each rating look. A move that shines at a glance
//! and fails after captures is a beginner's mistake.

use crate::eval::Score;
pub use crate::search::{Look, Pass};

pub const LOOKS: usize = 4;

/// About 1,500 nodes in all.
pub const PASSES: [Pass; LOOKS] = [
    Pass {
        look: Look::Glance,
        most_moves: usize::MAX,
    },
    Pass {
        look: Look::Search(0),
        most_moves: usize::MAX,
    },
    Pass {
        look: Look::Search(1),
        most_moves: usize::MAX,
    },
    Pass {
        look: Look::Search(4),
        most_moves: 7,
    },
];

/// Bounds the time that the passes take in a wild position.
pub const MOST_NODES: u64 = 12_000;

/// A mate counts as this score, and no evaluation as more than half of it.
pub const MATE: i16 = 4000;

/// For each legal move, in the order of `Position::legal_moves`, its score by each of the [`PASSES`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sight(pub Vec<[Option<i16>; LOOKS]>);

impl Sight {
    /// From the scores of each pass.
    pub fn new(passes: &[Vec<Option<Score>>]) -> Self {
        let narrow = |score: Score| {
            if score.is_decisive() {
                MATE * score.value().signum() as i16
            } else {
                (score.value() as i16).clamp(-MATE / 2, MATE / 2)
            }
        };
        let of_move = |index| {
            std::array::from_fn(|look| passes[look].get(index).copied().flatten().map(narrow))
        };
        Self((0..passes[0].len()).map(of_move).collect())
    }

    /// The scores of one look, the best first.
    pub(super) fn ranking(&self, look: usize) -> Vec<i32> {
        let scores = self.0.iter().filter_map(|scores| scores[look]);
        let mut scores: Vec<i32> = scores.map(i32::from).collect();
        scores.sort_unstable_by(|a, b| b.cmp(a));
        scores
    }

    /// By the deepest look.
    pub(super) fn best_score(&self) -> Option<i32> {
        self.ranking(LOOKS - 1).first().copied()
    }
}
