"""One run of a study: its plan, the games that it plays, and the folder that it fills."""

import logging
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from pydantic import BaseModel

from balance.base.flags import command_line
from balance.base.options import StudyOptions
from balance.base.progress import Progress
from balance.base.values import (
    derived_seed,
    seed_or_fresh,
    thread_count,
    user_path,
)
from balance.runs.checks import CHECKS, Check, StudyResults, Subject
from balance.runs.engine.dask import DaskExecutor
from balance.runs.engine.executor import Executor, ThreadExecutor
from balance.runs.plan import Plan, Work
from balance.runs.playing import Reductions, TaskRunner, Width, batches_of
from balance.runs.publish import prepare_to_publish, publish
from balance.runs.recording import new_manifest, open_folder
from balance.runs.request import Request, StrongerPlayerError
from balance.runs.result import SUMMARY_FORMAT, Result
from balance.runs.sensitivity import HeadlineProbe
from balance.runs.store.copies import keep_game_files
from balance.runs.store.folder import RunFolder
from balance.runs.store.locations import RUNS_FOLDER, find_run
from balance.runs.store.manifest import Timing
from balance.runs.store.players import PlayerStore
from balance.runs.supported import require_supported
from balance.runs.trainer import Trainer
from balance.scenarios.batch import Batch
from balance.scenarios.game_spec import GameSpec, Part
from balance.scenarios.reduction import Played, Reduction
from balance.scenarios.scenario import Scenario
from balance_reports.evidence.checks import PlayersCheck
from balance_reports.evidence.model import Found
from balance_reports.evidence.rows import StoredRows
from balance_sim.core.errors import InputError, require

_PRECISION_ROOM = 20  # Without --games, a precision may take up to this many times the default games.


