"""Merges replicas of a network, which went on from the same weights on different games (local SGD)."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from balance_strategies.network.files import rows_for
from balance_strategies.network.layers import Matrices, Network

_GREATEST = ("sees_seat", "longest_game")  # What one replica has found of these traits holds for all.


def averaged(replicas: Sequence[Network]) -> Network:
    """The mean of the weights, by the inputs' names. An input that a replica has not met has zeros there."""
    inputs = tuple(dict.fromkeys(chain(*(replica.inputs for replica in replicas))))
    move_inputs = tuple(dict.fromkeys(chain(*(replica.move_inputs for replica in replicas))))
    aligned = [
        weights._replace(
            first=np.vstack([rows_for(inputs, own, weights.first[:-1]), weights.first[-1:]]),
            moves=rows_for(move_inputs, own_moves, weights.moves),
        )
        for own, own_moves, weights, *_ in replicas
    ]
    layers = (np.rint(np.mean(layer, axis=0)).astype(np.int16) for layer in zip(*aligned, strict=True))
    values = {name: [replica.traits[name] for replica in replicas] for name in replicas[0].traits}
    traits = {name: float(max(own) if name in _GREATEST else np.mean(own)) for name, own in values.items()}
    return Network(inputs, move_inputs, Matrices(*layers), traits, replicas[0].stages)
