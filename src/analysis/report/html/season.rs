//! The page for more than one game: the player's totals, then the games, each folded until it is opened.

use std::collections::HashMap;
use std::fmt::{self, Formatter};

use super::game::{GameSection, key_position};
use super::{escape, graphs, move_anchor};
use crate::analysis::season::{Appearance, Group, Tally, Totals};

/// The openings beyond these are folded.
const OPENINGS_SHOWN: usize = 10;

/// What a table's rows add up.
#[derive(Clone, Copy, PartialEq)]
enum Rows {
    /// Whole games, which have results.
    Games,
    Moves,
}

/// `asked` is the name that the games were chosen by, which they may spell in several ways.
pub fn write(
    f: &mut Formatter,
    totals: &Totals,
    asked: Option<&str>,
    games: &[GameSection],
) -> fmt::Result {
    let player = totals.player.or(asked).unwrap_or("All players");
    writeln!(f, "<h1>{}</h1>", escape(player))?;
    if totals.all.games > games.len() {
        let note = "Both sides are counted, so each game counts twice. --player chooses one.";
        writeln!(f, "<p class=\"note\">{note}</p>")?;
    }
    write_headlines(f, &totals.all)?;
    writeln!(f, "<h2>Over time</h2>")?;
    writeln!(f, "{}", graphs::accuracy(&totals.appearances))?;
    writeln!(
        f,
        "<p class=\"note\">The accuracy of each game: \
        <b class=\"Win\">●</b>&nbsp;won, <b class=\"Draw\">●</b>&nbsp;drawn or unfinished, \
        <b class=\"Loss\">●</b>&nbsp;lost. The line is the mean of the last ten.</p>"
    )?;
    writeln!(
        f,
        "<p class=\"note\">The tables count <b class=\"Inaccuracy\">?!</b>&nbsp;inaccuracies, \
        <b class=\"Mistake\">?</b>&nbsp;mistakes and <b class=\"Blunder\">??</b>&nbsp;blunders \
        in every 100 moves.</p>"
    )?;
    write_table(f, &totals.over_time, Rows::Games)?;
    writeln!(f, "<h2>By colour</h2>")?;
    write_table(f, &totals.by_colour, Rows::Games)?;
    writeln!(f, "<h2>By phase</h2>")?;
    write_table(f, &totals.by_phase, Rows::Moves)?;
    if !totals.by_time_left.is_empty() {
        writeln!(f, "<h2>By time left</h2>")?;
        write_table(f, &totals.by_time_left, Rows::Moves)?;
    }
    write_openings(f, &totals.by_opening)?;
    if !totals.worst.is_empty() {
        write_blunder_kinds(f, totals)?;
        write_worst(f, totals, games)?;
    }
    write_games(f, totals, games)
}

fn write_headlines(f: &mut Formatter, all: &Tally) -> fmt::Result {
    let results = format!("{} – {} – {}", all.wins, all.draws, all.losses);
    writeln!(f, "<dl class=\"headlines\">")?;
    for (name, figure) in [
        ("Games", all.games.to_string()),
        ("Won – drawn – lost", results),
        ("Accuracy", percent(all.accuracy)),
        ("Inaccuracies", all.inaccuracies.to_string()),
        ("Mistakes", all.mistakes.to_string()),
        ("Blunders", all.blunders.to_string()),
    ] {
        writeln!(f, "<div><dt>{name}<dd>{figure}</div>")?;
    }
    writeln!(f, "</dl>")
}

