"""Which strategy wins?"""

from itertools import pairwise
from typing import Annotated, ClassVar

from balance.base.flags import Files, Flag
from balance.base.options import (
    Margin,
    NameList,
    StudyOptions,
    Switch,
)
from balance.base.values import DEFAULT_MARGIN, margin_share, share_reach
from balance.runs.commands import next_command
from balance.runs.matches import Match, seeds_within
from balance.runs.publish import game_report
from balance.runs.request import Request
from balance.runs.result import Result
from balance.runs.run import Run
from balance.runs.sensitivity import HeadlineProbe
from balance.runs.store.folder import RunFolder
from balance.scenarios.scenario import Scenario
from balance.scenarios.seatings import match_orders, with_unique_names
from balance_reports.evidence.matches import MatchEvidence, known_level, places_in
from balance_reports.page.report import Report
from balance_reports.studies.tournament.evidence import TournamentEvidence
from balance_reports.studies.tournament.report import ladder_report, tournament_report
from balance_sim.core.errors import require
from balance_strategies.roster import DEFAULT, EXPERT, LEARNED, NOVICE, SEARCH

_LADDER = ("random", "greedy", NOVICE, DEFAULT, LEARNED, EXPERT, SEARCH)
_MAX_SEEDS = 20_000
_SECONDS = 100  # By default, a match takes about this long on one core.


class Options(StudyOptions):
    example: ClassVar = {"strategies": ["balanced", "reckless", "mine.py"], "objectives": "long"}
    without: ClassVar = ("strategy",)

    strategies: Annotated[
        NameList,
        Flag(
            "STRATEGY",
            "Built-in names, or .toml, .py or .npz files. Default: the game's styles.",
            repeats=True,
            is_argument=True,
            files=Files.STRATEGIES,
        ),
    ] = []
    ladder: Annotated[
        Switch, Flag("", "Play each strategy against the next only. Default: random up to search.")
    ] = False
    margin: Margin = DEFAULT_MARGIN


def tournament(request: Request[Options]) -> Result:
    """Play `games` seeds in every seating order. With no strategies, the game's styles all enter."""
    setup, options = request.setup, request.options
    scenario, ladder = setup.scenario(), options.ladder
    contest, players = scenario.contest, scenario.players
    if contest.is_for_score(players):
        scenario.require_rivals("tournament", "compare --with strategy=NAME sets two scores side by side")
    given = options.strategies or _default_entrants(scenario, ladder)
    entrants = with_unique_names(
        [scenario.strategy(name, setup.inputs, plain=setup.plain_python) for name in given]
    )
    require(len(entrants) > 1, "A tournament needs two strategies or more, such as: balanced random.")
    run = Run(request, scenario.game)
    matches = []
    for group in pairwise(entrants) if ladder else [entrants]:
        orders = match_orders(len(group), contest, players)
        seeds = run.games(seeds_within(_SECONDS, _MAX_SEEDS, scenario, group, orders))
        matches.append(Match(scenario, group, orders, run.seed, seeds))
    places = len(places_in(contest, players)) if known_level(contest, players) else 1
    least = min(match.seeds * len(match.orders) * places // len(match.entrants) for match in matches)
    reach = share_reach(known_level(contest, players) or 0.5, least)
    plan = run.plan(
        f"{scenario.headline()}: {', '.join(entrant.name for entrant in entrants)}",
        [batch for match in matches for batch in match.batches],
        f"That gives each win {'rate' if contest.is_cooperative else 'share'} to about {reach}",
        judges_players=True,
    )
    if options.dry_run:
        return plan
    with run.recording(scenario):
        found = [_play(run, match) for match in matches]
        probe = _final(run, matches[-1], found[-1]) if options.doubt else None
        return run.finish(TournamentEvidence(matches=found), probe)


def _default_entrants(scenario: Scenario, ladder: bool) -> list[str]:
    roster = scenario.game.roster
    if roster.styles and not ladder:
        return list(dict.fromkeys([DEFAULT, *roster.styles]))
    if scenario.awaits_network:
        # The default is `learned`. A search by random play has no known place among the networks' rungs.
        return ["random", NOVICE, DEFAULT, EXPERT, *([] if ladder else [SEARCH])]
    return list(filter(roster.has, _LADDER))


def _play(run: Run, match: Match) -> MatchEvidence:
    evidence = match.evidence()
    return run.play([evidence], lambda played: played[evidence].widest_share)[evidence]


def _final(run: Run, match: Match, found: MatchEvidence) -> HeadlineProbe:
    """Play a final for `--doubt`.

    Only the best two play, since every order on every pack would be too many games.
    """
    ranked = sorted(range(len(match.entrants)), key=lambda place: -found.entrants[place].win_share.average)
    best = [match.entrants[place] for place in ranked[:2]]
    orders = match_orders(2, match.scenario.contest, match.scenario.players)
    seeds = min(_MAX_SEEDS, match.seeds * len(match.orders) // len(orders))
    final = Match(match.scenario, best, orders, run.fresh_seed("final"), seeds, "final@")
    probe = final.probe()
    run.play(probe.reductions)
    return probe


def present(folder: RunFolder, options: Options) -> Report:
    game, info = game_report(folder), folder.info
    matches = folder.evidence(TournamentEvidence).matches
    if options.ladder:
        report = ladder_report(matches, game, info)
    else:
        report = tournament_report(matches[0], game, info, margin_share(options.margin))
    if strongest := report.summary["strongest"]:
        entrants = [row["name"] for row in report.summary["strategies"]]
        strategy = (options.strategies or entrants)[entrants.index(strongest)]
        report.commands[f"Judge the game with {strongest}"] = next_command(
            folder, "simulate", strategy=strategy
        )
        if info.has_pieces:
            report.commands["Judge the cards with it"] = next_command(folder, "components", strategy=strategy)
    return report
