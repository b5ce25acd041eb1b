"""The evidence of `calibrate`: the collapse model fitted to a log, and shrunk towards its defaults."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, Self

import numpy as np
import polars as pl
from scipy.optimize import brentq, minimize, minimize_scalar

from balance_reports.evidence.model import Evidence, Mergeable
from balance_reports.evidence.rows import Rows
from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.rhino_hero.model import (
    TERMS,
    Floats,
    Sequences,
    TowerEnd,
    band,
    plausible_settings,
    ranges_of,
    settings_of,
    strains,
    tower_ends,
    trials,
    unending_turns,
    with_clumsiness,
)
from balance_reports.stats.estimates import Estimate, Z

# The prior on `level` is weak on purpose, at three times what the default range implies. It only keeps the
# fit of a log with no collapse finite.
LEVEL_DEVIATION = 1.5
_FURTHEST = 12  # Any fit lies within this many prior standard deviations.
_ENOUGH_SEQUENCES = 20

_DRAWS = 1000


@dataclass(frozen=True)
class Prior:
    centre: Floats
    deviation: Floats

    @staticmethod
    def of(centre: Floats, low: Floats, high: Floats) -> "Prior":
        return Prior(centre, np.concatenate([[LEVEL_DEVIATION], ((high - low) / (2 * Z))[1:]]))


class Fit(Protocol):
    fitted: Sequence[str]  # The other terms keep their defaults.
    settings: Floats
    covariance: Floats

    def estimate(self, term: str) -> Estimate: ...

    def hazards(self, settings: Floats) -> Floats:
        """The chance of a collapse on each storey, over the log's own kinds of game."""


def _profile_interval(cost: Callable[[float], float], best: float, max_distance: float) -> Estimate:
    """The 95% profile-likelihood interval, where `cost` is half a deviance.

    It is lopsided if the evidence is.
    """
    edge = cost(best) + Z**2 / 2
    low, high = (
        brentq(lambda x: cost(x) - edge, best, best + side * max_distance, xtol=1e-4) for side in (-1, 1)
    )
    return Estimate(best, low, high)


class TurnFit:
    """A binomial regression with a complementary log-log link. Libraries' versions take no prior."""

    fitted: Sequence[str] = TERMS

    def __init__(self, turns: pl.DataFrame, prior: Prior) -> None:
        counted = trials(turns).group_by(TERMS).agg(pl.col("stood", "fell").sum()).sort(TERMS)
        self._terms = counted.select(TERMS).to_numpy()
        self._stood, self._fell = counted["stood"].to_numpy(), counted["fell"].to_numpy()
        self._prior, self._sequences = prior, Sequences.of(turns)
        self.settings = self._best(prior.centre, np.arange(len(TERMS)))
        self.covariance: Floats = np.asarray(np.linalg.inv(self._curvature(self.settings)), float)

    def _cost(self, settings: Floats) -> tuple[float, Floats]:
        strain, offset = (
            strains(self._terms, settings),
            (settings - self._prior.centre) / self._prior.deviation,
        )
        falls = -np.expm1(-strain)
        cost = self._stood @ strain - self._fell @ np.log(falls) + offset @ offset / 2
        slope = strain * (self._stood - self._fell * np.exp(-strain) / falls)
        return float(cost), slope @ self._terms + offset / self._prior.deviation

    def _curvature(self, settings: Floats) -> Floats:
        """Fisher's information, with the prior's."""
        strain = strains(self._terms, settings)
        weight = (self._stood + self._fell) * strain**2 * np.exp(-strain) / -np.expm1(-strain)
        return np.asarray((self._terms.T * weight) @ self._terms + np.diag(self._prior.deviation**-2))

    def _best(self, start: Floats, free: np.ndarray) -> Floats:
        settings = start.copy()

        def cost(values: Floats) -> tuple[float, Floats]:
            settings[free] = values
            value, slope = self._cost(settings)
            return value, slope[free]

        settings[free] = minimize(cost, start[free], jac=True, method="BFGS").x
        return settings

    def estimate(self, term: str) -> Estimate:
        index = TERMS.index(term)
        others = np.delete(np.arange(len(TERMS)), index)

        def cost(value: float) -> float:
            start = self.settings.copy()
            start[index] = value
            return self._cost(self._best(start, others))[0]

        # The cost curves at least as much as the prior's does, which bounds the interval.
        return _profile_interval(cost, float(self.settings[index]), 1.01 * Z * self._prior.deviation[index])

    def hazards(self, settings: Floats) -> Floats:
        strain = self._sequences.by_storey(settings)
        return np.asarray(-np.expm1(-strain).sum(axis=0) / (strain > 0).sum(axis=0))


@dataclass(frozen=True)
class LoggedEnd:
    """Logged games that ended alike, with card sequences simulated for their set-up."""

    # The set-up's own come first, and then longer ones in case those never get so high.
    sequences: Sequence[Sequences]
    storeys: int
    fell: bool
    games: int


