//! `measure-human`: compares limited play with the people of the held-out games.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Context, Result};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rayon::prelude::*;
use serde::Serialize;
use vezir::human::inputs::Inputs;
use vezir::human::level::Level;
use vezir::human::model::{Model, probabilities};
use vezir::human::sight::{LOOKS, Look, Pass, Sight};
use vezir::{Engine, Move, UciScore, Variant, stack};

use super::games::{RatedGame, RatedGames};
use crate::files;

/// The first plies are left out, since they are learned by heart.
const OPENING_PLIES: usize = 10;
/// A rating stands for the players within this many points of it.
const BAND: i64 = 100;
/// Scores are capped here, in centipawns. Beyond it a game is decided either way.
const DECIDED: i32 = 1000;
/// A move that loses this many centipawns is a blunder.
const BLUNDER: i32 = 200;
/// A move at least this likely is always judged. A less likely one is judged in proportion, and
/// then counts for those that were not.
const ALWAYS_JUDGED: f32 = 0.06;

#[derive(clap::Args)]
pub struct MeasureArgs {
    /// The files that `train-human` was given
    #[arg(required = true)]
    pgn: Vec<PathBuf>,
    /// A model to measure instead of the embedded one
    #[arg(long)]
    model: Option<PathBuf>,
    /// On how many positions to count the first choices
    #[arg(long, default_value_t = 20_000)]
    predictions: usize,
    /// The ratings at which to compare the errors of one draw
    #[arg(long, num_args = 0.., default_values_t = [1200, 1500, 1800])]
    ratings: Vec<i64>,
    /// On how many positions, for each rating
    #[arg(long, default_value_t = 4000)]
    judged: usize,
    /// The depth to which each move is judged
    #[arg(long, default_value_t = 7, value_parser = clap::value_parser!(i32).range(2..=30))]
    depth: i32,
    /// Temperatures to try, beside that of each rating
    #[arg(long, num_args = 1..)]
    temperatures: Vec<f32>,
}

/// It is printed as JSON.
#[derive(Serialize)]
struct Measurements {
    /// The share of the positions in which the model's first choice was played.
    first_choices: f64,
    /// Those positions, so that another engine can be asked: the FEN and the move played.
    positions: Vec<(String, String)>,
    ratings: Vec<Comparison>,
}

#[derive(Serialize)]
struct Comparison {
    rating: i64,
    positions: usize,
    people: Errors,
    /// By temperature. The first is the rating's own.
    vezir: Vec<(f32, Errors)>,
    style: Style,
}

#[derive(Clone, Copy, Default, Serialize)]
struct Errors {
    /// The average, in centipawns.
    loss: f64,
    /// The share of the moves.
    blunders: f64,
}

impl Errors {
    fn add(&mut self, loss: i32, weight: f64) {
        self.loss += weight * f64::from(loss);
        self.blunders += weight * f64::from(loss >= BLUNDER);
    }
}

/// Shares of the people's games.
#[derive(Serialize)]
struct Style {
    opens_e4_or_d4: f64,
    castled_by_move_20: f64,
}

/// One move of a held-out game.
#[derive(Clone, Copy)]
struct Spot<'a> {
    game: &'a RatedGame,
    ply: usize,
}

/// A position whose moves have been judged.
struct Judged {
    logits: Vec<f32>,
    /// Each judged move's place among the legal ones, its loss, and the chance that it was judged.
    losses: Vec<(usize, i32, f32)>,
    played_loss: i32,
}

pub fn run(args: &MeasureArgs) -> Result<()> {
    let read = |path: &PathBuf| {
        let model = || anyhow::Ok(Model::from_bytes(&std::fs::read(path)?)?);
        model().with_context(|| files::cannot_read(path))
    };
    let given = args.model.as_ref().map(read).transpose()?;
    let model = given.as_deref().unwrap_or_else(|| Model::embedded());
    let games = RatedGames::read(&args.pgn)?.held_out;

    let spots = sample(&games, 0..=i64::MAX, args.predictions);
    let hits = for_each(&spots, |engine, spot, _| {
        let (_, logits) = look(engine, model, spot)?;
        let played = logits[spot.game.played_index(spot.ply)];
        Ok(logits.iter().all(|&logit| logit <= played))
    })?;
    let describe = |spot: &Spot| {
        let fen = spot.game.situation(spot.ply).position().to_fen();
        (fen, spot.game.played(spot.ply).to_uci(Variant::Standard))
    };
    let ratings = args
        .ratings
        .iter()
        .map(|&rating| compare(args, model, &games, rating));
    let measurements = Measurements {
        first_choices: share(hits),
        positions: spots.iter().map(describe).collect(),
        ratings: ratings.collect::<Result<_>>()?,
    };
    vezir::text::say(serde_json::to_string(&measurements)?);
    Ok(())
}

