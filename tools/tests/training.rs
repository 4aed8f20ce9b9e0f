//! `generate`, `train`, `shrink` and `reorder` as their users drive them, on labels that are the count of the material.

use std::collections::HashSet;
use std::path::Path;
use std::process::Command;

use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use vezir::chess::{Bitboard, Color, Piece, Position, Role, Setup};
use vezir::network::{Network, Shape};

const SHIPPED: &[u8] = include_bytes!("../../nets/vezir.nnue");
const TRAIN: &str = "train --data data --held-out data";

/// Format version 1, written out here so that a change to it cannot pass unnoticed.
fn data(positions: usize) -> Vec<u8> {
    let mut bytes = b"VezirDat\x01\0\0\0".to_vec();
    let mut rng = StdRng::seed_from_u64(1);
    let mut position = Position::start();
    while bytes.len() < 12 + 26 * positions {
        let next = position
            .legal_moves()
            .choose(&mut rng)
            .map(|&mv| position.play(mv));
        position = next
            .filter(|next| next.fullmove_number() < 80)
            .unwrap_or(Position::start());
        if position.side() == Color::White {
            let pieces: u128 = position
                .men()
                .zip(0..)
                .map(|((piece, _), place)| (piece.index() as u128) << (4 * place))
                .sum();
            let score: i32 = position
                .men()
                .map(|(piece, _)| piece.role().value() * [1, -1][piece.color().index()])
                .sum();
            bytes.extend(position.occupied().0.to_le_bytes());
            bytes.extend(pieces.to_le_bytes());
            bytes.extend((score as i16).to_le_bytes());
        }
    }
    bytes
}

fn unpack(packed: &[u8; 26]) -> (Position, i16) {
    let mut setup = Setup::EMPTY;
    for (place, square) in Bitboard(u64::from_le_bytes(packed[..8].try_into().unwrap()))
        .into_iter()
        .enumerate()
    {
        setup.board[square.index()] =
            Some(Piece::ALL[usize::from(packed[8 + place / 2] >> (place % 2 * 4) & 15)]);
    }
    (
        setup.validate().unwrap(),
        i16::from_le_bytes([packed[24], packed[25]]),
    )
}

/// A file laid out as Stockfish 15.1's network, all zeros but for the piece-square values.
fn teacher() -> Vec<u8> {
    let mut file = vec![0; 47_001_499];
    file[..12].copy_from_slice(
        [0x7af3_2f20, 0x1c10_2ef2, 75]
            .map(u32::to_le_bytes)
            .as_flattened(),
    );
    for (index, value) in file[46_139_483..46_860_379].chunks_mut(4).enumerate() {
        let plane = index / 8 / 64 % 11;
        value.copy_from_slice(
            &(32 * Role::ALL[plane / 2].value() * [1, -1][plane % 2]).to_le_bytes(),
        );
    }
    file
}

/// A folder with some training data in it.
struct Workshop(tempfile::TempDir);

impl Workshop {
    fn new() -> Self {
        let workshop = Self(tempfile::tempdir().unwrap());
        workshop.write("data", &data(9 * 1024));
        workshop
    }

    fn write(&self, name: &str, bytes: &[u8]) {
        std::fs::write(self.0.path().join(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.0.path().join(name)).unwrap()
    }

    fn network(&self, name: &str) -> Network {
        Network::from_bytes(&self.read(name)).unwrap()
    }

    fn command(&self, program: impl AsRef<Path>, arguments: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(&self.0).args(arguments.split(' '));
        command
    }

    fn tools(&self, arguments: &str) -> Command {
        self.command(env!("CARGO_BIN_EXE_vezir-tools"), arguments)
    }

    fn run(&self, arguments: &str) {
        succeed(&mut self.tools(arguments));
    }

    #[track_caller]
    fn assert_refused(&self, arguments: &str, cause: &str) {
        let output = self.tools(arguments).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            matches!(output.status.code(), Some(1 | 2)) && message.contains(cause),
            "{message}"
        );
    }

    /// The held-out losses in a run's log.
    fn losses(&self, run: &str) -> Vec<f64> {
        let log = String::from_utf8(self.read(&format!("{run}/loss.csv"))).unwrap();
        log.lines()
            .skip(1)
            .map(|row| row.split(',').nth(2).unwrap().parse().unwrap())
            .collect()
    }
}

fn succeed(command: &mut Command) {
    let output = command.output().unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
}

