//! Makes any number of model-labelled positions, on all cores.

use std::path::PathBuf;

use anyhow::{Context, Result};
use bytemuck::Zeroable;
use rand::rngs::SmallRng;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rayon::prelude::*;
use vezir::stack;

use super::packed::PackedPosition;
use super::seeds::Seeds;
pub use super::seeds::Split;
use super::teacher::Teacher;
pub use super::walk::WalkArgs;
use super::walk::Walker;
use crate::files;

/// The positions that one thread makes at a time: enough walks to pay for filling its caches.
const CHUNK: usize = 1 << 16;

pub struct Labeller {
    teachers: Vec<Teacher>,
    seeds: Seeds,
    walk: WalkArgs,
}

impl Labeller {
    pub fn open(teachers: &[PathBuf], walk: &WalkArgs, split: Split) -> Result<Self> {
        let seeds = Seeds::read(&walk.seeds, split)?;
        let open = |path: &PathBuf| Teacher::open(path).with_context(|| files::cannot_read(path));
        Ok(Self {
            teachers: teachers.iter().map(open).collect::<Result<_>>()?,
            seeds,
            walk: walk.clone(),
        })
    }

    /// Positions in the order of their walks. They depend on `rng` alone, not on the number of threads.
    pub fn positions(&self, count: usize, rng: &mut impl Rng) -> Result<Vec<PackedPosition>> {
        let mut positions = vec![PackedPosition::zeroed(); count];
        let rngs: Vec<SmallRng> = positions
            .chunks(CHUNK)
            .map(|_| SmallRng::from_rng(rng))
            .collect();
        positions
            .par_chunks_mut(CHUNK)
            .zip(rngs)
            .with_max_len(1)
            .try_for_each(|(chunk, rng)| {
                let mut walker = Walker::new(&self.teachers, &self.walk, rng)?;
                // Otherwise each of the walker's searches would start a thread of its own.
                anyhow::Ok(stack::run(|| walker.fill(chunk, &self.seeds))?)
            })?;
        Ok(positions)
    }

    pub fn shuffled(&self, count: usize, rng: &mut impl Rng) -> Result<Vec<PackedPosition>> {
        let mut positions = self.positions(count, rng)?;
        positions.shuffle(rng);
        Ok(positions)
    }
}
