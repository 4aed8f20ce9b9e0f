//! The wording of what the engine prints.

use std::fmt::Write;

use crate::chess::{Color, Move, Position, Square, Variant};
use crate::cpu::Isa;
use crate::engine::{Bound, Line, Report, SearchResult, Statistics};
use crate::eval::{Score, UciScore};
use crate::perft::Division;

/// Without it, an engine that is started by hand seems to hang.
#[cfg(feature = "cli")]
pub const GREETING: &str = concat!(
    "Vezir ",
    env!("CARGO_PKG_VERSION"),
    ", a chess engine. It is waiting for UCI commands: type 'help' to list them, or 'quit'.\n",
    "To play a game in your browser, run 'vezir play' instead."
);

/// No line may start with a word that a GUI acts on, hence the indent.
pub const HELP: &str = "\
Vezir is a chess engine, meant to be driven by a chess GUI. These are its commands:
  uci                                List the options
  setoption name NAME [value VALUE]  Set an option, as in: setoption name Threads value 4
  isready                            Answer when earlier commands are done
  ucinewgame                         Forget earlier searches
  position startpos [moves MOVES]    Set up a game, as in: position startpos moves e2e4 e7e5
  position fen FEN [moves MOVES]     The same from any position
  go [LIMITS]                        Search, as in: go movetime 1000. The limits are depth, nodes, mate,
                                     movetime, wtime, btime, winc, binc, movestogo, infinite, ponder
                                     and searchmoves
  go perft DEPTH                     Count the leaves of the tree of legal moves
  stop                               End the search, and give the best move
  ponderhit                          The opponent has made the move pondered on
  d                                  Show the board
  eval                               Show the network's score, with no search
  flip                               Mirror the board, and swap the colours
  bench [DEPTH]                      Search fixed positions, and give the nodes and the speed
  genfens N seed S book PATH|None    Make openings for OpenBench
  spsa [tuned]                       List the tunable parameters for OpenBench
  help                               Show this list
  quit                               Leave
From a shell, 'vezir play' opens a board in the browser, and 'vezir --help' lists the rest.";

/// The protocol's own `0000` would reach python-chess as a null move. This is what Stockfish says.
pub const NO_MOVE: &str = "bestmove (none)";

/// The options that shape the output.
#[derive(Clone, Copy, Default)]
pub struct Style {
    pub variant: Variant,
    pub shows_chances: bool,
}

impl Style {
    /// Scores depend on `root`, since centipawns are scaled by the material on the board.
    pub fn report(self, root: &Position, report: &Report) -> String {
        match *report {
            Report::Lines(ref lines, statistics) => self.lines(root, lines, statistics),
            Report::NoMate { moves } => format!("info string there is no mate in {moves}"),
            Report::CurrentMove { depth, mv, number } => {
                format!(
                    "info depth {depth} currmove {} currmovenumber {number}",
                    mv.to_uci(self.variant)
                )
            }
        }
    }

    /// The final lines, then `bestmove`.
    pub fn answer(self, root: &Position, answer: &SearchResult) -> String {
        let Some(best) = answer.lines.first() else {
            // If it was only `searchmoves` that left nothing to search, any score would be false.
            let score = match (root.legal_moves().is_empty(), root.in_check()) {
                (true, true) => "info depth 0 score mate 0\n",
                (true, false) => "info depth 0 score cp 0\n",
                (false, _) => "",
            };
            return format!("{score}{NO_MOVE}");
        };
        // Clients check `bestmove` against the last line, and an unfinished depth or another thread may
        // have changed the move since the last report.
        let mut text = self.lines(root, &answer.lines, answer.statistics);
        for (label, mv) in ["\nbestmove", " ponder"].into_iter().zip(&best.moves) {
            write!(text, "{label} {}", mv.to_uci(self.variant)).ok();
        }
        text
    }

    /// The answer to `go perft`, laid out as Stockfish's, which scripts parse.
    pub fn division(self, division: &Division) -> String {
        let line = |(mv, count): &(Move, u128)| format!("{}: {count}\n", mv.to_uci(self.variant));
        format!(
            "{}\nNodes searched: {}\n",
            division.moves.iter().map(line).collect::<String>(),
            division.total
        )
    }

    /// The order of the fields matters: clients notice a bound only right after its score, and `pv` only last.
    fn lines(self, root: &Position, lines: &[Line], statistics: Statistics) -> String {
        let Statistics {
            nodes,
            tablebase_hits,
            elapsed,
            hash_full,
        } = statistics;
        let speed = statistics.speed();
        let time = elapsed.as_millis();
        let print = |(line, number): (&Line, usize)| {
            let depth = line.depth;
            let selective = line.selective_depth;
            let score = line.score.to_uci(root);
            let bound = match line.bound {
                Bound::Lower => " lowerbound",
                Bound::Upper => " upperbound",
                Bound::Exact | Bound::None => "",
            };
            let [win, draw, loss] = line.score.wdl(root);
            let chances = if self.shows_chances {
                format!(" wdl {win} {draw} {loss}")
            } else {
                String::new()
            };
            format!(
                "info depth {depth} seldepth {selective} multipv {number} score {score}{bound}{chances} \
                 nodes {nodes} nps {speed} hashfull {hash_full} tbhits {tablebase_hits} time {time} pv {}",
                self.moves(&line.moves)
            )
        };
        // As one piece, since En Croissant shows lines only as a complete set.
        lines
            .iter()
            .zip(1..)
            .map(print)
            .collect::<Vec<_>>()
            .join("\n")
    }

    fn moves(self, moves: &[Move]) -> String {
        moves
            .iter()
            .map(|mv| mv.to_uci(self.variant))
            .collect::<Vec<_>>()
            .join(" ")
    }
}

/// The answer to `uci`.
pub fn identity(options: &[String]) -> String {
    let version = env!("CARGO_PKG_VERSION");
    let options = options.join("\n");
    format!("id name Vezir {version}\nid author the Vezir developers\n{options}\nuciok")
}

/// The answer to `eval`. The network is not trained on positions in check.
pub fn evaluation(position: &Position, score: Score) -> String {
    let for_white = if position.side() == Color::White {
        score
    } else {
        -score
    };
    match for_white.to_uci(position) {
        UciScore::Centipawns(value) if !position.in_check() => {
            let pawns = f64::from(value) / 100.0;
            let isa = Isa::chosen().name();
            format!("Final evaluation {pawns:+.2} (white side) [network, {isa}]")
        }
        _ => "Final evaluation: none (in check)".into(),
    }
}

/// The answer to `d`.
pub fn diagram(position: &Position) -> String {
    const RULE: &str = "\n +---+---+---+---+---+---+---+---+\n";
    let mut text = String::from(RULE);
    for rank in (0..8).rev() {
        for file in 0..8 {
            write!(
                text,
                " | {}",
                position
                    .piece_at(Square::at(file, rank))
                    .map_or(' ', |piece| piece.letter())
            )
            .ok();
        }
        write!(text, " | {}{RULE}", rank + 1).ok();
    }
    // Scripts find the FEN by the labels that Stockfish uses.
    let checkers: String = position
        .checkers()
        .into_iter()
        .map(|square| format!(" {square}"))
        .collect();
    let fen = position.to_fen();
    let key = position.key();
    format!(
        "{text}   a   b   c   d   e   f   g   h\n\nFen: {fen}\nKey: {key:016X}\nCheckers:{checkers}"
    )
}
