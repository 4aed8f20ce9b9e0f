#!/usr/bin/env python3
"""Tries a change to the recipe on small networks from random weights. Run it again with the same folder to resume.

It trains one network on the base and one with the change, prints their losses, and plays them against each other.
Tries that share a folder share the data and the networks that they have in common.
"""

import argparse
import hashlib
import os
import shlex
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "bench"))
from build import DATA, TRAINING, Flags, generate, labelling, parser_for, tools, words

from common import build, elo_text, match, score_text, table

SMALL: Flags = {"millions": "200", "width": "256", "rate": "0.002"}
# The flags that shape the positions and their labels. All others shape the training.
WALK_FLAGS = {"plies", "self-play", "detour", "detour-chance", "keep-decided", "non-quiet", "searched", "distinct"}
DATA_FLAGS = {"teacher", *WALK_FLAGS}


def changed(flags: Flags, changes: list[str]) -> Flags:
    """A change is FLAG=VALUE, FLAG, or no-FLAG to leave one out."""
    flags = dict(flags)
    for change in changes:
        flag, _, value = change.partition("=")
        if not flag.startswith("no-"):
            flags[flag] = value or None
        elif flags.pop(flag.removeprefix("no-"), False) is False:
            sys.exit(f"{change}: the recipe has no --{flag.removeprefix('no-')}")
    return flags


def name(*parts: object) -> str:
    """The same flags give the same name, so nothing is made twice, and nothing stale is reused."""
    return hashlib.sha256(shlex.join(sorted(map(str, parts))).encode()).hexdigest()[:12]


def train(flags: Flags, args: argparse.Namespace) -> Path:
    """Returns the run's folder. The network sees each position once."""
    walk = {flag: value for flag, value in flags.items() if flag in DATA_FLAGS}
    training = {flag: value for flag, value in flags.items() if flag not in DATA_FLAGS}
    teacher, amount = walk.pop("teacher", None), f"--millions={float(str(training.pop('millions'))) * args.scale}"
    source = [*labelling(args, [Path(teacher)] if teacher else None), *words(walk), amount]
    folder: Path = args.folder / name(*source, *words(training))
    if not (folder / "vezir.nnue").exists():
        held_out = generate(args.folder / "held-out.bin", *labelling(args), "--millions=0.3", "--held-out")
        data = generate(args.folder / f"{name(*source)}.bin", *source)
        tools("train", "--data", data, "--held-out", held_out, amount, *words(training), "--out", folder)
        tools("reorder", folder / "network.nnue", "--data", held_out, "--out", folder / "vezir.nnue")
    return folder


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--change", nargs="+", required=True, help="such as width=384, distinct or no-threats")
    parser.add_argument("--base", nargs="+", default=[], help="changes that both networks get")
    parser.add_argument("--limit", default="nodes=6000", help="what buys or costs speed needs a clock, as 2+0.02")
    parser.add_argument("--openings", type=Path, help="an EPD file for the match (default: random moves)")
    parser.add_argument("--games", type=int, default=2000, help="0 compares the losses alone")
    parser.add_argument("--concurrency", type=int, default=os.cpu_count() or 1)
    args = parser.parse_args()

    base = changed(DATA | TRAINING | SMALL, args.base)
    recipes = {"Changed": changed(base, args.change), "Base": base}
    runs = {title: train(flags, args) for title, flags in recipes.items()}
    losses = [[title, (run / "loss.csv").read_text().split(",")[-2], str(run)] for title, run in runs.items()]
    print(table(["Network", "Held-out loss", "Folder"], losses), flush=True)
    if args.games:
        first, second = (run.resolve() for run in runs.values())
        flags = [f"--first-option=EvalFile={first / 'vezir.nnue'}", f"--second-option=EvalFile={second / 'vezir.nnue'}"]
        state = first / f"match-{name(second, args.limit)}.json"
        result = match(build("vezir"), build("vezir"), args, flags, limit=args.limit, state=state)
        print(f"The change scores {score_text(result)}: {elo_text(result)} Elo")


if __name__ == "__main__":
    main()