/// The floats that lead to the score are rescaled on their way through the trainer, which may change their
/// last bit.
fn assert_same_weights(a: &Network, b: &Network) {
    let a = a.to_bytes();
    let b = b.to_bytes();
    let differing = a.iter().zip(&b).filter(|(a, b)| a != b).count();
    assert!(
        a.len() == b.len() && differing < 100,
        "{differing} bytes differ"
    );
}

#[test]
fn training_lowers_the_loss_and_ends_alike_whatever_the_pauses_and_threads() {
    let shop = Workshop::new();
    let flags = "--rate 0.02 --millions 0.049 --save-every 0.016 --width 128 --threats --pawn-pairs --stochastic-rounding";
    shop.run(&format!("{TRAIN} {flags} --out whole"));
    let losses = shop.losses("whole");
    assert!(
        losses.len() == 3 && losses[2] < 0.99 * losses[0],
        "{losses:?}"
    );

    shop.run(&format!("{TRAIN} {flags} --out paused --pause-at 0.016"));
    assert_eq!(shop.losses("paused"), losses[..1]);
    shop.write("kept.nnue", &shop.read("paused/network.nnue"));
    succeed(
        shop.tools(&format!("{TRAIN} {flags} --out paused"))
            .env("RAYON_NUM_THREADS", "3"),
    );
    assert!(shop.read("paused/network.nnue") == shop.read("whole/network.nnue"));
    assert_eq!(shop.losses("paused"), losses);

    // With only the network left, the rest of the schedule still gains.
    shop.run(&format!(
        "{TRAIN} {flags} --out found --from kept.nnue --start-at 0.016"
    ));
    assert!(shop.losses("found").len() == 2 && shop.losses("found")[1] < losses[0]);
}

#[test]
fn a_folder_resumes_only_its_own_run_and_a_refusal_changes_nothing() {
    let shop = Workshop::new();
    let run = format!("{TRAIN} --millions 0.008 --width 128 --out run");
    shop.assert_refused(&format!("{run} --from mistyped"), "cannot read mistyped");
    assert!(!shop.0.path().join("run").exists());
    shop.run(&run);
    let files =
        || ["checkpoint", "network.nnue", "loss.csv"].map(|name| shop.read(&format!("run/{name}")));
    let before = files();

    shop.write("other.nnue", &before[1]);
    shop.assert_refused(
        &format!("{run} --from other.nnue"),
        "it is another run: --from was not given",
    );
    shop.assert_refused(
        &format!("{run} --rate 0.001"),
        "--rate was 0.002, and is now 0.001",
    );
    shop.assert_refused(
        &format!("{run} --from run/network.nnue"),
        "it is the input run/network.nnue",
    );
    shop.assert_refused(
        &format!("{run} --rate NaN"),
        "expected a number from 0 to 1",
    );
    shop.assert_refused(&format!("{run} --distinct"), "cannot be used with");
    shop.run(&run);
    assert!(files() == before);

    shop.write("run/checkpoint", &before[0][..before[0].len() - 1]);
    shop.assert_refused(&run, "damaged or cut short");
    std::fs::remove_file(shop.0.path().join("run/checkpoint")).unwrap();
    shop.assert_refused(&run, "holds another run's network");
    assert!(shop.read("run/network.nnue") == before[1] && shop.read("run/loss.csv") == before[2]);
}

#[test]
fn foreign_and_damaged_data_and_impossible_shapes_are_named() {
    let shop = Workshop::new();
    let run = format!("{TRAIN} --millions 0.008 --out run");
    shop.assert_refused(&format!("{run} --width 100"), "must be a multiple of 128");
    shop.write("old.nnue", SHIPPED);
    shop.assert_refused(
        &format!("{run} --from old.nnue --width 128"),
        "which only `shrink` can change",
    );
    shop.assert_refused(
        &format!("{run} --king-buckets 3"),
        "must have 1, 2, 4, 8 or 16",
    );
    let mut holed = shop.read("data");
    holed[12 + 26..][..26].fill(0);
    shop.write("data", &holed);
    shop.assert_refused(&format!("{run} --width 128"), "damaged position");
    shop.write("data", b"1. e4 e5 2. Nf3");
    shop.assert_refused(&format!("{run} --width 128"), "not Vezir training data");
}

