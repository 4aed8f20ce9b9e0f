//! The [transposition table](https://www.chessprogramming.org/Transposition_Table), or hash table: what
//! every thread has learned about the positions that it searched. Many orders of moves reach one
//! position, and each iteration goes over the ground of the one before.
//!
//! There are no locks. An entry is one atomic word and its key another, so a race can pair them
//! wrongly, just as two positions can share a key. Both are rare, and harmless as long as a stored
//! move is checked before it is played.

use std::io;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU16, AtomicU64};

use bytemuck::{Pod, Zeroable};

use super::keys::clock_key;
use super::{Depth, params as p};
use crate::chess::{Move, Position, Role, zobrist};
use crate::cpu::prefetch;
use crate::eval::Score;
use crate::memory::Pages;

/// How a score relates to the truth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// There is no score.
    None,
    /// The truth is this or more: the search failed high.
    Lower,
    /// The truth is this or less: the search failed low.
    Upper,
    /// The score lay inside the search's window.
    Exact,
}

impl Bound {
    #[inline(always)]
    pub(crate) fn of(score: Score, alpha: Score, beta: Score) -> Self {
        if score >= beta {
            Self::Lower
        } else if score <= alpha {
            Self::Upper
        } else {
            Self::Exact
        }
    }

    #[inline(always)]
    pub(crate) fn includes(self, side: Self) -> bool {
        self as u8 & side as u8 != 0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TtEntry {
    /// The hash move.
    pub best_move: Option<Move>,
    pub score: Score,
    pub bound: Bound,
    pub depth: Depth,
    /// The NNUE's score, which spares running it again.
    pub raw_eval: Option<Score>,
    /// The position has been on a principal variation.
    pub pv: bool,
}

impl TtEntry {
    pub const EMPTY: Self = Self {
        best_move: None,
        score: Score::DRAW,
        bound: Bound::None,
        depth: -1,
        raw_eval: None,
        pv: false,
    };

    /// Whether the entry shows on which side of `limit` the truth lies. Equal counts as above.
    /// "At least 50" decides a limit of 30, but not one of 70.
    #[inline(always)]
    pub fn decides(&self, limit: Score) -> bool {
        self.bound.includes(if self.score >= limit {
            Bound::Lower
        } else {
            Bound::Upper
        })
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct PackedEntry {
    best_move: u16,
    score: i16,
    raw_eval: i16,
    /// Counted from `DEPTH_OFFSET`, so that 0 marks a free slot.
    depth: u8,
    /// From the lowest: two bits of bound, one of `pv`, five of age.
    flags: u8,
}

const DEPTH_OFFSET: Depth = 2;
const NO_EVALUATION: i16 = i16::MIN;
const AGE_STEP: u8 = 8;
const WAYS: usize = 3;

/// Half a cache line, so that a probe waits for memory once.
#[derive(Zeroable)]
#[repr(C, align(32))]
struct Bucket {
    entries: [AtomicU64; WAYS],
    keys: [AtomicU16; WAYS],
}

impl Bucket {
    #[inline(always)]
    fn load(&self, way: usize) -> PackedEntry {
        bytemuck::cast(self.entries[way].load(Relaxed))
    }

    #[inline(always)]
    fn find(&self, key: u64) -> Option<usize> {
        self.keys
            .iter()
            .position(|stored| stored.load(Relaxed) == key as u16)
    }
}

#[inline(always)]
pub fn key(position: &Position) -> u64 {
    position.key() ^ clock_key(position.halfmove_clock())
}

/// The [`key`] after most moves, known early enough to prefetch the entry while the move is made.
#[inline(always)]
pub fn key_after(position: &Position, mv: Move) -> u64 {
    let piece = position.mover(mv);
    let victim = position.piece_at(mv.to());
    let resets_clock = victim.is_some() || piece.role() == Role::Pawn;
    position.key()
        ^ zobrist::BLACK_TO_MOVE
        ^ zobrist::piece(piece, mv.from())
        ^ zobrist::piece(piece, mv.to())
        ^ victim.map_or(0, |victim| zobrist::piece(victim, mv.to()))
        ^ clock_key(if resets_clock {
            0
        } else {
            position.halfmove_clock().saturating_add(1)
        })
}

pub struct TranspositionTable {
    buckets: Pages<Bucket>,
    age: u8,
}

impl TranspositionTable {
    /// The version of the keys and of `PackedEntry`. Any change to either needs a new one.
    pub const LAYOUT: u32 = 2;

    pub fn new(megabytes: usize) -> io::Result<Self> {
        Self::replacing(megabytes, 0)
    }

    /// A table to take the place of one of `old_megabytes`, which is to be dropped before this one is used.
    pub fn replacing(megabytes: usize, old_megabytes: usize) -> io::Result<Self> {
        Ok(Self {
            buckets: Pages::zeroed_after_freeing(
                megabytes.saturating_mul((1 << 20) / size_of::<Bucket>()),
                old_megabytes << 20,
            )?,
            age: 0,
        })
    }

    pub fn megabytes(&self) -> usize {
        size_of_val(&*self.buckets) >> 20
    }

    /// Also makes the system hand over every page now, rather than on the clock.
    pub fn clear(&mut self, threads: usize) {
        self.age = 0;
        let share = self.buckets.len().div_ceil(threads).max(1 << 20);
        let mut parts = self.buckets.chunks_mut(share);
        let own = parts.next().unwrap_or_default();
        std::thread::scope(|scope| {
            parts.for_each(|part| _ = scope.spawn(|| bytemuck::fill_zeroes(part)));
            bytemuck::fill_zeroes(own);
        });
    }

    /// Marks the entries so far as those of an earlier search, which give way first.
    pub fn new_search(&mut self) {
        self.age = self.age.wrapping_add(AGE_STEP);
    }

    /// Everything that is stored, as little-endian bytes. It means something only to a table of the same
    /// size, in an engine with the same network and the same [`LAYOUT`](Self::LAYOUT).
    pub fn dump(&self, out: &mut impl io::Write) -> io::Result<()> {
        out.write_all(&[self.age])?;
        self.buckets.iter().try_for_each(|bucket| {
            bucket
                .entries
                .iter()
                .try_for_each(|entry| out.write_all(&entry.load(Relaxed).to_le_bytes()))?;
            bucket
                .keys
                .iter()
                .try_for_each(|key| out.write_all(&key.load(Relaxed).to_le_bytes()))
        })
    }

    /// Reads what `dump` wrote. After an error the table is to be cleared.
    pub fn restore(&mut self, input: &mut impl io::Read) -> io::Result<()> {
        fn read<const N: usize>(input: &mut impl io::Read) -> io::Result<[u8; N]> {
            let mut bytes = [0; N];
            input.read_exact(&mut bytes).map(|()| bytes)
        }
        self.age = u8::from_le_bytes(read(input)?) / AGE_STEP * AGE_STEP;
        for bucket in self.buckets.iter_mut() {
            for entry in &mut bucket.entries {
                *entry.get_mut() = u64::from_le_bytes(read(input)?);
            }
            for key in &mut bucket.keys {
                *key.get_mut() = u16::from_le_bytes(read(input)?);
            }
        }
        Ok(())
    }

    /// How many of a thousand slots this search has filled.
    pub fn hashfull(&self) -> usize {
        let slots = self
            .buckets
            .iter()
            .flat_map(|bucket| (0..WAYS).map(|way| bucket.load(way)));
        slots
            .take(1000)
            .filter(|&packed| packed.depth != 0 && self.searches_since(packed) == 0)
            .count()
    }

    #[inline(always)]
    fn searches_since(&self, packed: PackedEntry) -> i32 {
        i32::from(self.age.wrapping_sub(packed.flags / AGE_STEP * AGE_STEP) / AGE_STEP)
    }

    /// The high bits of the key choose the bucket; the low ones are stored in it.
    #[inline(always)]
    fn bucket(&self, key: u64) -> &Bucket {
        &self.buckets[((u128::from(key) * self.buckets.len() as u128) >> 64) as usize]
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        prefetch(self.bucket(key));
    }

    pub fn holds(&self, position: &Position) -> bool {
        self.probe(position, 0) != TtEntry::EMPTY
    }

    /// The entry's move may be illegal.
    #[inline(always)]
    pub fn probe(&self, position: &Position, ply: usize) -> TtEntry {
        let key = key(position);
        let bucket = self.bucket(key);
        let Some(packed) = bucket.find(key).map(|way| bucket.load(way)) else {
            return TtEntry::EMPTY;
        };
        if packed.depth == 0 {
            return TtEntry::EMPTY;
        }
        TtEntry {
            best_move: Move::from_bits(packed.best_move),
            score: Score::unpack(packed.score, ply, position.halfmove_clock()),
            bound: [Bound::None, Bound::Lower, Bound::Upper, Bound::Exact]
                [usize::from(packed.flags & 3)],
            depth: Depth::from(packed.depth) - DEPTH_OFFSET,
            raw_eval: (packed.raw_eval != NO_EVALUATION)
                .then(|| Score::estimate(packed.raw_eval.into())),
            pv: packed.flags & 4 != 0,
        }
    }

    #[inline(always)]
    pub fn store(&self, position: &Position, ply: usize, entry: TtEntry) {
        let key = key(position);
        let bucket = self.bucket(key);
        let mut packed = PackedEntry {
            best_move: entry.best_move.map_or(0, Move::bits),
            score: entry.score.pack(ply),
            raw_eval: entry
                .raw_eval
                .map_or(NO_EVALUATION, |score| score.value() as i16),
            depth: (entry.depth + DEPTH_OFFSET).min(255) as u8,
            flags: entry.bound as u8 | u8::from(entry.pv) << 2 | self.age,
        };
        let way = if let Some(way) = bucket.find(key) {
            packed = self.merge(bucket.load(way), packed, &entry);
            way
        } else {
            let way = self.least_useful(bucket);
            bucket.keys[way].store(key as u16, Relaxed);
            way
        };
        bucket.entries[way].store(bytemuck::cast(packed), Relaxed);
    }

    /// Two results for one position. A much deeper one from this search stays, and a move is never lost.
    #[inline(always)]
    fn merge(&self, old: PackedEntry, new: PackedEntry, entry: &TtEntry) -> PackedEntry {
        let much_deeper = i32::from(old.depth)
            >= i32::from(new.depth)
                + p::tt_keep_depth()
                + p::tt_keep_pv_depth() * i32::from(entry.pv);
        let stays = much_deeper && entry.bound != Bound::Exact && self.searches_since(old) == 0;
        PackedEntry {
            best_move: if new.best_move == 0 {
                old.best_move
            } else {
                new.best_move
            },
            ..if stays { old } else { new }
        }
    }

    /// The [replacement strategy](https://www.chessprogramming.org/Transposition_Table#Replacement_Strategies):
    /// a deep entry saves more work than a shallow one, but an old one is seldom asked for.
    #[inline(always)]
    fn least_useful(&self, bucket: &Bucket) -> usize {
        let mut least = (i32::MAX, 0);
        for way in 0..WAYS {
            let packed = bucket.load(way);
            let worth = i32::from(packed.depth) - p::tt_age_depth() * self.searches_since(packed);
            if worth < least.0 {
                least = (worth, way);
            }
        }
        least.1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_deep_entry_survives_a_shallow_one_until_the_next_search() {
        let mut table = TranspositionTable::new(1).unwrap();
        let position = Position::start();
        let best_move = Some(position.legal_moves()[0]);
        let raw_eval = Some(Score::estimate(-5));
        let deep = TtEntry {
            best_move,
            score: Score::mate_at(9),
            bound: Bound::Lower,
            depth: 20,
            raw_eval,
            pv: true,
        };
        let shallow = TtEntry {
            depth: 1,
            bound: Bound::Upper,
            ..TtEntry::EMPTY
        };
        assert_eq!(table.probe(&position, 3), TtEntry::EMPTY);
        table.store(&position, 3, deep);
        table.store(&position, 3, shallow);
        assert_eq!(table.probe(&position, 3), deep);
        let mut bytes = Vec::new();
        let mut copy = TranspositionTable::new(1).unwrap();
        table.dump(&mut bytes).unwrap();
        assert!(copy.restore(&mut &bytes[1..]).is_err() && copy.restore(&mut &bytes[..]).is_ok());
        assert_eq!(copy.probe(&position, 3), deep);
        table.new_search();
        table.store(&position, 3, shallow);
        assert_eq!(
            table.probe(&position, 3),
            TtEntry {
                best_move,
                ..shallow
            }
        );
        table.clear(2);
        assert_eq!(table.probe(&position, 3), TtEntry::EMPTY);
    }
}
