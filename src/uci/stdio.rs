//! UCI as the program serves it: one thread reads the input, while another runs the session.

use std::ffi::OsString;
use std::io::{self, IsTerminal};

use super::command::KEYWORDS;
use super::{connect, output};
use crate::text::{Lines, say};

/// Serves standard input. A person gets a greeting; a program gets nothing that it did not ask for.
pub fn serve_input() -> io::Result<()> {
    if io::stdin().is_terminal() {
        say(output::GREETING);
    }
    let mut input = Lines::new(io::stdin());
    serve(std::iter::from_fn(move || input.next_bytes().transpose()))
}

/// Whether `line` starts with a UCI command.
pub fn is_command(line: &str) -> bool {
    line.split_whitespace()
        .next()
        .is_some_and(|word| KEYWORDS.contains(&word))
}

/// An argument that starts with a command starts a line, so `go depth 5` works with or without quotes.
pub fn serve_arguments(arguments: &[OsString]) -> io::Result<()> {
    let lines = arguments.chunk_by(|_, next| !is_command(&next.to_string_lossy()));
    let lines: Vec<Vec<u8>> = lines
        .map(|words| words.join(" ".as_ref()).into_encoded_bytes())
        .collect();
    serve(lines.into_iter().map(Ok))
}

/// Returns after `quit` or the last line, once the session has done what was queued.
fn serve(lines: impl Iterator<Item = io::Result<Vec<u8>>> + Send + 'static) -> io::Result<()> {
    let (mut dispatcher, session) = connect(|text| say(text))?;
    // It is the reader that gets the new thread: nothing can wake it from reading, so it must be the one
    // that the process does not wait for. Its end drops the dispatcher, which ends the session.
    std::thread::Builder::new().spawn(move || {
        for line in lines {
            match line {
                Ok(line) if dispatcher.dispatch(&line).is_continue() => {}
                Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                    dispatcher.report_lost_line()
                }
                _ => break,
            }
        }
    })?;
    session.run();
    Ok(())
}
