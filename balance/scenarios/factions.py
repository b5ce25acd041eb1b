"""Whether a scenario's factions can be judged, how many games that takes, and the seatings of a deal."""

import math
from collections.abc import Iterator
from dataclasses import replace

from balance.scenarios.scenario import Scenario
from balance.scenarios.seatings import rotations, williams_square
from balance_reports.evidence.factions import can_be_judged
from balance_reports.evidence.scenario_info import DealtField
from balance_sim.kit.dealing import FACTIONS, reseated

# At this many standard errors to the margin, thirty level factions are nearly always all shown to be level.
_ERRORS_PER_MARGIN = 7


def judged_fields(scenario: Scenario) -> tuple[DealtField, ...]:
    return tuple(
        field for field in scenario.dealt if can_be_judged(field, scenario.contest, scenario.players)
    )


def why_no_factions(scenario: Scenario) -> str:
    """A sentence on why there are no factions to judge, or nothing if there are some."""
    title = scenario.game.rules.title
    if not scenario.dealt:
        return f"{title} deals the seats no factions or roles."
    if judged_fields(scenario):
        return ""
    field = scenario.dealt[0]
    who = f"With {scenario.players} players" if scenario.players > 1 else "In the solo game"
    if field.ids[1:]:
        return f"{who}, the same {field.table.replace('_', ' ')} are in every game, so none can be judged."
    return f"{who}, every seat is dealt {field.names[0]}, so there is nothing to compare."


def how_to_deal(scenario: Scenario) -> str:
    """What to write so that a game has factions, if it has none and is the user's own."""
    if scenario.dealt:
        return ""
    if not scenario.game.source:
        return " Give --game the file of a game that does."
    return (
        " Add 'factions: Table[Faction]' to Settings, and 'faction: Dealt[Faction]' to the class of "
        "Players[...]. The kit then deals them before set_up, so take out any dealing of your own."
    )


def has_chosen_factions(scenario: Scenario) -> bool:
    return bool(scenario.dealt and scenario.setup.options[FACTIONS])


def dealt_by_lot(scenario: Scenario) -> Scenario:
    return with_factions(scenario, []) if has_chosen_factions(scenario) else scenario


def with_factions(scenario: Scenario, ids: list[str]) -> Scenario:
    return replace(scenario, setup=scenario.replace(factions=ids).setup)


def seatings_of(scenario: Scenario) -> list[Scenario]:
    """The scenario, and copies of it that give the same factions to other seats.

    Among rivals, luck falls mostly to a seat, so it cancels once each faction has had every seat. In a co-op
    or with dealt sides it falls to the table, and a new deal tells more than the same one again.
    """
    contest, players = scenario.contest, scenario.players
    if has_chosen_factions(scenario):
        orders = williams_square(players)
    elif contest.has_rivals(players) and not contest.has_dealt_sides:
        orders = rotations(players)
    else:
        return [scenario]
    # The first row of a Williams square is a reordering too, so its entrants are numbered by that row.
    orders = list(dict.fromkeys(tuple(map(orders[0].index, order)) for order in orders))
    return [scenario, *(with_factions(scenario, reseated(scenario.setup, order)) for order in orders[1:])]


def gap_error(scenario: Scenario, games: int) -> float:
    """Roughly the standard error of the least certain faction's gap from level, after so many games."""
    return math.sqrt(max(_variances(scenario), default=0) / games)


def games_to_tell(scenario: Scenario, margin: float) -> float:
    """About how many games show level factions to be level."""
    return (gap_error(scenario, 1) * _ERRORS_PER_MARGIN / margin) ** 2


def _variances(scenario: Scenario) -> Iterator[float]:
    """For each faction, the variance of its gap from level, times the games played."""
    contest, players = scenario.contest, scenario.players
    share = 1 / 2 if contest.sides or contest.names_winners else 1 / players
    for field in scenario.dealt:
        for name in can_be_judged(field, contest, players):
            chance = field.chances[field.ids.index(name)]
            if contest.has_rivals(players):
                yield share * (1 - share) / chance
            else:
                yield 1 / 4 / (chance * (1 - chance))
