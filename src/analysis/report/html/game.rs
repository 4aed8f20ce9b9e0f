//! One game: its figures, its graph, a diagram for each marked move, and its moves.

use super::diagram::diagram;
use super::{escape, game_anchor, graphs, move_anchor};
use crate::analysis::report::{numbered_line, score_text};
use crate::analysis::{CandidateLine, Review, Summary, Verdict, comments};
use crate::chess::{Color, Position};
use crate::eval::UciScore;

/// Both parts are HTML.
pub struct GameSection {
    /// The players and the result.
    pub title: String,
    pub body: String,
}

impl GameSection {
    /// `number` keeps its anchors apart from those of the other games.
    pub fn of(review: &Review, number: usize) -> Self {
        let white = review.name(Color::White);
        let black = review.name(Color::Black);
        let title = format!("{white} – {black}, {}", review.result());
        let occasion: Vec<&str> = ["Event", "Site", "Date"]
            .into_iter()
            .filter_map(|name| review.known_tag(name))
            .collect();
        let mut diagrams = String::new();
        for (ply, verdict) in review.verdicts.iter().enumerate() {
            if let Some(content) = key_position(verdict) {
                let anchor = move_anchor(number, ply);
                diagrams += &format!("\n<figure id=\"{anchor}\">{content}</figcaption></figure>");
            }
        }
        let parts = [
            format!("<section id=\"{}\">", game_anchor(number)),
            format!("<p class=\"note\">{}</p>", escape(&occasion.join(" · "))),
            table(review),
            graphs::chances(review, number),
            format!("<div class=\"positions\">{diagrams}</div>"),
            format!("<p class=\"moves\">{}</p>", movetext(review, number)),
            "</section>".into(),
        ];
        Self {
            title: escape(&title).into(),
            body: parts.join("\n"),
        }
    }
}

/// A column for each side that was judged. A column for each figure would not fit a phone.
fn table(review: &Review) -> String {
    let mut table = String::from("<table class=\"sides\"><tr><th>");
    let mut summaries = Vec::new();
    for (side, summary) in review.summaries() {
        table += &format!("<th>{}", escape(&review.name(side)));
        summaries.push(summary);
    }
    let mut add_row = |name: &str, figure: fn(&Summary) -> String| {
        table += &format!("\n<tr><th>{name}");
        for summary in &summaries {
            table += &format!("<td>{}", figure(summary));
        }
    };
    add_row("Accuracy", |side| format!("{:.1}%", side.accuracy));
    add_row("Inaccuracies", |side| side.inaccuracies.to_string());
    add_row("Mistakes", |side| side.mistakes.to_string());
    add_row("Blunders", |side| side.blunders.to_string());
    add_row("Average centipawn loss", |side| {
        side.average_centipawn_loss.to_string()
    });
    table + "</table>"
}

/// The main line, with its scores and the user's comments. Marked moves link to their diagrams.
fn movetext(review: &Review, number: usize) -> String {
    let main = &review.record.main;
    let mut text = prose(&main.comments);
    let mut verdicts = review.verdicts.iter().enumerate();
    for ply in &main.plies {
        text += &match ply.mv.and_then(|_| verdicts.next()) {
            Some((index, verdict)) => scored_move(verdict, &move_anchor(number, index)),
            None => "<span>--</span>\n".into(),
        };
        text += &prose(&ply.comments);
    }
    text
}

fn scored_move(verdict: &Verdict, anchor: &str) -> String {
    let mut shown = verdict.numbered();
    if let Some(mark) = verdict.mark() {
        shown = format!(r##"<a class="{mark}" href="#{anchor}">{shown}</a>"##);
    }
    let score = match verdict.after.score {
        UciScore::Mate(0) => String::new(),
        score => score_text(score),
    };
    format!("<span>{shown} <small>{score}</small></span>\n")
}

fn prose(said: &[String]) -> String {
    comments::prose(said).map_or(String::new(), |text| format!("<i>{}</i>\n", escape(&text)))
}

/// The position before a marked move, with that move and the better one as arrows. Its caption is
/// left open, for the caller to add to. `None` if the move has no mark.
pub fn key_position(played: &Verdict) -> Option<String> {
    let mark = played.mark()?.to_string();
    let advice = played.advice()?;
    let better = played.better_lines();
    let arrows = [(played.mv, mark.as_str()), (better[0].moves[0], "better")];
    let mut html = diagram(&played.position, &arrows);
    let name = played.numbered();
    html += &format!(r#"<figcaption><p><b class="{mark}">{name}</b> {advice}</p>"#);
    for (index, line) in better.iter().enumerate() {
        let label = if index == 0 { "Better" } else { "Or" };
        html += &labelled_line(label, &played.position, line);
    }
    if let Some(line) = played.refutation() {
        html += &labelled_line("Punished by", &played.position, &line);
    }
    Some(html)
}

/// SAN needs no escaping.
fn labelled_line(label: &str, start: &Position, line: &CandidateLine) -> String {
    // A number stays on one line with its move.
    let moves: Vec<String> = numbered_line(start, &line.moves)
        .iter()
        .map(|text| text.replace(' ', "\u{a0}"))
        .collect();
    let score = score_text(line.score);
    format!("<p>{label}: {} <small>{score}</small></p>", moves.join(" "))
}
