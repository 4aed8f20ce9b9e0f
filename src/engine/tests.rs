use std::sync::atomic::Ordering::Relaxed;

use rand::Rng;

use super::probe_time::ProbeTime;
use super::*;
use crate::chess::{Game, Piece, Setup, Variant};
use crate::eval::UciScore;
use crate::search::{Budget, Job, Shared};

fn depth(depth: Depth) -> Limits {
    Limits {
        depth: Some(depth),
        ..Limits::default()
    }
}

/// The best move in SAN, and its score.
fn best(game: &Game, limits: &Limits) -> (String, UciScore) {
    let line = Engine::new().unwrap().search(game, limits).lines.remove(0);
    (
        game.position().to_san(line.moves[0]),
        line.score.to_uci(game.position()),
    )
}

#[test]
fn one_thread_is_deterministic_and_stops_at_its_node_limit() {
    let mut engine = Engine::new().unwrap();
    let game = Game::after("d4 Nf6 c4 e6");
    let limits = Limits {
        nodes: Some(20_000),
        ..Limits::default()
    };
    let first = engine.search(&game, &limits);
    engine.clear();
    assert_eq!(first.lines, engine.search(&game, &limits).lines);
    assert_eq!(first.statistics.nodes, 20_000);
}

#[test]
fn a_mate_comes_with_its_whole_line_also_from_the_hash_table_and_with_threads() {
    let mut engine = Engine::new().unwrap();
    let game = Game::at("8/5k2/8/R7/1R6/8/8/6K1 w - -");
    for threads in [1, 1, 3] {
        engine.set_threads(threads).unwrap();
        let line = engine
            .search(
                &game,
                &Limits {
                    mate: Some(3),
                    ..Limits::default()
                },
            )
            .lines
            .remove(0);
        let end = line
            .moves
            .iter()
            .fold(*game.position(), |position, &mv| position.play(mv));
        assert_eq!(
            (line.score, line.moves.len(), end.is_checkmate()),
            (Score::mate_at(5), 5, true)
        );
    }
}

#[test]
fn a_helper_ends_the_search_only_if_it_is_ahead_or_others_agree_and_its_line_can_be_the_answer() {
    let mut engine = Engine::new().unwrap();
    let game = Game::after("e4 c5");
    let limits = Limits {
        nodes: Some(50_000),
        ..Limits::default()
    };
    for case @ (threads, others_votes, others_depth, lines, pondering, ends) in [
        (2, 0, 0, 1, false, true),
        (2, 0, 100, 1, false, false),
        (2, 0, 0, 2, false, false),
        (2, 0, 0, 1, true, false),
        (8, 3, 0, 1, false, false),
        (8, 4, 100, 1, false, true),
    ] {
        let signals = Signals::new(pondering);
        let probe_time = ProbeTime::new(&signals, None);
        let plan = engine.plan(
            &game,
            &limits,
            Budget::default(),
            &probe_time,
            &mut SearchResult::default(),
        );
        let job = Job {
            game: &game,
            moves: &plan.moves,
            multi_pv: lines,
            contempt: 0,
            repetitions_need_a_claim: false,
            limits: &limits,
            budget: Budget {
                soft: Some(std::time::Duration::ZERO),
                ..Budget::default()
            },
            signals: &signals,
            network: &engine.network,
            tt: &engine.table,
            corrections: &engine.corrections,
            threads,
            probing: None,
            shared: Shared {
                depth: others_depth.into(),
                votes_to_stop: others_votes.into(),
                ..Shared::default()
            },
        };
        engine.workers[0].search(&job, 1, &mut |_| {});
        assert_eq!(job.shared.finished.load(Relaxed), ends, "{case:?}");
        assert_eq!(job.shared.had_enough.load(Relaxed), ends || pondering);
    }
}

