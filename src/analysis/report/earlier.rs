//! Takes out what an earlier run wrote into a game, so that old marks never stand beside new ones.
//! Whatever the user wrote, or has changed since, stays.

use std::ops::Range;

use super::pgn::{SIGNATURE, SUMMARY_TAGS};
use super::{LINE_PLIES, glyph};
use crate::analysis::Mark;
use crate::chess::{Color, Position};
use crate::formats::pgn::{PgnGame, Ply, Variation};

/// Only the main line is looked at, since we write nowhere else.
pub fn remove(record: &mut PgnGame) {
    let annotator = record.tag("Annotator").unwrap_or_default().to_lowercase();
    let has_summary = |figure| {
        Color::ALL
            .iter()
            .any(|side| record.tag(&format!("{side}{figure}")).is_some())
    };
    // Advice with no signed line is ours if we were the annotator, or in a file from the first
    // release, which wrote no `ACPL`. Lichess words its advice in the same way, and that is the user's.
    let is_first_release =
        has_summary("Accuracy") && !has_summary("ACPL") && !annotator.contains("lichess");
    let is_ours = is_first_release || annotator.starts_with("vezir");
    let mut position = record.start;
    for ply in &mut record.main.plies {
        remove_from(ply, &position, is_ours);
        position = ply.after(&position);
    }
    let is_summary = |name: &str| {
        let figure = name.strip_prefix("White").or(name.strip_prefix("Black"));
        figure.is_some_and(|figure| SUMMARY_TAGS.contains(&figure))
    };
    let is_signature = |name: &str, value: &str| {
        let version = value.strip_prefix("Vezir ");
        name == "Annotator"
            && version
                .is_some_and(|version| version.chars().all(|c| c.is_ascii_digit() || c == '.'))
    };
    record
        .tags
        .retain(|(name, value)| !is_summary(name) && !is_signature(name, value));
}

/// A glyph cannot be signed. It is ours if it matches advice of ours that does not disown it.
fn remove_from(ply: &mut Ply, position: &Position, game_is_ours: bool) {
    let is_signed = ply.alternatives.iter().any(has_signature);
    ply.alternatives.retain(|line| !is_untouched(line));
    // A signed line comes with one piece of advice, the last. Unsigned runs piled theirs up.
    let mut expected = if is_signed {
        1
    } else {
        usize::from(game_is_ours) * ply.comments.len()
    };
    for index in (0..ply.comments.len()).rev() {
        if let Some(advice) = Advice::find(&ply.comments[index]).filter(|_| expected > 0) {
            expected -= 1;
            if !advice.glyph_is_the_users {
                ply.glyphs.retain(|&other| other != glyph(advice.mark));
            }
            if !is_signed {
                remove_unsigned_line(ply, position, &advice.best);
            }
            cut(&mut ply.comments[index], advice.span);
        }
        let comment = &mut ply.comments[index];
        if let Some(start) = comment.find("[%eval ")
            && let Some(length) = comment[start..].find(']')
        {
            cut(comment, start..start + length + 1);
        }
    }
    ply.comments.retain(|comment| !comment.is_empty());
}

/// Takes out a part of a comment, and closes the gap.
fn cut(comment: &mut String, span: Range<usize>) {
    *comment = format!(
        "{} {}",
        comment[..span.start].trim(),
        comment[span.end..].trim()
    )
    .trim()
    .into();
}

/// Whether we wrote the line, whatever has been added to it since.
fn has_signature(line: &Variation) -> bool {
    line.plies
        .iter()
        .flat_map(|ply| &ply.comments)
        .any(|comment| comment.starts_with(SIGNATURE))
}

/// Whether a line is ours, and the user has added nothing to it.
fn is_untouched(line: &Variation) -> bool {
    let is_score = |text: &str| text.trim_start_matches('#').parse::<f64>().is_ok();
    let last_comments = line.plies.last().map_or(&[][..], |last| &last.comments);
    annotations(line) == 1
        && matches!(last_comments, [only] if only.strip_prefix(SIGNATURE).is_some_and(is_score))
}

/// How much there is in a line besides its moves.
fn annotations(line: &Variation) -> usize {
    let on_moves = line
        .plies
        .iter()
        .map(|ply| ply.glyphs.len() + ply.comments.len() + ply.alternatives.len());
    line.comments.len() + on_moves.sum::<usize>()
}

