//! The network's file: a [`FileHeader`], then the weights, all little-endian.
//!
//! | | Formats 2 and 3 | Format 1 |
//! |---|---|---|
//! | Piece rows | for each piece and square: a base row, then each king bucket's difference from it | in the features' order |
//! | Other rows | in the features' order | none |
//! | Bias | 16-bit | the same |
//! | For each output bucket | the first layer's bytes, then the [`LayerStack`] | the same |
//!
//! Formats 1 and 2 have 16 king buckets. Format 3 is format 2 with any other number. Format 1 is only read.
//!
//! A file is not compressed, since inflating it would take longer than all the rest of start-up. But the
//! differences are small numbers, so the gzip that packs a crate or a release makes it a sixth smaller.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use bytemuck::{Pod, Zeroable, bytes_of, cast_slice, cast_slice_mut};

use super::Network;
use super::features::PIECE_SQUARES;
use super::kernels::FIRST_OUTPUTS;
use super::king_buckets::MAX_KING_BUCKETS;
use super::layer_stack::{LayerStack, OUTPUT_BUCKETS, SECOND_OUTPUTS};
use super::shape::{Shape, ShapeError};

const _: () = assert!(
    cfg!(target_endian = "little"),
    "the weights are copied as they are"
);

/// The build script chooses the file.
static EMBEDDED: &[u8] = include_bytes!(env!("VEZIR_NETWORK"));

const SIGNATURE: [u8; 8] = *b"VezirNet";
const VERSION: u32 = 3;

/// The first 64 bytes of every format.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct FileHeader {
    signature: [u8; 8],
    version: u32,
    king_buckets: u32,
    width: u32,
    output_buckets: u32,
    first_outputs: u32,
    second_outputs: u32,
    /// CRC-32. Format 1's covers the weights. Later ones' cover the header too, with a zero here.
    checksum: u32,
    /// 1 for tactical features, 2 for pawn pairs.
    parts: u32,
    /// Zeros, up to a cache line.
    reserved: [u32; 6],
}

/// Why a network cannot be loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum NetworkError {
    /// The file cannot be read, or there is no memory for its weights.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The file is of another kind.
    #[error("it is not a Vezir network")]
    Signature,
    /// The file is in a later format than this build knows.
    #[error("it has format version {0}, and this build reads versions 1 to {VERSION}")]
    Version(u32),
    /// Its numbers of king buckets, of output buckets and of the dense layers' outputs do not fit its format.
    #[error(
        "its king buckets, output buckets and dense layers number {0:?}, which its format does not allow"
    )]
    Architecture([u32; 4]),
    /// The header names features that its format does not have.
    #[error("it has parts that its format does not know")]
    Parts,
    /// It has a width or a number of king buckets that the engine cannot run.
    #[error(transparent)]
    Shape(#[from] ShapeError),
    /// The file is cut short, or goes on past its weights.
    #[error("it is not as long as its shape requires")]
    Length,
    /// The file has changed since it was written.
    #[error("it is damaged: the checksum does not match")]
    Checksum,
}

impl FileHeader {
    fn new(shape: Shape) -> Self {
        Self {
            signature: SIGNATURE,
            version: if shape.king_buckets == MAX_KING_BUCKETS {
                2
            } else {
                3
            },
            king_buckets: shape.king_buckets as u32,
            width: shape.width as u32,
            output_buckets: OUTPUT_BUCKETS as u32,
            first_outputs: FIRST_OUTPUTS as u32,
            second_outputs: SECOND_OUTPUTS as u32,
            parts: u32::from(shape.tactics) | u32::from(shape.pawn_pairs) << 1,
            ..Self::zeroed()
        }
    }

    fn counts(&self) -> [u32; 4] {
        [
            self.king_buckets,
            self.output_buckets,
            self.first_outputs,
            self.second_outputs,
        ]
    }

    /// The checks go from the most basic, so that the message names the real cause.
    fn shape(&self) -> Result<Shape, NetworkError> {
        let width = self.width as usize;
        let shape = Shape {
            width,
            king_buckets: if self.version < 3 {
                MAX_KING_BUCKETS
            } else {
                self.king_buckets as usize
            },
            tactics: self.parts & 1 != 0,
            pawn_pairs: self.parts & 2 != 0,
        };
        if self.signature != SIGNATURE {
            Err(NetworkError::Signature)
        } else if !(1..=VERSION).contains(&self.version) {
            Err(NetworkError::Version(self.version))
        } else if self.counts() != Self::new(shape).counts() {
            Err(NetworkError::Architecture(self.counts()))
        } else if self.parts > 3 || (self.version == 1 && shape != Shape::plain(width)) {
            Err(NetworkError::Parts)
        } else {
            Ok(shape.validate()?)
        }
    }

