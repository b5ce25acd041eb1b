"""What a designer wants of a game, and how near a scenario comes."""

import math
from collections.abc import Mapping, Sequence
from typing import Literal, Self

from pydantic import Field

from balance_reports.evidence.appraisal import Appraisal
from balance_reports.evidence.contest import Side
from balance_reports.evidence.factions import FactionSums, standings
from balance_reports.evidence.figures import ScenarioRows, samples_of, win_shares
from balance_reports.evidence.model import Evidence, Mergeable
from balance_reports.evidence.sides import SIDES, side_sums
from balance_reports.stats.estimates import FEW_GAMES, Estimate, Kind, Sample
from balance_reports.stats.verdicts import equal_share, largest, widest

SEATS, CARDS, STYLES, FACTIONS = "seats", "cards", "styles", "factions"
WINS = "wins"  # This figure is a co-op's win rate.
OPEN_RATE = "40%..70%"  # Unless the user says otherwise, a co-op should be won about this often.
DOMINANT = 0.05  # A style is dominant if its win share exceeds an equal one by more than this.
_WIN_DEVIATION = 0.5  # This is roughly the standard deviation of one game's win share.
_LEAD_DEVIATION = 10  # This is roughly the standard deviation of one game's lead, in tolerances.
_OFF_CENTRE = 0.01  # Being off the middle of a range counts this much, where being outside it counts 1.
_MIN_SOUND_SHARE = 0.8  # This share of the pieces must be sound for the cards to be in line.

Outcome = Literal["met", "missed", "undecided"]


class Reading(Evidence):
    """The measurements of one scenario by which goals judge it."""

    gaps: list[Estimate]  # These are the gaps from an equal share of the sides, or else of the seats.
    figures: dict[str, Sample]
    # These are the styles' gaps from an equal share, at tables drawn by lot.
    styles: dict[str, Estimate] = Field(default_factory=dict)
    cards: Appraisal | None = None
    sides: list[str] = Field(default_factory=list)  # These name the sides, as in a sentence.
    # The gaps and the styles are measured from these shares, which by default are 1 in so many seats.
    levels: list[float] = Field(default_factory=list)
    style_level: float | None = None
    # These are the factions' gaps from level, and the share of its games that each wins, by name.
    factions: dict[str, Estimate] = Field(default_factory=dict)
    faction_shares: dict[str, Estimate] = Field(default_factory=dict)

    def with_factions(self, sums: FactionSums) -> Self:
        found = standings(sums)
        gaps, shares = {own.name: own.gap for own in found}, {own.name: own.figure for own in found}
        return self.model_copy(update={"factions": gaps, "faction_shares": shares})

    @property
    def shares(self) -> list[float]:
        """The win share of each side, or else of each seat."""
        levels = self.levels or [1 / len(self.gaps)] * len(self.gaps)
        return [gap.value + level for gap, level in zip(self.gaps, levels, strict=True)]

    @property
    def games(self) -> float:
        """How many games the reading rests on.

        A game without figures does not record that, so it is infinite.
        """
        return max((sample.count for sample in self.figures.values()), default=math.inf)

    @property
    def widest_gap(self) -> Estimate:
        return widest(self.gaps)

    @property
    def best_style(self) -> Estimate:
        return largest(list(self.styles.values()))


class Totals(Mergeable):
    """The sums behind a reading of a scenario's main batch of games."""

    wins: list[Sample]  # Each seat has a sample of its wins.
    figures: dict[str, Sample]
    # If there are sides, each has its `win` and the `equal` share of its games, by its noun.
    sides: dict[str, dict[str, Sample]] = Field(default_factory=dict)

    def merge(self, later: Self) -> Self:
        return self.merge_fields(later, "wins", "figures", "sides")

    @property
    def reading(self) -> Reading:
        wins = [side["win"] for side in self.sides.values()] or self.wins
        levels = [side["equal"].average for side in self.sides.values()] or [equal_share(wins)] * len(wins)
        gaps = [won.share().shifted(-level, "share_change") for won, level in zip(wins, levels, strict=True)]
        return Reading(gaps=gaps, figures=self.figures, sides=list(self.sides), levels=levels)


def totals_of(rows: ScenarioRows, players: int | None = None) -> Totals:
    """A scenario's totals.

    `players` limits the figures to that many seats, for comparing with a smaller table.
    """
    return Totals(
        wins=win_shares(rows),
        figures=samples_of(rows, rows.measures.figures_at(players or rows.players)),
        sides=_side_totals(rows) if rows.contest.sides else {},
    )


def _side_totals(rows: ScenarioRows) -> dict[str, dict[str, Sample]]:
    """The games may have a rare side that the contest's own trial games did not."""
    known, names = {side.number: side for side in rows.contest.sides}, rows.contest.side_names
    return {
        known.get(number, Side(number, names.get(number, ""))).noun: samples
        for number, samples in side_sums(rows).samples[SIDES].items()
    }


def style_gaps(wins: Mapping[str, Sample], level: float) -> dict[str, Estimate]:
    return {style: won.share().shifted(-level, "share_change") for style, won in wins.items() if won.count}


