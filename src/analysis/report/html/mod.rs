//! One page that needs no other file and runs no script. All of the user's text goes through [`escape`].

mod diagram;
mod game;
mod graphs;
mod season;

use std::fmt;

use game::GameSection;
use html_escape::encode_quoted_attribute as escape;

use crate::analysis::Review;
use crate::analysis::season::Season;
use crate::analysis::suite::Attempt;

/// It is displayed as HTML. The totals come first, so nothing can be shown before all is added.
#[derive(Default)]
pub struct Page {
    /// The name or the colour that was asked for.
    player: Option<String>,
    season: Season,
    games: Vec<GameSection>,
    /// What follows the games.
    rest: String,
}

impl Page {
    pub fn new(player: Option<String>) -> Self {
        Self {
            player,
            ..Self::default()
        }
    }

    pub fn add_game(&mut self, review: &Review) {
        self.season.add(review);
        let number = self.games.len() + 1;
        self.games.push(GameSection::of(review, number));
    }

    pub fn add_position(&mut self, attempt: &Attempt) {
        let arrows = Vec::from_iter(attempt.first_move.map(|mv| (mv, "better")));
        let diagram = diagram::diagram(&attempt.position, &arrows);
        let text = attempt.to_string();
        let caption = format!("<figcaption><pre>{}</pre></figcaption>", escape(&text));
        self.rest += &format!("<figure class=\"alone\">{diagram}{caption}</figure>\n");
    }

    pub fn add_paragraph(&mut self, text: &str) {
        self.rest += &format!("<p>{}</p>\n", escape(text));
    }
}

impl fmt::Display for Page {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // The policy is a second guard, behind the escaping.
        writeln!(
            f,
            r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<title>Analysis by Vezir</title>
<style>
{}{}</style>
</head>
<body>"#,
            include_str!("page.css"),
            diagram::piece_styles()
        )?;
        match &self.games[..] {
            [] => {}
            [only] => writeln!(f, "<h1>{}</h1>\n{}", only.title, only.body)?,
            games => season::write(f, &self.season.totals(), self.player.as_deref(), games)?,
        }
        write!(f, "{}</body>\n</html>", self.rest)
    }
}

/// The id of a game's section. Games are numbered from 1.
fn game_anchor(game: usize) -> String {
    format!("game-{game}")
}

/// The id of the diagram for a marked move. `ply` is its index among the game's verdicts.
fn move_anchor(game: usize, ply: usize) -> String {
    format!("game-{game}-ply-{ply}")
}
