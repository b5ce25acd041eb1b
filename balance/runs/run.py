"""One run of a study: its plan, the games that it plays, and the folder that it fills."""

import hashlib
import json
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict

from balance.base.inputs import INPUTS, this_call
from balance.base.options import Count, command_line, game_count, positive, seed_or_fresh, thread_count, whole
from balance.base.progress import Progress
from balance.engine.executor import Executor, ThreadExecutor
from balance.engine.fingerprint import engine_build
from balance.engine.jobs import Check, PlayChunk
from balance.experiments import sensitivity
from balance.experiments.sensitivity import Probe
from balance.experiments.tuning import Candidate, Tuning
from balance.runs.plan import Plan
from balance.runs.result import SUMMARY_FORMAT, Result
from balance.scenarios.batch import Batch, Chunk
from balance.store.folder import DOUBT, RUNS_FOLDER, RunFolder, locked, new_folder, remove_if_unused
from balance.studies import publish
from balance_sim.errors import InputError, require, unknown
from balance_strategies.roster import Strategy

if TYPE_CHECKING:
    from balance_reports.measure.evidence import Evidence
    from balance_reports.measure.rows import Rows

Played = dict[Batch, "Rows"]

_PRECISION_ROOM = 20  # times the usual games, that a precision may take unless --games says otherwise
_PRECISION_STEPS = 200
_FEWEST_FOR_PRECISION = 200  # games, since a few may show no spread by chance
_LONGEST_STRIDE = 8  # times the games so far, before looking again


class RunOptions(TypedDict, total=False):
    """The keywords that every study takes."""

    seed: int | None
    threads: int | None
    cluster: str | None
    out: str | Path | None
    doubt: int | None
    dry_run: bool
    png: bool
    open: bool
    quiet: bool


