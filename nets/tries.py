#!/usr/bin/env python3
"""Chooses a recipe by small networks from random weights. Run it again with the same folder to resume.

Each try changes one thing, and plays the best so far. It becomes the best if it scores more than half.
"""

import argparse
import os
import sys
from dataclasses import dataclass, field
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "bench"))
from build import generate, labelling, parser_for, tools

from common import Result, build, elo_text, match, score_text, table

MILLIONS = 200
FIXED_NODES = "nodes=6000"
CLOCK = "2+0.02"

# Flags and their values; None for one that takes none.
Flags = dict[str, object]


@dataclass
class Try:
    name: str
    training: Flags = field(default_factory=dict)
    data: Flags = field(default_factory=dict)
    # What buys or costs only speed must show on the clock.
    limit: str = FIXED_NODES


def tries(second_teacher: Path | None) -> list[Try]:
    return [
        Try("byte-gradients", {"typical-slope": 2, "stochastic-rounding": None}),
        Try("threats", {"threats": None}),
        Try("pawn-pairs", {"pawn-pairs": None}),
        Try("self-play", data={"self-play": 200}),
        Try("thinned", data={"keep-decided": 0.25, "distinct": None}),
        Try("non-quiet", data={"non-quiet": 1}),
        Try("searched", data={"searched": 0.04}),
        *([Try("second-teacher", data={"teacher": [second_teacher]})] if second_teacher else []),
        Try("loss-power", {"loss-power": 2.5}),
        Try("material", {"material": None}),
        Try("sparsity", {"sparsity": 5e-6}, limit=CLOCK),
        Try("first-outputs", {"first-outputs": 32}, limit=CLOCK),
        *(Try(f"width-{width}", {"width": width}, limit=CLOCK) for width in (384, 512, 768)),
    ]


def words(flags: Flags) -> list[str]:
    return [f"--{flag}" if value is None else f"--{flag}={value}" for flag, value in flags.items()]


def network_of(recipe: Try, args: argparse.Namespace) -> Path:
    """Recipes with the same data flags share one file, and each sees every position in it once."""
    folder: Path = args.folder / recipe.name
    if not (folder / "vezir.nnue").exists():
        walk = dict(recipe.data)
        source = labelling(argparse.Namespace(**vars(args) | {"teacher": walk.pop("teacher", args.teacher)}))
        amount, held_out = ["--millions", MILLIONS * args.scale], args.folder / "held-out.bin"
        generate(held_out, *source, "--millions", 0.3, "--held-out")
        data = generate(args.folder / f"{'+'.join(['data', *recipe.data])}.bin", *source, *words(walk), *amount)
        tools("train", "--data", data, "--held-out", held_out, *amount, *words(recipe.training), "--out", folder)
        tools("reorder", folder / "network.nnue", "--data", held_out, "--out", folder / "vezir.nnue")
    return folder / "vezir.nnue"


def play(recipe: Try, best: Try, args: argparse.Namespace) -> Result:
    networks = {"second": network_of(best, args), "first": network_of(recipe, args)}
    folder = args.folder / recipe.name
    flags = [f"--{side}-option=EvalFile={path.resolve()}" for side, path in networks.items()]
    return match(build("vezir"), build("vezir"), args, flags, limit=recipe.limit, state=folder / "match.json")


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--second-teacher", type=Path, help="a network to try instead of the teacher")
    parser.add_argument("--openings", type=Path, help="an EPD file for the matches (default: random moves)")
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--concurrency", type=int, default=os.cpu_count() or 1)
    args = parser.parse_args()

    best, rows = Try("base", {"width": 256}), []
    for change in tries(args.second_teacher):
        recipe = Try(change.name, best.training | change.training, best.data | change.data, change.limit)
        result = play(recipe, best, args)
        rows.append([recipe.name, best.name, recipe.limit, score_text(result), elo_text(result)])
        best = recipe if result["wins"] > result["losses"] else best
        print(table(["Try", "Against", "Limit", "Games", "Elo (95%)"], rows))
        print("The best so far:", *words(best.training | best.data), flush=True)


if __name__ == "__main__":
    main()
