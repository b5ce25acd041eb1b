"""Parses `--with`: changes to a scenario, and sweeps of them.

A sweep is written as `0..4` or `-4..-2:0.5`, or as an entry of a list, as in `[5..9,5,5]`.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import chain, product
from typing import Any, NamedTuple

from balance.base.values import parse_int
from balance.scenarios.game_spec import GameSpec
from balance.scenarios.options import ScenarioOptions
from balance.scenarios.registry import game_options, options_of
from balance.scenarios.scenario import Scenario
from balance_sim.core.errors import InputError, require, shortened
from balance_sim.packs.changes import key_and_sign, parse_increment, place_of
from balance_sim.packs.loading import change_pack
from balance_sim.packs.tables.values import normalize
from balance_sim.ruleset import Setup
from balance_strategies.roster import DEFAULT

MAX_CHANGES = 200
_NUMBER = r"[+-]?\d{1,9}(?:\.\d{1,6})?"
_ENTRY = re.compile(rf"({_NUMBER})(?: ?\.\. ?({_NUMBER})(?: ?: ?({_NUMBER}))?)?")
_LIST = re.compile(rf"\[ *{_ENTRY.pattern}(?:[ ,]+{_ENTRY.pattern})*[ ,]*\]")
_NUMERIC = re.compile(r"[-+$\d.,: \[\]]+")

BASELINE = "baseline"  # This names the side of a comparison that has no change.
_MAX_SWEPT = 2
_MAX_NAME_LENGTH = 60
_MAX_PLAYERS = 99  # This limit is for any game, and each game has a lower one of its own.
# No key contains a colon or a comparison, so `if money >= 6` and `once: a=1` continue the previous value.
_STARTS_PART = re.compile(r"[^=:<>!]*=")
_NAMED = re.compile(r"([^=]*):([^=:<>!]*=.*)", re.DOTALL)
_AXES = {"": "{}", "+": "added to {}", "-": "taken from {}"}


@dataclass(frozen=True)
class Sweep:
    values: list[str]
    entry: int | None  # This is the sweep's place in a list, from 1, or None if the value is not a list.


def is_numeric(value: str) -> bool:
    """Whether the value holds only numbers, lists and sweeps, and no words."""
    return bool(_NUMERIC.fullmatch(value))


def sweeps_in(value: str, where: str) -> list[Sweep]:
    is_list = bool(_LIST.fullmatch(value))
    if not is_list and not _ENTRY.fullmatch(value):
        require(
            not (is_numeric(value) and ".." in value),
            f"{where}: write a sweep as 0..4 or 0..2:0.5, and a list with one as [5..9,5,5].",
        )
        return []
    return [
        Sweep(_values(entry, where), place if is_list else None)
        for place, entry in enumerate(_ENTRY.finditer(value), start=1)
        if entry[2]
    ]


def fill_sweeps(value: str, chosen: Sequence[str]) -> str:
    """The value, with a number in place of each of its sweeps."""
    numbers = iter(chosen)
    return _ENTRY.sub(lambda entry: next(numbers) if entry[2] else entry[0], value) if chosen else value


def _values(sweep: re.Match[str], where: str) -> list[str]:
    first, last, step = Decimal(sweep[1]), Decimal(sweep[2]), abs(Decimal(sweep[3] or 1))
    require(step > 0, f"{where}: a sweep's step cannot be 0.")
    count = int(abs(last - first) / step) + 1
    require(count <= MAX_CHANGES, f"{where}: that sweeps {count:,} values; the most is {MAX_CHANGES}.")
    values = sorted(first + index * step.copy_sign(last - first) for index in range(count))
    return [f"{value.normalize():f}" for value in values]


class Assignment(NamedTuple):
    key: str
    sign: str  # This is `+` or `-` for an increment, and otherwise empty.
    value: str

    def __str__(self) -> str:
        return f"{self.key}{self.sign}={self.value}"


@dataclass(frozen=True)
class Change:
    parts: tuple[Assignment, ...]
    swept: tuple[str, ...] = ()  # These say what each sweep varies, as a chart's axis names it.
    at: tuple[float, ...] = ()  # These are the values that the sweeps take in this change.
    given_name: str = ""

    @property
    def name(self) -> str:
        """The name that the user gave, with the values of any sweeps, or else the change as it is written."""
        if self.given_name and self.at:
            return f"{self.given_name} ({', '.join(f'{value:g}' for value in self.at)})"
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
        # Another game's option is refused as an option, unless this game has a setting of that name.
        own_keys = {option.keyword for option in options_of(scenario.game)}
        game_keys = own_keys | ({option.keyword for option in game_options()} - scenario.pack.entries.keys())
        keys = ("players", "strategy", "pack", *game_keys)
        own = {normalize(part.key): part for part in self.parts if normalize(part.key) in keys}
        for name in own.keys() & {"strategy", "pack"}:
            require(not own[name].sign, f"{name} is no number, so it cannot take a step. Use =.")
        schema, pack, players = scenario.game.rules.schema, scenario.pack, scenario.players
        if "pack" in own:
            pack = given.inputs.pack(schema, pack, own["pack"].value)
        schema.validate(pack)
        if "players" in own:
            players = parse_int(_value(own["players"], players), "players", 1, _MAX_PLAYERS)
        pack = change_pack(schema, pack, [str(part) for part in self.parts if normalize(part.key) not in own])
        setup = replace(scenario.setup, players=players, pack=pack)
        options = {name: _option(scenario.game, setup, own[name]) for name in own if name in game_keys}
        if "strategy" not in own:
            return scenario.replace(players=players, pack=pack, **options)
        changed = scenario.played_by(DEFAULT).replace(players=players, pack=pack, **options)
        return changed.played_by(own["strategy"].value, given.inputs, plain=given.plain_python)


def _value(part: Assignment, present: Any) -> Any:
    if not part.sign:
        return part.value
    where = place_of(str(part))
    return parse_increment(part.sign, part.value, where).applied_to(present, where)


def _option(game: GameSpec, setup: Setup, part: Assignment) -> Any:
    """The new value of a game's option.

    If the option is the game's handicap, an increment applies to each seat's amount, even a default one.
    """
    name = normalize(part.key)
    playable = name in setup.options and setup.players in game.rules.players
    if not part.sign or not playable:  # The scenario will refuse a set-up that cannot be played.
        return part.value
    if game.handicap and game.handicap.key == name:
        return _value(part, list(game.handicap.amounts(setup)))
    return _value(part, setup.options[name] or "")


def parse_changes(texts: Sequence[str]) -> list[Change]:
    changes = [change for text in texts for change in _expanded(text)]
    require(len(changes) <= MAX_CHANGES, f"--with gives {len(changes)} changes; the most is {MAX_CHANGES}.")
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
    require(
        0 < len(name) <= _MAX_NAME_LENGTH, f"{where}: a name has from 1 to {_MAX_NAME_LENGTH} characters."
    )
    require(name.lower() != BASELINE, f"{where}: '{BASELINE}' names the side with no change. Choose another.")
    return name, named[2]


def _parts(text: str, where: str) -> list[Assignment]:
    """Split a change into assignments.

    A value may hold semicolons, so one ends it only where a key follows.
    """
    parts: list[Assignment] = []
    unreadable = f"{where}: write it as KEY=VALUE."
    for piece in filter(str.strip, text.split(";")):
        if _STARTS_PART.match(piece):
            left, _, value = piece.partition("=")
            parts.append(Assignment(*key_and_sign(left), value))
        else:
            require(bool(parts) and not is_numeric(parts[-1].value), unreadable)
            parts[-1] = parts[-1]._replace(value=f"{parts[-1].value};{piece}")
    require(bool(parts) and all(part.key for part in parts), unreadable)
    return [part._replace(value=part.value.strip()) for part in parts]


def _expanded(text: str) -> list[Change]:
    where = f"--with {shortened(text)}"
    name, rest = _name_and_rest(text, where)
    parts = _parts(rest, where)
    for part in parts:
        require(
            sum(normalize(other.key) == normalize(part.key) for other in parts) == 1,
            f"{where}: {shortened(part.key)} is given twice. Repeat --with for rival changes.",
        )
    sweeps = {part: sweeps_in(part.value, where) for part in parts}
    axes = tuple(_axis(part, sweep) for part in parts for sweep in sweeps[part])
    require(len(axes) <= _MAX_SWEPT, f"{where}: one change can sweep two values at most.")
    choices = [product(*(sweep.values for sweep in sweeps[part])) for part in parts]
    return [
        Change(
            tuple(
                part._replace(value=fill_sweeps(part.value, numbers))
                for part, numbers in zip(parts, chosen, strict=True)
            ),
            axes,
            tuple(map(float, chain(*chosen))),
            name,
        )
        for chosen in product(*choices)
    ]


def _axis(part: Assignment, sweep: Sweep) -> str:
    return _AXES[part.sign].format(f"entry {sweep.entry} of {part.key}" if sweep.entry else part.key)
