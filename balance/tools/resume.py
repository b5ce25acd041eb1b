"""The `resume` command, which finishes, repairs or extends a run.

The study is called again with its original options, and finds the chunks that were already played in the
folder. Another version's chunks are never used, so such a run starts again in a new folder.
"""

from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

from balance.base.options import StudyOptions
from balance.base.progress import Progress
from balance.base.values import Count, game_count
from balance.runs.commands import stored_options
from balance.runs.engine.fingerprint import engine_build
from balance.runs.publish import publish
from balance.runs.request import call_study
from balance.runs.result import Result
from balance.runs.store.consent import allow_code
from balance.runs.store.copies import require_same_copies, restart_beside
from balance.runs.store.folder import DamageError, RunFolder
from balance.runs.store.locations import locked, remove_if_unused
from balance.runs.store.rows import read_rows
from balance.runs.studies import study_named
from balance_sim.core.errors import InputError, require, shortened, warn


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
    """Finish or extend a run, and return the `Result` that an unbroken run would have had.

    Args:
        run: The run's folder, its name, or "last".
        games: A new total of games for each scenario, such as 200_000 or "200k".
        threads: How many threads play. Default: every core.
        cluster: The address of a Dask scheduler, on whose cluster to play.
        png: Write each chart as PNG too.
        open: Open the report in the browser.
        trust: Run the Python that is stored in the run without asking.
        quiet: Show no plan or progress.

    Example:
        result = balance.simulate(games=1000)
        balance.resume(result.folder, games=2000).findings
    """
    folder, progress = RunFolder.open(run), Progress(quiet)
    folder.require_no_links()
    allow_code(folder, trust=trust)
    options = stored_options(folder)
    (arguments, keywords), png = options.record(), options.png or png
    if games is not None:
        keywords |= _extended(folder, options, game_count(games))
    elif folder.is_finished:
        with suppress(DamageError):
            return _as_it_is(folder, progress, png=png, show=open)
    is_other_build = folder.manifest.build != engine_build()
    if is_other_build:
        folder = _restarted(folder)
    require_same_copies(folder)
    keywords |= {"threads": threads, "cluster": cluster, "png": png, "open": open, "quiet": quiet}
    keywords |= {"trust": trust} if "trust" in options.flags() else {}
    try:
        return call_study(study_named(folder.manifest.study), arguments, keywords, resumed=folder)
    except InputError:
        if is_other_build:
            folder.abandon()
            remove_if_unused(folder.path)
        raise


def _restarted(old: RunFolder) -> RunFolder:
    new = restart_beside(old, version("boardgame-balance"), engine_build())
    made_by = shortened(f"{old.manifest.version}, build {old.manifest.build}")
    warn(
        f"Another version ({made_by}) played {old.path}, and the games of two versions are never mixed. "
        f"So it is played afresh into {new.path}, and the old folder stays as it is."
    )
    return new


def _as_it_is(folder: RunFolder, progress: Progress, *, png: bool, show: bool) -> Result:
    with locked(folder.path):
        for stored in folder.manifest.scenarios:
            if stored.tables:
                read_rows(folder, stored.name)
        folder.tidy()
        result = publish(folder, png=png, show=show)
    progress.say("The run is finished and whole, so nothing was played.")
    return result


def _extended(folder: RunFolder, options: StudyOptions, games: int) -> dict[str, Any]:
    has_own = "games" in options.flags() and not getattr(options, "runs", None)
    require(has_own, f"{folder.path} has no number of games of its own to raise.")
    if folder.is_finished:  # An unfinished run may also settle for fewer games.
        # If a precision or a default decided the number of games, the old total is the number that was
        # played.
        first = folder.stored()
        before = (
            options.games if options.games and not options.precision else first.games * first.trials_a_game
        )
        require(games >= before, f"--games is the new total, so it must be more than this run's {before:,}.")
    return {"games": games, "precision": None}
