"""What a report needs to know of a user's game. A run stores it, so `report` executes none of the game."""

from collections.abc import Mapping

from balance.games.spec import Part
from balance.scenarios.scenario import Scenario
from balance_reports.measure.scenario_info import FigureInfo, ScenarioInfo
from balance_sim.packs.model import Model


class GameDescription(Model):
    file: str
    figures: tuple[FigureInfo, ...]
    has_ranges: bool
    info: ScenarioInfo  # of the run's first scenario
    differences: dict[str, list[str]]  # of each scenario from the first, by its name

    @staticmethod
    def of(file: str, first: Scenario, differences: Mapping[str, list[str]]) -> "GameDescription":
        return GameDescription(
            file=file,
            figures=first.game.figures,
            has_ranges=Part.RANGES in first.game.parts,
            info=first.info(),
            differences=dict(differences),
        )
