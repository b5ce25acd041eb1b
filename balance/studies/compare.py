"""`compare`: what does my change do?"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from balance.batch import Batch
from balance.changes import parse_changes
from balance.checks import check_batches, flat
from balance.matches import Match
from balance.options import (
    DEFAULT_GAME,
    Changes,
    Count,
    Names,
    change_list,
    command_line,
    game_count,
    round_down,
    share_reach,
)
from balance.result import Result
from balance.run import Played, Run, RunOptions
from balance.scenario import Scenario, Table
from balance.seatings import lone_orders
from balance.store import RunFolder
from balance.tuning import Tuning, checked_tuning
from balance_sim.errors import require

if TYPE_CHECKING:
    from balance_reports.document import Report, Row
    from balance_reports.evidence import Evidence
    from balance_reports.rows import Rows

BASELINE = "baseline"
_GAMES, _GAMES_IN_ALL = 100_000, 1_200_000
_CHECK_PART = 4  # a check plays this part of the games
_TUNING_PART = 4  # and a retuning, this part of what `tune` would
_TABLES = ("games", "seats")


def compare(
    *runs: str | Path,
    with_: Changes = (),
    retune: bool = False,
    tune_games: Count | None = None,
    game: str = DEFAULT_GAME,
    players: int = 3,
    objectives: str | None = None,
    twists: Names | None = None,
    hand: int | None = None,
    strategy: Names = "balanced",
    pack: str | Path | None = None,
    set: Changes = (),
    plain_python: bool = False,
    games: Count | None = None,
    precision: float | None = None,
    keep_rows: bool = False,
    **options: Unpack[RunOptions],
) -> Result:
    """Each change in `with_` against the baseline, on paired seeds; or one run against another."""
    table = Table(
        game,
        players,
        strategy,
        pack,
        set,
        {"objectives": objectives, "twists": twists, "hand": hand},
        plain_python,
    )
    if runs:
        asked = (
            with_
            or retune
            or games
            or tune_games
            or precision
            or table != Table(DEFAULT_GAME, 3, "balanced", None, (), dict.fromkeys(table.options))
        )
        require(
            len(runs) == 2 and not asked,
            "Give compare two runs and no set-up of its own, or else changes with --with.",
        )
        return _compare_runs(runs, options, keep_rows)
    texts = change_list(with_)
    require(bool(texts), "Say what to change, such as --with start_money_step=2; or name two finished runs.")
    require(retune or tune_games is None, "--tune-games goes with --retune.")
    baseline, changes = table.scenario(), parse_changes(texts)
    scenarios = {BASELINE: baseline} | {
        str(each): each.applied(baseline, plain=plain_python) for each in changes
    }
    run = Run("compare", baseline.game.rules.name, options, keep_rows=keep_rows, precision=precision)
    usual = round_down(
        min(_GAMES, _GAMES_IN_ALL * baseline.game.cheapness / (len(scenarios) * (1 + 2 * retune)))
    )
    count = run.games(games, min(each.usual_games(usual) for each in scenarios.values()))
    batches = {name: Batch(name, each, run.seed, count, _TABLES) for name, each in scenarios.items()}
    budget = game_count(
        baseline.game.tuning_games // _TUNING_PART if tune_games is None else tune_games, "--tune-games"
    )
    tunings = {name: _tuning(each, budget, run) for name, each in scenarios.items() if retune}
    check_games = max(2, min(count, usual) // _CHECK_PART)
    later = (
        flat(check_batches(run, dict(list(scenarios.items())[:2]), check_games))
        + list(batches.values()) * 2 * retune
    )
    plan = run.plan(
        f"{baseline.headline()}, against {len(changes)} change{'s' * (len(changes) > 1)}",
        [*batches.values(), *later],
        "That shows a change in a seat's win share of about "
        f"{share_reach(1 / baseline.players, count // 2 + 1)}",
        list(tunings.values()),
    )
    if run.dry_run:
        return plan
    flags = {
        **table.flags(),
        "with": texts,
        "retune": retune,
        "tune_games": budget if retune else None,
        "games": count,
    }
    with run.recording(baseline.slug(), flags):
        played = run.play(list(batches.values()), lambda played: _widest(played, batches))
        found = _changes(scenarios, {name: played[batch] for name, batch in batches.items()})
        for row, change in zip(found, changes, strict=True):
            row["at"] = change.at
        if retune:
            _add_retuned(run, found, tunings, played[batches[BASELINE]].games)
        sweeps = changes[0].swept if len(texts) == 1 else ()
        return run.finish(_evidence(run, found, scenarios, check_games) | {"sweeps": sweeps, "paired": True})


def _tuning(scenario: Scenario, games: int, run: Run) -> Tuning:
    require(len({each.name for each in scenario.seats}) == 1, "--retune needs one strategy for all seats.")
    return checked_tuning(scenario, scenario.seats[0], games, run.fresh_seed("tuning"), [])


def _widest(played: Played, batches: Mapping[str, Batch]) -> float:
    """Of any change in a seat's win share, in points."""
    from balance_reports.comparison import differences, seat_figures

    baseline, *changed = batches.values()
    return max(
        100 * sample.mean().half_width
        for batch in changed
        for sample in differences(
            played[batch],
            played[baseline],
            seat_figures(min(batch.scenario.players, baseline.scenario.players)),
        ).values()
    )


