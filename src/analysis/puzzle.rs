//! A player's own mistakes as exercises.

use super::report::{shortened, variant_of};
use super::{Assessment, CandidateLine, Judge, Mark, Review, Verdict};
use crate::chess::{Color, Game};
use crate::formats::pgn::{PgnGame, Variation};

impl Judge<'_> {
    /// A PGN position for each mistake and blunder in whose place one move was clearly best.
    pub(crate) fn puzzles(&mut self, review: &Review) -> Vec<PgnGame> {
        let mut puzzles = Vec::new();
        for verdict in review.verdicts() {
            if verdict.mark() >= Some(Mark::Mistake)
                && let Some(solution) = self.only_good_line(verdict)
            {
                puzzles.push(puzzle(review, verdict, solution));
            }
        }
        puzzles
    }

    /// The best line, if even the second best move would be marked as a mistake.
    fn only_good_line(&mut self, played: &Verdict) -> Option<CandidateLine> {
        let position = &played.position;
        // Whoever solves it sees no earlier moves, so neither does the search.
        let lines = self.search_closely(&Game::new(*position), None, 2);
        let [best, second] = <[CandidateLine; 2]>::try_from(lines).ok()?;
        let before = Assessment::new(best.score, best.moves.clone());
        let after = Assessment::after_first_move(&second, position.side());
        let runner_up = Verdict::new(position, second.moves[0], before, after);
        let is_clear = runner_up.mark() >= Some(Mark::Mistake);
        (is_clear && best.moves[0] != played.mv).then_some(best)
    }
}

/// The solution is the main line, and the move that was played is its variation.
fn puzzle(review: &Review, played: &Verdict, solution: CandidateLine) -> PgnGame {
    let side = played.side();
    let mut record = PgnGame::of(&Game::new(played.position), variant_of(&review.record));
    for name in ["Event", "Site", "Date", "Round", "White", "Black"] {
        if let Some(value) = review.known_tag(name) {
            record.set_tag(name, value);
        }
    }
    record.set_tag("Result", "*");
    record.set_tag("FEN", played.position.to_fen());
    // A Lichess study takes these two for each chapter.
    let white = review.name(Color::White);
    let black = review.name(Color::Black);
    let number = played.position.fullmove_number();
    record.set_tag("ChapterName", format!("{white} - {black}, move {number}"));
    record.set_tag("Orientation", side.to_string().to_lowercase());

    let mut mistake = Variation::of(&[played.mv]);
    let mut remark = "This was played.".to_string();
    if let Some(consequence) = played.consequence() {
        remark += &format!(" {consequence}");
    }
    mistake.plies[0].comments.push(remark);
    record.main = Variation::of(&shortened(solution).moves);
    let task = format!("Find the best move for {side}.");
    record.main.comments.push(task);
    record.main.plies[0].alternatives.push(mistake);
    record
}
