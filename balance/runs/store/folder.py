"""A run's folder: what was asked for, what was played, and what came of it."""

from __future__ import annotations

import json
import math
import os
import shutil
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from balance.base.files import remove_partial_files, write_atomically
from balance.base.flags import command_line
from balance.base.known_code import INPUTS, MANIFEST
from balance.runs.migrations import format5, upgrade_evidence
from balance.runs.store.checksummed import ChecksummedFiles, Place
from balance.runs.store.description import DESCRIPTION, GameDescription
from balance.runs.store.locations import LOCK, find_run
from balance.runs.store.manifest import (
    BEFORE_EXTENSION,
    Manifest,
    ModelT,
    StoredScenario,
    Timing,
    read_manifest,
)
from balance.runs.store.networks import (
    NETWORKS,
    MissingNetworkError,
    keep_network,
    kept_network,
    network_path,
)
from balance.scenarios.batch import Batch
from balance.scenarios.game_spec import GameSpec, Part
from balance.scenarios.registry import game_of, registered_game
from balance.scenarios.scenario import Scenario, ScenarioRecord
from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_sim.core.errors import InputError, require, shortened, unknown, warn
from balance_strategies.network.files import NETWORK_SUFFIX, digest_of

EVIDENCE, SENSITIVITY, SKILL, STALLING = "evidence.json", "doubt.json", "skill.json", "stalled.json"


class DamageError(InputError):
    """Part of a finished run is missing or damaged, and can be played again."""


