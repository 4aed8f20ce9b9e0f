//! [Perft](https://www.chessprogramming.org/Perft) counts the leaves of the tree of legal moves: the
//! test of a move generator, and of its speed.

use std::io;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::chess::movegen::kinds;
use crate::chess::{MAX_MOVES, Move, MoveList, Position};
use crate::cpu::{Cpu, Isa, with_cpu};
use crate::memory::Pages;

/// Deeper than any count that could finish, and shallow enough for any stack.
pub const MAX_DEPTH: u8 = 64;
/// Up to this depth every count fits in 64 bits.
const NARROW_DEPTH: u8 = u64::MAX.ilog(MAX_MOVES as u64) as u8;
/// A subtree this shallow takes well under a millisecond, so it need not ask whether to stop.
const UNINTERRUPTED_DEPTH: u8 = 3;

#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum PerftError {
    #[error("cannot allocate {0} MB: {1}")]
    Memory(usize, io::ErrorKind),
    #[error("perft was stopped, so there is no count")]
    Stopped,
    #[error("the count does not fit in 128 bits")]
    Overflow,
}

/// With a hash table, a position with few pieces passes 2^64 leaves in a moment.
type Count = Result<u128, PerftError>;
/// Says whether to give up.
type Interrupt<'a> = &'a (dyn Fn() -> bool + Sync);

/// The leaves below each legal move, and their total.
/// Comparing these with another program's leads down the tree to a faulty move.
pub struct Division {
    pub moves: Vec<(Move, u128)>,
    pub total: u128,
}

pub struct Perft {
    threads: usize,
    /// 64 bits of a count, and those exclusive-or their key, so that a slot torn between threads
    /// matches no key: [lockless hashing](https://www.chessprogramming.org/Shared_Hash_Table).
    slots: Pages<[AtomicU64; 2]>,
}

impl Perft {
    /// With 0 megabytes, nothing is remembered.
    pub fn new(threads: usize, megabytes: usize) -> Result<Self, PerftError> {
        let slots =
            Pages::zeroed(megabytes.saturating_mul((1 << 20) / size_of::<[AtomicU64; 2]>()));
        Ok(Self {
            threads,
            slots: slots.map_err(|error| PerftError::Memory(megabytes, error.kind()))?,
        })
    }

    /// Depth 0 has no moves and one leaf.
    pub fn divide(
        &self,
        position: &Position,
        depth: u8,
        interrupt: Interrupt,
    ) -> Result<Division, PerftError> {
        if depth == 0 {
            return Ok(Division {
                moves: Vec::new(),
                total: 1,
            });
        }
        let mut counts: Vec<(Move, Count)> = position
            .legal_moves()
            .into_iter()
            .map(|mv| (mv, Ok(0)))
            .collect();
        self.share(&mut counts, |(mv, count)| {
            *count =
                with_cpu!(Isa::chosen(), cpu => self.count(cpu, &position.play(*mv), depth - 1, interrupt));
        });
        let total = counts
            .iter()
            .try_fold(0, |total, &(_, count)| add(total, count?))?;
        Ok(Division {
            moves: counts
                .into_iter()
                .filter_map(|(mv, count)| Some((mv, count.ok()?)))
                .collect(),
            total,
        })
    }

    /// Each thread takes the next task when it is free, since subtrees differ much in size.
    fn share<T: Send>(&self, tasks: &mut [T], perform: impl Fn(&mut T) + Sync) {
        let (sender, queue) = crossbeam_channel::unbounded();
        tasks
            .iter_mut()
            .for_each(|task| sender.send(task).expect("the receiver is alive"));
        let work = || queue.try_iter().for_each(&perform);
        if self.threads < 2 {
            return work();
        }
        std::thread::scope(|scope| {
            for _ in 1..self.threads {
                // If the system refuses a thread, the others do its share.
                std::thread::Builder::new().spawn_scoped(scope, work).ok();
            }
            work();
        });
    }

    /// The last ply is counted without being played: bulk counting.
    fn count(&self, cpu: impl Cpu, position: &Position, depth: u8, interrupt: Interrupt) -> Count {
        if depth < 2 {
            return Ok(if depth == 0 {
                1
            } else {
                position.count_moves() as u128
            });
        }
        if depth > UNINTERRUPTED_DEPTH && interrupt() {
            return Err(PerftError::Stopped);
        }
        if let Some(count) = self.recall(position, depth) {
            return Ok(count);
        }
        // Each level is compiled for the CPU's own instructions, as the search is, so that the two agree.
        let count = cpu.run(
            #[inline(always)]
            || {
                let mut moves = MoveList::new();
                position.generate::<{ kinds::ALL }>(&mut moves);
                // Nearly all the time goes to depth 2, where a plain sum cannot overflow.
                let mut leaves = 0;
                let mut below = 0;
                for &mv in &moves {
                    let mut child = *position;
                    position.play_on(&mut child, mv);
                    match depth {
                        2 => leaves += child.count_moves(),
                        _ => below = add(below, self.count(cpu, &child, depth - 1, interrupt)?)?,
                    }
                }
                Ok(below + leaves as u128)
            },
        )?;
        self.remember(position, depth, count);
        Ok(count)
    }

    /// Only the few deep nodes spend a second slot on the high half of their count.
    fn remember(&self, position: &Position, depth: u8, count: u128) {
        let [low, high] = keys(position, depth);
        self.store(low, count as u64);
        if depth > NARROW_DEPTH {
            self.store(high, (count >> 64) as u64);
        }
    }

    fn recall(&self, position: &Position, depth: u8) -> Option<u128> {
        let [low, high] = keys(position, depth);
        let low = self.load(low)?;
        let high = if depth > NARROW_DEPTH {
            self.load(high)?
        } else {
            0
        };
        Some(u128::from(high) << 64 | u128::from(low))
    }

    /// Scaling the key, unlike masking it, lets the table have any size. `None` if it has none.
    fn slot(&self, key: u64) -> Option<&[AtomicU64; 2]> {
        self.slots
            .get(((u128::from(key) * self.slots.len() as u128) >> 64) as usize)
    }

    fn store(&self, key: u64, value: u64) {
        if let Some([word, check]) = self.slot(key) {
            word.store(value, Relaxed);
            check.store(value ^ key, Relaxed);
        }
    }

    fn load(&self, key: u64) -> Option<u64> {
        let [value, check] = self.slot(key)?.each_ref().map(|word| word.load(Relaxed));
        (value ^ check == key).then_some(value)
    }
}

fn add(sum: u128, count: u128) -> Count {
    sum.checked_add(count).ok_or(PerftError::Overflow)
}

/// The keys of the two halves of a count. The odd multiplier spreads the depth over all the bits.
fn keys(position: &Position, depth: u8) -> [u64; 2] {
    [depth, depth + MAX_DEPTH]
        .map(|salt| position.key() ^ u64::from(salt).wrapping_mul(0x9e37_79b9_7f4a_7c15))
}
