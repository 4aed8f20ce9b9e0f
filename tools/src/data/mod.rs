//! Training data: positions, labelled by the teacher network.

mod bare_king;
pub mod generate;
pub mod record;
mod seeds;
mod teacher;
