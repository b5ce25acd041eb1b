"""One call of a study: the options that all studies share, and the run that it resumes, if any."""

from dataclasses import dataclass
from pathlib import Path

from balance.runs.store.folder import RunFolder
from balance.scenarios.options import ScenarioOptions


@dataclass(frozen=True)
class RunOptions:
    """How and where to play, for any study."""

    name: str = ""
    note: str = ""
    doubt: int | None = None
    seed: int | None = None
    threads: int | None = None
    cluster: str | None = None
    out: str | Path | None = None
    dry_run: bool = False
    png: bool = False
    open: bool = False
    quiet: bool = False


@dataclass(frozen=True)
class Request:
    study: str
    setup: ScenarioOptions
    run: RunOptions
    resumed: RunFolder | None = None
