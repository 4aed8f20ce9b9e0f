//! Plays the movetext on a board. That settles the language of the piece letters, whether brackets
//! hold a variation, and whether a strange word stands in the place of a move.

use std::cmp::Reverse;

use super::draft::{Content, MovetextElement};
use super::movetext::{NOVELTY, NULL_MOVES};
use super::{PgnError, PgnErrorKind, PgnWarning, PgnWarningKind, Ply, Variation};
use crate::chess::{Color, Language, MoveError, Position};
use crate::text::excerpt;

/// The movetext as it reads from one position, in one language.
pub struct Reading {
    pub start: Position,
    language: Language,
    pub main: Variation,
    /// How far the written numbers are ahead of the board's: a game from a FEN often starts again at 1.
    number_offset: i64,
    /// How many moves of the main line were legal.
    progress: usize,
    /// One warning about the numbers is enough: after a gap, all the others are off too.
    misnumbered: bool,
    /// What stopped the main line.
    fault: Option<PgnError>,
    pub warnings: Vec<PgnWarning>,
}

/// A word that was passed over. It may still have stood for a move, as `castles` does, and then each
/// later move would be given to the wrong side. The next move number shows whether it did.
struct Unconfirmed {
    /// What to report if it did.
    error: PgnError,
    /// It is more than a sign, so moves after it may belong to a sentence: `and if Nf3`.
    is_prose: bool,
    /// How many moves came before it.
    plies: usize,
}

impl Reading {
    /// In `preferred` if that reads well, and otherwise in the one language that does.
    pub fn in_any_language(
        elements: &[MovetextElement],
        start: Position,
        preferred: Language,
        line: usize,
    ) -> Result<Self, PgnError> {
        let mut readings = vec![Self::new(elements, start, preferred)];
        if readings[0].fault.is_some() || readings[0].rejected_variations() > 0 {
            let candidates = Language::fallbacks(has_foreign_letter(elements));
            let others = candidates.iter().filter(|&&language| language != preferred);
            readings.extend(others.map(|&language| Self::new(elements, start, language)));
        }
        // If none is legal, the one that got furthest has found the real fault. Ties go to `preferred`.
        let rank = |reading: &Self| (Reverse(reading.progress), reading.rejected_variations());
        readings.sort_by_cached_key(rank);
        let mut best = readings.remove(0);
        if let Some(fault) = best.fault {
            return Err(fault);
        }
        if best.language != preferred {
            // Languages share letters, so several may well give the same moves. That is no ambiguity.
            let rival = readings
                .iter()
                .find(|rival| rank(rival) == rank(&best) && rival.main != best.main);
            if let Some(rival) = rival {
                return Err(PgnError {
                    line,
                    cause: PgnErrorKind::AmbiguousLanguage(best.language, rival.language),
                });
            }
            best.warnings.push(PgnWarning {
                line,
                cause: PgnWarningKind::LanguageAssumed(best.language),
            });
        }
        Ok(best)
    }

    fn new(elements: &[MovetextElement], start: Position, language: Language) -> Self {
        let number_offset = first_number(elements).map_or(0, |(number, _)| {
            i64::from(number) - i64::from(start.fullmove_number())
        });
        let mut reading = Self {
            start,
            language,
            main: Variation::default(),
            number_offset,
            progress: 0,
            misnumbered: false,
            fault: None,
            warnings: Vec::new(),
        };
        match reading.play(elements, start, true) {
            Ok(main) => reading.main = main,
            Err(fault) => reading.fault = Some(fault),
        }
        reading
    }

    /// The main line may hold only pawn moves, and then the variations must show the language.
    fn rejected_variations(&self) -> usize {
        let is_rejection = |warning: &&PgnWarning| {
            matches!(warning.cause, PgnWarningKind::VariationKeptAsComment(_))
        };
        self.warnings.iter().filter(is_rejection).count()
    }

