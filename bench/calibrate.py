#!/usr/bin/env python3
"""Measures limited strength against people's held-out games, and each level against the next.

It writes to docs/performance.md, and needs python-chess. Nothing in it depends on the machine's speed.
"""

import argparse
import json
import subprocess
import tempfile
from itertools import pairwise
from pathlib import Path

import chess
import chess.pgn

from common import (
    Engine,
    Result,
    add_stockfish,
    build,
    elo_text,
    match,
    match_parser,
    peer,
    score_text,
    table,
    write_section,
)

LEVELS = [600, 900, 1200, 1500, 1800, 2100, 2400, 2600, 2800]
COMPARED = [1200, 1500, 1800]
STOCKFISH_DEPTHS = [1, 3, 5, 7, 9]
STOCKFISH_POSITIONS = 2000

# The moves of a game, and the side that played at the rating in question.
Sides = list[tuple[list[chess.Move], chess.Color]]


def measure(pgn: list[str]) -> Result:
    command = [build("vezir-tools"), "measure-human", *pgn, "--ratings", *map(str, COMPARED)]
    result: Result = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    return result


def prediction_table(measured: Result, stockfish: str) -> str:
    positions = measured["positions"][:STOCKFISH_POSITIONS]
    with Engine(stockfish, "Hash=1") as engine:
        shares = {
            depth: sum(engine.search(fen, f"depth {depth}", "pv")[0] == played for fen, played in positions)
            / len(positions)
            for depth in STOCKFISH_DEPTHS
        }
        best_depth = max(shares, key=lambda depth: shares[depth])
        theirs = f"{engine.name} at depth {best_depth}, the best of {', '.join(map(str, STOCKFISH_DEPTHS))}"
    rows = [
        ["Vezir's model", f"{len(measured['positions']):,}", f"{measured['first_choices']:.1%}"],
        [theirs, f"{len(positions):,}", f"{shares[best_depth]:.1%}"],
    ]
    return table(["", "Positions", "Its first choice was played"], rows)


def play(higher: int, lower: int, args: argparse.Namespace, sides: dict[int, Sides]) -> Result:
    """Plays from the starting position, and adds the games to `sides`."""
    vezir = build("vezir")
    with tempfile.TemporaryDirectory() as folder:
        start = Path(folder, "start.epd")
        start.write_text(chess.STARTING_FEN)
        pgn = Path(folder, "games.pgn")
        flags = [f"--first-option=UCI_Elo={higher}", f"--second-option=UCI_Elo={lower}"]
        flags += ["--option=UCI_LimitStrength=true", "--option=Hash=1", "--limit=depth=99"]
        # Weak players throw won games away, so no game is adjudicated.
        flags += ["--resign=0", "--draw=0"]
        result = match(vezir, vezir, args, flags, openings=start, pgn=pgn)
        with pgn.open() as games:
            while game := chess.pgn.read_game(games):
                moves = list(game.mainline_moves())
                higher_is_white = game.headers["White"].endswith("(first)")
                sides[higher].append((moves, higher_is_white))
                sides[lower].append((moves, not higher_is_white))
    return result


def castles_by_move_20(moves: list[chess.Move], side: chess.Color) -> bool:
    board = chess.Board()
    for move in moves[:40]:
        if board.turn == side and board.is_castling(move):
            return True
        board.push(move)
    return False


def likeness_row(comparison: Result, sides: Sides) -> list[object]:
    people = comparison["people"] | comparison["style"]
    _, vezir = comparison["vezir"][0]
    first_moves = [moves[0].uci() for moves, side in sides if side == chess.WHITE]
    vezir["opens_e4_or_d4"] = sum(move in ("e2e4", "d2d4") for move in first_moves) / len(first_moves)
    vezir["castled_by_move_20"] = sum(castles_by_move_20(*side) for side in sides) / len(sides)
    formats = {"loss": ".0f", "blunders": ".1%", "opens_e4_or_d4": ".0%", "castled_by_move_20": ".0%"}
    cells = [f"{vezir[name]:{form}}; {people[name]:{form}}" for name, form in formats.items()]
    return [comparison["rating"], *cells]


def main() -> None:
    parser = match_parser(__doc__, games=100)
    parser.add_argument("pgn", nargs="+", help="the files that the model was trained on")
    add_stockfish(parser)
    args = parser.parse_args()
    measured = measure(args.pgn)
    write_section("performance.md", "prediction", prediction_table(measured, peer(args.stockfish)))

    sides: dict[int, Sides] = {level: [] for level in LEVELS}
    rows = []
    for lower, higher in pairwise(LEVELS):
        result = play(higher, lower, args, sides)
        rows.append([f"{higher} against {lower}", score_text(result), elo_text(result)])
    write_section("performance.md", "levels", table(["`UCI_Elo`", "Games", "Elo (95%)"], rows))

    likeness = [likeness_row(comparison, sides[comparison["rating"]]) for comparison in measured["ratings"]]
    head = ["Vezir; people", "Average loss", "Blunders", "1. e4 or 1. d4", "Castled by move 20"]
    write_section("performance.md", "likeness", table(head, likeness))


if __name__ == "__main__":
    main()
