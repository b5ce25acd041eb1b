"""Finds the checkup with which a new one is compared, and keeps its readings in the new one's folder."""

from contextlib import suppress
from pathlib import Path

from pydantic import TypeAdapter

from balance.base.values import user_path
from balance.runs.store.folder import RunFolder
from balance.runs.store.locations import past_runs
from balance.scenarios.scenario import Scenario
from balance_reports.studies.checkup.evidence import Readings
from balance_sim.core.errors import InputError, require

READINGS = "readings.json"  # A checkup keeps its own readings under this name.
NONE = "none"
_STUDY, _KEPT = "checkup", "earlier.json"


def earlier_readings(since: str, scenario: Scenario, out: str) -> Readings | None:
    """The readings of the run `since`, or else of the game's last checkup, here or beside `out`."""
    if since.casefold() == NONE:
        return None
    if since:
        return _readings_in(since, scenario)
    roots = [Path(), *([user_path(out, "--out").parent] if out else [])]
    runs = (
        run
        for root in roots
        for run in past_runs(root)
        if (run.study, run.game) == (_STUDY, scenario.game.name)
    )
    for run in sorted(runs, key=lambda run: run.started, reverse=True):
        with suppress(InputError):  # It is unfinished, damaged, or of another player count.
            return _readings_in(run.folder, scenario)
    return None


def _readings_in(run: str | Path, scenario: Scenario) -> Readings:
    folder = RunFolder.open(run).finished()
    manifest, title = folder.manifest, scenario.game.rules.title
    require(manifest.study == _STUDY, f"--since needs a checkup, and {run} is a run of {manifest.study}.")
    require(
        manifest.game == scenario.game.name,
        f"--since: {run} is a checkup of {manifest.game}, not of {title}.",
    )
    readings = folder.evidence(Readings, READINGS)
    require(
        readings.players == scenario.players,
        f"--since: {run} is a checkup for {readings.players} players, not for {scenario.players}.",
    )
    return readings


def keep_earlier(folder: RunFolder, earlier: Readings | None) -> None:
    """Keep what the run is compared with, so that a resumed run finds the same wherever it is."""
    folder.write(_KEPT, earlier.model_dump_json().encode() if earlier else b"null", durable=True)


def kept_earlier(folder: RunFolder) -> Readings | None:
    with suppress(OSError, ValueError):
        return TypeAdapter(Readings | None).validate_json((folder.path / _KEPT).read_bytes())
    return None
