//! Test positions: what an EPD record asks for, and whether the engine finds it.

use std::fmt;

use serde::Serialize;

use crate::chess::san::Language;
use crate::chess::{Game, Move, MoveError, Position};
use crate::engine::{Engine, Limits, Line, Problem};
use crate::eval::{Score, UciScore};
use crate::formats::{Epd, EpdErrorKind};
use crate::text::excerpt;

/// A position, and what counts as solving it.
pub struct Exercise {
    line: usize,
    id: Option<String>,
    position: Position,
    /// `bm`: one of these must be played.
    wanted: Vec<Move>,
    /// `am`: none of these may be.
    avoided: Vec<Move>,
    /// `dm N`, or `bm #N`: a mate in this many moves or fewer. Negative if the side to move is mated.
    mate: Option<i32>,
}

/// The engine's answer to an exercise. These are the fields of its JSON.
#[derive(Serialize)]
pub struct Attempt {
    pub line: usize,
    pub id: Option<String>,
    pub fen: String,
    /// `None` if the record asks for nothing.
    pub solved: Option<bool>,
    /// For the side to move.
    pub score: UciScore,
    pub best: Vec<String>,
    /// Best first, and as many as the engine's `multi_pv` asks for.
    pub lines: Vec<ScoredLine>,
    pub nodes: u64,
    #[serde(skip)]
    pub position: Position,
    #[serde(skip)]
    pub first_move: Option<Move>,
    /// What the search had to report, such as a damaged tablebase.
    #[serde(skip)]
    pub problems: Vec<Problem>,
}

/// For the side to move, in SAN.
#[derive(Serialize)]
pub struct ScoredLine {
    score: UciScore,
    moves: Vec<String>,
}

impl Exercise {
    /// Reads the operations that a suite is scored by. The others are of no concern here.
    pub fn new(line: usize, epd: &Epd, language: Language) -> Result<Self, EpdErrorKind> {
        let moves = |opcode| -> Result<Vec<Move>, EpdErrorKind> {
            let written = epd.operands(opcode).iter();
            written
                .filter(|text| names_a_move(text))
                .map(|text| read_move(&epd.position, text, language))
                .collect::<Result<_, _>>()
                .map_err(|error| EpdErrorKind::Move(opcode, error))
        };
        let mate_in_dm = epd.operands("dm").first().map(String::as_str);
        let mate_in_bm = epd
            .operands("bm")
            .iter()
            .filter_map(|text| text.strip_prefix('#'))
            .find(|length| !length.is_empty());
        let mate = mate_in_dm.or(mate_in_bm);
        let length = |text: &str| {
            text.parse()
                .map_err(|_| EpdErrorKind::MateLength(excerpt(text)))
        };
        Ok(Self {
            line,
            id: Some(epd.operands("id").join(" ")).filter(|id| !id.is_empty()),
            position: epd.position,
            wanted: moves("bm")?,
            avoided: moves("am")?,
            mate: mate.map(length).transpose()?,
        })
    }

    /// Searches from a clear table, so that the order of a suite cannot change its results.
    pub fn attempt(self, engine: &mut Engine, limits: &Limits) -> Attempt {
        let position = self.position;
        engine.clear();
        // Once the asked mate is found, more search would change nothing.
        let limits = Limits {
            mate: self.mate.and_then(|moves| moves.try_into().ok()),
            ..limits.clone()
        };
        let result = engine.search(&Game::new(position), &limits);
        // With no legal move there is no line, but there is still a score.
        let at_end = if position.in_check() {
            -Score::mate_at(0)
        } else {
            Score::DRAW
        };
        let best_line = result.lines.first();
        let best = best_line.map_or(&[][..], |line| &line.moves);
        let score = best_line.map_or(at_end, |line| line.score);
        let score = score.to_uci(&position);
        let first_move = best.first().copied();
        let scored = |line: &Line| ScoredLine {
            score: line.score.to_uci(&position),
            moves: position.line_to_san(&line.moves),
        };
        Attempt {
            solved: self.is_solved_by(first_move, score),
            line: self.line,
            id: self.id,
            fen: position.to_fen(),
            score,
            best: position.line_to_san(best),
            lines: result.lines.iter().map(scored).collect(),
            nodes: result.statistics.nodes,
            position,
            first_move,
            problems: result.problems,
        }
    }

    /// Every operation that is there must be met. `None` if there is none.
    fn is_solved_by(&self, mv: Option<Move>, score: UciScore) -> Option<bool> {
        let among = |moves: &[Move]| mv.is_some_and(|mv| moves.contains(&mv));
        let mates = |asked: i32| {
            let UciScore::Mate(found) = score else {
                return false;
            };
            let is_same_winner = found.signum() == asked.signum();
            is_same_winner && found.unsigned_abs() <= asked.unsigned_abs()
        };
        let checks = [
            (!self.wanted.is_empty()).then(|| among(&self.wanted)),
            (!self.avoided.is_empty()).then(|| !among(&self.avoided)),
            self.mate.map(mates),
        ];
        checks
            .into_iter()
            .flatten()
            .reduce(|all, passed| all && passed)
    }
}

/// Suites set marks apart from their moves, as in `bm Nf6 + !`, and `#3` is the length of a mate.
fn names_a_move(operand: &str) -> bool {
    operand.contains(char::is_alphanumeric)
        && !operand.starts_with('#')
        && !["e.p.", "ep"].contains(&operand)
}

/// In `language`, or else in any other, if a letter shows that it is not English and they all agree.
fn read_move(position: &Position, text: &str, language: Language) -> Result<Move, MoveError> {
    // Signs such as `+-` may be glued to it.
    let text = text.trim_end_matches(|c: char| !c.is_alphanumeric() && c != ')');
    position.parse_san_in(text, language).or_else(|error| {
        let others = Language::fallbacks(text.chars().any(Language::is_foreign)).iter();
        let mut readings: Vec<Move> = others
            .filter_map(|&other| position.parse_san_in(text, other).ok())
            .collect();
        readings.dedup();
        match readings[..] {
            [mv] => Ok(mv),
            [] => Err(error),
            _ => Err(MoveError::Ambiguous(excerpt(text))),
        }
    })
}

impl fmt::Display for Attempt {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let row = |score: UciScore, moves: &[String]| {
            format!(
                "{:<9} {}",
                score.to_string(),
                moves[..moves.len().min(8)].join(" ")
            )
        };
        let name = self
            .id
            .as_deref()
            .map_or_else(|| format!("line {}", self.line), excerpt);
        let verdict = match self.solved {
            Some(true) => "solved",
            Some(false) => "missed",
            None => "",
        };
        let heading = format!("{name:<12} {verdict:<6}");
        write!(f, "{heading}  {}", row(self.score, &self.best))?;
        let indent = " ".repeat(heading.chars().count());
        self.lines
            .iter()
            .skip(1)
            .try_for_each(|line| write!(f, "\n{indent}  {}", row(line.score, &line.moves)))
    }
}
