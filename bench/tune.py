#!/usr/bin/env python3
"""Tunes the search's parameters by SPSA on one machine, and prints them as src/search/params.rs has them.

Each step moves every parameter up for one side and down for the other, at random, plays a pair of games,
and shifts them all a little towards the winner. A value wanders by chance too. So at the end each is drawn
back towards its start: far if chance alone could have moved it so much, and little if not.

Ctrl-C prints the values so far. With --state, the same command goes on from there.
"""

import argparse
import json
import random
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from common import Engine, build, match, match_parser

# The share of its range by which a parameter is moved to each side.
PROBE = 0.16
# The share of that by which one more win shifts it, and the number of pairs after which this has halved.
RATE = 0.011
HALVING = 6000
# What pays in shorter searches often does not in the games that people play.
LIMIT = "nodes=150000"
STATE_VERSION = 1

Values = dict[str, int]


@dataclass
class Parameter:
    name: str
    value: float
    start: int
    least: int
    greatest: int
    # The variance that its shifts would have added up to, had their directions been random.
    noise: float = 0.0

    def shifted(self, probes: float) -> float:
        return min(max(self.value + probes * PROBE * (self.greatest - self.least), self.least), self.greatest)

    def settled(self) -> int:
        moved = self.value - self.start
        return round(self.start + moved**3 / (moved**2 + self.noise / 2)) if moved else self.start


def read_parameters(engine: str, skip: str | None) -> list[Parameter]:
    """Those that the engine says are tuned; or with `skip`, all that it does not match."""
    command = "spsa tuned" if skip is None else "spsa"
    with Engine(engine) as running:
        rows = [line.split(", ") for line in running.ask(f"{command}\nisready", "readyok") if ", int, " in line]
    return [
        Parameter(name, float(value), int(value), int(least), int(greatest))
        for name, _, value, least, greatest, *_ in rows
        if skip is None or not re.search(skip, name)
    ]


def settings_of(args: argparse.Namespace, parameters: list[Parameter]) -> dict[str, object]:
    """What must stay the same for a tuning to go on."""
    starts = [[it.name, it.start, it.least, it.greatest] for it in parameters]
    return {"version": STATE_VERSION, "--limit": args.limit, "--option": args.option, "the parameters": starts}


def resume(parser: argparse.ArgumentParser, path: Path, settings: dict[str, object]) -> tuple[list[Parameter], int]:
    """The parameters as they were saved, and the pairs played by then."""
    try:
        state = json.loads(path.read_bytes())
        for name, value in settings.items():
            if state[name] != value:
                parser.error(f"{path} is from another tuning: it differs in {name}")
        return [Parameter(**fields) for fields in state["values"]], int(state["pairs"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        parser.error(f"cannot resume from {path}: {error!r}")


def save(path: Path, settings: dict[str, object], parameters: list[Parameter], pairs: int) -> None:
    """A kill leaves the old file or the new one, whole."""
    state = settings | {"values": [asdict(parameter) for parameter in parameters], "pairs": pairs}
    with TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, "state")
        draft.write_text(json.dumps(state), encoding="utf-8")
        draft.replace(path)


def read_book(parser: argparse.ArgumentParser, path: Path | None) -> list[str]:
    if not path:
        return []
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except (OSError, UnicodeError) as error:
        parser.error(f"cannot read {path}: {error}")
    book = [line for line in lines if line.strip() and not line.lstrip().startswith("#")]
    return book or parser.error(f"{path} has no openings")


def pair_parser(description: str | None, games: int) -> argparse.ArgumentParser:
    """The arguments that `play_pair` reads."""
    parser = match_parser(description, games)
    parser.add_argument("engine", help="a build with the cargo feature 'tune'")
    parser.add_argument("--limit", default=LIMIT)
    parser.add_argument("--option", action="append", default=[], help="for both sides, such as nodestime=300")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--pgn", help="append the games to this file")
    return parser


def play_pair(first: Values, second: Values, args: argparse.Namespace, book: list[str], seed: int) -> int:
    """The wins less the losses of the `first` values."""
    sides = {"first": first, "second": second}
    options = [f"--{side}-option={name}={value}" for side, values in sides.items() for name, value in values.items()]
    extra = ["--option=Hash=8", "--resign=300", *(f"--option={option}" for option in args.option), *options]
    with TemporaryDirectory() as folder:
        # Reading the whole book for each pair would take a tenth of the time.
        opening = Path(folder, "opening.epd") if book else None
        if opening:
            opening.write_text(random.Random(f"opening {seed}").choice(book), encoding="utf-8")
        settings = {"games": 2, "concurrency": 1, "limit": args.limit, "seed": seed, "pgn": args.pgn}
        result = match(args.engine, args.engine, args, extra, openings=opening, **settings)
    return int(result["wins"] - result["losses"])


def step(parameters: list[Parameter], args: argparse.Namespace, book: list[str], number: int) -> None:
    seed = args.seed * 1_000_000 + number
    signs = list(zip(parameters, random.Random(seed).choices((-1, 1), k=len(parameters)), strict=True))
    first, second = ({it.name: round(it.shifted(sign * direction)) for it, sign in signs} for direction in (1, -1))
    lead = play_pair(first, second, args, book, seed)
    for parameter, sign in signs:
        value = parameter.shifted(sign * lead * RATE / (1 + number / HALVING))
        parameter.noise += (value - parameter.value) ** 2
        parameter.value = value


def main() -> None:
    parser = pair_parser(__doc__, games=6000)
    parser.add_argument("--skip", help="leave alone the names that match this, instead of those marked 'by hand'")
    parser.add_argument("--state", type=Path, help="a file to save to after each pair, and to go on from")
    args = parser.parse_args()
    build("vezir-tools")
    if not (parameters := read_parameters(args.engine, args.skip)):
        parser.error(f"{args.engine} has nothing to tune; build it with: cargo build --release --features tune")
    book = read_book(parser, args.openings)
    settings = settings_of(args, parameters)
    played = 0
    if args.state and args.state.exists():
        parameters, played = resume(parser, args.state, settings)
    elif args.state and not args.state.parent.is_dir():
        parser.error(f"{args.state.parent} is not a folder")
    try:
        with suppress(KeyboardInterrupt), ThreadPoolExecutor(args.concurrency) as pool:
            steps = pool.map(lambda number: step(parameters, args, book, number), range(played, args.games // 2))
            for pairs, _ in enumerate(steps, start=played + 1):
                if args.state:
                    save(args.state, settings, parameters, pairs)
                print(f"{2 * pairs} of {args.games} games", end="\r", file=sys.stderr)
    finally:
        for parameter in parameters:
            print(f"    {parameter.name} = {parameter.settled()} in {parameter.least}..={parameter.greatest};")


if __name__ == "__main__":
    main()
