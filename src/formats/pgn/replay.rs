//! Plays a draft's moves on a board, and settles what only a board can: the language of the piece
//! letters, the variant, whether brackets hold a variation, and the result.

use std::cmp::Reverse;

use super::draft::{Content, GameDraft, MovetextElement};
use super::{PgnError, PgnErrorKind, PgnGame, PgnWarning, PgnWarningKind, Ply, Variation, lexer};
use crate::chess::san::Language;
use crate::chess::{Color, Position, Variant, result_text};
use crate::text::excerpt;

/// As most programs write it, as ChessBase does, and as UCI does.
const NULL_MOVES: [&str; 3] = ["--", "Z0", "0000"];

/// The game that a draft with no fault describes. What had to be assumed is added to `warnings`.
pub fn game(
    draft: GameDraft,
    language: Language,
    warnings: &mut Vec<PgnWarning>,
) -> Result<PgnGame, PgnError> {
    let GameDraft {
        first_line: line,
        last_line,
        tags,
        elements,
        result,
        ..
    } = draft;
    let mut record = PgnGame {
        tags,
        start: Position::start(),
        main: Variation::default(),
    };
    let fail = |cause| PgnError { line, cause };
    let (start, as_chess960) = starts(&record).map_err(fail)?;
    // The tail of a game can be legal from the usual start too, and would pass for a whole one.
    if let Some((number @ 2.., _)) = first_number(&elements).filter(|_| record.tag("FEN").is_none())
    {
        return Err(fail(PgnErrorKind::MissingStart(number)));
    }
    let read_from = |start| Reading::in_any_language(&elements, start, language, line);
    let mut reading = read_from(start).or_else(|error| {
        as_chess960
            .and_then(|start| read_from(start).ok())
            .ok_or(error)
    })?;
    warnings.append(&mut reading.warnings);
    // Other programs cannot read what we write without this tag.
    if reading.start.variant() == Variant::Chess960 && variant(&record) != Ok(Variant::Chess960) {
        record.set_tag("Variant", "Chess960");
        warnings.push(PgnWarning {
            line,
            cause: PgnWarningKind::Chess960Assumed,
        });
    }
    record.start = reading.start;
    record.main = reading.main;
    let changed = settle_result(&mut record, result);
    warnings.extend(changed.map(|cause| PgnWarning {
        line: last_line,
        cause,
    }));
    Ok(record)
}

/// Sites name the two variants in many ways. Any other has rules that we would get wrong.
fn variant(record: &PgnGame) -> Result<Variant, PgnErrorKind> {
    match record
        .tag("Variant")
        .unwrap_or_default()
        .to_lowercase()
        .trim()
    {
        "" | "?" | "standard" | "normal" | "chess" | "classical" | "from position" => {
            Ok(Variant::Standard)
        }
        name if ["960", "fische", "frc", "freestyle"]
            .iter()
            .any(|part| name.contains(part)) =>
        {
            Ok(Variant::Chess960)
        }
        name => Err(PgnErrorKind::UnsupportedVariant(excerpt(name))),
    }
}

/// The starting position, and another to try if the moves are illegal from that one.
///
/// `KQkq` with rooks off their corners is Chess960 with no `Variant` tag, or is carelessness. So it
/// counts only on an untouched board, or if the game cannot be played otherwise.
fn starts(record: &PgnGame) -> Result<(Position, Option<Position>), PgnErrorKind> {
    let variant = variant(record)?;
    let Some(fen) = record.tag("FEN").filter(|fen| !fen.trim().is_empty()) else {
        return Ok((Position::start(), None));
    };
    let start = Position::from_fen(fen, variant).map_err(PgnErrorKind::Fen)?;
    let as_chess960 = Position::from_fen(fen, Variant::Chess960)
        .ok()
        .filter(|other| *other != start);
    let is_untouched = |position: &Position| {
        let at_home = position
            .men()
            .filter(|(piece, square)| piece.color().rank(square.rank()) < 2);
        at_home.count() == 32 && position.castling_rooks().len() == 4
    };
    Ok(as_chess960
        .filter(is_untouched)
        .map_or((start, as_chess960), |start| (start, None)))
}

