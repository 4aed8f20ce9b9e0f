//! Asks the engine how good each move of a game was.
//!
//! A first look searches every position once, and a move is suspect if the score drops across it.
//! But those are two searches with two horizons: the later one may only have seen what was coming
//! anyway. So no move is marked before a second look, which searches it and the better move alike.

use std::ops::ControlFlow;

use super::{Assessment, CandidateLine, Verdict};
use crate::chess::{Color, Game, Move};
use crate::engine::{Depth, Engine, Limits, Line, Problem};

/// The second look has this many times the nodes or the time of the first, for only two moves.
const SECOND_LOOK_EFFORT: u32 = 4;
/// That much effort is worth about this much depth.
const SECOND_LOOK_PLIES: Depth = 3;
/// With fewer nodes it might not get to both moves.
const SECOND_LOOK_LEAST_NODES: u64 = 2000;

/// A verdict for each move.
#[derive(Clone, Debug, Default)]
pub struct Review(pub Vec<Verdict>);

/// An engine at work on moves. It clears the engine's transposition table as it sees fit.
pub struct Judge<'a> {
    engine: &'a mut Engine,
    /// For the first look at each position.
    limits: &'a Limits,
    /// What the searches had to report, such as a damaged tablebase.
    pub problems: Vec<Problem>,
}

impl<'a> Judge<'a> {
    /// The engine should be at full strength, or the marks are those of a weak player.
    pub fn new(engine: &'a mut Engine, limits: &'a Limits) -> Self {
        Self {
            engine,
            limits,
            problems: Vec::new(),
        }
    }

    /// Judges the moves of `sides`; the others only get their scores. Before each search `progress`
    /// is told the share that is done, from 0 to 1. `None` if it breaks off.
    pub fn review(
        &mut self,
        game: &Game,
        sides: &[Color],
        mut progress: impl FnMut(f64) -> ControlFlow<()>,
    ) -> Option<Review> {
        // How many second looks there will be is not known yet. In club games they take about this much.
        const FIRST_SHARE: f64 = 0.65;
        let moves = game.moves();
        let mut game = game.clone();
        let mut verdicts = self.first_look(&mut game, |done| progress(FIRST_SHARE * done))?;
        let is_suspect =
            |verdict: &Verdict| verdict.mark().is_some() && sides.contains(&verdict.side);
        let suspects = verdicts
            .iter()
            .filter(|verdict| is_suspect(verdict))
            .count();
        let mut done = 0.0;
        // Second looks wait until now, since each clears the table that the first look builds up.
        for (verdict, &mv) in verdicts.iter_mut().zip(moves) {
            if is_suspect(verdict) {
                progress(FIRST_SHARE + (1.0 - FIRST_SHARE) * done / suspects as f64)
                    .continue_value()?;
                self.second_look(&game, mv, verdict);
                done += 1.0;
            } else if !sides.contains(&verdict.side) {
                verdict.leave_unjudged();
            }
            game.play(mv);
        }
        Some(Review(verdicts))
    }

    /// Judges any one legal move in the game's last position, by the same rules as [`Self::review`].
    pub fn verdict(&mut self, game: &Game, mv: Move) -> Verdict {
        let mut next = game.clone();
        next.play(mv);
        self.engine.clear();
        // The later position first, as in a review.
        let after = self.assess(&next);
        let before = self.assess(game);
        let mut verdict = Verdict::new(game.position(), mv, before, after);
        if verdict.mark().is_some() {
            self.second_look(game, mv, &mut verdict);
        }
        verdict
    }

    /// Goes through the game backwards, so that each search profits from those after it. It leaves
    /// `game` at its start.
    fn first_look(
        &mut self,
        game: &mut Game,
        mut progress: impl FnMut(f64) -> ControlFlow<()>,
    ) -> Option<Vec<Verdict>> {
        let positions = game.positions().len() as f64;
        let mut verdicts = Vec::new();
        progress(0.0).continue_value()?;
        self.engine.clear();
        let mut after = self.assess(game);
        while let Some(mv) = game.undo() {
            progress((verdicts.len() + 1) as f64 / positions).continue_value()?;
            let before = self.assess(game);
            verdicts.push(Verdict::new(game.position(), mv, before.clone(), after));
            after = before;
        }
        verdicts.reverse();
        Some(verdicts)
    }

