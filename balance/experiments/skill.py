"""Whether a study's players are better than chance. Nobody has measured that of a user's game."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from balance.experiments.matches import Match, seeds_within
from balance.scenarios.batch import Played
from balance.scenarios.scenario import Scenario
from balance.scenarios.seatings import lone_orders
from balance_reports import measure

if TYPE_CHECKING:
    from balance_reports.measure.skill import SkillEvidence

_SECONDS = 1.0  # of one core, for each match
_FEWEST_SEEDS, _MOST_SEEDS = 40, 2000


def skill_matches(scenario: Scenario, seed: int, games: int) -> list[Match]:
    """Each player alone among `random`, in no more games than the study's own. Solo, `random` is last."""
    random, orders = scenario.strategy("random"), lone_orders(scenario.players)
    players = list({each.name: each for each in scenario.seats}.values())
    seeds = min(seeds_within(_SECONDS, _MOST_SEEDS, scenario, [each, random], orders) for each in players)
    seeds = max(2, min(games // scenario.players, max(_FEWEST_SEEDS, seeds)))
    players += [random] if scenario.players == 1 else []
    return [
        Match(scenario, [each, random], orders, seed, seeds, f"skill-{number}@")
        for number, each in enumerate(players)
    ]


def skill_evidence(matches: Sequence[Match], played: Played) -> SkillEvidence:
    players = matches[0].scenario.players
    seatings = [(match.entrants[0].name, match.seatings(played)) for match in matches]
    return measure.skill.against_random(seatings, players)