/// Files from the first release have the better line unsigned: short, bare, and named by the advice.
fn remove_unsigned_line(ply: &mut Ply, position: &Position, best: &str) {
    let best = position.parse_san(best).ok();
    let fits = |line: &Variation| {
        line.plies[0].mv == best && line.plies.len() <= LINE_PLIES && annotations(line) == 0
    };
    if let Some(place) = ply.alternatives.iter().rposition(fits) {
        ply.alternatives.remove(place);
    }
}

/// Our sentences in a comment. Other programs join a move's comments, so there may be more around them.
struct Advice {
    span: Range<usize>,
    mark: Mark,
    /// The move that it recommends, in SAN.
    best: String,
    glyph_is_the_users: bool,
}

impl Advice {
    fn find(comment: &str) -> Option<Self> {
        const ENDING: &str = " was best.";
        // It is read backwards from its fixed ending. The user's own words may follow and end alike,
        // but only a few are tried, since each try may scan the whole comment.
        comment.rmatch_indices(ENDING).take(4).find_map(|(end, _)| {
            let (mut lead, best) = comment[..end].rsplit_once(". ")?;
            if let Some((before, what)) = lead.rsplit_once(". It ")
                && ["allows mate in ", "misses mate in ", "loses "]
                    .iter()
                    .any(|verb| what.starts_with(verb))
                && what.split(' ').count() <= 5
            {
                lead = before;
            }
            let (mark, before) = Mark::ALL
                .into_iter()
                .find_map(|mark| Some((mark, lead.strip_suffix(&mark.to_string())?)))?;
            let unsigned = before.strip_suffix(SIGNATURE);
            let span = unsigned.unwrap_or(before).len()..end + ENDING.len();
            (!best.contains(' ')).then(|| Self {
                span,
                mark,
                best: best.into(),
                glyph_is_the_users: unsigned.is_some(),
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::input;
    use crate::formats::pgn::PgnReader;

    fn cleaned(annotator: &str, movetext: &str) -> String {
        let text = format!("[Annotator \"{annotator}\"][WhiteAccuracy \"50\"] {movetext}");
        let mut record = PgnReader::new(input::lines(text.as_bytes()))
            .next()
            .unwrap()
            .unwrap();
        remove(&mut record);
        assert_eq!(record.tag("WhiteAccuracy"), None);
        record
            .to_string()
            .split_once("\n\n")
            .unwrap()
            .1
            .trim()
            .replace('\n', " ")
    }

    #[test]
    fn ours_goes_and_the_users_stays() {
        for (movetext, wanted) in [
            (
                "1. g4 $2 $14 {[%eval -1.0]} {Mistake. e4 was best.} (1. e4 e5)",
                "1. g4 $14 *",
            ),
            (
                "1. g4 $4 {Blunder. It loses the queen. e4 was best.} (1. e4) (1. e4 {Vezir: #3})",
                "1. g4 ( 1. e4 ) *",
            ),
            (
                "1. g4 $2 {Vezir: Mistake. e4 was best.} (1. e4 {Vezir: 0.30})",
                "1. g4 $2 *",
            ),
            (
                "1. g4 $2 {[%eval 1] Oh. Mistake. e4 was best. Why?} (1. e4 {Vezir: 0.30})",
                "1. g4 {Oh. Why?} *",
            ),
            (
                "1. g4 (1. e4 {Vezir: 0.30} e5) (1. d4! {Vezir: 0.2})",
                "1. g4 ( 1. e4 {Vezir: 0.30} 1... e5 ) ( 1. d4 $1 {Vezir: 0.2} ) *",
            ),
            (
                "1. g4 $2 {Mistake. I think e4 was best.}",
                "1. g4 $2 {Mistake. I think e4 was best.} *",
            ),
        ] {
            assert_eq!(cleaned("Vezir 0.1.0", movetext), wanted);
        }
    }

    #[test]
    fn advice_from_lichess_is_the_users() {
        let theirs = "1. g4 $2 {Mistake. e4 was best.}";
        let both =
            format!("{theirs} {{Vezir: Blunder. d4 was best.}} (1. e4) (1. d4 {{Vezir: 0.30}})");
        assert_eq!(
            cleaned("lichess.org", &both),
            format!("{theirs} ( 1. e4 ) *")
        );
        assert_eq!(cleaned("lichess.org", theirs), format!("{theirs} *"));
    }
}
