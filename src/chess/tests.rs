//! Seeded properties over random games, and the rules that are easy to get wrong.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::movegen::kinds;
use super::*;

/// A game of double Chess960. Castling, en passant and promotion are taken when offered, half the time.
fn games() -> impl Strategy<Value = Game> {
    (
        0..960u16,
        0..960u16,
        prop::collection::vec(any::<usize>(), 0..200),
    )
        .prop_map(|(white, black, choices)| {
            let mut game = Game::new(Position::chess960(white, black));
            for choice in choices {
                let mut moves = game.position().legal_moves();
                if choice % 2 == 0 && moves.iter().any(|mv| !mv.is_plain()) {
                    moves.retain(|mv| !mv.is_plain());
                }
                moves
                    .get(choice / 2 % moves.len().max(1))
                    .into_iter()
                    .for_each(|&mv| game.play(mv));
            }
            game
        })
}

fn sorted(moves: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    let mut texts: Vec<String> = moves.into_iter().map(|mv| mv.to_string()).collect();
    texts.sort();
    texts
}

/// The best that the side to move can gain by capturing on `square`, cheapest piece first.
fn exchange_gain(position: &Position, square: Square) -> i32 {
    let captures = position
        .legal_moves()
        .into_iter()
        .filter(|&mv| mv.to() == square && position.victim(mv).is_some());
    let gain =
        |mv: Move| position.victim(mv).unwrap().value() - exchange_gain(&position.play(mv), square);
    captures
        .min_by_key(|&mv| position.mover(mv).role())
        .map_or(0, gain)
        .max(0)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn moves_agree_with_cozy_chess(game in games()) {
        let fen = game.positions()[0].to_fen();
        let mut peer: cozy_chess::Board = fen.parse().unwrap();
        for (position, mv) in game.positions().iter().zip(game.moves()) {
            let mut theirs = Vec::new();
            peer.generate_moves(|moves| { theirs.extend(moves); false });
            let ours = position.legal_moves().into_iter().map(|mv| mv.to_uci(Variant::Chess960));
            prop_assert_eq!(sorted(ours), sorted(theirs));
            peer.play(mv.to_uci(Variant::Chess960).parse().unwrap());
        }
    }

    #[test]
    fn keys_and_all_else_equal_those_of_a_position_read_afresh(game in games()) {
        for position in game.positions() {
            prop_assert_eq!(&position.to_string().parse::<Position>().unwrap(), position);
        }
    }

    #[test]
    fn san_and_uci_read_back(game in games()) {
        for position in game.positions().iter().step_by(7) {
            for mv in position.legal_moves() {
                prop_assert_eq!(position.parse_san(&position.to_san(mv)), Ok(mv));
                for variant in [Variant::Standard, Variant::Chess960] {
                    prop_assert_eq!(position.parse_uci(&mv.to_uci(variant), variant), Ok(mv));
                }
            }
        }
    }

    #[test]
    fn the_stages_of_generation_and_the_legality_test_agree_with_the_whole(game in games()) {
        let position = game.position();
        let mut noisy = MoveList::new();
        let mut quiet = MoveList::new();
        position.generate::<{ kinds::NOISY }>(&mut noisy);
        position.generate::<{ kinds::QUIET }>(&mut quiet);
        prop_assert!(noisy.iter().all(|&mv| position.is_noisy(mv)));
        prop_assert!(!quiet.iter().any(|&mv| position.is_noisy(mv)));
        let legal = (0..=u16::MAX).filter_map(Move::from_bits).filter(|&mv| position.is_legal(mv));
        prop_assert_eq!(sorted(legal.map(Move::bits)), sorted(noisy.iter().chain(&quiet).map(|mv| mv.bits())));
        prop_assert_eq!(position.count_moves(), noisy.len() + quiet.len());
    }
}

#[test]
fn exchanges_count_x_rays_and_stop_when_it_pays() {
    for (fen, san) in [
        ("3r2k1/3r4/8/3p4/8/8/3R4/3Q2K1 w - -", "Rxd5"),
        ("6k1/3r4/8/3p4/8/8/3R4/3Q2K1 w - -", "Rxd5"),
        ("6k1/8/2p5/3n4/4P3/5B2/8/6K1 w - -", "exd5"),
        ("8/8/4k3/3p4/8/8/3R4/3R2K1 w - -", "Rxd5"),
        ("6k1/8/2p5/8/8/2N5/8/6K1 w - -", "Nd5"),
    ] {
        let position = *Game::at(fen).position();
        let mv = position.parse_san(san).unwrap();
        let value =
            position.victim(mv).map_or(0, Role::value) - exchange_gain(&position.play(mv), mv.to());
        assert!(
            position.see_at_least(mv, value) && !position.see_at_least(mv, value + 1),
            "{fen}"
        );
    }
}

#[test]
fn each_ending_is_recognised() {
    let ending = |game: Game| game.outcome().map(|outcome| outcome.ending);
    let dance = "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1";
    assert_eq!(ending(Game::after("f3 e5 g4 Qh4")), Some(Ending::Checkmate));
    assert_eq!(
        (
            ending(Game::after(dance)),
            ending(Game::after(dance).then("Ng8"))
        ),
        (None, Some(Ending::Repetition))
    );
    assert_eq!(
        ending(Game::at("k7/2Q5/8/8/8/8/8/K7 b - -")),
        Some(Ending::Stalemate)
    );
    let late = || Game::at("k7/8/1K6/8/8/8/8/7R w - - 99 80");
    assert_eq!(
        (ending(late().then("Rh7")), ending(late().then("Rh8"))),
        (Some(Ending::FiftyMoves), Some(Ending::Checkmate))
    );
    assert_eq!(
        ending(Game::at("kb6/8/8/8/8/8/8/K1B5 w - -")),
        Some(Ending::InsufficientMaterial)
    );
    assert_eq!(ending(Game::at("kb6/8/8/8/8/8/8/KB6 w - -")), None);
}

