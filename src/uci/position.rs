//! The arguments of `position`.
//!
//! A refused position forfeits the game, so whatever has only one possible meaning is accepted. But
//! searching another position than the one meant is worse still, so a word is ignored only if it can
//! be neither a move nor a part of a FEN.

use super::error::UciError;
use crate::chess::{Game, Square, Variant};
use crate::text::excerpt;

const NULL_MOVE: &str = "0000";

/// The game, and an excerpt of the words that were ignored, if any.
pub fn parse(text: &str, variant: Variant) -> Result<(Game, Option<String>), UciError> {
    let (words, ignored): (Vec<&str>, Vec<&str>) =
        text.split_whitespace().partition(|word| may_matter(word));
    let first_move = words
        .iter()
        .position(|word| is(word, "moves") || is_uci_move(word));
    let (start, moves) = words.split_at(first_move.unwrap_or(words.len()));
    let mut game = read_start(start, variant)?;
    for word in moves.iter().filter(|word| !is(word, "moves")) {
        play(&mut game, word)?;
    }
    Ok((
        game,
        (!ignored.is_empty()).then(|| excerpt(&ignored.join(" "))),
    ))
}

/// A board is known by its slashes, so `fen` may be missing. Some GUIs write `fen startpos`.
fn read_start(words: &[&str], variant: Variant) -> Result<Game, UciError> {
    let fields = match words {
        [keyword, fields @ ..] if is(keyword, "fen") => fields,
        [board, ..] if board.contains('/') => words,
        [word] if is(word, "startpos") => words,
        _ => return Err(UciError::PositionSyntax),
    };
    match fields {
        [word] if is(word, "startpos") => Ok(Game::default()),
        _ => Ok(Game::from_fen(&fields.join(" "), variant)?),
    }
}

fn play(game: &mut Game, word: &str) -> Result<(), UciError> {
    let position = game.position();
    if word != NULL_MOVE {
        game.play(position.parse_move(word).map_err(|cause| UciError::Move {
            cause,
            fen: position.to_fen(),
        })?);
    } else if position.in_check() {
        return Err(UciError::NullMoveInCheck(position.to_fen()));
    } else {
        // GUIs pass to show what a side threatens. No position from before the pass can repeat in a real game.
        *game = Game::new(position.play_null());
    }
    Ok(())
}

fn is(word: &str, keyword: &str) -> bool {
    word.eq_ignore_ascii_case(keyword)
}

/// Two squares, and perhaps more. A board can start so too, as `b2b4/` does.
fn is_uci_move(word: &str) -> bool {
    let is_square = |range| {
        word.get(range)
            .is_some_and(|text: &str| text.parse::<Square>().is_ok())
    };
    word == NULL_MOVE || (is_square(0..2) && is_square(2..4) && !word.contains('/'))
}

/// When in doubt a word is kept, and then either read or refused.
fn may_matter(word: &str) -> bool {
    let is_move_number = word.ends_with('.') && word.trim_end_matches('.').parse::<u32>().is_ok();
    let is_keyword = ["startpos", "fen", "moves"]
        .iter()
        .any(|keyword| is(word, keyword));
    is_keyword || (!is_move_number && (may_be_move(word) || may_be_fen_field(word)))
}

/// In any notation, and with a typo: `e2e9`, `Nf3`, `O-O`, `PxP`, `(none)`.
fn may_be_move(word: &str) -> bool {
    /// As long as `Qa1xb2+`.
    const LONGEST_MOVE: usize = 7;
    let word = word.to_ascii_lowercase();
    let bare = word.trim_matches(|c: char| !c.is_alphanumeric());
    let has_square = word
        .as_bytes()
        .windows(2)
        .any(|pair| matches!(pair, [b'a'..=b'h', b'1'..=b'8']));
    has_square
        || (bare.len() <= LONGEST_MOVE && bare.contains(|c: char| c.is_ascii_digit()))
        || bare.chars().all(|c| matches!(c, 'o' | '-'))
        || matches!(bare.as_bytes(), [_, b'x'] | [_, b'x', _])
        || ["null", "none", "pass", "castle", "castles"].contains(&bare)
}

