"""What the general reports say of one game, beyond the seats' wins. All of it is optional."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from balance_reports.evidence.figures import WINS_ONLY, GameMeasures
from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.evidence.sums import Sums
from balance_reports.page.report import Report


@dataclass(frozen=True)
class GameReport:
    measures: GameMeasures = WINS_ONLY
    # Adds the game's own findings, sections and summary keys to the report of `simulate`.
    simulate: Callable[[Report, Sums, ScenarioInfo], None] = lambda report, sums, info: None
    basis: Callable[[ScenarioInfo], dict[str, str]] = lambda _: {}  # stand-ins and rulings, by heading
    caveat: Callable[[ScenarioInfo], str] = lambda _: ""  # one short line, on what is estimated
    starts_by_lot: Callable[[ScenarioInfo], bool] = lambda _: False  # so that a seat is a person, not a turn
    profile_note: str = "For an average seat."
    profile_unit: str = "VP"
    margin_unit: str = "VP"  # of a seat's lead over its best rival
    looks_ahead: bool = False  # whether `expert` does
    column_forms: Mapping[str, str] = field(
        default_factory=dict
    )  # how a column's or a setting's number is written
    price_note: str = ""
    board: str = "plain"  # the template that draws its replays

    def amount(self, column: str, number: float) -> str:
        written = self.column_forms.get(column, "{}").format(f"{abs(number):g}")
        return f"−{written}" if number < 0 else written


PLAIN_REPORT = GameReport()
