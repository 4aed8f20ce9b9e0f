//! One page that needs no other file and runs no script. It is written a section at a time, so that
//! memory does not grow with the number of games. All of the user's text goes through [`escape`].

use html_escape::encode_quoted_attribute as escape;

use super::{score_text, svg};
use crate::analysis::suite::Attempt;
use crate::analysis::{CandidateLine, Review, Verdict, comments};
use crate::chess::{Color, Position};
use crate::eval::UciScore;

/// All that comes after the last section.
pub const END: &str = "</body>\n</html>";

/// All that comes before the first section. The policy is a second guard, behind the escaping.
pub fn start() -> String {
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Analysis by Vezir</title>
<style>
{}</style>
</head>
<body>
<div class="symbols">{}</div>"#,
        include_str!("page.css"),
        svg::PIECES
    )
}

/// Any text, as text.
pub fn paragraph(text: &str) -> String {
    format!("<p>{}</p>", escape(text))
}

/// The section for one test position.
pub fn position(attempt: &Attempt) -> String {
    let arrows = Vec::from_iter(attempt.first_move.map(|mv| (mv, "better")));
    let diagram = svg::diagram(&attempt.position, &arrows);
    let text = attempt.to_string();
    format!(
        r#"<figure class="alone">{diagram}<figcaption><pre>{}</pre></figcaption></figure>"#,
        escape(&text)
    )
}

impl Review {
    /// The section for this game. `number` keeps its anchors apart from those of the other games.
    pub(crate) fn to_html(&self, number: usize) -> String {
        let anchor = |ply: usize| format!("game-{number}-ply-{ply}");
        let [white, black] = Color::ALL.map(|side| self.name(side));
        let title = format!(
            "{white} – {black}, {}",
            self.record.tag("Result").unwrap_or("*")
        );
        let occasion = ["Event", "Site", "Date"]
            .iter()
            .filter_map(|name| self.known_tag(name));
        let key_positions = self
            .verdicts
            .iter()
            .enumerate()
            .filter_map(|(ply, verdict)| key_position(verdict, &anchor(ply)));
        format!(
            "<section>\n<h1>{}</h1>\n{}\n{}\n{}\n<div class=\"positions\">{}</div>\n<p class=\"moves\">{}</p>\n</section>",
            escape(&title),
            paragraph(&occasion.collect::<Vec<_>>().join(" · ")),
            self.table(),
            svg::graph(self, anchor),
            key_positions.collect::<String>(),
            self.movetext(anchor),
        )
    }

    /// A row of figures for each side that was judged.
    fn table(&self) -> String {
        let mut table = String::from(
            "<table><tr><th><th>Accuracy<th>Inaccuracies<th>Mistakes<th>Blunders<th>Average centipawn loss",
        );
        for (side, summary) in self.summaries() {
            table += &format!(
                "\n<tr><th>{}<td>{:.1}%<td>{}<td>{}<td>{}<td>{}",
                escape(&self.name(side)),
                summary.accuracy,
                summary.inaccuracies,
                summary.mistakes,
                summary.blunders,
                summary.average_centipawn_loss
            );
        }
        table + "</table>"
    }

    /// The main line, with its scores and the user's comments. Marked moves link to their diagrams.
    fn movetext(&self, anchor: impl Fn(usize) -> String) -> String {
        let mut text = prose(&self.record.main.comments);
        let mut verdicts = self.verdicts.iter().enumerate();
        for ply in &self.record.main.plies {
            text += &match ply.mv.and_then(|_| verdicts.next()) {
                Some((index, verdict)) => scored_move(verdict, &anchor(index)),
                None => "<span>--</span>".into(),
            };
            text += &prose(&ply.comments);
        }
        text
    }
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

/// The position before a marked move, with that move and the better one as arrows.
fn key_position(played: &Verdict, anchor: &str) -> Option<String> {
    let (mark, advice) = played.mark().zip(played.advice())?;
    let better = played.better_lines();
    let diagram = svg::diagram(
        &played.position,
        &[
            (played.mv, &mark.to_string()),
            (better[0].moves[0], "better"),
        ],
    );
    let mut caption = format!(
        r#"<p><b class="{mark}">{}</b> {advice}</p>"#,
        played.numbered()
    );
    let labels = std::iter::once("Better").chain(std::iter::repeat("Or"));
    for (label, line) in labels
        .zip(better)
        .chain(played.refutation().map(|line| ("Punished by", line)))
    {
        caption += &format!("<p>{label}: {}</p>", line_text(&played.position, &line));
    }
    Some(format!(
        "\n<figure id=\"{anchor}\">{diagram}<figcaption>{caption}</figcaption></figure>"
    ))
}

/// A line with its numbers and its score. SAN needs no escaping.
fn line_text(start: &Position, line: &CandidateLine) -> String {
    let mut text = String::new();
    let mut position = *start;
    for &mv in &line.moves {
        if text.is_empty() || position.side() == Color::White {
            text += &format!("{}&nbsp;", position.move_number());
        }
        text += &format!("{} ", position.to_san(mv));
        position = position.play(mv);
    }
    format!("{text}<small>{}</small>", score_text(line.score))
}

fn prose(said: &[String]) -> String {
    comments::prose(said).map_or(String::new(), |text| format!("<i>{}</i>\n", escape(&text)))
}
