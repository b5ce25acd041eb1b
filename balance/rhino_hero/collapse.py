"""How likely is Rhino Hero's tower to fall, by hand size and player count?"""

from dataclasses import dataclass, replace
from typing import Annotated, Any, ClassVar

from balance.base.flags import Flag, Panel
from balance.base.options import (
    EveryPlayerCount,
    Integer,
    Margin,
    NameOrPath,
    StudyOptions,
)
from balance.base.values import DEFAULT_MARGIN, margin_share, parse_int, percentage, share_reach
from balance.runs.request import Request
from balance.runs.result import Result
from balance.runs.run import Run
from balance.runs.sensitivity import HeadlineProbe
from balance.runs.store.folder import RunFolder
from balance.scenarios.batch import GAMES_AND_SEATS, Batch
from balance.scenarios.reduction import Played, Reduction, for_each
from balance.scenarios.scenario import Scenario
from balance.studies.shared.robustness import OWN, expert_batches
from balance_reports.evidence.figures import win_shares
from balance_reports.page.report import Report
from balance_reports.rhino_hero.collapse.evidence import (
    CellSums,
    CollapseEvidence,
    collapse_evidence,
    collapses,
    headline_figures,
    more_collapses,
    plausible_falls,
    turn_tallies,
)
from balance_reports.rhino_hero.collapse.report import collapse_report
from balance_reports.stats.estimates import Sample
from balance_sim.core.errors import InputError
from balance_sim.rhino_hero.pack.schema import hands
from balance_sim.rhino_hero.rules.state import MAX_ROOFS
from balance_strategies.roster import EXPERT

_GAMES = 100_000
_MAX_HAND = 10
_STEADY_GAMES = 2000  # This many games give the band to about half a point.


@dataclass(frozen=True)
class _Cell:
    """The games of one player count and starting hand."""

    own: Batch
    steady: Batch  # The tower cannot fall in these games.
    other_side: Batch | None = None  # A marked hand is also played on the other side of the foundation.

    @property
    def batches(self) -> list[Batch]:
        return [self.own, self.steady, *([self.other_side] if self.other_side else [])]

    @property
    def collapses(self) -> Reduction[Sample]:
        return Reduction(collapses, self.own)

    @property
    def _foundation(self) -> list[Reduction[Sample]]:
        if not self.other_side:
            return []
        is_easy = self.own.scenario.pack.settings.foundation == "easy"
        easy, expert = (self.own, self.other_side) if is_easy else (self.other_side, self.own)
        return [Reduction(collapses, self.other_side), Reduction(more_collapses, expert, easy)]

    @property
    def reductions(self) -> list[Reduction[Any]]:
        return [
            self.collapses,
            Reduction(win_shares, self.own),
            Reduction(plausible_falls, self.steady),
            *self._foundation,
        ]

    def sums(self, played: Played) -> CellSums:
        collapse, seats, plausible, *foundation = (played[reduction] for reduction in self.reductions)
        scenario, other_side = self.own.scenario, (foundation[0], foundation[1]) if foundation else None
        return CellSums(scenario.players, hands(scenario.setup)[0], collapse, seats, plausible, other_side)


class Options(StudyOptions):
    example: ClassVar = {"target": "40%"}

    players: EveryPlayerCount = None
    hand: Annotated[Integer, Flag("N", "The starting hand to mark, in place of the official one.")] = None
    target: Annotated[
        NameOrPath, Flag("P%", "The collapse rate to find a hand for. Default: 50%.", Panel.GAMES)
    ] = "50%"
    margin: Margin = DEFAULT_MARGIN


def collapse(request: Request[Options]) -> Result:
    """Play every starting hand at every player count, or only at `players`.

    `hand` is marked as if official.
    """
    options, hand = request.options, request.options.hand
    marked_hand = {} if hand is None else {"hand": parse_int(hand, "--hand", 1, MAX_ROOFS)}
    focus = replace(request.setup, game_options=marked_hand).scenario()
    target = percentage(options.target, "--target")
    run = Run(request, focus.game)
    count = run.games(focus.default_games(_GAMES))
    marked = [focus] if options.players is not None else _every_count(focus)
    cells = [cell for scenario in marked for cell in _cells(scenario, run.seed, count, scenario is focus)]
    batches = [batch for cell in cells for batch in cell.batches]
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
        turns = Reduction(turn_tallies, [cell.own for cell in cells if "turns" in cell.own.tables])
        run.play(
            [*(reduction for cell in cells for reduction in cell.reductions), turns],
            lambda played: max(100 * played[cell.collapses].share().half_width for cell in cells),
        )
        checked = for_each(collapses, checks)
        played = run.play(checked.values())
        found = sorted((cell.sums(played) for cell in cells), key=lambda cell: (cell.players, cell.hand))
        evidence = collapse_evidence(found, played[turns], focus.info(), target, played.of(checked))
        headline = cells[0].collapses
        return run.finish(
            evidence, HeadlineProbe([headline], lambda played: headline_figures(played[headline]), ())
        )


def _checks(marked: Batch, seed: int) -> dict[str, Batch]:
    """The marked hand's batch again, by lineup: with the study's own players and with experts."""
    own = {OWN: replace(marked, name=f"{marked.name}@{OWN}", seed=seed, tables=("games",))}
    experts = expert_batches(own)
    return own | {EXPERT: experts[OWN]} if experts else {}


def _every_count(focus: Scenario) -> list[Scenario]:
    """The scenario at every player count. The focus comes first, so that a replay shows it by default."""
    try:
        return [focus, *(focus.replace(players=n) for n in focus.game.rules.players if n != focus.players)]
    except InputError as error:
        raise InputError(f"{error} Without --players, every player count is played.") from None


def _cells(marked: Scenario, seed: int, games: int, with_turns: bool) -> list[_Cell]:
    """A cell for each starting hand, with the marked hand first."""
    own = hands(marked.setup)[0]
    largest = min(_MAX_HAND, len(marked.pack.deck("roofs")) // marked.players)
    steady = marked.replace(changes=["towers_fall=false"])
    tables = ("games", "seats", "turns") if with_turns else GAMES_AND_SEATS
    cells = []
    for hand in dict.fromkeys([own, *range(1, largest + 1)]):
        name = f"{marked.players}p-hand{hand}"
        steady_games = Batch(f"{name}-steady", steady.replace(hand=hand), seed, _STEADY_GAMES, ("turns",))
        cells.append(_Cell(Batch(name, marked.replace(hand=hand), seed, games, tables), steady_games))
    side = "expert" if marked.pack.settings.foundation == "easy" else "easy"
    flipped = marked.replace(changes=[f"foundation={side}"])
    cells[0] = replace(
        cells[0], other_side=Batch(f"{cells[0].own.name}-{side}", flipped, seed, games, ("games",))
    )
    return cells


def present(folder: RunFolder, options: Options) -> Report:
    evidence, info = folder.evidence(CollapseEvidence), folder.info
    hand = next(cell.hand for cell in evidence.cells if cell.marked and cell.players == info.players)
    return collapse_report(
        evidence, info, hand, percentage(options.target, "--target"), margin_share(options.margin)
    )
