"""A run's folder: what was asked for, what was played, and what came of it."""

from __future__ import annotations

import json
import math
import os
import shutil
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from balance.base.files import remove_partial_files, write_whole
from balance.base.flags import command_line
from balance.base.known_code import INPUTS, MANIFEST
from balance.runs.migrations import RUN_FORMAT, format5, upgrade_evidence
from balance.runs.store.checksummed import ChecksummedFiles, Place
from balance.runs.store.locations import LOCK, find_run, numbered_folder
from balance.runs.store.manifest import (
    BEFORE_EXTENSION,
    GameDescription,
    Kind,
    Manifest,
    StoredScenario,
    Timing,
    read_manifest,
)
from balance.scenarios.batch import Batch, Chunk
from balance.scenarios.game_spec import GameSpec, Part
from balance.scenarios.registry import game_of, registered_game
from balance.scenarios.scenario import Scenario, ScenarioRecord
from balance_reports.evidence.rows import StoredRows
from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_sim.core.errors import InputError, require, shortened, unknown, warn
from balance_sim.packs.loading import shipped_pack
from balance_sim.packs.writing import table_file
from balance_strategies.network.files import NETWORK_SUFFIX, digest_of
from balance_strategies.roster import Strategy

EVIDENCE, SENSITIVITY, SKILL, STALLING = "evidence.json", "doubt.json", "skill.json", "stalled.json"
DESCRIPTION = "game.json"
NETWORKS, GAME_COPY = "networks", f"{INPUTS}/game"


class DamageError(InputError):
    """Part of a finished run is missing or damaged, and can be played again."""


class MissingNetworkError(InputError):
    """It cannot be made again, since training does not give the same bits on every processor."""


