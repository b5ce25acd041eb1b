"""Times the engines beside their peers, and whole commands. Run it on an idle machine.

pip install open-spiel catanatron
python scripts/benchmark.py engines
python scripts/benchmark.py commands
python scripts/benchmark.py edit
python scripts/benchmark.py beside OTHER/bin/balance
python scripts/benchmark.py cluster
"""

import hashlib
import heapq
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple
from unittest.mock import patch

import typer

import balance
from balance.base.values import game_count
from balance.runs.engine.dask import DaskExecutor
from balance.runs.engine.executor import Executor
from balance.runs.engine.games import Engine
from balance.runs.engine.jobs import Checksum, Task
from balance.runs.playing import Stage, TaskRunner
from balance.runs.run import Run
from balance.runs.store.checksummed import ChecksummedFiles
from balance.scenarios.options import ScenarioOptions
from balance.tools.game import STARTERS, new_game
from balance_reports.evidence.model import merge

app = typer.Typer(add_completion=False)

_SEED = 1
_GAMES = Path(__file__).parents[1] / "examples/games"
_ISLAND = ["--players", "3", "--objectives", "long"]
_RHINO = ["--game", "rhino-hero", "--players", "5"]


class Work(NamedTuple):
    games: int
    moves: int
    checksum: Callable[[], str] = str  # It is worked out off the clock.


class Lap(NamedTuple):
    work: Work
    seconds: float

    def rate(self, unit: str) -> float:
        return float(getattr(self.work, unit) / self.seconds)


def ours(table: ScenarioOptions, games: int, chunks: int, threads: int = 1) -> Callable[[], Work]:
    """A runner of our engine. A move counts only if its seat had a real choice."""
    engine = Engine(table.scenario())

    def chunk(number: int) -> Any:
        return engine.play(_SEED, 1 + number * games, games)

    def checksum() -> str:
        digests = (hashlib.sha256(chunk(number)["scores"].tobytes()).digest() for number in range(chunks))
        return hashlib.sha256(b"".join(digests)).hexdigest()[:12]

    def play() -> Work:
        with ThreadPoolExecutor(threads) as pool:
            moves = sum(pool.map(lambda number: int(chunk(number)["decisions"].sum()), range(chunks)))
        return Work(games * chunks, moves, checksum)

    return play


def open_spiel(name: str, games: int) -> Callable[[], Work]:
    """A runner of OpenSpiel's C++ random bots, with no Python in the move loop.

    Deals and forced moves count for it.
    """
    import pyspiel

    game = pyspiel.load_game(name)
    bots = [pyspiel.make_uniform_random_bot(seat, _SEED + seat) for seat in range(game.num_players())]

    def play() -> Work:
        moves = 0
        for seed in range(games):
            state = game.new_initial_state()
            pyspiel.evaluate_bots(state, bots, seed)
            moves += state.move_number()
        return Work(games, moves)

    return play


def catanatron(games: int) -> Callable[[], Work]:
    from catanatron import Color, Game, RandomPlayer

    def play() -> Work:
        moves = 0
        for seed in range(games):
            game = Game([RandomPlayer(color) for color in Color], seed=_SEED + seed)
            game.play()
            moves += len(game.state.actions)
        return Work(games, moves)

    return play


def timed(play: Callable[[], Work]) -> Lap:
    start = time.perf_counter()
    return Lap(play(), time.perf_counter() - start)


_RATIOS = (
    ("Dinosaur Island, random", "OpenSpiel hearts", "moves", 3),
    ("Dinosaur Island, balanced", "OpenSpiel hearts", "moves", 0.5),
    ("Rhino Hero, balanced", "OpenSpiel crazy_eights", "games", 40),
    ("Rhino Hero, random", "OpenSpiel crazy_eights", "games", None),
    ("Pig, random", "OpenSpiel pig", "games", 12),
    ("Connect Four, random", "OpenSpiel connect_four", "games", 12),
    ("Oh Hell, random", "OpenSpiel oh_hell", "games", 12),
    ("Goofspiel, random", "OpenSpiel goofspiel", "games", 12),
    ("Dinosaur Island, learned", "Dinosaur Island, balanced", "games", None),
    ("Dinosaur Island, expert", "Dinosaur Island, balanced", "games", None),
    ("Dinosaur Island, two threads", "Dinosaur Island, balanced", "games", 1.8),
    ("Dinosaur Island, random", "Catanatron", "moves", None),
)


