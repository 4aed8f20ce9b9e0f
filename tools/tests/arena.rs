//! The match runner against engines that misbehave on purpose.
#![cfg(unix)]

use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::{Mutex, MutexGuard};

use serde_json::{Value, json};

/// Each side moves its knight out and back, so a game with no fault is drawn by repetition.
const DANCE: &str = "set -- g1f3 g8f6 f3g1 f6g8; shift $((plies % 4)); echo bestmove $1";

fn engine(folder: &Path, name: &str, on_go: &str) {
    let script = format!(
        "#!/bin/sh\necho $$ >> pids\nwhile read -r line; do case $line in\n\
         uci) echo id name {name}; echo uciok;;\nisready) echo readyok;;\n\
         position*) set -- $line; plies=$(($# > 8 ? $# - 9 : 0));;\ngo*) {on_go};;\nesac; done\n"
    );
    std::fs::write(folder.join(name), script).unwrap();
    std::fs::set_permissions(folder.join(name), std::fs::Permissions::from_mode(0o755)).unwrap();
}

/// A script that another thread is still writing cannot be started, so the tests take turns.
fn take_turn() -> (MutexGuard<'static, ()>, tempfile::TempDir) {
    static TURN: Mutex<()> = Mutex::new(());
    (
        TURN.lock().unwrap_or_else(|poisoned| poisoned.into_inner()),
        tempfile::tempdir().unwrap(),
    )
}

/// Up to 256 openings, which differ in the pawns that are missing.
fn book(folder: &Path, openings: u32) {
    let line = |missing: u32| {
        let pawns: String = (0..8)
            .map(|file| if missing >> file & 1 == 1 { '1' } else { 'P' })
            .collect();
        let pawns = (2..=8).rev().fold(pawns, |rank, run| {
            rank.replace(&"1".repeat(run), &run.to_string())
        });
        format!("rnbqkbnr/pppppppp/8/8/8/8/{pawns}/RNBQKBNR w KQkq -\n")
    };
    std::fs::write(
        folder.join("book.epd"),
        (0..openings).map(line).collect::<String>(),
    )
    .unwrap();
}

fn result(command: &mut Command, flags: &str) -> Value {
    serde_json::from_slice(&command.args(flags.split(' ')).output().unwrap().stdout).unwrap()
}

fn refusal(command: &mut Command, flags: &str) -> String {
    let output = command.args(flags.split(' ')).output().unwrap();
    assert!(!output.status.success());
    String::from_utf8(output.stderr).unwrap()
}

fn rounds(folder: &Path) -> Vec<String> {
    let games = std::fs::read_to_string(folder.join("games.pgn")).unwrap();
    let mut rounds: Vec<_> = games
        .lines()
        .filter(|line| line.starts_with("[Round"))
        .map(String::from)
        .collect();
    rounds.sort();
    rounds
}

fn arena(folder: &Path, on_go: &str) -> Command {
    engine(folder, "first", on_go);
    engine(folder, "second", DANCE);
    let mut command = Command::new(env!("CARGO_BIN_EXE_vezir-tools"));
    let arguments = "match ./first ./second --json --openings book.epd --pgn games.pgn --concurrency 2 --second-limit nodes=1";
    command.current_dir(folder).args(arguments.split(' '));
    command
}

fn assert_no_engine_is_left(folder: &Path) {
    for pid in std::fs::read_to_string(folder.join("pids"))
        .unwrap()
        .lines()
    {
        assert!(
            !Command::new("sh")
                .args(["-c", &format!("kill -0 {pid}")])
                .output()
                .unwrap()
                .status
                .success()
        );
    }
}

#[test]
fn faults_and_nodes_are_counted_by_engine() {
    let (_turn, folder) = take_turn();
    book(folder.path(), 1);
    for (on_go, extra, fault, losses) in [
        ("exit", "--limit nodes=1", "crashes", 2),
        ("sleep 600", "--limit movetime=1 --stall 2", "stalls", 2),
        ("echo bestmove a1a8", "--limit nodes=1", "illegal moves", 2),
        (
            &format!("sleep 0.1; {DANCE}"),
            "--limit 0.01",
            "lost flags",
            2,
        ),
        (
            &format!("[ $plies -lt 2 ] && echo info pv a1a8; {DANCE}"),
            "--limit nodes=1",
            "bad PVs",
            0,
        ),
    ] {
        let output = arena(folder.path(), on_go)
            .args(extra.split(' '))
            .args(["--games", "2"])
            .output()
            .unwrap();
        let result: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(
            [
                &result["faults"][0][fault],
                &result["faults"][1][fault],
                &result["losses"]
            ],
            [&json!(2), &json!(0), &json!(losses)]
        );
        assert_no_engine_is_left(folder.path());
    }

    // Only a search's last count matters.
    let counting = format!(
        "echo info nodes 1 time 1; echo info time 20 nodes 700; echo info depth 2; {DANCE}"
    );
    let output = arena(folder.path(), &counting)
        .args(["--limit", "nodes=1", "--games", "2"])
        .output()
        .unwrap();
    assert_eq!(
        serde_json::from_slice::<Value>(&output.stdout).unwrap()["speeds"],
        json!([35_000, null])
    );
}