#[test]
fn a_shrunken_network_trains_on_in_its_new_shape() {
    let shop = Workshop::new();
    shop.write("old.nnue", SHIPPED);
    let shrink = "shrink old.nnue --data data";
    shop.assert_refused(&format!("{shrink} --out old.nnue"), "it is the input");
    shop.assert_refused(
        &format!("{shrink} --width 1024 --out new.nnue"),
        "neither can grow",
    );
    shop.run(&format!(
        "{shrink} --width 128 --king-buckets 2 --no-pawn-pairs --out new.nnue"
    ));
    let run =
        format!("{TRAIN} --from new.nnue --millions 0.04 --save-every 0.008 --rate 0.02 --out run");
    shop.run(&format!("{run} --pause-at 0.008"));
    shop.run(&run);
    let shape = Shape {
        king_buckets: 2,
        tactics: true,
        ..Shape::plain(128)
    };
    assert_eq!(shop.network("run/network.nnue").shape(), shape);
    let losses = shop.losses("run");
    assert!(losses[4] < losses[0], "{losses:?}");
}

#[test]
fn a_checkpoint_of_format_2_is_resumed_to_the_same_network() {
    let shop = Workshop::new();
    let run = format!("{TRAIN} --millions 0.016 --save-every 0.008 --width 128");
    shop.run(&format!("{run} --out straight"));
    shop.run(&format!("{run} --out old --pause-at 0.008"));

    // Format 2 did not name the king buckets.
    let new = shop.read("old/checkpoint");
    let length = u32::from_le_bytes(new[12..16].try_into().unwrap()) as usize;
    let (preamble, floats) = new[16..new.len() - 4].split_at(length);
    let preamble = String::from_utf8_lossy(preamble).replace("\"king_buckets\":16,", "");
    assert!(!preamble.contains("king"));
    let length = (preamble.len() as u32).to_le_bytes();
    let mut old = [
        b"VezirChk\x02\0\0\0",
        &length[..],
        preamble.as_bytes(),
        floats,
    ]
    .concat();
    old.extend(crc32fast::hash(&old).to_le_bytes());
    shop.write("old/checkpoint", &old);

    shop.run(&format!("{run} --out old"));
    assert!(shop.read("old/network.nnue") == shop.read("straight/network.nnue"));
}

#[test]
fn a_network_taken_up_and_not_moved_comes_out_the_same() {
    let shop = Workshop::new();
    shop.write("old.nnue", SHIPPED);
    shop.run(&format!(
        "{TRAIN} --from old.nnue --rate 0 --millions 0.008 --out run"
    ));
    assert_same_weights(&shop.network("run/network.nnue"), &shop.network("old.nnue"));
}

#[test]
fn reordering_may_replace_its_network_but_never_its_data() {
    let shop = Workshop::new();
    shop.run(&format!("{TRAIN} --millions 0.008 --width 128 --out ."));
    let network = shop.read("network.nnue");
    let data = shop.read("data");
    shop.assert_refused(
        "reorder data --data data --out new.nnue",
        "data: it is not a Vezir network",
    );
    shop.assert_refused(
        "reorder network.nnue --data data --out ./data",
        "it is the input data",
    );
    shop.assert_refused(
        "reorder network.nnue --data data --out .",
        "not a plain file",
    );
    // A limit on the size of files stands in for a full disk.
    #[cfg(unix)]
    {
        let script =
            "ulimit -f 100; exec \"$0\" reorder network.nnue --data data --out network.nnue";
        let mut cramped = shop.command("sh", "-c");
        assert!(
            !cramped
                .args([script, env!("CARGO_BIN_EXE_vezir-tools")])
                .output()
                .unwrap()
                .status
                .success()
        );
    }
    assert!(shop.read("network.nnue") == network && shop.read("data") == data);
    shop.run("reorder network.nnue --data data --out network.nnue");
    assert!(
        shop.network("network.nnue").shape() == Shape::plain(128)
            && shop.read("network.nnue") != network
    );
}

