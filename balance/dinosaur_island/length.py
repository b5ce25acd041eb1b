"""How long do short, medium and long games run, and which objectives make them so?"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated, Any, ClassVar

import polars as pl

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
from balance.runs.sensitivity import HeadlineProbe
from balance.runs.store.folder import RunFolder
from balance.scenarios.batch import GAMES_AND_SEATS, Batch
from balance.scenarios.reduction import Reduction, for_each
from balance.studies.shared.robustness import OWN, expert_batches
from balance_reports.dinosaur_island.length.evidence import (
    Cell,
    LengthEvidence,
    LoggedPlaytest,
    StoredGame,
    cell_evidence,
    cell_sums,
    headline_figures,
    more_rounds,
    objective_evidence,
    objective_sums,
    rounds_of,
)
from balance_reports.dinosaur_island.length.report import length_report
from balance_reports.evidence.figures import style_changes, style_wins
from balance_reports.evidence.rows import quantile
from balance_reports.page.report import Report
from balance_reports.stats.estimates import Sample, paired_change
from balance_sim.core.errors import require
from balance_sim.dinosaur_island.logs import read_playtests
from balance_sim.dinosaur_island.pack.schema import LENGTHS
from balance_strategies.roster import EXPERT, MIXED, NOVICE

_GAMES = 40_000
# Each further lineup has its strategy, and its share of the games.
_LINEUPS = {
    "patient": ("patient", 0.2),
    "hurried": ("objective_rush", 0.2),
    "novice": (NOVICE, 0.2),
    "mixed": (MIXED, 0.5),
}
_PLAYED_ON_DIVISOR = 4  # The games that are played on are the main ones divided by this.
_ROUNDS_DEVIATION = 1.2  # The plan assumes this standard deviation of a game's rounds.


@dataclass(frozen=True)
class _Design:
    players: int  # This count is studied in detail.
    main: Mapping[Cell, Batch]
    others: Mapping[tuple[str, Cell], Batch]  # These are keyed by lineup and cell.
    fresh: Mapping[str, Batch]  # These are keyed by length.
    played_on: Sequence[Mapping[str, Batch]]  # These are indexed by seed, and then by length.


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
        Positive, Flag("MINUTES", "Minutes per player per round. Default: your playtests', or else 6.")
    ] = None


def length(request: Request[Options]) -> Result:
    """Play every length at every player count, or only at `players`.

    `pace` is minutes per player per round.
    """
    setup, options = request.setup, request.options
    focus = setup.scenario()
    focus.require_rivals("length", "a solo game always has the same rounds")
    logged = setup.inputs.log(options.playtests, read_playtests) if options.playtests else []
    counts = [focus.players]
    if options.players is None:
        counts += [player for player in focus.game.rules.players if player not in (1, focus.players)]
    for playtest in logged:
        require(
            playtest.players in counts,
            f"{options.playtests} has games of {playtest.players} players, so leave --players out.",
        )
    cells = {
        (count, name): focus.replace(players=count, objectives=name) for count in counts for name in LENGTHS
    }
    named = {(count, name): f"{count}p-{name}" for count, name in cells}
    run = Run(request, focus.game)
    default_games = focus.default_games(_GAMES)
    most = run.games(default_games)
    size = min(most, default_games) if options.precision else most
    main = {
        cell: Batch(named[cell], scenario, run.seed, most, ("games", "seats", "claims"))
        for cell, scenario in cells.items()
    }
    others = {
        (lineup, cell): Batch(
            f"{named[cell]}@{lineup}",
            scenario.played_by(who),
            run.seed,
            max(2, int(size * part)),
            GAMES_AND_SEATS,
        )
        for lineup, (who, part) in _LINEUPS.items()
        for cell, scenario in cells.items()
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
    played_on = [_played_on(lengths, run, number, size // _PLAYED_ON_DIVISOR) for number in (1, 2)]
    later = [
        *others.values(),
        *fresh.values(),
        *(batch for by_length in played_on for batch in by_length.values()),
    ]
    plan = run.plan(
        f"Dinosaur Island: each length with {', '.join(map(str, sorted(counts)))} players",
        [*main.values(), *later],
        f"That gives the average number of rounds to about ±{2 * _ROUNDS_DEVIATION / most**0.5:.2g}",
    )
    if options.dry_run:
        return plan
    with run.recording(focus.game.name, games=most):
        playtests = [LoggedPlaytest(**game.model_dump()) for game in logged]
        return run.finish(*_play(run, _Design(focus.players, main, others, fresh, played_on), playtests))


def _play(run: Run, design: _Design, playtests: list[LoggedPlaytest]) -> tuple[LengthEvidence, HeadlineProbe]:
    players, others, styles = design.players, design.others, list(run.game.roster.styles)
    short, long = (players, "short"), (players, "long")
    lengths = {name: design.main[players, name] for name in LENGTHS}
    cells = {cell: Reduction(cell_sums, batch, cell[0] == players) for cell, batch in design.main.items()}
    objectives, rounds = for_each(objective_sums, lengths), for_each(rounds_of, lengths)
    steps = [Reduction(more_rounds, longer, shorter) for shorter, longer in pairwise(lengths.values())]
    probe = HeadlineProbe(
        [*rounds.values(), *steps],
        lambda played: headline_figures(played.of(rounds), [played[step] for step in steps]),
    )
    run.play(
        [*cells.values(), *objectives.values(), *probe.reductions],
        lambda played: max(
            sums.overall("figures")["rounds"].mean().half_width for sums in played.of(cells).values()
        ),
    )

    lineups = for_each(rounds_of, others)
    by_style = for_each(style_wins, {name: others[MIXED, (players, name)] for name in LENGTHS}, styles)
    style_gains = Reduction(style_changes, others[MIXED, long], others[MIXED, short], styles)
    checks = {OWN: Reduction(more_rounds, design.fresh["long"], design.fresh["short"])} | {
        lineup: Reduction(more_rounds, others[lineup, long], others[lineup, short])
        for lineup in (NOVICE, MIXED, EXPERT)
        if (lineup, long) in others
    }
    paces = [for_each(objective_sums, batches) for batches in design.played_on]
    later: list[Mapping[Any, Reduction[Any]]] = [
        lineups,
        by_style,
        for_each(rounds_of, design.fresh),
        checks,
        *paces,
    ]
    played = run.play(
        [*(reduction for reductions in later for reduction in reductions.values()), style_gains]
    )

    def first_game(cell: Cell, order: pl.Expr) -> StoredGame:
        return StoredGame(scenario=design.main[cell].name, number=played[cells[cell]].first_game(order))

    def with_others(cell: Cell) -> dict[str, Sample]:
        return {lineup: played[reduction] for (lineup, where), reduction in lineups.items() if where == cell}

    typical = quantile(played[cells[long]].counts("games", "rounds"), 0.5)
    evidence = LengthEvidence(
        cells=[
            cell_evidence(cell, played[cells[cell]], with_others(cell))
            for cell in sorted(cells, key=lambda cell: (cell[0], LENGTHS.index(cell[1])))
        ],
        styles=played.of(by_style),
        style_gains=played[style_gains],
        objectives={name: objective_evidence(sums) for name, sums in played.of(objectives).items()},
        paces=[{name: objective_evidence(sums) for name, sums in played.of(seed).items()} for seed in paces],
        checks={lineup: paired_change(change) for lineup, change in played.of(checks).items()},
        typical=first_game(long, (pl.col("rounds") - typical).abs()),
        longest=first_game(long, -pl.col("rounds")),
        shortest=first_game(short, pl.col("rounds")),
        playtests=playtests,
    )
    return evidence, probe


def _played_on(lengths: Mapping[str, Batch], run: Run, number: int, games: int) -> dict[str, Batch]:
    """Batches that end only when every objective is claimed, so that slow ones show their pace too."""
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
    evidence = folder.evidence(LengthEvidence)
    return length_report(evidence, folder.info, options.pace)
