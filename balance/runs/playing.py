"""Cuts a study's reductions into tasks, runs those that the folder lacks, and merges the evidence."""

import math
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

from balance.base.progress import Progress
from balance.base.threads import in_background
from balance.runs.engine.executor import Executor
from balance.runs.engine.jobs import Checksum, Task
from balance.runs.store.checksummed import Place
from balance.runs.store.folder import RunFolder
from balance.runs.store.rows import has_chunk, write_chunk
from balance.scenarios.batch import Batch
from balance.scenarios.reduction import Played, Reduction
from balance.scenarios.scenario import Scenario
from balance_reports.evidence.figures import ScenarioRows
from balance_reports.evidence.model import merge, without_networks
from balance_reports.evidence.rows import StoredRows

Reductions = Sequence[Reduction[Any]]
Width = Callable[[Played], float]  # This returns the half-width of a study's headline figure.

MAX_TASK_SECONDS = 30
_TASK_GROWTH = 32  # A task has at most this part of the games before it, so that all threads end together.
_MAX_CHUNK_SPLIT = 4  # With less than this part of a chunk, reducing a batch would take too much of the time.
_MAX_CHUNKS_SENT = 4  # A task that sends back rows has at most this many chunks, a few megabytes.
_PRECISION_STEPS = 200
_MIN_PRECISION_GAMES = 200  # Fewer games may show no spread by chance.
# Networks that agree seldom make an interval more than this many times as wide as the games' luck does.
_MAX_WIDENING = 3
_MAX_STRIDE = 8  # The width is looked at again before the games have grown more than this many times.


def batches_of(reductions: Iterable[Reduction[Any]]) -> list[Batch]:
    return list(dict.fromkeys(batch for reduction in reductions for batch in reduction.batches))


def grouped(reductions: Reductions) -> list[Reductions]:
    """Reductions that share a batch go into the same tasks, so that each game is played once."""
    leaders: dict[Batch, Batch] = {}

    def leader_of(batch: Batch) -> Batch:
        while batch in leaders:
            batch = leaders[batch]
        return batch

    for reduction in reductions:
        first, *others = dict.fromkeys(map(leader_of, reduction.batches))
        leaders |= dict.fromkeys(others, first)
    groups: dict[Batch, list[Reduction[Any]]] = {}
    for reduction in reductions:
        groups.setdefault(leader_of(reduction.batches[0]), []).append(reduction)
    return list(groups.values())


