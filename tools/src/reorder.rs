//! Orders the columns of a finished network for speed, which changes no score.
//!
//! The engine's sparse first layer skips each group of four products that are all zero. More groups are
//! so when the four tend to be zero together.

use std::io;
use std::path::PathBuf;

use anyhow::Result;
use vezir::chess::Color;
use vezir::network::{Network, Placement};

use crate::columns::{self, Inputs, products};
use crate::files;

#[derive(clap::Args)]
pub struct ReorderArgs {
    #[command(flatten)]
    inputs: Inputs,
    /// May be the network itself
    #[arg(long)]
    out: PathBuf,
}

const EXAMPLES: usize = 8192;

pub fn run(args: &ReorderArgs) -> Result<()> {
    files::ensure_apart(&args.out, [&args.inputs.data])?;
    let (network, mut examples) = args.inputs.read(EXAMPLES)?;
    // The search spends little time on positions of eight pieces or fewer.
    examples.retain(|board| board.occupied().len() > 8);
    files::replace(&args.out, &reorder(&network, &examples)?.to_bytes())
}

/// Finds in which examples each product is not zero, and groups those that agree.
fn reorder(network: &Network, examples: &[Placement]) -> io::Result<Network> {
    let mut live: Vec<Vec<bool>> = vec![Vec::new(); network.shape().width / 2];
    for (board, color) in examples
        .iter()
        .flat_map(|board| Color::ALL.map(|color| (board, color)))
    {
        live.iter_mut()
            .zip(products(network, board, color))
            .for_each(|(live, product)| live.push(product > 0));
    }
    columns::pick(network, &group(&live))
}

/// Greedy: a group starts with the busiest product left. It takes those that are often live while it is
/// live already, and seldom otherwise.
fn group(live: &[Vec<bool>]) -> Vec<usize> {
    let mut left: Vec<usize> = (0..live.len()).collect();
    let mut order = Vec::new();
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
        let network = random_model(FULL_SHAPE).export().unwrap();
        let before = observe(&network);
        let after = observe(&reorder(&network, &examples).unwrap());
        assert_eq!(before.0, after.0);
        assert!(
            after.1 > before.1,
            "{} empty groups became {}",
            before.1,
            after.1
        );
    }
}
