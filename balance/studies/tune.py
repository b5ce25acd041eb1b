"""`tune`: what is the strongest play for this pack?"""

from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from balance.base.inputs import resumable
from balance.base.options import DEFAULT_GAME, Changes, Count, Names, command_line, names, share_reach
from balance.experiments.matches import Match
from balance.experiments.sensitivity import Probe
from balance.experiments.tuning import checked_tuning
from balance.runs.result import Result
from balance.runs.run import Run, RunOptions
from balance.scenarios.scenario import Table
from balance.scenarios.seatings import lone_orders
from balance.store.folder import RunFolder
from balance_sim.errors import require
from balance_strategies.roster import DEFAULT, Strategy
from balance_strategies.weights import meanings

if TYPE_CHECKING:
    from balance_reports.document.report import Report

WEIGHTS_FILE = "tuned.toml"
_STAGES = 4  # at which the result so far is measured
_GAMES_A_CHECK = 150  # the games spent on tuning, for each seed of the check
_CHECK_SEEDS = (300, 20_000)


@resumable
def tune(
    *,
    game: str = DEFAULT_GAME,
    players: int = 3,
    objectives: str | None = None,
    twists: Names | None = None,
    hand: int | None = None,
    strategy: str | Path = "balanced",
    against: str | Path = "balanced",
    keep: Names = (),
    pack: str | Path | None = None,
    set: Changes = (),
    plain_python: bool = False,
    games: Count | None = None,
    keep_rows: bool = False,
    **options: Unpack[RunOptions],
) -> Result:
    """Tune `strategy` over `games` games in all, against `against` and its own earlier results."""
    own = {"objectives": objectives, "twists": twists, "hand": hand}
    table = Table(game, players, [against], pack, set, own, plain_python)
    scenario = table.scenario()
    require(not scenario.is_mixed, "--against takes one strategy, and not a mixed table.")
    start, kept = scenario.strategy(str(strategy)), [name for name in names(keep) if name]
    run = Run("tune", scenario.game.rules.name, options, keep_rows=keep_rows)
    tuning = checked_tuning(
        scenario, start, run.games(games, scenario.game.tuning_games), run.fresh_seed("tuning"), kept
    )
    seeds = min(_CHECK_SEEDS[1], max(_CHECK_SEEDS[0], tuning.games // _GAMES_A_CHECK))

    def check(candidate: Strategy) -> Match:
        return Match(scenario, [candidate, scenario.seats[0]], lone_orders(scenario.players), run.seed, seeds)

    plan = run.plan(
        f"{scenario.headline()}: {len(tuning.names)} weights of {start.name} over {tuning.generations} "
        f"generation{'s' * (tuning.generations > 1)}",
        check(start).batches * (_STAGES + 1),
        f"Fresh seeds then give the result's win share to about {share_reach(0.5, seeds * scenario.players)}"
        if scenario.players > 1
        else f"The result is then measured on {seeds:,} fresh games",
        [tuning],
    )
    if run.dry_run:
        return plan
    flags = {
        **table.flags(),
        "strategy": strategy,
        "against": against,
        "keep": ",".join(kept) or None,
        "games": tuning.games,
    }
    with run.recording(scenario.slug(), flags) as folder:
        history = run.tune(tuning)
        stages = {0: start.named("start")} | {
            number: history[number - 1].named("tuned" if number == len(history) else f"generation {number}")
            for number in (max(1, len(history) * stage // _STAGES) for stage in range(1, _STAGES + 1))
        }
        about = f"{start.name}, tuned for {scenario.describe()} against {scenario.seats[0].name}"
        roster, usual = scenario.game.roster, scenario.strategy(DEFAULT).weights
        weights = {
            name: value
            for name, value in history[-1].weights.items()
            if name in tuning.names or value != usual[name]
        }
        folder.write(WEIGHTS_FILE, roster.weights_file(weights, about).encode())
        matches = {number: check(stages[number]) for number in sorted(stages, reverse=True)}
        played = run.play([batch for match in matches.values() for batch in match.batches])

        from balance_reports.studies.tune import gather

        evidence = gather({number: match.seatings(played) for number, match in matches.items()})
        run.doubt(_probe(matches[0], matches[len(history)]), played)
        guide = meanings(roster.weights)
        evidence["weights"] = [
            {"weight": name, "before": start.weights[name], "after": weights[name], **vars(guide[name])}
            for name in tuning.names
        ]
        return run.finish(evidence | {"start": start.name, "against": scenario.seats[0].name})


def _probe(start: Match, tuned: Match) -> Probe:
    from balance_reports.studies.tune import gain, measure_of

    label = f"The gain in {measure_of(start.scenario.players).name} from tuning"
    return Probe(
        [*start.batches, *tuned.batches],
        lambda rows: {label: gain(tuned.seatings(rows), start.seatings(rows))},
    )


def present(run: RunFolder) -> "Report":
    from balance_reports.studies.tune import tuning_report

    scenario = run.scenario()
    report = tuning_report(run.evidence(), scenario.game.reports, scenario.facts())
    report.findings.append(f"The weights are in the run's folder as {WEIGHTS_FILE}: give that to --strategy.")
    report.summary["weights_file"] = WEIGHTS_FILE
    game = None if run.record["game"] == DEFAULT_GAME else run.record["game"]
    report.commands["Use the result"] = command_line(
        "simulate", game=game, players=scenario.players, strategy=run.path / WEIGHTS_FILE
    )
    return report
