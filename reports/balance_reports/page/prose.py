"""Small helpers for building the reports' sentences."""

from collections.abc import Iterable, Sequence

from balance_reports.evidence.figures import Figure
from balance_reports.evidence.scenario_info import PieceInfo, ScenarioInfo
from balance_reports.page.numbers import brief, from_to, percent
from balance_reports.stats.estimates import Estimate


def listed(items: Iterable[str | int], joiner: str = "and") -> str:
    words = [str(item) for item in items]
    return f"{', '.join(words[:-1])} {joiner} {words[-1]}" if len(words) > 1 else "".join(words)


def first_few(names: Sequence[str], most: int) -> str:
    """The first names, and how many more there are."""
    if len(names) <= most + 1:  # "and 1 more" would be no shorter than the name.
        return listed(names)
    return listed([*names[:most], f"{len(names) - most} more"])


def plural(noun: str, count: int | str) -> str:
    """The singular or the plural of a noun, to follow a count that may already be formatted."""
    return noun if str(count) == "1" else f"{noun}s"


def counted(count: int | str, noun: str) -> str:
    return f"{count if isinstance(count, str) else format(count, ',')} {plural(noun, count)}"


def span(low: str | int, high: str | int) -> str:
    return str(low) if low == high else f"{low} to {high}"


def marked(piece: PieceInfo, text: str) -> str:
    """Add a star to the text if the piece is a stand-in."""
    return text + ("*" if piece["source"] == "estimated" else "")


def stand_ins(pieces: Sequence[PieceInfo]) -> tuple[int, int]:
    """How many of the pieces are stand-ins, and how many there are."""
    estimated = sum(piece["copies"] for piece in pieces if piece["source"] == "estimated")
    return estimated, sum(piece["copies"] for piece in pieces)


def who_played(info: ScenarioInfo) -> str:
    if info.is_mixed:
        return "Each game drew its players by lot from the built-in ways of playing."
    if info.equal_players:
        return f"Every seat was played by the strategy '{info.strategies[0]}'."
    return f"In seat order, the strategies were {listed(map(repr, info.strategies))}."


def lower_first(text: str) -> str:
    """Lower the first letter, unless the text starts with an abbreviation such as VP."""
    return text if text[:2].isupper() else text[:1].lower() + text[1:]


def upper_first(text: str) -> str:
    return text[:1].upper() + text[1:]


def percentages(shares: Iterable[float]) -> str:
    return listed(map(percent, shares))


def amount(figure: Figure, value: Estimate) -> str:
    return f"{brief(value)} {figure.unit}".rstrip()


def moved(figure: Figure, before: Estimate, after: Estimate) -> str:
    """A phrase such as "the winning score from 69 to 66 VP"."""
    return f"{named(figure)} {from_to(before, after)} {figure.unit}".rstrip()


def named(figure: Figure) -> str:
    label = lower_first(figure.label)
    return label if figure.seat or label.startswith("the ") else f"the {label}"


def heading(name: str) -> str:
    """Turn the name of a column or a kind, such as `lab_upgrade`, into a heading."""
    return name.replace("_", " ").capitalize()


def change_axis(figure: Figure) -> str:
    """The label of an axis that shows changes in the figure."""
    unit = "percentage points" if figure.is_share else figure.unit
    return f"Change in {lower_first(figure.label)}" + (f" ({unit})" if unit else "")