fn compare(
    args: &MeasureArgs,
    model: &Model,
    games: &[RatedGame],
    rating: i64,
) -> Result<Comparison> {
    let band = rating - BAND..=rating + BAND;
    let spots = sample(games, band.clone(), args.judged);
    let judged = for_each(&spots, |engine, spot, rng| {
        judge(engine, model, spot, args.depth, rng)
    })?;
    let each = 1.0 / judged.len() as f64;

    let mut people = Errors::default();
    for position in &judged {
        people.add(position.played_loss, each);
    }
    // What drawing would give on average. That is known exactly, so no move need be drawn.
    let expected = |temperature: f32| {
        let mut errors = Errors::default();
        for position in &judged {
            let chances = probabilities(&position.logits, temperature);
            for &(index, loss, chance_judged) in &position.losses {
                errors.add(loss, each * f64::from(chances[index] / chance_judged));
            }
        }
        (temperature, errors)
    };
    let own = Level::of(rating).temperature;
    let temperatures = [own].into_iter().chain(args.temperatures.iter().copied());
    Ok(Comparison {
        rating,
        positions: judged.len(),
        people,
        vezir: temperatures.map(expected).collect(),
        style: style(games, band),
    })
}

/// Random moves by players with these `ratings`.
fn sample(games: &[RatedGame], ratings: RangeInclusive<i64>, count: usize) -> Vec<Spot<'_>> {
    let spots_of =
        |game| (OPENING_PLIES..RatedGame::plies(game)).map(move |ply| Spot { game, ply });
    let is_wanted = |spot: &Spot| ratings.contains(&spot.game.situation(spot.ply).rating);
    let spots: Vec<Spot> = games.iter().flat_map(spots_of).filter(is_wanted).collect();
    spots
        .choose_multiple(&mut StdRng::seed_from_u64(0), count)
        .copied()
        .collect()
}

/// On all cores, with a result that does not depend on their number.
fn for_each<T: Send>(
    spots: &[Spot],
    work: impl Fn(&mut Engine, Spot, &mut StdRng) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let piece = |(number, spots): (usize, &[Spot])| {
        let mut engine = Engine::new()?;
        let mut rng = StdRng::seed_from_u64(number as u64);
        stack::run(|| {
            spots
                .iter()
                .map(|&spot| work(&mut engine, spot, &mut rng))
                .collect::<Result<Vec<T>>>()
        })
    };
    let pieces: Vec<Vec<T>> = spots
        .par_chunks(500)
        .enumerate()
        .map(piece)
        .collect::<Result<_>>()?;
    Ok(pieces.into_iter().flatten().collect())
}

fn look(engine: &mut Engine, model: &Model, spot: Spot) -> Result<(Sight, Vec<f32>)> {
    let sight = engine.sight(&spot.game.before(spot.ply))?;
    let logits = model.logits(&Inputs::of(&spot.game.situation(spot.ply), Some(&sight)));
    Ok((sight, logits))
}

fn judge(
    engine: &mut Engine,
    model: &Model,
    spot: Spot,
    depth: i32,
    rng: &mut StdRng,
) -> Result<Judged> {
    let game = spot.game.before(spot.ply);
    let legal = game.legal_moves();
    let (sight, logits) = look(engine, model, spot)?;
    let mut lottery = Vec::new();
    for (index, chance) in probabilities(&logits, 1.0).into_iter().enumerate() {
        let chance_judged = (chance / ALWAYS_JUDGED).min(1.0);
        if rng.random::<f32>() < chance_judged {
            lottery.push((index, chance_judged));
        }
    }
    // The move played needs a score too, and so do those that may be the best.
    let played = spot.game.played_index(spot.ply);
    let mut contenders: Vec<usize> = (0..legal.len()).collect();
    contenders.sort_by_key(|&index| std::cmp::Reverse(sight.0[index][LOOKS - 1]));
    contenders.truncate(3);
    let mut indices = [
        contenders,
        vec![played],
        lottery.iter().map(|entry| entry.0).collect(),
    ]
    .concat();
    indices.sort_unstable();
    indices.dedup();

    let moves: Vec<Move> = indices.iter().map(|&index| legal[index]).collect();
    let passes: Vec<Pass> = (1..depth)
        .map(|depth| Pass {
            look: Look::Search(depth),
            most_moves: usize::MAX,
        })
        .collect();
    let mut centipawns = vec![-DECIDED; legal.len()];
    for (&index, score) in indices
        .iter()
        .zip(engine.score_moves(&game, &moves, &passes)?)
    {
        centipawns[index] = match score
            .context("a move has no score")?
            .to_uci(game.position())
        {
            UciScore::Centipawns(value) => value.clamp(-DECIDED, DECIDED),
            UciScore::Mate(moves) => DECIDED * moves.signum(),
        };
    }
    let best = centipawns.iter().copied().max().unwrap_or(0);
    let loss = |index: usize| best - centipawns[index];
    Ok(Judged {
        logits,
        losses: lottery
            .iter()
            .map(|&(index, chance)| (index, loss(index), chance))
            .collect(),
        played_loss: loss(played),
    })
}

fn style(games: &[RatedGame], ratings: RangeInclusive<i64>) -> Style {
    let mut openings = Vec::new();
    let mut castlings = Vec::new();
    for rated in games {
        let moves = rated.game.moves();
        for side in (0..2).filter(|&side| ratings.contains(&rated.ratings[side])) {
            let mut own_moves = moves.iter().skip(side).step_by(2).take(20);
            castlings.push(own_moves.any(|mv| mv.is_castling()));
            if side == 0 {
                openings.push(matches!(
                    moves[0].to_uci(Variant::Standard).as_str(),
                    "e2e4" | "d2d4"
                ));
            }
        }
    }
    Style {
        opens_e4_or_d4: share(openings),
        castled_by_move_20: share(castlings),
    }
}

fn share(cases: Vec<bool>) -> f64 {
    cases.iter().filter(|&&holds| holds).count() as f64 / cases.len() as f64
}
