//! Asks the engine how good each move of a game was.
//!
//! A first look searches every position once, and a move is suspect if the score drops across it.
//! But those are two searches with two horizons: the later one may only have seen what was coming
//! anyway. So no move is marked before a second look, which searches it and the better move alike.
//!
//! The first look goes forwards, and each second look starts from an empty table. So nothing that was
//! played later can change a mark.

use std::ops::ControlFlow;

use super::assessment::{has_just_drawn, played_on};
use super::{Assessment, CandidateLine, Consequence, Mark, Retry, Review, Verdict};
use crate::chess::{Color, Game, Move};
use crate::engine::{Depth, Engine, Limits, Problem};
use crate::formats::pgn::PgnGame;

/// The second look has this many times the nodes or the time of the first, for only a few moves.
const SECOND_LOOK_EFFORT: u32 = 4;
/// That much effort is worth about this much depth.
const SECOND_LOOK_PLIES: Depth = 3;
/// With fewer nodes it might not get to every move.
const SECOND_LOOK_LEAST_NODES: u64 = 2000;
/// The share of a review's time that the first look takes, in a typical club game.
const FIRST_LOOK_SHARE: f64 = 0.65;

/// An engine at work on moves.
///
/// It searches at full strength and with no book, whatever the engine's settings say, and it clears
/// the engine's hash table as it sees fit. With one thread and a limit of nodes or depth, its
/// answers are the same every time.
#[derive(Debug)]
pub struct Judge<'a> {
    engine: &'a mut Engine,
    /// For the first look at each position.
    limits: Limits,
    sides: Vec<Color>,
    problems: Vec<Problem>,
}

impl<'a> Judge<'a> {
    /// `limits` holds for each position. A move that looks bad is searched again, four times as long.
    /// `vezir analyse` uses 300,000 nodes.
    pub fn new(engine: &'a mut Engine, limits: &Limits) -> Self {
        Self {
            engine,
            limits: limits.clone(),
            sides: Color::ALL.to_vec(),
            problems: Vec::new(),
        }
    }

    /// Has reviews judge only these sides. The moves of any other get just their scores.
    pub fn sides(mut self, sides: &[Color]) -> Self {
        self.sides = sides.to_vec();
        self
    }

    /// What the searches so far had to report, such as a damaged tablebase.
    pub fn take_problems(&mut self) -> Vec<Problem> {
        std::mem::take(&mut self.problems)
    }

    /// Judges each move of a game's main line.
    pub fn review(&mut self, record: &PgnGame) -> Review {
        self.review_with(record, |_| ControlFlow::Continue(()))
            .expect("nothing breaks it off")
    }

    /// As [`Self::review`]. Between searches, `progress` is told the share that is done, from 0 to 1.
    /// If it breaks off, the answer is `None`.
    pub fn review_with(
        &mut self,
        record: &PgnGame,
        mut progress: impl FnMut(f64) -> ControlFlow<()>,
    ) -> Option<Review> {
        // Null moves cut a record into several games.
        let games = record.games();
        let all_moves: usize = games.iter().map(|game| game.moves().len()).sum();
        let mut verdicts = Vec::new();
        for game in games.iter().filter(|game| !game.moves().is_empty()) {
            let moves_before = verdicts.len() as f64;
            let moves = game.moves().len() as f64;
            let mut report = |share| progress((moves_before + share * moves) / all_moves as f64);
            let mut found = self.first_looks(game, |done| report(FIRST_LOOK_SHARE * done))?;
            // These wait until now, since each clears the table that the first look builds up.
            self.second_looks(game, &mut found, |done| {
                report(FIRST_LOOK_SHARE + (1.0 - FIRST_LOOK_SHARE) * done)
            })?;
            verdicts.append(&mut found);
        }
        Some(Review::new(record.clone(), verdicts, &self.sides))
    }

    /// Searches a game's last position. The moves before it matter for repetitions.
    pub fn assess(&mut self, game: &Game) -> Assessment {
        let limits = self.limits.clone();
        let lines = self.search(game, &limits, self.engine.settings.multi_pv);
        Assessment::from_lines(game, lines)
    }

    /// Judges one move in a game's last position, by the same rules as a review.
    ///
    /// # Panics
    ///
    /// If the move is not legal there.
    pub fn verdict(&mut self, game: &Game, mv: Move) -> Verdict {
        self.engine.clear();
        let before = self.assess(game);
        let (mut verdict, _) = self.first_look(game, mv, before);
        if is_suspect(&verdict) {
            self.second_look(game, &mut verdict);
        }
        verdict
    }

    /// Judges a second try in a game's last position, where `played` was a mistake and a review
    /// recommended `best`.
    ///
    /// # Panics
    ///
    /// If one of the moves is not legal there.
    pub fn retry(&mut self, game: &Game, played: Move, best: Move, tried: Move) -> Retry {
        let moves = [best, played, tried];
        // If time runs out, each move is judged alone.
        let [best, played, tried] = self
            .compare(game, moves)
            .unwrap_or_else(|| moves.map(|mv| self.verdict(game, mv)));
        Retry::new(&best, &played, tried)
    }

