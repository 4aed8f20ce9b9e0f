//! `train-human`: from games to the model's file.
//!
//! Searching a position costs about thirty times as much as training on it. So a run has two stages.
//! The first learns from the games that were not searched, by the board alone. The second learns
//! what the searches add.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rayon::prelude::*;
use vezir::human::inputs::{Inputs, Situation};
use vezir::human::model::Model;
use vezir::human::sight::Sight;
use vezir::network::{Cpu, Isa};
use vezir::with_cpu;

use super::checkpoint::Checkpoint;
use super::games::{RatedGame, RatedGames};
use super::{gradient, sights};
use crate::identity::{Identity, fingerprint};
use crate::simd::add_floats;
use crate::{files, progress};

/// The samples of one step. They are cut into a fixed number of shares, so that the number of
/// threads does not change the result.
const BATCH: usize = 1024;
const SHARES: usize = 4;
const STEPS_PER_SAVE: u64 = 500;
const WARM_UP_STEPS: f32 = 50.0;
/// One sample in this many forgets the moves before it, as when a user gives only a FEN.
const FORGETFUL_SHARE: u32 = 32;
const NEGLIGIBLE_CHANCE: f32 = 0.001;

#[derive(clap::Args)]
pub struct TrainArgs {
    /// PGN files with the tags WhiteElo and BlackElo, also as .gz or .zst
    #[arg(required = true)]
    pgn: Vec<PathBuf>,
    /// The folder for human.model, the searches and the checkpoint; the same run is resumed
    #[arg(long)]
    out: PathBuf,
    /// How many of the games to search; those of rare ratings come first
    #[arg(long, value_name = "GAMES", default_value_t = 6000, value_parser = clap::value_parser!(u32).range(1..))]
    searched: u32,
    /// How often to go through the other games
    #[arg(long, value_name = "TIMES", default_value_t = 1)]
    plain_epochs: u8,
    /// How often to go through the searched games
    #[arg(long, value_name = "TIMES", default_value_t = 2)]
    epochs: u8,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

impl TrainArgs {
    fn identity(&self) -> Result<Identity> {
        let content = |path: &PathBuf| fingerprint(path).with_context(|| files::cannot_read(path));
        let mut identity = Identity::default();
        identity.set(
            "the games",
            self.pgn.iter().map(content).collect::<Result<Vec<_>>>()?,
        );
        identity.set("--searched", self.searched);
        identity.set("--plain-epochs", self.plain_epochs);
        identity.set("--epochs", self.epochs);
        identity.set("--seed", self.seed);
        Ok(identity)
    }
}

/// One move of a game.
#[derive(Clone, Copy)]
struct Sample<'a> {
    game: &'a RatedGame,
    sight: Option<&'a Sight>,
    ply: u32,
    forgets: bool,
}

struct Stage<'a> {
    name: &'static str,
    samples: Vec<Sample<'a>>,
    /// The learning rates at the start. They fall in a straight line to 0.
    judgement_rate: f32,
    habit_rate: f32,
}

pub fn run(args: &TrainArgs) -> Result<()> {
    let checkpoint = args.out.join("checkpoint");
    let model = args.out.join("human.model");
    let mut state = Checkpoint::open(&checkpoint, args.identity()?, args.seed)?;
    ensure!(
        checkpoint.exists() || !model.exists(),
        "{} is another run's model; give another --out",
        model.display()
    );
    let mut games = RatedGames::read(&args.pgn)?.training;
    std::fs::create_dir_all(&args.out).with_context(|| files::cannot_write(&args.out))?;

    let mut rng = StdRng::seed_from_u64(args.seed);
    put_rare_ratings_first(&mut games, &mut rng);
    let (searched, plain) = games.split_at(games.len().min(args.searched as usize));
    let sights = sights::of(searched, &args.out)?;
    // Habit has many weights, and would learn a few searched games by heart.
    let searched_share = searched.len() as f32 / games.len() as f32;
    let stages = [
        Stage {
            name: "plain",
            samples: samples(plain, &[], args.plain_epochs, &mut rng),
            judgement_rate: 0.003,
            habit_rate: 0.002,
        },
        Stage {
            name: "searched",
            samples: samples(searched, &sights, args.epochs, &mut rng),
            judgement_rate: 0.002,
            habit_rate: 0.002 * searched_share,
        },
    ];

    let mut first_step = 0;
    for stage in &stages {
        with_cpu!(Isa::chosen(), cpu => train(cpu, stage, first_step, &mut state, &checkpoint))?;
        first_step += stage.samples.len().div_ceil(BATCH) as u64;
    }
    files::replace(&model, &state.model.to_bytes())?;
    vezir::text::say(format!("The model is {}", model.display()));
    Ok(())
}

