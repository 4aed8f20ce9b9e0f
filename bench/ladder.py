#!/usr/bin/env python3
"""Plays Debian's engines, and writes the table in docs/performance.md and its plot, docs/ladder.svg.

The results are kept in bench/ladder.json, so one rung can be played again without the others.
"""

import json
import sys
from contextlib import nullcontext

import matplotlib.pyplot as plt

from awake import cores_awake
from common import (
    ROOT,
    Engine,
    Result,
    build,
    elo_text,
    faults_text,
    match,
    match_parser,
    peer,
    score_text,
    table,
    write_section,
)

# A name for the command line, a name for the table, the peer's program, and more options for the match.
RUNGS = {
    "toga": ("Toga II 3.0", "toga2", []),
    "ethereal": ("Ethereal 12.00", "ethereal-chess", []),
    "classical": ("Stockfish 15.1, Use NNUE off", "stockfish", ["--second-option=Use NNUE=false"]),
    "stockfish": ("Stockfish 15.1", "stockfish", []),
    "slow": ("Stockfish 15.1, slower games", "stockfish", []),
    "threads": ("Itself: two threads against one", None, ["--first-option=Threads=2"]),
    "awake": ("The same, with the cores kept awake", None, ["--first-option=Threads=2"]),
}


def plot(results: dict[str, Result]) -> None:
    shown = {RUNGS[rung][0]: result for rung, result in results.items() if result["low"] is not None}
    plt.rcParams |= {"svg.fonttype": "none", "svg.hashsalt": "vezir"}
    figure, axes = plt.subplots(figsize=(7, 2.4), layout="constrained")
    for name, result in shown.items():
        axes.plot([result["low"], result["high"] or 1000], [name, name], color="#2d7d6f")
        axes.plot([result["elo"] or 1000], [name], "o" if result["elo"] is not None else ">", color="#2d7d6f")
    axes.axvline(0, color="grey", linewidth=0.8)
    axes.invert_yaxis()
    axes.set_xlabel("Vezir's lead in Elo, with its 95% interval")
    figure.savefig(ROOT / "docs/ladder.svg", metadata={"Date": None})


def main() -> None:
    parser = match_parser(__doc__, games=400)
    possible = [rung for rung in RUNGS if rung != "awake" or sys.platform == "linux"]
    parser.add_argument("--only", nargs="+", choices=possible, default=possible)
    parser.add_argument("--limit", default="2+0.02")
    parser.add_argument("--slow-limit", default="10+0.1", help="the clock of the rung 'slow'")
    parser.add_argument("--pgn", help="append the games to this file")
    args = parser.parse_args()
    vezir, store = build("vezir"), ROOT / "bench/ladder.json"
    opponents = {rung: peer(program) if (program := RUNGS[rung][1]) else vezir for rung in args.only}
    results: dict[str, Result] = json.loads(store.read_text()) if store.exists() else {}
    with Engine(vezir) as engine:
        bench = int(engine.ask("bench\nisready", "readyok")[-2].split()[0])
    for rung, opponent in opponents.items():
        concurrency = max(args.concurrency // 2, 1) if rung in ("threads", "awake") else args.concurrency
        extra = ["--option=Hash=16", *RUNGS[rung][2]]
        limit = args.slow_limit if rung == "slow" else args.limit
        with cores_awake() if rung == "awake" else nullcontext():
            results[rung] = match(vezir, opponent, args, extra, concurrency=concurrency, limit=limit, pgn=args.pgn)
        results[rung] |= {"limit": limit, "bench": bench}
        results = {rung: results[rung] for rung in RUNGS if rung in results}
        store.write_text(json.dumps(results, indent=1) + "\n")

    rows = [
        [
            RUNGS[rung][0],
            result["bench"],
            result["limit"],
            score_text(result),
            elo_text(result),
            *map(faults_text, result["faults"]),
        ]
        for rung, result in results.items()
    ]
    head = ["Opponent", "Vezir's bench", "Clock", "Games", "Elo (95%)", "Vezir's faults", "The opponent's"]
    write_section("performance.md", "ladder", table(head, rows))
    plot(results)


if __name__ == "__main__":
    main()