@app.command()
def engines(laps: int = 9, only: str = "") -> None:
    """Time each engine in turn, lap after lap, so that a change in the machine's speed hits all alike.

    --only names some of our games, as in "Pig,Oh Hell".
    """

    def island(strategy: str) -> ScenarioOptions:
        return ScenarioOptions("dinosaur-island", 3, strategy, None, (), {"objectives": "long"})

    def rhino(strategy: str) -> ScenarioOptions:
        return ScenarioOptions("rhino-hero", 5, strategy, None, (), {})

    def example(file: str) -> ScenarioOptions:
        return ScenarioOptions(_GAMES / file, strategy="random")

    makers = {
        "Dinosaur Island, random": partial(ours, island("random"), 2000, 4),
        "OpenSpiel hearts": partial(open_spiel, "hearts", 15_000),
        "Dinosaur Island, balanced": partial(ours, island("balanced"), 1000, 4),
        "Dinosaur Island, two threads": partial(ours, island("balanced"), 1000, 4, threads=2),
        "Dinosaur Island, learned": partial(ours, island("learned"), 200, 2),
        "Dinosaur Island, expert": partial(ours, island("expert"), 50, 2),
        "Rhino Hero, balanced": partial(ours, rhino("balanced"), 5000, 80),
        "Rhino Hero, random": partial(ours, rhino("random"), 5000, 80),
        "OpenSpiel crazy_eights": partial(open_spiel, "crazy_eights(players=5)", 12_000),
        "Pig, random": partial(ours, example("pig.py"), 25_000, 8),
        "OpenSpiel pig": partial(open_spiel, "pig", 20_000),
        "Connect Four, random": partial(ours, example("connect_four.py"), 25_000, 12),
        "OpenSpiel connect_four": partial(open_spiel, "connect_four", 30_000),
        "Oh Hell, random": partial(ours, example("oh_hell/oh_hell.py"), 25_000, 8),
        "OpenSpiel oh_hell": partial(open_spiel, "oh_hell", 20_000),
        "Goofspiel, random": partial(ours, example("goofspiel/goofspiel.py"), 25_000, 12),
        "OpenSpiel goofspiel": partial(open_spiel, "goofspiel", 20_000),
        "Catanatron": partial(catanatron, 10),
    }
    compared = [ratio for ratio in _RATIOS if not only or ratio[0].partition(",")[0] in only.split(",")]
    runners = {name: make() for name, make in makers.items() if any(name in ratio for ratio in compared)}
    rounds = [{name: timed(play) for name, play in runners.items()} for _ in range(laps)]
    print(f"{'':30}{'games/s':>12}{'moves/s':>12}{'moves/game':>12}  checksum")
    for name in runners:
        games, moves = (median(lap[name].rate(unit) for lap in rounds) for unit in ("games", "moves"))
        print(
            f"{name:30}{games:12,.0f}{moves:12,.0f}{moves / games:12.1f}  {rounds[0][name].work.checksum()}"
        )
    print()
    for name, peer, unit, target in compared:
        ratios = [lap[name].rate(unit) / lap[peer].rate(unit) for lap in rounds]
        spread = f"{median(ratios):.3g} times ({min(ratios):.3g} to {max(ratios):.3g})"
        print(f"{name} against {peer}, in {unit}: {spread}{f'; target {target}' * bool(target)}")
    print("\nMost peers play other games, whose moves do other amounts of work. See docs/performance.md.")


@contextmanager
def simulating(*arguments: str, **variables: str) -> Iterator[tuple["subprocess.Popen[bytes]", Path]]:
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-m", "balance", "simulate", "--seed", str(_SEED), "--quiet", "--out", out]
        silent: dict[str, Any] = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with subprocess.Popen([*command, *arguments], env=os.environ | variables, **silent) as process:
            yield process, Path(out)


def first_chunk(process: "subprocess.Popen[bytes]", out: Path) -> float:
    """The seconds until the run's first chunk is stored."""
    start = time.perf_counter()
    while not any(out.glob("games/*.parquet")):
        if process.poll() is not None:
            raise RuntimeError(f"{process.args!r} played no game.")
        time.sleep(0.01)
    return time.perf_counter() - start


