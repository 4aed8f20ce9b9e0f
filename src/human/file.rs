//! The model's file: a signature, a version, and then the weights in the order of [`Model`].
//!
//! The weights are stored in blocks of 48. A block is a 16-bit scale and a signed byte for each
//! weight, which is the byte times the scale over 2¹⁹. Numbers are little-endian.

use bytemuck::{cast_slice, cast_slice_mut};
use once_cell::sync::Lazy;

use super::model::Model;

pub(super) static EMBEDDED: &[u8] = include_bytes!("../../nets/human.model");

const SIGNATURE: &[u8; 8] = b"VezirHum";
pub const VERSION: u32 = 1;
const BLOCK: usize = 48;
const SCALE_UNIT: f32 = 1.0 / (1 << 19) as f32;
const WEIGHTS: usize = size_of::<Model>() / size_of::<f32>();

/// Why a model cannot be read.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ModelError {
    #[error("it is not a model of people's moves")]
    Signature,
    #[error("it has format version {0}, and this build reads version {VERSION}")]
    Version(u32),
    #[error("it is not as long as a model")]
    Length,
}

impl Model {
    /// The one that the program was built with. It is unpacked when it is first needed.
    pub fn embedded() -> &'static Self {
        static MODEL: Lazy<Box<Model>> =
            Lazy::new(|| Model::from_bytes(EMBEDDED).expect("a test reads the embedded model"));
        &MODEL
    }

    pub fn from_bytes(file: &[u8]) -> Result<Box<Self>, ModelError> {
        let rest = file.strip_prefix(SIGNATURE).ok_or(ModelError::Signature)?;
        let (version, blocks) = rest.split_first_chunk().ok_or(ModelError::Length)?;
        let version = u32::from_le_bytes(*version);
        if version != VERSION {
            return Err(ModelError::Version(version));
        }
        if blocks.len() != WEIGHTS + 2 * WEIGHTS.div_ceil(BLOCK) {
            return Err(ModelError::Length);
        }
        let mut model: Box<Self> = bytemuck::zeroed_box();
        let weights = model.weights_mut().chunks_mut(BLOCK);
        for (weights, block) in weights.zip(blocks.chunks(2 + BLOCK)) {
            let scale = f32::from(u16::from_le_bytes([block[0], block[1]])) * SCALE_UNIT;
            for (weight, byte) in weights.iter_mut().zip(&block[2..]) {
                *weight = f32::from(byte.cast_signed()) * scale;
            }
        }
        Ok(model)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut file = SIGNATURE.to_vec();
        file.extend(VERSION.to_le_bytes());
        for block in self.weights().chunks(BLOCK) {
            let largest = block.iter().map(|weight| weight.abs()).fold(0.0, f32::max);
            let scale = ((largest / 127.0 / SCALE_UNIT).ceil() as u16).max(1);
            file.extend(scale.to_le_bytes());
            let byte = |weight: &f32| (weight / (f32::from(scale) * SCALE_UNIT)).round() as i8;
            file.extend(block.iter().map(byte).map(i8::cast_unsigned));
        }
        file
    }

    pub fn weights(&self) -> &[f32] {
        cast_slice(std::slice::from_ref(self))
    }

    pub fn weights_mut(&mut self) -> &mut [f32] {
        cast_slice_mut(std::slice::from_mut(self))
    }
}
