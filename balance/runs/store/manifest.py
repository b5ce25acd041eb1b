"""`run.json`: what a run was asked for, and each scenario that it played."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Self, TypeVar

from pydantic import BaseModel, Field, NonNegativeInt, PositiveInt, ValidationError, model_validator

from balance.base.known_code import INPUTS, MANIFEST
from balance.runs.migrations import RUN_FORMAT, upgrade_manifest
from balance.scenarios.game_spec import GameSource
from balance.scenarios.scenario import ScenarioRecord
from balance_sim.core.errors import InputError, require, shortened
from balance_sim.packs.model import Model
from balance_strategies.roster import Strategy

# While a finished run is extended, this folder holds its manifest and its evidence.
BEFORE_EXTENSION = "finished"

TableName = Annotated[str, Field(pattern=r"^\w+$")]  # A table's name is also its folder's.
PlaceOfCopy = Annotated[str, Field(pattern=rf"^{INPUTS}/\d+(/[^/\\]*[^/\\.][^/\\]*)?$")]

ModelT = TypeVar("ModelT", bound=BaseModel)


class StoredRequest(Model):
    """How to call the study again."""

    arguments: list[str]
    keywords: dict[str, Any]
    inputs: dict[str, PlaceOfCopy]  # The key is the name that the options give the file.
    digests: dict[str, str]  # These are the hashes of the copies, by their places.
    notices: list[str]  # These name what was supplied and not used as it stood.


class StoredScenario(Model):
    name: str
    seed: NonNegativeInt
    games: NonNegativeInt  # This many have been played.
    chunk_games: PositiveInt
    trials_a_game: PositiveInt = 1
    tables: tuple[TableName, ...] = ()  # The run keeps the rows of these tables.
    key: str  # This hash of what is played goes into each chunk's checksum.
    checked_games: PositiveInt
    check: str  # This is the checksum of the moves and scores of the first `checked_games`.
    game: str
    rules_version: int
    pack_hash: str
    players: PositiveInt
    options: dict[str, Any]
    # These are indexes into the manifest's list.
    strategies: Annotated[list[NonNegativeInt], Field(min_length=1)]
    pack: NonNegativeInt  # This is an index into the manifest's packs.
    source: NonNegativeInt | None = None  # A user's game has an index into the manifest's sources.


class Timing(Model):
    play_seconds: float
    games_played: NonNegativeInt
    threads: PositiveInt


class Manifest(Model):
    format: int = RUN_FORMAT
    version: str  # This is the product's version.
    build: str  # Only the same build may add games to the run.
    started: str  # The time is in ISO 8601.
    name: str  # The user gave the name and the note.
    note: str
    study: str
    game: str
    seed: NonNegativeInt
    command: str
    request: StoredRequest
    packs: list[dict[str, Any]]  # Each pack is stored once, since scenarios share them.
    strategies: list[Strategy]
    sources: list[GameSource]  # The first is the run's own game.
    scenarios: list[StoredScenario]
    evidence: dict[str, str] = Field(default_factory=dict)  # These are the files' hashes, by name.
    games: NonNegativeInt | None = None  # Only a finished run has its total and its timing.
    timing: Timing | None = None

    @model_validator(mode="after")
    def _check_references(self) -> Self:
        for scenario in self.scenarios:
            if scenario.pack >= len(self.packs) or max(scenario.strategies) >= len(self.strategies):
                raise ValueError(
                    f"the scenario '{scenario.name}' names a pack or a strategy that is not there"
                )
            if scenario.source is not None and scenario.source >= len(self.sources):
                raise ValueError(f"the scenario '{scenario.name}' names a game's file that is not there")
        if self.timing and (self.games is None or not self.scenarios):
            raise ValueError("it says that the run is finished, and lists no games")
        return self

    @property
    def source(self) -> GameSource | None:
        return self.sources[0] if self.sources else None

    def record_of(self, stored: StoredScenario) -> ScenarioRecord:
        return ScenarioRecord(
            game=stored.game,
            rules_version=stored.rules_version,
            pack_hash=stored.pack_hash,
            players=stored.players,
            options=stored.options,
            strategies=[self.strategies[place] for place in stored.strategies],
            pack=self.packs[stored.pack],
            source=None if stored.source is None else self.sources[stored.source],
        )

    def replace(self, **changes: Any) -> "Manifest":
        return self.model_copy(update=changes)

    def with_scenario(self, place: int, record: ScenarioRecord, **played: Any) -> "Manifest":
        """Return a copy with a scenario at that place in the list, instead of any that was there."""
        packs, strategies, sources = list(self.packs), list(self.strategies), list(self.sources)
        places = {
            "pack": _place_in(packs, record.pack),
            "strategies": [_place_in(strategies, strategy) for strategy in record.strategies],
            "source": record.source and _place_in(sources, record.source),
        }
        stored = StoredScenario.model_validate(played | dict(record) | places)
        scenarios = [*self.scenarios[:place], stored, *self.scenarios[place + 1 :]]
        return self.replace(packs=packs, strategies=strategies, sources=sources, scenarios=scenarios)

    def with_only(self, scenarios: Sequence[StoredScenario]) -> "Manifest":
        """Return a copy with these scenarios, and no pack or strategy that they do not use."""
        packs = list(dict.fromkeys(scenario.pack for scenario in scenarios))
        strategies = list(dict.fromkeys(place for scenario in scenarios for place in scenario.strategies))
        renumbered = [
            scenario.model_copy(
                update={
                    "pack": packs.index(scenario.pack),
                    "strategies": list(map(strategies.index, scenario.strategies)),
                }
            )
            for scenario in scenarios
        ]
        return self.replace(
            packs=[self.packs[place] for place in packs],
            strategies=[self.strategies[place] for place in strategies],
            scenarios=renumbered,
        )


def _place_in(shared: list[Any], part: Any) -> int:
    if part not in shared:
        shared.append(part)
    return shared.index(part)


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    try:
        content = json.loads(path.read_bytes())
        if is_readable := content["format"] in range(1, RUN_FORMAT + 1):
            content = upgrade_manifest(content)
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError(f"{path} is damaged and cannot be read.") from None
    require(
        is_readable,
        f"{folder} is in run format {shortened(str(content['format']))}; "
        f"this version reads formats up to {RUN_FORMAT}.",
    )
    return parsed(Manifest, content, path)


def parsed(kind: type[ModelT], content: Any, path: Path) -> ModelT:
    """The content of one of a run's files as its model, or a plain error."""
    try:
        return kind.model_validate(content)
    except ValidationError as error:
        first = error.errors()[0]
        place = shortened(".".join(map(str, first["loc"])))
        problem = f"its '{place}' is not as it should be"
        if first["type"] == "missing":
            problem = f"it has no '{place}'"
        elif not place and first["type"] == "value_error":
            problem = shortened(str(first["ctx"]["error"]), 200)
        raise InputError(f"{path} is damaged: {problem}.") from None
