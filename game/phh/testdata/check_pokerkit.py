"""Plays the hands of a .phhs file in PokerKit, and prints each that it disputes.

    python3 check_pokerkit.py hands.phhs

A hand passes if PokerKit takes every action as written, adds no decision of its
own but a needless check, and ends with the file's stacks. It gives all of a pot's
odd chips to one winner, so stacks may differ by those.
"""

import sys
import warnings
from pathlib import Path

from pokerkit import Folding, HandHistory, State


def dispute(history: HandHistory) -> str | None:
    """Returns what PokerKit makes of the hand, unless that is what the file says."""
    try:
        state: State = list(history)[-1]
    except ValueError as error:
        return str(error)
    written = sum(action.split()[1:2] == ["f"] for action in history.actions)
    played = sum(isinstance(operation, Folding) for operation in state.operations)
    if state.status or played != written:
        return "the hand is not over, or only after a fold that the file lacks"
    recorded = history.finishing_stacks or []
    pairs = zip(state.stacks, recorded, strict=True)
    if any(abs(theirs - ours) > state.player_count for theirs, ours in pairs):
        return f"the stacks are {state.stacks}, not {recorded}"
    return None


def main() -> int:
    """Checks the file, and returns 1 if any hand is disputed."""
    # PokerKit warns of a fold that had nothing to call, which is legal.
    warnings.simplefilter("ignore")
    with Path(sys.argv[1]).open("rb") as file:
        histories = list(HandHistory.load_all(file))
    disputed = 0
    for history in histories:
        problem = dispute(history)
        if problem is not None:
            disputed += 1
            print(f"{problem} in:\n{history.dumps()}\n")
    print(f"{len(histories) - disputed} of {len(histories)} hands agree")
    return 1 if disputed else 0


if __name__ == "__main__":
    sys.exit(main())
