//! Every parser of ours behind one signature, for `fuzz/` and for a quick seeded test. Whatever is
//! accepted must also be usable, and must survive being written and read again.

use std::cell::RefCell;
use std::cmp::Reverse;

use rand::SeedableRng;
use rand::rngs::StdRng;

use crate::book::Book;
use crate::chess::{Game, Position, Variant};
use crate::engine::{Engine, Limits};
use crate::formats::Epd;
use crate::formats::input;
use crate::formats::pgn::PgnReader;
use crate::text::decode;

pub use crate::eval::fuzz as network;
pub use crate::play::fuzz as request;
pub use crate::uci::fuzz as uci;

thread_local! {
    static ENGINE: RefCell<Engine> = RefCell::new(Engine::new().unwrap());
}

fn search(engine: &mut Engine, position: Position) {
    let answer = engine.search(&Game::new(position), &Limits::default().nodes(100));
    assert!(answer.problems.is_empty());
}

pub fn epd(bytes: &[u8]) {
    for (_, Epd { position, .. }) in Epd::read(bytes, Variant::Chess960).flatten() {
        assert_eq!(
            Position::from_fen(&position.to_fen(), Variant::Standard),
            Ok(position)
        );
        ENGINE.with_borrow_mut(|engine| search(engine, position));
    }
}

pub fn san(bytes: &[u8]) {
    let mut game = Game::new(Position::start());
    for word in decode(bytes).split(' ') {
        if let Ok(mv) = game.attempt_text(word) {
            assert_eq!(
                game.position().parse_san(&game.position().to_san(mv)),
                Ok(mv)
            );
            game.play(mv);
        }
    }
}

pub fn pgn(bytes: &[u8]) {
    for record in PgnReader::new(input::lines(bytes)).flatten() {
        let text = record.to_string();
        let again: Vec<_> = PgnReader::new(input::lines(text.as_bytes())).collect();
        let moves = |games: Vec<Game>| {
            games
                .iter()
                .map(|game| game.moves().to_vec())
                .collect::<Vec<_>>()
        };
        assert!(
            matches!(&again[..], [Ok(again)] if moves(again.games()) == moves(record.games())),
            "{text}"
        );
    }
}

/// The start position's key, from the description of the Polyglot format.
const START_KEY: u64 = 0x463b_9618_1691_fc9c;

/// The book's choice in the start position must be the one that a plain scan of the file finds.
pub fn book(bytes: &[u8]) {
    let file = tempfile::NamedTempFile::new().unwrap();
    let game = Game::new(Position::start());
    std::fs::write(&file, bytes).unwrap();
    let entries: Vec<u128> = bytes
        .as_chunks()
        .0
        .iter()
        .map(|&entry| u128::from_be_bytes(entry))
        .collect();
    let sorted = entries.is_sorted_by_key(|entry| entry >> 64);
    let is_sound = sorted && (1..1024).contains(&entries.len()) && bytes.len().is_multiple_of(16);
    let chosen =
        Book::open(file.path()).map(|book| book.choose(&game, true, &mut StdRng::seed_from_u64(0)));

    let legal = game.position().legal_moves();
    let offered = entries
        .iter()
        .filter(|&entry| (entry >> 64) as u64 == START_KEY)
        .filter_map(|entry| {
            let squares = usize::from((entry >> 48) as u16);
            let weight = (entry >> 32) as u16;
            let mv = legal
                .iter()
                .find(|mv| (mv.from().index(), mv.to().index()) == (squares / 64, squares % 64));
            mv.filter(|_| weight > 0).map(|&mv| (mv, weight))
        });
    if is_sound {
        let heaviest = offered.min_by_key(|&(_, weight)| Reverse(weight));
        assert_eq!(chosen.unwrap().unwrap(), heaviest.map(|(mv, _)| mv));
    }
}

#[cfg(test)]
#[test]
fn mutated_inputs_break_no_parser() {
    use rand::Rng;

    type Target = fn(&[u8]);
    let targets: [(Target, &[u8], usize); 7] = [
        (uci, include_bytes!("../fuzz/seeds/uci"), 3000),
        (epd, include_bytes!("../fuzz/seeds/epd"), 500),
        (san, include_bytes!("../fuzz/seeds/san"), 1000),
        (pgn, include_bytes!("../fuzz/seeds/pgn"), 3000),
        (request, include_bytes!("../fuzz/seeds/request"), 60),
        (book, include_bytes!("../fuzz/seeds/book"), 300),
        (network, b"VezirNet", 5),
    ];
    let mut rng = StdRng::seed_from_u64(1);
    for (target, seed, rounds) in targets {
        for _ in 0..rounds {
            let mut bytes = seed.to_vec();
            for _ in 0..rng.random_range(0..4) {
                let at = rng.random_range(0..bytes.len());
                let borrowed = bytes[rng.random_range(0..bytes.len())];
                match rng.random_range(0..3) {
                    0 => bytes[at] = if rng.random() { borrowed } else { rng.random() },
                    1 => bytes.insert(at, borrowed),
                    _ => _ = bytes.remove(at),
                }
            }
            target(&bytes);
        }
    }
}
