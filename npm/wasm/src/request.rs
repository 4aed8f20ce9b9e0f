//! What the typed API can ask for. `index.d.ts` describes the same options to its users.

use std::time::Duration;

use serde::Deserialize;
use vezir::pgn::{self, PgnError, PgnGame};
use vezir::{FenError, Game, Limits, MoveError, Variant};

/// For a search that is given no limit.
const DEFAULT_TIME: Duration = Duration::from_secs(1);
/// For each position of a review that is given no limit. `vezir analyse` has the same.
const DEFAULT_REVIEW_NODES: u64 = 300_000;

/// Why a request is refused. Its text becomes the message of the promise's rejection.
#[derive(Debug, thiserror::Error)]
pub enum RequestError {
    #[error("a wrong option: {0}")]
    Options(#[from] serde_json::Error),
    #[error("the time must be a number of milliseconds, from 0")]
    Time,
    #[error("there is no method '{0}'")]
    Method(String),
    #[error("the FEN: {0}")]
    Fen(#[from] FenError),
    #[error("moves[{0}]: {1}")]
    Move(usize, MoveError),
    #[error("game {0}, {1}")]
    Pgn(usize, PgnError),
    #[error("the text holds no game")]
    NoGame,
}

/// The options of every method. A misspelt one is an error, or its default would be used in silence.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    fen: Option<String>,
    moves: Vec<String>,
    chess960: bool,
    pgn: String,
    depth: Option<u8>,
    nodes: Option<u64>,
    /// In milliseconds.
    time: Option<f64>,
    infinite: bool,
    lines: Option<usize>,
    rating: Option<f64>,
}

/// Work for the engine.
pub struct Job {
    pub task: Task,
    pub limits: Limits,
    pub lines: usize,
    pub variant: Variant,
}

pub enum Task {
    Analyse(Game),
    ChooseMove { game: Game, rating: Option<i64> },
    Review(Vec<ReadGame>),
}

/// A game from PGN, with what the reader passed over or assumed in it.
pub struct ReadGame {
    pub record: PgnGame,
    pub warnings: Vec<String>,
}

impl Options {
    pub fn variant(&self) -> Variant {
        Variant::chess960_if(self.chess960)
    }

    pub fn game(&self) -> Result<Game, RequestError> {
        let mut game = match &self.fen {
            Some(fen) => Game::from_fen(fen, self.variant())?,
            None => Game::default(),
        };
        for (index, text) in self.moves.iter().enumerate() {
            let position = game.position();
            let mv = position
                .parse_move(text)
                .or_else(|_| position.parse_san(text));
            game.play(mv.map_err(|error| RequestError::Move(index, error))?);
        }
        Ok(game)
    }

    pub fn job(&self, method: &str) -> Result<Job, RequestError> {
        let task = match method {
            "analyse" => Task::Analyse(self.game()?),
            "chooseMove" => Task::ChooseMove {
                game: self.game()?,
                rating: self.rating.map(|rating| rating.round() as i64),
            },
            "review" => Task::Review(read_games(&self.pgn)?),
            _ => return Err(RequestError::Method(method.into())),
        };
        Ok(Job {
            limits: self.limits(&task)?,
            task,
            lines: self.lines.unwrap_or(1).max(1),
            variant: self.variant(),
        })
    }

    fn limits(&self, task: &Task) -> Result<Limits, RequestError> {
        let mut limits = Limits::default();
        if let Some(depth) = self.depth {
            limits = limits.depth(depth);
        }
        if let Some(nodes) = self.nodes {
            limits = limits.nodes(nodes);
        }
        if let Some(milliseconds) = self.time {
            let time = Duration::try_from_secs_f64(milliseconds / 1e3);
            limits = limits.move_time(time.map_err(|_| RequestError::Time)?);
        }
        if limits != Limits::default() {
            return Ok(limits);
        }
        Ok(match task {
            Task::Analyse(_) if self.infinite => limits,
            Task::Review(_) => limits.nodes(DEFAULT_REVIEW_NODES),
            _ => limits.move_time(DEFAULT_TIME),
        })
    }
}

/// Every game is read before any is reviewed, so that a broken one is named at once.
fn read_games(text: &str) -> Result<Vec<ReadGame>, RequestError> {
    let mut reader = pgn::parse(text);
    let mut games = Vec::new();
    while let Some(record) = reader.next() {
        let record = record.map_err(|error| RequestError::Pgn(games.len() + 1, error))?;
        let warnings = reader.warnings().iter().map(ToString::to_string).collect();
        games.push(ReadGame { record, warnings });
    }
    // These are about the text after the last game.
    let last = games.last_mut().ok_or(RequestError::NoGame)?;
    last.warnings
        .extend(reader.warnings().iter().map(ToString::to_string));
    Ok(games)
}
