"""Keeps the trained players of users' games: in the run that played by them, and in the user's cache.

Each has a record, which is named after what it was trained for, beside the file of its networks.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import Field, ValidationError

from balance.base.files import write_atomically
from balance.runs.store.networks import NETWORKS, kept_network, network_path
from balance_reports.evidence.checks import PlayersCheck
from balance_sim.compiler.cache import cache_root
from balance_sim.packs.model import Model
from balance_strategies.network.files import NETWORK_SUFFIX, digest_of
from balance_strategies.roster import DIGEST

_ANY_DIGEST = "[0-9a-f]" * 16
_MAX_CACHED = 100  # Each takes a megabyte or two.
_MIN_FAMILIAR = 0.8  # Players adapt to a game of which they know this share of the lines, and of the cards.


class Features(Model):
    """What players were trained for, in parts, so as to tell an edited game from another of the same name."""

    lines: list[str]  # These are the hashes of the lines of the rules.
    pieces: list[str]
    values: list[str]  # These are the hashes of the rows, the settings and the options.

    def known_in(self, other: "Features") -> list[float]:
        """For each kind of part, the share of these that the other has too."""
        pairs = ((set(parts), getattr(other, kind)) for kind, parts in self)
        return [len(mine.intersection(theirs)) / len(mine) if mine else 1.0 for mine, theirs in pairs]


@dataclass(frozen=True)
class Players:
    network_file: bytes
    check: PlayersCheck | None = None  # This says how good they are.


class _Record(Model):
    network: str = Field(pattern=DIGEST)
    check: PlayersCheck | None
    family: str = ""
    features: Features | None = None


class PlayerStore:
    def __init__(self, root: Path) -> None:
        self._root = root

    @property
    def is_empty(self) -> bool:
        return not self._files(".json")

    def read(self, key: str) -> Players | None:
        """The players with that key, unless they are missing or damaged."""
        record = _record(self._path(key))
        return self._players(record) if record else None

    def write(self, key: str, players: Players, family: str = "", features: Features | None = None) -> None:
        digest = digest_of(players.network_file)
        if not kept_network(self._root, digest):
            write_atomically(network_path(self._root, digest), players.network_file, durable=True)
        record = _Record(network=digest, check=players.check, family=family, features=features)
        write_atomically(self._path(key), record.model_dump_json().encode(), durable=True)

    def _path(self, key: str) -> Path:
        return self._root / NETWORKS / f"{key}.json"

    def _files(self, suffix: str) -> list[Path]:
        return sorted((self._root / NETWORKS).glob(_ANY_DIGEST + suffix))

    def _players(self, record: _Record) -> Players | None:
        content = kept_network(self._root, record.network)
        return Players(content, record.check) if content else None


class PlayerCache(PlayerStore):
    """The players that were used last. Whatever cannot be read or written is only trained again."""

    def read(self, key: str) -> Players | None:
        if players := super().read(key):
            with suppress(OSError):
                self._path(key).touch()
        return players

    def write(self, key: str, players: Players, family: str = "", features: Features | None = None) -> None:
        with suppress(OSError):
            super().write(key, players, family, features)
            self._prune()

    def nearest(self, family: str, features: Features) -> Players | None:
        """The players of the family who were trained for the most similar game, if any is similar enough."""
        found = [
            (features.known_in(record.features), record)
            for record in self._records()
            if record.family == family and record.features
        ]
        for (lines, pieces, _), record in sorted(found, key=lambda pair: -sum(pair[0])):
            if min(lines, pieces) >= _MIN_FAMILIAR and (players := self._players(record)):
                return players
        return None

    def _records(self) -> Iterator[_Record]:
        return filter(None, map(_record, self._files(".json")))

    def _prune(self) -> None:
        stale = sorted(self._files(".json"), key=lambda path: -path.stat().st_mtime)[_MAX_CACHED:]
        for path in stale:
            path.unlink()
        if stale:
            used = {record.network for record in self._records()}
            for path in self._files(NETWORK_SUFFIX):
                if path.stem not in used:
                    path.unlink()


def user_cache() -> PlayerCache | None:
    with suppress(RuntimeError):  # The user may have no home folder.
        return PlayerCache(cache_root() / "players")
    return None


def _record(path: Path) -> _Record | None:
    with suppress(OSError, ValidationError):
        return _Record.model_validate_json(path.read_bytes())
    return None
