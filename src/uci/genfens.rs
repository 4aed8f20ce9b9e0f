//! `genfens N seed S book PATH|None [plies P]`: openings for OpenBench's data generation.

use std::path::Path;

use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;

use crate::chess::{Game, Position, Variant};
use crate::engine::{Engine, Limits};
use crate::formats::openings::{self, OpeningsError};
use crate::text::excerpt;

/// An opening is kept if a short search finds neither side this far ahead.
const MAX_LEAD: i32 = 400;
/// After this many lopsided openings in a row, the book itself is lopsided, and any will do.
const PATIENCE: u32 = 100;

#[derive(Debug, thiserror::Error)]
pub enum GenFensError {
    #[error("'{0}' is not a number; use genfens N seed S book PATH|None [plies P]")]
    NotANumber(String),
    #[error(transparent)]
    Book(#[from] OpeningsError),
    #[error("the book has no playable position")]
    Unplayable,
}

/// Hands over each FEN as soon as it is found, since OpenBench gives up after a silence of 15 seconds.
pub fn run(
    engine: &mut Engine,
    arguments: &str,
    variant: Variant,
    emit: impl Fn(String),
) -> Result<(), GenFensError> {
    // The path may hold spaces, so the words around it are cut off from both ends.
    let (arguments, plies) = split_number(arguments, " plies ")?;
    let (arguments, book) = arguments
        .split_once(" book ")
        .unwrap_or((arguments, "None"));
    let (count, seed) = split_number(arguments, " seed ")?;
    let starts = match book {
        _ if book.eq_ignore_ascii_case("none") => vec![Position::start()],
        _ => openings::read(Path::new(book), variant)?,
    };
    // From a single start, variety has to come from more random moves.
    let plies = plies
        .unwrap_or(if starts.len() == 1 { 8 } else { 4 })
        .min(200) as usize;

    let mut rng = StdRng::seed_from_u64(seed.unwrap_or(0));
    let limits = Limits {
        nodes: Some(2000),
        ..Limits::default()
    };
    // The openings must follow from the seed alone, not from earlier searches.
    engine.clear();
    for _ in 0..number(count)? {
        let opening = (0..10 * PATIENCE).find_map(|attempt| {
            let position = openings::wander(starts.choose(&mut rng)?, plies, &mut rng)?;
            let lead = engine
                .search(&Game::new(position), &limits)
                .lines
                .first()?
                .score
                .value()
                .abs();
            (lead < MAX_LEAD || attempt >= PATIENCE).then_some(position)
        });
        emit(opening.ok_or(GenFensError::Unplayable)?.to_fen());
    }
    Ok(())
}

/// The text before `keyword`, and the number after it.
fn split_number<'a>(text: &'a str, keyword: &str) -> Result<(&'a str, Option<u64>), GenFensError> {
    text.rsplit_once(keyword)
        .map_or(Ok((text, None)), |(before, after)| {
            Ok((before, Some(number(after)?)))
        })
}

fn number(text: &str) -> Result<u64, GenFensError> {
    text.parse()
        .map_err(|_| GenFensError::NotANumber(excerpt(text)))
}
