//! Writes a game in PGN's export format. Whatever a tag or a comment holds stays inside it.

use std::collections::HashSet;
use std::fmt;

use super::{PgnGame, Variation};
use crate::chess::{Color, Position};

/// The tags that every game has, with their values for "unknown".
const ROSTER: [(&str, &str); 7] = [
    ("Event", "?"),
    ("Site", "?"),
    ("Date", "????.??.??"),
    ("Round", "?"),
    ("White", "?"),
    ("Black", "?"),
    ("Result", "*"),
];
/// The standard wants fewer than 80 characters to a line.
const LINE_WIDTH: usize = 79;

impl PgnGame {
    /// The tags as they are written: the Seven Tag Roster, those that set up the board, then the rest.
    fn export_tags(&self) -> Vec<(&str, String)> {
        let roster = ROSTER.map(|(name, unknown)| (name, self.tag(name).unwrap_or(unknown).into()));
        // Other programs know these only in this letter case.
        let variant = self
            .tag("Variant")
            .map(|variant| ("Variant", variant.into()));
        let start = self
            .tag("FEN")
            .map(|_| [("SetUp", "1".into()), ("FEN", self.start.to_fen())]);
        let others = self
            .tags
            .iter()
            .map(|(name, value)| (name.as_str(), value.clone()));
        let mut tags: Vec<_> = roster
            .into_iter()
            .chain(variant)
            .chain(start.into_iter().flatten())
            .chain(others)
            .collect();
        let mut seen = HashSet::new();
        tags.retain(|(name, _)| seen.insert(name.to_lowercase()));
        tags
    }
}

impl fmt::Display for PgnGame {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (name, value) in self.export_tags() {
            let escaped = printable(&value).replace('\\', "\\\\").replace('"', "\\\"");
            writeln!(f, "[{name} \"{escaped}\"]")?;
        }
        let mut words = Vec::new();
        write_variation(&self.main, self.start, &mut words);
        words.push(self.tag("Result").unwrap_or("*").into());
        // The first word starts a line, which leaves the blank one that must follow the tags.
        let mut column = LINE_WIDTH;
        for word in words {
            if column + 1 + word.len() <= LINE_WIDTH {
                write!(f, " {word}")?;
                column += 1 + word.len();
            } else {
                // In the first column, other programs take these for an escape and for a tag.
                let indent = if word.starts_with(['%', '[']) {
                    " "
                } else {
                    ""
                };
                write!(f, "\n{indent}{word}")?;
                column = indent.len() + word.len();
            }
        }
        writeln!(f)
    }
}

/// Adds the pieces of text between which a line may break.
fn write_variation(variation: &Variation, mut position: Position, words: &mut Vec<String>) {
    words.extend(
        variation
            .comments
            .iter()
            .flat_map(|text| comment_words(text)),
    );
    // Black's move has a number only where something stands between it and White's.
    let mut interrupted = true;
    for ply in &variation.plies {
        let san = ply.mv.map_or("--".into(), |mv| position.to_san(mv));
        let numbered = interrupted || position.side() == Color::White;
        words.push(if numbered {
            format!("{} {san}", position.move_number())
        } else {
            san
        });
        words.extend(ply.glyphs.iter().map(|glyph| format!("${glyph}")));
        words.extend(ply.comments.iter().flat_map(|text| comment_words(text)));
        for alternative in &ply.alternatives {
            let first = words.len();
            write_variation(alternative, position, words);
            match words.get_mut(first) {
                // chess.js allows no space between the bracket and a comment.
                Some(word) if word.starts_with('{') => word.insert(0, '('),
                _ => words.insert(first, "(".into()),
            }
            words.push(")".into());
        }
        interrupted = !ply.comments.is_empty() || !ply.alternatives.is_empty();
        position = ply.after(&position);
    }
}

/// A comment with its braces, cut where a line may break.
fn comment_words(text: &str) -> Vec<String> {
    // PGN has no way to escape a brace.
    let braced = format!(
        "{{{}}}",
        printable(text).trim().replace('{', "(").replace('}', ")")
    );
    let mut words: Vec<String> = Vec::new();
    for word in braced.split(' ').filter(|word| !word.is_empty()) {
        // Many programs look for a command such as `[%clk 0:01:00]` within one line.
        let in_command = |last: &str| last.rfind("[%") > last.rfind(']');
        match words.last_mut() {
            Some(last) if last.len() + word.len() < LINE_WIDTH - 1 && in_command(last) => {
                last.extend([" ", word])
            }
            // A break reads back as a space, which would ruin an address or a command.
            _ if word.contains("://") || word.contains(']') => words.push(word.into()),
            _ => words.extend(pieces(word)),
        }
    }
    words
}

/// A word in pieces that each fit a line. Chinese and Japanese have no spaces to break at.
fn pieces(mut word: &str) -> impl Iterator<Item = String> {
    std::iter::from_fn(move || {
        let end = (1..=word.len().min(LINE_WIDTH - 1)).rfind(|&end| word.is_char_boundary(end))?;
        let (piece, rest) = word.split_at(end);
        word = rest;
        Some(piece.into())
    })
}

/// A line break in a tag would end it, and an escape code would reach the user's terminal.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