    /// Plays one line, and within it each of its variations. The draft has bounded their depth.
    fn play(
        &mut self,
        elements: &[MovetextElement],
        start: Position,
        is_main: bool,
    ) -> Result<Variation, PgnError> {
        let mut variation = Variation::default();
        let mut position = start;
        let mut previous = None;
        // A number and glyphs that wait for their move, as in `$142 12. Nf3`.
        let mut number = None;
        let mut glyphs = Vec::new();
        let mut unconfirmed: Option<Unconfirmed> = None;
        for element in elements {
            let mut comments = Vec::new();
            match (&element.content, variation.plies.last_mut()) {
                (&Content::Number { value, .. }, _) => number = Some(value),
                (&Content::Glyph(glyph), Some(ply)) if number.is_none() => ply.glyphs.push(glyph),
                // `2. N f3` is a knight's move with a space in it, and no new pawn move.
                (Content::Glyph(NOVELTY), _) if number.is_some() => {
                    let error = MoveError::Unreadable("N".into());
                    return Err(move_error(error, &position, element.line));
                }
                (&Content::Glyph(glyph), _) => glyphs.push(glyph),
                (Content::Comment(text), _) => comments.push(text.clone()),
                (Content::Brackets(inner), ply) => {
                    let alternative =
                        previous.and_then(|previous| self.alternative(inner, previous, &position));
                    match alternative.zip(ply) {
                        Some((alternative, ply)) => ply.alternatives.push(alternative),
                        None => comments = self.as_comments(element, inner),
                    }
                }
                (Content::OtherWord(word), _) => {
                    let error = move_error(
                        MoveError::Unreadable(excerpt(word)),
                        &position,
                        element.line,
                    );
                    let letters = word.chars().filter(|c| c.is_alphabetic()).count();
                    let is_prose = letters > 1;
                    // After a number a move is due. And brackets with prose in them are a comment.
                    if (number.is_some() && letters > 0) || (is_prose && !is_main) {
                        return Err(error);
                    }
                    self.warnings
                        .push(PgnWarning::passed_over(element.line, word));
                    if unconfirmed.as_ref().is_none_or(|earlier| !earlier.is_prose) {
                        let plies = variation.plies.len();
                        unconfirmed = Some(Unconfirmed {
                            error,
                            is_prose,
                            plies,
                        });
                    }
                }
                (Content::Move(text), _) => {
                    if let Some(written) = number.take().filter(|_| is_main) {
                        let agrees = self.check_number(written, &position, element.line);
                        if let Some(word) = unconfirmed.take().filter(|_| !agrees) {
                            return Err(word.error);
                        }
                    }
                    let ply = self.ply(text, &position, element.line)?;
                    self.progress += usize::from(is_main);
                    previous = Some(position);
                    position = ply.after(&position);
                    variation.plies.push(Ply {
                        glyphs: std::mem::take(&mut glyphs),
                        ..ply
                    });
                }
            }
            // A comment belongs to the move before it, or else to the line as a whole.
            match variation.plies.last_mut() {
                Some(ply) => ply.comments.append(&mut comments),
                None => variation.comments.append(&mut comments),
            }
        }
        match unconfirmed {
            Some(word) if word.is_prose && word.plies < variation.plies.len() => Err(word.error),
            _ => Ok(variation),
        }
    }

    fn ply(&self, text: &str, position: &Position, line: usize) -> Result<Ply, PgnError> {
        // To pass in check would leave a king to be taken.
        if NULL_MOVES.contains(&text) && !position.in_check() {
            return Ok(Ply::default());
        }
        match position.parse_san_in(text, self.language) {
            Ok(mv) => Ok(Ply {
                mv: Some(mv),
                ..Ply::default()
            }),
            Err(error) => Err(move_error(error, position, line)),
        }
    }

    /// The brackets as a line to be played at `from`, instead of the move that led to `after`.
    fn alternative(
        &mut self,
        inner: &[MovetextElement],
        from: Position,
        after: &Position,
    ) -> Option<Variation> {
        // `3. Nxe5 (3... O-O)` goes on with the game, even if White could have castled too.
        let next_number = (self.written_number(after), after.side() == Color::Black);
        if first_number(inner)
            .is_some_and(|(value, ellipsis)| (value.into(), ellipsis) == next_number)
        {
            return None;
        }
        // If these brackets are rejected whole, what was said of those inside them no longer holds.
        let known = self.warnings.len();
        let line = self
            .play(inner, from, false)
            .ok()
            .filter(|line| !line.plies.is_empty());
        if line.is_none() {
            self.warnings.truncate(known);
        }
        line
    }

    /// Brackets that hold no variation lose none of their text, and do not cost the game.
    fn as_comments(
        &mut self,
        brackets: &MovetextElement,
        inner: &[MovetextElement],
    ) -> Vec<String> {
        let is_comment = |element: &MovetextElement| matches!(element.content, Content::Comment(_));
        if inner.iter().all(is_comment) {
            return inner
                .iter()
                .map(|element| element.content.to_string())
                .collect();
        }
        let text = brackets.content.to_string();
        let cause = PgnWarningKind::VariationKeptAsComment(excerpt(&text));
        self.warnings.push(PgnWarning {
            line: brackets.line,
            cause,
        });
        vec![text]
    }

    /// The number that the text should give to the move at `position`.
    fn written_number(&self, position: &Position) -> i64 {
        i64::from(position.fullmove_number()) + self.number_offset
    }

    /// A pair of moves can go missing and leave the rest legal. Only the numbers show it.
    /// Returns whether the number is right.
    fn check_number(&mut self, written: u32, position: &Position, line: usize) -> bool {
        let counted = self.written_number(position);
        let agrees = i64::from(written) == counted;
        if !agrees && !self.misnumbered {
            self.misnumbered = true;
            self.warnings.push(PgnWarning {
                line,
                cause: PgnWarningKind::MoveNumber { written, counted },
            });
        }
        agrees
    }
}

fn move_error(error: MoveError, position: &Position, line: usize) -> PgnError {
    let number = position.move_number();
    let cause = PgnErrorKind::Move { number, error };
    PgnError { line, cause }
}

fn has_foreign_letter(elements: &[MovetextElement]) -> bool {
    elements.iter().any(|element| match &element.content {
        Content::Move(text) => text.chars().any(Language::is_foreign),
        Content::Brackets(inner) => has_foreign_letter(inner),
        _ => false,
    })
}

/// The number that stands before the first move, and whether it has an ellipsis.
pub fn first_number(elements: &[MovetextElement]) -> Option<(u32, bool)> {
    let first_move = elements
        .iter()
        .position(|element| matches!(element.content, Content::Move(_)))?;
    elements[..first_move]
        .iter()
        .rev()
        .find_map(|element| match element.content {
            Content::Number { value, ellipsis } => Some((value, ellipsis)),
            _ => None,
        })
}
