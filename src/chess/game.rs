//! The arbiter: a game's moves, and the rules that end it.

use std::fmt;

use super::{Bitboard, Color, FenError, Move, MoveError, Position, Role, Setup, Square, Variant};

/// Why a game is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// The side to move is in check, and has no move.
    Checkmate,
    /// The side to move has no move, and is not in check.
    Stalemate,
    /// The same position for the third time.
    Repetition,
    /// Fifty moves by each side without a capture or a pawn move.
    FiftyMoves,
    /// Neither side has the pieces to mate with.
    InsufficientMaterial,
    /// See [`Game::agree_draw`].
    Agreement,
    /// See [`Game::resign`].
    Resignation,
    /// See [`Game::flag`].
    Time,
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// `None` in a draw.
    pub winner: Option<Color>,
    /// Why.
    pub ending: Ending,
}

/// The result as PGN writes it.
pub fn result_text(winner: Option<Color>) -> &'static str {
    match winner {
        Some(Color::White) => "1-0",
        Some(Color::Black) => "0-1",
        None => "1/2-1/2",
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Checkmate => "checkmate",
            Self::Stalemate => "stalemate",
            Self::Repetition => "threefold repetition",
            Self::FiftyMoves => "fifty moves",
            Self::InsufficientMaterial => "insufficient material",
            Self::Agreement => "agreement",
            Self::Resignation => "resignation",
            Self::Time => "time",
        })
    }
}

impl Position {
    /// Whether the side to move is in check and has no move.
    pub fn is_checkmate(&self) -> bool {
        self.in_check() && self.count_moves() == 0
    }

    /// Fifty moves without a capture or a pawn move draw, unless the last of them mates.
    #[inline(always)]
    pub(crate) fn is_fifty_move_draw(&self) -> bool {
        self.halfmove_clock() >= 100 && !self.is_checkmate()
    }

    /// No series of moves can mate: there is one knight at most, or only bishops of one colour.
    #[inline(always)]
    pub fn is_insufficient_material(&self) -> bool {
        if (self.role(Role::Pawn) | self.straight_sliders()).any() {
            return false;
        }
        let knights = self.role(Role::Knight);
        let bishops = self.role(Role::Bishop);
        let one_color =
            (bishops & Bitboard::LIGHT).is_empty() || (bishops & !Bitboard::LIGHT).is_empty();
        !(knights | bishops).several() || (knights.is_empty() && one_color)
    }
}

/// A starting position and the legal moves played from it. The default is a new game of standard chess.
///
/// ```
/// use vezir::{Color, Ending, Game};
///
/// let mut game = Game::default();
/// assert_eq!(game.legal_moves().len(), 20);
/// game.play_uci("f2f3 e7e5 g2g4")?;
/// game.play_san("Qh4#")?;
/// let outcome = game.outcome().expect("it is fool's mate");
/// assert_eq!((outcome.winner, outcome.ending), (Some(Color::Black), Ending::Checkmate));
/// # Ok::<(), vezir::MoveError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Game {
    /// The start, then the position after each move.
    positions: Vec<Position>,
    moves: Vec<Move>,
    /// An end that the players or the clock brought about, rather than the board.
    declared: Option<Outcome>,
    /// The [`Self::skipped_square`] of the start, where there is no last move to tell it.
    first_skipped_square: Option<Square>,
}

impl Default for Game {
    fn default() -> Self {
        Self::new(Position::start())
    }
}

impl Game {
    /// A game with no moves yet.
    pub fn new(start: Position) -> Self {
        Self {
            positions: vec![start],
            moves: Vec::new(),
            declared: None,
            first_skipped_square: None,
        }
    }

    /// A game that starts from a FEN; see [`Position::from_fen`].
    pub fn from_fen(fen: &str, variant: Variant) -> Result<Self, FenError> {
        let setup = Setup::from_fen(fen, variant)?;
        let first_skipped_square = setup.skipped_square();
        Ok(Self {
            first_skipped_square,
            ..Self::new(setup.validate()?)
        })
    }

    /// The position after the last move.
    pub fn position(&self) -> &Position {
        &self.positions[self.moves.len()]
    }

    /// The start, then the position after each move.
    pub fn positions(&self) -> &[Position] {
        &self.positions
    }

    /// The moves played so far.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The moves that can be played now, in no particular order.
    pub fn legal_moves(&self) -> Vec<Move> {
        self.position().legal_moves().to_vec()
    }

    /// Plays moves such as `e2e4 e7e5`; see [`Position::parse_move`]. On an error, none is played.
    pub fn play_uci(&mut self, moves: &str) -> Result<(), MoveError> {
        self.play_all(moves, Position::parse_move)
    }

