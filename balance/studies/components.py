"""`components`: which cards and tiles are worth more or less than they cost?"""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from balance.base.inputs import resumable
from balance.base.options import DEFAULT_GAME, Changes, Count, Names, names
from balance.experiments.robustness import OWN, check_batches
from balance.experiments.sensitivity import Probe
from balance.runs.result import Result
from balance.runs.run import Run, RunOptions
from balance.scenarios.batch import Batch
from balance.scenarios.scenario import Table
from balance.store.folder import RunFolder
from balance_sim.errors import InputError, require, unknown
from balance_sim.tables import word

if TYPE_CHECKING:
    from balance_reports.document.report import Report, Row
    from balance_reports.measure.rows import Rows

_GAMES = 280_000
_FRESH_PART, _CHECK_PART, _PRICE_PART = 7, 35, 35  # of the games
_PRICE_STEPS = (-8, -5, -3, -1, 0, 2, 5, 9, 14)  # dollars from the price as it is


@resumable
def components(
    *,
    game: str = DEFAULT_GAME,
    players: int = 3,
    objectives: str | None = None,
    twists: Names | None = None,
    hand: int | None = None,
    strategy: Names = "balanced",
    pack: str | Path | None = None,
    set: Changes = (),
    plain_python: bool = False,
    price: Names = (),
    games: Count | None = None,
    precision: float | None = None,
    keep_rows: bool = False,
    **options: Unpack[RunOptions],
) -> Result:
    """One trial a game, of a random offer. For each piece in `price`, also its break-even price."""
    table = Table(
        game,
        players,
        strategy,
        pack,
        set,
        {"objectives": objectives, "twists": twists, "hand": hand},
        plain_python,
    )
    scenario = table.scenario()
    pieces = {row.id: (kind, row) for kind, row in scenario.game.rules.pieces(scenario.pack)}
    require(bool(pieces), "The pack has nothing to buy.")
    run = Run("components", scenario.game.rules.name, options, keep_rows=keep_rows, precision=precision)
    usual = scenario.usual_games(_GAMES)
    count = run.games(games, usual)
    size = min(count, usual) if precision else count
    main = Batch("trials", scenario, run.seed, count, on_trial=tuple(pieces))
    ids = {word(row.label): name for name, (_, row) in pieces.items()} | {name: name for name in pieces}
    priced = [ids.get(word(name), name) for each in names(price) for name in names(each)]
    sweeps = {name: _prices(main, pieces, name, max(2, size // _PRICE_PART)) for name in priced}
    fresh = replace(
        main, name="standouts", seed=run.fresh_seed("standouts"), games=max(2, size // _FRESH_PART)
    )
    checks = {
        name: replace(each["best"], on_trial=main.on_trial)
        for name, each in check_batches(run, {"best": scenario}, max(2, size // _CHECK_PART)).items()
    }
    swept = [batch for sweep in sweeps.values() for batch in sweep.values()]
    plan = run.plan(
        f"{scenario.headline()}: {len(pieces)} pieces, each game played on two or three times",
        [main, fresh, *checks.values(), *swept],
        f"That is about {count // len(pieces):,} trials of an average piece",
    )
    if run.dry_run:
        return plan
    with run.recording(scenario.slug(), {**table.flags(), "price": priced, "games": count}):
        from balance_reports.measure.trials import last_early_round, reduce_trials
        from balance_reports.studies.components import ranked, standouts

        def effects(played: Mapping[Batch, "Rows"], batch: Batch) -> dict[str, "Row"]:
            return reduce_trials(played[batch], batch.on_trial, early)

        early = 1
        played = run.play([main], lambda played: _widest(effects(played, main)))
        early = last_early_round(played[main])
        found = effects(played, main)
        # A batch each, or a piece that is snapped up would be crowded out by those that linger on offer.
        chosen = dict.fromkeys([*standouts(found), *priced])
        each_games = max(2, fresh.games // len(chosen))
        alone = {
            name: replace(fresh, name=f"again-{name}", games=each_games, on_trial=(name,)) for name in chosen
        }
        played = run.play(list(alone.values()))
        again = {name: effects(played, batch)[name] for name, batch in alone.items()}
        first = ranked(again)[0]
        checks = {name: replace(each, on_trial=(first,)) for name, each in checks.items()}
        played = run.play([*checks.values(), *swept])
        label = f"The effect of {pieces[first][1].label}"

        def best(rows: Mapping[Batch, "Rows"], batch: Batch = checks[OWN]) -> dict[str, Any]:
            return {label: effects(rows, batch)[first]["margin"].mean("change")}

        run.doubt(Probe([checks[OWN]], best, (0.0,)), played)
        prices = [
            {
                "id": name,
                "column": pieces[name][1].price_column,
                "now": getattr(pieces[name][1], pieces[name][1].price_column),
                "effects": [[cost, effects(played, batch)[name]["margin"]] for cost, batch in sweep.items()],
            }
            for name, sweep in sweeps.items()
        ]
        return run.finish(
            {
                "pieces": found,
                "kinds": {name: scenario.game.kind_in(place) for name, (place, _) in pieces.items()},
                "early": early,
                "fresh": again,
                "headline": first,
                "checks": {name: best(played, batch)[label] for name, batch in checks.items()},
                "prices": prices,
            }
        )


def _widest(found: dict[str, "Row"]) -> float:
    """Of the effect on the margin, for the middling piece: a rare one would hold up the rest."""
    widths = sorted(row["margin"].mean().half_width for row in found.values())
    return float(widths[len(widths) // 2])


def _prices(main: Batch, pieces: dict[str, tuple[str, Any]], name: str, games: int) -> dict[int, Batch]:
    if name not in pieces:
        raise unknown("piece to price", name, pieces)
    table, row = pieces[name]
    require(
        bool(row.price_column),
        f"{name} costs no money, so it has no price to vary. Try compare --with {table}.{name}.…",
    )
    batches = {}
    for cost in (getattr(row, row.price_column) + step for step in _PRICE_STEPS):
        try:
            changed = main.scenario.but(changes=[f"{table}.{name}.{row.price_column}={cost}"])
        except InputError:  # below the least that the column allows
            continue
        batches[cost] = replace(
            main, name=f"{name}-at-{cost}", scenario=changed, games=games, on_trial=(name,)
        )
    return batches


def present(run: RunFolder) -> "Report":
    from balance_reports.studies.components import components_report

    scenario = run.scenario()
    return components_report(run.evidence(), scenario.game.reports, scenario.facts())
