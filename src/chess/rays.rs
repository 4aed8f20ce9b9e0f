//! Sliding attacks worked out square by square: the slow truth that the attack tables are built from.
//!
//! The build script and the magic finder include this file, so it depends on nothing.

/// Four directions, as (file, rank) steps.
pub type Steps = [(i32, i32); 4];

pub const ROOK: Steps = [(1, 0), (-1, 0), (0, 1), (0, -1)];
pub const BISHOP: Steps = [(1, 1), (-1, 1), (1, -1), (-1, -1)];

/// The squares reached from `square`, up to and including the first blocker in each direction.
pub fn slide(square: usize, steps: Steps, blockers: u64) -> u64 {
    let mut attacks = 0;
    for (file_step, rank_step) in steps {
        let mut file = square as i32 % 8 + file_step;
        let mut rank = square as i32 / 8 + rank_step;
        while (0..8).contains(&file) && (0..8).contains(&rank) {
            let bit = 1 << (rank * 8 + file);
            attacks |= bit;
            if blockers & bit != 0 {
                break;
            }
            file += file_step;
            rank += rank_step;
        }
    }
    attacks
}

/// The squares where a piece would shorten a ray: all of each ray but its last square.
pub fn relevant_blockers(square: usize, steps: Steps) -> u64 {
    let open = slide(square, steps, 0);
    (0..64)
        .map(|bit| 1 << bit)
        .filter(|&blocker| slide(square, steps, blocker) != open)
        .sum()
}

/// Every subset of `mask`, the empty one included.
pub fn subsets(mask: u64) -> impl Iterator<Item = u64> {
    std::iter::successors(Some(mask), move |&subset| {
        (subset != 0).then(|| (subset - 1) & mask)
    })
}
