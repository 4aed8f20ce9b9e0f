//! The transposition table in a file, so that a long analysis can go on another day.
//!
//! A file is a [`HashFileHeader`], the table as it dumps itself, and a CRC-32 of both. Numbers are little-endian.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};
use std::path::Path;

use bytemuck::{Pod, Zeroable};

use super::{Engine, MAX_HASH_MEGABYTES, TableContents};
use crate::search::TranspositionTable;

const SIGNATURE: [u8; 8] = *b"VezirTT\0";
const VERSION: u32 = 1;
const CHECKSUM_BYTES: u64 = 4;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct HashFileHeader {
    signature: [u8; 8],
    version: u32,
    /// [`TranspositionTable::LAYOUT`].
    layout: u32,
    /// CRC-32 of the network's weights. Entries hold its evaluations, which another's would contradict.
    network: u32,
    megabytes: u32,
    /// 1 if a search with contempt has written to the table.
    has_contempt: u32,
}

/// Why a hash table was not saved or loaded. The file and the table are as they were.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum HashFileError {
    /// The system refused the file.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The file is of another kind, so it is neither read nor replaced.
    #[error("it is not a Vezir hash file")]
    OtherKind,
    /// The file's version, as that of the format and that of the table's layout.
    #[error("it has version {0}.{1}, and this build reads version {VERSION}.{layout}", layout = TranspositionTable::LAYOUT)]
    Version(u32, u32),
    /// The file's scores come from another network.
    #[error("it was saved with another network")]
    OtherNetwork,
    /// The checksum does not match.
    #[error("it is damaged or cut short")]
    Damaged,
    /// There is no room for a table of the file's size, in megabytes.
    #[error("its table needs {0} MB, which cannot be allocated")]
    Memory(usize),
    /// Saving was most likely a slip for loading, and would have wiped out the file's analysis.
    #[error("the hash table is empty, so there is nothing to save")]
    EmptyTable,
}

impl Engine {
    /// Writes the hash table to a file. An earlier hash file is replaced only once the new one is whole
    /// and on the disk, and a file of another kind never is.
    pub fn save_hash(&self, path: &Path) -> Result<(), HashFileError> {
        if !self.contents.is_filled {
            return Err(HashFileError::EmptyTable);
        }
        if path.try_exists()? && !(path.is_file() && path.metadata()?.len() == 0) {
            read_header(&mut open(path)?)?;
        }
        let header = HashFileHeader {
            signature: SIGNATURE,
            version: VERSION,
            layout: TranspositionTable::LAYOUT,
            network: self.network_checksum(),
            megabytes: self.table.megabytes() as u32,
            has_contempt: self.contents.has_contempt.into(),
        };
        Ok(replace(path, |file| {
            let mut out = BufWriter::new(Checksummed(file, crc32fast::Hasher::new()));
            out.write_all(bytemuck::bytes_of(&header))?;
            self.table.dump(&mut out)?;
            let Checksummed(file, checksum) =
                out.into_inner().map_err(io::IntoInnerError::into_error)?;
            file.write_all(&checksum.finalize().to_le_bytes())
        })?)
    }

    /// Reads what [`save_hash`](Self::save_hash) wrote. The table takes the size that it had then.
    pub fn load_hash(&mut self, path: &Path) -> Result<(), HashFileError> {
        let mut file = open(path)?;
        let header = read_header(&mut file)?;
        if (header.version, header.layout) != (VERSION, TranspositionTable::LAYOUT) {
            return Err(HashFileError::Version(header.version, header.layout));
        }
        // Reading the file twice needs no room for two tables, and a bad file still costs us nothing.
        verify(&mut file)?;
        let megabytes = header.megabytes as usize;
        if !(1..=MAX_HASH_MEGABYTES).contains(&megabytes) {
            return Err(HashFileError::Damaged);
        } else if header.network != self.network_checksum() {
            return Err(HashFileError::OtherNetwork);
        }
        file.seek(io::SeekFrom::Start(size_of::<HashFileHeader>() as u64))?;
        self.set_hash(megabytes)
            .map_err(|_| HashFileError::Memory(megabytes))?;
        self.table
            .restore(&mut BufReader::new(file))
            .inspect_err(|_| self.clear())?;
        self.contents = TableContents {
            is_filled: true,
            is_from_file: true,
            is_newly_loaded: true,
            has_contempt: header.has_contempt != 0,
        };
        Ok(())
    }

    fn network_checksum(&self) -> u32 {
        crc32fast::hash(&self.network.to_bytes())
    }
}

/// Opening a named pipe would wait for ever.
fn open(path: &Path) -> Result<File, HashFileError> {
    if path.metadata()?.is_file() {
        Ok(File::open(path)?)
    } else {
        Err(HashFileError::OtherKind)
    }
}

fn read_header(file: &mut File) -> Result<HashFileHeader, HashFileError> {
    let mut bytes = Vec::new();
    file.take(size_of::<HashFileHeader>() as u64)
        .read_to_end(&mut bytes)?;
    if !bytes.starts_with(&SIGNATURE) {
        return Err(HashFileError::OtherKind);
    }
    bytemuck::try_pod_read_unaligned(&bytes).map_err(|_| HashFileError::Damaged)
}

