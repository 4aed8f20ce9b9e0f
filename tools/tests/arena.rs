//! The match runner against engines that misbehave on purpose.
#![cfg(unix)]

use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Command, Stdio};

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

fn arena(folder: &Path, on_go: &str) -> Command {
    engine(folder, "first", on_go);
    engine(folder, "second", DANCE);
    std::fs::write(folder.join("book.epd"), "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -").unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_vezir-tools"));
    let arguments = "match ./first ./second --json --openings book.epd --pgn games.pgn --concurrency 2 --second-limit nodes=1";
    command.current_dir(folder).args(arguments.split(' '));
    command
}

fn assert_no_engine_is_left(folder: &Path) {
    for pid in std::fs::read_to_string(folder.join("pids")).unwrap().lines() {
        assert!(
            !Command::new("sh").args(["-c", &format!("kill -0 {pid}")]).output().unwrap().status.success()
        );
    }
}

// One test, since a script that another thread is still writing cannot be started.
#[test]
fn faults_and_nodes_are_counted_by_engine_and_an_interrupted_match_keeps_its_games() {
    let folder = tempfile::tempdir().unwrap();
    for (on_go, extra, fault, losses) in [
        ("exit", "--limit nodes=1", "crashes", 2),
        ("sleep 600", "--limit movetime=1 --stall 2", "stalls", 2),
        ("echo bestmove a1a8", "--limit nodes=1", "illegal moves", 2),
        (&format!("sleep 0.1; {DANCE}"), "--limit 0.01", "lost flags", 2),
        (&format!("[ $plies -lt 2 ] && echo info pv a1a8; {DANCE}"), "--limit nodes=1", "bad PVs", 0),
    ] {
        let output =
            arena(folder.path(), on_go).args(extra.split(' ')).args(["--games", "2"]).output().unwrap();
        let result: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(
            [&result["faults"][0][fault], &result["faults"][1][fault], &result["losses"]],
            [&json!(2), &json!(0), &json!(losses)]
        );
        assert_no_engine_is_left(folder.path());
    }

    // Only a search's last count matters.
    let counting =
        format!("echo info nodes 1 time 1; echo info time 20 nodes 700; echo info depth 2; {DANCE}");
    let output =
        arena(folder.path(), &counting).args(["--limit", "nodes=1", "--games", "2"]).output().unwrap();
    assert_eq!(serde_json::from_slice::<Value>(&output.stdout).unwrap()["speeds"], json!([35_000, null]));

    std::fs::remove_file(folder.path().join("games.pgn")).unwrap();
    let mut command = arena(folder.path(), DANCE);
    let mut child = command
        .args(["--limit", "nodes=1", "--games", "9999999"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut progress = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(progress.next().unwrap().unwrap().starts_with("100 games"));
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    let result: Value = serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap();
    let kept = std::fs::read_to_string(folder.path().join("games.pgn"))
        .unwrap()
        .matches("[Result \"1/2-1/2\"]")
        .count();
    assert!(kept >= 100 && result["draws"] == kept && result["faults"][0]["crashes"] == 0);
    assert_no_engine_is_left(folder.path());
}