#[test]
fn every_kind_of_draw_scores_exactly_zero() {
    let repeating =
        Game::at("6k1/5ppp/8/8/8/8/3Q1PPP/6K1 w - -").then("Kh1 Kf8 Kg1 Kg8 Kh1 Kf8 Kg1");
    assert_eq!(
        best(&repeating, &depth(8)),
        ("Kg8".into(), UciScore::Centipawns(0))
    );
    for fen in [
        "k7/P7/1K6/8/8/8/8/8 w - -",
        "8/8/4k3/8/8/8/8/R3K3 w - - 97 90",
        "8/8/4k3/8/8/8/8/N3K3 w - -",
    ] {
        assert_eq!(
            best(&Game::at(fen), &depth(30)).1,
            UciScore::Centipawns(0),
            "{fen}"
        );
    }
}

#[test]
fn bishop_and_knight_mate_from_the_wrong_corner() {
    let mut engine = Engine::new().unwrap();
    let mut game = Game::at("k7/8/2K5/8/8/8/8/1NB5 w - -");
    let limits = Limits {
        nodes: Some(30_000),
        ..Limits::default()
    };
    while game.outcome().is_none() {
        game.play(engine.search(&game, &limits).lines[0].moves[0]);
    }
    assert!(
        game.position().is_checkmate(),
        "{}",
        game.position().to_fen()
    );
}

#[test]
fn several_lines_are_distinct_ordered_and_bound_by_the_allowed_moves() {
    let mut engine = Engine::new().unwrap();
    let game = Game::after("e4 d5");
    engine.settings.multi_pv = 5;
    engine.set_threads(2).unwrap();
    let allowed = ["exd5", "Ba6", "Nc3"].map(|san| game.position().parse_san(san).unwrap());
    let lines = engine
        .search(
            &game,
            &Limits {
                moves: Some(allowed.into()),
                ..depth(7)
            },
        )
        .lines;
    assert_eq!(
        lines.iter().map(|line| line.moves[0]).collect::<Vec<_>>(),
        [allowed[0], allowed[2], allowed[1]]
    );
}

#[test]
fn a_panic_in_the_search_still_gives_a_legal_move() {
    let mut engine = Engine::new().unwrap();
    let game = Game::after("e4");
    engine.set_threads(2).unwrap();
    let answer = stack::run(|| {
        // The engine's own listener runs inside the search.
        engine.search_here(&game, &Limits::default(), &Signals::default(), &mut |_| {
            panic!("on purpose")
        })
    });
    assert!(
        game.position()
            .legal_moves()
            .contains(&answer.lines[0].moves[0])
    );
    assert!(matches!(answer.problems[..], [Problem::SearchThread]));
    assert!(engine.search(&game, &depth(3)).problems.is_empty());
}

#[test]
fn any_position_that_is_accepted_can_be_searched() {
    let mut engine = Engine::new().unwrap();
    let mut rng = StdRng::seed_from_u64(5);
    let mut searched = 0;
    while searched < 150 {
        let mut setup = Setup {
            castling_rooks: crate::chess::Bitboard(rng.random()),
            halfmove_clock: rng.random_range(0..110),
            ..Setup::EMPTY
        };
        let others: Vec<Piece> = (0..rng.random_range(0..34))
            .map(|_| Piece::ALL[rng.random_range(0..10)])
            .collect();
        for piece in others
            .into_iter()
            .chain([Piece::WhiteKing, Piece::BlackKing])
        {
            setup.board[rng.random_range(0..64)] = Some(piece);
        }
        let Ok(position) = setup.validate() else {
            continue;
        };
        let answer = engine.search(
            &Game::new(position),
            &Limits {
                nodes: Some(1500),
                ..Limits::default()
            },
        );
        let played = answer
            .lines
            .first()
            .map(|line| line.moves[0].to_uci(Variant::Chess960));
        assert!(
            answer.problems.is_empty() && played.is_some() != position.legal_moves().is_empty(),
            "{}",
            position.to_fen()
        );
        searched += 1;
    }
}

