#!/usr/bin/env python3
"""Builds a network from nothing, on the CPU. Run it again with the same folder to resume."""

import argparse
import csv
import subprocess
import sys
from pathlib import Path

import matplotlib.pyplot as plt

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "bench"))
from common import build, peer

# For each stage: millions of new positions, millions of samples, and the first and last learning rate.
STAGES = [
    (320, 960, 0.002, 0.001),
    (400, 2200, 0.0012, 0.0),
    (378, 1150, 0.001, 0.0),
    (300, 600, 0.0007, 0.0),
    (600, 900, 0.0003, 0.0),
]


def plot(logs: list[Path], path: Path) -> None:
    rows = [row for log in logs for row in csv.DictReader(log.read_text().splitlines())]
    plt.rcParams |= {"svg.fonttype": "none", "svg.hashsalt": "vezir"}
    figure, axes = plt.subplots(figsize=(6, 3), layout="constrained")
    for column in ("training loss", "held-out loss"):
        axes.plot([int(row["samples"]) / 1e9 for row in rows], [float(row[column]) for row in rows], label=column)
    axes.set(xlabel="billion samples", yscale="log")
    axes.legend()
    figure.savefig(path, metadata={"Date": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the data (52 GB at scale 1), checkpoints and results")
    parser.add_argument("--seeds", type=Path, nargs="+", default=[], help="EPD files of starting positions")
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies the amounts of data and training")
    args = parser.parse_args()
    tools, folder = build("vezir-tools", native=True), args.folder
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / "teacher.nnue").exists():
        subprocess.run([peer("stockfish")], input="export_net teacher.nnue\n", text=True, cwd=folder, check=True)

    def run(*words: object) -> None:
        if subprocess.run([tools, *map(str, words)], check=False).returncode != 0:
            sys.exit(1)

    def generate(name: str, millions: float, *extra: object) -> Path:
        if not (folder / name).exists():
            seeds = ["--seeds", *args.seeds] if args.seeds else []
            partial = folder / "partial.bin"
            run(
                "generate",
                "--teacher",
                folder / "teacher.nnue",
                *seeds,
                "--millions",
                millions,
                "--out",
                partial,
                *extra,
            )
            partial.rename(folder / name)
        return Path(folder / name)

    held_out = generate("held-out.bin", 0.3, "--held-out", "--seed", 9)
    data: list[Path] = []
    runs: list[Path] = []
    for stage, (positions, samples, rate, final_rate) in enumerate(STAGES, start=1):
        data.append(generate(f"data-{stage}.bin", positions * args.scale, "--seed", stage))
        start = ["--from", runs[-1] / "checkpoint"] if runs else []
        runs.append(folder / f"stage-{stage}")
        schedule = ["--millions", samples * args.scale, "--rate", rate, "--final-rate", final_rate, "--seed", stage]
        run("train", "--data", *data, "--held-out", held_out, *schedule, *start, "--out", runs[-1])
    run("reorder", runs[-1] / "network.nnue", "--data", held_out, "--out", folder / "vezir.nnue")
    plot([stage / "loss.csv" for stage in runs], folder / "loss.svg")
    print(f"The network is {folder / 'vezir.nnue'}, and its losses are in {folder / 'loss.svg'}")


if __name__ == "__main__":
    main()
