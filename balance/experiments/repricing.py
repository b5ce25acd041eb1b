"""For `components`: plays the prices that should mend the pieces, and drops those that do harm."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from balance.experiments.appraisal import Stage, appraisal_in, planned_trials, trial_batch, trials_in
from balance.experiments.readings import Readings
from balance.experiments.screening import Screen
from balance.scenarios.batch import GAMES_AND_SEATS, Batch
from balance.scenarios.scenario import Scenario
from balance.scenarios.variables import Steps, Variable, changes_for
from balance_reports import measure
from balance_sim.errors import GameStoppedError

if TYPE_CHECKING:
    from balance_reports.measure.appraisal import Appraisal
    from balance_reports.measure.goals import Confirmed
    from balance_reports.measure.rebalance import Harm

_TRIALS, _WHOLE_GAMES = 0.3, 0.03  # Both are parts of the study's size.
_MIN_WHOLE_GAMES = 30


@dataclass(frozen=True)
class Repriced:
    """The evidence is of the prices that were not dropped, all at once."""

    dropped: dict[Variable, Harm]
    cards: Appraisal | None = None
    whole_games: Confirmed | None = None


@dataclass(frozen=True)
class Repricing:
    scenario: Scenario
    size: int

    @property
    def planned(self) -> list[Batch]:
        once = [planned_trials(self.scenario, self.size * _TRIALS), self._whole_games("", self.scenario, 0)]
        return [*once, *once, *Screen(self.scenario, self.size).planned(1)]

    def _whole_games(self, name: str, scenario: Scenario, seed: int) -> Batch:
        games = max(_MIN_WHOLE_GAMES, int(self.size * _WHOLE_GAMES))
        return Batch(name, scenario, seed, games, GAMES_AND_SEATS)

    def run(self, run: Stage, steps: Steps, before: Appraisal) -> Repriced:
        """Whenever a price is dropped, the rest are played again on fresh seeds."""
        screen, dropped = Screen(self.scenario, self.size), dict[Variable, "Harm"]()
        while True:
            left = {price: step for price, step in steps.items() if step and price not in dropped}
            kept, disrupting = screen.split(run, left)
            dropped.update(disrupting)
            if not kept:
                return Repriced(dropped)
            name = f"repriced-{len(dropped)}" if dropped else "repriced"
            try:
                cards, whole_games = self._play(run, name, kept, before.tolerance)
            except GameStoppedError:
                return Repriced(dropped | dict.fromkeys(kept, "stopped"))
            harms = {price: harm for price in kept if (harm := cards.harm_to(price.pieces[0], before))}
            if not harms:
                return Repriced(dropped, cards, whole_games)
            dropped.update(harms)

    def _play(self, run: Stage, name: str, steps: Steps, tolerance: float) -> tuple[Appraisal, Confirmed]:
        """Half the trials are of the pieces that changed."""
        edited, trials = self.scenario.but(changes=changes_for(steps)), self.size * _TRIALS
        changed = [piece for price in steps for piece in price.pieces]
        every = trial_batch(name, edited, run.fresh_seed(name), trials)
        own = trial_batch(f"{name}-only", edited, run.fresh_seed(f"{name} only"), trials, changed)
        seed = run.fresh_seed(f"{name} whole games")
        sides = {"found": (f"after@{name}", edited), "usual": (f"before@{name}", self.scenario)}
        whole = Readings({side: self._whole_games(*named, seed) for side, named in sides.items()}, ())
        played = run.play([every, own, *whole.batches.values()])
        cards = appraisal_in(played, every, tolerance).with_trials(trials_in(played, own))
        return cards, measure.goals.Confirmed(**whole.of(played))