def whole_run(*arguments: str) -> str:
    start = time.perf_counter()
    with simulating(*arguments) as (process, out):
        usage = os.wait4(process.pid, 0)[2]
        seconds = time.perf_counter() - start
        play = json.loads((out / "summary.json").read_bytes())["timing"]["play_seconds"]
        disk = sum(path.stat().st_size for path in out.rglob("*"))
    memory = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return (
        f"{seconds:.1f} s, {1 - play / seconds:.0%} outside play, "
        f"{memory / 1e6:,.0f} MB of memory, {disk / 1e6:,.1f} MB of disk"
    )


@app.command()
def edit(laps: int = 3) -> None:
    """Time from an edit of a small game's rules to its report, with the default players and games."""
    with tempfile.TemporaryDirectory() as folder:
        for starter in STARTERS.glob("*/game.py"):
            new_game(Path(folder, starter.parent.name), kind=starter.parent.name)
        shutil.copytree(_GAMES, folder, dirs_exist_ok=True)
        for path in sorted(Path(folder).rglob("*.py")):
            seconds = []
            for _ in range(laps + 1):  # The first lap may compile the engine too, so it is not counted.
                path.write_text(f"{path.read_text()}# {time.time_ns()}\n")
                start = time.perf_counter()
                with simulating("--game", str(path)) as (process, _out):
                    if process.wait():
                        raise RuntimeError(f"{path.name} failed.")
                seconds.append(time.perf_counter() - start)
            print(f"{path.name}: {median(seconds[1:]):.1f} s", flush=True)


@app.command()
def commands(sizes: str = "100k,1M", rows: bool = True) -> None:
    """Time from command to report, on every core. This needs Linux or macOS."""
    with tempfile.TemporaryDirectory() as cache:
        for name in ("first compile", "warm start"):
            with simulating(*_ISLAND, "--games", "1", BALANCE_CACHE_DIR=cache) as running:
                print(f"{name}, to the first game stored: {first_chunk(*running):.1f} s", flush=True)
    with simulating(*_ISLAND, "--games", "1M") as (process, out):
        first_chunk(process, out)
        start = time.perf_counter()
        process.send_signal(signal.SIGINT)
        process.wait()
        print(f"Ctrl-C: {time.perf_counter() - start:.2f} s")
    for name, table in (("Rhino Hero", _RHINO), ("Dinosaur Island", _ISLAND)):
        with simulating(*table, "--games", "1"):  # This warm-up keeps compiling off the clock.
            pass
        for games in sizes.split(","):
            found = whole_run(*table, "--games", games, *([] if rows else ["--no-rows"]))
            print(f"{name}, {games} games: {found}", flush=True)


class Timed(NamedTuple):
    seconds: float
    to_findings: float
    processor_seconds: float
    summary: dict[str, Any]


def timed_command(program: list[str], arguments: list[str]) -> Timed:
    with tempfile.TemporaryDirectory() as out:
        command, start = (
            [*program, *arguments, "--seed", str(_SEED), "--quiet", "--out", out],
            time.perf_counter(),
        )
        with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=out) as process:
            assert process.stdout
            process.stdout.readline()
            to_findings = time.perf_counter() - start
            process.stdout.read()
            usage = os.wait4(process.pid, 0)[2]
        seconds, summary = time.perf_counter() - start, json.loads(Path(out, "summary.json").read_bytes())
    return Timed(seconds, to_findings, usage.ru_utime + usage.ru_stime, summary)


_QUESTIONS = (  # Each question has its target.
    (["simulate", "--games", "2000"], 2.5),
    (["simulate", "--game", "rhino-hero", "--games", "2000"], 2.5),
    (["simulate", *_RHINO, "--games", "1M"], 2),
)
_STUDIES = (  # Each study has the list in its summary, and the estimate whose width counts.
    (["compare", "--with", "start_money_step=0..4", "--games", "20k"], "changes", "rounds_change"),
    (["twists", "--games", "1000"], "pairs", "score_change"),
    (["components", "--games", "40k"], "components", "win_share_effect"),
)


