"""`compare`: what does my change do?"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from balance.base.inputs import resumable
from balance.base.options import (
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
from balance.engine.fingerprint import engine_build
from balance.experiments.edited_cards import EditedCards
from balance.experiments.matches import Match
from balance.experiments.robustness import OWN, check_batches, flat
from balance.experiments.sensitivity import Probe
from balance.experiments.tuning import Tuning, checked_tuning
from balance.runs.result import Result
from balance.runs.run import Played, Run, RunOptions
from balance.scenarios.batch import Batch
from balance.scenarios.changes import parse_changes
from balance.scenarios.scenario import Scenario, Table
from balance.scenarios.seatings import lone_orders
from balance.store.folder import RunFolder
from balance.tools.replay import require_same_play
from balance_sim.errors import require

if TYPE_CHECKING:
    from balance_reports.document.report import Report, Row
    from balance_reports.measure.evidence import Evidence
    from balance_reports.measure.rows import Rows
    from balance_reports.stats.estimates import Estimate

BASELINE = "baseline"
_GAMES, _GAMES_IN_ALL = 100_000, 1_200_000
_CHECK_PART = 4  # a check plays this part of the games
_TUNING_PART = 4  # and a retuning, this part of what `tune` would
_SCORE_CHANGE_SPREAD = 20  # of a solo game, roughly, for the plan
_TABLES = ("games", "seats")


@resumable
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
    cards = _edited_cards(run, scenarios, min(count, usual))
    later = (
        flat(check_batches(run, dict(list(scenarios.items())[:2]), check_games))
        + list(batches.values()) * 2 * retune
        + cards.batches
    )
    plan = run.plan(
        f"{baseline.headline()}, against {len(changes)} change{'s' * (len(changes) > 1)}",
        [*batches.values(), *later],
        "That shows a change in a seat's win share of about "
        f"{share_reach(1 / baseline.players, count // 2 + 1)}"
        if baseline.players > 1
        else f"That shows a change in the score of about ±{2 * _SCORE_CHANGE_SPREAD / count**0.5:.2g}",
        list(tunings.values()),
    )
    if run.dry_run:
        return plan
    flags = {
        **table.flags(),
        "with_": texts,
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
        return run.finish(
            _evidence(run, found, scenarios, cards, check_games) | {"sweeps": sweeps, "paired": True}
        )


def _tuning(scenario: Scenario, games: int, run: Run) -> Tuning:
    require(len({each.name for each in scenario.seats}) == 1, "--retune needs one strategy for all seats.")
    return checked_tuning(scenario, scenario.seats[0], games, run.fresh_seed("tuning"), [])


def _edited_cards(run: Run, scenarios: Mapping[str, Scenario], games: int) -> EditedCards:
    changed = {name: each for name, each in scenarios.items() if name != BASELINE}
    return EditedCards(scenarios[BASELINE], changed, run.fresh_seed("cards"), games)


def _widest(played: Played, batches: Mapping[str, Batch]) -> float:
    """Of any change in a seat's win share, in points; for one player, in the score."""
    from balance_reports.measure.figures import differences

    baseline, *changed = batches.values()
    widths = []
    for batch in changed:
        players = min(batch.scenario.players, baseline.scenario.players)
        figures = dict(list(batch.scenario.game.reports.figures_at(players).items())[:players])
        for sample in differences(played[batch], played[baseline], figures).values():
            widths.append(sample.mean().half_width * (100 if players > 1 else 1))
    return max(widths)


