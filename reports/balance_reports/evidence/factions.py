"""How each faction or role fares, and how far that is from level.

The unit is a deal with all the seatings in which it was played. Seats that share a faction count as their
average, since they are not independent.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import polars as pl
from pydantic import Field

from balance_reports.evidence.contest import Contest
from balance_reports.evidence.figures import HAS_RIVALS, ScenarioRows
from balance_reports.evidence.model import Mergeable
from balance_reports.evidence.rows import Rows
from balance_reports.evidence.scenario_info import DealtField
from balance_reports.evidence.sums import Samples
from balance_reports.stats.estimates import FEW_GAMES, NO_GAMES, Estimate, Sample, unpaired_change
from balance_reports.stats.verdicts import equal_share, noticeable

MAX_PAIRED = 40  # More factions than this have too many pairs for any to get enough games.
_MAX_TEAMS = 120
_LOYALTY = 0.75  # A role belongs to the side that it is on in at least this share of its games.
_RESULT, _ID = pl.col("result"), pl.col("id")


class FieldSums(Mergeable):
    """The results of the rows of one `Dealt` field. A result is a win share, or in a solo game a score."""

    dealt: DealtField
    held: Samples
    # With sides, this has an equal share for the sides of each id's games, and its results on each side.
    equal: Samples = Field(default_factory=dict)
    by_side: dict[str, dict[int, Sample]] = Field(default_factory=dict)
    by_seat: dict[str, dict[int, Sample]] = Field(default_factory=dict)
    # Each key has two ids in order. The `first` and the `second` have these results when both are dealt.
    pairs: dict[str, Samples] = Field(default_factory=dict)
    teams: Samples = Field(
        default_factory=dict
    )  # In a co-op, each key has the ids of a whole table in order.
    # These are the numbers of a game that each id won, and of one that it lost.
    won: dict[str, int] = Field(default_factory=dict)
    lost: dict[str, int] = Field(default_factory=dict)

    def merge(self, later: Self) -> Self:
        sums = ("held", "equal", "by_side", "by_seat", "pairs", "teams")
        return self.merge_fields(later, *sums, won=later.won | self.won, lost=later.lost | self.lost)

    @property
    def names(self) -> dict[str, str]:
        return dict(zip(self.dealt.ids, self.dealt.names, strict=True))

    @property
    def sides(self) -> dict[str, int]:
        """The side of each id that has one, if it is this field that puts seats on different sides."""
        found = {}
        for name, own in self.by_side.items():
            side, games = max(own, key=lambda side: own[side].count), self.held[name].count
            if len(own) == 1 or (games >= FEW_GAMES and _is_mostly(own, side)):
                found[name] = side
        return found if len(set(found.values())) > 1 else {}

    def beside(self, name: str, other: str) -> Sample:
        """The results of one id in the games that have the other too."""
        pair = self.pairs.get(",".join(sorted((name, other))))
        return pair["first" if name < other else "second"] if pair else NO_GAMES


def _is_mostly(by_side: dict[int, Sample], side: int) -> bool:
    return by_side[side].count >= _LOYALTY * sum(own.count for own in by_side.values())


class FactionSums(Mergeable):
    """The sums of one set-up, with one lineup of players."""

    scenario: str  # This names the first seating, whose games `won` and `lost` count.
    players: int
    contest: Contest
    seatings: int
    everyone: Sample  # This is the average seat's result.
    seats: dict[int, Sample]
    fields: list[FieldSums]

    def merge(self, later: Self) -> Self:
        return self.merge_fields(later, "everyone", "seats", "fields")

    @property
    def is_for_score(self) -> bool:
        return self.contest.is_for_score(self.players)

    @property
    def has_rivals(self) -> bool:
        return self.contest.has_rivals(self.players)

    @property
    def average_share(self) -> float:
        """What the average seat wins. It is 1 in so many, unless partners win together or all can lose."""
        return equal_share([self.everyone] * self.players)

    def estimate(self, results: Sample) -> Estimate:
        return results.mean() if self.is_for_score else results.share()


def faction_sums(
    seatings: Sequence[ScenarioRows], fields: Sequence[DealtField], scenario: str = ""
) -> FactionSums:
    """Sum the same deals in some seatings. With no name for their `scenario`, only the standings are kept."""
    first, in_detail = seatings[0], bool(scenario)
    contest, players = first.contest, first.players
    seats = pl.concat(_seats(rows, fields, number) for number, rows in enumerate(seatings))
    by_seat = _averages(first, seats, "seat") if in_detail else {}
    return FactionSums(
        scenario=scenario,
        players=players,
        contest=contest,
        seatings=len(seatings),
        everyone=_averages(first, seats)[()],
        seats=by_seat,
        fields=[_field_sums(first, seats, field, in_detail=in_detail) for field in fields],
    )


def _seats(rows: ScenarioRows, fields: Sequence[DealtField], seating: int) -> pl.DataFrame:
    """The seats' rows. A game in which every seat is on one side says nothing of who beats whom."""
    result = pl.col("score" if rows.contest.is_for_score(rows.players) else "win_share").cast(pl.Float64)
    seats, of_sides = rows.tables["seats"], {}
    if rows.contest.sides:
        seats = seats.filter(HAS_RIVALS.over("game"))
        of_side = result / pl.len().over("game", "side")
        of_sides = {"side": pl.col("side"), "equal": (of_side.sum() / pl.col("side").n_unique()).over("game")}
    ids = {_column(field): pl.col(field.name) for field in fields}
    return seats.select("game", "seat", seating=seating, result=result, **of_sides, **ids)


