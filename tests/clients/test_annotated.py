"""The PGN that `analyse` writes, as chess.js and python-chess read it."""

import io
import json
import shutil
import subprocess
from pathlib import Path

import chess.pgn
import pytest

JAVASCRIPT_TOOLS = Path(__file__).parents[1] / "browser"

pytestmark = pytest.mark.skipif(
    not (shutil.which("node") and (JAVASCRIPT_TOOLS / "node_modules/chess.js").is_dir()),
    reason="needs Node, and `npm ci` in tests/browser",
)

# Two comments before the game, on a move and in a variation; a glyph of the user's, and a blunder.
GAME = """[White "Ayşe"]

{Round one.} {A school match.} 1. e4 {[%clk 0:04:58]} {Best by test.} e5
( {Or} {perhaps} 1... c5 {sharp} {and sound} ) 2. Bc4 Nc6 3. Qh5 Nf6 $5 {Hopeful.} 4. Qxf7# 1-0
"""

LOAD_IN_CHESS_JS = """
import { readFileSync } from "node:fs";
import { Chess } from "chess.js";
const game = new Chess();
game.loadPgn(readFileSync(0, "utf8"));
console.log(JSON.stringify({ moves: game.history(), comments: game.getComments().map((one) => one.comment) }));
"""


def run(command, text, folder=None):
    return subprocess.run(command, input=text, cwd=folder, capture_output=True, check=True, encoding="utf-8").stdout


def in_chess_js(pgn):
    return json.loads(run(["node", "--input-type=module", "--eval", LOAD_IN_CHESS_JS], pgn, JAVASCRIPT_TOOLS))


def in_python_chess(pgn):
    game = chess.pgn.read_game(io.StringIO(pgn))
    assert not game.errors
    return game


def analyse(vezir, text, *arguments):
    return run([vezir, "analyse", "--depth", "4", *arguments], text)


def test_an_annotated_game_loads_with_all_its_comments(vezir):
    annotated = analyse(vezir, GAME)

    loaded = in_chess_js(annotated)
    assert loaded["moves"] == ["e4", "e5", "Bc4", "Nc6", "Qh5", "Nf6", "Qxf7#"]
    comments = [" ".join(comment.split()) for comment in loaded["comments"]]
    assert comments[0] == "Round one. A school match."
    assert comments[1].endswith("] [%clk 0:04:58] Best by test.")
    assert comments[6].startswith("[%eval #1] Hopeful. Vezir: Blunder. It allows mate in 1 move.")

    moves = list(in_python_chess(annotated).mainline())
    assert moves[0].clock() == 298
    assert moves[5].eval().white().mate() == 1
    assert moves[5].nags == {chess.pgn.NAG_SPECULATIVE_MOVE}


def test_a_puzzle_loads_with_its_solution_as_the_main_line(vezir):
    fen = "3r2k1/5ppp/8/8/8/8/5PPP/6K1 b - - 0 30"
    puzzle = analyse(vezir, f'[FEN "{fen}"]\n\n30... h6 *', "--puzzles")

    assert in_chess_js(puzzle)["moves"] == ["Rd1#"]
    game = in_python_chess(puzzle)
    assert game.board().fen() == fen
    assert [line.san() for line in game.variations] == ["Rd1#", "h6"]
