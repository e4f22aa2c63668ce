"""Compares the Python verifier with `mentalpoker audit` on fresh, edited and forged logs.

$MENTALPOKER is the path of the command. Without it, the command is built.
"""

import functools
import io
import itertools
import json
import os
import random
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from unittest import mock

import edwards
import signatures
from groups import GROUPS
from logfile import LONGEST_ENTRY, MAGIC, Entry, Kind
from testing import cases, tricks
from testing.forger import Forger, read_log, write_log
from verify import Report, verify
from wire import SECOND, Invalid, Refused

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
GOLDEN = ROOT / "game" / "testdata"
DEALINGS = ("together", "in-turn")

# For each of the command's faults, this is the check that must catch it.
FAULTS = {
    "duplicate-card": "shuffle equation 4 does not hold",
    "foreign-card": "shuffle equation 4 does not hold",
    "wrong-key": "shuffle equation 3 does not hold",
    "bad-strip": "relock equation 2 does not hold",
    "vanish": "no answer",
}


def run(*command: str | Path) -> subprocess.CompletedProcess[str]:
    """Run a command, whatever its exit status."""
    return subprocess.run(command, capture_output=True, text=True, check=False)


def face(name: str) -> int:
    """Return the face of a card that `deal` names by its number, or by its rank and suit."""
    return int(name) if name.isdigit() else 4 * "23456789TJQKA".index(name[0]) + "cdhs".index(name[1])


def flip(data: bytes, rng: random.Random) -> bytes:
    """Flip one bit."""
    changed = bytearray(data)
    changed[rng.randrange(len(data))] ^= 1 << rng.randrange(8)
    return bytes(changed)


def edits(file: bytes, rng: random.Random) -> Iterator[tuple[str, bytes]]:
    """Yield a log with each kind of edit at each of its entries."""
    entries = read_log(file)
    for i, entry in enumerate(entries):
        before, after = entries[:i], entries[i + 1 :]
        delay = rng.randrange(-60 * SECOND, 60 * SECOND)
        edited = {
            "flip": [*before, replace(entry, data=flip(entry.data, rng)), *after],
            "drop": [*before, *after],
            "repeat": [*before, entry, entry, *after],
            "swap": [*before, *after[:1], entry, *after[1:]],
            "stop": before,
            "mark": [*before, replace(entry, mark=(entry.mark + rng.randrange(1, 4)) % 4), *after],
            "time": [*before, replace(entry, time=entry.time + delay), *after],
            "later times": [*before, *(replace(later, time=later.time + delay) for later in entries[i:])],
        }
        for name, log in edited.items():
            yield f"{name} at entry {i}", write_log(log)
        yield f"cut {i}", file[: rng.randrange(len(MAGIC) + 2, len(file))]
        yield f"damage {i}", flip(file, rng)


