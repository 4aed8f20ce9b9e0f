//! Starting positions, from an EPD file or from a seed.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use vezir::chess::{Epd, Position, Variant};
use vezir::text::Lines;

pub fn read(path: &Path, variant: Variant) -> Result<Vec<Position>> {
    let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    let mut positions = Vec::new();
    for (index, line) in Lines::of_file(file).enumerate() {
        let place = || format!("{}, line {}", path.display(), index + 1);
        let epd = Epd::parse(&line.with_context(place)?, variant).with_context(place)?;
        positions.extend(epd.map(|epd| epd.position));
    }
    ensure!(!positions.is_empty(), "{} holds no position", path.display());
    Ok(positions)
}
