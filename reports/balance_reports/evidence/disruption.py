"""Whether a change leaves the game one that can be played as before."""

from collections.abc import Collection, Mapping
from typing import Literal

import polars as pl

from balance_reports.evidence.checks import OFTEN, stalled_games
from balance_reports.evidence.figures import GameMeasures
from balance_reports.evidence.rows import Rows, quantile, sample_of
from balance_reports.stats.estimates import NO_GAMES, Sample, unpaired_change

Disruption = Literal["stopped", "round limit", "longer", "shorter"]

# The first two are also the names of figures, so that a reading's figures can be judged too.
_LENGTH, _ROUND_LIMIT, _OVERLONG = "rounds", "round_limit", "overlong games"
_MAX_LENGTH_RATIO = 1.5
_USUAL_GAMES = 0.99  # A game is overlong if it is far longer than this share of the unchanged ones.


def disruption(
    after: Mapping[str, Sample], before: Mapping[str, Sample], goals: Collection[str] = ()
) -> Disruption | None:
    """A change in a figure that one of the `goals` names was asked for, so it is no disruption."""

    def averages(name: str) -> tuple[float, float]:
        """After and before, or two zeros unless they surely differ."""
        new, old = after.get(name, NO_GAMES), before.get(name, NO_GAMES)
        is_sure = name not in goals and new.count and old.count and unpaired_change(new, old).excludes(0)
        return (new.average, old.average) if is_sure else (0.0, 0.0)

    def rise(name: str) -> float:
        new, old = averages(name)
        return new - old

    length, usual_length = averages(_LENGTH)
    if rise(_ROUND_LIMIT) > OFTEN:
        return "round limit"
    if length > _MAX_LENGTH_RATIO * usual_length or (rise(_OVERLONG) > OFTEN and _LENGTH not in goals):
        return "longer"
    return "shorter" if usual_length > _MAX_LENGTH_RATIO * length else None


def disruption_in(after: Rows, before: Rows, game: GameMeasures, goals: Collection[str]) -> Disruption | None:
    """A game may have a cut-off of its own that we do not know of, so overlong games are counted too."""
    sides = [{_ROUND_LIMIT: stalled_games(rows, game)} for rows in (after, before)]
    if column := _length_column(before):
        limit = _MAX_LENGTH_RATIO * quantile(before.counts("games", column), _USUAL_GAMES)
        for side, rows in zip(sides, (after, before), strict=True):
            side |= rows.overall("games", **{_LENGTH: pl.col(column), _OVERLONG: pl.col(column) > limit})
    return disruption(sides[0], sides[1], goals)


def _length_column(rows: Rows) -> str | None:
    """A game that is all one round is measured in moves."""
    stored = rows.scan("games").collect_schema()
    columns = (column for column in ("rounds", "moves") if column in stored)
    return next((column for column in columns if sample_of(rows.counts("games", column)).average > 1), None)
