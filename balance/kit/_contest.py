"""Finds what kind of contest a set-up of a user's game is, and which seats are partners."""

import ast
from collections.abc import Mapping

from balance_reports.evidence.contest import Contest, Side
from balance_sim.kit.probe import PlainStepper
from balance_sim.kit.reading.definition import Definition
from balance_sim.kit.sides import side_names
from balance_sim.ruleset import Setup

# Sides count as fixed if they are the same in this many random games, or in as many as have this many moves.
_MAX_GAMES, _ENOUGH_MOVES = 40, 4000
_MIN_GAMES = 12


def contest_of(game: Definition, setup: Setup) -> Contest:
    """A game with `side` may still be a co-op at some player counts or options, or have no partners."""
    winning, names = game.functions.winning, side_names(game, setup.pack)
    sides = _sides(game, setup, names) if winning.has_sides else ()
    has_partners = setup.players > 1 and any(side.name or len(side.seats) != 1 for side in sides)
    is_cooperative = winning.is_cooperative or (len(sides) == 1 and "has_won" in winning.functions)
    return Contest(
        is_cooperative=is_cooperative,
        sides=sides if has_partners and not is_cooperative else (),
        lowest_wins=winning.lowest_wins,
        has_score=winning.has_score,
        names_winners="has_won" in winning.functions,
        side_names=names,
    )


def _sides(game: Definition, setup: Setup, names: Mapping[int, str]) -> tuple[Side, ...]:
    deals = _deals(game, setup)
    numbers = sorted({number for deal in deals for number in deal})
    if len(deals) > 1:
        return tuple(Side(number, names.get(number, "")) for number in numbers)
    return tuple(
        Side(number, names.get(number, ""), tuple(seat for seat, own in enumerate(deal, 1) if own == number))
        for deal in deals
        for number in numbers
    )


def _deals(game: Definition, setup: Setup) -> set[tuple[int, ...]]:
    """Return each way in which some random games had the seats on sides, at their end."""
    stepper, deals, moves = PlainStepper(game, setup), set[tuple[int, ...]](), 0
    for number in range(1, (_MAX_GAMES if _reads_the_position(game) else 1) + 1):
        moves += sum(1 for _ in stepper.random_game(number))
        deals.add(tuple(map(int, stepper.result().sides[: setup.players])))
        if (len(deals) > 1 or moves >= _ENOUGH_MOVES) and number >= _MIN_GAMES:
            break
    return deals


def _reads_the_position(game: Definition) -> bool:
    position = game.script.names["side"].__code__.co_varnames[0]
    functions = game.script.calls.functions["side"]
    names = (node.id for function in functions for node in ast.walk(function) if isinstance(node, ast.Name))
    return not functions or position in names
