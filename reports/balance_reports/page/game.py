"""What the general reports say about one game, beyond the seats' wins. All of it is optional."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from balance_reports.evidence.figures import WINS_ONLY, GameMeasures
from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.evidence.sums import Sums
from balance_reports.page.report import Report


@dataclass(frozen=True)
class GameReport:
    measures: GameMeasures = WINS_ONLY
    # This adds the game's own findings, sections and summary keys to the report of `simulate`.
    simulate: Callable[[Report, Sums, ScenarioInfo], None] = lambda report, sums, info: None
    # This describes the stand-ins and rulings, by heading.
    basis: Callable[[ScenarioInfo], dict[str, str]] = lambda _: {}
    caveat: Callable[[ScenarioInfo], str] = lambda _: ""  # This is one short line on what is estimated.
    # If the start player is drawn by lot, a seat stands for a person and not for a turn.
    starts_by_lot: Callable[[ScenarioInfo], bool] = lambda _: False
    profile_note: str = "For an average seat."
    profile_unit: str = "VP"
    margin_unit: str = "VP"  # This is the unit of a seat's lead over its best rival.
    looks_ahead: bool = False  # The game's `expert` looks ahead.
    # These are the format strings for the numbers of columns and settings.
    column_forms: Mapping[str, str] = field(default_factory=dict)
    price_note: str = ""
    board: str = "plain"  # This names the template that draws the game's replays.

    @property
    def worth_unit(self) -> str:
        """The unit of a piece's effect. Where the rules name the winners, that is measured in wins."""
        return "percentage points" if self.measures.contest.names_winners else self.margin_unit

    def amount(self, column: str, number: float) -> str:
        written = self.column_forms.get(column, "{}").format(f"{abs(number):g}")
        return f"−{written}" if number < 0 else written


PLAIN_REPORT = GameReport()