class Goal(Evidence):
    text: str  # This is the goal as --goal takes it.
    name: str  # This is `seats`, `cards`, `styles`, `factions`, or the name of a figure.
    label: str = ""  # Only a figure has a label.
    is_share: bool = False
    low: float = -math.inf  # The range from `low` to `high` meets the goal.
    high: float = math.inf
    direction: int = 0  # This is 1 if more is always better, and -1 if less is.
    of_sides: bool = False  # The goal `seats` judges the sides.

    @property
    def has_range(self) -> bool:
        return math.isfinite(self.low) or math.isfinite(self.high)

    @property
    def is_of_factions(self) -> bool:
        return self.name == FACTIONS and not self.label

    def figure(self, found: Reading) -> Estimate:
        if self.is_of_factions and found.factions:
            return widest(list(found.factions.values()))
        if self.name == SEATS:
            return found.widest_gap
        if self.name == STYLES and found.styles:
            return found.best_style
        if self.name == CARDS and found.cards:
            return found.cards.spread()
        if self.name not in found.figures:
            return Estimate(math.nan, -math.inf, math.inf)
        return found.figures[self.name].share() if self.is_share else found.figures[self.name].mean()

    def deviation(self, baseline: Reading) -> float:
        """The standard deviation of one game, by which goals of different units are weighed together."""
        if self.name == CARDS and baseline.cards:
            return _LEAD_DEVIATION * baseline.cards.tolerance
        if self.is_share:
            return _WIN_DEVIATION
        return math.sqrt(baseline.figures[self.name].variance) or 1.0

    def miss(self, found: Reading, baseline: Reading) -> Estimate:
        """How far a reading falls short, in standard deviations of a game. Only differences mean anything."""
        figure = (
            found.cards.spread(baseline.cards) if self.name == CARDS and found.cards else self.figure(found)
        )
        if math.isnan(figure.value):
            return Estimate(0.0, -math.inf, math.inf, "change")
        # So few games give lopsided intervals, which cannot be added as normal ones.
        if found.games < FEW_GAMES:
            figure = figure.widened(math.inf, math.inf)
        if self.direction:
            return figure.times(-self.direction / self.deviation(baseline)).shifted(0, "change")
        value, *ends = (
            max(0.0, self.low - point, point - self.high) for point in (figure.value, figure.low, figure.high)
        )
        outside = Estimate(value, min(value, *ends), max(value, *ends), "change")
        if math.isfinite(middle := (self.low + self.high) / 2):
            # Being nearer to the middle orders the options, but never makes one surely better.
            most = _OFF_CENTRE * (self.high - middle)
            outside = outside.shifted(_OFF_CENTRE * abs(figure.value - middle), "change").widened(most, most)
        return outside.times(1 / self.deviation(baseline))

    def outcome(self, found: Reading, baseline: Reading) -> Outcome:
        """Whether the goal is met.

        A goal with only a direction is met by a sure step from `baseline` that way.
        """
        if self.name == CARDS and found.cards:
            count = found.cards.count_out_of_line()
            is_known = count.high <= (1 - _MIN_SOUND_SHARE) * len(found.cards.tiers)
            return "missed" if count.value else "met" if is_known else "undecided"
        figure = self.figure(found)
        if not self.has_range:
            gain = goal_difference(figure, self.figure(baseline)).times(self.direction)
            return "met" if gain.low > 0 else "missed" if gain.high < 0 else "undecided"
        if self.low <= figure.low and figure.high <= self.high:
            return "met"
        return "missed" if figure.high < self.low or figure.low > self.high else "undecided"


def goal_difference(one: Estimate, other: Estimate) -> Estimate:
    """The difference of two estimates, taken as independent, which is cautious if they share their luck."""
    kind: Kind = "share_change" if one.kind.startswith("share") else "change"
    return Estimate.normal(one.value - other.value, math.hypot(one.error, other.error), kind)


def total_miss(goals: Sequence[Goal], found: Reading, baseline: Reading) -> Estimate:
    misses = [goal.miss(found, baseline) for goal in goals]
    return Estimate.normal(sum(miss.value for miss in misses), math.hypot(*(miss.error for miss in misses)))


def gain(goals: Sequence[Goal], found: Reading, baseline: Reading) -> Estimate:
    """How much nearer to the goals `found` is than `baseline`."""
    return goal_difference(total_miss(goals, baseline, baseline), total_miss(goals, found, baseline))


class Confirmed(Evidence):
    """A scenario that was picked from many, and the unchanged one, on fresh seeds."""

    found: Reading
    usual: Reading  # This is the baseline: the game without the change.

    @property
    def has_enough_games(self) -> bool:
        return min(self.found.games, self.usual.games) >= FEW_GAMES

    def outcome(self, goal: Goal) -> Outcome:
        return goal.outcome(self.found, self.usual) if self.has_enough_games else "undecided"


class Ranking(Evidence):
    goals: list[Goal]
    is_default: bool  # The user gave no goal.
    readings: dict[str, Reading]  # The readings are keyed by name, with the baseline first.
    # This has the winner's fresh games, by lineup.
    confirmed: dict[str, Confirmed] = Field(default_factory=dict)

    @property
    def usual(self) -> Reading:
        return next(iter(self.readings.values()))

    def ranks(self) -> dict[str, int]:
        """Each option's rank, with the best first.

        Those that are not surely worse than a leader share its rank.
        """
        misses = {
            name: total_miss(self.goals, reading, self.usual) for name, reading in self.readings.items()
        }
        order = sorted(misses, key=lambda name: misses[name].value)
        ranks, leader = {}, order[0]
        for name in order:
            leader = name if goal_difference(misses[name], misses[leader]).low > 0 else leader
            ranks[name] = order.index(leader) + 1
        return ranks

    @property
    def best(self) -> str | None:
        """The option that ranks first, if it is clearly better than the baseline."""
        first = next(iter(self.ranks()))
        return first if gain(self.goals, self.readings[first], self.usual).low > 0 else None
