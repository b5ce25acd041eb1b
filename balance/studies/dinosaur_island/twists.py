"""`twists`: what does each plot twist of Dinosaur Island, and each pair, do to the game?"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from balance.base.inputs import resumable
from balance.base.options import (
    Changes,
    Count,
    Names,
    command_line,
    margin_share,
    names,
    only_game,
    round_down,
)
from balance.experiments.sensitivity import Probe
from balance.runs.result import Result
from balance.runs.run import Run, RunOptions
from balance.scenarios.batch import Batch
from balance.scenarios.scenario import Scenario, Table
from balance.store.folder import RunFolder
from balance_sim.errors import require

if TYPE_CHECKING:
    from balance_reports.document.report import Report
    from balance_reports.measure.rows import Rows

Combination = tuple[str, ...]  # of twists' ids; the empty one is the game with none

GAME = "dinosaur-island"
_SCREENING_GAMES, _DEEP_GAMES = 600_000, 500_000  # in all
_MOST_GAMES = 100_000  # for one combination
_STANDOUTS = 6
_FRESH, _MIXED = 2.5, 1.5  # the games that those get, against a screened one's
_ROUNDS_CHANGE_SPREAD = 1.1  # roughly, for the plan


@resumable
def twists(
    *,
    game: str = GAME,
    players: int = 3,
    objectives: str | None = None,
    twists: str | Sequence[Names] = (),
    published_only: bool = False,
    strategy: Names = "balanced",
    pack: str | Path | None = None,
    set: Changes = (),
    plain_python: bool = False,
    games: Count | None = None,
    precision: float | None = None,
    margin: float = 2,
    keep_rows: bool = False,
    **options: Unpack[RunOptions],
) -> Result:
    """Screen every twist and pair, and look again at those that stand out; or only `twists`, in depth."""
    table = Table(
        only_game(game, GAME, "twists"),
        players,
        strategy,
        pack,
        set,
        {"objectives": objectives},
        plain_python,
    )
    table.scenario().require_rivals("twists", "compare --with twists=ID shows what one does to the score")
    base, limit = table.scenario().but(twists="none"), margin_share(margin)
    asked = [",".join(names(each)) for each in ([twists] if isinstance(twists, str) else twists)]
    chosen = _chosen(base, asked, published_only)
    singles = [(each,) for each in dict.fromkeys(name for combination in chosen for name in combination)]
    every = list(dict.fromkeys([(), *singles, *chosen]))
    run = Run("twists", GAME, options, keep_rows=keep_rows, precision=precision)
    usual = base.usual_games(
        round_down(min(_MOST_GAMES, (_DEEP_GAMES if asked else _SCREENING_GAMES) / len(every)))
    )
    count = run.games(games, usual)
    size = min(count, usual) if precision else count
    screened = _batches(base, every, run.seed, count, "")
    closer = every if asked else every[: 1 + len(singles) + _STANDOUTS]
    fresh_games, mixed_games = (size // 2, size // 2) if asked else (int(size * _FRESH), int(size * _MIXED))
    later = [Batch("", base, 0, part) for _ in closer for part in (fresh_games, mixed_games)]
    plan = run.plan(
        f"Dinosaur Island, {base.players} players, {base.setup.options['objectives']} objectives: twists, "
        f"{len(singles)} alone and {len(every) - 1 - len(singles)} in combination",
        [*screened.values(), *later, *[Batch("", base, 0, mixed_games)] * 2],
        f"That shows a change of about ±{2 * _ROUNDS_CHANGE_SPREAD / count**0.5:.2g} rounds",
    )
    if run.dry_run:
        return plan
    flags = {
        **table.flags(),
        "twists": asked,
        "published_only": published_only,
        "games": count,
        "margin": margin,
    }
    with run.recording(base.slug(), flags, margin=limit, in_depth=bool(asked)):
        from balance_reports.measure.dinosaur_island import twists as reduce

        played = run.play(list(screened.values()), lambda played: reduce.widest(_rows(played, screened)))
        evidence = reduce.screen(_rows(played, screened), base.facts())
        standouts = (
            [each for each in chosen if len(each) > 1] if asked else reduce.standouts(evidence, _STANDOUTS)
        )
        closer, seed = [(), *singles, *standouts], run.fresh_seed("standouts")
        fresh = _batches(base, closer, seed, fresh_games, "@fresh")
        mixed = _batches(base.played_by("mixed"), closer, seed, mixed_games, "@mixed")
        played = run.play([*fresh.values(), *mixed.values()])
        evidence |= reduce.look_closer(
            _rows(played, fresh), _rows(played, mixed), base.game.roster.ways_of_playing
        )
        combination, figure = reduce.headline(evidence)
        novice = _batches(base.played_by("novice"), [(), combination], seed, mixed_games, "@novice")
        played |= run.play(list(novice.values()))
        tables = {"own": _rows(played, fresh), "novice": _rows(played, novice), "mixed": _rows(played, mixed)}
        pair = {each: fresh[each] for each in ((), combination)}
        run.doubt(
            Probe(list(pair.values()), lambda rows: reduce.headline_figures(_rows(rows, pair), figure)),
            played,
        )
        return run.finish(evidence | reduce.check(tables, combination, figure))


def _chosen(base: Scenario, asked: Sequence[str], published_only: bool) -> list[Combination]:
    cards = {
        row.id: row for row in base.pack.deck("twists") if not (published_only and row.source == "estimated")
    }
    if not asked:
        require(bool(cards), "The pack has no plot twist to study.")
        pairs = (pair for pair in combinations(cards, 2) if not cards[pair[0]].conflicts_with(cards[pair[1]]))
        return [*((name,) for name in cards), *pairs]
    found = [base.but(twists=each).setup.options["twists"] for each in asked]
    require(
        all(isinstance(each, list) and each for each in found),
        "Here --twists takes ids; the game with none is always played.",
    )
    for name in (name for each in found for name in each):
        require(name in cards, f"{name} is a stand-in, which --published-only leaves out.")
    return [tuple(each) for each in found]


def _batches(
    base: Scenario, every: Iterable[Combination], seed: int, games: int, suffix: str
) -> dict[Combination, Batch]:
    return {
        each: Batch(
            (",".join(each) or "none") + suffix,
            base.but(twists=list(each)),
            seed,
            max(2, games),
            ("games", "seats"),
        )
        for each in every
    }


def _rows(played: Mapping[Batch, "Rows"], batches: dict[Combination, Batch]) -> dict[Combination, "Rows"]:
    return {each: played[batch] for each, batch in batches.items()}


def present(run: RunFolder) -> "Report":
    from balance_reports.studies.dinosaur_island.twists.report import twists_report

    evidence = run.evidence()
    report = twists_report(evidence, run.scenario().facts(), **run.record["options"])
    report.games_to_replay["A game with no twist"] = 1
    scenario = ",".join(evidence["headline"][0])
    report.commands["The same deal with the strongest"] = command_line(
        "replay", run.path.as_posix(), 1, scenario=scenario
    )
    return report
