//! The network's shape, inputs and file format: all that the engine and the trainer must agree on.
//!
//! Each side sees the board from its own king. Every piece switches on one input, whose weights are
//! summed into that side's accumulator of `WIDTH` numbers. The two halves of an accumulator are
//! clipped and multiplied in pairs, and a small head, chosen by the number of men, turns the
//! products of both sides into a score.

use std::mem::offset_of;

use bytemuck::{Pod, Zeroable};

pub use super::widening::Widener;
use crate::chess::{Color, Piece, Square};

pub const KING_ZONES: usize = 16;
pub const ZONE_INPUTS: usize = 12 * 64;
pub const INPUTS: usize = KING_ZONES * ZONE_INPUTS;
pub const WIDTH: usize = 768;
pub const HEADS: usize = 8;
/// The head's first layer. Each output goes on both clipped and squared.
pub const FIRST: usize = 16;
pub const SECOND: usize = 32;

/// Accumulator entries, and their products, count in 128ths and are clipped just short of one.
pub const ACTIVATION_BITS: u32 = 7;
pub const ACTIVATION_MAX: i16 = (1 << ACTIVATION_BITS) - 1;
/// The head's first weights count in 64ths.
pub const FIRST_WEIGHT_ONE: f32 = 64.0;

/// Which weights a side uses, by where its king stands once mirrored onto files a to d.
/// In a network of eight zones, zones `n` and `n + 8` are one.
#[rustfmt::skip]
const ZONE_OF: [u8; 32] = [
     0,  8,  1,  9,
     2, 10,  3, 11,
     4,  4,  5,  5,
    12, 12, 13, 13,
     6,  6,  7,  7,
    14, 14, 15, 15,
    14, 14, 15, 15,
    14, 14, 15, 15,
];

/// How one side sees the board: itself at the bottom, its king on the left half.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct View {
    color: Color,
    /// Exclusive-or with this flips and mirrors a square.
    flip: u8,
    zone: u8,
}

impl View {
    pub(crate) const COUNT: usize = 2 * 2 * KING_ZONES;

    #[inline(always)]
    pub fn new(color: Color, king: Square) -> Self {
        let flip = (56 * color as u8) ^ if king.file() >= 4 { 7 } else { 0 };
        let king = Square::new(king.index() as u8 ^ flip);
        Self { color, flip, zone: ZONE_OF[usize::from(king.rank() * 4 + king.file() % 4)] }
    }

    #[inline(always)]
    pub fn input(self, (piece, square): (Piece, Square)) -> usize {
        usize::from(self.zone) % KING_ZONES * ZONE_INPUTS
            + (piece.index() ^ self.color.index()) * 64
            + (square.index() ^ usize::from(self.flip & 63))
    }

    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        usize::from(self.zone) * 4 + self.color.index() * 2 + usize::from(self.flip & 1)
    }
}

/// The head for a board with this many men, kings included.
#[inline(always)]
pub fn head_index(men: usize) -> usize {
    (men - 1) / 4 % HEADS
}

/// The whole network, laid out as in its file, little-endian.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Weights {
    pub inputs: [[i8; WIDTH]; INPUTS],
    pub bias: [i16; WIDTH],
    pub heads: [Head; HEADS],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Head {
    /// Indexed by group of four products, output, and product within the group: the order in which
    /// dot-product instructions consume them.
    pub first: [[[i8; 4]; FIRST]; WIDTH / 4],
    pub first_bias: [f32; FIRST],
    pub second: [[f32; SECOND]; 2 * FIRST],
    pub second_bias: [f32; SECOND],
    /// From the second layer to the score.
    pub output: [f32; SECOND],
    /// From the first layer, unclipped, straight to the score.
    pub shortcut: [f32; FIRST],
}

const _: () = assert!(cfg!(target_endian = "little"), "the network file is read in place");

const SIGNATURE: &[u8; 8] = b"VezirNet";
const VERSION: u32 = 1;
const SHAPE: [u32; 5] = [KING_ZONES as u32, WIDTH as u32, HEADS as u32, FIRST as u32, SECOND as u32];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    signature: [u8; 8],
    version: u32,
    shape: [u32; 5],
    /// CRC-32 of the weights.
    checksum: u32,
    /// Zeros, up to a cache line.
    reserved: [u32; 7],
}

pub const FILE_BYTES: usize = size_of::<Header>() + size_of::<Weights>();

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum FormatError {
    #[error("it is not a Vezir network")]
    Signature,
    #[error("it has format version {0}, and this build reads version {VERSION}")]
    Version(u32),
    #[error(
        "it has the shape {0:?}, and this build needs {SHAPE:?}, which may be narrower or have half the zones"
    )]
    Shape([u32; 5]),
    #[error("it is not as long as its shape requires")]
    Length,
    #[error("it is damaged: the checksum does not match")]
    Checksum,
}

impl Weights {
    pub fn to_file(&self) -> Vec<u8> {
        let weights = bytemuck::bytes_of(self);
        let checksum = crc32fast::hash(weights);
        let header =
            Header { signature: *SIGNATURE, version: VERSION, shape: SHAPE, checksum, reserved: [0; 7] };
        [bytemuck::bytes_of(&header), weights].concat()
    }

    /// Checks a network file, and reads it into zeroed weights. A smaller network scores as it always did.
    pub fn read(&mut self, file: &[u8]) -> Result<(), FormatError> {
        let (header, weights) = file.split_at_checked(size_of::<Header>()).ok_or(FormatError::Signature)?;
        let header: Header = bytemuck::pod_read_unaligned(header);
        if header.signature != *SIGNATURE {
            return Err(FormatError::Signature);
        } else if header.version != VERSION {
            return Err(FormatError::Version(header.version));
        }
        let [zones, width, heads, first, second] = header.shape;
        let mut widener = Widener::new(weights, zones as usize, width as usize)
            .filter(|_| [heads, first, second] == SHAPE[2..])
            .ok_or(FormatError::Shape(header.shape))?;
        widener.spread(&mut self.inputs, Widener::widen);
        widener.widen(&mut self.bias);
        for head in &mut self.heads {
            widener.widen(&mut head.first);
            widener.copy(&mut bytemuck::bytes_of_mut(head)[offset_of!(Head, first_bias)..]);
        }
        if !widener.fitted() {
            Err(FormatError::Length)
        } else if header.checksum != crc32fast::hash(weights) {
            Err(FormatError::Checksum)
        } else {
            Ok(())
        }
    }
}