fn nodes(nodes: u64) -> Limits {
    Limits {
        nodes: Some(nodes),
        ..Limits::default()
    }
}

#[test]
fn null_moves_and_razoring_do_not_hide_a_zugzwang_or_a_quiet_mate() {
    // The depth that finds it varies with the network. By this one, null moves are verified.
    assert_eq!(
        best(&Game::at("kbK5/pp6/1P6/8/8/8/8/R7 w - -"), &depth(20)),
        ("Ra6".into(), UciScore::Mate(2))
    );
}

#[test]
fn a_search_that_ends_outside_its_window_says_so_and_has_a_move_to_ponder_on() {
    let mut engine = Engine::new().unwrap();
    let mut bounds = Vec::new();
    // The score of a breakthrough rises from depth to depth for one side, and falls for the other.
    let games = ["w", "b"].map(|side| Game::at(&format!("7k/5K2/5P1p/3p4/6P1/3p4/8/8 {side}")));
    for (limit, game) in (1..80)
        .map(|step| 500 + 131 * step)
        .zip(games.iter().cycle())
    {
        engine.clear();
        let line = engine.search(game, &nodes(limit)).lines.remove(0);
        assert!(line.moves.len() > 1, "{limit} {line:?}");
        bounds.push(line.bound);
    }
    assert!(
        [Bound::Exact, Bound::Lower, Bound::Upper]
            .iter()
            .all(|bound| bounds.contains(bound)),
        "{bounds:?}"
    );
}

#[test]
fn every_limit_holds_inside_depth_one() {
    let game = Game::at("q4qbk/r4Qnn/1Q3Qq1/qqQ3q1/QRqb4/Q4q1R/NNQQqB1Q/KB2r3 w - -");
    let no_time = Limits {
        clock: Some(TimeLeft::default()),
        ..Limits::default()
    };
    for (limits, stopped, most) in [
        (nodes(10), false, 10),
        (no_time, false, 3000),
        (Limits::default(), true, 3000),
    ] {
        let signals = Signals::new(false);
        if stopped {
            signals.stop();
        }
        let result = Engine::new()
            .unwrap()
            .search_with(&game, &limits, &signals, &mut |_| {});
        assert!(
            result.statistics.nodes <= most && game.position().is_legal(result.lines[0].moves[0])
        );
    }
}

#[test]
fn even_with_no_nodes_the_move_is_sane() {
    assert_eq!(best(&Game::after("e4 e5 Nf3 Qh4"), &nodes(0)).0, "Nxh4");
    assert_eq!(
        best(&Game::after("f3 e5 g4"), &nodes(0)),
        ("Qh4#".into(), UciScore::Mate(1))
    );
}

#[test]
fn a_mate_is_found_if_there_is_one_and_disproved_if_not() {
    let mate = |moves| Limits {
        mate: Some(moves),
        ..Limits::default()
    };
    let quiet_key = Game::at("7k/1p2p1p1/1P2P1P1/1p6/1Pp3p1/B1r2pP1/RKPb1P2/RB3n1N b - -");
    let line = Engine::new()
        .unwrap()
        .search(&quiet_key, &mate(2))
        .lines
        .remove(0);
    let end = line
        .moves
        .iter()
        .fold(*quiet_key.position(), |position, &mv| position.play(mv));
    assert_eq!(
        (line.score, line.moves.len(), end.is_checkmate()),
        (Score::mate_at(3), 3, true)
    );

    // The second has a mate in two, but fifty moves are up a ply before it.
    for (game, moves) in [
        (Game::after("e4"), 3),
        (Game::at("4k3/8/3K4/8/8/6R1/8/8 w - - 98 110"), 2),
    ] {
        let mut disproved = None;
        Engine::new().unwrap().search_with(
            &game,
            &mate(moves),
            &Signals::new(false),
            &mut |report| {
                if let Report::NoMate { moves } = report {
                    disproved = Some(moves);
                }
            },
        );
        assert_eq!(disproved, Some(moves));
    }
}