class GameFit:
    """Fits `level` alone, averaging each game's likelihood over sequences that could have been its own."""

    fitted: Sequence[str] = TERMS[:1]

    def __init__(self, ends: Sequence[LoggedEnd], prior: Prior) -> None:
        self._ends, self._prior = ends, prior
        self._at_level_0 = np.concatenate([[0], prior.centre[1:]])
        self._strains = {
            id(sequence): sequence.by_storey(self._at_level_0) for end in ends for sequence in end.sequences
        }
        self._chosen = [self._matching(end) for end in ends]
        bounds = prior.centre[0] + _FURTHEST * LEVEL_DEVIATION * np.array([-1, 1])
        level = float(minimize_scalar(self._cost, bounds=bounds, method="bounded").x)
        self.settings = np.concatenate([[level], prior.centre[1:]])
        self._level = _profile_interval(self._cost, level, _FURTHEST * LEVEL_DEVIATION)
        self.covariance = self._joint_covariance()

    def _matching(self, end: LoggedEnd) -> tuple[Sequences, Floats, Floats]:
        """The sequences that match an end, with the strain that each bore, and that of its last storey."""
        turns = end.storeys + end.fell
        for sequences in end.sequences:
            strain = self._strains[id(sequences)]
            lengths = (strain > 0).sum(axis=1)
            # A game that stood ended by itself just here, and one that fell had at least this far to go.
            for match in ((lengths == turns) & (not end.fell), lengths >= turns):
                if match.sum() >= _ENOUGH_SEQUENCES:
                    return sequences, strain[match, : end.storeys].sum(axis=1), strain[match, turns - 1]
        raise ValueError(f"no sequence reaches storey {turns}")

    def _cost(self, level: float) -> float:
        cost = ((level - self._prior.centre[0]) / LEVEL_DEVIATION) ** 2 / 2
        for end, (_, borne, last) in zip(self._ends, self._chosen, strict=True):
            chance = -np.exp(level) * borne + (np.log(-np.expm1(-np.exp(level) * last)) if end.fell else 0)
            cost -= end.games * (chance.max() + np.log(np.exp(chance - chance.max()).mean()))
        return float(cost)

    def _joint_covariance(self) -> Floats:
        """The settings' covariance.

        The log pins the total strain, so if another were higher, `level` would be lower.
        """
        total = np.zeros(len(TERMS))
        for end, (sequences, _, _) in zip(self._ends, self._chosen, strict=True):
            built = sequences.storeys <= end.storeys + end.fell
            strain = (sequences.actions * strains(sequences.terms, self.settings)[sequences.kinds])[built]
            total += (
                end.games * strain @ sequences.terms[sequences.kinds[built]] / (sequences.games.max() + 1)
            )
        level_deviation = self._level.half_width / Z
        pinned = max(0.0, 1 - (level_deviation / LEVEL_DEVIATION) ** 2)
        mixing = np.diag(np.concatenate([[level_deviation], self._prior.deviation[1:]]))
        mixing[0, 1:] = -pinned * total[1:] / total[0] * self._prior.deviation[1:]
        return np.asarray(mixing @ mixing.T)

    def estimate(self, term: str) -> Estimate:
        return self._level

    def hazards(self, settings: Floats) -> Floats:
        top = max(end.storeys + end.fell for end in self._ends)
        falls, started = np.zeros(top), np.zeros(top)
        by_storey = {id(chosen): chosen for chosen, _, _ in self._chosen}
        found = {key: chosen.by_storey(settings) for key, chosen in by_storey.items()}
        for end, (sequences, _, _) in zip(self._ends, self._chosen, strict=True):
            turns = end.storeys + end.fell
            strain = found[id(sequences)][:, :turns]
            standing = np.exp(strain - strain.cumsum(axis=1)) * (strain > 0) + np.finfo(float).tiny
            falls[:turns] += end.games * np.average(-np.expm1(-strain), axis=0, weights=standing)
            started[:turns] += end.games
        return falls / started


class Parameter(Evidence):
    setting: str
    estimate: Estimate
    default: Estimate  # The default's interval is its plausible range.
    fitted: bool


class CalibrateEvidence(Evidence):
    parameters: list[Parameter]
    covariance: list[list[float]]
    ends: list[TowerEnd]  # These are the ends of the logged games.
    fitted_survival: list[float]  # Both survival curves are indexed by storey.
    default_survival: list[float]
    odds_before: Estimate  # These are the odds of a collapse, in the log's commonest set-up.
    odds_after: Estimate


class SteadyTurns(Mergeable):
    """The turns of games in which the tower cannot fall, by column.

    The fit tries each value of `level` on every sequence of cards, so no sum can stand in for them. Their
    number is fixed, and does not grow with the log.
    """

    columns: dict[str, list[Any]]

    def merge(self, later: Self) -> Self:
        columns = {name: values + later.columns[name] for name, values in self.columns.items()}
        return self.merge_fields(later, columns=columns)


def steady_turns(rows: Rows) -> SteadyTurns:
    turns = rows.tables["turns"].select("game", "storey", "seat", "walls", "rhino_moved", "roofs", "failed")
    return SteadyTurns(columns=turns.to_dict(as_series=False))


@dataclass(frozen=True)
class LoggedSetup:
    """One set-up of a log of games, with simulated turns in which the tower could not fall."""

    players: int
    clumsiness: Sequence[float]
    steady: SteadyTurns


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
            for turns in (pl.DataFrame(setup.steady.columns), unending_turns(deck, setup.players))
        ]
        for name, setup in setups.items()
    }
    logged = [LoggedEnd(sequences[name], end.storeys, end.fell, end.games) for name, end in ends]
    return GameFit(logged, _prior(info))


def calibration_evidence(
    fit: Fit, ends: Sequence[tuple[int, bool]], info: ScenarioInfo, steady: SteadyTurns
) -> CalibrateEvidence:
    """Summarise a fit.

    `ends` has each logged game's storeys and whether it fell. `info` describes the pack before the fit.
    """
    before = settings_of(info)
    defaults = [Estimate(*values) for values in zip(before, *ranges_of(info), strict=True)]
    draws = np.random.default_rng(0).multivariate_normal(fit.settings, fit.covariance, _DRAWS, method="eigh")
    reference = Sequences.of(with_clumsiness(pl.DataFrame(steady.columns), list(info.setting("clumsiness"))))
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
