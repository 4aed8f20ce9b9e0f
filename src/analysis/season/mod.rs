//! Many games of one player, added up: how they went, and where the mistakes are made.
//!
//! `appearance` keeps what is needed of each game, `topics` says which group a game or a move belongs
//! to, and `tally` adds up a group. This file makes the groups.

mod appearance;
mod tally;
mod topics;

use std::cmp::Reverse;
use std::collections::BTreeMap;

pub use appearance::{Appearance, Blunder, GameResult};
use serde::Serialize;
pub use tally::Tally;
use topics::{BlunderKind, Phase, TimeLeft};

use super::{Review, Summary};
use crate::chess::Color;

/// How many blunders are shown.
const WORST: usize = 10;
/// A season that has more months than this is cut into years.
const MOST_MONTHS: usize = 24;
/// Games with no dates are cut into this many runs at most.
const MOST_RUNS: usize = 10;

/// Takes reviews one at a time, and keeps only a little of each.
#[derive(Default)]
pub struct Season {
    games: usize,
    appearances: Vec<Appearance>,
}

/// These are the fields of its JSON too.
#[derive(Serialize)]
pub struct Totals<'a> {
    /// `None` if the judged sides have more than one name, or none.
    pub player: Option<&'a str>,
    pub all: Tally,
    pub over_time: Vec<Group>,
    pub by_colour: Vec<Group>,
    pub by_phase: Vec<Group>,
    /// The most played first.
    pub by_opening: Vec<Group>,
    /// Empty if no move has a clock.
    pub by_time_left: Vec<Group>,
    /// The most common first.
    pub blunder_kinds: Vec<KindCount>,
    /// The worst first.
    pub worst: Vec<&'a Blunder>,
    /// By date, if every game has one, and otherwise as they came.
    #[serde(skip)]
    pub appearances: Vec<&'a Appearance>,
}

/// The games, or the moves, that have something in common.
#[derive(Serialize)]
pub struct Group {
    pub name: String,
    #[serde(flatten)]
    pub tally: Tally,
}

#[derive(Serialize)]
pub struct KindCount {
    pub kind: BlunderKind,
    pub count: usize,
}

impl Season {
    /// Games are numbered from 1, in the order in which they are added.
    pub fn add(&mut self, review: &Review) {
        self.games += 1;
        for side in Color::ALL {
            let appearance = Appearance::of(review, self.games, side);
            self.appearances.extend(appearance);
        }
    }

    pub fn totals(&self) -> Totals<'_> {
        let mut appearances = self.of_the_player();
        if appearances.iter().all(|one| one.date.is_some()) {
            appearances.sort_by_key(|one| &one.date);
        }
        let games = &appearances[..];
        let first_name = games.first().and_then(|first| first.name.as_deref());
        let has_one_name = games.iter().all(|one| one.name.as_deref() == first_name);
        let mut by_opening = group_games(games, |one| format!("{}, as {}", one.opening, one.side));
        by_opening.sort_by_key(|group| Reverse(group.tally.games));
        let mut worst: Vec<&Blunder> = games.iter().flat_map(|one| &one.blunders).collect();
        let blunder_kinds = count_kinds(&worst);
        worst.sort_by_key(|blunder| Reverse(blunder.verdict.severity()));
        worst.truncate(WORST);
        Totals {
            player: first_name.filter(|_| has_one_name),
            all: Tally::of_games(games),
            over_time: over_time(games),
            by_colour: by_colour(games),
            by_phase: group_moves(games, |one| &one.by_phase, Phase::name),
            by_opening,
            by_time_left: group_moves(games, |one| &one.by_time_left, TimeLeft::name),
            blunder_kinds,
            worst,
            appearances,
        }
    }

    /// A file of one person's games needs no `--player`: just one name is in all of them. In any other
    /// file, every side that was judged counts.
    fn of_the_player(&self) -> Vec<&Appearance> {
        let mut by_name: BTreeMap<&str, Vec<&Appearance>> = BTreeMap::new();
        for one in &self.appearances {
            if let Some(name) = &one.name {
                by_name.entry(name).or_default().push(one);
            }
        }
        let games = self.appearances.chunk_by(|a, b| a.game == b.game).count();
        by_name.retain(|_, own| own.len() == games);
        match by_name.pop_first() {
            Some((_, own)) if by_name.is_empty() => own,
            _ => self.appearances.iter().collect(),
        }
    }
}

/// A group for each name, in the names' order.
fn group_games(games: &[&Appearance], name_of: impl Fn(&Appearance) -> String) -> Vec<Group> {
    let mut groups: BTreeMap<String, Vec<&Appearance>> = BTreeMap::new();
    for &one in games {
        groups.entry(name_of(one)).or_default().push(one);
    }
    let add_up = |(name, members): (String, Vec<&Appearance>)| Group {
        name,
        tally: Tally::of_games(&members),
    };
    groups.into_iter().map(add_up).collect()
}

/// A group for each kind of part that the games are cut into, such as their phases.
fn group_moves<Part: Copy + Ord>(
    games: &[&Appearance],
    parts_of: impl Fn(&Appearance) -> &BTreeMap<Part, Summary>,
    name_of: impl Fn(Part) -> &'static str,
) -> Vec<Group> {
    let mut groups: BTreeMap<Part, Vec<_>> = BTreeMap::new();
    for &one in games {
        for (&part, &summary) in parts_of(one) {
            groups.entry(part).or_default().push((one.result, summary));
        }
    }
    let add_up = |(part, members): (Part, Vec<_>)| Group {
        name: name_of(part).into(),
        tally: Tally::of(members),
    };
    groups.into_iter().map(add_up).collect()
}

fn by_colour(games: &[&Appearance]) -> Vec<Group> {
    let mut groups = group_games(games, |one| one.side.to_string());
    // The alphabet has Black first.
    groups.reverse();
    groups
}

fn over_time(games: &[&Appearance]) -> Vec<Group> {
    if games.iter().all(|one| one.date.is_none()) {
        return in_runs(games);
    }
    let by_period = |length: usize| {
        group_games(games, |one| match &one.date {
            Some(date) => date.chars().take(length).collect(),
            None => "No date".into(),
        })
    };
    let days = by_period("2026-03-01".len());
    let months = by_period("2026-03".len());
    if months.len() == 1 {
        days
    } else if months.len() <= MOST_MONTHS {
        months
    } else {
        by_period("2026".len())
    }
}

/// With no dates, the order of the games is all that tells of time.
fn in_runs(games: &[&Appearance]) -> Vec<Group> {
    let length = games.len().div_ceil(MOST_RUNS).max(1).next_multiple_of(10);
    let add_up = |run: &[&Appearance]| Group {
        name: format!("Games {} to {}", run[0].game, run[run.len() - 1].game),
        tally: Tally::of_games(run),
    };
    games.chunks(length).map(add_up).collect()
}

fn count_kinds(blunders: &[&Blunder]) -> Vec<KindCount> {
    let mut counts: BTreeMap<BlunderKind, usize> = BTreeMap::new();
    for blunder in blunders {
        *counts.entry(blunder.kind).or_default() += 1;
    }
    let mut kinds: Vec<KindCount> = counts
        .into_iter()
        .map(|(kind, count)| KindCount { kind, count })
        .collect();
    kinds.sort_by_key(|kind| Reverse(kind.count));
    kinds
}
