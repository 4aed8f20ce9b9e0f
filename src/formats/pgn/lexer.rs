//! Cuts PGN text into tokens.

use std::collections::VecDeque;
use std::io;

use super::{MAX_GAME_BYTES, PgnErrorKind};
use crate::formats::InputError;
use crate::text::excerpt;

/// Spaces, check marks that stand alone and `e.p.` say nothing, and give no token.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token {
    Tag(String, String),
    Comment(String),
    Open,
    Close,
    Glyph(u8),
    /// In the standard's spelling.
    Result(&'static str),
    /// The number before a move. An ellipsis says that the move is Black's.
    Number {
        value: u32,
        ellipsis: bool,
    },
    /// A move, or else text that has no place in a game.
    Word(String),
    /// The standard gives it no meaning, but it is often the only sign that a game has ended.
    BlankLine,
    /// A fault is a token too, so that the reader can go on to the end of the broken game.
    Broken(PgnErrorKind),
}

/// It works a line at a time, since nothing but a comment can run over a line's end.
pub struct Lexer<I> {
    lines: I,
    /// Lines that were read to find where a comment ends, and that are yet to be cut up.
    ahead: VecDeque<Result<String, InputError>>,
    /// The current line, and how many of its bytes have been cut up.
    line: String,
    at: usize,
    pub line_number: usize,
    /// The length of the lines before the current one.
    bytes: usize,
    /// Braces are known not to balance up to this line. To look again for each comment would take
    /// quadratic time.
    unbalanced_until: usize,
}

/// The signs that people write for glyphs.
#[rustfmt::skip]
const SIGNS: [(&str, u8); 40] = [
    ("!", 1), ("?", 2), ("!!", 3), ("‼", 3), ("??", 4), ("⁇", 4), ("!?", 5), ("⁉", 5), ("?!", 6), ("⁈", 6),
    ("□", 7), ("=", 10), ("∞", 13), ("+=", 14), ("+/=", 14), ("⩲", 14), ("=+", 15), ("=/+", 15), ("⩱", 15),
    ("+/-", 16), ("±", 16), ("-/+", 17), ("∓", 17), ("+-", 18), ("+–", 18), ("+−", 18), ("-+", 19),
    ("–+", 19), ("−+", 19), ("+--", 20), ("⨀", 22), ("⟳", 32), ("↑", 36), ("→", 40), ("=/∞", 44),
    ("⇆", 132), ("⨁", 138), ("∆", 140), ("⌓", 142), ("≤", 143),
];
/// The glyph for the `N` that books put after a new move.
const NOVELTY: u8 = 146;
/// What may stand between the two halves of a result. German sources use the colon.
const DASHES: [char; 6] = ['-', '–', '—', '−', '‑', ':'];

/// A place in the text ahead: a count of lines from the current one, and a byte in that line.
type Place = (usize, usize);

impl<I: Iterator<Item = io::Result<String>>> Lexer<I> {
    pub fn new(lines: I) -> Self {
        let (ahead, line) = Default::default();
        Self {
            lines,
            ahead,
            line,
            at: 0,
            line_number: 0,
            bytes: 0,
            unbalanced_until: 0,
        }
    }

    /// How much text has been cut up so far.
    pub fn bytes(&self) -> usize {
        self.bytes + self.at
    }

    /// What is left of the current line, from its next token on.
    pub fn rest(&self) -> &str {
        self.line[self.at..].trim_start_matches(is_space)
    }

    /// Passes over that many bytes of [`Self::rest`].
    pub fn skip(&mut self, bytes: usize) {
        self.at = self.line.len() - self.rest().len() + bytes;
    }

    /// Moves on to the next line that has text, unless a line is a token by itself: a blank line, or
    /// one that cannot be read.
    pub fn reach_text(&mut self) -> Option<(usize, Token)> {
        while self.rest().is_empty() {
            match self.advance()? {
                Err(error) => {
                    return Some((self.line_number, Token::Broken(PgnErrorKind::Input(error))));
                }
                Ok(()) if self.rest().is_empty() => {
                    return Some((self.line_number, Token::BlankLine));
                }
                // The standard's escape: the line is meant for some other program.
                Ok(()) if self.line.starts_with('%') => self.at = self.line.len(),
                Ok(()) => {}
            }
        }
        None
    }

