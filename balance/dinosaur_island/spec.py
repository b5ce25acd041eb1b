"""The `GameSpec` of Dinosaur Island: its rules, strategies, costs, and what `fairness` may change."""

import numpy as np
from numpy.typing import NDArray

from balance.scenarios.game_spec import Amounts, Costs, GameSpec, Groups, Handicap, HouseRule, extras_up_to
from balance_reports.dinosaur_island.figures import MEASURES
from balance_reports.dinosaur_island.game import REPORT
from balance_sim.dinosaur_island.pack.schema import LENGTHS
from balance_sim.dinosaur_island.pack.validation import SOLO, objective_choice
from balance_sim.dinosaur_island.rules.vocabulary import MAX_AMOUNT
from balance_sim.dinosaur_island.ruleset import RULESET
from balance_sim.ruleset import Setup
from balance_strategies.dinosaur_island.roster import ROSTER

_STEPS = (2, 4, 7, 12, 30)  # Each later seat gets this many more dollars.
_MAX_LESS, _MAX_EXTRA, _ODD_ONE = 15, 60, 10
_MAX_POINTS, _MAX_POINTS_IF_UNEQUAL = 15, 40


def _steps(setup: Setup, groups: Groups) -> list[Amounts]:
    """The first extras to try.

    Even steps come first. Extra for all later seats, or for the last alone, then tells the seats apart.
    """
    later = setup.players - 1
    even = [tuple(seat * min(step, _MAX_EXTRA // later) for seat in range(later + 1)) for step in _STEPS]
    for_first = [(extra, *[0] * later) for extra in _STEPS[-2:] if any(groups)]
    return list(dict.fromkeys([*even, (0, *[_ODD_ONE] * later), (*[0] * later, _ODD_ONE), *for_first]))


def _money_extras(setup: Setup, groups: Groups) -> NDArray[np.int64]:
    first = setup.pack.settings.start_money[0]
    most = min(_MAX_EXTRA, MAX_AMOUNT - first)
    if any(groups):  # With unequal players, seat 1 may be the one who needs help.
        return np.array(extras_up_to(setup.players, most))
    grid = np.meshgrid([0], *[range(-min(first, _MAX_LESS), most + 1)] * (setup.players - 1))
    return np.stack([axis.ravel() for axis in grid], axis=1)


MONEY = Handicap(
    lever="money",
    key="start_money",
    noun="start money",
    form="${}",
    searched=f"Among like players seat 1 keeps its money, and a later seat may get from ${_MAX_LESS} less "
    f"to ${_MAX_EXTRA} more.",
    amounts=lambda setup: setup.pack.settings.by_seat("start_money", setup.players),
    first_tries=_steps,
    candidates=_money_extras,
    typical_amount=5,
    max_amount=MAX_AMOUNT,
    gift=4,
)

POINTS = Handicap(
    lever="points",
    key="final_points",
    noun="bonus at final scoring",
    form="{} VP",
    searched=f"A seat may get up to {_MAX_POINTS} VP, or {_MAX_POINTS_IF_UNEQUAL} among unequal players.",
    amounts=lambda setup: setup.pack.settings.by_seat("final_points", setup.players),
    candidates=lambda setup, groups: np.array(
        extras_up_to(setup.players, _MAX_POINTS_IF_UNEQUAL if any(groups) else _MAX_POINTS)
    ),
    typical_amount=3,
    max_amount=MAX_AMOUNT,
)


def _room_for_dna(setup: Setup) -> int:
    settings = setup.pack.settings
    return max(0, int(min(settings.start_basic_storage) - settings.start_basic_dna[0]))


DNA = Handicap(
    lever="dna",
    key="start_basic_dna",
    noun="starting DNA of each basic kind",
    form="{}",
    searched="A seat may get as much as its storage holds.",
    amounts=lambda setup: setup.pack.settings.by_seat("start_basic_dna", setup.players),
    candidates=lambda setup, _: np.array(extras_up_to(setup.players, _room_for_dna(setup))),
)

_ORDERS = {
    ("turn_order=rotate",): "After each round the first player goes last, whatever the scores.",
    ("research_order=snake",): "Research goes in snake order: every other lap runs backwards.",
    ("market_order=snake",): "The market goes in snake order: its second lap runs backwards.",
    ("market_order=reverse",): "The market goes in reverse turn order.",
    ("market_order=reverse", "order_rounds=1"): "In round 1, the market goes in reverse turn order.",
    ("research_order=reverse", "order_rounds=1"): "In round 1, research goes in reverse turn order.",
}


def house_rules(setup: Setup) -> list[HouseRule]:
    def recipes_from(seat: int) -> tuple[str]:
        return (f"start_recipe=[{','.join(['none'] * seat + ['herbivore'] * (setup.players - seat))}]",)

    free = {
        recipes_from(1): "Every seat but the first starts with a herbivore recipe from the stack.",
        recipes_from(setup.players - 1): "The last seat starts with a herbivore recipe from the stack.",
    }
    return [
        *(HouseRule("recipe", changes, text) for changes, text in free.items()),
        *(HouseRule("order", changes, text) for changes, text in _ORDERS.items()),
        HouseRule("face_up", ("face_up_recipes=2",), "Two recipes of each class lie face up."),
    ]


_SECONDS_PER_SEAT = {"short": 40e-6, "medium": 55e-6, "long": 76e-6, SOLO: 100e-6}


def _seconds_per_game(setup: Setup) -> float:
    return setup.players * _SECONDS_PER_SEAT[objective_choice(setup)[0]]


def _default_variables(goal: str, setup: Setup) -> list[str]:
    length = objective_choice(setup)[0]
    return [f"objectives.{length}.threshold"] if goal == "rounds" and length != SOLO else []


SPEC = GameSpec(
    RULESET,
    ROSTER,
    Costs(
        chunk_games=2_500,
        bytes_per_seat={"games": 13, "seats": 56, "rounds": 17, "claims": 5},
        decisions_per_seat=90,
        tuning_games=1_400_000,
        seconds_per_game=_seconds_per_game,
    ),
    variants={"objectives": LENGTHS},
    handicaps=(MONEY, POINTS, DNA),
    house_rules=house_rules,
    default_variables=_default_variables,
    piece_kinds={"lab_board": "lab_upgrade"},
    has_round_limit=True,
    measures=MEASURES,
    report=REPORT,
)
