//! Migrates a checkpoint of format 1, which is two counters and then that trainer's memory as it lay.
//!
//! Its tiles were 64 neighbouring columns. Each of today's has 32 from the first half of an accumulator
//! and their 32 partners from the second.

use std::io;

use bytemuck::{Pod, Zeroable};
use vezir::network::{FIRST_OUTPUTS, OUTPUT_BUCKETS, PIECE_SQUARES, SECOND_OUTPUTS, Shape};

use super::checkpoint::{Checkpoint, RunProgress};
use super::stack::StudentStack;
use super::strip::PAIRS;
use super::student::Student;
use super::transformer::{RowPart, Tile};

const WIDTH: usize = 768;
const PIECE_FEATURES: usize = Shape::plain(WIDTH).piece_features();
const COLUMNS: usize = 64;

/// Arrays of three are Adam's values, means and squares. What is rounded or transposed follows from the rest.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct OldModel {
    steps: [u64; 2],
    tiles: [OldTile; WIDTH / COLUMNS],
    stacks: [OldStack; OUTPUT_BUCKETS],
    column_squares: [f32; WIDTH],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct OldTile {
    rounded: [[i8; COLUMNS]; PIECE_FEATURES],
    rounded_bias: [i16; COLUMNS],
    bias: [[[f32; COLUMNS]; 1]; 3],
    shared: [[[f32; COLUMNS]; PIECE_SQUARES]; 3],
    own: [[f32; COLUMNS]; PIECE_FEATURES],
    own_squares: [f32; PIECE_FEATURES],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct OldStack {
    layers: [OldLayers; 3],
    rounded_and_transposed: [f32; 2 * WIDTH * FIRST_OUTPUTS + 2 * FIRST_OUTPUTS * SECOND_OUTPUTS],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct OldLayers {
    first: [[f32; FIRST_OUTPUTS]; WIDTH],
    /// As today's `LayerStack`, but not aligned.
    small: [f32; 2 * FIRST_OUTPUTS + (2 * FIRST_OUTPUTS + 2) * SECOND_OUTPUTS],
}

/// `bytes` follow the version. `None` if they have another length.
pub fn migrate(bytes: &[u8]) -> io::Result<Option<Checkpoint>> {
    if bytes.len() != size_of::<OldModel>() {
        return Ok(None);
    }
    let mut old: Box<OldModel> = bytemuck::zeroed_box();
    bytemuck::bytes_of_mut(&mut *old).copy_from_slice(bytes);
    let [step, earlier_steps] = old.steps;
    let mut student = Student {
        age: earlier_steps.saturating_add(step),
        ..Student::zeroed(Shape::plain(WIDTH))?
    };
    student
        .tiles
        .iter_mut()
        .enumerate()
        .for_each(|(index, tile)| migrate_tile(&old, index, tile));
    student
        .stacks
        .iter_mut()
        .zip(&old.stacks)
        .for_each(|(stack, old)| migrate_stack(old, stack));
    Ok(Some(Checkpoint {
        student,
        progress: RunProgress {
            step,
            earlier_steps,
            ..RunProgress::default()
        },
    }))
}

fn migrate_tile(old: &OldModel, index: usize, tile: &mut Tile) {
    let starts = [index * PAIRS, WIDTH / 2 + index * PAIRS];
    let sources = starts.map(|column| &old.tiles[column / COLUMNS]);
    let join = |rows: &mut [RowPart], halves: [&[[f32; COLUMNS]]; 2]| {
        for (row, weights) in rows.iter_mut().enumerate() {
            *weights = halves.map(|half| half[row].as_chunks().0[index % 2]);
        }
    };
    for (part, (bias, shared)) in tile
        .bias
        .parts()
        .into_iter()
        .zip(tile.shared.parts())
        .enumerate()
    {
        join(bias, sources.map(|source| &source.bias[part][..]));
        join(shared, sources.map(|source| &source.shared[part][..]));
    }
    join(&mut tile.own, sources.map(|source| &source.own[..]));
    // A row's mean square covered an old tile's columns. The new tile has half of each of two.
    for (feature, square) in tile.own_squares.iter_mut().enumerate() {
        *square = f32::midpoint(
            sources[0].own_squares[feature],
            sources[1].own_squares[feature],
        );
    }
    tile.column_squares = starts.map(|column| old.column_squares.as_chunks().0[column / PAIRS]);
}

fn migrate_stack(old: &OldStack, stack: &mut StudentStack) {
    for ((first, small), old) in stack
        .first
        .parts()
        .into_iter()
        .zip(stack.small.parts())
        .zip(&old.layers)
    {
        first.copy_from_slice(&old.first);
        bytemuck::cast_slice_mut(small).copy_from_slice(&old.small);
    }
}
