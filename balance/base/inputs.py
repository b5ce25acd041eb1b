"""What a study reads besides its options. A run keeps copies, so it can be resumed when they change."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from balance.base.options import user_path
from balance_sim.packs.model import PackSchema
from balance_sim.packs.sources import files_of_pack
from balance_strategies.user_modules import modules_beside

INPUTS = "inputs"  # the run's folder of copies

StyleWeights = Mapping[str, Mapping[str, float]]  # by style: the weights in which it differs from `balanced`


@dataclass
class Inputs:
    """Notes each of the user's files as it is read; or in a resumed run, gives the run's copy of it."""

    resumed: Path | None = None  # the run's folder
    places: dict[str, str] = field(default_factory=dict)  # for each path as given, its place in the run
    originals: dict[str, Path] = field(default_factory=dict)  # of the files to copy, by their places
    styles: StyleWeights = field(default_factory=dict)  # the built-in ones, as they were when the run began
    network: bytes | None = None  # likewise; None for the shipped one, and empty if there was none
    game: Any = None  # the `GameSource` of a user's game, which is read only once
    notices: list[str] = field(default_factory=list)  # of what was supplied and is not used, so far

    def file(self, given: str | Path) -> Path:
        """The path at which to read a file that the user named."""
        return self._located(given, _file_and_modules)

    def pack_folder(self, schema: PackSchema, given: str | Path) -> Path:
        """The path at which to read a pack that the user named."""
        return self._located(given, lambda path: files_of_pack(schema, path))

    def _located(self, given: str | Path, files_at: Callable[[Path], Iterable[Path]]) -> Path:
        path, key = user_path(given, "A file that you named"), Path(given).as_posix()
        if self.resumed:
            return self.resumed / self.places[key] if key in self.places else path
        if key not in self.places:
            place = f"{INPUTS}/{len(self.places) + 1}"
            for file in files_at(path):
                self.originals[f"{place}/{file.name}"] = file
                self.places[key] = f"{place}/{file.name}" if file == path else place
        return path


def _file_and_modules(path: Path) -> list[Path]:
    if not path.is_file():
        return []
    return [*(modules_beside(path) if path.suffix.lower() == ".py" else ()), path]
