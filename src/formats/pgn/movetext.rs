//! The tokens that stand between a game's tags and comments: moves, numbers, signs and results.

use super::lexer::Token;

/// As most programs write a null move, then as ChessBase, UCI and XBoard do.
pub const NULL_MOVES: [&str; 4] = ["--", "Z0", "0000", "@@@@"];

/// The signs that people write for glyphs.
#[rustfmt::skip]
const SIGNS: [(&str, u8); 41] = [
    ("!", 1), ("?", 2), ("!!", 3), ("‼", 3), ("??", 4), ("⁇", 4), ("!?", 5), ("⁉", 5), ("?!", 6), ("⁈", 6),
    ("□", 7), ("=", 10), ("∞", 13), ("+=", 14), ("+/=", 14), ("⩲", 14), ("=+", 15), ("=/+", 15), ("⩱", 15),
    ("+/-", 16), ("±", 16), ("-/+", 17), ("∓", 17), ("+-", 18), ("+–", 18), ("+−", 18), ("-+", 19),
    ("–+", 19), ("−+", 19), ("+--", 20), ("--+", 21), ("⨀", 22), ("⟳", 32), ("↑", 36), ("→", 40),
    ("=/∞", 44), ("⇆", 132), ("⨁", 138), ("∆", 140), ("⌓", 142), ("≤", 143),
];
/// The glyph for the `N` that books put after a new move.
pub const NOVELTY: u8 = 146;
/// What may stand between the two halves of a result. German sources use the colon.
const DASHES: [char; 6] = ['-', '–', '—', '−', '‑', ':'];

/// With control characters such as DOS's end-of-file mark, and those that are invisible in text from the web.
pub fn is_space(c: char) -> bool {
    c.is_whitespace() || c.is_control() || matches!(c, '\u{200b}' | '\u{200e}' | '\u{feff}' | ',')
}

/// The token at the start of `text`, if it says anything, and its length. Tags and comments aside.
pub fn token(text: &str) -> (Option<Token>, usize) {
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
            word if !may_be_move(word) => (Some(Token::OtherWord(word.into())), word.len()),
            word => {
                // A move keeps its check mark, in case it ends up in a comment or a message.
                let after = &text[word.len()..];
                let has_mark = after.starts_with(['+', '#']) && glyph(after).is_none();
                let length = word.len() + usize::from(has_mark);
                (Some(Token::Word(text[..length].into())), length)
            }
        },
    }
}

/// Whether a word may be meant as a move, however badly it is typed. It may if it has a digit, as
/// `Nz9` has, or if it has only such letters as moves have, as in `Nf`, `NxP` and `O-O-`.
fn may_be_move(word: &str) -> bool {
    let has_digit = word.contains(|c: char| c.is_ascii_digit()) && !word.starts_with('$');
    let is_move_letter = |c: char| "abcdefghxoOkqrnKQRBNP".contains(c) || is_figurine(c);
    let has_other_letter = word.contains(|c: char| c.is_alphabetic() && !is_move_letter(c));
    has_digit || (word.contains(is_move_letter) && !has_other_letter) || NULL_MOVES.contains(&word)
}

fn is_figurine(c: char) -> bool {
    ('♔'..='♟').contains(&c)
}

/// Up to the next space or sign, since people glue signs to their moves: `e4+-`, `Nf3!?±`.
fn word(text: &str) -> &str {
    let is_part = |c: char| c.is_alphanumeric() || is_figurine(c);
    let ends = |&(at, c): &(usize, char)| at > 0 && (is_space(c) || "(){}[;$*!?+#".contains(c));
    let end = text
        .char_indices()
        .find(ends)
        .map_or(text.len(), |(at, _)| at);
    let (run, after) = text.split_at(end);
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
    let &(sign, glyph) = fitting.max_by_key(|(sign, _)| sign.len())?;
    // `=/&` is one unknown sign, and does not say that the game is level.
    let runs_on = !sign.starts_with(['!', '?']) && text[sign.len()..].starts_with(['/', '&', '~']);
    (!runs_on).then_some((Token::Glyph(glyph), sign.len()))
}

fn result_token(text: &str) -> Option<(Token, usize)> {
    // League tables write a win by forfeit with signs.
    for (spelling, result) in [("*", "*"), ("+:-", "1-0"), ("-:+", "0-1")] {
        if text.starts_with(spelling) {
            return Some((Token::Result(result), spelling.len()));
        }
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
