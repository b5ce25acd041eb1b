"""What the parts of the report share: the figures of one player count and length."""

from balance_reports.measure.dinosaur_island.figures import FIGURES
from balance_reports.measure.dinosaur_island.length import CellEvidence
from balance_reports.stats.estimates import Estimate


def cell_name(cell: CellEvidence) -> str:
    return f"{cell.players} players, {cell.objectives}"


def estimate_of(cell: CellEvidence, figure: str) -> Estimate:
    return FIGURES[figure].estimate(cell.figures[figure])
