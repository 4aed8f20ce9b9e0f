//! The [history](https://www.chessprogramming.org/History_Heuristic) tables: what a thread remembers about
//! moves that worked. Each table sees a move in another context, and their sum orders, prunes and reduces.

use bytemuck::Zeroable;

use super::params as p;
use super::stack::{ButterflyIndex, Context, PieceTo, Stack};
use crate::chess::{Color, Move, Piece, Position, Role};
use crate::cpu::prefetch;

/// History gravity: an update adds the bonus, and also pulls the value towards zero. So the value
/// stays within `LIMIT`, and recent evidence counts most. For example, an entry at half the limit
/// gains only half of a bonus, but loses one and a half times a malus.
///
/// The pull is in proportion to `opinion`, which is usually just the `old` value.
#[inline(always)]
pub fn with_gravity<const LIMIT: i32>(old: i32, bonus: i32, opinion: i32) -> i16 {
    let bonus = bonus.clamp(-LIMIT / 4, LIMIT / 4);
    (old + bonus - opinion * bonus.abs() / LIMIT).clamp(-LIMIT, LIMIT) as i16
}

/// A running opinion of a move.
#[derive(Clone, Copy, Zeroable)]
struct HistoryEntry(i16);

impl HistoryEntry {
    #[inline(always)]
    fn get(self) -> i32 {
        self.0.into()
    }

    #[inline(always)]
    fn update(&mut self, bonus: i32) {
        self.update_against(bonus, self.get());
    }

    /// The same, with the gravity taken from `opinion` instead of from this entry alone.
    #[inline(always)]
    fn update_against(&mut self, bonus: i32, opinion: i32) {
        self.0 = with_gravity::<16384>(self.get(), bonus, opinion);
    }
}

type PieceToTable = [HistoryEntry; PieceTo::COUNT];

/// How many plies back lie the moves that the continuation history pairs a move with.
const CONTINUATION_PLIES: [usize; 4] = [1, 2, 4, 6];
/// The plies that have a low-ply history.
const LOW_PLIES: usize = 5;
const PAWN_STRUCTURES: usize = 512;

#[derive(Zeroable)]
pub struct History {
    /// The main history, on [butterfly boards](https://www.chessprogramming.org/Butterfly_Boards). It knows
    /// no context, so it learns fastest.
    butterfly: [HistoryEntry; ButterflyIndex::COUNT],
    /// Low-ply history: near the root the same few positions come again in every iteration, so there the ply
    /// itself is a good context. It starts afresh with each search.
    low_ply: [PieceToTable; LOW_PLIES],
    /// Pawn history: the pawns decide where pieces belong, and change slowly.
    pawn: [PieceToTable; PAWN_STRUCTURES],
    /// [Continuation history](https://www.chessprogramming.org/History_Heuristic#Continuation_History), by
    /// an earlier move. One ply back it finds countermoves; further back, the next steps of a plan.
    continuation: [PieceToTable; Context::COUNT + 1],
    /// [Capture history](https://www.chessprogramming.org/History_Heuristic#Capture_History), by the victim
    /// and by whether it is defended.
    capture: [[[HistoryEntry; 2]; 6]; PieceTo::COUNT],
}

/// The tables that score the quiet moves of one node, looked up once for all of them.
pub struct QuietTables<'a> {
    butterfly: &'a [HistoryEntry; ButterflyIndex::COUNT],
    pawn: &'a PieceToTable,
    continuations: [&'a PieceToTable; 4],
}

impl QuietTables<'_> {
    /// Starts fetching the entries of the side to move. Those of one piece fill two cache lines.
    #[inline(always)]
    pub fn prefetch(&self, side: Color) {
        let [one_back, two_back, four_back, six_back] = self.continuations;
        for table in [one_back, self.pawn, two_back, four_back, six_back] {
            for role in Role::ALL {
                let first = Piece::new(side, role).index() * 64;
                prefetch(&table[first]);
                prefetch(&table[first + 32]);
            }
        }
    }

    #[inline(always)]
    pub fn score(&self, position: &Position, mv: Move) -> i32 {
        let piece_to = PieceTo::of(position, mv).index();
        let [one_back, two_back, four_back, six_back] = self.continuations;
        (self.butterfly[ButterflyIndex::of(position, mv).index()].get() * p::weight_butterfly()
            + one_back[piece_to].get() * p::weight_continuation_1()
            + two_back[piece_to].get() * p::weight_continuation_2()
            + four_back[piece_to].get() * p::weight_continuation_4()
            + six_back[piece_to].get() * p::weight_continuation_6()
            + self.pawn[piece_to].get() * p::weight_pawn())
            >> 6
    }
}

