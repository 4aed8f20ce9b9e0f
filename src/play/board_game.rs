//! The game on the board: its moves, who plays, the clock, and an offer of a draw.

use std::time::Duration;

use super::clock::{self, ChessClock};
use crate::analysis::report::variant_of;
use crate::chess::{Color, Ending, Game, Move, Outcome, Position, Variant, result_text};
use crate::formats::pgn::{PgnGame, Ply};

/// The engine, as a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Opponent {
    pub side: Color,
    /// `None` is full strength.
    pub rating: Option<i64>,
}

/// [`Game`] knows the rules. This adds what a game at a real board has around them.
#[derive(Clone, Debug)]
pub struct BoardGame {
    pub game: Game,
    /// The same moves with their tags, comments and variations. It is carried along, not made anew for
    /// each save, so that what someone has added to the file stays in it.
    pub record: PgnGame,
    /// `None` for two people.
    pub opponent: Option<Opponent>,
    pub clock: Option<ChessClock>,
    /// The side whose offer stands.
    pub draw_offer: Option<Color>,
    /// A game from elsewhere is only looked at.
    pub imported: bool,
    /// The game was just opened, or the program has been away. Perhaps nobody is looking, so a person's
    /// clock does not run yet.
    pub paused: bool,
}

/// What a newcomer finds: White against a gentle engine, with 7 minutes and 3 seconds a move.
impl Default for BoardGame {
    fn default() -> Self {
        let opponent = Opponent {
            side: Color::Black,
            rating: Some(800),
        };
        Self::new(
            Position::start(),
            Variant::Standard,
            Some(opponent),
            ChessClock::new(420.0, 3.0),
        )
    }
}

impl BoardGame {
    /// The tags that never change are written here. Those that do are added at each save.
    pub fn new(
        start: Position,
        variant: Variant,
        opponent: Option<Opponent>,
        clock: Option<ChessClock>,
    ) -> Self {
        let game = Game::new(start);
        let mut record = PgnGame::of(&game, variant);
        record.set_tag("Event", "Casual game");
        record.set_tag("Date", today());
        if let Some(Opponent { side, rating }) = opponent {
            record.set_tag(&side.to_string(), "Vezir");
            if let Some(rating) = rating {
                record.set_tag(&format!("{side}Elo"), rating.to_string());
            }
        }
        Self {
            game,
            record,
            opponent,
            clock,
            draw_offer: None,
            imported: false,
            paused: false,
        }
    }

    /// Whether play has ended. A pasted game has, even one with no result.
    pub fn is_over(&self) -> bool {
        self.imported || self.game.outcome().is_some()
    }

    /// As PGN writes it. A result that came with the game's file stands, whatever the rules now say.
    pub fn result(&self) -> &str {
        let played = self
            .game
            .outcome()
            .map(|outcome| result_text(outcome.winner));
        self.record
            .tag("Result")
            .filter(|&result| result != "*")
            .or(played)
            .unwrap_or("*")
    }

    /// How the game came to its [`result`](Self::result), if that is known. A game from elsewhere may have
    /// gone on past a draw that nobody claimed, and a fallen flag may have been judged by another rule.
    pub fn outcome(&self) -> Option<Outcome> {
        let Outcome { winner, ending } = self.game.outcome()?;
        let recorded = winner_of(self.result())?;
        (recorded == winner || ending == Ending::Time).then_some(Outcome {
            winner: recorded,
            ending,
        })
    }

    pub fn is_chess960(&self) -> bool {
        variant_of(&self.record) == Variant::Chess960
    }

    pub fn is_engine(&self, side: Color) -> bool {
        self.opponent.is_some_and(|opponent| opponent.side == side)
    }

    pub fn awaits_person(&self) -> bool {
        !self.is_over() && !self.is_engine(self.game.position().side())
    }

    /// Moving declines the other side's offer.
    pub fn play(&mut self, mv: Move) {
        let side = self.game.position().side();
        self.game.play(mv);
        if self.draw_offer == Some(!side) {
            self.draw_offer = None;
        }
        // A person's move shows that someone is looking. The engine's does not.
        if !self.is_engine(side) {
            self.paused = false;
        }
        let time_left = self.clock.as_mut().map(|clock| clock.press(side));
        let comments = Vec::from_iter(time_left.map(clock::to_comment));
        self.record.main.plies.push(Ply {
            mv: Some(mv),
            comments,
            ..Ply::default()
        });
        self.settle();
    }

    /// How many plies a take-back undoes: back to a person's last turn.
    pub fn plies_to_take_back(&self) -> Option<usize> {
        let earlier = &self.game.positions()[..self.game.moves().len()];
        let back = earlier
            .iter()
            .rev()
            .position(|position| !self.is_engine(position.side()));
        back.filter(|_| !self.imported).map(|back| back + 1)
    }

    /// After the end, this begins another game with the same opening moves.
    pub fn take_back(&mut self, plies: usize) {
        if self.is_over() {
            self.record.set_tag("Date", today());
            self.record.set_tag("Result", "*");
            self.record.tags.retain(|(name, _)| name != "Termination");
        }
        for _ in 0..plies {
            self.game.undo();
            self.record.main.plies.pop();
            if let Some(clock) = &mut self.clock {
                clock.unpress(self.game.position().side());
            }
        }
        self.draw_offer = None;
        self.paused = false;
        self.settle();
    }

    /// `None` unless a clock is running.
    pub fn time_to_flag(&self) -> Option<Duration> {
        self.clock
            .as_ref()
            .and_then(|clock| Some(clock.left(clock.running()?)))
    }

    /// Whether a flag has just fallen.
    pub fn check_flag(&mut self) -> bool {
        let fallen = self.time_to_flag() == Some(Duration::ZERO);
        if fallen {
            self.game.flag(self.game.position().side());
            self.settle();
        }
        fallen
    }

    /// The program has been away, and a running clock has counted `absence`. It gets that back, and
    /// waits for the player. Returns whether one was running.
    pub fn pause_after(&mut self, absence: Duration) -> bool {
        let Some(clock) = self
            .clock
            .as_mut()
            .filter(|clock| clock.running().is_some())
        else {
            return false;
        };
        clock.give_back(absence);
        self.paused = true;
        self.settle();
        true
    }

    /// Whether a clock would be running, if the game were not paused.
    pub fn clock_waits(&self) -> bool {
        let has_begun = self.clock.is_some() && !self.game.moves().is_empty();
        self.paused && has_begun && self.awaits_person()
    }

    /// Brings the clock and the offer into line with the game. The clock starts after the first move.
    pub fn settle(&mut self) {
        let over = self.is_over();
        let runs = !over && !self.game.moves().is_empty() && !self.clock_waits();
        let running = runs.then(|| self.game.position().side());
        if let Some(clock) = &mut self.clock {
            clock.run(running);
        }
        if over {
            self.draw_offer = None;
        }
    }
}

/// The winner that a PGN result names, which is `Some(None)` for a draw. `None` for `*`.
pub fn winner_of(result: &str) -> Option<Option<Color>> {
    let winners = [Some(Color::White), Some(Color::Black), None];
    winners
        .into_iter()
        .find(|&winner| result_text(winner) == result)
}

/// The date where the player is, as PGN writes it.
fn today() -> String {
    jiff::ZonedDateTime::now().strftime("%Y.%m.%d").to_string()
}
