//! Training data: positions, labelled by the teacher network.

pub mod generate;
pub mod record;
mod teacher;
