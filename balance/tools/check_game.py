"""`game check`: is my game sound?"""

from itertools import product
from pathlib import Path
from typing import Any

from balance.base.options import Changes
from balance.experiments import conformance
from balance.games.own_game.spec import HOW_TO_ADD, OwnSpec
from balance.games.spec import GameSpec, Part
from balance.scenarios.options import ScenarioOptions
from balance.scenarios.scenario import Scenario
from balance_sim.own_game import inspecting
from balance_sim.own_game.reading.functions import unused_names

_NEEDED_BY = {
    Part.PIECES: "components",
    Part.HANDICAP: "fairness",
    Part.NETWORK: "train",
}


def check_game(
    game: str | Path, *, pack: str | Path | None = None, set: Changes = (), plain_python: bool = False
) -> list[str]:
    """What holds of a sound game, a line each. An unsound one raises."""
    first = ScenarioOptions(game, None, "random", pack, set, plain_python=plain_python).scenario()
    spec, scenarios = first.game, _scenarios(game, first, pack, set, plain_python)
    ends, notes = [scenarios[0], scenarios[-1]][: len(scenarios)], []
    if isinstance(spec, OwnSpec):
        spec.costs_at(first.setup)  # these two find most mistakes within seconds
        spec.rules.pack_record(first.setup)
        notes = [note for each in ends for note in inspecting.notes_on(spec.definition, each.setup)]
    games = sum(map(conformance.require_ending_and_repeating, scenarios))
    compared = 0 if plain_python else sum(map(conformance.require_same_uncompiled, ends))
    positions = sum(map(conformance.require_no_leak, ends))
    counts = sorted({each.players for each in scenarios})
    return [
        f"{spec.rules.title} is sound, with {', '.join(map(str, counts))} playing:",
        f"- Games end, and seeds repeat: {games:,} games.",
        f"- Compiled equals uncompiled: {compared:,} games." if compared else "- Nothing was compiled.",
        f"- No move or choice depends on a hidden card: {positions:,} positions.",
        *(f"Note: {each}" for each in dict.fromkeys([*notes, *_advice(spec)])),
    ]


def _scenarios(
    game: str | Path, first: Scenario, pack: str | Path | None, changes: Changes, plain: bool
) -> list[Scenario]:
    """Each player count, with each choice of the options."""
    spec, scenarios = first.game, []
    for players in spec.rules.players:
        variants = spec.variants if players > 1 or spec.source else {}
        for values in product(*variants.values()):
            options: dict[str, Any] = dict(zip(variants, values, strict=True))
            scenarios.append(
                ScenarioOptions(game, players, "random", pack, changes, options, plain).scenario()
            )
    return scenarios


def _advice(spec: GameSpec) -> list[str]:
    if not isinstance(spec, OwnSpec):
        return []
    script = spec.definition.script
    return [
        *(f"{script.place(script.line_of(name))}: nothing uses {name}." for name in unused_names(script)),
        *(
            f"'{study}' cannot run yet. {HOW_TO_ADD[part]}"
            for part, study in _NEEDED_BY.items()
            if part not in spec.parts
        ),
    ]
