//! The saved games as the player sees them: listed, opened, pasted in, downloaded and deleted.

use serde::Serialize;

use super::app::{App, AppState};
use super::board_game::BoardGame;
use super::phrase::{Explain, Explanation, Phrase};
use super::refusal::{Reason, Refusal};
use super::saved::{self, LoadError};
use super::store::GameStore;
use super::view::{EngineView, Heading};
use crate::formats::input;
use crate::formats::pgn::PgnReader;

const LISTED_GAMES: usize = 100;
const MAX_PASTED_GAMES: usize = 50;
/// Remarks beyond these would not be read. Games that are left out are always named.
const MAX_WARNINGS: usize = 20;
/// Of each name in a file's name. Three of them stay within every system's limit of 255 bytes.
const FILE_NAME_CHARACTERS: usize = 20;

/// One row of the list. A damaged file has a row too, so that it can be seen, mended or deleted.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct SavedGame {
    /// What `open` and `delete` take.
    game: u32,
    #[serde(flatten)]
    heading: Heading,
    engine: Option<EngineView>,
    plies: usize,
    /// Someone has added further games to the file. They are not shown, but a delete takes them too.
    holds_more: bool,
    /// What is wrong with a file that cannot be opened.
    #[serde(flatten)]
    problem: Explanation,
}

/// The newest games whose number is below `before`.
pub fn list(store: &GameStore, before: Option<u32>) -> Vec<SavedGame> {
    let describe = |game: u32| match store.read(game) {
        Ok((board, file)) => SavedGame {
            game,
            heading: Heading::of(&board),
            engine: board.opponent.map(EngineView::from),
            plies: board.game.moves().len(),
            holds_more: PgnReader::new(input::lines(&file[..])).nth(1).is_some(),
            problem: Explanation::default(),
        },
        Err(error) => SavedGame {
            game,
            problem: error.explanation(),
            ..SavedGame::default()
        },
    };
    let older = store
        .numbers()
        .into_iter()
        .rev()
        .filter(|&game| before.is_none_or(|before| game < before));
    older.take(LISTED_GAMES).map(describe).collect()
}

/// A failure leaves the game on the board as it is.
pub fn open(app: &App, state: &mut AppState, game: u32) -> Result<(), Refusal> {
    state.board = state
        .store
        .open(game)
        .map_err(|error| Refusal::because(Reason::BadPgn, &error))?;
    app.commit(state);
    Ok(())
}

pub fn delete(app: &App, state: &mut AppState, game: u32) -> Result<(), Refusal> {
    let on_board = state.store.current_number() == Some(game);
    state
        .store
        .delete(game)
        .map_err(|error| Refusal::because(Reason::Storage, &error))?;
    // A warning may have been about this very game, and a full disk now has room.
    state.storage_problem = state.store.flush().err();
    if on_board {
        // As at the first start, this game is not saved until something happens in it.
        state.board = BoardGame::default();
        state.begin_revision();
    }
    app.announce(state);
    Ok(())
}

/// What came of a paste.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Pasted {
    /// With those that were there already.
    taken: usize,
    /// Each game that was left out, and text that was not taken at its word.
    notes: Vec<Explanation>,
}

/// A game by its place in the paste, from 1.
#[derive(Debug, thiserror::Error)]
#[error("game {0} is left out: {1}")]
struct LeftOut(usize, LoadError);

impl Explain for LeftOut {
    fn phrases(&self) -> Vec<Phrase> {
        self.1.within(Phrase::LeftOut { count: self.0 })
    }
}

/// Saves each game that can be read and is not there yet, and shows the first.
pub fn import(
    app: &App,
    state: &mut AppState,
    pgn: &str,
    pasted: &mut Pasted,
) -> Result<(), Refusal> {
    let mut reader = PgnReader::new(input::lines(pgn.as_bytes()));
    let mut texts = Vec::new();
    let mut broken = Vec::new();
    let mut warnings = Vec::new();
    for number in 1.. {
        // Warnings can come with the end of the text too.
        let record = reader.next();
        warnings.extend(
            reader
                .warnings()
                .iter()
                .take(MAX_WARNINGS - warnings.len())
                .map(Explain::explanation),
        );
        match record.map(|record| saved::import(record?)) {
            None => break,
            Some(_) if number > MAX_PASTED_GAMES => return Err(Reason::GameCount.into()),
            Some(Ok(text)) => texts.push(text),
            Some(Err(error)) => broken.push(LeftOut(number, error)),
        }
    }
    *pasted = Pasted {
        taken: texts.len(),
        notes: broken
            .iter()
            .map(Explain::explanation)
            .chain(warnings)
            .collect(),
    };
    match (state.store.add(texts), broken.first()) {
        (Some(first), _) => open(app, state, first),
        (None, Some(error)) => Err(Refusal::because(Reason::BadPgn, error)),
        (None, None) => Err(Reason::GameCount.into()),
    }
}

/// Like `vezir-12-2026-03-01-Tal-Botvinnik.pgn`. It has only letters, digits and hyphens before the dot.
pub fn download_name(state: &AppState) -> String {
    let Heading {
        white, black, date, ..
    } = Heading::of(&state.board);
    let number = state
        .store
        .current_number()
        .map(|number| number.to_string());
    let parts = [Some("vezir".into()), number, date, white, black]
        .into_iter()
        .flatten();
    let short: Vec<String> = parts
        .map(|part| part.chars().take(FILE_NAME_CHARACTERS).collect())
        .collect();
    let words = short
        .iter()
        .flat_map(|part| part.split(|letter: char| !letter.is_alphanumeric()));
    words
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("-")
        + ".pgn"
}
