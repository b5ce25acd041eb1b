"""Trains a shipped game's network by self-play, on varied packs and set-ups.

Run it as `python scripts/train_network.py dinosaur-island FOLDER`. The folder gets the network after each
round, and the same command goes on from the last of those.
"""

import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random
from typing import Any

import typer
from varied_packs import dinosaur_island_edits, rhino_hero_edits

from balance.base.files import write_atomically
from balance.base.values import thread_count
from balance.runs.engine.executor import ThreadExecutor
from balance.runs.self_play import SelfPlay, networks_in, seconds_to_train_on
from balance.scenarios.options import ScenarioOptions
from balance.scenarios.scenario import Scenario
from balance_sim.core.errors import InputError
from balance_sim.packs.model import Pack
from balance_strategies.network.files import load_network, read_networks
from balance_strategies.roster import DEFAULT
from balance_strategies.training.recipe import VALUING_RECIPE

_SEED = 1
_PACKS = 2  # A lesson has this many varied packs for each set-up.
# Nobody waits for this training, so it has one replica at least, and lessons that are long enough to make up
# for building their packs. A long training wears the value down, unless that has more weight.
_RECIPE = replace(
    VALUING_RECIPE, lesson_seconds=100, least_replicas=1, value=100, trace_decay=0.7, extra_reach=0
)


@dataclass(frozen=True)
class Course:
    games: int  # These are counted as games of the first set-up.
    setups: list[dict[str, Any]]  # A lesson plays each on the shipped pack, and on varied ones.
    edits: Callable[[Random, Pack], list[str]]
    first_changes: tuple[str, ...] = ()  # These apply to the first round of a network that knows nothing.
    spars: bool = False  # If so, the network also sits alone among `balanced` and its styles.
    # These fields of `Effort` were picked by matches, for the most wins within a given time a game.
    effort: dict[str, float] = field(default_factory=dict)


COURSES = {
    "dinosaur-island": Course(
        2_200_000,
        [
            {"players": 3, "objectives": "long"},
            *(
                {"players": players, "objectives": length}
                for players in (2, 3, 3, 4)
                for length in ("short", "medium", "long")
            ),
            *[{"players": 1}] * 2,
        ],
        dinosaur_island_edits,
        ("round_limit=7",),  # Otherwise a network that has learnt nothing would play 20 rounds.
        spars=True,
        effort={
            "blend": 0.35,
            "reach": 0.35,
            "market.reach": 0.9,
            "diners.reach": 0.7,
            "storage.reach": 0.1,
            "expert_reach": 1.2,
            "market.expert_reach": 2.3,
            "market.candidates": 3,
            "margin": 2.8,
            "weight": 0.65,
            "own_reach": 0,
            "rivals_reach": -1,
        },
    ),
    "rhino-hero": Course(1_300_000, [{"players": players} for players in (3, 2, 4, 5)], rhino_hero_edits),
}


def scenario_of(game: str, setup: dict[str, Any], changes: list[str]) -> Scenario:
    options = {name: value for name, value in setup.items() if name != "players"}
    return ScenarioOptions(game, setup["players"], set=changes, game_options=options).scenario()


def training_of(game: str, games: int | None, start: Path | None) -> SelfPlay:
    course = COURSES[game]
    usual = [scenario_of(game, setup, []) for setup in course.setups]
    first, roster = usual[0], usual[0].game.roster

    def varied(setup: dict[str, Any], rng: Random) -> Scenario:
        while True:
            with suppress(InputError):  # Some edits do not go together.
                return scenario_of(game, setup, course.edits(rng, first.pack))

    def variants(step: int, seed: int) -> list[Scenario]:
        if not (step or start):
            return [scenario_of(game, setup, list(course.first_changes)) for setup in course.setups]
        rng = Random(seed)
        return [*usual * _PACKS, *(varied(setup, rng) for setup in course.setups * _PACKS)]

    rivals = [*[DEFAULT] * 2 * len(roster.styles), *roster.styles] if course.spars else []
    return SelfPlay(
        first,
        seconds_to_train_on(first, games or course.games),
        _SEED,
        networks_in(first, roster.for_self_play().with_network(load_network(start))) if start else (),
        count=1,
        recipe=_RECIPE,
        league=tuple(map(roster.strategy, rivals)),
        variants=variants,
    )


def main(
    game: str, folder: Path, games: int | None = None, start: Path | None = None, threads: int | None = None
) -> None:
    """`--start` is a network to go on from. Without it, the training begins with random weights."""
    training = training_of(game, games, start)
    files = [folder / f"round-{number + 1}.npz" for number in range(training.rounds)]
    done = [read_networks(file.read_bytes(), game) for file in files if file.exists()]
    about = f"{start.name if start else 'Random weights'}, trained on varied packs"
    began, played = time.monotonic(), []
    with closing(ThreadExecutor(thread_count(threads), lambda: None)) as executor:
        rounds = training.run(executor, lambda count, _: played.append(count), done)
        for file, (network,) in zip(files[len(done) :], rounds, strict=True):
            player = training.player([network._replace(traits=COURSES[game].effort)], about)
            for path in (folder / "network.npz", file):
                write_atomically(path, player.network_file)
            print(f"{file.stem} of {len(files)}: {sum(played):,} games in {time.monotonic() - began:,.0f} s")


if __name__ == "__main__":
    typer.run(main)
