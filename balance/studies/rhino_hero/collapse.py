"""`collapse`: how likely is Rhino Hero's tower to fall, by hand size and player count?"""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from balance.base.inputs import resumable
from balance.base.options import (
    Changes,
    Count,
    Names,
    margin_share,
    only_game,
    percentage,
    share_reach,
    whole,
)
from balance.experiments.sensitivity import Probe
from balance.runs.result import Result
from balance.runs.run import Run, RunOptions
from balance.scenarios.batch import Batch
from balance.scenarios.scenario import Scenario, Table
from balance.store.folder import RunFolder
from balance_sim.errors import InputError
from balance_sim.rhino_hero.pack.validation import hands
from balance_sim.rhino_hero.rules.limits import MAX_ROOFS

if TYPE_CHECKING:
    from balance_reports.document.report import Report
    from balance_reports.measure.rows import Rows
    from balance_reports.stats.estimates import Estimate

GAME = "rhino-hero"
_GAMES = 100_000
_LARGEST_HAND = 10
_USUAL_PLAYERS = 3
_STEADY_GAMES = 2000  # these give the band to about half a point


@resumable
def collapse(
    *,
    game: str = GAME,
    players: int | None = None,
    hand: int | None = None,
    strategy: Names = "balanced",
    pack: str | Path | None = None,
    set: Changes = (),
    plain_python: bool = False,
    games: Count | None = None,
    precision: float | None = None,
    target: float | str = "50%",
    margin: float = 2,
    keep_rows: bool = False,
    **options: Unpack[RunOptions],
) -> Result:
    """Every starting hand at every player count, or only at `players`. `hand` is marked as if official."""
    hand = None if hand is None else whole(hand, "--hand", 1, MAX_ROOFS)
    seated = _USUAL_PLAYERS if players is None else players
    table = Table(
        only_game(game, GAME, "collapse"), seated, strategy, pack, set, {"hand": hand}, plain_python
    )
    focus = table.scenario()
    settings = {
        "hand": hands(focus.setup)[0],
        "target": percentage(target, "--target"),
        "margin": margin_share(margin),
    }
    run = Run("collapse", GAME, options, keep_rows=keep_rows, precision=precision)
    count = run.games(games, focus.usual_games(_GAMES))
    marked = [focus] if players is not None else _every_count(focus)
    cells = [each for scenario in marked for each in _cells(scenario, run.seed, count, scenario is focus)]
    batches = [batch for cell in cells for batch in cell]
    what = f"Rhino Hero: {len(cells)} pairings of player count and starting hand"
    plan = run.plan(what, batches, f"That gives each collapse rate to about {share_reach(0.5, count)}")
    if run.dry_run:
        return plan
    flags = {
        **table.flags(),
        "game": None,
        "players": players,
        "games": count,
        "target": target,
        "margin": margin,
    }
    with run.recording(GAME, flags, **settings):
        from balance_reports.measure.rhino_hero.collapse import widest

        played = run.play(batches, lambda played: max(widest(played[own]) for own, *_ in cells))

        from balance_reports.measure.figures import measure
        from balance_reports.measure.rhino_hero.collapse import COLLAPSE, Cell, gather

        def rate(rows: Mapping[Batch, "Rows"]) -> dict[str, "Estimate"]:
            return {
                "The collapse rate at the marked hand": measure(rows[batches[0]], {"it": COLLAPSE})[
                    "it"
                ].share()
            }

        run.doubt(Probe(batches[:1], rate, ()), played)
        found = [
            Cell(
                own.scenario.players,
                hands(own.scenario.setup)[0],
                played[own],
                played[steady],
                *(played[each] for each in other),
            )
            for own, steady, *other in cells
        ]
        ordered = sorted(found, key=lambda cell: (cell.players, cell.hand))
        return run.finish(gather(ordered, found[0], focus.facts(), settings["target"]))


def _every_count(focus: Scenario) -> list[Scenario]:
    """The focus first, so that it is what a replay shows unless told otherwise."""
    try:
        return [focus, *(focus.but(players=n) for n in focus.game.rules.players if n != focus.players)]
    except InputError as error:
        raise InputError(f"{error} Without --players, every player count is played.") from None


def _cells(marked: Scenario, seed: int, games: int, with_turns: bool) -> list[list[Batch]]:
    """For each hand: its games, games in which the tower cannot fall, and if marked, the other foundation."""
    own = hands(marked.setup)[0]
    largest = min(_LARGEST_HAND, len(marked.pack.deck("roofs")) // marked.players)
    steady = marked.but(changes=["towers_fall=false"])
    tables = ("games", "seats", "turns") if with_turns else ("games", "seats")
    cells = []
    for hand in dict.fromkeys([own, *range(1, largest + 1)]):
        name = f"{marked.players}p-hand{hand}"
        cells.append(
            [
                Batch(name, marked.but(hand=hand), seed, games, tables),
                Batch(f"{name}-steady", steady.but(hand=hand), seed, _STEADY_GAMES, ("turns",)),
            ]
        )
    side = "expert" if marked.pack.settings.foundation == "easy" else "easy"
    cells[0].append(
        Batch(
            f"{cells[0][0].name}-{side}", marked.but(changes=[f"foundation={side}"]), seed, games, ("games",)
        )
    )
    return cells


def present(run: RunFolder) -> "Report":
    from balance_reports.studies.rhino_hero.collapse import collapse_report

    return collapse_report(run.evidence(), run.scenario().facts(), **run.record["options"])
