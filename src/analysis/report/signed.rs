//! What we write into a user's PGN is signed, so that the next review can take it out again, and old
//! marks never stand beside new ones. Whatever is not signed is the user's, however much it looks like
//! ours: Lichess and many coaches word their advice as we do.

use std::ops::Range;

use super::glyph;
use crate::analysis::{Mark, Summary};
use crate::chess::{Color, Position};
use crate::formats::pgn::{PgnGame, Ply, Variation};

/// Ends each variation of ours, before its score. It also starts the advice on a move that has a
/// glyph of the user's: that tells a reader whose verdict it is, and a later run whose glyph.
pub(super) const SIGNATURE: &str = "Vezir: ";
/// Each follows `White` or `Black` in the name of a tag.
const FIGURES: [&str; 5] = ["Accuracy", "Inaccuracies", "Mistakes", "Blunders", "ACPL"];

/// Writes a side's figures as tags such as `WhiteAccuracy`, and signs them by repeating their values in
/// the tag `VezirWhite`. If another program has taken a name, ours is `VezirWhiteAccuracy`.
pub(super) fn add_figures(record: &mut PgnGame, side: Color, summary: &Summary) {
    let values = [
        format!("{:.1}", summary.accuracy),
        summary.inaccuracies.to_string(),
        summary.mistakes.to_string(),
        summary.blunders.to_string(),
        summary.average_centipawn_loss.to_string(),
    ];
    let mut signed = Vec::new();
    for (figure, value) in FIGURES.into_iter().zip(&values) {
        let name = format!("{side}{figure}");
        if record.tag(&name).is_none() {
            record.set_tag(&name, value);
            signed.push(value.as_str());
        } else {
            record.set_tag(&format!("Vezir{name}"), value);
            signed.push("-");
        }
    }
    record.set_tag(&format!("Vezir{side}"), signed.join(" "));
    if record.tag("Annotator").is_none() {
        record.set_tag("Annotator", concat!("Vezir ", env!("CARGO_PKG_VERSION")));
    }
}

/// Takes out what we wrote about `sides`. Only the main line is looked at, since we write nowhere else.
pub fn remove(record: &mut PgnGame, sides: &[Color]) {
    let mut position = record.start;
    for ply in &mut record.main.plies {
        if sides.contains(&position.side()) {
            remove_advice(ply, &position);
        }
        position = ply.after(&position);
    }
    let mut ours: Vec<String> = sides
        .iter()
        .flat_map(|&side| figure_tags(record, side))
        .collect();
    if is_annotated_by_us(record) {
        ours.push("Annotator".into());
    }
    let is_ours = |name: &str| ours.iter().any(|our| our.eq_ignore_ascii_case(name));
    record.tags.retain(|(name, _)| !is_ours(name));
}

/// The names of the tags in which the figures of `side` are ours.
fn figure_tags(record: &PgnGame, side: Color) -> Vec<String> {
    let signature = |side: Color| record.tag(&format!("Vezir{side}"));
    let signed: Vec<&str> = signature(side).unwrap_or_default().split(' ').collect();
    // With no such tag for either side, our name as the annotator signs them all.
    let all_are_signed =
        is_annotated_by_us(record) && Color::ALL.into_iter().all(|side| signature(side).is_none());
    let mut names = vec![format!("Vezir{side}")];
    for (index, figure) in FIGURES.into_iter().enumerate() {
        let name = format!("{side}{figure}");
        names.push(format!("Vezir{name}"));
        if all_are_signed || record.tag(&name) == signed.get(index).copied() {
            names.push(name);
        }
    }
    names
}

/// Whether the annotator is just our name and a version.
fn is_annotated_by_us(record: &PgnGame) -> bool {
    let annotator = record.tag("Annotator").unwrap_or_default();
    let is_version = |text: &str| text.chars().all(|c| c.is_ascii_digit() || c == '.');
    annotator.strip_prefix("Vezir ").is_some_and(is_version)
}

/// Advice is ours if it starts with the signature, or recommends the move of a signed line. A glyph
/// cannot be signed: it is ours if it matches advice of ours that does not disown it.
fn remove_advice(ply: &mut Ply, position: &Position) {
    let recommended: Vec<String> = ply
        .alternatives
        .iter()
        .filter(|line| has_signature(line))
        .filter_map(|line| Some(position.to_san(line.plies[0].mv?)))
        .collect();
    ply.alternatives.retain(|line| !is_untouched(line));
    let is_ours = |advice: &Advice| advice.is_signed || recommended.contains(&advice.best);
    // We write one piece of advice to a move, after all that the user has written.
    for (index, comment) in ply.comments.iter_mut().enumerate().rev() {
        let Some(advice) = Advice::all_in(comment).filter(is_ours).last() else {
            continue;
        };
        if !advice.is_signed {
            ply.glyphs.retain(|&other| other != glyph(advice.mark));
        }
        let before = comment[..advice.span.start].trim();
        let after = comment[advice.span.end..].trim();
        *comment = format!("{before} {after}").trim().into();
        if comment.is_empty() {
            ply.comments.remove(index);
        }
        return;
    }
}

