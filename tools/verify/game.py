"""The game `deal`: each hand is a shuffle and one deal, with recovery."""

import struct
from dataclasses import dataclass

from cards import Action, Deck, LockChange
from chain import Chain
from terms import TOGETHER, Terms
from wire import cover

# A deal maps positions in the deck to their recipients. None stands for the board.
Deal = dict[int, int | None]


@dataclass(frozen=True)
class Rules:
    """How many cards each seat and the board get, and in how many hands."""

    cards: int
    board: int
    hands: int


def read_rules(terms: Terms) -> Rules:
    """Return the rules in the terms, or raise Refused."""
    cover(terms.game == b"deal" and terms.game_version == 1, "version 1 of the game deal")
    cover(len(terms.rules) == 8, "rules of 8 bytes")
    rules = Rules(*struct.unpack(">HHI", terms.rules))
    cover(1 <= terms.seats * rules.cards + rules.board <= terms.deck, "deals of one card to the whole deck")
    cover(1 <= rules.hands < 2**31, "games of 1 to 2147483647 hands")
    return rules


class Game:
    """Follows a table from its create to its close, and notes each hand's board."""

    deck: Deck

    def __init__(self, chain: Chain) -> None:
        self.chain = chain
        self.boards: list[list[int]] = []

    def play(self) -> None:
        """Read the whole table, or raise Truncated."""
        self.chain.create()
        rules = read_rules(self.chain.terms)
        self.chain.fill()
        while self.chain.playing() and len(self.boards) < rules.hands:
            self._try_hand(rules)
        self.chain.close()

    def _try_hand(self, rules: Rules) -> None:
        """Play a hand and note its board, unless a seat goes out in it.

        A deal takes effect whole, so a seat that goes out still has its lock on
        every card. All are lost, and recovery is the hand over again.
        """
        terms, seats = self.chain.terms, self.chain.playing()
        tokens = [terms.group.token(face) for face in range(terms.deck)]
        self.deck = Deck(self.chain, list(tokens))
        shuffles = dict.fromkeys(seats, LockChange(Action.SHUFFLE, range(terms.deck)))
        deal: Deal = dict(enumerate([*seats * rules.cards, *[None] * rules.board]))
        deal_cards = self._deal_together if terms.dealing == TOGETHER else self._deal_in_turn
        if self._in_turn(shuffles) and deal_cards(deal):
            self.boards.append([tokens.index(self.deck.cards[i]) for i in deal if deal[i] is None])

    def _in_turn(self, changes: dict[int, LockChange]) -> bool:
        """Await each seat that has something to do, until an answer fails."""
        return all(self.deck.play({seat: change}) for seat, change in changes.items() if change.cards)

    def _to_strip(self, deal: Deal) -> dict[int, list[int]]:
        """Return, for each seat, the cards that its lock must come off."""
        seats = self.chain.playing()
        return {seat: [i for i in deal if deal[i] != seat] for seat in seats}

    def _deal_in_turn(self, deal: Deal) -> bool:
        strips = self._to_strip(deal)
        return self._in_turn({seat: LockChange(Action.STRIP, strips[seat]) for seat in strips})

    def _deal_together(self, deal: Deal) -> bool:
        strips = self._to_strip(deal)
        # A card needs seals only if several seats have to strip it.
        shared = {i for i in deal if len(strips.keys() - {deal[i]}) > 1}
        seals, unseals = {}, {}
        for seat, cards in strips.items():
            sealed = [i for i in cards if i in shared]
            seals[seat] = LockChange(Action.SEAL, sealed)
            if cards:
                proved = [i for i in cards if i not in shared]
                unseals[seat] = LockChange(Action.STRIP, proved, sealed)
        if not self._in_turn(seals):
            return False
        return not unseals or self.deck.play(unseals)