#[test]
fn generating_thins_as_asked_and_replaces_a_file_only_by_a_whole_one() {
    let shop = Workshop::new();
    shop.write("teacher", &teacher());
    shop.write("seeds.epd", b"r3k3/8/8/8/8/8/4P3/4K2R w - -\n");
    let data = shop.read("data");
    let generate = "generate --teacher teacher --millions 0.005";
    shop.assert_refused(
        &format!("{generate} --out teacher"),
        "it is the input teacher",
    );
    shop.assert_refused(
        &format!("{generate} --seeds seeds.epd --out seeds.epd"),
        "it is the input seeds.epd",
    );
    shop.assert_refused(
        "generate --teacher data --millions 1 --out new",
        "neither Stockfish 15.1's",
    );
    shop.write("kings.epd", b"4k3/8/8/8/8/8/8/QQ2K3 w - -\n");
    shop.assert_refused(
        &format!("{generate} --seeds kings.epd --plies 1 --keep-decided 0 --out data"),
        "too few",
    );
    assert!(shop.read("data") == data);

    // The positions beyond 600 that are not bare kings, those with a winning capture, and the duplicates.
    let census = |flags: &str| {
        shop.run(&format!("{generate} --out data {flags}"));
        let mut packed = shop.read("data")[12..].as_chunks::<26>().0.to_vec();
        assert_eq!(packed.len(), 5000);
        let count = |holds: fn(Position, i16) -> bool| {
            packed
                .iter()
                .map(unpack)
                .filter(|&(position, score)| holds(position, score))
                .count()
        };
        let decided = count(|position, score| score.abs() > 600 && position.occupied().len() > 4);
        let non_quiet = count(|position, _| {
            position
                .legal_moves()
                .iter()
                .any(|&mv| position.is_noisy(mv) && position.see_at_least(mv, 1))
        });
        packed.sort_unstable();
        packed.dedup();
        [decided, non_quiet, 5000 - packed.len()]
    };
    let usual = census("--seed 1");
    let other = census("--keep-decided 0 --non-quiet 1 --distinct");
    assert!(usual[0] > 50 && usual[1] == 0 && usual[2] > 50, "{usual:?}");
    assert!(
        other[0] == 0 && other[1] > 250 && other[2] < usual[2] / 4,
        "{other:?}"
    );
    let searched = census("--searched 0.1");
    assert!(searched[1] > 100, "{searched:?}");
}

#[test]
fn several_teachers_label_by_their_mean() {
    let shop = Workshop::new();
    let mut blind = teacher();
    blind[12..].fill(0);
    shop.write("blind", &blind);
    shop.write("teacher", &teacher());
    shop.run("generate --teacher teacher blind --plies 30 --millions 0.002 --out data");
    let labelled: Vec<_> = shop.read("data")[12..]
        .as_chunks()
        .0
        .iter()
        .map(unpack)
        .collect();
    let mut unequal = 0;
    for (position, score) in labelled
        .into_iter()
        .filter(|(position, _)| position.occupied().len() > 16)
    {
        let worth = |piece: Piece| piece.role().value() * [1, -1][piece.color().index()];
        assert_eq!(
            i32::from(score),
            position.men().map(|(piece, _)| worth(piece)).sum::<i32>() / 2
        );
        unequal += usize::from(score != 0);
    }
    assert!(unequal > 100, "{unequal}");
}

#[test]
fn self_play_follows_the_moves_that_a_search_finds() {
    let shop = Workshop::new();
    shop.write("teacher", &teacher());
    // Nc7+ wins the queen. A walk by itself mostly does not try it.
    shop.write("fork.epd", b"q3k3/pp5p/8/3N4/8/8/P7/4K3 w - -\n");
    let queenless = |flags: &str| {
        shop.run(&format!(
            "generate --teacher teacher --seeds fork.epd --millions 0.005 --out data {flags}"
        ));
        let data = shop.read("data");
        let positions = data[12..]
            .as_chunks()
            .0
            .iter()
            .map(|packed| unpack(packed).0);
        positions
            .filter(|position| position.role(Role::Queen).is_empty())
            .count()
    };
    let played = queenless("--plies 6 --self-play 500 --detour 1");
    let walked = queenless("--plies 6");
    assert!(played > 2 * walked && walked > 0, "{played} {walked}");
}

#[test]
fn fewer_detours_spread_the_labels_over_more_games() {
    let shop = Workshop::new();
    shop.write("teacher", &teacher());
    // Each game starts from its own Chess960 arrays, where kings and rooks can hardly move at first.
    let arrays = |chance: f64| {
        let flags = format!("--plies 4 --self-play 1 --detour 4 --detour-chance {chance}");
        shop.run(&format!(
            "generate --teacher teacher --millions 0.005 --out data {flags}"
        ));
        let data = shop.read("data");
        let positions = data[12..]
            .as_chunks()
            .0
            .iter()
            .map(|packed| unpack(packed).0);
        let arrays =
            positions.map(|position| (position.role(Role::King).0, position.role(Role::Rook).0));
        arrays.collect::<HashSet<_>>().len()
    };
    let sparse = arrays(0.1);
    let dense = arrays(1.0);
    assert!(2 * sparse > 3 * dense, "{sparse} {dense}");
}