#[test]
fn a_flag_loses_unless_no_series_of_moves_lets_the_opponent_mate() {
    for (fen, white_wins) in [
        ("k7/8/8/8/8/8/7P/K7 b", true),
        ("k7/7p/8/8/8/8/8/K7 b", false),
        ("4k3/8/8/8/8/8/q7/5KB1 b", false),
        ("4k3/8/8/8/8/8/r7/5KB1 b", false),
        ("4k3/8/8/8/8/8/q7/5KN1 b", false),
        ("4k3/8/8/8/8/8/r7/5KN1 b", true),
        ("4k3/8/8/8/8/8/b7/5KB1 b", true),
        ("4k3/p7/8/8/8/8/8/5KB1 b", true),
        ("4k3/8/8/8/8/8/8/4NKN1 b", true),
        // Black's only move takes White's last piece.
        ("7k/6Q1/8/8/8/8/p7/2K5 b", false),
        // Neither king can pass the pawns.
        ("4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4K3 b", false),
    ] {
        let mut game = Game::at(fen);
        game.flag(Color::Black);
        let winner = white_wins.then_some(Color::White);
        assert_eq!(
            game.outcome(),
            Some(Outcome {
                winner,
                ending: Ending::Time
            }),
            "{fen}"
        );
    }
}

#[test]
fn castling_is_read_in_either_notation_and_a_kings_step_stays_a_step() {
    let san = |fen, text| {
        let position = *Game::at(fen).position();
        position.parse_move(text).map(|mv| position.to_san(mv)).ok()
    };
    for text in ["e1g1", "e1h1"] {
        assert_eq!(san("4k3/8/8/8/8/8/8/4K2R w K", text).unwrap(), "O-O");
        assert_eq!(san("4k3/8/8/8/8/8/8/4K2R w -", text), None);
    }
    assert_eq!(san("4k3/8/8/8/8/8/8/1K5R w H", "b1g1").unwrap(), "O-O");
    assert_eq!(san("4k3/8/8/8/8/8/8/5K1R w H", "f1g1").unwrap(), "Kg1");
}

#[test]
fn a_fen_is_repaired_where_it_can_be_and_refused_where_not() {
    let read = |fen| {
        Position::from_fen(fen, Variant::Standard)
            .map(|position| position.to_fen())
            .unwrap_or_else(|error| error.to_string())
    };
    assert_eq!(
        read("r3k3/8/8/8/8/8/8/4K2R w KQkq d6"),
        "r3k3/8/8/8/8/8/8/4K2R w Kq - 0 1"
    );
    assert_eq!(
        read("4r1k1/8/8/3pP3/8/8/8/4K3 w - d6 0 9"),
        "4r1k1/8/8/3pP3/8/8/8/4K3 w - - 0 9"
    );
    assert!(read("k7/8/8/8/8/P7/PPPPPPPP/KNNNNNNN w").contains("sixteen pieces"));
    let odds = "nnnnknnn/pppppppp/8/8/8/8/PPPPPPPP/1Q1QK1Q1 w - - 0 1";
    assert_eq!(read(odds), odds);
    for ending in [";", " ;", "; \r\n"] {
        assert_eq!(
            format!("{odds}{ending}")
                .parse::<Position>()
                .unwrap()
                .to_string(),
            odds
        );
    }
    assert!(read("k7/8/8/8/8/8/8/K7 w - - 0 1; bm Ka2").contains("move number"));
    assert!(read("k7/8/8/8/8/8/8/RK6 w").contains("not to move"));
    assert!(read("k7/8/8/8/8/8/8/K7 w - - x").contains("halfmove clock"));
}

#[test]
fn all_three_castling_notations_mean_the_same_rooks() {
    let read = |field| {
        Position::from_fen(
            &format!("1r2k1rr/8/8/8/8/8/8/RR2K1R1 w {field}"),
            Variant::Chess960,
        )
        .unwrap()
    };
    assert_eq!(read("KQkq"), read("GAhb"));
    assert_eq!(read("KBgq"), read("GBgb"));
    assert_ne!(read("KQkq").key(), read("KBgq").key());
}

#[test]
fn a_list_of_moves_is_played_whole_or_not_at_all() {
    let mut game = Game::after("e4");
    assert_eq!(
        game.play_san("e5 Ke3"),
        Err(MoveError::Illegal("Ke3".into()))
    );
    assert_eq!(game.moves().len(), 1);
}

#[test]
fn a_move_from_another_position_is_refused() {
    let start = Position::start();
    let mv = start.parse_san("e4").unwrap();
    let next = start.try_play(mv).unwrap();
    assert_eq!(next.try_play(mv), Err(MoveError::Illegal("e2e4".into())));
}

#[test]
fn transpositions_meet_in_a_set() {
    let games = ["Nf3 Nf6 Nc3", "Nc3 Nf6 Nf3", "Nc3 Nc6 Nf3"].map(Game::after);
    let set: std::collections::HashSet<_> = games.iter().map(Game::position).collect();
    assert_eq!(set.len(), 2);
}
