"""The networks that a run played by. Each is kept in a file that is named after its hash."""

from contextlib import suppress
from pathlib import Path

from balance.base.files import write_atomically
from balance_sim.core.errors import InputError
from balance_strategies.network.files import NETWORK_SUFFIX, digest_of
from balance_strategies.roster import Strategy

NETWORKS = "networks"


class MissingNetworkError(InputError):
    """Raised for a lost network.

    It cannot be made again, since training gives other bits on other processors.
    """


def network_path(run: Path, digest: str) -> Path:
    return run / NETWORKS / f"{digest}{NETWORK_SUFFIX}"


def keep_network(run: Path, strategy: Strategy) -> None:
    if strategy.network and not kept_network(run, strategy.network):
        write_atomically(network_path(run, strategy.network), strategy.network_file, durable=True)


def kept_network(run: Path, digest: str) -> bytes | None:
    """The run's copy, unless it is missing or damaged."""
    with suppress(OSError):
        content = network_path(run, digest).read_bytes()
        if digest_of(content) == digest:
            return content
    return None
