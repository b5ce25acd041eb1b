"""`resume`: finishes, mends or extends a run.

The study is called again as it was first, and finds the chunks that it asks for already in the folder.
"""

from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from balance.base.options import Count, game_count, thread_count
from balance.base.progress import Progress
from balance.runs.engine.executor import ThreadExecutor
from balance.runs.publish import publish
from balance.runs.result import Result
from balance.runs.same_play import require_same_play
from balance.runs.store.consent import allow_code
from balance.runs.store.folder import DamageError, RunFolder
from balance.runs.store.locations import locked
from balance.studies.calls import call_study, present_of, study_of
from balance_sim.core.errors import require


def resume(
    run: str | Path,
    *,
    games: Count | None = None,
    threads: int | None = None,
    cluster: str | None = None,
    png: bool = False,
    open: bool = False,
    trust: bool = False,
    quiet: bool = False,
) -> Result:
    """Finish a run that was stopped, with the result of an unbroken one. `games` is a new total."""
    folder, progress = RunFolder.open(run), Progress(quiet)
    folder.require_no_links()
    allow_code(folder, trust=trust)
    study, request = study_of(folder), folder.manifest.request
    keywords = dict(request.keywords)
    png = bool(keywords.pop("png", False)) or png
    if games is not None:
        keywords |= _extended(folder, game_count(games))
    elif folder.is_finished:
        with suppress(DamageError):
            return _as_it_is(folder, progress, png=png, show=open)
    folder.require_same_inputs()
    with closing(ThreadExecutor(thread_count(threads), progress.compiling)) as executor:
        require_same_play(folder, executor)
    if folder.is_finished and not (folder.stored().tables or folder.sums.places):
        progress.say("This run kept no rows, so all its games are played again. --keep-rows avoids that.")
    keywords |= {"threads": threads, "cluster": cluster, "png": png, "open": open, "quiet": quiet}
    # Only the user can trust, so a stored keyword never does.
    keywords["trust"] = trust and any(flag.keyword == "trust" for flag in study.own)
    given = {name: value for name, value in keywords.items() if value is not None and value is not False}
    return call_study(study, request.arguments, given, resumed=folder)


def _as_it_is(folder: RunFolder, progress: Progress, *, png: bool, show: bool) -> Result:
    with locked(folder.path):
        for stored in folder.manifest.scenarios:
            if stored.tables:
                folder.rows(stored.name)
        folder.tidy()
        result = publish(folder, present_of(study_of(folder)), png=png, show=show)
    progress.say("The run is finished and whole, so nothing was played.")
    return result


def _extended(folder: RunFolder, games: int) -> dict[str, Any]:
    keywords = folder.manifest.request.keywords
    require("games" in keywords, f"{folder.path} has no number of games of its own to raise.")
    if folder.is_finished:  # an unfinished one may also settle for fewer
        # A precision or a default decided the number, so it is what was played.
        open_ended = keywords["games"] is None or keywords.get("precision")
        first = folder.stored()
        before = first.games * first.trials_a_game if open_ended else keywords["games"]
        require(games >= before, f"--games is the new total, so it must be more than this run's {before:,}.")
    return {"games": games, "precision": None}
