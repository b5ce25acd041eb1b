"""Small pieces of the reports' sentences."""

from collections.abc import Iterable, Sequence

from balance_reports.document.report import Row, ScenarioInfo


def listed(items: Iterable[object], joiner: str = "and") -> str:
    words = [str(item) for item in items]
    return f"{', '.join(words[:-1])} {joiner} {words[-1]}" if len(words) > 1 else "".join(words)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def span(low: object, high: object) -> str:
    return str(low) if low == high else f"{low} to {high}"


def marked(piece: Row, text: str) -> str:
    """A star marks a stand-in wherever one is named."""
    return text + ("*" if piece["source"] == "estimated" else "")


def stand_ins(pieces: Sequence[Row]) -> tuple[int, int]:
    """How many of the pieces are stand-ins, and how many there are."""
    estimated = sum(piece["copies"] for piece in pieces if piece["source"] == "estimated")
    return estimated, sum(piece["copies"] for piece in pieces)


def who_played(facts: ScenarioInfo) -> str:
    if facts.strategies[0] == "mixed":
        return "Each game drew its players by lot from the built-in ways of playing."
    if facts.equal_players:
        return f"Every seat was played by the strategy '{facts.strategies[0]}'."
    return f"In seat order, the strategies were {listed(map(repr, facts.strategies))}."
