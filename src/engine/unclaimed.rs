//! Games that go on past a draw that nobody claimed. By the rules every move there is a draw, so a search
//! could not tell a good one from one that drops a rook.

use crate::chess::{Game, Position};

/// How many plies of such a game still count, for repetitions and towards the next fifty moves.
const MOST_PLIES_KEPT: usize = 50;

/// The game as if it had begun after the last such draw; `None` if there has been none.
pub fn play_on(game: &Game) -> Option<Game> {
    let positions = game.repeatable();
    let clock = usize::from(game.position().halfmove_clock());
    let last = positions.len() - 1;
    let mut start = clock
        .checked_sub(100)
        .map(|over| last.saturating_sub(over.min(MOST_PLIES_KEPT)));
    for (index, position) in positions.iter().enumerate().skip(start.unwrap_or(0)) {
        let is_same = |earlier: &&Position| earlier.key() == position.key();
        if positions[start.unwrap_or(0)..index]
            .iter()
            .filter(is_same)
            .count()
            >= 2
        {
            start = Some(index);
        }
    }
    let first = positions[start?];
    let mut rest = Game::new(if clock >= 100 {
        first.with_fresh_clock()
    } else {
        first
    });
    game.moves()[game.moves().len() - (last - start?)..]
        .iter()
        .for_each(|&mv| rest.play(mv));
    Some(rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_follows_the_last_unclaimed_draw_is_kept() {
        let kept = |game: &Game| {
            play_on(game).map(|rest| (rest.moves().len(), rest.position().halfmove_clock()))
        };
        let twice = Game::after("Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1");
        assert_eq!(kept(&twice), None);
        assert_eq!(kept(&twice.clone().then("Ng8")), Some((0, 8)));
        assert_eq!(kept(&twice.then("Ng8 Nf3 Nf6")), Some((2, 10)));
        let late = Game::at("4k3/8/8/8/8/8/8/R3K3 w - - 98 90");
        assert_eq!(kept(&late.clone().then("Ra2")), None);
        assert_eq!(kept(&late.then("Ra2 Kd8 Ra3")), Some((1, 1)));
        assert_eq!(
            kept(&Game::at("4k3/8/8/8/8/8/8/R3K3 w - - 255 190")),
            Some((0, 0))
        );
    }
}
