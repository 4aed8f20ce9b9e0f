//! Makes model-labelled positions by walking from seed positions under the teacher's guidance.
//!
//! At each step a few moves are tried. Each is played on until the position is quiet, and that
//! position is labelled; the walk then follows a good one. The labels so cover what a search
//! evaluates: the neighbours of plausible play, bad moves included.

use std::collections::HashMap;
use std::path::PathBuf;

use rand::Rng;
use rand::rngs::SmallRng;
use vezir::chess::{Game, Move, MoveList, Position, Role};
use vezir::network::Isa;
use vezir::with_cpu;

use super::bare_king;
use super::packed::PackedPosition;
use super::player::Player;
use super::seeds::Seeds;
use super::teacher::{Teacher, TeacherEvaluator};
use crate::flags::within;

#[derive(Clone, clap::Args)]
pub struct WalkArgs {
    /// EPD or PGN files to start walks from, each used equally often [default: random double Chess960 starts]
    #[arg(long, num_args = 1..)]
    pub seeds: Vec<PathBuf>,
    /// The longest walk, in plies
    #[arg(long, default_value_t = 160, value_parser = clap::value_parser!(u32).range(1..))]
    pub plies: u32,
    /// Let Vezir choose a walk's moves, by a search of so many nodes, and label detours from its game
    #[arg(long, value_name = "NODES", value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    pub self_play: Option<u64>,
    /// The length of those detours
    #[arg(
        long,
        value_name = "PLIES",
        default_value_t = 8,
        requires = "self_play"
    )]
    pub detour: u8,
    /// The chance of a detour at each ply
    #[arg(long, value_name = "CHANCE", default_value_t = 1.0, value_parser = within(0.0..=1.0))]
    #[arg(requires = "self_play")]
    pub detour_chance: f64,
    /// The chance of keeping a position that is scored beyond 600
    #[arg(long, value_name = "CHANCE", default_value_t = 1.0, value_parser = within(0.0..=1.0))]
    pub keep_decided: f64,
    /// The chance of also labelling a position with a winning capture, before that is played
    #[arg(long, value_name = "CHANCE", default_value_t = 0.0, value_parser = within(0.0..=1.0))]
    pub non_quiet: f64,
    /// The chance, at each ply of a walk, of also labelling some positions from a short search by Vezir
    #[arg(long, value_name = "CHANCE", default_value_t = 0.0, value_parser = within(0.0..=1.0))]
    pub searched: f64,
    /// Leave out positions that a recent walk has labelled already
    #[arg(long)]
    pub distinct: bool,
}

/// Past this score the expected result hardly moves, so there is little to learn.
const DECIDED: i32 = 600;
/// Past this one a walk soon stops.
const HOPELESS: i32 = 1000;
/// In self-play, one move in this many is still the walk's own, so that no two games are alike.
const OWN_MOVE_RARITY: u32 = 16;
/// One in this many of a search's positions is labelled, since they are much alike.
const SEARCHED_THINNING: u32 = 8;
/// So many walks in a row without a position to keep show that there will be no more.
const MOST_BARREN_WALKS: u32 = 10_000;

#[derive(Debug, thiserror::Error)]
#[error("the walks find too few positions: give them more seeds or plies, or thin them less")]
pub struct Barren;

/// One thread's walks.
pub struct Walker<'a> {
    teachers: Vec<TeacherEvaluator<'a>>,
    args: &'a WalkArgs,
    rng: SmallRng,
    player: Option<Player>,
    /// The scores so far, by key. Different moves often lead to one quiet position.
    scores: HashMap<u64, i32>,
    kept: Vec<PackedPosition>,
}

impl<'a> Walker<'a> {
    pub fn new(
        teachers: &'a [Teacher],
        args: &'a WalkArgs,
        rng: SmallRng,
    ) -> std::io::Result<Self> {
        Ok(Self {
            teachers: teachers.iter().map(TeacherEvaluator::new).collect(),
            args,
            rng,
            player: (args.searched > 0.0 || args.self_play.is_some())
                .then(Player::new)
                .transpose()?,
            scores: HashMap::new(),
            kept: Vec::new(),
        })
    }

