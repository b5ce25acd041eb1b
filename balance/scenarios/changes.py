"""Reads `--with`: changes to a scenario, and sweeps of them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import product

from balance.base.options import whole
from balance.games.registry import game_options
from balance.scenarios.options import ScenarioOptions
from balance.scenarios.scenario import Scenario
from balance_sim.errors import InputError, require, shortened
from balance_sim.packs.loading import lay_over
from balance_sim.tables import word
from balance_strategies.roster import DEFAULT

MOST_CHANGES = 200
_NUMBER = r"[+-]?\d{1,9}(?:\.\d{1,6})?"
_SWEEP = re.compile(rf"({_NUMBER}) ?\.\. ?({_NUMBER})(?: ?: ?({_NUMBER}))?")


@dataclass(frozen=True)
class Change:
    parts: tuple[tuple[str, str], ...]  # keys and values
    swept: tuple[str, ...] = ()
    at: tuple[float, ...] = ()  # the values of the swept keys

    def __str__(self) -> str:
        return ";".join(f"{key}={value}" for key, value in self.parts)

    def applied(self, scenario: Scenario, given: ScenarioOptions) -> Scenario:
        """The scenario with this change. `given` says how to read any files that the change names."""
        # Another game's option is refused as such, unless this game has a setting of that name.
        own_keys = {option.keyword for option in game_options(scenario.game.name)}
        game_keys = own_keys | ({option.keyword for option in game_options()} - scenario.pack.entries.keys())
        own = {
            word(key): value
            for key, value in self.parts
            if word(key) in ("players", "strategy", "pack", *game_keys)
        }
        settings = [f"{key}={value}" for key, value in self.parts if word(key) not in own]
        schema, pack = scenario.game.rules.schema, scenario.pack
        try:
            if "pack" in own:
                pack = lay_over(schema, pack, given.inputs.pack_folder(schema, own["pack"]))
            schema.validate(pack)
            changed = (scenario.played_by(DEFAULT) if "strategy" in own else scenario).but(
                players=whole(own["players"], "players", 1, 99) if "players" in own else None,
                changes=settings,
                pack=pack,
                **{name: value for name, value in own.items() if name in game_keys},
            )
            if "strategy" in own:
                return changed.played_by(own["strategy"], given.inputs, plain=given.plain_python)
            return changed
        except InputError as error:
            problem = re.sub(r"^--set [^:]*: ", "", str(error))
            raise InputError(f"--with {shortened(str(self))}: {problem}") from None


def parse_changes(texts: Sequence[str]) -> list[Change]:
    changes = [change for text in texts for change in _expanded(text)]
    require(len(changes) <= MOST_CHANGES, f"--with gives {len(changes)} changes; the most is {MOST_CHANGES}.")
    return list({str(change): change for change in changes}.values())


def _expanded(text: str) -> list[Change]:
    parts = [part.partition("=") for part in text.split(";") if part.strip()]
    require(
        bool(parts) and all(key.strip() and equals for key, equals, _ in parts),
        f"--with {shortened(text)}: write it as KEY=VALUE.",
    )
    keys = [key.strip() for key, _, _ in parts]
    for key in keys:
        require(
            sum(word(each) == word(key) for each in keys) == 1,
            f"--with {shortened(text)}: {shortened(key)} is given twice. Repeat --with for rival changes.",
        )
    values = [_values(text, value.strip()) for _, _, value in parts]
    swept = [index for index, (_, _, value) in enumerate(parts) if _SWEEP.fullmatch(value.strip())]
    require(len(swept) <= 2, f"--with {shortened(text)}: one change can sweep two values at most.")
    return [
        Change(
            tuple(zip(keys, chosen, strict=True)),
            tuple(keys[i] for i in swept),
            tuple(float(chosen[i]) for i in swept),
        )
        for chosen in product(*values)
    ]


def _values(text: str, value: str) -> list[str]:
    if not (sweep := _SWEEP.fullmatch(value)):
        return [value]
    first, last, step = Decimal(sweep[1]), Decimal(sweep[2]), abs(Decimal(sweep[3] or 1))
    require(step > 0, f"--with {shortened(text)}: a sweep's step cannot be 0.")
    count = int(abs(last - first) / step) + 1
    require(
        count <= MOST_CHANGES,
        f"--with {shortened(text)}: that sweeps {count:,} values; the most is {MOST_CHANGES}.",
    )
    values = sorted(first + index * step.copy_sign(last - first) for index in range(count))
    return [f"{value.normalize():f}" for value in values]
