"""One run of a study: its plan, the games that it plays, and the folder that it fills."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict

from balance.batch import Batch, Chunk
from balance.engine import Engine
from balance.options import command_line, seed_or_fresh, thread_count
from balance.progress import Voice, duration
from balance.result import SUMMARY_FORMAT, Result
from balance.runner import in_order
from balance.store import RunFolder
from balance.studies import publish
from balance_sim.errors import unknown

if TYPE_CHECKING:
    from balance_reports.evidence import Evidence
    from balance_reports.rows import Rows


class RunOptions(TypedDict, total=False):
    """The keywords that every study takes."""

    seed: int | None
    threads: int | None
    out: str | Path | None
    dry_run: bool
    png: bool
    open: bool
    quiet: bool


class Run:
    def __init__(self, study: str, game: str, options: RunOptions, *, keep_rows: bool = False) -> None:
        for name in options.keys() - RunOptions.__annotations__.keys():
            raise unknown(f"option of {study}", name, RunOptions.__annotations__)
        self.study, self.game, self.options, self.keep_rows = study, game, options, keep_rows
        self.seed = seed_or_fresh(options.get("seed"))
        self.threads = thread_count(options.get("threads"))
        self.dry_run = options.get("dry_run", False)
        self.voice = Voice(options.get("quiet", False))
        self.folder: RunFolder

    def plan(self, what: str, batches: Sequence[Batch], resolution: str) -> Result:
        """Say what will be played. The result is all that a dry run returns."""
        games, work = sum(batch.games for batch in batches), sum(batch.seconds for batch in batches)
        self.voice.expect(work)
        plan = {"scenarios": len(batches), "games": games, "seconds": round(work / self.threads, 1)}
        lines = [
            f"{what}.",
            f"{games:,} games in {len(batches):,} scenario{'s' * (len(batches) != 1)} "
            f"on seed {self.seed}: about {duration(work / self.threads)} on {self.threads} "
            f"thread{'s' * (self.threads != 1)}.",
            f"{resolution}.",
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
            command=command_line(self.study, *arguments, **flags, seed=self.seed),
            options=settings,
        )
        try:
            yield self.folder
        except BaseException:
            self.folder.abandon()
            raise

    def play(self, batches: Sequence[Batch]) -> list["Rows"]:
        """Play the batches as one stream of chunks, and store their rows."""
        from balance.frames import frames

        engines = {batch: Engine(batch.scenario, self.voice.compiling) for batch in batches}
        for batch, engine in engines.items():
            self.folder.add(batch, self._tables(batch), engine.checksum(batch.seed, batch.checked_games))
        self.folder.save()

        def play_chunk(chunk: Chunk) -> Chunk:
            batch = chunk.batch
            results = engines[batch].play(batch.seed, chunk.first_game, chunk.games)
            self.folder.write_chunk(
                chunk, frames(batch.scenario, results, chunk.first_game, self._tables(batch))
            )
            return chunk

        chunks = (chunk for batch in batches for chunk in batch.chunks())
        with self.voice.playing(), closing(in_order(play_chunk, chunks, self.threads)) as played:
            for chunk in played:
                self.voice.played(chunk.games, chunk.games * chunk.batch.scenario.seconds_a_game)
        return [self.folder.rows(batch.name) for batch in batches]

    def _tables(self, batch: Batch) -> list[str]:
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
