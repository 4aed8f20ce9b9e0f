//! The flags of `train`, and what follows from them alone.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use vezir::network::Shape;

use super::batch::BATCH;
use super::task::GradientArgs;
use crate::data::labeller::WalkArgs;
use crate::files;
use crate::flags::{millions, within};
use crate::identity::{Identity, fingerprint};

/// The rate climbs for this many steps, while Adam's running means are still poor.
const WARM_UP_STEPS: f64 = 100.0;

#[derive(clap::Args)]
pub struct TrainArgs {
    /// The folder for network.nnue, loss.csv and the checkpoint; the same run is resumed, another refused
    #[arg(long)]
    pub out: PathBuf,
    /// Start from another run's checkpoint, or from a .nnue file, instead of random weights
    #[arg(long)]
    pub from: Option<PathBuf>,
    #[arg(long, default_value_t = 1)]
    pub seed: u64,

    /// Files written by `generate`
    #[arg(long, num_args = 1.., required_unless_present = "teacher", help_heading = "Data")]
    #[arg(conflicts_with_all = ["teacher", "buffer", "reuse", "WalkArgs"], requires = "held_out")]
    pub data: Vec<PathBuf>,
    /// A file written by `generate --held-out` [default with --teacher: positions labelled at the start]
    #[arg(long, help_heading = "Data")]
    pub held_out: Option<PathBuf>,
    /// Instead of reading files, label fresh positions with the network of Stockfish 15.1 or 17.1, or their mean
    #[arg(long, num_args = 1.., help_heading = "Data")]
    pub teacher: Vec<PathBuf>,
    /// How many fresh positions are shuffled together, at 27 MB a million
    #[arg(long, value_name = "MILLIONS", default_value_t = 16.0, value_parser = within(0.01..=500.0), help_heading = "Data")]
    pub buffer: f64,
    /// How often each fresh position is trained on
    #[arg(long, value_name = "TIMES", default_value_t = 1, value_parser = value_parser!(u8).range(1..), help_heading = "Data")]
    pub reuse: u8,
    #[command(flatten, next_help_heading = "Data")]
    pub walk: WalkArgs,

    #[command(flatten, next_help_heading = "Schedule")]
    pub schedule: Schedule,
    #[command(flatten, next_help_heading = "Shape")]
    pub shape: ShapeArgs,
    #[command(flatten, next_help_heading = "Gradient")]
    pub gradient: GradientArgs,
}

#[derive(clap::Args)]
pub struct Schedule {
    /// How many samples to train on, in millions
    #[arg(long, value_parser = millions)]
    millions: f64,
    /// The learning rate at the start; it falls in a straight line
    #[arg(long, default_value_t = 0.002, value_parser = within(0.0..=1.0))]
    rate: f64,
    #[arg(long, default_value_t = 0.0, value_parser = within(0.0..=1.0))]
    final_rate: f64,
    /// Join the schedule here, to go on with a run of which only the network is left
    #[arg(long, value_name = "MILLIONS", default_value_t = 0.0, value_parser = millions, requires = "from")]
    start_at: f64,
    /// Save and stop here; the same command without this goes on
    #[arg(long, value_name = "MILLIONS", value_parser = millions)]
    pause_at: Option<f64>,
    /// How often to save and report
    #[arg(long, value_name = "MILLIONS", default_value_t = 64.0, value_parser = within(0.001..=1e7))]
    save_every: f64,
}

#[derive(clap::Args)]
pub struct ShapeArgs {
    /// The columns of an accumulator: a multiple of 128, up to 1024 [default: 768, or that of --from]
    #[arg(long)]
    width: Option<usize>,
    /// The sets of piece features, by the king's square: 1, 2, 4, 8 or 16 [default: 16, or that of --from]
    #[arg(long, value_name = "COUNT")]
    king_buckets: Option<usize>,
    /// Add the tactical features: what attacks or defends each piece
    #[arg(long)]
    threats: bool,
    /// Add features for pawns on the same or neighbouring files
    #[arg(long)]
    pawn_pairs: bool,
}

