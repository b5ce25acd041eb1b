"""The handicap of a user's game: the amounts that `fairness` tries, for seats or for sides."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from balance.scenarios.game_spec import Amounts, Groups, Handicap, extras_up_to, rising_extras
from balance_reports.evidence.contest import Side
from balance_sim.kit.packing import for_each_seat
from balance_sim.kit.wording import spaced
from balance_sim.ruleset import Setup

_MIN_EXTRA_LIMIT, _MAX_EXTRA_LIMIT = 12, 30
_FIRST_STEPS = (1, 2, 5, -1, -3)
_FIRST_SIDE_STEPS = (1, 3, 6, -1, -3, -6)


def handicap_of(key: str, sides_at: Callable[[Setup], Sequence[Side]] | None) -> Handicap:
    """`sides_at` gives a set-up's fixed sides, in a game that may have any."""

    def amounts(setup: Setup) -> list[int]:
        return for_each_seat(getattr(setup.pack.settings, key), setup.players)

    def max_extra(setup: Setup) -> int:
        return min(_MAX_EXTRA_LIMIT, max(_MIN_EXTRA_LIMIT, amounts(setup)[0]))

    def first_tries(setup: Setup, _: Groups) -> list[Amounts]:
        if sides := sides_at(setup) if sides_at else ():
            totals = (rising_extras(len(sides), step, max_extra(setup)) for step in _FIRST_SIDE_STEPS)
            return [*dict.fromkeys(_shared_out(extras, sides) for extras in totals)]
        return [*dict.fromkeys(rising_extras(setup.players, step, max_extra(setup)) for step in _FIRST_STEPS)]

    def candidates(setup: Setup, _: Groups) -> NDArray[np.int64]:
        now = amounts(setup)
        present = tuple(amount - now[0] for amount in now)
        if sides := sides_at(setup) if sides_at else ():
            most = max_extra(setup) * max(len(side.seats) for side in sides)
            return np.array(
                [present, *(_shared_out(extras, sides) for extras in extras_up_to(len(sides), most))]
            )
        return np.array([present, *extras_up_to(setup.players, max_extra(setup))])

    by_side = " Partners share what their side gets, as evenly as it divides." if sides_at else ""
    return Handicap(
        lever=key,
        key=key,
        noun=spaced(key),
        form="{}",
        searched=f"One seat keeps seat 1's amount, and any other may get up to {_MIN_EXTRA_LIMIT} more, or "
        f"as much again, up to {_MAX_EXTRA_LIMIT}.{by_side}",
        amounts=amounts,
        first_tries=first_tries,
        candidates=candidates,
        typical_amount=2,
        gift=1,
    )


def _shared_out(totals: Amounts, sides: Sequence[Side]) -> Amounts:
    """Divide each side's extra among its seats. A side can then get a single unit, however large it is."""
    extras = {
        seat: total // len(side.seats) + (place < total % len(side.seats))
        for total, side in zip(totals, sides, strict=True)
        for place, seat in enumerate(side.seats)
    }
    return tuple(extras[seat] for seat in sorted(extras))
