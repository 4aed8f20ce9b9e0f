//! The trainer's whole state on disk: a header, two counters, and the `Model` as it lies in memory.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use vezir::network::WIDTH;

use super::model::Model;

/// A signature, then the format version as a little-endian `u32`.
const HEADER: &[u8; 12] = b"VezirChk\x01\0\0\0";
/// The widths that checkpoints exist for. Only the file's length tells them apart.
const WIDTHS: [usize; 2] = [WIDTH, 512];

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
        let (mut header, mut steps, mut bytes) = ([0; HEADER.len()], [0u64; 2], Vec::new());
        ensure!(
            file.read_exact(&mut header).is_ok() && header == *HEADER,
            "{name} is not a version 1 checkpoint"
        );
        file.read_exact(bytemuck::bytes_of_mut(&mut steps))
            .with_context(|| format!("{name} is cut short"))?;
        file.take(size_of::<Model>() as u64 + 1).read_to_end(&mut bytes)?;
        let model = WIDTHS
            .into_iter()
            .find_map(|width| Model::from_bytes(&bytes, width))
            .with_context(|| format!("{name} is cut short, or is for another network shape"))?;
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_checkpoint_of_width_512_opens_whole_and_each_half_keeps_its_start() {
        let mut bytes = vec![1; 22_104_092];
        bytes[..HEADER.len()].copy_from_slice(HEADER);
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, &bytes).unwrap();
        let mut model = Checkpoint::load(file.path()).unwrap().model;
        let kept = bytemuck::bytes_of(&*model).iter().filter(|&&byte| byte == 1).count();
        assert_eq!(kept, bytes.len() - 28);
        let old = |column: usize| column % (WIDTH / 2) < 256;
        assert_eq!(model.export().inputs[9], std::array::from_fn(|column| i8::from(old(column))));

        model.grow(1);
        let bias = model.export().bias;
        assert!((0..WIDTH).all(|column| bias[column] != 0 && (bias[column] == 0x0101) == old(column)));

        fs::write(&file, &bytes[..bytes.len() - 1]).unwrap();
        assert!(Checkpoint::load(file.path()).is_err_and(|error| error.to_string().contains("cut short")));
    }
}
