"""The evidence of `length`: how long games run, how fast objectives go, and how real games compare."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import accumulate, groupby
from statistics import median

import numpy as np
import polars as pl

from balance_reports.dinosaur_island.figures import FIGURES, MEASURES
from balance_reports.evidence.figures import Figure, differences, samples_of
from balance_reports.evidence.model import Evidence
from balance_reports.evidence.rows import Rows, sample_of
from balance_reports.evidence.sums import Sums, Tally, ungrouped
from balance_reports.stats.estimates import (
    FEW_GAMES,
    Estimate,
    Sample,
    Z,
    share_of,
    unpaired_change,
)

Cell = tuple[int, str]  # A cell is a player count and a length.

LENGTHS = ("short", "medium", "long")
_ROUNDS = {"rounds": FIGURES["rounds"]}
_CLAIM = ("objective", "claimed_round", "rounds", "shared")


class CellEvidence(Evidence):
    players: int
    objectives: str  # This is the length of the objectives.
    rounds: dict[int, int]  # This counts the games that took each number of rounds.
    figures: dict[str, Sample]
    sources: dict[str, Sample]  # The sources of VP are only for the player count that is studied in detail.
    lineups: dict[str, Sample]  # These are the rounds with other players.


class ObjectiveEvidence(Evidence):
    claimed: dict[int, int]  # This counts the games by the round of the claim.
    unclaimed: dict[int, int]  # This counts the games with no claim, by their last round.
    shared: Sample
    lengthens: Estimate  # This is the rounds with the objective, minus the rounds without it.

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


Objectives = dict[str, dict[str, ObjectiveEvidence]]  # Objectives are keyed by length, and then by id.


class LengthEvidence(Evidence):
    cells: list[CellEvidence]
    styles: dict[str, dict[str, Sample]]  # These are win shares by length, and then by style.
    style_gains: dict[str, Sample]  # These are the changes in win share from short games to long.
    objectives: Objectives
    paces: list[Objectives]  # Two seeds' games decide whether an objective plays like another length.
    played_on: bool = True  # The games of `paces` went on until every objective was claimed.
    checks: dict[str, Estimate]  # Each lineup has a long game's rounds minus a short one's.
    typical: StoredGame  # This is a typical long game.
    longest: StoredGame
    shortest: StoredGame
    playtests: list[LoggedPlaytest]


def rounds_of(rows: Rows) -> Sample:
    return samples_of(rows, _ROUNDS)["rounds"]


def more_rounds(longer: Rows, shorter: Rows) -> Sample:
    return differences(longer, shorter, _ROUNDS)["rounds"]


def headline_figures(rounds: Mapping[str, Sample], steps: Sequence[Sample]) -> dict[str, Estimate]:
    """The figures for `--doubt`, whose verdict is that each length outlasts the one before.

    `rounds` is by length.
    """
    smallest = min(steps, key=lambda step: step.average)
    return {
        "The smallest step in rounds between lengths": smallest.mean("change"),
        **{f"Rounds with {name} objectives": sample.mean() for name, sample in rounds.items()},
    }


def cell_sums(rows: Rows, with_sources: bool) -> Sums:
    profile = MEASURES.profile if with_sources else {}
    sources = {name: Figure(name, points.mean(), table="seats") for name, points in profile.items()}
    samples = {
        "figures": ungrouped(samples_of(rows, FIGURES)),
        "sources": ungrouped(samples_of(rows, sources)),
    }
    return Sums(tallies=[Tally.of(rows, "games", "rounds")], samples=samples)


def cell_evidence(cell: Cell, sums: Sums, lineups: dict[str, Sample]) -> CellEvidence:
    return CellEvidence(
        players=cell[0],
        objectives=cell[1],
        rounds=sums.counts("games", "rounds"),
        figures=sums.overall("figures"),
        sources=sums.overall("sources"),
        lineups=lineups,
    )


def objective_sums(rows: Rows) -> Sums:
    rounds = rows.scan("games").select("game", "rounds")
    claims = rows.scan("claims").join(rounds, on="game").with_columns(shared=pl.col("claimers") > 1)
    return Sums(tallies=[Tally.of(rows, "games", "rounds"), Tally.of(rows, "claims", *_CLAIM, query=claims)])


def objective_evidence(sums: Sums) -> dict[str, ObjectiveEvidence]:
    """Each objective's evidence.

    They are dealt at random, so games with and without one make a fair trial.
    """
    all_rounds, objectives = sums.counts("games", "rounds"), {}
    for name, cells in groupby(sums.counts("claims", *_CLAIM).items(), key=lambda cell: cell[0][0]):
        dealt, claimed, unclaimed, shared = Counter[int](), Counter[int](), Counter[int](), 0
        for (_, claimed_round, rounds, is_shared), count in cells:
            dealt[rounds] += count
            if claimed_round > 0:
                claimed[claimed_round] += count
                shared += count * is_shared
            else:
                unclaimed[rounds] += count
        objectives[name] = ObjectiveEvidence(
            claimed=claimed,
            unclaimed=unclaimed,
            shared=Sample.of_events(shared, claimed.total()),
            lengthens=unpaired_change(sample_of(dealt), sample_of(all_rounds - dealt)),
        )
    return objectives


def half_claimed(objective: ObjectiveEvidence) -> Estimate:
    """The round by which an objective is claimed in half of the games that dealt it, or infinity if it never
    is.

    Claims end the game, so a survival curve, which treats the end as unrelated, would be biased.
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
    """The length that each misfit plays like: the one whose median pace is nearest to its whole interval."""
    paces = {
        length: {name: half_claimed(objective) for name, objective in rows.items()}
        for length, rows in found.items()
    }
    median_rounds = {
        length: median(estimate.value for estimate in pace.values()) for length, pace in paces.items()
    }

    def nearest(rounds: float) -> str:
        return min(LENGTHS[::-1], key=lambda length: abs(median_rounds[length] - rounds))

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
    """Real minus simulated. A few real games cannot show their spread, so it is never taken as below ours."""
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
    half_width = Z * math.sqrt(sum(ours.variance for _, ours in pairs) + shared) / len(pairs)
    half_width = max(half_width, gaps.mean().half_width) if len(pairs) > 2 else half_width
    # Simulated games that are few, or all alike, show no spread either.
    half_width = max(half_width, *(ours.mean().half_width for _, ours in pairs))
    return Estimate(gaps.average, gaps.average - half_width, gaps.average + half_width, "change")