def _cost_of_a_width(run: Timed, listed: str, figure: str) -> float:
    """Processor time, times the square of the median width: what it would take to reach a width of 1."""
    estimates = [row[figure] for row in run.summary[listed] if row.get(figure) and row[figure]["low"]]
    return (
        run.processor_seconds
        * float(median(estimate["high"] - estimate["low"] for estimate in estimates)) ** 2
    )


@app.command()
def beside(other: Path, laps: int = 5, studies: bool = True) -> None:
    """Time whole commands, in turn with those of another installed version. This needs Linux or macOS."""
    programs = [sys.executable, "-m", "balance"], [str(other.resolve())]
    for arguments, target in _QUESTIONS:
        runs = [[timed_command(version, arguments) for version in programs] for _ in range(laps + 1)][1:]
        own, theirs = (median(lap[side].seconds for lap in runs) for side in (0, 1))
        print(
            f"{' '.join(arguments)}: {own:.1f} s against {theirs:.1f} s, "
            f"{median(lap[1].seconds / lap[0].seconds for lap in runs):.2f} times as fast; target {target}. "
            f"Findings after {median(lap[0].to_findings for lap in runs):.1f} s",
            flush=True,
        )
    for arguments, listed, figure in _STUDIES if studies else ():
        for program in programs:  # This warm-up keeps compiling off the clock.
            timed_command(program, [*arguments[:-1], "20"])
        own, theirs = (
            _cost_of_a_width(timed_command(version, arguments), listed, figure) for version in programs
        )
        print(f"{arguments[0]}: {own / theirs:.2f} of the processor time for a width; target 0.5", flush=True)


@contextmanager
def dask_process(*arguments: str) -> Iterator["subprocess.Popen[bytes]"]:
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with subprocess.Popen(
        [sys.executable, "-m", "dask", *arguments, *local], stderr=subprocess.DEVNULL
    ) as process:
        try:
            yield process
        finally:
            process.kill()


_THREADS = 2000
_LARGE = 10**9  # A study is traced as if it had been asked for this many games.
_SCALES_FROM = 10**6  # At that size, a batch with fewer games has a fixed size.
_TRACED_GAMES = 300  # Each batch really plays this many, so that the study can decide what comes next.
_TASK_PART = 10  # Only this part of a task is played, since its evidence is no larger for more games.
_CLUSTER_STUDIES: dict[str, tuple[str, dict[str, Any]]] = {
    "simulate": ("simulate", {"no_rows": True}),
    "simulate, Rhino Hero": ("simulate", {"game": "rhino-hero", "no_rows": True}),
    "simulate, with rows": ("simulate", {}),
    "compare": ("compare", {"with_": "start_money_step=2..6"}),
    "fairness": ("fairness", {}),
    "components": ("components", {}),
}


class Trace(NamedTuple):
    stages: list[Stage]
    serial_seconds: float  # The client spends this processor time between stages, while the cluster waits.


def _trace(study: str, options: dict[str, Any]) -> Trace:
    """The stages that a very large study would play, each of which waits for the one before."""
    stages, play = list[Stage](), TaskRunner._play
    serial_seconds, last_ended = 0.0, 0.0

    def play_few(player: TaskRunner, stage: Stage, played: int, up_to: int) -> None:
        nonlocal serial_seconds, last_ended
        serial_seconds += time.thread_time() - last_ended if stages else 0
        stages.extend([stage] if stage.last_games else [])
        play(player, stage, played, min(up_to, _TRACED_GAMES))
        last_ended = time.thread_time()

    with (
        tempfile.TemporaryDirectory() as out,
        patch.object(TaskRunner, "_play", play_few),
        patch.object(Run, "games_played", lambda run, batch: batch.games),
        patch.object(Run, "finish"),
        patch("balance.runs.plan.Plan.require_room"),
    ):
        getattr(balance, study)(**options, games=_LARGE, seed=_SEED, out=out, quiet=True)
    return Trace(stages, serial_seconds)


def _tasks(stage: Stage, games: int) -> Iterator[Task]:
    last_games = {
        reduction: last * games // _LARGE if last >= _SCALES_FROM else last
        for reduction, last in stage.last_games.items()
    }
    return replace(stage, last_games=last_games).tasks(0, max(last_games.values()), 0)


