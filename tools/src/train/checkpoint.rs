//! The trainer's whole state on disk: a header, two counters, and the `Model` as it lies in memory.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use vezir::network::{KING_ZONES, WIDTH};

use super::model::Model;

/// A signature, then the format version as a little-endian `u32`.
const HEADER: &[u8; 12] = b"VezirChk\x01\0\0\0";
/// The numbers of king zones, and the widths, that checkpoints exist for. Only the file's length tells them apart.
const SHAPES: [(usize, usize); 3] = [(KING_ZONES, WIDTH), (8, 768), (8, 512)];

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
        let model = SHAPES
            .into_iter()
            .find_map(|(zones, width)| Model::from_bytes(&bytes, zones, width))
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

    /// Opens a checkpoint that is all ones after its header.
    fn open(length: usize) -> Result<Box<Model>> {
        let mut bytes = vec![1; length];
        bytes[..HEADER.len()].copy_from_slice(HEADER);
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, &bytes).unwrap();
        Ok(Checkpoint::load(file.path())?.model)
    }

    fn ones(model: &Model) -> usize {
        bytemuck::bytes_of(model).iter().filter(|&&byte| byte == 1).count()
    }

    #[test]
    fn a_checkpoint_of_eight_zones_fills_all_sixteen() {
        assert_eq!(ones(&open(33_085_980).unwrap()), size_of::<Model>());
    }

    #[test]
    fn a_checkpoint_of_width_512_opens_whole_and_each_half_keeps_its_start() {
        let mut model = open(22_104_092).unwrap();
        // In each of eight tiles, the zones' own rows are there twice.
        assert_eq!(ones(&model), 22_104_092 - 28 + 8 * (8 * 768) * (64 + 4 * 64 + 4));
        let old = |column: usize| column % (WIDTH / 2) < 256;
        assert_eq!(model.export().inputs[9], std::array::from_fn(|column| i8::from(old(column))));

        model.grow(1);
        let bias = model.export().bias;
        assert!((0..WIDTH).all(|column| bias[column] != 0 && (bias[column] == 0x0101) == old(column)));

        assert!(open(22_104_091).is_err_and(|error| error.to_string().contains("cut short")));
    }
}
