//! Standard Algebraic Notation (SAN), as programs write it and as people do.
//!
//! Reading is lenient about spelling and strict about meaning: a text yields the move that it
//! names, or an error, and never some other legal move that happens to be near.
//! <https://www.chessprogramming.org/Algebraic_Chess_Notation>

use std::fmt;

use super::{Color, Move, Position, Role, Square, Variant};
use crate::text::excerpt;

/// Why a text gives no move. Each variant holds the start of that text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MoveError {
    /// The text has the shape of no move.
    #[error("'{0}' is not a move")]
    Unreadable(String),
    /// No legal move fits the text.
    #[error("illegal move '{0}'")]
    Illegal(String),
    /// Several legal moves fit it.
    #[error("ambiguous move '{0}'")]
    Ambiguous(String),
}

/// What a written move says about the move it means.
/// It is kept apart from any board, so that an illegal move can be explained too.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Pattern {
    Castling {
        short: bool,
    },
    Step {
        role: Option<Role>,
        file: Option<u8>,
        rank: Option<u8>,
        to: Square,
        promotion: Option<Role>,
    },
}

/// Whose letters name the pieces: a knight is `N` in English, and `S` in German.
#[allow(missing_docs, reason = "the names say it all")]
#[non_exhaustive]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Language {
    #[default]
    English,
    Turkish,
    German,
    French,
    Spanish,
    Dutch,
}

impl Language {
    /// English first.
    pub const ALL: [Self; 6] = [
        Self::English,
        Self::Turkish,
        Self::German,
        Self::French,
        Self::Spanish,
        Self::Dutch,
    ];

