//! What the engine thinks of one position, in the terms that a player reads.

use std::borrow::Cow;

use crate::chess::{Color, Ending, Game, Move, Position};
use crate::engine::Line;
use crate::eval::UciScore;

/// The slope of Lichess's curve from centipawns to winning chances, fitted to people's games. It is
/// far flatter than that of `UCI_ShowWDL`, since people convert less surely than engines.
/// <https://lichess.org/page/accuracy>
const CHANCES_PER_CENTIPAWN: f64 = 0.003_682_08;
/// In centipawns: more than any score, a tablebase win included.
pub(super) const BEYOND_ANY_SCORE: i32 = 1_000_000;

/// What the engine thinks of one position. All of it is from White's side, so that a game's
/// assessments make one graph.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Assessment {
    /// For White. A checkmate on the board is `Mate(0)`, and only `chances` tells whose it is.
    pub score: UciScore,
    /// White's expected share of the point, in percent.
    pub chances: f64,
    /// Empty if there is no legal move, or if the move that led here drew the game.
    pub best_line: Vec<Move>,
    /// Best first, and as many as the engine's `multi_pv` asks for.
    pub candidates: Vec<CandidateLine>,
}

/// One of the best lines in a position.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CandidateLine {
    /// For White.
    pub score: UciScore,
    /// There is at least one.
    pub moves: Vec<Move>,
}

impl CandidateLine {
    pub(super) fn of(line: Line, position: &Position) -> Self {
        let score = if position.side() == Color::White {
            line.score
        } else {
            -line.score
        };
        Self {
            score: score.to_uci(position),
            moves: line.moves,
        }
    }
}

impl Assessment {
    /// `lines` come from a search of the game's last position. A draw that could be claimed there
    /// is left aside, since whoever moves on has not claimed it.
    pub(super) fn from_lines(game: &Game, lines: Vec<CandidateLine>) -> Self {
        let position = game.position();
        if position.is_checkmate() {
            return Self::checkmate(!position.side());
        }
        let Some(best) = lines.first() else {
            return Self::draw();
        };
        let score = if position.is_insufficient_material() {
            UciScore::Centipawns(0)
        } else {
            best.score
        };
        let assessment = Self::new(score, best.moves.clone());
        Self {
            candidates: lines,
            ..assessment
        }
    }

    pub(super) fn draw() -> Self {
        Self::new(UciScore::Centipawns(0), Vec::new())
    }

    /// The position after the first move of a line, which `mover` makes.
    pub(super) fn after_first_move(line: &CandidateLine, mover: Color) -> Self {
        let score = match line.score {
            // Mates count the winner's moves, and one of those has now been made.
            UciScore::Mate(moves) if moves == sign(mover) => return Self::checkmate(mover),
            UciScore::Mate(moves) if moves.signum() == sign(mover) => {
                UciScore::Mate(moves - sign(mover))
            }
            other => other,
        };
        Self::new(score, line.moves[1..].to_vec())
    }

    pub(super) fn new(score: UciScore, best_line: Vec<Move>) -> Self {
        let chances = match score {
            UciScore::Centipawns(lead) => chances_with(lead),
            UciScore::Mate(moves) => 100.0 * f64::from(moves > 0),
        };
        Self {
            score,
            chances,
            best_line,
            candidates: Vec::new(),
        }
    }

    /// `Mate(0)` has no sign, so the winner has to be given.
    fn checkmate(winner: Color) -> Self {
        Self {
            chances: 100.0 * f64::from(winner == Color::White),
            ..Self::new(UciScore::Mate(0), Vec::new())
        }
    }

    /// In percent.
    pub(super) fn chances_of(&self, side: Color) -> f64 {
        if side == Color::White {
            self.chances
        } else {
            100.0 - self.chances
        }
    }

    /// In how many moves `side` mates, if it does.
    pub(super) fn mate_by(&self, side: Color) -> Option<u32> {
        match self.score {
            UciScore::Mate(moves) if self.chances_of(side) > 50.0 => Some(moves.unsigned_abs()),
            _ => None,
        }
    }

    /// The lead of `side`, at most `limit` either way. A mate is the limit.
    pub(super) fn centipawns_of(&self, side: Color, limit: i32) -> i32 {
        match self.score {
            UciScore::Centipawns(value) => (sign(side) * value).clamp(-limit, limit),
            UciScore::Mate(_) if self.mate_by(side).is_some() => limit,
            UciScore::Mate(_) => -limit,
        }
    }

    /// A number that is greater the better the position is for `side`, among mates too.
    pub(super) fn rank_for(&self, side: Color) -> i32 {
        let lead = self.centipawns_of(side, BEYOND_ANY_SCORE);
        match self.score {
            UciScore::Centipawns(_) => lead,
            // The winner likes a short mate best, and the loser a long one.
            UciScore::Mate(moves) => lead - lead.signum() * moves.abs(),
        }
    }
}

/// In percent, for the side that leads by so many centipawns.
pub(super) fn chances_with(lead: i32) -> f64 {
    100.0 / (1.0 + (-CHANCES_PER_CENTIPAWN * f64::from(lead)).exp())
}

/// Whether the last move gave the right to claim a draw: it repeated a position for the third time,
/// or was the last of fifty moves.
pub(crate) fn has_just_drawn(game: &Game) -> bool {
    // Only the board counts: a resignation or an agreed draw changes no position's value.
    match game.recent().outcome().map(|outcome| outcome.ending) {
        Some(Ending::Repetition) => true,
        Some(Ending::FiftyMoves) => game.position().halfmove_clock() == 100,
        _ => false,
    }
}

/// The game to search. Once fifty moves have passed unclaimed, every quiet move would score as a
/// draw, so the count starts again.
pub(super) fn played_on(game: &Game) -> Cow<'_, Game> {
    let position = game.position();
    if position.is_fifty_move_draw() {
        Cow::Owned(Game::new(position.with_fresh_clock()))
    } else {
        Cow::Borrowed(game)
    }
}

fn sign(side: Color) -> i32 {
    if side == Color::White { 1 } else { -1 }
}