fn verify(file: &mut File) -> Result<(), HashFileError> {
    let covered = file.metadata()?.len().saturating_sub(CHECKSUM_BYTES);
    let mut found = Checksummed(io::sink(), crc32fast::Hasher::new());
    let mut stored = [0; CHECKSUM_BYTES as usize];
    file.rewind()?;
    io::copy(&mut file.take(covered), &mut found)?;
    file.read_exact(&mut stored)?;
    if found.1.finalize().to_le_bytes() == stored {
        Ok(())
    } else {
        Err(HashFileError::Damaged)
    }
}

#[cfg(not(target_family = "wasm"))]
fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut file = crate::files::replacement(path, crate::files::Readers::Usual)?;
    write(&mut file)?;
    file.commit()
}

#[cfg(target_family = "wasm")]
fn replace(_: &Path, _: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// A writer, and the checksum of all that went through it.
struct Checksummed<W>(W, crc32fast::Hasher);

impl<W: Write> Write for Checksummed<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0
            .write(bytes)
            .inspect(|&written| self.1.update(&bytes[..written]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

#[cfg(test)]
mod tests {
    use std::mem::offset_of;

    use super::*;
    use crate::chess::Game;
    use crate::engine::Limits;

    fn nodes_to_depth(engine: &mut Engine) -> u64 {
        engine
            .search(&Game::after("e4 e5"), &Limits::default().depth(9))
            .statistics
            .nodes
    }

    /// An engine with a small table that it has searched with, and the nodes that this took.
    fn used_engine() -> (Engine, u64) {
        let mut engine = Engine::new().unwrap();
        engine.set_hash(1).unwrap();
        let nodes = nodes_to_depth(&mut engine);
        (engine, nodes)
    }

    fn dump(engine: &Engine) -> Vec<u8> {
        let mut bytes = Vec::new();
        engine.table.dump(&mut bytes).unwrap();
        bytes
    }

    #[test]
    fn a_loaded_table_survives_a_new_game_until_it_has_been_searched_with() {
        let folder = tempfile::tempdir().unwrap();
        let (saver, fresh) = used_engine();
        let path = folder.path().join("analysis.hash");
        let mut loader = Engine::new().unwrap();
        saver.save_hash(&path).unwrap();
        loader.load_hash(&path).unwrap();
        loader.new_game();
        assert!(dump(&loader) == dump(&saver));
        assert_ne!(nodes_to_depth(&mut loader), fresh);
        loader.new_game();
        assert_eq!(nodes_to_depth(&mut loader), fresh);
    }

    #[test]
    fn a_wrong_file_is_refused_and_the_table_stays() {
        let folder = tempfile::tempdir().unwrap();
        let (mut engine, _) = used_engine();
        let path = folder.path().join("analysis.hash");
        engine.save_hash(&path).unwrap();
        let good = std::fs::read(&path).unwrap();
        let table = dump(&engine);
        let flipped = |at: usize| [&good[..at], &[good[at] ^ 2], &good[at + 1..]].concat();
        let mut load = |bytes: &[u8]| {
            std::fs::write(&path, bytes).unwrap();
            engine.load_hash(&path).unwrap_err()
        };
        assert!(matches!(load(&flipped(0)), HashFileError::OtherKind));
        assert!(matches!(
            load(&flipped(offset_of!(HashFileHeader, version))),
            HashFileError::Version(3, _)
        ));
        assert!(matches!(
            load(&flipped(offset_of!(HashFileHeader, layout))),
            HashFileError::Version(1, _)
        ));
        for damaged in [
            &flipped(5000),
            &flipped(offset_of!(HashFileHeader, megabytes)),
            &good[..5000],
            &good[..12],
        ] {
            assert!(matches!(load(damaged), HashFileError::Damaged));
        }
        let body = &flipped(offset_of!(HashFileHeader, network))[..good.len() - 4];
        assert!(matches!(
            load(&[body, &crc32fast::hash(body).to_le_bytes()].concat()),
            HashFileError::OtherNetwork
        ));
        assert!(dump(&engine) == table);
    }

    #[test]
    fn saving_replaces_only_a_hash_file_and_never_with_an_empty_table() {
        let folder = tempfile::tempdir().unwrap();
        let (mut engine, _) = used_engine();
        let games = folder.path().join("games.pgn");
        let hash = folder.path().join("analysis.hash");
        std::fs::write(&games, "1. e4 *").unwrap();
        for other in [&games, folder.path()] {
            assert!(matches!(
                engine.save_hash(other),
                Err(HashFileError::OtherKind)
            ));
        }
        assert_eq!(std::fs::read(&games).unwrap(), b"1. e4 *");
        (0..2).for_each(|_| engine.save_hash(&hash).unwrap());
        engine.clear();
        assert!(matches!(
            engine.save_hash(&hash),
            Err(HashFileError::EmptyTable)
        ));
    }
}
