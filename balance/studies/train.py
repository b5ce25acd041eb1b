"""`train`: what is strong play for this pack, or this game?"""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from balance.base.options import Count, names, round_down
from balance.experiments.matches import Match, resolution_of, seeds_within
from balance.experiments.training import Training
from balance.games.spec import Part
from balance.runs.publish import game_report
from balance.runs.request import Request
from balance.runs.result import Result
from balance.runs.run import Run
from balance.scenarios.batch import TAKINGS, Batch
from balance.scenarios.seatings import lone_orders
from balance.store.folder import RunFolder
from balance.studies.next_commands import next_command
from balance_reports import measure
from balance_sim.errors import require
from balance_strategies.roster import DEFAULT, LEARNED, Strategy

if TYPE_CHECKING:
    from balance_reports.document.report import Report

NETWORK_FILE = "trained.npz"
_SECONDS = 230  # of one core, that the default trains for
_GAMES_A_SEED = 16  # the games spent on training, for each seed on which the result is measured
_FEWEST_SEEDS, _MOST_SEEDS = 30, 20_000
_MATCH_SECONDS = 8  # of one core, where the rival may be a search
_TAKINGS_A_SEED = 4  # games in which to count what is taken


def train(
    request: Request, *, strategy: str | Path = LEARNED, games: Count | None = None, keep_rows: bool = False
) -> Result:
    """Adapt the network of `strategy` to the pack and set-up, over `games` games of self-play."""
    setup = replace(request.setup, strategy=strategy)
    game = setup.spec()
    game.require(Part.NETWORK, "train")
    # A game with no network yet starts from nothing, and is measured against its usual player.
    is_first = names(strategy) == [LEARNED] and not game.roster.has(LEARNED)
    scenario = (replace(setup, strategy=DEFAULT) if is_first else setup).scenario()
    start = scenario.seats[0]
    pupil = game.roster.for_self_play() if is_first else start
    require(
        len(names(strategy)) == 1 and pupil.kernel == LEARNED,
        f"Training starts from '{LEARNED}', or from one file that train wrote. For weights, use tune.",
    )
    run = Run(request, game, keep_rows=keep_rows)
    usual = round_down(_SECONDS / Training(scenario, pupil, 1, 0).seconds_a_game)
    training = Training(scenario, pupil, run.games(games, usual), run.fresh_seed("training"))
    seeds = min(_MOST_SEEDS, max(_FEWEST_SEEDS, training.games // _GAMES_A_SEED))
    if is_first:
        seeds = max(
            _FEWEST_SEEDS,
            seeds_within(_MATCH_SECONDS, seeds, scenario, [start, start], lone_orders(scenario.players)),
        )

    def match_of(candidate: Strategy) -> Match:
        return Match(scenario, [candidate, start], lone_orders(scenario.players), run.seed, seeds)

    def takings_of(player: Strategy) -> list[Batch]:
        table, count = scenario.seated([player]), seeds * _TAKINGS_A_SEED
        batch = Batch(f"takings@{player.name}", table, run.fresh_seed("takings"), count, (TAKINGS,))
        return [batch] if Part.PIECES in game.parts else []

    plan = run.plan(
        f"{scenario.headline()}: {training.games_played:,} games of self-play, "
        f"starting from {'nothing' if is_first else start.name}",
        match_of(start).batches * (len(training.stages) + 1) + takings_of(start) * 2,
        resolution_of(scenario.players, seeds),
        [training],
        judges_players=True,
    )
    if run.dry_run:
        return plan
    with run.recording(scenario.slug(), {**setup.flags(), "games": training.games}) as folder:
        history = run.train(training)
        trained, first = history.pop(training.games_played).named("trained"), start.named("start")
        folder.write(NETWORK_FILE, trained.network_file)
        earlier = {played: each.named(f"after {played} games") for played, each in history.items()}
        matches = {
            played: match_of(each)
            for played, each in {training.games_played: trained, **earlier, 0: first}.items()
        }
        takings = [*takings_of(first), *takings_of(trained)]
        played = run.play([*(batch for match in matches.values() for batch in match.batches), *takings])
        stages = {number: match.seatings(played) for number, match in matches.items()}
        last = stages[training.games_played]
        evidence = measure.train.TrainEvidence(
            start=start.name,
            from_nothing=is_first,
            stages=measure.tune.stage_results(stages, scenario.players),
            gain=measure.tune.gain(last, stages[0], scenario.players),
            stalled=measure.tune.stalled_share(last, game.measures),
            takings=measure.train.takings(*(played[each] for each in takings)) if takings else None,
        )
        return run.finish(present, evidence)


def present(folder: RunFolder) -> Report:
    from balance_reports.studies.train import train_report

    evidence = folder.evidence(measure.train.TrainEvidence)
    report = train_report(evidence, game_report(folder), folder.info, NETWORK_FILE)
    if report.summary["verdict"] == "stronger":
        report.commands["Use the result"] = next_command(
            folder, "simulate", strategy=folder.shown_path / NETWORK_FILE
        )
    return report
