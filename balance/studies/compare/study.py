"""What does my change do?"""

from collections.abc import Collection, Mapping, Sequence
from typing import Annotated, Any, ClassVar

from balance.base.flags import TRUST, Files, Flag, Panel
from balance.base.options import (
    ChangeList,
    GameCount,
    Goals,
    NameOrPath,
    StudyOptions,
    Switch,
)
from balance.base.values import (
    DEFAULT_MARGIN,
    margin_share,
    round_down,
    share_reach,
)
from balance.runs.commands import next_command
from balance.runs.publish import game_report
from balance.runs.request import Request
from balance.runs.result import Result
from balance.runs.run import Run
from balance.runs.sensitivity import HeadlineProbe
from balance.runs.store.folder import EVIDENCE, RunFolder
from balance.scenarios.batch import GAMES_AND_SEATS, Batch
from balance.scenarios.changes import BASELINE, parse_changes
from balance.scenarios.goals import default_goals, parse_goals
from balance.scenarios.reduction import Played, Reduction
from balance.scenarios.scenario import Scenario
from balance.studies.compare.cards import EditedCards
from balance.studies.compare.retuning import (
    Adapting,
    RetunedSide,
    adapted_in,
    games_after,
    trainings_for,
    tunings_for,
)
from balance.studies.compare.sides import Ranker, Sides, level_change
from balance.studies.compare.two_runs import TwoRuns
from balance.studies.shared.robustness import OWN, check_batches, flat
from balance_reports.evidence.figures import headline_changes
from balance_reports.evidence.goals import FACTIONS, totals_of
from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.page.report import Report
from balance_reports.stats.estimates import Estimate
from balance_reports.studies.compare.evidence import (
    ChangeEvidence,
    CompareEvidence,
    Retuned,
    SideBySideEvidence,
    headline_figures,
    largest_change,
)
from balance_reports.studies.compare.report import compare_report
from balance_reports.studies.compare.side_by_side import add_side_by_side, side_by_side_report
from balance_sim.core.errors import InputError, require
from balance_sim.packs.differences import reworded_pieces
from balance_sim.packs.tables.values import normalize

_SIDE_BY_SIDE = "sides.json"
_OPTIONS_OF_TWO_RUNS = {"goal", "doubt", "seed", "keep_rows", "png"}
_GAMES, _GAMES_IN_ALL = 100_000, 1_200_000
_CHECK_DIVISOR = 4  # A check plays the games divided by this.
_TUNING_DIVISOR = 4  # A retuning plays what `tune` would, divided by this.
_RETUNED_BATCHES = 2  # After its retuning, a side plays this multiple of its own games.
_SCORE_CHANGE_DEVIATION = 20  # The plan assumes this standard deviation of the change in a solo game's score.


class Options(StudyOptions):
    example: ClassVar = {"with_": "start_money_step=0..4"}

    runs: Annotated[
        list[NameOrPath],
        Flag("RUN", "Or two finished runs, by folder or by name.", repeats=True, is_argument=True),
    ] = []
    with_: Annotated[
        ChangeList,
        Flag(
            "CHANGE",
            "What --set takes, 'a=1;b+=2', or a sweep: a=0..4, a+=-1..1, 'a=[5..9,5,5]'. "
            "Name it as 'NAME: a=1'. Repeat it for rivals.",
            repeats=True,
            files=Files.CHANGES,
        ),
    ] = []
    goal: Goals = []
    retune: Annotated[
        Switch, Flag("", "Also tune the players and train the network for each side, and compare again.")
    ] = False
    tune_games: Annotated[GameCount, Flag("N", "Games that --retune spends on each side.", Panel.GAMES)] = (
        None
    )
    trust: Annotated[Switch, TRUST] = False


