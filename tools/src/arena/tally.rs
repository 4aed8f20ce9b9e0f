//! The standing of a match, from the first engine's side.

use std::collections::HashMap;

use serde_json::{Value, json};
use vezir::chess::Color;

use super::info::Work;
use super::referee::{Fault, Played};
use super::stats::{Pairs, SPRT_BOUND};

#[derive(Default)]
pub struct Tally {
    pub names: [String; 2],
    /// Losses, draws and wins.
    games: [u64; 3],
    pairs: Pairs,
    /// The half-points of each pair of which only one game is in.
    half_played: HashMap<u64, usize>,
    faults: [[u64; 5]; 2],
    work: [Work; 2],
    pub hypotheses: Option<[f64; 2]>,
    /// The first verdict stands, whatever the games still running bring.
    pub verdict: Option<bool>,
}

/// The first engine is White in the even games.
pub fn color_of_first(number: u64) -> Color {
    Color::ALL[number as usize % 2]
}

impl Tally {
    pub fn add(&mut self, number: u64, played: &Played) {
        let first = color_of_first(number);
        let half_points = played.winner.map_or(1, |winner| if winner == first { 2 } else { 0 });
        self.games[half_points] += 1;
        match self.half_played.remove(&(number / 2)) {
            Some(other) => self.pairs.0[other + half_points] += 1,
            None => _ = self.half_played.insert(number / 2, half_points),
        }
        for &(side, fault) in &played.faults {
            self.faults[usize::from(side != first)][fault as usize] += 1;
        }
        for (work, side) in self.work.iter_mut().zip([first, !first]) {
            work.add(played.work[side.index()]);
        }
        self.verdict = self.verdict.or_else(|| self.pairs.sprt(self.hypotheses?));
    }

    pub fn headline(&self) -> String {
        let ([losses, draws, wins], [elo, low, high]) = (self.games, self.pairs.elo());
        let mut text = format!("+{wins} ={draws} -{losses}");
        if self.pairs.count() > 0 {
            text += &format!(", Elo {elo:+.1} (95%: {low:+.1} to {high:+.1})");
        }
        if let Some(hypotheses) = self.hypotheses {
            text += &format!(", LLR {:+.2} of ±{SPRT_BOUND:.2}", self.pairs.log_likelihood_ratio(hypotheses));
        }
        let forfeits: u64 = self.faults.iter().flat_map(|faults| &faults[..Fault::BadPv as usize]).sum();
        if forfeits > 0 { format!("{text}, {forfeits} FORFEITED") } else { text }
    }

    pub fn summary(&self) -> String {
        let [first, second] = &self.names;
        let games: u64 = self.games.iter().sum();
        let mut text = format!(
            "{first} against {second}, {games} games: {}\npairs with 0 to 2 points: {:?}",
            self.headline(),
            self.pairs.0
        );
        if let Some([elo0, elo1]) = self.hypotheses {
            let verdict = self.verdict.map_or("undecided", |passed| if passed { "passed" } else { "failed" });
            text += &format!("\nSPRT of {elo0} against {elo1} Elo: {verdict}");
        }
        for (name, faults) in self.names.iter().zip(self.faults) {
            let counts: Vec<String> =
                faults.iter().zip(Fault::NAMES).map(|(count, name)| format!("{count} {name}")).collect();
            text += &format!("\n{name}: {}", counts.join(", "));
        }
        text
    }

    /// An Elo figure that is not finite is `null`, as is the speed of an engine that reports none.
    pub fn to_json(&self) -> Value {
        let ([losses, draws, wins], [elo, low, high]) = (self.games, self.pairs.elo());
        let faults =
            self.faults.map(|faults| Fault::NAMES.into_iter().zip(faults).collect::<HashMap<_, _>>());
        json!({
            "names": self.names, "wins": wins, "draws": draws, "losses": losses, "pairs": self.pairs.0,
            "elo": elo, "low": low, "high": high, "sprt": self.verdict, "faults": faults,
            "speeds": self.work.map(Work::speed),
        })
    }
}