    /// The two letters of ISO 639-1.
    pub fn code(self) -> &'static str {
        ["en", "tr", "de", "fr", "es", "nl"][self as usize]
    }

    /// Its name in English.
    pub fn name(self) -> &'static str {
        ["English", "Turkish", "German", "French", "Spanish", "Dutch"][self as usize]
    }

    /// The piece that a capital letter names.
    fn role(self, letter: char) -> Option<Role> {
        // Knight, bishop, rook, queen, king. Ş is typed as S where the keyboard lacks it.
        let letters = ["NBRQK", "AFKVŞS", "SLTDK", "CFTDR", "CATDR", "PLTDK"][self as usize];
        letters
            .chars()
            .position(|known| known == letter)
            .map(|index| Role::ALL[1 + index.min(4)])
    }

    /// Whether a capital letter names a piece in some language, but not in English.
    pub(crate) fn is_foreign(letter: char) -> bool {
        Self::English.role(letter).is_none()
            && Self::ALL.iter().any(|other| other.role(letter).is_some())
    }

    /// What to try for moves that are illegal in the expected language. Without a letter that English
    /// lacks, `Kg1` is a slip far more often than a Turkish rook.
    #[cfg(feature = "pgn")]
    pub(crate) fn fallbacks(has_foreign_letter: bool) -> &'static [Self] {
        if has_foreign_letter {
            &Self::ALL
        } else {
            &[Self::English]
        }
    }

    /// The same move with English letters; `None` if it has a letter that this language lacks.
    fn translate(self, text: &str) -> Option<String> {
        let english = |letter: char| match letter {
            _ if self == Self::English || letter == 'O' || !letter.is_uppercase() => Some(letter),
            _ => self.role(letter).map(Role::letter),
        };
        // In lower case, `ke2` could as well be the king as a Turkish rook.
        let doubtful = self != Self::English && text.starts_with(['k', 'q', 'r', 'n']);
        text.chars()
            .map(english)
            .collect::<Option<_>>()
            .filter(|_| !doubtful)
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// Whether the text has the shape of a move in any language, legal or not.
#[cfg(feature = "pgn")]
pub(crate) fn is_move_shaped(text: &str) -> bool {
    let mut translations = Language::ALL
        .into_iter()
        .filter_map(|language| language.translate(text));
    translations.any(|english| !Pattern::readings(&english).is_empty())
}

impl Position {
    /// Reads SAN, and also `0-0`, `e8Q`, `Ng1-f3`, `e2e4` and other letter case.
    pub fn parse_san(&self, text: &str) -> Result<Move, MoveError> {
        self.parse_san_in(text, Language::English)
    }

    /// As [`Self::parse_san`], with the piece letters of `language`.
    pub fn parse_san_in(&self, text: &str, language: Language) -> Result<Move, MoveError> {
        let english = language.translate(text.trim()).unwrap_or_default();
        let mut patterns = Pattern::readings(&english);
        // `bc4` is standard for the pawn, so it never falls to the bishop just because the pawn is
        // pinned. `BC4` favours neither.
        if english.starts_with('b') {
            patterns = self.likeliest_reading(&english).into_iter().collect();
        }
        if patterns.is_empty() {
            return Err(MoveError::Unreadable(excerpt(text)));
        }
        // Every reading is tried, not just the first that fits, or a rival would go unnoticed.
        let mut fitting = self.legal_moves();
        fitting.retain(|&mut mv| patterns.iter().any(|pattern| pattern.fits(self, mv)));
        match fitting[..] {
            [mv] => Ok(mv),
            [] => Err(MoveError::Illegal(excerpt(text))),
            _ => Err(MoveError::Ambiguous(excerpt(text))),
        }
    }

    /// What a text means on this board, legal or not: `bc4` is a pawn's capture if a pawn stands
    /// ready for one, and otherwise a bishop's move.
    pub(crate) fn likeliest_reading(&self, text: &str) -> Option<Pattern> {
        match Pattern::readings(text)[..] {
            [pawn @ Pattern::Step { to, promotion, .. }, bishop] => {
                let captures = |from: Square| {
                    from.file() == 1
                        && to.file().abs_diff(1) == 1
                        && self.side().rank(from.rank()) + 1 == self.side().rank(to.rank())
                };
                let has_prey = self.color(!self.side()).has(to) || self.en_passant() == Some(to);
                let ready = self
                    .pieces(self.side(), Role::Pawn)
                    .into_iter()
                    .any(captures);
                let says_capture = text.contains(['x', 'X', ':', '×']);
                let is_pawn = promotion.is_some() || (ready && (has_prey || says_capture));
                Some(if is_pawn { pawn } else { bishop })
            }
            ref readings => readings.first().copied(),
        }
    }

    /// A legal move in SAN.
    pub fn to_san(&self, mv: Move) -> String {
        let mut text = String::new();
        if mv.is_castling() {
            text += if mv.to() > mv.from() { "O-O" } else { "O-O-O" };
        } else {
            let captures = self.victim(mv).is_some();
            match self.mover(mv).role() {
                Role::Pawn => text.extend(captures.then(|| mv.from().file_letter())),
                role => text = format!("{}{}", role.letter(), self.disambiguation(mv)),
            }
            text += &format!("{}{}", if captures { "x" } else { "" }, mv.to());
            if let Some(role) = mv.promotion() {
                text.extend(['=', role.letter()]);
            }
        }
        let next = self.play(mv);
        if next.is_checkmate() {
            text.push('#');
        } else if next.in_check() {
            text.push('+');
        }
        text
    }

    /// Each move of a legal line in SAN.
    pub fn line_to_san(&self, moves: &[Move]) -> Vec<String> {
        let mut position = *self;
        let mut line = Vec::new();
        for &mv in moves {
            line.push(position.to_san(mv));
            position = position.play(mv);
        }
        line
    }

    /// The number that goes before the next move: `12.` for White, `12...` for Black.
    pub fn move_number(&self) -> String {
        match self.side() {
            Color::White => format!("{}.", self.fullmove_number()),
            Color::Black => format!("{}...", self.fullmove_number()),
        }
    }

    /// As little of the origin as tells `mv` from its rivals: nothing, the file, the rank or both.
    fn disambiguation(&self, mv: Move) -> String {
        let from = mv.from();
        let mut rivals = self.legal_moves();
        rivals.retain(|other| {
            other.to() == mv.to() && other.from() != from && self.mover(*other) == self.mover(mv)
        });
        let shares_file = rivals
            .iter()
            .any(|other| other.from().file() == from.file());
        let shares_rank = rivals
            .iter()
            .any(|other| other.from().rank() == from.rank());
        if rivals.is_empty() {
            String::new()
        } else if !shares_file {
            from.file_letter().to_string()
        } else if !shares_rank {
            (from.rank() + 1).to_string()
        } else {
            from.to_string()
        }
    }
}

/// The ASCII for a figurine, or for a sign as a word processor sets it.
fn plain_letter(letter: char) -> char {
    match letter {
        '♔'..='♟' => b"KQRBNP"[(letter as usize - '♔' as usize) % 6].into(),
        '–' | '—' | '‑' => '-',
        '×' => 'x',
        _ => letter,
    }
}

impl Pattern {
    /// The ways to read a move. There are two only for the likes of `bc4`: the pawn's, then the bishop's.
    pub(crate) fn readings(text: &str) -> Vec<Self> {
        let signs = ['+', '#', '!', '?', '.', ' '];
        let text = text.trim().trim_end_matches(signs);
        let text = ["e.p", "ep"]
            .iter()
            .find_map(|suffix| text.strip_suffix(suffix))
            .unwrap_or(text);
        let text: String = text
            .trim_end_matches(signs)
            .chars()
            .take(13)
            .map(plain_letter)
            .collect();
        if !text.is_ascii() || text.len() > 12 {
            return Vec::new();
        }
        // Signs for a capture or a promotion vary, and add nothing that the squares do not say.
        let mut bare = text.to_ascii_lowercase();
        bare.retain(|letter| !"x:-=()/ ".contains(letter));
        match bare.as_str() {
            "oo" | "00" => return vec![Self::Castling { short: true }],
            "ooo" | "000" => return vec![Self::Castling { short: false }],
            _ => {}
        }
        let role = bare.chars().next().and_then(Role::from_letter);
        let with_letter = role.and_then(|role| Self::step(Some(role), &bare[1..]));
        // A capital that is a piece in any language is no file, unless the whole move is in capitals.
        let names_piece = text.starts_with(|letter| letter == 'B' || Language::is_foreign(letter))
            && text.contains(|letter: char| letter.is_ascii_lowercase());
        let without = Self::step(None, &bare).filter(|_| !names_piece);
        // `b2b4` names both squares, and is not a bishop from the second rank.
        let by_squares = matches!(without, Some(Self::Step { rank: Some(_), .. }));
        let mut readings: Vec<Self> = without
            .into_iter()
            .chain(with_letter.filter(|_| !by_squares))
            .collect();
        // `xd5` is some capture, and so not the pawn's step to d5.
        readings.retain(|reading| !(text.contains(['x', 'X', ':']) && reading.is_pawn_push()));
        readings
    }

    fn is_pawn_push(&self) -> bool {
        matches!(*self, Self::Step { role: Some(Role::Pawn), file, to, .. } if file == Some(to.file()))
    }

    /// Reads what follows the piece letter, from the end: promotion, target, then whatever origin is left.
    fn step(role: Option<Role>, text: &str) -> Option<Self> {
        let promotion = text.chars().last().and_then(Role::from_letter);
        let text = &text[..text.len() - usize::from(promotion.is_some())];
        let (origin, target) = text.split_at(text.len().checked_sub(2)?);
        let (file, rank) = match *origin.as_bytes() {
            [] => (None, None),
            [file @ b'a'..=b'h'] => (Some(file - b'a'), None),
            [rank @ b'1'..=b'8'] => (None, Some(rank - b'1')),
            [file @ b'a'..=b'h', rank @ b'1'..=b'8'] => (Some(file - b'a'), Some(rank - b'1')),
            _ => return None,
        };
        let to: Square = target.parse().ok()?;
        match (role.unwrap_or(Role::Pawn), file, rank) {
            // With no piece letter and no full origin it is a pawn, and with no file it goes straight.
            (Role::Pawn, _, None) if file != Some(to.file()) => Some(Self::Step {
                role: Some(Role::Pawn),
                file: file.or(Some(to.file())),
                rank,
                to,
                promotion,
            }),
            // Nobody writes a pawn's move as `aa3` or `2e4`.
            (Role::Pawn, None, _) | (Role::Pawn, _, None) => None,
            _ => Some(Self::Step {
                role,
                file,
                rank,
                to,
                promotion,
            }),
        }
    }

    /// Whether a legal move agrees with all that is written. A promotion must be written to fit.
    fn fits(&self, position: &Position, mv: Move) -> bool {
        match *self {
            Self::Castling { short } => mv.is_castling() && short == (mv.to() > mv.from()),
            Self::Step {
                role,
                file,
                rank,
                to,
                promotion,
            } => {
                // Castling can be written as a step only with both squares: `e1g1` or `e1h1`, never `Kh1`.
                let by_squares = mv.is_castling() && file.is_some() && rank.is_some();
                let target_fits = if by_squares {
                    to == mv.to() || to == mv.written_target(Variant::Standard)
                } else {
                    to == mv.to() && !mv.is_castling()
                };
                target_fits
                    && promotion == mv.promotion()
                    && role.is_none_or(|role| role == position.mover(mv).role())
                    && file.is_none_or(|file| file == mv.from().file())
                    && rank.is_none_or(|rank| rank == mv.from().rank())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Game;

    fn read(fen: &str, text: &str, language: Language) -> Option<String> {
        let position = *Game::at(fen).position();
        position
            .parse_san_in(text, language)
            .ok()
            .map(|mv| position.to_san(mv))
    }

    #[test]
    fn a_text_gives_the_move_that_it_names_or_none() {
        let home = "4k3/8/8/8/8/8/P2PB3/4K2R w K -";
        let both = "4k3/8/8/8/2n5/1P6/4B3/1K6 w - -";
        let pinned = "1r2k3/8/8/8/2n5/1P6/4B3/1K6 w - -";
        for (fen, text, wanted) in [
            (home, "Kh1", None),
            (home, "Kg1", None),
            (home, "e1h1", Some("O-O")),
            (home, "d4=Q", None),
            (home, "Aa3", None),
            (home, "aa3", None),
            (home, "xd4", None),
            (home, "1h4", None),
            (home, "b2b5", None),
            (home, "bb5", Some("Bb5+")),
            (home, "bc4", Some("Bc4")),
            (home, "D2D4", Some("d4")),
            (both, "bc4", Some("bxc4")),
            (both, "Bc4", Some("Bxc4")),
            (both, "BXC4", None),
            (pinned, "bxc4", None),
            ("4k3/8/8/3pP3/8/8/8/4K3 w - d6", "exd6 e.p.", Some("exd6")),
            ("8/P7/8/8/8/8/8/k3K3 w - -", "a8(R)", Some("a8=R+")),
            ("8/P7/8/8/8/8/8/k3K3 w - -", "a8", None),
        ] {
            assert_eq!(
                read(fen, text, Language::English).as_deref(),
                wanted,
                "{text}"
            );
        }
    }

    #[test]
    fn each_language_names_each_piece() {
        let fen = "8/P7/3p3k/8/8/4p3/8/RNBQK3 w - -";
        let letters = ["NBRQK", "AFKVŞ", "SLTDK", "CFTDR", "CATDR", "PLTDK"];
        for (language, letters) in Language::ALL.into_iter().zip(letters) {
            for (letter, wanted) in letters.chars().zip(["Na3", "Ba3", "Ra3", "Qe2", "Ke2"]) {
                let text = format!("{letter}{}", &wanted[1..]);
                assert_eq!(
                    read(fen, &text, language).as_deref(),
                    Some(wanted),
                    "{language}"
                );
            }
        }
        assert_eq!(read(fen, "a8=V", Language::Turkish).unwrap(), "a8=Q");
        assert_eq!(read(fen, "Na3", Language::German), None);
    }
}
