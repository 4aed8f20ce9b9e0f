//! A review in a few lines, and the names that people read.

use crate::analysis::{Mark, Review, Verdict};
use crate::chess::{Color, Move, Position};
use crate::text::excerpt;

impl Review {
    /// For a terminal: each side's figures, and its worst move.
    pub(crate) fn digest(&self) -> String {
        // An excerpt has no control characters, which a terminal would obey.
        let white = excerpt(&self.name(Color::White));
        let black = excerpt(&self.name(Color::Black));
        let mut text = format!("{white} - {black}  {}", self.result());
        for (side, summary) in self.summaries() {
            text += &format!("\n  {side}: {summary}");
            let own = self.verdicts.iter().filter(|v| v.side() == side);
            if let Some(worst) = own.max_by_key(|verdict| verdict.severity())
                && let Some(advice) = worst.advice()
            {
                text += &format!("\n         {} {advice}", worst.numbered());
            }
        }
        text
    }

    /// The player's name, or else the colour.
    pub(in crate::analysis) fn name(&self, side: Color) -> String {
        let colour = side.to_string();
        self.known_tag(&colour).unwrap_or(&colour).into()
    }

    /// As PGN writes it.
    pub(in crate::analysis) fn result(&self) -> &str {
        self.record.tag("Result").unwrap_or("*")
    }

    /// PGN writes what it does not know as question marks.
    pub(in crate::analysis) fn known_tag(&self, name: &str) -> Option<&str> {
        let is_known = |value: &&str| !value.trim_matches(['?', '.', ' ', '-']).is_empty();
        self.record.tag(name).filter(is_known)
    }
}

impl Verdict {
    /// `3... Nf6??`
    pub(in crate::analysis) fn numbered(&self) -> String {
        let sign = match self.mark() {
            None => "",
            Some(Mark::Inaccuracy) => "?!",
            Some(Mark::Mistake) => "?",
            Some(Mark::Blunder) => "??",
        };
        let number = self.position.move_number();
        format!("{number} {}{sign}", self.position.to_san(self.mv))
    }

    /// Sorts moves from the best to the worst: by their marks, then by the chances that they lost.
    pub(in crate::analysis) fn severity(&self) -> (Option<Mark>, u32) {
        (self.mark(), (100.0 * self.loss) as u32)
    }
}

/// Each move in SAN, with a number where a book would print one: `1. e4`, `c5`, `2. Nf3`.
pub fn numbered_line(start: &Position, moves: &[Move]) -> Vec<String> {
    let mut words = Vec::new();
    let mut position = *start;
    for &mv in moves {
        let san = position.to_san(mv);
        if words.is_empty() || position.side() == Color::White {
            words.push(format!("{} {san}", position.move_number()));
        } else {
            words.push(san);
        }
        position = position.play(mv);
    }
    words
}
