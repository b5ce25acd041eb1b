"""What the charts of a game's course share: its stages, and the share of games that do a thing by then."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from balance_reports.evidence.course import Course, Stages
from balance_reports.evidence.rows import quantile
from balance_reports.page.charts import heat_map
from balance_reports.page.report import Row, Section
from balance_reports.stats.estimates import NO_GAMES, Estimate, Sample

_MIN_SHARE_DRAWN = 0.02  # Rounds that a smaller share of games reach are unusual, and stay off the charts.
_ROUNDS = range(3, 61)  # A game is followed by its rounds if it usually has this many.
_MAX_COLUMNS, _MAX_DRAWN = 10, 40

SharesByRound = dict[str, dict[int, Estimate]]


@dataclass(frozen=True)
class Timeline:
    """The stages by which a report follows the games."""

    is_by_round: bool = True

    @property
    def column(self) -> str:
        return "round" if self.is_by_round else "percent_of_moves"

    def place(self, stage: int) -> int:
        return stage if self.is_by_round else 10 * stage

    def after(self, stage: int) -> str:
        return f"after round {stage}" if self.is_by_round else f"after {self.place(stage)}% of the moves"

    def axis(self, games: str) -> str:
        return f"Round, and the share of games that {games}" if self.is_by_round else "Moves made (%)"

    def common(self, table: list[Row], games: int) -> tuple[list[Row], Mapping[int, float] | None]:
        """The rows that are worth drawing, and the share of the games behind each, unless that is all."""
        rows = [row for row in table if row["games"] >= _MIN_SHARE_DRAWN * games] or table
        return rows, {row["round"]: row["games"] / games for row in rows} if self.is_by_round else None

    def curve(self, table: list[Row], figure: str) -> dict[int, Estimate]:
        return {row[self.column]: row[figure] for row in table if row[figure]}


BY_ROUND = Timeline()


def stages_of(course: Course) -> tuple[Stages, Timeline]:
    if quantile(course.by_round.lengths, 0.5) in _ROUNDS:
        return course.by_round, BY_ROUND
    return course.by_tenth, Timeline(is_by_round=False)


def shares_by_round(rounds: Mapping[str, tuple[Mapping[int, Sample], Sample]], last: int) -> SharesByRound:
    """For each thing, the share of games in which it has happened by each round. The quickest come first.

    `rounds` has the games in which it happened in each round, and then all in which it could have. The shares
    are of all of those, so that games which ended first do not make it look quick.
    """
    columns = sorted(range(last, 0, -math.ceil(last / _MAX_COLUMNS)))
    shares = {
        name: {by: sum((then[n] for n in then if n <= by), NO_GAMES).out_of(games).share() for by in columns}
        for name, (then, games) in rounds.items()
    }
    return dict(sorted(shares.items(), key=lambda item: -sum(share.value for share in item[1].values())))


def timing_section(
    name: str, title: str, note: str, shares: SharesByRound, column: str, verb: str
) -> Section:
    table = [
        {column: thing, **{f"by_round_{n}": share for n, share in by.items()}} for thing, by in shares.items()
    ]
    drawn = dict(list(shares.items())[:_MAX_DRAWN])
    return Section(name, title, note, table, heat_map(drawn, f"{verb} by round (%)"))
