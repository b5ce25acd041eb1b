"""What the reports on difficulty call the players and the set-ups."""

from typing import Any

from balance_reports.page.numbers import hedged
from balance_reports.page.prose import listed, upper_first
from balance_reports.stats.estimates import Sample
from balance_reports.studies.difficulty.evidence import Cell, DifficultyEvidence, Rates

NOVICES, PRACTISED, EXPERTS = "novices", "practised players", "experts"
_CALLED = {"": PRACTISED, "learned": PRACTISED, "novice": NOVICES, "expert": EXPERTS}


def own_players(found: DifficultyEvidence) -> str:
    return _CALLED.get(found.strategy, f"'{found.strategy}' players")


def by_skill(found: DifficultyEvidence, rates: Rates) -> dict[str, Sample]:
    """The wins of each kind of player, with the weakest first."""
    kinds = {NOVICES: rates.novices, own_players(found): rates.wins}
    kinds |= {EXPERTS: rates.strongest} if rates.experts else {}
    return {name: wins for name, wins in kinds.items() if wins}


def others_win(found: DifficultyEvidence, rates: Rates) -> str:
    """A sentence such as "Novices win 20%, and experts 85%.", or nothing if only one kind played."""
    others = [(name, wins) for name, wins in by_skill(found, rates).items() if name != own_players(found)]
    each = [f"{name} {'' if place else 'win '}{rate(wins)}" for place, (name, wins) in enumerate(others)]
    return f"{upper_first(listed(each))}." if each else ""


def rate(wins: Sample) -> str:
    return hedged(wins.share())


def games_of(players: int) -> str:
    return "solo games" if players == 1 else f"{players}-player games"


def with_players(*counts: int) -> str:
    """A phrase such as "with 2 or 3 players"."""
    return "with 1 player" if counts == (1,) else f"with {listed(counts, 'or')} players"


def count_label(players: int) -> str:
    return "Solo" if players == 1 else f"{players} players"


def value_words(value: Any) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else str(value).replace("_", " ")


def option_label(cell: Cell, option: str) -> str:
    """A label such as "Difficulty: hard"."""
    return f"{upper_first(value_words(option))}: {value_words(cell.options[option])}"
