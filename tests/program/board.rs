use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::Path;

use serde_json::{Value, json};

use super::{Process, run};

struct Server {
    _process: Process,
    host: String,
}

impl Server {
    fn start(games: &Path) -> Self {
        let process =
            Process::start(&["play", "--port", "0", "--no-open", "--games", games.to_str().unwrap()]);
        let host = process.until("The board")[0].split('/').nth(2).unwrap().into();
        Self { _process: process, host }
    }

    /// The status and the body.
    fn raw(&self, head: &str, body: &str) -> (u16, String) {
        let (mut stream, mut reply) = (TcpStream::connect(&self.host).unwrap(), String::new());
        stream.write_all(format!("{head}\r\nConnection: close\r\n\r\n{body}").as_bytes()).unwrap();
        stream.read_to_string(&mut reply).unwrap();
        (reply[9..12].parse().unwrap(), reply.split_once("\r\n\r\n").unwrap().1.into())
    }

    fn get(&self, path: &str) -> Value {
        serde_json::from_str(&self.raw(&format!("GET {path} HTTP/1.1\r\nHost: {}", self.host), "").1).unwrap()
    }

    fn post(&self, body: &str) -> (u16, String) {
        self.raw(
            &format!("POST /api/action HTTP/1.1\r\nHost: {}\r\nContent-Length: {}", self.host, body.len()),
            body,
        )
    }

    fn act(&self, mut request: Value) -> Value {
        request
            .as_object_mut()
            .unwrap()
            .entry("revision")
            .or_insert(self.get("/api/state")["revision"].take());
        serde_json::from_str(&self.post(&request.to_string()).1).unwrap()
    }

    fn play(&self, moves: &str) {
        for text in moves.split(' ') {
            assert_eq!(self.act(json!({ "action": "type", "text": text }))["refusal"], Value::Null);
        }
    }
}

#[test]
fn strangers_and_oversized_requests_are_turned_away() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path());
    let (host, port) = (&server.host, server.host.split(':').nth(1).unwrap());
    for (headers, status) in [
        (format!("Host: localhost:{port}\r\nOrigin: http://{host}"), 200),
        (format!("Host: other.example:{port}"), 403),
        (format!("Host: {host}\r\nOrigin: http://other.example"), 403),
        (format!("Host: {host}\r\nOrigin: http://localhost:1"), 403),
        (format!("Host: {host}\r\nOrigin: null"), 403),
        (format!("Host: {host}\r\nContent-Length: 999999999999"), 413),
    ] {
        assert_eq!(server.raw(&format!("GET / HTTP/1.1\r\n{headers}"), "").0, status, "{headers}");
    }
    assert_eq!(server.raw(&format!("GET /../Cargo.toml HTTP/1.1\r\nHost: {host}"), "").0, 404);
    assert_eq!(server.post(&"[".repeat(5000)).0, 400);
}

#[test]
fn a_port_or_a_folder_in_use_is_explained() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path());
    for (port, cause) in
        [(server.host.split(':').nth(1).unwrap(), "is in use"), ("0", "another `vezir play` is using")]
    {
        let run = run(&["play", "--no-open", "--port", port, "--games", folder.path().to_str().unwrap()], "");
        assert!(run.code == Some(1) && run.errors.contains(cause), "{}", run.errors);
    }
}

#[test]
fn a_game_survives_a_killed_program_and_a_stale_tab() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path());
    let old =
        server.act(json!({ "action": "new", "clock": [600, 5], "chess960": 0 }))["state"]["revision"].take();
    server.play("e4 e5 f4");
    assert_eq!(server.act(json!({ "action": "take-back", "revision": old }))["refusal"]["reason"], "stale");
    let before = server.get("/api/state");
    drop(server);

    let after = Server::start(folder.path()).get("/api/state");
    assert_eq!((&after["plies"], &after["clock"]["running"]), (&before["plies"], &json!("black")));
    assert!(
        after["clock"]["white"].as_u64().unwrap().abs_diff(before["clock"]["white"].as_u64().unwrap()) < 100
    );
}

#[test]
fn earlier_games_can_be_reopened_and_a_damaged_one_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path());
    server.act(json!({ "action": "new" }));
    server.play("d4");
    server.act(json!({ "action": "import", "pgn": "[White \"Tal\"] 1. e4 {ah} *" }));
    assert_eq!(server.get("/api/games").as_array().unwrap().len(), 2);
    assert_eq!(server.act(json!({ "action": "open", "game": 1 }))["state"]["over"], false);
    drop(server);

    let path = folder.path().join("game-00001.pgn");
    std::fs::write(&path, "1. e5").unwrap();
    let server = Server::start(folder.path());
    assert!(server.get("/api/state")["storageProblem"].as_str().unwrap().contains("game-00001.pgn"));
    server.play("e4");
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "1. e5");
}
