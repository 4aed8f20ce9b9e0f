use std::fs;
use std::io::Write;
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::{PATIENCE, Process, run};

struct RunningBoard {
    #[cfg_attr(
        not(unix),
        expect(dead_code, reason = "only held, where there are no signals to send")
    )]
    process: Process,
    host: String,
    key: String,
}

struct Received {
    status: u16,
    head: String,
    body: String,
}

impl RunningBoard {
    fn start(games: &Path) -> Self {
        let process = Process::start(&[
            "play",
            "--port",
            "0",
            "--no-open",
            "--games",
            games.to_str().unwrap(),
        ]);
        let address = process.until("The board").remove(0);
        let (host, key) = address
            .split_once("http://")
            .unwrap()
            .1
            .split_once("/?key=")
            .unwrap();
        Self {
            process,
            host: host.into(),
            key: key.into(),
        }
    }

    /// Sends a request, and leaves the reply unread.
    fn send(&self, head: &str, body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream
            .write_all(format!("{head}\r\nConnection: close\r\n\r\n{body}").as_bytes())
            .unwrap();
        stream
    }

    fn raw(&self, head: &str, body: &str) -> Received {
        let reply = std::io::read_to_string(self.send(head, body)).unwrap();
        let (head, body) = reply.split_once("\r\n\r\n").unwrap();
        Received {
            status: head[9..12].parse().unwrap(),
            head: head.into(),
            body: body.into(),
        }
    }

    /// The head of a request such as `GET /`, with the key.
    fn head(&self, request: &str) -> String {
        format!(
            "{request} HTTP/1.1\r\nHost: {}\r\nAuthorization: Bearer {}",
            self.host, self.key
        )
    }

    fn ask(&self, request: &str) -> Received {
        self.raw(&self.head(request), "")
    }

    fn get(&self, path: &str) -> Value {
        serde_json::from_str(&self.ask(&format!("GET {path}")).body).unwrap()
    }

    fn post(&self, body: &str) -> Received {
        self.raw(
            &format!(
                "{}\r\nContent-Length: {}",
                self.head("POST /api/action"),
                body.len()
            ),
            body,
        )
    }

    /// Follows the state until `is_reached`.
    fn until(&self, is_reached: impl Fn(&Value) -> bool) -> Value {
        let mut state = self.get("/api/state");
        let start = Instant::now();
        while !is_reached(&state) {
            assert!(start.elapsed() < PATIENCE, "{state}");
            state = self.get(&format!("/api/state?after={}", state["version"]));
        }
        state
    }

    fn act(&self, mut request: Value) -> Value {
        request
            .as_object_mut()
            .unwrap()
            .entry("revision")
            .or_insert(self.get("/api/state")["revision"].take());
        serde_json::from_str(&self.post(&request.to_string()).body).unwrap()
    }

    fn play(&self, moves: &str) {
        for text in moves.split(' ') {
            assert_eq!(
                self.act(json!({ "action": "type", "text": text }))["refusal"],
                Value::Null
            );
        }
    }
}

fn game_file(folder: &Path, number: u32) -> PathBuf {
    folder.join(format!("game-{number:05}.pgn"))
}

fn game_text(folder: &Path, number: u32) -> String {
    fs::read_to_string(game_file(folder, number)).unwrap()
}

#[test]
fn strangers_and_oversized_requests_are_turned_away() {
    let folder = tempfile::tempdir().unwrap();
    let server = RunningBoard::start(folder.path());
    let host = &server.host;
    let port = server.host.split(':').nth(1).unwrap();
    for (headers, status) in [
        (
            format!("Host: localhost:{port}\r\nOrigin: http://{host}"),
            200,
        ),
        (format!("Host: other.example:{port}"), 403),
        (format!("Host: {host}\r\nOrigin: http://other.example"), 403),
        (format!("Host: {host}\r\nOrigin: http://localhost:1"), 403),
        (format!("Host: {host}\r\nOrigin: null"), 403),
        (format!("Host: {host}\r\nContent-Length: 999999999999"), 413),
    ] {
        assert_eq!(
            server
                .raw(&format!("GET / HTTP/1.1\r\n{headers}"), "")
                .status,
            status,
            "{headers}"
        );
    }
    assert_eq!(
        server
            .raw(&format!("GET /../Cargo.toml HTTP/1.1\r\nHost: {host}"), "")
            .status,
        404
    );
    assert_eq!(server.post(&"[".repeat(5000)).status, 400);
}

