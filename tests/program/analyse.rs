use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use super::run;

const GAME: &str = "[White \"A \\\"B\\\"\"]\n\n1. e4 {best by test [%eval 9.9]} e5 (1... c5 $5) 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0\n\n";

fn analyse(input: &str, extra: &[&str]) -> super::Run {
    run(&[&["analyse", "--depth", "6"], extra].concat(), input)
}

fn objects(run: &super::Run) -> Vec<Value> {
    run.out
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// Wherever the lines were broken.
fn flat(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Flat, and with each comment as it would be if no `[%eval]` had been put at its start.
fn without_scores(text: &str) -> String {
    let flat = flat(text);
    let mut parts = flat.split("[%eval ");
    let mut kept = parts.next().unwrap().to_string();
    for part in parts {
        kept += part.split_once(']').unwrap().1.trim_start();
    }
    kept
}

#[test]
fn a_game_keeps_what_it_had_and_gains_marks_and_a_second_pass_adds_nothing() {
    let once = analyse(GAME, &[]);
    let flat = flat(&once.out);
    for part in [
        "[White \"A \\\"B\\\"\"]",
        "[BlackAccuracy \"",
        "] best by test}",
        "( 1... c5 $5 )",
        "[BlackBlunders \"1\"]",
        "Nf6 $4 {[%eval #1] Blunder. It allows mate in 1 move. ",
        " was best.} ( 3... ",
        ") ( 3... Nf6 4. Qxf7# {Vezir: #1} )",
        "Qxf7# 1-0",
    ] {
        assert!(flat.contains(part), "{part} in {flat}");
    }
    assert!(once.code == Some(0) && !flat.contains("9.9"));
    assert!(once.errors.is_empty() && once.out.lines().all(|line| line.len() < 80));
    assert_eq!(analyse(&once.out, &[]).out, once.out);
}

#[test]
fn a_broken_game_is_reported_and_the_others_are_analysed() {
    let run = analyse(&format!("{GAME}1. e4 e5\n2. Ke3 *\n\n{GAME}"), &["--json"]);
    assert!(
        run.code == Some(1)
            && run
                .errors
                .contains("game 2, line 6: move 2. illegal move 'Ke3'"),
        "{}",
        run.errors
    );
    let games = objects(&run);
    assert_eq!(
        (
            games.len(),
            &games[1]["moves"][5]["mark"],
            &games[1]["moves"][5]["score"]
        ),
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
        run.out
            .starts_with("a; b         solved  mate 1    Rh8#\nline 3       missed")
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

/// `expected.json` says for each file:
/// - `games`: each game's moves, null moves aside, and tags that it must have;
/// - `prints`: text that the output must hold, our scores aside;
/// - `warns`: text on standard error, which must otherwise be empty;
/// - `refused`: the same, but with exit code 1.
#[test]
fn files_are_read_as_people_have_them() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/file-cases");
    let cases: serde_json::Map<String, Value> =
        serde_json::from_slice(&fs::read(folder.join("expected.json")).unwrap()).unwrap();
    // The two others are `expected.json` and `.gitattributes`.
    assert_eq!(cases.len() + 2, folder.read_dir().unwrap().count());
    for (name, wanted) in cases {
        // From standard input, or the file's name would be in every message.
        let bytes = fs::read(folder.join(&name)).unwrap();
        let read = |extra: &[&str]| run(&[&["analyse", "--depth", "2"], extra].concat(), &bytes);
        let plain = read(&[]);
        let said = format!("{name}\n{}{}", plain.out, plain.errors);
        assert_eq!(
            plain.code,
            Some(wanted["refused"].is_string().into()),
            "{said}"
        );
        let message = wanted["refused"].as_str().or(wanted["warns"].as_str());
        assert!(
            message.map_or(plain.errors.is_empty(), |text| plain.errors.contains(text)),
            "{said}"
        );
        for text in wanted["prints"].as_array().into_iter().flatten() {
            assert!(
                without_scores(&plain.out).contains(text.as_str().unwrap()),
                "{text} in {said}"
            );
        }
        let Some(wanted_games) = wanted["games"].as_array() else {
            continue;
        };
        let games = objects(&read(&["--json"]));
        assert_eq!(games.len(), wanted_games.len(), "{said}");
        for (game, wanted) in games.iter().zip(wanted_games) {
            let moves = game["moves"]
                .as_array()
                .unwrap()
                .iter()
                .map(|mv| mv["move"].as_str().unwrap());
            assert_eq!(
                moves.collect::<Vec<_>>().join(" "),
                wanted["moves"],
                "{said}"
            );
            for (tag, value) in wanted["tags"].as_object().into_iter().flatten() {
                assert_eq!(&game["tags"][tag], value, "{said}");
            }
        }
    }
}

#[test]
fn another_run_replaces_our_marks_and_keeps_the_users() {
    let game = "1. f3?! {mine} e5 2. g4! (2. e4) Qh4# 0-1";
    let shallow = run(&["analyse", "--nodes", "50", "--multipv", "3"], game).out;
    let fresh = analyse(game, &[]).out;
    assert!(
        flat(&fresh).contains("g4 $1 {[%eval #-1] Vezir: Blunder. "),
        "{fresh}"
    );
    assert_eq!(analyse(&shallow, &[]).out, fresh);
    // Each side's marks and figures outlast a run for the other side.
    let white = analyse(game, &["--side", "white"]).out;
    let both = analyse(&white, &["--side", "black"]).out;
    assert_eq!(without_scores(&both), without_scores(&fresh));
}

#[test]
fn notes_and_figures_of_others_stay_however_much_they_look_like_ours() {
    let note = "Inaccuracy. Bb5 was best.";
    let notes = format!("{{{note}}} ").repeat(20_000);
    let game = format!(
        "[WhiteAccuracy \"71\"] [BlackBlunders \"7\"]\n1. e4 e5 2. Nf3 Nc6 3. Bc4 $6 {notes} (3. Bb5 a6) Bc5 *"
    );
    let once = analyse(&game, &[]).out;
    let flat = flat(&once);
    for part in [
        "[WhiteAccuracy \"71\"]",
        "[BlackBlunders \"7\"]",
        "[VezirBlackBlunders \"0\"]",
        "Bc4 $6",
        "( 3. Bb5 a6 )",
    ] {
        assert!(flat.contains(part), "{part}");
    }
    assert_eq!(flat.matches(note).count(), 20_000);
    assert!(analyse(&once, &[]).out == once);
}

#[test]
fn json_says_what_each_blunder_did_and_sums_up_each_side() {
    let missed = "[FEN \"6k1/5ppp/8/8/8/2N5/5PPP/1Q1R2K1 w\"] 1. h3 *";
    let games = objects(&analyse(
        &format!("{GAME}{missed}"),
        &["--json", "--multipv", "3"],
    ));
    let blunder = &games[0]["moves"][5];
    let black = &games[0]["summary"]["black"];
    assert_eq!(
        (&blunder["consequence"], &blunder["refutation"]),
        (&json!({ "allows_mate": 1 }), &json!(["Qxf7#"]))
    );
    assert_eq!(blunder["lines"].as_array().unwrap().len(), 3);
    assert!(
        black["blunders"] == 1 && black["average_centipawn_loss"].as_u64().unwrap() > 250,
        "{black}"
    );
    assert!(
        black["accuracy"] == games[0]["accuracy"]["black"]
            && black["accuracy"].as_f64().unwrap() < 40.0
    );
    assert_eq!(
        games[1]["moves"][0]["consequence"],
        json!({ "misses_mate": 1 })
    );
}

#[test]
fn one_player_is_judged_whichever_side_they_had() {
    let game =
        |white, black| format!("[White \"{white}\"][Black \"{black}\"] 1. f3 e5 2. g4 Qh4# 0-1\n");
    let games = game("Işık, Ali", "B") + &game("Alison", "B") + &game("B", "Ali Işık");
    let run = analyse(&games, &["--json", "--player", "ALİ IŞIK"]);
    let judged = |game: &Value| {
        (
            game["summary"]["white"].is_object(),
            game["summary"]["black"].is_object(),
            game["moves"][2]["mark"].is_string(),
        )
    };
    assert_eq!(
        objects(&run).iter().map(judged).collect::<Vec<_>>(),
        [(true, false, true), (false, true, false)]
    );
    assert!(
        run.code == Some(0) && run.errors.contains("left out 1 of 3 games"),
        "{}",
        run.errors
    );
    assert_eq!(
        objects(&analyse(&games, &["--json", "--player", "isik"])).len(),
        2
    );
    let nobody = analyse(&games, &["--player", "Nobody"]);
    assert_eq!(nobody.code, Some(1));
    let names = r#"its players are "B", "Ali Işık", "Alison", "Işık, Ali""#;
    assert!(nobody.errors.contains(names), "{}", nobody.errors);
}

/// Ayşe is mated as White in January with little time left, and mates as Black and as White in March.
const SEASON: &str = r#"
[White "Ayşe"] [Black "Bora"] [Date "2026.03.09"] [Opening "Bishop's Opening: Boi Variation"]
1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0

[White "Ayşe"] [Black "Cem"] [Date "2026.01.05"]
1. f3 {[%clk 0:05:00]} e5 {[%clk 0:00:20]} 2. g4 {[%clk 0:00:04.5]} Qh4# 0-1

[White "Deniz"] [Black "Ayşe"] [Date "2026.03.20"]
1. f3 e5 2. g4 Qh4# 0-1
"#;

#[test]
fn a_season_is_added_up_for_its_player_only_on_request() {
    let games = objects(&analyse(SEASON, &["--json"]));
    assert_eq!(games.len(), 3);
    let blunder = &games[1]["moves"][2];
    assert_eq!(blunder["uci"], "g2g4");
    assert_eq!(blunder["clock"], 4.5);
    assert_eq!(
        blunder["fen"],
        "rnbqkbnr/pppp1ppp/8/4p3/8/5P2/PPPPP1PP/RNBQKBNR w KQkq - 0 2"
    );

    let totals = |extra: &[&str]| {
        let run = analyse(SEASON, &[&["--json", "--totals"], extra].concat());
        objects(&run)[3]["totals"].take()
    };
    let season = totals(&["--player", "ayse"]);
    // She is the only one who is in every game.
    assert_eq!(season, totals(&[]));
    assert_eq!(season["player"], "Ayşe");
    let rows = |groups: &str, figure: &str| -> Value {
        let groups = season[groups].as_array().unwrap().iter();
        groups
            .map(|group| json!([group["name"], group[figure]]))
            .collect()
    };
    assert_eq!(
        rows("over_time", "wins"),
        json!([["2026-01", 0], ["2026-03", 2]])
    );
    assert_eq!(
        rows("by_colour", "losses"),
        json!([["White", 1], ["Black", 0]])
    );
    assert_eq!(rows("by_phase", "moves"), json!([["Opening", 8]]));
    assert_eq!(
        rows("by_opening", "games"),
        json!([
            ["1. f3 e5 2. g4, as Black", 1],
            ["1. f3 e5 2. g4, as White", 1],
            ["Bishop's Opening, as White", 1]
        ])
    );
    assert_eq!(
        rows("by_time_left", "moves"),
        json!([["3 to 10 minutes", 1], ["Under 10 seconds", 1]])
    );
    assert_eq!(season["by_time_left"][1]["blunders"], 1);
    assert_eq!(
        season["blunder_kinds"][0],
        json!({ "kind": "allows_mate", "count": 1 })
    );
    assert_eq!(season["worst"][0]["game"], 2);
    assert_eq!(season["worst"][0]["move"], "g4");
    let own = [(0, "white"), (1, "white"), (2, "black")];
    let accuracies = own.map(|(game, side)| games[game]["accuracy"][side].as_f64().unwrap());
    let mean = accuracies.iter().sum::<f64>() / 3.0;
    assert!((season["all"]["accuracy"].as_f64().unwrap() - mean).abs() <= 0.05);
}

#[test]
fn only_a_mistake_with_one_clearly_best_move_is_a_puzzle() {
    let one_mate = "[FEN \"6k1/5ppp/8/8/8/8/5PPP/3R2K1 w\"] 1. h3 *\n";
    let two_mates = "[FEN \"6k1/5ppp/8/8/8/8/5PPP/2RR2K1 w\"] 1. h3 *\n";
    let puzzles = analyse(&format!("{two_mates}{one_mate}"), &["--puzzles"]).out;
    assert_eq!(puzzles.matches("[FEN ").count(), 1, "{puzzles}");
    let moves = "{Find the best move for White.} 1. Rd8# ( 1. h3 {This was played. It misses mate in 1 move.} ) *";
    assert!(flat(&puzzles).ends_with(moves), "{puzzles}");

    let none = analyse(two_mates, &["--puzzles"]);
    assert_eq!(none.code, Some(0));
    assert!(none.out.is_empty() && none.errors.contains("no puzzles"));
}

#[test]
fn a_fen_is_analysed_alone() {
    let run = analyse("", &["--fen", "k7/8/1K6/8/8/8/8/7R w", "--multipv", "2"]);
    assert!(
        run.out.starts_with("position             mate 1    Rh8#\n")
            && run.out.lines().count() == 2,
        "{}",
        run.out
    );
    let run = analyse("", &["--fen", "k7/8 w"]);
    assert!(
        run.code == Some(1) && run.errors.contains("--fen: the board has 2 ranks"),
        "{}",
        run.errors
    );
}

#[test]
fn a_language_and_an_encoding_can_be_named() {
    let bytes = b"[White \"I\xfe\xfdl\"] 1. b3 d5 2. Aa3 *";
    let run = run(
        &[
            "analyse",
            "--depth",
            "1",
            "--encoding",
            "windows-1254",
            "--language",
            "Turkish",
        ],
        bytes,
    );
    assert!(
        run.out.contains("Işıl") && run.out.contains("Na3") && run.errors.is_empty(),
        "{}",
        run.errors
    );
    assert_eq!(analyse("", &["--encoding", "klingon"]).code, Some(2));
    assert!(
        analyse("k7/8/1K6/8/8/8/8/7R w - - bm Th8;", &[])
            .out
            .ends_with("solved 1 of 1\n")
    );
}

#[test]
fn the_page_stands_alone_and_the_users_text_stays_text() {
    let evil = "<script>'&";
    let game = format!(
        "[White \"{evil}\"][Event \"{evil}\"] {{{evil}}} 1. f3 {{{evil}}} e5 2. g4 Qh4# 0-1"
    );
    let position = format!("k7/8/1K6/8/8/8/8/7R w - - id \"{evil}\";");
    for (input, parts) in [
        (
            format!("{game}\n[White \"{evil}\"][Opening \"{evil}\"] 1. e4 *"),
            &[
                "By opening",
                "The worst blunders",
                "<details class=\"game\">",
            ][..],
        ),
        (
            game,
            &[
                "class=\"graph\"",
                "2. g4??",
                "Punished by",
                "class=\"board\"",
            ][..],
        ),
        (position, &["Rh8#", "class=\"board\""]),
    ] {
        let page = analyse(&input, &["--html"]).out;
        assert!(page.starts_with("<!doctype html>") && page.ends_with("</html>\n"));
        assert!(!page.contains("<script") && page.contains("&lt;script&gt;"));
        assert!(
            !page.contains("src=")
                && page.matches("href=\"").count() == page.matches("href=\"#").count()
        );
        assert!(parts.iter().all(|part| page.contains(part)), "{page}");
    }
}

#[test]
fn several_threads_and_files_give_what_one_thread_gives_in_order() {
    let folder = tempfile::tempdir().unwrap();
    let names = ["a.pgn", "missing.pgn", "b.pgn"].map(|name| folder.path().join(name));
    let games = format!("{GAME}1. d4 *\n1. c4 e5 *\n");
    [&names[0], &names[2]]
        .into_iter()
        .for_each(|name| fs::write(name, &games).unwrap());
    let files = names.each_ref().map(|name| name.to_str().unwrap());
    let run = analyse("", &[&files[..], &["--threads", "3"]].concat());
    assert_eq!(run.out, analyse(&games, &[]).out.repeat(2));
    assert!(run.code == Some(1) && run.errors.contains("missing.pgn"));
}

#[test]
fn a_file_is_not_fed_its_own_analysis() {
    let file = tempfile::NamedTempFile::new().unwrap();
    // With no game in it the run ends even if the guard fails.
    fs::write(&file, "notes").unwrap();
    for from_standard_input in [false, true] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_vezir"));
        command
            .arg("analyse")
            .stdout(fs::File::options().append(true).open(&file).unwrap());
        if from_standard_input {
            command.stdin(fs::File::open(&file).unwrap())
        } else {
            command.arg(file.path())
        };
        let output = command.output().unwrap();
        assert!(
            output.status.code() == Some(1)
                && String::from_utf8_lossy(&output.stderr).contains("both read and")
        );
    }
}