    /// One search of just the two moves, each with a full window and to the same depth.
    fn second_look(&mut self, game: &Game, mv: Move, verdict: &mut Verdict) {
        let limits = Limits {
            moves: Some(vec![verdict.before.best_line[0], mv]),
            nodes: (self.limits.nodes).map(|nodes| {
                nodes
                    .saturating_mul(SECOND_LOOK_EFFORT.into())
                    .max(SECOND_LOOK_LEAST_NODES)
            }),
            move_time: self
                .limits
                .move_time
                .map(|time| time.saturating_mul(SECOND_LOOK_EFFORT.into())),
            depth: self
                .limits
                .depth
                .map(|depth| depth.saturating_add(SECOND_LOOK_PLIES)),
            ..Limits::default()
        };
        // The table knows how the game went on after the played move, and nothing as deep of the other.
        self.engine.clear();
        // With one line, the worse move would get only a bound, and no line to show.
        let multi_pv = std::mem::replace(&mut self.engine.settings.multi_pv, 2);
        let lines = self.search(game, &limits);
        self.engine.settings.multi_pv = multi_pv;

        let position = game.position();
        let lines: Vec<CandidateLine> = lines
            .into_iter()
            .map(|line| CandidateLine::of(line, position))
            .collect();
        // A time limit can run out before both have a score. Then the first look is all there is.
        if let [best, other] = &lines[..] {
            let played = if best.moves[0] == mv { best } else { other };
            let candidates = std::mem::take(&mut verdict.before.candidates);
            let before = Assessment {
                candidates,
                ..Assessment::new(best.score, best.moves.clone())
            };
            *verdict = Verdict::new(
                position,
                mv,
                before,
                Assessment::after_first_move(played, position.side()),
            );
        }
    }

    fn assess(&mut self, game: &Game) -> Assessment {
        Assessment::from_lines(game, self.search(game, self.limits))
    }

    fn search(&mut self, game: &Game, limits: &Limits) -> Vec<Line> {
        let result = self.engine.search(game, limits);
        self.problems.extend(result.problems);
        result.lines
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::{Consequence, Mark};
    use crate::chess::Role;

    fn with_judge<T>(work: impl FnOnce(&mut Judge) -> T) -> T {
        let limits = Limits {
            nodes: Some(2000),
            ..Limits::default()
        };
        work(&mut Judge::new(&mut Engine::new().unwrap(), &limits))
    }

    #[test]
    fn a_tried_move_is_judged_even_in_a_lopsided_position() {
        let ahead = "6k1/5ppp/8/8/8/2N5/5PPP/1Q1R2K1 w - -";
        let behind = "qr4k1/5ppp/8/8/8/8/5PPP/5K2 w - -";
        let far_ahead = "5rk1/pp3ppp/2n5/8/8/1BN1BN2/PPP2PPP/R2Q1RK1 w - -";
        with_judge(|judge| {
            for (fen, san, wanted) in [
                (ahead, "h3", Some(Consequence::MissesMate(1))),
                (ahead, "Qb8#", None),
                (ahead, "Rd8#", None),
                (behind, "Kg1", Some(Consequence::AllowsMate(1))),
                (far_ahead, "Qd8", Some(Consequence::LosesPiece(Role::Queen))),
            ] {
                let game = Game::at(fen);
                let verdict = judge.verdict(&game, game.position().parse_san(san).unwrap());
                assert_eq!(
                    (verdict.consequence(), verdict.mark().is_some()),
                    (wanted, wanted.is_some()),
                    "{san}"
                );
            }
        });
    }

    #[test]
    fn the_second_look_clears_a_move_that_only_the_first_one_doubted() {
        let game = Game::after("e4");
        let [played, rival] = ["e5", "c5"].map(|san| game.position().parse_san(san).unwrap());
        let assess =
            |centipawns, line| Assessment::new(crate::eval::UciScore::Centipawns(centipawns), line);
        let mut verdict = Verdict::new(
            game.position(),
            played,
            assess(0, vec![rival]),
            assess(300, vec![]),
        );
        assert_eq!(verdict.mark(), Some(Mark::Blunder));
        with_judge(|judge| judge.second_look(&game, played, &mut verdict));
        assert_eq!(verdict.mark(), None);
    }

    #[test]
    fn a_review_marks_only_the_chosen_sides_and_can_be_broken_off() {
        let game = Game::after("f3 e5 g4 Qh4");
        with_judge(|judge| {
            let mut shares = Vec::new();
            let record = |share| {
                shares.push(share);
                ControlFlow::Continue(())
            };
            let review = judge.review(&game, &Color::ALL, record).unwrap();
            assert!(shares.is_sorted() && shares.iter().all(|share| (0.0..1.0).contains(share)));
            assert_eq!(review.0[2].consequence(), Some(Consequence::AllowsMate(1)));
            assert_eq!(review.0[2].after.best_line, game.moves()[3..]);

            let review = judge
                .review(&game, &[Color::Black], |_| ControlFlow::Continue(()))
                .unwrap();
            assert_eq!(
                (review.0[2].mark(), review.summary(Color::White)),
                (None, None)
            );
            assert!(
                judge
                    .review(&game, &Color::ALL, |_| ControlFlow::Break(()))
                    .is_none()
            );
        });
    }
}
