//! How the words of chess are spelled in JSON. The rules know nothing of the board's messages, so their
//! types get a twin here; and the page's types are generated from the messages, so that they cannot drift.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::chess::{Color, Ending, Role, Square};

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

pub fn names(squares: impl IntoIterator<Item = Square>) -> Vec<SquareName> {
    squares.into_iter().map(SquareName).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use ts_rs::{Config, TS, TypeVisitor};

    use crate::play::actions::{Action, ActionAnswer};
    use crate::play::library::SavedGame;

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
