//! Orders the columns of a finished network for speed, which changes no score.
//!
//! The engine's sparse first layer skips each group of four products that are all zero. More groups are
//! so when the four tend to be zero together.

use std::path::PathBuf;

use anyhow::{Context, Result};
use vezir::chess::Color;
use vezir::network::{FIRST_OUTPUTS, Network, OUTPUT_BUCKETS, Placement, product};

use crate::data::dataset::Dataset;
use crate::files;

#[derive(clap::Args)]
pub struct ReorderArgs {
    /// A .nnue file
    network: PathBuf,
    /// A file written by `generate`, which shows what positions are typical
    #[arg(long)]
    data: PathBuf,
    /// May be the network itself
    #[arg(long)]
    out: PathBuf,
}

const EXAMPLES: usize = 8192;

pub fn run(args: &ReorderArgs) -> Result<()> {
    files::ensure_apart(&args.out, [&args.data])?;
    let mut network =
        Network::open(&args.network).with_context(|| files::cannot_read(&args.network))?;
    let examples = Dataset::open(std::slice::from_ref(&args.data), 0)?.read(0, EXAMPLES)?;
    let mut examples: Vec<Placement> = examples
        .iter()
        .map(|packed| packed.unpack())
        .collect::<Result<_, _>>()?;
    // The search spends little time on positions of eight pieces or fewer.
    examples.retain(|board| board.occupied().len() > 8);
    reorder(&mut network, &examples);
    files::replace(&args.out, &network.to_bytes())
}

/// Finds in which examples each product is not zero, and groups those that agree.
fn reorder(network: &mut Network, examples: &[Placement]) {
    let mut live: Vec<Vec<bool>> = vec![Vec::new(); network.shape().width / 2];
    for (board, color) in examples
        .iter()
        .flat_map(|board| Color::ALL.map(|color| (board, color)))
    {
        live.iter_mut()
            .zip(products(network, board, color))
            .for_each(|(live, product)| live.push(product > 0));
    }
    permute(network, &group(&live));
}

fn products(network: &Network, board: &Placement, color: Color) -> Vec<u8> {
    let sums = network.accumulate(board, color);
    let (first, second) = sums.split_at(sums.len() / 2);
    let pairs = first.iter().zip(second);
    pairs.map(|(&a, &b)| product(a, b) as u8).collect()
}

/// Greedy: a group starts with the busiest product left. It takes those that are often live while it is
/// live already, and seldom otherwise.
fn group(live: &[Vec<bool>]) -> Vec<usize> {
    let (mut left, mut order): (Vec<usize>, _) = ((0..live.len()).collect(), Vec::new());
    let mut covered = vec![true; live[0].len()];
    while let Some(place) = (0..left.len()).max_by_key(|&place| fit(&live[left[place]], &covered)) {
        let product = left.swap_remove(place);
        order.push(product);
        match order.len() % 4 {
            0 => covered.fill(true),
            1 => covered.copy_from_slice(&live[product]),
            _ => covered
                .iter_mut()
                .zip(&live[product])
                .for_each(|(covered, live)| *covered |= live),
        }
    }
    order
}

/// Being live where the group already is costs nothing; anywhere else it spoils a skip.
fn fit(live: &[bool], covered: &[bool]) -> i32 {
    live.iter()
        .zip(covered)
        .map(|(&live, &covered)| i32::from(live) * if covered { 3 } else { -1 })
        .sum()
}

/// Both halves of an accumulator move alike, and so do both sides' products in the first dense layer.
fn permute(network: &mut Network, order: &[usize]) {
    fn pick<T: Copy>(values: &mut [T], sources: &[usize]) {
        let picked: Vec<T> = sources.iter().map(|&source| values[source]).collect();
        values.copy_from_slice(&picked);
    }
    let shape = network.shape();
    let half = order.len();
    let sources: Vec<usize> = (0..shape.width)
        .map(|i| order[i % half] + i / half * half)
        .collect();
    for feature in 0..shape.features() {
        let mut row = network.row(feature);
        pick(&mut row, &sources);
        network.set_row(feature, &row);
    }
    pick(network.bias_mut(), &sources);
    for bucket in 0..OUTPUT_BUCKETS {
        let weights = network.first_weights_mut(bucket);
        let before = weights.to_vec();
        for (to, &from) in sources.iter().enumerate() {
            (0..FIRST_OUTPUTS).for_each(|output| {
                weights[to / 4][output][to % 4] = before[from / 4][output][from % 4]
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use vezir::network::Evaluator;

    use super::*;
    use crate::train::tests::{FULL_SHAPE, positions, random_model};

    #[test]
    fn reordering_empties_more_groups_and_keeps_every_score() {
        let positions = positions(100);
        let examples: Vec<Placement> = positions.iter().map(Placement::of).collect();
        let observe = |network: &Network| {
            let mut evaluator = Evaluator::new(network);
            let scores: Vec<_> = positions
                .iter()
                .map(|position| evaluator.restart(network, position))
                .collect();
            let products: Vec<u8> = examples
                .iter()
                .flat_map(|board| products(network, board, Color::White))
                .collect();
            (
                scores,
                products.chunks(4).filter(|group| *group == [0; 4]).count(),
            )
        };
        let mut network = random_model(FULL_SHAPE).export().unwrap();
        let before = observe(&network);
        reorder(&mut network, &examples);
        let after = observe(&network);
        assert_eq!(before.0, after.0);
        assert!(
            after.1 > before.1,
            "{} empty groups became {}",
            before.1,
            after.1
        );
    }
}
