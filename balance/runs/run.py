"""One run of a study: its plan, the games that it plays, and the folder that it fills."""

import hashlib
import logging
import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from typing import Any

from pydantic import BaseModel

from balance.base.flags import command_line
from balance.base.options import StudyOptions
from balance.base.progress import Progress
from balance.base.threads import in_background
from balance.base.values import (
    seed_or_fresh,
    thread_count,
    user_path,
)
from balance.runs.checks import CHECKS, Check, Outcome, Subject
from balance.runs.engine.dask import DaskExecutor
from balance.runs.engine.executor import Executor, ThreadExecutor
from balance.runs.engine.jobs import Checksum, Found, PlayChunk, Reduction
from balance.runs.plan import Plan, Work
from balance.runs.playing import play_into, summed_in
from balance.runs.publish import prepare_to_publish, publish
from balance.runs.recording import new_manifest, open_folder
from balance.runs.request import Request
from balance.runs.result import SUMMARY_FORMAT, Result
from balance.runs.sensitivity import Probe
from balance.runs.store.folder import RunFolder
from balance.runs.store.locations import RUNS_FOLDER
from balance.runs.store.manifest import Timing
from balance.runs.supported import require_supported
from balance.scenarios.batch import GAMES_AND_SEATS, SUMS, Batch, Key, Played, rows_of
from balance.scenarios.game_spec import GameSpec, Part
from balance.scenarios.scenario import Scenario
from balance_reports.stats.estimates import Sample
from balance_sim.core.errors import InputError, require

_CHUNKS_FOR_SUMS = 2000  # from which rows are a burden, and tasks are many enough to share out
_PRECISION_ROOM = 20  # times the usual games, that a precision may take unless --games says otherwise
_PRECISION_STEPS = 200
_MIN_FOR_PRECISION = 200  # games, since a few may show no spread by chance
_LONGEST_STRIDE = 8  # times the games so far, before looking again


