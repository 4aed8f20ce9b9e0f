//! The state as the page gets it: everything worked out, so that the page needs no rules.
//!
//! The whole game is sent each time. That is cheap on loopback, and in return a reload, a second tab or a
//! missed message needs no code of its own. These fields are documented, so they keep their names.

use std::collections::BTreeMap;

use serde::Serialize;

use super::app::AppState;
use super::board_game::{BoardGame, Opponent};
use super::phrase::{Explain, Phrase};
use super::review_view::Reviewing;
use super::wire::{EndingName, MoveView, RoleLetter, Side, SquareName, names};
use crate::analysis::comments::prose;
use crate::chess::{Bitboard, Color, Ending, Game, Outcome, Piece, Position, attacks};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct StateView {
    /// Changes with the game. An action sends it back.
    revision: u64,
    /// Changes with anything here but a running clock. `?after=` takes it.
    version: u64,
    /// Of the last position.
    fen: String,
    turn: Side,
    /// Castling is then by moving the king onto its rook.
    chess960: bool,
    /// The start, then the position after each move.
    plies: Vec<PlyView>,
    /// Where each piece may be dropped, if it is a person's turn.
    targets: Option<Targets>,
    /// None for two people.
    engine: Option<EngineView>,
    heading: Heading,
    /// The heading again, if the game is only for looking at.
    imported: Option<Heading>,
    clock: Option<ClockView>,
    /// The side whose offer stands.
    draw_offer: Option<Side>,
    can_take_back: bool,
    /// Also true of a pasted game with no result.
    over: bool,
    /// None for a pasted game whose moves do not show how it ended.
    outcome: Option<OutcomeView>,
    review: Option<Reviewing>,
    /// What is wrong with the saved games, in English and as phrases.
    storage_problem: Option<String>,
    storage_cause: Vec<Phrase>,
}

impl StateView {
    pub fn of(state: &AppState) -> Self {
        let board = &state.board;
        let game = &state.board.game;
        let heading = Heading::of(board);
        Self {
            revision: state.revision,
            version: state.version,
            fen: game.position().to_fen(),
            turn: game.position().side().into(),
            chess960: board.is_chess960(),
            plies: plies(board),
            targets: board.awaits_person().then(|| targets(game.position())),
            engine: board.opponent.map(EngineView::from),
            imported: board.imported.then(|| heading.clone()),
            clock: ClockView::of(board),
            draw_offer: board.draw_offer.map(Side::from),
            can_take_back: board.plies_to_take_back().is_some(),
            over: board.is_over(),
            outcome: board
                .outcome()
                .map(|outcome| OutcomeView::of(game.position(), outcome)),
            review: state.review.clone(),
            storage_problem: state.storage_problem.as_ref().map(ToString::to_string),
            storage_cause: state
                .storage_problem
                .iter()
                .flat_map(Explain::phrases)
                .collect(),
            heading,
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct EngineView {
    side: Side,
    /// None is full strength.
    rating: Option<i64>,
}

impl From<Opponent> for EngineView {
    fn from(Opponent { side, rating }: Opponent) -> Self {
        Self {
            side: side.into(),
            rating,
        }
    }
}

/// As the game's tags have them.
#[derive(Clone, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Heading {
    pub white: Option<String>,
    pub black: Option<String>,
    /// Like `2026.03.01`, with question marks for what is unknown.
    pub date: Option<String>,
    /// `1-0`, `0-1`, `1/2-1/2` or `*`.
    pub result: String,
}

impl Heading {
    pub fn of(board: &BoardGame) -> Self {
        let tag = |name| board.record.tag(name).map(String::from);
        Self {
            white: tag("White"),
            black: tag("Black"),
            date: tag("Date"),
            result: board.result().into(),
        }
    }
}

/// In milliseconds.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct ClockView {
    white: u128,
    black: u128,
    /// The page counts this side's time down by itself until the next state.
    running: Option<Side>,
    /// It will start with the player's next move, or with `resume`.
    waits: bool,
}

impl ClockView {
    fn of(board: &BoardGame) -> Option<Self> {
        let clock = board.clock.as_ref()?;
        Some(Self {
            white: clock.left(Color::White).as_millis(),
            black: clock.left(Color::Black).as_millis(),
            running: clock.running().map(Side::from),
            waits: board.clock_waits(),
        })
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct OutcomeView {
    winner: Option<Side>,
    ending: EndingName,
    /// In a stalemate, those that the king may not step to.
    squares: Vec<SquareName>,
}

impl OutcomeView {
    pub fn of(position: &Position, Outcome { winner, ending }: Outcome) -> Self {
        let cage = attacks::king(position.king(position.side())) & position.threats();
        let squares = if ending == Ending::Stalemate {
            names(cage)
        } else {
            Vec::new()
        };
        Self {
            winner: winner.map(Side::from),
            ending: ending.into(),
            squares,
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PlyView {
    /// A letter for each square from a1 to h8, with `.` for none.
    board: String,
    fen: String,
    turn: Side,
    /// Of the move that is to be made here.
    number: u16,
    /// The square of a king in check.
    check: Option<SquareName>,
    /// White's lead, in pawns.
    material: i32,
    /// The move that led here.
    r#move: Option<MoveView>,
    captured: Option<RoleLetter>,
    /// The one after the move or, at the start, before the first.
    comment: Option<String>,
}

impl PlyView {
    /// The position after `ply` moves of the game.
    pub fn of(game: &Game, ply: usize) -> Self {
        let position = &game.positions()[ply];
        let last = ply
            .checked_sub(1)
            .map(|last| (&game.positions()[last], game.moves()[last]));
        let letter = |square| position.piece_at(square).map_or('.', Piece::letter);
        let worth = |piece: Piece| {
            let pawns = piece.role().value() / 100;
            if piece.color() == Color::White {
                pawns
            } else {
                -pawns
            }
        };
        Self {
            board: Bitboard::FULL.into_iter().map(letter).collect(),
            fen: position.to_fen(),
            turn: position.side().into(),
            number: position.fullmove_number(),
            check: position
                .in_check()
                .then(|| SquareName(position.king(position.side()))),
            material: position.men().map(|(piece, _)| worth(piece)).sum(),
            r#move: last.map(|(before, mv)| MoveView::of(before, mv)),
            captured: last
                .and_then(|(before, mv)| before.victim(mv))
                .map(RoleLetter::from),
            comment: None,
        }
    }
}

fn plies(board: &BoardGame) -> Vec<PlyView> {
    let main = &board.record.main;
    let comments = [&main.comments]
        .into_iter()
        .chain(main.plies.iter().map(|ply| &ply.comments));
    let view = |(ply, comments): (usize, &Vec<String>)| PlyView {
        comment: prose(comments),
        ..PlyView::of(&board.game, ply)
    };
    comments.enumerate().map(view).collect()
}

/// From each piece that can move to where it may be dropped. The page uses it only to show dots.
pub type Targets = BTreeMap<SquareName, Vec<SquareName>>;

pub fn targets(position: &Position) -> Targets {
    let mut targets: BTreeMap<SquareName, Bitboard> = BTreeMap::new();
    for mv in position.legal_moves() {
        *targets.entry(SquareName(mv.from())).or_default() |= mv.drop_squares();
    }
    targets
        .into_iter()
        .map(|(from, to)| (from, names(to)))
        .collect()
}
