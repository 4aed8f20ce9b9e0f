//! Makes the search's lines fit to be shown.

use super::Line;
use crate::chess::{Ending, Game};
use crate::search::{Job, Probing};

/// `ranked` says that the tablebases know the result of each root move.
pub fn present(mut lines: Vec<Line>, job: &Job, ranked: bool) -> Vec<Line> {
    for line in &mut lines {
        cut_at_the_end(line, job.game);
        if ranked && line.score.plies_to_mate().is_none() {
            let root_move = job.moves.iter().find(|root_move| root_move.mv() == line.moves[0]);
            line.score = root_move.map_or(line.score, |root_move| Probing::score_of_rank(root_move.rank));
        }
    }
    lines
}

/// Tournament runners replay every line, and object to a move after the game has ended.
fn cut_at_the_end(line: &mut Line, game: &Game) {
    let mut game = game.clone();
    let last = line.moves.iter().position(|&mv| {
        game.play(mv);
        game.outcome().is_some_and(|outcome| outcome.ending != Ending::InsufficientMaterial)
    });
    line.moves.truncate(last.map_or(usize::MAX, |last| last + 1));
}
