use std::io::Write;

use super::{Process, run, spawn};

fn talk(input: impl AsRef<[u8]>) -> String {
    let run = run(&[], input);
    assert_eq!((run.code, run.errors.as_str()), (Some(0), ""));
    run.out
}

#[test]
fn at_the_end_of_input_a_limited_search_finishes_and_an_endless_one_stops() {
    let out = talk("go depth 8");
    let [.., info, best] = out.lines().collect::<Vec<_>>()[..] else {
        panic!()
    };
    assert!(
        info.starts_with("info depth 8 seldepth ")
            && info.contains(&format!(" pv {}", &best[9..13])),
        "{out}"
    );
    assert_eq!(
        talk("go infinite\ngo\ngo ponder wtime 9")
            .matches("bestmove")
            .count(),
        3
    );
}

#[test]
fn a_search_queued_behind_another_gets_its_own_time() {
    let out = talk("setoption name Move Overhead value 0\ngo movetime 300\ngo movetime 300");
    let last_time = out
        .rsplit(" time ")
        .next()
        .unwrap()
        .split(' ')
        .next()
        .unwrap();
    let first_of_second = out
        .split("bestmove")
        .nth(1)
        .unwrap()
        .split(" time ")
        .nth(1)
        .unwrap()
        .split(' ')
        .next()
        .unwrap();
    assert!(
        first_of_second.parse::<u32>().unwrap() < last_time.parse().unwrap(),
        "{out}"
    );
}

#[test]
fn a_refused_position_is_never_replaced_by_an_older_one() {
    let too_long = format!("position startpos moves {}", "e2e4 ".repeat(1 << 20));
    for (bad, cause) in [
        ("position fen 8/8/8/8/8/8/8/K7 w", "king"),
        ("position startpos moves e2e5", "e2e5"),
        ("position", "startpos"),
        (&too_long, "limit"),
    ] {
        let out = talk(format!(
            "position startpos\n{bad}\ngo depth 2\nposition startpos\ngo depth 2 searchmoves a2a3"
        ));
        assert!(
            out.starts_with("info string error: ") && out.lines().next().unwrap().contains(cause),
            "{out}"
        );
        assert!(
            out.contains("bestmove (none)\n") && out.contains("bestmove a2a3"),
            "{out}"
        );
    }
}

#[test]
fn a_bad_option_is_reported_and_the_old_value_stays() {
    let out = talk(
        "setoption name multipv value 2\nsetoption name MultiPV value few\nsetoption name Hash value 33554432\n\
         setoption name Ponder value maybe\nsetoption name EvalFile value Cargo.toml\nsetoption name Nope\ngo depth 1",
    );
    let causes = [
        "MultiPV: 'few'",
        "Hash: cannot allocate",
        "Ponder: 'maybe'",
        "Cargo.toml: it is not a Vezir network",
        "'Nope'",
    ];
    assert!(
        out.lines()
            .zip(causes)
            .all(|(line, cause)| line.starts_with("info string error: ") && line.contains(cause)),
        "{out}"
    );
    assert!(out.contains("multipv 2") && out.contains("bestmove"));
}

