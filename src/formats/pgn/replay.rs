//! Turns a draft into a game, and settles what only a board can: the variant, whether the last moves
//! were played at all, and the result.

use super::draft::{Content, GameDraft, MovetextElement};
use super::reading::{Reading, first_number};
use super::{PgnError, PgnErrorKind, PgnGame, PgnWarning, PgnWarningKind, Variation, movetext};
use crate::chess::{Language, Position, Variant, result_text};
use crate::text::excerpt;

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
        mut elements,
        result,
        ..
    } = draft;
    let mut record = PgnGame {
        tags,
        start: Position::start(),
        main: Variation::default(),
    };
    let fail = |cause| PgnError { line, cause };
    warnings.extend(rename_odds(&mut record).map(|name| PgnWarning::passed_over(line, &name)));
    let (start, as_chess960) = starts(&record).map_err(fail)?;
    // The tail of a game can be legal from the usual start too, and would pass for a whole one.
    if record.tag("FEN").is_none()
        && let Some((number @ 2.., _)) = first_number(&elements)
    {
        return Err(fail(PgnErrorKind::MissingStart(number)));
    }
    let read = |elements: &[MovetextElement]| {
        let read_from = |start| Reading::in_any_language(elements, start, language, line);
        match (read_from(start), as_chess960) {
            (Err(error), Some(other)) => read_from(other).or(Err(error)),
            (reading, _) => reading,
        }
    };
    let mut reading = read(&elements);
    // An electronic board is told the result by setting both kings in the centre, and may take that for moves.
    let claims = [result, record.tag("Result").and_then(movetext::result)];
    let has_ended = claims.into_iter().flatten().any(|claim| claim != "*");
    for _king in 0..2 {
        if reading.is_err()
            && has_ended
            && let Some(last) = take_last_king_to_centre(&mut elements)
        {
            warnings.push(PgnWarning::passed_over(
                last.line,
                &last.content.to_string(),
            ));
            reading = read(&elements);
        }
    }
    let mut reading = reading?;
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

/// Takes out the main line's last move, if that puts a king on one of the four central squares.
fn take_last_king_to_centre(elements: &mut Vec<MovetextElement>) -> Option<MovetextElement> {
    let last = elements
        .iter()
        .rposition(|element| matches!(element.content, Content::Move(_)))?;
    let text = elements[last].content.to_string();
    matches!(text.as_str(), "Kd4" | "Kd5" | "Ke4" | "Ke5").then(|| elements.remove(last))
}

/// A game at odds is standard chess from a FEN, and other programs know it only by that name.
/// Returns the tag that it had.
fn rename_odds(record: &mut PgnGame) -> Option<String> {
    let name = record.tag("Variant")?.to_owned();
    if !name.to_lowercase().contains("odds") || record.tag("FEN").is_none() {
        return None;
    }
    record.set_tag("Variant", "From Position");
    Some(format!("[Variant \"{name}\"]"))
}

/// Sites name the two variants in many ways. Any other has rules that we would get wrong.
fn variant(record: &PgnGame) -> Result<Variant, PgnErrorKind> {
    let name = record.tag("Variant").unwrap_or_default().to_lowercase();
    match name.trim() {
        "" | "?" | "standard" | "normal" | "chess" | "classical" | "from position" => {
            Ok(Variant::Standard)
        }
        _ if record.is_tagged_chess960() => Ok(Variant::Chess960),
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
    match as_chess960 {
        Some(other) if is_untouched(&other) => Ok((other, None)),
        _ => Ok((start, as_chess960)),
    }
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
    let taken = match tag.and_then(movetext::result).or(ending) {
        Some(_) if end.is_checkmate() => result_text(Some(!end.side())),
        claimed => claimed.unwrap_or("*"),
    };
    let overruled = tag
        .into_iter()
        .chain(ending)
        .find(|&written| movetext::result(written) != Some(taken));
    let warning = overruled.map(|written| PgnWarningKind::ResultChanged {
        written: excerpt(written),
        taken,
    });
    record.set_tag("Result", taken);
    warning
}
