"""Files that vouch for themselves: each name ends in a checksum of the content and of what it is for.

So finished work needs no index, and a file that is damaged, or is from other games, is simply not found.
"""

import re
import zlib
from collections.abc import Collection
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from balance.base.files import write_whole

_NAME = re.compile(r"(\d{4,})-(\d{7,})-[0-9a-f]{8}\.(?:parquet|json|npz)")

Place = tuple[int, int]  # a scenario's number and a chunk's; or a tuning's or training's, and a step's


class ChecksummedFiles:
    """The files of one folder."""

    def __init__(self, folder: Path, suffix: str = ".parquet") -> None:
        self.folder, self._suffix = folder, suffix

    @cached_property
    def _paths(self) -> dict[Place, Path]:
        return dict(self._listing())

    def _listing(self) -> list[tuple[Place, Path]]:
        found = ((_NAME.fullmatch(path.name), path) for path in self.folder.glob("*"))
        return [((int(match[1]), int(match[2])), path) for match, path in found if match]

    def _named(self, place: Place, purpose: str, content: bytes) -> Path:
        checksum = zlib.crc32(content, zlib.crc32(f"{self.folder.name} {purpose}".encode()))
        return self.folder / f"{place[0]:04}-{place[1]:07}-{checksum:08x}{self._suffix}"

    def write(self, place: Place, purpose: str, content: bytes) -> None:
        if place in self._paths:
            self._paths.pop(place).unlink(missing_ok=True)
        path = self._named(place, purpose, content)
        write_whole(path, content)
        self._paths[place] = path

    def read(self, place: Place, purpose: str) -> bytes | None:
        with suppress(KeyError, OSError):
            content = self._paths[place].read_bytes()
            if self._named(place, purpose, content) == self._paths[place]:
                return content
        return None

    def find(self, place: Place) -> Path | None:
        """The file at that place, whole or not."""
        return self._paths.get(place)

    def keep_only(self, places: Collection[Place]) -> None:
        for place, path in self._listing():
            if place not in places or path != self._paths.get(place):
                path.unlink()
        with suppress(OSError):  # unless something is left in it
            self.folder.rmdir()
