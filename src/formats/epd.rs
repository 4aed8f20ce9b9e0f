//! Extended Position Description (EPD): a position, then operations such as `bm Nf3;` or `;D3 8902`.
//! <https://www.chessprogramming.org/Extended_Position_Description>

use std::io;
use std::ops::RangeInclusive;

use super::InputError;
use crate::chess::san::is_move_shaped;
use crate::chess::{FenError, MoveError, Position, Variant};

/// One line of an EPD file.
#[derive(Clone, Debug)]
pub struct Epd {
    /// The record's FEN.
    pub position: Position,
    /// Each opcode, in lower case, with its operands. A quoted string is one operand.
    pub operations: Vec<(String, Vec<String>)>,
}

/// Why a line is left out. The lines after it can still be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct EpdError {
    /// From 1.
    pub line: usize,
    /// What is wrong there.
    pub cause: EpdErrorKind,
}

/// What is wrong with a line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EpdErrorKind {
    /// The bytes gave no text.
    #[error(transparent)]
    Input(#[from] InputError),
    /// The position cannot be read.
    #[error(transparent)]
    Fen(#[from] FenError),
    /// A string runs to the end of the line.
    #[error("a quote is not closed")]
    UnclosedQuote,
    /// They would lead to another position than the one that is given.
    #[error("moves follow the position: give the FEN after them, or a PGN with a FEN tag")]
    MovesFollow,
    /// An opcode, and what is wrong with one of its moves.
    #[error("{0}: {1}")]
    Move(&'static str, MoveError),
    /// The operand of `dm`.
    #[error("'{0}' is not a number of moves to mate")]
    MateLength(String),
}

impl Epd {
    /// Reads one line: a FEN with or without its counters, then any operations.
    /// A blank line or a `#` comment holds nothing.
    pub fn parse(line: &str, variant: Variant) -> Result<Option<Self>, EpdErrorKind> {
        // Some published suites end each line with a C string's NUL.
        let line = line.trim_matches(|c: char| c.is_whitespace() || c.is_control());
        if line.is_empty() || line.starts_with('#') {
            return Ok(None);
        }
        let (mut fields, rest) = split_fen(line);
        let first_word = rest.split_whitespace().next().unwrap_or_default();
        let operations = read_operations(rest)?;
        if starts_moves(first_word) || operations.iter().any(|(opcode, _)| opcode == "moves") {
            return Err(EpdErrorKind::MovesFollow);
        }
        // EPD proper gives a FEN's two counters as operations.
        for (index, opcode, default) in [(4, "hmvc", "0"), (5, "fmvn", "1")] {
            if fields.len() == index {
                let given = operations
                    .iter()
                    .find(|(name, _)| name == opcode)
                    .and_then(|(_, values)| values.first());
                fields.push(given.map_or(default, String::as_str));
            }
        }
        Ok(Some(Self {
            position: Position::from_fen(&fields.join(" "), variant)?,
            operations,
        }))
    }

    /// The operands of `opcode`; none if it is absent.
    pub fn operands(&self, opcode: &str) -> &[String] {
        self.operations
            .iter()
            .find(|(name, _)| name == opcode)
            .map_or(&[], |(_, operands)| operands)
    }

    /// Whether a line starts with something like a FEN's board, right or wrong.
    pub fn starts_with_board(line: &str) -> bool {
        let first = line.split_whitespace().next().unwrap_or_default();
        first.matches('/').count() >= 5
            && first.chars().all(|c| c.is_ascii_alphanumeric() || c == '/')
    }
}

/// Each record of a file with its line number, or what is wrong with that line.
pub struct EpdReader<I> {
    lines: I,
    variant: Variant,
    line_number: usize,
    /// From the first record on, a line that is not one is an error.
    past_header: bool,
    header: Option<RangeInclusive<usize>>,
}

impl<I> EpdReader<I> {
    /// `variant` says what `KQkq` means in a FEN.
    pub fn new(lines: I, variant: Variant) -> Self {
        Self {
            lines,
            variant,
            line_number: 0,
            past_header: false,
            header: None,
        }
    }

    /// The lines of prose that were passed over before the first record. They are given once.
    pub fn take_header(&mut self) -> Option<RangeInclusive<usize>> {
        self.header.take()
    }

    /// `None` for a line that holds no record, and is no fault.
    fn read(&mut self, line: io::Result<String>) -> Result<Option<Epd>, EpdErrorKind> {
        let line = line.map_err(InputError::from)?;
        let record = Epd::parse(&line, self.variant);
        // Even a damaged record has slashes between its ranks. A date or an address comes later in
        // its line, and has fewer.
        let has_ranks = |(place, word): (usize, &str)| {
            word.trim_start_matches('/').matches('/').count() >= if place == 0 { 1 } else { 5 }
        };
        let is_prose = || !line.split_whitespace().enumerate().any(has_ranks);
        if record.is_err() && !self.past_header && is_prose() {
            let first = self
                .header
                .as_ref()
                .map_or(self.line_number, |header| *header.start());
            self.header = Some(first..=self.line_number);
            return Ok(None);
        }
        self.past_header |= !matches!(record, Ok(None));
        record
    }
}

impl<I: Iterator<Item = io::Result<String>>> Iterator for EpdReader<I> {
    type Item = Result<(usize, Epd), EpdError>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let text = self.lines.next()?;
            self.line_number += 1;
            let line = self.line_number;
            if let Some(record) = self.read(text).transpose() {
                return Some(
                    record
                        .map(|epd| (line, epd))
                        .map_err(|cause| EpdError { line, cause }),
                );
            }
        }
    }
}