    /// The next token, and the line on which it starts.
    pub fn next(&mut self) -> Option<(usize, Token)> {
        loop {
            if let Some(whole_line) = self.reach_text() {
                return Some(whole_line);
            }
            let line = self.line_number;
            let rest = self.rest();
            let (token, length) = match rest.chars().next()? {
                '{' => return Some((line, self.comment())),
                '[' => match tag(rest) {
                    Some((name, value, length)) => (Some(Token::Tag(name.into(), value)), length),
                    None => (
                        Some(Token::Broken(PgnErrorKind::NotATag(excerpt(rest)))),
                        rest.len(),
                    ),
                },
                ';' => (Some(Token::Comment(rest[1..].trim().into())), rest.len()),
                _ => movetext(rest),
            };
            self.skip(length);
            if let Some(token) = token {
                return Some((line, token));
            }
        }
    }

    fn advance(&mut self) -> Option<Result<(), InputError>> {
        let line = self
            .ahead
            .pop_front()
            .or_else(|| Some(self.lines.next()?.map_err(InputError::from)))?;
        self.bytes += std::mem::take(&mut self.line).len() + 1;
        self.line_number = self.line_number + 1;
        self.at = 0;
        Some(line.map(|line| self.line = line))
    }

    /// The line that comes `count` after the current one, if it is there and can be read.
    fn peek(&mut self, count: usize) -> Option<&str> {
        while self.ahead.len() < count {
            self.ahead
                .push_back(self.lines.next()?.map_err(InputError::from));
        }
        count
            .checked_sub(1)
            .map_or(Some(&self.line), |index| self.ahead[index].as_deref().ok())
    }

    /// Reads a comment from its opening brace. Each line break in it becomes one space.
    fn comment(&mut self) -> Token {
        self.skip(1);
        let end = self.find_comment_end();
        let (lines, at) = end.unwrap_or_else(|resume| resume);
        let mut text = String::new();
        for _ in 0..lines {
            text.extend([self.line[self.at..].trim(), " "]);
            self.advance();
        }
        text += self.line[self.at..at].trim();
        self.at = at + usize::from(end.is_ok());
        match end {
            Ok(_) => Token::Comment(text.trim().into()),
            Err(_) if text.len() > MAX_GAME_BYTES => Token::Broken(PgnErrorKind::GameTooLong),
            Err(_) => Token::Broken(PgnErrorKind::UnclosedComment),
        }
    }

    /// The closing brace of the comment that has just opened; or, if it has none, where to go on.
    ///
    /// By the standard a comment ends at the first `}`, whatever it holds, even a whole game. A `{`
    /// inside means one of three things. If the braces balance, a program has nested its comments.
    /// If not, and another game starts before the first `}`, the writer forgot to close this comment.
    /// Otherwise the `{` is mere text.
    fn find_comment_end(&mut self) -> Result<Place, Place> {
        let may_nest = self.line_number > self.unbalanced_until;
        let mut depth = 1;
        let mut has_brace = false;
        let mut bytes = 0;
        let mut after_blank = false;
        // `next_game` counts only before the first `}`. `reached` is the end of what has been seen.
        let mut first_close = None;
        let mut next_game = None;
        let mut reached = (0, self.at);
        'lines: for count in 0.. {
            let from = if count == 0 { self.at } else { 0 };
            let Some(line) = self.peek(count).filter(|_| bytes <= MAX_GAME_BYTES) else {
                break;
            };
            let text = line[from..].trim_start();
            if count > 0 && (is_tag_line(text) || (after_blank && text.starts_with("1."))) {
                next_game = next_game.or(Some((count, 0)).filter(|_| first_close.is_none()));
                // One game's tags may lie inside a comment, but the search for a balance ends at the next.
                if has_brace && (first_close.is_some() || next_game != Some((count, 0))) {
                    break;
                }
            }
            reached = (count, line.len());
            after_blank = count > 0 && text.is_empty();
            bytes += text.len() + 1;
            for (at, brace) in line[from..].match_indices(['{', '}']) {
                if brace == "{" {
                    depth = depth + 1;
                    has_brace = true;
                    continue;
                }
                depth -= 1;
                first_close.get_or_insert((count, from + at));
                if depth == 0 {
                    return Ok((count, from + at));
                } else if !may_nest {
                    break 'lines;
                }
            }
        }
        self.unbalanced_until = self.unbalanced_until.max(self.line_number + reached.0);
        next_game.map_or(first_close.ok_or(reached), Err)
    }
}

