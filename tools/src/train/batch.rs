//! Reads records and arranges them the way a training step walks through them.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use bytemuck::Zeroable;
use rand::SeedableRng;
use rand::rngs::SmallRng;
use rand::seq::SliceRandom;
use vezir::chess::{Color, Piece, Role};
use vezir::network::{HEADS, KING_ZONES, View, ZONE_INPUTS, head_index};

use super::zone::Zone;
use crate::data::record::{DataFile, Record};

pub const BATCH: usize = 8192;
/// Samples that share a head pass through it this many at a time, as a matrix.
pub const BLOCK: usize = 32;
/// A batch is made of runs of consecutive records, so that data larger than memory streams well.
const RUN: usize = 1024;

/// Deals out all runs of all files in a new order on each pass.
pub struct Dataset {
    files: Vec<DataFile>,
    /// A file's index, and a first record in it.
    runs: Vec<(usize, u64)>,
    seed: u64,
    pass: Option<u64>,
}

impl Dataset {
    pub fn open(paths: &[PathBuf], seed: u64) -> Result<Self> {
        let files: Vec<DataFile> = paths.iter().map(|path| DataFile::open(path)).collect::<Result<_>>()?;
        let mut runs = Vec::new();
        for (index, file) in files.iter().enumerate() {
            ensure!(file.records >= RUN as u64, "{} holds fewer than {RUN} positions", file.name);
            runs.extend((0..file.records / RUN as u64).map(|run| (index, run * RUN as u64)));
        }
        Ok(Self { files, runs, seed, pass: None })
    }

    pub fn batches(&self) -> u64 {
        (self.runs.len() * RUN).div_ceil(BATCH) as u64
    }

    /// The records of batch `step`. They depend on nothing else, so a resumed run sees the same ones.
    pub fn read(&mut self, step: u64) -> Result<Vec<Record>> {
        let mut records = vec![Record::zeroed(); BATCH];
        for (run, slice) in (step * (BATCH / RUN) as u64..).zip(records.chunks_mut(RUN)) {
            let pass = run / self.runs.len() as u64;
            if self.pass.replace(pass) != Some(pass) {
                self.runs.sort_unstable();
                self.runs.shuffle(&mut SmallRng::seed_from_u64(self.seed << 32 ^ pass));
            }
            let (file, first) = self.runs[(run % self.runs.len() as u64) as usize];
            self.files[file].read(first, slice)?;
        }
        Ok(records)
    }
}

#[derive(Clone, Copy, Default)]
pub struct Sample {
    /// The active inputs of the side to move, then of the other side.
    inputs: [[u16; 32]; 2],
    men: u8,
    pub target: i16,
}

impl Sample {
    fn decode(record: &Record) -> Option<Self> {
        let (men, count) = (record.men()?, record.count());
        let king = |color: Color| men[..count].iter().find(|man| man.0 == Piece::new(color, Role::King));
        let mut inputs = [[0; 32]; 2];
        for color in Color::ALL {
            let view = View::new(color, king(color)?.1);
            for (input, &man) in inputs[color.index()].iter_mut().zip(&men) {
                *input = view.input(man) as u16;
            }
        }
        Some(Self { inputs, men: count as u8, target: record.score() })
    }

    pub fn inputs(&self) -> [&[u16]; 2] {
        self.inputs.each_ref().map(|inputs| &inputs[..self.men.into()])
    }
}

pub struct Batch {
    /// For each head, its samples.
    pub samples: [Vec<Sample>; HEADS],
    pub zones: [Zone; KING_ZONES],
}

impl Batch {
    pub fn new() -> Self {
        Self { samples: Default::default(), zones: Default::default() }
    }

    /// Each sample has two `Strip`s, and each head starts a new block.
    pub fn strips(&self) -> usize {
        self.samples.iter().map(|samples| 2 * samples.len().next_multiple_of(BLOCK)).sum()
    }

    pub fn fill(&mut self, records: &[Record]) -> Result<()> {
        let samples: Option<Vec<Sample>> = records.iter().map(Sample::decode).collect();
        let samples = samples.context("the training data holds a damaged record")?;
        // A zone's strips then lie in runs, which the cache fetches ahead.
        let zone = |sample: &Sample, side: usize| u32::from(sample.inputs[side][0]) / ZONE_INPUTS as u32;
        let mut order: Vec<u32> = (0..)
            .zip(&samples)
            .map(|(index, sample)| zone(sample, 0) << 24 | zone(sample, 1) << 16 | index)
            .collect();
        order.sort_unstable_by_key(|key| key >> 16);

        self.samples.iter_mut().for_each(Vec::clear);
        for sample in order.into_iter().map(|key| &samples[key as usize & 0xffff]) {
            self.samples[head_index(sample.men.into())].push(*sample);
        }
        self.zones.iter_mut().for_each(Zone::clear);
        for (block, samples) in self.samples.iter().flat_map(|samples| samples.chunks(BLOCK)).enumerate() {
            for (place, sample) in samples.iter().enumerate() {
                for (side, inputs) in sample.inputs().into_iter().enumerate() {
                    let strip = (block * BLOCK + place) * 2 + side;
                    self.zones[zone(sample, side) as usize].add(strip as u16, inputs);
                }
            }
        }
        let no_strip = self.strips() as u16;
        self.zones.iter_mut().for_each(|zone| zone.finish(no_strip));
        Ok(())
    }
}
