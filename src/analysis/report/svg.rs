//! The pictures of the HTML page. They hold no text of the user's, and take their colours from its style sheet.

use crate::analysis::Review;
use crate::chess::{Bitboard, Color, Move, Position, Square};

/// The symbols that every diagram refers to, by the letters of the pieces.
pub const PIECES: &str = include_str!("../../play/page/pieces.svg");

/// A board, seen by the side to move. Each arrow comes with its CSS class.
pub fn diagram(position: &Position, arrows: &[(Move, &str)]) -> String {
    // A square is 100 units wide, as the symbols of the pieces are.
    let corner = |square: Square| {
        let file = i32::from(square.file());
        let rank = i32::from(square.rank());
        if position.side() == Color::White {
            (100 * file, 700 - 100 * rank)
        } else {
            (700 - 100 * file, 100 * rank)
        }
    };
    let mut svg = format!(
        r#"<svg class="board" viewBox="0 0 800 800" role="img" aria-label="{}"><path class="light" d="M0 0h800v800H0z"/>"#,
        position.to_fen()
    );
    let dark: String = (!Bitboard::LIGHT)
        .into_iter()
        .map(corner)
        .map(|(x, y)| format!("M{x} {y}h100v100h-100z"))
        .collect();
    svg += &format!(r#"<path class="dark" d="{dark}"/>"#);
    // The squares of the long diagonal give each file and each rank its place.
    for index in 0..8 {
        let (x, y) = corner(Square::at(index, index));
        let file = char::from(b'a' + index);
        svg += &format!(
            r#"<text x="{}" y="794">{file}</text><text x="3" y="{}">{}</text>"#,
            x + 82,
            y + 24,
            index + 1
        );
    }
    for (piece, square) in position.men() {
        let (x, y) = corner(square);
        let letter = piece.role().letter();
        let colour = piece.color();
        svg += &format!(
            r##"<use href="#{letter}" class="{colour}" x="{x}" y="{y}" width="100" height="100"/>"##
        );
    }
    for &(mv, class) in arrows {
        // Castling points to where the king lands, unless it stays where it is.
        let lands = position.changes(mv).placed.1;
        svg += &arrow(
            corner(mv.from()),
            corner(if lands == mv.from() { mv.to() } else { lands }),
            class,
        );
    }
    svg + "</svg>"
}

/// Drawn along the x-axis, then turned into place.
fn arrow((x, y): (i32, i32), (to_x, to_y): (i32, i32), class: &str) -> String {
    let across = f64::from(to_x - x);
    let down = f64::from(to_y - y);
    let shaft = across.hypot(down) - 45.0;
    let angle = down.atan2(across).to_degrees();
    let place = format!("translate({} {}) rotate({angle:.0})", x + 50, y + 50);
    format!(
        r#"<path class="arrow {class}" transform="{place}" d="M15-9H{shaft:.0}v-17l40 26-40 26V9H15z"/>"#
    )
}

/// White's chances through the game, with a dot on each marked move. `link` gives a ply's anchor.
pub fn graph(review: &Review, link: impl Fn(usize) -> String) -> String {
    let Some(first) = review.verdicts.first() else {
        return String::new();
    };
    let step = 1000.0 / review.verdicts.len() as f64;
    let height = |chances: f64| 200.0 - 2.0 * chances;
    // White's share is a shape on a black ground, filled from the bottom.
    let mut outline = format!("M0 200V{:.0}", height(first.before.chances));
    let mut dots = String::new();
    for (index, played) in review.verdicts.iter().enumerate() {
        let x = step * (index + 1) as f64;
        let y = height(played.after.chances);
        outline += &format!("L{x:.1} {y:.0}");
        if let Some(mark) = played.mark() {
            let anchor = link(index);
            let title = played.numbered();
            dots += &format!(
                r##"<a href="#{anchor}"><circle class="{mark}" cx="{x:.1}" cy="{y:.0}" r="7"><title>{title}</title></circle></a>"##
            );
        }
    }
    format!(
        r#"<svg class="graph" viewBox="-8 -8 1016 216" aria-label="White's winning chances">
<path class="Black" d="M0 0h1000v200H0z"/><path class="White" d="{outline}V200z"/><path class="level" d="M0 100h1000"/>{dots}</svg>"#
    )
}
