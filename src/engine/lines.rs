//! Makes the search's lines fit to be shown.

use std::collections::HashMap;

use super::probe_time::ProbeTime;
use super::{Bound, Line};
use crate::chess::{Ending, Game, Move};
use crate::eval::Score;
use crate::search::{Probing, RootMove};

/// Serves one search.
pub struct Presenter<'a> {
    /// The real game. The search's may count its fifty moves afresh.
    game: Game,
    /// What the search scores a draw as. With contempt that is not 0.
    draw_score: Score,
    /// The root's moves, if the tablebases know the result of each.
    ranked: Option<&'a [RootMove]>,
    probing: Option<Probing<'a>>,
    probe_time: &'a ProbeTime<'a>,
    /// The tablebases' best move by key. Each iteration goes much the same way to the mate.
    best_moves: HashMap<u64, Move>,
}

impl<'a> Presenter<'a> {
    pub fn new(
        game: &Game,
        contempt: i32,
        ranked: Option<&'a [RootMove]>,
        probing: Option<Probing<'a>>,
        probe_time: &'a ProbeTime,
    ) -> Self {
        Self {
            game: game.recent(),
            draw_score: Score::DRAW - contempt,
            ranked,
            probing,
            probe_time,
            best_moves: HashMap::new(),
        }
    }

    /// The order matters: a rank can make a line a win, and meeting a draw can take that away again.
    pub fn present(&mut self, mut lines: Vec<Line>) -> Vec<Line> {
        for line in &mut lines {
            if line.score == self.draw_score && line.bound == Bound::Exact {
                line.score = Score::DRAW;
            }
            self.show_rank(line);
            self.cut_at_the_end(line);
            let is_tablebase_win = line.score.is_decisive() && line.score.plies_to_mate().is_none();
            if is_tablebase_win && let Some(moves) = self.way_to_mate(line) {
                line.moves = moves;
            }
        }
        lines
    }

    /// The tablebases' result outranks any evaluation. Only a mate says more.
    fn show_rank(&self, line: &mut Line) {
        let root_move = self
            .ranked
            .into_iter()
            .flatten()
            .find(|root_move| root_move.mv() == line.moves[0]);
        if let Some(root_move) = root_move.filter(|_| line.score.plies_to_mate().is_none()) {
            line.score = Probing::score_of_rank(root_move.rank);
            line.bound = Bound::Exact;
        }
    }

    /// Tournament runners replay every line, and object to a move after the game has ended.
    fn cut_at_the_end(&self, line: &mut Line) {
        let mut game = self.game.clone();
        let last = line.moves.iter().position(|&mv| {
            game.play(mv);
            game.outcome()
                .is_some_and(|outcome| outcome.ending != Ending::InsufficientMaterial)
        });
        let Some(last) = last.filter(|&last| last + 1 < line.moves.len()) else {
            return;
        };
        // The search played on past a draw here. Whatever it saw there, the line that is shown is drawn.
        line.moves.truncate(last + 1);
        if line.bound == Bound::Exact {
            line.score = Score::DRAW;
        }
    }

    /// The line as far as the tablebases, then their best moves. What the search saw beyond that point
    /// is dropped, since it may well let the win slip. `None` unless the right side mates.
    fn way_to_mate(&mut self, line: &Line) -> Option<Vec<Move>> {
        let probing = self.probing?;
        let mut game = self.game.clone();
        line.moves.iter().find(|&&mv| {
            game.play(mv);
            probing.covers(game.position())
        })?;
        while game.outcome().is_none() {
            let position = game.position();
            let known = self.best_moves.get(&position.key()).copied();
            let mv = known.or_else(|| {
                self.probe_time
                    .spend(|may_probe| probing.tables.best_move(position, may_probe))
            })?;
            self.best_moves.insert(position.key(), mv);
            game.play(mv);
        }
        let we_win = game.outcome()?.winner? == self.game.position().side();
        (we_win == line.score.is_win()).then(|| game.moves()[self.game.moves().len()..].into())
    }
}
