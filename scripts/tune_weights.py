"""Retunes the shipped weights, and writes them back under `styles/`.

    python scripts/tune_weights.py dinosaur-island balanced --games 3M
    python scripts/tune_weights.py dinosaur-island herbivores carnivores --games 500k

Tune `balanced` first: the styles start from it, and are tuned against it.
"""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

import typer
from numpy.typing import NDArray

from balance.base.options import game_count, thread_count
from balance.base.progress import Progress
from balance.engine.executor import ThreadExecutor
from balance.experiments.tuning import Tuning, reward
from balance.games.registry import game_named
from balance.scenarios.options import ScenarioOptions
from balance_strategies.roster import DEFAULT, SOLO

Seats = NDArray[Any]  # a row a game
Trait = Callable[[Seats], NDArray[Any]]

TABLES: dict[str, list[tuple[int, dict[str, str]]]] = {
    "dinosaur-island": [
        (players, {"objectives": length})
        for players, length in (
            (2, "short"),
            (2, "long"),
            (3, "medium"),
            (3, "long"),
            (3, "long"),
            (4, "medium"),
        )
    ],
    "rhino-hero": [(players, {}) for players in range(2, 6)],
}
_STYLE_PLAYERS = 3
STYLE_TABLES = [(_STYLE_PLAYERS, {"objectives": length}) for length in ("medium", "long")]
_OUT_OF_CHARACTER = 0.6  # the cost, in wins, of showing none of a style's trait
_EMPTY_EXHIBIT = 1.5  # of ending with one: the gamble can pay, but people who know the game seldom take it
_STALLING = 1.0  # the cost of a game that reaches the round limit: people would not sit through one


@dataclass(frozen=True)
class Style:
    """What makes a style itself. Tuning may change anything else."""

    fixed: dict[str, float] = field(default_factory=dict)
    nudged: dict[str, float] = field(default_factory=dict)  # added to balanced's weights, as a start
    trait: Trait | None = None
    lead: float = 1.0  # in that trait, over the average rival


STYLES = {
    ("dinosaur-island", "herbivores"): Style(fixed={"shun_carnivores": 200}),
    ("dinosaur-island", "carnivores"): Style(fixed={"shun_herbivores": 200}),
    ("dinosaur-island", "attractions"): Style(
        nudged={"attraction": 3}, trait=lambda s: s["attractions"], lead=1.3
    ),
    ("dinosaur-island", "workforce"): Style(
        nudged={"worker": 0.6, "lab_upgrade": 0.2}, trait=lambda s: s["workers"] + s["lab_upgrades"], lead=1.5
    ),
    ("dinosaur-island", "objective_rush"): Style(
        nudged={"objective_progress": 0.8}, trait=lambda s: s["objectives"], lead=0.5
    ),
    ("dinosaur-island", "reckless"): Style(
        nudged={"eaten": -1, "threat": -0.3}, trait=lambda s: s["eaten"], lead=6
    ),
    ("dinosaur-island", "safe"): Style(
        nudged={"eaten": 1.5, "unsecured": 0.5}, trait=lambda s: -1 * (s["eaten"] > 0), lead=0.4
    ),
    # The rulebook advises saving a double. Tuning would give that up, for under a point of win share.
    ("rhino-hero", DEFAULT): Style(fixed={"save_double": 0.15}),
}


def fitness(style: Style) -> Callable[[NDArray[Any], int], float]:
    def judge(results: NDArray[Any], seat: int) -> float:
        worth = reward(results, seat)
        if "reached_limit" in (results.dtype.names or ()):
            worth -= _STALLING * results["reached_limit"].mean()
            worth -= _EMPTY_EXHIBIT * (results["seats"]["empty_exhibits"][:, seat] > 0).mean()
        if style.trait:
            shown = style.trait(results["seats"][:, :_STYLE_PLAYERS]).mean(axis=0)
            lead = shown[seat] - (shown.sum() - shown[seat]) / (len(shown) - 1)
            worth -= _OUT_OF_CHARACTER * max(0.0, 1 - lead / style.lead)
        return worth

    return judge


def retune(game: str, name: str, games: int, seed: int) -> None:
    roster, style = game_named(game).roster, STYLES.get((game, name), Style())
    usual = roster.strategy(DEFAULT)
    start = usual.with_weights(
        {key: usual.weights[key] + by for key, by in style.nudged.items()} | style.fixed
    )
    tables = TABLES[game] if name == DEFAULT else [(1, {})] if name == SOLO else STYLE_TABLES
    scenarios = [
        ScenarioOptions(game, players, DEFAULT, None, (), options).scenario() for players, options in tables
    ]
    tuning = Tuning(
        scenarios, start, games, seed, list(style.fixed), fitness(style), self_play=name == DEFAULT
    )
    progress = Progress()
    progress.expect(tuning.generations)
    tuned = start
    with closing(ThreadExecutor(thread_count(None), progress.compiling)) as cores, progress.playing():
        for tuned in tuning.run(lambda _, candidates: cores.results(candidates)):  # noqa: B007
            progress.played(tuning.games_a_generation, 1)
    weights = {
        key: value for key, value in tuned.weights.items() if name == DEFAULT or value != usual.weights[key]
    }
    ordered = {key: float(weights[key]) for key in roster.weights.model_fields if key in weights}
    path = roster.sources / "styles" / f"{name}.toml"
    path.write_text(
        roster.weights_file(ordered, roster.about.get(name, "What balanced changes when it plays alone.")),
        "utf-8",
    )
    progress.say(f"Wrote {name}, after {progress.games:,} games.")


def main(game: str, names: list[str], games: str = "1M", seed: int = 1) -> None:
    for name in names:
        retune(game, name, game_count(games), seed)


if __name__ == "__main__":
    typer.run(main)
