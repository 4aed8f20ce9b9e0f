//! What `reorder` and `shrink` share: seeing a network's columns at work, and making one from some of them.

use std::io;
use std::path::PathBuf;

use anyhow::{Context, Result};
use vezir::chess::Color;
use vezir::network::{FIRST_OUTPUTS, Network, OUTPUT_BUCKETS, Placement, Shape, product};

use crate::data::dataset::Dataset;
use crate::files;

#[derive(clap::Args)]
pub struct Inputs {
    /// A .nnue file
    pub network: PathBuf,
    /// A file written by `generate`, which shows what positions are typical
    #[arg(long)]
    pub data: PathBuf,
}

impl Inputs {
    /// The network, and so many typical boards. White is to move on each.
    pub fn read(&self, examples: usize) -> Result<(Network, Vec<Placement>)> {
        let network =
            Network::open(&self.network).with_context(|| files::cannot_read(&self.network))?;
        let packed = Dataset::open(std::slice::from_ref(&self.data), 0)?.read(0, examples)?;
        let boards = packed.iter().map(|packed| packed.unpack());
        Ok((network, boards.collect::<Result<_, _>>()?))
    }
}

/// One side's inputs to the first dense layer.
pub fn products(network: &Network, board: &Placement, color: Color) -> Vec<u8> {
    let sums = network.accumulate(board, color);
    let (first, second) = sums.split_at(sums.len() / 2);
    let pairs = first.iter().zip(second);
    pairs.map(|(&a, &b)| product(a, b) as u8).collect()
}

/// The first dense layer's weights from one input. The other side's products follow the side to move's.
pub fn outgoing_weights(network: &Network, bucket: usize, input: usize) -> [i8; FIRST_OUTPUTS] {
    network.first_weights(bucket)[input / 4].map(|group| group[input % 4])
}

/// A network with just these products, in this order. There must be a multiple of 64.
pub fn pick(network: &Network, products: &[usize]) -> io::Result<Network> {
    // A product has a column in each half of an accumulator. It also has an input in each half of the
    // first dense layer, so one list serves both.
    let half = network.shape().width / 2;
    let mut sources = products.to_vec();
    sources.extend(products.iter().map(|product| half + product));

    let shape = Shape {
        width: sources.len(),
        ..network.shape()
    };
    let mut picked = Network::zeroed(shape)?;
    for feature in 0..shape.features() {
        let row = network.row(feature);
        let row: Vec<i8> = sources.iter().map(|&source| row[source]).collect();
        picked.set_row(feature, &row);
    }
    for (place, &source) in sources.iter().enumerate() {
        picked.bias_mut()[place] = network.bias()[source];
        for bucket in 0..OUTPUT_BUCKETS {
            let groups = &mut picked.first_weights_mut(bucket)[place / 4];
            for (group, weight) in groups
                .iter_mut()
                .zip(outgoing_weights(network, bucket, source))
            {
                group[place % 4] = weight;
            }
        }
    }
    picked.stacks.clone_from(&network.stacks);
    Ok(picked)
}