    fn first_looks(
        &mut self,
        game: &Game,
        mut progress: impl FnMut(f64) -> ControlFlow<()>,
    ) -> Option<Vec<Verdict>> {
        let positions = game.positions().len() as f64;
        let mut verdicts = Vec::new();
        let mut so_far = Game::new(game.positions()[0]);
        progress(0.0).continue_value()?;
        self.engine.clear();
        let mut before = self.assess(&so_far);
        for &mv in game.moves() {
            progress((verdicts.len() + 1) as f64 / positions).continue_value()?;
            let (mut verdict, next) = self.first_look(&so_far, mv, before);
            if !self.sides.contains(&verdict.side()) {
                verdict.leave_unjudged();
            }
            verdicts.push(verdict);
            before = next;
            so_far.play(mv);
        }
        Some(verdicts)
    }

    /// Also returns the assessment that the next move starts from.
    fn first_look(
        &mut self,
        game: &Game,
        mv: Move,
        mut before: Assessment,
    ) -> (Verdict, Assessment) {
        let side = game.position().side();
        let mut next_game = game.recent();
        next_game.play(mv);
        let next = self.assess(&next_game);
        // A move that allows a claim is worth a draw, whether or not the claim is then made.
        let after = if has_just_drawn(&next_game) {
            Assessment::draw()
        } else {
            next.clone()
        };
        // The engine's own choice has turned out badly. The table now knows why, so it may find better.
        let drop = before.chances_of(side) - after.chances_of(side);
        if before.best_line.first() == Some(&mv) && Mark::for_loss(drop).is_some() {
            before = self.assess(game);
        }
        (Verdict::new(game.position(), mv, before, after), next)
    }

    fn second_looks(
        &mut self,
        game: &Game,
        verdicts: &mut [Verdict],
        mut progress: impl FnMut(f64) -> ControlFlow<()>,
    ) -> Option<()> {
        let suspects = verdicts.iter().filter(|v| is_suspect(v)).count() as f64;
        let mut done = 0.0;
        let mut so_far = Game::new(game.positions()[0]);
        for verdict in verdicts {
            if is_suspect(verdict) {
                progress(done / suspects).continue_value()?;
                self.second_look(&so_far, verdict);
                done += 1.0;
            }
            so_far.play(verdict.mv);
        }
        Some(())
    }

    fn second_look(&mut self, game: &Game, verdict: &mut Verdict) {
        let moves = [verdict.before.best_line[0], verdict.mv];
        // If time runs out, the first look is all there is.
        if let Some([_, played]) = self.compare(game, moves) {
            let candidates = std::mem::take(&mut verdict.before.candidates);
            *verdict = played;
            verdict.before.candidates = candidates;
        }
    }

    /// A verdict on each of `moves` against the best of them. It takes one search, in which each has a
    /// full window and the same depth. `None` if time runs out before all have a score.
    fn compare<const N: usize>(&mut self, game: &Game, moves: [Move; N]) -> Option<[Verdict; N]> {
        let mut distinct = Vec::new();
        for mv in moves {
            if !distinct.contains(&mv) {
                distinct.push(mv);
            }
        }
        let line_count = distinct.len();
        let lines = self.search_closely(game, Some(distinct), line_count);

        let position = game.position();
        let best = lines.first()?;
        let judge = |&mv: &Move| {
            let line = lines.iter().find(|line| line.moves[0] == mv)?;
            let before = Assessment::new(best.score, best.moves.clone());
            let after = Assessment::after_first_move(line, position.side());
            Some(Verdict::new(position, mv, before, after))
        };
        let verdicts: Vec<Verdict> = moves.iter().map(judge).collect::<Option<_>>()?;
        verdicts.try_into().ok()
    }

    /// A search with the effort of a second look, of `moves` or else of all.
    pub(super) fn search_closely(
        &mut self,
        game: &Game,
        moves: Option<Vec<Move>>,
        line_count: usize,
    ) -> Vec<CandidateLine> {
        let more_nodes = |nodes: u64| {
            let nodes = nodes.saturating_mul(SECOND_LOOK_EFFORT.into());
            nodes.max(SECOND_LOOK_LEAST_NODES)
        };
        let more_time = |time: i64| time.saturating_mul(SECOND_LOOK_EFFORT.into());
        let more_depth = |depth: Depth| depth.saturating_add(SECOND_LOOK_PLIES);
        let limits = Limits {
            moves,
            nodes: self.limits.nodes.map(more_nodes),
            move_time: self.limits.move_time.map(more_time),
            depth: self.limits.depth.map(more_depth),
            ..self.limits.clone()
        };
        // The table may know much of one move, and nothing as deep of the others.
        self.engine.clear();
        self.search(game, &limits, line_count)
    }

    /// The best `line_count` lines. The engine's settings are left as they were.
    fn search(&mut self, game: &Game, limits: &Limits, line_count: usize) -> Vec<CandidateLine> {
        let settings = self.engine.settings.clone();
        self.engine.settings.multi_pv = line_count;
        self.engine.settings.analysing = true;
        let result = self.engine.search(&played_on(game), limits);
        self.engine.settings = settings;
        self.problems.extend(result.problems);
        let for_white = |line| CandidateLine::of(line, game.position());
        result.lines.into_iter().map(for_white).collect()
    }
}

/// In a lopsided game, two searches can differ by more than a piece is worth there. So a lost piece
/// gets a second look even if the score does not show it.
fn is_suspect(verdict: &Verdict) -> bool {
    verdict.mark().is_some() || matches!(verdict.harm(), Some(Consequence::LosesMaterial(_)))
}

#[cfg(test)]
mod tests;