def _changes(
    scenarios: Mapping[str, Scenario], rows: Mapping[str, "Rows"], *, paired: bool = True
) -> list["Row"]:
    from balance_reports.compare import figures_for, gather

    baseline = scenarios[BASELINE]
    return [
        {
            "with": name,
            "figures": gather(
                rows[name],
                rows[BASELINE],
                figures_for(each.game.reports, min(each.players, baseline.players)),
                paired=paired,
                level_change=_level_change(each, baseline),
            ),
        }
        for name, each in scenarios.items()
        if name != BASELINE
    ]


def _level_change(after: Scenario, before: Scenario) -> float:
    """Of an equal share, which moves with the number of players."""
    return 1 / after.players - 1 / before.players


def _add_retuned(run: Run, found: Sequence["Row"], tunings: Mapping[str, Tuning], games: int) -> None:
    """Each side again with its own tuned players, and a lone tuned player among the frozen ones."""
    from balance_reports.matches import win_share_change

    adapted, lone = {}, {}
    # As many on every side, or they could not be paired.
    seeds = max(2, games // max(each.scenarios[0].players for each in tunings.values()))
    for name, tuning in tunings.items():
        scenario, tuned = tuning.scenarios[0], run.tune(tuning)[-1].named("retuned")
        adapted[name] = Batch(f"{name}@retuned", scenario.seated([tuned]), run.seed, games, _TABLES)
        lone[name] = Match(
            scenario, [tuned, tuning.start], lone_orders(scenario.players), run.seed, seeds, f"{name}@"
        )
    played = run.play([*adapted.values(), *(batch for match in lone.values() for batch in match.batches)])
    again = _changes(
        {name: each.scenario for name, each in adapted.items()},
        {name: played[each] for name, each in adapted.items()},
    )
    for row, retuned in zip(found, again, strict=True):
        after, before = lone[row["with"]], lone[BASELINE]
        gain = win_share_change(after.seatings(played), before.seatings(played), 0).mean("share_change")
        row["retuned"] = retuned["figures"]
        row["exploit"] = gain.shifted(-_level_change(after.scenario, before.scenario), "share_change")
        row["tuning_games"] = tunings[BASELINE].games_a_generation * tunings[BASELINE].generations


def _evidence(run: Run, found: list["Row"], scenarios: Mapping[str, Scenario], games: int) -> "Evidence":
    from balance_reports.compare import beyond_level, figures_for, headline
    from balance_reports.comparison import differences

    index, name = headline(found)
    before, after = scenarios[BASELINE], scenarios[found[index]["with"]]
    figure, checks = figures_for(before.game.reports, before.players)[name], {}
    if all(one == other for one, other in zip(before.seats, after.seats, strict=False)):
        tables = check_batches(run, {BASELINE: before, found[index]["with"]: after}, games)
        played = run.play(flat(tables))
        for table, (usual, changed) in ((table, list(pair.values())) for table, pair in tables.items()):
            change = figure.change(differences(played[changed], played[usual], {name: figure})[name])
            checks[table] = beyond_level(name, change, _level_change(after, before))
    return {"changes": found, "headline": [index, name], "checks": checks}


def _compare_runs(paths: Sequence[str | Path], options: RunOptions, keep_rows: bool) -> Result:
    first, second = (RunFolder.open(path).finished() for path in paths)
    require(
        first.record["game"] == second.record["game"],
        f"{paths[0]} and {paths[1]} are runs of different games.",
    )
    folders = {BASELINE: first, f"the run {second.path.resolve().name}": second}
    scenarios, rows = (
        {name: each.scenario() for name, each in folders.items()},
        {name: each.rows() for name, each in folders.items()},
    )
    run = Run("compare", first.record["game"], options, keep_rows=keep_rows)
    games = min(each.usual_games(_GAMES // _CHECK_PART) for each in scenarios.values())
    games = max(2, min(games, *(each.games for each in rows.values())))
    paired = first.stored()["seed"] == second.stored()["seed"]
    what = f"{paths[0]} against {paths[1]}, {'paired' if paired else 'unpaired, since their seeds differ'}"
    plan = run.plan(
        what, flat(check_batches(run, scenarios, games)), "Those games only check the headline finding"
    )
    if run.dry_run:
        return plan
    with run.recording("runs", {}, *(Path(path).as_posix() for path in paths)) as folder:
        for name, each in folders.items():
            folder.adopt(name, each)
        found = _changes(scenarios, rows, paired=paired)
        return run.finish(_evidence(run, found, scenarios, games) | {"sweeps": [], "paired": paired})


def present(run: RunFolder) -> "Report":
    from balance_reports.compare import compare_report

    scenario, evidence = run.scenario(), run.evidence()
    report = compare_report(evidence, scenario.game.reports, scenario.facts())
    changed = evidence["changes"][evidence["headline"][0]]["with"]
    report.commands["The same game after it"] = command_line(
        "replay", run.path.as_posix(), 1, scenario=changed
    )
    return report
