"""Self-verifying files: each name ends in a checksum of the content and of what it is for.

So finished work needs no index, and a file that is damaged, or is from other games, is simply not found.
"""

import re
import zlib
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from balance.base.files import write_atomically

_NAME = re.compile(r"(\d{4,})-(\d{7,})-[0-9a-f]{8}\.(?:parquet|json|npz|gz)")

# A place is a scenario's number and a chunk's, or the number of a tuning or a training and that of its step.
Place = tuple[int, int]


class ChecksummedFiles:
    """The files of one folder. A `purpose` is any text that says what a file's content was made from."""

    def __init__(self, folder: Path, suffix: str = ".parquet") -> None:
        self.folder, self._suffix = folder, suffix

    @cached_property
    def _paths(self) -> defaultdict[Place, list[Path]]:
        """A place has several files while a run is extended. The one in use comes last."""
        paths = defaultdict(list)
        for path in sorted(self.folder.glob("*")):
            if match := _NAME.fullmatch(path.name):
                paths[int(match[1]), int(match[2])].append(path)
        return paths

    @property
    def places(self) -> set[Place]:
        return {place for place, paths in self._paths.items() if paths}

    def _use(self, place: Place, path: Path) -> None:
        self._paths[place] = [*(other for other in self._paths[place] if other != path), path]

    def _named(self, place: Place, purpose: str, content: bytes) -> Path:
        checksum = zlib.crc32(content, zlib.crc32(f"{self.folder.name} {purpose}".encode()))
        return self.folder / f"{place[0]:04}-{place[1]:07}-{checksum:08x}{self._suffix}"

    def write(self, place: Place, purpose: str, content: bytes) -> None:
        path = self._named(place, purpose, content)
        write_atomically(path, content)
        self._use(place, path)

    def read(self, place: Place, purpose: str) -> bytes | None:
        for path in self._paths[place]:
            with suppress(OSError):
                content = path.read_bytes()
                if self._named(place, purpose, content) == path:
                    self._use(place, path)
                    return content
        return None

    def verified_path(self, place: Place, purpose: str) -> Path | None:
        return self._paths[place][-1] if self.read(place, purpose) else None

    def keep_only(self, places: Collection[Place]) -> None:
        for place, paths in self._paths.items():
            while len(paths) > (place in places):
                paths.pop(0).unlink(missing_ok=True)
        with suppress(OSError):  # The folder stays if anything is left in it.
            self.folder.rmdir()
