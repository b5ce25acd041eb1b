"""Whether this version still plays a stored run's games as they were played.

That is decided by the games and the rules' version, and never by which code plays them.
"""

from __future__ import annotations

from contextlib import closing
from dataclasses import dataclass

from balance.runs.engine.executor import Executor, Job
from balance.runs.engine.games import Engine, OnCompile
from balance.runs.engine.jobs import frames
from balance.runs.store.folder import RunFolder
from balance.runs.store.manifest import StoredScenario
from balance.scenarios.scenario import Scenario
from balance_reports.evidence.rows import Rows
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
    rows: Rows
    games: range

    def __call__(self, on_compile: OnCompile) -> bool:
        results = Engine(self.scenario, on_compile).play(self.stored.seed, self.games.start, len(self.games))
        played = frames(self.scenario, results, self.games.start, self.rows.files)
        return all(self.rows.agree_with(table, frame, self.games) for table, frame in played.items())


def played_otherwise(folder: RunFolder, doing: str) -> InputError:
    return InputError(
        f"This version cannot {doing}: the rules, the strategies or the stored scenario have changed since "
        f"version {folder.manifest.version} made {folder.path}."
    )


def cannot_go_on(folder: RunFolder) -> InputError:
    manifest = folder.manifest
    return InputError(
        f"{folder.path} was played by other rules or strategies (version {manifest.version}, build "
        f"{manifest.build}), so its games cannot be mixed with new ones.\n"
        f"Resume it with that version, or play it afresh: {manifest.command}"
    )


def require_same_play(folder: RunFolder, executor: Executor) -> None:
    """Refuse to add to a run unless each scenario's first games, and one whole chunk, still go the same."""
    jobs: list[Job[bool]] = [
        SameMoves(stored, folder.scenario_of(stored)) for stored in folder.manifest.scenarios
    ]
    if jobs and (rows := folder.first_chunk()):
        jobs.append(SameRows(folder.stored(), folder.scenario(), rows, range(1, rows.games + 1)))
    with closing(executor.in_order(jobs)) as done:
        if not all(same for _, same in done):
            raise cannot_go_on(folder)
