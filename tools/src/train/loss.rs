//! How wrong a score is.

use bytemuck::Zeroable;
use wide::f32x16;

use super::batch::{BLOCK, Sample};

/// Scores are compared as expected results, `sigmoid(score / scale)`. The first scale is the one that
/// decides games. The second keeps some pull on won positions, where the first is flat.
const SCALES: [f32; 2] = [200.0, 800.0];

/// Sums over the samples seen.
#[derive(Clone, Copy, Zeroable)]
pub struct Errors {
    count: f64,
    squared: f64,
    absolute: f64,
}

impl Errors {
    /// Adds a block's errors, and returns the slope of the loss for each score.
    pub fn judge(&mut self, scores: &[f32; BLOCK], samples: &[Sample]) -> [f32; BLOCK] {
        // A short block is padded with samples that have no error.
        let mut targets = *scores;
        targets.iter_mut().zip(samples).for_each(|(target, sample)| *target = sample.target.into());
        let mut slopes = [f32x16::ZERO; BLOCK / 16];
        for ((slope, &scores), &targets) in
            slopes.iter_mut().zip(scores.as_chunks().0).zip(targets.as_chunks().0)
        {
            for (index, scale) in SCALES.into_iter().enumerate() {
                let expect = |scores: [f32; 16]| 1.0 / (1.0 + (f32x16::from(scores) * (-1.0 / scale)).exp());
                let predicted = expect(scores);
                let error = predicted - expect(targets);
                *slope += error * predicted * (1.0 - predicted) * (2.0 / scale);
                self.squared += f64::from((error * error).reduce_add());
                if index == 0 {
                    self.absolute += f64::from(error.abs().reduce_add());
                }
            }
        }
        self.count += samples.len() as f64;
        bytemuck::cast(slopes)
    }

    pub fn count(&self) -> f64 {
        self.count
    }

    pub fn loss(&self) -> f64 {
        self.squared / self.count
    }

    /// The mean difference in expected result.
    pub fn error(&self) -> f64 {
        self.absolute / self.count
    }
}

impl std::iter::Sum for Errors {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::zeroed(), |a, b| Self {
            count: a.count + b.count,
            squared: a.squared + b.squared,
            absolute: a.absolute + b.absolute,
        })
    }
}
