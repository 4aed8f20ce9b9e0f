//! What is decided before a search: which moves compete, and what the book, the tablebases and a
//! strength limit do to them.

use std::cmp::Reverse;

use rand::Rng;

use super::probe_time::ProbeTime;
use super::{Depth, Engine, Handicap, Limits, Line, Problem, SearchResult, unclaimed};
use crate::chess::{Game, Move};
use crate::search::{Probing, RootMove, TranspositionTable};
use crate::syzygy::MayProbe;

/// A book move is searched this deep, only to give it a score and a move to ponder on.
const BOOK_SEARCH_DEPTH: Depth = 4;

/// The moves that weakened play has chosen get their scores from a search of this many nodes.
const SCORING_NODES: u64 = 4000;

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
    pub handicap: Option<Handicap>,
    /// Weakened play has a hash table of its own, since what it finds is not true.
    pub table: Option<TranspositionTable>,
}

impl Engine {
    /// What becomes of the book is noted in `result`.
    pub(super) fn plan(
        &mut self,
        game: &Game,
        limits: &Limits,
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
        if let Some(mv) = self.book_move(game, limits, &mut result.problems) {
            plan.moves = vec![RootMove::new(mv, 0)];
            plan.limits.depth = Some(
                limits
                    .depth
                    .map_or(BOOK_SEARCH_DEPTH, |depth| depth.min(BOOK_SEARCH_DEPTH)),
            );
            result.from_book = true;
        } else if let Some(rating) = self.settings.rating_in_force() {
            plan.weaken(game, Handicap::new(rating, self.rng.random()));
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
    /// A weak player overlooks some moves at the root too, but never all, and none that were asked for.
    fn weaken(&mut self, game: &Game, handicap: Handicap) {
        // A beginner who has lost everything should be mated, not learn that this is a draw.
        let has_bare_king = !game.position().color(!game.position().side()).several();
        let handicap = if has_bare_king {
            handicap.finishing()
        } else {
            handicap
        };
        let seen = |root_move: &RootMove| !handicap.overlooks(game.position(), root_move.mv(), 0);
        if self.limits.moves.is_none() && self.moves.iter().any(seen) {
            self.moves.retain(seen);
        }
        self.handicap = Some(handicap);
        self.table = TranspositionTable::new(1).ok();
    }

    /// A short search at full strength, to give true scores to the `lines` that weakened play has
    /// chosen with `nodes_used`. The ranks keep them in their order.
    pub fn for_scoring(&self, lines: &[Line], nodes_used: u64) -> Self {
        let ranked = lines.iter().zip(0..);
        let moves = ranked.map(|(line, place)| RootMove::new(line.moves[0], -place));
        let nodes = nodes_used + SCORING_NODES * lines.len() as u64;
        let limits = Limits {
            nodes: Some(self.limits.nodes.map_or(nodes, |limit| limit.min(nodes))),
            mate: None,
            ..self.limits.clone()
        };
        Self {
            game: self.game.clone(),
            moves: moves.collect(),
            limits,
            contempt: self.contempt,
            table: TranspositionTable::new(1).ok(),
            ..Self::default()
        }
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
