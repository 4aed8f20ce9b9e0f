//! The trainer's whole state on disk: a header, two counters, and the `Model` as it lies in memory.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::model::Model;

/// A signature, then the format version as a little-endian `u32`.
const HEADER: &[u8; 12] = b"VezirChk\x01\0\0\0";

pub struct Checkpoint {
    pub model: Box<Model>,
    /// Steps taken in this run.
    pub step: u64,
    /// Steps taken in the runs that this one started from.
    pub earlier_steps: u64,
}

impl Checkpoint {
    pub fn load(path: &Path) -> Result<Self> {
        let name = path.display();
        let mut file = File::open(path).with_context(|| format!("cannot read {name}"))?;
        let (mut header, mut steps) = ([0; HEADER.len()], [0u64; 2]);
        let mut model: Box<Model> = bytemuck::zeroed_box();
        ensure!(
            file.read_exact(&mut header).is_ok() && header == *HEADER,
            "{name} is not a version 1 checkpoint"
        );
        let length = HEADER.len() + size_of_val(&steps) + size_of::<Model>();
        ensure!(
            file.metadata()?.len() == length as u64,
            "{name} is cut short, or is for another network shape"
        );
        file.read_exact(bytemuck::bytes_of_mut(&mut steps))?;
        file.read_exact(bytemuck::bytes_of_mut(&mut *model))?;
        Ok(Self { model, step: steps[0], earlier_steps: steps[1] })
    }

    /// Replaces the file in one move, so that an interruption leaves the older checkpoint whole.
    pub fn save(&self, path: &Path) -> Result<()> {
        let partial = path.with_extension("partial");
        let mut file =
            File::create(&partial).with_context(|| format!("cannot write {}", partial.display()))?;
        file.write_all(HEADER)?;
        file.write_all(bytemuck::bytes_of(&[self.step, self.earlier_steps]))?;
        file.write_all(bytemuck::bytes_of(&*self.model))?;
        Ok(fs::rename(partial, path)?)
    }
}
