"""Lists the files where a pack may be: in a folder or a zip, or one level down."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath

from balance_sim.errors import InputError, require
from balance_sim.notices import listed, tell
from balance_sim.packs.names import TEXT_ENDINGS, WORKBOOK_ENDINGS, part_named
from balance_sim.tables.files import SavedFile, files_in_zip
from balance_sim.tables.workbooks import Sheet, read_sheets

_LEFT_BY_PROGRAMS = ("__macosx", "__pycache__", "thumbs.db", "desktop.ini")


def ending_of(file: SavedFile) -> str:
    return PurePosixPath(file.name).suffix.lower()


def files_at_pack(path: Path, parts: Collection[str]) -> tuple[list[SavedFile], list[Path]]:
    """The files at the level that holds the pack, which a download may have put lower; and the folders."""
    files, folders = listing(path)
    if _holds_part(files, parts):
        return files, folders
    lower = [*folders, *(file.path for file in files if ending_of(file) == ".zip" and not file.member)]
    holding = [each for each in lower if _holds_pack(each, parts)]
    require(
        len(holding) < 2, f"{path} holds several packs: {listed([each.name for each in holding])}. Name one."
    )
    if not holding:
        return files, folders
    tell(f"The pack is read from {holding[0]}.")
    return listing(holding[0])


def _holds_pack(path: Path, parts: Collection[str]) -> bool:
    with suppress(InputError):
        return _holds_part(listing(path)[0], parts)
    return False


def _holds_part(files: Sequence[SavedFile], parts: Collection[str]) -> bool:
    named = (file for file in files if ending_of(file) in TEXT_ENDINGS + WORKBOOK_ENDINGS)
    sheets = (sheet for file in files for sheet in readable_sheets(file))
    return any(part_named(each.name, parts) for found in (named, sheets) for each in found)


def listing(path: Path) -> tuple[list[SavedFile], list[Path]]:
    """The files and the folders at a path, whether it is a folder, a zip or one file."""
    try:
        if path.is_file():
            files = files_in_zip(path) if path.suffix.lower() == ".zip" else [SavedFile(path)]
            return [file for file in files if all(map(_is_visible, PurePosixPath(file.member).parts))], []
        paths = sorted(each for each in path.iterdir() if _is_visible(each.name))
        return [SavedFile(each) for each in paths if not each.is_dir()], list(filter(Path.is_dir, paths))
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(
            f"--pack needs a folder, a workbook or a zip, and there is none at {path}."
        ) from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def _is_visible(name: str) -> bool:
    """Not a hidden file, nor the lock that an office program keeps beside an open one."""
    return not name.startswith((".", "~")) and name.lower() not in _LEFT_BY_PROGRAMS


def readable_sheets(file: SavedFile) -> list[Sheet]:
    with suppress(InputError):
        return read_sheets(file) if ending_of(file) in WORKBOOK_ENDINGS else []
    return []