#[test]
fn another_network_changes_the_evaluation_until_it_is_unset() {
    let mut network = vezir::network::Network::zeroed(vezir::network::Shape::plain(128)).unwrap();
    for stack in network.stacks.iter_mut() {
        stack.first_bias[0] = 1.0;
        stack.skip[0] = 900.0;
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my net.nnue");
    std::fs::write(&path, network.to_bytes()).unwrap();
    let out = talk(format!(
        "eval\nsetoption name EvalFile value {}\neval\nsetoption name EvalFile value <empty>\neval",
        path.display()
    ));
    let [before, other, after] = out.lines().collect::<Vec<_>>()[..] else {
        panic!("{out}")
    };
    assert!(
        before.starts_with("Final evaluation +0.") && before == after && !other.contains("+0."),
        "{out}"
    );
}

#[test]
fn the_diagram_perft_and_chances_look_as_stockfish_users_expect() {
    let out = talk(
        "position startpos moves e2e4\nd\ngo perft 2\nsetoption name UCI_ShowWDL value true\ngo depth 1",
    );
    assert!(out.contains("\nFen: rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1\n"));
    assert!(out.contains("\ng8f6: 30\n") && out.contains("\n\nNodes searched: 600\n"));
    let chances = out
        .split(" wdl ")
        .nth(1)
        .unwrap()
        .split(' ')
        .take(3)
        .map(|number| number.parse::<u32>().unwrap());
    assert_eq!(chances.sum::<u32>(), 1000);
}

#[test]
fn an_answer_is_held_while_pondering_and_isready_is_not() {
    let mut engine = Process::start(&[]);
    engine.send("position fen k7/8/1K6/8/8/8/8/7R w - - 0 1\ngo ponder depth 3");
    engine.until("info depth 3");
    engine.send("setoption name Hash value 2\nisready");
    assert_eq!(engine.until("readyok"), ["readyok"]);
    engine.send("ponderhit");
    assert_eq!(engine.until("bestmove").last().unwrap(), "bestmove h1h8");
}

#[test]
fn a_game_of_the_greatest_length_is_read() {
    let out = talk(format!(
        "position startpos moves {} e2e4\ngo depth 3 searchmoves e7e5",
        "g1f3 g8f6 f3g1 f6g8 ".repeat(4425)
    ));
    assert!(out.contains("bestmove e7e5"), "{out}");
}

#[test]
fn a_closed_output_ends_the_process_quietly() {
    let mut child = spawn(&[]);
    drop(child.stdout.take());
    let mut input = child.stdin.take().unwrap();
    writeln!(input, "go infinite").unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn bench_ends_with_the_same_count_every_time() {
    let last = |out: &str| {
        out.lines()
            .last()
            .unwrap()
            .split(' ')
            .map(String::from)
            .collect::<Vec<_>>()
    };
    let first = last(&run(&["bench", "3"], "").out);
    let second = last(&talk("setoption name Threads value 2\nbench 3"));
    assert!(
        first.len() == 4
            && first[1] == "nodes"
            && first[3] == "nps"
            && first[2].parse::<u64>().is_ok()
    );
    assert_eq!(first[0], second[0]);
}

#[test]
fn genfens_takes_its_command_from_one_argument_and_follows_its_seed() {
    let fens = |seed| run(&[&format!("genfens 3 seed {seed} book None "), "quit"], "").out;
    let out = fens(u64::MAX);
    assert_eq!(
        out.lines()
            .filter(|line| line.starts_with("info string genfens ") && line.split(' ').count() == 9)
            .count(),
        3
    );
    assert!(out == fens(u64::MAX) && out != fens(1));
}

#[test]
fn a_number_out_of_range_takes_the_nearest_allowed_and_says_so() {
    let out = talk(
        "setoption name MultiPV value 3.0\nsetoption name UCI_Elo value 3000\nsetoption name Skill Level value -3\n\
         go infinite\nsetoption name UCI_LimitStrength value true\ngo infinite\n\
         setoption name UCI_AnalyseMode value true\ngo infinite\ngo depth 2",
    );
    let notes: Vec<&str> = out
        .lines()
        .filter_map(|line| line.strip_prefix("info string "))
        .collect();
    let starts = [
        "UCI_Elo is set to 2800",
        "Skill Level is set to 0",
        "strength is limited to a rating of 600;",
        "strength is limited to a rating of 2800;",
    ];
    assert!(
        notes.len() == 4
            && notes
                .iter()
                .zip(starts)
                .all(|(note, start)| note.starts_with(start)),
        "{out}"
    );
    assert!(out.contains(" multipv 3 ") && !out.contains(" multipv 4 "));
}

#[test]
fn searchmoves_never_gives_a_false_score() {
    assert_eq!(talk("go depth 2 searchmoves 0000"), "bestmove (none)\n");
    let out = talk("position fen k7/8/1K6/8/8/8/8/7R w\ngo depth 2 searchmoves e2e4");
    assert!(
        out.starts_with("info string error: ") && out.ends_with("bestmove h1h8\n"),
        "{out}"
    );
}

#[test]
fn only_stop_ends_go_perft() {
    assert!(talk("go perft 5\nisready\nquit").ends_with("Nodes searched: 4865609\n\nreadyok\n"));
    assert_eq!(
        talk("go perft 30\nstop"),
        "info string error: perft was stopped, so there is no count\n"
    );
}

#[test]
fn a_search_for_a_mate_that_is_not_there_goes_on_while_someone_can_stop_it() {
    let mut engine = Process::start(&[]);
    engine.send("go mate 1");
    engine.until("info string there is no mate in 1");
    engine.send("isready");
    assert!(!engine.until("readyok").concat().contains("bestmove"));
    engine.send("stop");
    engine.until("bestmove");
    assert_eq!(talk("go mate 1\ngo mate 1").matches("bestmove").count(), 2);
}

#[test]
fn help_is_given_only_when_asked_for_and_flip_mirrors_the_board() {
    assert_eq!(talk(""), "");
    assert!(talk("help").contains("\n  go perft DEPTH "));
    let out = talk("position fen r3k3/8/8/3pP3/8/8/8/4K2R w Kq d6 0 9\nflip\nd");
    assert!(
        out.contains("\nFen: 4k2r/8/8/8/3Pp3/8/8/R3K3 b Qk d3 0 9\n"),
        "{out}"
    );
}

#[test]
fn a_file_in_place_of_a_command_points_to_analyse() {
    let run = run(&["game.pgn"], "");
    assert!(
        run.code == Some(2) && run.errors.contains("vezir analyse \"game.pgn\""),
        "{}",
        run.errors
    );
    assert!(super::run(&["help"], "").out.contains("Usage"));
}

fn set_log(path: &std::path::Path) -> String {
    format!("setoption name Debug Log File value {}\n", path.display())
}

#[test]
fn the_log_goes_to_an_empty_file_or_an_earlier_log_and_to_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my log.txt");
    let log_to = |contents: &str| {
        std::fs::write(&path, contents).unwrap();
        let out = talk(set_log(&path) + "isready");
        (out, std::fs::read_to_string(&path).unwrap())
    };
    for log in ["", ">> uci\n<< uciok\n", "\u{feff}>> uci\r\n\r\n"] {
        let grown = format!("{log}>> isready\n<< readyok\n");
        assert_eq!(log_to(log), ("readyok\n".into(), grown));
    }
    for other in [
        "book\0",
        "1. e4 e5 *\n",
        "8/8/8/8/8/8/8/K1k5 w - -",
        ">> Try this:\n1. e4 *",
    ] {
        let (out, contents) = log_to(other);
        assert!(out.contains("nor an earlier log"), "{out}");
        assert_eq!(contents, other);
    }
}

#[cfg(unix)]
#[test]
fn the_log_is_neither_a_pipe_nor_the_input() {
    use std::process::Command;

    let folder = tempfile::tempdir().unwrap();
    let pipe = folder.path().join("pipe");
    assert!(
        Command::new("mkfifo")
            .arg(&pipe)
            .status()
            .unwrap()
            .success()
    );
    assert!(talk(set_log(&pipe)).contains("nor an earlier log"));

    // An earlier log can be replayed, since unknown words before a command are skipped.
    let log = folder.path().join("log");
    let script = format!(">> {}>> isready\n", set_log(&log));
    std::fs::write(&log, &script).unwrap();
    let mut replay = Command::new(env!("CARGO_BIN_EXE_vezir"));
    let output = replay
        .stdin(std::fs::File::open(&log).unwrap())
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("the commands are read from"));
    assert_eq!(std::fs::read_to_string(&log).unwrap(), script);
}

