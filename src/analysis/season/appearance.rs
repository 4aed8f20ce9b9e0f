//! What a season keeps of one side's play in one game.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde_json::Value;

use super::topics::{self, BlunderKind, Phase, TimeLeft};
use crate::analysis::report::{describe_move, variant_of};
use crate::analysis::{Mark, Review, Summary, Verdict, comments};
use crate::chess::{Color, result_text};

/// For the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameResult {
    Win,
    Draw,
    Loss,
    Unfinished,
}

/// One side's play in one game.
pub struct Appearance {
    /// The game's number, from 1.
    pub game: usize,
    pub side: Color,
    pub name: Option<String>,
    /// Like `2026-03-01`, or as much of its start as is known.
    pub date: Option<String>,
    pub opening: String,
    pub result: GameResult,
    pub summary: Summary,
    pub(super) by_phase: BTreeMap<Phase, Summary>,
    pub(super) by_time_left: BTreeMap<TimeLeft, Summary>,
    pub(super) blunders: Vec<Blunder>,
}

/// Its JSON is that of a move, with `game` and `kind`.
#[derive(Serialize)]
pub struct Blunder {
    pub game: usize,
    pub(super) kind: BlunderKind,
    #[serde(flatten)]
    fields_of_move: Value,
    /// Its index among the game's verdicts.
    #[serde(skip)]
    pub ply: usize,
    #[serde(skip)]
    pub verdict: Verdict,
}

impl Appearance {
    /// `None` if the side made no move, or was not judged.
    pub(super) fn of(review: &Review, game: usize, side: Color) -> Option<Self> {
        let summary = review.summary(side)?;
        let phases = topics::phases(review).into_iter().map(Some).collect();
        let times_left = review
            .plies()
            .map(|(ply, _)| comments::clock(&ply.comments).map(TimeLeft::of))
            .collect();
        Some(Self {
            game,
            side,
            name: review.known_tag(&side.to_string()).map(String::from),
            date: topics::date(review),
            opening: topics::opening(review),
            result: result_for(review, side),
            summary,
            by_phase: summaries_by_part(review, side, phases),
            by_time_left: summaries_by_part(review, side, times_left),
            blunders: blunders(review, game, side),
        })
    }
}

fn result_for(review: &Review, side: Color) -> GameResult {
    match review.result() {
        result if result == result_text(Some(side)) => GameResult::Win,
        result if result == result_text(Some(!side)) => GameResult::Loss,
        result if result == result_text(None) => GameResult::Draw,
        _ => GameResult::Unfinished,
    }
}

/// `parts` says for each move of the game which part it belongs to, if any.
fn summaries_by_part<Part: Copy + Ord>(
    review: &Review,
    side: Color,
    parts: Vec<Option<Part>>,
) -> BTreeMap<Part, Summary> {
    let distinct: BTreeSet<Part> = parts.iter().flatten().copied().collect();
    let mut summaries = BTreeMap::new();
    for part in distinct {
        let belongs = |ply: usize| review.verdicts[ply].side() == side && parts[ply] == Some(part);
        if let Some(summary) = review.summary_of(belongs) {
            summaries.insert(part, summary);
        }
    }
    summaries
}

fn blunders(review: &Review, game: usize, side: Color) -> Vec<Blunder> {
    let variant = variant_of(&review.record);
    let mut blunders = Vec::new();
    for (index, (ply, verdict)) in review.plies().enumerate() {
        if verdict.side() == side && verdict.mark() == Some(Mark::Blunder) {
            blunders.push(Blunder {
                game,
                kind: BlunderKind::of(verdict),
                fields_of_move: describe_move(ply, verdict, variant),
                ply: index,
                verdict: verdict.clone(),
            });
        }
    }
    blunders
}