#[test]
fn a_port_or_a_folder_in_use_is_explained() {
    let folder = tempfile::tempdir().unwrap();
    let server = RunningBoard::start(folder.path());
    for (port, cause) in [
        (server.host.split(':').nth(1).unwrap(), "is in use"),
        ("0", "another `vezir play` is using"),
    ] {
        let run = run(
            &[
                "play",
                "--no-open",
                "--port",
                port,
                "--games",
                folder.path().to_str().unwrap(),
            ],
            "",
        );
        assert!(
            run.code == Some(1) && run.errors.contains(cause),
            "{}",
            run.errors
        );
    }
}

#[test]
fn a_game_survives_a_killed_program_and_a_stale_tab() {
    let folder = tempfile::tempdir().unwrap();
    let server = RunningBoard::start(folder.path());
    let old =
        server.act(json!({ "action": "new", "clock": [600, 5], "chess960": 0 }))["state"]["revision"].take();
    server.play("e4 e5 f4");
    assert_eq!(
        server.act(json!({ "action": "take-back", "revision": old }))["refusal"]["reason"],
        "stale"
    );
    let before = server.get("/api/state");
    drop(server);

    let after = RunningBoard::start(folder.path()).get("/api/state");
    assert_eq!(
        (&after["plies"], &after["clock"]["running"]),
        (&before["plies"], &Value::Null)
    );
    assert!(
        after["clock"]["white"]
            .as_u64()
            .unwrap()
            .abs_diff(before["clock"]["white"].as_u64().unwrap())
            < 100
    );
}

#[test]
fn earlier_games_can_be_reopened_and_a_damaged_one_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let server = RunningBoard::start(folder.path());
    server.act(json!({ "action": "new" }));
    server.play("d4");
    server.act(json!({ "action": "import", "pgn": "[White \"Tal\"] 1. e4 {ah} *" }));
    assert_eq!(server.get("/api/games").as_array().unwrap().len(), 2);
    assert_eq!(
        server.act(json!({ "action": "open", "game": 1 }))["state"]["over"],
        false
    );
    drop(server);

    let path = folder.path().join("game-00001.pgn");
    fs::write(&path, "1. e5").unwrap();
    let server = RunningBoard::start(folder.path());
    assert!(
        server.get("/api/state")["storageProblem"]
            .as_str()
            .unwrap()
            .contains("game-00001.pgn")
    );
    assert!(
        server.get("/api/games")[1]["detail"]
            .to_string()
            .contains("e5")
    );
    server.play("e4");
    assert_eq!(fs::read_to_string(&path).unwrap(), "1. e5");
}

#[test]
fn a_finished_game_and_a_set_up_stay_when_play_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    let games = folder.path();
    let server = RunningBoard::start(folder.path());
    server.act(json!({ "action": "new", "fen": "4k3/8/8/8/8/8/8/R3K3 w - - 0 1" }));
    server.act(json!({ "action": "new" }));
    server.act(json!({ "action": "new" }));
    server.play("f3 e5 g4 Qh4");
    let finished = game_text(games, 2);
    server.act(json!({ "action": "take-back" }));
    server.play("d5 a3");
    server.act(json!({ "action": "take-back" }));
    assert!(game_text(games, 1).contains("R3K3") && finished.contains("Qh4# 0-1"));
    assert_eq!(game_text(games, 2), finished);
    assert!(game_text(games, 3).ends_with("2. g4 d5 *\n") && !game_file(games, 4).exists());
}

#[test]
fn nothing_that_was_added_in_an_editor_is_lost() {
    let folder = tempfile::tempdir().unwrap();
    let games = folder.path();
    let server = RunningBoard::start(folder.path());
    server.act(json!({ "action": "new" }));
    server.play("e4");
    let named = game_text(games, 1)
        .replace("White \"?", "White \"Ayşe")
        .replace("e4", "e4 {mine} (1. d4)");
    let edited = format!("{named}\n1. c4 ; a second game\n*\n");
    fs::write(game_file(games, 1), &edited).unwrap();

    // First with the game still on the board, then after opening it again.
    server.play("e5");
    server.act(json!({ "action": "open", "game": 1 }));
    assert!(!game_file(games, 3).exists());
    server.play("c5");
    assert_eq!(game_text(games, 1), edited);
    assert!(game_text(games, 2).contains("1. e4 e5"));
    let continued = game_text(games, 3);
    assert!(
        ["Ayşe", "{mine}", "1. d4", "c5"]
            .iter()
            .all(|part| continued.contains(part)),
        "{continued}"
    );
}

