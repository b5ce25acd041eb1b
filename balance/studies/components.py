"""`components`: which cards and tiles are worth more or less than they cost?"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from balance.base.options import Count, Names, names
from balance.experiments.robustness import OWN, check_batches
from balance.experiments.sensitivity import Probe
from balance.games.spec import Part
from balance.runs.request import Request
from balance.runs.result import Result
from balance.runs.run import Run
from balance.scenarios.batch import Batch, Played
from balance.store.folder import RunFolder
from balance_reports import measure
from balance_sim.errors import InputError, require, unknown
from balance_sim.packs.model import Piece
from balance_sim.tables import word
from balance_strategies.roster import LEARNED

if TYPE_CHECKING:
    from balance_reports.document.report import Report
    from balance_reports.measure.components import ComponentsEvidence
    from balance_reports.measure.trials import PieceTrials

_GAMES = 280_000
_FRESH_PART, _CHECK_PART, _PRICE_PART = 7, 35, 35  # of the games
_SECOND_OPINION_PART = 14
_PRICE_STEPS = (-8, -5, -3, -1, 0, 2, 5, 9, 14)  # from the price as it is


@dataclass(frozen=True)
class _Design:
    """The batches of the study. Which pieces the later ones try is settled by the main games."""

    pieces: Mapping[str, tuple[str, Piece]]  # by id: the table, and a row
    main: Batch
    fresh: Batch
    checks: Mapping[str, Batch]  # by lineup
    second_opinion: Sequence[Batch]  # one, or none where there is no other player to ask
    sweeps: Mapping[str, Mapping[int, Batch]]  # by id, then by price

    @property
    def swept(self) -> list[Batch]:
        return [batch for sweep in self.sweeps.values() for batch in sweep.values()]


def components(
    request: Request,
    *,
    price: Names = (),
    games: Count | None = None,
    precision: float | None = None,
    keep_rows: bool = False,
) -> Result:
    """One trial a game, of a random offer. For each piece in `price`, also its break-even price."""
    scenario = request.setup.scenario()
    scenario.game.require(Part.PIECES, "components")
    pieces = {row.id: (table, row) for table, row in scenario.game.rules.pieces_in(scenario.pack)}
    require(bool(pieces), "The pack has nothing to buy.")
    run = Run(request, scenario.game, keep_rows=keep_rows, precision=precision)
    usual = scenario.usual_games(_GAMES)
    count = run.games(games, usual)
    size = min(count, usual) if precision else count
    main = Batch("trials", scenario, run.seed, count, on_trial=tuple(pieces))
    ids = {word(row.label): name for name, (_, row) in pieces.items()} | {name: name for name in pieces}
    priced = [ids.get(word(name), name) for each in names(price) for name in names(each)]
    checks = check_batches(
        {"best": scenario}, run.fresh_seed("checks"), max(2, size // _CHECK_PART), main.on_trial
    )
    design = _Design(
        pieces,
        main,
        fresh=replace(
            main, name="standouts", seed=run.fresh_seed("standouts"), games=max(2, size // _FRESH_PART)
        ),
        checks={lineup: each["best"] for lineup, each in checks.items()},
        second_opinion=_second_opinion(main, run.fresh_seed("second opinion"), size),
        sweeps={name: _prices(main, pieces, name, max(2, size // _PRICE_PART)) for name in priced},
    )
    plan = run.plan(
        f"{scenario.headline()}: {len(pieces)} pieces, each game played on two or three times",
        [main, design.fresh, *design.checks.values(), *design.second_opinion, *design.swept],
        f"That is about {count // len(pieces):,} trials of an average piece",
    )
    if run.dry_run:
        return plan
    with run.recording(scenario.slug(), {**request.setup.flags(), "price": priced, "games": count}):
        return run.finish(present, _play(run, design))


def _second_opinion(main: Batch, seed: int, games: int) -> list[Batch]:
    scenario = main.scenario
    if not scenario.game.roster.has(LEARNED) or all(seat.network for seat in scenario.seats):
        return []
    table, games = scenario.played_by(LEARNED), max(2, games // _SECOND_OPINION_PART)
    return [replace(main, name=f"seldom-taken@{LEARNED}", scenario=table, seed=seed, games=games)]


def _prices(main: Batch, pieces: Mapping[str, tuple[str, Piece]], name: str, games: int) -> dict[int, Batch]:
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


def _trials(played: Played, batch: Batch, early: int = 1) -> dict[str, PieceTrials]:
    return measure.trials.reduce_trials(played[batch], batch.on_trial, early)


def _play(run: Run, design: _Design) -> ComponentsEvidence:
    main = design.main
    played = run.play([main], lambda rows: measure.components.median_width(_trials(rows, main)))
    early = measure.trials.last_early_round(played[main])
    found = _trials(played, main, early)
    again = _try_again(run, design, [*measure.components.standouts(found), *design.sweeps], early)
    best = measure.components.ranked(again)[0]
    checks = {lineup: replace(batch, on_trial=(best,)) for lineup, batch in design.checks.items()}
    seldom = measure.components.seldom_taken(found)
    second = [replace(batch, on_trial=seldom) for batch in design.second_opinion if seldom]
    played = run.play([*checks.values(), *second, *design.swept])
    name = design.pieces[best][1].label
    probe = Probe(
        [checks[OWN]],
        lambda rows: measure.components.headline_figures(name, _trials(rows, checks[OWN])[best]),
    )
    run.test_sensitivity(probe, played)
    prices = []
    for piece, sweep in design.sweeps.items():
        _, row = design.pieces[piece]
        effects = {cost: _trials(played, batch)[piece].margin for cost, batch in sweep.items()}
        now = getattr(row, row.price_column)
        prices.append(
            measure.components.PriceSweep(id=piece, column=row.price_column, now=now, effects=effects)
        )
    return measure.components.ComponentsEvidence(
        pieces=found,
        kinds={piece: run.game.kind_in(table) for piece, (table, _) in design.pieces.items()},
        early=early,
        fresh=again,
        headline=best,
        checks={
            lineup: _trials(played, batch)[best].margin.mean("change") for lineup, batch in checks.items()
        },
        prices=prices,
        second_opinion=_trials(played, second[0], early) if second else {},
    )


def _try_again(run: Run, design: _Design, pieces: Sequence[str], early: int) -> dict[str, PieceTrials]:
    """Each has a batch, or a piece that is snapped up would be crowded out by those that linger on offer."""
    games = max(2, design.fresh.games // len(set(pieces)))
    alone = {
        name: replace(design.fresh, name=f"again-{name}", games=games, on_trial=(name,)) for name in pieces
    }
    played = run.play(list(alone.values()))
    return {name: _trials(played, batch, early)[name] for name, batch in alone.items()}


def present(folder: RunFolder) -> Report:
    from balance_reports.studies.components.report import components_report

    scenario, evidence = folder.scenario(), folder.evidence(measure.components.ComponentsEvidence)
    return components_report(evidence, scenario.game.report, scenario.info())
