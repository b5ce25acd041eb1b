"""The other lineups of players with which a study checks its headline finding."""

from collections.abc import Mapping

from balance.scenarios.batch import GAMES_AND_SEATS, Batch
from balance.scenarios.scenario import Scenario
from balance_strategies.roster import MIXED, NOVICE

OWN = "own"  # the study's own players

Checks = dict[str, dict[str, Batch]]  # by lineup, then by scenario


def check_batches(scenarios: Mapping[str, Scenario], seed: int, games: int) -> Checks:
    """The seed must be a fresh one, since a headline is picked as the largest of many."""
    roster = next(iter(scenarios.values())).game.roster
    lineups = [OWN, *(name for name in (NOVICE, MIXED) if roster.has(name))]
    return {
        lineup: {
            name: Batch(
                f"{name}@{lineup}",
                each if lineup == OWN else each.played_by(lineup),
                seed,
                games,
                GAMES_AND_SEATS,
            )
            for name, each in scenarios.items()
        }
        for lineup in lineups
    }


def flat(checks: Checks) -> list[Batch]:
    return [batch for lineup in checks.values() for batch in lineup.values()]
