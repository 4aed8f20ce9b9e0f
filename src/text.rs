//! Lines of text: cutting a stream into them, quoting them in messages, and printing them.

use std::io::{self, BufRead, BufReader, Read, Write};

/// The longest line read. The longest possible game fits several times over, as UCI or as PGN.
pub const MAX_LINE_BYTES: usize = 4 << 20;

/// The lines of a stream, without their endings: LF, CRLF or CR. Unlike [`BufRead::lines`], it sets a
/// limit, so a stream with no line ending cannot fill the memory.
pub struct Lines<R> {
    reader: BufReader<R>,
    /// An LF that comes next belongs to the last line. Looking ahead for it could block a dialogue.
    after_carriage_return: bool,
    /// The rest of a refused line is still to be passed over.
    skipping: bool,
    /// Reading has failed, and would only fail again.
    failed: bool,
}

impl<R: Read> Lines<R> {
    /// For a dialogue: never waits for more than the line itself.
    pub fn new(reader: R) -> Self {
        Self {
            reader: BufReader::new(reader),
            after_carriage_return: false,
            skipping: false,
            failed: false,
        }
    }

    /// The next line undecoded. One that is too long is an `InvalidData` error, and reading can go on.
    pub(crate) fn next_bytes(&mut self) -> io::Result<Option<Vec<u8>>> {
        let mut line = Vec::new();
        while !self.failed {
            let buffer = match self.reader.fill_buf() {
                Ok([]) => return Ok(Some(line).filter(|line| !line.is_empty())),
                Ok(buffer) => buffer,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) => {
                    self.failed = true;
                    return Err(error);
                }
            };
            if std::mem::take(&mut self.after_carriage_return) && buffer[0] == b'\n' {
                self.reader.consume(1);
                continue;
            }
            let end = buffer
                .iter()
                .position(|&byte| byte == b'\n' || byte == b'\r');
            let length = end.unwrap_or(buffer.len());
            if !self.skipping {
                line.extend_from_slice(&buffer[..length]);
            }
            self.after_carriage_return = buffer.get(length) == Some(&b'\r');
            self.reader.consume(length + usize::from(end.is_some()));
            if line.len() > MAX_LINE_BYTES {
                self.skipping = end.is_none();
                let message = format!(
                    "a line is longer than the limit of {} MB",
                    MAX_LINE_BYTES >> 20
                );
                return Err(io::Error::new(io::ErrorKind::InvalidData, message));
            }
            if end.is_some() && !std::mem::take(&mut self.skipping) {
                return Ok(Some(line));
            }
        }
        Ok(None)
    }
}

impl<R: Read> Iterator for Lines<R> {
    type Item = io::Result<String>;

    fn next(&mut self) -> Option<Self::Item> {
        let line = self.next_bytes().transpose()?;
        Some(line.map(|bytes| decode(&bytes)))
    }
}

/// A line of a dialogue, which is UTF-8. The BOM that some shells put before piped text is dropped.
pub(crate) fn decode(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes)
        .trim_start_matches('\u{feff}')
        .into()
}

/// A piece of the user's input, made short and printable enough for an error message.
pub(crate) fn excerpt(text: &str) -> String {
    const LENGTH: usize = 40;
    let mut short: String = text
        .chars()
        .take(LENGTH)
        .map(|c| if c.is_control() { '?' } else { c })
        .collect();
    if text.chars().nth(LENGTH).is_some() {
        short += "...";
    }
    short
}

/// Prints `text` and a newline in one write, so that no other thread's output can split it.
pub fn try_say(text: impl std::fmt::Display) -> io::Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(format!("{text}\n").as_bytes())
        .and_then(|()| out.flush())
}

/// As [`try_say`], but a failure ends the process: quietly, if it is only that nobody listens any more.
pub fn say(text: impl std::fmt::Display) {
    match try_say(text) {
        Ok(()) => {}
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => std::process::exit(0),
        Err(error) => {
            eprintln!("error: cannot write the output: {error}");
            std::process::exit(1);
        }
    }
}