#[test]
fn play_stays_sound_when_a_draw_goes_unclaimed() {
    for clock in [99, 100, 101, 199, 255] {
        // A rook down, and with the other attacked: nothing but a draw is in sight, yet that rook must move.
        let game = Game::at(&format!("r5k1/r4ppp/8/8/8/2b5/5PPP/R5K1 w - - {clock} 120"));
        assert!(best(&game, &depth(8)).0.starts_with('R'), "{clock}");
    }
    // The knight has hung on g5 twice. A third time would repeat, but nobody is claiming.
    let game = Game::at("3rk3/8/7p/8/8/5N2/8/4K3 w - -").then("Ng5 Rc8 Nf3 Rd8 Ng5 Rc8 Nf3 Rd8");
    assert_ne!(best(&game, &depth(8)).0, "Ng5");
}

#[test]
fn a_winner_does_not_repeat_again_after_a_threefold_that_nobody_claimed() {
    for (fen, cycle) in [
        (
            "5bk1/6p1/p6p/4p3/P1p5/2N1PP2/1B4P1/6K1 w",
            "Ne4 Kh8 Nc3 Kg8",
        ),
        ("8/8/4k3/8/8/8/8/R3K3 w", "Ra5 Kd6 Ra1 Ke6"),
        ("6k1/5ppp/8/8/8/8/5PPP/3R2K1 b", "Kf8 Rd7 Kg8 Rd1"),
    ] {
        let mut game = Game::at(fen).then(cycle).then(cycle);
        for _ in 0..4 {
            let line = Engine::new()
                .unwrap()
                .search(&game, &nodes(5000))
                .lines
                .remove(0);
            let is_winners_turn = game.position().side() == crate::chess::Color::White;
            game.play(line.moves[0]);
            if is_winners_turn {
                assert!(line.score > Score::estimate(100), "{fen} {line:?}");
                assert!(
                    game.outcome()
                        .is_none_or(|outcome| outcome.winner.is_some())
                );
            }
            if game.position().is_checkmate() {
                break;
            }
        }
    }
}

#[test]
fn contempt_avoids_a_draw_except_in_analysis() {
    let mut engine = Engine::new().unwrap();
    // Black stands a little worse, and any knight's move completes fifty moves.
    let game = Game::at("rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 99 60");
    for (contempt, analysing, draws) in [(0, false, true), (100, false, false), (100, true, true)] {
        engine.settings.contempt = contempt;
        engine.settings.analysing = analysing;
        engine.clear();
        let best = engine.search(&game, &depth(8)).best_move().unwrap();
        assert_eq!(game.position().to_san(best).starts_with('N'), draws);
    }
}

#[test]
fn a_drawn_result_scores_zero_whatever_the_contempt() {
    let mut engine = Engine::new().unwrap();
    for contempt in [-50, 50] {
        engine.settings.contempt = contempt;
        for fen in [
            "8/8/4k3/8/8/8/8/N3K3 w - -",
            "4k2r/8/8/8/8/8/8/R3K3 w - - 99 90",
            "k7/P7/2K5/8/8/8/8/8 b - -",
        ] {
            engine.clear();
            let score = engine.search(&Game::at(fen), &depth(12)).lines[0].score;
            assert_eq!(score, Score::DRAW, "{fen} {contempt}");
        }
    }
}

#[test]
fn a_node_limit_is_never_passed_by_any_number_of_threads_or_by_weak_play() {
    let mut engine = Engine::new().unwrap();
    let game = Game::at("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -");
    for (threads, rating) in [(1, None), (3, None), (1, Some(2800))] {
        engine.set_threads(threads).unwrap();
        engine.settings.rating = rating;
        for limit in (0..25).map(|step| 211 * step) {
            assert_eq!(engine.search(&game, &nodes(limit)).statistics.nodes, limit);
        }
    }
}

