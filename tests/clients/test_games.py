import io
import json
import os
import shutil
import subprocess
from pathlib import Path

import chess
import chess.pgn
import pytest
from chess.engine import INFO_ALL, Limit


def read_games(text):
    stream = io.StringIO(text)
    games = list(iter(lambda: chess.pgn.read_game(stream), None))
    assert not any(game.errors for game in games)
    return games


def assert_pgn_extract_reads(path, games):
    program = shutil.which("pgn-extract") or shutil.which("pgn-extract", path="/usr/games")
    if not program:
        pytest.skip("needs pgn-extract")
    result = subprocess.run(
        [program, "-s", "--allownullmoves", "-w9999", path], capture_output=True, text=True, check=True
    )
    assert (result.stdout.count("[Event "), result.stderr) == (games, "")


@pytest.mark.parametrize("board", [chess.Board(), chess.Board.from_chess960_pos(77)], ids=["standard", "chess960"])
def test_whole_games_with_pondering_and_threads(start_engine, board):
    engines = {chess.WHITE: start_engine(Threads=2), chess.BLACK: start_engine(UCI_ShowWDL=True)}
    clock = Limit(white_clock=0.4, black_clock=0.4, white_inc=0.01, black_inc=0.01)
    while not board.is_game_over(claim_draw=True):
        result = engines[board.turn].play(board, clock, ponder=True, info=INFO_ALL)
        assert result.info["pv"][0] == result.move and result.info["depth"] >= 1
        board.push(result.move)


def test_analysis_has_ordered_lines_and_reports_the_current_move(start_engine):
    engine = start_engine(Threads=2)
    lines = engine.analyse(chess.Board(), Limit(depth=8), multipv=4)
    assert len({line["pv"][0] for line in lines}) == 4
    assert [line["score"].white() for line in lines] == sorted((line["score"].white() for line in lines), reverse=True)
    with engine.analysis(chess.Board()) as analysis:
        assert next(info for info in analysis if "currmove" in info)["currmove"] in chess.Board().legal_moves
        assert analysis.info["hashfull"] > 0


def test_the_stock_options_of_lichess_bot(start_engine, data):
    stock = {"Move Overhead": 100, "Threads": 4, "Hash": 512, "SyzygyPath": str(data / "syzygy"), "UCI_ShowWDL": True}
    result = start_engine(**stock).play(chess.Board(), Limit(white_clock=0.001, black_clock=9), info=INFO_ALL)
    assert result.move in chess.Board().legal_moves and result.info["wdl"].white().total() == 1000


def test_a_tablebase_win_is_shown_to_the_mate(start_engine, data):
    board = chess.Board("8/8/8/3k4/3r4/8/1Q6/K7 w - - 0 1")
    info = start_engine(SyzygyPath=str(data / "syzygy")).analyse(board, Limit(depth=3))
    for move in info["pv"]:
        board.push(move)
    assert info["score"].white().score() == 20000 and board.is_checkmate()
    assert info["string"].startswith("found ")


def test_the_opponent_that_a_bot_names_brings_contempt(start_engine):
    engine = start_engine()
    # Black stands a little worse, and only a pawn's move keeps the fifty moves from being up.
    board = chess.Board("rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 99 60")
    for rating, avoids_draws in [(1200, True), (None, False)]:
        opponent = chess.engine.Opponent("Some One", None, rating, False)
        result = engine.play(board, Limit(depth=8), opponent=opponent, game=rating)
        assert board.is_zeroing(result.move) == avoids_draws


def test_analysed_games_keep_their_moves_tags_and_comments(vezir, data, tmp_path):
    for path in sorted((data / "pgn").glob("*.pgn")):
        text = subprocess.check_output([vezir, "analyse", "--nodes", "500", path], text=True)
        before, after = read_games(path.read_text(encoding="utf-8-sig")), read_games(text)
        for old, new in zip(before, after, strict=True):
            assert list(old.mainline_moves()) == list(new.mainline_moves())
            assert all(new.headers[name] == value for name, value in old.headers.items() if name != "FEN")
            for old_node, node in zip(old.mainline(), new.mainline(), strict=True):
                joined = " ".join(" ".join(node.comments).split())
                assert all(" ".join(comment.split()) in joined for comment in old_node.comments)
                assert node.eval() is not None or not node.move or node.board().is_checkmate()
        (tmp_path / path.name).write_text(text)
        assert_pgn_extract_reads(tmp_path / path.name, len(before))


@pytest.mark.parametrize("flags", [["--limit=depth=3"], ["--limit=nodes=500", "--chess960", "--ponder"]])
def test_a_match_writes_games_that_others_read(vezir, tmp_path, flags):
    tools = os.environ.get("VEZIR_TOOLS", Path(vezir).with_name("vezir-tools"))
    command = [
        tools,
        "match",
        vezir,
        vezir,
        "--games=6",
        "--json",
        "--pgn",
        tmp_path / "games.pgn",
        "--resign=0",
        "--draw=0",
    ]
    result = json.loads(subprocess.check_output(command + flags))
    games = read_games((tmp_path / "games.pgn").read_text())
    assert all(game.end().board().result(claim_draw=True) == game.headers["Result"] for game in games)
    assert sum(game.headers["Result"] == "1/2-1/2" for game in games) == result["draws"]
    assert games[0].board() == games[1].board() != games[2].board()
    assert not any(count for side in result["faults"] for count in side.values())
    assert_pgn_extract_reads(tmp_path / "games.pgn", 6)
