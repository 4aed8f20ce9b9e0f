//! A network's weights in memory.
//!
//! They are quantised: the two large layers hold bytes, so that a vector instruction handles four times
//! as many as it would floats, and the cache holds four times the rows.

use std::io;

use super::blocks::WeightBlock;
use super::difference::Difference;
use super::features::Feature;
use super::kernels::GroupWeights;
use super::layer_stack::{LayerStack, OUTPUT_BUCKETS};
use super::placement::Placement;
use super::rows::WeightTile;
use super::shape::Shape;
use crate::chess::Color;
use crate::memory::Pages;

/// It never changes during a search, so all threads share one. The large arrays lie in large pages, since
/// rows are read at random.
pub struct Network {
    shape: Shape,
    /// The feature transformer: a row of weights for each feature.
    rows: Pages<WeightTile>,
    /// The accumulator of an empty board.
    bias: Vec<i16>,
    /// The first dense layer, by output bucket and group of four products.
    first: Pages<GroupWeights>,
    /// The rest of the dense layers, by output bucket.
    pub stacks: Box<[LayerStack; OUTPUT_BUCKETS]>,
}

impl Network {
    /// `shape` must have passed [`Shape::validate`].
    pub fn zeroed(shape: Shape) -> io::Result<Self> {
        let mut network = Self::blank(shape)?;
        let zeros = vec![0; shape.width];
        (0..shape.features()).for_each(|feature| network.set_row(feature, &zeros));
        Ok(network)
    }

    /// The same, for a caller that will set every row.
    pub(super) fn blank(shape: Shape) -> io::Result<Self> {
        Ok(Self {
            shape,
            rows: Pages::zeroed(shape.features() * shape.tiles())?,
            bias: vec![0; shape.width],
            first: Pages::zeroed(OUTPUT_BUCKETS * shape.width / 4)?,
            stacks: bytemuck::zeroed_box(),
        })
    }

    #[inline(always)]
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// Looks up, by feature, the part of its row that one tile of an accumulator is updated by.
    #[inline(always)]
    pub(super) fn row_tiles<'a>(&'a self, tile: usize) -> impl Fn(Feature) -> &'a WeightTile {
        let rows = &self.rows[tile..];
        let tiles = self.shape.tiles();
        move |feature| &rows[usize::from(feature) * tiles]
    }

    /// A feature's weights, by column.
    pub fn row(&self, feature: usize) -> Vec<i8> {
        let tiles = self.shape.tiles();
        let blocks = self.rows[feature * tiles..][..tiles].as_flattened();
        let blocks: Vec<_> = blocks.iter().map(WeightBlock::weights).collect();
        blocks.into_flattened()
    }

    pub fn set_row(&mut self, feature: usize, weights: &[i8]) {
        assert_eq!(weights.len(), self.shape.width);
        let blocks = self.rows[feature * self.shape.tiles()..].as_flattened_mut();
        for (block, weights) in blocks.iter_mut().zip(weights.as_chunks().0) {
            *block = WeightBlock::new(weights);
        }
    }

    pub fn bias(&self) -> &[i16] {
        &self.bias
    }

    pub fn bias_mut(&mut self) -> &mut [i16] {
        &mut self.bias
    }

    /// The bytes of one output bucket's first dense layer.
    #[inline(always)]
    pub fn first_weights(&self, bucket: usize) -> &[GroupWeights] {
        &self.first[bucket * self.shape.width / 4..][..self.shape.width / 4]
    }

    pub fn first_weights_mut(&mut self, bucket: usize) -> &mut [GroupWeights] {
        &mut self.first[bucket * self.shape.width / 4..][..self.shape.width / 4]
    }

    /// One side's accumulator by its definition: the bias, plus the row of every active feature. The search
    /// gets the same numbers far faster from an [`Evaluator`](super::Evaluator).
    pub fn accumulate(&self, board: &Placement, color: Color) -> Vec<i16> {
        let mut sums = self.bias.clone();
        for &feature in Difference::default().active(self.shape, board)[color.index()] {
            for (sum, weight) in sums.iter_mut().zip(self.row(feature.into())) {
                *sum = sum.wrapping_add(weight.into());
            }
        }
        sums
    }
}