    /// Walks until there is a position for each place.
    pub fn fill(&mut self, positions: &mut [PackedPosition], seeds: &Seeds) -> Result<(), Barren> {
        self.scores.reserve(positions.len());
        let mut barren_walks = 0;
        while self.kept.len() < positions.len() {
            let seed = seeds.choose(&mut self.rng);
            let before = self.kept.len();
            self.walk(seed);
            barren_walks = if self.kept.len() == before {
                barren_walks + 1
            } else {
                0
            };
            if barren_walks == MOST_BARREN_WALKS {
                return Err(Barren);
            }
            self.add_bare_kings(self.kept.len() - before);
        }
        positions.copy_from_slice(&self.kept[..positions.len()]);
        Ok(())
    }

    fn walk(&mut self, seed: Position) {
        // In most walks the leading side gives back what it has beyond this lead. That keeps the game
        // open down to the ending, and fills it with unusual but balanced material.
        let lead = if self.rng.random_ratio(3, 4) {
            self.rng.random_range(100..500)
        } else {
            30_000
        };
        // Endings last long, and would be nearly half the data if every walk went on to the end.
        let fewest_pieces = self.rng.random_range(4..22);
        let mut game = Game::new(seed);
        let mut decided_plies = 0;
        for _ in 0..self.args.plies {
            let searched = self.self_play(&game, lead);
            let Some((score, mv)) = searched.or_else(|| self.step(game.position(), lead)) else {
                return;
            };
            game.play(mv);
            let position = game.position();
            self.label_search_tree(position);
            decided_plies += u32::from(score.abs() > HOPELESS);
            let stalled = position.halfmove_clock() > 24 || position.is_insufficient_material();
            if decided_plies > 8 || stalled || position.occupied().len() < fewest_pieces {
                return;
            }
        }
    }

    /// Labels what a few moves lead to. Returns a good one of them, with its score.
    fn step(&mut self, position: &Position, lead: i32) -> Option<(i32, Move)> {
        let mut best: Option<(i32, i32, Move)> = None;
        for mv in self.candidates(position) {
            let Some(score) = self.label_after(position, mv) else {
                continue;
            };
            // Scores beyond the lead count against a move, and a little noise varies the games.
            let appeal = score.min(2 * lead - score) + self.rng.random_range(0..12);
            if best.is_none_or(|(best_appeal, ..)| appeal > best_appeal) {
                best = Some((appeal, score, mv));
            }
        }
        best.map(|(_, score, mv)| (score, mv))
    }

    /// Vezir's move and its score, unless the walk is to choose. The labels come from a detour.
    fn self_play(&mut self, game: &Game, lead: i32) -> Option<(i32, Move)> {
        let nodes = self.args.self_play?;
        if self.rng.random_bool(self.args.detour_chance) {
            self.detour(*game.position(), lead);
        }
        let player = self.player.as_mut()?;
        if self.rng.random_ratio(1, OWN_MOVE_RARITY) {
            return None;
        }
        let (score, mv) = player.choose(game, nodes)?;
        (score <= lead).then_some((score, mv))
    }

    /// A search costs as much as dozens of labels. These steps make the most of each, and stray from the game
    /// about as far as a search does.
    fn detour(&mut self, mut position: Position, lead: i32) {
        for _ in 0..self.args.detour {
            let Some((_, mv)) = self.step(&position, lead) else {
                return;
            };
            position = position.play(mv);
        }
    }

