//! Compressed files, unpacked as a stream.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use flate2::bufread::GzDecoder;
use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

use super::InputError;

pub type Stream<'a> = Box<dyn Read + 'a>;

/// The first bytes, and a stream that still starts with them: a pipe cannot be rewound.
pub fn peek(mut stream: Stream) -> io::Result<(Vec<u8>, Stream)> {
    let mut head = Vec::new();
    stream.by_ref().take(4).read_to_end(&mut head)?;
    Ok((head.clone(), Box::new(Cursor::new(head).chain(stream))))
}

/// Goes by the magic number rather than the file's name, which standard input lacks.
pub fn unpack(stream: Stream) -> io::Result<Stream> {
    let (head, stream) = peek(stream)?;
    let refuse = |extension| Err(InputError::Archive(extension).into());
    match head[..] {
        [0x1f, 0x8b, ..] => {
            let first = GzDecoder::new(BufReader::new(stream));
            Ok(Box::new(Unpacker("gz", GzipMembers(Some(first)))))
        }
        // The second is a skippable frame, with which a parallel compressor starts its files.
        [0x28, 0xb5, 0x2f, 0xfd] | [0x50..=0x5f, 0x2a, 0x4d, 0x18] => {
            let frames = ZstdFrames {
                source: BufReader::new(stream),
                frame: FrameDecoder::new(),
            };
            Ok(Box::new(Unpacker("zst", frames)))
        }
        [b'P', b'K', 3 | 5, 4 | 6] => refuse("zip"),
        [b'B', b'Z', b'h', b'1'..=b'9'] => refuse("bz2"),
        [0xfd, b'7', b'z', b'X'] => refuse("xz"),
        [b'7', b'z', 0xbc, 0xaf] => refuse("7z"),
        [b'R', b'a', b'r', b'!'] => refuse("rar"),
        _ => Ok(stream),
    }
}

/// A file extension and its decompressor. An error that names no other cause becomes [`InputError::Damaged`].
struct Unpacker<R>(&'static str, R);

impl<R: Read> Read for Unpacker<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Self(extension, decoder) = self;
        decoder.read(buffer).map_err(|error| {
            let is_ours = error
                .get_ref()
                .is_some_and(|cause| cause.is::<InputError>());
            if is_ours || error.raw_os_error().is_some() {
                error
            } else {
                InputError::Damaged(extension).into()
            }
        })
    }
}

/// Passes over the zeros that pad a file to a block's size, and says whether anything follows them.
fn skip_padding(source: &mut impl BufRead) -> io::Result<bool> {
    loop {
        let buffer = source.fill_buf()?;
        let zeros = buffer.iter().take_while(|&&byte| byte == 0).count();
        if zeros == 0 {
            return Ok(!buffer.is_empty());
        }
        source.consume(zeros);
    }
}

/// Every member of a gzip file; `None` after the last. The crate's own stream takes padding for damage.
struct GzipMembers<R>(Option<GzDecoder<R>>);

impl<R: BufRead> Read for GzipMembers<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            let count = member.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            let has_more = skip_padding(member.get_mut())?;
            let source = self.0.take().map(GzDecoder::into_inner);
            self.0 = source.filter(|_| has_more).map(GzDecoder::new);
        }
        Ok(0)
    }
}

/// Every frame of a Zstandard file. The crate's own stream would end, in silence, after the first.
struct ZstdFrames<R> {
    source: BufReader<R>,
    frame: FrameDecoder,
}

impl<R: Read> ZstdFrames<R> {
    fn start_frame(&mut self) -> io::Result<()> {
        match self.frame.reset(&mut self.source) {
            Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                length,
                ..
            })) => self.skip(length.into()),
            Err(FrameDecoderError::WindowSizeTooBig { requested, .. }) => {
                Err(InputError::WindowTooLarge(requested >> 20).into())
            }
            other => other.map_err(io::Error::other),
        }
    }

    fn skip(&mut self, bytes: u64) -> io::Result<()> {
        let skipped = io::copy(&mut self.source.by_ref().take(bytes), &mut io::sink())?;
        if skipped == bytes {
            Ok(())
        } else {
            Err(io::ErrorKind::UnexpectedEof.into())
        }
    }
}

impl<R: Read> Read for ZstdFrames<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // A block at a time, so that a small file which unpacks to gigabytes takes little memory.
        // The checksum can be compared only once all of a frame's text has been taken.
        while self.frame.can_collect() == 0 {
            let stored = self.frame.get_checksum_from_data();
            if !self.frame.is_finished() {
                let one_block = BlockDecodingStrategy::UptoBlocks(1);
                self.frame
                    .decode_blocks(&mut self.source, one_block)
                    .map_err(io::Error::other)?;
            } else if stored.is_some() && stored != self.frame.get_calculated_checksum() {
                return Err(io::ErrorKind::InvalidData.into());
            } else if skip_padding(&mut self.source)? {
                self.start_frame()?;
            } else {
                return Ok(0);
            }
        }
        self.frame.read(buffer)
    }
}
