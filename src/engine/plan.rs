//! What is decided before a search: which moves compete, and what the book, the tablebases and a
//! strength limit do to them.

use std::cmp::Reverse;

use super::probe_time::ProbeTime;
use super::{Depth, Engine, Limits, Problem, SearchResult, unclaimed};
use crate::chess::{Game, Move};
use crate::human::{self, Choice};
use crate::search::{Budget, Probing, RootMove};
use crate::syzygy::MayProbe;

/// A book move is searched this deep, only to give it a score and a move to ponder on.
const BOOK_SEARCH_DEPTH: Depth = 4;

/// The book, a strength limit and the tablebases exclude each other, in that order.
#[derive(Default)]
pub struct Plan {
    /// As much of the game as the search needs.
    pub game: Game,
    /// Empty if there is nothing to search.
    pub moves: Vec<RootMove>,
    pub limits: Limits,
    pub contempt: i32,
    /// The moves have their ranks from the tablebases.
    pub ranked: bool,
    /// The search is to probe the tablebases.
    pub probes: bool,
    /// The search is to use the memory of limited play.
    pub is_limited: bool,
}

impl Engine {
    /// What becomes of the book is noted in `result`.
    pub(super) fn plan(
        &mut self,
        game: &Game,
        limits: &Limits,
        budget: Budget,
        probe_time: &ProbeTime,
        result: &mut SearchResult,
    ) -> Plan {
        let legal = game.position().legal_moves().into_iter();
        let allowed =
            legal.filter(|mv| limits.moves.as_ref().is_none_or(|moves| moves.contains(mv)));
        let mut plan = Plan {
            game: unclaimed::game_to_search(game),
            moves: allowed.map(|mv| RootMove::new(mv, 0)).collect(),
            limits: limits.clone(),
            contempt: self.settings.contempt_score(game, limits),
            ..Plan::default()
        };
        // `go mate` asks a question about the position, which has one answer at any rating.
        let wants_a_move = !plan.moves.is_empty() && limits.mate.is_none();
        let rating = self.settings.rating_in_force().filter(|_| wants_a_move);
        if let Some(mv) = self.book_move(game, limits, &mut result.problems) {
            plan.moves = vec![RootMove::new(mv, 0)];
            plan.limits.depth = Some(
                limits
                    .depth
                    .map_or(BOOK_SEARCH_DEPTH, |depth| depth.min(BOOK_SEARCH_DEPTH)),
            );
            result.from_book = true;
        } else if let Some(rating) = rating {
            match self.sight_within(&plan.game, budget, probe_time.signals) {
                Ok(sight) => {
                    let allowed: Vec<Move> = plan.moves.iter().map(RootMove::mv).collect();
                    let choice = human::choose(game, &allowed, &sight, rating, &mut self.rng);
                    plan.follow(choice, self.settings.multi_pv);
                }
                Err(_) => {
                    result.problems.push(Problem::LimitedMemory);
                    plan.limits.depth = Some(1);
                }
            }
        } else if let Some(probing) = self.settings.probing(&self.tablebases) {
            probe_time.spend(|may_probe| plan.consult_tablebases(&probing, may_probe));
        }
        plan
    }

    /// A book that fails is closed, so that it is named once and the game goes on without it.
    fn book_move(
        &mut self,
        game: &Game,
        limits: &Limits,
        problems: &mut Vec<Problem>,
    ) -> Option<Move> {
        let settings = &self.settings;
        let wanted = settings.use_book
            && !settings.is_analysis(limits)
            && game.position().fullmove_number() <= settings.book_depth;
        let choice = self.book.as_ref().filter(|_| wanted)?.choose(
            game,
            settings.best_book_move,
            &mut self.rng,
        );
        choice.unwrap_or_else(|error| {
            problems.push(Problem::Book(error.into()));
            self.book = None;
            None
        })
    }
}

impl Plan {
    /// The moves that were drawn compete. Others only fill up the `lines` that are wanted.
    fn follow(&mut self, choice: Choice, lines: usize) {
        let missing = lines.saturating_sub(choice.drawn.len());
        let drawn = choice.drawn.iter().map(|&mv| RootMove::new(mv, 1));
        let others = choice.others.iter().map(|&mv| RootMove::new(mv, 0));
        self.moves = drawn.chain(others.take(missing)).collect();
        let nodes = choice.nodes * lines.clamp(1, self.moves.len()) as u64;
        self.limits.nodes = Some(self.limits.nodes.map_or(nodes, |limit| limit.min(nodes)));
        self.is_limited = true;
    }

    /// With DTZ the ranks alone keep a win on course, and probing would only blind the search to mates.
    fn consult_tablebases(&mut self, probing: &Probing, may_probe: MayProbe) {
        self.probes = true;
        if !probing.covers(self.game.position()) {
            return;
        }
        // Many people keep only the WDL files, which are the smaller half. Ranks compare only if all are
        // of one kind.
        for by_dtz in [true, false] {
            let ranked = |root_move: &RootMove| {
                Some(RootMove::new(
                    root_move.mv(),
                    probing.rank(&self.game, root_move.mv(), by_dtz, may_probe)?,
                ))
            };
            if let Some(moves) = self.moves.iter().map(ranked).collect() {
                self.moves = moves;
                self.ranked = true;
                self.probes = !by_dtz;
                self.moves.sort_by_key(|root_move| Reverse(root_move.rank));
                return;
            }
        }
    }
}
