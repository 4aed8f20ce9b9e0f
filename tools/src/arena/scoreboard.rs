//! The standing of a match, from the first engine's side.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use vezir::chess::Color;

use super::info::ReportedWork;
use super::referee::{Fault, PlayedGame};
use super::stats::{Pentanomial, SPRT_BOUND};

/// After this many repeated games in a row, the engines are taken to have nothing new to play.
const MOST_REPEATS: u64 = 40;

#[derive(Default, Serialize, Deserialize)]
pub struct Scoreboard {
    pub names: [String; 2],
    /// Losses, draws and wins, in distinct games.
    games: [u64; 3],
    pairs: Pentanomial,
    /// For each pair of which only one game is in, that game.
    half_played: BTreeMap<u64, GameSummary>,
    pub finished: FinishedGames,
    /// The fingerprints of the games in which the first engine was White, and Black; and for each, whether
    /// it is part of a counted pair.
    seen: [BTreeMap<u64, bool>; 2],
    repeats: u64,
    repeats_in_a_row: u64,
    faults: [[u64; 5]; 2],
    work: [ReportedWork; 2],
    pub hypotheses: Option<[f64; 2]>,
    /// The first verdict stands, whatever the games still running bring.
    verdict: Option<bool>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct GameSummary {
    fingerprint: u64,
    /// Those of the first engine.
    half_points: usize,
}

/// What a game says about the engines' strength.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Evidence {
    New,
    /// Nothing: the same engines have played the same moves before. Counting it again would narrow the
    /// error bars around whatever the first few games happened to say.
    Repeat,
}

/// A set of games' numbers. They end nearly in order, so it stays small.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct FinishedGames {
    all_below: u64,
    others: BTreeSet<u64>,
}

impl FinishedGames {
    fn insert(&mut self, number: u64) {
        self.others.insert(number);
        while self.others.remove(&self.all_below) {
            self.all_below += 1;
        }
    }

    pub fn contains(&self, number: u64) -> bool {
        number < self.all_below || self.others.contains(&number)
    }

    pub fn count(&self) -> u64 {
        self.all_below + self.others.len() as u64
    }

    /// One past the highest number.
    pub fn end(&self) -> u64 {
        self.others.last().map_or(self.all_below, |last| last + 1)
    }
}

/// The first engine is White in the even games.
pub fn color_of_first(number: u64) -> Color {
    Color::ALL[number as usize % 2]
}

impl Scoreboard {
    pub fn add(&mut self, number: u64, played: &PlayedGame) -> Evidence {
        let first = color_of_first(number);
        self.finished.insert(number);
        let half_points = match played.winner {
            Some(winner) if winner == first => 2,
            Some(_) => 0,
            None => 1,
        };
        let game = GameSummary {
            fingerprint: played.fingerprint,
            half_points,
        };
        let evidence = self.count_game(first, game);
        match self.half_played.remove(&(number / 2)) {
            Some(other) if first == Color::White => self.count_pair([game, other]),
            Some(other) => self.count_pair([other, game]),
            None => _ = self.half_played.insert(number / 2, game),
        }
        for &(side, fault) in &played.faults {
            self.faults[usize::from(side != first)][fault as usize] += 1;
        }
        for (work, side) in self.work.iter_mut().zip([first, !first]) {
            work.add(played.work[side.index()]);
        }
        self.verdict = self.verdict.or_else(|| self.pairs.sprt(self.hypotheses?));
        evidence
    }

    fn count_game(&mut self, first: Color, game: GameSummary) -> Evidence {
        if self.seen[first.index()].contains_key(&game.fingerprint) {
            self.repeats += 1;
            self.repeats_in_a_row += 1;
            return Evidence::Repeat;
        }
        self.seen[first.index()].insert(game.fingerprint, false);
        self.repeats_in_a_row = 0;
        self.games[game.half_points] += 1;
        Evidence::New
    }

