"""How each group of Dinosaur Island's estimated values is redrawn."""

from collections import Counter
from collections.abc import Callable
from random import Random
from typing import Any

from balance_sim.dinosaur_island.rules.vocabulary import BASIC_KINDS, MAX_AMOUNT, MAX_EFFECT_AMOUNT, Dna
from balance_sim.packs.model import Pack
from balance_sim.packs.redrawing import Ranges, Redraw, nudged

_COLOURS = [kind.name.lower() for kind in Dna]
Change = Callable[[Pack, Any, Random], Any]


def _cards(table: str, change: Change) -> Callable[[Pack, Redraw], Pack]:
    """Build the function that redraws one table.

    A stand-in may be replaced by a copy of a published card of its kind; otherwise `change` varies its
    values.
    """

    def redraw(pack: Pack, draw: Redraw) -> Pack:
        def one(row: Any, rng: Random) -> Any:
            kind = getattr(row, "kind", None)
            real = [
                other
                for other in pack.deck(table)
                if other.source == "published"
                and getattr(other, "kind", None) == kind
                and (table, other.id) not in draw.spared
            ]
            if row.source == "estimated" and rng.random() < pack.settings.doubt.stand_in_swap and real:
                kept = {
                    name: getattr(row, name)
                    for name in ("id", "name", "copies", "source", "min_players")
                    if hasattr(row, name)
                }
                return rng.choice(real).model_copy(update=kept)
            return change(pack, row, rng)

        return draw.table(pack, table, one)

    return redraw


def _attraction(pack: Pack, row: Any, rng: Random) -> Any:
    row = nudged(row, "cost", pack.settings.doubt.attraction_cost, rng, 0, MAX_AMOUNT)
    return nudged(row, "points", pack.settings.doubt.attraction_points, rng, 0, MAX_AMOUNT)


def _recipe(pack: Pack, row: Any, rng: Random) -> Any:
    if not pack.settings.doubt.recipe_colours:
        return row
    drawn: Counter[str] = Counter()
    for colours in (_COLOURS[:BASIC_KINDS], _COLOURS[BASIC_KINDS:]):
        drawn.update(rng.choices(colours, k=sum(getattr(row, colour) for colour in colours)))
    return row.model_copy(
        update={colour: min(drawn[colour], pack.settings.max_storage) for colour in _COLOURS}
    )


def _specialist(pack: Pack, row: Any, rng: Random) -> Any:
    return nudged(row, "workers", pack.settings.doubt.specialist_workers, rng, 0, MAX_EFFECT_AMOUNT)


def _objectives(pack: Pack, draw: Redraw) -> Pack:
    def one(row: Any, rng: Random) -> Any:
        part = pack.settings.doubt.objective_threshold
        # A card that could never be claimed is not a plausible one.
        most = pack.settings.max_excitement if row.family == "excitement" else MAX_AMOUNT
        max_change = max(1, round(part * row.threshold)) if part else 0
        return nudged(row, "threshold", max_change, rng, 1, max(most, row.threshold))

    return draw.table(draw.table(pack, "objectives", one), "solo_cards", one)


RANGES: Ranges = {
    "attractions": _cards("attractions", _attraction),
    "objectives": _objectives,
    "recipes": _cards("recipes", _recipe),
    "specialists": _cards("specialists", _specialist),
    "lab upgrades": _cards("lab_upgrades", lambda pack, row, rng: row),
}