#[test]
fn a_flag_that_falls_against_a_side_that_cannot_mate_is_a_draw() {
    let (_turn, folder) = take_turn();
    for (fen, draws) in [
        ("4k3/8/8/8/8/8/q7/5KB1 b - -", 1),
        ("4k3/8/8/8/8/8/q7/5KR1 b - -", 0),
    ] {
        for (on_go, fault) in [
            ("sleep 0.1; echo bestmove a2a3", "lost flags"),
            ("sleep 600", "stalls"),
        ] {
            std::fs::write(folder.path().join("book.epd"), fen).unwrap();
            // The first engine is late as Black. In the other game, the second plays an illegal move.
            let result = result(
                &mut arena(folder.path(), on_go),
                "--limit 0.01 --stall 2 --games 2",
            );
            assert_eq!(
                [&result["faults"][0][fault], &result["draws"]],
                [1, draws],
                "{fen}"
            );
        }
    }
}

#[test]
fn a_repeated_game_is_no_evidence() {
    let (_turn, folder) = take_turn();
    book(folder.path(), 3);
    // Counted again and again, these six losses would soon fail the test.
    let result = result(
        &mut arena(folder.path(), "echo bestmove a1a8"),
        "--limit nodes=1 --sprt 0 10",
    );
    assert_eq!(
        [&result["losses"], &result["pairs"], &result["sprt"]],
        [&json!(6), &json!([3, 0, 0, 0, 0]), &json!(null)]
    );
    assert!(result["repeats"].as_u64().unwrap() >= 40);
    assert_eq!(rounds(folder.path()).len(), 6);
}

#[test]
fn no_output_goes_into_an_input() {
    let (_turn, folder) = take_turn();
    book(folder.path(), 1);
    let games = folder.path().join("games.pgn");
    let book = folder.path().join("book.epd");
    let before = std::fs::read(&book).unwrap();
    let refusal = |flags| refusal(&mut arena(folder.path(), DANCE), flags);
    assert!(refusal("--state second").contains("it is the input ./second"));
    assert!(refusal("--state games.pgn").contains("it is the input games.pgn"));
    assert!(refusal("--option EvalFile=games.pgn").contains("it is the input games.pgn"));
    std::fs::remove_file(&games).unwrap();
    std::fs::hard_link(&book, &games).unwrap();
    assert!(refusal("--games 2").contains("cannot write games.pgn: it is the input book.epd"));
    assert_eq!(std::fs::read(&book).unwrap(), before);
}

#[test]
fn an_interrupted_match_keeps_its_games_and_goes_on_from_its_state() {
    let (_turn, folder) = take_turn();
    book(folder.path(), 80);
    // From some time after the hundredth game the first engine waits, so the match cannot end first.
    let waiting =
        format!("[ -e resumed ] || [ $(grep -c Round games.pgn) -lt 110 ] || sleep 600; {DANCE}");
    let flags = "--limit nodes=1 --state state.json --games 160";
    let mut command = arena(folder.path(), &waiting);
    let mut child = command
        .args(flags.split(' '))
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut progress = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(progress.next().unwrap().unwrap().starts_with("100 games"));
    Command::new("sh")
        .args(["-c", &format!("kill -INT {}", child.id())])
        .status()
        .unwrap();
    let so_far: Value = serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap();
    let kept = rounds(folder.path()).len();
    assert!(
        (100..160).contains(&kept)
            && so_far["draws"] == kept
            && so_far["faults"][0]["crashes"] == 0
    );
    assert_no_engine_is_left(folder.path());

    let other_seed = refusal(
        &mut arena(folder.path(), &waiting),
        &format!("{flags} --seed 2"),
    );
    assert!(other_seed.contains("state.json belongs to another match: --seed was 1, and is now 2"));
    assert!(refusal(&mut arena(folder.path(), DANCE), flags).contains("the first engine was"));
    assert!(
        refusal(&mut arena(folder.path(), DANCE), "--state pids")
            .contains("not the state of a match")
    );

    std::fs::write(folder.path().join("resumed"), "").unwrap();
    for _ in 0..2 {
        let result = result(&mut arena(folder.path(), &waiting), flags);
        assert_eq!(
            [&result["pairs"], &result["repeats"]],
            [&json!([0, 0, 80, 0, 0]), &json!(0)]
        );
    }
    let rounds = rounds(folder.path());
    assert!(rounds.len() == 160 && rounds.windows(2).all(|pair| pair[0] != pair[1]));
}
