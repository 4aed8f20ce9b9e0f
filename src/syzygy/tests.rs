use std::path::PathBuf;

use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

use super::*;
use crate::chess::{Piece, Setup, Variant};
use crate::formats::Epd;

fn data() -> PathBuf {
    std::env::var_os("VEZIR_TEST_DATA")
        .expect("VEZIR_TEST_DATA names the data folder")
        .into()
}

fn published() -> Vec<Epd> {
    let text = std::fs::read_to_string(data().join("positions/syzygy-values.epd")).unwrap();
    text.lines()
        .filter_map(|line| Epd::parse(line, Variant::Standard).unwrap())
        .collect()
}

#[test]
fn a_missing_folder_and_a_cut_file_are_each_named_once() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("KQvK.rtbw"), [0x71, 0xe8, 0x23, 0x5d, 1]).unwrap();
    let tables = Tablebases::open(
        &std::env::join_paths([folder.path(), &folder.path().join("no such")]).unwrap(),
    );
    let errors = tables.take_errors();
    let [TablebaseError::Damaged(cut), TablebaseError::Io(missing, _)] = &errors[..] else {
        panic!("{errors:?}")
    };
    assert!(cut.ends_with("KQvK.rtbw") && missing.ends_with("no such"));
    assert!(tables.take_errors().is_empty() && tables.max_men() == 0);
}

#[test]
#[ignore = "needs the Syzygy tables in VEZIR_TEST_DATA"]
fn matches_the_published_values() {
    let tables = Tablebases::open(data().join("syzygy").as_os_str());
    let covered: Vec<Epd> = published()
        .into_iter()
        .filter(|epd| epd.position.occupied().len() <= 4)
        .collect();
    assert!(covered.len() > 100);
    for epd in covered {
        let found = [
            tables.wdl(&epd.position).map(|wdl| wdl as i32),
            tables.dtz(&epd.position).map(|dtz| dtz.plies),
        ];
        let expected = ["wdl", "dtz"].map(|opcode| epd.operands(opcode)[0].parse().ok());
        assert_eq!(found, expected, "{}", epd.position.to_fen());
    }
    assert!(tables.take_errors().is_empty());
}

#[test]
#[ignore = "needs the Syzygy tables in VEZIR_TEST_DATA"]
fn no_damage_to_a_file_panics() {
    let mut rng = StdRng::seed_from_u64(3);
    let positions = published();
    let mut noticed = 0;
    for _ in 0..60 {
        let folder = tempfile::tempdir().unwrap();
        for entry in data().join("syzygy").read_dir().unwrap().flatten() {
            let mut bytes = std::fs::read(entry.path()).unwrap();
            let reach = bytes.len().min([24, 200, 20_000][rng.random_range(0..3)]);
            (0..rng.random_range(0..3))
                .for_each(|_| bytes[rng.random_range(4..reach)] = rng.random());
            bytes.truncate(bytes.len() - if rng.random_bool(0.1) { 64 } else { 0 });
            std::fs::write(folder.path().join(entry.file_name()), bytes).unwrap();
        }
        let tables = Tablebases::open(folder.path().as_os_str());
        positions
            .iter()
            .for_each(|epd| _ = tables.dtz(&epd.position));
        noticed += tables.take_errors().len();
    }
    assert!(noticed > 100);
}

/// By plain minimax: whether White, with no pawn, mates a bare king within `plies`.
fn mates_within(position: &Position, plies: i32) -> bool {
    let mut after = position
        .legal_moves()
        .into_iter()
        .map(|mv| position.play(mv));
    match position.side() {
        crate::chess::Color::White => {
            plies > 0 && after.any(|after| mates_within(&after, plies - 1))
        }
        _ if plies == 0 || position.count_moves() == 0 => position.is_checkmate(),
        _ => after.all(|after| mates_within(&after, plies - 1)),
    }
}

#[test]
#[ignore = "needs the Syzygy tables in VEZIR_TEST_DATA"]
fn a_rounded_distance_that_just_fits_is_settled_as_minimax_has_it() {
    let tables = Tablebases::open(data().join("syzygy").as_os_str());
    let mut rng = StdRng::seed_from_u64(6);
    let mut verdicts = [0; 2];
    while verdicts.iter().any(|&count| count < 5) {
        let mut setup = Setup {
            side: crate::chess::Color::ALL[rng.random_range(0..2)],
            ..Setup::EMPTY
        };
        let men = [
            &[Piece::WhiteQueen][..],
            &[Piece::WhiteRook],
            &[Piece::WhiteBishop, Piece::WhiteKnight],
        ];
        for &piece in men[rng.random_range(0..3)]
            .iter()
            .chain(&[Piece::WhiteKing, Piece::BlackKing])
        {
            setup.board[rng.random_range(0..64)] = Some(piece);
        }
        let Ok(position) = setup.validate() else {
            continue;
        };
        for mv in position.legal_moves() {
            let dtz = tables.dtz_of_move(&position, mv).unwrap();
            if dtz.rounded && (1..=5).contains(&dtz.plies.abs()) {
                let in_time = mates_within(&position.play(mv), dtz.plies.abs() - 1);
                let settled = tables.zeroes_in_time(&position, mv, dtz, dtz.plies.abs(), &|| true);
                assert_eq!(settled, Some(in_time), "{} {mv:?}", position.to_fen());
                verdicts[usize::from(in_time)] += 1;
            }
        }
    }
}