    /// Every capture that loses nothing, and a few other moves, which seldom hang a piece.
    fn candidates(&mut self, position: &Position) -> MoveList {
        let mut moves = position.legal_moves();
        let mut chosen = MoveList::new();
        moves.retain(|&mut mv| {
            let sound_capture = position.is_noisy(mv) && position.see_at_least(mv, 0);
            if sound_capture {
                chosen.push(mv);
            }
            !sound_capture
        });
        let mut others = if position.occupied().len() > 12 { 4 } else { 3 };
        while others > 0 && !moves.is_empty() {
            let mv = moves.swap_remove(self.rng.random_range(0..moves.len()));
            // Random king moves would scatter the kings far more than real middlegames do.
            let wanders =
                position.occupied().len() > 16 && mv.from() == position.king(position.side());
            let plausible = position.see_at_least(mv, 0) && !(wanders && self.rng.random_bool(0.3));
            if plausible || self.rng.random_ratio(1, 10) {
                chosen.push(mv);
                others -= 1;
            }
        }
        chosen
    }

    /// Labels the quiet position that `mv` leads to, and returns its score for the side that moved.
    fn label_after(&mut self, position: &Position, mv: Move) -> Option<i32> {
        let child = position.play(mv);
        let quiet = self.settle(child)?;
        // The search evaluates positions with a capture hanging too, but never one in check.
        if quiet.key() != child.key()
            && !child.in_check()
            && self.rng.random_bool(self.args.non_quiet)
        {
            self.label(&child, self.args.keep_decided);
        }
        let score = self.label(&quiet, self.args.keep_decided);
        Some(if quiet.side() == position.side() {
            score
        } else {
            -score
        })
    }

    fn label_search_tree(&mut self, root: &Position) {
        let Some(player) = &mut self.player else {
            return;
        };
        if !self.rng.random_bool(self.args.searched) {
            return;
        }
        for position in player.tree(root) {
            if self.rng.random_ratio(1, SEARCHED_THINNING) {
                self.label(&position, self.args.keep_decided);
            }
        }
    }

    /// Returns the position's score, and keeps it unless it is thinned out.
    fn label(&mut self, position: &Position, keep_decided: f64) -> i32 {
        let known = self.scores.get(&position.key()).copied();
        let score = known.unwrap_or_else(|| self.ask_teachers(position));
        let is_duplicate = known.is_some() && self.args.distinct;
        if !is_duplicate && (score.abs() <= DECIDED || self.rng.random_bool(keep_decided)) {
            let label = score.clamp(-30_000, 30_000) as i16;
            self.kept.push(PackedPosition::new(position, label));
        }
        score
    }

    /// Teachers err in different places, so their mean is nearer the truth, and smoother to learn.
    fn ask_teachers(&mut self, position: &Position) -> i32 {
        let mut score = 0;
        if !position.is_insufficient_material() {
            let mut total = 0;
            for teacher in &mut self.teachers {
                total += with_cpu!(Isa::chosen(), cpu => teacher.score(cpu, position));
            }
            score = total / self.teachers.len() as i32 + bare_king::drive(position);
        }
        self.scores.insert(position.key(), score);
        score
    }

    /// About one for every 150 `others`. They are decided, but never thinned: their slope is their point.
    fn add_bare_kings(&mut self, others: usize) {
        for _ in 0..(others + self.rng.random_range(0..150)) / 150 {
            if let Some(position) =
                bare_king::random(&mut self.rng).and_then(|position| self.settle(position))
            {
                self.label(&position, 1.0);
            }
        }
    }

    /// Plays on through checks and winning captures; `None` if the game ends or the checks do not.
    fn settle(&mut self, mut position: Position) -> Option<Position> {
        for _ in 0..16 {
            let moves = position.legal_moves();
            let gain = |mv: Move| {
                let cost = position
                    .piece_at(mv.from())
                    .map_or(0, |piece| piece.role().index() as i32);
                position.victim(mv).map_or(0, Role::value) + mv.promotion().map_or(0, Role::value)
                    - cost
            };
            let winning = moves
                .iter()
                .filter(|&&mv| position.is_noisy(mv) && position.see_at_least(mv, 1));
            let mv = match winning.max_by_key(|&&mv| gain(mv)) {
                Some(&capture) => capture,
                None if position.in_check() => *moves
                    .iter()
                    .max_by_key(|&&mv| (position.see_at_least(mv, 0), self.rng.random::<u8>()))?,
                None => return (!moves.is_empty()).then_some(position),
            };
            position = position.play(mv);
        }
        None
    }
}