/// Whether we wrote the line, whatever has been added to it since.
fn has_signature(line: &Variation) -> bool {
    line.plies
        .iter()
        .flat_map(|ply| &ply.comments)
        .any(|comment| comment.contains(SIGNATURE))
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

/// Sentences worded like ours, in a comment that may have more around them.
struct Advice {
    span: Range<usize>,
    mark: Mark,
    /// The move that it recommends, in SAN.
    best: String,
    /// Then the move's glyph is the user's.
    is_signed: bool,
}

impl Advice {
    const ENDING: &str = " was best.";
    const VERBS: [&str; 3] = ["allows mate in ", "misses mate in ", "loses "];

    /// Each is looked for only since the end of the one before, so the comment is read just once.
    fn all_in(comment: &str) -> impl Iterator<Item = Self> {
        let mut end = 0;
        comment
            .split_inclusive(Self::ENDING)
            .filter_map(move |part| {
                let start = end;
                end += part.len();
                Self::at_end_of(part, start)
            })
    }

    /// It is read backwards from its fixed ending. `offset` is where `text` starts in its comment.
    fn at_end_of(text: &str, offset: usize) -> Option<Self> {
        let (mut lead, best) = text.strip_suffix(Self::ENDING)?.rsplit_once(". ")?;
        if let Some((before, what)) = lead.rsplit_once(". It ") {
            let is_consequence = Self::VERBS.iter().any(|verb| what.starts_with(verb));
            let is_plain = what.chars().all(|c| c.is_ascii_alphanumeric() || c == ' ');
            if is_consequence && is_plain {
                lead = before;
            }
        }
        let (mark, before) = Mark::ALL
            .into_iter()
            .find_map(|mark| Some((mark, lead.strip_suffix(&mark.to_string())?)))?;
        let before_signature = before.strip_suffix(SIGNATURE);
        let start = before_signature.unwrap_or(before).len();
        (!best.contains(' ')).then(|| Self {
            span: offset + start..offset + text.len(),
            mark,
            best: best.into(),
            is_signed: before_signature.is_some(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::pgn::PgnReader;

    fn read(text: &str) -> PgnGame {
        let lines = text.lines().map(|line| Ok(line.to_string()));
        PgnReader::new(lines).next().unwrap().unwrap()
    }

    fn cleaned(movetext: &str) -> String {
        let mut record = read(&format!("[Annotator \"Vezir 0.2.0\"] {movetext}"));
        remove(&mut record, &Color::ALL);
        let text = record.to_string();
        let (_, movetext) = text.split_once("\n\n").unwrap();
        movetext.trim().replace('\n', " ")
    }

    #[test]
    fn signed_advice_goes() {
        for (movetext, wanted) in [
            (
                "1. g4 $4 $14 {Blunder. It loses the queen for a rook. e4 was best.} (1. e4) (1. e4 {Vezir: #3})",
                "1. g4 $14 ( 1. e4 ) *",
            ),
            (
                "1. g4 $2 {Vezir: Mistake. e4 was best.} (1. e4 {Vezir: 0.30})",
                "1. g4 $2 *",
            ),
            (
                "1. g4 $2 {Oh. Mistake. e4 was best. Why?} (1. e4 {Vezir: 0.30})",
                "1. g4 {Oh. Why?} *",
            ),
            (
                "1. g4 $2 {Mistake. e4 was best. Vezir: Blunder. d4 was best.} (1. e4) (1. d4 {Vezir: 0.30})",
                "1. g4 $2 {Mistake. e4 was best.} ( 1. e4 ) *",
            ),
            (
                "1. g4 $2 {Mistake. e4 was best. Mistake. c4 was best.} (1. e4 {Vezir: 0.30})",
                "1. g4 {Mistake. c4 was best.} *",
            ),
        ] {
            assert_eq!(cleaned(movetext), wanted);
        }
    }

    #[test]
    fn what_is_unsigned_or_has_been_added_to_stays() {
        for movetext in [
            "1. g4 $2 {Mistake. e4 was best.} ( 1. e4 e5 ) *",
            "1. g4 $2 {Vezir: Mistake. I think e4 was best.} *",
            "1. g4 ( 1. e4 {Vezir: 0.30} 1... e5 ) ( 1. d4 $1 {Vezir: 0.2} ) *",
            "1. g4 ( 1. e4 {Vezir: 0.30 and I agree} ) *",
        ] {
            assert_eq!(cleaned(movetext), movetext);
        }
    }

    #[test]
    fn only_our_own_figures_go() {
        let summary = Summary {
            moves: 30,
            accuracy: 80.0,
            inaccuracies: 0,
            mistakes: 2,
            blunders: 1,
            average_centipawn_loss: 40,
        };
        let theirs = read(r#"[WhiteAccuracy "71"] [BlackBlunders "1"] 1. e4 *"#);
        let mut record = theirs.clone();
        for side in Color::ALL {
            add_figures(&mut record, side, &summary);
        }
        assert_eq!(record.tag("WhiteAccuracy"), Some("71"));
        assert_eq!(record.tag("VezirWhiteAccuracy"), Some("80.0"));
        assert_eq!(record.tag("BlackAccuracy"), Some("80.0"));

        let mut one_side = record.clone();
        remove(&mut one_side, &[Color::White]);
        assert_eq!(one_side.tag("WhiteMistakes"), None);
        assert_eq!(one_side.tag("BlackMistakes"), Some("2"));

        let mut corrected = record.clone();
        corrected.set_tag("WhiteMistakes", "3");
        remove(&mut corrected, &Color::ALL);
        assert_eq!(corrected.tag("WhiteMistakes"), Some("3"));

        remove(&mut record, &Color::ALL);
        assert_eq!(record, theirs);
    }
}