def tasks_of(
    last_games: Mapping[Reduction[Any], int],
    played: int = 0,
    chunk_games: int = 0,
    with_rows: Collection[Batch] = (),
) -> Iterator[Task]:
    """The tasks of one group of reductions, from after game `played`.

    They depend on neither the threads nor the games to come. So the evidence is merged in the same order on
    any machine, and an extended run begins with the tasks that it has stored.
    """
    batches = batches_of(last_games)
    whole_chunk = min(batch.chunk_games for batch in batches)
    shortest = max(1, whole_chunk // min(len(batches), _MAX_CHUNK_SPLIT))
    chunk_games = chunk_games or shortest
    step = chunk_games * max(1, shortest // chunk_games)
    max_steps = int(MAX_TASK_SECONDS / (step * sum(batch.seconds_per_game for batch in batches)))
    if kept := [batch for batch in batches if batch in with_rows]:
        max_steps = min(max_steps, _MAX_CHUNKS_SENT * whole_chunk // (step * len(kept)))
    while unfinished := {reduction: last for reduction, last in last_games.items() if last > played}:
        end = played + step * max(1, min(max_steps, played // step // _TASK_GROWTH))
        yield Task(
            [(reduction, min(last, end)) for reduction, last in unfinished.items()],
            played + 1,
            chunk_games,
            kept,
        )
        played = end


@dataclass(frozen=True)
class Stage:
    """Reductions that are played as one stream of tasks."""

    last_games: Mapping[Reduction[Any], int]
    new: Collection[Batch]  # These batches have not been played before.
    keep_rows: bool

    def tasks(self, played: int, up_to: int, chunk_games: int) -> Iterator[Task]:
        for group in grouped(list(self.last_games)):
            last_games = {reduction: min(up_to, self.last_games[reduction]) for reduction in group}
            yield from tasks_of(last_games, played, chunk_games, self.new if self.keep_rows else ())


class TaskRunner:
    """Plays the reductions of one run."""

    def __init__(
        self,
        folder: RunFolder,
        executor: Executor,
        progress: Progress,
        meanwhile: Callable[[], None],
        with_players: Callable[[Scenario], Scenario],
    ) -> None:
        """`meanwhile` runs in the background during play, which leaves the interpreter free.

        `with_players` gives a scenario the networks that it awaits.
        """
        self._meanwhile, self._with_players = meanwhile, with_players
        # A study knows a batch by its identity, so only the jobs and the folder see it with its networks.
        self._ready: dict[Batch, Batch] = {}
        self._folder, self._executor, self._progress = folder, executor, progress
        self.played = Played()
        self.games: dict[Batch, int] = {}  # This counts the games played so far, by batch.
        self.games_replayed = 0  # A later stage may need another reduction of games that were played.
        self._sums: dict[Place, Batch] = {}  # Each stored task has its first batch.

    def play(
        self,
        reductions: Reductions,
        *,
        keep_rows: bool,
        width: Width | None = None,
        precision: float | None = None,
    ) -> Played:
        """Add the reductions' evidence to all that the run has.

        With a width and a precision, stop at that precision.
        """
        reductions = [reduction for reduction in dict.fromkeys(reductions) if reduction not in self.played]
        lengths = {batch: self.games.get(batch, batch.games) for batch in batches_of(reductions)}
        new = [batch for batch in lengths if batch not in self.games]
        self._ready |= {batch: replace(batch, scenario=self._with_players(batch.scenario)) for batch in new}
        ready = [self._ready[batch] for batch in new]
        for batch, checksum in zip(ready, self._executor.results(map(Checksum, ready)), strict=True):
            self._folder.add(batch, batch.tables_made(keep_rows=True) if keep_rows else (), checksum)
        if new:
            self._folder.save()
        in_background(self._meanwhile)
        last_games = {
            reduction: min(lengths[batch] for batch in reduction.batches) for reduction in reductions
        }
        stage = Stage(last_games, set(new), keep_rows)
        if width and precision:
            self._play_to_precision(stage, width, precision)
        else:
            self._play(stage, 0, max(lengths.values(), default=0))
        return self.played

    def read(self, reductions: Reductions, stored: Mapping[Batch, StoredRows]) -> Played:
        """Add the evidence of games that need not be played, since another run kept their rows."""
        for reduction in dict.fromkeys(reductions):
            batches, found = reduction.batches, []
            games = min(batch.games for batch in batches)
            for parts in zip(*(stored[batch].parts(games) for batch in batches), strict=True):
                rows = {
                    batch: ScenarioRows(
                        part.read(batch.tables),
                        part.games,
                        batch.scenario.measures,
                        batch.scenario.info,
                        networks=batch.scenario.networks,
                    )
                    for batch, part in zip(batches, parts, strict=True)
                }
                found.append(reduction.function(*reduction.arguments_with(rows)))
            self.played[reduction] = reduce(merge, found)
        return self.played

    def forget(self, batches: Collection[Batch]) -> None:
        """Take the batches that were played last out of the run."""
        self._folder.forget(batch.name for batch in batches)
        self._sums = {place: batch for place, batch in self._sums.items() if batch not in batches}

    def remove_stale_sums(self) -> None:
        """Remove the stored tasks that an extended run no longer plays."""
        self._folder.sums.keep_only(self._sums)

    def _play_to_precision(self, stage: Stage, width: Width, precision: float) -> None:
        batches = batches_of(stage.last_games)
        most = max(batch.games for batch in batches)
        # All batches get the same size of chunk, so that they stop at the same game.
        step = min(*(batch.chunk_games for batch in batches), math.ceil(most / _PRECISION_STEPS))
        played, wanted = 0, float(_MIN_PRECISION_GAMES)
        while True:
            up_to = min(most, step * math.ceil(min(wanted, most) / step))
            self._play(stage, played, up_to, step)
            reached, played = width(self.played), up_to
            if reached <= precision:
                return
            luck = (
                width(Played(without_networks(self.played))) if batches[0].scenario.game.source else reached
            )
            is_out_of_reach = reached > math.hypot(precision, _MAX_WIDENING * luck)
            if played == most or (is_out_of_reach and luck <= precision):
                break
            wanted = max(played + 1, played * min(_MAX_STRIDE, (reached / precision) ** 2))
        remedy = (
            "The networks disagree, which more games cannot mend: train them for longer"
            if reached > _MAX_WIDENING * luck
            else "Raise --games to go on"
        )
        self._progress.say(f"Stopped at ±{reached:.2g}, short of the precision asked for. {remedy}.")

    def _play(self, stage: Stage, played: int, up_to: int, chunk_games: int = 0) -> None:
        """Play from after game `played` to game `up_to`. Evidence is merged in the order of the tasks."""
        tasks = list(stage.tasks(played, up_to, chunk_games))
        is_stored = [self._is_stored(task) for task in tasks]
        missing = (self._job(task) for task, stored in zip(tasks, is_stored, strict=True) if not stored)
        merged = {
            reduction: self.played[reduction] for reduction in stage.last_games if reduction in self.played
        }
        with self._progress.playing(), closing(self._executor.in_order(missing)) as results:
            for task, stored in zip(tasks, is_stored, strict=True):
                place, purpose = self._address(task)
                if stored:
                    content = self._folder.sums.read(place, purpose) or b""
                else:
                    _, (content, files) = next(results)
                    for chunk, tables in zip(task.kept_chunks(), files, strict=True):
                        write_chunk(self._folder, chunk, tables)
                    self._folder.sums.write(place, purpose, content)
                self._sums[place] = next(iter(task.last_games))
                for reduction, found in task.unpack(content):
                    merged[reduction] = merge(merged[reduction], found) if reduction in merged else found
                self._count(task, stage, was_stored=stored)
        # Nothing is noted until here, so that a stage whose games could not be played leaves no evidence.
        self.played.update(merged)
        last_tasks = {batch: (last, task) for task in tasks for batch, last in task.last_games.items()}
        for batch, (last_game, task) in last_tasks.items():
            if batch in stage.new:
                self.games[batch] = last_game
                self._folder.note_played(batch.name, last_game, task.chunk_games)

    def _job(self, task: Task) -> Task:
        return replace(
            task,
            reductions=[
                (Reduction(reduction.function, *reduction.arguments_with(self._ready)), last_game)
                for reduction, last_game in task.reductions
            ],
            with_rows=[self._ready[batch] for batch in task.with_rows],
        )

    def _count(self, task: Task, stage: Stage, *, was_stored: bool) -> None:
        games = {batch: last_game - task.first_game + 1 for batch, last_game in task.last_games.items()}
        (self._progress.found if was_stored else self._progress.played)(sum(games.values()), task.seconds)
        self.games_replayed += sum(count for batch, count in games.items() if batch not in stage.new)

    def _is_stored(self, task: Task) -> bool:
        return bool(self._folder.sums.read(*self._address(task))) and all(
            has_chunk(self._folder, chunk) for chunk in task.kept_chunks()
        )

    def _address(self, task: Task) -> tuple[Place, str]:
        """Where a task is stored.

        That depends on what it plays and reduces, so a resumed run finds it in any stage.
        """
        keys = {batch: (batch.name, self._folder.stored(batch.name).key) for batch in task.last_games}
        calls = [
            (reduction.function.__name__, reduction.arguments_with(keys)) for reduction, _ in task.reductions
        ]
        last_games = [last_game for _, last_game in task.reductions]
        return (zlib.crc32(repr(calls).encode()), task.first_game), f"{calls} {task.first_game} {last_games}"
