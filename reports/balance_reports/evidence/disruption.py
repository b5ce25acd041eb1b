"""Whether a change leaves the game one that can be played as before."""

from collections.abc import Collection, Mapping
from typing import Literal

from balance_reports.evidence.checks import OFTEN, stalled_games
from balance_reports.evidence.figures import ScenarioRows
from balance_reports.evidence.rows import quantile, sample_of
from balance_reports.evidence.sums import Sums, Tally, ungrouped
from balance_reports.stats.estimates import NO_GAMES, Sample, unpaired_change

Disruption = Literal["stopped", "round limit", "longer", "shorter"]

# The first two are also the names of figures, so that a reading's figures can be judged too.
_LENGTH, _ROUND_LIMIT, _OVERLONG = "rounds", "round_limit", "overlong games"
_LENGTH_COLUMNS = ("rounds", "moves")  # A game that is all one round is measured in moves.
_MAX_LENGTH_RATIO = 1.5
_LENGTH_QUANTILE = 0.99  # A game is overlong if it is far longer than this share of the unchanged ones.


def disruption(
    after: Mapping[str, Sample], before: Mapping[str, Sample], goals: Collection[str] = ()
) -> Disruption | None:
    """How a change disrupts the game, if it does. A change in a figure that a goal names was asked for."""

    def averages(name: str) -> tuple[float, float]:
        """The averages after and before, or two zeros unless they surely differ."""
        new, old = after.get(name, NO_GAMES), before.get(name, NO_GAMES)
        is_sure = name not in goals and new.count and old.count and unpaired_change(new, old).excludes(0)
        return (new.average, old.average) if is_sure else (0.0, 0.0)

    def rise(name: str) -> float:
        new, old = averages(name)
        return new - old

    length, baseline_length = averages(_LENGTH)
    if rise(_ROUND_LIMIT) > OFTEN:
        return "round limit"
    if length > _MAX_LENGTH_RATIO * baseline_length or (rise(_OVERLONG) > OFTEN and _LENGTH not in goals):
        return "longer"
    return "shorter" if baseline_length > _MAX_LENGTH_RATIO * length else None


def game_lengths(rows: ScenarioRows) -> Sums:
    """All that `disruption_in` needs of a scenario's games."""
    columns = [column for column in _LENGTH_COLUMNS if column in rows.tables["games"].columns]
    return Sums(
        tallies=[Tally.of(rows, "games", column) for column in columns],
        samples={"games": ungrouped({_ROUND_LIMIT: stalled_games(rows)})},
    )


def disruption_in(after: Sums, before: Sums, goals: Collection[str]) -> Disruption | None:
    """How a change disrupts the game, from tallies of lengths.

    A game may have a cut-off of its own that we do not know of, so overlong games are counted too.
    """
    sides = [dict(sums.overall("games")) for sums in (after, before)]
    columns = (tally.columns[0] for tally in before.tallies)
    if column := next(
        (name for name in columns if sample_of(before.counts("games", name)).average > 1), None
    ):
        limit = _MAX_LENGTH_RATIO * quantile(before.counts("games", column), _LENGTH_QUANTILE)
        for side, sums in zip(sides, (after, before), strict=True):
            lengths = sums.counts("games", column)
            overlong = sum(count for length, count in lengths.items() if length > limit)
            side |= {_LENGTH: sample_of(lengths), _OVERLONG: Sample.of_events(overlong, lengths.total())}
    return disruption(sides[0], sides[1], goals)