class Costs(NamedTuple):
    """The costs of one task, in seconds of processor time."""

    play: float
    scheduler: float
    client: float


def _costs(executor: Executor, scheduler: int, worker: int, task: Task, laps: int) -> Costs:
    """Measure one task's costs. The client's includes storing the task's files and merging its evidence."""
    import psutil

    def used(process: int) -> float:
        return float(sum(psutil.Process(process).cpu_times()[:2]))

    executor.results(map(Checksum, task.last_games))  # Nothing is compiled on the clock.
    games = max(task.last_games.values()) - task.first_game + 1
    last_game = task.first_game - 1 + (games if task.with_rows else games // _TASK_PART)
    part = replace(
        task, reductions=[(reduction, min(last, last_game)) for reduction, last in task.reductions]
    )
    start = used(worker)
    (answer,) = executor.results([part])
    play = (used(worker) - start) * task.seconds / part.seconds
    # Each of these jobs carries the real task out and the real answer both ways, and plays nothing.
    unplayed: Any = partial(next, iter([answer, task]))
    merged, before = dict(task.unpack(answer[0])), (used(scheduler), used(os.getpid()))
    with tempfile.TemporaryDirectory() as folder:
        stored = ChecksummedFiles(Path(folder))
        for _, (content, chunks) in executor.in_order([unplayed] * laps):
            for place, file in enumerate([content, *(file for tables in chunks for file in tables.values())]):
                stored.write((0, place), "", file)
            merged = merge(merged, dict(task.unpack(content)))
    return Costs(play, (used(scheduler) - before[0]) / laps, (used(os.getpid()) - before[1]) / laps)


def _busy_share(trace: Trace, games: int, slowness: float, seconds_per_task: float) -> tuple[float, float]:
    """The share of the time that the threads would play, and the seconds that the study would take.

    Tasks are handed out one at a time, each to the first thread that is free, and a stage ends with its last.
    `slowness` is the measured time of play over the planned one.
    """
    now, work = trace.serial_seconds, 0.0
    for stage in trace.stages:
        now += len(stage.new) * seconds_per_task  # Each new batch first has a job for its checksum.
        free = [now] * _THREADS
        for task in _tasks(stage, games):
            now += seconds_per_task
            seconds = slowness * task.seconds
            heapq.heapreplace(free, max(now, free[0]) + seconds)
            work += seconds
        now = max(free)
    return work / _THREADS / now, now


@app.command()
def cluster(tasks: int = 100, only: str = "", sizes: str = "100M,1B") -> None:
    """What a task costs the scheduler and the client, and so how busy each study would keep 2,000 threads."""
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        card = Path(folder, "scheduler.json")
        scheduler = stack.enter_context(
            dask_process("scheduler", "--port", "0", "--scheduler-file", str(card))
        )
        while not (card.exists() and card.read_text().rstrip().endswith("}")):
            time.sleep(0.1)
        address = json.loads(card.read_text())["address"]
        worker = stack.enter_context(dask_process("worker", address, "--no-nanny", "--nthreads", "2"))
        warnings.filterwarnings("ignore", "Sending large graph")  # Only here do rows travel out too.
        for name in only.split(";") if only else _CLUSTER_STUDIES:
            trace = _trace(*_CLUSTER_STUDIES[name])
            # The first stage has the most evidence to a task.
            task = max(islice(_tasks(trace.stages[0], _LARGE), 1000), key=lambda task: task.seconds)
            with closing(DaskExecutor(address)) as executor:
                costs = _costs(executor, scheduler.pid, worker.pid, task, tasks)
            per_task = max(costs.scheduler, costs.client)
            print(
                f"{name}: a task plays for {costs.play:.0f} s, and costs the scheduler "
                f"{1000 * costs.scheduler:.1f} ms and the client {1000 * costs.client:.1f} ms: "
                f"enough for {costs.play / per_task:,.0f} threads. "
                f"Stages: {len(trace.stages)}, with {trace.serial_seconds:.1f} s between them"
            )
            for games in map(game_count, sizes.split(",")) if not task.with_rows else ():
                share, seconds = _busy_share(trace, games, costs.play / task.seconds, per_task)
                print(f"  --games {games:,}: {share:.0%} busy for {seconds / 60:.0f} min", flush=True)


if __name__ == "__main__":
    app()
