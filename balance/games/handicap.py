"""What a game offers for levelling its seats: amounts for each seat, such as money, and house rules."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

from balance_sim.ruleset import Setup

Amounts = tuple[int, ...]
Groups = tuple[int, ...]  # by seat: the first seat, from 0, whose player is like its own

_MOST_CANDIDATES = 200_000
_PARTS = 4  # of a step, in a rule that rises evenly


@dataclass(frozen=True)
class Handicap:
    lever: str  # for --lever
    key: str  # for --set, and in summary.json
    noun: str
    form: str  # of one amount
    searched: str  # a sentence on what is tried
    amounts: Callable[[Setup], Sequence[int]]
    # The rules that may be picked, each as what every seat gets over seat 1's present amount.
    candidates: Callable[[Setup, Groups], NDArray[np.int64]]
    # Of a game's first handicap, those to begin with. If they are all the candidates, none is guessed at.
    first_tries: Callable[[Setup, Groups], list[Amounts]] = lambda setup, groups: []
    step: int = 1  # an amount that shifts a seat's wins a good deal
    most: int = 10**9  # that a seat can have
    gift: int = 0  # how much to give a seat in order to price one unit; 0 for not at all
    traits: Callable[[Setup], Sequence[Hashable]] | None = None  # by seat: how its player differs from others

    def change(self, amounts: Sequence[int]) -> str:
        """As --set takes it."""
        return f"{self.key}=[{','.join(str(min(each, self.most)) for each in amounts)}]"

    def present_rule(self, setup: Setup) -> Amounts:
        amounts = self.amounts(setup)
        return tuple(each - amounts[0] for each in amounts)

    def amounts_under(self, setup: Setup, rule: Amounts) -> Amounts:
        return tuple(self.amounts(setup)[0] + extra for extra in rule)


@dataclass(frozen=True)
class HouseRule:
    lever: str
    changes: tuple[str, ...]  # as --set takes them
    text: str  # a sentence, as a rulebook would have it


def rising(players: int, step: float, reach: int) -> Amounts:
    """Each later seat gets a step more; or with a step below 0, each earlier one."""
    rule = tuple(min(reach, int(abs(step) * seat)) for seat in range(players))
    return rule if step > 0 else rule[::-1]


def rules_up_to(players: int, reach: int) -> list[Amounts]:
    """Every one in which some seat gets nothing; or at a large table, those that rise or fall evenly."""
    if (reach + 1) ** players <= _MOST_CANDIDATES:
        return [rule for rule in product(range(reach + 1), repeat=players) if 0 in rule]
    steps = range(-_PARTS * reach, _PARTS * reach + 1)
    return list(dict.fromkeys(rising(players, step / _PARTS, reach) for step in steps))
