"""What happens in this set-up?"""

from functools import reduce
from typing import Annotated, ClassVar

from balance.base.flags import Flag, Panel
from balance.base.options import (
    Margin,
    StudyOptions,
    Switch,
)
from balance.base.values import DEFAULT_MARGIN, margin_share, round_down, share_reach
from balance.runs.commands import next_command
from balance.runs.publish import game_report
from balance.runs.request import Request
from balance.runs.result import Result
from balance.runs.run import Run
from balance.runs.self_play import NETWORKS
from balance.runs.sensitivity import HeadlineProbe
from balance.runs.store.folder import EVIDENCE, RunFolder
from balance.runs.store.rows import read_rows
from balance.scenarios.batch import Batch
from balance.scenarios.reduction import Reduction
from balance_reports.evidence.figures import ScenarioRows
from balance_reports.evidence.goals import totals_of
from balance_reports.evidence.model import merge
from balance_reports.evidence.sums import Sums
from balance_reports.page.report import Report
from balance_reports.studies.simulate.evidence import headline_figures, sums_of, widest_headline
from balance_reports.studies.simulate.report import simulate_report
from balance_sim.core.errors import require

_GAMES = 100_000
_SCORE_DEVIATION = 20  # The plan assumes this standard deviation of a solo game's score.


class Options(StudyOptions):
    example: ClassVar = {"players": 3, "objectives": "long"}

    margin: Margin = DEFAULT_MARGIN
    no_rows: Annotated[
        Switch, Flag("", "Keep only sums, which take almost no disk and suit a large cluster.", Panel.OUTPUT)
    ] = False


def simulate(request: Request[Options]) -> Result:
    """Play one set-up many times. Its rows are kept, unless `no_rows` says otherwise."""
    options, no_rows = request.options, request.options.no_rows
    require(not (options.keep_rows and no_rows), "Give --keep-rows or --no-rows, and not both.")
    scenario = request.setup.scenario()
    game, players = scenario.game, scenario.players
    run = Run(request, game, keep_rows=not no_rows)
    # The spread between networks is known from each one's own games, so each gets the usual time.
    networks = NETWORKS if scenario.awaits_network else scenario.networks
    affordable = networks * scenario.costs.simulate_seconds / scenario.seconds_per_game
    default_games = round_down(min(scenario.default_games(_GAMES), affordable))
    batch = Batch("main", scenario, run.seed, run.games(default_games))
    plan = run.plan(scenario.headline(), [batch], f"That gives {_resolution(batch)}")
    if options.dry_run:
        return plan
    with run.recording(scenario, games=batch.games):
        sums, totals = Reduction(sums_of, batch), Reduction(totals_of, batch)
        played = run.play(
            [sums, totals] if options.precision or options.doubt else [sums],
            lambda played: widest_headline(scenario.measures, played[totals], players),
        )
        probe = HeadlineProbe(
            [totals],
            lambda played: headline_figures(scenario.measures, played[totals], players),
            [margin_share(options.margin)] if scenario.contest.has_rivals(players) else [],
        )
        return run.finish(played[sums], probe)


def _resolution(batch: Batch) -> str:
    contest, players = batch.scenario.contest, batch.scenario.players
    if contest.is_for_score(players):
        return f"the average score to about ±{2 * _SCORE_DEVIATION / batch.games**0.5:.2g}"
    if contest.is_cooperative:
        return f"the win rate to about {share_reach(1 / 2, batch.games)}"
    reach = share_reach(1 / (len(contest.sides) or players), batch.games)
    return f"a {contest.unit}'s win share to about {reach}"


def present(folder: RunFolder, options: Options) -> Report:
    game, info = game_report(folder), folder.info
    if EVIDENCE in folder.manifest.evidence:
        sums = folder.evidence(Sums)
    else:  # Earlier versions stored no evidence beside the rows.
        parts = (
            ScenarioRows(part.read(), part.games, game.measures, lambda: info)
            for part in read_rows(folder).parts()
        )
        sums = reduce(merge, map(sums_of, parts))
    report = simulate_report(game, sums, info, margin_share(options.margin))
    if not info.equal_players:
        strategies = dict.fromkeys(options.strategy)
        report.commands["Rank the players"] = next_command(folder, "tournament", *strategies)
    elif games := report.summary.get("games_needed"):
        report.commands["Play enough games to tell"] = next_command(folder, "simulate", games=games)
    elif report.summary.get("seat_verdict", report.summary.get("verdict")) == "unfair" and info.has_handicap:
        report.commands["Look for a fairer rule"] = next_command(folder, "fairness")
    return report
