//! What the steps of the search must keep true, whatever their parameters.

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

use super::candidate::Candidate;
use super::history::with_gravity;
use super::keys::PartialKeys;
use super::move_pruning::{gives_check, prunes_move};
use super::node::Query;
use super::picker::MovePicker;
use super::*;
use crate::eval::Score;

/// Positions from random games of double Chess960, each with a stack whose ply 8 is that position.
fn positions(seed: u64) -> impl Iterator<Item = (Position, Stack)> {
    let mut rng = StdRng::seed_from_u64(seed);
    let line = move |_| {
        let mut position = Position::chess960(rng.random(), rng.random());
        for _ in 0..rng.random_range(0..120) {
            position = position.play(*position.legal_moves().choose(&mut rng)?);
        }
        let mut stack = Stack::new(&position);
        for ply in 0..PLY_REACHED {
            let mv = *position.legal_moves().choose(&mut rng)?;
            stack.play(ply, &position, mv);
            position = position.play(mv);
        }
        Some((position, stack))
    };
    (0..150)
        .filter_map(line)
        .filter(|(position, _)| position.count_moves() > 0)
}

const PLY_REACHED: usize = 8;

fn pick(
    position: &Position,
    history: &History,
    stack: &Stack,
    mut picker: MovePicker,
) -> Vec<Move> {
    std::iter::from_fn(|| picker.next(position, history, stack, PLY_REACHED)).collect()
}

fn sorted(moves: impl IntoIterator<Item = Move>) -> Vec<u16> {
    let mut bits: Vec<u16> = moves.into_iter().map(Move::bits).collect();
    bits.sort_unstable();
    bits
}

#[test]
fn the_picker_yields_each_legal_move_once_whatever_the_hash_move() {
    let mut history: Box<History> = bytemuck::zeroed_box();
    let mut rng = StdRng::seed_from_u64(1);
    for (position, stack) in positions(1) {
        let legal = position.legal_moves();
        legal.iter().for_each(|&mv| {
            history.update(
                &position,
                &stack,
                PLY_REACHED,
                mv,
                rng.random_range(-4000..4000),
            )
        });
        for hash_move in [
            None,
            legal.choose(&mut rng).copied(),
            Move::from_bits(rng.random()),
        ] {
            let all = pick(&position, &history, &stack, MovePicker::new(hash_move));
            assert!(hash_move.is_none_or(|mv| !legal.contains(&mv) || all[0] == mv));
            assert_eq!(sorted(all), sorted(legal.clone()), "{}", position.to_fen());

            let mut picker = MovePicker::new(hash_move);
            picker.skip_quiets();
            let noisy = legal.iter().copied().filter(|&mv| position.is_noisy(mv));
            assert_eq!(
                sorted(pick(&position, &history, &stack, picker)),
                sorted(noisy)
            );
        }
    }
}

#[test]
fn the_picker_puts_winning_captures_first_and_losing_ones_last() {
    let position = *Game::at("4k3/2p5/3p4/7n/8/8/8/3QK3 w - -").position();
    let history: Box<History> = bytemuck::zeroed_box();
    let moves = pick(
        &position,
        &history,
        &Stack::new(&position),
        MovePicker::new(None),
    );
    assert_eq!(
        [moves[0], moves[moves.len() - 1]].map(|mv| position.to_san(mv)),
        ["Qxh5+", "Qxd6"]
    );
}

#[test]
fn the_picker_copes_with_more_moves_than_a_game_can_reach() {
    let position = *Game::at("knQQ2QK/pp3Q2/Q6Q/4Q3/QQ4Q1/3Q4/Q4Q2/2Q4Q w - -").position();
    let history: Box<History> = bytemuck::zeroed_box();
    let moves = pick(
        &position,
        &history,
        &Stack::new(&position),
        MovePicker::new(None),
    );
    assert!(moves.len() > 218, "{}", moves.len());
    assert_eq!(sorted(moves), sorted(position.legal_moves()));
}

#[test]
fn partial_keys_follow_the_moves() {
    for (position, stack) in positions(2) {
        assert_eq!(
            stack[PLY_REACHED].keys,
            PartialKeys::of(&position),
            "{}",
            position.to_fen()
        );
    }
}

#[test]
fn a_history_entry_stays_within_its_limit_and_recent_evidence_counts_most() {
    let after = |start: i32, bonus, times| {
        (0..times).fold(start, |entry, _| {
            with_gravity::<16384>(entry, bonus, entry).into()
        })
    };
    assert_eq!(after(0, i32::MAX, 500), 16384);
    assert!((-16384..0).contains(&after(16384, -2000, 8)));
}

#[test]
fn a_bonus_raises_a_moves_history_and_a_malus_lowers_it() {
    let mut history: Box<History> = bytemuck::zeroed_box();
    for ((position, stack), bonus) in positions(3).zip([1500, -1500].into_iter().cycle()) {
        let mv = *position.legal_moves().last().unwrap();
        let score = |history: &History| match position.is_noisy(mv) {
            true => history.capture_score(&position, mv),
            false => history
                .quiet_tables(&stack, PLY_REACHED)
                .score(&position, mv),
        };
        let before = score(&history);
        history.update(&position, &stack, PLY_REACHED, mv, bonus);
        assert_eq!((score(&history) - before).signum(), bonus.signum());
    }
}