/// The number that stands before the first move, and whether it has an ellipsis.
fn first_number(elements: &[MovetextElement]) -> Option<(u32, bool)> {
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

/// A mate on the board outranks the tag, and the tag outranks the end of the movetext.
fn settle_result(record: &mut PgnGame, ending: Option<&'static str>) -> Option<PgnWarningKind> {
    let says_something = |text: &&str| !["", "*", "?"].contains(text);
    let tag = record.tag("Result").map(str::trim).filter(says_something);
    let ending = ending.filter(says_something);
    let end = record
        .main
        .plies
        .iter()
        .fold(record.start, |position, ply| ply.after(&position));
    let taken = match tag.and_then(lexer::result).or(ending) {
        Some(_) if end.is_checkmate() => result_text(Some(!end.side())),
        claimed => claimed.unwrap_or("*"),
    };
    let overruled = tag
        .into_iter()
        .chain(ending)
        .find(|&written| lexer::result(written) != Some(taken));
    let warning = overruled.map(|written| PgnWarningKind::ResultChanged {
        written: excerpt(written),
        taken,
    });
    record.set_tag("Result", taken);
    warning
}

/// The movetext as it reads from one position, in one language.
struct Reading {
    start: Position,
    language: Language,
    main: Variation,
    /// How far the written numbers are ahead of the board's: a game from a FEN often starts again at 1.
    number_offset: i64,
    /// How many moves of the main line were legal.
    progress: usize,
    /// One warning about the numbers is enough: after a gap, all the others are off too.
    misnumbered: bool,
    /// What stopped the main line.
    fault: Option<PgnError>,
    warnings: Vec<PgnWarning>,
}

impl Reading {
    /// In `preferred` if that reads well, and otherwise in the one language that does.
    fn in_any_language(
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
        let (main, progress, misnumbered, fault, warnings) = Default::default();
        let mut reading = Self {
            start,
            language,
            main,
            number_offset,
            progress,
            misnumbered,
            fault,
            warnings,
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
        for element in elements {
            let mut comments = Vec::new();
            match (&element.content, variation.plies.last_mut()) {
                (&Content::Number { value, .. }, _) => number = Some(value),
                (&Content::Glyph(glyph), Some(ply)) if number.is_none() => ply.glyphs.push(glyph),
                (&Content::Glyph(glyph), _) => glyphs.push(glyph),
                (Content::Comment(text), _) => comments.push(text.clone()),
                (Content::Brackets(inner), ply) => {
                    match previous
                        .and_then(|previous| self.alternative(inner, previous, &position))
                        .zip(ply)
                    {
                        Some((alternative, ply)) => ply.alternatives.push(alternative),
                        None => comments = self.as_comments(element, inner),
                    }
                }
                (Content::Move(text), _) => {
                    let ply = self.ply(text, &position, element.line)?;
                    if let Some(written) = number.take().filter(|_| is_main) {
                        self.check_number(written, &position, element.line);
                    }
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
            let Variation {
                comments: opening,
                plies,
            } = &mut variation;
            plies
                .last_mut()
                .map_or(opening, |ply| &mut ply.comments)
                .append(&mut comments);
        }
        Ok(variation)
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
            Err(error) => Err(PgnError {
                line,
                cause: PgnErrorKind::Move {
                    number: position.move_number(),
                    error,
                },
            }),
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
        if inner
            .iter()
            .all(|element| matches!(element.content, Content::Comment(_)))
        {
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
    fn check_number(&mut self, written: u32, position: &Position, line: usize) {
        let counted = self.written_number(position);
        if i64::from(written) != counted && !self.misnumbered {
            self.misnumbered = true;
            self.warnings.push(PgnWarning {
                line,
                cause: PgnWarningKind::MoveNumber { written, counted },
            });
        }
    }
}

fn has_foreign_letter(elements: &[MovetextElement]) -> bool {
    elements.iter().any(|element| match &element.content {
        Content::Move(text) => text.chars().any(Language::is_foreign),
        Content::Brackets(inner) => has_foreign_letter(inner),
        _ => false,
    })
}