class Comparison(unittest.TestCase):
    """Every test gives the same logs to both verifiers."""

    command: Path
    log: Path

    @classmethod
    def setUpClass(cls) -> None:
        folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.log = folder / "table.log"
        cls.command = Path(os.environ.get("MENTALPOKER") or folder / "mentalpoker")
        if not os.environ.get("MENTALPOKER"):
            subprocess.run(["go", "build", "-o", cls.command, "./cmd/mentalpoker"], cwd=ROOT, check=True)

        # The logs have long beginnings in common, so the slow pure functions keep their results.
        curve = GROUPS[b"ristretto255"]
        for owner, name in ((signatures, "verify"), (curve, "product"), (curve, "hash")):
            cls.enterClassContext(mock.patch.object(owner, name, functools.cache(getattr(owner, name))))

    def compare(self, file: bytes) -> Report | None:
        """Assert that the verifiers agree, and return the report, or None if both refuse the file."""
        self.log.write_bytes(file)
        audit = run(self.command, "audit", "--json", self.log)
        if audit.returncode == 2:
            self.assertRaises(Refused, verify, io.BytesIO(file))
            return None
        theirs, ours = json.loads(audit.stdout), verify(io.BytesIO(file))
        self.assertEqual(
            (ours.verdict, ours.head, [(f.seat, f.cause, f.step) for f in ours.out]),
            (theirs["verdict"], theirs["head"], [(f["seat"], f["cause"], f["step"]) for f in theirs["out"]]),
        )
        return ours

    def report(self, file: bytes) -> Report:
        """Assert that the verifiers agree on a file that they do not refuse."""
        report = self.compare(file)
        assert report is not None, "both verifiers refuse the log"
        return report

    def deal(self, flags: str) -> list[list[int]]:
        """Have the command write a fresh log, and return the boards that it dealt."""
        self.log.unlink(missing_ok=True)
        dealt = run(self.command, "deal", "--json", "--log", self.log, *flags.split())
        self.assertTrue(self.log.exists(), dealt.stderr)
        return [[face(card) for card in json.loads(line)["board"]] for line in dealt.stdout.splitlines()]

    def check_fresh(self, flags: str) -> list[str]:
        """Compare the verifiers on a fresh log, and return why seats are out."""
        boards = self.deal(flags)
        report = self.report(self.log.read_bytes())
        self.assertEqual(report.boards, boards)
        self.assertNotEqual(report.verdict, "truncated")
        return [fault.reason for fault in report.out]

    def check_faults(self, flags: str, seat: int) -> None:
        """Compare the verifiers on each dealing, with no fault and with each fault of a seat."""
        for dealing, fault in itertools.product(DEALINGS, [None, *FAULTS]):
            with self.subTest(dealing=dealing, fault=fault):
                fault_flag = f"--fault {seat}:{fault}" if fault else ""
                reasons = self.check_fresh(f"{flags} --dealing {dealing} {fault_flag}")
                self.assertEqual(reasons, [FAULTS[fault]] if fault else [])

    def check_forged(self, forged: list[cases.Case]) -> None:
        """Compare the verifiers on forged tables, each of which must be played to its end."""
        for case in forged:
            with self.subTest(case.name):
                report = self.report(Forger(case.setup, case.tricks).forge())
                self.assertEqual(tuple(f"{fault.seat}: {fault.reason}" for fault in report.out), case.out)
                self.assertNotEqual(report.verdict, "truncated")

    def test_fresh_ristretto255(self) -> None:
        self.check_faults("--players 3 --deck 8 --cards 2 --board 2 --hands 2", seat=1)

    def test_fresh_modp2048(self) -> None:
        self.check_faults("--group modp2048 --players 2 --deck 2 --cards 0 --board 1", seat=0)

    def test_fresh_veto(self) -> None:
        flags = "--players 2 --cards 1 --board 1 --fault 1:veto"
        self.assertEqual(self.check_fresh(f"{flags} --dealing together"), [])
        # In turn, the veto strikes whenever the board is red, which is half of the time.
        tries = (self.check_fresh(f"{flags} --dealing in-turn") for _ in range(40))
        self.assertIn(["it left"], tries)

    def test_edited_logs(self) -> None:
        rng, verdicts = random.Random(1), set()
        for name in ("in-turn-v2.log", "together-v2.log", "recovery-v2.log"):
            for edit, file in edits((GOLDEN / name).read_bytes(), rng):
                with self.subTest(name, edit=edit):
                    report = self.compare(file)
                    verdicts.add(report.verdict if report else "refused")
        # No edit may get an honest seat convicted.
        self.assertEqual(verdicts - {"refused"}, {"complete", "timeouts", "truncated"})

    def test_what_follows_the_close(self) -> None:
        file = (GOLDEN / "together-v2.log").read_bytes()
        self.assertEqual(self.report(write_log([*read_log(file), Entry(0, 0, b"junk")])).verdict, "complete")
        self.assertEqual(self.report(file + b"junk").verdict, "truncated")

    def test_longest_entry(self) -> None:
        entries = read_log((GOLDEN / "together-v2.log").read_bytes())
        for size, verdict in ((LONGEST_ENTRY, "complete"), (LONGEST_ENTRY + 1, "truncated")):
            self.assertEqual(self.report(write_log([*entries, Entry(0, 0, bytes(size))])).verdict, verdict)

    def test_a_cheat_outranks_a_cut(self) -> None:
        file = Forger(cases.TWO, {cases.CONFIRM: tricks.says(Kind.MOVE)}).forge()
        self.assertEqual(self.report(file[:-1]).verdict, "cheated")

    def test_an_empty_table_deals_no_board(self) -> None:
        file = Forger(cases.TWO, dict.fromkeys((cases.SHUFFLE, cases.SHUFFLE + 1), cases.LEAVE)).forge()
        self.assertEqual(self.report(file).boards, [])

    def test_forged_terms(self) -> None:
        for setup in cases.MALFORMED_TERMS:
            with self.subTest(setup):
                self.assertEqual(self.report(Forger(setup, {}).forge()).head, bytes(32).hex())
        for setup in cases.IMPOSSIBLE_TERMS:
            with self.subTest(setup):
                self.assertIsNone(self.compare(Forger(setup, {}).forge()))

    def test_largest_terms(self) -> None:
        # The forger has too few keys to fill this table.
        report = self.report(Forger(cases.LARGEST, {}).forge())
        self.assertEqual(report.verdict, "truncated")
        self.assertNotEqual(report.head, bytes(32).hex())

    def test_forged_opening(self) -> None:
        self.check_forged(cases.OPENING)

    def test_forged_rounds(self) -> None:
        self.check_forged(cases.ROUNDS)

    def test_forged_posts(self) -> None:
        self.check_forged(cases.POSTS)

    def test_forged_clock(self) -> None:
        self.check_forged(cases.CLOCK)

    def test_forged_held_rounds(self) -> None:
        self.check_forged(cases.HELD)

    def test_forged_cards(self) -> None:
        self.check_forged(cases.CARDS)

    def test_command_line(self) -> None:
        for name in ("together-v2.log", "recovery-v2.log"):
            with self.subTest(name):
                ours = run(sys.executable, HERE / "verify.py", GOLDEN / name)
                theirs = run(self.command, "audit", "--json", GOLDEN / name)
                self.assertEqual(ours.returncode, theirs.returncode)
                for key in ("verdict", "head"):
                    self.assertEqual(json.loads(ours.stdout)[key], json.loads(theirs.stdout)[key])

    def test_refusals(self) -> None:
        self.deal("--group circl-p256 --players 2 --deck 9")
        files = {
            "groups": self.log.read_bytes(),
            "not a mentalpoker log": b"This is some other file, of some length.",
            "log files of version 2": MAGIC + b"\0\3",
            "version 2": (GOLDEN / "proved-v1.log").read_bytes(),
            "proved mode": (GOLDEN / "showdown-v2.log").read_bytes(),
            "game deal": Forger(replace(cases.TWO, game=b"holdem"), {}).forge(),
            "not open": Forger(replace(cases.TWO, is_open=1), {}).forge(),
        }
        for message, file in files.items():
            with self.subTest(message):
                self.log.write_bytes(file)
                refusal = run(sys.executable, HERE / "verify.py", self.log)
                self.assertEqual((refusal.returncode, refusal.stdout), (2, ""))
                self.assertRegex(refusal.stderr, rf"\Averify.py: .*{message}.*\n\Z")

    def test_a_file_that_cannot_be_read(self) -> None:
        for path in (HERE, HERE / "missing.log"):
            refusal = run(sys.executable, HERE / "verify.py", path)
            self.assertEqual((refusal.returncode, refusal.stdout), (2, ""))
            self.assertRegex(refusal.stderr, rf"\Averify.py: .*{path.name}'\n\Z")


class SigningKeys(unittest.TestCase):
    """Nobody can sign with these keys, so no log shows why they are refused."""

    def test_bad_keys(self) -> None:
        signatures.check_key(tricks.little(3))
        for y, problem in ((edwards.P + 3, "not canonical"), (2, "not on the curve")):
            self.assertRaisesRegex(Invalid, problem, signatures.check_key, tricks.little(y))


if __name__ == "__main__":
    unittest.main()
