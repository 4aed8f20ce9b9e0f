//! What a thread remembers about moves that worked.

use bytemuck::Zeroable;

use super::params as p;
use super::stack::Stack;
use crate::chess::{Color, Move, Piece, Position, Role};
use crate::cpu::prefetch;

/// A running opinion. Each update also pulls it towards zero in proportion to its size ("gravity"),
/// so it stays within `LIMIT` and recent evidence counts most.
#[derive(Clone, Copy, Zeroable)]
pub struct Tally<const LIMIT: i32 = 16384>(i16);

impl<const LIMIT: i32> Tally<LIMIT> {
    #[inline(always)]
    pub fn get(self) -> i32 {
        self.0.into()
    }

    #[inline(always)]
    pub fn add(&mut self, bonus: i32) {
        self.add_against(bonus, self.get());
    }

    /// The same, where the pull is in proportion to an `opinion` that other tallies have a part in.
    #[inline(always)]
    fn add_against(&mut self, bonus: i32, opinion: i32) {
        let bonus = bonus.clamp(-LIMIT / 4, LIMIT / 4);
        self.0 = (self.get() + bonus - opinion * bonus.abs() / LIMIT).clamp(-LIMIT, LIMIT) as i16;
    }
}

/// A move reduced to its piece and target, which is what stays alike between positions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Arrival(u16);

pub const ARRIVALS: usize = 12 * 64;

impl Arrival {
    /// For a null move, or none. Its rows in the tables stay zero.
    pub const NONE: Self = Self(ARRIVALS as u16);

    #[inline(always)]
    pub fn of(position: &Position, mv: Move) -> Self {
        Self((position.mover(mv).index() * 64 + mv.to().index()) as u16)
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// Where a quiet move stands in the main history: its side and squares, and whether each square is attacked.
#[derive(Clone, Copy, Default)]
pub struct Route(u16);

const ROUTES: usize = 8 * 64 * 64;

impl Route {
    #[inline(always)]
    pub fn of(position: &Position, mv: Move) -> Self {
        let (leaves, enters) = (position.threats().has(mv.from()), position.threats().has(mv.to()));
        let kind = position.side() as u16 * 4 + u16::from(leaves) * 2 + u16::from(enters);
        Self(kind << 12 | mv.bits() & 0xfff)
    }
}

/// How many plies back lie the moves that a quiet move is taken as a reply to, or a sequel of.
const CONTINUATIONS: [usize; 3] = [1, 2, 4];
const PAWN_STRUCTURES: usize = 512;

#[derive(Zeroable)]
pub struct History {
    routes: [Tally; ROUTES],
    by_pawns: [[Tally; ARRIVALS]; PAWN_STRUCTURES],
    continuations: [[Tally; ARRIVALS]; ARRIVALS + 1],
    /// By victim, and by whether it is defended.
    captures: [[[Tally; 2]; 6]; ARRIVALS],
}

/// The tables that judge the quiet moves of one node, looked up once for all of them.
pub struct QuietJudge<'a> {
    routes: &'a [Tally; ROUTES],
    by_pawns: &'a [Tally; ARRIVALS],
    continuations: [&'a [Tally; ARRIVALS]; 3],
}

impl QuietJudge<'_> {
    /// Starts fetching the entries of the side to move. Those of one piece fill two cache lines.
    #[inline(always)]
    pub fn prefetch(&self, side: Color) {
        let [reply, sequel, plan] = self.continuations;
        for row in [reply, self.by_pawns, sequel, plan] {
            for role in Role::ALL {
                let first = Piece::new(side, role).index() * 64;
                prefetch(&row[first]);
                prefetch(&row[first + 32]);
            }
        }
    }

    #[inline(always)]
    pub fn merit(&self, position: &Position, mv: Move) -> i32 {
        let (arrival, [reply, sequel, plan]) = (Arrival::of(position, mv).index(), self.continuations);
        (self.routes[usize::from(Route::of(position, mv).0) % ROUTES].get() * p::merit_route()
            + reply[arrival].get() * p::merit_reply()
            + sequel[arrival].get() * p::merit_sequel()
            + plan[arrival].get() * p::merit_plan()
            + self.by_pawns[arrival].get() * p::merit_pawns())
            >> 6
    }
}

impl History {
    #[inline(always)]
    pub fn quiet_judge(&self, position: &Position, stack: &Stack, ply: usize) -> QuietJudge<'_> {
        let row = |index: usize| &self.continuations[stack.back(ply, CONTINUATIONS[index]).arrival.index()];
        let by_pawns = &self.by_pawns[position.pawn_key() as usize % PAWN_STRUCTURES];
        QuietJudge { routes: &self.routes, by_pawns, continuations: [row(0), row(1), row(2)] }
    }

    #[inline(always)]
    pub fn noisy_merit(&self, position: &Position, mv: Move) -> i32 {
        let [arrival, victim, defended] = capture_index(position, mv);
        self.captures[arrival][victim][defended].get()
    }

    #[inline(always)]
    pub fn reward(&mut self, position: &Position, stack: &Stack, ply: usize, mv: Move, bonus: i32) {
        if position.is_noisy(mv) {
            let [arrival, victim, defended] = capture_index(position, mv);
            self.captures[arrival][victim][defended].add(bonus * p::learning_noisy() / 64);
        } else {
            let arrival = Arrival::of(position, mv);
            self.reward_route(Route::of(position, mv), bonus * p::learning_route() / 64);
            self.by_pawns[position.pawn_key() as usize % PAWN_STRUCTURES][arrival.index()]
                .add(bonus * p::learning_pawns() / 64);
            self.reward_continuations(stack, ply, arrival, bonus);
        }
    }

    #[inline(always)]
    pub fn reward_route(&mut self, route: Route, bonus: i32) {
        self.routes[usize::from(route.0) % ROUTES].add(bonus);
    }

    #[inline(always)]
    pub fn reward_continuations(&mut self, stack: &Stack, ply: usize, arrival: Arrival, bonus: i32) {
        let row = |index: usize| stack.back(ply, CONTINUATIONS[index]).arrival;
        let rows = [row(0), row(1), row(2)];
        let mut total = 0;
        for earlier in rows {
            total += self.continuations[earlier.index()][arrival.index()].get();
        }
        for earlier in rows {
            if earlier != Arrival::NONE {
                // What the other tables expected already is less news to this one.
                let tally = &mut self.continuations[earlier.index()][arrival.index()];
                tally.add_against(bonus, tally.get() + (total / 2 - tally.get()) * p::history_sharing() / 64);
            }
        }
    }

    /// What was learned a move ago is less true now.
    pub fn fade(&mut self) {
        self.routes.iter_mut().for_each(|tally| tally.0 = (tally.get() * p::history_kept() / 64) as i16);
    }
}

#[inline(always)]
fn capture_index(position: &Position, mv: Move) -> [usize; 3] {
    // A king is never captured, so its place serves promotions that capture nothing.
    let victim = position.victim(mv).unwrap_or(Role::King);
    [Arrival::of(position, mv).index(), victim.index(), usize::from(position.threats().has(mv.to()))]
}
