"""`simulate`: what happens in this set-up?"""

from __future__ import annotations

from typing import TYPE_CHECKING

from balance.base.options import USUAL_MARGIN, Count, margin_share, round_down, share_reach
from balance.experiments import reductions
from balance.experiments.sensitivity import Probe
from balance.runs.request import Request
from balance.runs.result import Result
from balance.runs.run import Run
from balance.scenarios.batch import SUMS, Batch
from balance.store.folder import RunFolder
from balance_reports import measure
from balance_sim.errors import require
from balance_sim.packs.model import Model

if TYPE_CHECKING:
    from balance_reports.document.report import Report

_GAMES = 100_000
_SCORE_DEVIATION = 20  # roughly, for the plan


class _Options(Model):
    margin: float


def simulate(
    request: Request,
    *,
    games: Count | None = None,
    precision: float | None = None,
    margin: float = USUAL_MARGIN,
    keep_rows: bool = False,
    no_rows: bool = False,
) -> Result:
    """Play one set-up many times. Its rows are kept, unless `no_rows` says otherwise."""
    require(not (keep_rows and no_rows), "Give --keep-rows or --no-rows, and not both.")
    scenario, options = request.setup.scenario(), _Options(margin=margin_share(margin))
    game, players = scenario.game, scenario.players
    run = Run(request, game, keep_rows=not no_rows, precision=precision)
    is_summed = no_rows and not (run.precision or run.packs)  # those two read rows as they go
    affordable = scenario.costs.simulate_seconds / scenario.seconds_a_game
    usual = round_down(min(scenario.usual_games(_GAMES), affordable))
    batch = Batch("main", scenario, run.seed, run.games(games, usual), (SUMS,) if is_summed else ())
    seen = (
        f"a seat's win share to about {share_reach(1 / players, batch.games)}"
        if players > 1
        else f"the average score to about ±{2 * _SCORE_DEVIATION / batch.games**0.5:.2g}"
    )
    plan = run.plan(scenario.headline(), [batch], f"That gives {seen}")
    if run.dry_run:
        return plan
    flags = {
        **request.setup.flags(),
        "games": batch.games,
        "margin": None if margin == USUAL_MARGIN else margin,
        "no_rows": no_rows or None,
    }
    with run.recording(scenario.slug(), flags, options=options):
        if is_summed:
            return run.finish(present, run.reduce({batch.name: batch}, reductions.simulation()))
        played = run.play([batch], lambda rows: measure.simulate.widest(game.measures, rows[batch], players))
        probe = Probe(
            [batch],
            lambda rows: measure.simulate.headline_figures(game.measures, rows[batch], players),
            [options.margin] if players > 1 else [],
        )
        run.test_sensitivity(probe)
        sums = measure.simulate.sums_of(game.measures, played[batch], players) if no_rows else None
        return run.finish(present, sums)


def present(folder: RunFolder) -> Report:
    from balance_reports.studies.simulate import simulate_report

    scenario = folder.scenario()
    if folder.stored().tables:
        sums = measure.simulate.sums_of(scenario.game.measures, folder.rows(), scenario.players)
    else:
        sums = folder.evidence(measure.sums.Sums)
    return simulate_report(scenario.game.report, sums, scenario.info(), folder.options(_Options).margin)