#[test]
fn a_failed_save_is_tried_again_even_after_a_new_game() {
    let folder = tempfile::tempdir().unwrap();
    let games = folder.path();
    let server = RunningBoard::start(folder.path());
    server.act(json!({ "action": "new" }));
    // A folder in the file's place stops even the superuser.
    fs::remove_file(game_file(games, 1)).unwrap();
    fs::create_dir(game_file(games, 1)).unwrap();
    server.play("e4 e5");
    let state = server.act(json!({ "action": "new" }))["state"].take();
    assert!(
        state["storageProblem"]
            .as_str()
            .unwrap()
            .contains("game-00001.pgn")
    );
    assert_eq!(server.get("/api/games")[1]["plies"], 2);

    fs::remove_dir(game_file(games, 1)).unwrap();
    server.until(|state| state["storageProblem"].is_null());
    assert!(game_text(games, 1).contains("1. e4 e5"));
}

#[test]
fn what_a_killed_save_left_is_cleared_away_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        (".game-00001.pgn.aB3xYz", "[Ev", false),
        (".access-key.aB3xYz", "", false),
        (".tmpaB3xYz", "[Event", true),
        (".tmpzYx3Ba", "", true),
        (".notes.pgn.aB3xYz", "", true),
        (".game-00001.pgn.swp", "[Event", true),
    ];
    files
        .iter()
        .for_each(|(name, text, _)| fs::write(folder.path().join(name), text).unwrap());
    let _server = RunningBoard::start(folder.path());
    files.iter().for_each(|&(name, _, stays)| {
        assert_eq!(folder.path().join(name).exists(), stays, "{name}")
    });
}

/// Lets a side's clock run for longer than the file's tenth of a second, and returns what it shows.
fn let_time_pass(server: &RunningBoard, side: &str) -> u64 {
    let read = || server.get("/api/state")["clock"][side].as_u64().unwrap();
    let before = read();
    std::thread::sleep(Duration::from_millis(250));
    let left = read();
    assert!(left < before - 200, "the clock runs");
    left
}

#[test]
fn reopening_a_game_gives_no_time_back_and_its_clock_waits() {
    let folder = tempfile::tempdir().unwrap();
    let server = RunningBoard::start(folder.path());
    server.act(json!({ "action": "new", "clock": [6000, 0] }));
    server.play("e4");
    let left = let_time_pass(&server, "black");
    server.act(json!({ "action": "new" }));
    let clock = server.act(json!({ "action": "open", "game": 1 }))["state"]["clock"].take();
    assert!(
        clock["black"].as_u64().unwrap() <= left && clock["running"].is_null(),
        "{clock}"
    );
    server.play("e5");
    assert_eq!(server.get("/api/state")["clock"]["running"], "white");
}

#[cfg(unix)]
fn signal(server: &RunningBoard, name: &str) {
    let command = format!("kill -{name} {}", server.process.child.id());
    let shell = std::process::Command::new("sh")
        .args(["-c", &command])
        .status();
    assert!(shell.unwrap().success());
}

#[cfg(unix)]
#[test]
fn a_suspended_program_stops_the_clocks() {
    let folder = tempfile::tempdir().unwrap();
    let server = RunningBoard::start(folder.path());
    server.act(json!({ "action": "new", "clock": [2, 0] }));
    let before = server.act(json!({ "action": "type", "text": "e4" }))["state"].take();
    signal(&server, "STOP");
    // Longer than Black has.
    std::thread::sleep(Duration::from_millis(2100));
    signal(&server, "CONT");
    let after = server.get("/api/state");
    assert_eq!(after["over"], false);
    assert_eq!(after["clock"]["waits"], true);
    let answer =
        server.act(json!({ "action": "type", "text": "e5", "revision": before["revision"] }));
    assert_eq!(answer["state"]["clock"]["running"], "white");
}

#[cfg(unix)]
#[test]
fn ctrl_c_saves_the_clocks() {
    let folder = tempfile::tempdir().unwrap();
    let mut server = RunningBoard::start(folder.path());
    server.act(json!({ "action": "new", "clock": [6000, 0] }));
    server.play("e4");
    let left = let_time_pass(&server, "black");
    signal(&server, "INT");
    assert!(server.process.child.wait().unwrap().success());
    assert!(
        RunningBoard::start(folder.path()).get("/api/state")["clock"]["black"]
            .as_u64()
            .unwrap()
            <= left
    );
}

