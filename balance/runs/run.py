"""One run of a study: its plan, the games that it plays, and the folder that it fills."""

import hashlib
import json
import logging
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
from pydantic import BaseModel

from balance.base.flags import command_line
from balance.base.known_code import INPUTS
from balance.base.options import (
    Count,
    game_count,
    parse_int,
    positive,
    seed_or_fresh,
    thread_count,
    user_path,
)
from balance.base.progress import Progress
from balance.base.threads import in_background
from balance.runs import sensitivity
from balance.runs.checks import skill_evidence, skill_matches, stalling_evidence, whole_games
from balance.runs.engine.dask import DaskExecutor
from balance.runs.engine.executor import Executor, ThreadExecutor
from balance.runs.engine.jobs import Checksum, Found, PlayChunk, Reduction
from balance.runs.matches import Match
from balance.runs.plan import Plan
from balance.runs.playing import play_into, summed_in
from balance.runs.publish import Present, prepare_to_publish, publish
from balance.runs.recording import new_manifest, open_folder
from balance.runs.request import Request
from balance.runs.result import SUMMARY_FORMAT, Result
from balance.runs.same_play import cannot_go_on
from balance.runs.sensitivity import Probe
from balance.runs.store.folder import SENSITIVITY, SKILL, STALLING, RunFolder
from balance.runs.store.locations import RUNS_FOLDER
from balance.runs.store.manifest import Timing
from balance.runs.supported import require_supported
from balance.runs.training import Training, train_in
from balance.runs.tuning import Candidate, Tuning
from balance.scenarios.batch import GAMES_AND_SEATS, SUMS, Batch, Key, Played, rows_of
from balance.scenarios.scenario import Scenario
from balance.scenarios.spec import GameSpec, Part
from balance_reports.stats.estimates import Sample
from balance_sim.core.errors import InputError, require
from balance_strategies.roster import Strategy

_CHUNKS_FOR_SUMS = 2000  # from which rows are a burden, and tasks are many enough to share out
_PRECISION_ROOM = 20  # times the usual games, that a precision may take unless --games says otherwise
_PRECISION_STEPS = 200
_MIN_FOR_PRECISION = 200  # games, since a few may show no spread by chance
_LONGEST_STRIDE = 8  # times the games so far, before looking again


