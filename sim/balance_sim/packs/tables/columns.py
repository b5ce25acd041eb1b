"""Which of a table's columns each heading stands for."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property, lru_cache

from balance_sim.core.errors import InputError, shortened
from balance_sim.packs.tables.values import is_number, normalize

_MISSPELT = 0.8  # Two names must be this similar for one to be taken as a misspelling of the other.
# A synonym applies only if the table has that column, the file lacks it, and the synonym is not itself a
# column.
_SYNONYMS = {
    "copies": (
        *("qty", "quantity", "count", "copy", "numberofcopies", "noofcopies", "ofcopies", "numcopies"),
        *("수량", "개수", "매수"),
    ),
    "cost": ("price", "가격", "비용"),
    "price": ("cost", "가격", "비용"),
    "points": ("vp", "vps", "victorypoints", "pts"),
    "kind": ("type",),
    "seats": ("capacity",),
    "storeys": ("stories", "floors"),
    "clumsiness": ("clumsy",),
    "minutes": ("mins",),
    "setting": ("key", "parameter", "variable", "name"),
}
# The first of these that a file has is read as `copies`, if no plainer heading is.
_COUNTS = (
    *("indeck", "numindeck", "numberindeck", "noindeck", "copiesindeck", "cardsindeck", "qtyindeck"),
    *("deckcount", "cardcount", "numberofcards", "noofcards", "ofcards", "numcards"),
    *("anzahl", "cantidad", "quantité", "quantidade", "quantità", "aantal", "장수", "枚数", "数量", "num"),
)
# A heading made of these words alone may count the copies, or may number the cards.
_COUNTING_WORDS = {
    *(
        "",
        "n",
        "x",
        "no",
        "nr",
        "nb",
        "num",
        "number",
        "nombre",
        "amount",
        "amt",
        "total",
        "freq",
        "frequency",
    ),
    *("times", "how", "many", "pcs", "pieces", "cards", "card", "tiles", "deck", "box", "supply", "stock"),
    *("print", "occurrences", "duplicates", "instances", "multiplicity", "of", "in", "per", "the", "to"),
}
_COUNT = re.compile(r"[x×]? ?(\d{1,9})([.,]0+)? ?[x×]?", re.IGNORECASE)
_MIN_DISTINCT = 8  # So many numbers, all different, are no counts of copies.
_GRADING = ("source", "estimated_columns")
LABELS = ("name", "about", *_GRADING)  # These change no game.


@dataclass(frozen=True)
class Columns:
    """What a table may have: every column of one of the layouts, and any of the optional ones."""

    layouts: Sequence[Collection[str]]
    optional: Collection[str] = ()
    omissible: Collection[str] = ()  # A line of text may end before these columns.
    name_headings: Sequence[str] = ()  # The first of these is read as `name`, if there is no name or id.
    # These are normalized headings, each with the column that the user has said it stands for.
    headings: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def known(self) -> set[str]:
        return {*self.optional, *self.required}

    @cached_property
    def required(self) -> set[str]:
        return {column for layout in self.layouts for column in layout}

    def named(self, header: Sequence[str]) -> list[str]:
        """The column that each heading stands for.

        `MinPlayers` is `min_players`, and `Cost ($)` or `Price` is `cost` unless another heading is.
        """
        names = [normalize(cell.lstrip("#") or cell) for cell in header]
        if stated := {name: self.headings[name] for name in names if self.headings.get(name) in self.known}:
            # A stated heading takes its column from a heading that merely has the column's name.
            names = [stated.get(name, f"other_{name}" if name in stated.values() else name) for name in names]
        absent = {_bare(name): name for name in self.known if name not in names}
        spelt = [absent.get(_bare(name), name) for name in names]
        meant = {
            other: name
            for name in sorted(self.known - set(spelt))
            for other in _SYNONYMS.get(name, ())
            if other not in self.known
        }
        names = [meant.get(_bare(name), name) for name in spelt]
        for column, headings in (("copies", _COUNTS), ("name", () if "id" in names else self.name_headings)):
            if column in self.known and column not in names:
                strays = {_bare(name): place for place, name in enumerate(names) if name not in self.known}
                for heading in [heading for heading in map(_bare, headings) if heading in strays][:1]:
                    names[strays[heading]] = column
        return names

    def is_synonym(self, heading: str, column: str) -> bool:
        name = normalize(heading.lstrip("#"))
        return column in self.known and _bare(name) != _bare(column) and self.headings.get(name) != column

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

    def check_stray(self, where: str, heading: str, cells: Sequence[str], names: Collection[str]) -> None:
        """Refuse a heading that looks like a misnamed optional column.

        It would pass for a note, and its values would not be played.
        """
        stray = normalize(heading.lstrip("#"))
        absent = [column for column in self.optional if column not in (*names, *_GRADING)]
        if "copies" in absent and _may_count(stray, cells):
            raise _may_be_copies(where, heading)
        meant = get_close_matches(stray, absent, n=1, cutoff=_MISSPELT)
        meant += [column for column in absent if column.endswith(f"_{stray}")]
        # A heading such as `New cost` over numbers is probably meant to be played.
        if cells and all(map(is_number, cells)):
            words = set(re.findall(r"[^\W_]+", stray))
            played = (column for column in absent if column not in (*LABELS, "id"))
            meant += [column for column in played if words & {column, *_SYNONYMS.get(column, ())}]
        if meant:
            raise InputError(f"{where}: unknown column '{shortened(stray)}'. Did you mean '{meant[0]}'?")


@lru_cache(1024)  # Each cell that may be a heading is compared with every column's name.
def _bare(name: str) -> str:
    """A heading without its unit, punctuation or spaces."""
    return re.sub(r"[(\[][^(\[]*[)\]]$|[_.:?*]", "", name)


def check_copies(where: str, heading: str, cells: Sequence[str]) -> None:
    """Refuse a column headed `Num` that holds serial numbers.

    That heading means a count of copies only in some lists.
    """
    if _bare(normalize(heading)) == "num" and _is_serial(cells):
        raise _may_be_copies(where, heading)


def _may_count(stray: str, cells: Sequence[str]) -> bool:
    words, counts = set(re.split(r"[\W_]+", stray)), [cell for cell in cells if _COUNT.fullmatch(cell)]
    is_named = words <= _COUNTING_WORDS or not words.isdisjoint({"copies", *_SYNONYMS["copies"]})
    return is_named and 2 * len(counts) >= max(1, len(cells)) and not _is_serial(cells)


def _is_serial(cells: Sequence[str]) -> bool:
    numbers = [int(found[1]) for cell in cells if (found := _COUNT.fullmatch(cell))]
    counts_up = len(numbers) > 1 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    return counts_up or len(set(numbers)) == len(numbers) >= _MIN_DISTINCT


def _may_be_copies(where: str, heading: str) -> InputError:
    return InputError(
        f"{where}: does '{shortened(heading)}' say how many copies there are? "
        "If so, name it 'copies'. If not, add a column 'copies', which may be empty."
    )
