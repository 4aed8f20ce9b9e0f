//! What the comments of a PGN file hold: prose for people, and commands such as `[%clk 0:01:00]`.

use std::time::Duration;

use crate::formats::pgn::Variation;

/// Leaves one comment at most in each place. The standard allows more, but chess.js refuses them.
pub fn join(line: &mut Variation) {
    join_into_one(&mut line.comments);
    for ply in &mut line.plies {
        join_into_one(&mut ply.comments);
        ply.alternatives.iter_mut().for_each(join);
    }
}

fn join_into_one(comments: &mut Vec<String>) {
    if comments.len() > 1 {
        *comments = vec![comments.join(" ")];
    }
}

/// The comments as one text, without their commands. `None` if nothing is left.
#[cfg(feature = "cli")]
pub fn prose(comments: &[String]) -> Option<String> {
    let mut words = Vec::new();
    for comment in comments {
        let mut parts = comment.split("[%");
        words.extend(parts.next().unwrap_or_default().split_whitespace());
        for part in parts {
            let after_command = part.split_once(']').map_or(part, |(_, after)| after);
            words.extend(after_command.split_whitespace());
        }
    }
    (!words.is_empty()).then(|| words.join(" "))
}

/// The time that was left after a move, from its `[%clk]`.
pub fn clock(comments: &[String]) -> Option<Duration> {
    comments.iter().find_map(|comment| {
        let (_, rest) = comment.split_once("[%clk ")?;
        let (time, _) = rest.split_once(']')?;
        parse_time(time.trim())
    })
}

/// Reads `H:MM:SS`, with any fraction and with fewer parts.
pub fn parse_time(text: &str) -> Option<Duration> {
    let mut seconds = 0.0;
    for part in text.split(':') {
        seconds = seconds * 60.0 + part.parse::<f64>().ok()?;
    }
    let is_plausible = (0.0..1e9).contains(&seconds);
    is_plausible.then(|| Duration::from_millis((seconds * 1000.0).round() as u64))
}

#[cfg(all(test, feature = "cli"))]
mod tests {
    use super::*;

    #[test]
    fn a_comment_is_parted_into_prose_and_commands() {
        let comments = ["[%eval #-1] Oops [%clk 0:01:03.5] again".to_string()];
        assert_eq!(prose(&comments).unwrap(), "Oops again");
        assert_eq!(clock(&comments), Some(Duration::from_millis(63_500)));
        assert_eq!(prose(&["[%clk 0:00:03]".into()]), None);
    }
}