#[test]
fn a_mate_in_two_with_a_quiet_key_is_found_unasked_with_any_number_of_lines() {
    let game = Game::at("4BR2/1r3N1B/2N2P2/3k2NP/2pP1P2/1pP4b/pn1Kb1P1/1b6 w - -");
    for lines in [1, 3] {
        let mut engine = Engine::new().unwrap();
        engine.settings.multi_pv = lines;
        let result = engine.search(&game, &nodes(120_000));
        assert_eq!(result.lines.len(), lines);
        assert_eq!(result.lines[0].score, Score::mate_at(3));
        assert_eq!(game.position().to_san(result.lines[0].moves[0]), "Bd7");
    }
}

#[test]
fn depth_one_is_quick_however_many_captures_there_are() {
    for fen in [
        "rrrrkrrr/rrrrrrrr/8/8/8/8/RRRRRRRR/RRRRKRRR w",
        "qqqqkqqq/qqqqqqqq/8/8/8/8/QQQQQQQQ/QQQQKQQQ w",
    ] {
        let result = Engine::new().unwrap().search(&Game::at(fen), &depth(1));
        assert!(result.statistics.nodes < 30_000, "{fen} {result:?}");
    }
}

#[test]
fn a_clock_of_nodes_gives_the_same_game_every_time_and_runs_down() {
    let mut engine = Engine::new().unwrap();
    let game = Game::after("d4 d5");
    engine.settings.nodes_time = 1;
    let limits = Limits {
        clock: Some(TimeLeft {
            left: 200_000,
            ..TimeLeft::default()
        }),
        ..Limits::default()
    };
    let first = engine.search(&game, &limits).statistics.nodes;
    assert_eq!(engine.node_clock, Some(200_000 - first as i64));
    engine.clear();
    assert!(
        (1000..100_000).contains(&first) && engine.search(&game, &limits).statistics.nodes == first
    );
}

#[test]
fn a_search_is_safe_on_a_tiny_stack_and_reports_on_the_callers_thread() {
    let mut engine = Engine::new().unwrap();
    let search = move || {
        let caller = std::thread::current().id();
        let mut reports = 0;
        // Blocked pawns let the search go very deep on few nodes.
        let game = Game::at("8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w - -");
        let watched = engine.search_with(&game, &nodes(100_000), &Signals::default(), |_| {
            assert_eq!(std::thread::current().id(), caller);
            reports += 1;
        });
        engine.clear();
        assert_eq!(watched.lines, engine.search(&game, &nodes(100_000)).lines);
        assert!(
            reports > 10 && watched.problems.is_empty() && watched.lines[0].selective_depth > 25
        );
    };
    std::thread::Builder::new()
        .stack_size(64 << 10)
        .spawn(search)
        .unwrap()
        .join()
        .unwrap();
}

#[test]
fn a_listeners_panic_ends_an_endless_search_and_reaches_the_caller_on_any_thread() {
    let mut engine = Engine::new().unwrap();
    let endless = Limits::default().infinite();
    let mut panics = || {
        let search = || {
            engine.search_with(&Game::default(), &endless, &Signals::default(), |_| {
                panic!("on purpose")
            })
        };
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(search)).is_err()
    };
    assert!(panics());
    assert!(stack::run(&mut panics));
    assert!(
        engine
            .search(&Game::default(), &depth(2))
            .best_move()
            .is_some()
    );
}

#[test]
fn analysis_is_as_from_a_fresh_engine_after_a_weakened_game_or_one_with_contempt() {
    let game = Game::after("Nf3 Nf6 Ng1");
    let limits = depth(6);
    let fresh = Engine::new().unwrap().search(&game, &limits).lines;
    for (rating, contempt) in [(Some(800), 0), (None, 100)] {
        let mut engine = Engine::new().unwrap();
        engine.settings.rating = rating;
        engine.settings.contempt = contempt;
        engine.search(&game, &limits);
        engine.settings.analysing = true;
        assert_eq!(engine.search(&game, &limits).lines, fresh);
    }
}

