"""Plays some of a run's games again, to see which cards each seat took."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING

from balance.base.options import thread_count
from balance.base.progress import Progress
from balance.engine.executor import ThreadExecutor
from balance.engine.frames import to_frames
from balance.engine.games import OnCompile
from balance.engine.trials import TrialEngine
from balance.runs.replays import stored_game
from balance.scenarios.batch import TAKINGS
from balance.store.folder import RunFolder
from balance.store.manifest import StoredScenario
from balance_sim.errors import require

if TYPE_CHECKING:
    import polars as pl

_GAMES_PER_JOB = 100


def stored_takings(
    folder: RunFolder, stored: StoredScenario, cards: Sequence[str], games: Sequence[int], progress: Progress
) -> pl.DataFrame:
    """A row for each piece that a seat took in those games. Each of `cards` must be one that can be taken.

    A user's game records none of this as it is played, since a call of `@takes` at each move would slow it.
    """
    import polars as pl  # slow to import

    scenario = folder.scenario_of(stored)
    pieces = {row.id for _, row in scenario.game.rules.pieces_in(scenario.pack)}
    for card in cards:
        require(card in pieces, f"--where cannot tell who took '{card}': its table has no @takes function.")
    progress.say(f"Playing {len(games):,} of the games again, to see what each seat took.")
    stored_game(folder, stored, games[0], progress)  # This refuses a run that would now go otherwise.

    def play(numbers: Sequence[int], on_compile: OnCompile) -> pl.DataFrame:
        tables = TrialEngine(scenario, (), on_compile).takings_in(stored.seed, numbers)
        return to_frames(tables, (TAKINGS,))[TAKINGS]

    jobs = (
        partial(play, games[start : start + _GAMES_PER_JOB]) for start in range(0, len(games), _GAMES_PER_JOB)
    )
    frames = []
    progress.expect(progress.games + len(games))
    with closing(ThreadExecutor(thread_count(None), progress.compiling)) as executor, progress.playing():
        for job, frame in executor.in_order(jobs):
            frames.append(frame)
            progress.played(len(job.args[0]), len(job.args[0]))
    return pl.concat(frames)
