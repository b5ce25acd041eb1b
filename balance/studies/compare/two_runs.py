"""The sides of `compare RUN_A RUN_B`, which are two finished runs."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from balance.runs.engine.fingerprint import engine_build
from balance.runs.engine.games import OnCompile
from balance.runs.publish import study_report
from balance.runs.replays import SameMoves, played_otherwise
from balance.runs.request import Request
from balance.runs.store.consent import allow_code
from balance.runs.store.folder import RunFolder
from balance.runs.store.players import PlayerStore
from balance.runs.store.rows import read_game_rows
from balance.runs.trainer import Trainer
from balance.scenarios.batch import GAMES_AND_SEATS, Batch
from balance.scenarios.changes import BASELINE
from balance.scenarios.scenario import Scenario
from balance.studies.compare.sides import Sides
from balance_reports.evidence.rows import StoredRows
from balance_reports.studies.compare.evidence import Side, SideBySideEvidence, shared_figures
from balance_sim.core.errors import require


class TwoRuns:
    def __init__(self, request: Request[Any], runs: Sequence[str | Path], *, trust: bool) -> None:
        first, second = (_opened(request, run) for run in runs)
        for folder in (first, second):
            allow_code(folder, trust=trust)
        self.folders = {BASELINE: first, f"the run {second.name}": second}
        self.paths = [folder.path.as_posix() for folder in (first, second)]
        both = " and ".join(self.paths)
        require(first.manifest.game == second.manifest.game, f"{both} are runs of different games.")
        inputs = replace(request.setup.inputs, game=first.manifest.source)
        self.game = replace(request.setup, game=first.game.name, inputs=inputs).spec()
        self.sides = Sides({name: self._first_batch(name, folder) for name, folder in self.folders.items()})
        scenarios = self.sides.scenarios.values()
        require(
            len({(*scenario.game.measures.figures, *scenario.pack.tables) for scenario in scenarios}) == 1,
            f"The games of {both} differ in their figures or tables, so cannot be compared.",
        )
        self._is_one_study = first.manifest.study == second.manifest.study
        if request.resumed and not self.needs_equal_players:
            _require_same_runs(request.resumed, [first, second])

    @property
    def _have_rows(self) -> bool:
        return all("games" in folder.stored().tables for folder in self.folders.values())

    @property
    def needs_equal_players(self) -> bool:
        """Whether the runs are of two versions of a game, and each trained players of its own.

        The later players have usually trained for longer, which would pass for an effect of the edit.
        """
        first, second = self.sides.scenarios.values()
        networks = [_trained_network(scenario) for scenario in (first, second)]
        return (
            self._have_rows
            and all(networks)
            and networks[0] != networks[1]
            and first.players == second.players
            and not replace(first, seats=second.seats).plays_like(second)
        )

    def with_equal_players(self, trainer: Trainer) -> Sides:
        """Both sides afresh on one seed, each with the first run's players once they have adapted to it."""
        first, stored = self.sides.batches[BASELINE], self.sides.scenarios
        games = min(batch.games for batch in self.sides.batches.values())
        scenarios = {
            name: replace(scenario, seats=tuple(seat.as_named() for seat in scenario.seats)).adapted()
            for name, scenario in stored.items()
        }
        network, run = _trained_network(first.scenario), PlayerStore(self.folders[BASELINE].path)
        trainer.start_from(list(scenarios.values()), network, run)
        return Sides(
            {name: Batch(name, side, first.seed, games, GAMES_AND_SEATS) for name, side in scenarios.items()}
        )

    def _first_batch(self, name: str, folder: RunFolder) -> Batch:
        scenario = folder.scenario() if folder.manifest.source else replace(folder.scenario(), game=self.game)
        return Batch(name, scenario, folder.stored().seed, folder.stored().games, GAMES_AND_SEATS)

    def rows(self, on_compile: OnCompile) -> dict[Batch, StoredRows]:
        """Each side's games, if both were kept and this version still plays them so.

        Runs of different studies have nothing else in common, so for them it is an error to lack these.
        """
        if self._is_one_study and not self._have_rows:
            return {}
        for name, folder in self.folders.items():
            is_same = SameMoves(folder.stored(), self.sides.scenarios[name])
            if folder.manifest.build != engine_build() and not is_same(on_compile):
                if self._is_one_study:
                    return {}
                raise played_otherwise(folder, "compare that run fairly")
        return {self.sides.batches[name]: read_game_rows(folder) for name, folder in self.folders.items()}

    def side_by_side(self) -> SideBySideEvidence | None:
        """What two runs of one study both measured.

        Both reports are built afresh, so a run of an earlier version has the same tables as a new one.
        """
        if not self._is_one_study:
            return None
        first, second = self.folders.values()
        reports = [study_report(folder) for folder in (first, second)]
        names = [first.name, second.name]
        if first.name == second.name:
            names = [f"{first.name} (first)", f"{second.name} (second)"]
        one, other = (
            Side(
                name=name,
                answer=report.answer.sentence,
                advice=report.advice.sentence,
                games=report.summary.get("games") or folder.manifest.games or 0,
                key_figures={figure.label: figure.value for figure in report.key_figures},
            )
            for name, folder, report in zip(names, (first, second), reports, strict=True)
        )
        tables = (
            {section.name: section.rows for section in report.sections if not section.is_pick}
            for report in reports
        )
        return SideBySideEvidence(
            study=first.manifest.study, sides=(one, other), figures=shared_figures(*tables)
        )


def _trained_network(scenario: Scenario) -> bytes:
    return next((seat.network_file for seat in scenario.seats if seat.is_trained_by_study), b"")


def _opened(request: Request[Any], run: str | Path) -> RunFolder:
    """Open one of the two runs.

    A comparison stores their names without folders, so on resuming it looks for them.
    """
    if not request.resumed:
        return RunFolder.open(run).finished()
    beside = request.resumed.path.resolve().parent / Path(run).name
    return RunFolder.open(beside if beside.is_dir() else run).finished()


def _require_same_runs(resumed: RunFolder, folders: Sequence[RunFolder]) -> None:
    for stored, folder in zip(resumed.manifest.scenarios, folders, strict=False):
        require(
            stored.key == folder.stored().key,
            f"{folder.path} is not the run that {resumed.path} compared. Compare the two runs afresh.",
        )
