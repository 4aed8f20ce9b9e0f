//! Cuts PGN text into tokens.

use std::collections::VecDeque;
use std::io;

use super::movetext::{self, is_space};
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
    /// What may be meant as a move, legal or not.
    Word(String),
    /// A word that cannot be a move: an unknown sign, or prose.
    OtherWord(String),
    /// Square brackets that hold no tag, such as a forum's `[pgn]`.
    Markup(String),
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

const OPENING_QUOTES: [char; 4] = ['"', '“', '”', '„'];
/// On a longer line than this, a damaged tag is an error, and the rest of the line is not read.
const LONG_LINE_BYTES: usize = 16 << 10;

/// A place in the text ahead: a count of lines from the current one, and a byte in that line.
type Place = (usize, usize);

impl<I: Iterator<Item = io::Result<String>>> Lexer<I> {
    pub fn new(lines: I) -> Self {
        Self {
            lines,
            ahead: VecDeque::new(),
            line: String::new(),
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
                '[' => {
                    let (token, length) = square_brackets(rest);
                    (Some(token), length)
                }
                ';' => (Some(Token::Comment(rest[1..].trim().into())), rest.len()),
                _ => movetext::token(rest),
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
        self.line_number += 1;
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
            let starts_game = is_tag_line(text) || (after_blank && text.starts_with("1."));
            if count > 0 && starts_game {
                if first_close.is_none() {
                    next_game.get_or_insert((count, 0));
                }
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
                    depth += 1;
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

/// The token that starts with `[`, and its length.
pub fn square_brackets(text: &str) -> (Token, usize) {
    if let Some((name, value, length)) = tag(text) {
        return (Token::Tag(name.into(), value), length);
    }
    // A quote has just sent `tag` to the end of the line. Again and again, that would take quadratic time.
    let was_slow = |markup: &str| markup.contains(OPENING_QUOTES) && text.len() > LONG_LINE_BYTES;
    match text.find(']').map(|close| &text[..=close]) {
        Some(markup) if !sets_up_board(markup) && !was_slow(markup) => {
            (Token::Markup(markup.into()), markup.len())
        }
        _ => (
            Token::Broken(PgnErrorKind::NotATag(excerpt(text))),
            text.len(),
        ),
    }
}

/// Whether a damaged tag holds a FEN or names a variant. Without it the moves would be misread.
fn sets_up_board(tag: &str) -> bool {
    tag.matches('/').count() >= 7 || tag.to_lowercase().contains("variant")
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
        quote if OPENING_QUOTES.contains(&quote) => quoted_value(after.trim_start())?,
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
    let value = value.trim();
    if value.is_empty() || !text.starts_with(is_space) {
        return None;
    }
    let unquoted = value
        .strip_prefix('\'')
        .and_then(|inner| inner.strip_suffix('\''));
    Some((unquoted.unwrap_or(value).into(), left))
}