class RunFolder:
    """A folder to read, or to fill. One that is resumed is filled again from its first scenario on."""

    def __init__(self, path: Path, manifest: Manifest) -> None:
        self.path, self.manifest = path, manifest
        self.generations = ChecksummedFiles(path / "tuning", ".json")
        self.checkpoints = ChecksummedFiles(path / "checkpoints", NETWORK_SUFFIX)
        self.sums = ChecksummedFiles(path / "sums", ".gz")  # Each file has the evidence of one task.
        self._places: dict[str, int] = {}  # These are the scenarios' indexes in the manifest, by name.
        self._tables: dict[str, ChecksummedFiles] = {}
        self._scenarios: dict[str, Scenario] = {}  # These are cached, since a scenario is slow to read.
        self._added: dict[str, Scenario] = {}  # These are kept to describe a user's game at the end.

    @staticmethod
    def open(run: str | Path) -> RunFolder:
        path = find_run(run)
        return RunFolder._stored(path, read_manifest(path))

    @staticmethod
    def _stored(path: Path, manifest: Manifest) -> RunFolder:
        folder = RunFolder(path, manifest)
        for place, stored in enumerate(folder.manifest.scenarios):
            folder._places.setdefault(stored.name, place)
        return folder

    @property
    def game(self) -> GameSpec:
        return game_of(self.manifest.source) if self.manifest.source else registered_game(self.manifest.game)

    @property
    def name(self) -> str:
        return self.manifest.name or self.path.resolve().name

    @property
    def shown_path(self) -> Path:
        """The run as a report's commands name it. A report is sent on, so it has no path from the root."""
        path = self.path.resolve()
        return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else Path(path.name)

    @property
    def resume_command(self) -> str:
        return command_line("resume", self.path.as_posix())

    @property
    def is_finished(self) -> bool:
        return self.manifest.timing is not None

    def finished(self) -> RunFolder:
        """Return this run, or the run as it was before, if an extension of it was stopped."""
        if self.is_finished:
            return self
        require(
            (self.path / BEFORE_EXTENSION / MANIFEST).is_file(),
            f"{self.path} is not finished. To go on: {self.resume_command}",
        )
        warn(f"{self.path} is read as it was before it was extended. To finish that: {self.resume_command}")
        return RunFolder._stored(self.path, read_manifest(self.path / BEFORE_EXTENSION))

    def keep_as_finished(self) -> None:
        """Copy what a report needs, so that the run can still be read if its extension is stopped."""
        for name in (*self.manifest.evidence, MANIFEST):
            if (
                name in (EVIDENCE, SENSITIVITY, SKILL, STALLING, DESCRIPTION, MANIFEST)
                and (self.path / name).is_file()
            ):
                self.write(f"{BEFORE_EXTENSION}/{name}", (self.path / name).read_bytes(), durable=True)

    def damaged(self, what: str) -> DamageError:
        return DamageError(f"{what} is missing or damaged. To play it again: {self.resume_command}")

    def save(self) -> None:
        # Indenting would take five times as long, and a search saves hundreds of packs at every step.
        content = json.dumps(self.manifest.model_dump(), allow_nan=False)
        write_atomically(self.path / MANIFEST, content.encode(), durable=True)

    def write(self, name: str, content: bytes, *, durable: bool = False) -> None:
        """Write a file within the run. Its name is checked, since it may come from anyone's stored run."""
        require(
            self._holds_path(self.path / name), f"{self.path} names a file outside itself: {shortened(name)}."
        )
        write_atomically(self.path / name, content, durable=durable)

    def _holds_path(self, path: Path) -> bool:
        return Path(os.path.realpath(path)).is_relative_to(self.path.resolve())

    def require_no_links(self) -> None:
        """Refuse a link out of the run, which would let a command write or remove files elsewhere."""
        for path in filter(Path.is_symlink, self.path.rglob("*")):
            require(
                self._holds_path(path),
                f"{path} is a link out of the run, so nothing was written. Remove it, or put a copy there.",
            )

    def abandon(self) -> None:
        """Empty the folder again if nothing was played in it."""
        if {path.name for path in self.path.iterdir()} <= {MANIFEST, INPUTS, NETWORKS, LOCK}:
            (self.path / MANIFEST).unlink()
            for copies in (INPUTS, NETWORKS):
                shutil.rmtree(self.path / copies, ignore_errors=True)

    @cached_property
    def description(self) -> GameDescription | None:
        """What a report needs of a user's game, so that it need not execute the game."""
        if not self.manifest.source:
            return None
        if DESCRIPTION in self.manifest.evidence:
            return self.evidence(GameDescription, DESCRIPTION)
        # A run from before format 6 has no description, so its game is executed for one.
        scenarios = {name: self.scenario(name) for name in self._places}
        described = GameDescription.of(self.manifest.source.file, scenarios)
        return described.model_copy(update={"figures": format5.averaged_figures(described.figures)})

    @property
    def info(self) -> ScenarioInfo:
        """The description of the first scenario, which is what the study was asked about."""
        return self.description.info if self.description else self.scenario().info()

    @property
    def has_ranges(self) -> bool:
        return self.description.has_ranges if self.description else Part.RANGES in self.game.parts

    def differences(self, name: str) -> list[str]:
        """How a scenario differs from the first."""
        if self.description:
            return self.description.differences.get(name, [])
        return self.scenario(name).differences_from(self.scenario())

    def keep_description(self) -> None:
        if self.manifest.source:
            scenarios = {name: self._added[name] for name in self._places}
            self.keep_evidence(GameDescription.of(self.manifest.source.file, scenarios), DESCRIPTION)

    def keep_evidence(self, evidence: BaseModel, name: str = EVIDENCE) -> None:
        content = evidence.model_dump_json().encode()
        self.write(name, content, durable=True)
        self.manifest = self.manifest.replace(evidence=self.manifest.evidence | {name: digest_of(content)})

    def evidence(self, kind: type[ModelT], name: str = EVIDENCE) -> ModelT:
        for path in (self.path / name, self.path / BEFORE_EXTENSION / name):
            with suppress(OSError, LookupError, ValueError, TypeError, AttributeError):
                content = path.read_bytes()
                if digest_of(content) != self.manifest.evidence[name]:
                    continue
                about = self.manifest.study if name == EVIDENCE else name
                stored = json.loads(content)
                return kind.model_validate(
                    upgrade_evidence(stored, about, self.manifest.format, self.manifest.game)
                )
        raise self.damaged(str(self.path / name))

    def add(self, batch: Batch, tables: Sequence[str], checksum: str) -> None:
        """Record a batch before it is played. `checksum` is that of its first games."""
        record = batch.scenario.record()
        # The checksum is part of the key, so stored games are not found once they would go otherwise.
        key = (
            self.manifest.build,
            record.text(),
            batch.seed,
            batch.on_trial,
            batch.trials_a_game,
            checksum,
        )
        self._put(
            batch.name,
            batch.scenario,
            record,
            seed=batch.seed,
            games=0,
            chunk_games=1,
            trials_a_game=batch.trials_a_game,
            tables=tables,
            key=digest_of(repr(key).encode()),
            checked_games=batch.checked_games,
            check=checksum,
        )

    def adopt(self, name: str, other: RunFolder) -> None:
        """Record another run's first scenario here, so that its games replay from this folder too."""
        stored = other.stored()
        played = stored.model_dump(include={"seed", "games", "chunk_games", "key", "checked_games", "check"})
        self._put(name, other.scenario(), other.manifest.record_of(stored), **played)

    def _put(self, name: str, scenario: Scenario, record: ScenarioRecord, **played: Any) -> None:
        for seat in scenario.seats:
            keep_network(self.path, seat)
        if self.manifest.source:
            self._added[name] = scenario
        place = self._places.setdefault(name, len(self._places))
        self.manifest = self.manifest.with_scenario(place, record, name=name, **played)

    def note_played(self, name: str, games: int, chunk_games: int) -> None:
        scenarios = list(self.manifest.scenarios)
        played = {"games": games, "chunk_games": chunk_games}
        scenarios[self._places[name]] = self.stored(name).model_copy(update=played)
        self.manifest = self.manifest.replace(scenarios=scenarios)

    def forget(self, names: Iterable[str]) -> None:
        """Take back the scenarios that were added last."""
        for name in names:
            del self._places[name]

    def place_of(self, name: str) -> int:
        return self._places[name]

    def stored(self, name: str | None = None) -> StoredScenario:
        """What the run records of the named scenario, or by default of its first."""
        if not self._places:
            raise InputError(f"{self.path} holds no games.")
        if name is not None and name not in self._places:
            raise unknown("scenario", name, self._places)
        return self.manifest.scenarios[0 if name is None else self._places[name]]

    def scenario(self, name: str | None = None) -> Scenario:
        return self.scenario_of(self.stored(name))

    def scenario_of(self, stored: StoredScenario) -> Scenario:
        key = stored.model_dump_json(exclude={"games", "chunk_games", "tables"})
        if key not in self._scenarios:
            self._scenarios[key] = self._read_scenario(stored)
        return self._scenarios[key]

    def _read_scenario(self, stored: StoredScenario) -> Scenario:
        try:
            scenario = Scenario.from_record(self.manifest.record_of(stored), self._network)
            for seat in scenario.seats:
                scenario.game.roster.validate(seat)
            return scenario
        except MissingNetworkError:
            raise
        except InputError as error:
            raise InputError(
                f"{self.path / MANIFEST} is damaged, or is from a later version: {error}"
            ) from None

    def _network(self, digest: str) -> bytes:
        """A network's file: the run's copy, or if that is lost, the shipped one if it is still the same."""
        content = kept_network(self.path, digest) or self.game.roster.network
        if digest_of(content) != digest:
            raise MissingNetworkError(
                f"{network_path(self.path, digest)}, a network that this run played by, "
                f"is missing or damaged. Put it back, or play the run afresh: {self.manifest.command}"
            )
        return content

    def table_files(self, table: str) -> ChecksummedFiles:
        if table not in self._tables:
            self._tables[table] = ChecksummedFiles(self.path / table)
        return self._tables[table]

    def finish(self, games: int, timing: Timing) -> None:
        scenarios = self.manifest.scenarios[: len(self._places)]
        self.manifest = self.manifest.with_only(scenarios).replace(games=games, timing=timing)
        self.save()
        self.tidy()

    def tidy(self) -> None:
        """Remove the work that a finished run has no more use for."""
        wanted: dict[str, set[Place]] = defaultdict(set)
        for place, stored in enumerate(self.manifest.scenarios):
            chunks = range(math.ceil(stored.games / stored.chunk_games))
            for table in stored.tables:
                wanted[table] |= {(place, index) for index in chunks}
        remove_partial_files(self.path)
        shutil.rmtree(self.path / BEFORE_EXTENSION, ignore_errors=True)
        for folder in {path.parent for path in self.path.glob("*/*.parquet")}:
            self.table_files(folder.name).keep_only(wanted[folder.name])
        for work in (self.generations, self.checkpoints):
            work.keep_only(())
        self.sums.keep_only(self.sums.places)
