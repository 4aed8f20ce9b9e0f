use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;

use super::facts::{BestCapture, EVEN_EXCHANGE, exchange_result};
use super::file::{EMBEDDED, ModelError};
use super::inputs::{BOARD_ROWS, CONTEXT_ROWS, MOVE_ROWS};
use super::*;
use crate::chess::{Color, Position};
use crate::engine::{Engine, Limits, Report, Signals};
use crate::eval::Score;

fn limited(rating: i64, seed: u64) -> Engine {
    let mut engine = Engine::new().unwrap();
    engine.set_hash(1).unwrap();
    engine.settings.rating = Some(rating);
    engine.set_seed(Some(seed));
    engine
}

/// The moves of `count` tries, in SAN.
fn tries(game: &Game, rating: i64, count: usize) -> Vec<String> {
    let mut engine = limited(rating, 1);
    let mut play = || {
        engine
            .search(game, &Limits::default().depth(2))
            .best_move()
            .unwrap()
    };
    (0..count).map(|_| game.position().to_san(play())).collect()
}

fn count(moves: &[String], wanted: &[&str]) -> usize {
    moves
        .iter()
        .filter(|san| wanted.contains(&san.as_str()))
        .count()
}

#[test]
fn the_embedded_model_is_small_survives_writing_and_damage_is_named() {
    assert!(EMBEDDED.len() <= 300_000);
    let model = Model::from_bytes(EMBEDDED).unwrap();
    let again = Model::from_bytes(&model.to_bytes()).unwrap();
    let mut pairs = model.weights().iter().zip(again.weights());
    assert!(pairs.all(|(a, b)| (a - b).abs() < 0.01));

    let refusal = |file: &[u8]| Model::from_bytes(file).err();
    assert_eq!(refusal(&EMBEDDED[1..]), Some(ModelError::Signature));
    assert_eq!(refusal(&EMBEDDED[..5000]), Some(ModelError::Length));
    assert_eq!(refusal(b"VezirHum\x07\0\0\0"), Some(ModelError::Version(7)));
}

#[test]
fn the_inputs_take_exactly_their_rows_in_random_games_of_chess960() {
    let mut rng = StdRng::seed_from_u64(1);
    for number in 0..20 {
        let mut game = Game::new(Position::chess960(47 * number, 47 * number));
        while game.outcome().is_none() && game.moves().len() < 150 {
            let inputs = Inputs::of(&Situation::of(&game, 1500), None);
            assert_eq!(inputs.board.taken, BOARD_ROWS);
            assert_eq!(inputs.context.taken, CONTEXT_ROWS);
            assert!(inputs.moves.iter().all(|mv| mv.facts.taken == MOVE_ROWS));
            game.play(*game.legal_moves().choose(&mut rng).unwrap());
        }
    }
}

#[test]
fn exchanges_and_threats_are_told_in_steps() {
    let position = *Game::after("e4 e5 Nf3 Qh4").position();
    let result = |san| exchange_result(&position, position.parse_san(san).unwrap());
    assert_eq!(
        ["Nxh4", "Nxe5", "a3", "Ba6"].map(result),
        [8, 5, EVEN_EXCHANGE, 2]
    );
    assert_eq!(BestCapture::of(&position).gain, 4);
    assert_eq!(BestCapture::threatened_in(&position).gain, 1);
}

#[test]
fn probabilities_follow_the_logits_and_a_low_temperature_sharpens_them() {
    let logits = [3.0f32.ln(), 0.0, -1000.0];
    for (temperature, first) in [(1.0, 0.75), (0.5, 0.9)] {
        let chances = probabilities(&logits, temperature);
        assert!(
            (chances[0] - first).abs() < 1e-4 && chances[2] < 1e-9,
            "{chances:?}"
        );
    }
}

#[test]
fn the_common_openings_come_with_no_book() {
    let first = tries(&Game::default(), 1200, 100);
    assert!(
        (70..100).contains(&count(&first, &["e4", "d4"])),
        "{first:?}"
    );
    let fourth = tries(&Game::after("e4 c5 Nf3 d6 d4"), 1800, 30);
    assert!(count(&fourth, &["cxd4"]) >= 22, "{fourth:?}");
}

#[test]
fn a_seed_gives_the_same_moves_and_a_higher_rating_sees_more() {
    let scholars_mate = Game::after("e4 e5 Bc4 Nc6 Qh5");
    let defences = ["g6", "Qe7", "Qf6", "Nh6", "d5"];
    let weak = tries(&scholars_mate, 600, 40);
    assert_eq!(weak, tries(&scholars_mate, 600, 40));
    assert!(count(&weak, &defences) < 36, "{weak:?}");
    assert_eq!(count(&tries(&scholars_mate, 2800, 40), &defences), 40);
}

#[test]
fn the_score_is_the_true_one_of_the_move_chosen_and_further_lines_follow_it() {
    let game = Game::after("e4 e5 Nf3 Qh4");
    let mut engine = limited(600, 1);
    engine.settings.multi_pv = 3;
    for _ in 0..20 {
        let mut reported = Vec::new();
        let listener = |report| {
            if let Report::Lines(lines, _) = report {
                reported.push(lines[0].moves[0]);
            }
        };
        let result = engine.search_with(
            &game,
            &Limits::default().depth(4),
            &Signals::default(),
            listener,
        );
        assert_eq!(result.lines.len(), 3);
        assert!(reported.iter().all(|&mv| Some(mv) == result.best_move()));
        for line in result.lines {
            let takes_queen = game.position().to_san(line.moves[0]) == "Nxh4";
            assert_eq!(line.score > Score::estimate(400), takes_queen, "{line:?}");
        }
    }
}

#[test]
fn only_the_allowed_moves_are_drawn_however_unlikely() {
    let game = Game::after("e4 e5 Nf3 Qh4");
    let allowed = ["Ba6", "Ke2"].map(|san| game.position().parse_san(san).unwrap());
    let result = limited(1500, 1).search(&game, &Limits::default().only_moves(allowed));
    assert!(allowed.contains(&result.best_move().unwrap()));
}

#[test]
fn a_weak_level_wins_a_won_ending_against_the_best_defence() {
    let mut defender = Engine::new().unwrap();
    for (rating, fen) in [
        (600, "8/8/8/3k4/8/8/8/Q3K3 w"),
        (1400, "8/8/8/3k4/8/8/8/R3K3 w"),
        (1500, "8/8/p7/P2k4/8/8/8/RQ2K3 w"),
    ] {
        let mut game = Game::at(fen);
        let mut weak = limited(rating, 1);
        while game.outcome().is_none() {
            let result = match game.position().side() {
                Color::White => weak.search(&game, &Limits::default()),
                Color::Black => defender.search(&game, &Limits::default().nodes(3000)),
            };
            game.play(result.best_move().unwrap());
        }
        assert!(
            game.position().is_checkmate(),
            "{}",
            game.position().to_fen()
        );
    }
}

#[test]
fn a_won_game_is_not_shuffled_back_to_an_earlier_position() {
    let game = Game::at("6k1/5ppp/8/8/8/8/1Q3PPP/6K1 w").then("Qc2 Kh8 Qb2 Kg8");
    let is_drift = |san| drifts_into_draw(&game, game.position().parse_san(san).unwrap());
    assert!(is_drift("Qc2") && !is_drift("Qb8#"));
    assert_eq!(count(&tries(&game, 600, 30), &["Qc2"]), 0);
}
