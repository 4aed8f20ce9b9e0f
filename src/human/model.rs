//! The network that says how likely a person is to play each move. Such a one is called a
//! policy network.
//!
//! A move's *logit* is the logarithm of its odds. It is the sum of two parts:
//!
//! - **Judgement.** The facts about the move and its context pass through two small layers. This
//!   learns rules such as "a weak player takes what hangs, unless it is far away".
//! - **Habit.** The board becomes one vector and the move another, and their dot product says how
//!   well they go together. This learns openings and standard plans.
//!
//! All sums have a fixed order and are never fused, so every CPU gives the same numbers.

use bytemuck::{Pod, Zeroable};

use super::inputs::{BOARD_ROWS, CONTEXT_ROWS, Inputs, KEY_ROWS, MOVE_ROWS, MoveInputs, Rows};

/// The widths of the two layers of judgement, and of the vectors of habit.
pub const FIRST: usize = 64;
pub const SECOND: usize = 16;
pub const HABIT: usize = 96;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Model {
    pub context: [[f32; FIRST]; CONTEXT_ROWS],
    pub facts: [[f32; FIRST]; MOVE_ROWS],
    /// By input.
    pub second: [[f32; SECOND]; FIRST],
    pub second_bias: [f32; SECOND],
    /// From each layer to the logit.
    pub first_output: [f32; FIRST],
    pub second_output: [f32; SECOND],
    pub board: [[f32; HABIT]; BOARD_ROWS],
    pub keys: [[f32; HABIT]; KEY_ROWS],
}

/// What the forward pass works out once for a position.
pub struct PositionPass {
    pub context: [f32; FIRST],
    pub board: [f32; HABIT],
}

/// What it works out for a move. The trainer needs the steps on the way.
pub struct MovePass {
    pub first: [f32; FIRST],
    pub second: [f32; SECOND],
    pub key: [f32; HABIT],
    pub logit: f32,
}

impl Model {
    /// One for each of the inputs' moves.
    pub fn logits(&self, inputs: &Inputs) -> Vec<f32> {
        let position = self.position_pass(inputs);
        let logit = |mv| self.move_pass(&position, mv).logit;
        inputs.moves.iter().map(logit).collect()
    }

    #[inline(always)]
    pub fn position_pass(&self, inputs: &Inputs) -> PositionPass {
        PositionPass {
            context: add_rows([0.0; FIRST], &self.context, &inputs.context),
            board: relu(add_rows([0.0; HABIT], &self.board, &inputs.board)),
        }
    }

    #[inline(always)]
    pub fn move_pass(&self, position: &PositionPass, mv: &MoveInputs) -> MovePass {
        let first = relu(add_rows(position.context, &self.facts, &mv.facts));
        let mut second = self.second_bias;
        for (&input, weights) in first.iter().zip(&self.second) {
            add_scaled(&mut second, weights, input);
        }
        let second = relu(second);
        let judgement = dot(&first, &self.first_output) + dot(&second, &self.second_output);

        let [from, to] = mv.keys;
        let mut key = self.keys[from];
        add_scaled(&mut key, &self.keys[to], 1.0);
        let habit = dot(&position.board, &key);
        MovePass {
            first,
            second,
            key,
            logit: judgement + habit,
        }
    }
}

/// The softmax: probabilities in proportion to `exp(logit / temperature)`.
pub fn probabilities(logits: &[f32], temperature: f32) -> Vec<f32> {
    let highest = logits.iter().copied().fold(f32::MIN, f32::max);
    let odds: Vec<f32> = logits
        .iter()
        .map(|logit| exp((logit - highest) / temperature))
        .collect();
    let total: f32 = odds.iter().sum();
    odds.iter().map(|odds| odds / total).collect()
}

/// `f32::exp` may differ between systems in its last bit. This is (1 + x/n)ⁿ with n = 2²⁰, which
/// takes only multiplication.
fn exp(x: f32) -> f32 {
    const SQUARINGS: u32 = 20;
    let base = 1.0 + f64::from(x.max(-60.0)) / f64::from(1 << SQUARINGS);
    (0..SQUARINGS).fold(base, |power, _| power * power) as f32
}

#[inline(always)]
fn add_rows<const N: usize>(mut sums: [f32; N], table: &[[f32; N]], rows: &Rows) -> [f32; N] {
    for &(row, weight) in &rows.active {
        add_scaled(&mut sums, &table[usize::from(row)], weight);
    }
    sums
}

#[inline(always)]
pub fn add_scaled<const N: usize>(sums: &mut [f32; N], terms: &[f32; N], factor: f32) {
    for i in 0..N {
        sums[i] += terms[i] * factor;
    }
}

/// Negative values become 0.
#[inline(always)]
fn relu<const N: usize>(mut values: [f32; N]) -> [f32; N] {
    for value in &mut values {
        *value = if *value > 0.0 { *value } else { 0.0 };
    }
    values
}

/// It is summed in 16 lanes, which the compiler can vectorise. `N` is a multiple of that.
#[inline(always)]
pub fn dot<const N: usize>(a: &[f32; N], b: &[f32; N]) -> f32 {
    let mut lanes = [0.0; 16];
    for (a, b) in a.as_chunks::<16>().0.iter().zip(b.as_chunks::<16>().0) {
        for i in 0..16 {
            lanes[i] += a[i] * b[i];
        }
    }
    for half in [8, 4, 2, 1] {
        for i in 0..half {
            lanes[i] += lanes[half + i];
        }
    }
    lanes[0]
}
