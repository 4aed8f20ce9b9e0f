//! Why bytes give no line of text. It stands apart from `input`, so that the parsers can name these
//! causes without the crates that unpack and decode.

use std::io;

use crate::text::MAX_LINE_BYTES;

/// Why a file gives no line. Lines come as `io::Result`s, which carry this inside; `From` takes it out again.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InputError {
    /// The system's own words.
    #[error("{0}")]
    System(String),
    /// The rest of the file can still be read.
    #[error("a line is longer than the limit of {} MB", MAX_LINE_BYTES >> 20)]
    LineTooLong,
    /// The archive's usual file extension.
    #[error("this is a .{0} file: unpack it first (only .gz and .zst are read as they are)")]
    Archive(&'static str),
    /// The compression's usual file extension.
    #[error("the .{0} data is damaged or cut short")]
    Damaged(&'static str),
    /// A sound Zstandard file, and the megabytes that unpacking it may need.
    #[error(
        "the .zst file was packed with a window of {0} MB, which is more memory than reading may take: \
         unpack it first, with `zstd -d --long=31`"
    )]
    WindowTooLarge(u64),
    /// No text file starts so, unless it is UTF-16.
    #[error(
        "it starts with zero bytes, so it is no text, or is UTF-16 with no BOM: name its encoding"
    )]
    ZeroBytes,
}

impl From<io::Error> for InputError {
    fn from(error: io::Error) -> Self {
        error.downcast().unwrap_or_else(|error| match error.kind() {
            // That is how the line splitter refuses a line.
            io::ErrorKind::InvalidData => Self::LineTooLong,
            _ => Self::System(error.to_string()),
        })
    }
}

impl From<InputError> for io::Error {
    fn from(error: InputError) -> Self {
        Self::other(error)
    }
}
