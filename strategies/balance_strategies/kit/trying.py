"""Finds the kinds of move that should not be tried on a copy, which is the dearest part of a decision."""

from typing import Any

import numpy as np

from balance_strategies.kit.policy import kind_of, outcome_of, shows_gain
from balance_strategies.network.experience import NO_DESCRIPTION

_RARE = 0.03  # A kind is worth trying if more than this share of its moves do other than they usually do.
_UNEVEN = 10  # A trial favours a seat if it shows a gain this many times as often as it does to another.
_LEAST_GAINS = 30  # That other seat would have seen this many gains, if it were as well served.


def idle_kinds(experience: Any, encoder: Any) -> list[int]:
    options = np.asarray(experience["options"][: experience["option_count"]])
    options, keys = options[options["trial"] != NO_DESCRIPTION], experience["descriptions"]["key"]
    pairs, counts = np.unique(
        [keys[options["move"]], outcome_of(keys[options["trial"]])], axis=1, return_counts=True
    )
    moves, firsts = np.unique(pairs[0], return_index=True)
    kinds = [kind_of(encoder, move) for move in moves.tolist()]
    met, usual = (np.bincount(kinds, join.reduceat(counts, firsts)) for join in (np.add, np.maximum))
    # If most moves of a kind were met only once, nothing is known of what they usually do.
    repeats = met - np.bincount(kinds)
    return list(np.flatnonzero((met - usual <= _RARE * repeats) & (2 * repeats > met)))


def uneven_kinds(experience: Any, encoder: Any) -> list[int]:
    """The kinds whose trials show one seat its gains and not another, which would pass for a seat's edge.

    That happens where the seats choose in secret one after the other, and the last one's move settles it all.
    """
    decisions = np.asarray(experience["decisions"][: experience["decision_count"]])
    options, keys = (
        np.asarray(experience["options"][: experience["option_count"]]),
        experience["descriptions"]["key"],
    )
    seats = np.repeat(decisions["seat"], decisions["end_option"] - decisions["first_option"])
    is_tried = options["trial"] != NO_DESCRIPTION
    options, seats, found = options[is_tried], seats[is_tried], []
    kinds = np.array([kind_of(encoder, move) for move in keys[options["move"]].tolist()])
    for kind in np.unique(kinds).tolist():
        own = kinds == kind
        trials, gains = (
            np.bincount(seats[own]),
            np.bincount(seats[own], shows_gain(keys[options["trial"][own]])),
        )
        expected = trials * (gains / np.maximum(1, trials)).max()
        if ((expected >= _LEAST_GAINS) & (_UNEVEN * gains < expected)).any():
            found.append(kind)
    return found
