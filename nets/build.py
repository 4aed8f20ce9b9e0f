#!/usr/bin/env python3
"""Builds a network from nothing, on the CPU. Run it again with the same folder to resume.

Any other flags, such as --threats or --pause-at, go to `vezir-tools train`.
"""

import argparse
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "bench"))
from common import build, peer

# About the shipped network's amounts: millions of samples, of which a third are fresh positions.
MILLIONS = 6000
REUSE = 3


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


def labelling(args: argparse.Namespace) -> list[object]:
    """The flags that say where positions and their labels come from."""
    args.folder.mkdir(parents=True, exist_ok=True)
    teachers = args.teacher or [args.folder / "teacher.nnue"]
    if not args.teacher and not teachers[0].exists():
        subprocess.run([peer("stockfish")], input="export_net teacher.nnue\n", text=True, cwd=args.folder, check=True)
    return ["--teacher", *teachers, *(["--seeds", *args.seeds] if args.seeds else [])]


def generate(path: Path, *flags: object) -> Path:
    """A data file that exists is whole, so it is not made again."""
    if not path.exists():
        tools("generate", *flags, "--out", path)
    return path


def main() -> None:
    args, flags = parser_for(__doc__).parse_known_args()
    source, run, network = labelling(args), args.folder / "run", args.folder / "vezir.nnue"
    held_out = generate(args.folder / "held-out.bin", *source, "--millions", 0.3, "--held-out")
    amounts = ["--millions", MILLIONS * args.scale, "--reuse", REUSE]
    tools("train", *source, "--held-out", held_out, *amounts, *flags, "--out", run)
    tools("reorder", run / "network.nnue", "--data", held_out, "--out", network)
    print(f"The network is {network}, and its losses are in {run / 'loss.csv'}")


if __name__ == "__main__":
    main()
