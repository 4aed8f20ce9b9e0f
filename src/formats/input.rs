//! The lines of a user's file. Every reader of games and positions gets its text here.
//!
//! Bytes are unpacked, cut into lines, then decoded, all as a stream. So memory does not grow with
//! the file, and the limits on size apply to the unpacked text.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
pub use encoding_rs::Encoding;
use encoding_rs::UTF_8;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::unpack::{Stream, peek, unpack};
use super::{Epd, EpdReader, InputError};
use crate::chess::Variant;
use crate::text::Lines;

/// How much text the detector sees before a line is decoded. One name alone often fits several encodings.
const SAMPLE_BYTES: usize = 1 << 20;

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

    /// A byte that the encoding does not allow becomes U+FFFD, the replacement character.
    fn decode(&self, line: &[u8]) -> String {
        // On any line, since joining files leaves BOMs in the middle.
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
        let encoding = self.known.unwrap_or(self.guess);
        encoding.decode_without_bom_handling(line).0.into_owned()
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
        Some(self.ahead.pop_front()?.map(|line| self.decode(&line)))
    }
}

/// A stream that can be cut at newline bytes, and its encoding if that is known. UTF-16 cannot be
/// cut so, and is turned into UTF-8 first.
fn with_ascii_newlines<'a>(
    stream: Stream<'a>,
    given: Option<&'static Encoding>,
) -> io::Result<(Stream<'a>, Option<&'static Encoding>)> {
    let (head, stream) = peek(stream)?;
    let from_bom = Encoding::for_bom(&head).map(|(encoding, _)| encoding);
    match from_bom.or(given) {
        Some(wide) if !wide.is_ascii_compatible() => {
            let utf8 = DecodeReaderBytesBuilder::new()
                .encoding(Some(wide))
                .build(stream);
            Ok((Box::new(utf8), Some(UTF_8)))
        }
        // Read as bytes, UTF-16 would pass for prose with no game in it, and hide the cause.
        None if head.contains(&0) => Err(InputError::ZeroBytes.into()),
        known => Ok((stream, known)),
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
    fn utf16_needs_a_bom_or_a_name_and_a_bad_byte_costs_one_character() {
        let utf16: Vec<u8> = "1. e4\n*"
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        assert_eq!(read(&utf16, None), Err(InputError::ZeroBytes));
        assert_eq!(
            read(&utf16, Some(encoding_rs::UTF_16LE)).unwrap(),
            "1. e4\n*"
        );
        assert_eq!(read(b"M\xfcller", Some(UTF_8)), Ok("M\u{fffd}ller".into()));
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
            let padded = [file.clone(), vec![0; 20_000]].concat();
            assert_eq!(read(&padded, None).unwrap(), "one\ntwo");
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
        // What `echo a | zstd --long=31 --no-check` writes.
        let long_window = b"\x28\xb5\x2f\xfd\x00\xa8\x11\x00\x00a\n";
        assert_eq!(
            read(long_window, None),
            Err(InputError::WindowTooLarge(2048))
        );
        assert_eq!(read(b"BZh91AY", None), Err(InputError::Archive("bz2")));
    }
}
