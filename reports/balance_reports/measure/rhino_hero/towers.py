"""How high towers got, and how many would have stood through each storey."""

from collections.abc import Mapping, Sequence

from balance_reports.measure.evidence import Evidence
from balance_reports.stats.survival import Step, kaplan_meier


class TowerEnd(Evidence):
    """The games that ended alike."""

    storeys: int  # completed
    fell: bool
    games: int


def tower_ends(counts: Mapping[tuple[int, bool], int]) -> list[TowerEnd]:
    return [
        TowerEnd(storeys=storeys, fell=fell, games=games) for (storeys, fell), games in sorted(counts.items())
    ]


def falls_by_storey(ends: Sequence[TowerEnd]) -> dict[int, int]:
    return {end.storeys + 1: end.games for end in ends if end.fell}


def tower_survival(ends: Sequence[TowerEnd]) -> dict[int, Step]:
    """A tower that still stood when its game ended is censored."""
    return kaplan_meier(falls_by_storey(ends), {end.storeys: end.games for end in ends if not end.fell})
