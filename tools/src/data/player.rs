//! The engine's part in making positions: it leads walks along real play, and shows what a search asks its
//! network about.

use std::collections::HashSet;

use vezir::chess::Move;
use vezir::{Engine, Game, Limits, Position};

/// Enough for a tree of several plies, and few enough for its positions to come from many roots.
const TREE_NODES: u64 = 600;

pub struct Player(Engine);

impl Player {
    pub fn new() -> std::io::Result<Self> {
        let mut engine = Engine::new()?;
        engine.set_hash(1)?;
        Ok(Self(engine))
    }

    /// The best move that a search of so many nodes finds, and its score.
    pub fn choose(&mut self, game: &Game, nodes: u64) -> Option<(i32, Move)> {
        let result = self.0.search(game, &Limits::default().nodes(nodes));
        Some((result.lines.first()?.score.value(), result.best_move()?))
    }

    /// The positions of a search from `root`. Many are stranger than any that a walk reaches: a piece hangs,
    /// or has just been given away.
    ///
    /// They are found by following the transposition table, so the search needs no hook. Those after a null
    /// move are missed, and the tree of a recent search may add a few.
    pub fn tree(&mut self, root: &Position) -> Vec<Position> {
        self.0
            .search(&Game::new(*root), &Limits::default().nodes(TREE_NODES));
        let mut found = vec![*root];
        let mut seen = HashSet::from([root.key()]);
        let mut next = 0;
        while let Some(&parent) = found
            .get(next)
            .filter(|_| found.len() < TREE_NODES as usize)
        {
            let children = parent.legal_moves().into_iter().map(|mv| parent.play(mv));
            found.extend(
                children.filter(|child| self.0.has_visited(child) && seen.insert(child.key())),
            );
            next += 1;
        }
        // Those are never evaluated.
        found.retain(|position| !position.in_check());
        found
    }
}

#[test]
fn a_tree_is_deep_and_narrow_and_has_no_position_twice() {
    let root = Position::start();
    let found = Player::new().unwrap().tree(&root);
    let keys: HashSet<u64> = found.iter().map(Position::key).collect();
    assert!(
        (150..TREE_NODES as usize + 50).contains(&found.len()) && keys.len() == found.len(),
        "{}",
        found.len()
    );
    assert!(found.iter().any(|position| position.fullmove_number() >= 3));
}
