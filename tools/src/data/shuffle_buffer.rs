//! Feeds the trainer straight from the teacher, with no file between them.
//!
//! The positions of a walk are much alike, and a batch should have them from thousands of walks. So they
//! wait in a large buffer, from which batches are drawn at random, and a fresh one takes each spent one's place.
//! Towards the end the buffer runs dry, so that no label is made in vain.

use anyhow::Result;
use rand::Rng;
use rand::rngs::SmallRng;

/// Labelling and training take turns, since each wants the whole cache. This many are labelled in one turn.
const TURN: usize = 1 << 21;

/// Makes that many fresh positions.
type Supply<T> = Box<dyn FnMut(usize, &mut SmallRng) -> Result<Vec<T>> + Send>;

/// How a buffer will be used.
#[derive(Clone, Copy)]
pub struct Demand {
    /// The most positions that it holds.
    pub size: usize,
    /// How often each is drawn.
    pub reuse: u8,
    /// How many draws there will be in all.
    pub draws: usize,
}

pub struct ShuffleBuffer<T> {
    supply: Supply<T>,
    demand: Demand,
    /// How many positions are still to be made.
    unmade: usize,
    /// Each position, and how many more times it may be drawn.
    slots: Vec<(T, u8)>,
    fresh: Vec<T>,
    rng: SmallRng,
}

impl<T: Copy> ShuffleBuffer<T> {
    pub fn new(supply: Supply<T>, demand: Demand, rng: SmallRng) -> Result<Self> {
        let unmade = demand.draws.div_ceil(demand.reuse.into());
        let size = demand.size.min(unmade);
        let mut buffer = Self {
            supply,
            demand,
            unmade,
            slots: Vec::with_capacity(size),
            fresh: Vec::new(),
            rng,
        };
        while buffer.slots.len() < size {
            let positions = buffer.make(TURN.min(size - buffer.slots.len()))?;
            buffer.slots.extend(
                positions
                    .into_iter()
                    .map(|position| (position, demand.reuse)),
            );
        }
        Ok(buffer)
    }

    /// The counts must not add up to more than the demand's draws.
    pub fn draw(&mut self, count: usize) -> Result<Vec<T>> {
        if self.fresh.len() < count && self.unmade > 0 {
            let positions = self.make(TURN.min(self.demand.size).max(count).min(self.unmade))?;
            self.fresh.extend(positions);
        }
        let draw = |_| {
            let slot = self.rng.random_range(0..self.slots.len());
            let (drawn, draws_left) = self.slots[slot];
            if draws_left > 1 {
                self.slots[slot].1 -= 1;
            } else if let Some(position) = self.fresh.pop() {
                self.slots[slot] = (position, self.demand.reuse);
            } else {
                self.slots.swap_remove(slot);
            }
            drawn
        };
        Ok((0..count).map(draw).collect())
    }

    fn make(&mut self, count: usize) -> Result<Vec<T>> {
        self.unmade -= count;
        (self.supply)(count, &mut self.rng)
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    /// All that is drawn from a supply of the numbers from 0 on.
    fn drawn(demand: Demand) -> Vec<usize> {
        let mut numbers = 0usize..;
        let supply = Box::new(move |count, _: &mut _| Ok(numbers.by_ref().take(count).collect()));
        let mut buffer = ShuffleBuffer::new(supply, demand, SmallRng::seed_from_u64(1)).unwrap();
        (0..demand.draws / 100)
            .flat_map(|_| buffer.draw(100).unwrap())
            .collect()
    }

    #[test]
    fn every_position_is_drawn_as_often_as_asked_whatever_the_size() {
        for (size, reuse) in [(1000, 3), (1000, 1), (30, 2), (100_000, 3)] {
            let mut drawn = drawn(Demand {
                size,
                reuse,
                draws: 60_000,
            });
            drawn.sort_unstable();
            assert!(
                drawn
                    .into_iter()
                    .eq((0..60_000).map(|draw| draw / usize::from(reuse))),
                "{size} {reuse}"
            );
        }
    }

    #[test]
    fn neighbours_are_drawn_far_apart_and_the_draws_need_not_divide_evenly() {
        let drawn = drawn(Demand {
            size: 1000,
            reuse: 7,
            draws: 60_000,
        });
        assert_eq!(drawn.iter().max(), Some(&(60_000 / 7)));
        assert!(
            drawn
                .windows(2)
                .filter(|pair| pair[0].abs_diff(pair[1]) < 10)
                .count()
                < drawn.len() / 20
        );
    }
}
