//! Plays one game between two engines.

use std::time::{Duration, Instant};

use vezir::chess::{Color, Game, Move, Outcome, Position, Variant, result_text};
use vezir::formats::pgn::PgnGame;

use super::info::{self, ReportedScore, ReportedWork};
use super::limit::{MatchClock, TimeControl};
use super::process::{EngineProcess, Silence};
use crate::identity::hash_positions;

#[derive(Debug, clap::Args)]
pub struct MatchRules {
    /// Play Chess960
    #[arg(long)]
    pub chess960: bool,
    /// Let the engines think on each other's time
    #[arg(long)]
    pub ponder: bool,
    /// A win once both engines have seen this lead for 3 moves each; 0 for never
    #[arg(long, value_name = "CP", default_value_t = 500)]
    resign: i32,
    /// A draw once both have stayed within this of zero for 8 moves each, after move 34; 0 for never
    #[arg(long, value_name = "CP", default_value_t = 10)]
    draw: i32,
    /// How far past its time a move may come
    #[arg(long, value_name = "MS", default_value_t = 0)]
    margin: u32,
    /// How long past its time an engine may be silent before it counts as stalled
    #[arg(long, value_name = "SECONDS", default_value_t = 10)]
    stall: u32,
}

/// What an engine can do wrong. All but a bad PV lose the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Crash,
    Stall,
    IllegalMove,
    LostFlag,
    BadPv,
}

impl Fault {
    pub const NAMES: [&str; 5] = [
        "crashes",
        "stalls",
        "illegal moves",
        "lost flags",
        "bad PVs",
    ];
}

pub struct PlayedGame {
    pub pgn: PgnGame,
    /// Equal for games that went through the same positions.
    pub fingerprint: u64,
    pub winner: Option<Color>,
    pub faults: Vec<(Color, Fault)>,
    /// White's, then Black's.
    pub work: [ReportedWork; 2],
}

/// With no clock, a move may take this long before the wait for a stall starts.
const UNTIMED: Duration = Duration::from_secs(120);

/// How a game ended.
enum Termination {
    /// By the laws of chess.
    Normal(Outcome),
    Adjudicated(Adjudication),
    Forfeit(Color, Fault),
}

/// A result that both engines' scores agree on.
enum Adjudication {
    Win(Color),
    Draw,
}

/// Why a game cannot go on.
enum Abort {
    Forfeit(Color, Fault),
    /// The match was interrupted.
    Interrupted,
}

/// What an engine said in one turn.
struct Answer {
    /// The lines before the last.
    info: Vec<String>,
    best_move: String,
    time: Duration,
}

struct Referee<'a> {
    rules: &'a MatchRules,
    players: [&'a mut EngineProcess; 2],
    timers: [MatchClock; 2],
    game: Game,
    /// The `position` command for the game so far.
    command: String,
    /// The move that each side is pondering on.
    expected: [Option<Move>; 2],
    claims: Vec<(Option<ReportedScore>, Duration)>,
    faults: Vec<(Color, Fault)>,
    work: [ReportedWork; 2],
}

/// White comes first in both arrays. `None` if the match is interrupted.
pub fn play(
    rules: &MatchRules,
    start: &Position,
    players: [&mut EngineProcess; 2],
    limits: [TimeControl; 2],
) -> Option<PlayedGame> {
    let command = format!("position fen {}", start.to_fen());
    let timers = limits.map(MatchClock::new);
    let game = Game::new(*start);
    let mut referee = Referee {
        rules,
        players,
        timers,
        game,
        command,
        expected: [None; 2],
        claims: Vec::new(),
        faults: Vec::new(),
        work: Default::default(),
    };
    let termination = match referee.run() {
        Ok(termination) => termination,
        Err(Abort::Forfeit(culprit, fault)) => {
            referee.faults.push((culprit, fault));
            Termination::Forfeit(culprit, fault)
        }
        Err(Abort::Interrupted) => return None,
    };
    for side in Color::ALL {
        if let Err(Abort::Forfeit(culprit, fault)) = referee.end_pondering(side) {
            referee.faults.push((culprit, fault));
        }
    }
    let winner = referee.winner(&termination);
    let mut pgn = referee.to_pgn(&termination);
    pgn.set_tag("Result", result_text(winner));
    pgn.set_tag("Termination", termination.tag());
    let time_control = if limits[0] == limits[1] {
        limits[0].tag()
    } else {
        "?".into()
    };
    pgn.set_tag("TimeControl", time_control);
    let fingerprint = hash_positions(referee.game.positions());
    Some(PlayedGame {
        pgn,
        fingerprint,
        winner,
        faults: referee.faults,
        work: referee.work,
    })
}

