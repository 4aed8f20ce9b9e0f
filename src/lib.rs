pub mod chess;
pub mod text;
mod eval { pub mod format; }
pub use eval::format as network;
