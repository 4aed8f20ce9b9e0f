//! A [`BoardGame`] as ordinary PGN. What the standard has no tag for goes into tags that start with `Vezir`.
//!
//! So any chess program opens a saved game, and there is no second format to keep in step with it. Reading
//! is lenient where an editor is likely to have been, and strict where a guess could cost a game.

use super::board_game::{BoardGame, Opponent, winner_of};
use super::clock::{self, ChessClock};
use crate::analysis::comments;
use crate::chess::{Color, Ending};
use crate::formats::input;
use crate::formats::pgn::{PgnError, PgnGame, PgnReader};
use crate::text::excerpt;

/// Raise it when a tag changes its meaning, and keep reading the earlier ones.
const FORMAT: &str = "1";
/// The tags by which the board knows that a game is its own, and can be played on.
const OWN_TAGS: [&str; 3] = ["VezirFormat", "VezirPlays", "VezirDrawOffer"];

/// Why some text cannot be put on the board.
#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error(transparent)]
    Pgn(#[from] PgnError),
    #[error("it holds no game")]
    NoGame,
    #[error("a game with null moves cannot be shown")]
    NullMove,
    /// A later release wrote it. Playing on might drop what this one does not know.
    #[error("it has format version {0}, and this build reads version {FORMAT}")]
    Version(String),
    #[error("its {0} tag cannot be read")]
    Tag(String),
}

/// For a game that was just opened this gives its file again, which is how the store knows that rewriting the
/// file would lose nothing.
pub fn to_pgn(board: &BoardGame) -> String {
    let mut record = board.record.clone();
    comments::join(&mut record.main);
    if board.imported {
        return record.to_string();
    }
    record.set_tag("VezirFormat", FORMAT);
    if let Some(opponent) = board.opponent {
        record.set_tag("VezirPlays", opponent.side.to_string());
    }
    if let Some(clock) = &board.clock {
        let control = format!(
            "{}+{}",
            clock.base.as_secs_f64(),
            clock.increment.as_secs_f64()
        );
        record.set_tag("TimeControl", control);
        for side in Color::ALL {
            record.set_tag(&format!("{side}Clock"), clock::to_text(clock.left(side)));
        }
    }
    match board.draw_offer {
        Some(side) => record.set_tag("VezirDrawOffer", side.to_string()),
        None => remove_tags(&mut record, &["VezirDrawOffer"]),
    }
    // A game that was over when it was opened has its own words for how it ended.
    let was_under_way = record.tag("Result") == Some("*");
    if was_under_way && let Some(outcome) = board.outcome() {
        let termination = match outcome.ending {
            Ending::Time => "time forfeit",
            _ => "normal",
        };
        record.set_tag("Result", board.result());
        record.set_tag("Termination", termination);
    }
    record.to_string()
}

fn remove_tags(record: &mut PgnGame, names: &[&str]) {
    let is_named = |tag: &str| names.iter().any(|name| name.eq_ignore_ascii_case(tag));
    record.tags.retain(|(tag, _)| !is_named(tag));
}

/// The first game of a file. One that the board did not write is opened for looking at.
pub fn from_pgn(file: &[u8]) -> Result<BoardGame, LoadError> {
    let record = PgnReader::new(input::lines(file))
        .next()
        .ok_or(LoadError::NoGame)??;
    match record.tag("VezirFormat") {
        None => for_looking_at(record),
        Some(FORMAT) => for_playing_on(record),
        Some(other) => Err(LoadError::Version(excerpt(other))),
    }
}

/// A text that is equal for a saved game and for its download, pasted back. It leaves out what a paste
/// drops, and the time on a clock that may have run on since.
pub fn identity(file: &[u8]) -> Option<String> {
    let mut record = PgnReader::new(input::lines(file)).next()?.ok()?;
    remove_tags(&mut record, &OWN_TAGS);
    remove_tags(&mut record, &["WhiteClock", "BlackClock"]);
    comments::join(&mut record.main);
    Some(record.to_string())
}

/// The file for a pasted game. Even if it was downloaded from a board, it is not played on.
pub fn import(mut record: PgnGame) -> Result<String, LoadError> {
    remove_tags(&mut record, &OWN_TAGS);
    comments::join(&mut record.main);
    // Nothing is saved that would not open.
    let text = record.to_string();
    from_pgn(text.as_bytes()).map(|_| text)
}

fn for_looking_at(record: PgnGame) -> Result<BoardGame, LoadError> {
    let [game] = record.games().try_into().map_err(|_| LoadError::NullMove)?;
    Ok(BoardGame {
        game,
        record,
        opponent: None,
        clock: None,
        draw_offer: None,
        imported: true,
        paused: true,
    })
}

