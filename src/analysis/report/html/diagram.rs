//! A position as a picture. The style sheet draws the squares and the pieces, and an SVG on top has the
//! coordinates and the arrows.
//!
//! SVG's `<use>` would be simpler for the pieces. But a browser copies the drawing for each use, and
//! a page of 500 games would have a million nodes.

use crate::chess::{Color, Move, Position, Role, Square};

/// An SVG with a symbol for each piece, by its letter.
const SYMBOLS: &str = include_str!("../../../play/page/pieces.svg");

/// A CSS rule for each piece, such as `.White-K`, with its drawing as the background.
pub fn piece_styles() -> String {
    let symbols = SYMBOLS.trim_end().trim_end_matches("</svg>");
    let mut css = String::new();
    for side in Color::ALL {
        let paint = match side {
            Color::White => "fill='#fafafa' stroke='#222' color='#222'",
            Color::Black => "fill='#333' stroke='#111' color='#ddd'",
        };
        for letter in Role::ALL.map(Role::letter) {
            let svg = format!("{symbols}<use href='#{letter}' {paint}/></svg>");
            let data = svg
                .replace('#', "%23")
                .replace('"', "'")
                .replace(['\r', '\n'], " ");
            css +=
                &format!(".{side}-{letter} {{ background: url(\"data:image/svg+xml,{data}\") }}\n");
        }
    }
    css
}

/// A square is 100 units wide.
#[derive(Clone, Copy)]
struct Point {
    x: i32,
    y: i32,
}

/// The top left corner of a square, on a board that is seen from the side of `viewer`.
fn corner(square: Square, viewer: Color) -> Point {
    let x = 100 * i32::from(square.file());
    let y = 100 * i32::from(square.rank());
    match viewer {
        Color::White => Point { x, y: 700 - y },
        Color::Black => Point { x: 700 - x, y },
    }
}

/// A board, seen by the side to move. Each arrow comes with its CSS class.
pub fn diagram(position: &Position, arrows: &[(Move, &str)]) -> String {
    let viewer = position.side();
    let fen = position.to_fen();
    let mut html = format!(r#"<div class="board" role="img" aria-label="{fen}">"#);
    for (piece, square) in position.men() {
        let Point { x, y } = corner(square, viewer);
        let class = format!("{}-{}", piece.color(), piece.role().letter());
        let row = y / 100 + 1;
        let column = x / 100 + 1;
        html += &format!(r#"<i class="{class}" style="grid-area:{row}/{column}"></i>"#);
    }
    html += r#"<svg viewBox="0 0 800 800">"#;
    html += &coordinates(viewer);
    for &(mv, class) in arrows {
        // Castling points to where the king lands, unless it stays where it is.
        let (_, lands) = position.changes(mv).placed;
        let to = if lands == mv.from() { mv.to() } else { lands };
        html += &arrow(corner(mv.from(), viewer), corner(to, viewer), class);
    }
    html + "</svg></div>"
}

/// A text can have a place for each of its letters.
fn coordinates(viewer: Color) -> String {
    let (files, ranks) = match viewer {
        Color::White => ("abcdefgh", "87654321"),
        Color::Black => ("hgfedcba", "12345678"),
    };
    format!(
        r#"<text x="82 182 282 382 482 582 682 782" y="794">{files}</text><text x="3 3 3 3 3 3 3 3" y="24 124 224 324 424 524 624 724">{ranks}</text>"#
    )
}

/// Drawn along the x-axis, then turned into place.
fn arrow(from: Point, to: Point, class: &str) -> String {
    let across = f64::from(to.x - from.x);
    let down = f64::from(to.y - from.y);
    let shaft = across.hypot(down) - 45.0;
    let angle = down.atan2(across).to_degrees();
    let place = format!(
        "translate({} {}) rotate({angle:.0})",
        from.x + 50,
        from.y + 50
    );
    format!(
        r#"<path class="arrow {class}" transform="{place}" d="M15-9H{shaft:.0}v-17l40 26-40 26V9H15z"/>"#
    )
}