/// The fields of the FEN that starts a line, and the rest of the line.
fn split_fen(mut rest: &str) -> (Vec<&str>, &str) {
    let mut fields = Vec::new();
    while fields.len() < 6 {
        let end = rest.find(|c: char| c == ';' || c.is_whitespace());
        let (word, after) = rest.split_at(end.unwrap_or(rest.len()));
        // After the four fields of EPD, only digits can still be a FEN's counters.
        let is_opcode = fields.len() >= 4 && !word.bytes().all(|byte| byte.is_ascii_digit());
        if word.is_empty() || is_opcode {
            break;
        }
        fields.push(word);
        rest = after.trim_start();
    }
    (fields, rest)
}

/// Whether a word is a move or a move number, rather than an opcode such as `c1` or `D4`.
fn starts_moves(word: &str) -> bool {
    let is_number = word.split_once('.').is_some_and(|(number, rest)| {
        number.parse::<u16>().is_ok() && !rest.starts_with(|c: char| c.is_ascii_digit())
    });
    is_number || (is_move_shaped(word) && !is_numbered(word, 'c') && !is_numbered(word, 'd'))
}

/// Whether a word is `letter` and digits: `c0` is a comment's opcode, and `D5` that of a perft count.
fn is_numbered(word: &str, letter: char) -> bool {
    let digits = word.strip_prefix([letter, letter.to_ascii_uppercase()]);
    digits.is_some_and(|digits| digits.parse::<u8>().is_ok())
}

/// The standard ends each operation with a semicolon. Perft suites start each with one instead.
fn read_operations(mut rest: &str) -> Result<Vec<(String, Vec<String>)>, EpdErrorKind> {
    let is_space = |c: char| c == ',' || c.is_whitespace() || c.is_control();
    let mut operations: Vec<(String, Vec<String>)> = Vec::new();
    // Whether the last operation may take more operands, and whether its last one was quoted.
    let mut open = false;
    let mut after_string = false;
    loop {
        rest = rest.trim_start_matches(is_space);
        let Some(first) = rest.chars().next() else {
            return Ok(operations);
        };
        if first == ';' {
            open = false;
            rest = &rest[1..];
            continue;
        }
        let (word, after) = if first == '"' {
            read_string(&rest[1..])?
        } else {
            let (word, after) = rest.split_at(
                rest.find(|c| is_space(c) || ";\"".contains(c))
                    .unwrap_or(rest.len()),
            );
            (word.into(), after)
        };
        let before_string = after.trim_start().starts_with('"');
        let is_operand = |opcode: &str| {
            first == '"' || !is_next_opcode(&word, opcode, after_string, before_string)
        };
        // The word after an opcode is always an operand, even in `id bm`.
        match operations.last_mut() {
            Some((opcode, operands)) if open && (operands.is_empty() || is_operand(opcode)) => {
                operands.push(word)
            }
            _ => operations.push((word.to_lowercase(), Vec::new())),
        }
        open = true;
        after_string = first == '"';
        rest = after;
    }
}

