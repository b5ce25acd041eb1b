"""Whether this version still plays a stored run's games as they were played.

That is decided by the games and the rules' version, and never by which code plays them.
"""

from __future__ import annotations

from dataclasses import dataclass

from balance.runs.engine.games import Engine, OnCompile
from balance.runs.engine.jobs import frames
from balance.runs.store.folder import RunFolder
from balance.runs.store.manifest import StoredScenario
from balance.scenarios.scenario import Scenario
from balance_reports.evidence.rows import StoredRows
from balance_sim.core.errors import InputError


@dataclass(frozen=True)
class SameMoves:
    """The job of playing a scenario's first games again, and comparing their checksum."""

    stored: StoredScenario
    scenario: Scenario

    def __call__(self, on_compile: OnCompile) -> bool:
        if self.stored.rules_version != self.scenario.game.rules.version:
            return False
        engine = Engine(self.scenario, on_compile)
        return engine.checksum(self.stored.seed, self.stored.checked_games) == self.stored.check


@dataclass(frozen=True)
class SameRows:
    """The job of playing some stored games again, and comparing their rows.

    A change to a rare card, or to what a row counts, may leave the first games' moves alone.
    """

    stored: StoredScenario
    scenario: Scenario
    rows: StoredRows
    games: range

    def __call__(self, on_compile: OnCompile) -> bool:
        results = Engine(self.scenario, on_compile).play(self.stored.seed, self.games.start, len(self.games))
        played = frames(self.scenario, results, self.games.start, self.rows.files)
        return all(self.rows.agree_with(table, frame, self.games) for table, frame in played.items())


def played_otherwise(folder: RunFolder, doing: str) -> InputError:
    return InputError(
        f"This version cannot {doing}: the rules, the strategies or the stored scenario have changed since "
        f"version {folder.manifest.version} made {folder.path}. The pages that it stored, under "
        "'replays', still tell their games."
    )
