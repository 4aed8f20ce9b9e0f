//! [AdamW](https://arxiv.org/abs/1711.05101), which turns gradients into steps. It divides each by its own
//! usual size, so the learning rate alone says how far a weight moves.

use bytemuck::{Pod, cast_slice, cast_slice_mut};

const MOMENTUM: f32 = 0.9;
/// The share of a running mean of squares that a step leaves as it was.
const MEMORY: f32 = 0.995;
const WEIGHT_DECAY: f32 = 0.01;

/// How far one step moves, and how many steps the running means have seen.
#[derive(Clone, Copy)]
pub struct Pace {
    pub rate: f32,
    pub age: u64,
}

impl Pace {
    /// The weight of the newest value in a running mean of squares; larger while there are few.
    #[inline(always)]
    pub fn novelty(self) -> f32 {
        (1.0 - MEMORY).max(1.0 / (self.age + 1) as f32)
    }

    /// What weight decay leaves of a weight.
    #[inline(always)]
    pub fn shrink(self) -> f32 {
        1.0 - self.rate * WEIGHT_DECAY
    }
}

/// Parameters made of `f32` alone, with the running mean and mean square of each one's gradient.
pub struct Adam<T> {
    pub values: Vec<T>,
    means: Vec<T>,
    squares: Vec<T>,
}

impl<T: Pod> Adam<T> {
    pub fn zeroed(length: usize) -> Self {
        let zeros = || bytemuck::zeroed_vec(length);
        Self {
            values: zeros(),
            means: zeros(),
            squares: zeros(),
        }
    }

    /// The values, means and squares.
    pub fn parts(&mut self) -> [&mut [T]; 3] {
        [&mut self.values, &mut self.means, &mut self.squares]
    }

    #[inline(always)]
    pub fn step(&mut self, gradient: &[T], pace: Pace) {
        let [values, means, squares] = self.parts().map(floats_mut);
        let novelty = pace.novelty();
        let shrink = pace.shrink();
        let states = values.iter_mut().zip(means).zip(squares);
        for (((value, mean), square), &slope) in states.zip(floats(gradient)) {
            // The small constants keep idle parameters from decaying into slow subnormal numbers.
            *mean = *mean * MOMENTUM + slope * (1.0 - MOMENTUM) + 1e-20;
            *square += (slope * slope + 1e-12 - *square) * novelty;
            *value = *value * shrink - pace.rate * *mean / square.sqrt();
        }
    }
}

#[inline(always)]
pub fn floats<T: Pod>(values: &[T]) -> &[f32] {
    cast_slice(values)
}

#[inline(always)]
pub fn floats_mut<T: Pod>(values: &mut [T]) -> &mut [f32] {
    cast_slice_mut(values)
}
