"""Tests whether a position is among those that a seat imagines."""

from collections import Counter
from typing import Any

import numpy as np

from balance_sim.kit.memory.viewing import SeatView
from balance_sim.kit.public.cards import Hand
from balance_sim.kit.public.fields import NONE
from balance_sim.kit.public.secrets import SeenBy

_Group = tuple[Counter[int], Counter[int] | None]  # A group has slots, and the cards in them if those matter.


def is_imagined(view: SeatView, position: Any) -> bool:
    """Return whether the seat's lots can be dealt to its slots so as to give the position's hidden cards."""
    groups: list[_Group] = [(Counter(slot for slot in (*view.loose, *view.boxed) if slot > 0), None)]
    in_order: dict[int, Counter[int]] = {}
    for leaf in (leaf for leaf in view.leaves if leaf.offset in view.slots):
        value, slots = leaf.value_in(position), view.slots[leaf.offset]
        cards = value if isinstance(value, list) else [value] * (value != NONE)
        if len(cards) != len(slots):
            return False
        if leaf.shape.kind is Hand and leaf.shape.seen_by != SeenBy.OTHERS:
            known = Counter(~slot for slot in slots if slot < 0)
            if known - Counter(cards):
                return False
            groups.append((Counter(slot for slot in slots if slot > 0), Counter(cards) - known))
            continue
        for slot, card in zip(slots, cards, strict=True):
            if slot > 0:
                in_order.setdefault(slot, Counter())[card] += 1
            elif ~slot != card:
                return False
    groups += [(Counter({slot: cards.total()}), cards) for slot, cards in in_order.items()]
    return _can_deal(view.cards, groups)


def _can_deal(lots: Counter[tuple[int, int]], groups: list[_Group]) -> bool:
    """Solve for how many of each lot's cards go to each kind of slot in each group."""
    # SciPy is slow to import, and only `game check` comes here.
    from scipy.optimize import LinearConstraint, milp
    from scipy.sparse import coo_array

    totals: dict[object, int] = {("lot", *entry): count for entry, count in lots.items()}
    terms = []
    for number, (slots, cards) in enumerate(groups):
        totals |= {("slot", number, slot): count for slot, count in slots.items()}
        totals |= {("card", number, card): count for card, count in (cards or {}).items()}
        terms += [
            [("lot", lot, card), ("slot", number, slot), *([("card", number, card)] if cards else [])]
            for slot in slots
            for lot, card in lots
            if slot >> lot & 1 and (cards is None or card in cards)
        ]
    if not terms:
        return not any(totals.values())
    rows = {key: row for row, key in enumerate(totals)}
    cells = np.array([(rows[key], column) for column, keys in enumerate(terms) for key in keys])
    matrix = coo_array((np.ones(len(cells)), (cells[:, 0], cells[:, 1])), (len(rows), len(terms)))
    wanted = list(totals.values())
    ones = np.ones(len(terms))
    return bool(
        milp(0 * ones, integrality=ones, constraints=LinearConstraint(matrix, wanted, wanted)).success
    )
