#!/usr/bin/env python3
"""Measures many changes to the search at once, in the games that a match would spend on one.

In each pair of games, every change goes to one side or the other at random. Its Elo is the mean result of the side
that had it; the others add little noise, since games are so noisy already. Run it again to resume.

IDEAS is TOML, with a line for each: `name = { parameter = [without, with], ... }`.
"""

import argparse
import json
import math
import random
import statistics
import tomllib
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from common import table
from tune import pair_parser, play_pair, read_book

Ideas = dict[str, dict[str, list[int]]]
# For each idea, the wins less the losses of the side that had it.
Leads = dict[str, int]


def play(ideas: Ideas, args: argparse.Namespace, book: list[str], number: int) -> Leads:
    seed = args.seed * 1_000_000 + number
    first_has = {name: random.Random(f"{name} {seed}").random() < 0.5 for name in ideas}
    first, second = (
        {parameter: values[first_has[name] == side] for name in ideas for parameter, values in ideas[name].items()}
        for side in (True, False)
    )
    lead = play_pair(first, second, args, book, seed)
    return {name: lead if has else -lead for name, has in first_has.items()}


def row(name: str, pairs: list[Leads]) -> list[object]:
    # Near level, Elo is in proportion to the score.
    elos = [leads[name] * 400 / math.log(10) for leads in pairs if name in leads]
    if len(elos) < 2:
        return [name, 2 * len(elos), ""]
    error = 1.96 * statistics.stdev(elos) / math.sqrt(len(elos))
    return [name, 2 * len(elos), f"{statistics.fmean(elos):+.1f} ± {error:.1f}"]


def main() -> None:
    parser = pair_parser(__doc__, games=3000)
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.add_argument("ideas", type=Path, metavar="IDEAS")
    parser.add_argument("results", type=Path, help="gets a line for each pair")
    args = parser.parse_args()
    try:
        ideas: Ideas = tomllib.loads(args.ideas.read_text(encoding="utf-8-sig"))
        lines = args.results.read_text(encoding="utf-8").splitlines() if args.results.exists() else []
        pairs: list[Leads] = [json.loads(line) for line in lines]
    except (OSError, ValueError) as error:
        parser.error(f"cannot read {args.ideas} and {args.results}: {error}")
    for name, idea in ideas.items():
        if not (isinstance(idea, dict) and all(isinstance(pair, list) and len(pair) == 2 for pair in idea.values())):
            parser.error(f"{name} must give each of its parameters as [without, with]")
    book = read_book(parser, args.openings)
    with suppress(KeyboardInterrupt), ThreadPoolExecutor(args.concurrency) as pool, args.results.open("a") as results:
        for leads in pool.map(lambda number: play(ideas, args, book, number), range(len(pairs), args.games // 2)):
            print(json.dumps(leads), file=results, flush=True)
            pairs.append(leads)
    print(table(["Idea", "Games", "Elo (95%)"], [row(name, pairs) for name in ideas]))


if __name__ == "__main__":
    main()
