"""`length`: how long do games of Dinosaur Island run, and which objectives make them so?"""

from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from balance.base.inputs import resumable, user_file
from balance.base.options import Changes, Count, Names, command_line, only_game, positive
from balance.experiments.sensitivity import Probe
from balance.runs.result import Result
from balance.runs.run import Run, RunOptions
from balance.scenarios.batch import Batch
from balance.scenarios.scenario import Scenario, Table
from balance.store.folder import RunFolder
from balance_sim.dinosaur_island.logs import read_playtests
from balance_sim.dinosaur_island.pack.schema import LENGTHS
from balance_sim.errors import require

if TYPE_CHECKING:
    from balance_reports.document.report import Report

GAME = "dinosaur-island"
_GAMES = 40_000
_USUAL_PLAYERS = 3
# The other tables, with the part of the games that each plays.
_TABLES = {
    "patient": ("patient", 0.2),
    "hurried": ("objective_rush", 0.2),
    "novice": ("novice", 0.2),
    "mixed": ("mixed", 0.5),
}
_ROUNDS_SPREAD = 1.2  # roughly, for the plan


@resumable
def length(
    *,
    game: str = GAME,
    players: int | None = None,
    twists: Names | None = None,
    strategy: Names = "balanced",
    pack: str | Path | None = None,
    set: Changes = (),
    plain_python: bool = False,
    playtests: str | Path | None = None,
    pace: float | None = None,
    games: Count | None = None,
    precision: float | None = None,
    keep_rows: bool = False,
    **options: Unpack[RunOptions],
) -> Result:
    """Every length at every player count, or only at `players`. `pace` is minutes a player a round."""
    seated = _USUAL_PLAYERS if players is None else players
    table = Table(
        only_game(game, GAME, "length"), seated, strategy, pack, set, {"twists": twists}, plain_python
    )
    focus, pace = table.scenario(), None if pace is None else positive(pace, "--pace")
    focus.require_rivals("length", "a solo game always has the same rounds")
    logged = [] if playtests is None else read_playtests(user_file(playtests))
    counts = [
        focus.players,
        *(n for n in focus.game.rules.players if players is None and n not in (1, focus.players)),
    ]
    for each in logged:
        require(
            each.players in counts,
            f"{playtests} has games of {each.players} players, so leave --players out.",
        )
    cells = {(n, name): focus.but(players=n, objectives=name) for n in counts for name in LENGTHS}
    run = Run("length", GAME, options, keep_rows=keep_rows, precision=precision)
    usual = focus.usual_games(_GAMES)
    count = run.games(games, usual)
    size = min(count, usual) if precision else count
    main = {
        cell: Batch(_name(each), each, run.seed, count, ("games", "seats", "claims"))
        for cell, each in cells.items()
    }
    others = {
        (table_name, cell): Batch(
            f"{_name(each)}@{table_name}",
            each.played_by(who),
            run.seed,
            max(2, int(size * part)),
            ("games", "seats"),
        )
        for table_name, (who, part) in _TABLES.items()
        for cell, each in cells.items()
    }
    fresh = {
        name: Batch(f"{_name(each)}@fresh", each, run.fresh_seed("objectives"), size, ("games", "claims"))
        for (n, name), each in cells.items()
        if n == focus.players
    }
    plan = run.plan(
        f"Dinosaur Island: each length with {', '.join(map(str, sorted(counts)))} players",
        [*main.values(), *others.values(), *fresh.values()],
        f"That gives the average number of rounds to about ±{2 * _ROUNDS_SPREAD / count**0.5:.2g}",
    )
    if run.dry_run:
        return plan
    flags = {**table.flags(), "players": players, "playtests": playtests, "pace": pace, "games": count}
    with run.recording(GAME, flags, pace=pace):
        from balance_reports.measure.dinosaur_island.length import gather, headline_figures, widest

        played = run.play(list(main.values()), lambda played: max(map(widest, played.values())))
        played |= run.play([*others.values(), *fresh.values()])
        lengths = {name: main[focus.players, name] for name in LENGTHS}
        probe = Probe(
            list(lengths.values()),
            lambda rows: headline_figures({name: rows[batch] for name, batch in lengths.items()}),
        )
        run.doubt(probe, played)
        evidence = gather(
            {cell: played[batch] for cell, batch in main.items()},
            {key: played[batch] for key, batch in others.items()},
            {name: played[batch] for name, batch in fresh.items()},
            focus.players,
            focus.game.roster.ways_of_playing,
        )
        return run.finish(evidence | {"playtests": [each.model_dump() for each in logged]})


def _name(scenario: Scenario) -> str:
    return f"{scenario.players}p-{scenario.setup.options['objectives']}"


def present(run: RunFolder) -> "Report":
    from balance_reports.studies.dinosaur_island.length.report import length_report

    evidence = run.evidence()
    report = length_report(evidence, run.scenario().facts(), run.record["options"]["pace"])
    for purpose, (scenario, game) in evidence["replays"].items():
        report.commands[purpose] = command_line("replay", run.path.as_posix(), game, scenario=scenario)
    return report
