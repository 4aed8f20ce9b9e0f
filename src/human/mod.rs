//! Limited strength: playing what a person of some rating would play.
//!
//! A strong search with random errors plays moves that no person would. So instead, a small network
//! has learned from people's games how likely each legal move is, and one is drawn by those chances.
//!
//! | Step | Where |
//! |---|---|
//! | Short searches give each move a few scores | [`sight`] |
//! | Those, and what people look at, become the network's inputs | [`inputs`], [`facts`] |
//! | The network turns them into a probability for each move | [`model`], [`mod@file`] |
//! | The rating decides how boldly to draw, and how many moves | [`level`] |
//!
//! An ordinary search then gives the move a true score or, at the top ratings, picks the best of
//! those drawn. `tools/src/human` trains the network.

pub mod facts;
pub mod file;
pub mod inputs;
pub mod level;
pub mod model;
pub mod sight;
#[cfg(test)]
mod tests;

use rand::Rng;
use rand::distr::Distribution;
use rand::distr::weighted::WeightedIndex;

use self::inputs::{Inputs, Situation};
use self::level::Level;
use self::model::{Model, probabilities};
use self::sight::Sight;
use crate::chess::{Game, Move};

/// From this score a game counts as won, so that drifting into a draw would throw it away.
const WON: i32 = 350;
/// After this many plies with no capture or pawn move, a won game is left to the search.
const MOST_IDLE_PLIES: u8 = 24;

/// The moves that a player of some rating thinks of.
pub struct Choice {
    /// The search is to play the best of these. Mostly there is just one.
    pub drawn: Vec<Move>,
    /// The rest, the likeliest first.
    pub others: Vec<Move>,
    /// For that search.
    pub nodes: u64,
}

/// Draws from the `allowed` moves, of which there must be one at least. `sight` is of all legal moves.
pub fn choose(
    game: &Game,
    allowed: &[Move],
    sight: &Sight,
    rating: i64,
    rng: &mut impl Rng,
) -> Choice {
    let is_won = sight.best_score().is_some_and(|score| score >= WON);
    if needs_technique(game, is_won) {
        return Choice {
            drawn: allowed.to_vec(),
            others: Vec::new(),
            nodes: Level::TECHNIQUE_NODES,
        };
    }
    let level = Level::of(rating);
    let inputs = Inputs::of(&Situation::of(game, rating), Some(sight));
    let legal = game.position().legal_moves();
    let mut candidates: Vec<(Move, f32)> = legal
        .into_iter()
        .zip(Model::embedded().logits(&inputs))
        .collect();
    candidates.retain(|(mv, _)| allowed.contains(mv));
    candidates.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    let (mut others, logits): (Vec<Move>, Vec<f32>) = candidates.into_iter().unzip();

    let mut chances = probabilities(&logits, level.temperature);
    if is_won {
        for (chance, &mv) in chances.iter_mut().zip(&others) {
            if drifts_into_draw(game, mv) {
                *chance = 0.0;
            }
        }
    }
    // This fails only if every chance is 0. Then the search chooses among all the moves.
    let drawn: Vec<Move> = match WeightedIndex::new(chances) {
        Ok(lottery) => (0..level.draws(rng))
            .map(|_| others[lottery.sample(rng)])
            .collect(),
        Err(_) => others.clone(),
    };
    let drawn = others.extract_if(.., |mv| drawn.contains(mv)).collect();
    Choice {
        drawn,
        others,
        nodes: level.nodes,
    }
}

/// A mate is the end of a plan, and the network knows only single moves. A beginner who has lost
/// everything should be mated, not learn that this is a draw.
fn needs_technique(game: &Game, is_won: bool) -> bool {
    let position = game.position();
    let faces_bare_king = !position.color(!position.side()).several();
    let is_drifting = position.halfmove_clock() >= MOST_IDLE_PLIES;
    faces_bare_king || (is_won && is_drifting)
}

/// Whether the move stalemates, or goes back to an earlier position.
fn drifts_into_draw(game: &Game, mv: Move) -> bool {
    let after = game.position().play(mv);
    let stalemates = after.count_moves() == 0 && !after.in_check();
    let mut earlier = game.repeatable().iter();
    stalemates || earlier.any(|position| position.key() == after.key())
}
