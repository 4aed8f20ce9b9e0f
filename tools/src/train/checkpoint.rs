//! The trainer's whole state on disk.
//!
//! Format 3 is a signature, the version and the length of a JSON [`Preamble`] as little-endian `u32`s, that
//! preamble, the floats of [`Student::state`], and a CRC-32 of all that. Format 2 is the same, except
//! that it always has 16 king buckets, and does not say so.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use bytemuck::{cast_slice, cast_slice_mut};
use serde::{Deserialize, Serialize};
use vezir::network::Shape;

use super::checkpoint_1;
use super::student::Student;
use crate::files;
use crate::identity::Identity;

const SIGNATURE: &[u8; 8] = b"VezirChk";
const VERSION: u32 = 3;
/// More than the largest shape takes.
const MAX_BYTES: u64 = 256 << 20;

/// Unlike a network's file, it has the weights unrounded, and the optimiser's running means.
pub struct Checkpoint {
    pub student: Student,
    pub progress: RunProgress,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct RunProgress {
    /// Which run this is. Format 1 did not say.
    pub identity: Option<Identity>,
    /// The place in this run's schedule.
    pub step: u64,
    /// The steps of the runs that this one started from.
    pub earlier_steps: u64,
    /// The rows of `loss.csv`. They are kept here, so that the two files cannot disagree.
    pub log: String,
}

#[derive(Serialize, Deserialize)]
struct Preamble {
    #[serde(with = "ShapeFields")]
    shape: Shape,
    age: u64,
    progress: RunProgress,
}

/// The engine's crate need not know serde.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Shape")]
struct ShapeFields {
    width: usize,
    #[serde(default = "king_buckets_of_format_2")]
    king_buckets: usize,
    #[serde(rename = "threats")]
    tactics: bool,
    pawn_pairs: bool,
}

fn king_buckets_of_format_2() -> usize {
    16
}

#[derive(Debug, thiserror::Error)]
pub enum CheckpointError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is not a Vezir checkpoint")]
    Signature,
    #[error("it has format version {0}, and this build reads versions 1 to {VERSION}")]
    Version(u32),
    #[error("it is damaged or cut short")]
    Damaged,
}

impl Checkpoint {
    pub fn load(path: &Path) -> Result<Self, CheckpointError> {
        let mut file = Vec::new();
        File::open(path)?.take(MAX_BYTES).read_to_end(&mut file)?;
        let (version, rest) = file
            .strip_prefix(SIGNATURE)
            .and_then(split_word)
            .ok_or(CheckpointError::Signature)?;
        match version {
            1 => checkpoint_1::migrate(rest)?.ok_or(CheckpointError::Damaged),
            2..=VERSION => Self::read(&file),
            other => Err(CheckpointError::Version(other)),
        }
    }

    fn read(file: &[u8]) -> Result<Self, CheckpointError> {
        let (preamble, mut rest) = open_envelope(file).ok_or(CheckpointError::Damaged)?;
        let mut student = Student::zeroed(preamble.shape)?;
        student.age = preamble.age;
        for floats in student.state() {
            rest.read_exact(cast_slice_mut(floats))
                .map_err(|_| CheckpointError::Damaged)?;
        }
        if !rest.is_empty() {
            return Err(CheckpointError::Damaged);
        }
        Ok(Self {
            student,
            progress: preamble.progress,
        })
    }

    pub fn save(&mut self, path: &Path) -> anyhow::Result<()> {
        let Self { student, progress } = self;
        let preamble = Preamble {
            shape: student.shape,
            age: student.age,
            progress: progress.clone(),
        };
        let preamble = serde_json::to_vec(&preamble)?;
        let mut file = [
            SIGNATURE,
            cast_slice(&[VERSION, preamble.len() as u32]),
            &preamble,
        ]
        .concat();
        for floats in student.state() {
            file.extend_from_slice(cast_slice(floats));
        }
        file.extend(crc32fast::hash(&file).to_le_bytes());
        files::replace(path, &file)
    }
}

/// The preamble and the floats of a sound file.
fn open_envelope(file: &[u8]) -> Option<(Preamble, &[u8])> {
    let (body, checksum) = file.split_last_chunk()?;
    if crc32fast::hash(body) != u32::from_le_bytes(*checksum) {
        return None;
    }
    let (length, rest) = split_word(body.get(SIGNATURE.len() + size_of::<u32>()..)?)?;
    let (preamble, floats) = rest.split_at_checked(length as usize)?;
    let preamble: Preamble = serde_json::from_slice(preamble).ok()?;
    preamble.shape.validate().ok()?;
    Some((preamble, floats))
}

fn split_word(bytes: &[u8]) -> Option<(u32, &[u8])> {
    bytes
        .split_first_chunk()
        .map(|(word, rest)| (u32::from_le_bytes(*word), rest))
}