def _column(field: DealtField) -> str:
    return f"id of {field.name}"  # A field may have the name of one of the other columns.


def _by_deal(seats: pl.DataFrame, *by: str, figure: pl.Expr = _RESULT) -> pl.LazyFrame:
    return seats.lazy().group_by("game", *by, maintain_order=True).agg(result=figure.mean())


def _averages(rows: Rows, seats: pl.DataFrame, *by: str, figure: pl.Expr = _RESULT) -> dict[Any, Sample]:
    found = rows.samples(_by_deal(seats, *by, figure=figure), by, result=_RESULT)
    return {key: samples["result"] for key, samples in found.items()}


def _split(rows: Rows, seats: pl.DataFrame, column: str) -> dict[str, dict[int, Sample]]:
    found: dict[str, dict[int, Sample]] = {}
    for (name, number), sample in _averages(rows, seats, "id", column).items():
        found.setdefault(name, {})[number] = sample
    return found


def _field_sums(rows: ScenarioRows, seats: pl.DataFrame, field: DealtField, *, in_detail: bool) -> FieldSums:
    seats, contest = seats.rename({_column(field): "id"}), rows.contest
    sums: dict[str, Any] = {"held": _averages(rows, seats, "id")}
    if contest.sides:
        sums |= {"equal": _averages(rows, seats, "id", figure=pl.col("equal"))}
        sums |= {"by_side": _split(rows, seats, "side")}
    if in_detail:
        examples = seats.filter(seating=0)
        for outcome, share in (("won", 1), ("lost", 0)):
            firsts = examples.filter(result=share).unique("id", keep="first", maintain_order=True)
            sums[outcome] = dict(firsts.select("id", "game").iter_rows())
    if in_detail and contest.has_rivals(rows.players):
        sums["by_seat"] = _split(rows, seats, "seat")
    if in_detail and rows.players > 1 and len(field.ids) <= MAX_PAIRED:
        sums["pairs"] = _pairs(rows, seats)
    if in_detail and contest.is_cooperative and 1 < math.comb(len(field.ids), rows.players) <= _MAX_TEAMS:
        team = _ID.filter(pl.col("seating") == 0).sort().str.join(",")
        teams = seats.group_by("game", maintain_order=True).agg(_RESULT.mean(), team=team)
        sums["teams"] = _averages(rows, teams, "team") if rows.players > 1 else {}
    return FieldSums(dealt=field, **sums)


def _pairs(rows: Rows, seats: pl.DataFrame) -> dict[str, Samples]:
    own, other = _by_deal(seats, "id"), pl.col("result_right")
    both = own.join(own, on="game", maintain_order="left").filter(pl.col("id_right") > _ID)
    found = rows.samples(both, ["id", "id_right"], first=_RESULT, second=other, edge=_RESULT - other)
    return {",".join(ids): samples for ids, samples in found.items()}


