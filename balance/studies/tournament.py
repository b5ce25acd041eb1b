"""`tournament`: which strategy wins?"""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from balance.base.inputs import resumable
from balance.base.options import (
    DEFAULT_GAME,
    Changes,
    Count,
    Names,
    game_count,
    margin_share,
    names,
    share_reach,
)
from balance.experiments.matches import Match, seeds_within
from balance.runs.result import Result
from balance.runs.run import Run, RunOptions
from balance.scenarios.scenario import Table
from balance.scenarios.seatings import seating_orders, told_apart
from balance.store.folder import RunFolder
from balance_sim.errors import require

if TYPE_CHECKING:
    from balance_reports.document.report import Report

LADDER = ("random", "greedy", "novice", "balanced", "search")
_MOST_SEEDS = 20_000
_SECONDS = 100  # of one core, for a match of default size


@resumable
def tournament(
    *strategies: Names,
    ladder: bool = False,
    game: str = DEFAULT_GAME,
    players: int = 3,
    objectives: str | None = None,
    twists: Names | None = None,
    hand: int | None = None,
    pack: str | Path | None = None,
    set: Changes = (),
    plain_python: bool = False,
    games: Count | None = None,
    precision: float | None = None,
    margin: float = 2,
    keep_rows: bool = False,
    **options: Unpack[RunOptions],
) -> Result:
    """Play `games` seeds in every seating order. With no strategies, the game's ways of playing all enter.

    A ladder plays each strategy against the next one only.
    """
    table = Table(
        game, players, "balanced", pack, set, {"objectives": objectives, "twists": twists, "hand": hand}
    )
    scenario, limit = table.scenario(), margin_share(margin)
    scenario.require_rivals("tournament", "compare --with strategy=NAME sets two scores side by side")
    roster = scenario.game.roster
    given = [name for each in strategies for name in names(each)]
    entered = given or (LADDER if ladder else dict.fromkeys(["balanced", *roster.ways_of_playing]))
    entrants = told_apart([scenario.strategy(name, plain=plain_python) for name in entered])
    require(len(entrants) > 1, "A tournament needs two strategies or more, such as: balanced greedy.")
    run = Run("tournament", scenario.game.rules.name, options, keep_rows=keep_rows, precision=precision)
    matches = []
    for group in pairwise(entrants) if ladder else [entrants]:
        orders = seating_orders(len(group), scenario.players)
        seeds = seeds_within(_SECONDS, _MOST_SEEDS, scenario, group, orders)
        matches.append(Match(scenario, group, orders, run.seed, run.games(games, seeds)))
    least = min(
        match.seeds * len(match.orders) * scenario.players // len(match.entrants) for match in matches
    )
    plan = run.plan(
        f"{scenario.headline()}: {', '.join(each.name for each in entrants)}",
        [batch for match in matches for batch in match.batches],
        f"That gives each win share to about {share_reach(1 / scenario.players, least)}",
    )
    if run.dry_run:
        return plan
    flags = {
        **table.flags(),
        "strategy": None,
        "ladder": ladder,
        "plain_python": plain_python,
        "margin": margin,
    }
    with run.recording(
        scenario.slug(), {**flags, "games": games and game_count(games)}, *given, margin=limit, ladder=ladder
    ):
        from balance_reports.measure.matches import gather, widest

        found = []
        for match in matches:
            played = run.play(match.batches, lambda rows, match=match: widest(match.seatings(rows)))  # type: ignore[misc]
            found.append(
                gather(
                    match.seatings(played),
                    [each.name for each in match.entrants],
                    scenario.game.reports.profile,
                )
            )
        if run.packs:
            _doubt(run, matches[-1], [each["win_share"].average for each in found[-1]["entrants"]])
        return run.finish({"matches": found})


def _doubt(run: Run, match: Match, shares: Sequence[float]) -> None:
    """The winner against the runner-up, since every order on every pack would be too many."""
    best = [match.entrants[place] for place in sorted(range(len(shares)), key=lambda each: -shares[each])[:2]]
    orders = seating_orders(2, match.scenario.players)
    seeds = min(_MOST_SEEDS, match.seeds * len(match.orders) // len(orders))
    final = Match(match.scenario, best, orders, run.fresh_seed("final"), seeds, "final@")
    run.doubt(final.probe(), run.play(final.batches))


def present(run: RunFolder) -> "Report":
    from balance_reports.studies.tournament.ladder import ladder_report
    from balance_reports.studies.tournament.round_robin import tournament_report

    scenario, options = run.scenario(), run.record["options"]
    matches, game, facts = run.evidence()["matches"], scenario.game.reports, scenario.facts()
    if options["ladder"]:
        return ladder_report(matches, game, facts)
    return tournament_report(matches[0], game, facts, options["margin"])
