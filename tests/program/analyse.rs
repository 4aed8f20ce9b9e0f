use serde_json::{Value, json};

use super::run;

const GAME: &str = "[White \"A \\\"B\\\"\"]\n\n1. e4 {best by test [%eval 9.9]} e5 (1... c5 $5) 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0\n\n";

fn analyse(input: &str, extra: &[&str]) -> super::Run {
    run(&[&["analyse", "--depth", "6"], extra].concat(), input)
}

#[test]
fn a_game_keeps_what_it_had_and_gains_marks_and_a_second_pass_adds_nothing() {
    let once = analyse(GAME, &[]);
    let flat = once.out.replace('\n', " ");
    for part in [
        "[White \"A \\\"B\\\"\"]",
        "[BlackAccuracy \"",
        "{best by test}",
        "( 1... c5 $5 )",
        "Nf6 $4 {[%eval #1]} {Blunder. ",
        "( 3... ",
        "Qxf7# 1-0",
    ] {
        assert!(flat.contains(part), "{part} in {flat}");
    }
    assert!(once.code == Some(0) && !flat.contains("9.9"));
    assert_eq!(analyse(&once.out, &[]).out, once.out);
}

#[test]
fn a_broken_game_is_reported_and_the_others_are_analysed() {
    let run = analyse(&format!("{GAME}1. e4 e5\n2. Ke3 *\n\n{GAME}"), &["--json"]);
    assert!(
        run.code == Some(1) && run.errors.contains("game 2, line 6: move 2. illegal move 'Ke3'"),
        "{}",
        run.errors
    );
    let games: Vec<Value> = run.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(
        (games.len(), &games[1]["moves"][5]["mark"], &games[1]["moves"][5]["score"]),
        (2, &json!("blunder"), &json!({ "mate": 1 }))
    );
    assert!(games[0]["accuracy"]["white"].as_f64() > games[0]["accuracy"]["black"].as_f64());
}

#[test]
fn a_suite_counts_what_is_solved() {
    let mate = "k7/8/1K6/8/8/8/8/7R w - -";
    let run = analyse(
        &format!(
            "{mate} bm Rh8#; id \"a; b\";\n\n{mate} am Rh8;\r\n{mate} DM 1;\n{mate} bm #2;\n{mate}\n{mate} bm Qa1;"
        ),
        &[],
    );
    assert!(
        run.out.starts_with("a; b         solved  mate 1    Rh8#\nline 3       missed")
            && run.out.ends_with("solved 3 of 4\n"),
        "{}",
        run.out
    );
    assert!(run.code == Some(1) && run.errors.contains("line 7: bm: illegal move 'Qa1'"));
}

#[test]
fn a_file_with_no_chess_in_it_is_an_error() {
    for input in ["", "Dear diary,\nnothing today."] {
        let run = analyse(input, &[]);
        assert!(run.code == Some(1) && run.errors.contains("no game"));
    }
}