#[test]
fn a_book_is_announced_at_the_next_search_and_so_is_its_move() {
    let file = tempfile::NamedTempFile::new().unwrap();
    // h2h4 in the starting position.
    std::fs::write(
        &file,
        0x463b_9618_1691_fc9c_03df_0001_0000_0000_u128.to_be_bytes(),
    )
    .unwrap();
    let path = file.path().display();
    let out = talk(format!(
        "setoption name BookFile value {path}\nisready\ngo depth 1\nsetoption name OwnBook value true\ngo depth 1"
    ));
    assert!(
        out.starts_with(&format!(
            "readyok\ninfo string book {path} has 1 entry, but OwnBook is off\n"
        )),
        "{out}"
    );
    let (_, second) = out.split_once("bestmove").unwrap();
    assert!(
        second.contains("info string book move\n") && second.contains("bestmove h2h4"),
        "{out}"
    );
    assert_eq!(out.matches("info string").count(), 2);
}

/// The last node count in the engine's output.
fn nodes(out: &str) -> u64 {
    let (_, rest) = out.rsplit_once(" nodes ").unwrap();
    rest.split(' ').next().unwrap().parse().unwrap()
}

#[test]
fn a_saved_hash_table_shortens_the_search_of_another_process() {
    let folder = tempfile::tempdir().unwrap();
    let set = format!(
        "setoption name HashFile value {}",
        folder.path().join("deep.hash").display()
    );
    let first = talk(format!(
        "setoption name Hash value 1\n{set}\ngo depth 12\nsetoption name Save Hash"
    ));
    let second = talk(format!(
        "{set}\nsetoption name Load Hash\nucinewgame\ngo depth 8"
    ));
    assert!(
        second.starts_with("info string loaded a hash table of 1 MB from "),
        "{first}{second}"
    );
    assert!(
        nodes(&second) < nodes(&talk("setoption name Hash value 1\ngo depth 8")),
        "{second}"
    );
}

#[test]
fn a_loaded_hash_table_is_used_or_the_user_is_told() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("deep.hash");
    let file = format!("setoption name HashFile value {}", path.display());
    talk(format!(
        "setoption name Hash value 1\nsetoption name UCI_Opponent value none 1000 human A\n\
         {file}\ngo depth 12\nsetoption name Save Hash"
    ));
    let load = format!("{file}\nsetoption name Load Hash");
    let analyse = "setoption name UCI_AnalyseMode value true\ngo depth 8";
    let fresh = nodes(&talk(format!("setoption name Hash value 1\n{analyse}")));

    let kept = talk(format!("{load}\n{analyse}"));
    assert!(kept.contains("was searched with contempt"), "{kept}");
    assert_ne!(nodes(&kept), fresh);
    for option in ["Clear Hash", "EvalFile value <empty>", "Hash value 2"] {
        let out = talk(format!("{load}\nsetoption name {option}\ngo depth 1"));
        assert!(out.contains("has emptied it since"), "{out}");
    }
}

#[test]
fn a_weak_opponent_makes_a_draw_look_bad_except_in_analysis() {
    // Black stands a little worse, and any knight's move completes fifty moves.
    let draws = |options: &str| {
        let out = talk(format!(
            "setoption name UCI_Opponent value none 1000 human A B\n{options}\n\
             position fen rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 99 60\ngo depth 8"
        ));
        out.contains("bestmove g8") || out.contains("bestmove b8")
    };
    assert!(!draws("setoption name Contempt value 30"));
    assert!(draws("setoption name UCI_AnalyseMode value true"));
    assert!(draws("setoption name Contempt value -50"));
}
