//! The inputs of the network that predicts people's moves.
//!
//! As in the NNUE, an input is a fact that owns a row of weights, and few are active at once. The
//! board is always seen from the side to move. A change here needs a new model, and a new
//! [`VERSION`](super::file::VERSION).

use arrayvec::ArrayVec;

use super::facts::{self, BestCapture, EVEN_EXCHANGE, EXCHANGE_RESULTS, GAINS, SAFETIES, distance};
use super::sight::{LOOKS, MATE, Sight};
use crate::chess::{Color, Game, Move, Position, Role, Square};

/// How many rows each kind of input has.
pub const BOARD_ROWS: usize = 1285;
pub const CONTEXT_ROWS: usize = 78;
pub const MOVE_ROWS: usize = 1178;
pub const KEY_ROWS: usize = 2 * ROLES * 64;

const ROLES: usize = 6;
/// Each role, or none.
const ROLES_OR_NONE: usize = ROLES + 1;

/// All that a player knows when choosing a move.
#[derive(Clone, Copy)]
pub struct Situation<'a> {
    /// The current position comes last.
    pub positions: &'a [Position],
    /// The moves between them.
    pub moves: &'a [Move],
    pub rating: i64,
}

impl<'a> Situation<'a> {
    pub fn of(game: &'a Game, rating: i64) -> Self {
        Self {
            positions: game.positions(),
            moves: game.moves(),
            rating,
        }
    }

    pub fn position(&self) -> &'a Position {
        &self.positions[self.moves.len()]
    }

    /// The move that was made this many plies ago, if the game goes back so far.
    fn earlier(&self, plies: usize) -> Option<Step> {
        let ply = self.moves.len().checked_sub(plies)?;
        Some(Step::of(&self.positions[ply], self.moves[ply]))
    }

    /// It rises in a straight line, so that ratings beyond those of the games still mean something.
    fn scaled_rating(&self) -> f32 {
        (self.rating.clamp(600, 2500) - 1600) as f32 / 400.0
    }
}

/// A move as a person sees it: castling is the king's step.
#[derive(Clone, Copy)]
struct Step {
    role: Role,
    from: Square,
    to: Square,
    victim: Option<Role>,
}

impl Step {
    fn of(position: &Position, mv: Move) -> Self {
        Self {
            role: position.mover(mv).role(),
            from: mv.from(),
            to: if mv.is_castling() {
                mv.castled_squares().0
            } else {
                mv.to()
            },
            victim: position.victim(mv),
        }
    }
}

/// The active rows, each with its weight. Every call below takes the next range of rows for itself.
#[derive(Clone, Default)]
pub struct Rows {
    pub active: ArrayVec<(u16, f32), 56>,
    /// How many rows the calls so far have taken.
    pub taken: usize,
}

impl Rows {
    /// One of `count` rows is active, or none.
    #[inline(always)]
    fn one_of(&mut self, count: usize, index: impl Into<Option<usize>>) {
        if let Some(index) = index.into() {
            debug_assert!(index < count);
            self.active.push(((self.taken + index) as u16, 1.0));
        }
        self.taken += count;
    }

    /// One row for each role and each of `count` values.
    #[inline(always)]
    fn by_role(&mut self, role: Role, count: usize, index: usize) {
        self.one_of(ROLES * count, role.index() * count + index);
    }

    #[inline(always)]
    fn flag(&mut self, is_true: bool) {
        self.one_of(1, is_true.then_some(0));
    }

    #[inline(always)]
    fn number(&mut self, value: f32) {
        self.active.push((self.taken as u16, value));
        self.taken += 1;
    }

    /// A row for each mark. A value between two marks is shared between their rows: with marks at
    /// 0 and 100, a value of 25 is three quarters of the first and one quarter of the second.
    #[inline(always)]
    fn scale(&mut self, marks: &[i32], value: impl Into<Option<i32>>) {
        if let Some(value) = value.into() {
            let value = value.clamp(marks[0], marks[marks.len() - 1]);
            let above = marks.partition_point(|&mark| mark < value).max(1);
            let share =
                (value - marks[above - 1]) as f32 / (marks[above] - marks[above - 1]) as f32;
            self.active
                .push(((self.taken + above - 1) as u16, 1.0 - share));
            self.active.push(((self.taken + above) as u16, share));
        }
        self.taken += marks.len();
    }
}

