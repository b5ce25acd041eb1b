"""What is strong play for this pack, or this game?"""

from dataclasses import dataclass
from typing import Annotated, ClassVar

from balance.base.flags import Files, Flag, Panel
from balance.base.options import (
    GameCount,
    NameList,
    StudyOptions,
    Switch,
)
from balance.base.values import round_down
from balance.runs.commands import next_command
from balance.runs.matches import Match, Stages, resolution_of, seeds_within
from balance.runs.players_check import check_players, check_seconds, is_stronger, of_these_networks
from balance.runs.publish import game_report
from balance.runs.request import Request
from balance.runs.result import Result
from balance.runs.run import Run
from balance.runs.self_play import SelfPlay, networks_in, plays_for_stakes, seconds_to_train_on
from balance.runs.store.folder import RunFolder
from balance.runs.store.players import Players
from balance.scenarios.batch import TAKINGS, Batch
from balance.scenarios.game_spec import Part
from balance.scenarios.reduction import Reduction
from balance.scenarios.scenario import Scenario
from balance.scenarios.seatings import lone_orders_in
from balance.studies.shared.training import Training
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
    without: ClassVar = ("precision", "doubt", "train_seconds")

    strategy: Annotated[
        NameList,
        Flag(
            "NAME",
            "Start from a .npz file that train wrote. Default: learned.",
            adds_up=True,
            files=Files.STRATEGIES,
        ),
    ] = [LEARNED]
    afresh: Annotated[
        Switch, Flag("", "For your own game, start from nothing and not from its kept players.")
    ] = False
    games: Annotated[
        GameCount, Flag("N", "Games of self-play. Default: about three minutes on two cores.", Panel.GAMES)
    ] = None


def train(request: Request[Options]) -> Result:
    """Train the networks of `strategy` further for the pack and set-up, over `games` games of self-play."""
    setup, options = request.setup, request.options
    game = setup.spec()
    game.require(Part.NETWORK, "train")
    scenario = setup.scenario()
    require(
        len(options.strategy) == 1 and scenario.seats[0].kernel == LEARNED,
        f"Training starts from '{LEARNED}', or from one file that train wrote. For weights, use tune.",
    )
    require(
        scenario.awaits_network or not options.afresh,
        "--afresh is for a game of your own, and does not go with a file to start from.",
    )
    run = Run(request, game)
    start = _start_of(run, scenario, is_afresh=options.afresh)
    is_afresh, scenario = scenario.awaits_network and not start.network, scenario.seated([start])
    games = run.games(round_down(_SECONDS / seconds_to_train_on(scenario, 1)))
    training = Training(scenario, start, games, run.fresh_seed("training"))
    is_first = not training.self_play.start
    seeds = min(_MAX_SEEDS, max(_MIN_SEEDS, games // _GAMES_PER_SEED))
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
        f"{scenario.headline()}: about {training.games_played:,} games of "
        f"self-play, starting from {'nothing' if is_first else start.name}",
        match_of(start).batches * (len(training.stages) + 1) + takings_of(start) * 2,
        resolution_of(scenario, seeds),
        [training, *([_Check(training.self_play)] if game.source else [])],
        judges_players=True,
    )
    if options.dry_run:
        return plan
    # Players may be kept later, and this run must still resume and repeat from nothing.
    with run.recording(scenario, games=games, afresh=is_afresh) as folder:
        history = training.train_in(run)
        last = max(history)
        trained, first = history.pop(last).named("trained"), start.named("start")
        folder.write(NETWORK_FILE, trained.network_file)
        earlier = {played: player.named(f"after {played} games") for played, player in history.items()}
        matches = {
            played: match_of(player) for played, player in {last: trained, **earlier, 0: first}.items()
        }
        stages = Stages(matches, plays_for_stakes(scenario, networks_in(scenario, trained)))
        tables = [*takings_of(first), *takings_of(trained)]
        takings = Reduction(taking_tallies, *tables)
        wins = [matches[stage].result() for stage in (0, last) if stages.is_for_stakes]
        found = run.play([*stages.reductions, *wins, *([takings] if tables else [])])
        played = of_these_networks(found)
        evidence = TrainEvidence(
            **dict(stages.evidence(played, start.name, from_nothing=is_first)),
            takings=count_takings(found[takings]) if tables else None,
            wins=(played[wins[0]], played[wins[1]]) if wins else None,
        )
        if game.source:
            evidence = _checked_and_kept(run, training, trained, evidence)
        return run.finish(evidence)


def _start_of(run: Run, scenario: Scenario, *, is_afresh: bool) -> Strategy:
    """The player to train on. Where there is none, this is what the result is measured against."""
    roster = scenario.game.roster
    if not scenario.awaits_network:
        return scenario.seats[0]
    if not is_afresh and (players := run.trainer.start_for(scenario)):
        return roster.for_self_play().with_network(players.network_file)
    return roster.without_training(scenario.strategy(DEFAULT))


@dataclass(frozen=True)
class _Check:
    """The check of the trained players, as the plan sees it."""

    training: SelfPlay
    games_played: int = 0

    @property
    def seconds(self) -> float:
        source = self.training.scenario.game.source
        return 0 if source and source.plain else check_seconds(self.training.total_seconds)


def _checked_and_kept(
    run: Run, training: Training, trained: Strategy, evidence: TrainEvidence
) -> TrainEvidence:
    """Check the result, and keep it as `learned` if it is better than what a study would play with."""
    scenario, self_play, check = training.scenario, training.self_play, None
    if seconds := _Check(self_play).seconds:
        with run.progress.aside("Checking the players", seconds) as advance:
            networks = networks_in(scenario, trained)
            _, check = check_players(
                self_play, networks, run.executor, lambda _, work: advance(work), may_train_on=False
            )
    kept, start = run.trainer.cached(scenario), training.start
    if not kept:
        # A study would train its own, so these must have had at least as long, and from as good a start.
        needed = run.trainer.seconds_for(is_adapted=bool(self_play.start) and start.name == LEARNED)
        is_better = training.seconds >= needed and not (self_play.start and evidence.gain.high < 0)
    elif kept.network_file == start.network_file:
        is_better = evidence.gain.low > 0
    else:
        rival, seed = trained.with_network(kept.network_file).named(LEARNED), run.fresh_seed("kept")
        is_better = kept.network_file != trained.network_file and is_stronger(
            scenario, trained, rival, seed, run.executor, lambda *_: None
        )
    if is_better:
        run.trainer.keep(scenario, Players(trained.network_file, check))
    # The cache may be one that cannot be written.
    is_kept = bool((kept := run.trainer.cached(scenario)) and kept.network_file == trained.network_file)
    return evidence.model_copy(update={"check": check, "is_kept": is_kept})


def present(folder: RunFolder, options: Options) -> Report:
    evidence = folder.evidence(TrainEvidence)
    report = train_report(evidence, game_report(folder), folder.info, NETWORK_FILE)
    if report.summary["verdict"] == "stronger":
        report.commands["Use the result"] = next_command(
            folder, "simulate", strategy=folder.shown_path / NETWORK_FILE
        )
    return report