/// The game comes back paused.
fn for_playing_on(record: PgnGame) -> Result<BoardGame, LoadError> {
    let mut board = BoardGame {
        imported: false,
        ..for_looking_at(record)?
    };
    let record = &board.record;
    let to_move = board.game.position().side();
    let side = |tag: &str| {
        let name = record.tag(tag)?;
        Color::ALL
            .into_iter()
            .find(|side| name.eq_ignore_ascii_case(&side.to_string()))
    };
    let rating = |side: Color| {
        record
            .tag(&format!("{side}Elo"))
            .and_then(|rating| rating.parse().ok())
    };
    board.opponent = side("VezirPlays").map(|side| Opponent {
        side,
        rating: rating(side),
    });
    board.draw_offer = side("VezirDrawOffer");
    board.clock = read_clock(record, to_move)?;

    // An end that the position does not explain was declared. `Game` ignores these if it is over already.
    let termination = record.tag("Termination").unwrap_or_default();
    let is_on_time = termination.eq_ignore_ascii_case("time forfeit");
    match record.tag("Result").and_then(winner_of) {
        Some(Some(winner)) if is_on_time => board.game.flag(!winner),
        Some(None) if is_on_time => board.game.flag(to_move),
        Some(Some(winner)) => board.game.resign(!winner),
        Some(None) => board.game.agree_draw(),
        None => {}
    }
    board.settle();
    Ok(board)
}

/// The `[%clk]` comments give the times that take-backs return to; the tags give the time left now.
fn read_clock(record: &PgnGame, to_move: Color) -> Result<Option<ChessClock>, LoadError> {
    // These are PGN's signs for no clock and for an unknown one.
    let Some(control) = record
        .tag("TimeControl")
        .filter(|control| !matches!(*control, "-" | "?" | ""))
    else {
        return Ok(None);
    };
    let (base, increment) = control.split_once('+').unwrap_or((control, "0"));
    let clock = base
        .parse()
        .ok()
        .and_then(|base| ChessClock::new(base, increment.parse().ok()?));
    let mut clock = clock.ok_or_else(|| LoadError::Tag("TimeControl".into()))?;
    for ply in &record.main.plies {
        // A move that was added in an editor took no time.
        let unchanged = clock.log.iter().rev().nth(1).copied().unwrap_or(clock.base);
        clock
            .log
            .push(comments::clock(&ply.comments).unwrap_or(unchanged));
    }
    clock.set_from_log(to_move);
    for side in Color::ALL {
        let name = format!("{side}Clock");
        if let Some(text) = record.tag(&name) {
            clock.set(
                side,
                comments::parse_time(text).ok_or(LoadError::Tag(name))?,
            );
        }
    }
    Ok(Some(clock))
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    /// Each was written by the first release.
    const UNDER_WAY: &str = include_str!("format-1/under-way.pgn");
    const LOST_ON_TIME: &str = include_str!("format-1/lost-on-time.pgn");
    const PASTED: &str = include_str!("format-1/pasted.pgn");

    fn open(text: &str) -> BoardGame {
        from_pgn(text.as_bytes()).unwrap()
    }

    #[test]
    fn games_of_format_1_open_whole() {
        for text in [UNDER_WAY, LOST_ON_TIME, PASTED] {
            let again = to_pgn(&open(text));
            assert!(
                again.split_whitespace().eq(text.split_whitespace()),
                "{again}"
            );
        }
        let board = open(UNDER_WAY);
        assert_eq!(
            board.opponent,
            Some(Opponent {
                side: Color::Black,
                rating: Some(800)
            })
        );
        assert_eq!(
            (
                board.game.moves().len(),
                board.is_over(),
                board.clock_waits()
            ),
            (2, false, true)
        );
        let clock = board.clock.unwrap();
        assert_eq!(
            (clock.running(), clock.left(Color::White)),
            (None, Duration::from_millis(419_900))
        );

        let outcome = open(LOST_ON_TIME).game.outcome().unwrap();
        assert_eq!(
            (outcome.winner, outcome.ending),
            (Some(Color::White), Ending::Time)
        );
        assert!(open(PASTED).imported);
        let later = UNDER_WAY.replace("Format \"1", "Format \"2");
        assert!(
            matches!(from_pgn(later.as_bytes()), Err(LoadError::Version(version)) if version == "2")
        );
    }

    #[test]
    fn an_offer_and_each_declared_ending_survive_saving() {
        let changes: [fn(&mut BoardGame); 4] = [
            |board| board.draw_offer = Some(Color::Black),
            |board| board.game.resign(Color::Black),
            |board| board.game.agree_draw(),
            |board| board.game.flag(Color::White),
        ];
        for change in changes {
            let mut board = open(UNDER_WAY);
            change(&mut board);
            let again = open(&to_pgn(&board));
            assert_eq!(
                (again.game.outcome(), again.draw_offer),
                (board.game.outcome(), board.draw_offer)
            );
        }
    }

    #[test]
    fn a_win_on_time_stays_one_though_no_mate_was_possible() {
        let text = "[VezirFormat \"1\"]\n[Termination \"time forfeit\"]\n\
            [FEN \"4k3/8/8/8/8/8/q7/5KB1 w - - 0 1\"]\n\n1. Bd4 1-0";
        assert_eq!(
            open(text).outcome().map(|outcome| outcome.winner),
            Some(Some(Color::White))
        );
        assert!(to_pgn(&open(text)).ends_with("1. Bd4 1-0\n"));
    }

    #[test]
    fn a_move_that_was_added_without_its_time_opens() {
        let board = open(&UNDER_WAY.replace(" *", " 2. a3 *"));
        assert_eq!(board.clock.unwrap().log[2], Duration::from_secs(420));
    }
}