class Run:
    def __init__(self, request: Request[StudyOptions], game: GameSpec, *, keep_rows: bool = False) -> None:
        """With `keep_rows`, the rows are kept whatever the options say."""
        options = request.options
        self.request, self.options, self.game = request, options, game
        self.keep_rows, self.precision = keep_rows or options.keep_rows, options.precision
        self.seed, self.threads = seed_or_fresh(options.seed), thread_count(options.threads)
        self.progress = Progress(options.quiet)
        if options.doubt:
            game.require(Part.RANGES, "--doubt")
        require(
            not (options.cluster and options.threads),
            "--threads does not go with --cluster, whose workers have their own --nthreads.",
        )
        self.played: Played = {}  # These are the study's own batches, and none of a check's.
        self._stalled: dict[str, Sample] = {}  # These are of the batches that keep no rows.
        self._numbers: Counter[str] = Counter()
        self._checks: list[Check]
        self._plan: Plan
        self.executor: Executor
        self.folder: RunFolder

    def games(self, usual: int) -> int:
        """The games for each scenario; with a precision to reach, the most that may be played."""
        return self.options.games or usual * (_PRECISION_ROOM if self.precision else 1)

    def fresh_seed(self, purpose: str) -> int:
        """A seed for games that share no luck with the run's own, and yet follow from its seed."""
        return int(hashlib.sha256(f"{self.seed} {purpose}".encode()).hexdigest()[:12], 16)

    def plan(
        self,
        what: str,
        batches: Sequence[Batch],
        resolution: str,
        tunings: Sequence[Work] = (),
        *,
        judges_players: bool = False,
    ) -> Result:
        """Say what will be played, with the main batch first. The result is all that a dry run returns.

        Unless the study judges its players itself, those of a user's game are also tried against chance.
        """
        options, resumed = self.options, self.request.resumed
        if self.game.source and not options.dry_run:
            require_supported((batch.scenario for batch in batches), self.progress.compiling)
        subject = Subject(batches, self.fresh_seed, options.doubt, judges_players)
        self._checks = [check(subject) for check in CHECKS]
        of_checks = [batch for check in self._checks for batch in check.batches]
        plan = self._plan = Plan([*batches, *of_checks], tunings, self.keep_rows)
        with closing(self._new_executor()) as executor:
            self.threads = executor.threads
        if not (options.dry_run or self.precision):
            folder = resumed.path if resumed else user_path(options.out or RUNS_FOLDER, "--out")
            plan.require_room(folder, resumed=bool(resumed))
        self.progress.expect(plan.seconds)
        outline = plan.outline(len(batches), self.seed, self.threads)
        lines = [f"{what}.", f"{outline}." if plan.games else "No game is played.", f"{resolution}."]
        if self.precision:
            lines[1:] = [f"At most {outline}.", f"It stops at a precision of ±{self.precision:g}."]
        notices = [f"Note: {notice}" for notice in self.request.setup.inputs.notices]
        lines += [*(check.plan_note for check in self._checks if check.plan_note), *notices]
        if not options.dry_run:
            self.progress.say("\n".join(lines))
            if options.quiet and notices:
                logging.getLogger("balance").warning("\n".join(notices))
        about = {
            "format": SUMMARY_FORMAT,
            "study": self.request.study.name,
            "game": self.game.name,
            "seed": self.seed,
        }
        needs = plan.needs(len(batches), self.threads)
        return Result("The plan", {**about, "games": 0, "findings": lines, "plan": needs})

    def _new_executor(self) -> Executor:
        if not self.options.cluster:
            return ThreadExecutor(self.threads, self.progress.compiling)
        return DaskExecutor(self.options.cluster)

    @contextmanager
    def recording(self, subject: Scenario | str, **settled: Any) -> Iterator[RunFolder]:
        """Open the run's folder, which is named after the subject, and start its executor.

        `settled` has the options that the study worked out, such as its games. The run records them as if
        they had been given, with its seed and a scenario's players.
        """
        name = subject if isinstance(subject, str) else subject.slug()
        settled |= {} if isinstance(subject, str) else {"players": subject.players}
        manifest = new_manifest(self.request, self.game, self.options.replace(**settled, seed=self.seed))
        with ExitStack() as stack:
            self.executor = stack.enter_context(closing(self._new_executor()))
            self.folder = open_folder(stack, self.request, name, manifest)
            try:
                yield self.folder
            except InputError:
                if not self.request.resumed:
                    self.folder.abandon()
                raise
            except (KeyboardInterrupt, OSError, MemoryError) as error:
                command = command_line(
                    "resume", self.folder.path.as_posix(), cluster=self.options.cluster or None
                )
                error.add_note(f"The finished games are kept. To go on: {command}")
                raise

    def play(self, batches: Sequence[Batch], width: Callable[[Played], float] | None = None) -> Played:
        """Play the batches as one stream of chunks, and store their rows.

        `width` gives the headline figure's half-width. If a precision was asked for, play stops at it.
        """
        self._add(batches)
        if self.precision and width:
            played = self._play_to_precision(batches, width, self.precision)
        else:
            sizes = {batch: batch.chunk_games for batch in batches}
            played = self._play(sizes, 0, max((batch.games for batch in batches), default=0))
        self.played |= played
        return played

    def tables_for(self, scenario: Scenario, games: int) -> tuple[str, ...]:
        """Of batches that go to `reduce`, with so many games in all: only sums, where that pays.

        The choice never depends on the cluster or the threads, and a stopped run keeps the one that it made.
        """
        resumed = self.request.resumed
        began_with_rows = resumed and any(each.tables for each in resumed.manifest.scenarios[:1])
        needs_rows = self.keep_rows or self.precision or self.options.doubt or began_with_rows
        is_large = games >= _CHUNKS_FOR_SUMS * scenario.chunk_games or (resumed and resumed.sums.places)
        return (SUMS, *GAMES_AND_SEATS) if is_large and not needs_rows else GAMES_AND_SEATS

    def reduce(
        self,
        batches: Mapping[Key, Batch],
        reduction: Reduction[Key, Found],
        width: Callable[[Played], float] | None = None,
    ) -> Found:
        """Play batches of one length, and give their sums: from rows, or made where they are played."""
        if not all(SUMS in batch.tables for batch in batches.values()):
            rows = rows_of(batches, self.play(list(batches.values()), width))
            return reduction.sums(rows, {key: batch.scenario for key, batch in batches.items()})
        self._add(list(batches.values()))
        total = summed_in(self.folder, batches, reduction, self.executor, self.progress)
        self._stalled |= {
            batch.name: each for batch, each in zip(batches.values(), total.stalled, strict=True)
        }
        return total.found

    def _add(self, batches: Sequence[Batch]) -> None:
        for batch, checksum in zip(batches, self.executor.results(map(Checksum, batches)), strict=True):
            self.folder.add(batch, self._plan.tables(batch), checksum)
        self.folder.save()

    def _play_aside(self, batches: Sequence[Batch]) -> Played:
        """For games that are no part of the study, and that the run does not keep. They must come last."""
        played = self.play(batches)
        self.folder.forget(batch.name for batch in batches)
        self.played = {batch: rows for batch, rows in self.played.items() if batch not in played}
        return played

    def _play_to_precision(
        self, batches: Sequence[Batch], width: Callable[[Played], float], precision: float
    ) -> Played:
        most = max(batch.games for batch in batches)
        # One size for all, so that they stop at the same game.
        step = min(*(batch.chunk_games for batch in batches), math.ceil(most / _PRECISION_STEPS))
        played, wanted = 0, float(_MIN_FOR_PRECISION)
        while True:
            up_to = min(most, step * math.ceil(min(wanted, most) / step))
            rows, played = self._play(dict.fromkeys(batches, step), played, up_to), up_to
            reached = width(rows)
            if reached <= precision or played == most:
                break
            wanted = max(played + 1, played * min(_LONGEST_STRIDE, (reached / precision) ** 2))
        if reached > precision:
            self.progress.say(
                f"Stopped at ±{reached:.2g}, short of the precision asked for. Raise --games to go on."
            )
        return rows

    def _play(self, sizes: Mapping[Batch, int], played: int, up_to: int) -> Played:
        chunks = [
            PlayChunk(chunk, self._plan.tables(batch))
            for batch, size in sizes.items()
            for chunk in batch.chunks(size, played, up_to)
        ]
        in_background(lambda: prepare_to_publish(self.game))
        play_into(self.folder, chunks, self.executor, self.progress)
        for batch, size in sizes.items():
            self.folder.note_played(batch.name, min(up_to, batch.games), size)
        return {batch: self.folder.rows(batch.name, fresh=True) for batch in sizes}

    def next_number(self, kind: str) -> int:
        """Numbers a run's tunings, or its trainings, so that a resumed run finds the stored work of each."""
        self._numbers[kind] += 1
        return self._numbers[kind]

    def finish(self, evidence: BaseModel | None = None, probe: Probe | None = None) -> Result:
        """Keep the evidence, play the checks and publish. `probe` measures the headline for `--doubt`."""
        if evidence is not None:
            self.folder.keep_evidence(evidence)
        outcome = Outcome(self.played, self._stalled, probe, self._play_aside)
        for check in self._checks:
            if found := check.evidence(outcome):
                self.folder.keep_evidence(found, check.file)
        self.folder.keep_description()
        self.progress.sum_up()
        games, seconds = self.progress.games, round(self.progress.seconds, 4)
        aside = sum(batch.games for check in self._checks if not check.is_counted for batch in check.batches)
        timing = Timing(play_seconds=seconds, games_played=games, threads=self.threads)
        self.folder.finish(games + self.progress.games_found - aside, timing, keep_rows=self.keep_rows)
        return publish(self.folder, png=self.options.png, show=self.options.open, progress=self.progress)