/// Marks are given for every 100 moves, so that a small group can be compared with a large one.
fn write_table(f: &mut Formatter, groups: &[Group], rows: Rows) -> fmt::Result {
    let size_heading = match rows {
        Rows::Games => "<abbr title=\"Won, drawn, lost\">W–D–L</abbr>",
        Rows::Moves => "Moves",
    };
    writeln!(
        f,
        "<table class=\"groups\"><tr><th><th>{size_heading}<th>Accuracy\
        <th class=\"Inaccuracy\">?!<th class=\"Mistake\">?<th class=\"Blunder\">??"
    )?;
    for Group { name, tally } in groups {
        write!(f, "<tr><th>{}", escape(name))?;
        match rows {
            Rows::Games => write!(f, "<td>{}–{}–{}", tally.wins, tally.draws, tally.losses)?,
            Rows::Moves => write!(f, "<td>{}", tally.moves)?,
        }
        let accuracy = tally.accuracy.unwrap_or_default();
        write!(f, "{}", bar_cell(accuracy, &percent(tally.accuracy)))?;
        for count in [tally.inaccuracies, tally.mistakes, tally.blunders] {
            let rate = 100.0 * count as f64 / tally.moves as f64;
            write!(f, "<td title=\"{count} in all\">{rate:.1}")?;
        }
        writeln!(f)?;
    }
    writeln!(f, "</table>")
}

fn write_openings(f: &mut Formatter, openings: &[Group]) -> fmt::Result {
    let (common, rare) = openings.split_at(openings.len().min(OPENINGS_SHOWN));
    writeln!(f, "<h2>By opening</h2>")?;
    write_table(f, common, Rows::Games)?;
    if !rare.is_empty() {
        writeln!(f, "<details><summary>{} more</summary>", rare.len())?;
        write_table(f, rare, Rows::Games)?;
        writeln!(f, "</details>")?;
    }
    Ok(())
}

fn write_blunder_kinds(f: &mut Formatter, totals: &Totals) -> fmt::Result {
    writeln!(f, "<h2>Kinds of blunder</h2>\n<table class=\"kinds\">")?;
    for row in &totals.blunder_kinds {
        let share = 100.0 * row.count as f64 / totals.all.blunders as f64;
        let cell = bar_cell(share, &row.count.to_string());
        writeln!(f, "<tr><th>{}{cell}", row.kind.name())?;
    }
    writeln!(f, "</table>")
}

fn write_worst(f: &mut Formatter, totals: &Totals, games: &[GameSection]) -> fmt::Result {
    writeln!(f, "<h2>The worst blunders</h2>")?;
    writeln!(f, "<div class=\"positions worst\">")?;
    for blunder in &totals.worst {
        let content = key_position(&blunder.verdict).unwrap_or_default();
        let anchor = move_anchor(blunder.game, blunder.ply);
        let title = &games[blunder.game - 1].title;
        let link = format!("<p><a href=\"#{anchor}\">{title}</a></p>");
        writeln!(f, "<figure>{content}{link}</figcaption></figure>")?;
    }
    writeln!(f, "</div>")
}

fn write_games(f: &mut Formatter, totals: &Totals, games: &[GameSection]) -> fmt::Result {
    let mut by_game: HashMap<usize, Vec<&Appearance>> = HashMap::new();
    for &one in &totals.appearances {
        by_game.entry(one.game).or_default().push(one);
    }
    writeln!(f, "<h2>The games</h2>")?;
    for (number, game) in (1..).zip(games) {
        let facts = by_game
            .get(&number)
            .map_or(String::new(), |sides| facts(sides));
        let heading = format!("{number}. {} <small>{facts}</small>", game.title);
        writeln!(f, "<details class=\"game\"><summary>{heading}</summary>")?;
        writeln!(f, "{}</details>", game.body)?;
    }
    Ok(())
}

/// What the index says of a game, from the one or two sides that count in it.
fn facts(sides: &[&Appearance]) -> String {
    let accuracies: Vec<String> = sides
        .iter()
        .map(|side| percent(Some(side.summary.accuracy)))
        .collect();
    let mut facts = Vec::from_iter(sides[0].date.clone());
    facts.push(sides[0].opening.clone());
    facts.push(accuracies.join(" – "));
    match sides.iter().map(|side| side.summary.blunders).sum() {
        0 => {}
        1 => facts.push("1 blunder".into()),
        count @ 2usize.. => facts.push(format!("{count} blunders")),
    }
    escape(&facts.join(" · ")).into()
}

/// A cell that is filled to `share` percent of its width.
fn bar_cell(share: f64, text: &str) -> String {
    format!("<td class=\"bar\" style=\"--share:{share:.0}%\">{text}")
}

fn percent(share: Option<f64>) -> String {
    share.map_or("–".into(), |share| format!("{share:.1}%"))
}
