"""Makes a trained network explore again, so that it can give up a habit that an edit has made bad."""

import numpy as np

from balance_strategies.network.layers import POLICY_UNITS, Network


def softened(network: Network, entropy: float) -> Network:
    """The network with the logits that it would have under that bonus for entropy.

    A settled logit is the move's advantage over the temperature. At the end of a training a poor move is so
    unlikely that it is never tried, and the bonus alone, whose pull fades with a move's chance, cannot
    bring it back.
    """
    settled, wanted = network.traits["temperature"], entropy * network.traits["spread"]
    if settled >= wanted:
        return network
    moves = network.weights.moves.copy()
    moves[:, POLICY_UNITS:] = np.rint(moves[:, POLICY_UNITS:] * (settled / wanted))
    traits = network.traits | {"temperature": wanted}
    return network._replace(weights=network.weights._replace(moves=moves), traits=traits)