impl History {
    #[inline(always)]
    pub fn quiet_tables(&self, stack: &Stack, ply: usize) -> QuietTables<'_> {
        let table = |index: usize| {
            &self.continuation[stack.back(ply, CONTINUATION_PLIES[index]).context.index()]
        };
        let pawn = &self.pawn[pawn_index(stack, ply)];
        QuietTables {
            butterfly: &self.butterfly,
            pawn,
            continuations: [table(0), table(1), table(2), table(3)],
        }
    }

    /// For ordering alone. It would make the histories that prune and reduce larger near the root.
    #[inline(always)]
    pub fn low_ply_score(&self, position: &Position, ply: usize, mv: Move) -> i32 {
        let Some(table) = self.low_ply.get(ply) else {
            return 0;
        };
        table[PieceTo::of(position, mv).index()].get() * p::weight_low_ply()
            / (64 * (1 + ply as i32))
    }

    #[inline(always)]
    pub fn capture_score(&self, position: &Position, mv: Move) -> i32 {
        let [piece_to, victim, defended] = capture_index(position, mv);
        self.capture[piece_to][victim][defended].get()
    }

    /// Adds a bonus, or a malus, in every table that knows the move.
    #[inline(always)]
    pub fn update(&mut self, position: &Position, stack: &Stack, ply: usize, mv: Move, bonus: i32) {
        if position.is_noisy(mv) {
            let [piece_to, victim, defended] = capture_index(position, mv);
            self.capture[piece_to][victim][defended].update(bonus * p::learning_capture() / 64);
        } else {
            let piece_to = PieceTo::of(position, mv);
            self.update_butterfly(
                ButterflyIndex::of(position, mv),
                bonus * p::learning_butterfly() / 64,
            );
            self.pawn[pawn_index(stack, ply)][piece_to.index()]
                .update(bonus * p::learning_pawn() / 64);
            if let Some(low_ply) = self.low_ply.get_mut(ply) {
                low_ply[piece_to.index()].update(bonus);
            }
            self.update_continuations(stack, ply, piece_to, bonus);
        }
    }

    #[inline(always)]
    pub fn update_butterfly(&mut self, index: ButterflyIndex, bonus: i32) {
        self.butterfly[index.index()].update(bonus);
    }

    /// For the move `piece_to`, made at `ply`.
    #[inline(always)]
    pub fn update_continuations(
        &mut self,
        stack: &Stack,
        ply: usize,
        piece_to: PieceTo,
        bonus: i32,
    ) {
        let earlier = |index: usize| stack.back(ply, CONTINUATION_PLIES[index]).context;
        let earlier_moves = [earlier(0), earlier(1), earlier(2), earlier(3)];
        // There are many such entries and each is seldom met, so one success should not count for much.
        let bonus = if bonus > 0 {
            bonus * p::learning_continuation() / 64
        } else {
            bonus
        };
        let mut total = 0;
        for earlier in earlier_moves {
            total += self.continuation[earlier.index()][piece_to.index()].get();
        }
        for earlier in earlier_moves {
            if earlier != Context::NONE {
                // If the other plies' entries rate the move highly already, this one gains less.
                let entry = &mut self.continuation[earlier.index()][piece_to.index()];
                let shared = (total / 2 - entry.get()) * p::history_sharing() / 64;
                entry.update_against(bonus, entry.get() + shared);
            }
        }
    }

    /// What was learned a move ago is less true now.
    #[inline(always)]
    pub fn decay(&mut self) {
        bytemuck::fill_zeroes(&mut self.low_ply);
        for entry in &mut self.butterfly {
            entry.0 = (entry.get() * p::history_kept() / 64) as i16;
        }
    }
}

#[inline(always)]
fn pawn_index(stack: &Stack, ply: usize) -> usize {
    stack[ply].keys.pawns() as usize % PAWN_STRUCTURES
}

#[inline(always)]
fn capture_index(position: &Position, mv: Move) -> [usize; 3] {
    // A king is never captured, so its place serves promotions that capture nothing.
    let victim = position.victim(mv).unwrap_or(Role::King);
    [
        PieceTo::of(position, mv).index(),
        victim.index(),
        usize::from(position.threats().has(mv.to())),
    ]
}
