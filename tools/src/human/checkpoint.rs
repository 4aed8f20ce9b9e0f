//! The state of a run. Its file is a line of JSON, then the optimiser's floats, little-endian.

use std::mem::offset_of;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use bytemuck::{cast_slice, cast_slice_mut};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use serde::{Deserialize, Serialize};
use vezir::human::model::Model;

use crate::files;
use crate::identity::Identity;
use crate::train::optimiser::{Adam, Pace};

const VERSION: u32 = 1;
/// The weights of judgement come first in a model, and those of habit after them.
const JUDGEMENT: usize = offset_of!(Model, board) / size_of::<f32>();

#[derive(Serialize, Deserialize)]
struct Header {
    version: u32,
    identity: Identity,
    steps: u64,
}

pub struct Checkpoint {
    identity: Identity,
    /// How many have been made, over all stages.
    pub steps: u64,
    pub model: Box<Model>,
    judgement: Adam<f32>,
    habit: Adam<f32>,
}

impl Checkpoint {
    /// The saved one, or else a run with random weights.
    pub fn open(path: &Path, identity: Identity, seed: u64) -> Result<Self> {
        let model: Box<Model> = bytemuck::zeroed_box();
        let mut state = Self {
            identity,
            steps: 0,
            judgement: Adam::zeroed(JUDGEMENT),
            habit: Adam::zeroed(model.weights().len() - JUDGEMENT),
            model,
        };
        if path.exists() {
            let resumed = state.resume(&std::fs::read(path)?);
            resumed.with_context(|| format!("cannot resume from {}", path.display()))?;
        } else {
            let mut rng = StdRng::seed_from_u64(seed);
            state
                .judgement
                .values
                .fill_with(|| rng.random_range(-0.1..0.1));
            state
                .habit
                .values
                .fill_with(|| rng.random_range(-0.03..0.03));
        }
        state.update_model();
        Ok(state)
    }

    fn resume(&mut self, file: &[u8]) -> Result<()> {
        let end = file.iter().position(|&byte| byte == b'\n').unwrap_or(0);
        let header: Header =
            serde_json::from_slice(&file[..end]).context("it is no checkpoint of train-human")?;
        ensure!(
            header.version == VERSION,
            "it has format version {}, and this build reads {VERSION}",
            header.version
        );
        self.identity
            .check(&header.identity)
            .context("it is another run")?;
        self.steps = header.steps;
        let mut unread = &file[end + 1..];
        for part in self.parts() {
            let part: &mut [u8] = cast_slice_mut(part);
            part.copy_from_slice(unread.split_off(..part.len()).context("it is cut short")?);
        }
        Ok(())
    }

    pub fn save(&mut self, path: &Path) -> Result<()> {
        let header = Header {
            version: VERSION,
            identity: self.identity.clone(),
            steps: self.steps,
        };
        let mut file = serde_json::to_vec(&header)?;
        file.push(b'\n');
        for part in self.parts() {
            file.extend(cast_slice::<f32, u8>(part));
        }
        files::replace(path, &file)
    }

    /// One step of the optimiser, with a learning rate for each part of the network.
    #[inline(always)]
    pub fn descend(&mut self, gradient: &Model, judgement_rate: f32, habit_rate: f32) {
        let (judgement, habit) = gradient.weights().split_at(JUDGEMENT);
        let pace = |rate| Pace {
            rate,
            age: self.steps,
        };
        self.judgement.step(judgement, pace(judgement_rate));
        self.habit.step(habit, pace(habit_rate));
        self.steps += 1;
        self.update_model();
    }

    fn parts(&mut self) -> impl Iterator<Item = &mut [f32]> {
        self.judgement.parts().into_iter().chain(self.habit.parts())
    }

    fn update_model(&mut self) {
        let (judgement, habit) = self.model.weights_mut().split_at_mut(JUDGEMENT);
        judgement.copy_from_slice(&self.judgement.values);
        habit.copy_from_slice(&self.habit.values);
    }
}
