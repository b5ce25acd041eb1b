"""Counter-based randomness: SplitMix64, with a stream for each source of chance.

A stream is a 64-bit key, and its nth number depends on nothing else. So a game can be replayed alone, and two
scenarios on one seed get the same dice and shuffles: the method of common random numbers.
"""

import numpy as np

from balance_sim.core.kernel import kernel
from balance_sim.core.records import Array

Stream = np.uint64

_GAMMA = np.uint64(0x9E3779B97F4A7C15)
_FIRST_MULTIPLIER = np.uint64(0xBF58476D1CE4E5B9)
_SECOND_MULTIPLIER = np.uint64(0x94D049BB133111EB)
_FIRST_SHIFT, _SECOND_SHIFT, _LAST_SHIFT = np.uint64(30), np.uint64(27), np.uint64(31)
_HALF = np.uint64(32)
_SPARE_BITS = np.uint64(11)  # A double holds 53 of the 64 bits.
_UNIT = 2.0**-53


class Rng:
    """A stream, and how far it has been read."""

    stream: Stream
    draws: int


@kernel
def number(stream: Stream, index: int) -> np.uint64:
    """The stream's number at `index`, from 0. The ufuncs wrap without the warning that operators give."""
    z = np.add(stream, np.multiply(np.uint64(np.int64(index + 1)), _GAMMA))
    z = np.multiply(z ^ (z >> _FIRST_SHIFT), _FIRST_MULTIPLIER)
    z = np.multiply(z ^ (z >> _SECOND_SHIFT), _SECOND_MULTIPLIER)
    return np.uint64(z ^ (z >> _LAST_SHIFT))


@kernel
def game_stream(seed: np.uint64, game_number: int) -> Stream:
    """The root stream of one game.

    The seed is mixed first, so that the streams of two seeds do not overlap.
    """
    return number(number(seed, 0), game_number)


@kernel
def branch(stream: Stream, source: int, occasion: int) -> Stream:
    """The stream of one source (the dice, a deck, a seat) on one occasion (a round, a shuffle)."""
    return number(number(stream, source), occasion)


@kernel
def below(stream: Stream, index: int, bound: int) -> int:
    """A whole number from 0 up to, and without, `bound`."""
    return int(np.int64(((number(stream, index) >> _HALF) * np.uint64(bound)) >> _HALF))


@kernel
def fraction(stream: Stream, index: int) -> float:
    return float(np.int64(number(stream, index) >> _SPARE_BITS)) * _UNIT


@kernel
def next_below(rng: Rng, bound: int) -> int:
    rng.draws += 1
    return below(rng.stream, rng.draws, bound)


@kernel
def shuffle(order: Array[int], count: int, stream: Stream) -> None:
    """Fill `order` with 0 to count - 1 by inside-out Fisher-Yates, so that one more card moves few."""
    for card in range(count):
        place = below(stream, card, card + 1)
        order[card] = order[place]
        order[place] = card