/// With control characters such as DOS's end-of-file mark, and those that are invisible in text from the web.
pub fn is_space(c: char) -> bool {
    c.is_whitespace() || c.is_control() || matches!(c, '\u{200b}' | '\u{200e}' | '\u{feff}' | ',')
}

/// Only a tag with quotes: inside a comment, other words in square brackets are common.
fn is_tag_line(text: &str) -> bool {
    text.starts_with('[') && text.contains('"') && tag(text).is_some()
}

/// The name, the value and the length of the tag that `text` starts with.
pub fn tag(text: &str) -> Option<(&str, String, usize)> {
    let inside = text.strip_prefix('[')?.trim_start();
    let (name, after) =
        inside.split_at(inside.find(|c: char| !c.is_alphanumeric() && !"_+#=:-".contains(c))?);
    let (value, left) = match after.trim_start().chars().next()? {
        _ if name.is_empty() => return None,
        '"' | '“' | '”' | '„' => quoted_value(after.trim_start())?,
        _ => bare_value(after)?,
    };
    Some((name, value, text.len() - left.len()))
}

/// A quote ends the value only before `]`, since many programs forget to escape the others.
fn quoted_value(text: &str) -> Option<(String, &str)> {
    let mut value = String::new();
    let mut rest = text.chars();
    // A word processor may have curled the quotes.
    let closing: &[char] = if rest.next()? == '"' {
        &['"']
    } else {
        &['”', '“', '"']
    };
    while let Some(c) = rest.next() {
        let after = rest.as_str();
        if closing.contains(&c)
            && let Some(left) = after.trim_start().strip_prefix(']')
        {
            return Some((value, left));
        }
        // A Windows path can end in a backslash that escapes nothing.
        let escapes = c == '\\' && after.starts_with(['\\', '"']) && after.trim_end() != "\"]";
        value.extend(if escapes { rest.next() } else { Some(c) });
    }
    None
}

/// A value with no quotes, or with single ones. Half a pair of double quotes is damage, and no value.
fn bare_value(text: &str) -> Option<(String, &str)> {
    let (value, left) = text
        .split_once(']')
        .filter(|(value, _)| !value.contains('"'))?;
    let value =
        Some(value.trim()).filter(|value| !value.is_empty() && text.starts_with(is_space))?;
    Some((
        value
            .strip_prefix('\'')
            .and_then(|inner| inner.strip_suffix('\''))
            .unwrap_or(value)
            .into(),
        left,
    ))
}

/// The token at the start of `text`, if it says anything, and its length. Tags and comments aside.
pub fn movetext(text: &str) -> (Option<Token>, usize) {
    // Results come first, since `1-0` and `1/2` start like move numbers.
    let found = result_token(text)
        .or_else(|| number(text))
        .or_else(|| glyph(text));
    if let Some((token, length)) = found {
        return (Some(token), length);
    }
    let first = text.chars().next().unwrap_or_default();
    match first {
        '(' => (Some(Token::Open), 1),
        ')' => (Some(Token::Close), 1),
        // The board knows better than the text whether a move checks.
        '+' | '#' | '†' | '‡' | '.' | '…' => (None, first.len_utf8()),
        _ => match word(text) {
            word @ ("e.p" | "ep") => (None, word.len()),
            "N" => (Some(Token::Glyph(NOVELTY)), 1),
            word => {
                // A move keeps its check mark, in case it ends up in a comment or a message.
                let after = &text[word.len()..];
                let length = word.len()
                    + usize::from(after.starts_with(['+', '#']) && glyph(after).is_none());
                (Some(Token::Word(text[..length].into())), length)
            }
        },
    }
}

