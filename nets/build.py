#!/usr/bin/env python3
"""Builds a network from nothing, on the CPU. Run it again with the same folder to resume.

Any other flags, such as --pause-at or --width=768, go to `vezir-tools train`.
"""

import argparse
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "bench"))
from common import build, peer

# Flags and their values; None for one that takes none.
Flags = dict[str, str | None]

DATA: Flags = {"self-play": "60", "detour-chance": "0.25", "non-quiet": "0.3", "keep-decided": "0.25", "distinct": None}
TRAINING: Flags = {
    "millions": "18000",
    "rate": "0.001",
    "width": "512",
    "threats": None,
    "pawn-pairs": None,
    "typical-slope": "2",
    "stochastic-rounding": None,
}
BUFFER: Flags = {"buffer": "128", "reuse": "3"}


def words(flags: Flags) -> list[str]:
    return [f"--{flag}" if value is None else f"--{flag}={value}" for flag, value in flags.items()]


def tools(*words: object) -> None:
    if subprocess.run([build("vezir-tools"), *map(str, words)], check=False).returncode != 0:
        sys.exit(1)


def parser_for(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, allow_abbrev=False)
    parser.add_argument("folder", type=Path, help="for checkpoints and results")
    parser.add_argument("--seeds", type=Path, nargs="+", default=[], help="EPD or PGN files to start walks from")
    parser.add_argument("--teacher", type=Path, nargs="+", help="networks (default: that of Debian's Stockfish 15.1)")
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies the amount of training")
    return parser


def labelling(args: argparse.Namespace, teachers: list[Path] | None = None) -> list[object]:
    """The flags that say where positions and their labels come from."""
    args.folder.mkdir(parents=True, exist_ok=True)
    teachers = teachers or args.teacher
    if not teachers:
        teachers = [args.folder / "teacher.nnue"]
        if not teachers[0].exists():
            export = "export_net teacher.nnue\n"
            subprocess.run([peer("stockfish")], input=export, text=True, cwd=args.folder, check=True)
    return ["--teacher", *teachers, *(["--seeds", *args.seeds] if args.seeds else [])]


def generate(path: Path, *flags: object) -> Path:
    """A data file that exists is whole, so it is not made again."""
    if not path.exists():
        tools("generate", *flags, "--out", path)
    return path


def main() -> None:
    args, flags = parser_for(__doc__).parse_known_args()
    source, run, network = labelling(args), args.folder / "run", args.folder / "vezir.nnue"
    held_out = generate(args.folder / "held-out.bin", *source, *words(DATA), "--millions=0.5", "--held-out")
    recipe = DATA | TRAINING | BUFFER | {"millions": str(float(str(TRAINING["millions"])) * args.scale)}
    given = {flag.removeprefix("--").partition("=")[0] for flag in flags}
    recipe = {flag: value for flag, value in recipe.items() if flag not in given}
    tools("train", *source, "--held-out", held_out, *words(recipe), *flags, "--out", run)
    tools("reorder", run / "network.nnue", "--data", held_out, "--out", network)
    print(f"The network is {network}, and its losses are in {run / 'loss.csv'}")


if __name__ == "__main__":
    main()
