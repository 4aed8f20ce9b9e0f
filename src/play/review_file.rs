//! A review is kept in a file of its own, so that looking at a game never changes the game's.

use serde::{Deserialize, Serialize};

use super::folder::review_name;
use super::review_view::ReviewView;
use super::store::GameStore;
use crate::chess::{Game, Variant};

/// Version 2 names a loss of material net. It only added to version 1, so both are read alike.
const FORMAT: u32 = 2;

#[derive(Serialize, Deserialize)]
struct ReviewFile {
    format: u32,
    /// What was reviewed. The game's file may have been edited since.
    game: String,
    review: ReviewView,
}

/// The start and the moves. Names and comments can change without making a review wrong.
fn identity(game: &Game) -> String {
    let mut words = vec![game.positions()[0].to_fen()];
    words.extend(game.moves().iter().map(|mv| mv.to_uci(Variant::Chess960)));
    words.join(" ")
}

/// Saves the review of the store's current game. A failure costs only the time to review again, so it
/// is not reported.
pub fn keep(store: &GameStore, game: &Game, review: ReviewView) {
    let Some(number) = store.current_number() else {
        return;
    };
    let file = ReviewFile {
        format: FORMAT,
        game: identity(game),
        review,
    };
    let text = serde_json::to_string(&file).expect("a review has no maps");
    store.folder.write(&review_name(number), &text).ok();
}

/// The review that the store's current game had before.
pub fn recall(store: &GameStore, game: &Game) -> Option<ReviewView> {
    let name = review_name(store.current_number()?);
    let bytes = store.folder.read(&name).ok()?;
    let file: ReviewFile = serde_json::from_slice(&bytes).ok()?;
    let is_known_format = (1..=FORMAT).contains(&file.format);
    let is_of_this_game = file.game == identity(game);
    let is_whole = file.review.moves.len() == game.moves().len();
    (is_known_format && is_of_this_game && is_whole).then_some(file.review)
}