/// Up to the next space or sign, since people glue signs to their moves: `e4+-`, `Nf3!?±`.
fn word(text: &str) -> &str {
    let is_part = |c: char| c.is_alphanumeric() || ('♔'..='♟').contains(&c);
    let ends = |&(at, c): &(usize, char)| at > 0 && (is_space(c) || "(){}[;$*!?+#".contains(c));
    let (run, after) = text.split_at(
        text.char_indices()
            .find(ends)
            .map_or(text.len(), |(at, _)| at),
    );
    // In `a8(Q)` the brackets are no variation.
    let piece = after
        .strip_prefix('(')
        .and_then(|inside| inside.strip_prefix(char::is_alphabetic));
    match piece.and_then(|after| after.strip_prefix(')')) {
        Some(left) if run.ends_with(['1', '8', '=']) => &text[..text.len() - left.len()],
        _ if run.starts_with(is_part) => run.trim_end_matches(|c| !is_part(c)),
        _ => run,
    }
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(
        text.find(|c: char| !c.is_ascii_digit())
            .unwrap_or(text.len()),
    )
}

/// `12.`, `12...`, `12. ...`, or `12` alone.
fn number(text: &str) -> Option<(Token, usize)> {
    let (digits, after) = split_digits(text);
    let value = digits.parse().ok()?;
    let left = after.trim_start_matches(['.', '…', ' ']);
    let dots = &after[..after.len() - left.len()];
    // Without a dot, a zero starts `0-0` or `0000`, and a dash some result that is not understood.
    if !dots.contains(['.', '…']) && (digits.starts_with('0') || after.starts_with(DASHES)) {
        return None;
    }
    let ellipsis = dots.contains('…') || dots.matches('.').count() > 1;
    Some((Token::Number { value, ellipsis }, text.len() - left.len()))
}

/// `$14`, or the longest sign that fits.
fn glyph(text: &str) -> Option<(Token, usize)> {
    if let Some((digits, _)) = text.strip_prefix('$').map(split_digits) {
        return Some((Token::Glyph(digits.parse().ok()?), 1 + digits.len()));
    }
    let fitting = SIGNS.iter().filter(|(sign, _)| text.starts_with(sign));
    fitting
        .max_by_key(|(sign, _)| sign.len())
        .map(|&(sign, glyph)| (Token::Glyph(glyph), sign.len()))
}

fn result_token(text: &str) -> Option<(Token, usize)> {
    if text.starts_with('*') {
        return Some((Token::Result("*"), 1));
    }
    // Each side's share, in half points.
    fn share(text: &str) -> Option<(u8, &str)> {
        let spellings = [
            ("1/2", 1),
            ("½", 1),
            ("0.5", 1),
            ("0,5", 1),
            ("1", 2),
            ("0", 0),
        ];
        spellings
            .iter()
            .find_map(|&(spelling, halves)| Some((halves, text.strip_prefix(spelling)?)))
    }
    let (white, after) = share(text)?;
    let black = after
        .trim_start()
        .strip_prefix(DASHES)
        .and_then(|after| share(after.trim_start()));
    let (result, left) = match (white, black) {
        (2, Some((0, left))) => ("1-0", left),
        (0, Some((2, left))) => ("0-1", left),
        (1, Some((1, left))) => ("1/2-1/2", left),
        (1, None) if !text.starts_with('0') => ("1/2-1/2", after),
        _ => return None,
    };
    // `0-1` may be only the start of something else, such as a date.
    let runs_on = left.starts_with(|c: char| c.is_alphanumeric() || DASHES.contains(&c));
    (!runs_on).then_some((Token::Result(result), text.len() - left.len()))
}

/// A whole text as a result, in the standard's spelling.
pub fn result(text: &str) -> Option<&'static str> {
    match result_token(text)? {
        (Token::Result(result), length) if length == text.len() => Some(result),
        _ => None,
    }
}
