"""The evidence of `calibrate`: the collapse model, fitted to a log."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from balance_reports.measure.evidence import Evidence
from balance_reports.measure.rhino_hero.fitting import Fit, GameFit, LoggedEnd, Prior, TurnFit
from balance_reports.measure.rhino_hero.model import (
    TERMS,
    Floats,
    Sequences,
    band,
    plausible_settings,
    ranges_of,
    settings_of,
    unending_turns,
    with_clumsiness,
)
from balance_reports.measure.rhino_hero.towers import TowerEnd, tower_ends
from balance_reports.measure.rows import Rows
from balance_reports.measure.scenario_info import ScenarioInfo
from balance_reports.stats.estimates import Estimate

_DRAWS = 1000


class Parameter(Evidence):
    setting: str
    estimate: Estimate
    default: Estimate  # with its plausible range
    fitted: bool


class CalibrateEvidence(Evidence):
    parameters: list[Parameter]
    covariance: list[list[float]]
    ends: list[TowerEnd]  # of the logged games
    fitted_survival: list[float]  # by storey
    default_survival: list[float]
    odds_before: Estimate  # of a collapse, in the set-up that the log has most of
    odds_after: Estimate


@dataclass(frozen=True)
class LoggedSetup:
    """One set-up of a log of games, with simulated turns in which the tower could not fall."""

    players: int
    clumsiness: Sequence[float]
    steady: Rows


def _prior(info: ScenarioInfo) -> Prior:
    return Prior.of(settings_of(info), *ranges_of(info))


def fit_turns(turns: Sequence[Mapping[str, Any]], info: ScenarioInfo) -> Fit:
    """Fit every setting to a log that has a row for each turn."""
    logged = pl.DataFrame(turns).with_columns(storey=pl.int_range(1, pl.len() + 1).over("game"))
    return TurnFit(logged, _prior(info))


def fit_games(
    ends: Sequence[tuple[str, TowerEnd]], setups: Mapping[str, LoggedSetup], info: ScenarioInfo
) -> Fit:
    """Fit the level to a log that has a row for each game. Each end comes with the name of its set-up."""
    roofs = info.pieces["roofs"]
    deck = [(roof["symbol"] == "rhino", roof["walls"]) for roof in roofs for _ in range(roof["copies"])]
    sequences = {
        name: [
            Sequences.of(with_clumsiness(turns, list(setup.clumsiness)))
            for turns in (setup.steady.scan("turns").collect(), unending_turns(deck, setup.players))
        ]
        for name, setup in setups.items()
    }
    logged = [LoggedEnd(sequences[name], end.storeys, end.fell, end.games) for name, end in ends]
    return GameFit(logged, _prior(info))


def gather(fit: Fit, ends: Sequence[tuple[int, bool]], info: ScenarioInfo, steady: Rows) -> CalibrateEvidence:
    """`ends` has each logged game's storeys and whether it fell; `info` is the pack before the fit."""
    before = settings_of(info)
    defaults = [Estimate(*each) for each in zip(before, *ranges_of(info), strict=True)]
    draws = np.random.default_rng(0).multivariate_normal(fit.settings, fit.covariance, _DRAWS, method="eigh")
    reference = Sequences.of(
        with_clumsiness(steady.scan("turns").collect(), list(info.setting("clumsiness")))
    )
    return CalibrateEvidence(
        parameters=[
            Parameter(
                setting=term,
                estimate=fit.estimate(term) if term in fit.fitted else default,
                default=default,
                fitted=term in fit.fitted,
            )
            for term, default in zip(TERMS, defaults, strict=True)
        ],
        covariance=fit.covariance.tolist(),
        ends=tower_ends(Counter(ends)),
        fitted_survival=np.cumprod(1 - fit.hazards(fit.settings)).tolist(),
        default_survival=np.cumprod(1 - fit.hazards(before)).tolist(),
        odds_before=_odds(reference, before, plausible_settings(info)),
        odds_after=_odds(reference, fit.settings, draws),
    )


def _odds(games: Sequences, settings: Floats, draws: Floats) -> Estimate:
    low, high = band(games.collapse_odds(draws))
    return Estimate(games.collapse_odds(settings[None])[0], low, high, "share")
