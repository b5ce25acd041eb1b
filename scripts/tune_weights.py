"""Finds the few weights that help a Dinosaur Island style, and writes its file under `styles/`.

    python scripts/tune_weights.py herbivores safe
    python scripts/tune_weights.py --measure

A style starts as `balanced` with the weights that define it, and plays two `balanced` from every seat.
Every other weight is screened, and the most promising are tried one by one at round values. One is kept
if it wins clearly more on fresh seeds, and leaves the style in character and its games lifelike.
The seeds are fixed, so a second run writes the same file. With no names, it does every style.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
import typer
from numpy.typing import NDArray

from balance.runs.engine.games import Engine
from balance.scenarios.options import ScenarioOptions
from balance_reports.stats.estimates import Estimate, Sample
from balance_strategies.core.weights import meanings
from balance_strategies.roster import DEFAULT, Strategy

Floats = NDArray[np.float64]
Changes = Mapping[str, float]  # Changes apply to the weights of `balanced`.

MAX_WEIGHTS = 8
_PLAYERS = 3
_SCREEN_SEED, _CHOICE_SEED, _PROOF_SEED, _MEASURE_SEED = 101, 102, 103, 104
_PROBES = 2000  # Each probe is also played with its signs reversed.
_PROBE_GAMES, _CHOICE_GAMES, _PROOF_GAMES, _MEASURE_GAMES = 24, 3600, 18_000, 12_000
_STALL_GAMES = 1000
_PROBE_STEP = 0.07  # This and `_STEPS` are fractions of a weight's range.
_STEPS = (0.12, 0.25, 0.4)
# A gain must exceed this many standard errors, rather than two, since many weights are tried.
_CLEAR_GAIN = 2.5
_TRAIT_KEPT = 0.9  # This much of the trait must remain, so that no weight helps by undoing the style.
# At most this share of games may have an empty exhibit. The gamble can pay, but people who know the game
# seldom take it.
_EMPTY_EXHIBITS = 0.02
_MORE_STALLS = 0.01  # When every seat plays the style, the share of games that stall may rise by this much.


@dataclass(frozen=True)
class Style:
    defining: Changes
    # A style needs no trait if no other weight could undo it.
    trait: Callable[[NDArray[Any]], NDArray[Any]] | None = None
    tries: int = 12  # This many screened weights are tried. A style that is far from balanced needs more.


# Only these styles can be written. The other files under `styles/` are frozen.
STYLES = {
    "herbivores": Style({"shun_carnivores": 200}, tries=48),
    "carnivores": Style({"shun_herbivores": 200}),
    "attractions": Style({"attraction": 6}, lambda parks: parks["attractions"]),
    "workforce": Style(
        {"worker": 2.5, "lab_upgrade": 1.6}, lambda parks: parks["workers"] + parks["lab_upgrades"]
    ),
    "objective_rush": Style(
        {"objective_claim": 3, "objective_progress": 3}, lambda parks: parks["objectives"]
    ),
    "reckless": Style({"eaten": 1}, lambda parks: parks["eaten"]),
    "safe": Style(
        {"eaten": 6, "unsecured": 2, "early_rescue": 0}, lambda parks: parks["eaten"] == 0, tries=48
    ),
}

SCENARIO = ScenarioOptions("dinosaur-island", _PLAYERS, DEFAULT, None, (), {"objectives": "long"}).scenario()
ROSTER = SCENARIO.game.roster
BALANCED = SCENARIO.strategy(DEFAULT)
MEANINGS = meanings(ROSTER.weights)


@dataclass(frozen=True)
class Games:
    """One strategy's games against `balanced`. Two sets on the same seed pair up game by game."""

    parks: NDArray[Any]
    rewards: Floats  # Rewards follow the margin, so they say more about a few games than wins do.

    @property
    def wins(self) -> Floats:
        return np.asarray(self.parks["win_share"], np.float64)


def against_balanced(strategy: Strategy, seed: int, games: int, first_game: int = 1) -> Games:
    parks, rewards, per_seat = [], [], games // _PLAYERS
    for seat in range(_PLAYERS):
        seats = [strategy if other == seat else BALANCED for other in range(_PLAYERS)]
        results = Engine(SCENARIO.seated(seats)).play(seed, first_game + seat * per_seat, per_seat)
        parks.append(results["seats"][:, seat])
        rewards.append(results["rewards"][:, seat])
    return Games(np.concatenate(parks), np.concatenate(rewards))


def moved(name: str, step: float) -> float:
    """The weight of `balanced`, moved by that part of its range."""
    low, high = MEANINGS[name].low, MEANINGS[name].high
    return min(high, max(low, BALANCED.weights[name] + step * (high - low)))


def round_values(name: str, direction: float) -> list[float]:
    low, high = MEANINGS[name].low, MEANINGS[name].high
    digits = -math.floor(math.log10((high - low) / 10))
    values = {min(high, max(low, round(moved(name, direction * step), digits))) for step in _STEPS}
    min_move = _PROBE_STEP * (high - low)
    return sorted(value for value in values if direction * (value - BALANCED.weights[name]) >= min_move)


