"""Finds the kinds of move that are not worth trying on a copy, which is the dearest part of a decision."""

from typing import Any

import numpy as np

from balance_strategies.kit.policy import kind_of, outcome_of
from balance_strategies.network.experience import NO_DESCRIPTION

_RARE = 0.03  # A kind is worth trying if more than this share of its moves do other than they usually do.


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
