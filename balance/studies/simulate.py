"""`simulate`: what happens in this set-up?"""

from __future__ import annotations

from typing import TYPE_CHECKING

from balance.base.options import USUAL_MARGIN, Count, margin_share, names, round_down, share_reach
from balance.runs.publish import game_report
from balance.runs.request import Request
from balance.runs.result import Result
from balance.runs.run import Run
from balance.runs.sensitivity import Probe
from balance.runs.store.commands import setup_flags
from balance.runs.store.folder import RunFolder
from balance.scenarios.batch import SUMS, Batch
from balance.studies.shared import reductions
from balance.studies.shared.next_commands import next_command
from balance_reports.evidence.sums import Sums
from balance_reports.studies.simulate.evidence import headline_figures, sums_of, widest_headline
from balance_sim.core.errors import require
from balance_sim.packs.model import Model

if TYPE_CHECKING:
    from balance_reports.page.report import Report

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
    affordable = scenario.costs.simulate_seconds / scenario.seconds_per_game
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
            return run.finish(present, run.reduce({batch.name: batch}, reductions.simulation_reduction()))
        played = run.play([batch], lambda rows: widest_headline(game.measures, rows[batch], players))
        probe = Probe(
            [batch],
            lambda rows: headline_figures(game.measures, rows[batch], players),
            [options.margin] if players > 1 else [],
        )
        run.test_sensitivity(probe)
        sums = sums_of(game.measures, played[batch], players) if no_rows else None
        return run.finish(present, sums)


def present(folder: RunFolder) -> Report:
    from balance_reports.studies.simulate.report import simulate_report

    game, info = game_report(folder), folder.info
    if folder.stored().tables:
        sums = sums_of(game.measures, folder.rows(), info.players)
    else:
        sums = folder.evidence(Sums)
    report = simulate_report(game, sums, info, folder.options(_Options).margin)
    if not info.equal_players:
        strategies = dict.fromkeys(names(setup_flags(folder)["strategy"]))
        report.commands["Rank the players"] = next_command(folder, "tournament", *strategies)
    elif games := report.summary.get("games_needed"):
        report.commands["Play enough games to tell"] = next_command(folder, "simulate", games=games)
    elif report.summary.get("verdict") == "unfair" and info.has_handicap:
        report.commands["Look for a fairer rule"] = next_command(folder, "fairness")
    return report
