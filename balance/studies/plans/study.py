"""Is there one best way to win? Which cards must be taken, and which work too well together?"""

from typing import Annotated, ClassVar

from balance.base.flags import Files, Flag, Panel
from balance.base.options import GameCount, Margin, NameList, StudyOptions
from balance.base.values import DEFAULT_MARGIN, margin_share
from balance.runs.commands import next_command
from balance.runs.publish import game_report
from balance.runs.questions import Budget
from balance.runs.request import Request
from balance.runs.result import Result
from balance.runs.run import Run
from balance.runs.store.folder import RunFolder
from balance.studies.plans.question import Plans
from balance.studies.shared.restrictions import elements_of, has_equal_seats
from balance_reports.page.prose import counted, listed
from balance_reports.page.report import Report
from balance_reports.studies.plans.evidence import PlansEvidence
from balance_reports.studies.plans.report import plans_report
from balance_sim.core.errors import require
from balance_strategies.roster import LEARNED

_TRAININGS = 8 / 3  # The study takes as long as this many first trainings of a game's players.


class Options(StudyOptions):
    example: ClassVar = {"game": "harbour.py", "players": 2}
    without: ClassVar = ("precision",)

    strategy: Annotated[
        NameList,
        Flag(
            "NAME",
            "For every seat: a built-in name, or a .toml, .py or .npz file. Default: learned.",
            adds_up=True,
            is_ordered=True,
            files=Files.STRATEGIES,
        ),
    ] = [LEARNED]
    games: Annotated[
        GameCount, Flag("N", "Games in each seat that confirm a finding: 2000 or 20k.", Panel.GAMES)
    ] = None
    margin: Annotated[
        Margin, Flag("P", "The loss in win share that matters. Default: 2 points.", Panel.GAMES)
    ] = DEFAULT_MARGIN


def plans(request: Request[Options]) -> Result:
    """Bar one seat from each card and each kind of move in turn, let it adapt, and see what it loses."""
    scenario, options = request.setup.scenario(), request.options
    require(
        has_equal_seats(scenario),
        "plans restricts one seat among equals, so give --strategy one strategy for every seat.",
    )
    why_not = Plans.why_not(scenario)
    require(not why_not, f"{why_not} Mark a function @takes(Card), or give Move an IntEnum of its kinds.")
    run = Run(request, scenario.game)
    seconds = _TRAININGS * run.trainer.seconds_for(is_adapted=False)
    question = Plans(Budget(scenario, (), seconds, margin_share(options.margin), "", run.seed), options.games)
    sorts = [element.sort for element in elements_of(scenario)]
    plan = run.plan(
        f"{scenario.headline()}: {listed(counted(sorts.count(sort), sort) for sort in dict.fromkeys(sorts))}",
        question.batches,
        f"Each is screened, and those that stand out are played again on {question.size.seeds:,} fresh seeds",
        question.trainings,
        affordable=0,  # A stronger strategy could not adapt to a restriction.
    )
    if options.dry_run:
        return plan
    with run.recording(scenario, games=question.size.seeds):
        return run.finish(question.play(run), question.probe)


def present(folder: RunFolder, options: Options) -> Report:
    evidence = folder.evidence(PlansEvidence)
    report = plans_report(evidence, game_report(folder), folder.info, margin_share(options.margin))
    if any(row["verdict"] in ("dominant", "too good", "dead") for row in report.summary["cards"]):
        report.commands["Find better prices"] = next_command(folder, "components")
    return report
