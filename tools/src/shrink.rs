//! Cuts a network down to a smaller shape, as a start for `train --from`.
//!
//! Whatever is taken out leaves its average behind, so that the scores change as little as they can.

use std::io;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use vezir::chess::Color;
use vezir::network::{
    Difference, FIRST_SUM_UNIT, MAX_KING_BUCKETS, Network, OUTPUT_BUCKETS, PIECE_SQUARES,
    Perspective, Placement, Shape, output_bucket,
};

use crate::columns::{self, Inputs, outgoing_weights};
use crate::files;

#[derive(clap::Args)]
pub struct ShrinkArgs {
    #[command(flatten)]
    inputs: Inputs,
    /// The columns to keep: a multiple of 128 [default: all]
    #[arg(long)]
    width: Option<usize>,
    /// How many king buckets to merge its own into: 1, 2, 4 or 8 [default: no merging]
    #[arg(long, value_name = "COUNT")]
    king_buckets: Option<usize>,
    /// Leave the pawn pairs out
    #[arg(long)]
    no_pawn_pairs: bool,
    #[arg(long)]
    out: PathBuf,
}

const EXAMPLES: usize = 32_768;

pub fn run(args: &ShrinkArgs) -> Result<()> {
    files::ensure_apart(&args.out, [&args.inputs.network, &args.inputs.data])?;
    let (network, examples) = args.inputs.read(EXAMPLES)?;
    let old = network.shape();
    let new = Shape {
        width: args.width.unwrap_or(old.width),
        king_buckets: args.king_buckets.unwrap_or(old.king_buckets),
        pawn_pairs: old.pawn_pairs && !args.no_pawn_pairs,
        ..old
    }
    .validate()?;
    ensure!(
        new.width <= old.width && new.king_buckets <= old.king_buckets,
        "the network has a width of {} and {} king buckets, and neither can grow",
        old.width,
        old.king_buckets
    );
    let narrow = narrow(&network, new.width, &examples)?;
    files::replace(
        &args.out,
        &with_fewer_rows(&narrow, new, &examples)?.to_bytes(),
    )
}

/// The values that one input of one output bucket has had.
#[derive(Clone, Copy, Default)]
struct Moments {
    count: f64,
    sum: f64,
    squares: f64,
}

impl Moments {
    fn add(&mut self, value: f64) {
        self.count += 1.0;
        self.sum += value;
        self.squares += value * value;
    }

    fn mean(self) -> f64 {
        self.sum / self.count.max(1.0)
    }

    /// The sum of the squared distances from the mean.
    fn spread(self) -> f64 {
        self.squares - self.sum * self.mean()
    }
}

/// Keeps the products that move the first dense layer most. The mean of each other one goes into its bias.
fn narrow(network: &Network, width: usize, examples: &[Placement]) -> io::Result<Network> {
    let half = network.shape().width / 2;
    let mut seen = vec![vec![Moments::default(); 2 * half]; OUTPUT_BUCKETS];
    for board in examples {
        let inputs = Color::ALL.map(|color| columns::products(network, board, color));
        let seen = &mut seen[output_bucket(board.occupied().len())];
        for (moments, input) in seen.iter_mut().zip(inputs.concat()) {
            moments.add(input.into());
        }
    }

    let mut influence = vec![0.0; half];
    for (bucket, seen) in seen.iter().enumerate() {
        for (input, moments) in seen.iter().enumerate() {
            for weight in outgoing_weights(network, bucket, input) {
                influence[input % half] += moments.spread() * f64::from(weight).powi(2);
            }
        }
    }
    let mut products: Vec<usize> = (0..half).collect();
    products.sort_by(|&a, &b| influence[b].total_cmp(&influence[a]));
    let (kept, dropped) = products.split_at(width / 2);

    let mut narrow = columns::pick(network, kept)?;
    for (bucket, stack) in narrow.stacks.iter_mut().enumerate() {
        for input in dropped
            .iter()
            .flat_map(|&product| [product, half + product])
        {
            let mean = seen[bucket][input].mean() as f32 * FIRST_SUM_UNIT;
            let weights = outgoing_weights(network, bucket, input);
            for (bias, weight) in stack.first_bias.iter_mut().zip(weights) {
                *bias += mean * f32::from(weight);
            }
        }
    }
    Ok(narrow)
}

