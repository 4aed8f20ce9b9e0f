//! The text of one game, gathered token by token. No move has been tried on a board yet.

use std::collections::HashMap;
use std::fmt;

use super::lexer::Token;
use super::{MAX_NESTING, PgnError, PgnErrorKind, PgnWarning, PgnWarningKind};
use crate::text::excerpt;

/// What the decoder puts in the place of a byte that is no text.
const BAD_BYTE: &str = "\u{fffd}";

/// A part of the movetext, with the line on which it starts.
pub struct MovetextElement {
    pub line: usize,
    pub content: Content,
}

/// The tokens that are left once tags, blank lines and the result have done their work.
pub enum Content {
    Number {
        value: u32,
        ellipsis: bool,
    },
    Move(String),
    /// A word that cannot be a move.
    OtherWord(String),
    Glyph(u8),
    Comment(String),
    /// What stands between round brackets. Usually it is a variation.
    Brackets(Vec<MovetextElement>),
}

/// A game is gathered whole before it is played, for two reasons. Its end must be found even if a
/// move is illegal. And its moves may have to be tried several times, in different languages.
#[derive(Default)]
pub struct GameDraft {
    /// Errors that belong to no one token, such as a bad FEN, are reported here.
    pub first_line: usize,
    /// How much text came before the game.
    pub first_byte: usize,
    pub tags: Vec<(String, String)>,
    /// Where each name, in lower case, stands in `tags`.
    tag_places: HashMap<String, usize>,
    /// Of the innermost open brackets; in the end, of the main line.
    pub elements: Vec<MovetextElement>,
    /// The lines that the open brackets interrupt, outermost first.
    outer: Vec<Vec<MovetextElement>>,
    /// The result that ends the movetext.
    pub result: Option<&'static str>,
    /// Moves on the main line, be they legal or not.
    plies: usize,
    /// A move number has been seen, so the tags are over even if no move has come.
    numbered: bool,
    /// The main line's first move number, and its latest.
    first_number: Option<u32>,
    last_number: Option<u32>,
    /// The last token's line, and whether a blank line has come since.
    pub last_line: usize,
    after_blank: bool,
    /// The last token was a result inside brackets.
    after_inner_result: bool,
    /// The first fault. From then on nothing is stored, and the game's end is all that matters.
    pub fault: Option<PgnError>,
    pub warnings: Vec<PgnWarning>,
}

impl GameDraft {
    pub fn starting(first_line: usize, first_byte: usize) -> Self {
        Self {
            first_line,
            first_byte,
            ..Self::default()
        }
    }

    /// Whether `token` belongs to the next game, in a file where this one has no result to end it.
    pub fn ends_before(&self, line: usize, token: &Token) -> bool {
        let has_movetext = self.plies > 0 || self.numbered;
        match token {
            // What looked like a broken tag was a title, and must not take the game after it along.
            Token::Tag(name, _)
                if name == "Event" && self.fault.is_some() && self.tags.is_empty() =>
            {
                true
            }
            // A game with no moves ends where a tag comes again.
            Token::Tag(name, _) => {
                has_movetext
                    || (self.after_blank && self.tag_places.contains_key(&name.to_lowercase()))
            }
            // The brackets were never closed, and their result was the game's.
            Token::BlankLine => self.after_inner_result,
            _ if !self.outer.is_empty() => false,
            // Some number Black's first move too, and without an ellipsis: `1. e4 1. e5`.
            Token::Number {
                value,
                ellipsis: false,
            } if self.restarts_numbers(*value) => {
                self.plies > 1 || (self.plies == 1 && line > self.last_line)
            }
            // With neither tags nor numbers, a blank line is all that can part two games.
            Token::Word(_) => {
                self.after_blank && self.plies > 0 && !self.numbered && self.tags.is_empty()
            }
            _ => false,
        }
    }

    /// Whether a move number goes back to a game's start. That is 1, or 0 in a file that counts from 0.
    fn restarts_numbers(&self, number: u32) -> bool {
        match number {
            0 => self.first_number == Some(0),
            1 => self.last_number != Some(0),
            _ => false,
        }
    }

