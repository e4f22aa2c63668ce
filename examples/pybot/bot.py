"""Plays hold'em: it raises with a pair or two high cards, and calls small bets.

Give it the command that takes a seat:

    python3 bot.py mentalpoker play holdem --hands 20 --stdio
"""

import json
import subprocess
import sys
from typing import Any


def decide(question: dict[str, Any]) -> dict[str, str | int]:
    """Chooses one of the question's options, from what its view shows."""
    options = {option["name"]: option for option in question["options"]}
    view = question["view"]
    counters = [counter for seat in view["seats"] for counter in seat["counters"]]
    bets = [counter["value"] for counter in counters if counter["name"] == "bet"]
    ranks = [card[0] for card in view["seats"][view["seat"]]["piles"][0]["cards"]]
    strong = ranks[0] == ranks[1] or all(rank in "TJQKA" for rank in ranks)
    if strong and "raise" in options and view["stage"] == "preflop":
        return {"choose": "raise", "amount": options["raise"]["min"]}
    cheap = max(bets) - bets[view["seat"]] <= 20
    wishes = ["show", "check", "call" if strong or cheap else "fold"]
    return {"choose": next(name for name in wishes if name in options)}


def is_broke(view: dict[str, Any]) -> bool:
    """Says whether a hosted table is waiting for this seat to rebuy."""
    posts = view["room"].get("posts", [])
    return any(post["name"] == "rebuy" and post.get("urgent") for post in posts)


def main() -> int:
    """Runs the command, answers its questions, and prints how each hand ended."""
    pipe = subprocess.PIPE
    with subprocess.Popen(
        sys.argv[1:], stdin=pipe, stdout=pipe, encoding="utf-8"
    ) as seat:
        for text in seat.stdout or []:
            line = json.loads(text)
            if line["type"] == "question":
                answer = {"id": line["id"], **decide(line)}
                print(json.dumps(answer), file=seat.stdin, flush=True)
            elif line["type"] == "view" and "record" in line["view"]:
                print(f"Hand {line['view']['hand']}: {line['view']['result']}")
                if is_broke(line["view"]):
                    print(json.dumps({"post": "leave"}), file=seat.stdin, flush=True)
            elif line["type"] == "notice":
                print(line["text"])
            elif line["type"] != "view":
                print(text, end="")
    return seat.returncode


if __name__ == "__main__":
    sys.exit(main())
