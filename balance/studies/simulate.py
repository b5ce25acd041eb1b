"""What happens in this set-up?"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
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
from balance.runs.questions import Budget, Question
from balance.runs.request import Request
from balance.runs.result import Result
from balance.runs.run import Run
from balance.runs.self_play import NETWORKS
from balance.runs.sensitivity import HeadlineProbe
from balance.runs.store.folder import EVIDENCE, RunFolder
from balance.runs.store.rows import read_rows
from balance.scenarios.batch import GAMES_AND_SEATS, STANDINGS, Batch
from balance.scenarios.reduction import Reduction
from balance.scenarios.scenario import Scenario
from balance_reports.evidence.figures import ScenarioRows
from balance_reports.evidence.goals import totals_of
from balance_reports.evidence.model import merge
from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.evidence.sums import Sums
from balance_reports.page.game import GameReport
from balance_reports.page.report import Report
from balance_reports.sections.answers import Answer
from balance_reports.sections.lead import RUNAWAY_LEADER, runaway_answer
from balance_reports.studies.simulate.evidence import (
    RunawayEvidence,
    course_sums,
    headline_figures,
    sums_of,
    widest_headline,
)
from balance_reports.studies.simulate.report import simulate_report
from balance_sim.core.errors import GameStoppedError, require

_GAMES = 100_000
# Tracing may take so many seconds, and this share of a default run's time besides.
_TRACING_SECONDS, _TRACING_SHARE = 0.05, 0.03
_MIN_TRACED, _MAX_TRACED = 200, 4000
_MAX_RUNAWAY_GAMES = 20_000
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
    if game.source:  # A shipped game's own rows say how it went.
        batch = replace(batch, sampled_games=_sample_size(batch, default_games))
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


def _sample_size(batch: Batch, default_games: int) -> int:
    """How many games to trace. It does not depend on the games asked for, so that a run can be extended."""
    seconds = _TRACING_SECONDS + _TRACING_SHARE * default_games * batch.seconds_per_game
    return max(_MIN_TRACED, min(_MAX_TRACED, round_down(seconds / batch.tracing_seconds)))


class RunawayLeader(Question[RunawayEvidence]):
    asks: ClassVar = {RUNAWAY_LEADER: "Does the leader run away?"}
    evidence = RunawayEvidence

    def __init__(self, budget: Budget) -> None:
        super().__init__(budget)
        batch = Batch(budget.name, budget.scenario, budget.seed, 1, (*GAMES_AND_SEATS, STANDINGS))
        games = max(2, min(_MAX_RUNAWAY_GAMES, int(budget.seconds / batch.seconds_per_game)))
        self.batches = [replace(batch, games=games)]

    @staticmethod
    def why_not(scenario: Scenario) -> str:
        return "" if scenario.contest.has_rivals(scenario.players) else "Nobody has a rival to lead."

    def play(self, run: Run) -> RunawayEvidence:
        batch, course = self.batches[0], None
        with suppress(GameStoppedError):  # A user's `score` need not work until the game is over.
            course = run.reduce(Reduction(course_sums, batch)).course
        return RunawayEvidence(course=course, batch=batch.name)

    @staticmethod
    def answers(
        found: RunawayEvidence, game: GameReport, info: ScenarioInfo, margin: float
    ) -> Sequence[Answer]:
        return [runaway_answer(found.course, info, found.batch)]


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
