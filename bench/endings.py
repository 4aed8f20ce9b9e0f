#!/usr/bin/env python3
"""Plays out won endings with no tablebases, against a defender that has them. Writes to docs/performance.md.

The searches are limited by nodes, so the machine's speed does not matter. It needs python-chess.
"""

import argparse
import random
from dataclasses import dataclass

import chess
import chess.engine
import chess.syzygy

from common import add_stockfish, build, engine_name, peer, table, write_section


@dataclass
class Ending:
    name: str
    # White's pieces in capitals and Black's in small letters, without the kings.
    pieces: str
    # The win must take at least this many plies to the mate or the first capture.
    least_plies: int
    nodes: int = 50_000
    # Vezir's `UCI_Elo`; None is full strength.
    rating: int | None = None


ENDINGS = [
    Ending("Queen", "Q", 11),
    Ending("Rook", "R", 19),
    Ending("Two bishops", "BB", 21),
    Ending("Bishop and knight", "BN", 45),
    Ending("Queen against rook", "Qr", 31),
    Ending("Rook against bishop", "Rb", 19, nodes=300_000),
    Ending("Rook against knight", "Rn", 25, nodes=300_000),
    Ending("Queen, at `UCI_Elo` 1000", "Q", 11, rating=1000),
    Ending("Rook, at `UCI_Elo` 1400", "R", 19, rating=1400),
]


def long_win(ending: Ending, tables: chess.syzygy.Tablebase, rng: random.Random) -> chess.Board:
    """A random position in which White is to move and wins, but not soon."""
    letters = "Kk" + ending.pieces
    while True:
        board = chess.Board(None)
        squares = rng.sample(chess.SQUARES, len(letters))
        for letter, square in zip(letters, squares, strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(letter))
        if board.is_valid() and ending.least_plies <= tables.probe_dtz(board) <= 100:
            return board


def best_defence(board: chess.Board, tables: chess.syzygy.Tablebase) -> chess.Move:
    """A move that saves the game, or else the one that holds out longest."""

    def resistance(move: chess.Move) -> tuple[int, int]:
        after = board.copy(stack=False)
        after.push(move)
        return -tables.probe_wdl(after), tables.probe_dtz(after)

    return max(board.legal_moves, key=resistance)


def wins(engine: chess.engine.SimpleEngine, start: chess.Board, nodes: int, tables: chess.syzygy.Tablebase) -> bool:
    board = start.copy()
    while not (board.is_game_over() or board.is_fifty_moves() or board.is_repetition()):
        if board.turn == chess.BLACK:
            board.push(best_defence(board, tables))
            continue
        if tables.probe_wdl(board) < 2:
            return False
        move = engine.play(board, chess.engine.Limit(nodes=nodes), game=start).move
        assert move, "the engine has a legal move"
        board.push(move)
    return board.is_checkmate() and board.turn == chess.BLACK


def count_wins(program: str, ending: Ending, games: int, tables: chess.syzygy.Tablebase) -> str:
    rng = random.Random(ending.pieces)
    starts = [long_win(ending, tables, rng) for _ in range(games)]
    with chess.engine.SimpleEngine.popen_uci(program) as engine:
        if ending.rating:
            engine.configure({"UCI_LimitStrength": True, "UCI_Elo": ending.rating, "Random Seed": 1})
        won = sum(wins(engine, start, ending.nodes, tables) for start in starts)
    return f"{won} of {games}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=20, help="for each ending")
    parser.add_argument("--syzygy", required=True, help="a folder with the tables for three and four pieces")
    add_stockfish(parser)
    args = parser.parse_args()
    vezir = build("vezir")
    stockfish = peer(args.stockfish)
    rows = []
    with chess.syzygy.open_tablebase(args.syzygy) as tables:
        for ending in ENDINGS:
            ours = count_wins(vezir, ending, args.games, tables)
            theirs = "" if ending.rating else count_wins(stockfish, ending, args.games, tables)
            rows.append([ending.name, f"{ending.nodes:,}", ours, theirs])
    head = ["Ending", "Nodes a move", "Vezir wins", f"{engine_name(stockfish)} wins"]
    write_section("performance.md", "endings", table(head, rows))


if __name__ == "__main__":
    main()