@dataclass(frozen=True)
class Standing:
    """How one faction fares. Rivals are set against an equal share, and others against games without them."""

    field: DealtField
    id: str
    name: str
    results: Sample
    figure: Estimate
    level: float
    gap: Estimate  # This is positive if the faction is strong, whichever end of the scale wins.
    without: Estimate | None = None  # This is the table's figure in the games without it.
    side: int | None = None


def can_be_judged(field: DealtField, contest: Contest, players: int) -> list[str]:
    """The ids that have something to be set against: a rival, or games without them."""
    if contest.has_rivals(players):
        return list(field.ids) if field.ids[1:] else []
    return [name for name, chance in zip(field.ids, field.chances, strict=True) if chance < 1]


def standings(sums: FactionSums) -> list[Standing]:
    """Every faction that can be judged, field by field, with the strongest first."""
    found = []
    for field in sums.fields:
        sides = field.sides
        own = [
            _standing(sums, field, name, sides.get(name))
            for name in can_be_judged(field.dealt, sums.contest, sums.players)
        ]
        found += sorted(own, key=lambda standing: -standing.gap.value)
    return found


def _standing(sums: FactionSums, field: FieldSums, name: str, side: int | None) -> Standing:
    results, without = field.held.get(name, NO_GAMES), None
    if sums.has_rivals:
        # A side of one and a side of four are level if each wins half the games.
        level = sums.average_share if side is None else field.equal[name].average
        gap = _gap_from(results, level)
    else:
        others = _less(sums.everyone, results)
        gap, level, without = _change(sums, results, others), others.average, sums.estimate(others)
    return Standing(
        field.dealt, name, field.names[name], results, sums.estimate(results), level, gap, without, side
    )


def gap_apart_from(sums: FactionSums, own: Standing, other: str) -> Estimate | None:
    """A faction's gap with the effect of another taken out, or None if the games cannot give that.

    A strong faction takes its wins from the rest, who then all look weak.
    """
    field = next(field for field in sums.fields if field.dealt == own.field)
    if own.side is not None or (sums.players > 1 and not field.pairs):
        return None
    both, theirs = field.beside(own.id, other), field.held.get(other, NO_GAMES)
    alone = _less(own.results, both)
    if sums.has_rivals:
        return _gap_from(alone, own.level) if alone.count >= FEW_GAMES else None
    # The games with and without it are compared where all have the other, or where none has.
    halves = [(both, _less(theirs, both)), (alone, _less(_less(sums.everyone, theirs), alone))]
    held, rest = max(halves, key=lambda pair: min(pair[0].count, pair[1].count))
    return _change(sums, held, rest) if min(held.count, rest.count) >= FEW_GAMES else None


def _less(whole: Sample, part: Sample) -> Sample:
    """The sample of the games of `whole` that are not in `part`."""
    if whole.count == part.count:
        return NO_GAMES
    parts = tuple((-count, -total) for count, total in part.by_network)
    return whole + Sample(-part.count, -part.total, -part.squares, parts)


def _gap_from(wins: Sample, level: float) -> Estimate:
    gap = wins.share().shifted(-level, "share_change")
    return gap if wins.count >= FEW_GAMES else _wide_open(gap, 1.0)


def _change(sums: FactionSums, held: Sample, others: Sample) -> Estimate:
    reach = math.inf if sums.is_for_score else 1.0
    if not (held.count and others.count):
        return Estimate(0.0, -reach, reach, "change" if sums.is_for_score else "share_change")
    change = unpaired_change(held, others, is_share=not sums.is_for_score)
    change = change.times(sums.contest.sign) if sums.is_for_score else change
    return change if min(held.count, others.count) >= FEW_GAMES else _wide_open(change, reach)


def _wide_open(gap: Estimate, reach: float) -> Estimate:
    """So few games may all agree by luck, so they bound nothing."""
    return replace(gap, value=0.0 if math.isnan(gap.value) else gap.value, low=-reach, high=reach)


def margin_in(sums: FactionSums, standing: Standing, margin: float) -> float:
    """The margin, which for a score is the least change that a player would notice."""
    return noticeable(standing.gap, sums.everyone) if sums.is_for_score else margin
