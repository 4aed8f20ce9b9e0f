//! One page that needs no other file and runs no script. It is written a section at a time, so that
//! memory does not grow with the number of games. All of the user's text goes through [`escape`].

use html_escape::encode_quoted_attribute as escape;

use super::{GameReport, JudgedMove, score_text, svg};
use crate::analysis::CandidateLine;
use crate::analysis::suite::Attempt;
use crate::chess::{Color, Position};
use crate::eval::UciScore;
use crate::formats::pgn::Ply;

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

impl GameReport {
    /// The section for this game. `number` keeps its anchors apart from those of the other games.
    pub fn to_html(&self, number: usize) -> String {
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
            .moves()
            .filter_map(|played| key_position(&played, &anchor(played.ply)));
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
        let mut text = comments(&self.record.main.comments);
        let mut moves = self.moves().peekable();
        for (index, Ply { comments: said, .. }) in self.record.main.plies.iter().enumerate() {
            text += &moves.next_if(|played| played.ply == index).map_or(
                "<span>--</span>".into(),
                |played| {
                    let shown = match played.verdict.mark() {
                        Some(mark) => {
                            format!(
                                r##"<a class="{mark}" href="#{}">{}</a>"##,
                                anchor(index),
                                played.numbered()
                            )
                        }
                        None => played.numbered(),
                    };
                    let score = Some(played.verdict.after.score)
                        .filter(|&score| score != UciScore::Mate(0));
                    format!(
                        "<span>{shown} <small>{}</small></span>\n",
                        score.map_or(String::new(), score_text)
                    )
                },
            );
            text += &comments(said);
        }
        text
    }
}

/// The position before a marked move, with that move and the better one as arrows.
fn key_position(played: &JudgedMove, anchor: &str) -> Option<String> {
    let (mark, advice) = played.verdict.mark().zip(played.advice())?;
    let better = played.better_lines();
    let diagram = svg::diagram(
        &played.before,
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
        caption += &format!("<p>{label}: {}</p>", line_text(&played.before, &line));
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

/// Without commands such as `[%clk 0:01:00]`, which are meant for programs.
fn comments(comments: &[String]) -> String {
    let prose = |comment: &String| {
        let mut parts = comment.split("[%");
        let first = parts.next().unwrap_or_default().to_owned();
        parts.fold(first, |text, part| {
            text + part.split_once(']').map_or(part, |(_, after)| after)
        })
    };
    let said = comments
        .iter()
        .map(prose)
        .filter(|text| !text.trim().is_empty());
    said.map(|text| format!("<i>{}</i>\n", escape(text.trim())))
        .collect()
}
