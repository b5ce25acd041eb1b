from collections import Counter

import numpy as np
import polars as pl
import pytest
from statsmodels.genmod import families
from statsmodels.genmod.generalized_linear_model import GLM

from balance_reports.rhino_hero.calibrate.evidence import GameFit, LoggedEnd, Prior, TurnFit
from balance_reports.rhino_hero.model import TERMS, Sequences, trials
from balance_reports.stats.estimates import Z
from tests.logs import simulated

PRIOR = Prior.of(
    np.array([-3, 2, 0.15, 1.1, 0.4, 0.7]),
    np.array([-4, 1, 0, 0.4, -0.2, 0.2]),
    np.array([-2.1, 3, 0.3, 1.8, 1, 1.2]),
)
TRUTH = np.array([-3.6, 1.5, 0.22, 0.8, 0.6, 0.5])


def changes(settings):
    return [
        "clumsiness=[0,1,-1]",
        *(f"collapse.{t}={value}" for t, value in zip(TERMS, settings, strict=True)),
    ]


@pytest.mark.parametrize(("storey", "one_wall", "risks"), [(5, 1, [2.85, 9.49]), (10, 3, [14.46, 42.88])])
def test_the_model_over_tables_has_the_reference_risks(storey, one_wall, risks):
    rows = [
        (rhino, k, 1 if k <= one_wall else 2, bool(rhino and k == storey), 1, "", 0.0)
        for rhino in (0, 1)
        for k in range(1, storey + 1)
    ]
    columns = ["game", "storey", "walls", "rhino_moved", "roofs", "failed", "clumsiness"]
    strain = Sequences.of(pl.DataFrame(rows, columns, orient="row")).by_storey(PRIOR.centre)[:, -1]
    assert (-100 * np.expm1(-strain)).round(2).tolist() == risks


def test_odds_over_standing_towers_agree_with_the_engines_collapses():
    steady = Sequences.of(simulated(5000, 1, [*changes(TRUTH), "towers_fall=false"])[1])
    rate = (simulated(50_000, 2, changes(TRUTH))[0]["ending"] == "collapse").mean()
    assert steady.collapse_odds(TRUTH[None])[0] == pytest.approx(rate, abs=0.012)


def test_a_long_log_of_turns_recovers_all_six_settings():
    fit = TurnFit(simulated(20_000, 1, changes(TRUTH))[1], PRIOR)
    errors = np.sqrt(fit.covariance.diagonal())
    assert (abs(fit.settings - TRUTH) < 3 * errors).all()
    assert (abs(PRIOR.centre - TRUTH) > 3 * errors).all()


def test_without_a_prior_the_fit_is_the_textbook_regression():
    turns = simulated(500, 1, changes(TRUTH))[1]
    counts = trials(turns).filter(pl.col("stood") + pl.col("fell") > 0)
    family = families.Binomial(families.links.CLogLog())
    known = GLM(counts["fell", "stood"].to_numpy(), counts[list(TERMS)].to_numpy(), family).fit()
    fit = TurnFit(turns, Prior(PRIOR.centre, np.full(6, 1000.0)))
    assert fit.settings == pytest.approx(known.params, abs=1e-3)
    assert np.sqrt(fit.covariance.diagonal()) == pytest.approx(known.bse, rel=1e-2)


def test_intervals_from_turns_cover_tables_drawn_from_the_prior():
    """A log checks one setting's profile interval, which is slow, and all six in the pack's covariance."""
    random, profiled, by_covariance = np.random.default_rng(1), [], []
    for log in range(150):
        truth = random.normal(PRIOR.centre, [0.5, *PRIOR.deviation[1:]])
        fit = TurnFit(simulated(40, log, changes(truth))[1], PRIOR)
        profiled.append(not fit.estimate(TERMS[log % 6]).excludes(truth[log % 6]))
        by_covariance.append(abs(fit.settings - truth) < Z * np.sqrt(fit.covariance.diagonal()))
    assert 0.9 <= np.mean(profiled) <= 0.99
    assert 0.92 <= np.mean(by_covariance) <= 0.98


def test_intervals_from_ten_games_cover_the_level():
    level = ["collapse.level=-3.8"]
    steady = [*level, "towers_fall=false"]
    sequences = [Sequences.of(simulated(1000, 1, steady, hand=hand)[1]) for hand in (5, 8)]
    estimates = []
    for log in simulated(3000, 2, level)[0].iter_slices(10):
        ends = Counter(log["storeys", "ending"].rows())
        logged = [LoggedEnd(sequences, storeys, end == "collapse", n) for (storeys, end), n in ends.items()]
        estimates.append(GameFit(logged, PRIOR).estimate("level"))
    assert 0.92 <= np.mean([not estimate.excludes(-3.8) for estimate in estimates]) <= 0.98
    assert np.median([estimate.value for estimate in estimates]) == pytest.approx(-3.8, abs=0.1)
    assert np.median([estimate.half_width / Z for estimate in estimates]) == pytest.approx(0.4, abs=0.08)