def _changes(
    scenarios: Mapping[str, Scenario], rows: Mapping[str, "Rows"], *, paired: bool = True
) -> list["Row"]:
    from balance_reports.studies.compare import gather

    baseline = scenarios[BASELINE]
    return [
        {
            "with": name,
            "figures": gather(
                rows[name],
                rows[BASELINE],
                each.game.reports.figures_at(min(each.players, baseline.players)),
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
    from balance_reports.measure.matches import entrant_change

    adapted, lone = {}, {}
    # As many on every side, or they could not be paired.
    seeds = max(2, games // max(each.scenarios[0].players for each in tunings.values()))
    for name, tuning in tunings.items():
        scenario, tuned = tuning.scenarios[0], run.tune(tuning)[-1].named("retuned")
        adapted[name] = Batch(f"{name}@retuned", scenario.seated([tuned]), run.seed, games, _TABLES)
        if scenario.players > 1:
            lone[name] = Match(
                scenario, [tuned, tuning.start], lone_orders(scenario.players), run.seed, seeds, f"{name}@"
            )
    played = run.play([*adapted.values(), *(batch for match in lone.values() for batch in match.batches)])
    again = _changes(
        {name: each.scenario for name, each in adapted.items()},
        {name: played[each] for name, each in adapted.items()},
    )
    for row, retuned in zip(found, again, strict=True):
        row |= {"retuned": retuned["figures"], "exploit": None}
        if lone:
            after, before = lone[row["with"]], lone[BASELINE]
            gain = entrant_change(after.seatings(played), before.seatings(played), 0).mean("share_change")
            row["exploit"] = gain.shifted(-_level_change(after.scenario, before.scenario), "share_change")
        row["tuning_games"] = tunings[BASELINE].games_a_generation * tunings[BASELINE].generations


def _evidence(
    run: Run, found: list["Row"], scenarios: Mapping[str, Scenario], cards: EditedCards, games: int
) -> "Evidence":
    from balance_reports.measure.figures import differences
    from balance_reports.studies.compare import beyond_level, headline

    index, name = headline(found)
    before, after = scenarios[BASELINE], scenarios[found[index]["with"]]
    figures = before.game.reports.figures_at(min(before.players, after.players))
    tables = check_batches(run, {BASELINE: before, found[index]["with"]: after}, games)

    def changes(played: Mapping[Batch, "Rows"], table: str = OWN) -> dict[str, "Estimate"]:
        """By label, with the headline first."""
        usual, changed = (played[each] for each in tables[table].values())
        samples, level = differences(changed, usual, figures), _level_change(after, before)
        return {
            f"The change in {figures[key].label.lower()}": beyond_level(
                key, figures[key].change(samples[key]), level
            )
            for key in dict.fromkeys([name, *figures])
        }

    same_players = all(one == other for one, other in zip(before.seats, after.seats, strict=False))
    own = list(tables[OWN].values())
    played = run.play(flat(tables) if same_players else own) if same_players or run.packs else {}
    checks = {table: next(iter(changes(played, table).values())) for table in tables if same_players}
    tried = cards.evidence(run.play(cards.batches)) if cards.batches else []
    run.doubt(Probe(own, changes), played)
    return {"changes": found, "headline": [index, name], "checks": checks, "cards": tried}


def _compare_runs(paths: Sequence[str | Path], options: RunOptions, keep_rows: bool) -> Result:
    first, second = (RunFolder.open(path).finished() for path in paths)
    require(
        first.record["game"] == second.record["game"],
        f"{paths[0]} and {paths[1]} are runs of different games.",
    )
    folders = {BASELINE: first, f"the run {second.path.resolve().name}": second}
    scenarios = {name: each.scenario() for name, each in folders.items()}
    for name, each in folders.items():
        if each.record["build"] != engine_build():
            require_same_play(each, each.stored(), scenarios[name], "compare that run fairly")
    rows = {name: each.game_rows() for name, each in folders.items()}
    run = Run("compare", first.record["game"], options, keep_rows=keep_rows)
    games = min(each.usual_games(_GAMES // _CHECK_PART) for each in scenarios.values())
    games = max(2, min(games, *(each.games for each in rows.values())))
    paired = first.stored()["seed"] == second.stored()["seed"]
    what = f"{paths[0]} against {paths[1]}, {'paired' if paired else 'unpaired, since their seeds differ'}"
    cards = _edited_cards(run, scenarios, games * _CHECK_PART)
    plan = run.plan(
        what,
        flat(check_batches(run, scenarios, games)) + cards.batches,
        "Those games only check the headline finding",
    )
    if run.dry_run:
        return plan
    with run.recording("runs", {}, *(Path(path).as_posix() for path in paths)) as folder:
        for name, each in folders.items():
            folder.adopt(name, each)
        found = _changes(scenarios, rows, paired=paired)
        return run.finish(_evidence(run, found, scenarios, cards, games) | {"sweeps": [], "paired": paired})


def present(run: RunFolder) -> "Report":
    from balance_reports.studies.compare import compare_report

    scenario, evidence = run.scenario(), run.evidence()
    report = compare_report(evidence, scenario.game.reports, scenario.facts())
    changed = evidence["changes"][evidence["headline"][0]]["with"]
    report.commands["The same game after it"] = command_line(
        "replay", run.path.as_posix(), 1, scenario=changed
    )
    return report
