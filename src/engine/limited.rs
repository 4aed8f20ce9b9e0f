//! The engine's side of [limited strength](crate::human).

use std::io;

use super::{Engine, Limits, Signals};
use crate::chess::{Game, Move};
use crate::eval::{Network, Score};
use crate::human::sight::{self, Pass, Sight};
use crate::memory::Pages;
use crate::search::{Budget, CorrectionHistory, Job, RootMove, Shared, TranspositionTable, Worker};

/// Limited play searches with tables of its own. It then sees no further for an earlier analysis,
/// and leaves no trace in a later one.
pub struct LimitedMemory {
    pub worker: Worker,
    pub table: TranspositionTable,
    pub corrections: Pages<CorrectionHistory>,
}

impl LimitedMemory {
    fn new(network: &Network) -> io::Result<Self> {
        Ok(Self {
            worker: Worker::new(network)?,
            table: TranspositionTable::new(1)?,
            corrections: Pages::zeroed(1)?,
        })
    }
}

impl Engine {
    /// What limited play sees of the legal moves.
    #[doc(hidden)]
    pub fn sight(&mut self, game: &Game) -> io::Result<Sight> {
        self.sight_within(game, Budget::default(), &Signals::default())
    }

    /// If the `budget` or the `signals` cut it short, the deeper scores are missing.
    pub(super) fn sight_within(
        &mut self,
        game: &Game,
        budget: Budget,
        signals: &Signals,
    ) -> io::Result<Sight> {
        let question = Question {
            game,
            moves: &game.legal_moves(),
            passes: &sight::PASSES,
            limits: Limits::default().nodes(sight::MOST_NODES),
        };
        Ok(Sight::new(&self.answer(question, budget, signals)?))
    }

    /// The score of each move by the last of the `passes`.
    #[doc(hidden)]
    pub fn score_moves(
        &mut self,
        game: &Game,
        moves: &[Move],
        passes: &[Pass],
    ) -> io::Result<Vec<Option<Score>>> {
        let question = Question {
            game,
            moves,
            passes,
            limits: Limits::default(),
        };
        let mut scores = self.answer(question, Budget::default(), &Signals::default())?;
        Ok(scores.pop().unwrap_or_default())
    }

    fn answer(
        &mut self,
        question: Question,
        budget: Budget,
        signals: &Signals,
    ) -> io::Result<Vec<Vec<Option<Score>>>> {
        let memory = match self.limited_memory.take() {
            Some(memory) => memory,
            None => Box::new(LimitedMemory::new(&self.network)?),
        };
        let memory = self.limited_memory.insert(memory);
        memory.table.new_search();
        let moves: Vec<RootMove> = question
            .moves
            .iter()
            .map(|&mv| RootMove::new(mv, 0))
            .collect();
        let job = Job {
            game: question.game,
            moves: &moves,
            multi_pv: 1,
            contempt: 0,
            repetitions_need_a_claim: false,
            limits: &question.limits,
            budget,
            signals,
            network: &self.network,
            tt: &memory.table,
            corrections: &memory.corrections,
            threads: 1,
            probing: None,
            shared: Shared::default(),
        };
        Ok(memory.worker.score_moves(&job, question.passes))
    }
}

/// Which moves are to be scored, and how.
struct Question<'a> {
    game: &'a Game,
    moves: &'a [Move],
    passes: &'a [Pass],
    limits: Limits,
}