pub struct Inputs {
    /// Where the pieces stand, and the last two moves.
    pub board: Rows,
    /// What holds for all the moves, such as the rating.
    pub context: Rows,
    /// In the order of `Position::legal_moves`.
    pub moves: Vec<MoveInputs>,
}

pub struct MoveInputs {
    pub facts: Rows,
    /// The piece on the square that it leaves, and on the one that it reaches.
    pub keys: [usize; 2],
}

impl Inputs {
    /// Without `sight` the network goes by the board alone. Such samples are far cheaper to train on.
    pub fn of(situation: &Situation, sight: Option<&Sight>) -> Self {
        let position = situation.position();
        let turn = Turn {
            situation,
            position,
            us: position.side(),
            their_last: situation.earlier(1),
            our_last: situation.earlier(2),
            threat: BestCapture::threatened_in(position),
            rankings: std::array::from_fn(|look| {
                sight.map_or(Vec::new(), |sight| sight.ranking(look))
            }),
        };
        let legal = position.legal_moves();
        let scores = |index: usize| sight.map_or([None; LOOKS], |sight| sight.0[index]);
        let moves = legal
            .iter()
            .enumerate()
            .map(|(index, &mv)| turn.move_inputs(mv, scores(index)));
        Self {
            board: turn.board(),
            context: turn.context(legal.len()),
            moves: moves.collect(),
        }
    }
}

/// What is worked out once for all the moves.
struct Turn<'a> {
    situation: &'a Situation<'a>,
    position: &'a Position,
    us: Color,
    their_last: Option<Step>,
    our_last: Option<Step>,
    /// What the opponent would win if we passed.
    threat: BestCapture,
    /// For each look, its scores from the best down.
    rankings: [Vec<i32>; LOOKS],
}