/// Many suites leave out the semicolons. Whether `word` starts a new operation after `current`.
fn is_next_opcode(word: &str, current: &str, after_string: bool, before_string: bool) -> bool {
    const OPCODES: [&str; 17] = [
        "acd", "acn", "acs", "am", "bm", "c0", "c9", "ce", "dm", "eco", "fmvn", "hmvc", "id",
        "moves", "pm", "pv", "sm",
    ];
    // A comment without quotes may hold any word.
    let in_comment = is_numbered(current, 'c') && !after_string;
    // `c4` and `d4` are moves too, so only their neighbours can tell.
    let numbered = (is_numbered(word, 'c') && before_string)
        || (is_numbered(word, 'd') && is_numbered(current, 'd'));
    let is_known = OPCODES
        .iter()
        .any(|opcode| opcode.eq_ignore_ascii_case(word));
    numbered || (is_known && !in_comment)
}

/// The string that `text` starts inside, and what follows its closing quote.
fn read_string(text: &str) -> Result<(String, &str), EpdErrorKind> {
    let mut string = String::new();
    let mut rest = text.chars();
    while let Some(c) = rest.next() {
        let after = rest.as_str();
        // A Windows path can end in a backslash that escapes nothing.
        let ends_path = after == "\"" || after.starts_with("\";");
        match c {
            '"' => return Ok((string, after)),
            '\\' if after.starts_with(['"', '\\']) && !ends_path => string.extend(rest.next()),
            _ => string.push(c),
        }
    }
    Err(EpdErrorKind::UnclosedQuote)
}

#[cfg(test)]
mod tests {
    use super::*;

    const BOARD: &str = "6k1/5ppp/8/8/8/8/5PPP/3R2K1 w - -";

    fn operations(text: &str) -> Result<String, EpdErrorKind> {
        let epd = Epd::parse(&format!("{BOARD} {text}"), Variant::Standard)?.unwrap();
        let each = epd
            .operations
            .iter()
            .map(|(opcode, operands)| format!("{opcode}:{}", operands.join("|")));
        Ok(each.collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn operations_are_read_as_the_public_suites_write_them() {
        for (text, wanted) in [
            ("0 1 bm Rd8# dm 1", "bm:Rd8# dm:1"),
            ("bm c4 d4 c1 \"x\" id one", "bm:c4|d4 c1:x id:one"),
            ("D1 20 D2 400", "d1:20 d2:400"),
            ("c0 the bm is hard; am h3", "c0:the|bm|is|hard am:h3"),
            (
                r#"id "12\" disk; a"; c0 "C:\"; bm h3"#,
                r#"id:12" disk; a c0:C:\ bm:h3"#,
            ),
            ("; bm Rd8\0", "bm:Rd8"),
        ] {
            assert_eq!(operations(text).unwrap(), wanted);
        }
    }

    #[test]
    fn what_would_be_misread_is_refused() {
        assert_eq!(
            operations("id \"a; bm h3;"),
            Err(EpdErrorKind::UnclosedQuote)
        );
        for text in ["0 1 moves h2h3", "0 1 h2h3 h7h6", "1. h3"] {
            assert_eq!(operations(text), Err(EpdErrorKind::MovesFollow), "{text}");
        }
    }

    #[test]
    fn prose_is_a_header_only_before_the_first_record() {
        let text = format!("My suite\n\nby \"me, 1/2/2020\n{BOARD}\nstray\n");
        let mut reader = Epd::read(text.as_bytes(), Variant::Standard);
        assert_eq!(
            (reader.next().unwrap().unwrap().0, reader.take_header()),
            (4, Some(1..=3))
        );
        assert_eq!(reader.next().unwrap().unwrap_err().line, 5);
    }
}