def shortlist(style: Style) -> list[tuple[str, list[float]]]:
    """The most promising weights, with values to try.

    A probe moves all weights at once, so every game informs them all.
    """
    names = [name for name, meaning in MEANINGS.items() if meaning.tuned and not meaning.solo]
    names = [name for name in names if name not in style.defining]
    start, random = BALANCED.with_weights(style.defining), np.random.default_rng(_SCREEN_SEED)
    slopes = np.zeros(len(names))
    for probe in range(_PROBES):
        signs = random.choice([-1.0, 1.0], len(names))
        for side in (signs, -signs):
            changes = {name: moved(name, sign * _PROBE_STEP) for name, sign in zip(names, side, strict=True)}
            played = against_balanced(
                start.with_weights(changes), _SCREEN_SEED, _PROBE_GAMES, 1 + probe * _PROBE_GAMES
            )
            slopes += side * played.rewards.mean()
    steepest = sorted(zip(names, slopes, strict=True), key=lambda pair: -abs(pair[1]))
    tries = [(name, round_values(name, math.copysign(1, slope))) for name, slope in steepest]
    return [(name, values) for name, values in tries if values][: style.tries]


def stalls(strategy: Strategy) -> float:
    games = Engine(SCENARIO.seated([strategy])).play(_PROOF_SEED, 1, _STALL_GAMES)
    return float(games["reached_limit"].mean())


class Search:
    """Adds weights to a style, one at a time."""

    def __init__(self, style: Style) -> None:
        self.style = style
        self.helping: dict[str, float] = {}
        self._strategy = BALANCED.with_weights(style.defining)
        self._choice = against_balanced(self._strategy, _CHOICE_SEED, _CHOICE_GAMES)
        self._proof = against_balanced(self._strategy, _PROOF_SEED, _PROOF_GAMES)
        self._max_stalls = stalls(self._strategy) + _MORE_STALLS
        self._min_trait = 0.0
        if style.trait:
            usual = style.trait(against_balanced(BALANCED, _PROOF_SEED, _PROOF_GAMES).parks).mean()
            self._min_trait = usual + _TRAIT_KEPT * (style.trait(self._proof.parks).mean() - usual)

    @property
    def is_full(self) -> bool:
        return len(self.style.defining) + len(self.helping) >= MAX_WEIGHTS

    def attempt(self, name: str, values: list[float]) -> str:
        """Keep the best of the values if it helps, and return a line on the outcome."""
        choices = {
            value: against_balanced(self._strategy.with_weights({name: value}), _CHOICE_SEED, _CHOICE_GAMES)
            for value in values
        }
        fitting = [value for value in values if self._is_in_character(choices[value])]
        if not fitting:
            return f"{name}: out of character"
        value = max(fitting, key=lambda candidate: choices[candidate].rewards.mean())
        if choices[value].rewards.mean() <= self._choice.rewards.mean():
            return f"{name}: no better"
        strategy = self._strategy.with_weights({name: value})
        proof = against_balanced(strategy, _PROOF_SEED, _PROOF_GAMES)
        gain = Sample.of_values(proof.wins - self._proof.wins)
        tried = f"{name} = {value:g} gains {in_points(gain.mean())} points"
        if gain.average <= _CLEAR_GAIN * gain.error:
            return f"{tried}: not clear"
        if not self._is_in_character(proof) or stalls(strategy) > self._max_stalls:
            return f"{tried}: out of character, or stalls"
        self.helping[name] = value
        self._strategy, self._choice, self._proof = strategy, choices[value], proof
        return f"{tried}: kept"

    def _is_in_character(self, played: Games) -> bool:
        if (played.parks["empty_exhibits"] > 0).mean() > _EMPTY_EXHIBITS:
            return False
        return self.style.trait is None or bool(self.style.trait(played.parks).mean() >= self._min_trait)


def in_points(share: Estimate) -> str:
    return f"{100 * share.value:.1f} (±{100 * share.half_width:.1f})"


def style_file(name: str, helping: Changes) -> str:
    def lines(changes: Changes) -> str:
        return "".join(f"{weight} = {value:g}\n" for weight, value in changes.items())

    text = ROSTER.weights_file({}, ROSTER.about[name])
    text += "# What defines the style.\n" + lines(STYLES[name].defining)
    if helping:
        text += "\n# Kept because each wins clearly more games.\n" + lines(helping)
    return text


def tune(name: str) -> None:
    search = Search(STYLES[name])
    for weight, values in shortlist(search.style):
        if search.is_full:
            break
        typer.echo(f"{name}: {search.attempt(weight, values)}")
    (ROSTER.sources / "styles" / f"{name}.toml").write_text(style_file(name, search.helping), "utf-8")


def main(
    names: Annotated[list[str] | None, typer.Argument(help="The styles. By default, all.")] = None,
    measure: Annotated[bool, typer.Option("--measure", help="Only measure the files as they are.")] = False,
) -> None:
    for name in names or ():
        if name not in STYLES:
            raise typer.BadParameter(f"'{name}' is not a style that may be tuned: {', '.join(STYLES)}.")
    for name in names or STYLES:
        if not measure:
            tune(name)
        wins = against_balanced(SCENARIO.strategy(name), _MEASURE_SEED, _MEASURE_GAMES).wins
        typer.echo(f"{name} wins {in_points(Sample.of_values(wins).mean())} games in 100.")


if __name__ == "__main__":
    typer.run(main)