    fn checksum_with(self, weights: &[u8]) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        if self.version > 1 {
            hasher.update(bytes_of(&Self {
                checksum: 0,
                ..self
            }));
        }
        hasher.update(weights);
        hasher.finalize()
    }
}

/// The length of a file after its header.
fn weight_bytes(version: u32, shape: Shape) -> usize {
    let bases = if version == 1 { 0 } else { PIECE_SQUARES };
    let rows = bases + shape.features() + size_of::<i16>();
    rows * shape.width + OUTPUT_BUCKETS * (FIRST_OUTPUTS * shape.width + size_of::<LayerStack>())
}

/// The weights that are still to be read. Their length has been checked.
struct Unread<'a>(&'a [u8]);

impl<'a> Unread<'a> {
    fn take(&mut self, length: usize) -> &'a [u8] {
        self.0.split_off(..length).expect("the length was checked")
    }

    fn fill(&mut self, values: &mut [impl Pod]) {
        let bytes: &mut [u8] = cast_slice_mut(values);
        bytes.copy_from_slice(self.take(bytes.len()));
    }
}

impl Network {
    /// The network that the program was built with.
    pub fn embedded() -> Result<Self, NetworkError> {
        Self::from_bytes(EMBEDDED)
    }

    /// Reads no more than a network can be long, whatever the path names.
    pub fn open(path: &Path) -> Result<Self, NetworkError> {
        let longest = size_of::<FileHeader>() + weight_bytes(VERSION, Shape::LARGEST);
        let mut bytes = Vec::new();
        File::open(path)?
            .take(longest as u64 + 1)
            .read_to_end(&mut bytes)?;
        Self::from_bytes(&bytes)
    }

    /// Checks the whole file before it takes any memory for the weights.
    pub fn from_bytes(file: &[u8]) -> Result<Self, NetworkError> {
        let (header, weights) = file
            .split_at_checked(size_of::<FileHeader>())
            .ok_or(NetworkError::Signature)?;
        let header: FileHeader = bytemuck::pod_read_unaligned(header);
        let shape = header.shape()?;
        if weights.len() != weight_bytes(header.version, shape) {
            return Err(NetworkError::Length);
        } else if header.checksum != header.checksum_with(weights) {
            return Err(NetworkError::Checksum);
        }
        let mut network = Self::blank(shape)?;
        let mut unread = Unread(weights);
        let mut plain_rows = 0..shape.features();
        if header.version > 1 {
            network.read_piece_rows(&mut unread);
            plain_rows.start = shape.piece_features();
        }
        for feature in plain_rows {
            network.set_row(feature, cast_slice(unread.take(shape.width)));
        }
        unread.fill(network.bias_mut());
        for bucket in 0..OUTPUT_BUCKETS {
            unread.fill(network.first_weights_mut(bucket));
            unread.fill(&mut network.stacks[bucket..=bucket]);
        }
        Ok(network)
    }

    fn read_piece_rows(&mut self, unread: &mut Unread) {
        let shape = self.shape();
        let mut row = vec![0; shape.width];
        for piece_square in 0..PIECE_SQUARES {
            let base = unread.take(shape.width);
            for feature in in_each_king_bucket(shape, piece_square) {
                let parts = base.iter().zip(unread.take(shape.width));
                for (weight, (base, &difference)) in row.iter_mut().zip(parts) {
                    *weight = base.wrapping_add(difference).cast_signed();
                }
                self.set_row(feature, &row);
            }
        }
    }

