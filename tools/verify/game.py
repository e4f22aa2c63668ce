"""The game `deal`: each hand is a shuffle and one deal, with recovery."""

from cards import Action, Deck, Move
from chain import Chain

# A deal maps positions in the deck to their recipients. None stands for the board.
Deal = dict[int, int | None]


class Game:
    """Follows a table from its create to its close, and notes each hand's board."""

    deck: Deck

    def __init__(self, chain: Chain) -> None:
        self.chain = chain
        self.boards: list[list[int]] = []

    def play(self) -> None:
        """Read the whole table, or raise Truncated."""
        self.chain.open()
        for _ in range(self.chain.terms.hands):
            if not self.chain.playing():
                break
            self._play_hand()
        self.chain.close()

    def _play_hand(self) -> None:
        terms = self.chain.terms
        tokens = [terms.group.token(face) for face in range(terms.deck)]
        deal_cards = self._deal_together if terms.together else self._deal_in_turn

        # A deal takes effect whole, so a seat that goes out in it still has its
        # lock on every card. All are lost, and recovery is the hand over again.
        while self.chain.playing():
            self._shuffle(tokens)
            seats = self.chain.playing()
            deal: Deal = dict(enumerate([*seats * terms.cards, *[None] * terms.board]))
            if seats and deal_cards(deal):
                board = [self.deck.cards[i] for i in deal if deal[i] is None]
                self.boards.append([tokens.index(card) for card in board])
                return

    def _shuffle(self, tokens: list[bytes]) -> None:
        """Have each seat shuffle a new deck, and start again if one goes out."""
        move = Move(Action.SHUFFLE, range(len(tokens)))
        while True:
            self.deck = Deck(self.chain, list(tokens))
            if self._in_turn(dict.fromkeys(self.chain.playing(), move)):
                return

    def _in_turn(self, moves: dict[int, Move]) -> bool:
        """Await each seat that has something to do, until a move fails."""
        return all(self.deck.play({seat: move}) for seat, move in moves.items() if move.cards)

    def _to_strip(self, deal: Deal) -> dict[int, list[int]]:
        """Return, for each seat, the cards that its lock must come off."""
        seats = self.chain.playing()
        return {seat: [i for i in deal if deal[i] != seat] for seat in seats}

    def _deal_in_turn(self, deal: Deal) -> bool:
        strips = self._to_strip(deal)
        return self._in_turn({seat: Move(Action.STRIP, strips[seat]) for seat in strips})

    def _deal_together(self, deal: Deal) -> bool:
        strips = self._to_strip(deal)
        # A card needs seals only if several seats have to strip it.
        shared = {i for i in deal if len(strips.keys() - {deal[i]}) > 1}
        seals, unseals = {}, {}
        for seat, cards in strips.items():
            sealed = [i for i in cards if i in shared]
            seals[seat] = Move(Action.SEAL, sealed)
            if cards:
                proved = [i for i in cards if i not in shared]
                unseals[seat] = Move(Action.STRIP, proved, sealed)
        if not self._in_turn(seals):
            return False
        return not unseals or self.deck.play(unseals)
