//! The material that changes hands in a line, and what to call a loss.

use std::fmt;

use crate::chess::{Move, Position, Role};

/// In centipawns, the least loss that has a name: the exchange, or a piece for a pawn.
pub(super) const LEAST_MATERIAL: i32 = 200;
/// A piece counts as lost only if it falls this soon. Further on, a line is one of many.
const MATERIAL_PLIES: usize = 6;
/// The order in which material is named.
const MOST_VALUABLE_FIRST: [Role; 5] = [
    Role::Queen,
    Role::Rook,
    Role::Bishop,
    Role::Knight,
    Role::Pawn,
];

/// What a move loses, net: pieces that are traded for their equals are left out. It is displayed as
/// players say it, such as `a bishop`, `the exchange` or `the queen for a rook`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MaterialLoss {
    /// By role, how many more were won than lost.
    net: [i8; 6],
}

impl MaterialLoss {
    /// For the side that starts the line. `None` unless it loses pieces for clearly less than they are worth.
    pub(super) fn along(start: &Position, line: &[Move]) -> Option<Self> {
        let in_the_end = Trade::along(start, line).loss()?;
        // A side that has hung a bishop may go on to lose a rook in its place. The player saw the bishop go.
        let is_much_the_same = |at_once: &Self| {
            let further_loss = worth(&at_once.net) - worth(&in_the_end.net);
            (0..=LEAST_MATERIAL).contains(&further_loss)
        };
        let at_once = Trade::within(start, line, 2).loss();
        Some(at_once.filter(is_much_the_same).unwrap_or(in_the_end))
    }

    /// The pieces that are lost, most valuable first. There is at least one, and no pawn.
    pub fn lost(&self) -> Vec<Role> {
        self.list(-1)
    }

    /// The pieces and pawns that are won in return, most valuable first.
    pub fn won(&self) -> Vec<Role> {
        self.list(1)
    }

    /// Whether it is just a rook for a bishop or a knight.
    pub fn is_the_exchange(&self) -> bool {
        self.lost() == [Role::Rook] && matches!(self.won()[..], [Role::Bishop | Role::Knight])
    }

    fn list(&self, sign: i8) -> Vec<Role> {
        let mut roles = Vec::new();
        for role in MOST_VALUABLE_FIRST {
            let count = (sign * self.net[role.index()]).max(0);
            roles.extend(std::iter::repeat_n(role, count as usize));
        }
        roles
    }
}

impl fmt::Display for MaterialLoss {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.is_the_exchange() {
            return f.write_str("the exchange");
        }
        f.write_str(&in_words(&self.lost()))?;
        let won = self.won();
        if !won.is_empty() {
            write!(f, " for {}", in_words(&won))?;
        }
        Ok(())
    }
}

/// `a rook and two pawns`
fn in_words(roles: &[Role]) -> String {
    let group = |same: &[Role]| {
        let name = role_name(same[0]);
        match same {
            [Role::Queen] => "the queen".into(),
            [_] => format!("a {name}"),
            [_, _] => format!("two {name}s"),
            _ => format!("{} {name}s", same.len()),
        }
    };
    let groups: Vec<String> = roles.chunk_by(Role::eq).map(group).collect();
    groups.join(" and ")
}

pub(super) fn role_name(role: Role) -> &'static str {
    ["pawn", "knight", "bishop", "rook", "queen", "king"][role.index()]
}

/// The material that changes hands early in a line, for the side that starts it.
#[derive(Default)]
pub(super) struct Trade {
    /// By role, how many more were won than lost. A promotion is a pawn given for a piece.
    net: [i8; 6],
    /// What the other side's pawns became.
    their_promotions: Vec<Role>,
}

impl Trade {
    pub fn along(start: &Position, line: &[Move]) -> Self {
        Self::within(start, line, MATERIAL_PLIES)
    }