#[test]
fn a_teacher_trains_a_network_with_no_data_file() {
    let shop = Workshop::new();
    shop.write("teacher", &teacher());
    let flags =
        "--rate 0.1 --millions 0.3 --save-every 0.16 --buffer 0.1 --reuse 3 --non-quiet 0.5";
    let run = format!("train --teacher teacher {flags} --width 128 --threats --out run");
    shop.run(&format!("{run} --pause-at 0.008"));
    shop.run(&run);
    let losses = shop.losses("run");
    assert!(
        losses.len() == 3 && losses[2] < 0.8 * losses[0],
        "{losses:?}"
    );
    let shape = Shape {
        tactics: true,
        ..Shape::plain(128)
    };
    assert_eq!(shop.network("run/network.nnue").shape(), shape);
}

#[test]
fn a_checkpoint_of_format_1_is_resumed_with_its_log_and_its_weights() {
    let shop = Workshop::new();
    // Twelve tiles of 64 columns, each with its rounded rows, biases, shared weights and then its own.
    const TILE: usize = 12_288 * 64 + 64 * 2 + 3 * 64 * 4 + 3 * 768 * 64 * 4 + 12_288 * 65 * 4;
    let mut checkpoint = [
        &b"VezirChk\x01\0\0\0"[..],
        &1u64.to_le_bytes(),
        &4u64.to_le_bytes(),
    ]
    .concat();
    checkpoint.resize(56_973_852, 0);
    let feature = 1000;
    let tile = 7;
    let column = 40;
    checkpoint[28 + (tile + 1) * TILE - 12_288 * 65 * 4 + (feature * 64 + column) * 4..][..4]
        .copy_from_slice(&0.5f32.to_le_bytes());
    shop.write("checkpoint", &checkpoint);
    shop.write(
        "loss.csv",
        b"samples,training loss,held-out loss,held-out error\n40960,0.7,0.7,0.7\n",
    );

    let run = format!("{TRAIN} --rate 0 --millions 0.016 --out .");
    shop.write("old.nnue", SHIPPED);
    shop.assert_refused(&format!("{run} --from old.nnue"), "format 1");
    shop.run(&run);
    assert!(
        String::from_utf8(shop.read("loss.csv"))
            .unwrap()
            .contains("\n40960,0.7,0.7,0.7\n49152,")
    );
    let expected: Vec<i8> = (0..768)
        .map(|i| if i == tile * 64 + column { 64 } else { 0 })
        .collect();
    assert_eq!(shop.network("network.nnue").row(feature), expected);
}

#[test]
#[ignore = "needs vezir-tools as built from b6cf11c, named by VEZIR_RELEASED_TOOLS"]
fn what_the_released_tools_wrote_opens_whole() {
    let shop = Workshop::new();
    let released = std::env::var("VEZIR_RELEASED_TOOLS").unwrap();
    let old = |arguments: &str| succeed(&mut shop.command(&released, arguments));
    shop.write("teacher", &teacher());
    old("generate --teacher teacher --millions 0.02 --out data");
    old(&format!("{TRAIN} --rate 0.02 --millions 0.16 --out first"));

    // A step that moves nothing makes each trainer round the same floats, and measure the result.
    let rest = "--rate 0 --millions 0.008";
    let go_on = "--rate 0.02 --millions 0.08";
    old(&format!("{TRAIN} --from first/checkpoint {rest} --out old"));
    shop.run(&format!("{TRAIN} --from first/checkpoint {rest} --out new"));
    assert!(shop.network("old/network.nnue").to_bytes() == shop.read("new/network.nnue"));

    // The running means came along too: ten more steps take both to nearly the same weights.
    old(&format!(
        "{TRAIN} --from first/checkpoint {go_on} --out old-on"
    ));
    shop.run(&format!(
        "{TRAIN} --from first/checkpoint {go_on} --out new-on"
    ));
    let [start, old, new] =
        ["old", "old-on", "new-on"].map(|run| shop.network(&format!("{run}/network.nnue")));
    let distance = |a: &Network, b: &Network| -> u32 {
        (0..12_288)
            .flat_map(|i| a.row(i).into_iter().zip(b.row(i)))
            .map(|(a, b)| u32::from(a.abs_diff(b)))
            .sum()
    };
    assert!(
        distance(&new, &old) < distance(&start, &old) / 5,
        "{} {}",
        distance(&new, &old),
        distance(&start, &old)
    );
}