/// A random order, in which each band of 200 points is about as common at the start as any other.
fn put_rare_ratings_first(games: &mut [RatedGame], rng: &mut impl Rng) {
    let band = |game: &RatedGame| (game.ratings[0] + game.ratings[1]) / 2 / 200;
    let mut counts: HashMap<i64, u64> = HashMap::new();
    for game in games.iter() {
        *counts.entry(band(game)).or_default() += 1;
    }
    games.sort_by_cached_key(|game| counts[&band(game)] * u64::from(rng.random::<u32>()));
}

/// Each move of the games once for each epoch, shuffled. `sights` is by game, or empty.
fn samples<'a>(
    games: &'a [RatedGame],
    sights: &'a [Vec<Sight>],
    epochs: u8,
    rng: &mut impl Rng,
) -> Vec<Sample<'a>> {
    let mut samples = Vec::new();
    for _ in 0..epochs {
        let start = samples.len();
        for (number, game) in games.iter().enumerate() {
            samples.extend((0..game.plies()).map(|ply| Sample {
                game,
                sight: sights.get(number).map(|sights| &sights[ply]),
                ply: ply as u32,
                forgets: rng.random_ratio(1, FORGETFUL_SHARE),
            }));
        }
        samples[start..].shuffle(rng);
    }
    samples
}

/// Makes the steps of a stage that `state` has not made yet.
fn train(
    cpu: impl Cpu + Sync,
    stage: &Stage,
    first_step: u64,
    state: &mut Checkpoint,
    checkpoint: &std::path::Path,
) -> Result<()> {
    let steps = stage.samples.len().div_ceil(BATCH);
    let bar = progress::bar(steps as u64, "steps");
    let mut gradients: Vec<Model> = bytemuck::zeroed_vec(SHARES);
    let mut losses = Vec::new();
    let done = (state.steps - first_step) as usize;
    for (step, batch) in stage.samples.chunks(BATCH).enumerate().skip(done) {
        let mut shares = batch.chunks(BATCH / SHARES).collect::<Vec<_>>();
        shares.resize(SHARES, &[]);
        let work = shares.into_par_iter().zip(&mut gradients);
        let share_losses: Vec<f32> = work
            .map(|(share, gradient)| differentiate(cpu, &state.model, share, gradient))
            .collect();
        losses.push(share_losses.iter().sum::<f32>() / batch.len() as f32);

        let warmth = ((step + 1) as f32 / WARM_UP_STEPS).min(1.0);
        let pace = warmth * (1.0 - step as f32 / steps as f32);
        let (total, rest) = gradients.split_first_mut().expect("there are shares");
        cpu.run(
            #[inline(always)]
            || {
                for share in rest {
                    add_floats(total.weights_mut(), share.weights());
                }
                state.descend(total, pace * stage.judgement_rate, pace * stage.habit_rate);
            },
        );

        bar.set_position(step as u64);
        if state.steps.is_multiple_of(STEPS_PER_SAVE) || step + 1 == steps {
            let loss = losses.iter().sum::<f32>() / losses.len() as f32;
            ensure!(
                loss.is_finite(),
                "the training has diverged; the last save is kept"
            );
            losses.clear();
            state.save(checkpoint)?;
            let report = format!(
                "{} games, step {} of {steps}: loss {loss:.4}",
                stage.name,
                step + 1
            );
            bar.suspend(|| vezir::text::say(report));
        }
    }
    bar.finish_and_clear();
    Ok(())
}

/// Replaces `gradient` by that of the samples, and returns the sum of their losses.
fn differentiate(cpu: impl Cpu, model: &Model, samples: &[Sample], gradient: &mut Model) -> f32 {
    gradient.weights_mut().fill(0.0);
    let mut loss = 0.0;
    for sample in samples {
        let ply = sample.ply as usize;
        let mut situation = sample.game.situation(ply);
        if sample.forgets {
            situation = Situation {
                positions: &situation.positions[ply..],
                moves: &[],
                ..situation
            };
        }
        let inputs = Inputs::of(&situation, sample.sight);
        let played = sample.game.played_index(ply);
        loss += cpu.run(
            #[inline(always)]
            || gradient::add_sample(model, &inputs, played, NEGLIGIBLE_CHANCE, gradient),
        );
    }
    loss
}
