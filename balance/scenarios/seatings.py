"""The seating orders in which strategies meet, so that no seat or neighbour favours one."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import combinations, combinations_with_replacement, permutations

from balance_reports.evidence.contest import Contest
from balance_reports.evidence.matches import are_judged_apart, orders_against, places_in
from balance_sim.core.errors import require
from balance_strategies.roster import Strategy

Order = tuple[int, ...]  # An order holds the index of an entrant for each seat.

_EVERY_ORDER_UP_TO = 400
_MAX_ORDERS = 2600


def match_orders(entrants: int, contest: Contest, players: int) -> list[Order]:
    """The orders of a tournament. Partners who always sit together play the same strategy."""
    if are_judged_apart(contest, players):
        found = (orders_against(entrant, entrants, contest, players) for entrant in range(entrants))
        return list(dict.fromkeys(order for orders in found for order, _ in orders))
    places = places_in(contest, players)
    return [_by_seat(order, places) for order in seating_orders(entrants, len(places))]


def lone_orders_in(contest: Contest, players: int) -> list[Order]:
    """The orders that give entrant 0 each seat or each side in turn, or all the seats of a co-op."""
    places = places_in(contest, players)
    return [_by_seat(order, places) for order in lone_orders(len(places))]


def _by_seat(order: Order, places: Sequence[Sequence[int]]) -> Order:
    entrants = {seat: entrant for entrant, seats in zip(order, places, strict=True) for seat in seats}
    return tuple(entrants[seat] for seat in sorted(entrants))


def seating_orders(entrants: int, players: int) -> list[Order]:
    """Every distinct order of every lineup that seats all entrants, or as many of them as fit."""
    if entrants < players:
        extras = combinations_with_replacement(range(entrants), players - entrants)
        return [order for extra in extras for order in sorted(set(permutations([*range(entrants), *extra])))]
    if math.perm(entrants, players) <= _EVERY_ORDER_UP_TO:
        return list(permutations(range(entrants), players))
    square = williams_square(players)
    count = math.comb(entrants, players) * len(square)
    require(
        count <= _MAX_ORDERS,
        f"{entrants} strategies at {players} seats need {count:,} seating orders. Enter fewer.",
    )
    return [
        tuple(lineup[place] for place in row)
        for lineup in combinations(range(entrants), players)
        for row in square
    ]


def williams_square(size: int) -> list[Order]:
    """A Williams design: every entrant sits in every seat, and follows every other, equally often."""
    first = [(place + 1) // 2 * (1 if place % 2 else -1) % size for place in range(size)]
    rows = [tuple((entrant + shift) % size for entrant in first) for shift in range(size)]
    return rows + [row[::-1] for row in rows] if size % 2 else rows


def rotations(players: int) -> list[Order]:
    """The orders that give every entrant every seat once, which is enough if neighbours are drawn by lot."""
    return [tuple((seat + shift) % players for seat in range(players)) for shift in range(players)]


def lone_orders(players: int) -> list[Order]:
    """The orders that put entrant 0 in each seat in turn, with entrant 1 in the other seats."""
    return [tuple(int(seat != own) for seat in range(players)) for own in range(players)]


def with_unique_names(strategies: Sequence[Strategy]) -> list[Strategy]:
    """Add a number to the name of each strategy that shares its name with another."""
    names, seen = Counter(strategy.name for strategy in strategies), Counter[str]()
    entrants = []
    for strategy in strategies:
        seen[strategy.name] += 1
        entrants.append(
            strategy.named(f"{strategy.name} #{seen[strategy.name]}")
            if names[strategy.name] > 1
            else strategy
        )
    return entrants