    /// No game is part of two counted pairs. That is judged apart from the games' own count, since a copy
    /// may end before its original. A new game beside a used one is left out too: alone, it would measure
    /// the opening's bias, not the engines.
    fn count_pair(&mut self, games: [GameSummary; 2]) {
        let is_unused = |side: usize| self.seen[side].get(&games[side].fingerprint) == Some(&false);
        if !(is_unused(0) && is_unused(1)) {
            return;
        }
        for (seen, game) in self.seen.iter_mut().zip(games) {
            seen.insert(game.fingerprint, true);
        }
        self.pairs.0[games[0].half_points + games[1].half_points] += 1;
    }

    /// Whether more games would be of no use.
    pub fn is_settled(&self) -> bool {
        self.verdict.is_some() || self.repeats_in_a_row >= MOST_REPEATS
    }

    pub fn headline(&self) -> String {
        let [losses, draws, wins] = self.games;
        let [elo, low, high] = self.pairs.elo();
        let mut text = format!("+{wins} ={draws} -{losses}");
        if self.pairs.count() > 0 {
            text += &format!(", Elo {elo:+.1} (95%: {low:+.1} to {high:+.1})");
        }
        if let Some(hypotheses) = self.hypotheses {
            text += &format!(
                ", LLR {:+.2} of ±{SPRT_BOUND:.2}",
                self.pairs.log_likelihood_ratio(hypotheses)
            );
        }
        if self.repeats > 0 {
            text += &format!(", {} repeated games left out", self.repeats);
        }
        let forfeits: u64 = self
            .faults
            .iter()
            .flat_map(|faults| &faults[..Fault::BadPv as usize])
            .sum();
        if forfeits > 0 {
            format!("{text}, {forfeits} FORFEITED")
        } else {
            text
        }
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
            let verdict = match self.verdict {
                Some(true) => "passed",
                Some(false) => "failed",
                None => "undecided",
            };
            text += &format!("\nSPRT of {elo0} against {elo1} Elo: {verdict}");
        }
        if self.repeats_in_a_row >= MOST_REPEATS {
            text += "\nThe engines only repeat their games: give the match more openings";
        }
        for (name, faults) in self.names.iter().zip(self.faults) {
            let counts: Vec<String> = faults
                .iter()
                .zip(Fault::NAMES)
                .map(|(count, name)| format!("{count} {name}"))
                .collect();
            text += &format!("\n{name}: {}", counts.join(", "));
        }
        text
    }

    /// An Elo figure that is not finite is `null`, as is the speed of an engine that reports none.
    pub fn to_json(&self) -> Value {
        let [losses, draws, wins] = self.games;
        let [elo, low, high] = self.pairs.elo();
        let faults = self.faults.map(|faults| {
            Fault::NAMES
                .into_iter()
                .zip(faults)
                .collect::<HashMap<_, _>>()
        });
        json!({
            "names": self.names, "wins": wins, "draws": draws, "losses": losses, "pairs": self.pairs.0,
            "elo": elo, "low": low, "high": high, "sprt": self.verdict, "faults": faults,
            "speeds": self.work.map(ReportedWork::speed), "repeats": self.repeats,
        })
    }
}

#[cfg(test)]
mod tests {
    use vezir::chess::{Game, Position, Variant};
    use vezir::formats::pgn::PgnGame;

    use super::*;

    #[test]
    fn a_pair_counts_once_even_if_its_copy_overtakes_it() {
        let pgn = PgnGame::of(&Game::new(Position::start()), Variant::Standard);
        let winner = Some(Color::White);
        let played = PlayedGame {
            pgn,
            fingerprint: 7,
            winner,
            faults: Vec::new(),
            work: Default::default(),
        };
        let mut scoreboard = Scoreboard::default();
        for number in [1, 2, 3, 0] {
            scoreboard.add(number, &played);
        }
        assert_eq!(
            (scoreboard.games, scoreboard.pairs.0, scoreboard.repeats),
            ([1, 0, 1], [0, 0, 1, 0, 0], 2)
        );
    }
}