    /// Takes the next token. Even after a fault it keeps the counts by which the game's end is found.
    pub fn add(&mut self, line: usize, token: Token) {
        match &token {
            Token::BlankLine => {
                self.after_blank = true;
                return;
            }
            // These have no say in where the game ends.
            Token::Markup(text) => return self.warn(PgnWarning::passed_over(line, text)),
            Token::OtherWord(word) => return self.push(line, Content::OtherWord(word.clone())),
            Token::Tag(_, text) | Token::Comment(text) if text.contains(BAD_BYTE) => {
                self.warn(PgnWarning::passed_over(line, BAD_BYTE));
            }
            _ => {}
        }
        self.after_blank = false;
        let on_main_line = self.outer.is_empty();
        self.last_line = line;
        self.after_inner_result = !on_main_line && matches!(token, Token::Result(_));
        match token {
            Token::Tag(name, value) => self.add_tag(line, name, value),
            Token::Result(result) if on_main_line => self.result = Some(result),
            // In a variation a result is only the annotator's remark.
            Token::Result(result) => self.push(line, Content::Comment(result.into())),
            Token::Comment(text) => {
                if text.matches('{').count() > text.matches('}').count() {
                    self.warn(PgnWarning {
                        line,
                        cause: PgnWarningKind::BraceInComment,
                    });
                }
                self.push(line, Content::Comment(text));
            }
            Token::Glyph(glyph) => self.push(line, Content::Glyph(glyph)),
            Token::Number { value, ellipsis } => {
                self.numbered = true;
                if on_main_line {
                    self.first_number.get_or_insert(value);
                    self.last_number = Some(value);
                }
                self.push(line, Content::Number { value, ellipsis });
            }
            Token::Word(word) => {
                self.plies += usize::from(on_main_line);
                self.push(line, Content::Move(word));
            }
            Token::Open if self.outer.len() == MAX_NESTING => {
                self.fail(line, PgnErrorKind::NestedTooDeep)
            }
            Token::Open => self.outer.push(std::mem::take(&mut self.elements)),
            Token::Close => self.close_brackets(line),
            Token::Broken(cause) => {
                // What was lost may have been all of the movetext.
                self.numbered |= matches!(cause, PgnErrorKind::UnclosedComment);
                self.fail(line, cause);
            }
            Token::BlankLine | Token::Markup(_) | Token::OtherWord(_) => {}
        }
    }

    /// Only the first fault is kept: later ones mostly follow from it.
    pub fn fail(&mut self, line: usize, cause: PgnErrorKind) {
        self.fault.get_or_insert(PgnError { line, cause });
    }

    /// To be called once the last token is in.
    pub fn finish(&mut self) {
        if !self.outer.is_empty() {
            self.fail(self.last_line, PgnErrorKind::UnclosedVariation);
        }
        let result_tag = self
            .tag_places
            .get("result")
            .map(|&place| self.tags[place].1.trim());
        if result_tag == Some("0-0") && self.result.is_none() {
            self.remove_double_forfeit();
        }
    }

    /// Where the tag says that both sides forfeited, a last `0-0` with no number is not castling.
    fn remove_double_forfeit(&mut self) {
        let is_comment = |element: &MovetextElement| matches!(element.content, Content::Comment(_));
        let Some(last) = self
            .elements
            .iter()
            .rposition(|element| !is_comment(element))
        else {
            return;
        };
        let is_forfeit =
            matches!(&self.elements[last].content, Content::Move(word) if word == "0-0");
        let has_number =
            last > 0 && matches!(self.elements[last - 1].content, Content::Number { .. });
        if is_forfeit && !has_number {
            self.elements.remove(last);
        }
    }

    fn warn(&mut self, warning: PgnWarning) {
        if self.fault.is_none() {
            self.warnings.push(warning);
        }
    }

    fn push(&mut self, line: usize, content: Content) {
        if self.fault.is_none() {
            self.elements.push(MovetextElement { line, content });
        }
    }

    fn close_brackets(&mut self, line: usize) {
        let Some(outer) = self.outer.pop() else {
            return self.fail(line, PgnErrorKind::UnopenedVariation);
        };
        let inner = std::mem::replace(&mut self.elements, outer);
        self.push(
            inner.first().map_or(line, |first| first.line),
            Content::Brackets(inner),
        );
    }

    /// The first value of a tag stands, so that every output agrees on it.
    fn add_tag(&mut self, line: usize, name: String, value: String) {
        match self.tag_places.get(&name.to_lowercase()) {
            // A broken game's first tags are enough to tell where the next one starts.
            _ if self.fault.is_some() && self.tags.len() > 100 => {}
            None => {
                self.tag_places.insert(name.to_lowercase(), self.tags.len());
                self.tags.push((name, value));
            }
            Some(&place) if self.tags[place].1 == value => {}
            Some(_) => {
                let cause = PgnWarningKind::DuplicateTag {
                    name: excerpt(&name),
                    value: excerpt(&value),
                };
                self.warn(PgnWarning { line, cause });
            }
        }
    }
}

/// Near enough to how it was written, for brackets that end up as a comment.
impl fmt::Display for Content {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number { value, ellipsis } => {
                write!(f, "{value}{}", if *ellipsis { "..." } else { "." })
            }
            Self::Move(text) | Self::OtherWord(text) | Self::Comment(text) => f.write_str(text),
            Self::Glyph(glyph) => write!(f, "${glyph}"),
            Self::Brackets(inner) => {
                f.write_str("(")?;
                for (index, element) in inner.iter().enumerate() {
                    write!(f, "{}{}", if index > 0 { " " } else { "" }, element.content)?;
                }
                f.write_str(")")
            }
        }
    }
}
