"""A file that a user saved: on the disk, or in a zip."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path, PurePosixPath

from balance_sim.core.errors import InputError, require

MEGABYTE = 1_000_000
MAX_BYTES = 50 * MEGABYTE  # The limit applies to a file both packed and unpacked.
MAX_MEMBERS = 2000  # A zip may hold this many files.
ZIP_MARK = b"PK\x03\x04"
OLD_OFFICE_MARK = b"\xd0\xcf\x11\xe0"
_MEMBER_MARK = b"PK\x01\x02"  # This begins each entry of a zip's index.
_ENCRYPTED = 1  # This flag bit marks an encrypted member.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, NotImplementedError, ValueError)


@dataclass(frozen=True)
class SavedFile:
    path: Path
    member: str = ""  # If the path is a zip, this names the file within it.

    def __str__(self) -> str:
        return f"{self.path}/{self.member}" if self.member else str(self.path)

    @property
    def name(self) -> str:
        return self.parts[-1] if self.parts else self.path.name

    @property
    def parts(self) -> tuple[str, ...]:
        """The file's folders and name within the zip.

        Some Windows programs separate them with backslashes.
        """
        return PurePosixPath(self.member.replace("\\", "/").lstrip("/")).parts

    @property
    def modified(self) -> float:
        with suppress(OSError, ValueError):
            if not self.member:
                return self.path.stat().st_mtime
            with opened_zip(str(self.path), SavedFile(self.path).content()) as archive:
                return datetime(*archive.getinfo(self.member).date_time).timestamp()
        return 0

    def content(self) -> bytes:
        try:
            _require_small(str(self.path), self.path.stat().st_size)
            with self.path.open("rb") as file:
                content = file.read(MAX_BYTES + 1)  # A device or a pipe states no size.
        except OSError as error:
            raise InputError(f"Cannot read {self.path}: {error.strerror}.") from None
        _require_small(str(self.path), len(content))
        if not self.member:
            return content
        with opened_zip(str(self.path), content) as archive:
            return unpacked(archive, archive.getinfo(self.member))


def _require_small(name: str, size: int) -> None:
    require(size <= MAX_BYTES, f"{name} is over {MAX_BYTES // MEGABYTE} MB, far too large to be right.")


@contextmanager
def opened_zip(name: str, content: bytes) -> Iterator[zipfile.ZipFile]:
    """A zip that is safe to unpack whole. Damage that shows while it is read becomes a plain error."""
    require(content.count(_MEMBER_MARK) <= MAX_MEMBERS, f"{name} holds over {MAX_MEMBERS:,} files.")
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = archive.infolist()
            require(
                sum(member.file_size for member in members) <= MAX_BYTES,
                f"{name} unpacks to over {MAX_BYTES // MEGABYTE} MB, far too much to be right.",
            )
            require(
                not any(member.flag_bits & _ENCRYPTED for member in members),
                f"{name} has a password. Save it without one.",
            )
            require(
                all(member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members),
                f"{name} is packed by an unusual method. Unpack it, or zip it again in the usual way.",
            )
            yield archive
    except InputError:
        raise
    except _DAMAGE:
        raise InputError(f"{name} is damaged and cannot be opened. Save or download it again.") from None


def unpacked(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """Read a member of a zip, but no more than the size that the index states, whatever the member really
    holds.
    """
    with archive.open(member) as file:
        return file.read(member.file_size + 1)


def files_in_zip(path: Path) -> list[SavedFile]:
    with opened_zip(str(path), SavedFile(path).content()) as archive:
        return [
            SavedFile(path, name) for name in archive.namelist() if name and not name.endswith(("/", "\\"))
        ]
