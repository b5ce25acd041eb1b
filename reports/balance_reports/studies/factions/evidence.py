"""The evidence of `factions`, and the verdicts on it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Literal

from pydantic import Field

from balance_reports.evidence.factions import (
    FactionSums,
    FieldSums,
    Standing,
    gap_apart_from,
    margin_in,
    standings,
)
from balance_reports.evidence.model import Evidence
from balance_reports.stats.estimates import FEW_GAMES, Estimate, Sample, paired_change
from balance_reports.stats.verdicts import Placing, find_cycle, placings, widest

# A match-up may be this many margins from even. With the default margin, 55 to 45 is still even.
MATCH_UP_MARGINS = 2.5
_TIE = 1e-7  # Gaps that differ by less than this are equal but for rounding.


class FactionsEvidence(Evidence):
    counts: list[FactionSums]  # Each player count has its sums, with the one that is shown in detail first.
    chosen: str = ""  # This names the factions that --factions put at every table.
    by_lot: FactionSums | None = None  # If any were chosen, these games had none chosen.
    left_out: dict[int, str] = Field(default_factory=dict)  # These player counts cannot be judged, and why.
    # These are fresh games at the first player count, by lineup.
    lineups: dict[str, FactionSums] = Field(default_factory=dict)
    # These are fresh games of the match-ups and teams picked from many, by player count and ids.
    picks: dict[int, dict[str, FactionSums]] = Field(default_factory=dict)


@dataclass(frozen=True)
class Judged:
    """The factions of one set-up, each with its place against the margin."""

    sums: FactionSums
    standings: Sequence[Standing]
    placings: Mapping[str, Placing]  # These are keyed by name.
    margin: float  # This is in the unit of the gaps.

    @property
    def word(self) -> Literal["fair", "unfair", "undecided"]:
        if self.out:
            return "unfair"
        return "fair" if set(self.placings.values()) == {"within"} else "undecided"

    @cached_property
    def out(self) -> list[Standing]:
        """Those that are surely not level, with the furthest first."""
        return _furthest_first(
            [own for own in self.standings if self.placings[own.name] in ("above", "below")]
        )

    @property
    def furthest(self) -> Standing:
        return (self.out or _furthest_first(self.standings))[0]

    @cached_property
    def at_fault(self) -> list[Standing]:
        """Those that are not level, without any that the furthest one alone may have pushed out."""
        return [own for own in self.out if own is self.furthest or not self._is_pushed_out(own)]

    def _is_pushed_out(self, own: Standing) -> bool:
        if own.field != self.furthest.field:
            return False
        if (apart := gap_apart_from(self.sums, own, self.furthest.id)) is None:
            return own.gap.value * self.furthest.gap.value < 0
        return not (apart.low > self.margin if own.gap.value > 0 else apart.high < -self.margin)

    def is_level_otherwise(self, own: Standing) -> bool:
        """Whether a faction is out of level, and yet surely level once the furthest one is taken out."""
        if own is self.furthest or own.field != self.furthest.field or own not in self.out:
            return False
        apart = gap_apart_from(self.sums, own, self.furthest.id)
        return bool(apart and -self.margin <= apart.low and apart.high <= self.margin)


def _furthest_first(found: Sequence[Standing]) -> list[Standing]:
    """Of two that are equally far from level, as two rivals always are, the strong one comes first."""
    return sorted(found, key=lambda own: -abs(own.gap.value + _TIE))


def judged(setups: Sequence[FactionSums], margin: float) -> list[Judged]:
    """Judge some set-ups, with one correction for all of their factions."""
    found = [standings(sums) for sums in setups]
    margins = [margin_in(sums, own[0], margin) for sums, own in zip(setups, found, strict=True)]
    gaps = [(own.gap, limit) for some, limit in zip(found, margins, strict=True) for own in some]
    places = iter(placings([gap for gap, _ in gaps], [limit for _, limit in gaps]))
    return [
        Judged(sums, some, {own.name: next(places) for own in some}, limit)
        for sums, some, limit in zip(setups, found, margins, strict=True)
    ]


def widest_gap(sums: FactionSums) -> Estimate:
    return widest([own.gap for own in standings(sums)])


def widest_interval(sums: FactionSums) -> float:
    """The half-width of the least certain gap, in points of win share or of score."""
    return max(own.gap.half_width * own.gap.scale for own in standings(sums))


@dataclass(frozen=True)
class MatchUp:
    """Two factions, in the games that have both. The one that wins more comes first."""

    field: FieldSums
    ids: tuple[str, str]
    wins: tuple[Sample, Sample]
    edge: Estimate  # This is the first one's win share less the second's.
    verdict: Literal["lopsided", "even", "undecided"]

    @property
    def names(self) -> tuple[str, str]:
        return self.field.names[self.ids[0]], self.field.names[self.ids[1]]


def match_ups(sums: FactionSums, field: FieldSums, margin: float) -> list[MatchUp]:
    """Every pair that has met, with the most lopsided first. Roles that make the sides have none."""
    # If all of three or more are in every game, a pair's figures are only their own over again.
    if field.sides or not sums.has_rivals or (field.dealt.ids[2:] and min(field.dealt.chances) == 1):
        return []
    edges = {}
    for pair in combinations(sorted(field.held), 2):
        if both := field.pairs.get(",".join(pair)):
            edge = paired_change(both["edge"], is_share=True)
            edge = edge if both["edge"].count >= FEW_GAMES else Estimate(edge.value, -1, 1, edge.kind)
            edges[pair if edge.value >= 0 else pair[::-1]] = edge.times(1 if edge.value >= 0 else -1)
    # One's wins are as far above even as the other's are below, so the edge is twice that.
    places = placings(list(edges.values()), [2 * MATCH_UP_MARGINS * margin] * len(edges))
    found = [
        MatchUp(
            field,
            (first, second),
            (field.beside(first, second), field.beside(second, first)),
            edge,
            "lopsided" if place == "above" else "even" if place == "within" else "undecided",
        )
        for ((first, second), edge), place in zip(edges.items(), places, strict=True)
    ]
    return sorted(found, key=lambda pair: (pair.verdict != "lopsided", -pair.edge.value))


def circle_in(pairs: Sequence[MatchUp]) -> list[str]:
    """The ids of factions of which each beats the next by a lopsided match-up, and the last the first."""
    beats: dict[str, set[str]] = {}
    for pair in pairs:
        if pair.verdict == "lopsided":
            beats.setdefault(pair.ids[0], set()).add(pair.ids[1])
    return find_cycle(beats)


def teams_of(sums: FactionSums, field: FieldSums) -> dict[str, Sample]:
    """A co-op's wins with each whole team, or if those are too many, with each pair. The best comes first."""
    if sums.has_rivals:
        return {}
    teams = field.teams or {ids: both["first"] for ids, both in field.pairs.items()}
    return dict(sorted(teams.items(), key=lambda team: -team[1].average)) if len(teams) > 1 else {}


def picks_in(sums: FactionSums, field: FieldSums, margin: float) -> list[str]:
    """The ids of the most lopsided match-up, or of the best team and the worst, which luck has flattered."""
    teams = [ids for ids, wins in teams_of(sums, field).items() if wins.count >= FEW_GAMES]
    if teams[1:]:
        return [teams[0], teams[-1]]
    pairs = match_ups(sums, field, margin)
    return [",".join(pairs[0].ids)] if pairs[1:] and pairs[0].verdict == "lopsided" else []
