"""The commands that a report advises. Each has the whole set-up of the run that it goes on from."""

from typing import Any

from balance.base.flags import command_line
from balance.runs.store.commands import setup_flags
from balance.runs.store.folder import RunFolder
from balance.scenarios.changes import parse_changes
from balance.studies.catalogue import STUDIES
from balance_sim.packs.tables.values import normalize


def next_command(folder: RunFolder, study: str, *arguments: str, **changes: Any) -> str:
    """Another study of the run's set-up, with `changes` in place of the options of the same names."""
    target = STUDIES[study]
    taken = {flag.keyword for flag in target.command_flags()}
    not_taken = (flag.keyword for flag in STUDIES[folder.manifest.study].own if flag.keyword not in taken)
    return command_line(study, *arguments, **setup_flags(folder, *not_taken, *target.without) | changes)


def changed_flags(folder: RunFolder, place: int) -> dict[str, Any] | None:
    """The options that make a comparison's baseline into the change at that place, or None if none can."""
    flags = setup_flags(folder)
    if "with_" not in flags:  # It compares two runs, whose options it does not keep.
        return None
    changed: dict[str, Any] = {"set": list(flags["set"])}
    for part in parse_changes(flags["with_"])[place].parts:
        key = normalize(part.key)
        if key not in ("players", "strategy", "pack", *folder.info.options):
            changed["set"].append(str(part))
        elif part.sign or (key == "pack" and (flags["pack"] or flags["set"])):
            return None  # An option takes no step, and --pack lays no pack over another.
        else:
            changed[key] = part.value
    return changed
