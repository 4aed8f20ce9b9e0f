use super::*;
use crate::analysis::Standing;
use crate::chess::Variant;
use crate::eval::UciScore;

/// White is a queen down, and has left the bishop on c4 to be taken.
const QUEEN_DOWN: &str = "e4 e5 Qh5 Nc6 Bc4 g6 Qxe5+ Nxe5";

fn with_judge<T>(work: impl FnOnce(Judge) -> T) -> T {
    let limits = Limits::default().nodes(2000);
    work(Judge::new(&mut Engine::new().unwrap(), &limits))
}

fn record(game: &Game) -> PgnGame {
    PgnGame::of(game, Variant::Standard)
}

fn review(game: &Game) -> Vec<Verdict> {
    with_judge(|mut judge| judge.review(&record(game)).verdicts)
}

fn sentence(consequence: Option<Consequence>) -> String {
    consequence.map_or(String::new(), |what| what.to_string())
}

#[test]
fn a_move_is_judged_even_in_a_lopsided_position() {
    let ahead = "6k1/5ppp/8/8/8/2N5/5PPP/1Q1R2K1 w - -";
    let behind = "qr4k1/5ppp/8/8/8/8/5PPP/5K2 w - -";
    let far_ahead = "5rk1/pp3ppp/2n5/8/8/1BN1BN2/PPP2PPP/R2Q1RK1 w - -";
    with_judge(|mut judge| {
        for (fen, san, wanted) in [
            (ahead, "h3", "It misses mate in 1 move."),
            (ahead, "Qb8#", ""),
            (ahead, "Rd8#", ""),
            (behind, "Kg1", "It allows mate in 1 move."),
            (far_ahead, "Qd8", "It loses the queen"),
        ] {
            let game = Game::at(fen);
            let verdict = judge.verdict(&game, game.position().parse_san(san).unwrap());
            let said = sentence(verdict.consequence());
            assert!(said.starts_with(wanted), "{san}: {said}");
            assert_eq!(verdict.mark().is_none(), wanted.is_empty(), "{san}");
        }
    });
}

#[test]
fn the_second_look_clears_a_move_that_only_the_first_one_doubted() {
    let game = Game::after("e4");
    let played = game.position().parse_san("e5").unwrap();
    let rival = game.position().parse_san("c5").unwrap();
    let before = Assessment::new(UciScore::Centipawns(0), vec![rival]);
    let after = Assessment::new(UciScore::Centipawns(300), vec![]);
    let mut verdict = Verdict::new(game.position(), played, before, after);
    assert_eq!(verdict.mark(), Some(Mark::Blunder));
    with_judge(|mut judge| judge.second_look(&game, &mut verdict));
    assert_eq!(verdict.mark(), None);
}

#[test]
fn a_review_marks_only_the_chosen_sides_and_can_be_broken_off() {
    let game = Game::after("f3 e5 g4 Qh4");
    with_judge(|mut judge| {
        let mut shares = Vec::new();
        let note = |share| {
            shares.push(share);
            ControlFlow::Continue(())
        };
        let review = judge.review_with(&record(&game), note).unwrap();
        assert!(shares.is_sorted());
        assert!(shares.iter().all(|share| (0.0..1.0).contains(share)));
        let blunder = &review.verdicts()[2];
        assert_eq!(blunder.consequence(), Some(Consequence::AllowsMate(1)));
        assert_eq!(blunder.after.best_line, game.moves()[3..]);

        let mut judge = judge.sides(&[Color::Black]);
        let review = judge.review(&record(&game));
        assert_eq!(review.verdicts()[2].mark(), None);
        assert_eq!(review.summary(Color::White), None);

        let broken_off = judge.review_with(&record(&game), |_| ControlFlow::Break(()));
        assert!(broken_off.is_none());
    });
}

#[test]
fn a_weakened_engine_judges_at_full_strength_and_stays_weakened() {
    let record = record(&Game::after(QUEEN_DOWN));
    let limits = Limits::default().nodes(500);
    let mut engine = Engine::new().unwrap();
    let at_full_strength = Judge::new(&mut engine, &limits).review(&record);
    engine.settings.rating = Some(600);
    let weakened = Judge::new(&mut engine, &limits).review(&record);
    assert_eq!(weakened.to_json(), at_full_strength.to_json());
    assert_eq!(engine.settings.rating, Some(600));
}

