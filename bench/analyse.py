#!/usr/bin/env python3
"""How `vezir analyse` scales with threads, and whether its memory grows with the file. Writes to docs/analyse.md."""

import argparse
import hashlib
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from common import Engine, build, table, write_section

GAMES = 1000
DISTINCT_GAMES = 50
PLIES = 40


class Measurement(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    output_digest: str


def club_games(program: str) -> list[str]:
    """Games of weakened play, so that there are mistakes to look at twice."""
    games = []
    with Engine(program, "UCI_LimitStrength=true", "UCI_Elo=1600") as engine:
        for _ in range(DISTINCT_GAMES):
            moves: list[str] = []
            while len(moves) < PLIES:
                answer = engine.ask(f"position startpos moves {' '.join(moves)}\ngo nodes 2000", "bestmove")
                move = answer[-1].split()[1]
                if move in ("0000", "(none)"):
                    break
                moves.append(move)
            games.append(f"{' '.join(moves)} *\n")
    return games


def measure(command: list[str]) -> Measurement:
    start = time.perf_counter()
    digest = hashlib.sha256()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        for line in process.stdout or []:
            digest.update(line)
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{command} failed")
    # The peak is in bytes on macOS, and in kilobytes elsewhere.
    megabytes = usage.ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10))
    return Measurement(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes, digest.hexdigest())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, default=os.cpu_count() or 1)
    parser.add_argument("--nodes", type=int, default=100, help="for each position")
    args = parser.parse_args()
    program = build("vezir")
    games = club_games(program)
    runs: dict[tuple[int, int], Measurement] = {}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "games.pgn"
        for count, threads in [(GAMES, 1), (GAMES, args.threads), (GAMES // 10, args.threads)]:
            path.write_text("".join(games[number % len(games)] for number in range(count)), encoding="utf-8")
            runs[count, threads] = measure(
                [program, "analyse", str(path), f"--nodes={args.nodes}", f"--threads={threads}"]
            )
    alone = runs[GAMES, 1]
    if runs[GAMES, args.threads].output_digest != alone.output_digest:
        sys.exit("the output depends on the number of threads")
    rows = [
        [
            f"{count:,}",
            threads,
            f"{count / run.seconds:.1f}",
            f"{count / run.seconds / (GAMES / alone.seconds):.2f}",
            f"{run.cpu_seconds:.1f} s",
            f"{run.megabytes:.0f} MB",
        ]
        for (count, threads), run in runs.items()
    ]
    head = ["Games", "Threads", "Games a second", "Times one thread's", "CPU time", "Peak memory"]
    write_section("analyse.md", "threads", table(head, rows))


if __name__ == "__main__":
    main()
