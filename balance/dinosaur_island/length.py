"""How long do short, medium and long games run, and which objectives make them so?"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, ClassVar

from balance.base.flags import Files, Flag
from balance.base.options import (
    EveryPlayerCount,
    NameOrPath,
    Positive,
    StudyOptions,
)
from balance.runs.request import Request
from balance.runs.result import Result
from balance.runs.run import Run
from balance.runs.sensitivity import Probe
from balance.runs.store.folder import RunFolder
from balance.scenarios.batch import GAMES_AND_SEATS, Batch, rows_of
from balance.studies.shared.robustness import expert_batches
from balance_reports.dinosaur_island.length.evidence import (
    LengthEvidence,
    LoggedPlaytest,
    headline_figures,
    length_evidence,
    widest_length,
)
from balance_sim.core.errors import require
from balance_sim.dinosaur_island.logs import read_playtests
from balance_sim.dinosaur_island.pack.schema import LENGTHS
from balance_strategies.roster import EXPERT, MIXED, NOVICE

if TYPE_CHECKING:
    from balance_reports.page.report import Report

_GAMES = 40_000
# The other lineups: who plays, and what part of the games.
_LINEUPS = {
    "patient": ("patient", 0.2),
    "hurried": ("objective_rush", 0.2),
    "novice": (NOVICE, 0.2),
    "mixed": (MIXED, 0.5),
}
_PLAYED_ON_PART = 4  # of the games
_ROUNDS_DEVIATION = 1.2  # roughly, for the plan


class Options(StudyOptions):
    example: ClassVar = {"playtests": "our-games.csv"}
    without: ClassVar = ("objectives",)

    players: EveryPlayerCount = None
    playtests: Annotated[
        NameOrPath,
        Flag(
            "LOG",
            "Your real games: players, objectives, rounds, and perhaps winning_score and minutes.",
            files=Files.PATH,
        ),
    ] = ""
    pace: Annotated[
        Positive, Flag("MINUTES", "Minutes a player takes for a round. Default: your playtests', or else 6.")
    ] = None


def length(request: Request[Options]) -> Result:
    """Every length at every player count, or only at `players`. `pace` is minutes a player a round."""
    setup, options = request.setup, request.options
    focus = setup.scenario()
    focus.require_rivals("length", "a solo game always has the same rounds")
    logged = setup.inputs.log(options.playtests, read_playtests) if options.playtests else []
    counts = [focus.players]
    if options.players is None:
        counts += [player for player in focus.game.rules.players if player not in (1, focus.players)]
    for each in logged:
        require(
            each.players in counts,
            f"{options.playtests} has games of {each.players} players, so leave --players out.",
        )
    cells = {
        (count, name): focus.replace(players=count, objectives=name) for count in counts for name in LENGTHS
    }
    named = {(count, name): f"{count}p-{name}" for count, name in cells}
    run = Run(request, focus.game)
    usual = focus.usual_games(_GAMES)
    most = run.games(usual)
    size = min(most, usual) if options.precision else most
    main = {
        cell: Batch(named[cell], each, run.seed, most, ("games", "seats", "claims"))
        for cell, each in cells.items()
    }
    others = {
        (lineup, cell): Batch(
            f"{named[cell]}@{lineup}",
            each.played_by(who),
            run.seed,
            max(2, int(size * part)),
            GAMES_AND_SEATS,
        )
        for lineup, (who, part) in _LINEUPS.items()
        for cell, each in cells.items()
    }
    lengths = {name: main[focus.players, name] for name in LENGTHS}
    fresh = {
        name: Batch(
            f"{batch.name}@fresh", batch.scenario, run.fresh_seed("objectives"), size, ("games", "claims")
        )
        for name, batch in lengths.items()
    }
    ends = {(focus.players, name): others[NOVICE, (focus.players, name)] for name in ("short", "long")}
    others |= {(EXPERT, cell): batch for cell, batch in expert_batches(ends).items()}
    played_on = [_played_on(lengths, run, number, size // _PLAYED_ON_PART) for number in (1, 2)]
    later = [*others.values(), *fresh.values(), *(batch for each in played_on for batch in each.values())]
    plan = run.plan(
        f"Dinosaur Island: each length with {', '.join(map(str, sorted(counts)))} players",
        [*main.values(), *later],
        f"That gives the average number of rounds to about ±{2 * _ROUNDS_DEVIATION / most**0.5:.2g}",
    )
    if options.dry_run:
        return plan
    with run.recording(focus.game.name, games=most):
        played = run.play(list(main.values()), lambda rows: max(map(widest_length, rows.values())))
        played |= run.play(later)
        probe = Probe(list(lengths.values()), lambda rows: headline_figures(rows_of(lengths, rows)))
        evidence = length_evidence(
            rows_of(main, played),
            rows_of(others, played),
            rows_of(fresh, played),
            [rows_of(each, played) for each in played_on],
            named,
            focus.players,
            focus.game.roster.styles,
            [LoggedPlaytest(**each.model_dump()) for each in logged],
        )
        return run.finish(evidence, probe)


def _played_on(lengths: Mapping[str, Batch], run: Run, number: int, games: int) -> dict[str, Batch]:
    """Games that end only when every objective is claimed, so that the slow ones show their pace too."""
    return {
        name: Batch(
            f"{batch.name}@played-on-{number}",
            batch.scenario.replace(changes=["objectives_left=0"]),
            run.fresh_seed(f"played on {number}"),
            max(2, games),
            ("games", "claims"),
        )
        for name, batch in lengths.items()
    }


def present(folder: RunFolder, options: Options) -> Report:
    from balance_reports.dinosaur_island.length.report import length_report

    evidence = folder.evidence(LengthEvidence)
    return length_report(evidence, folder.info, options.pace)
