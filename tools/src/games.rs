//! Reads a user's PGN file for the tools that learn from games.

use std::path::Path;

use anyhow::{Context, Result};
use vezir::formats::input;
use vezir::formats::pgn::{PgnGame, PgnReader};

use crate::files;

/// By its name, which may go on as in `games.pgn.zst`.
pub fn is_pgn(path: &Path) -> bool {
    let name = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    [".pgn", ".pgn.gz", ".pgn.zst"]
        .iter()
        .any(|ending| name.ends_with(ending))
}

/// Hands over each game. What the reader passes over or assumes goes to standard error.
pub fn for_each(path: &Path, mut visit: impl FnMut(PgnGame)) -> Result<()> {
    let mut reader = PgnReader::new(input::open(path).with_context(|| files::cannot_read(path))?);
    loop {
        let game = reader.next();
        reader
            .warnings()
            .iter()
            .for_each(|warning| eprintln!("warning: {}: {warning}", path.display()));
        let Some(game) = game else { return Ok(()) };
        visit(game.with_context(|| path.display().to_string())?);
    }
}
