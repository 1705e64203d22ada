"""Blackjack with an infinite deck: Sutton & Barto's Example 5.1."""

from collections import defaultdict
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from rlcourse import validation
from rlcourse.validation import Floats
from rlcourse.worlds.outcomes import Outcome
from rlcourse.worlds.world import World

CARDS = {card: (4 if card == 10 else 1) / 13 for card in range(1, 11)}  # 1 is the ace; pictures count 10
TOTALS = range(12, 22)  # below 12 a card can do no harm, so there is nothing to decide
DEALER_STICKS = 17


class Hand(NamedTuple):
    total: int = 0
    usable_ace: bool = False  # whether an ace is being counted as 11

    def plus(self, card: int) -> "Hand":
        least = self.total - 10 * self.usable_ace + card
        usable_ace = (self.usable_ace or card == 1) and least + 10 <= 21
        return Hand(least + 10 * usable_ace, usable_ace)


SITUATIONS = [(Hand(total, ace), showing) for ace, total, showing in product((False, True), TOTALS, CARDS)]
STATES = {situation: state for state, situation in enumerate(SITUATIONS)}
END = len(STATES)


class Blackjack(World):
    """The dealer draws to 17 or more. A two-card 21 counts as any other 21.

    States   the player's total (12 to 21), the dealer's card (1 to 10) and whether the player has a usable ace,
             numbered by `state`; and the end (200)
    Actions  0 sticks, 1 hits
    Rewards  1 for a win, 0 for a draw and -1 for a loss, on the last step
    Start    a fresh deal, with cards drawn until the total is at least 12
    End      on sticking, or on passing 21
    """

    def __init__(self) -> None:
        dynamics = [[_stick(*situation), _hit(*situation)] for situation in SITUATIONS]
        dealt = _draw_to(TOTALS[0], Hand())
        start = [dealt[hand] * CARDS[showing] for hand, showing in SITUATIONS]
        labels = [f"{'soft ' * hand.usable_ace}{hand.total} against {showing}" for hand, showing in SITUATIONS]
        super().__init__([*dynamics, []], [*start, 0.0], [*labels, "end"])

    def state(self, total: int, showing: int, usable_ace: bool = False) -> int:
        """The state in which the player holds `total` and the dealer shows the card `showing`."""
        situation = Hand(total, bool(usable_ace)), showing
        if situation not in STATES:
            raise ValueError(f"total must be 12 to 21 and showing 1 (an ace) to 10, not {total!r} and {showing!r}.")
        return STATES[situation]

    def stick_on(self, total: int = 20) -> Floats:
        """The policy that sticks on `total` or more, and hits below it."""
        total = validation.whole("total", total)
        return np.array([(hand.total >= total, hand.total < total) for hand, _ in SITUATIONS] + [(1, 0)], dtype=float)

    def surface(self, V: ArrayLike, usable_ace: bool = False) -> Floats:
        """V as a table, with a row for each total from 12 and a column for each dealer's card from the ace."""
        V = validation.shaped("V", validation.table("V", V, "state"), (self.n_states,))
        return V[[[self.state(total, showing, usable_ace) for showing in CARDS] for total in TOTALS]]


blackjack = Blackjack


@cache
def _draw_to(least: int, hand: Hand) -> dict[Hand, float]:
    """The chance of each hand that results from drawing until the total is at least `least`."""
    if hand.total >= least:
        return {hand: 1.0}
    chances: dict[Hand, float] = defaultdict(float)
    for card, chance in CARDS.items():
        for final, then in _draw_to(least, hand.plus(card)).items():
            chances[final] += chance * then
    return dict(chances)


def _stick(hand: Hand, showing: int) -> list[Outcome]:
    chances = dict.fromkeys((-1, 0, 1), 0.0)
    for dealer, chance in _draw_to(DEALER_STICKS, Hand().plus(showing)).items():
        chances[1 if dealer.total > 21 else int(np.sign(hand.total - dealer.total))] += chance
    return [(chance, END, reward, True) for reward, chance in chances.items()]


def _hit(hand: Hand, showing: int) -> list[Outcome]:
    hands = [(chance, hand.plus(card)) for card, chance in CARDS.items()]
    return [(p, END, -1.0, True) if new.total > 21 else (p, STATES[new, showing], 0.0, False) for p, new in hands]
