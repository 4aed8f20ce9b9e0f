//! The network's reader and its evaluation as a target for `fuzz/`.

use super::shape::Shape;
use super::{Evaluator, MAX_PLY, Network};
use crate::chess::Position;
use crate::cpu::Isa;

/// The bytes as a file; then as the shape and weights of a sound one, as damage to it, and as moves.
pub fn fuzz(bytes: &[u8]) {
    // No network is as short as a fuzzer's input.
    assert!(Network::from_bytes(bytes).is_err());
    let Some(&choice) = bytes.last() else { return };
    let shape = Shape {
        width: 128,
        king_buckets: 1 << (choice / 4 % 5),
        tactics: choice & 1 != 0,
        pawn_pairs: choice & 2 != 0,
    };
    let (network, mut file) = Network::patterned(shape, bytes);

    let whole = file.clone();
    file.iter_mut()
        .skip(usize::from(bytes[0]))
        .zip(bytes)
        .take(4)
        .for_each(|(byte, damage)| *byte ^= damage);
    assert_eq!(Network::from_bytes(&file).is_ok(), file == whole);

    // Whatever the weights, infinities included, a copy through a file must agree with them, and every
    // instruction set with a full recount.
    let copy = Network::from_bytes(&network.to_bytes()).unwrap();
    for isa in Isa::available() {
        let mut evaluator = Evaluator::new(&network);
        let mut position = Position::start();
        assert_eq!(
            evaluator.restart(&network, &position),
            Evaluator::new(&copy).restart(&copy, &position)
        );
        for &byte in bytes.iter().take(MAX_PLY) {
            let Some(&mv) = position.legal_moves().iter().cycle().nth(byte.into()) else {
                break;
            };
            position = position.play(mv);
            evaluator.push(&position);
            evaluator.verify(isa, &network, &position);
        }
    }
}
