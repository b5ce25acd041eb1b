"""What does each plot twist, and each pair, do to the game?"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import TYPE_CHECKING, Annotated, ClassVar

from balance.base.flags import Flag
from balance.base.options import (
    Goals,
    Margin,
    StudyOptions,
    Switch,
    checked,
    is_listed,
)
from balance.base.values import USUAL_MARGIN, Names, margin_share, names, round_down
from balance.runs.engine.jobs import Reduction
from balance.runs.request import Request
from balance.runs.result import Result
from balance.runs.run import Run
from balance.runs.sensitivity import Probe
from balance.runs.store.folder import RunFolder
from balance.scenarios.batch import Batch, rows_of
from balance.scenarios.goals import parse_goals
from balance.scenarios.scenario import Scenario
from balance.studies.shared.readings import Readings
from balance.studies.shared.reductions import totals_reduction
from balance.studies.shared.robustness import OWN, expert_batches
from balance_reports.dinosaur_island.twists.evidence import (
    Advice,
    Combination,
    Look,
    Pick,
    Played,
    Screening,
    TwistsEvidence,
    headline_figures,
    largest_effect,
    look_at,
    pooled_seats,
    ranked_combinations,
    screen,
    standout_combinations,
    widest_effect,
)
from balance_reports.evidence.goals import Goal, Reading, Totals
from balance_sim.core.errors import require
from balance_strategies.roster import EXPERT, MIXED, NOVICE

if TYPE_CHECKING:
    from balance_reports.page.report import Report


# The sums that `twists` wants of its games.


def screening_reduction() -> Reduction[Combination, Screening]:
    return Reduction(_screening, Screening)


def _screening(rows: Played, scenarios: Mapping[Combination, Scenario]) -> Screening:
    return screen(rows, scenarios[()].info())


def look_reduction() -> Reduction[Combination, Look]:
    return Reduction(_look, Look)


def _look(rows: Played, scenarios: Mapping[Combination, Scenario]) -> Look:
    usual = scenarios[()]
    return look_at(rows, usual.game.roster.styles if usual.is_mixed else (), usual.players)


_SCREENING_GAMES, _DEEP_GAMES = 600_000, 500_000  # in all
_MAX_GAMES = 100_000  # for one combination
_STANDOUTS = 6
_PICKS = 4  # about, that are recommended or avoided and are no standouts
_ROUNDS_LEEWAY = 0.5  # from the game with no twist, in the default goal
_FRESH, _MIXED = 2.5, 1.5  # the games that those get, against a screened one's
_ROUNDS_CHANGE_DEVIATION = 1.1  # roughly, for the plan


@dataclass(frozen=True)
class _Design:
    base: Scenario  # with no twist
    screened: Mapping[Combination, Batch]
    singles: Sequence[Combination]
    asked: Sequence[Combination] | None  # the larger combinations to play again; None for the standouts
    fresh_games: int
    mixed_games: int
    goals: Sequence[Goal]  # the user's
    margin: float

    def batches(
        self, scenario: Scenario, every: Iterable[Combination], seed: int, games: int, suffix: str
    ) -> dict[Combination, Batch]:
        return _batches(scenario, every, seed, games, suffix, self.screened[()].tables)

    def readings(self, batches: Mapping[Combination, Batch]) -> Readings[Combination]:
        return Readings(batches, [goal.name for goal in self.goals])


def _combinations(given: str | Sequence[Names], flag: str) -> list[str]:
    return [",".join(names(ids)) for ids in ([given] if isinstance(given, str) else given)]


class Options(StudyOptions):
    example: ClassVar = {"twists": "paid_dice,free_bonus"}

    twists: Annotated[
        list[str],
        checked("ids, or a list of combinations", is_listed, _combinations),
        Flag("IDS", "A combination to study in depth, with commas. May be repeated.", repeats=True),
    ] = []
    published_only: Annotated[Switch, Flag("", "Leave the stand-in twists out.")] = False
    goal: Goals = []
    margin: Margin = USUAL_MARGIN


def twists(request: Request[Options]) -> Result:
    """Screen every twist and pair, and look again at those that stand out; or only `twists`, in depth."""
    scenario, options = request.setup.scenario(), request.options
    scenario.require_rivals("twists", "compare --with twists=ID shows what one does to the score")
    base, asked, margin = scenario.replace(twists="none"), options.twists, margin_share(options.margin)
    chosen = _chosen(base, asked, options.published_only)
    singles = [(each,) for each in dict.fromkeys(name for combination in chosen for name in combination)]
    every = list(dict.fromkeys([(), *singles, *chosen]))
    run = Run(request, base.game)
    usual = base.usual_games(
        round_down(min(_MAX_GAMES, (_DEEP_GAMES if asked else _SCREENING_GAMES) / len(every)))
    )
    count = run.games(usual)
    size = min(count, usual) if options.precision else count
    design = _Design(
        base,
        _batches(base, every, run.seed, count, "", run.tables_for(base, count * len(every))),
        singles,
        asked=[each for each in chosen if len(each) > 1] if asked else None,
        fresh_games=size // 2 if asked else int(size * _FRESH),
        mixed_games=size // 2 if asked else int(size * _MIXED),
        goals=parse_goals(options.goal, base, margin),
        margin=margin,
    )
    closer = every if asked else every[: 1 + len(singles) + _STANDOUTS]
    later = [design.fresh_games, design.mixed_games] * len(closer) + [design.mixed_games] * 2
    later += [] if asked else [design.fresh_games] * _PICKS
    experts = [*expert_batches(design.batches(base, every[:2], 0, design.mixed_games, "")).values()] * 2
    extra = design.readings(design.screened).extra
    plan = run.plan(
        f"Dinosaur Island, {base.players} players, {base.setup.options['objectives']} objectives: twists, "
        f"{len(singles)} alone and {len(every) - 1 - len(singles)} in combination",
        [
            *design.screened.values(),
            *(replace(design.screened[()], games=each) for each in later),
            *experts,
            *extra,
        ],
        f"That shows a change of about ±{2 * _ROUNDS_CHANGE_DEVIATION / count**0.5:.2g} rounds",
    )
    if options.dry_run:
        return plan
    with run.recording(base, games=count):
        return run.finish(*_play(run, design))


def _play(run: Run, design: _Design) -> tuple[TwistsEvidence, Probe]:
    base, first = design.base, design.screened
    found = run.reduce(first, screening_reduction(), lambda rows: widest_effect(rows_of(first, rows)))
    usual, screened = found.usual, found.screened
    standouts = standout_combinations(screened, usual, _STANDOUTS) if design.asked is None else design.asked
    closer, seed = [(), *design.singles, *standouts], run.fresh_seed("standouts")
    combination, figure = largest_effect(screened, usual, closer)
    fresh = design.batches(base, closer, seed, design.fresh_games, "@fresh")
    mixed = design.batches(base.played_by(MIXED), closer, seed, design.mixed_games, "@mixed")
    novice = design.batches(base.played_by(NOVICE), [(), combination], seed, design.mixed_games, "@novice")
    lineups = {OWN: fresh, MIXED: mixed, NOVICE: novice, EXPERT: expert_batches(novice)}
    looks = {lineup: run.reduce(batches, look_reduction()) for lineup, batches in lineups.items() if batches}
    advice = _advice(run, design, found, fresh, looks[OWN])
    pair = {each: fresh[each] for each in ((), combination)}
    probe = Probe(list(pair.values()), lambda rows: headline_figures(rows_of(pair, rows), figure))
    evidence = TwistsEvidence(
        no_twist=usual,
        usual_seats=looks[OWN].totals[0].wins,
        screened=screened,
        closer=[
            own.model_copy(update={"styles": by_lot.styles})
            for own, by_lot in zip(looks[OWN].closer, looks[MIXED].closer, strict=True)
        ],
        headline_ids=combination,
        headline_figure=figure,
        checks={
            lineup: looks[lineup].change(combination, figure)
            for lineup in (OWN, NOVICE, MIXED, EXPERT)
            if lineup in looks
        },
        advice=advice,
    )
    return evidence, probe


def _readings(
    run: Run, design: _Design, batches: Mapping[Combination, Batch], known: Mapping[Combination, Totals]
) -> dict[Combination, Reading]:
    """It plays those whose totals are not yet known, and whatever else the goals need."""
    new, readings = (
        {ids: batch for ids, batch in batches.items() if ids not in known},
        design.readings(batches),
    )
    found = dict(zip(new, run.reduce(new, totals_reduction()), strict=True)) if new else {}
    return readings.of(run.play(readings.extra), {**known, **found})


def _advice(
    run: Run, design: _Design, found: Screening, fresh: Mapping[Combination, Batch], own: Look
) -> Advice:
    """A pick that is not in `fresh` is played on the same seeds."""
    rounds = found.usual["rounds"].average
    length = f"rounds={rounds - _ROUNDS_LEEWAY:.1f}..{rounds + _ROUNDS_LEEWAY:.1f}"
    goals = design.goals or parse_goals(["seats", length, "comeback=high"], design.base, design.margin)
    screened = dict(zip(design.screened, found.totals, strict=True))
    seats, readings = (
        pooled_seats(screened, found.win_products),
        _readings(run, design, design.screened, screened),
    )
    advice = ranked_combinations(seats, readings, goals, is_default=not design.goals)
    best, worst = advice.picks()
    picked = design.batches(design.base, [(), *best, *worst], fresh[()].seed, design.fresh_games, "@fresh")
    again = _readings(run, design, picked, dict(zip(fresh, own.totals, strict=True)))
    firsts = expert_batches({ids: picked[ids] for ids in [(), *best[:1], *worst[:1]]}, "-picks")
    strong = _readings(run, design, firsts, {})
    picks = {
        ids: Pick(
            ids=ids,
            fresh=again[ids],
            experts=strong.get(ids),
        )
        for ids in [*best, *worst]
    }
    return advice.model_copy(
        update={
            "fresh_usual": again[()],
            "expert_usual": strong.get(()),
            "recommended": [picks[ids] for ids in best],
            "avoid": [picks[ids] for ids in worst],
        }
    )


def _chosen(base: Scenario, asked: Sequence[str], published_only: bool) -> list[Combination]:
    cards = {
        row.id: row for row in base.pack.deck("twists") if not (published_only and row.source == "estimated")
    }
    if not asked:
        require(bool(cards), "The pack has no plot twist to study.")
        pairs = (pair for pair in combinations(cards, 2) if not cards[pair[0]].conflicts_with(cards[pair[1]]))
        return [*((name,) for name in cards), *pairs]
    found = [base.replace(twists=each).setup.options["twists"] for each in asked]
    require(
        all(isinstance(each, list) and each for each in found),
        "Here --twists takes ids; the game with none is always played.",
    )
    for name in (name for each in found for name in each):
        require(name in cards, f"{name} is a stand-in, which --published-only leaves out.")
    return [tuple(each) for each in found]


def _batches(
    base: Scenario, every: Iterable[Combination], seed: int, games: int, suffix: str, tables: tuple[str, ...]
) -> dict[Combination, Batch]:
    return {
        each: Batch(
            (",".join(each) or "none") + suffix,
            base.replace(twists=list(each)),
            seed,
            max(2, games),
            tables,
        )
        for each in every
    }


def present(folder: RunFolder, options: Options) -> Report:
    from balance_reports.dinosaur_island.twists.report import twists_report

    evidence = folder.evidence(TwistsEvidence)
    return twists_report(evidence, folder.info, margin_share(options.margin), in_depth=bool(options.twists))