/// Again with a typo: half of a castling field's letters are enough.
fn may_be_fen_field(word: &str) -> bool {
    const LONGEST_CASTLING: usize = 4;
    let letters: Vec<char> = word.chars().filter(|c| c.is_alphabetic()).collect();
    let castling = letters
        .iter()
        .filter(|c| matches!(c.to_ascii_lowercase(), 'a'..='h' | 'k' | 'q'))
        .count();
    word.contains('/')
        || letters.len() <= 1
        || (letters.len() <= LONGEST_CASTLING && 2 * castling >= letters.len())
        || is(word, "white")
        || is(word, "black")
}

#[cfg(test)]
mod tests {
    use super::*;

    const CASTLES: &str = "r3k2r/8/8/8/8/8/8/R3K2R";

    fn read(text: &str) -> (String, Option<String>) {
        let (game, ignored) =
            parse(text, Variant::Standard).unwrap_or_else(|error| panic!("{text}: {error}"));
        (game.position().to_fen(), ignored)
    }

    #[test]
    fn what_has_one_meaning_is_accepted() {
        let after = Game::after("e4 e5").position().to_fen();
        for (text, ignored) in [
            ("startpos e2e4 e7e5", None),
            ("fen startpos moves e2e4 moves E7E5", None),
            (
                "joho startpos chess960 moves e2e4 please e7e5",
                Some("joho chess960 please"),
            ),
            ("startpos move 1. e2e4 e7e5", Some("move 1.")),
        ] {
            assert_eq!(
                read(text),
                (after.clone(), ignored.map(String::from)),
                "{text}"
            );
        }
        for text in [
            "fen # w KQkq - 0 1 moves e1g1",
            "# w KQkq - e1h1",
            "fen # w foo KQkq - 0 1 joho e1g1",
        ] {
            assert_eq!(
                read(&text.replace('#', CASTLES)).0,
                "r3k2r/8/8/8/8/8/8/R4RK1 b kq - 1 1",
                "{text}"
            );
        }
    }

    #[test]
    fn a_board_that_starts_like_a_move_is_a_board() {
        for fen in [
            "B2B4/8/8/8/8/2K5/8/3k4 b - - 0 1",
            "b1b1k3/8/8/8/8/8/8/4K3 w - - 0 1",
        ] {
            assert_eq!(read(&format!("fen {fen}")), (fen.into(), None));
        }
    }

    #[test]
    fn what_may_have_been_a_move_or_a_field_is_refused() {
        for word in [
            "e2e9",
            "i2i4",
            "Nf3",
            "e4",
            "O-O",
            "0-0",
            "--",
            "(none)",
            "exd",
            "d2d4,d7d5",
            "w",
            "7",
            "KQ",
        ] {
            for text in [
                format!("startpos moves e2e4 e7e5 {word}"),
                format!("startpos {word} moves e2e4"),
            ] {
                assert!(parse(&text, Variant::Standard).is_err(), "{text}");
            }
        }
        for fields in [
            "w KQkx -",
            "white KQkq -",
            "w KQkq - 9o 70",
            "w KQkq - 0 1 2",
            "w - - startpos",
        ] {
            assert!(
                parse(&format!("fen {CASTLES} {fields}"), Variant::Standard).is_err(),
                "{fields}"
            );
        }
    }

    #[test]
    fn a_null_move_passes_and_forgets_the_history_but_not_in_check() {
        let (game, _) = parse("startpos moves e2e4 0000 d2d4", Variant::Standard).unwrap();
        assert_eq!(
            game.position().to_fen(),
            "rnbqkbnr/pppppppp/8/8/3PP3/8/PPP2PPP/RNBQKBNR b KQkq - 0 2"
        );
        assert_eq!(game.moves().len(), 1);
        let in_check = parse("startpos moves e2e4 f7f5 d1h5 0000", Variant::Standard);
        assert!(matches!(in_check, Err(UciError::NullMoveInCheck(_))));
    }
}