    /// Plays moves such as `e4 e5 Nf3`; see [`Position::parse_san`]. On an error, none is played.
    pub fn play_san(&mut self, moves: &str) -> Result<(), MoveError> {
        self.play_all(moves, Position::parse_san)
    }

    fn play_all(
        &mut self,
        moves: &str,
        parse: fn(&Position, &str) -> Result<Move, MoveError>,
    ) -> Result<(), MoveError> {
        let mut ahead = Self::new(*self.position());
        for text in moves.split_whitespace() {
            ahead.play(parse(ahead.position(), text)?);
        }
        for mv in ahead.moves {
            self.play(mv);
        }
        Ok(())
    }

    /// Plays a legal move. It may follow a draw that nobody claimed, as in games that GUIs send.
    ///
    /// # Panics
    ///
    /// If the move was made for another position, and is not legal in this one.
    pub fn play(&mut self, mv: Move) {
        assert!(
            self.position().is_legal(mv),
            "{mv} is not legal in {}",
            self.position().to_fen()
        );
        self.positions.push(self.position().play(mv));
        self.moves.push(mv);
    }

    /// Takes back the last move, and any declared end with it.
    pub fn undo(&mut self) -> Option<Move> {
        let mv = self.moves.pop()?;
        self.positions.pop();
        self.declared = None;
        Some(mv)
    }

    /// `loser` gives up, unless the game is over already.
    pub fn resign(&mut self, loser: Color) {
        self.declare(Some(!loser), Ending::Resignation);
    }

    /// The players agree to a draw, unless the game is over already.
    pub fn agree_draw(&mut self) {
        self.declare(None, Ending::Agreement);
    }

    /// `color` has run out of time, which loses unless the opponent could not mate by any series of moves.
    pub fn flag(&mut self, color: Color) {
        let could_win = self.position().could_be_won_by(!color);
        self.declare(could_win.then_some(!color), Ending::Time);
    }

    fn declare(&mut self, winner: Option<Color>, ending: Ending) {
        if self.outcome().is_none() {
            self.declared = Some(Outcome { winner, ending });
        }
    }

    /// `None` while the game goes on. Threefold repetition and fifty moves end it with no claim.
    pub fn outcome(&self) -> Option<Outcome> {
        let position = self.position();
        let ending = if position.is_checkmate() {
            return Some(Outcome {
                winner: Some(!position.side()),
                ending: Ending::Checkmate,
            });
        } else if position.count_moves() == 0 {
            Ending::Stalemate
        } else if position.is_fifty_move_draw() {
            Ending::FiftyMoves
        } else if self.occurrences() >= 3 {
            Ending::Repetition
        } else if position.is_insufficient_material() {
            Ending::InsufficientMaterial
        } else {
            return self.declared;
        };
        Some(Outcome {
            winner: None,
            ending,
        })
    }

    /// The square that a pawn has just skipped by a double step. The position knows it only if the
    /// capture en passant is legal, and opening books want it in other cases too.
    pub(crate) fn skipped_square(&self) -> Option<Square> {
        let position = self.position();
        let Some(mv) = self.moves.last() else {
            return self.first_skipped_square.or(position.en_passant());
        };
        let double_step = position.role(Role::Pawn).has(mv.to())
            && mv.from().rank().abs_diff(mv.to().rank()) == 2;
        double_step.then(|| mv.to().offset(position.side().forward()))
    }

    /// Whether any position has recurred since the last capture or pawn move.
    pub(crate) fn has_repeated(&self) -> bool {
        let positions = self.repeatable();
        (1..positions.len()).any(|last| {
            positions[..last]
                .iter()
                .any(|earlier| earlier.key() == positions[last].key())
        })
    }

    fn occurrences(&self) -> usize {
        self.repeatable()
            .iter()
            .filter(|earlier| earlier.key() == self.position().key())
            .count()
    }

    /// The positions since the last capture or pawn move, the current one last.
    pub(crate) fn repeatable(&self) -> &[Position] {
        let plies = usize::from(self.position().halfmove_clock());
        let first = self.moves.len().saturating_sub(plies);
        &self.positions[first..]
    }

    /// The same game without the moves that can no longer affect its outcome.
    pub fn recent(&self) -> Self {
        let positions = self.repeatable().to_vec();
        let moves = self.moves[self.positions.len() - positions.len()..].to_vec();
        Self {
            positions,
            moves,
            declared: None,
            first_skipped_square: None,
        }
    }
}

#[cfg(test)]
impl Game {
    /// The game after some moves in SAN from the usual start.
    pub(crate) fn after(moves: &str) -> Self {
        Self::default().then(moves)
    }

    pub(crate) fn at(fen: &str) -> Self {
        Self::from_fen(fen, Variant::Chess960).unwrap()
    }

    pub(crate) fn then(mut self, moves: &str) -> Self {
        self.play_san(moves).unwrap();
        self
    }
}
