"""What is strong play for this pack, or this game?"""

from dataclasses import replace
from typing import Annotated, ClassVar

from balance.base.flags import Files, Flag, Panel
from balance.base.options import (
    GameCount,
    NameList,
    StudyOptions,
)
from balance.base.values import round_down
from balance.runs.commands import next_command
from balance.runs.matches import Match, Stages, resolution_of, seeds_within
from balance.runs.publish import game_report
from balance.runs.request import Request
from balance.runs.result import Result
from balance.runs.run import Run
from balance.runs.store.folder import RunFolder
from balance.scenarios.batch import TAKINGS, Batch
from balance.scenarios.game_spec import Part
from balance.scenarios.reduction import Reduction
from balance.scenarios.seatings import lone_orders_in
from balance.studies.shared.training import Training, train_in
from balance_reports.page.report import Report
from balance_reports.studies.train.evidence import TrainEvidence, count_takings, taking_tallies
from balance_reports.studies.train.report import train_report
from balance_sim.core.errors import require
from balance_strategies.roster import DEFAULT, LEARNED, Strategy

NETWORK_FILE = "trained.npz"
_SECONDS = 230  # By default, training takes about this long on one core.
_GAMES_PER_SEED = 16  # The result is measured on one seed for this many games of training.
_MIN_SEEDS, _MAX_SEEDS = 30, 20_000
_MATCH_SECONDS = 8  # Where the rival may be a search, a match takes about this long on one core.
_TAKINGS_PER_SEED = 4  # For each seed, this many games count which pieces are taken.


class Options(StudyOptions):
    example: ClassVar = {"pack": "my-box", "objectives": "long"}
    without: ClassVar = ("precision", "doubt")

    strategy: Annotated[
        NameList,
        Flag(
            "NAME",
            "Start from a .npz file that train wrote. Default: learned.",
            adds_up=True,
            files=Files.STRATEGIES,
        ),
    ] = [LEARNED]
    games: Annotated[
        GameCount, Flag("N", "Games of self-play. Default: about three minutes on two cores.", Panel.GAMES)
    ] = None


def train(request: Request[Options]) -> Result:
    """Adapt the network of `strategy` to the pack and set-up, over `games` games of self-play."""
    setup, options = request.setup, request.options
    game = setup.spec()
    game.require(Part.NETWORK, "train")
    # A game with no network yet starts from nothing, and is measured against its default player.
    is_first = options.strategy == [LEARNED] and not game.roster.has(LEARNED)
    scenario = (replace(setup, strategy=DEFAULT) if is_first else setup).scenario()
    start = scenario.seats[0]
    pupil = game.roster.for_self_play() if is_first else start
    require(
        len(options.strategy) == 1 and pupil.kernel == LEARNED,
        f"Training starts from '{LEARNED}', or from one file that train wrote. For weights, use tune.",
    )
    run = Run(request, game)
    default_games = round_down(_SECONDS / Training(scenario, pupil, 1, 0).seconds_per_game)
    training = Training(scenario, pupil, run.games(default_games), run.fresh_seed("training"))
    seeds = min(_MAX_SEEDS, max(_MIN_SEEDS, training.games // _GAMES_PER_SEED))
    orders = lone_orders_in(scenario.contest, scenario.players)
    if is_first:
        seeds = max(_MIN_SEEDS, seeds_within(_MATCH_SECONDS, seeds, scenario, [start, start], orders))

    def match_of(candidate: Strategy) -> Match:
        return Match(scenario, [candidate, start], orders, run.seed, seeds)

    def takings_of(player: Strategy) -> list[Batch]:
        table, count = scenario.seated([player]), seeds * _TAKINGS_PER_SEED
        batch = Batch(f"takings@{player.name}", table, run.fresh_seed("takings"), count, (TAKINGS,))
        return [batch] if Part.PIECES in game.parts else []

    plan = run.plan(
        f"{scenario.headline()}: {training.games_played:,} games of self-play, "
        f"starting from {'nothing' if is_first else start.name}",
        match_of(start).batches * (len(training.stages) + 1) + takings_of(start) * 2,
        resolution_of(scenario, seeds),
        [training],
        judges_players=True,
    )
    if options.dry_run:
        return plan
    with run.recording(scenario, games=training.games) as folder:
        history = train_in(run, training)
        trained, first = history.pop(training.games_played).named("trained"), start.named("start")
        folder.write(NETWORK_FILE, trained.network_file)
        earlier = {played: player.named(f"after {played} games") for played, player in history.items()}
        matches = {
            played: match_of(player)
            for played, player in {training.games_played: trained, **earlier, 0: first}.items()
        }
        stages, tables = Stages(matches), [*takings_of(first), *takings_of(trained)]
        takings = Reduction(taking_tallies, *tables)
        played = run.play([*stages.reductions, takings] if tables else stages.reductions)
        evidence = TrainEvidence(
            **dict(stages.evidence(played, start.name, from_nothing=is_first)),
            takings=count_takings(played[takings]) if tables else None,
        )
        return run.finish(evidence)


def present(folder: RunFolder, options: Options) -> Report:
    evidence = folder.evidence(TrainEvidence)
    report = train_report(evidence, game_report(folder), folder.info, NETWORK_FILE)
    if report.summary["verdict"] == "stronger":
        report.commands["Use the result"] = next_command(
            folder, "simulate", strategy=folder.shown_path / NETWORK_FILE
        )
    return report
