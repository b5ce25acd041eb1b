"""Measures how well `learned` and `expert` play, and what they cost, for docs/learning.md.

python scripts/strength.py wins     # about ten minutes on two cores
python scripts/strength.py search   # about a quarter of an hour
python scripts/strength.py cost     # on an idle machine
"""

import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import typer

from balance.base.values import thread_count
from balance.runs.engine.games import Engine
from balance.scenarios.options import ScenarioOptions
from balance.scenarios.scenario import Scenario
from balance_reports.page.numbers import shown
from balance_reports.stats.estimates import Sample
from balance_strategies.roster import DEFAULT, EXPERT, LEARNED

app = typer.Typer(add_completion=False)

_SEED = 20_261_225  # No training uses this seed.
_CHUNKS = 20
_EXPANSION = Path(__file__).parents[1] / "examples/dinosaur-island/night-safari"


def island(players: int = 3, objectives: str | None = "long", **options: Any) -> Scenario:
    chosen = {"objectives": objectives} if objectives else {}
    return ScenarioOptions(players=players, game_options=chosen, **options).scenario()


def play(scenario: Scenario, seeds: int) -> Any:
    engine, size = Engine(scenario), -(-seeds // _CHUNKS)
    with ThreadPoolExecutor(thread_count(None)) as pool:
        firsts = range(1, seeds + 1, size)
        return np.concatenate(
            [*pool.map(lambda first: engine.play(_SEED, first, min(size, seeds + 1 - first)), firsts)]
        )


def alone(scenario: Scenario, strategy: str, rival: str, seeds: int) -> str:
    """The win share of a lone strategy among rivals, over every seat. Each seed is one observation."""
    seats = range(scenario.players)
    tables = (scenario.played_by([strategy if other == seat else rival for other in seats]) for seat in seats)
    shares = [play(table, seeds)["seats"]["win_share"][:, seat] for seat, table in enumerate(tables)]
    return shown(Sample.of_values(np.mean(shares, axis=0)).share())


@app.command()
def wins(seeds: int = 3000) -> None:
    setups = {
        f"{players} players, {length}": island(players, length)
        for players in (2, 3, 4)
        for length in ("short", "medium", "long")
    }
    setups["3 players, long, Night Safari"] = island(pack=_EXPANSION)
    setups["3 players, long, snake order"] = island(set=["research_order=snake", "market_order=snake"])
    for name, scenario in setups.items():
        found = (alone(scenario, strategy, DEFAULT, seeds) for strategy in (LEARNED, EXPERT))
        tables = (play(scenario.played_by(strategy), seeds // 3) for strategy in (LEARNED, EXPERT))
        stalled = (f"{table['reached_limit'].mean():.1%}" for table in tables)
        print(
            f"| {name} | {1 / scenario.players:.1%} | {' | '.join(found)} | {', '.join(stalled)} |",
            flush=True,
        )
    print("expert among learned:", alone(island(), EXPERT, LEARNED, seeds // 3), flush=True)
    for strategy in (DEFAULT, LEARNED, EXPERT):
        scores = play(island(1, None).played_by(strategy), seeds)["scores"][:, 0]
        print(f"solo, {strategy}:", shown(Sample.of_values(scores).mean()), flush=True)
    for players in (2, 3, 4, 5):
        scenario = ScenarioOptions("rhino-hero", players).scenario()
        found = (alone(scenario, strategy, DEFAULT, 20 * seeds) for strategy in (LEARNED, EXPERT))
        print(f"| Rhino Hero, {players} players | {1 / players:.1%} | {' | '.join(found)} |", flush=True)


@app.command()
def search(seeds: int = 200) -> None:
    print("search among expert:", alone(island(), "search", EXPERT, seeds))


@app.command()
def cost(laps: int = 9) -> None:
    """Time whole tables of each strategy on one thread.

    They take turns, so a change in the machine's speed hits all.
    """
    for name, scenario, games in (
        ("Dinosaur Island, 3 players, long", island(), 3000),
        ("Rhino Hero, 3 players", ScenarioOptions("rhino-hero").scenario(), 300_000),
    ):
        counts = {DEFAULT: games, LEARNED: games // 5, EXPERT: games // 25}
        engines = {strategy: Engine(scenario.played_by(strategy)) for strategy in counts}
        times: dict[str, list[float]] = {strategy: [] for strategy in counts}
        for lap in range(laps):
            for strategy, count in counts.items():
                start = time.perf_counter()
                engines[strategy].play(_SEED, 1 + lap * count, count)
                times[strategy].append((time.perf_counter() - start) / count)
        for strategy in counts:
            ratio = median(np.divide(times[strategy], times[DEFAULT]))
            rate = 1 / median(times[strategy])
            print(f"{name}, {strategy}: {rate:,.0f} games a second, {ratio:.1f} times {DEFAULT}")


if __name__ == "__main__":
    app()
