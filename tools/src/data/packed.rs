//! The training data file: a header, then positions of 26 bytes in shuffled order.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use bytemuck::{Pod, Zeroable};
use vezir::chess::{Bitboard, Color, Piece, Position, Square};
use vezir::network::Placement;

/// A signature, then the format version as a little-endian `u32`.
pub const HEADER: &[u8; 12] = b"VezirDat\x01\0\0\0";

#[derive(Debug, thiserror::Error)]
#[error("the training data holds a damaged position")]
pub struct DamagedPosition;

/// A labelled position, turned so that White is to move.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PackedPosition {
    occupied: [u8; 8],
    /// Four bits for each occupied square, lowest first: the index of its `Piece`.
    pieces: [u8; 16],
    /// For the side to move, in the units of the engine's evaluation.
    score: [u8; 2],
}

impl PackedPosition {
    /// The network sees a position from the side to move, so turning the board loses nothing.
    pub fn new(position: &Position, score: i16) -> Self {
        let turn = position.side().index();
        let occupied = position.occupied().0;
        let occupied = if position.side() == Color::Black {
            occupied.swap_bytes()
        } else {
            occupied
        };
        let mut pieces = 0u128;
        for (place, square) in Bitboard(occupied).into_iter().enumerate() {
            let piece = position
                .piece_at(Square::new((square.index() ^ (56 * turn)) as u8))
                .expect("occupied");
            pieces |= ((piece.index() ^ turn) as u128) << (4 * place);
        }
        Self {
            occupied: occupied.to_le_bytes(),
            pieces: pieces.to_le_bytes(),
            score: score.to_le_bytes(),
        }
    }

    pub fn score(&self) -> i16 {
        i16::from_le_bytes(self.score)
    }

    /// The file has no checksum, so this refuses whatever would break the features' numbering.
    #[inline(always)]
    pub fn unpack(&self) -> Result<Placement, DamagedPosition> {
        const BACK_RANKS: u64 = 0xff00_0000_0000_00ff;
        let occupied = Bitboard(u64::from_le_bytes(self.occupied));
        let mut pieces = u128::from_le_bytes(self.pieces);
        let mut board = Placement::EMPTY;
        for square in occupied {
            let piece = Piece::ALL.get(pieces as usize & 15);
            board.put((*piece.ok_or(DamagedPosition)?, square));
            pieces >>= 4;
        }
        let pawns = board.pieces(Piece::WhitePawn) | board.pieces(Piece::BlackPawn);
        let kings = [
            board.pieces(Piece::WhiteKing).len(),
            board.pieces(Piece::BlackKing).len(),
        ];
        let sound = occupied.len() <= 32 && kings == [1, 1] && pawns.0 & BACK_RANKS == 0;
        if sound {
            Ok(board)
        } else {
            Err(DamagedPosition)
        }
    }
}

pub struct DataFile {
    file: File,
    pub name: String,
    pub positions: u64,
}

impl DataFile {
    pub fn open(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let mut file = File::open(path).with_context(|| format!("cannot read {name}"))?;
        let mut header = [0; HEADER.len()];
        let is_data = file.read_exact(&mut header).is_ok() && header[..8] == HEADER[..8];
        ensure!(is_data, "{name} is not Vezir training data");
        ensure!(
            header == *HEADER,
            "{name} has format version {}, and this build reads version 1",
            header[8]
        );
        // A copy that was cut short can have part of one at the end; the whole ones are good.
        let positions =
            (file.metadata()?.len() - HEADER.len() as u64) / size_of::<PackedPosition>() as u64;
        Ok(Self {
            file,
            name,
            positions,
        })
    }

    pub fn read(&mut self, first: u64, positions: &mut [PackedPosition]) -> Result<()> {
        let offset = HEADER.len() as u64 + first * size_of::<PackedPosition>() as u64;
        self.file.seek(SeekFrom::Start(offset))?;
        self.file
            .read_exact(bytemuck::cast_slice_mut(positions))
            .with_context(|| format!("cannot read {}", self.name))
    }
}