/// `shape` has the network's width, and may have fewer king buckets and no pawn pairs.
fn with_fewer_rows(network: &Network, shape: Shape, examples: &[Placement]) -> io::Result<Network> {
    let old = network.shape();
    let mut small = Network::zeroed(shape)?;
    small.stacks.clone_from(&network.stacks);
    for bucket in 0..OUTPUT_BUCKETS {
        let weights = network.first_weights(bucket);
        small.first_weights_mut(bucket).copy_from_slice(weights);
    }
    merge_king_buckets(network, &mut small, examples);
    for place in 0..shape.features() - shape.piece_features() {
        let row = network.row(old.piece_features() + place);
        small.set_row(shape.piece_features() + place, &row);
    }

    // The bias makes up for what an accumulator now lacks on average.
    let mut lacking = vec![Moments::default(); shape.width];
    for board in examples {
        for color in Color::ALL {
            let before = network.accumulate(board, color);
            let after = small.accumulate(board, color);
            for (column, moments) in lacking.iter_mut().enumerate() {
                moments.add(f64::from(before[column]) - f64::from(after[column]));
            }
        }
    }
    for (bias, moments) in small.bias_mut().iter_mut().zip(lacking) {
        *bias = moments.mean().round() as i16;
    }
    Ok(small)
}

/// Each piece row of `small` becomes the mean of the rows that it replaces, weighted by their use.
fn merge_king_buckets(network: &Network, small: &mut Network, examples: &[Placement]) {
    let old = network.shape();
    let new = small.shape();
    // By new feature, then by old king bucket.
    let mut uses = vec![[0.0f32; MAX_KING_BUCKETS]; new.piece_features()];
    let mut features = Difference::default();
    for board in examples {
        let perspectives = Perspective::both(old.king_buckets, board);
        for (active, perspective) in features.active(new, board).into_iter().zip(perspectives) {
            for &feature in active {
                if let Some(uses) = uses.get_mut(usize::from(feature)) {
                    uses[perspective.king_bucket()] += 1.0;
                }
            }
        }
    }
    for (feature, mut uses) in uses.into_iter().enumerate() {
        // A row that no example uses is the plain mean.
        for bucket in old.king_buckets_within(new, feature / PIECE_SQUARES) {
            uses[bucket] += 0.01;
        }
        let total: f32 = uses.iter().sum();
        let mut mean = vec![0.0; new.width];
        for (bucket, count) in uses[..old.king_buckets].iter().enumerate() {
            let row = network.row(bucket * PIECE_SQUARES + feature % PIECE_SQUARES);
            for (mean, weight) in mean.iter_mut().zip(row) {
                *mean += f32::from(weight) * count / total;
            }
        }
        let row: Vec<i8> = mean.iter().map(|mean| mean.round() as i8).collect();
        small.set_row(feature, &row);
    }
}

#[cfg(test)]
mod tests {
    use vezir::chess::Position;
    use vezir::network::Evaluator;

    use super::*;
    use crate::train::tests::{FULL_SHAPE, positions, random_model};

    /// The examples that the tools read have White to move.
    fn examples() -> (Vec<Position>, Vec<Placement>) {
        let mut positions = positions(600);
        positions.retain(|position| position.side() == Color::White);
        let boards = positions.iter().map(Placement::of).collect();
        (positions, boards)
    }

    fn greatest_change(networks: [&Network; 2], positions: &[Position]) -> i32 {
        let mut evaluators = networks.map(Evaluator::new);
        let change = |position| {
            let [a, b] = [0, 1].map(|i| evaluators[i].restart(networks[i], position).value());
            (a - b).abs()
        };
        positions.iter().map(change).max().unwrap()
    }

    #[test]
    fn products_that_never_change_are_dropped_and_their_value_stays() {
        let (positions, boards) = examples();
        let mut network = random_model(Shape::plain(256)).export().unwrap();
        // Every other column is now always clipped to 1.
        for bias in network.bias_mut().iter_mut().step_by(2) {
            *bias = 10_000;
        }
        let narrow = narrow(&network, 128, &boards).unwrap();
        assert!(narrow.bias().iter().all(|&bias| bias != 10_000));
        assert!(greatest_change([&network, &narrow], &positions) <= 1);
    }

    #[test]
    fn king_buckets_that_are_alike_merge_with_no_change() {
        let (positions, boards) = examples();
        for king_buckets in [1, 2, 4, 8, 16] {
            let shape = Shape {
                king_buckets,
                ..FULL_SHAPE
            };
            let mut network = random_model(FULL_SHAPE).export().unwrap();
            for merged in 0..king_buckets {
                let parts: Vec<usize> = FULL_SHAPE.king_buckets_within(shape, merged).collect();
                for piece_square in 0..PIECE_SQUARES {
                    let row = network.row(parts[0] * PIECE_SQUARES + piece_square);
                    for part in &parts {
                        network.set_row(part * PIECE_SQUARES + piece_square, &row);
                    }
                }
            }
            let small = with_fewer_rows(&network, shape, &boards).unwrap();
            assert_eq!(greatest_change([&network, &small], &positions), 0);
        }
    }
}