#[test]
fn a_verdict_does_not_depend_on_what_was_played_later() {
    let short = Game::after(QUEEN_DOWN).then("Nf3 Nxc4");
    let long = short.clone().then("Nc3 Bg7 Ne5 Bxe5 d3 Nb6 Bh6 Nxh6");
    let short = review(&short);
    let long = review(&long);
    assert_eq!(format!("{short:?}"), format!("{:?}", &long[..short.len()]));
    assert_eq!(short[6].mark(), Some(Mark::Blunder));
}

#[test]
fn a_queen_is_hung_past_a_draw_that_nobody_claimed() {
    let fen = |clock: u8| format!("r5k1/5ppp/8/8/8/7P/5PP1/3Q2K1 w - - {clock} 90");
    let shuffle = "Qd2 Kf8 Qd1 Kg8 ";
    for (clock, moves) in [
        (101, "Qd2 Kf8 Qa5".to_string()),
        (98, "Qd2 Kf8 Qa5".to_string()),
        (0, shuffle.repeat(2) + "Qa4"),
        (0, shuffle.repeat(2) + "Qd2 Kf8 Qa5"),
    ] {
        let verdicts = review(&Game::at(&fen(clock)).then(&moves));
        let hung = verdicts.last().unwrap();
        assert_eq!(hung.mark(), Some(Mark::Blunder), "{clock} {moves}");
        assert!(hung.before.chances > 70.0, "{clock} {moves}");
        assert_eq!(sentence(hung.consequence()), "It loses the queen.");
    }
    // The move that allows the claim throws the win away. Once the claim is let go, the next does not.
    let verdicts = review(&Game::at(&fen(99)).then("Qd2 h6"));
    assert_eq!(verdicts[0].mark(), Some(Mark::Blunder));
    assert_eq!(review(&Game::at(&fen(100)).then("Qd2"))[0].mark(), None);
}

/// Tries every legal move where `played` went wrong. `is_wrong` says, from the rules alone, whether
/// the position after a try has the same fault.
fn try_every_move(game: &Game, played: &str, is_wrong: impl Fn(&Game) -> bool) {
    let played = game.position().parse_san(played).unwrap();
    with_judge(|mut judge| {
        let best = judge.verdict(game, played).before.best_line[0];
        let mut wrong_tries = 0;
        for tried in game.legal_moves() {
            let retry = judge.retry(game, played, best, tried);
            let name = game.position().to_san(tried);
            let mut after = game.clone();
            after.play(tried);
            if is_wrong(&after) {
                wrong_tries += 1;
                assert!(!retry.standing.is_right(), "{name}");
                assert_ne!(retry.standing, Standing::Inexact, "{name}");
            }
            if retry.standing == Standing::SameFault {
                assert!(retry.consequence.is_some(), "{name}");
            }
            assert_eq!(retry.standing == Standing::Best, tried == best, "{name}");
        }
        assert!(wrong_tries > 1);
    });
}

/// Whether the side to move wins a piece or more by one capture.
fn hangs_a_piece(game: &Game) -> bool {
    let wins_piece = |&mv: &Move| game.position().see_at_least(mv, 300);
    game.legal_moves().iter().any(wins_piece)
}

fn has_mate_in_one(game: &Game) -> bool {
    let mates = |&mv: &Move| game.position().play(mv).is_checkmate();
    game.legal_moves().iter().any(mates)
}

#[test]
fn no_try_with_the_same_fault_passes_in_a_lost_game() {
    let rook_down = Game::at("r3r1k1/5pp1/7p/8/1p6/2N4P/5PP1/3R2K1 w - -");
    try_every_move(&rook_down, "g3", hangs_a_piece);
    let back_rank = Game::at("qr4k1/5ppp/8/8/8/8/5PPP/6K1 w - -");
    try_every_move(&back_rank, "Kh1", has_mate_in_one);
}

#[test]
fn no_try_with_the_same_fault_passes_in_a_level_game() {
    let scholars_mate = Game::after("e4 e5 Bc4 Nc6 Qh5");
    try_every_move(&scholars_mate, "Nf6", has_mate_in_one);
}

#[test]
fn no_try_with_the_same_fault_passes_in_a_won_game() {
    let mate_in_one = Game::at("6k1/5ppp/8/8/8/8/5PPP/3R2K1 w - -");
    try_every_move(&mate_in_one, "h3", |game| !game.position().is_checkmate());
    let attacked_knight = Game::at("r5k1/5pp1/7p/8/1p6/2N4P/5PP1/3RR1K1 w - -");
    try_every_move(&attacked_knight, "g3", hangs_a_piece);
}