#[test]
fn the_routes_need_the_key_and_it_lasts() {
    let folder = tempfile::tempdir().unwrap();
    let server = RunningBoard::start(folder.path());
    let host = &server.host;
    let key = server.key.clone();
    let status = |request: &str| {
        server
            .raw(&format!("{request} HTTP/1.1\r\nHost: {host}"), "")
            .status
    };
    for request in [
        "GET /api/state",
        "GET /api/games",
        "GET /api/game.pgn",
        "POST /api/action",
    ] {
        for query in [
            "",
            "?key=",
            &format!("?key={}", &key[1..]),
            &format!("?key={}", "0".repeat(32)),
        ] {
            assert_eq!(
                status(&format!("{request}{query}")),
                401,
                "{request}{query}"
            );
        }
    }
    assert_eq!(
        [
            status("GET /"),
            status(&format!("GET /api/state?after=0&key={key}"))
        ],
        [200, 200]
    );
    server.act(json!({ "action": "new" }));
    #[cfg(unix)]
    for name in ["access-key", "game-00001.pgn"] {
        let mode =
            std::os::unix::fs::MetadataExt::mode(&fs::metadata(folder.path().join(name)).unwrap());
        assert_eq!(mode & 0o077, 0, "{name}");
    }
    drop(server);
    assert_eq!(RunningBoard::start(folder.path()).key, key);
}

#[cfg(unix)]
#[test]
fn a_linked_key_stays_a_link_and_private() {
    use std::os::unix::fs::{MetadataExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let elsewhere = tempfile::tempdir().unwrap();
    let link = folder.path().join("access-key");
    let target = elsewhere.path().join("key");
    symlink(&target, &link).unwrap();
    // The first start makes the key, and the second replaces one that is damaged.
    for _ in 0..2 {
        let server = RunningBoard::start(folder.path());
        assert!(link.is_symlink());
        assert_eq!(fs::read_to_string(&target).unwrap(), server.key);
        assert_eq!(target.metadata().unwrap().mode() & 0o777, 0o600);
        fs::write(&target, "damaged").unwrap();
    }
}

#[test]
fn methods_are_answered_as_http_has_it_and_an_endless_body_times_out() {
    let folder = tempfile::tempdir().unwrap();
    let server = RunningBoard::start(folder.path());
    let Received { status, body, .. } = server.ask("HEAD /api/state");
    assert_eq!((status, body.as_str()), (200, ""));
    for (request, allowed) in [
        ("GET /api/action", "POST"),
        ("PUT /api/state", "GET, HEAD"),
        ("POST /", "GET, HEAD"),
    ] {
        let reply = server.ask(request);
        assert!(
            reply.status == 405 && reply.head.contains(&format!("allow: {allowed}\r")),
            "{}",
            reply.head
        );
    }
    assert_eq!(
        server
            .raw(
                &format!("{}\r\nContent-Length: 9", server.head("POST /api/action")),
                "{"
            )
            .status,
        408
    );
}

#[test]
fn abandoned_waits_hold_up_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let server = RunningBoard::start(folder.path());
    let version = server.get("/api/state")["version"].take();
    let wait = server.head(&format!("GET /api/state?after={version}"));
    let first = server.send(&wait, "");
    for _ in 0..11 {
        // The reply shows that the server has taken in those before it.
        let batch: Vec<TcpStream> = (0..50).map(|_| server.send(&wait, "")).collect();
        server.get("/api/state");
        drop(batch);
    }
    // Had the move been held up until the waits ran out, the first of them would not show it.
    server.play("e4");
    assert!(
        std::io::read_to_string(first)
            .unwrap()
            .contains("\"san\":\"e4\"")
    );
}

