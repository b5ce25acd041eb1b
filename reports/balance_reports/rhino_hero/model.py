"""Rhino Hero's collapse model over tables of turns, so that any settings can be tried on the same games.

It also gives the survival curve of the towers that were built.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from balance_reports.evidence.model import Evidence
from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.stats.estimates import ALPHA, Estimate, Z, share_of, wilson

TERMS = ("level", "height", "one_wall", "rhino_move", "rhino_height", "clumsy")
_REFERENCE_STOREY = 10
_SURE_TO_FALL = 50.0
_DRAWS = 1000
_SHUFFLES = 300
Floats = NDArray[np.float64]


@dataclass(frozen=True)
class SurvivalPoint:
    at_risk: int
    hazard: Estimate  # This is the chance of failing here, having come this far.
    survival: Estimate  # This is the chance of surviving past here.


def kaplan_meier(failed: Mapping[int, int], stopped: Mapping[int, int]) -> dict[int, SurvivalPoint]:
    """The Kaplan-Meier curve, with a point for each time from 1. A case that stopped at a time survived that
    time.

    The interval is Wilson's on the sample size that Greenwood's variance implies, so it is never empty.
    """
    at_risk = sum(failed.values()) + sum(count for time, count in stopped.items() if time > 0)
    steps, survival, greenwood = {}, 1.0, 0.0
    for time in range(1, max([0, *failed, *stopped]) + 1):
        failures = failed.get(time, 0)
        size = at_risk / survival
        survival *= 1 - failures / at_risk
        if 0 < survival < 1:
            greenwood += failures / (at_risk * (at_risk - failures))
            # Greenwood's variance ignores the cases stopped since the last failure, so alone it would be too
            # sure.
            size = min(size, (1 - survival) / (survival * greenwood))
        steps[time] = SurvivalPoint(at_risk, share_of(failures, at_risk), wilson(survival, size))
        at_risk -= failures + stopped.get(time, 0)
    return steps


class TowerEnd(Evidence):
    """A count of the games that ended at the same height and in the same way."""

    storeys: int  # This counts the completed storeys.
    fell: bool
    games: int


def tower_ends(counts: Mapping[tuple[int, bool], int]) -> list[TowerEnd]:
    return [
        TowerEnd(storeys=storeys, fell=fell, games=games) for (storeys, fell), games in sorted(counts.items())
    ]


def falls_by_storey(ends: Sequence[TowerEnd]) -> dict[int, int]:
    return {end.storeys + 1: end.games for end in ends if end.fell}


def tower_survival(ends: Sequence[TowerEnd]) -> dict[int, SurvivalPoint]:
    """The towers' survival curve. A tower that still stood when its game ended is censored."""
    return kaplan_meier(falls_by_storey(ends), {end.storeys: end.games for end in ends if not end.fell})


def settings_of(info: ScenarioInfo) -> Floats:
    return np.array([info.setting(f"collapse.{term}") for term in TERMS], float)


def is_calibrated(info: ScenarioInfo) -> bool:
    return bool(info.setting("collapse.covariance"))


def ranges_of(info: ScenarioInfo) -> tuple[Floats, Floats]:
    """Each setting's plausible range. A setting that has none is taken as certain."""
    entries = [info.settings[f"collapse.{term}"] for term in TERMS]
    low = [entry.value if entry.low is None else entry.low for entry in entries]
    high = [entry.value if entry.high is None else entry.high for entry in entries]
    return np.array(low, float), np.array(high, float)


def plausible_settings(info: ScenarioInfo) -> Floats:
    """Random settings, with a row for each draw.

    A range is read as a 95% interval, and every run gets the same draws.
    """
    random, centre = np.random.default_rng(0), settings_of(info)
    if is_calibrated(info):
        covariance = np.reshape(info.setting("collapse.covariance"), (len(TERMS), len(TERMS)))
        return random.multivariate_normal(centre, covariance, _DRAWS, check_valid="ignore", method="eigh")
    low, high = ranges_of(info)
    steps = random.standard_normal((_DRAWS, len(TERMS))) / Z
    return centre + steps * np.where(steps < 0, centre - low, high - centre)


def band(draws: Floats) -> Floats:
    """The middle 95% along the last axis."""
    return np.moveaxis(np.quantile(draws, [ALPHA / 2, 1 - ALPHA / 2], axis=-1), 0, -1)


