"""`game.json`: what a report needs to know of a user's game, so that `report` executes none of the game."""

from collections.abc import Mapping

from balance.scenarios.game_spec import Part
from balance.scenarios.scenario import Scenario
from balance_reports.evidence.scenario_info import FigureInfo, ScenarioInfo
from balance_sim.packs.model import Model

DESCRIPTION = "game.json"


class GameDescription(Model):
    file: str
    figures: tuple[FigureInfo, ...]
    has_ranges: bool
    info: ScenarioInfo  # This describes the run's first scenario.
    differences: dict[str, list[str]]  # These say how each scenario differs from the first, by its name.

    @staticmethod
    def of(file: str, scenarios: Mapping[str, Scenario]) -> "GameDescription":
        first = next(iter(scenarios.values()))
        return GameDescription(
            file=file,
            figures=first.game.figures,
            has_ranges=Part.RANGES in first.game.parts,
            info=first.info(),
            differences={name: scenario.differences_from(first) for name, scenario in scenarios.items()},
        )
