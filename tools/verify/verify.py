#!/usr/bin/env python3
"""Check a log of the game `deal`, and print its verdict and head as JSON.

This is a test oracle, and the one place where the project's logic is written
twice on purpose. It was written from the manual alone and shares no code with
the Go verifier. So where it and `mentalpoker audit --json` disagree, one of
them or the manual is wrong. It is slow, and no substitute for `audit`.

It covers what `mentalpoker deal --log` writes in proved mode, on the groups
ristretto255 and modp2048. The exit status is 0 for the verdict `complete`, 1
for any other, and 2 for a file that it does not cover.
"""

import argparse
import json
import sys
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import BinaryIO

from chain import Chain, Fault
from game import Game
from logfile import read_entries
from wire import Refused, Truncated


@dataclass(frozen=True)
class Report:
    """What a log shows. `boards` has the faces on the board of each finished hand."""

    verdict: str
    head: str
    out: list[Fault]
    boards: list[list[int]]


def verify(file: BinaryIO) -> Report:
    """Check a log file, or raise Refused."""
    chain = Chain(read_entries(file))
    game = Game(chain)
    is_whole = True
    try:
        game.play()
        # Later entries are skipped, but damage to them still counts.
        for _ in chain.entries:
            pass
    except Truncated:
        is_whole = False

    causes = {fault.cause for fault in chain.out.values()}
    if "cheated" in causes:
        verdict = "cheated"
    elif not is_whole:
        verdict = "truncated"
    elif "timed-out" in causes:
        verdict = "timeouts"
    else:
        verdict = "complete"
    return Report(verdict, chain.head.hex(), list(chain.out.values()), game.boards)


def main() -> int:
    """Run the command, and return its exit status."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("log", type=Path, metavar="LOG", help="a table's log file")
    path: Path = parser.parse_args().log
    try:
        with path.open("rb") as file:
            report = verify(file)
    except (OSError, Refused) as problem:
        print(f"{parser.prog}: {problem}", file=sys.stderr)
        return 2
    print(json.dumps(asdict(report)))
    return 0 if report.verdict == "complete" else 1


if __name__ == "__main__":
    sys.exit(main())