class Run:
    def __init__(
        self, request: Request, game: GameSpec, *, keep_rows: bool = False, precision: float | None = None
    ) -> None:
        options = request.run
        self.request, self.game, self.keep_rows, self.dry_run = request, game, keep_rows, options.dry_run
        self.seed, self.threads = seed_or_fresh(options.seed), thread_count(options.threads)
        self.progress = Progress(options.quiet)
        self.precision = None if precision is None else positive(precision, "--precision")
        self.packs = 0  # plausible ones, for --doubt
        if options.doubt is not None:
            self.packs = parse_int(options.doubt, "--doubt", sensitivity.MIN_PACKS, sensitivity.MAX_PACKS)
            game.require(Part.RANGES, "--doubt")
        require(
            options.cluster is None or options.threads is None,
            "--threads does not go with --cluster, whose workers have their own --nthreads.",
        )
        self._tunings = self._trainings = 0
        self._skill: list[Match] = []
        self._endings: list[Batch] = []
        self.played: Played = {}  # by the study itself
        self._stalled: dict[str, Sample] = {}  # of the batches that keep no rows
        self._plan: Plan
        self._executor: Executor
        self.folder: RunFolder

    def games(self, asked: Count | None, usual: int) -> int:
        """The games for each scenario; with a precision to reach, the most that may be played."""
        return game_count(asked) if asked is not None else usual * (_PRECISION_ROOM if self.precision else 1)

    def fresh_seed(self, purpose: str) -> int:
        """A seed for games that share no luck with the run's own, and yet follow from its seed."""
        return int(hashlib.sha256(f"{self.seed} {purpose}".encode()).hexdigest()[:12], 16)

    def plan(
        self,
        what: str,
        batches: Sequence[Batch],
        resolution: str,
        tunings: Sequence[Tuning | Training] = (),
        *,
        judges_players: bool = False,
    ) -> Result:
        """Say what will be played, with the main batch first. The result is all that a dry run returns.

        Unless the study judges its players itself, those of a user's game are also tried against chance.
        """
        self._require_same_subject(batches[0].scenario, tuned=bool(tunings))
        if self.game.source and not self.dry_run:
            require_supported((batch.scenario for batch in batches), self.progress.compiling)
        if self.game.source and not judges_players:
            self._skill = skill_matches(batches[0].scenario, self.fresh_seed("skill"), batches[0].games)
        self._endings = whole_games(batches[0])
        planned = [*batches, *self._endings, *(batch for match in self._skill for batch in match.batches)]
        if self.packs:
            games = sensitivity.games_in_all(batches[0].scenario, self.packs, batches[0].games * len(batches))
            planned.append(replace(batches[0], games=games, trials_a_game=1))
        plan = self._plan = Plan(planned, tunings, self.keep_rows)
        with closing(self._new_executor()) as executor:
            self.threads = executor.threads
        if not (self.dry_run or self.precision):
            resumed = self.request.resumed
            folder = resumed.path if resumed else user_path(self.request.run.out or RUNS_FOLDER, "--out")
            plan.require_room(folder, resumed=bool(resumed))
        self.progress.expect(plan.seconds)
        outline = plan.outline(len(batches), self.seed, self.threads)
        lines = [f"{what}.", f"{outline}." if plan.games else "No game is played.", f"{resolution}."]
        if self.precision:
            lines[1:] = [f"At most {outline}.", f"It stops at a precision of ±{self.precision:g}."]
        if self._skill:
            lines.append(f"Of those games, {self._skill_games:,} test the players against random ones.")
        notices = [f"Note: {notice}" for notice in self.request.setup.inputs.notices]
        lines += notices
        if not self.dry_run:
            self.progress.say("\n".join(lines))
            if self.request.run.quiet and notices:
                logging.getLogger("balance").warning("\n".join(notices))
        about = {
            "format": SUMMARY_FORMAT,
            "study": self.request.study,
            "game": self.game.name,
            "seed": self.seed,
        }
        needs = {
            "scenarios": len(batches),
            "games": plan.games,
            "seconds": round(plan.seconds / self.threads, 1),
            "bytes": plan.disk_bytes,
        }
        return Result("The plan", {**about, "games": 0, "findings": lines, "plan": needs})

    @property
    def _skill_games(self) -> int:
        return sum(batch.games for match in self._skill for batch in match.batches)

    def _require_same_subject(self, first: Scenario, *, tuned: bool) -> None:
        """A resumed study reads its pack and strategies again, and they must be those that it began with."""
        resumed = self.request.resumed
        if resumed and resumed.manifest.scenarios:
            stored = resumed.scenario()
            require(
                first.plays_like(replace(stored, seats=first.seats) if tuned else stored),
                f"The pack or the strategies of {resumed.path} are no longer those that it was played with: "
                f"a file in its '{INPUTS}' folder, or one that is shipped, has changed.\n"
                f"Put it back, or play the run afresh: {resumed.manifest.command}",
            )

    def _new_executor(self) -> Executor:
        if self.request.run.cluster is None:
            return ThreadExecutor(self.threads, self.progress.compiling)
        return DaskExecutor(self.request.run.cluster)

    @contextmanager
    def recording(
        self, name: str, flags: Mapping[str, Any], *arguments: str, options: BaseModel | None = None
    ) -> Iterator[RunFolder]:
        """Open the run's folder, and start its executor.

        The study plays the same again from `flags` and `arguments`. `options` are for its report.
        """
        flags = {**flags, "precision": self.precision, "doubt": self.packs or None, "seed": self.seed}
        manifest = new_manifest(self.request, self.game, flags, arguments, options, keep_rows=self.keep_rows)
        with ExitStack() as stack:
            self._executor = stack.enter_context(closing(self._new_executor()))
            self.folder = open_folder(stack, self.request, name, manifest)
            try:
                yield self.folder
            except InputError:
                if not self.request.resumed:
                    self.folder.abandon()
                raise
            except (KeyboardInterrupt, OSError, MemoryError) as error:
                command = command_line(
                    "resume", self.folder.path.as_posix(), cluster=self.request.run.cluster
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
        needs_rows = self.keep_rows or self.precision or self.packs or began_with_rows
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
        total = summed_in(self.folder, batches, reduction, self._executor, self.progress)
        self._stalled |= {
            batch.name: each for batch, each in zip(batches.values(), total.stalled, strict=True)
        }
        return total.found

    def _add(self, batches: Sequence[Batch]) -> None:
        for batch, checksum in zip(batches, self._executor.results(map(Checksum, batches)), strict=True):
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
        play_into(self.folder, chunks, self._executor, self.progress)
        for batch, size in sizes.items():
            self.folder.note_played(batch.name, min(up_to, batch.games), size)
        return {batch: self.folder.rows(batch.name, fresh=True) for batch in sizes}

    def tune(self, tuning: Tuning) -> list[Strategy]:
        """The result as it stood after each generation. A stopped run is retraced from stored fitnesses."""
        self._tunings += 1
        work = tuning.games_per_generation, tuning.seconds / tuning.generations

        def evaluate(generation: int, candidates: Sequence[Candidate]) -> list[float]:
            purpose = f"{self.folder.manifest.build} {tuning.scenario.address} {candidates}"
            address = (self._tunings, generation), purpose
            if kept := self.folder.generations.read(*address):
                fitnesses: list[float] = json.loads(kept)
                # A tuning stores no scenario, so its first generation shows whether play is the same.
                if generation == 0 and not np.allclose(
                    fitnesses, self._executor.results(candidates), rtol=1e-9
                ):
                    raise cannot_go_on(self.folder)
                self.progress.found(*work)
                return fitnesses
            fitnesses = self._executor.results(candidates)
            self.folder.generations.write(*address, json.dumps(fitnesses).encode())
            self.progress.played(*work)
            return fitnesses

        self._executor.results(map(Checksum, tuning.warm_up))
        with self.progress.playing():
            return list(tuning.run(evaluate))

    def train(self, training: Training) -> dict[int, Strategy]:
        """The player as it stood at each stage, by the games played."""
        self._trainings += 1
        return train_in(self.folder, self._trainings, training, self._executor, self.progress)

    def test_sensitivity(self, probe: Probe) -> None:
        """With --doubt, measure the headline again on plausible packs, each with a seed of its own.

        It is the last that a study plays, since its scenarios are not kept.
        """
        if self.packs:
            packs = sensitivity.plausible_packs(probe, self.played, self.packs, self.fresh_seed)
            rows = self._play_aside([batch for pack in packs.values() for batch in pack.values()])
            self.folder.keep_evidence(
                sensitivity.sensitivity_evidence(probe, self.played, packs, rows), SENSITIVITY
            )

    def finish(self, present: Present, evidence: BaseModel | None = None) -> Result:
        if evidence is not None:
            self.folder.keep_evidence(evidence)
        if self._skill:
            played = self._play_aside([batch for match in self._skill for batch in match.batches])
            self.folder.keep_evidence(skill_evidence(self._skill, played), SKILL)
        if self.game.has_round_limit:
            self.folder.keep_evidence(
                stalling_evidence(self._play_aside(self._endings) | self.played, self._stalled), STALLING
            )
        games, found, seconds = self.progress.games, self.progress.games_found, self.progress.seconds
        if found:
            self.progress.say(f"Kept {found:,} games that were played before.")
        if games:
            self.progress.say(
                f"Played {games:,} games in {seconds:.1f} s, {games / seconds:,.0f} games a second."
            )
        self.folder.keep_description()
        timing = Timing(play_seconds=round(seconds, 4), games_played=games, threads=self.threads)
        aside = self._skill_games + sum(batch.games for batch in self._endings)
        self.folder.finish(games + found - aside, timing, keep_rows=self.keep_rows)
        return publish(
            self.folder, present, png=self.request.run.png, show=self.request.run.open, progress=self.progress
        )
