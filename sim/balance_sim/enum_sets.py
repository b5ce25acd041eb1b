"""Constant sets of enum members that a kernel can test: a bit for each member."""

from collections.abc import Iterable

from balance_sim.kernel import kernel

_BITS = 63  # of a signed 64-bit integer


def enum_set(members: Iterable[int]) -> int:
    values = {int(member) for member in members}
    if not all(0 <= value < _BITS for value in values):
        raise ValueError(f"A set holds only members numbered from 0 to {_BITS - 1}")
    return sum(1 << value for value in values)


@kernel
def is_in(member: int, members: int) -> bool:
    return (members >> member) & 1 == 1
