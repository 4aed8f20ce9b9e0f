//! Training data: positions, model-labelled by a teacher network.

mod bare_king;
pub mod dataset;
pub mod generate;
pub mod labeller;
pub mod packed;
mod player;
mod seeds;
pub mod shuffle_buffer;
mod teacher;
mod teacher_file;
mod walk;
