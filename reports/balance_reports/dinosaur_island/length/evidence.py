"""The evidence of `length`."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise
from statistics import median

import numpy as np
import polars as pl

from balance_reports.dinosaur_island.figures import FIGURES, MEASURES
from balance_reports.evidence.figures import Figure, differences, samples_of, style_figures
from balance_reports.evidence.model import Evidence
from balance_reports.evidence.rows import Rows, quantile, sample_of
from balance_reports.stats.estimates import (
    FEW_GAMES,
    Estimate,
    Sample,
    Z,
    paired_change,
    share_of,
    unpaired_change,
)

Cell = tuple[int, str]  # players and length

LENGTHS = ("short", "medium", "long")
_ROUNDS = {"rounds": FIGURES["rounds"]}
_SOURCES = {name: Figure(name, points.mean(), table="seats") for name, points in MEASURES.profile.items()}


class CellEvidence(Evidence):
    players: int
    objectives: str  # the length
    rounds: dict[int, int]  # how many games took each number
    figures: dict[str, Sample]
    sources: dict[str, Sample]  # of points; only for the player count that is studied in detail
    lineups: dict[str, Sample]  # the rounds with other players


class ObjectiveEvidence(Evidence):
    claimed: dict[int, int]  # games, by the round of the claim
    unclaimed: dict[int, int]  # games, by their last round
    shared: Sample
    lengthens: Estimate  # the rounds with it, less those without

    @property
    def dealt(self) -> int:
        return sum(self.claimed.values()) + sum(self.unclaimed.values())


class LoggedPlaytest(Evidence):
    players: int
    objectives: str
    rounds: int
    winning_score: int | None
    minutes: float | None


class StoredGame(Evidence):
    scenario: str
    number: int


Objectives = dict[str, dict[str, ObjectiveEvidence]]  # by length, then by id


class LengthEvidence(Evidence):
    cells: list[CellEvidence]
    styles: dict[str, dict[str, Sample]]  # win shares by length, then by style
    style_gains: dict[str, Sample]  # from short to long
    objectives: Objectives
    paces: list[Objectives]  # on two seeds, by which they are set against other lengths
    played_on: bool = True  # whether those games went on until every objective was claimed
    checks: dict[str, Estimate]  # by lineup: a long game's rounds less a short one's
    typical: StoredGame  # of the long ones
    longest: StoredGame
    shortest: StoredGame
    playtests: list[LoggedPlaytest]


def _rounds(rows: Rows) -> Sample:
    return samples_of(rows, _ROUNDS)["rounds"]


def _more_rounds(longer: Rows, shorter: Rows) -> Sample:
    return differences(longer, shorter, _ROUNDS)["rounds"]


def widest_length(rows: Rows) -> float:
    """The half-width of the average number of rounds."""
    return _rounds(rows).mean().half_width


def headline_figures(lengths: Mapping[str, Rows]) -> dict[str, Estimate]:
    """The verdict is that each length runs longer than the one before."""
    steps = [_more_rounds(longer, shorter) for shorter, longer in pairwise(lengths.values())]
    smallest = min(steps, key=lambda each: each.average)
    return {
        "The smallest step in rounds between lengths": smallest.mean("change"),
        **{f"Rounds with {name} objectives": _rounds(rows).mean() for name, rows in lengths.items()},
    }


def length_evidence(
    main: Mapping[Cell, Rows],
    others: Mapping[tuple[str, Cell], Rows],
    fresh: Mapping[str, Rows],
    played_on: Sequence[Mapping[str, Rows]],
    names: Mapping[Cell, str],
    players: int,
    styles: Sequence[str],
    playtests: list[LoggedPlaytest],
) -> LengthEvidence:
    """`others` is by lineup and cell, and the next two by length. `names` has each main scenario's."""
    short, long = (players, "short"), (players, "long")
    checked = {"own": (fresh["long"], fresh["short"])}
    lineups = [lineup for lineup in ("novice", "mixed", "expert") if (lineup, long) in others]
    checked |= {lineup: (others[lineup, long], others[lineup, short]) for lineup in lineups}
    by_style, rounds = style_figures(styles), pl.col("rounds")
    typical = quantile(main[long].counts("games", "rounds"), 0.5)

    def first(cell: Cell, order: pl.Expr) -> StoredGame:
        return StoredGame(scenario=names[cell], number=main[cell].first_game(order))

    return LengthEvidence(
        cells=[
            _cell(cell, main[cell], others, in_detail=cell[0] == players)
            for cell in sorted(main, key=lambda cell: (cell[0], LENGTHS.index(cell[1])))
        ],
        styles={length: samples_of(others["mixed", (players, length)], by_style) for length in LENGTHS},
        style_gains=differences(*checked["mixed"], by_style),
        objectives={length: _objectives(main[players, length]) for length in LENGTHS},
        paces=[{length: _objectives(rows) for length, rows in seed.items()} for seed in played_on],
        checks={lineup: paired_change(_more_rounds(*pair)) for lineup, pair in checked.items()},
        typical=first(long, (rounds - typical).abs()),
        longest=first(long, -rounds),
        shortest=first(short, rounds),
        playtests=playtests,
    )