impl TrainArgs {
    /// The files that a run reads.
    pub fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.data
            .iter()
            .chain(&self.walk.seeds)
            .chain(&self.teacher)
            .chain(&self.held_out)
            .chain(&self.from)
    }

    /// All that the weights depend on.
    pub fn identity(&self) -> Result<Identity> {
        let Self {
            walk,
            schedule,
            shape,
            gradient,
            ..
        } = self;
        let mut identity = Identity::default();
        let content = |path: &Path| fingerprint(path).with_context(|| files::cannot_read(path));
        for (flag, paths) in [
            ("--from", self.from.as_slice()),
            ("--data", &self.data),
            ("--teacher", &self.teacher),
            ("--seeds", &walk.seeds),
        ] {
            if !paths.is_empty() {
                let contents: Result<Vec<_>> = paths.iter().map(|path| content(path)).collect();
                identity.set(flag, contents?.join(", "));
            }
        }
        let settings: [(&str, &dyn std::fmt::Debug); _] = [
            ("--seed", &self.seed),
            ("--reuse", &self.reuse),
            ("--plies", &walk.plies),
            ("--self-play", &walk.self_play),
            ("--detour", &walk.detour),
            ("--detour-chance", &walk.detour_chance),
            ("--keep-decided", &walk.keep_decided),
            ("--non-quiet", &walk.non_quiet),
            ("--searched", &walk.searched),
            ("--distinct", &walk.distinct),
            ("--millions", &schedule.millions),
            ("--rate", &schedule.rate),
            ("--final-rate", &schedule.final_rate),
            ("--start-at", &schedule.start_at),
            ("--width", &shape.width),
            ("--threats", &shape.threats),
            ("--pawn-pairs", &shape.pawn_pairs),
            ("--loss-power", &gradient.loss_power),
            ("--sparsity", &gradient.sparsity),
            ("--typical-slope", &gradient.typical_slope),
            ("--stochastic-rounding", &gradient.stochastic_rounding),
        ];
        for (flag, value) in settings {
            identity.set(flag, value);
        }
        if let Some(count) = shape.king_buckets {
            identity.set("--king-buckets", count);
        }
        Ok(identity)
    }
}

fn steps(millions: f64) -> u64 {
    (millions * 1e6 / BATCH as f64).ceil() as u64
}

impl Schedule {
    pub fn first_step(&self) -> u64 {
        steps(self.start_at)
    }

    pub fn steps(&self) -> u64 {
        steps(self.millions)
    }

    /// Where this process stops.
    pub fn last_step(&self) -> u64 {
        self.pause_at.map_or(u64::MAX, steps).min(self.steps())
    }

    /// Saves fall on fixed steps, wherever a run was resumed.
    pub fn next_save(&self, step: u64) -> u64 {
        (step + 1)
            .next_multiple_of(steps(self.save_every))
            .min(self.last_step())
    }

    /// The learning rate at a step. Large steps find a good region quickly, and small ones at the end settle
    /// the noise that they leave.
    pub fn rate(&self, step: u64) -> f32 {
        let steps_so_far = step.saturating_sub(self.first_step()) + 1;
        let warmth = (steps_so_far as f64 / WARM_UP_STEPS).min(1.0);
        let change = (self.final_rate - self.rate) * step as f64 / self.steps() as f64;
        (warmth * (self.rate + change)) as f32
    }
}

impl ShapeArgs {
    /// The shape to train. Features can be added to that of a `start`, but its width and its king
    /// buckets stay.
    pub fn resolve(&self, start: Option<Shape>) -> Result<Shape> {
        let base = start.unwrap_or(Shape::plain(768));
        let shape = Shape {
            width: self.width.unwrap_or(base.width),
            king_buckets: self.king_buckets.unwrap_or(base.king_buckets),
            tactics: self.threats || base.tactics,
            pawn_pairs: self.pawn_pairs || base.pawn_pairs,
        };
        let keeps_sizes = shape.width == base.width && shape.king_buckets == base.king_buckets;
        ensure!(
            start.is_none() || keeps_sizes,
            "--from has a width of {} and {} king buckets, which only `shrink` can change",
            base.width,
            base.king_buckets
        );
        Ok(shape.validate()?)
    }
}
