//! `train-human` and `measure-human`, on generated games.

use std::path::Path;
use std::process::{Command, Output};

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use vezir::formats::pgn::PgnGame;
use vezir::{Game, Variant};

fn tools(folder: &Path, arguments: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_vezir-tools"));
    command
        .args(arguments.split(' '))
        .current_dir(folder)
        .output()
        .unwrap()
}

/// After a few random moves, the players always move the pawn or piece nearest to a1.
fn write_games(path: &Path) {
    let mut rng = StdRng::seed_from_u64(1);
    let mut text = String::new();
    for _ in 0..300 {
        let mut game = Game::default();
        while game.moves().len() < 16 && game.outcome().is_none() {
            let legal = game.legal_moves();
            let mv = match game.moves().len() {
                0..4 => legal.choose(&mut rng),
                _ => legal
                    .iter()
                    .min_by_key(|mv| (mv.from().file(), mv.to().file(), mv.to().rank())),
            };
            game.play(*mv.unwrap());
        }
        let mut record = PgnGame::of(&game, Variant::Standard);
        for tag in ["WhiteElo", "BlackElo"] {
            record.set_tag(tag, rng.random_range(1400..1600).to_string());
        }
        text += &format!("{record}\n");
    }
    std::fs::write(path, text).unwrap();
}

#[test]
fn a_run_learns_a_habit_resumes_to_the_same_model_and_refuses_another() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    write_games(&folder.join("games.pgn"));
    let train = "train-human games.pgn --out run --searched 4 --plain-epochs 8";
    assert!(tools(folder, train).status.success());
    let model = folder.join("run/human.model");
    let first = std::fs::read(&model).unwrap();

    let measure =
        "measure-human games.pgn --model run/human.model --ratings 1500 --judged 10 --depth 2";
    let measured: serde_json::Value =
        serde_json::from_slice(&tools(folder, measure).stdout).unwrap();
    assert!(
        measured["first_choices"].as_f64().unwrap() > 0.4,
        "{}",
        measured["first_choices"]
    );
    assert_eq!(measured["ratings"][0]["positions"], 10);

    std::fs::remove_file(&model).unwrap();
    let resumed = tools(folder, train);
    assert!(!String::from_utf8_lossy(&resumed.stdout).contains("step"));
    assert!(std::fs::read(&model).unwrap() == first);

    let other = tools(folder, &format!("{train} --seed 2"));
    assert!(String::from_utf8_lossy(&other.stderr).contains("--seed was 1, and is now 2"));
    assert!(std::fs::read(&model).unwrap() == first);
}

#[test]
fn games_without_ratings_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("games.pgn"), "1. e4 e5 *").unwrap();
    let refused = tools(folder.path(), "train-human games.pgn --out run");
    assert!(String::from_utf8_lossy(&refused.stderr).contains("WhiteElo and BlackElo"));
    assert!(!refused.status.success());
}