def _cell(
    cell: Cell, rows: Rows, others: Mapping[tuple[str, Cell], Rows], *, in_detail: bool
) -> CellEvidence:
    return CellEvidence(
        players=cell[0],
        objectives=cell[1],
        rounds=rows.counts("games", "rounds"),
        figures=samples_of(rows, FIGURES),
        sources=samples_of(rows, _SOURCES) if in_detail else {},
        lineups={lineup: _rounds(each) for (lineup, where), each in others.items() if where == cell},
    )


def _objectives(rows: Rows) -> dict[str, ObjectiveEvidence]:
    """Objectives are dealt at random, so games with one against games without it is a fair trial."""

    def with_rounds(part: Rows) -> pl.LazyFrame:
        return part.scan("claims").join(
            part.scan("games").select("game", "rounds"), on="game", maintain_order="left"
        )

    every = sample_of(rows.counts("games", "rounds"))
    claimed = pl.col("claimed_round") > 0
    shared = pl.when(claimed).then(pl.col("claimers") > 1)
    found = rows.samples(with_rounds, ["objective"], rounds=pl.col("rounds"), shared=shared)
    at = pl.when(claimed).then("claimed_round").otherwise("rounds").alias("at")
    ends = rows.counts(with_rounds, "objective", claimed.alias("claimed"), at)
    objectives = {}
    for name, each in found.items():
        dealt = each["rounds"]
        absent = Sample(every.count - dealt.count, every.total - dealt.total, every.squares - dealt.squares)
        own = [(was_claimed, at, count) for (other, was_claimed, at), count in ends.items() if other == name]
        objectives[name] = ObjectiveEvidence(
            claimed={at: count for was_claimed, at, count in own if was_claimed},
            unclaimed={at: count for was_claimed, at, count in own if not was_claimed},
            shared=each["shared"],
            lengthens=unpaired_change(dealt, absent),
        )
    return objectives


# How fast objectives are claimed, and how real games compare with the simulated ones.


def half_claimed(objective: ObjectiveEvidence) -> Estimate:
    """The round by which it is claimed in half of all the games that dealt it; infinite if it never is.

    Claims end the game, so a survival curve, which takes the end for bad luck, would be biased.
    """
    rounds = range(1, max(objective.claimed, default=0) + 1)
    claimed = accumulate(objective.claimed.get(number, 0) for number in rounds)
    shares = [share_of(count, objective.dealt) for count in claimed]

    def crossing(end: str) -> float:
        before = 0.0
        for number, share in enumerate(shares, start=1):
            if (now := getattr(share, end)) >= 0.5:
                return float(number - (now - 0.5) / (now - before))
            before = now
        return math.inf

    return Estimate(crossing("value"), crossing("high"), crossing("low"))


def plays_like(found: Objectives) -> dict[str, str]:
    """For each objective whose whole interval is nearest to another length's middle one: that length."""
    paces = {
        length: {name: half_claimed(each) for name, each in rows.items()} for length, rows in found.items()
    }
    usual = {length: median(each.value for each in pace.values()) for length, pace in paces.items()}

    def nearest(rounds: float) -> str:
        return min(LENGTHS[::-1], key=lambda length: abs(usual[length] - rounds))

    return {
        name: nearest(pace.low)
        for length in LENGTHS
        for name, pace in paces[length].items()
        if found[length][name].dealt >= FEW_GAMES
        and math.isfinite(pace.high)
        and nearest(pace.low) == nearest(pace.high) != length
    }


def pace_of(playtests: Sequence[LoggedPlaytest]) -> Estimate | None:
    """The minutes that a player takes for a round, if any game was timed."""
    paces = [game.minutes / (game.players * game.rounds) for game in playtests if game.minutes]
    return Sample.of_values(np.array(paces)).mean() if paces else None


def playtest_gap(
    playtests: Sequence[LoggedPlaytest], cells: Sequence[CellEvidence], figure: str
) -> Estimate | None:
    """Real less simulated. A few real games cannot show their spread, so it is never taken as below ours."""
    simulated = {(cell.players, cell.objectives): cell.figures[figure] for cell in cells}
    pairs = [
        (real, simulated[game.players, game.objectives])
        for game in playtests
        if (real := getattr(game, figure)) is not None
    ]
    if not pairs:
        return None
    gaps = Sample.of_values(np.array([real - ours.average for real, ours in pairs]))
    # The simulated average has luck too, and all the real games of a set-up share it.
    shared = sum((count * ours.error) ** 2 for ours, count in Counter(ours for _, ours in pairs).items())
    reach = Z * math.sqrt(sum(ours.variance for _, ours in pairs) + shared) / len(pairs)
    reach = max(reach, gaps.mean().half_width) if len(pairs) > 2 else reach
    # Simulated games that are few, or all alike, show no spread either.
    reach = max(reach, *(ours.mean().half_width for _, ours in pairs))
    return Estimate(gaps.average, gaps.average - reach, gaps.average + reach, "change")
