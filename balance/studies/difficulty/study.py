"""How often does the table win, and which setting gives the rate that I want?"""

from dataclasses import replace
from typing import Annotated, ClassVar

from balance.base.flags import Flag
from balance.base.options import EveryPlayerCount, NameList, StudyOptions
from balance.base.values import DEFAULT_MARGIN, margin_share, share_reach
from balance.runs.commands import next_command
from balance.runs.publish import game_report
from balance.runs.request import Request
from balance.runs.result import Result
from balance.runs.run import Run
from balance.runs.store.folder import RunFolder
from balance.scenarios.goals import parse_goals
from balance.scenarios.options import ScenarioOptions
from balance.scenarios.scenario import Scenario, options_among
from balance.studies.difficulty.grid import Grid, novices_of, setups_of
from balance.studies.difficulty.search import dials_of, planned_search, search
from balance_reports.evidence.goals import WINS, Goal
from balance_reports.page.report import Report
from balance_reports.studies.difficulty.evidence import DifficultyEvidence
from balance_reports.studies.difficulty.report import difficulty_report
from balance_sim.core.errors import InputError, require
from balance_sim.packs.tables.values import normalize
from balance_strategies.roster import LEARNED, NOVICE

GAMES = 4000
_MAX_COUNTS = 5  # Each player count needs its own training, so no more of them are played than this.
# The players of the other counts adapt from those of this one, since a small table learns to win soonest.
_FIRST_COUNT = 2
_EXAMPLE_GOAL = f"{WINS}=55%..65%"
_STRATEGY_TYPE, *_ = StudyOptions.model_fields["strategy"].metadata
_STRATEGY_HELP = (
    "The players for whom the rate is given and set, such as novice or expert. "
    "Default: learned, or a strategy of your file wherever that wins more."
)


class Options(StudyOptions):
    example: ClassVar = {"game": "my-game/my-game.py", "goal": _EXAMPLE_GOAL}
    without: ClassVar = ("precision", "doubt")

    players: EveryPlayerCount = None
    strategy: Annotated[
        list[str], _STRATEGY_TYPE, replace(StudyOptions.flags()["strategy"], help=_STRATEGY_HELP)
    ] = []
    goal: Annotated[
        NameList, Flag("GOAL", f"Find the setting that gives this win rate: {_EXAMPLE_GOAL}.", repeats=True)
    ] = []
    vary: Annotated[
        NameList,
        Flag(
            "KEYS",
            "What may change for --goal, as --set names it. May be repeated. "
            "Default: the game's options, and its settings that are whole numbers.",
            repeats=True,
        ),
    ] = []


def difficulty(request: Request[Options]) -> Result:
    """Measure a co-op's win rate at each player count and option, and say why and when it is lost.

    With `goal`, also find the value of one of `vary` that meets it at each player count.
    """
    options = request.options
    counts, other_counts = _player_counts(request)
    main = counts[0]
    require(bool(options.goal) or not options.vary, f"--vary goes with a --goal, such as {_EXAMPLE_GOAL}.")
    fixed = {*options.game_options, *options_among(main.game, options.set)[1]}
    goal = _goal(options.goal, main) if options.goal else None
    dials = dials_of(main, options.vary, fixed) if goal else []
    setups, left_out = setups_of(counts, fixed)
    run = Run(request, main.game)
    games = run.games(min(scenario.default_games(GAMES) for scenario in counts))
    named = ",".join(dict.fromkeys(main.seat_names)) if options.strategy else ""
    grid = Grid(setups, games, run.seed, run.fresh_seed("picks"), named)
    has_options = len(setups) > len(counts) and main.awaits_network
    plan = run.plan(
        f"{main.game.rules.title}: {len(setups)} {'set-ups' if setups[1:] else 'set-up'}",
        [*grid.planned, *(planned_search(grid, dials) if goal else [])],
        f"That gives each win rate to about {share_reach(1 / 2, games)}"
        + (". It takes longer if the players must adapt to each option" if has_options else ""),
        later_sides=len(counts) if goal else 0,
        affordable=0,  # Stronger players have rows of their own here, so none takes the study's seats.
    )
    if options.dry_run:
        return plan
    with run.recording(main.game.name, games=games):
        found = grid.play(run)
        usual = {players: cell.wins for players, cell in found.usual.items()}
        more = {
            "left_out": [*(f"{players} players" for players in other_counts), *left_out, *found.left_out],
            "search": goal and search(run, grid, goal, dials, usual),
        }
        return run.finish(found.model_copy(update=more))


