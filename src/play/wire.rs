//! How the words of chess are spelled in JSON. The rules know nothing of the board's messages, so their
//! types get a twin here; and the page's types are generated from the messages, so that they cannot drift.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::chess::{Color, Ending, Move, Position, Role, Square};

/// The twin of [`Color`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Side {
    White,
    Black,
}

impl From<Color> for Side {
    fn from(color: Color) -> Self {
        [Self::White, Self::Black][color.index()]
    }
}

impl From<Side> for Color {
    fn from(side: Side) -> Self {
        Self::ALL[side as usize]
    }
}

/// A kind of piece, by its English letter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum RoleLetter {
    P,
    N,
    B,
    R,
    Q,
    K,
}

impl From<Role> for RoleLetter {
    fn from(role: Role) -> Self {
        [Self::P, Self::N, Self::B, Self::R, Self::Q, Self::K][role.index()]
    }
}

/// The twin of [`Ending`].
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum EndingName {
    Checkmate,
    Stalemate,
    Repetition,
    FiftyMoves,
    InsufficientMaterial,
    Agreement,
    Resignation,
    Time,
}

impl From<Ending> for EndingName {
    fn from(ending: Ending) -> Self {
        match ending {
            Ending::Checkmate => Self::Checkmate,
            Ending::Stalemate => Self::Stalemate,
            Ending::Repetition => Self::Repetition,
            Ending::FiftyMoves => Self::FiftyMoves,
            Ending::InsufficientMaterial => Self::InsufficientMaterial,
            Ending::Agreement => Self::Agreement,
            Ending::Resignation => Self::Resignation,
            Ending::Time => Self::Time,
        }
    }
}

/// Like `e4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "string"))]
pub struct SquareName(pub Square);

impl Serialize for SquareName {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl<'de> Deserialize<'de> for SquareName {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let square = String::deserialize(deserializer)?.parse();
        square
            .map(Self)
            .map_err(|_| de::Error::custom("a square is named like e4"))
    }
}

/// A move as a person would make it on the board.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct MoveView {
    from: SquareName,
    to: SquareName,
    pub san: String,
}

impl MoveView {
    pub fn of(position: &Position, mv: Move) -> Self {
        Self {
            from: SquareName(mv.from()),
            to: SquareName(mv.drop_square()),
            san: position.to_san(mv),
        }
    }
}

pub fn names(squares: impl IntoIterator<Item = Square>) -> Vec<SquareName> {
    squares.into_iter().map(SquareName).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use ts_rs::{Config, TS, TypeVisitor};

    use super::MoveView;
    use crate::chess::Game;
    use crate::play::actions::{Action, ActionAnswer};
    use crate::play::library::SavedGame;

    #[test]
    fn an_arrow_for_castling_shows_a_gesture_that_castles() {
        for (fen, to) in [
            ("4k3/8/8/8/8/8/8/4K2R w K -", "g1"),
            ("4k3/8/8/8/8/8/8/5K1R w H -", "h1"),
        ] {
            let game = Game::at(fen);
            let castling = game.position().parse_san("O-O").unwrap();
            let arrow = MoveView::of(game.position(), castling);
            assert_eq!(
                (
                    arrow.to.0.to_string().as_str(),
                    game.attempt(arrow.from.0, arrow.to.0, None)
                ),
                (to, Ok(castling))
            );
        }
    }

    /// Of each type that it visits, and of all that those refer to.
    struct Declarations(BTreeSet<String>);

    impl TypeVisitor for Declarations {
        fn visit<T: TS + 'static + ?Sized>(&mut self) {
            let config = Config::new().with_large_int("number");
            if T::output_path().is_some()
                && self.0.insert(format!(
                    "export {}\n",
                    T::decl(&config).replace(" \n", "\n")
                ))
            {
                T::visit_dependencies(self);
            }
        }
    }

    /// `tsc` checks the page against the file, and this checks the file against the server.
    #[test]
    fn the_pages_types_are_the_servers() {
        let mut all = Declarations(BTreeSet::new());
        all.visit::<Action>();
        all.visit::<ActionAnswer>();
        all.visit::<SavedGame>();
        let heading =
            "// Generated from the server's types: VEZIR_BLESS=1 cargo test --lib play::wire\n"
                .to_string();
        let text = all
            .0
            .into_iter()
            .fold(heading, |text, declaration| text + "\n" + &declaration);
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/src/play/page/wire.d.ts");
        if std::env::var_os("VEZIR_BLESS").is_some() {
            std::fs::write(path, &text).unwrap();
        }
        let committed = std::fs::read_to_string(path).unwrap();
        assert!(
            committed.lines().eq(text.lines()),
            "wire.d.ts is out of date; its first line says what to run"
        );
    }
}
