//! Orders the columns of a finished network for speed, which changes no score.
//!
//! The engine skips each group of four products that are all zero. More groups are so when the four
//! tend to be zero together.

use std::path::PathBuf;

use anyhow::{Context, Result};
use vezir::network::{ACTIVATION_BITS, ACTIVATION_MAX, FIRST, WIDTH, Weights};

use super::batch::{Batch, Dataset, Sample};

#[derive(clap::Args)]
pub struct Args {
    /// A .nnue file
    network: PathBuf,
    /// A file written by `generate`, which shows what positions are typical
    #[arg(long)]
    data: PathBuf,
    #[arg(long)]
    out: PathBuf,
}

/// The products of one accumulator.
const PRODUCTS: usize = WIDTH / 2;

pub fn run(args: &Args) -> Result<()> {
    let mut weights = super::read_network(&args.network)
        .with_context(|| format!("cannot read {}", args.network.display()))?;
    let mut batch = Batch::new();
    batch.fill(&Dataset::open(std::slice::from_ref(&args.data), 0)?.read(0)?)?;
    // Little time goes on positions of eight men or fewer, which the first two heads serve.
    reorder(&mut weights, batch.samples[2..].iter().flatten().flat_map(Sample::inputs));
    std::fs::write(&args.out, weights.to_file())
        .with_context(|| format!("cannot write {}", args.out.display()))
}

/// `examples` are the active inputs of some typical accumulators.
fn reorder<'a>(weights: &mut Weights, examples: impl Iterator<Item = &'a [u16]>) {
    let mut live: Vec<Vec<bool>> = vec![Vec::new(); PRODUCTS];
    for inputs in examples {
        live.iter_mut().zip(products(weights, inputs)).for_each(|(live, product)| live.push(product > 0));
    }
    permute(weights, &group(&live));
}

fn products(weights: &Weights, inputs: &[u16]) -> [i16; PRODUCTS] {
    let mut sums = weights.bias;
    for &input in inputs {
        sums.iter_mut()
            .zip(weights.inputs[usize::from(input)])
            .for_each(|(sum, weight)| *sum += i16::from(weight));
    }
    let factor = |column: usize| sums[column].clamp(0, ACTIVATION_MAX);
    std::array::from_fn(|column| (factor(column) * factor(PRODUCTS + column)) >> ACTIVATION_BITS)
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
            _ => covered.iter_mut().zip(&live[product]).for_each(|(covered, live)| *covered |= live),
        }
    }
    order
}

fn fit(live: &[bool], covered: &[bool]) -> i32 {
    live.iter().zip(covered).map(|(&live, &covered)| i32::from(live) * if covered { 3 } else { -1 }).sum()
}

/// Both halves of an accumulator move alike, and so do both sides' products in a head.
fn permute(weights: &mut Weights, order: &[usize]) {
    let source: [usize; WIDTH] = std::array::from_fn(|i| order[i % PRODUCTS] + i / PRODUCTS * PRODUCTS);
    weights.inputs.iter_mut().for_each(|row| *row = source.map(|column| row[column]));
    weights.bias = source.map(|column| weights.bias[column]);
    for head in &mut weights.heads {
        let before = head.first;
        for (to, from) in source.into_iter().enumerate() {
            (0..FIRST)
                .for_each(|output| head.first[to / 4][output][to % 4] = before[from / 4][output][from % 4]);
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::SmallRng;
    use rand::{Rng, SeedableRng};

    use super::*;
    use crate::train::model::Model;

    #[test]
    fn reordering_empties_more_groups_and_keeps_every_sum() {
        let mut rng = SmallRng::seed_from_u64(1);
        let examples: Vec<[u16; 24]> =
            (0..40).map(|_| std::array::from_fn(|_| rng.random_range(0..768))).collect();
        let observe = |weights: &Weights| {
            let (mut sums, mut empty) = (Vec::new(), 0);
            for pair in examples.chunks(2) {
                let both = [products(weights, &pair[0]), products(weights, &pair[1])].concat();
                empty += both.chunks(4).filter(|group| *group == [0; 4]).count();
                for (head, output) in weights.heads.iter().flat_map(|head| (0..FIRST).map(move |i| (head, i)))
                {
                    let term = |i: usize| i32::from(both[i]) * i32::from(head.first[i / 4][output][i % 4]);
                    sums.push((0..WIDTH).map(term).sum::<i32>());
                }
            }
            (sums, empty)
        };
        let mut weights = Model::random(1).export();
        let before = observe(&weights);
        reorder(&mut weights, examples.iter().map(|inputs| &inputs[..]));
        let after = observe(&weights);
        assert!(before.0.iter().any(|&sum| sum != 0));
        assert_eq!(before.0, after.0);
        assert!(after.1 > before.1, "{} empty groups became {}", before.1, after.1);
    }
}
