"""Plays edits in a few whole games first, so that no search goes on in a game that they have broken."""

from collections.abc import Collection
from dataclasses import dataclass, field

from balance.scenarios.batch import GAMES_AND_SEATS, Batch
from balance.scenarios.reduction import Reduction
from balance.scenarios.scenario import Scenario
from balance.scenarios.variables import Steps, Variable, changes_for
from balance.studies.shared.appraisal import Runner
from balance_reports.evidence.disruption import Disruption, disruption_in, game_lengths
from balance_reports.evidence.sums import Sums
from balance_sim.core.errors import GameStoppedError, InputError

_MIN_GAMES, _MAX_GAMES, _PART = 30, 500, 0.1


@dataclass
class Screen:
    scenario: Scenario
    size: int  # This is the study's number of games.
    goals: Collection[str] = ()  # These are the goals' names.
    _unedited: Sums | None = None
    _found: dict[frozenset[tuple[Variable, int]], Disruption | None] = field(default_factory=dict)

    def batch(self, name: str, scenario: Scenario, seed: int) -> Batch:
        games = max(_MIN_GAMES, min(_MAX_GAMES, int(self.size * _PART)))
        return Batch(f"{name}@screen", scenario, seed, games, GAMES_AND_SEATS)

    def planned(self, proposals: int) -> list[Batch]:
        return [self.batch("", self.scenario, 0)] * (1 + proposals)

    def split(self, run: Runner, steps: Steps) -> tuple[dict[Variable, int], dict[Variable, Disruption]]:
        """The steps that leave the game playable together, and what each of the others does to it."""
        if not (steps and self._disruption(run, steps)):
            return dict(steps), {}
        kept: dict[Variable, int] = {}
        disrupting: dict[Variable, Disruption] = {}
        for variable, step in steps.items():
            if found := self._disruption(run, {**kept, variable: step}):
                disrupting[variable] = found
            else:
                kept[variable] = step
        return kept, disrupting

    def _disruption(self, run: Runner, steps: Steps) -> Disruption | None:
        key = frozenset(steps.items())
        if key not in self._found:
            self._found[key] = self._play(run, steps)
        return self._found[key]

    def _play(self, run: Runner, steps: Steps) -> Disruption | None:
        seed = run.fresh_seed("screen")
        if self._unedited is None:
            self._unedited = run.reduce(Reduction(game_lengths, self.batch("unedited", self.scenario, seed)))
        try:
            edited = self.scenario.replace(changes=changes_for(steps))
        except InputError:  # The pack may take a step only together with one that was left out.
            return "stopped"
        try:
            lengths = run.reduce(
                Reduction(game_lengths, self.batch(f"edits-{len(self._found) + 1}", edited, seed))
            )
        except GameStoppedError:
            return "stopped"
        return disruption_in(lengths, self._unedited, self.goals)
