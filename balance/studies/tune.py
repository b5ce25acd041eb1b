"""Which weights play this pack best?"""

from dataclasses import replace
from typing import Annotated, ClassVar

from balance.base.flags import Files, Flag
from balance.base.options import (
    NameList,
    NameOrPath,
    StudyOptions,
)
from balance.runs.commands import next_command
from balance.runs.matches import Match, Stages, resolution_of
from balance.runs.publish import game_report
from balance.runs.request import Request
from balance.runs.result import Result
from balance.runs.run import Run
from balance.runs.store.folder import RunFolder
from balance.scenarios.seatings import lone_orders_in
from balance.studies.shared.tuning import Tuning, tune_in, valid_tuning
from balance_reports.page.report import Report
from balance_reports.studies.tune.evidence import TunedWeight, TuneEvidence
from balance_reports.studies.tune.report import tune_report
from balance_sim.core.errors import require
from balance_strategies.core.weights import meanings
from balance_strategies.roster import DEFAULT, Strategy

WEIGHTS_FILE = "tuned.toml"
_STAGES = 4  # The result so far is measured this many times.
_GAMES_PER_SEED = 150  # The result is measured on one seed for this many games of tuning.
_MIN_SEEDS, _MAX_SEEDS = 300, 20_000


class Options(StudyOptions):
    example: ClassVar = {"pack": "my-box", "games": "500k"}
    without: ClassVar = ("precision",)

    against: Annotated[
        NameOrPath, Flag("NAME", "The rival to tune against. Default: balanced.", files=Files.STRATEGIES)
    ] = DEFAULT
    keep: Annotated[
        NameList, Flag("WEIGHTS", "Weights to leave as they are, separated by commas.", adds_up=True)
    ] = []


def tune(request: Request[Options]) -> Result:
    """Tune `strategy` over `games` games in all, against `against` and its own earlier results."""
    setup, options = request.setup, request.options
    scenario = replace(setup, strategy=[options.against]).scenario()
    require(not scenario.is_mixed, "--against takes one strategy, and not a mixed table.")
    require(
        options.against == DEFAULT or not scenario.contest.is_cooperative,
        "--against does not apply where all win or lose together. The tuned player takes every seat.",
    )
    start, kept = (
        scenario.strategy(",".join(options.strategy), setup.inputs),
        [name for name in options.keep if name],
    )
    run = Run(request, scenario.game)
    budget = run.games(scenario.costs.tuning_games)
    tuning = valid_tuning(scenario, start, budget, run.fresh_seed("tuning"), kept)
    seeds = min(_MAX_SEEDS, max(_MIN_SEEDS, tuning.games // _GAMES_PER_SEED))

    def match_of(candidate: Strategy) -> Match:
        orders = lone_orders_in(scenario.contest, scenario.players)
        return Match(scenario, [candidate, scenario.seats[0]], orders, run.seed, seeds)

    generations = f"{tuning.generations} {'generations' if tuning.generations > 1 else 'generation'}"
    plan = run.plan(
        f"{scenario.headline()}: {len(tuning.names)} weights of {start.name} over {generations}",
        match_of(start).batches * (len(_stages(tuning.generations)) + 1),
        resolution_of(scenario, seeds),
        [tuning],
        judges_players=True,
    )
    if options.dry_run:
        return plan
    with run.recording(scenario, games=tuning.games) as folder:
        history = tune_in(run, replace(tuning, scenario=run.with_players(scenario)))
        folder.write(WEIGHTS_FILE, _weights_file(tuning, history[-1]).encode())
        matches = {
            number: match_of(
                history[number - 1].named("tuned" if number == len(history) else f"generation {number}")
            )
            for number in reversed(_stages(len(history)))
        }
        matches[0] = match_of(start.named("start"))
        stages = Stages(matches)
        evidence = TuneEvidence(
            **dict(stages.evidence(run.play(stages.reductions), start.name)),
            against=scenario.seats[0].name,
            weights=_tuned_weights(tuning, history[-1]),
        )
        return run.finish(evidence, stages.probe())


def _stages(generations: int) -> list[int]:
    """The generations after which the result is measured, ending with the last."""
    return sorted({max(1, generations * stage // _STAGES) for stage in range(1, _STAGES + 1)})


def _weights_file(tuning: Tuning, tuned: Strategy) -> str:
    scenario = tuning.scenario
    default_weights = scenario.strategy(DEFAULT).weights
    weights = {
        name: value
        for name, value in tuned.weights.items()
        if name in tuning.names or value != default_weights[name]
    }
    against = "" if scenario.contest.is_cooperative else f" against {scenario.seats[0].name}"
    about = f"{tuning.start.name}, tuned for {scenario.describe()}{against}"
    return scenario.game.roster.weights_file(weights, about, tuned.kernel)


def _tuned_weights(tuning: Tuning, tuned: Strategy) -> list[TunedWeight]:
    return [
        TunedWeight(
            weight=name,
            before=tuning.start.weights[name],
            after=tuned.weights[name],
            unit=meaning.unit,
            text=meaning.text,
            low=meaning.low,
            high=meaning.high,
        )
        for name, meaning in meanings(tuning.scenario.game.roster.weights).items()
        if name in tuning.names
    ]


def present(folder: RunFolder, options: Options) -> Report:
    evidence = folder.evidence(TuneEvidence)
    report = tune_report(evidence, game_report(folder), folder.info, WEIGHTS_FILE)
    if report.summary["verdict"] == "stronger":
        report.commands["Use the result"] = next_command(
            folder, "simulate", strategy=folder.shown_path / WEIGHTS_FILE
        )
    return report
