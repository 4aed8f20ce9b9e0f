//! `PARSER=pgn cargo fuzz run --sanitizer none parsers`. One program serves all, to build only once.
#![no_main]

#[allow(dead_code)]
#[path = "../tools/src/data/packed.rs"]
mod packed;

use std::sync::LazyLock;

use vezir::chess::Piece;
use vezir::fuzzing;

static PARSER: LazyLock<fn(&[u8])> = LazyLock::new(|| match std::env::var("PARSER").as_deref() {
    Ok("uci") => fuzzing::uci,
    Ok("epd") => fuzzing::epd,
    Ok("san") => fuzzing::san,
    Ok("pgn") => fuzzing::pgn,
    Ok("book") => fuzzing::book,
    Ok("network") => fuzzing::network,
    Ok("request") => fuzzing::request,
    Ok("data") => data,
    _ => panic!("set PARSER to uci, epd, san, pgn, book, network, request or data"),
});

fn data(bytes: &[u8]) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let Ok(mut data) = packed::DataFile::open(file.path()) else {
        return;
    };
    let mut positions = vec![bytemuck::Zeroable::zeroed(); data.positions as usize];
    data.read(0, &mut positions).unwrap();
    for board in positions
        .iter()
        .filter_map(|position| position.unpack().ok())
    {
        assert!(
            Piece::ALL
                .into_iter()
                .map(|piece| board.pieces(piece).len() as u64)
                .sum::<u64>()
                <= 32
        );
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| PARSER(bytes));
