//! Finding a player by a name as someone types it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use deunicode::deunicode;

use crate::text::excerpt;

/// A site's monthly file has millions of names, and the first ones are enough to show what they look like.
const MOST_NAMES_KEPT: usize = 10_000;
const MOST_NAMES_SHOWN: usize = 20;

/// Whether each word of `asked` is a word of `name`, so that "Magnus Carlsen" finds "Carlsen, Magnus".
pub fn is_called(name: &str, asked: &str) -> bool {
    let name = words(name);
    let asked = words(asked);
    !asked.is_empty() && asked.iter().all(|word| name.contains(word))
}

/// In lower case, and without accents.
fn words(name: &str) -> Vec<String> {
    let plain = deunicode(name).to_lowercase();
    let words = plain.split([' ', ',', '.']).filter(|word| !word.is_empty());
    words.map(String::from).collect()
}

/// The names in a file, with the number of games of each.
#[derive(Default)]
pub struct Roster(BTreeMap<String, usize>);

impl Roster {
    pub fn add(&mut self, name: &str) {
        let is_known = !matches!(name.trim(), "" | "?");
        // An excerpt is short, and has no control characters, which a terminal would obey.
        let name = excerpt(name);
        let has_room = self.0.len() < MOST_NAMES_KEPT || self.0.contains_key(&name);
        if is_known && has_room {
            *self.0.entry(name).or_default() += 1;
        }
    }

    /// For a message. Those with the most games come first.
    pub fn describe(&self) -> String {
        if self.0.is_empty() {
            return "its games name no players".into();
        }
        let mut players: Vec<(&String, &usize)> = self.0.iter().collect();
        players.sort_by_key(|&(_, games)| Reverse(games));
        let shown = players.iter().take(MOST_NAMES_SHOWN);
        let mut names: Vec<String> = shown.map(|(name, _)| format!("\"{name}\"")).collect();
        if players.len() > MOST_NAMES_SHOWN {
            names.push("and others".into());
        }
        format!("its players are {}", names.join(", "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn accents_letter_case_and_order_do_not_matter() {
        for (name, asked) in [
            ("Yılmaz, Ayşe", "ayse YILMAZ"),
            ("Ayse", "Ayşe"),
            ("Işık, Ali", "ALİ IŞIK"),
            ("Polga\u{301}r, Judit", "Polgár"),
        ] {
            assert!(is_called(name, asked), "{name}");
        }
        assert!(!is_called("Alison", "Ali"));
        assert!(!is_called("Ali", ","));
    }
}
