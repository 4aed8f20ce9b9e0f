//! Feeds the trainer from files.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use bytemuck::Zeroable;
use rand::SeedableRng;
use rand::rngs::SmallRng;
use rand::seq::SliceRandom;

use super::packed::{DataFile, PackedPosition};

/// Positions are read in runs of this many, so that data larger than memory streams well.
const RUN: usize = 1024;

/// Deals out all runs of all files, in a new order in each epoch.
pub struct Dataset {
    files: Vec<DataFile>,
    /// A file's index, and a first position in it.
    runs: Vec<(usize, u64)>,
    seed: u64,
    epoch: Option<u64>,
}

impl Dataset {
    pub fn open(paths: &[PathBuf], seed: u64) -> Result<Self> {
        let files: Vec<DataFile> = paths
            .iter()
            .map(|path| DataFile::open(path))
            .collect::<Result<_>>()?;
        let mut runs = Vec::new();
        for (index, file) in files.iter().enumerate() {
            ensure!(
                file.positions >= RUN as u64,
                "{} holds fewer than {RUN} positions",
                file.name
            );
            runs.extend((0..file.positions / RUN as u64).map(|run| (index, run * RUN as u64)));
        }
        Ok(Self {
            files,
            runs,
            seed,
            epoch: None,
        })
    }

    pub fn positions(&self) -> usize {
        self.runs.len() * RUN
    }

    /// Batch number `step`, where `size` is a whole number of runs. It depends on nothing else, so a
    /// resumed run sees the same one.
    pub fn read(&mut self, step: u64, size: usize) -> Result<Vec<PackedPosition>> {
        let mut positions = vec![PackedPosition::zeroed(); size];
        for (run, slice) in (step * (size / RUN) as u64..).zip(positions.chunks_mut(RUN)) {
            let epoch = run / self.runs.len() as u64;
            if self.epoch.replace(epoch) != Some(epoch) {
                self.runs.sort_unstable();
                self.runs
                    .shuffle(&mut SmallRng::seed_from_u64(self.seed << 32 ^ epoch));
            }
            let (file, first) = self.runs[(run % self.runs.len() as u64) as usize];
            self.files[file].read(first, slice)?;
        }
        Ok(positions)
    }
}
