"""How each group of Rhino Hero's estimated values is redrawn."""

from dataclasses import replace
from random import Random
from typing import Any

import numpy as np

from balance_sim.packs.model import Pack
from balance_sim.packs.redrawing import Ranges, Redraw
from balance_sim.rhino_hero.rules.settings import Collapse

_RANGE = 1.96  # standard deviations from a value to either end of its range


def _roofs(pack: Pack, draw: Redraw) -> Pack:
    kinds = [row for row in pack.deck("roofs") if ("roofs", row.id) not in draw.spared]

    def one(row: Any, rng: Random) -> Any:
        changed = rng.random() < pack.settings.doubt.roofs_changed
        return rng.choice(kinds).model_copy(update={"copies": 1}) if changed else row

    return draw.table(pack, "roofs", one)


def _model(pack: Pack, draw: Redraw) -> Pack:
    """Within each setting's range; or for a calibrated model, by its covariance."""
    model, terms = pack.settings.collapse, list(Collapse.model_fields)
    steps = np.array([draw.rng(term).gauss(0, 1) for term in terms])
    if model.covariance:
        sizes, axes = np.linalg.eigh(np.reshape(model.covariance, (len(terms), len(terms))))
        moves = axes @ (np.sqrt(sizes.clip(0)) * steps)
    else:
        entries = [pack.entries[f"collapse.{term}"] for term in terms]
        ends = [each.high if step > 0 else each.low for each, step in zip(entries, steps, strict=True)]
        reach = [0 if end is None else abs(end - each.value) for each, end in zip(entries, ends, strict=True)]
        moves = steps * reach / _RANGE
    values = {
        term: round(getattr(model, term) + float(move), 3)
        for term, move in zip(terms, moves, strict=True)
        if ("settings", f"collapse.{term}") not in draw.spared
    }
    redrawn = {
        f"collapse.{term}": pack.entries[f"collapse.{term}"].model_copy(update={"value": value})
        for term, value in values.items()
    }
    settings = pack.settings.model_copy(update={"collapse": model.model_copy(update=values)})
    return replace(pack, entries={**pack.entries, **redrawn}, settings=settings)


RANGES: Ranges = {"roofs": _roofs, "collapse model": _model}
