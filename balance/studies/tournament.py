"""`tournament`: which strategy wins?"""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING

from balance.base.options import USUAL_MARGIN, Count, Names, game_count, margin_share, names, share_reach
from balance.runs.matches import Match, seeds_within
from balance.runs.publish import game_report
from balance.runs.request import Request
from balance.runs.result import Result
from balance.runs.run import Run
from balance.runs.store.commands import stored_arguments
from balance.runs.store.folder import RunFolder
from balance.scenarios.seatings import seating_orders, told_apart
from balance.studies.shared import reductions
from balance.studies.shared.next_commands import next_command
from balance_reports.evidence.matches import MatchEvidence, widest_share
from balance_reports.studies.tournament.evidence import TournamentEvidence
from balance_reports.studies.tournament.report import ladder_report, tournament_report
from balance_sim.core.errors import require
from balance_sim.packs.model import Model
from balance_strategies.roster import DEFAULT, EXPERT, LEARNED, NOVICE, SEARCH

if TYPE_CHECKING:
    from balance_reports.page.report import Report

_LADDER = ("random", "greedy", NOVICE, DEFAULT, LEARNED, EXPERT, SEARCH)
_MAX_SEEDS = 20_000
_SECONDS = 100  # of one core, for a match of default size


class _Options(Model):
    margin: float
    ladder: bool


def tournament(
    request: Request,
    *strategies: Names,
    ladder: bool = False,
    games: Count | None = None,
    precision: float | None = None,
    margin: float = USUAL_MARGIN,
    keep_rows: bool = False,
) -> Result:
    """Play `games` seeds in every seating order. With no strategies, the game's styles all enter.

    A ladder plays each strategy against the next one only.
    """
    setup = request.setup
    scenario, options = setup.scenario(), _Options(margin=margin_share(margin), ladder=ladder)
    scenario.require_rivals("tournament", "compare --with strategy=NAME sets two scores side by side")
    roster, given = scenario.game.roster, [name for strategy in strategies for name in names(strategy)]
    usual = (
        filter(roster.has, _LADDER)
        if ladder or not roster.styles
        else dict.fromkeys([DEFAULT, *roster.styles])
    )
    entrants = told_apart(
        [scenario.strategy(name, setup.inputs, plain=setup.plain_python) for name in given or usual]
    )
    require(len(entrants) > 1, "A tournament needs two strategies or more, such as: balanced random.")
    run = Run(request, scenario.game, keep_rows=keep_rows, precision=precision)
    matches = []
    for group in pairwise(entrants) if ladder else [entrants]:
        orders = seating_orders(len(group), scenario.players)
        seeds = run.games(games, seeds_within(_SECONDS, _MAX_SEEDS, scenario, group, orders))
        tables = run.tables_for(scenario, seeds * len(orders))
        matches.append(Match(scenario, group, orders, run.seed, seeds, tables=tables))
    least = min(
        match.seeds * len(match.orders) * scenario.players // len(match.entrants) for match in matches
    )
    plan = run.plan(
        f"{scenario.headline()}: {', '.join(entrant.name for entrant in entrants)}",
        [batch for match in matches for batch in match.batches],
        f"That gives each win share to about {share_reach(1 / scenario.players, least)}",
        judges_players=True,
    )
    if run.dry_run:
        return plan
    flags = {
        **setup.flags(),
        "strategy": None,
        "ladder": ladder,
        "margin": margin,
        "games": games and game_count(games),
    }
    with run.recording(scenario.slug(), flags, *given, options=options):
        found = [_play(run, match) for match in matches]
        if run.packs:
            _test_sensitivity(run, matches[-1], found[-1])
        return run.finish(present, TournamentEvidence(matches=found))


def _play(run: Run, match: Match) -> MatchEvidence:
    return run.reduce(
        dict(zip(match.orders, match.batches, strict=True)),
        reductions.match_reduction([entrant.name for entrant in match.entrants]),
        lambda rows: widest_share(match.seatings(rows)),
    )


def _test_sensitivity(run: Run, match: Match, found: MatchEvidence) -> None:
    """Only the winner and the runner-up play, since every order on every pack would be too many games."""
    ranked = sorted(range(len(match.entrants)), key=lambda place: -found.entrants[place].win_share.average)
    best = [match.entrants[place] for place in ranked[:2]]
    orders = seating_orders(2, match.scenario.players)
    seeds = min(_MAX_SEEDS, match.seeds * len(match.orders) // len(orders))
    final = Match(match.scenario, best, orders, run.fresh_seed("final"), seeds, "final@")
    run.play(final.batches)
    run.test_sensitivity(final.probe())


def present(folder: RunFolder) -> Report:

    game, info, options = game_report(folder), folder.info, folder.options(_Options)
    matches = folder.evidence(TournamentEvidence).matches
    if options.ladder:
        report = ladder_report(matches, game, info)
    else:
        report = tournament_report(matches[0], game, info, options.margin)
    if strongest := report.summary["strongest"]:
        entrants = [row["name"] for row in report.summary["strategies"]]
        strategy = (stored_arguments(folder) or entrants)[entrants.index(strongest)]
        report.commands[f"Judge the game with {strongest}"] = next_command(
            folder, "simulate", strategy=strategy
        )
        if info.has_pieces:
            report.commands["Judge the cards with it"] = next_command(folder, "components", strategy=strategy)
    return report
