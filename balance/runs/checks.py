"""What a run checks beside its study's question: its players, and games that stall."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from balance.runs.matches import Match, seeds_within
from balance.scenarios.batch import Batch, Played
from balance.scenarios.scenario import Scenario
from balance.scenarios.seatings import lone_orders
from balance_reports.evidence.checks import (
    SkillEvidence,
    StallingEvidence,
    against_random,
    is_often,
    stalled_games,
)
from balance_reports.stats.estimates import Sample

# Whether a study's players are better than chance. Nobody has measured that of a user's game.


_SECONDS = 1.0  # of one core, for each match
_MIN_SEEDS, _MAX_SEEDS = 40, 2000


def skill_matches(scenario: Scenario, seed: int, games: int) -> list[Match]:
    """Each player alone among `random`, in no more games than the study's own. Solo, `random` is last."""
    random, orders = scenario.strategy("random"), lone_orders(scenario.players)
    players = list({seat.name: seat for seat in scenario.seats}.values())
    seeds = min(seeds_within(_SECONDS, _MAX_SEEDS, scenario, [player, random], orders) for player in players)
    seeds = max(2, min(games // scenario.players, max(_MIN_SEEDS, seeds)))
    players += [random] if scenario.players == 1 else []
    return [
        Match(scenario, [player, random], orders, seed, seeds, f"skill-{number}@")
        for number, player in enumerate(players)
    ]


def skill_evidence(matches: Sequence[Match], played: Played) -> SkillEvidence:
    players = matches[0].scenario.players
    seatings = [(match.entrants[0].name, match.seatings(played)) for match in matches]
    return against_random(seatings, players)


# Counts the games that a limit cut short, in all that a study played.


_MAX_GAMES = 500


def whole_games(main: Batch) -> list[Batch]:
    """Rows of trials do not say how a game ended, so some of the same games are played plainly."""
    if not main.on_trial or not main.scenario.game.has_round_limit:
        return []
    return [
        replace(
            main,
            name="endings",
            games=min(main.games, _MAX_GAMES),
            tables=("games",),
            on_trial=(),
            trials_a_game=1,
        )
    ]


def stalling_evidence(played: Played, summed: Mapping[str, Sample]) -> StallingEvidence:
    """The first is what the study was asked about. `summed` has the stalled games of batches without rows."""
    found = dict(summed) | {
        batch.name: stalled_games(rows, batch.scenario.game.measures)
        for batch, rows in played.items()
        if "games" in rows.files
    }
    first = next(iter(found), None)
    return StallingEvidence(
        scenarios={name: each for name, each in found.items() if name == first or is_often(each)}
    )