def compare(request: Request[Options]) -> Result:
    """Compare each change in `with_` with the baseline, on paired seeds, or compare one run with another."""
    setup, options = request.setup, request.options
    texts, goal, retune = options.with_, options.goal, options.retune
    if options.runs:
        require(
            len(options.runs) == 2 and options.record()[1].keys() <= _OPTIONS_OF_TWO_RUNS,
            "Give compare two runs and no set-up of its own, or else changes with --with.",
        )
        return _compare_runs(request, TwoRuns(request, options.runs, trust=options.trust))
    require(bool(texts), "Say what to change, such as --with players=4; or name two finished runs.")
    require(retune or options.tune_games is None, "--tune-games goes with --retune.")
    baseline, changes = setup.scenario(), parse_changes(texts)
    scenarios = {BASELINE: baseline} | {change.name: change.applied(baseline, setup) for change in changes}
    if _has_other_setups(scenarios.values()):
        scenarios = {name: scenario.adapted() for name, scenario in scenarios.items()}
    run = Run(request, baseline.game)
    costs, batches_per_side = baseline.costs, 1 + (_RETUNED_BATCHES if retune else 0)
    default_games = round_down(
        min(_GAMES, _GAMES_IN_ALL * costs.games_factor / (len(scenarios) * batches_per_side))
    )
    count = run.games(min(scenario.default_games(default_games) for scenario in scenarios.values()))
    batches = {
        name: Batch(name, scenario, run.seed, count, GAMES_AND_SEATS) for name, scenario in scenarios.items()
    }
    sides = Sides(batches)
    budget = options.tune_games or costs.tuning_games // _TUNING_DIVISOR
    tunings = tunings_for(scenarios, budget, run.fresh_seed("tuning")) if retune else {}
    trainings = trainings_for(scenarios, budget, run.fresh_seed("training")) if retune else {}
    adapted = [
        Batch(
            "", work.scenario.seated([work.start]), 0, games_after(works[BASELINE], count) * _RETUNED_BATCHES
        )
        for works in (tunings, trainings)
        for work in works.values()
    ]
    check_games, cards = (
        max(2, min(count, default_games) // _CHECK_DIVISOR),
        _edited_cards(run, scenarios, min(count, default_games)),
    )
    checks = flat(check_batches(dict(list(scenarios.items())[:2]), run.seed, check_games))
    ranker = _ranker(run, sides, goal, check_games)
    plan = run.plan(
        f"{baseline.headline()}, against {len(changes)} {'changes' if len(changes) > 1 else 'change'}",
        [*batches.values(), *adapted, *checks, *cards.batches, *ranker.planned],
        _resolution(baseline, count),
        [*tunings.values(), *trainings.values()],
    )
    if options.dry_run:
        return plan
    with run.recording(baseline, games=count, tune_games=budget if retune else None):
        figures = sides.figures(run.play([*sides.reductions, *ranker.of_the_sides], sides.widest))
        played = run.games_played(batches[BASELINE])
        retuned, retrained = (_retuned(run, works, played) for works in (tunings, trainings))
        found = [
            ChangeEvidence(
                name=name,
                text=str(change) if change.given_name else "",
                is_same_game=scenarios[name].is_same_game(baseline),
                is_other_contest=sides.is_other_contest(name),
                figures=figures[name],
                at=change.at,
                retuned=retuned.get(name),
                retrained=retrained.get(name),
                reworded=_reworded(scenarios, name),
            )
            for name, change in zip(figures, changes, strict=True)
        ]
        sweeps = changes[0].swept if len(texts) == 1 else ()
        return run.finish(*_checked(run, found, ranker, cards, sweeps))


def _has_other_setups(scenarios: Collection[Scenario]) -> bool:
    """Whether the sides differ in more than their strategies and player counts, which train their own."""
    setups = {(side.players, side.pack.fingerprint(), repr(side.setup.options)) for side in scenarios}
    return len(setups) > len({side.players for side in scenarios})


def _resolution(baseline: Scenario, games: int) -> str:
    contest = baseline.contest
    if contest.is_for_score(baseline.players):
        return f"That shows a change in the score of about ±{2 * _SCORE_CHANGE_DEVIATION / games**0.5:.2g}"
    what, share = (
        f"a {'side' if contest.sides else 'seat'}'s win share",
        1 / (len(contest.sides) or baseline.players),
    )
    if contest.is_cooperative:
        what, share = "the win rate", 1 / 2
    return f"That shows a change in {what} of about {share_reach(share, games // 2 + 1)}"


def _compare_runs(request: Request[Options], runs: TwoRuns) -> Result:
    """Set two runs' figures side by side. Their rows, if any, stand in for the games of a change."""
    options, run, plays_again = request.options, Run(request, runs.game), runs.needs_equal_players
    sides = runs.with_equal_players(run.trainer) if plays_again else runs.sides
    rows, scenarios = {} if plays_again else runs.rows(run.progress.compiling), sides.scenarios
    has_games = plays_again or bool(rows)
    require(
        has_games or not (options.goal or options.doubt),
        "--goal and --doubt need two runs that kept their rows, with --keep-rows.",
    )
    games = min(scenario.default_games(_GAMES // _CHECK_DIVISOR) for scenario in scenarios.values())
    games = max(2, min(games, *(batch.games for batch in sides.batches.values())))
    cards, ranker = (
        _edited_cards(run, scenarios, games * _CHECK_DIVISOR),
        _ranker(run, sides, options.goal, games),
    )
    if has_games:
        pairing = "paired" if sides.is_paired else "unpaired, since their seeds differ"
        again = list(sides.batches.values()) if plays_again else []
        plan = run.plan(
            f"{runs.paths[0]} against {runs.paths[1]}, {pairing}",
            again + flat(check_batches(scenarios, run.seed, games)) + cards.batches + ranker.planned,
            "Both are played again, by players who have trained equally"
            if plays_again
            else "Those games only check the headline finding",
            affordable=0,  # Each run has settled who plays it.
        )
    else:
        plan = run.plan(
            f"{runs.paths[0]} beside {runs.paths[1]}",
            [Batch("", scenarios[BASELINE], run.seed, 0)],
            "Their own figures are set side by side",
            judges_players=True,
        )
    if options.dry_run:
        return plan
    side_by_side = None if plays_again else runs.side_by_side()
    with run.recording(
        "runs", runs=[folder.shown_path.as_posix() for folder in runs.folders.values()]
    ) as own:
        for name, folder in () if plays_again else runs.folders.items():
            own.adopt(name, folder)
        if side_by_side:
            own.keep_evidence(side_by_side, _SIDE_BY_SIDE)
        if not has_games:
            return run.finish()
        played = run.play(sides.reductions) if plays_again else run.reduce_stored(sides.reductions, rows)
        found = [
            ChangeEvidence(
                name=name,
                is_other_contest=sides.is_other_contest(name),
                figures=figures,
                reworded=_reworded(scenarios, name),
            )
            for name, figures in sides.figures(played).items()
        ]
        return run.finish(*_checked(run, found, ranker, cards, sweeps=()))


def _ranker(run: Run, sides: Sides, goal: Sequence[str], games: int) -> Ranker:
    scenarios, margin = sides.scenarios, margin_share(DEFAULT_MARGIN)
    goals = parse_goals(goal or default_goals(scenarios.values()), scenarios[BASELINE], margin)
    for name in scenarios if any(own.is_of_factions for own in goals) else ():
        parse_goals([FACTIONS], scenarios[name], margin)
    for name in filter(sides.is_other_contest, scenarios):
        try:
            parse_goals(goal, scenarios[name], margin)
        except InputError as error:
            raise InputError(f"{name} changes who wins together. {error}") from None
    return Ranker(sides, goals, not goal, run.seed, games)


def _reworded(scenarios: Mapping[str, Scenario], name: str) -> dict[str, str]:
    baseline = scenarios[BASELINE]
    return reworded_pieces(baseline.pack, scenarios[name].pack, baseline.game.rules.explain)


def _edited_cards(run: Run, scenarios: Mapping[str, Scenario], games: int) -> EditedCards:
    changed = {name: scenario for name, scenario in scenarios.items() if name != BASELINE}
    return EditedCards(scenarios[BASELINE], changed, run.fresh_seed("cards"), games)


def _retuned(run: Run, tunings: Mapping[str, Adapting], games: int) -> dict[str, Retuned]:
    if not tunings:
        return {}
    # Every side plays equally many games, or they could not be paired.
    games = games_after(tunings[BASELINE], games)
    seeds = max(2, games // max(tuning.scenario.players for tuning in tunings.values()))
    sides = {
        name: RetunedSide(name, tuning, adapted_in(run, tuning), run.seed, games, seeds)
        for name, tuning in tunings.items()
    }
    adapted = Sides({name: side.adapted for name, side in sides.items()})
    lone = [sides[name].lone_change(sides[BASELINE]) for name in sides if name != BASELINE]
    played = run.play([*adapted.reductions, *filter(None, lone)])
    figures = adapted.figures(played)
    return {
        name: Retuned(
            figures=figure,
            adapting_gains=sides[name].adapting_gains(sides[BASELINE], played),
            tuning_games=tunings[BASELINE].games_played,
        )
        for name, figure in figures.items()
    }


def _checked(
    run: Run,
    found: list[ChangeEvidence],
    ranker: Ranker,
    cards: EditedCards,
    sweeps: tuple[str, ...],
) -> tuple[CompareEvidence, HeadlineProbe]:
    """Check the largest change with other players and on plausible packs, try the edited cards, and rank."""
    scenarios, games = ranker.scenarios, ranker.games
    place, figure = largest_change(found, scenarios[BASELINE].measures.win_figures(1))
    before, after = scenarios[BASELINE], scenarios[found[place].name]
    figures = ranker.sides.figures_of(found[place].name)
    lineups = check_batches({BASELINE: before, found[place].name: after}, run.fresh_seed("checks"), games)

    changes = {
        lineup: Reduction(headline_changes, batches[found[place].name], batches[BASELINE])
        for lineup, batches in lineups.items()
    }

    def headline(played: Played, lineup: str = OWN) -> dict[str, Estimate]:
        return headline_figures(played[changes[lineup]], figures, figure, level_change(after, before))

    checks = {}
    if after.has_players_of(before):  # Other players would undo a change of strategy.
        # The ranking may be confirmed by the same games, for which it needs their totals.
        played = run.play([*(Reduction(totals_of, batch) for batch in flat(lineups)), *changes.values()])
        checks = {lineup: next(iter(headline(played, lineup).values())) for lineup in lineups}
    elif run.options.doubt:
        run.play([changes[OWN]])
    tried, ranking = cards.play(run), ranker.ranking(run, lineups if checks else {})
    evidence = CompareEvidence(
        changes=found,
        sweeps=sweeps,
        paired=ranker.sides.is_paired,
        headline_change=place,
        headline_figure=figure,
        checks=checks,
        cards=tried,
        ranking=ranking,
    )
    return evidence, HeadlineProbe([changes[OWN]], headline)


def present(folder: RunFolder, options: Options) -> Report:
    game, info, kept = game_report(folder), folder.info, folder.manifest.evidence
    sides = folder.evidence(SideBySideEvidence, _SIDE_BY_SIDE) if _SIDE_BY_SIDE in kept else None
    if sides and EVIDENCE not in kept:
        return side_by_side_report(sides, game, info, folder.differences(folder.manifest.scenarios[1].name))
    evidence = folder.evidence(CompareEvidence)
    differences = {change.name: folder.differences(change.name) for change in evidence.changes}
    report = compare_report(evidence, game, info, differences)
    if sides:
        add_side_by_side(report, sides)
    for card in report.summary.get("cards", [])[:1]:
        place = [change["with"] for change in report.summary["changes"]].index(card["with"])
        if (
            card["too_good"]
            and card["id"] in info.priced
            and (changed := _changed_options(options, info, place))
        ):
            report.commands[f"Find a fair price for {card['name']}"] = next_command(
                folder, "components", **changed, price=card["id"]
            )
    return report


def _changed_options(options: Options, info: ScenarioInfo, place: int) -> dict[str, Any] | None:
    """The options that make the baseline into the change at that place, or None if none can."""
    if options.runs:  # A comparison of two runs does not keep their options.
        return None
    changed: dict[str, Any] = {"set": list(options.set)}
    for part in parse_changes(options.with_)[place].parts:
        key = normalize(part.key)
        if key not in ("players", "strategy", "pack", *info.options):
            changed["set"].append(str(part))
        elif part.sign or (key == "pack" and (options.pack or options.set)):
            return None  # An option takes no step, and --pack lays no pack over another.
        else:
            changed[key] = part.value
    return changed
