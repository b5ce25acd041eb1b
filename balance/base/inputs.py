"""The user's files that a study reads. The run keeps copies, so it can be resumed when they have changed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from functools import wraps
from inspect import signature
from pathlib import Path
from typing import TYPE_CHECKING, ParamSpec, TypeVar

from balance_sim.packs.loading import files_of_pack
from balance_sim.packs.model import PackSchema

if TYPE_CHECKING:
    from balance.store.folder import RunFolder

Options = ParamSpec("Options")
Found = TypeVar("Found")

INPUTS = "inputs"


@dataclass
class Call:
    """One call of a study."""

    resumed: "RunFolder | None" = None
    keywords: Sequence[str] = ()  # the study's own
    copies: dict[str, str] = field(default_factory=dict)  # for each path as given, its place in the run
    files: dict[str, Path] = field(default_factory=dict)  # for each file in those places, the original


_call: ContextVar[Call | None] = ContextVar("call", default=None)


def this_call() -> Call:
    return _call.get() or Call()


@contextmanager
def calling(call: Call) -> Iterator[None]:
    token = _call.set(call)
    try:
        yield
    finally:
        _call.reset(token)


def resumable(study: Callable[Options, Found]) -> Callable[Options, Found]:
    """Notes the files that a study reads. It must play the same games whenever its options are the same."""

    @wraps(study)
    def noted(*arguments: Options.args, **keywords: Options.kwargs) -> Found:
        with calling(replace(this_call(), keywords=list(signature(study).parameters))):
            return study(*arguments, **keywords)

    return noted


def user_file(given: str | Path) -> Path:
    """Where to read it."""
    return _located(given, lambda path: [path] * path.is_file())


def pack_folder(schema: PackSchema, given: str | Path) -> Path:
    return _located(given, lambda path: files_of_pack(schema, path).values())


def _located(given: str | Path, files_at: Callable[[Path], Iterable[Path]]) -> Path:
    call, key, path = this_call(), Path(given).as_posix(), Path(given).expanduser()
    if call.resumed:
        copy = call.resumed.record["request"][INPUTS].get(key)
        return call.resumed.path / copy if copy else path
    if key not in call.copies:
        place = f"{INPUTS}/{len(call.copies) + 1}"
        for file in files_at(path):
            call.files[f"{place}/{file.name}"] = file
            call.copies[key] = f"{place}/{file.name}" if file == path else place
    return path
