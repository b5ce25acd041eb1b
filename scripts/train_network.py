"""Rebuilds a game's shipped network by self-play, from random weights.

Run it as `python scripts/train_network.py dinosaur-island FOLDER`. The folder holds the network so far, and a
checkpoint from which the same command continues.
"""

import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from random import Random
from typing import Any

import typer
from varied_packs import dinosaur_island_edits, rhino_hero_edits

from balance.base.files import write_atomically
from balance.base.values import thread_count
from balance.runs.engine.executor import ThreadExecutor
from balance.scenarios.options import ScenarioOptions
from balance.scenarios.scenario import Scenario
from balance.studies.shared.training import Schedule, train_until
from balance_sim.core.errors import InputError
from balance_sim.packs.model import Pack
from balance_strategies.network.files import network_file
from balance_strategies.roster import DEFAULT
from balance_strategies.training.learner import Learner, random_weights

_STEPS_PER_CHECKPOINT = 200
_VARIED_SHARE = 0.5  # This share of the games is played on varied packs.
_JOBS_PER_PACK = 40  # A pack serves many jobs, since making one takes as long as playing a job.
_PACKS_IN_USE = 32


@dataclass(frozen=True)
class Recipe:
    schedule: Schedule
    setups: list[dict[str, Any]]  # Each job draws one set-up, all equally likely.
    edits: Callable[[Random, Pack], list[str]]
    first_changes: tuple[str, ...] = ()  # These apply to the steps before the first checkpoint.
    sparring_share: float = 0  # In this share of the games, the network sits alone among heuristics.


RECIPES = {
    "dinosaur-island": Recipe(
        Schedule(steps=26_000, jobs=6, games_per_job=14, rate=1.5e-3, seed=1, trace_decays=(0.7, 0.7)),
        [
            *[{"players": 1}] * 2,
            *(
                {"players": players, "objectives": length}
                for players in (2, 3, 3, 4)
                for length in ("short", "medium", "long")
            ),
            {"players": 3, "objectives": "long"},
        ],
        dinosaur_island_edits,
        ("round_limit=7",),  # Otherwise a network that has learnt nothing would play 20 rounds.
        sparring_share=0.5,
    ),
    "rhino-hero": Recipe(
        Schedule(steps=1_600, jobs=4, games_per_job=200, rate=1e-3, seed=1),
        [{"players": players} for players in (2, 3, 4, 5)],
        rhino_hero_edits,
    ),
}


class Scenarios:
    """The scenario of each job: a set-up of the shipped pack, or of one of the varied packs in use."""

    def __init__(self, game: str) -> None:
        self._recipe, self._base = RECIPES[game], ScenarioOptions(game).scenario()
        self._made = lru_cache(4 * _PACKS_IN_USE)(self._make)

    def __call__(self, job: int) -> Scenario:
        rng = Random(job)
        scenario = self._scenario(job, rng)
        roster, seats = scenario.game.roster, scenario.players
        table = [roster.for_self_play()] * seats
        if rng.random() < self._recipe.sparring_share:
            rivals = [roster.strategy(DEFAULT), roster.strategy(rng.choice(roster.styles))]
            table[1:] = rng.choices(rivals, (2, 1), k=seats - 1)
            rng.shuffle(table)
        return scenario.seated(table)

    def _scenario(self, job: int, rng: Random) -> Scenario:
        recipe = self._recipe
        is_first = job < _STEPS_PER_CHECKPOINT * recipe.schedule.jobs
        if is_first or rng.random() >= _VARIED_SHARE:
            return self._made(
                rng.randrange(len(recipe.setups)), None, recipe.first_changes if is_first else ()
            )
        pack = job // _JOBS_PER_PACK + rng.randrange(_PACKS_IN_USE)
        return self._made(Random(pack).randrange(len(recipe.setups)), pack, ())

    def _make(self, setup: int, pack: int | None, changes: tuple[str, ...]) -> Scenario:
        options, rng = dict(self._recipe.setups[setup]), Random(f"pack {pack}")
        players = options.pop("players")
        while True:
            edits = changes if pack is None else self._recipe.edits(rng, self._base.pack)
            with suppress(*([] if pack is None else [InputError])):  # Some edits do not go together.
                return ScenarioOptions(
                    self._base.game.name, players, set=edits, game_options=options
                ).scenario()


def main(game: str, folder: Path, steps: int | None = None, threads: int | None = None) -> None:
    """`--steps` is for a shorter or a longer training than the shipped network had."""
    scenarios, schedule = Scenarios(game), RECIPES[game].schedule
    schedule = replace(schedule, steps=steps or schedule.steps)
    observer, checkpoint = scenarios(0).game.roster.require_observer(), folder / "checkpoint.npz"
    if checkpoint.exists():
        learner = Learner.from_checkpoint(checkpoint.read_bytes())
    else:
        learner = Learner.starting_from(random_weights(observer, schedule.seed))
    started = time.monotonic()
    with closing(ThreadExecutor(thread_count(threads), lambda: None)) as executor:
        while learner.steps < schedule.steps:
            last_step = min(schedule.steps, learner.steps + _STEPS_PER_CHECKPOINT)
            train_until(learner, last_step, schedule, scenarios, executor)
            about = f"{learner.steps * schedule.games_per_step:,} games of training, on varied packs"
            write_atomically(checkpoint, learner.checkpoint())
            write_atomically(
                folder / "network.npz", network_file(game, observer, learner.average.quantized(), about)
            )
            print(f"step {learner.steps:,}, {time.monotonic() - started:,.0f} s: {about}", flush=True)


if __name__ == "__main__":
    typer.run(main)
