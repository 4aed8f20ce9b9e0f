//! Everything that an option can change.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::error::OptionError;
use super::output::Style;
use super::printer::Printer;
use crate::engine::{Engine, Limits, RATINGS};

pub struct Configuration {
    pub engine: Engine,
    pub printer: Printer,
    pub style: Style,
    pub strength: StrengthOptions,
    /// The option `Contempt`, in centipawns.
    pub contempt: i64,
    /// From `UCI_Opponent`, if it gives one.
    pub opponent_rating: Option<i64>,
    pub hash_file: Option<PathBuf>,
    /// Signs that options took effect. They wait for the next search, because python-chess warns of
    /// any line that follows `setoption`.
    news: BTreeMap<Topic, String>,
}

/// Later news on a topic replaces earlier news.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Topic {
    Book,
    Tablebases,
    SavedHash,
    LoadedHash,
}

/// What full strength counts as beside an opponent's rating. It is no measurement: servers and
/// federations have scales of their own, and on each of them anyone below this is the weaker side.
const FULL_STRENGTH_RATING: i64 = 3000;
const RATING_POINTS_PER_CENTIPAWN: i64 = 20;
/// With more, avoiding a draw would lead into positions that are lost even against a weak player.
const MAX_CONTEMPT_FOR_RATING: i64 = 50;

impl Configuration {
    pub fn new(engine: Engine, printer: Printer) -> Self {
        Self {
            engine,
            printer,
            style: Style::default(),
            strength: StrengthOptions::DEFAULT,
            contempt: 0,
            opponent_rating: None,
            hash_file: None,
            news: BTreeMap::new(),
        }
    }

    pub fn set_book(&mut self, path: Option<&Path>) -> Result<(), OptionError> {
        self.engine.set_book(path).map_err(|error| {
            OptionError::Book(path.map(PathBuf::from).unwrap_or_default(), error)
        })?;
        self.news.remove(&Topic::Book);
        if let Some((path, book)) = path.zip(self.engine.book()) {
            let noun = if book.entries() == 1 {
                "entry"
            } else {
                "entries"
            };
            self.news.insert(
                Topic::Book,
                format!("book {} has {} {noun}", path.display(), book.entries()),
            );
        }
        Ok(())
    }

    pub fn set_tablebases(&mut self, folders: Option<&Path>) {
        self.engine
            .set_tablebases(folders.unwrap_or(Path::new("")))
            .iter()
            .for_each(|error| self.printer.error(error));
        let [wdl, dtz] = self.engine.tablebases().file_counts();
        let men = self.engine.tablebases().max_men();
        self.news.remove(&Topic::Tablebases);
        if men > 0 {
            self.news.insert(
                Topic::Tablebases,
                format!("found {wdl} WDL and {dtz} DTZ tablebase files, for up to {men} men"),
            );
        }
    }

    pub fn save_hash(&mut self) -> Result<(), OptionError> {
        let path = self.hash_file.as_ref().ok_or(OptionError::NoHashFile)?;
        self.engine
            .save_hash(path)
            .map_err(|error| OptionError::SaveHash(path.clone(), error))?;
        self.news.insert(
            Topic::SavedHash,
            format!("saved the hash table to {}", path.display()),
        );
        Ok(())
    }

    pub fn load_hash(&mut self) -> Result<(), OptionError> {
        let path = self.hash_file.as_ref().ok_or(OptionError::NoHashFile)?;
        self.engine
            .load_hash(path)
            .map_err(|error| OptionError::LoadHash(path.clone(), error))?;
        let megabytes = self.engine.hash_megabytes();
        self.news.insert(
            Topic::LoadedHash,
            format!(
                "loaded a hash table of {megabytes} MB from {}",
                path.display()
            ),
        );
        Ok(())
    }

    /// Works out the settings that depend on several options, which a GUI may send in any order, and
    /// tells the news.
    pub fn prepare_search(&mut self, limits: &Limits) {
        let settings = &mut self.engine.settings;
        settings.rating = self.strength.rating();
        settings.contempt =
            (self.contempt + contempt_for(self.opponent_rating, settings.rating)) as i32;
        for (topic, text) in std::mem::take(&mut self.news) {
            let caveat = match topic {
                Topic::Book if !self.engine.settings.use_book => ", but OwnBook is off",
                Topic::LoadedHash if !self.engine.holds_loaded_table() => {
                    ", but Hash, EvalFile or Clear Hash has emptied it since; load it again"
                }
                _ => "",
            };
            self.printer.note(text + caveat);
        }
        if self.engine.analyses_with_contempt(limits) {
            self.printer.note(
                "the loaded hash table was searched with contempt, so its draws may not score 0; \
                 Clear Hash drops it",
            );
        }
        let settings = &self.engine.settings;
        // Many GUIs never send `UCI_AnalyseMode`, and keep the limit from the last game.
        if let Some(rating) = settings.rating_in_force().filter(|_| limits.infinite) {
            self.printer.note(format_args!(
                "strength is limited to a rating of {rating}; set UCI_AnalyseMode to analyse at full strength"
            ));
        }
    }
}

/// Against a weaker opponent a draw is a poor result. A stronger one changes nothing.
fn contempt_for(opponent: Option<i64>, ours: Option<i64>) -> i64 {
    let lead = opponent.map_or(0, |theirs| ours.unwrap_or(FULL_STRENGTH_RATING) - theirs);
    (lead / RATING_POINTS_PER_CENTIPAWN).clamp(0, MAX_CONTEMPT_FOR_RATING)
}

/// The rating in `TITLE RATING human|computer NAME`. Clients write `none` or 0 if they know of none.
pub fn opponent_rating(description: &str) -> Option<i64> {
    // A title may be missing, and a name may hold a number.
    let rating = description
        .split_whitespace()
        .take(2)
        .find_map(|word| word.parse::<u16>().ok());
    rating.filter(|&rating| rating > 0).map(i64::from)
}

/// The three options that together decide how strongly to play.
pub struct StrengthOptions {
    /// `UCI_LimitStrength`.
    pub limited: bool,
    /// `UCI_Elo`.
    pub rating: i64,
    /// `Skill Level`, whose default is its top: full strength.
    pub skill: i64,
}

impl StrengthOptions {
    pub const DEFAULT: Self = Self {
        limited: false,
        rating: 1500,
        skill: 20,
    };

    /// `None` is full strength.
    fn rating(&self) -> Option<i64> {
        let (least, most) = RATINGS.into_inner();
        let top = Self::DEFAULT.skill;
        let of_skill = (self.skill < top).then(|| least + (most - least) * self.skill / top);
        self.limited.then_some(self.rating).or(of_skill)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_weaker_opponent_adds_contempt() {
        for (opponent, ours, contempt) in [
            ("GM 2600 human Some One", None, 20),
            ("none 900 computer bot 2000", None, 50),
            ("none 1300 human x", Some(1500), 10),
            ("none 1900 human x", Some(1500), 0),
            ("none none computer 1500", None, 0),
            ("none 0 human x", None, 0),
            ("<empty>", None, 0),
        ] {
            assert_eq!(
                contempt_for(opponent_rating(opponent), ours),
                contempt,
                "{opponent}"
            );
        }
    }
}
