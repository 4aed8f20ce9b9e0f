//! King buckets. What a piece is worth on a square depends on where the king is. So the squares of the
//! own king are grouped into buckets, and each bucket has its own weights for all the pieces.
//!
//! More buckets judge better, but they take most of a network's file. A network says how many it has.

pub const MAX_KING_BUCKETS: usize = 16;

/// For 1, 2, 4, 8 and 16 buckets: files a to d of each rank, from the first. Each map splits the buckets of
/// the one before. Kings stay at home, so the buckets are finest there.
#[rustfmt::skip]
static MAPS: [[u8; 32]; 5] = [
    [0; 32],
    [
         0,  0,  0,  0,
         0,  0,  1,  1,
         1,  1,  1,  1,
         1,  1,  1,  1,
         1,  1,  1,  1,
         1,  1,  1,  1,
         1,  1,  1,  1,
         1,  1,  1,  1,
    ],
    [
         0,  0,  1,  1,
         0,  0,  2,  2,
         3,  3,  3,  3,
         3,  3,  3,  3,
         3,  3,  3,  3,
         3,  3,  3,  3,
         3,  3,  3,  3,
         3,  3,  3,  3,
    ],
    [
         0,  0,  1,  2,
         3,  3,  4,  4,
         5,  5,  5,  5,
         6,  6,  6,  6,
         7,  7,  7,  7,
         7,  7,  7,  7,
         7,  7,  7,  7,
         7,  7,  7,  7,
    ],
    [
         0,  8,  1,  9,
         2, 10,  3, 11,
         4,  4,  5,  5,
        12, 12, 13, 13,
         6,  6,  7,  7,
        14, 14, 15, 15,
        14, 14, 15, 15,
        14, 14, 15, 15,
    ],
];

/// The bucket of a king in a network that has `count` of them. Once the king is mirrored onto files a
/// to d, its `square` is `4 * rank + file`.
#[inline(always)]
pub const fn king_bucket(count: usize, square: usize) -> usize {
    MAPS[count.trailing_zeros() as usize][square] as usize
}

#[cfg(test)]
#[test]
fn each_map_uses_all_its_buckets_and_splits_those_of_the_one_before() {
    use std::collections::BTreeSet;

    for count in [2, 4, 8, 16] {
        let buckets = |square| [count, count / 2].map(|count| king_bucket(count, square));
        let pairs: BTreeSet<_> = (0..32).map(buckets).collect();
        assert!(pairs.iter().map(|[fine, _]| *fine).eq(0..count), "{count}");
    }
}
