//! The lines of a user's file. Every reader of games and positions gets its text here.
//!
//! Bytes are unpacked, cut into lines, then decoded, all as a stream. So memory does not grow with
//! the file, and the limits on size apply to the unpacked text.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
pub use encoding_rs::Encoding;
use encoding_rs::UTF_8;
use encoding_rs_io::DecodeReaderBytesBuilder;
use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

use super::{Epd, EpdReader, InputError};
use crate::chess::Variant;
use crate::text::Lines;

/// How much text the detector sees before a line is decoded. One name alone often fits several encodings.
const SAMPLE_BYTES: usize = 1 << 20;

type Stream<'a> = Box<dyn Read + 'a>;

/// The [`lines`] of a file.
pub fn open(path: &Path) -> io::Result<DecodedLines<'static>> {
    File::open(path).map(lines)
}

/// The lines of a plain, gzip or Zstandard file, in whatever encoding it seems to have.
pub fn lines<'a>(file: impl Read + 'a) -> DecodedLines<'a> {
    lines_in(file, None)
}

/// As [`lines`], for an encoding that may be known. A BOM overrules it, as in a browser.
pub fn lines_in<'a>(file: impl Read + 'a, encoding: Option<&'static Encoding>) -> DecodedLines<'a> {
    let mut ahead = VecDeque::new();
    let opened = unpack(Box::new(file)).and_then(|stream| with_ascii_newlines(stream, encoding));
    // A file that is refused whole has one line, which is the error. So callers need only one check.
    let (stream, known) = opened.unwrap_or_else(|error| {
        ahead.push_back(Err(error));
        (Box::new(io::empty()), None)
    });
    let detector = Box::new(EncodingDetector::new(Iso2022JpDetection::Deny));
    DecodedLines {
        lines: Lines::new(stream),
        ahead,
        known,
        detector,
        guess: UTF_8,
    }
}

impl Epd {
    /// Each record of a file with its line number, or what is wrong with that line.
    pub fn read<'a>(file: impl Read + 'a, variant: Variant) -> EpdReader<DecodedLines<'a>> {
        EpdReader::new(lines(file), variant)
    }
}

/// Lines without their endings. Each error holds an [`InputError`], or comes from the system.
pub struct DecodedLines<'a> {
    lines: Lines<Stream<'a>>,
    /// Lines that the detector has seen already.
    ahead: VecDeque<io::Result<Vec<u8>>>,
    /// From a BOM or from the user. Then the detector is never asked.
    known: Option<&'static Encoding>,
    /// It keeps its evidence from one sample to the next, so the guess only gets better.
    detector: Box<EncodingDetector>,
    guess: &'static Encoding,
}

impl DecodedLines<'_> {
    /// The name of the encoding, if it was guessed and may be wrong. Valid UTF-8 is hardly ever chance.
    pub fn guessed_encoding(&self) -> Option<&'static str> {
        (self.guess != UTF_8).then(|| self.guess.name())
    }

    /// Shows the detector `line`, and those after it.
    fn sample(&mut self, line: Vec<u8>) {
        let mut next = Some(Ok(line));
        let mut bytes = 0;
        while let Some(line) = next {
            // Lines in ASCII are no evidence, and the detector is slow.
            if let Some(line) = line.as_ref().ok().filter(|line| !line.is_ascii()) {
                self.detector.feed(line, false);
                self.detector.feed(b"\n", false);
            }
            bytes += line.as_ref().map_or(SAMPLE_BYTES, |line| line.len() + 1);
            self.ahead.push_back(line);
            next = if bytes < SAMPLE_BYTES {
                self.lines.next_bytes().transpose()
            } else {
                None
            };
        }
        self.guess = self.detector.guess(None, Utf8Detection::Allow);
    }

    fn decode(&self, line: &[u8]) -> io::Result<String> {
        // On any line, since joining files leaves BOMs in the middle.
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
        let encoding = self.known.unwrap_or(self.guess);
        let text = encoding.decode_without_bom_handling_and_without_replacement(line);
        Ok(text
            .ok_or(InputError::NotInEncoding(encoding.name()))?
            .into_owned())
    }
}

impl Iterator for DecodedLines<'_> {
    type Item = io::Result<String>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.ahead.is_empty() {
            match self.lines.next_bytes().transpose()? {
                // ASCII reads the same in every encoding, so until something else comes no guess is needed.
                Ok(line) if self.known.is_none() && !line.is_ascii() => self.sample(line),
                line => self.ahead.push_back(line),
            }
        }
        Some(self.ahead.pop_front()?.and_then(|line| self.decode(&line)))
    }
}

/// The first bytes, and a stream that still starts with them: a pipe cannot be rewound.
fn peek(mut stream: Stream) -> io::Result<(Vec<u8>, Stream)> {
    let mut head = Vec::new();
    stream.by_ref().take(4).read_to_end(&mut head)?;
    Ok((head.clone(), Box::new(Cursor::new(head).chain(stream))))
}

