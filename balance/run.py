"""One run of a study: its plan, the games that it plays, and the folder that it fills."""

import hashlib
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict

from balance import doubt, trial_engine
from balance.batch import Batch, Chunk
from balance.doubt import Probe
from balance.engine import Engine
from balance.options import Count, command_line, game_count, positive, seed_or_fresh, thread_count, whole
from balance.progress import Voice, duration
from balance.result import SUMMARY_FORMAT, Result
from balance.runner import in_order
from balance.store import DOUBT, RunFolder
from balance.studies import publish
from balance.tuning import Tuning
from balance_sim.errors import unknown
from balance_strategies.roster import Strategy

if TYPE_CHECKING:
    from balance_reports.evidence import Evidence
    from balance_reports.rows import Rows

Played = dict[Batch, "Rows"]

_PRECISION_ROOM = 20  # times the usual games, that a precision may take unless --games says otherwise
_PRECISION_STEPS = 200
_FEWEST_FOR_PRECISION = 200  # games, since a few may show no spread by chance
_LONGEST_STRIDE = 8  # times the games so far, before looking again


class RunOptions(TypedDict, total=False):
    """The keywords that every study takes."""

    seed: int | None
    threads: int | None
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
            raise unknown(f"option of {study}", name, RunOptions.__annotations__)
        self.study, self.game, self.options, self.keep_rows = study, game, options, keep_rows
        self.seed = seed_or_fresh(options.get("seed"))
        self.threads = thread_count(options.get("threads"))
        self.dry_run = options.get("dry_run", False)
        self.voice = Voice(options.get("quiet", False))
        self.precision = None if precision is None else positive(precision, "--precision")
        self.packs = (
            0 if options.get("doubt") is None else whole(options.get("doubt"), "--doubt", 3, doubt.MOST_PACKS)
        )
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
        jobs: list[Batch | Tuning] = [*batches, *tunings]
        if self.packs:
            first = batches[0]
            jobs.append(
                replace(
                    first, games=doubt.games_in_all(first.scenario, self.packs, first.games * len(batches))
                )
            )
        games, work = sum(each.games for each in jobs), sum(each.seconds for each in jobs)
        self.voice.expect(work)
        plan = {"scenarios": len(batches), "games": games, "seconds": round(work / self.threads, 1)}
        lines = [
            f"{what}.",
            f"{'At most ' * bool(self.precision)}{games:,} games in {len(batches):,} "
            f"scenario{'s' * (len(batches) != 1)} "
            f"on seed {self.seed}: about {duration(work / self.threads)} on {self.threads} "
            f"thread{'s' * (self.threads != 1)}.",
            f"It stops at a precision of ±{self.precision:g}." if self.precision else f"{resolution}.",
        ]
        if not self.dry_run:
            self.voice.say("\n".join(lines))
        about = {"format": SUMMARY_FORMAT, "study": self.study, "game": self.game, "seed": self.seed}
        return Result("The plan", {**about, "games": 0, "findings": lines, "plan": plan})

    @contextmanager
    def recording(
        self, name: str, flags: Mapping[str, Any], *arguments: Any, **settings: Any
    ) -> Iterator[RunFolder]:
        """Open the run's folder. `flags` reproduce the run, and `settings` are what its report will need."""
        self.folder = RunFolder.create(
            self.options.get("out"),
            f"{self.study}-{name}",
            version=version("boardgame-balance"),
            study=self.study,
            game=self.game,
            seed=self.seed,
            command=command_line(
                self.study,
                *arguments,
                **flags,
                precision=self.precision,
                doubt=self.packs or None,
                seed=self.seed,
            ),
            options=settings,
        )
        try:
            yield self.folder
        except BaseException:
            self.folder.abandon()
            raise

    def play(self, batches: Sequence[Batch], width: Callable[[Played], float] | None = None) -> Played:
        """Play the batches as one stream of chunks, and store their rows.

        `width` gives the headline figure's half-width. If a precision was asked for, play stops at it.
        """
        engines = self._begin(batches)
        most = max(batch.games for batch in batches)
        sizes = {batch: batch.scenario.chunk_games for batch in batches}
        if not (self.precision and width):
            return self._play(engines, sizes, 0, most)
        # One size for all, so that they stop at the same game.
        size = min(*sizes.values(), math.ceil(most / _PRECISION_STEPS))
        played, wanted = 0, float(_FEWEST_FOR_PRECISION)
        while True:
            up_to = min(most, size * math.ceil(min(wanted, most) / size))
            rows, played = self._play(engines, dict.fromkeys(batches, size), played, up_to), up_to
            reached = width(rows)
            if reached <= self.precision or played == most:
                break
            wanted = max(played + 1, played * min(_LONGEST_STRIDE, (reached / self.precision) ** 2))
        if reached > self.precision:
            self.voice.say(
                f"Stopped at ±{reached:.2g}, short of the precision asked for. Raise --games to go on."
            )
        return rows

    def _begin(self, batches: Sequence[Batch]) -> dict[Batch, Engine]:
        tables: dict[int, Engine] = {}
        for scenario in (batch.scenario for batch in batches):
            if id(scenario.setup) not in tables:
                tables[id(scenario.setup)] = Engine(scenario, self.voice.compiling)
        engines = {
            batch: trial_engine.TrialEngine(batch.scenario, batch.on_trial, self.voice.compiling)
            if batch.on_trial
            else tables[id(batch.scenario.setup)].seated(batch.scenario.seats)
            for batch in batches
        }
        checks = list(
            in_order(
                lambda batch: engines[batch].checksum(batch.seed, batch.checked_games), batches, self.threads
            )
        )
        for batch, check in zip(batches, checks, strict=True):
            self.folder.add(batch, self._tables(batch), check)
        self.folder.save()
        return engines

    def _play(
        self, engines: Mapping[Batch, Engine], sizes: Mapping[Batch, int], played: int, up_to: int
    ) -> Played:
        from balance.frames import frames, to_frames

        def play_chunk(chunk: Chunk) -> Chunk:
            batch = chunk.batch
            engine, games = engines[batch], (batch.seed, chunk.first_game, chunk.games)
            if isinstance(engine, trial_engine.TrialEngine):
                tables = to_frames(engine.trials(*games), self._tables(batch))
            else:
                tables = frames(batch.scenario, engine.play(*games), chunk.first_game, self._tables(batch))
            self.folder.write_chunk(chunk, tables)
            return chunk

        chunks = (chunk for batch in engines for chunk in batch.chunks(sizes[batch], played, up_to))
        with self.voice.playing(), closing(in_order(play_chunk, chunks, self.threads)) as done:
            for chunk in done:
                self.folder.note_played(chunk, sizes[chunk.batch])
                self.voice.played(chunk.games, chunk.batch.seconds * chunk.games / chunk.batch.games)
        return {batch: self.folder.rows(batch.name) for batch in engines}

    def tune(self, tuning: Tuning) -> list[Strategy]:
        """The result as it stood after each generation."""
        generations, history = tuning.run(self.threads, self.voice.compiling), []
        with self.voice.playing():
            for result in generations:
                history.append(result)
                self.voice.played(tuning.games_a_generation, tuning.seconds / tuning.generations)
        return history

    def doubt(self, probe: Probe, played: Mapping[Batch, "Rows"]) -> None:
        """If it was asked for, measure the headline again on plausible packs, each with a seed of its own."""
        if not self.packs:
            return
        scenario, counts = probe.batches[0].scenario, doubt.pack_count(probe.batches[0].scenario, self.packs)
        in_all = doubt.games_in_all(scenario, self.packs, sum(played[each].games for each in probe.batches))
        games = max(2, in_all // (sum(counts.values()) * len(probe.batches)))
        packs = {
            (group, number): doubt.redrawn(
                probe, group, number, self.fresh_seed(f"doubt {group} {number}"), games
            )
            for group, count in counts.items()
            for number in range(count)
        }
        rows = self.play([batch for pack in packs.values() for batch in pack.values()])
        found: dict[str, list[Any]] = {group: [] for group in counts}
        for (group, _), pack in packs.items():
            found[group].append(probe.measure({original: rows[batch] for original, batch in pack.items()}))
        self.folder.forget([batch.name for batch in rows])
        evidence = {"found": probe.measure(played), "packs": found.pop(doubt.EVERY_GROUP), "groups": found}
        self.folder.keep_evidence(evidence | {"thresholds": probe.thresholds}, DOUBT)

    def _tables(self, batch: Batch) -> list[str]:
        if batch.on_trial:
            return list(trial_engine.TABLES)
        usual = batch.scenario.game.rules.tables if self.keep_rows or not batch.tables else ()
        return list(dict.fromkeys([*usual, *batch.tables]))

    def finish(self, evidence: "Evidence | None" = None) -> Result:
        if evidence is not None:
            self.folder.keep_evidence(evidence)
        games, seconds = self.voice.games, self.voice.seconds
        if games:
            self.voice.say(
                f"Played {games:,} games in {seconds:.1f} s, {games / seconds:,.0f} games a second."
            )
        if not self.keep_rows:
            self.folder.drop_rows()
        timing = {"play_seconds": round(seconds, 4), "threads": self.threads}
        self.folder.record |= {"games": games, "timing": timing}
        self.folder.save()
        return publish(self.folder, png=self.options.get("png", False), show=self.options.get("open", False))