def trials(turns: pl.DataFrame) -> pl.DataFrame:
    """The model's terms: a row for each rhino move, and one for each storey's walls and roofs, which share
    theirs.

    `turns` has the columns game, storey, walls, rhino_moved, roofs, failed and clumsiness, in the order of
    play.
    """
    storey, failed, one_wall = pl.col("storey"), pl.col("failed"), (pl.col("walls") == 1).cast(pl.Int64)
    under_rhino = pl.when("rhino_moved").then(storey - 1).otherwise(0).cum_max().over("game")
    terms = turns.with_columns(
        level=1.0,
        height=(storey / _REFERENCE_STOREY).log(),
        one_wall=one_wall.cum_sum().over("game"),
        rhino_height=under_rhino / storey,
        clumsy="clumsiness",
    )
    rhino = terms.filter("rhino_moved").with_columns(
        one_wall=pl.col("one_wall") - one_wall,
        rhino_move=1,
        asked=1,
        stood=failed != "rhino",
        fell=failed == "rhino",
    )
    building = terms.with_columns(
        rhino_move=0,
        asked=1 + pl.col("roofs").clip(1),
        stood=failed.replace_strict(
            {"rhino": 0, "walls": 0, "roof": 1, "second_roof": 2}, default=1 + pl.col("roofs")
        ),
        fell=~failed.is_in(["", "rhino"]),
    )
    figures = pl.col(*TERMS, "asked", "stood", "fell").cast(pl.Float64)
    return pl.concat([part.select("game", "storey", figures) for part in (rhino, building)])


def strains(terms: Floats, settings: Floats) -> Floats:
    """The strain for each row of terms, with a column for each row of settings.

    An action fails with chance 1 - exp(-strain).
    """
    return np.exp(np.clip(terms @ settings.T, -_SURE_TO_FALL, _SURE_TO_FALL))


@dataclass(frozen=True)
class Sequences:
    """The turns of games, as the strain that each would put on a tower."""

    terms: Floats  # This has each distinct row of terms once.
    kinds: NDArray[Any]  # This gives each trial's row of `terms`.
    games: NDArray[Any]  # Games are numbered from 0.
    storeys: NDArray[Any]
    actions: Floats

    @staticmethod
    def of(turns: pl.DataFrame) -> "Sequences":
        found = trials(turns).with_columns(
            pl.col("game").rank("dense") - 1, kind=pl.struct(TERMS).rank("dense") - 1
        )
        terms = found.unique("kind").sort("kind").select(TERMS).to_numpy()
        return Sequences(terms, *(found[name].to_numpy() for name in ("kind", "game", "storey", "asked")))

    def collapse_odds(self, settings: Floats) -> Floats:
        """The share of these games in which the tower would fall, for each row of settings."""
        from scipy import sparse  # slow to import

        counts = sparse.csr_array((self.actions, (self.games, self.kinds)))
        return np.asarray(-np.expm1(-(counts @ strains(self.terms, settings))).mean(axis=0))

    def by_storey(self, settings: Floats) -> Floats:
        """The strain on each storey of each game, which is 0 past the game's end."""
        from scipy import sparse  # slow to import

        strain = self.actions * strains(self.terms, settings)[self.kinds]
        return np.asarray(sparse.coo_array((strain, (self.games, self.storeys - 1))).toarray())


def with_clumsiness(turns: pl.DataFrame, by_seat: list[float]) -> pl.DataFrame:
    seats = (turns["seat"] - 1) % len(by_seat)
    return turns.with_columns(clumsiness=pl.Series(by_seat, dtype=pl.Float64).gather(seats))


def unending_turns(deck: list[tuple[bool, int]], players: int) -> pl.DataFrame:
    """Turns from whole shuffled decks of (rhino, walls), for the heights that real hands seldom reach."""
    shuffles = np.random.default_rng(0).permuted(np.tile(np.arange(len(deck)), (_SHUFFLES, 1)), axis=1)
    roofs = np.array(deck)[shuffles]
    roofs[:, 0] = False, 2  # The first card stands for the foundation.
    game, turn = np.indices(shuffles.shape).reshape(2, -1)
    rhino, walls = roofs.reshape(-1, 2).T
    columns = {
        "game": game,
        "storey": turn + 1,
        "seat": turn % players + 1,
        "walls": walls,
        "rhino_moved": rhino > 0,
    }
    return pl.DataFrame(columns).with_columns(roofs=1, failed=pl.lit(""))