fn blame(side: Color) -> impl Fn(Silence) -> Abort {
    move |silence| match silence {
        Silence::Crash => Abort::Forfeit(side, Fault::Crash),
        Silence::Stall => Abort::Forfeit(side, Fault::Stall),
        Silence::Interrupted => Abort::Interrupted,
    }
}

impl Termination {
    /// The value of PGN's `Termination` tag.
    fn tag(&self) -> &'static str {
        match self {
            Self::Normal(_) => "normal",
            Self::Adjudicated(_) => "adjudication",
            Self::Forfeit(_, Fault::LostFlag) => "time forfeit",
            Self::Forfeit(_, Fault::IllegalMove) => "rules infraction",
            Self::Forfeit(..) => "abandoned",
        }
    }

    fn comment(&self) -> String {
        match self {
            Self::Normal(outcome) => outcome.ending.to_string(),
            Self::Adjudicated(_) => "adjudication".into(),
            Self::Forfeit(culprit, fault) => format!("{culprit}: {fault:?}"),
        }
    }
}

impl MatchRules {
    pub fn variant(&self) -> Variant {
        Variant::chess960_if(self.chess960)
    }
}

impl Referee<'_> {
    fn run(&mut self) -> Result<Termination, Abort> {
        for side in Color::ALL {
            self.players[side.index()].new_game().map_err(blame(side))?;
        }
        loop {
            if let Some(outcome) = self.game.outcome() {
                return Ok(Termination::Normal(outcome));
            } else if let Some(adjudication) = self.adjudicate() {
                return Ok(Termination::Adjudicated(adjudication));
            }
            self.turn(self.game.position().side())?;
        }
    }

    fn winner(&mut self, termination: &Termination) -> Option<Color> {
        match *termination {
            Termination::Normal(outcome) => outcome.winner,
            Termination::Adjudicated(Adjudication::Win(winner)) => Some(winner),
            Termination::Adjudicated(Adjudication::Draw) => None,
            // An engine that stalls on a clock has let its flag fall first. That is a draw if the
            // opponent cannot mate, which the arbiter decides.
            Termination::Forfeit(culprit, Fault::LostFlag | Fault::Stall)
                if self.timers[culprit.index()].allowance().is_some() =>
            {
                self.game.flag(culprit);
                self.game.outcome().and_then(|outcome| outcome.winner)
            }
            Termination::Forfeit(culprit, _) => Some(!culprit),
        }
    }

    fn to_pgn(&self, termination: &Termination) -> PgnGame {
        let mut pgn = PgnGame::of(&self.game, self.rules.variant());
        for (ply, (claim, time)) in pgn.main.plies.iter_mut().zip(&self.claims) {
            let score = claim.map_or(String::new(), |claim| format!("{claim} "));
            ply.comments
                .push(format!("{score}{:.3}s", time.as_secs_f64()));
        }
        match pgn.main.plies.last_mut() {
            Some(last) => last.comments.push(termination.comment()),
            None => pgn.main.comments.push(termination.comment()),
        }
        pgn
    }

    /// Gets one move from `side`, and plays it.
    fn turn(&mut self, side: Color) -> Result<(), Abort> {
        let variant = self.rules.variant();
        let answer = self.think(side)?;
        let is_sound = |line: &String| info::has_sound_pv(line, &self.game, variant);
        if !answer.info.iter().all(is_sound) {
            self.faults.push((side, Fault::BadPv));
        }

        // `bestmove MOVE ponder REPLY`
        let words: Vec<&str> = answer.best_move.split_whitespace().collect();
        let move_at =
            |index: usize, game: &Game| game.position().parse_uci(words.get(index)?, variant).ok();
        let mv = move_at(1, &self.game).ok_or(Abort::Forfeit(side, Fault::IllegalMove))?;
        if self.game.moves().is_empty() {
            self.command += " moves";
        }
        self.command += &format!(" {}", mv.to_uci(variant));
        self.game.play(mv);

        let latest_first = || answer.info.iter().rev();
        let score = latest_first().find_map(|line| ReportedScore::of(line));
        let work = latest_first().find_map(|line| ReportedWork::of(line));
        self.claims.push((score, answer.time));
        self.work[side.index()].add(work.unwrap_or_default());

        if self.rules.ponder
            && let Some(reply) = move_at(3, &self.game)
        {
            self.start_pondering(side, reply);
        }
        Ok(())
    }

    /// Lets `side` search, and charges its clock.
    fn think(&mut self, side: Color) -> Result<Answer, Abort> {
        let index = side.index();
        let was_played = |mv: &mut Move| self.game.moves().last() == Some(mv);
        let command = if self.expected[index].take_if(was_played).is_some() {
            "ponderhit".into()
        } else {
            self.end_pondering(side)?;
            let arguments = MatchClock::go_arguments(&self.timers, side);
            format!("{}\ngo {arguments}", self.command)
        };

        let allowance = self.timers[index].allowance();
        let patience = allowance.unwrap_or(UNTIMED) + Duration::from_secs(self.rules.stall.into());
        let player = &mut self.players[index];
        let mut info = Vec::new();
        let start = Instant::now();
        player.send(&command);
        let answer = player.wait_for("bestmove", start + patience, |line| {
            info.push(line.to_owned())
        });
        let (end, best_move) = answer.map_err(blame(side))?;

        let time = end.saturating_duration_since(start);
        let margin = Duration::from_millis(self.rules.margin.into());
        if allowance.is_some_and(|allowance| time > allowance + margin) {
            return Err(Abort::Forfeit(side, Fault::LostFlag));
        }
        self.timers[index].spend(time);
        Ok(Answer {
            info,
            best_move,
            time,
        })
    }

    fn start_pondering(&mut self, side: Color, reply: Move) {
        let position = format!("{} {}", self.command, reply.to_uci(self.rules.variant()));
        let arguments = MatchClock::go_arguments(&self.timers, side);
        self.players[side.index()].send(&format!("{position}\ngo ponder {arguments}"));
        self.expected[side.index()] = Some(reply);
    }

    fn end_pondering(&mut self, side: Color) -> Result<(), Abort> {
        if self.expected[side.index()].take().is_some() {
            let deadline = Instant::now() + Duration::from_secs(self.rules.stall.into());
            self.players[side.index()].send("stop");
            self.players[side.index()]
                .wait_for("bestmove", deadline, |_| {})
                .map_err(blame(side))?;
        }
        Ok(())
    }

    fn adjudicate(&self) -> Option<Adjudication> {
        let &MatchRules { resign, draw, .. } = self.rules;
        let position = self.game.position();
        let may_draw = draw > 0 && position.fullmove_number() > 34;
        if resign > 0 && self.both_agree(6, |score| score <= -resign) {
            Some(Adjudication::Win(position.side()))
        } else if resign > 0 && self.both_agree(6, |score| score >= resign) {
            Some(Adjudication::Win(!position.side()))
        } else if may_draw && self.both_agree(16, |score| score.saturating_abs() <= draw) {
            Some(Adjudication::Draw)
        } else {
            None
        }
    }

    /// Whether something `holds` of the scores of the last `plies`, as the side that has just moved sees them.
    fn both_agree(&self, plies: usize, holds: impl Fn(i32) -> bool) -> bool {
        let mut latest_first = self.claims.iter().rev();
        let mut sign = 1;
        for _ in 0..plies {
            let Some((Some(claim), _)) = latest_first.next() else {
                return false;
            };
            if !holds(claim.centipawns.saturating_mul(sign)) {
                return false;
            }
            sign = -sign;
        }
        true
    }
}