#[test]
fn a_hash_size_that_cannot_be_had_leaves_the_table_as_it_was() {
    let mut engine = Engine::new().unwrap();
    let game = Game::after("d4");
    engine.search(&game, &depth(5));
    assert!(engine.set_hash(usize::MAX).is_err());
    assert!(engine.hash_megabytes() == DEFAULT_HASH_MEGABYTES && engine.contents.is_filled);
    engine.set_hash(0).unwrap();
    assert!(engine.hash_megabytes() == 1 && engine.search(&game, &depth(5)).problems.is_empty());
}

fn with_tablebases() -> Engine {
    let data = std::env::var_os("VEZIR_TEST_DATA").expect("VEZIR_TEST_DATA names the data folder");
    let mut engine = Engine::new().unwrap();
    assert!(
        engine
            .set_tablebases(Path::new(&data).join("syzygy"))
            .is_empty()
    );
    engine
}

#[test]
#[ignore = "needs the Syzygy tables in VEZIR_TEST_DATA"]
fn a_tablebase_win_that_is_one_ply_late_is_a_draw_for_both_sides() {
    let mut engine = with_tablebases();
    // The mate takes five plies, which the table rounds down to four. Depth 1 cannot see it.
    for (clock, is_won) in [(95, true), (96, false)] {
        let mut game = Game::at(&format!("8/8/B7/8/5N2/6K1/8/7k w - - {clock} 130"));
        for _ in 0..2 {
            let line = engine.search(&game, &depth(1)).lines.remove(0);
            assert!(
                if is_won {
                    line.score.is_decisive()
                } else {
                    line.score == Score::DRAW
                },
                "{clock} {line:?}"
            );
            game.play(line.moves[0]);
        }
    }
}

#[test]
#[ignore = "needs the Syzygy tables in VEZIR_TEST_DATA"]
fn the_line_of_a_tablebase_win_runs_on_to_the_mate() {
    let mut engine = with_tablebases();
    for fen in [
        "8/8/8/4k3/8/8/8/KBN5 w - -",
        "8/8/8/4k3/8/8/8/KBN5 b - -",
        "4k3/8/4K3/4P3/8/8/8/8 w - -",
        "8/8/8/4k3/8/1p6/8/KBN5 w - -",
    ] {
        let mut game = Game::at(fen);
        let line = engine.search(&game, &depth(4)).lines.remove(0);
        line.moves.iter().for_each(|&mv| game.play(mv));
        assert!(
            line.score.plies_to_mate().is_none() && game.position().is_checkmate(),
            "{fen} {line:?}"
        );
    }
}

#[test]
#[ignore = "needs the Syzygy tables in VEZIR_TEST_DATA"]
fn a_long_win_of_rook_against_bishop_is_kept_without_tablebases() {
    let mut game = Game::at("5k2/8/8/5K2/8/6b1/8/7R w");
    let result = Engine::new().unwrap().search(&game, &nodes(300_000));
    assert!(result.lines[0].score > Score::estimate(50));
    game.play(result.best_move().unwrap());
    assert!(
        with_tablebases().search(&game, &depth(1)).lines[0]
            .score
            .is_loss()
    );
}

#[test]
#[ignore = "needs the Syzygy tables in VEZIR_TEST_DATA"]
fn a_queen_beats_a_rook_that_has_tablebases() {
    let mut attacker = Engine::new().unwrap();
    let mut defender = with_tablebases();
    let mut game = Game::at("8/8/8/3kr3/8/8/8/KQ6 w");
    while game.outcome().is_none() {
        let result = if game.moves().len().is_multiple_of(2) {
            attacker.search(&game, &nodes(50_000))
        } else {
            defender.search(&game, &nodes(5000))
        };
        game.play(result.best_move().unwrap());
    }
    assert!(
        game.position().is_checkmate(),
        "{}",
        game.position().to_fen()
    );
}
