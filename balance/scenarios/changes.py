"""Reads `--with`: changes to a scenario, and sweeps of them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, product
from typing import Any, NamedTuple

from balance.base.options import whole
from balance.games.registry import game_options, options_of
from balance.games.spec import GameSpec
from balance.scenarios.options import ScenarioOptions
from balance.scenarios.scenario import Scenario
from balance.scenarios.sweeps import MOST_CHANGES, Sweep, filled, is_figures, sweeps_in
from balance_sim.errors import InputError, require, shortened
from balance_sim.packs.changes import place_of
from balance_sim.packs.loading import change_pack
from balance_sim.packs.steps import key_and_sign, read_step
from balance_sim.ruleset import Setup
from balance_sim.tables.values import word
from balance_strategies.roster import DEFAULT

BASELINE = "baseline"  # the name of the side with no change
_MOST_SWEPT = 2
_LONGEST_NAME = 60
_MOST_PLAYERS = 99  # of any game; each has its own limit too
# No key has a colon or a comparison, so `if money >= 6` and `once: a=1` carry on a value.
_STARTS_PART = re.compile(r"[^=:<>!]*=")
_NAMED = re.compile(r"([^=]*):([^=:<>!]*=.*)", re.DOTALL)
_AXES = {"": "{}", "+": "added to {}", "-": "taken from {}"}


class Part(NamedTuple):
    key: str
    sign: str  # `+` or `-` for a step, or else empty
    value: str

    def __str__(self) -> str:
        return f"{self.key}{self.sign}={self.value}"


@dataclass(frozen=True)
class Change:
    parts: tuple[Part, ...]
    swept: tuple[str, ...] = ()  # what each sweep moves, as a chart's axis names it
    at: tuple[float, ...] = ()  # the values of the sweeps
    given_name: str = ""

    @property
    def name(self) -> str:
        """The user's, with the values of any sweeps; or else the change as it is written."""
        if self.given_name and self.at:
            return f"{self.given_name} ({', '.join(f'{each:g}' for each in self.at)})"
        return self.given_name or str(self)

    def __str__(self) -> str:
        return ";".join(map(str, self.parts))

    def applied(self, scenario: Scenario, given: ScenarioOptions) -> Scenario:
        """The scenario with this change. `given` says how to read any files that the change names."""
        try:
            return self._applied(scenario, given)
        except InputError as error:
            problem = str(error)
            for part in self.parts:
                problem = problem.removeprefix(f"{place_of(str(part))}: ")
            raise InputError(f"--with {shortened(str(self))}: {problem}") from None

    def _applied(self, scenario: Scenario, given: ScenarioOptions) -> Scenario:
        # Another game's option is refused as such, unless this game has a setting of that name.
        own_keys = {option.keyword for option in options_of(scenario.game)}
        game_keys = own_keys | ({option.keyword for option in game_options()} - scenario.pack.entries.keys())
        keys = ("players", "strategy", "pack", *game_keys)
        own = {word(part.key): part for part in self.parts if word(part.key) in keys}
        for name in own.keys() & {"strategy", "pack"}:
            require(not own[name].sign, f"{name} is no number, so it cannot take a step. Use =.")
        schema, pack, players = scenario.game.rules.schema, scenario.pack, scenario.players
        if "pack" in own:
            pack = given.inputs.pack(schema, pack, own["pack"].value)
        schema.validate(pack)
        if "players" in own:
            players = whole(_value(own["players"], players), "players", 1, _MOST_PLAYERS)
        pack = change_pack(schema, pack, [str(part) for part in self.parts if word(part.key) not in own])
        setup = replace(scenario.setup, players=players, pack=pack)
        options = {name: _option(scenario.game, setup, own[name]) for name in own if name in game_keys}
        if "strategy" not in own:
            return scenario.but(players=players, pack=pack, **options)
        changed = scenario.played_by(DEFAULT).but(players=players, pack=pack, **options)
        return changed.played_by(own["strategy"].value, given.inputs, plain=given.plain_python)


def _value(part: Part, present: Any) -> Any:
    if not part.sign:
        return part.value
    where = place_of(str(part))
    return read_step(part.sign, part.value, where).taken(present, where)


def _option(game: GameSpec, setup: Setup, part: Part) -> Any:
    """An option that is the game's handicap steps from each seat's amount, whether it was given or not."""
    name = word(part.key)
    playable = name in setup.options and setup.players in game.rules.players
    if not part.sign or not playable:  # the scenario refuses what cannot be played
        return part.value
    if game.handicap and game.handicap.key == name:
        return _value(part, list(game.handicap.amounts(setup)))
    return _value(part, setup.options[name] or "")


def parse_changes(texts: Sequence[str]) -> list[Change]:
    changes = [change for text in texts for change in _expanded(text)]
    require(len(changes) <= MOST_CHANGES, f"--with gives {len(changes)} changes; the most is {MOST_CHANGES}.")
    by_name = {change.name: change for change in changes}
    for change in changes:
        require(
            str(by_name[change.name]) == str(change),
            f"--with: two different changes are named '{change.name}'. Give each its own name.",
        )
    return list(by_name.values())


def _name_and_rest(text: str, where: str) -> tuple[str, str]:
    named = _NAMED.fullmatch(text)
    if not named:
        return "", text
    name = " ".join(named[1].split())
    require(0 < len(name) <= _LONGEST_NAME, f"{where}: a name has from 1 to {_LONGEST_NAME} characters.")
    require(name.lower() != BASELINE, f"{where}: '{BASELINE}' names the side with no change. Choose another.")
    return name, named[2]


def _parts(text: str, where: str) -> list[Part]:
    """A semicolon ends a value only where a key follows it, since a value in words may hold some."""
    parts: list[Part] = []
    unreadable = f"{where}: write it as KEY=VALUE."
    for piece in filter(str.strip, text.split(";")):
        if _STARTS_PART.match(piece):
            left, _, value = piece.partition("=")
            parts.append(Part(*key_and_sign(left), value))
        else:
            require(bool(parts) and not is_figures(parts[-1].value), unreadable)
            parts[-1] = parts[-1]._replace(value=f"{parts[-1].value};{piece}")
    require(bool(parts) and all(part.key for part in parts), unreadable)
    return [part._replace(value=part.value.strip()) for part in parts]


def _expanded(text: str) -> list[Change]:
    where = f"--with {shortened(text)}"
    name, rest = _name_and_rest(text, where)
    parts = _parts(rest, where)
    for part in parts:
        require(
            sum(word(each.key) == word(part.key) for each in parts) == 1,
            f"{where}: {shortened(part.key)} is given twice. Repeat --with for rival changes.",
        )
    sweeps = {part: sweeps_in(part.value, where) for part in parts}
    axes = tuple(_axis(part, sweep) for part in parts for sweep in sweeps[part])
    require(len(axes) <= _MOST_SWEPT, f"{where}: one change can sweep two values at most.")
    choices = [product(*(sweep.values for sweep in sweeps[part])) for part in parts]
    return [
        Change(
            tuple(
                part._replace(value=filled(part.value, numbers))
                for part, numbers in zip(parts, chosen, strict=True)
            ),
            axes,
            tuple(map(float, chain(*chosen))),
            name,
        )
        for chosen in product(*choices)
    ]


def _axis(part: Part, sweep: Sweep) -> str:
    return _AXES[part.sign].format(f"entry {sweep.entry} of {part.key}" if sweep.entry else part.key)