    /// The network as a file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let shape = self.shape();
        let mut weights = Vec::new();
        for piece_square in 0..PIECE_SQUARES {
            let rows: Vec<Vec<i8>> = in_each_king_bucket(shape, piece_square)
                .map(|feature| self.row(feature))
                .collect();
            let base = base_row(&rows);
            weights.extend(cast_slice::<_, u8>(&base));
            // A difference may not fit a byte. It wraps, and wraps back when it is read.
            for row in rows {
                let parts = row.iter().zip(&base);
                weights.extend(parts.map(|(weight, &base)| weight.wrapping_sub(base) as u8));
            }
        }
        for feature in shape.piece_features()..shape.features() {
            weights.extend(cast_slice::<_, u8>(&self.row(feature)));
        }
        weights.extend(cast_slice::<_, u8>(self.bias()));
        for (bucket, stack) in self.stacks.iter().enumerate() {
            weights.extend(cast_slice::<_, u8>(self.first_weights(bucket)));
            weights.extend(bytes_of(stack));
        }
        seal(shape, &weights)
    }

    /// A network whose file repeats `pattern` where the weights are, and that file.
    #[cfg(any(test, fuzzing))]
    pub(super) fn patterned(shape: Shape, pattern: &[u8]) -> (Self, Vec<u8>) {
        let mut weights = pattern.repeat(weight_bytes(VERSION, shape).div_ceil(pattern.len()));
        weights.truncate(weight_bytes(VERSION, shape));
        let file = seal(shape, &weights);
        (Self::from_bytes(&file).expect("the file is whole"), file)
    }
}

/// Puts the header before the weights.
fn seal(shape: Shape, weights: &[u8]) -> Vec<u8> {
    let header = FileHeader::new(shape);
    [
        bytes_of(&FileHeader {
            checksum: header.checksum_with(weights),
            ..header
        }),
        weights,
    ]
    .concat()
}

fn in_each_king_bucket(shape: Shape, piece_square: usize) -> impl Iterator<Item = usize> {
    (piece_square..shape.piece_features()).step_by(PIECE_SQUARES)
}

