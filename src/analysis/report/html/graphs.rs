//! The graphs of the HTML page. They hold no text of the user's, and take their colours from its style sheet.

use super::{game_anchor, move_anchor};
use crate::analysis::Review;
use crate::analysis::season::{Appearance, GameResult};

/// The chart's line is the mean of this many games.
const TREND_GAMES: usize = 10;

/// Graphs are 1,000 units wide and 200 high, with 100 percent at the top.
fn height(percent: f64) -> f64 {
    200.0 - 2.0 * percent
}

/// A dot on a graph, which links to `anchor`.
fn dot(x: f64, y: f64, class: &str, anchor: &str, title: &str) -> String {
    format!(
        r##"<a href="#{anchor}"><circle class="{class}" cx="{x:.1}" cy="{y:.0}" r="7"><title>{title}</title></circle></a>"##
    )
}

/// White's chances through game `number`, with a dot on each marked move.
pub fn chances(review: &Review, number: usize) -> String {
    let Some(first) = review.verdicts.first() else {
        return String::new();
    };
    let step = 1000.0 / review.verdicts.len() as f64;
    // White's share is a shape on a black ground, filled from the bottom.
    let mut outline = format!("M0 200V{:.0}", height(first.before.chances));
    let mut dots = String::new();
    for (ply, verdict) in review.verdicts.iter().enumerate() {
        let x = step * (ply + 1) as f64;
        let y = height(verdict.after.chances);
        outline += &format!("L{x:.1} {y:.0}");
        if let Some(mark) = verdict.mark() {
            let anchor = move_anchor(number, ply);
            dots += &dot(x, y, &mark.to_string(), &anchor, &verdict.numbered());
        }
    }
    format!(
        r#"<svg class="graph" viewBox="-8 -8 1016 216" aria-label="White's winning chances">
<path class="Black" d="M0 0h1000v200H0z"/><path class="White" d="{outline}V200z"/><path class="level" d="M0 100h1000"/>{dots}</svg>"#
    )
}

/// A dot for the accuracy of each game, and a line for the trend.
pub fn accuracy(games: &[&Appearance]) -> String {
    let step = 1000.0 / games.len() as f64;
    let mut dots = String::new();
    let mut trend = String::new();
    for (index, one) in games.iter().enumerate() {
        let x = step * (index as f64 + 0.5);
        let accuracy = one.summary.accuracy;
        let class = match one.result {
            GameResult::Win => "Win",
            GameResult::Loss => "Loss",
            GameResult::Draw | GameResult::Unfinished => "Draw",
        };
        let title = format!("Game {}: {accuracy:.1}%", one.game);
        dots += &dot(x, height(accuracy), class, &game_anchor(one.game), &title);
        let recent = &games[(index + 1).saturating_sub(TREND_GAMES)..=index];
        let sum: f64 = recent.iter().map(|one| one.summary.accuracy).sum();
        trend += &format!("{x:.1},{:.0} ", height(sum / recent.len() as f64));
    }
    let mut scale = String::new();
    for percent in [0.0, 50.0, 100.0] {
        let y = height(percent);
        scale += &format!(
            r#"<path class="level" d="M0 {y}h1000"/><text x="-8" y="{y}">{percent}</text>"#
        );
    }
    // Hundreds of dots of the usual size would hide each other.
    let class = if games.len() > 100 {
        "chart crowded"
    } else {
        "chart"
    };
    format!(
        r#"<svg class="{class}" viewBox="-64 -18 1072 236" aria-label="The accuracy of each game">{scale}{dots}<polyline points="{trend}"/></svg>"#
    )
}
