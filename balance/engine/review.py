"""Has a network go through a game that was played, and value the moves that were open at each choice."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from balance.engine.games import NO_TRACE, Engine, OnCompile
from balance.scenarios.scenario import Scenario
from balance_strategies.network.records import MAX_LOGGED
from balance_strategies.network.valuing import UNTRIED
from balance_strategies.roster import LEARNED, Strategy


@dataclass(frozen=True)
class Choice:
    seat: int  # from 0
    value: float | None  # of the move made; None if another is sure to be as good, so that it was not valued
    best: dict[int, float]  # the values of the best moves, the very best first


def reviewer_of(scenario: Scenario) -> Strategy | None:
    """A network that played in it, which may know its pack best; or else the shipped one."""
    own = next((seat.network_file for seat in scenario.seats if seat.network), None)
    roster = scenario.game.roster
    if own:
        return roster.for_self_play().with_network(own)
    return scenario.strategy(LEARNED) if roster.has(LEARNED) else None


def review(
    scenario: Scenario, seed: int, number: int, moves: Sequence[int], on_compile: OnCompile
) -> dict[int, Choice]:
    """By the move's place, from 0, without those that were forced. Empty if there is no network."""
    reviewer = reviewer_of(scenario)
    if reviewer is None or len(moves) > MAX_LOGGED:
        return {}
    engine = Engine(scenario.seated([reviewer]), on_compile)
    scratch = engine.scratch()
    noted = scratch.workspace["thinking"]["review"]
    noted["is_on"], reviewed = True, noted["moves"][: len(moves)]
    reviewed["made"] = moves
    engine.run(seed, number, 1, NO_TRACE, scratch)
    return {
        int(place): Choice(
            int(each["seat"]),
            None if each["value"] == UNTRIED else float(each["value"]),
            dict(zip(each["best"][: each["ranked"]].tolist(), each["values"].tolist(), strict=False)),
        )
        for place in np.flatnonzero(reviewed["ranked"])
        for each in [reviewed[place]]
    }
