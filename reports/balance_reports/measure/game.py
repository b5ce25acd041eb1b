"""What the general studies measure of one game, beyond the seats' wins. All of it is optional."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import polars as pl

from balance_reports.measure.figures import Figure, Figures, seat_figures
from balance_reports.measure.rows import Rows
from balance_reports.measure.scenario_info import ScenarioInfo
from balance_reports.measure.sums import Sums

SeatFigures = Mapping[str, pl.Expr]  # by name, over the `seats` rows


@dataclass(frozen=True)
class GameMeasures:
    figures: Figures = field(default_factory=dict)  # the headline ones
    solo_figures: Figures = field(default_factory=dict)
    profile: SeatFigures = field(default_factory=dict)  # how a player earns their wins
    openings: Callable[[ScenarioInfo], SeatFigures] = lambda _: {}  # what a seat may get at the start
    tolerance: float | None = None  # of lead, by which a sound piece may differ from its deck
    stalled: pl.Expr | None = None  # over the `games` rows: whether a limit cut the game short
    sums: Callable[[Rows, int], Sums] = lambda rows, players: Sums()  # for its own part of `simulate`

    def profile_in(self, rows: Rows) -> SeatFigures:
        """The profile without any source of points that the scenario's pack lacks."""
        stored = set(rows.scan("seats").collect_schema())
        return {name: each for name, each in self.profile.items() if set(each.meta.root_names()) <= stored}

    def figures_at(self, players: int) -> dict[str, Figure]:
        """Every headline figure for that many players, with the one that matters most first."""
        if players == 1 and self.solo_figures:
            return dict(self.solo_figures)
        return {**seat_figures(players), **self.figures}


WINS_ONLY = GameMeasures()
