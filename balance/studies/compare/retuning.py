"""The games of `compare --retune`: each side again, with players who were tuned or trained for it."""

from __future__ import annotations

from collections.abc import Mapping

from balance.runs.matches import Match
from balance.runs.run import Run
from balance.scenarios.batch import GAMES_AND_SEATS, Batch
from balance.scenarios.reduction import Played, Reduction
from balance.scenarios.scenario import Scenario
from balance.scenarios.seatings import lone_orders_in
from balance.studies.compare.sides import level_change
from balance.studies.shared.training import Training
from balance.studies.shared.tuning import Tuning, tune_in, valid_tuning
from balance_reports.evidence.matches import known_level
from balance_reports.stats.estimates import Estimate, Sample
from balance_sim.core.errors import require
from balance_strategies.roster import EXPERT, LEARNED, Strategy

Adapting = Tuning | Training


def tunings_for(scenarios: Mapping[str, Scenario], games: int, seed: int) -> dict[str, Tuning]:
    """A tuning for each side, or none if the players have a network and so no weights."""
    for scenario in scenarios.values():
        require(
            len({seat.name for seat in scenario.seats}) == 1, "--retune needs one strategy for all seats."
        )
    if all(scenario.seats[0].kernel in (LEARNED, EXPERT) for scenario in scenarios.values()):
        return {}
    return {
        name: valid_tuning(scenario, scenario.seats[0], games, seed, [])
        for name, scenario in scenarios.items()
    }


def trainings_for(scenarios: Mapping[str, Scenario], tuning_games: int, seed: int) -> dict[str, Adapting]:
    """A training for each side, of the players' own network or else of `learned`.

    Each takes about as long as a tuning. Players that the study trains are adapted to each side as it is.
    """
    first = next(iter(scenarios.values()))
    if not (
        first.game.roster.has(LEARNED) or all(scenario.seats[0].network for scenario in scenarios.values())
    ):
        return {}
    games = max(1, round(tuning_games / first.costs.training_factor))
    return {
        name: Training(
            scenario,
            scenario.seats[0] if scenario.seats[0].network else scenario.strategy(LEARNED),
            games,
            seed,
        )
        for name, scenario in scenarios.items()
    }


def adapted_in(run: Run, work: Adapting) -> Strategy:
    return tune_in(run, work)[-1] if isinstance(work, Tuning) else work.result_in(run)


def games_after(work: Adapting, games: int) -> int:
    """How many games the adapted players play, where the study's own play `games`."""
    slower = work.scenario.seated([work.start]).seconds_per_game / work.scenario.seconds_per_game
    return max(2, int(games / max(1, slower)))


class RetunedSide:
    """One scenario played by its tuned players, and by a lone tuned player among the frozen ones."""

    def __init__(self, name: str, work: Adapting, tuned: Strategy, seed: int, games: int, seeds: int) -> None:
        label = "retuned" if isinstance(work, Tuning) else "retrained"
        scenario, tuned = work.scenario, tuned.named(label)
        self.adapted = Batch(f"{name}@{label}", scenario.seated([tuned]), seed, games, GAMES_AND_SEATS)
        self._lone = Match(
            scenario,
            [tuned, work.start],
            lone_orders_in(scenario.contest, scenario.players),
            seed,
            seeds,
            f"{name}@",
        )

    def lone_change(self, baseline: RetunedSide) -> Reduction[Sample] | None:
        """How a lone tuned player's wins differ from those at the baseline.

        That is a gain from adapting only where there are rivals, and the rules cannot move an equal share.
        """
        scenarios = (self.adapted.scenario, baseline.adapted.scenario)
        is_known = all(side.players > 1 and known_level(side.contest, side.players) for side in scenarios)
        return self._lone.change_from(baseline._lone) if is_known else None

    def adapting_gains(self, baseline: RetunedSide, played: Played) -> Estimate | None:
        if not (change := self.lone_change(baseline)):
            return None
        level = level_change(self.adapted.scenario, baseline.adapted.scenario)
        return played[change].mean("share_change").shifted(-level, "share_change")
