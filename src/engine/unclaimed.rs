//! Games that go on past a draw that nobody claimed.

use crate::chess::{Game, Position};

/// How many plies past fifty moves still count, for repetitions and towards the next fifty moves.
const MOST_PLIES_KEPT: usize = 50;

/// As much of the game as a search needs.
///
/// Past fifty moves every quiet move is a draw by the rules, so a search could not tell a good one
/// from one that drops a rook. Such a game gets a fresh count, as if it had begun at that draw.
pub fn game_to_search(game: &Game) -> Game {
    let mut recent = game.recent();
    let clock = usize::from(game.position().halfmove_clock());
    let Some(plies_over) = clock.checked_sub(100) else {
        return recent;
    };
    let kept = plies_over.min(MOST_PLIES_KEPT);
    let last_moves: Vec<_> = (0..kept).map_while(|_| recent.undo()).collect();
    let mut fresh = Game::new(recent.position().with_fresh_clock());
    for &mv in last_moves.iter().rev() {
        fresh.play(mv);
    }
    fresh
}

/// Whether a position has occurred three times since the last capture or pawn move.
pub fn has_threefold(game: &Game) -> bool {
    let mut keys: Vec<u64> = game.repeatable().iter().map(Position::key).collect();
    keys.sort_unstable();
    keys.chunk_by(u64::eq).any(|same| same.len() >= 3)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fifty_moves_are_counted_afresh_and_repetitions_are_remembered() {
        let kept = |game: &Game| {
            let rest = game_to_search(game);
            (rest.moves().len(), rest.position().halfmove_clock())
        };
        let twice = Game::after("Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1");
        assert!(!has_threefold(&twice));
        let thrice = twice.then("Ng8 Nc3 Nc6");
        assert!(has_threefold(&thrice));
        assert_eq!(kept(&thrice), (10, 10));
        assert!(!has_threefold(&thrice.then("e4")));

        let late = Game::at("4k3/8/8/8/8/8/8/R3K3 w - - 98 90");
        assert_eq!(kept(&late.clone().then("Ra2")), (1, 99));
        assert_eq!(kept(&late.then("Ra2 Kd8 Ra3")), (1, 1));
        assert_eq!(
            kept(&Game::at("4k3/8/8/8/8/8/8/R3K3 w - - 255 190")),
            (0, 0)
        );
    }
}
