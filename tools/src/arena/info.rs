//! What an engine's `info` lines claim, and whether it can be true.

use vezir::chess::{Ending, Game, Variant};

/// The score and depth of a search's best line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ReportedScore {
    pub centipawns: i32,
    pub mate: Option<i32>,
    pub depth: u32,
}

/// The value that follows `name`.
fn field<T: std::str::FromStr>(words: &[&str], name: &str) -> Option<T> {
    let place = words.iter().position(|&word| word == name)?;
    words.get(place + 1)?.parse().ok()
}

/// What follows `string` is free text, and left out.
fn words(line: &str) -> Vec<&str> {
    line.split_whitespace()
        .take_while(|&word| word != "string")
        .collect()
}

impl ReportedScore {
    pub fn of(line: &str) -> Option<Self> {
        let words = words(line);
        let is_best_line = field(&words, "multipv").unwrap_or(1) == 1;
        if !is_best_line {
            return None;
        }
        let mate: Option<i32> = field(&words, "mate");
        let for_mate = mate.map(|moves| if moves > 0 { 30_000 } else { -30_000 });
        Some(Self {
            centipawns: field(&words, "cp").or(for_mate)?,
            mate,
            depth: field(&words, "depth").unwrap_or(0),
        })
    }
}

/// As Cute Chess writes it in a PGN comment: `+0.31/12`, or `-M4/20`.
impl std::fmt::Display for ReportedScore {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let depth = self.depth;
        match self.mate {
            Some(moves) if moves > 0 => write!(f, "+M{}/{depth}", plies_to_mate(moves)),
            Some(moves) => write!(f, "-M{}/{depth}", plies_to_mate(moves)),
            None => write!(f, "{:+.2}/{depth}", f64::from(self.centipawns) / 100.0),
        }
    }
}

/// How much searching an engine has reported.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct ReportedWork {
    nodes: f64,
    milliseconds: f64,
}

impl ReportedWork {
    pub fn of(line: &str) -> Option<Self> {
        let words = words(line);
        let count = |name: &str| field::<u64>(&words, name).map(|count| count as f64);
        Some(Self {
            nodes: count("nodes")?,
            milliseconds: count("time")?,
        })
    }

    pub fn add(&mut self, other: Self) {
        self.nodes += other.nodes;
        self.milliseconds += other.milliseconds;
    }

    /// Nodes a second.
    pub fn speed(self) -> Option<u64> {
        (self.milliseconds > 0.0).then(|| (1000.0 * self.nodes / self.milliseconds) as u64)
    }
}

fn plies_to_mate(moves: i32) -> usize {
    2 * moves.unsigned_abs() as usize - usize::from(moves > 0)
}

/// A line's moves must be legal and stop where the game does; an exact mate score needs all of them.
pub fn has_sound_pv(line: &str, game: &Game, variant: Variant) -> bool {
    let words = words(line);
    let Some(start) = words.iter().position(|&word| word == "pv") else {
        return true;
    };
    let moves = words[start + 1..]
        .iter()
        .take_while(|word| word.contains(|c: char| c.is_ascii_digit()));
    let mut game = game.recent();
    let mut plies = 0;
    for text in moves {
        let over = game
            .outcome()
            .is_some_and(|outcome| outcome.ending != Ending::InsufficientMaterial);
        match game.position().parse_uci(text, variant) {
            Ok(mv) if !over => game.play(mv),
            _ => return false,
        }
        plies += 1;
    }
    let mate = field(&words, "mate").filter(|_| !line.contains("bound"));
    mate.is_none_or(|moves| plies == plies_to_mate(moves) && game.position().is_checkmate())
}

#[cfg(test)]
mod tests {
    use vezir::chess::Position;

    use super::*;

    #[test]
    fn illegal_and_unfinished_lines_are_unsound() {
        let sound = |line| has_sound_pv(line, &Game::new(Position::start()), Variant::Standard);
        assert!(
            sound("info score mate -2 pv f2f3 e7e5 g2g4 d8h4")
                && sound("info score mate 9 lowerbound pv e2e4")
        );
        assert!(
            !sound("info score cp 1 pv e2e4 e2e4") && !sound("info score mate -2 pv f2f3 e7e5")
        );
        assert!(!sound(
            "info pv g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1 f6g8 e2e4"
        ));
    }
}