#[test]
fn a_correction_settles_near_the_error_and_is_bounded() {
    for ((position, stack), error) in positions(4).zip([40, -40, 5000]) {
        let corrections: Box<CorrectionHistory> = bytemuck::zeroed_box();
        for _ in 0..300 {
            let total = corrections.total(&position, &stack, PLY_REACHED);
            corrections.update(&position, &stack, PLY_REACHED, (error - total) * 8);
        }
        let total = corrections.total(&position, &stack, PLY_REACHED);
        let expected = if error == 5000 {
            100..=800
        } else {
            error - 10..=error + 10
        };
        assert!(expected.contains(&total), "{error} {total}");
    }
}

/// Whether a late move with a poor history is pruned, at a node that is far below alpha.
fn pruned(position: &Position, mv: Move, depth: Depth, best_score: Score) -> (bool, Score) {
    let mut node = Node::new(
        position,
        Query::null_window(3, depth, Score::estimate(100), false),
    );
    node.static_eval = Score::estimate(-300);
    node.best_score = best_score;
    node.move_count = 9;
    let candidate = Candidate {
        mv,
        noisy: position.is_noisy(mv),
        history: -3000,
        base_reduction: 2 * PLY,
    };
    (
        prunes_move(&mut node, &candidate, &mut MovePicker::new(None)),
        node.best_score,
    )
}

#[test]
fn pruning_never_invents_a_mate_or_a_cutoff_and_fades_with_depth() {
    let mut count = 0;
    for (position, _) in positions(5) {
        for mv in position.legal_moves() {
            assert!(
                !pruned(&position, mv, 1, -Score::INFINITE).0
                    && !pruned(&position, mv, 1, -Score::mate_at(6)).0
            );
            assert!(!pruned(&position, mv, 60, Score::DRAW).0);
            let (is_pruned, best_score) = pruned(&position, mv, 1, Score::estimate(-500));
            assert!(best_score < Score::estimate(100));
            assert!(!(is_pruned && gives_check(&position, mv) && position.see_at_least(mv, 0)));
            count += usize::from(is_pruned);
        }
    }
    assert!(count > 1000, "{count}");
}

#[test]
fn the_answer_is_the_best_that_is_known_but_a_whole_mate_outlasts_a_bound() {
    let mv = Position::start().legal_moves()[0];
    let line = |score, bound| Line {
        score,
        bound,
        ..RootMove::new(mv, 0).line
    };
    let level = line(Score::estimate(9), Bound::Exact);
    let mate = line(Score::mate_at(9), Bound::Exact);
    for (old, new, adopted) in [
        (&level, line(Score::estimate(953), Bound::Lower), true),
        (&level, line(Score::estimate(-400), Bound::Upper), true),
        (&level, line(-Score::mate_at(4), Bound::Exact), false),
        (&mate, line(Score::mate_at(5), Bound::Lower), false),
        (&mate, line(Score::estimate(953), Bound::Exact), false),
        (&mate, line(Score::mate_at(5), Bound::Exact), true),
    ] {
        let mut root = RootState {
            answer: vec![old.clone()],
            ..RootState::default()
        };
        root.adopt_early(new.clone());
        assert_eq!(&root.answer[0], if adopted { &new } else { old });
    }
}

#[test]
fn a_well_known_draw_scores_near_zero_and_a_real_mate_in_one_is_still_found() {
    let score = |fen| {
        let game = Game::at(fen);
        let limits = Limits {
            nodes: Some(20_000),
            ..Limits::default()
        };
        crate::engine::Engine::new()
            .unwrap()
            .search(&game, &limits)
            .lines[0]
            .score
    };
    for fen in [
        "8/8/8/8/3nk3/5n2/8/1K6 b",
        "k7/8/P7/8/3B4/4B3/5B2/6K1 w",
        "2k5/8/8/8/3P4/8/8/4K3 w",
    ] {
        assert!(score(fen).value().abs() < 32, "{fen}");
    }
    assert_eq!(score("7k/8/5NK1/4N3/8/8/8/8 w"), Score::mate_at(1));
    assert_eq!(score("k7/8/1K6/8/8/8/7n/4R3 w"), Score::mate_at(1));
}

#[test]
fn forced_moves_in_a_fortress_set_off_no_search_explosion() {
    let game = Game::at("k7/8/P7/8/3B4/4B3/5B2/6K1 w");
    let result = crate::engine::Engine::new()
        .unwrap()
        .search(&game, &Limits::default().nodes(400_000));
    assert!(result.lines[0].depth >= 12, "{}", result.lines[0].depth);
}

#[test]
fn each_technique_in_the_manual_names_a_function_that_exists() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let manual = std::fs::read_to_string(root.join("docs/architecture.md")).unwrap();
    let links: Vec<_> = manual
        .lines()
        .filter_map(|row| row.split_once("| [`")?.1.split_once("`](../"))
        .collect();
    assert!(links.len() > 40);
    for (function, file) in links {
        let source = std::fs::read_to_string(root.join(file.trim_end_matches(") |"))).unwrap();
        assert!(
            ["(", "<"]
                .iter()
                .any(|next| source.contains(&format!("fn {function}{next}"))),
            "{function}"
        );
    }
}