class Run:
    def __init__(
        self,
        study: str,
        game: str,
        options: RunOptions,
        *,
        keep_rows: bool = False,
        precision: float | None = None,
    ) -> None:
        for name in options.keys() - RunOptions.__annotations__.keys():
            raise unknown(f"option of {study}", name, [*this_call().keywords, *RunOptions.__annotations__])
        self.study, self.game, self.options, self.keep_rows = study, game, options, keep_rows
        self.seed = seed_or_fresh(options.get("seed"))
        self.threads = thread_count(options.get("threads"))
        self.dry_run = options.get("dry_run", False)
        self.progress = Progress(options.get("quiet", False))
        self.precision = None if precision is None else positive(precision, "--precision")
        self.packs = (
            0
            if options.get("doubt") is None
            else whole(options.get("doubt"), "--doubt", 3, sensitivity.MOST_PACKS)
        )
        require(
            options.get("cluster") is None or options.get("threads") is None,
            "--threads does not go with --cluster, whose workers have their own --nthreads.",
        )
        self._call, self._tunings = this_call(), 0
        self._plan: Plan
        self._executor: Executor
        self.folder: RunFolder

    def games(self, asked: Count | None, usual: int) -> int:
        """The games for each scenario; with a precision to reach, the most that may be played."""
        return game_count(asked) if asked is not None else usual * (_PRECISION_ROOM if self.precision else 1)

    def fresh_seed(self, purpose: str) -> int:
        """For games that share no luck with the run's own, and yet follow from its seed."""
        return int(hashlib.sha256(f"{self.seed} {purpose}".encode()).hexdigest()[:12], 16)

    def plan(
        self, what: str, batches: Sequence[Batch], resolution: str, tunings: Sequence[Tuning] = ()
    ) -> Result:
        """Say what will be played. The result is all that a dry run returns."""
        planned = list(batches)
        if self.packs:
            games = sensitivity.games_in_all(batches[0].scenario, self.packs, batches[0].games * len(batches))
            planned.append(replace(batches[0], games=games))
        plan = self._plan = Plan(planned, tunings, self.keep_rows)
        with closing(self._new_executor()) as executor:
            self.threads = executor.threads
        if not (self.dry_run or self.precision):
            resumed = self._call.resumed
            folder = resumed.path if resumed else Path(self.options.get("out") or RUNS_FOLDER)
            plan.require_room(folder, resumed=bool(resumed))
        self.progress.expect(plan.seconds)
        lines = [
            f"{what}.",
            f"{'At most ' * bool(self.precision)}{plan.outline(len(batches), self.seed, self.threads)}.",
            f"It stops at a precision of ±{self.precision:g}." if self.precision else f"{resolution}.",
        ]
        if not self.dry_run:
            self.progress.say("\n".join(lines))
        about = {"format": SUMMARY_FORMAT, "study": self.study, "game": self.game, "seed": self.seed}
        needs = {
            "scenarios": len(batches),
            "games": plan.games,
            "seconds": round(plan.seconds / self.threads, 1),
        }
        return Result(
            "The plan", {**about, "games": 0, "findings": lines, "plan": {**needs, "bytes": plan.disk_bytes}}
        )

    def _new_executor(self) -> Executor:
        if (address := self.options.get("cluster")) is None:
            return ThreadExecutor(self.threads, self.progress.compiling)
        from balance.engine.dask import DaskExecutor

        return DaskExecutor(address)

    @contextmanager
    def recording(
        self, name: str, flags: Mapping[str, Any], *arguments: Any, **settings: Any
    ) -> Iterator[RunFolder]:
        """Open the run's folder, and call up its crew.

        The study plays the same again from `flags` and `arguments`. `settings` are for its report.
        """
        flags = {**flags, "precision": self.precision, "doubt": self.packs or None, "seed": self.seed}
        with ExitStack() as stack:
            self._executor = stack.enter_context(closing(self._new_executor()))
            self._open_folder(stack, name, flags, arguments, settings)
            try:
                yield self.folder
            except InputError:
                if not self._call.resumed:
                    self.folder.abandon()
                raise
            except (KeyboardInterrupt, OSError, MemoryError) as error:
                command = command_line(
                    "resume", self.folder.path.as_posix(), cluster=self.options.get("cluster")
                )
                error.add_note(f"The finished games are kept. To go on: {command}")
                raise

    def _open_folder(
        self,
        stack: ExitStack,
        name: str,
        flags: Mapping[str, Any],
        arguments: Sequence[Any],
        settings: Mapping[str, Any],
    ) -> None:
        resumed, out = self._call.resumed, self.options.get("out")
        kept = {"keep_rows": self.keep_rows or None, "png": self.options.get("png") or None}
        request = {
            "arguments": arguments,
            "keywords": {**flags, **kept},
            INPUTS: resumed.record["request"][INPUTS] if resumed else self._call.copies,
        }
        try:
            path = resumed.path if resumed else new_folder(out, f"{self.study}-{name}")
            if not resumed and out is None:
                stack.callback(remove_if_unused, path)
            stack.enter_context(locked(path))
            self.folder = RunFolder.at(
                path,
                version=version("boardgame-balance"),
                build=engine_build(),
                study=self.study,
                game=self.game,
                seed=self.seed,
                command=command_line(self.study, *arguments, **flags),
                request=json.loads(json.dumps(request, default=_as_json)),
                options=settings,
            )
            for place, original in self._call.files.items():
                self.folder.write(place, original.read_bytes())
            self.folder.save()
        except OSError as error:
            where = resumed.path if resumed else out or RUNS_FOLDER
            raise InputError(
                f"Cannot write to {where}: {error.strerror}.{' Try another --out.' * (not resumed)}"
            ) from None

    def play(self, batches: Sequence[Batch], width: Callable[[Played], float] | None = None) -> Played:
        """Play the batches as one stream of chunks, and store their rows.

        `width` gives the headline figure's half-width. If a precision was asked for, play stops at it.
        """
        self._begin(batches)
        most = max(batch.games for batch in batches)
        sizes = {batch: batch.scenario.chunk_games for batch in batches}
        if not (self.precision and width):
            return self._play(sizes, 0, most)
        # One size for all, so that they stop at the same game.
        step = min(*sizes.values(), math.ceil(most / _PRECISION_STEPS))
        played, wanted = 0, float(_FEWEST_FOR_PRECISION)
        while True:
            up_to = min(most, step * math.ceil(min(wanted, most) / step))
            rows, played = self._play(dict.fromkeys(batches, step), played, up_to), up_to
            reached = width(rows)
            if reached <= self.precision or played == most:
                break
            wanted = max(played + 1, played * min(_LONGEST_STRIDE, (reached / self.precision) ** 2))
        if reached > self.precision:
            self.progress.say(
                f"Stopped at ±{reached:.2g}, short of the precision asked for. Raise --games to go on."
            )
        return rows

    def _begin(self, batches: Sequence[Batch]) -> None:
        for batch, check in zip(batches, self._executor.results(map(Check, batches)), strict=True):
            self.folder.add(batch, self._plan.tables(batch), check)
        self.folder.save()

    def _play(self, sizes: Mapping[Batch, int], played: int, up_to: int) -> Played:
        chunks = (chunk for batch, size in sizes.items() for chunk in batch.chunks(size, played, up_to))
        with self.progress.playing(), closing(self._executor.in_order(self._unplayed(chunks))) as done:
            for job, tables in done:
                self.folder.write_chunk(job.chunk, tables)
                self.progress.played(job.chunk.games, job.chunk.seconds)
        for batch, size in sizes.items():
            self.folder.stored(batch.name).update(games=min(up_to, batch.games), chunk_games=size)
        return {batch: self.folder.rows(batch.name, fresh=True) for batch in sizes}

    def _unplayed(self, chunks: Iterator[Chunk]) -> Iterator[PlayChunk]:
        for chunk in chunks:
            if self.folder.holds(chunk):
                self.progress.found(chunk.games, chunk.seconds)
            else:
                yield PlayChunk(chunk, self._plan.tables(chunk.batch))

    def tune(self, tuning: Tuning) -> list[Strategy]:
        """The result as it stood after each generation. A stopped run is retraced from its marks."""
        self._tunings += 1
        work = tuning.games_a_generation, tuning.seconds / tuning.generations

        def judge(generation: int, candidates: Sequence[Candidate]) -> list[float]:
            address = (self._tunings, generation), f"{engine_build()} {tuning.scenarios[0].text} {candidates}"
            if kept := self.folder.generations.read(*address):
                self.progress.found(*work)
                return list(json.loads(kept))
            marks = self._executor.results(candidates)
            self.folder.generations.write(*address, json.dumps(marks).encode())
            self.progress.played(*work)
            return marks

        self._executor.results(map(Check, tuning.warm_up))
        with self.progress.playing():
            return list(tuning.run(judge))

    def doubt(self, probe: Probe, played: Mapping[Batch, "Rows"]) -> None:
        """If it was asked for, measure the headline again on plausible packs, each with a seed of its own.

        It is the last that a study plays, since its scenarios are not kept.
        """
        if self.packs:
            packs = sensitivity.plausible_packs(probe, played, self.packs, self.fresh_seed)
            rows = self.play([batch for pack in packs.values() for batch in pack.values()])
            evidence = sensitivity.evidence(probe, played, packs, rows)
            self.folder.forget([batch.name for batch in rows])
            self.folder.keep_evidence(evidence, DOUBT)

    def finish(self, evidence: "Evidence | None" = None) -> Result:
        if evidence is not None:
            self.folder.keep_evidence(evidence)
        games, seconds = self.progress.games, self.progress.seconds
        if self.progress.games_found:
            self.progress.say(f"Kept {self.progress.games_found:,} games that were played before.")
        if games:
            self.progress.say(
                f"Played {games:,} games in {seconds:.1f} s, {games / seconds:,.0f} games a second."
            )
        timing = {"play_seconds": round(seconds, 4), "games_played": games, "threads": self.threads}
        self.folder.finish(keep_rows=self.keep_rows, games=games + self.progress.games_found, timing=timing)
        return publish(self.folder, png=self.options.get("png", False), show=self.options.get("open", False))


def _as_json(value: Any) -> Any:
    """A path, or a NumPy number."""
    return value.as_posix() if isinstance(value, Path) else value.item()