def _player_counts(request: Request[Options]) -> tuple[list[Scenario], list[int]]:
    """The scenario at each player count that is played, with the main one first, and the other counts."""
    strategy = request.options.strategy
    is_novice = [normalize(name) for name in strategy] == [NOVICE]
    setup = replace(request.setup, strategy=strategy if strategy and not is_novice else LEARNED)
    game = setup.spec()
    counts = [setup.player_count] if setup.players is not None or not game.source else game.rules.players
    order = sorted(counts, key=lambda players: abs(players - _FIRST_COUNT))
    every = (_scenario(setup, players, is_first=players == order[0]) for players in order)
    scenarios = {scenario.players: scenario for scenario in every if scenario.contest.is_cooperative}
    if not scenarios:
        raise _refusal(setup.scenario())
    played = list(scenarios)
    if played[_MAX_COUNTS:]:
        ends = [played[0], min(played), max(played)]
        played = [*dict.fromkeys([*ends, *played])][:_MAX_COUNTS]
    tables = [novices_of(scenarios[players]) if is_novice else scenarios[players] for players in played]
    return tables, sorted(scenarios.keys() - played)


def _scenario(setup: ScenarioOptions, players: int, *, is_first: bool) -> Scenario:
    try:
        return replace(setup, players=players).scenario()
    except InputError as error:
        if is_first:
            raise
        raise InputError(
            f"{error} That was with --players {players}: difficulty plays each count unless you name one."
        ) from None


def _refusal(scenario: Scenario) -> InputError:
    start = f"difficulty is for a game that the whole table can lose, and {scenario.game.rules.title}"
    if scenario.players > 1:
        kind, case = "against rivals. fairness says whether its seats are level", "is co-operative"
        kind += ", and tournament --ladder how much skill matters"
    else:
        kind, case = "alone for a score. simulate gives the scores to beat", "can be lost"
    how = f" If the game {case}, add the line 'COOPERATIVE = True' and a function has_won(game, pack)."
    return InputError(f"{start} is played {kind}.{how if scenario.game.source else ''}")


def _goal(given: list[str], scenario: Scenario) -> Goal:
    goal, *others = parse_goals(given, scenario, margin_share(DEFAULT_MARGIN))
    require(
        goal.name == WINS and goal.has_range and not others,
        f"difficulty takes one goal, which is a range of win rates, as in --goal {_EXAMPLE_GOAL}. "
        "rebalance takes any goals.",
    )
    return goal


def present(folder: RunFolder, options: Options) -> Report:
    found = folder.evidence(DifficultyEvidence)
    report = difficulty_report(found, game_report(folder), folder.info)
    if not found.search:
        report.commands["Find the setting for the win rate that you want, such as 55% to 65%"] = next_command(
            folder, "difficulty", goal=_EXAMPLE_GOAL
        )
        return report
    # In the other studies, `novice` may be a weaker player than it is here.
    strategy = {} if options.strategy else {"strategy": LEARNED}
    for fitted in found.search.fitted:
        at = {**strategy, "players": fitted.players}
        if fitted.outcome(found.search.goal) == "missed" and found.search.keys:
            report.commands[f"Try several changes together, for a table of {fitted.players}"] = next_command(
                folder, "rebalance", **at, vary=found.search.keys
            )
        elif fitted.changes:
            report.commands[f"Play the new setting, at a table of {fitted.players}"] = next_command(
                folder, "simulate", **at, set=[*options.set, *fitted.changes]
            )
    return report
