"""What does each plot twist, and each pair, do to the game?"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Annotated, ClassVar

from balance.base.flags import Flag
from balance.base.options import (
    Goals,
    Margin,
    StudyOptions,
    Switch,
    checked,
    is_listed,
)
from balance.base.values import DEFAULT_MARGIN, Names, margin_share, names, round_down
from balance.runs.request import Request
from balance.runs.result import Result
from balance.runs.run import Run
from balance.runs.sensitivity import HeadlineProbe
from balance.runs.store.folder import RunFolder
from balance.scenarios.batch import GAMES_AND_SEATS, Batch
from balance.scenarios.goals import parse_goals
from balance.scenarios.reduction import Reduction, for_each
from balance.scenarios.scenario import Scenario
from balance.studies.shared.readings import Readings
from balance.studies.shared.robustness import OWN, expert_batches
from balance_reports.dinosaur_island.twists.evidence import (
    SHOWN,
    Advice,
    Combination,
    Pick,
    TwistsEvidence,
    headline_figures,
    largest_effect,
    look_at,
    pooled_seats,
    ranked_combinations,
    screen,
    standout_combinations,
    widest_effect,
    win_products,
)
from balance_reports.dinosaur_island.twists.pooling import Pooled
from balance_reports.dinosaur_island.twists.report import twists_report
from balance_reports.evidence.figures import headline_changes
from balance_reports.evidence.goals import Goal, totals_of
from balance_reports.page.report import Report
from balance_sim.core.errors import require
from balance_strategies.roster import EXPERT, MIXED, NOVICE

_SCREENING_GAMES, _DEEP_GAMES = 600_000, 500_000  # These totals are shared among all the combinations.
_MAX_GAMES = 100_000  # One combination plays at most this many games.
_STANDOUTS = 6
_PICKS = 4  # The plan allows for this many picks that are not also standouts.
_ROUNDS_LEEWAY = 0.5  # The default goal keeps the rounds within this much of a game with no twist.
_FRESH, _MIXED = 2.5, 1.5  # The fresh and the mixed batches play these multiples of a screened one's games.
_ROUNDS_CHANGE_DEVIATION = 1.1  # The plan assumes this standard deviation of the change in a game's rounds.


@dataclass(frozen=True)
class _Design:
    base: Scenario  # The base scenario has no twist.
    screened: Mapping[Combination, Batch]
    singles: Sequence[Combination]
    # These combinations of several twists are played again. None stands for the standouts.
    asked: Sequence[Combination] | None
    fresh_games: int
    mixed_games: int
    goals: Sequence[Goal]  # These are the goals that the user gave.
    margin: float

    def readings(self, batches: Mapping[Combination, Batch]) -> Readings[Combination]:
        return Readings(batches, [goal.name for goal in self.goals])


def _combinations(given: str | Sequence[Names], flag: str) -> list[str]:
    return [",".join(names(ids)) for ids in ([given] if isinstance(given, str) else given)]


class Options(StudyOptions):
    example: ClassVar = {"twists": "paid_dice,free_bonus"}

    twists: Annotated[
        list[str],
        checked("ids, or a list of combinations", is_listed, _combinations),
        Flag(
            "IDS",
            "A combination to study in depth, as ids separated by commas. May be repeated.",
            repeats=True,
        ),
    ] = []
    published_only: Annotated[Switch, Flag("", "Leave the stand-in twists out.")] = False
    goal: Goals = []
    margin: Margin = DEFAULT_MARGIN


def twists(request: Request[Options]) -> Result:
    """Screen every twist and pair, and look again at those that stand out; or only `twists`, in depth."""
    scenario, options = request.setup.scenario(), request.options
    scenario.require_rivals("twists", "compare --with twists=ID shows what one does to the score")
    base, asked, margin = scenario.replace(twists="none"), options.twists, margin_share(options.margin)
    chosen = _chosen(base, asked, options.published_only)
    singles = [(twist,) for twist in dict.fromkeys(name for combination in chosen for name in combination)]
    every = list(dict.fromkeys([(), *singles, *chosen]))
    run = Run(request, base.game)
    default_games = base.default_games(
        round_down(min(_MAX_GAMES, (_DEEP_GAMES if asked else _SCREENING_GAMES) / len(every)))
    )
    count = run.games(default_games)
    size = min(count, default_games) if options.precision else count
    design = _Design(
        base,
        _batches(base, every, run.seed, count, ""),
        singles,
        asked=[ids for ids in chosen if len(ids) > 1] if asked else None,
        fresh_games=size // 2 if asked else int(size * _FRESH),
        mixed_games=size // 2 if asked else int(size * _MIXED),
        goals=parse_goals(options.goal, base, margin),
        margin=margin,
    )
    closer = every if asked else every[: 1 + len(singles) + _STANDOUTS]
    later = [design.fresh_games, design.mixed_games] * len(closer) + [design.mixed_games] * 2
    later += [] if asked else [design.fresh_games] * _PICKS
    experts = [*expert_batches(_batches(base, every[:2], 0, design.mixed_games, "")).values()] * 2
    extra = design.readings(design.screened).extra
    plan = run.plan(
        f"Dinosaur Island, {base.players} players, {base.setup.options['objectives']} objectives: twists, "
        f"{len(singles)} alone and {len(every) - 1 - len(singles)} in combination",
        [
            *design.screened.values(),
            *(replace(design.screened[()], games=games) for games in later),
            *experts,
            *extra,
        ],
        f"That shows a change of about ±{2 * _ROUNDS_CHANGE_DEVIATION / count**0.5:.2g} rounds",
    )
    if options.dry_run:
        return plan
    with run.recording(base, games=count):
        return run.finish(*_play(run, design))


def _play(run: Run, design: _Design) -> tuple[TwistsEvidence, HeadlineProbe]:
    base, first = design.base, dict(design.screened)
    totals, effects, products = (
        for_each(totals_of, first),
        Reduction(screen, first),
        Reduction(win_products, first),
    )
    played = run.play([*totals.values(), effects, products], lambda played: widest_effect(played[effects]))
    no_twist, screened = {name: played[totals[()]].figures[name] for name in SHOWN}, played[effects]
    standouts = (
        standout_combinations(screened, no_twist, _STANDOUTS) if design.asked is None else design.asked
    )
    closer, seed = [(), *design.singles, *standouts], run.fresh_seed("standouts")
    combination, figure = largest_effect(screened, no_twist, closer)
    fresh = _batches(base, closer, seed, design.fresh_games, "@fresh")
    mixed = _batches(base.played_by(MIXED), closer, seed, design.mixed_games, "@mixed")
    novice = _batches(base.played_by(NOVICE), [(), combination], seed, design.mixed_games, "@novice")
    lineups = {OWN: fresh, MIXED: mixed, NOVICE: novice, EXPERT: expert_batches(novice)}
    styles = list(base.game.roster.styles)
    looks = {
        lineup: Reduction(look_at, batches, styles if batches[()].scenario.is_mixed else [])
        for lineup, batches in lineups.items()
        if batches
    }
    fresh_totals, headline = (
        for_each(totals_of, fresh),
        Reduction(headline_changes, fresh[combination], fresh[()]),
    )
    played = run.play([*looks.values(), *fresh_totals.values(), headline])
    advice = _advice(
        run, design, no_twist["rounds"].average, pooled_seats(played.of(totals), played[products]), fresh
    )
    probe = HeadlineProbe([headline], lambda played: headline_figures(played[headline], combination, figure))
    changes = {
        lineup: next(look.change[figure] for look in played[reduction] if look.ids == combination)
        for lineup, reduction in looks.items()
    }
    evidence = TwistsEvidence(
        no_twist=no_twist,
        usual_seats=played[fresh_totals[()]].wins,
        screened=screened,
        closer=[
            own.model_copy(update={"styles": by_lot.styles})
            for own, by_lot in zip(played[looks[OWN]], played[looks[MIXED]], strict=True)
        ],
        headline_ids=combination,
        headline_figure=figure,
        checks={
            lineup: SHOWN[figure].change(changes[lineup])
            for lineup in (OWN, NOVICE, MIXED, EXPERT)
            if lineup in looks
        },
        advice=advice,
    )
    return evidence, probe


def _advice(
    run: Run,
    design: _Design,
    rounds: float,
    seats: Mapping[Combination, Pooled],
    fresh: Mapping[Combination, Batch],
) -> Advice:
    """Rank the combinations, and play the best and the worst again on fresh seeds.

    `rounds` is the length with no twist. A pick that is not in `fresh` is played on the same seeds as those
    that are.
    """
    length = f"rounds={rounds - _ROUNDS_LEEWAY:.1f}..{rounds + _ROUNDS_LEEWAY:.1f}"
    goals = design.goals or parse_goals(["seats", length, "comeback=high"], design.base, design.margin)
    readings = design.readings(design.screened).play(run)
    advice = ranked_combinations(seats, readings, goals, is_default=not design.goals)
    best, worst = advice.picks()
    picked = _batches(design.base, [(), *best, *worst], fresh[()].seed, design.fresh_games, "@fresh")
    picked = {ids: fresh.get(ids, batch) for ids, batch in picked.items()}
    again = design.readings(picked).play(run)
    firsts = expert_batches({ids: picked[ids] for ids in [(), *best[:1], *worst[:1]]}, "-picks")
    strong = design.readings(firsts).play(run)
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
    found = [base.replace(twists=ids).setup.options["twists"] for ids in asked]
    require(
        all(isinstance(ids, list) and ids for ids in found),
        "Here --twists takes ids; the game with none is always played.",
    )
    for name in (name for ids in found for name in ids):
        require(name in cards, f"{name} is a stand-in, which --published-only leaves out.")
    return [tuple(ids) for ids in found]


def _batches(
    base: Scenario, every: Iterable[Combination], seed: int, games: int, suffix: str
) -> dict[Combination, Batch]:
    return {
        ids: Batch(
            (",".join(ids) or "none") + suffix,
            base.replace(twists=list(ids)),
            seed,
            max(2, games),
            GAMES_AND_SEATS,
        )
        for ids in every
    }


def present(folder: RunFolder, options: Options) -> Report:
    evidence = folder.evidence(TwistsEvidence)
    return twists_report(evidence, folder.info, margin_share(options.margin), in_depth=bool(options.twists))
