"""Which of a table's columns each heading stands for."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property

from balance_sim.errors import InputError, shortened
from balance_sim.tables.values import is_number, word

_MISSPELT = 0.8  # how alike two names must be for one to pass as a slip of the other
# Each is read so only where the table has the column, the file lacks it, and the word is no column itself.
_SYNONYMS = {
    "copies": ("qty", "quantity", "count", "copy", "numberofcopies", "수량", "개수", "매수"),
    "cost": ("price", "가격", "비용"),
    "price": ("cost", "가격", "비용"),
    "points": ("vp", "vps", "victorypoints", "pts"),
    "kind": ("type",),
    "seats": ("capacity",),
    "storeys": ("stories", "floors"),
    "clumsiness": ("clumsy",),
    "minutes": ("mins",),
    "setting": ("key",),
}
_LABELS = ("name", "source", "estimated_columns", "about")  # which change no game


@dataclass(frozen=True)
class Columns:
    """What a table may have: every column of one of the layouts, and any of the optional ones."""

    layouts: Sequence[Collection[str]]
    optional: Collection[str] = ()

    @cached_property
    def known(self) -> set[str]:
        return {*self.optional, *self.required}

    @cached_property
    def required(self) -> set[str]:
        return {column for layout in self.layouts for column in layout}

    def named(self, header: Sequence[str]) -> list[str]:
        """`MinPlayers` is `min_players`, and `Cost ($)` or `Price` is `cost` unless another column is."""
        names = [word(cell.lstrip("#")) for cell in header]
        absent = {_bare(name): name for name in self.known if name not in names}
        spelt = [absent.get(_bare(name), name) for name in names]
        meant = {
            other: name
            for name in sorted(self.known - set(spelt))
            for other in _SYNONYMS.get(name, ())
            if other not in self.known
        }
        return [meant.get(_bare(name), name) for name in spelt]

    def nearest_layout(self, names: Collection[str]) -> Collection[str]:
        return min(self.layouts, key=lambda layout: len(set(layout) - set(names)))

    def check(self, where: str, names: list[str]) -> None:
        strays = [name for name in names if name and name not in self.known]
        missing = [column for column in self.nearest_layout(names) if column not in names]
        if missing:
            misspelt = [name for name in strays if get_close_matches(name, missing, cutoff=0.6)]
            hint = f" Is '{shortened(misspelt[0])}' misspelt?" if misspelt else ""
            raise InputError(f"{where}: no column named {', '.join(missing)}.{hint}")
        for name in self.known:
            if names.count(name) > 1:
                raise InputError(f"{where}: there are two columns named '{name}'.")

    def check_stray(self, where: str, stray: str, cells: Collection[str], names: Collection[str]) -> None:
        """A misnamed optional column would pass for a note, and its values would not be played."""
        absent = [column for column in self.optional if column not in names]
        meant = get_close_matches(stray, absent, n=1, cutoff=_MISSPELT)
        meant += [column for column in absent if column.endswith(f"_{stray}")]
        if cells and all(map(is_number, cells)):  # such as `New cost`
            words = set(re.findall(r"[^\W_]+", stray))
            played = (column for column in absent if column not in _LABELS)
            meant += [column for column in played if words & {column, *_SYNONYMS.get(column, ())}]
        if meant:
            raise InputError(f"{where}: unknown column '{shortened(stray)}'. Did you mean '{meant[0]}'?")


def _bare(name: str) -> str:
    """Without a unit, punctuation or spaces."""
    return re.sub(r"[(\[][^(\[]*[)\]]$|[_.:?*]", "", name)


def is_synonym(heading: str, column: str) -> bool:
    return _bare(word(heading)) in _SYNONYMS.get(column, ())