impl Turn<'_> {
    /// The square's number, with our side at the bottom.
    fn square(&self, square: Square) -> usize {
        Square::at(square.file(), self.us.rank(square.rank())).index()
    }

    fn role_on(&self, role: Role, square: Square) -> usize {
        role.index() * 64 + self.square(square)
    }

    fn board(&self) -> Rows {
        let mut rows = Rows::default();
        for square in self.position.occupied() {
            let Some(piece) = self.position.piece_at(square) else {
                continue;
            };
            let side = usize::from(piece.color() != self.us);
            let row = side * ROLES * 64 + self.role_on(piece.role(), square);
            rows.active.push((row as u16, 1.0));
        }
        rows.taken = 2 * ROLES * 64;
        rows.one_of(
            ROLES * 64,
            self.their_last.map(|last| self.role_on(last.role, last.to)),
        );
        rows.one_of(64, self.their_last.map(|last| self.square(last.from)));
        rows.one_of(64, self.our_last.map(|last| self.square(last.to)));
        rows.one_of(2, self.us.index());
        rows.one_of(2, usize::from(self.may_castle(self.position)));
        rows.number(self.situation.scaled_rating());
        rows
    }

    fn may_castle(&self, position: &Position) -> bool {
        (position.castling_rooks() & position.color(self.us)).any()
    }

    fn context(&self, legal_moves: usize) -> Rows {
        const LEADS: [i32; 9] = [-2000, -800, -350, -120, 0, 120, 350, 800, 2000];
        let position = self.position;
        let mut rows = Rows::default();
        rows.number(self.situation.scaled_rating());
        rows.scale(
            &[1, 4, 8, 14, 22, 35, 60],
            i32::from(position.fullmove_number()),
        );
        rows.scale(&[2, 6, 10, 16, 24, 32], position.occupied().len() as i32);
        rows.scale(&[1, 5, 15, 30, 50], legal_moves as i32);
        rows.scale(&[0, 4, 20], i32::from(position.halfmove_clock()));
        rows.scale(&LEADS, facts::material_lead(position));
        rows.flag(position.in_check());
        rows.flag(self.may_castle(position));
        rows.flag(position.pieces(self.us, Role::Queen).any());
        rows.flag(position.pieces(!self.us, Role::Queen).any());
        rows.one_of(GAINS, self.threat.gain);
        rows.one_of(GAINS, BestCapture::of(position).gain);
        rows.one_of(
            ROLES_OR_NONE,
            role_or_none(self.their_last.map(|last| last.role)),
        );
        rows.one_of(
            ROLES,
            self.their_last
                .and_then(|last| last.victim)
                .map(Role::index),
        );
        rows.one_of(
            ROLES,
            self.our_last.and_then(|last| last.victim).map(Role::index),
        );

        let deepest = &self.rankings[LOOKS - 1];
        let best = deepest.first().copied();
        rows.scale(&LEADS, best);
        rows.flag(best == Some(MATE.into()));
        rows.scale(
            &[0, 40, 150, 600],
            best.zip(deepest.get(1)).map(|(best, second)| best - second),
        );
        rows
    }

    fn move_inputs(&self, mv: Move, scores: [Option<i16>; LOOKS]) -> MoveInputs {
        let step = Step::of(self.position, mv);
        let after = self.position.play(mv);
        let mut facts = Rows::default();
        self.add_geometry(&mut facts, step);
        self.add_kind(&mut facts, mv, step, &after);
        self.add_tactics(&mut facts, mv, step, &after);
        self.add_history(&mut facts, step, &after);
        self.add_scores(&mut facts, scores);
        let from = self.role_on(step.role, step.from);
        let to = self.role_on(step.role, step.to);
        MoveInputs {
            facts,
            keys: [from, ROLES * 64 + to],
        }
    }

    /// People overlook long moves and backward ones, and like to go towards the enemy king.
    fn add_geometry(&self, rows: &mut Rows, Step { role, from, to, .. }: Step) {
        let from_rank = usize::from(self.us.rank(from.rank()));
        let to_rank = usize::from(self.us.rank(to.rank()));
        rows.by_role(role, 64, self.square(to));
        rows.by_role(role, 8, from_rank);
        rows.by_role(role, 8, from.file().into());
        rows.by_role(role, 15, 7 + to_rank - from_rank);
        rows.by_role(role, 8, distance(from, to));
        rows.by_role(role, 8, distance(to, self.position.king(!self.us)));
        rows.by_role(role, 8, distance(from, self.position.king(self.us)));
    }

    /// Castling, promotion, and what the move does for its piece.
    fn add_kind(&self, rows: &mut Rows, mv: Move, step: Step, after: &Position) {
        let Step { role, from, to, .. } = step;
        let position = self.position;
        let us = self.us;
        rows.one_of(
            2,
            mv.is_castling().then(|| usize::from(mv.to() > mv.from())),
        );
        rows.one_of(ROLES, mv.promotion().map(Role::index));
        rows.flag(mv.is_en_passant());
        rows.flag(self.may_castle(position) && !self.may_castle(after) && !mv.is_castling());
        let is_passer = role == Role::Pawn && facts::is_passed(after, us, to);
        rows.one_of(8, is_passer.then(|| us.rank(to.rank()).into()));

        let has_pawn = |color| usize::from(facts::pawns_on_file(position, color, to).any());
        rows.by_role(role, 4, 2 * has_pawn(us) + has_pawn(!us));
        let mobility = |position: &Position, square| {
            (facts::reach(position, square) & !position.color(us)).len() as i32
        };
        let gain = (mobility(after, to) - mobility(position, from)).clamp(-8, 8) / 2;
        rows.by_role(role, 9, (gain + 4) as usize);
    }

    /// Captures, checks, and threats that are made, answered or allowed.
    fn add_tactics(&self, rows: &mut Rows, mv: Move, step: Step, after: &Position) {
        let Step {
            role,
            from,
            to,
            victim,
        } = step;
        let position = self.position;
        let us = self.us;
        let exchange = facts::exchange_result(position, mv);
        let is_safe = exchange >= EVEN_EXCHANGE;
        rows.by_role(role, ROLES_OR_NONE, role_or_none(victim));
        rows.one_of(
            2 * EXCHANGE_RESULTS,
            2 * exchange + usize::from(victim.is_some()),
        );
        let check = after
            .in_check()
            .then(|| 2 * role.index() + usize::from(is_safe));
        rows.one_of(2 * ROLES, check);
        rows.one_of(4, after.in_check().then(|| after.count_moves().min(3)));
        rows.by_role(role, SAFETIES, facts::safety(position, from, us, role));
        rows.by_role(role, SAFETIES, facts::safety(after, to, us, role));

        let reach = facts::reach(after, to);
        let targets = reach & after.color(!us) & !facts::reach(position, from);
        rows.by_role(
            role,
            ROLES_OR_NONE,
            role_or_none(facts::highest_role(after, targets)),
        );
        rows.one_of(4, targets.len().min(3));
        let near_king = reach & facts::reach(after, after.king(!us));
        rows.one_of(4, near_king.len().min(3));
        let pins = (after.pinned() & after.color(!us)).any();
        rows.flag(pins);
        rows.one_of(
            2 * GAINS,
            2 * BestCapture::threatened_in(after).gain + usize::from(is_safe),
        );

        // What hangs afterwards, and how easy that capture is to see.
        let reply = BestCapture::of(after);
        rows.one_of(GAINS * GAINS, self.threat.gain * GAINS + reply.gain);
        rows.one_of(8, reply.mv.map(|reply| distance(reply.from(), reply.to())));
        rows.one_of(
            ROLES,
            reply.mv.map(|reply| after.mover(reply).role().index()),
        );
        rows.flag(reply.mv.is_some_and(|reply| reply.to() == to));
        let threatened = self.threat.mv.map(Move::to);
        rows.flag(threatened == Some(from));
        rows.flag(threatened.is_some_and(|square| reach.has(square)));
    }

    /// People's eyes follow the last two moves.
    fn add_history(&self, rows: &mut Rows, step: Step, after: &Position) {
        let Step { from, to, .. } = step;
        let theirs = self.their_last;
        let after_capture = |last: Step| 8 * usize::from(last.victim.is_some());
        rows.one_of(
            16,
            theirs.map(|last| after_capture(last) + distance(to, last.to)),
        );
        rows.one_of(8, theirs.map(|last| distance(from, last.to)));
        rows.one_of(8, theirs.map(|last| distance(to, last.from)));
        rows.flag(theirs.is_some_and(|last| facts::reach(self.position, last.to).has(from)));
        rows.flag(theirs.is_some_and(|last| facts::reach(after, to).has(last.to)));

        let ours = self.our_last;
        rows.one_of(8, ours.map(|last| distance(from, last.to)));
        rows.one_of(8, ours.map(|last| distance(to, last.to)));
        rows.flag(ours.is_some_and(|last| to == last.from));
        rows.flag(
            ours.is_some_and(|last| {
                from != last.to && facts::reach(self.position, last.to).has(to)
            }),
        );
        let mut recent = self.situation.positions.iter().rev().take(8);
        rows.flag(recent.any(|earlier| earlier.key() == after.key()));
    }

    /// How far each look puts the move behind the best, and in which place.
    fn add_scores(&self, rows: &mut Rows, scores: [Option<i16>; LOOKS]) {
        const LOSSES: [i32; 10] = [0, 12, 30, 60, 120, 240, 450, 900, 1800, 4000];
        const PLACES: usize = 6;
        for (score, ranking) in scores.into_iter().zip(&self.rankings) {
            let score = score.map(i32::from);
            rows.scale(&LOSSES, score.map(|score| ranking[0] - score));
            let place = score.map(|score| ranking.partition_point(|&other| other > score));
            rows.one_of(PLACES, place.map(|place| place.min(PLACES - 1)));
        }
    }
}

fn role_or_none(role: Option<Role>) -> usize {
    role.map_or(ROLES, Role::index)
}
