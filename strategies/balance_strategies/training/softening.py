"""Makes a trained network explore again, so that it can give up a habit that an edit has made bad."""

import numpy as np

from balance_strategies.network.layers import POLICY_UNITS, Network

_SETTLING_STEPS = 50  # A network that has been softened in full needs about this many steps to settle again.


def softened(network: Network, entropy: float, steps: int) -> Network:
    """The network with the logits that it would have under that bonus for entropy.

    A settled logit is the move's advantage over the temperature. At the end of a training a poor move is so
    unlikely that it is never tried, and the bonus alone, whose pull fades with a move's chance, cannot
    bring it back. A lesson of few `steps` softens it less, since it would be left playing loosely.
    """
    settled, wanted = network.traits["temperature"], entropy * network.traits["spread"]
    if settled >= wanted:
        return network
    moves, factor = network.weights.moves.copy(), (settled / wanted) ** min(1, steps / _SETTLING_STEPS)
    moves[:, POLICY_UNITS:] = np.rint(moves[:, POLICY_UNITS:] * factor)
    traits = network.traits | {"temperature": settled / factor}
    return network._replace(weights=network.weights._replace(moves=moves), traits=traits)
