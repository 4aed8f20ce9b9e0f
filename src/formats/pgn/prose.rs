//! Tells the start of a game from the titles and notes that people write between games.

use super::lexer::{self, Token};
use super::movetext;
use crate::chess::san::is_move_shaped;

/// Tags that are believed even without quotes. Other words in brackets may be a title.
const WELL_KNOWN_TAGS: [&str; 12] = [
    "Event",
    "Site",
    "Date",
    "Round",
    "White",
    "Black",
    "Result",
    "FEN",
    "SetUp",
    "Variant",
    "ECO",
    "Annotator",
];

/// The byte of `line` at which a game starts, if one does.
///
/// At the start of a line, anything like moves is a game, so that a game with a typo is refused
/// rather than passed over. Further in, it takes a first move with its number, 1 or 0.
pub fn game_start(line: &str) -> Option<usize> {
    if starts_game(line) {
        return Some(0);
    }
    let starts = |&at: &usize| {
        let (before, rest) = line.split_at(at);
        let is_first_move = || {
            let first: Vec<Token> = tokens(rest).take(2).collect();
            matches!(&first[..], [Token::Number { value: 0 | 1, ellipsis: false }, next] if is_move(next))
        };
        let is_tag = || is_well_known(rest) && rest.chars().take(20).any(|c| c == '"');
        let starts_word = !before.ends_with(char::is_alphanumeric);
        starts_word && (is_tag() || is_first_move())
    };
    line.match_indices(['0', '1', '['])
        .map(|(at, _)| at)
        .find(starts)
}

/// Whether a line starts with a tag, or with something like moves.
pub fn starts_game(line: &str) -> bool {
    starts_with_tag(line) || starts_with_moves(line)
}

/// Whether a line of prose holds two moves in a row.
pub fn mentions_moves(line: &str) -> bool {
    let words = tokens(line).filter(|token| matches!(token, Token::Word(_) | Token::OtherWord(_)));
    let mut after_move = false;
    for word in words {
        if after_move && is_move(&word) {
            return true;
        }
        after_move = is_move(&word);
    }
    false
}

/// Prose can be in brackets too, but has no quotes there.
fn starts_with_tag(line: &str) -> bool {
    if !line.starts_with('[') {
        return false;
    }
    let has_quote = line.contains(['"', '“']);
    match lexer::square_brackets(line).0 {
        Token::Markup(_) => false,
        Token::Tag(..) => has_quote || is_well_known(line),
        _ => has_quote,
    }
}

/// Whether the text starts with `[` and the name of such a tag.
fn is_well_known(text: &str) -> bool {
    let name = text
        .strip_prefix('[')
        .and_then(|inside| inside.split(|c: char| !c.is_alphabetic()).next());
    name.is_some_and(|name| {
        WELL_KNOWN_TAGS
            .iter()
            .any(|known| known.eq_ignore_ascii_case(name))
    })
}

/// "1. Introduction" and "B12 Caro-Kann" are titles; "1. e44 e5" and "e4 e5" are games.
fn starts_with_moves(line: &str) -> bool {
    let first: Vec<Token> = tokens(line)
        .filter(|token| !matches!(token, Token::Glyph(_)))
        .take(3)
        .collect();
    match &first[..] {
        // Without a dot the number may be a year.
        [Token::Number { value, .. }, rest @ ..] if *value < 1000 => rest.iter().any(is_move),
        [only] => matches!(only, Token::Word(word) if is_move_shaped(word)),
        // A comment in braces is cut up as words here.
        [first, Token::Word(second) | Token::OtherWord(second), ..] => {
            is_move(first) && (second.starts_with(['{', ';']) || is_near_move(second))
        }
        [first, ..] => is_move(first),
        [] => false,
    }
}

fn is_move(token: &Token) -> bool {
    matches!(token, Token::Word(word) if is_near_move(word))
}

/// A move, or a short word with a square in it, which is likely a move with a typo.
fn is_near_move(word: &str) -> bool {
    let has_square = || {
        word.as_bytes()
            .windows(2)
            .any(|pair| matches!(pair, [b'a'..=b'h', b'0'..=b'9']))
    };
    word.len() <= 16 && (is_move_shaped(word) || (word.len() <= 7 && has_square()))
}

/// The line as the lexer would cut it up if it were movetext.
fn tokens(mut rest: &str) -> impl Iterator<Item = Token> {
    let next = move || {
        rest = rest.trim_start_matches(movetext::is_space);
        // No token of a game is long, and a bound keeps the search for one linear.
        let end = rest.char_indices().nth(64).map_or(rest.len(), |(at, _)| at);
        let (token, length) = (end > 0).then(|| movetext::token(&rest[..end]))?;
        rest = &rest[length..];
        Some(token)
    };
    std::iter::from_fn(next).flatten()
}
