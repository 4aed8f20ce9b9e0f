//! Reads a teacher: `nn-ad9b42354671.nnue` from Stockfish 15.1, or `nn-1c0000000000.nnue` from 17.1.
//!
//! Both have a header, a description, the feature transformer's three arrays, and a stack of layers for
//! each output bucket. All is little-endian, and a tag of four bytes stands before each part.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use bytemuck::{Pod, cast_slice_mut};
use vezir::network::{FIRST_OUTPUTS, GroupWeights, OUTPUT_BUCKETS, Pages, TILE_COLUMNS};

use super::teacher::{FEATURES, Teacher, TeacherStack};

#[derive(Debug, thiserror::Error)]
pub enum TeacherError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(
        "it is neither Stockfish 15.1's network nn-ad9b42354671.nnue nor 17.1's nn-1c0000000000.nnue"
    )]
    Foreign,
    #[error("it is damaged")]
    Damaged,
}

/// How the two teachers differ.
struct Edition {
    /// A version, a tag, and the length of the description.
    header: [u32; 3],
    file_bytes: u64,
    width: usize,
    /// Whether the feature transformer's numbers are packed as LEB128.
    packed: bool,
    scale: i32,
}

/// The engine's unit is twice the first teacher's. The second's values are 0.963 of the first's unit, by a
/// fit over positions from games.
const EDITIONS: [Edition; 2] = [
    Edition {
        header: [0x7af3_2f20, 0x1c10_2ef2, 75],
        file_bytes: 47_001_499,
        width: 1024,
        packed: false,
        scale: 1000,
    },
    Edition {
        header: [0x7af3_2f20, 0x1c10_20f2, 84],
        file_bytes: 74_874_478,
        width: 3072,
        packed: true,
        scale: 963,
    },
];

impl Teacher {
    pub fn open(path: &Path) -> Result<Self, TeacherError> {
        let file = File::open(path)?;
        let length = file.metadata()?.len();
        let edition = EDITIONS
            .iter()
            .find(|edition| edition.file_bytes == length)
            .ok_or(TeacherError::Foreign)?;
        let mut bytes = Vec::new();
        file.take(length).read_to_end(&mut bytes)?;
        let mut rest = bytes
            .strip_prefix(bytemuck::bytes_of(&edition.header))
            .ok_or(TeacherError::Foreign)?;
        take_bytes(&mut rest, edition.header[2] as usize + size_of::<u32>())?;

        let tiles = edition.width / TILE_COLUMNS;
        let groups = edition.width / 4;
        let mut teacher = Self {
            scale: edition.scale,
            bias: bytemuck::zeroed_vec(tiles),
            rows: Pages::zeroed(FEATURES * tiles)?,
            piece_square: bytemuck::zeroed_vec(FEATURES),
            first: Pages::zeroed(OUTPUT_BUCKETS * groups)?,
            stacks: Vec::new(),
        };
        edition.fill::<i16>(&mut rest, cast_slice_mut(&mut teacher.bias))?;
        edition.fill::<i16>(&mut rest, cast_slice_mut(&mut teacher.rows))?;
        edition.fill(&mut rest, teacher.piece_square.as_flattened_mut())?;
        for first in teacher.first.chunks_mut(groups) {
            teacher.stacks.push(read_stack(&mut rest, first)?);
        }
        if rest.is_empty() {
            Ok(teacher)
        } else {
            Err(TeacherError::Damaged)
        }
    }
}

impl Edition {
    fn fill<T: Pod + TryFrom<i64>>(
        &self,
        rest: &mut &[u8],
        values: &mut [T],
    ) -> Result<(), TeacherError> {
        if !self.packed {
            let bytes: &mut [u8] = cast_slice_mut(values);
            bytes.copy_from_slice(take_bytes(rest, bytes.len())?);
            return Ok(());
        }
        *rest = rest
            .strip_prefix(b"COMPRESSED_LEB128")
            .ok_or(TeacherError::Damaged)?;
        let length: u32 = take(rest)?;
        let mut packed = take_bytes(rest, length as usize)?;
        for value in values {
            let number = leb128::read::signed(&mut packed)
                .ok()
                .and_then(|number| number.try_into().ok());
            *value = number.ok_or(TeacherError::Damaged)?;
        }
        if packed.is_empty() {
            Ok(())
        } else {
            Err(TeacherError::Damaged)
        }
    }
}

/// The file has each matrix by output, and evaluation wants them by input.
fn read_stack(rest: &mut &[u8], first: &mut [GroupWeights]) -> Result<TeacherStack, TeacherError> {
    let _tag: u32 = take(rest)?;
    let first_bias = take(rest)?;
    for output in 0..FIRST_OUTPUTS {
        for group in &mut *first {
            group[output] = take(rest)?;
        }
    }
    let second_bias = take(rest)?;
    let by_output: [[i8; 32]; 32] = take(rest)?;
    let second = std::array::from_fn(|input| by_output.map(|row| row[input].into()));
    Ok(TeacherStack {
        first_bias,
        second_bias,
        second,
        output_bias: take(rest)?,
        output: take(rest)?,
    })
}

fn take_bytes<'a>(rest: &mut &'a [u8], length: usize) -> Result<&'a [u8], TeacherError> {
    rest.split_off(..length).ok_or(TeacherError::Damaged)
}

fn take<T: Pod>(rest: &mut &[u8]) -> Result<T, TeacherError> {
    take_bytes(rest, size_of::<T>()).map(bytemuck::pod_read_unaligned)
}
