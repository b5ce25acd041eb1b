"""The evidence of `fairness`. Where sides are fixed, each list of the seats' wins has the sides' instead."""

from typing import Any, Self

import polars as pl
from pydantic import Field

from balance_reports.evidence.contest import Side
from balance_reports.evidence.figures import (
    Figure,
    ScenarioRows,
    SeatFigures,
    contender_wins,
    differences,
    seat_figures,
    win_shares,
)
from balance_reports.evidence.model import Evidence, Mergeable
from balance_reports.evidence.rows import Rows
from balance_reports.stats.estimates import Sample
from balance_reports.studies.compare.evidence import FigureChange


class HandicapInfo(Evidence):
    """What the game gives each seat in order to level them."""

    key: str  # This is the handicap's key in summary.json.
    lever: str = ""
    noun: str
    form: str  # This is the format string for one amount.
    searched: str  # This sentence says what was tried.
    gift: int  # The last seat was given this many more units, to measure what one is worth.


class Worth(Evidence):
    equal: list[Sample]  # These are the seats' wins with the same amount for all.
    gift: dict[str, Sample]  # This is what the added units changed for the last seat.


class Tried(Evidence):
    amounts: tuple[int, ...]
    seats: list[Sample]


class SetupEvidence(Evidence):
    name: str
    players: int
    options: dict[str, Any]  # These are the options that `--all` runs through.
    amounts: tuple[int, ...]  # These are the amounts as the rules stand.
    seats: list[Sample]
    scores: list[Sample]  # This is empty in a game without scores.
    worth: Worth | None  # This is None if the handicap is not priced.
    rule: tuple[int, ...]  # These are the recommended amounts.
    rule_seats: list[Sample]  # These are the seats' wins under the rule, on fresh seeds.
    tried: list[Tried]
    sides: tuple[Side, ...] = ()  # These are the sides, if they are fixed.


class Sources(Mergeable):
    """Where the seats' edges come from. Each figure has a sample for each seat."""

    openings: dict[str, list[Sample]]  # This is what a seat gets at the start.
    # This is how a seat earns its wins, minus the average of the game's seats.
    profile: dict[str, list[Sample]]

    def merge(self, later: Self) -> Self:
        return self.merge_fields(later, "openings", "profile")


class FixEvidence(Evidence):
    """A finalist of the search over all levers, on fresh seeds."""

    changes: list[str]  # These are written as --set takes them. The rules as they stand have none.
    levers: list[str]
    house_rule: str
    amounts: dict[str, list[str]]  # Each changed handicap has its seats' amounts as text, keyed by its noun.
    words: float  # This measures how much a rulebook would have to say.
    tables: dict[str, list[Sample]]  # This has each seat's wins, by strategy.
    figures: dict[str, FigureChange]  # These are measured with the study's own players.


class FairnessEvidence(Evidence):
    setups: list[SetupEvidence]
    focus: int  # This is the index of the set-up that the user named.
    handicap: HandicapInfo
    sources: Sources
    checked_seat: int  # Seats count from 1.
    checks: dict[str, list[Sample]]  # The checks are keyed by lineup.
    # These are for the set-up that the user named, if there was a search.
    fixes: list[FixEvidence] = Field(default_factory=list)
    tries_handicap: bool = True  # --lever allowed the default handicap to change.
    # If the sides are dealt, these are their wins, in the order of the contest's sides.
    dealt_sides: list[Sample] = Field(default_factory=list)


def levelled_wins(rows: ScenarioRows) -> list[Sample]:
    """The wins that a handicap can level: of each fixed side, or else of each seat."""
    return contender_wins(rows) if rows.contest.has_fixed_sides else win_shares(rows)


def _by_seat(rows: Rows, figures: SeatFigures) -> dict[str, list[Sample]]:
    found = rows.samples("seats", ["seat"], **figures) if figures else {}
    return {name: [seat[name] for seat in found.values()] for name in figures}


def _has_scores(rows: Rows) -> bool:
    return "score" in rows.tables["seats"].columns


def seat_scores(rows: Rows) -> list[Sample]:
    """Each seat's scores, in a game that has any."""
    return _by_seat(rows, {"score": pl.col("score")})["score"] if _has_scores(rows) else []


def score_sources(rows: ScenarioRows) -> Sources:
    game = rows.measures
    edges = {name: points - points.mean().over("game") for name, points in game.profile.items()}
    return Sources(openings=_by_seat(rows, game.openings(rows.info())), profile=_by_seat(rows, edges))


def gift_effect(richer: Rows, baseline: ScenarioRows) -> dict[str, Sample]:
    """What giving the last seat more does to its wins, its score and its lead."""
    seat = baseline.players
    figures = {"win_share": seat_figures(seat)[f"seat_{seat}"]}
    if _has_scores(baseline):
        own = pl.col("seat") == seat
        score = pl.col("score").filter(own).sum()
        figures["score"] = Figure("Score", score, table="seats")
        lead = baseline.contest.sign * (score - pl.col("score").filter(~own).mean())
        if baseline.contest.sides:
            lead = pl.col("lead").filter(own).sum()
        figures["lead"] = Figure("Lead", lead, table="seats")
    return differences(richer, baseline, figures)
