"""`simulate`: what happens in this set-up?"""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from balance.base.inputs import resumable
from balance.base.options import DEFAULT_GAME, Changes, Count, Names, margin_share, share_reach
from balance.experiments.sensitivity import Probe
from balance.runs.result import Result
from balance.runs.run import Run, RunOptions
from balance.scenarios.batch import Batch
from balance.scenarios.scenario import Table
from balance.store.folder import RunFolder

if TYPE_CHECKING:
    from balance_reports.document.report import Report
    from balance_reports.measure.rows import Rows
    from balance_reports.stats.estimates import Estimate

_GAMES = 100_000
_SCORE_SPREAD = 20  # roughly, for the plan


@resumable
def simulate(
    *,
    game: str = DEFAULT_GAME,
    players: int = 3,
    objectives: str | None = None,
    twists: Names | None = None,
    hand: int | None = None,
    strategy: Names = "balanced",
    pack: str | Path | None = None,
    set: Changes = (),
    plain_python: bool = False,
    games: Count | None = None,
    precision: float | None = None,
    margin: float = 2,
    keep_rows: bool = True,
    **options: Unpack[RunOptions],
) -> Result:
    """Play one set-up many times. Its rows are always kept, since its report is built from them."""
    table = Table(
        game,
        players,
        strategy,
        pack,
        set,
        {"objectives": objectives, "twists": twists, "hand": hand},
        plain_python,
    )
    scenario, limit = table.scenario(), margin_share(margin)
    run = Run("simulate", scenario.game.rules.name, options, keep_rows=True, precision=precision)
    batch = Batch("main", scenario, run.seed, run.games(games, scenario.usual_games(_GAMES)))
    reach = share_reach(1 / scenario.players, batch.games)
    seen = (
        f"a seat's win share to about {reach}"
        if scenario.players > 1
        else f"the average score to about ±{2 * _SCORE_SPREAD / batch.games**0.5:.2g}"
    )
    plan = run.plan(scenario.headline(), [batch], f"That gives {seen}")
    if run.dry_run:
        return plan
    flags = {**table.flags(), "games": batch.games, "margin": None if margin == 2 else margin}
    with run.recording(scenario.slug(), flags, margin=limit):

        def headline(played: Mapping[Batch, "Rows"]) -> dict[str, "Estimate"]:
            from balance_reports.studies.simulate import headline_figures

            return headline_figures(scenario.game.reports, played[batch], scenario.players)

        def width(played: Mapping[Batch, "Rows"]) -> float:
            seats = list(headline(played).values())[: scenario.players + (scenario.players > 1)]
            return max(each.half_width * each.scale for each in seats)

        run.doubt(Probe([batch], headline, [limit] * (scenario.players > 1)), run.play([batch], width))
        return run.finish()


def present(run: RunFolder) -> "Report":
    from balance_reports.studies.simulate import simulate_report

    scenario = run.scenario()
    report = simulate_report(
        scenario.game.reports, run.rows(), scenario.facts(), run.record["options"]["margin"]
    )
    report.summary = {"players": scenario.players, "options": scenario.setup.options, **report.summary}
    return report