class RunFolder:
    """A folder to read, or to fill. One that is resumed is filled again from its first scenario on."""

    def __init__(self, path: Path, manifest: Manifest) -> None:
        self.path, self.manifest = path, manifest
        self.generations = ChecksummedFiles(path / "tuning", ".json")
        self.stages = ChecksummedFiles(path / "stages", NETWORK_SUFFIX)  # of a training, like the next
        self.checkpoints = ChecksummedFiles(path / "checkpoints", NETWORK_SUFFIX)
        self.sums = ChecksummedFiles(path / "sums", ".gz")  # Each file has the evidence of one task.
        self._places: dict[str, int] = {}  # of the scenarios in the manifest, by name
        self._tables: dict[str, ChecksummedFiles] = {}
        self._scenarios: dict[str, Scenario] = {}  # which are slow to read
        self._first: Scenario | None = None  # of those that this process has added
        self._differences: dict[str, list[str]] = {}  # from it, of each of them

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
        """This run; or if an extension of it was stopped, the run as it was before."""
        if self.is_finished:
            return self
        require(
            (self.path / BEFORE_EXTENSION / MANIFEST).is_file(),
            f"{self.path} is not finished. To go on: {self.resume_command}",
        )
        warn(f"{self.path} is read as it was before it was extended. To finish that: {self.resume_command}")
        return RunFolder._stored(self.path, read_manifest(self.path / BEFORE_EXTENSION))

    def keep_as_finished(self) -> None:
        for name in (*self.manifest.evidence, MANIFEST):
            if (
                name in (EVIDENCE, SENSITIVITY, SKILL, STALLING, DESCRIPTION, MANIFEST)
                and (self.path / name).is_file()
            ):
                self.write(f"{BEFORE_EXTENSION}/{name}", (self.path / name).read_bytes(), durable=True)

    def restarted(self, version: str, build: str) -> RunFolder:
        """A new run beside this one, with the same request and files, in which nothing is played yet."""
        path = self.path.resolve()
        try:
            path = numbered_folder(path.parent, path.name)
            if (self.path / INPUTS).is_dir():
                shutil.copytree(self.path / INPUTS, path / INPUTS)
        except OSError as error:
            raise InputError(f"Cannot write a new run to {path.parent}: {error.strerror or error}.") from None
        manifest = self.manifest.with_only([]).replace(
            format=RUN_FORMAT,
            version=version,
            build=build,
            started=datetime.now().astimezone().isoformat(),
            request=self.manifest.request.model_copy(update={"digests": _digests_of_inputs(path)}),
            sources=self.manifest.sources[:1],
            evidence={},
            games=None,
            timing=None,
        )
        folder = RunFolder(
            path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path, manifest
        )
        folder.save()
        return folder

    def require_same_inputs(self) -> None:
        digests = self.manifest.request.digests
        found = _digests_of_inputs(self.path)
        for place in sorted({*digests, *found}):
            require(
                digests.get(place) == found.get(place) or Path(place).name.startswith((".", "~")),
                f"The files of {self.path} are no longer those that it was played with: {shortened(place)} "
                f"has changed.\nPut it back as it was, or play the run afresh: {self.manifest.command}",
            )

    def _damaged(self, what: str) -> DamageError:
        return DamageError(f"{what} is missing or damaged. To play it again: {self.resume_command}")

    def save(self) -> None:
        # Not indented, which takes five times as long, and a search saves hundreds of packs at every step.
        content = json.dumps(self.manifest.model_dump(), allow_nan=False)
        write_whole(self.path / MANIFEST, content.encode(), durable=True)

    def write(self, name: str, content: bytes, *, durable: bool = False) -> None:
        """A name may come from a stored run, which anyone may have made."""
        require(
            self._holds_path(self.path / name), f"{self.path} names a file outside itself: {shortened(name)}."
        )
        write_whole(self.path / name, content, durable=durable)

    def _holds_path(self, path: Path) -> bool:
        return Path(os.path.realpath(path)).is_relative_to(self.path.resolve())

    def require_no_links(self) -> None:
        """Through a link, what is written or removed in the run would be so outside it."""
        for path in (each for each in self.path.rglob("*") if each.is_symlink()):
            require(
                self._holds_path(path),
                f"{path} is a link out of the run, so nothing was written. Remove it, or put a copy there.",
            )

    def abandon(self) -> None:
        """Give back a folder in which nothing was played."""
        if {each.name for each in self.path.iterdir()} <= {MANIFEST, INPUTS, NETWORKS, LOCK}:
            (self.path / MANIFEST).unlink()
            for copies in (INPUTS, NETWORKS):
                shutil.rmtree(self.path / copies, ignore_errors=True)

    # What a report is built from.

    @cached_property
    def description(self) -> GameDescription | None:
        """What a report needs of a user's game, so that it need not execute the game."""
        if not self.manifest.source:
            return None
        if DESCRIPTION in self.manifest.evidence:
            return self.evidence(GameDescription, DESCRIPTION)
        scenarios = {name: self.scenario(name) for name in self._places}
        return GameDescription(**format5.describe_game(self.manifest.source.file, scenarios))

    @property
    def info(self) -> ScenarioInfo:
        """It describes the first scenario, which is what the study was asked about."""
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
        if self.manifest.source and self._first:
            differences = {name: self._differences[name] for name in self._places}
            description = GameDescription.of(self.manifest.source.file, self._first, differences)
            self.keep_evidence(description, DESCRIPTION)
            self.keep_game_files()

    def keep_game_files(self) -> None:
        """A user's game as `--game` reads it, for the commands that play it again."""
        if (source := self.manifest.source) and "game" in self.manifest.request.keywords:
            schema = self.game.rules.schema
            self.write(f"{GAME_COPY}/{source.file}", source.code.encode())
            for table, rows in shipped_pack(schema).tables.items():
                self.write(f"{GAME_COPY}/{table}.csv", table_file(rows, schema.tables[table]))

    def keep_evidence(self, evidence: BaseModel, name: str = EVIDENCE) -> None:
        content = evidence.model_dump_json().encode()
        self.write(name, content, durable=True)
        self.manifest = self.manifest.replace(evidence=self.manifest.evidence | {name: digest_of(content)})

    def evidence(self, kind: type[Kind], name: str = EVIDENCE) -> Kind:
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
        raise self._damaged(str(self.path / name))

    # Networks, each in a file named after its hash.

    def keep_network(self, strategy: Strategy) -> None:
        if strategy.network and self._whole_network(strategy.network) is None:
            self.write(f"{NETWORKS}/{strategy.network}{NETWORK_SUFFIX}", strategy.network_file, durable=True)

    def _whole_network(self, digest: str) -> bytes | None:
        with suppress(OSError):
            content = (self.path / NETWORKS / f"{digest}{NETWORK_SUFFIX}").read_bytes()
            if digest_of(content) == digest:
                return content
        return None

    def network(self, digest: str) -> bytes:
        """The run's copy; or if that is lost, the shipped one, while it is the same."""
        content = self._whole_network(digest) or self.game.roster.network
        if digest_of(content) != digest:
            raise MissingNetworkError(
                f"{self.path / NETWORKS / digest}{NETWORK_SUFFIX}, a network that this run played by, "
                f"is missing or damaged. Put it back, or play the run afresh: {self.manifest.command}"
            )
        return content

    # Scenarios.

    def add(self, batch: Batch, tables: Sequence[str], checksum: str) -> None:
        for seat in batch.scenario.seats:
            self.keep_network(seat)
        self._note_differences(batch.name, batch.scenario)
        record = batch.scenario.record()
        tried = (*batch.on_trial, batch.trials_a_game) if batch.trials_a_game > 1 else batch.on_trial
        key = digest_of(f"{self.manifest.build} {record.text()} {batch.seed} {tried} {checksum}".encode())
        played = {"seed": batch.seed, "games": 0, "chunk_games": 1, "tables": tables, "key": key}
        played["trials_a_game"] = batch.trials_a_game
        self._put(batch.name, record, **played, checked_games=batch.checked_games, check=checksum)

    def _note_differences(self, name: str, scenario: Scenario) -> None:
        if scenario.game.source:
            self._first = self._first or scenario
            self._differences[name] = scenario.differences_from(self._first)

    def adopt(self, name: str, other: RunFolder) -> None:
        """Record another run's first scenario here, so that its games replay from this folder too."""
        stored = other.stored()
        for seat in other.scenario().seats:
            self.keep_network(seat)
        self._note_differences(name, other.scenario())
        played = stored.model_dump(include={"seed", "games", "chunk_games", "key", "checked_games", "check"})
        self._put(name, other.manifest.record_of(stored), **played)

    def _put(self, name: str, record: ScenarioRecord, **played: Any) -> None:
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

    def stored(self, name: str | None = None) -> StoredScenario:
        """What the run records of a scenario; the first, unless one is named."""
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
            scenario = Scenario.from_record(self.manifest.record_of(stored), self.network)
            for seat in scenario.seats:
                scenario.game.roster.validate(seat)
            return scenario
        except MissingNetworkError:
            raise
        except InputError as error:
            raise InputError(
                f"{self.path / MANIFEST} is damaged, or is from a later version: {error}"
            ) from None

    # Rows.

    def _files(self, table: str) -> ChecksummedFiles:
        if table not in self._tables:
            self._tables[table] = ChecksummedFiles(self.path / table)
        return self._tables[table]

    def _address(self, name: str, index: int, first_game: int, games: int) -> tuple[Place, str]:
        return (self._places[name], index), f"{self.stored(name).key} {first_game} {games}"

    def _address_of(self, chunk: Chunk) -> tuple[Place, str]:
        return self._address(chunk.batch.name, chunk.index, chunk.first_game, chunk.games)

    def write_chunk(self, chunk: Chunk, tables: Mapping[str, bytes]) -> None:
        address = self._address_of(chunk)
        for table, content in tables.items():
            self._files(table).write(*address, content)

    def holds(self, chunk: Chunk) -> bool:
        address = self._address_of(chunk)
        return all(self._files(table).read(*address) for table in self.stored(chunk.batch.name).tables)

    def rows(self, name: str | None = None, *, fresh: bool = False, games: range | None = None) -> StoredRows:
        """Each file is verified first, unless it is `fresh`: written or verified by this very run.

        With `games`, it has only the files that hold those, to scan.
        """
        stored = self.stored(name)
        require(
            bool(stored.tables),
            f"{self.path} kept no rows. Run it again with --keep-rows, and without --no-rows.",
        )
        return self._rows(stored, stored.games, stored.chunk_games, fresh=fresh, only=games)

    def _rows(
        self, stored: StoredScenario, games: int, size: int, *, fresh: bool, only: range | None = None
    ) -> StoredRows:
        files: dict[str, list[Path]] = {table: [] for table in stored.tables}
        for before in range((only[0] - 1) // size * size, only[-1], size) if only else range(0, games, size):
            last = min(games, before + size)
            place, purpose = self._address(stored.name, before // size, before + 1, last - before)
            for table, paths in files.items():
                is_whole = fresh or self._files(table).read(place, purpose)
                path = self._files(table).find(place)
                if not (path and is_whole):
                    raise self._damaged(
                        f"In {self.path / table}, the file of games {before + 1:,} to {last:,}"
                    )
                paths.append(path)
        return StoredRows(files, games, size)

    def game_rows(self, name: str | None = None) -> StoredRows:
        rows = self.rows(name)
        require(
            "games" in rows.files, f"{self.path} has rows of trials, and not of whole games. Use simulate."
        )
        return rows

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
            self._files(folder.name).keep_only(wanted[folder.name])
        for work in (self.generations, self.stages, self.checkpoints):
            work.keep_only(())
        self.sums.keep_only(self.sums.places)


def _digests_of_inputs(run: Path) -> dict[str, str]:
    copies = (path for path in (run / INPUTS).glob("[0-9]*/[!.~]*") if path.is_file())
    return {path.relative_to(run).as_posix(): digest_of(path.read_bytes()) for path in copies}