#[test]
fn a_paste_takes_what_it_can_once_and_games_are_paged_and_deleted() {
    let folder = tempfile::tempdir().unwrap();
    let games = folder.path();
    let server = RunningBoard::start(folder.path());
    let tags: String = (0..256)
        .map(|number| format!("[Tag{number} \"x\"]\n"))
        .collect();
    let pgn =
        format!("[White \"Tal, M.\"]\n\n1. e4 *\n\n[White \"B\"]\n\n1. e5 *\n\n{tags}\n1. d4 *");
    for _ in 0..2 {
        let pasted = server.act(json!({ "action": "import", "pgn": pgn }))["pasted"].take();
        assert_eq!(pasted["taken"], 2);
        assert_eq!(
            pasted["notes"][0]["detail"],
            "game 2 is left out: line 7: move 1. illegal move 'e5'"
        );
        assert_eq!(server.get("/api/games").as_array().unwrap().len(), 2);
    }
    assert!(
        server
            .ask("GET /api/game.pgn")
            .head
            .contains("vezir-2-Tal-M.pgn")
    );
    assert_eq!(
        server.act(json!({ "action": "open", "game": 1 }))["state"]["plies"][1]["move"]["san"],
        "d4"
    );

    (3..=103).for_each(|number| fs::write(game_file(games, number), "1. c4 *").unwrap());
    assert_eq!(server.get("/api/games")[99]["game"], 4);
    server.act(json!({ "action": "delete", "game": 1 }));
    let older = server.get("/api/games?before=4");
    assert_eq!(
        older
            .as_array()
            .unwrap()
            .iter()
            .map(|game| &game["game"])
            .collect::<Vec<_>>(),
        [3, 2]
    );
    assert!(!game_file(games, 1).exists() && !game_file(games, 104).exists());
}

#[test]
fn a_review_is_kept_while_the_moves_are_the_same() {
    let folder = tempfile::tempdir().unwrap();
    let games = folder.path();
    let server = RunningBoard::start(folder.path());
    let pgn = "[FEN \"r5k1/5ppp/8/8/8/8/5PPP/1R4K1 w - - 0 1\"]\n\n1. Rb7 *";
    server.act(json!({ "action": "import", "pgn": pgn }));
    let file = game_text(games, 1);
    server.act(json!({ "action": "review" }));
    let verdict =
        server.until(|state| state["review"]["moves"].is_array())["review"]["moves"][0].take();
    assert_eq!(
        (&verdict["mark"], &verdict["consequence"]["key"]),
        (&json!("blunder"), &json!("allows-mate"))
    );
    assert_eq!(game_text(games, 1), file);
    drop(server);

    let server = RunningBoard::start(games);
    assert_eq!(server.get("/api/state")["review"]["moves"][0], verdict);
    fs::write(game_file(games, 1), file.replace("Rb7", "h3")).unwrap();
    assert_eq!(
        server.act(json!({ "action": "open", "game": 1 }))["state"]["review"],
        Value::Null
    );
}

#[test]
fn a_review_of_format_1_opens_whole() {
    let folder = tempfile::tempdir().unwrap();
    let games = folder.path();
    let review = include_str!("../../src/play/format-1/reviewed.review.json");
    let game = include_str!("../../src/play/format-1/reviewed.pgn");
    fs::write(game_file(games, 1), game).unwrap();
    fs::write(games.join("game-00001.review.json"), review).unwrap();
    let server = RunningBoard::start(games);
    let mut shown = server.act(json!({ "action": "open", "game": 1 }))["state"]["review"].take();
    // A loss of material has since gained two fields.
    for verdict in shown["moves"].as_array_mut().unwrap() {
        if let Some(consequence) = verdict["consequence"].as_object_mut() {
            consequence.retain(|_, value| *value != json!([]));
        }
    }
    let saved: Value = serde_json::from_str(review).unwrap();
    assert_eq!(saved["format"], 1);
    assert_eq!(shown, saved["review"]);
}

#[test]
fn a_download_pasted_back_is_not_saved_twice_and_its_comments_are_joined() {
    let folder = tempfile::tempdir().unwrap();
    let games = folder.path();
    let server = RunningBoard::start(games);
    server.act(json!({ "action": "new", "clock": [6000, 0] }));
    server.play("e4");
    let edited = game_text(games, 1).replace("]}", "]} {mine}");
    fs::write(game_file(games, 1), edited).unwrap();
    drop(server);

    let server = RunningBoard::start(games);
    server.play("e5");
    let download = server.ask("GET /api/game.pgn").body;
    assert!(download.contains("] mine}"), "{download}");
    let_time_pass(&server, "white");
    let state = server.act(json!({ "action": "import", "pgn": download }))["state"].take();
    assert_eq!(state["over"], false);
    assert!(!game_file(games, 2).exists());
}
