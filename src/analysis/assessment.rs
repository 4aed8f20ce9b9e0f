//! What the engine thinks of one position, in the terms that a player reads.

use crate::chess::{Color, Game, Move, Position};
use crate::engine::{Engine, Limits, Line};
use crate::eval::UciScore;

/// The slope of Lichess's curve from centipawns to winning chances, fitted to people's games. It is
/// far flatter than that of `UCI_ShowWDL`, since people convert less surely than engines.
/// <https://lichess.org/page/accuracy>
const CHANCES_PER_CENTIPAWN: f64 = 0.003_682_08;

/// All of it is from White's side, so that a game's assessments make one graph.
#[derive(Clone, Debug)]
pub struct Assessment {
    /// For White. A checkmate on the board is `Mate(0)`, and only `chances` tells whose it is.
    pub score: UciScore,
    /// White's expected share of the point, in percent.
    pub chances: f64,
    /// Empty if there is no legal move.
    pub best_line: Vec<Move>,
    /// Best first, and as many as the engine's `multi_pv` asks for.
    pub candidates: Vec<CandidateLine>,
}

/// One of the best lines in a position.
#[derive(Clone, Debug)]
pub struct CandidateLine {
    /// For White.
    pub score: UciScore,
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
    /// Searches the game's last position. The moves before it matter for repetitions.
    pub fn of(engine: &mut Engine, game: &Game, limits: &Limits) -> Self {
        Self::from_lines(game, engine.search(game, limits).lines)
    }

    pub(super) fn from_lines(game: &Game, lines: Vec<Line>) -> Self {
        let position = game.position();
        let candidates: Vec<_> = lines
            .into_iter()
            .map(|line| CandidateLine::of(line, position))
            .collect();
        let best_line = candidates
            .first()
            .map_or(Vec::new(), |best| best.moves.clone());
        // Only the board counts here: a resignation or an agreed draw changes no position's value.
        let assessment = match game.recent().outcome().map(|outcome| outcome.winner) {
            Some(Some(winner)) => Self::checkmate(winner),
            None if !candidates.is_empty() => Self::new(candidates[0].score, best_line),
            _ => Self::new(UciScore::Centipawns(0), best_line),
        };
        Self {
            candidates,
            ..assessment
        }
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
            UciScore::Centipawns(value) => {
                100.0 / (1.0 + (-CHANCES_PER_CENTIPAWN * f64::from(value)).exp())
            }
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
}

fn sign(side: Color) -> i32 {
    if side == Color::White { 1 } else { -1 }
}
