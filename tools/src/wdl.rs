//! Fits the model behind `UCI_ShowWDL` and the centipawn scale to games of the engine against itself.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use vezir::chess::{Position, result_text};
use vezir::formats::pgn::{PgnGame, Ply};
use vezir::wdl::Model;

use crate::games;

#[derive(clap::Args)]
pub struct FitArgs {
    /// Games that `match` wrote, played by the engine as it is now
    #[arg(required = true)]
    pgn: Vec<PathBuf>,
}

struct ScoredMove {
    position: Position,
    evaluation: f64,
    /// Whether the side to move won, and whether it lost.
    result: [bool; 2],
}

pub fn run(args: &FitArgs) -> Result<()> {
    let mut samples = Vec::new();
    let mut count = 0;
    for path in &args.pgn {
        games::for_each(path, |pgn| {
            samples.extend(samples_of(&pgn));
            count += 1;
        })?;
    }
    ensure!(
        samples.len() >= 1000,
        "the games have only {} scored moves",
        samples.len()
    );
    let Model { midpoint, width } = fit(&samples);
    vezir::text::say(format!(
        "{count} games, {} moves\nmidpoint: {midpoint:.0?}, width: {width:.0?}",
        samples.len()
    ));
    Ok(())
}

/// Scores beyond four pawns are left out: those games are decided, and say nothing of the curve's middle.
fn samples_of(pgn: &PgnGame) -> Vec<ScoredMove> {
    let game = &pgn.games()[0];
    let sample = |(position, ply): (&Position, &Ply)| {
        // A comment starts as `+0.31/12`.
        let (score, _) = ply.comments.first()?.split_once('/')?;
        let pawns: f64 = score.parse().ok().filter(|pawns: &f64| pawns.abs() < 4.0)?;
        let result = [position.side(), !position.side()]
            .map(|side| pgn.tag("Result") == Some(result_text(Some(side))));
        Some(ScoredMove {
            position: *position,
            evaluation: 100.0 * pawns * Model::FITTED.per_centipawn(position),
            result,
        })
    };
    game.positions()
        .iter()
        .zip(&pgn.main.plies)
        .filter_map(sample)
        .collect()
}

/// The likeliest model, by trying steps along each parameter and halving them when none helps.
fn fit(samples: &[ScoredMove]) -> Model {
    let model = |[a, b, c, d]: [f64; 4]| Model {
        midpoint: [a, b],
        width: [c, d],
    };
    let mut best = [150.0, 150.0, 60.0, 60.0];
    let mut step = 32.0;
    let mut least = surprise(&model(best), samples);
    while step > 0.4 {
        let before = least;
        for (index, sign) in (0..4).flat_map(|index| [(index, 1.0), (index, -1.0)]) {
            let mut tried = best;
            tried[index] = f64::max(tried[index] + sign * step, 1.0);
            let found = surprise(&model(tried), samples);
            if found < least {
                best = tried;
                least = found;
            }
        }
        step /= if least == before { 2.0 } else { 1.0 };
    }
    model(best)
}

/// The negative log-likelihood of the games' results.
fn surprise(model: &Model, samples: &[ScoredMove]) -> f64 {
    let of = |sample: &ScoredMove| {
        let [win, loss] =
            [1.0, -1.0].map(|sign| model.win_chance(sign * sample.evaluation, &sample.position));
        let chance = match sample.result {
            [true, _] => win,
            [_, true] => loss,
            _ => 1.0 - win - loss,
        };
        -chance.max(1e-9).ln()
    };
    samples.iter().map(of).sum()
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn recovers_the_model_that_made_the_results() {
        let truth = Model {
            midpoint: [0.0, 210.0],
            width: [1.0, 40.0],
        };
        let position = Position::start();
        let mut rng = StdRng::seed_from_u64(1);
        let sample = |_| {
            let evaluation = rng.random_range(-400.0..400.0);
            let roll = rng.random::<f64>();
            let result = [
                roll < truth.win_chance(evaluation, &position),
                1.0 - roll < truth.win_chance(-evaluation, &position),
            ];
            ScoredMove {
                position,
                evaluation,
                result,
            }
        };
        let found = fit(&(0..5000).map(sample).collect::<Vec<_>>());
        assert!(
            (found.midpoint[1] - 210.0).abs() < 8.0 && (found.width[1] - 40.0).abs() < 5.0,
            "{found:?}"
        );
    }
}