/// The mean leaves the smallest differences, but takes a row of its own. With few rows, the first is
/// cheaper: its own differences are all zero, and pack to nothing.
fn base_row(rows: &[Vec<i8>]) -> Vec<i8> {
    if rows.len() <= 4 {
        return rows[0].clone();
    }
    let mean = |column: usize| {
        let sum: f32 = rows.iter().map(|row| f32::from(row[column])).sum();
        (sum / rows.len() as f32).round() as i8
    };
    (0..rows[0].len()).map(mean).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::{Game, Position};
    use crate::eval::{Evaluator, Score};

    fn score(network: &Network, position: &Position) -> Score {
        Evaluator::new(network).restart(network, position)
    }

    /// The files are written out here, so that no change to any format can pass unnoticed.
    #[test]
    fn every_format_loads_in_its_own_shape_and_gives_the_score_worked_out_by_hand() {
        // Width 256, with one live pair of columns, the last: 127 and 255. They are 64, and 32 + 2 for each piece.
        let mut row = [0; 256];
        let mut bias = [0i16; 256];
        row[255] = 2;
        bias[127] = 64;
        bias[255] = 32;
        // That product counts 1 for the side to move and 2 for the other, in output 0.
        let mut first = [0; 256 * 16];
        first[31 * 64 + 3] = 1;
        first[63 * 64 + 3] = 2;
        // Its skip connection undoes the scale.
        let mut floats = [0f32; 16 + 32 * 32 + 32 + 32 + 16];
        floats[16 + 32 * 32 + 32 + 32] = 8192.0;
        let base_and_differences = |buckets: usize| [&row[..], &vec![0; buckets * 256]].concat();

        for (version, buckets, rows) in [
            (1, 16, row.repeat(16 * 768)),
            (2, 16, base_and_differences(16).repeat(768)),
            (3, 2, base_and_differences(2).repeat(768)),
        ] {
            let weights = [
                &rows,
                bytes_of(&bias),
                &[&first, cast_slice(&floats)].concat().repeat(8),
            ]
            .concat();
            let file = |checksum| {
                let header = [
                    version, buckets, 256, 8, 16, 32, checksum, 0, 0, 0, 0, 0, 0, 0,
                ];
                [
                    b"VezirNet",
                    header.map(u32::to_le_bytes).as_flattened(),
                    &weights,
                ]
                .concat()
            };
            let checksum = if version == 1 {
                crc32fast::hash(&weights)
            } else {
                crc32fast::hash(&file(0))
            };
            let network = Network::from_bytes(&file(checksum)).unwrap();
            assert_eq!(
                score(&network, &Position::start()),
                Score::estimate(3 * 64 * (32 + 2 * 32) / 128)
            );
        }
    }

    #[test]
    #[ignore = "needs nets/vezir.nnue from b6cf11c, named by VEZIR_RELEASED_NETWORK"]
    fn the_released_network_gives_the_scores_that_its_own_engine_gave() {
        let network =
            Network::open(Path::new(&std::env::var("VEZIR_RELEASED_NETWORK").unwrap())).unwrap();
        for (fen, expected) in [
            (
                "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
                31,
            ),
            (
                "2kr3r/ppq2ppp/2n1pn2/3p4/3P4/2N1BN2/PP1Q1PPP/R4RK1 b - - 0 1",
                -678,
            ),
            (
                "r4rk1/1b3ppp/p3p3/1p6/4P3/1B3P2/PPP3PP/1K1R3R w - - 0 1",
                300,
            ),
            ("3r2k1/5pp1/1n5p/p7/P7/4BP2/4K1PP/2R5 b - - 0 1", -105),
            ("8/1p3k2/p4np1/8/1K6/2P2B2/P5P1/8 w - - 0 1", 199),
            ("8/8/4K3/3P4/8/k7/7r/2R5 b - - 0 1", -557),
        ] {
            assert_eq!(
                score(&network, Game::at(fen).position()).value(),
                expected,
                "{fen}"
            );
        }
    }

    #[test]
    fn the_embedded_network_survives_writing_and_fits_a_crate() {
        let network = Network::embedded().unwrap();
        let again = Network::from_bytes(&network.to_bytes()).unwrap();
        assert!(
            (0..network.shape().features())
                .all(|feature| again.row(feature) == network.row(feature))
        );
        for position in (0..20).map(|number| Position::chess960(number, 47 * number)) {
            assert_eq!(score(&again, &position), score(&network, &position));
        }
        // crates.io takes 10 MB, and the source needs some of them.
        let mut packed = flate2::read::DeflateEncoder::new(EMBEDDED, flate2::Compression::best());
        assert!(io::copy(&mut packed, &mut io::sink()).unwrap() < 9_500_000);
    }

    #[test]
    fn each_kind_of_damage_is_named() {
        let whole = Network::patterned(
            Shape {
                width: 128,
                ..Shape::LARGEST
            },
            b"weights",
        )
        .1;
        let refusal = |change: &dyn Fn(&mut Vec<u8>)| {
            let mut file = whole.clone();
            change(&mut file);
            Network::from_bytes(&file).err().unwrap()
        };
        assert!(matches!(
            refusal(&|file| file.truncate(10)),
            NetworkError::Signature
        ));
        assert!(matches!(
            refusal(&|file| file[8] = 9),
            NetworkError::Version(9)
        ));
        assert!(matches!(refusal(&|file| file[8] = 1), NetworkError::Parts));
        let with_king_buckets = |version, count| {
            refusal(&|file| {
                file[8] = version;
                file[12] = count;
            })
        };
        for count in [0, 3, 32] {
            assert!(matches!(
                with_king_buckets(3, count),
                NetworkError::Shape(ShapeError::KingBuckets(_))
            ));
        }
        assert!(matches!(
            with_king_buckets(2, 8),
            NetworkError::Architecture([8, 8, 16, 32])
        ));
        for width in [0u32, 500, 1024 + 128, u32::MAX] {
            let refusal = refusal(&|file| file[16..20].copy_from_slice(&width.to_le_bytes()));
            assert!(
                matches!(refusal, NetworkError::Shape(ShapeError::Width(_))),
                "{width}"
            );
        }
        assert!(matches!(
            refusal(&|file| file[24] = 48),
            NetworkError::Architecture([16, 8, 48, 32])
        ));
        assert!(matches!(refusal(&|file| file[36] = 7), NetworkError::Parts));
        assert!(matches!(
            refusal(&|file| file.push(0)),
            NetworkError::Length
        ));
        assert!(matches!(
            refusal(&|file| file.truncate(5000)),
            NetworkError::Length
        ));
        assert!(matches!(
            refusal(&|file| file[5000] ^= 1),
            NetworkError::Checksum
        ));
        // The checksum covers the header too.
        assert!(matches!(
            refusal(&|file| file[40] = 1),
            NetworkError::Checksum
        ));
    }
}
