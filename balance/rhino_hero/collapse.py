"""How likely is Rhino Hero's tower to fall, by hand size and player count?"""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, ClassVar

from balance.base.flags import Flag, Panel
from balance.base.options import (
    EveryPlayerCount,
    Integer,
    Margin,
    NameOrPath,
    StudyOptions,
)
from balance.base.values import USUAL_MARGIN, margin_share, parse_int, percentage, share_reach
from balance.runs.request import Request
from balance.runs.result import Result
from balance.runs.run import Run
from balance.runs.sensitivity import Probe
from balance.runs.store.folder import RunFolder
from balance.scenarios.batch import GAMES_AND_SEATS, Batch, rows_of
from balance.scenarios.scenario import Scenario
from balance.studies.shared.robustness import OWN, expert_batches
from balance_reports.rhino_hero.collapse.evidence import (
    CellRows,
    CollapseEvidence,
    collapse_evidence,
    headline_figures,
    widest_rate,
)
from balance_sim.core.errors import InputError
from balance_sim.rhino_hero.pack.schema import hands
from balance_sim.rhino_hero.rules.state import MAX_ROOFS
from balance_strategies.roster import EXPERT

if TYPE_CHECKING:
    from balance_reports.page.report import Report

_GAMES = 100_000
_LARGEST_HAND = 10
_STEADY_GAMES = 2000  # these give the band to about half a point


class Options(StudyOptions):
    example: ClassVar = {"target": "40%"}

    players: EveryPlayerCount = None
    hand: Annotated[Integer, Flag("N", "The starting hand to mark, in place of the official one.")] = None
    target: Annotated[
        NameOrPath, Flag("P%", "The collapse rate to find a hand for. Default: 50%.", Panel.GAMES)
    ] = "50%"
    margin: Margin = USUAL_MARGIN


def collapse(request: Request[Options]) -> Result:
    """Every starting hand at every player count, or only at `players`. `hand` is marked as if official."""
    options, hand = request.options, request.options.hand
    marked_hand = {} if hand is None else {"hand": parse_int(hand, "--hand", 1, MAX_ROOFS)}
    focus = replace(request.setup, game_options=marked_hand).scenario()
    target = percentage(options.target, "--target")
    run = Run(request, focus.game)
    count = run.games(focus.usual_games(_GAMES))
    marked = [focus] if options.players is not None else _every_count(focus)
    cells = [each for scenario in marked for each in _cells(scenario, run.seed, count, scenario is focus)]
    batches = [batch for cell in cells for batch in cell]
    what = f"Rhino Hero: {len(cells)} pairings of player count and starting hand"
    checks = _checks(batches[0], run.fresh_seed("checks"))
    plan = run.plan(
        what,
        [*batches, *checks.values()],
        f"That gives each collapse rate to about {share_reach(0.5, count)}",
    )
    if options.dry_run:
        return plan
    with run.recording(focus.game.name, games=count):
        played = run.play(batches, lambda rows: max(widest_rate(rows[own]) for own, *_ in cells))
        checked = rows_of(checks, run.play(list(checks.values()))) if checks else {}
        probe = Probe(batches[:1], lambda rows: headline_figures(rows[batches[0]]), ())
        found = [
            CellRows(
                own.scenario.players, hands(own.scenario.setup)[0], *(played[each] for each in (own, *others))
            )
            for own, *others in cells
        ]
        ordered = sorted(found, key=lambda cell: (cell.players, cell.hand))
        return run.finish(collapse_evidence(ordered, found[0], focus.info(), target, checked), probe)


def _checks(marked: Batch, seed: int) -> dict[str, Batch]:
    """By lineup: the marked hand again, with the study's own players and with experts."""
    own = {OWN: replace(marked, name=f"{marked.name}@{OWN}", seed=seed, tables=("games",))}
    experts = expert_batches(own)
    return own | {EXPERT: experts[OWN]} if experts else {}


def _every_count(focus: Scenario) -> list[Scenario]:
    """The focus first, so that it is what a replay shows unless told otherwise."""
    try:
        return [focus, *(focus.replace(players=n) for n in focus.game.rules.players if n != focus.players)]
    except InputError as error:
        raise InputError(f"{error} Without --players, every player count is played.") from None


def _cells(marked: Scenario, seed: int, games: int, with_turns: bool) -> list[list[Batch]]:
    """For each hand: its games, games in which the tower cannot fall, and if marked, the other foundation."""
    own = hands(marked.setup)[0]
    largest = min(_LARGEST_HAND, len(marked.pack.deck("roofs")) // marked.players)
    steady = marked.replace(changes=["towers_fall=false"])
    tables = ("games", "seats", "turns") if with_turns else GAMES_AND_SEATS
    cells = []
    for hand in dict.fromkeys([own, *range(1, largest + 1)]):
        name = f"{marked.players}p-hand{hand}"
        cells.append(
            [
                Batch(name, marked.replace(hand=hand), seed, games, tables),
                Batch(f"{name}-steady", steady.replace(hand=hand), seed, _STEADY_GAMES, ("turns",)),
            ]
        )
    side = "expert" if marked.pack.settings.foundation == "easy" else "easy"
    cells[0].append(
        Batch(
            f"{cells[0][0].name}-{side}",
            marked.replace(changes=[f"foundation={side}"]),
            seed,
            games,
            ("games",),
        )
    )
    return cells


def present(folder: RunFolder, options: Options) -> Report:
    from balance_reports.rhino_hero.collapse.report import collapse_report

    evidence, info = folder.evidence(CollapseEvidence), folder.info
    hand = next(cell.hand for cell in evidence.cells if cell.marked and cell.players == info.players)
    return collapse_report(
        evidence, info, hand, percentage(options.target, "--target"), margin_share(options.margin)
    )