class Run:
    def __init__(self, request: Request[StudyOptions], game: GameSpec, *, keep_rows: bool = False) -> None:
        """Start a run. With `keep_rows`, the rows are kept whatever the options say."""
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
        require(
            bool(game.source) or not (options.train_seconds or options.networks_of),
            f"{game.rules.title} comes with its network, so --train-seconds and --networks-of do not apply. "
            "'balance train' adapts it.",
        )
        self.trainer = Trainer(
            options.train_seconds,
            self.progress,
            is_brief=bool(game.source and game.source.plain),
            stores=_player_stores(request),
            known=request.trained,
        )
        self._main: Scenario | None = None  # This is the scenario whose players the report tells of.
        self._affordable = math.inf
        self._numbers: Counter[str] = Counter()
        self._checks: list[Check]
        self._runner: TaskRunner
        self.executor: Executor
        self.folder: RunFolder

    def games(self, default_games: int) -> int:
        """The games for each scenario, or with a precision to reach, the most that may be played."""
        return self.options.games or default_games * (_PRECISION_ROOM if self.precision else 1)

    def fresh_seed(self, purpose: str) -> int:
        """A seed for games that share no luck with the run's own, and yet follow from its seed."""
        return derived_seed(self.seed, purpose)

    def plan(
        self,
        what: str,
        batches: Sequence[Batch],
        resolution: str,
        tunings: Sequence[Work] = (),
        *,
        judges_players: bool = False,
        later_sides: int = 0,
        tries_random: bool = False,
        affordable: float = math.inf,
    ) -> Result:
        """Say what will be played, with the main batch first. The result is all that a dry run returns.

        Unless the study judges its players itself, those of a user's game are checked. They are also tried
        against chance, unless the study `tries_random` players itself. A stronger strategy takes their seats,
        if a game of it takes no more than the `affordable` seconds.
        `later_sides` counts the scenarios that will be `adapted`, and that only a search will settle.
        """
        options, resumed = self.options, self.request.resumed
        if self.game.source and not options.dry_run:
            require_supported((batch.scenario for batch in batches), self.progress.compiling)
        training = self.trainer.plan((batch.scenario for batch in batches), later_sides)
        self._main = None if judges_players else batches[0].scenario
        self._affordable = affordable
        self._seat_the_strongest()
        subject = Subject(
            batches,
            self.fresh_seed,
            options.doubt,
            judges_players or tries_random,
            self._players_check,
            tries_random,
        )
        self._checks = [check(subject) for check in CHECKS]
        of_checks = [batch for check in self._checks for batch in check.batches]
        plan = Plan([*batches, *of_checks], [*tunings, training] if training else tunings, self.keep_rows)
        with closing(self._new_executor()) as executor:
            self.threads = executor.threads
        if not (options.dry_run or self.precision):
            folder = resumed.path if resumed else user_path(options.out or RUNS_FOLDER, "--out")
            plan.require_room(folder, resumed=bool(resumed))
        self.progress.expect(plan.seconds - (training.seconds if training else 0))
        outline = plan.outline(len(batches), self.seed, self.threads)
        lines = [f"{what}.", f"{outline}." if plan.games else "No game is played.", f"{resolution}."]
        if self.precision:
            lines[1:] = [f"At most {outline}.", f"It stops at a precision of ±{self.precision:g}."]
        notices = [f"Note: {notice}" for notice in self.request.setup.inputs.notices]
        lines += [training.note(self.threads)] if training else []
        if self.request.trained:
            lines.append(f"{options.strategy[0]} beat the trained players, so it plays instead.")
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

    def _players_check(self) -> PlayersCheck | None:
        return self.trainer.check_of(self._main) if self._main else None

    def _seat_the_strongest(self) -> None:
        is_default = self.options.strategy == type(self.options).model_fields["strategy"].default
        if not (is_default and self._main and self._main.awaits_network):
            return
        check = self._players_check()
        if (
            check
            and check.stronger
            and self._main.played_by(check.stronger).seconds_per_game <= self._affordable
        ):
            raise StrongerPlayerError(check.stronger, self.seed, self.trainer.known)

    def with_players(self, scenario: Scenario) -> Scenario:
        """The scenario with the networks that it awaits, for games that are played in no batch."""
        return self.trainer.with_players(scenario, self.executor)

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
            meanwhile = partial(prepare_to_publish, self.game)
            self._runner = TaskRunner(self.folder, self.executor, self.progress, meanwhile, self.with_players)
            try:
                self.trainer.keep_in(PlayerStore(self.folder.path))
                if self._main:
                    self.with_players(replace(self._main, adapted_to=None))
                    self._seat_the_strongest()
                yield self.folder
            except (InputError, StrongerPlayerError):
                if not self.request.resumed:
                    self.folder.abandon()
                raise
            except (KeyboardInterrupt, OSError, MemoryError) as error:
                command = command_line(
                    "resume", self.folder.path.as_posix(), cluster=self.options.cluster or None
                )
                error.add_note(f"The finished games are kept. To go on: {command}")
                raise

    def play(self, reductions: Iterable[Reduction[Any]], width: Width | None = None) -> Played:
        """Play the reductions as one stream of tasks, and return all the evidence that the run now has.

        `width` gives the headline figure's half-width. If a precision was asked for, play stops at it.
        """
        wanted = list(reductions)
        new = [batch for batch in batches_of(wanted) if batch not in self._runner.games]
        wanted += [reduction for check in self._checks for reduction in check.watch(new)]
        return self._runner.play(wanted, keep_rows=self.keep_rows, width=width, precision=self.precision)

    def reduce(self, reduction: Reduction[Found]) -> Found:
        return self.play([reduction])[reduction]

    def reduce_stored(self, reductions: Reductions, rows: Mapping[Batch, StoredRows]) -> Played:
        """Reduce games that other runs have played, from the rows that they kept."""
        return self._runner.read(reductions, rows)

    def games_played(self, batch: Batch) -> int:
        """How many games of a batch were played. A precision may have stopped it short."""
        return self._runner.games[batch]

    def _play_aside(self, reductions: Reductions) -> Played:
        """Play games that are no part of the study, and that the run does not keep. They must come last."""
        new = [batch for batch in batches_of(reductions) if batch not in self._runner.games]
        played = self._runner.play(reductions, keep_rows=False)
        self._runner.forget(new)
        return played

    def next_number(self, kind: str) -> int:
        """Number a run's tunings, or its trainings, so that a resumed run finds the stored work of each."""
        self._numbers[kind] += 1
        return self._numbers[kind]

    def finish(self, evidence: BaseModel | None = None, probe: HeadlineProbe | None = None) -> Result:
        """Keep the evidence, play the checks and publish. `probe` measures the headline for `--doubt`."""
        if evidence is not None:
            self.folder.keep_evidence(evidence)
        outcome = StudyResults(
            self._runner.played, self._runner.games, probe, self._play_aside, self.executor
        )
        for check in self._checks:
            if found := check.evidence(outcome):
                self.folder.keep_evidence(found, check.file)
        self.folder.keep_description()
        keep_game_files(self.folder)
        self.progress.sum_up()
        games, seconds = self.progress.games, round(self.progress.seconds, 4)
        aside = sum(batch.games for check in self._checks if not check.is_counted for batch in check.batches)
        timing = Timing(play_seconds=seconds, games_played=games, threads=self.threads)
        self.folder.finish(games + self.progress.games_found - self._runner.games_replayed - aside, timing)
        self._runner.remove_stale_sums()
        return publish(self.folder, png=self.options.png, show=self.options.open, progress=self.progress)


def _player_stores(request: Request[StudyOptions]) -> list[PlayerStore]:
    """The runs whose players come before those in the cache."""
    if request.resumed:
        return [PlayerStore(request.resumed.path)]
    if not (run := request.options.networks_of):
        return []
    store = PlayerStore(find_run(run))
    require(not store.is_empty, f"--networks-of: {run} trained no players.")
    return [store]