/// Goes by the magic number rather than the file's name, which standard input lacks.
fn unpack(stream: Stream) -> io::Result<Stream> {
    let (head, stream) = peek(stream)?;
    let refuse = |extension| Err(InputError::Archive(extension).into());
    match head[..] {
        [0x1f, 0x8b, ..] => Ok(Box::new(Unpacker(
            "gz",
            flate2::read::MultiGzDecoder::new(stream),
        ))),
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

/// A stream that can be cut at newline bytes, and its encoding if that is known. UTF-16 cannot be
/// cut so, and is turned into UTF-8 first.
fn with_ascii_newlines<'a>(
    stream: Stream<'a>,
    given: Option<&'static Encoding>,
) -> io::Result<(Stream<'a>, Option<&'static Encoding>)> {
    let (head, stream) = peek(stream)?;
    match Encoding::for_bom(&head)
        .map(|(encoding, _)| encoding)
        .or(given)
    {
        Some(wide) if !wide.is_ascii_compatible() => Ok((
            Box::new(
                DecodeReaderBytesBuilder::new()
                    .encoding(Some(wide))
                    .build(stream),
            ),
            Some(UTF_8),
        )),
        // Read as bytes, UTF-16 would pass for prose with no game in it, and hide the cause.
        None if head.contains(&0) => Err(InputError::ZeroBytes.into()),
        known => Ok((stream, known)),
    }
}

/// A decompressor whose complaints all become [`InputError::Damaged`].
struct Unpacker<R>(&'static str, R);

impl<R: Read> Read for Unpacker<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1
            .read(buffer)
            .map_err(|error| match error.raw_os_error() {
                Some(_) => error,
                None => InputError::Damaged(self.0).into(),
            })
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
            })) => {
                let skipped = io::copy(
                    &mut self.source.by_ref().take(length.into()),
                    &mut io::sink(),
                )?;
                if skipped == u64::from(length) {
                    Ok(())
                } else {
                    Err(io::ErrorKind::UnexpectedEof.into())
                }
            }
            other => other.map_err(io::Error::other),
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
            } else if self.source.fill_buf()?.is_empty() {
                return Ok(0);
            } else {
                self.start_frame()?;
            }
        }
        self.frame.read(buffer)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use ruzstd::encoding::{CompressionLevel, compress_to_vec};

    use super::*;

    fn read(bytes: &[u8], encoding: Option<&'static Encoding>) -> Result<String, InputError> {
        Ok(lines_in(bytes, encoding)
            .collect::<io::Result<Vec<_>>>()?
            .join("\n"))
    }

    fn gzip(text: &[u8]) -> Vec<u8> {
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        encoder.write_all(text).unwrap();
        encoder.finish().unwrap()
    }

    fn zstd(text: &[u8]) -> Vec<u8> {
        compress_to_vec(text, CompressionLevel::Fastest)
    }

    #[test]
    fn names_survive_each_windows_encoding_however_late_they_come() {
        for (label, white, black) in [
            ("windows-1254", "Doğan, Işıl", "Şahin, Gökçe"),
            ("windows-1250", "Wałęsa, Łukasz", "Świątek, Małgorzata"),
            ("windows-1251", "Иванов, Сергей", "Петрова, Анна"),
            ("windows-1252", "Müller, Jürgen", "Peña, José"),
            ("utf-8", "Doğan, Işıl", "Петрова, Анна"),
        ] {
            let filler = "1. e4 e5 *\n".repeat(SAMPLE_BYTES / 10);
            let text = format!("{filler}[White \"{white}\"]\n[Black \"{black}\"]");
            let encoding = Encoding::for_label(label.as_bytes()).unwrap();
            for given in [None, Some(encoding)] {
                let read = read(&encoding.encode(&text).0, given).unwrap();
                assert_eq!(read[filler.len()..], text[filler.len()..]);
            }
        }
    }

    #[test]
    fn text_that_its_encoding_does_not_explain_is_refused() {
        let utf16: Vec<u8> = "1. e4\n*"
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        assert_eq!(read(&utf16, None), Err(InputError::ZeroBytes));
        assert_eq!(
            read(&utf16, Some(encoding_rs::UTF_16LE)).unwrap(),
            "1. e4\n*"
        );
        assert_eq!(
            read(b"M\xfcller", Some(UTF_8)),
            Err(InputError::NotInEncoding("UTF-8"))
        );
    }

    #[test]
    fn every_part_of_a_compressed_file_is_read_and_damage_is_named() {
        let skippable = b"\x50\x2a\x4d\x18\x02\0\0\0xy".to_vec();
        let zst = [skippable.clone(), zstd(b"one\n"), skippable, zstd(b"two\n")].concat();
        for (extension, mut file) in [
            ("gz", [gzip(b"one\n"), gzip(b"two\n")].concat()),
            ("zst", zst),
        ] {
            assert_eq!(read(&file, None).unwrap(), "one\ntwo");
            assert_eq!(
                read(&file[..file.len() - 5], None),
                Err(InputError::Damaged(extension))
            );
            *file.last_mut().unwrap() ^= 1;
            assert_eq!(read(&file, None), Err(InputError::Damaged(extension)));
        }
        assert_eq!(
            read(&gzip(&vec![b'x'; 5 << 20]), None),
            Err(InputError::LineTooLong)
        );
        assert_eq!(
            read(b"PK\x03\x04...", None),
            Err(InputError::Archive("zip"))
        );
        assert_eq!(read(b"BZh91AY", None), Err(InputError::Archive("bz2")));
    }
}
