//! What a season is split by: a game's date and opening, a move's phase and clock, a blunder's kind.

use std::time::Duration;

use serde::Serialize;

use crate::analysis::material::{LEAST_MATERIAL, Trade};
use crate::analysis::report::numbered_line;
use crate::analysis::{Consequence, Review, Verdict};
use crate::chess::{Bitboard, Color, Position, Role};

/// With no tag to name it, an opening is known by this many plies.
const OPENING_PLIES: usize = 3;

/// Like `2026-03-01`, or as much of its start as is known.
pub fn date(review: &Review) -> Option<String> {
    ["Date", "UTCDate"].into_iter().find_map(|name| {
        let is_number = |part: &&str| part.parse::<u16>().is_ok();
        let mut parts = review.known_tag(name)?.split(['.', '-', '/']);
        // A date that starts with the day or the month cannot be read for certain.
        let year = parts
            .next()
            .filter(|year| year.len() == 4 && is_number(year))?;
        let mut date = year.to_string();
        for part in parts.take(2).take_while(is_number) {
            date += &format!("-{part:0>2}");
        }
        Some(date)
    })
}

/// The opening's family, without the variation: a season has too few games of each of those.
pub fn opening(review: &Review) -> String {
    if let Some(name) = review.known_tag("Opening").or(review.known_tag("ECO")) {
        let (family, _) = name.split_once([':', ',']).unwrap_or((name, ""));
        return family.trim().into();
    }
    let start = &review.record.start;
    if *start != Position::start() {
        return "Another starting position".into();
    }
    let plies = review.record.main.plies.iter().take(OPENING_PLIES);
    let moves: Vec<_> = plies.map_while(|ply| ply.mv).collect();
    numbered_line(start, &moves).join(" ")
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    Opening,
    Middlegame,
    Endgame,
}

impl Phase {
    fn of(position: &Position) -> Self {
        let kings_and_pawns = position.role(Role::King) | position.role(Role::Pawn);
        let pieces = (position.occupied() & !kings_and_pawns).into_iter().count();
        let is_developed = |side: Color| {
            let at_home = position.color(side) & Bitboard::rank(side.rank(0));
            at_home.into_iter().count() < 4
        };
        if pieces <= 6 {
            Self::Endgame
        } else if pieces <= 10 || Color::ALL.into_iter().any(is_developed) {
            Self::Middlegame
        } else {
            Self::Opening
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Opening => "Opening",
            Self::Middlegame => "Middlegame",
            Self::Endgame => "Endgame",
        }
    }
}

/// One for each verdict. A game never returns to an earlier phase, not even by a promotion.
pub fn phases(review: &Review) -> Vec<Phase> {
    let mut reached = Phase::Opening;
    let advance = |verdict: &Verdict| {
        reached = reached.max(Phase::of(&verdict.position));
        reached
    };
    review.verdicts.iter().map(advance).collect()
}

/// A band of the clock, as an index into `BANDS`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct TimeLeft(usize);

impl TimeLeft {
    /// The least seconds of each.
    const BANDS: [(u64, &str); 6] = [
        (600, "10 minutes or more"),
        (180, "3 to 10 minutes"),
        (60, "1 to 3 minutes"),
        (30, "30 to 60 seconds"),
        (10, "10 to 30 seconds"),
        (0, "Under 10 seconds"),
    ];

    pub fn of(clock: Duration) -> Self {
        Self(Self::BANDS.partition_point(|&(least, _)| clock.as_secs() < least))
    }

    pub fn name(self) -> &'static str {
        Self::BANDS[self.0].1
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum BlunderKind {
    AllowsMate,
    MissesMate,
    LosesQueen,
    LosesRook,
    LosesMinorPiece,
    LosesExchange,
    MissesMaterial,
    Other,
}

impl BlunderKind {
    pub fn of(verdict: &Verdict) -> Self {
        match verdict.consequence() {
            Some(Consequence::AllowsMate(_)) => Self::AllowsMate,
            Some(Consequence::MissesMate(_)) => Self::MissesMate,
            Some(Consequence::LosesMaterial(loss)) => match loss.lost()[0] {
                _ if loss.is_the_exchange() => Self::LosesExchange,
                Role::Queen => Self::LosesQueen,
                Role::Rook => Self::LosesRook,
                _ => Self::LosesMinorPiece,
            },
            None if misses_material(verdict) => Self::MissesMaterial,
            None => Self::Other,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::AllowsMate => "Allows mate",
            Self::MissesMate => "Misses mate",
            Self::LosesQueen => "Loses the queen",
            Self::LosesRook => "Loses a rook",
            Self::LosesMinorPiece => "Loses a bishop or a knight",
            Self::LosesExchange => "Loses the exchange",
            Self::MissesMaterial => "Misses a win of material",
            Self::Other => "Other",
        }
    }
}

fn misses_material(verdict: &Verdict) -> bool {
    let best = Trade::along(&verdict.position, &verdict.before.best_line);
    let played = Trade::along(&verdict.position, &verdict.played_line());
    best.balance() - played.balance().max(0) >= LEAST_MATERIAL
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::{Game, Variant};
    use crate::formats::pgn::PgnGame;

    fn tagged(tags: &[(&str, &str)]) -> Review {
        let mut record = PgnGame::of(&Game::after("e4 c5 Nf3 d6"), Variant::Standard);
        for (name, value) in tags {
            record.set_tag(name, *value);
        }
        Review::new(record, Vec::new(), &[])
    }

    #[test]
    fn a_date_is_read_as_far_as_it_is_known() {
        for (text, wanted) in [
            ("2026.03.01", Some("2026-03-01")),
            ("2026-3-1", Some("2026-03-01")),
            ("2026.??.05", Some("2026")),
            ("????.??.??", None),
            ("01.03.2026", None),
        ] {
            assert_eq!(date(&tagged(&[("Date", text)])).as_deref(), wanted);
        }
    }

    #[test]
    fn an_opening_is_named_by_its_tags_or_its_moves() {
        let najdorf = ("Opening", "Sicilian Defense: Najdorf Variation");
        assert_eq!(
            opening(&tagged(&[najdorf, ("ECO", "B90")])),
            "Sicilian Defense"
        );
        assert_eq!(opening(&tagged(&[("Opening", "?"), ("ECO", "B90")])), "B90");
        assert_eq!(opening(&tagged(&[])), "1. e4 c5 2. Nf3");
    }

    #[test]
    fn phases_and_bands_of_the_clock_have_their_borders() {
        for (fen, phase) in [
            (
                "r1bqk2r/8/2n2n2/2b5/2B5/2N2N2/8/R1BQK2R w - -",
                Phase::Opening,
            ),
            (
                "r1bqk2r/8/2n2n2/2b5/2B2B2/2N2N2/3Q4/R3K2R w - -",
                Phase::Middlegame,
            ),
            ("r2qk2r/8/8/8/8/5N2/8/R2QK2R w - -", Phase::Middlegame),
            ("r2qk2r/8/8/8/8/8/8/R2QK2R w - -", Phase::Endgame),
        ] {
            assert_eq!(Phase::of(Game::at(fen).position()), phase, "{fen}");
        }
        let band = |seconds| TimeLeft::of(Duration::from_secs_f64(seconds)).name();
        assert_eq!(band(0.0), "Under 10 seconds");
        assert_eq!(band(59.9), "30 to 60 seconds");
        assert_eq!(band(600.0), "10 minutes or more");
    }
}
