"""Steps: the `+=` and `-=` that move a number, or each number of a list, from where it is."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from balance_sim.errors import shortened
from balance_sim.packs.model import mistake

_SIGNS = {"+": 1, "-": -1}
_AMOUNT = re.compile(r"[+-]?(?:\d{1,9}(?:\.\d{1,9})?|\.\d{1,9})")


@dataclass(frozen=True)
class Step:
    amounts: tuple[Decimal, ...]
    is_list: bool  # an amount for each entry, and not one for all

    def taken(self, value: Any, where: str) -> Any:
        """A number or a list, after the step. Whether that is in range is for its model to say."""
        entries = entries_of(value)
        for entry in entries:
            if isinstance(entry, bool) or not isinstance(entry, int | float):
                raise mistake(where, f"only a number can take a step, and this is {_shown(entry)}. Use =")
        if not entries:
            raise mistake(where, "this list is empty, so it has no number to step")
        if self.is_list and len(self.amounts) != len(entries):
            held = f"this holds {len(entries)}: {shortened(str(value))}"
            raise mistake(where, f"the step lists {len(self.amounts)}, and {held}")
        amounts = self.amounts if self.is_list else self.amounts * len(entries)
        moved = [_added(entry, amount) for entry, amount in zip(entries, amounts, strict=True)]
        return moved if isinstance(value, list | tuple) else moved[0]

    def widens(self, value: Any) -> bool:
        """Whether it lists several amounts for a single value."""
        return len(self.amounts) > 1 and len(entries_of(value)) == 1


def key_and_sign(key: str) -> tuple[str, str]:
    """What stands before the `=`, as the key and then `+`, `-` or nothing."""
    key = key.strip()
    return (key[:-1].strip(), key[-1]) if key.endswith(tuple(_SIGNS)) else (key, "")


def read_step(sign: str, text: str, where: str) -> Step:
    plain = text.replace("$", "").strip()
    is_list = plain.startswith("[") and plain.endswith("]")
    # Outside brackets a comma is refused, since `0,5` could be a half or two entries.
    amounts = plain[1:-1].replace(",", " ").split() if is_list else [plain]
    if not amounts or not all(map(_AMOUNT.fullmatch, amounts)):
        forms = "a number such as 2 or 0.5, or a list such as [0,1,2]"
        raise mistake(where, f"a step is {forms}, and not '{shortened(text.strip())}'")
    return Step(tuple(_SIGNS[sign] * Decimal(each) for each in amounts), is_list)


def entries_of(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _added(number: float, amount: Decimal) -> int | float:
    """In decimals, so that 0.1 and 0.2 make 0.3."""
    total = Decimal(str(number)) + amount
    return int(total) if total == int(total) else float(total)


def _shown(value: Any) -> str:
    if isinstance(value, bool):
        return "a yes or no"
    return f"the text '{shortened(str(value))}'" if value else "text"