    /// In the first `plies` of the line, and any captures that follow straight on.
    fn within(start: &Position, line: &[Move], plies: usize) -> Self {
        let mut trade = Self::default();
        let mut position = *start;
        for (ply, &mv) in line.iter().enumerate() {
            let victim = position.victim(mv);
            // The count must not stop in the middle of an exchange, even where the line does.
            let is_last = ply + 1 == line.len();
            let would_be_retaken =
                is_last && !position.see_at_least(mv, victim.map_or(0, Role::value));
            let is_quiet = victim.is_none() && !position.in_check();
            if would_be_retaken || (ply >= plies && is_quiet) {
                break;
            }
            let is_ours = position.side() == start.side();
            let sign = if is_ours { 1 } else { -1 };
            if let Some(role) = victim {
                trade.net[role.index()] += sign;
            }
            if let Some(role) = mv.promotion() {
                trade.net[role.index()] += sign;
                trade.net[Role::Pawn.index()] -= sign;
                if !is_ours {
                    trade.their_promotions.push(role);
                }
            }
            position = position.play(mv);
        }
        trade
    }

    /// In centipawns.
    pub fn balance(&self) -> i32 {
        worth(&self.net)
    }

    fn loss(&self) -> Option<MaterialLoss> {
        let mut net = self.net;
        // Letting a pawn promote is bad, but it is not "losing the queen".
        for role in &self.their_promotions {
            if net[role.index()] < 0 {
                net[role.index()] += 1;
                net[Role::Pawn.index()] -= 1;
            }
        }
        // A bishop for a knight is an even trade.
        let knights = net[Role::Knight.index()];
        let bishops = net[Role::Bishop.index()];
        if knights * bishops < 0 {
            let traded = knights.abs().min(bishops.abs());
            net[Role::Knight.index()] -= knights.signum() * traded;
            net[Role::Bishop.index()] -= bishops.signum() * traded;
        }
        // A pawn that falls beside a piece is not worth a mention.
        net[Role::Pawn.index()] = net[Role::Pawn.index()].max(0);
        (worth(&net) <= -LEAST_MATERIAL).then_some(MaterialLoss { net })
    }
}

fn worth(net: &[i8; 6]) -> i32 {
    let of_role = |role: Role| i32::from(net[role.index()]) * role.value();
    Role::ALL.into_iter().map(of_role).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Game;

    #[test]
    fn a_loss_is_named_by_what_is_lost_net() {
        let middlegame = "3r2k1/pp3ppp/2n1b3/8/8/2N5/5PPP/1Q1RR1K1 w - -";
        let promotion = "6k1/8/8/8/8/8/1p3PPK/2R5 w - -";
        let queen_down = "r1bqkbnr/pppp1p1p/6p1/4n3/2B1P3/8/PPPP1PPP/RNB1K1NR w KQkq -";
        for (fen, line, wanted) in [
            (queen_down, "g3 Nxc4 b3 Bg7 bxc4 Bxa1 h3", Some("a bishop")),
            (middlegame, "Nd5 Rxd5 h3", Some("a knight")),
            (middlegame, "Rxe6 fxe6 h3", Some("the exchange")),
            (middlegame, "Rd4 Nxd4 h3", Some("a rook")),
            (middlegame, "Qxh7+ Kxh7 h3", Some("the queen for a pawn")),
            (middlegame, "Qb4 Nxb4 Rxd8#", Some("the queen for a rook")),
            (
                middlegame,
                "Rd4 Nxd4 Nd5 Bxd5 h3",
                Some("a rook and a knight"),
            ),
            (middlegame, "Rxd8+ Nxd8 h3", None),
            (
                middlegame,
                "Nd5 Rxd5 Rxe6 fxe6 Rxd5 exd5 h3",
                Some("a rook"),
            ),
            (promotion, "Rc2 b1=Q g3", None),
            (promotion, "g3 bxc1=Q g4", Some("a rook")),
            (promotion, "Rd1 b1=Q Rxb1", None),
        ] {
            let game = Game::at(fen).then(line);
            let loss = MaterialLoss::along(&game.positions()[0], game.moves());
            let name = loss.map(|loss| loss.to_string());
            assert_eq!(name.as_deref(), wanted, "{line}");
        }
    }
}
