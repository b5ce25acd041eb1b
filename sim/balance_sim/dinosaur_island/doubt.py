"""How each group of Dinosaur Island's estimated values is redrawn."""

from collections import Counter
from collections.abc import Callable
from random import Random
from typing import Any

from balance_sim.dinosaur_island.limits import MAX_AMOUNT, MAX_EFFECT_AMOUNT
from balance_sim.dinosaur_island.vocabulary import BASIC_KINDS, Dna
from balance_sim.packs.doubt import Doubts, Redraw, nudged
from balance_sim.packs.model import Pack

_COLOURS = [kind.name.lower() for kind in Dna]
Change = Callable[[Pack, Any, Random], Any]


def _cards(table: str, change: Change) -> Callable[[Pack, Redraw], Pack]:
    """A stand-in may give way to a copy of a published card of its kind; otherwise its values move."""

    def redraw(pack: Pack, draw: Redraw) -> Pack:
        def one(row: Any, luck: Random) -> Any:
            kind = getattr(row, "kind", None)
            real = [
                each
                for each in pack.deck(table)
                if each.source == "published"
                and getattr(each, "kind", None) == kind
                and (table, each.id) not in draw.spared
            ]
            if row.source == "estimated" and luck.random() < pack.settings.doubt.stand_in_swap and real:
                kept = {
                    name: getattr(row, name)
                    for name in ("id", "name", "copies", "source", "min_players")
                    if hasattr(row, name)
                }
                return luck.choice(real).model_copy(update=kept)
            return change(pack, row, luck)

        return draw.table(pack, table, one)

    return redraw


def _attraction(pack: Pack, row: Any, luck: Random) -> Any:
    row = nudged(row, "cost", pack.settings.doubt.attraction_cost, luck, 0, MAX_AMOUNT)
    return nudged(row, "points", pack.settings.doubt.attraction_points, luck, 0, MAX_AMOUNT)


def _recipe(pack: Pack, row: Any, luck: Random) -> Any:
    if not pack.settings.doubt.recipe_colours:
        return row
    drawn: Counter[str] = Counter()
    for colours in (_COLOURS[:BASIC_KINDS], _COLOURS[BASIC_KINDS:]):
        drawn.update(luck.choices(colours, k=sum(getattr(row, colour) for colour in colours)))
    return row.model_copy(
        update={colour: min(drawn[colour], pack.settings.max_storage) for colour in _COLOURS}
    )


def _specialist(pack: Pack, row: Any, luck: Random) -> Any:
    return nudged(row, "workers", pack.settings.doubt.specialist_workers, luck, 0, MAX_EFFECT_AMOUNT)


def _objectives(pack: Pack, draw: Redraw) -> Pack:
    def one(row: Any, luck: Random) -> Any:
        part = pack.settings.doubt.objective_threshold
        # A card that could never be claimed is not a plausible one.
        most = pack.settings.max_excitement if row.family == "excitement" else MAX_AMOUNT
        reach = max(1, round(part * row.threshold)) if part else 0
        return nudged(row, "threshold", reach, luck, 1, max(most, row.threshold))

    return draw.table(draw.table(pack, "objectives", one), "solo_cards", one)


DOUBTS: Doubts = {
    "attractions": _cards("attractions", _attraction),
    "objectives": _objectives,
    "recipes": _cards("recipes", _recipe),
    "specialists": _cards("specialists", _specialist),
    "lab upgrades": _cards("lab_upgrades", lambda pack, row, luck: row),
}
