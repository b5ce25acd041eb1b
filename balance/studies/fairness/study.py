"""Are the seats level, and what would level them?"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, product
from typing import Annotated, Any, ClassVar

from balance.base.flags import Flag, flag_name
from balance.base.options import (
    Margin,
    NameList,
    StudyOptions,
    Switch,
)
from balance.base.values import DEFAULT_MARGIN, margin_share, share_reach
from balance.runs.commands import next_command
from balance.runs.publish import game_report
from balance.runs.request import Request
from balance.runs.result import Result
from balance.runs.run import Run
from balance.runs.sensitivity import HeadlineProbe
from balance.runs.store.folder import RunFolder
from balance.scenarios.batch import GAMES_AND_SEATS, Batch
from balance.scenarios.game_spec import Amounts, Handicap, Part
from balance.scenarios.reduction import Played, Reduction, for_each
from balance.scenarios.scenario import Scenario
from balance.studies.fairness.search import (
    AMOUNT_REFINEMENTS,
    FixSearch,
    chosen_levers,
    groups_of,
    skill_tables,
)
from balance.studies.shared.robustness import OWN, LineupBatches, check_batches, flat
from balance_reports.evidence.figures import furthest_of, seat_gaps, side_figures, widest_seat
from balance_reports.evidence.goals import totals_of
from balance_reports.page.report import Report
from balance_reports.stats.estimates import Sample
from balance_reports.stats.verdicts import seat_verdicts
from balance_reports.studies.fairness.evidence import (
    FairnessEvidence,
    HandicapInfo,
    SetupEvidence,
    Tried,
    Worth,
    gift_effect,
    levelled_wins,
    score_sources,
    seat_scores,
)
from balance_reports.studies.fairness.model import Fix
from balance_reports.studies.fairness.report import fairness_report
from balance_reports.studies.simulate.evidence import headline_figures
from balance_sim.core.errors import require

_GAMES = 100_000
_FINALISTS = 3  # With one handicap, about this many fixes are confirmed, counting the rule as it is.


@dataclass(frozen=True)
class _Effort:
    """The games of each stage, as fractions of the verdict's."""

    first_try: float
    refinement: float
    worth: float
    confirmation: float
    check: float = 0.2


_ONE_SETUP, _EVERY_SETUP = _Effort(0.1, 0.25, 0.5, 1.0), _Effort(0.015, 0.03, 0.05, 1.0)


@dataclass(eq=False)
class _Setup:
    """One set-up with the study's own players. Extras are what each seat gets over seat 1's amount."""

    scenario: Scenario
    handicap: Handicap  # This is the game's default handicap.
    variant: tuple[str, ...]  # This has a word for each of the options that `--all` runs through.
    tried: dict[Amounts, list[Sample]] = field(default_factory=dict)  # This has each seat's wins, by extras.

    @property
    def name(self) -> str:
        return "-".join([f"{self.scenario.players}p", *self.variant])

    @property
    def present_extras(self) -> Amounts:
        return self.handicap.present_extras(self.scenario.setup)

    def amounts_with(self, extras: Amounts) -> Amounts:
        return self.handicap.amounts_with(self.scenario.setup, extras)

    def batch(self, extras: Amounts, seed: int, games: float, purpose: str, *, adapts: bool = False) -> Batch:
        """With `adapts`, the players are adapted to the extras, if those are a change."""
        amounts, scenario = self.amounts_with(extras), self.scenario
        if extras != self.present_extras:
            scenario = scenario.replace(changes=[self.handicap.change(amounts)])
            scenario = scenario.adapted() if adapts else scenario
        name = "-".join([self.name, purpose, *map(str, amounts)])
        return Batch(name, scenario, seed, max(2, int(games)), GAMES_AND_SEATS)


class _Pricing:
    """What the handicap is worth: a set-up with equal amounts, and with more for the last seat."""

    def __init__(self, setup: _Setup, verdict: Batch, games: float) -> None:
        *others, last = setup.present_extras
        self._equal, richer = (0,) * setup.scenario.players, (*others, last + setup.handicap.gift)
        batches = {
            self._equal: setup.batch(self._equal, verdict.seed, games, "equal"),
            richer: setup.batch(richer, verdict.seed, games, "gift"),
        }
        self.wins, self._gift = (
            for_each(levelled_wins, batches),
            Reduction(gift_effect, batches[richer], verdict),
        )
        self.reductions: list[Reduction[Any]] = [*self.wins.values(), self._gift]

    def worth(self, setup: _Setup, played: Played) -> Worth:
        return Worth(equal=setup.tried[self._equal], gift=played[self._gift])


class Options(StudyOptions):
    example: ClassVar = {"players": 4, "objectives": "short"}

    all: Annotated[
        Switch, Flag("", "Cover every player count, and the main values of the game's options.")
    ] = False
    lever: Annotated[
        NameList,
        Flag(
            "NAMES", "What may change, separated by commas: money,order. Default: every lever.", repeats=True
        ),
    ] = []
    margin: Margin = DEFAULT_MARGIN


def fairness(request: Request[Options]) -> Result:
    """Judge the seats and search for a fix.

    `games` is for each verdict, and the search plays fractions of that. `all` covers every set-up.
    """
    scenario, options = request.setup.scenario(), request.options
    game = scenario.game
    require(
        not scenario.contest.is_cooperative,
        f"fairness does not apply to {game.rules.title}, in which all win or all lose, so no seat has an "
        "edge. simulate gives its win rate, and compare shows what changes that.",
    )
    if game.handicap is None:
        raise game.lacks(Part.HANDICAP, "fairness")
    scenario.require_rivals("fairness")
    handicaps, rules = chosen_levers(scenario, options.lever)
    require(
        not (options.all and any(groups_of(scenario))),
        "--all covers every player count, so it needs like players in all seats.",
    )
    run = Run(request, game)
    setups = _setups(scenario, game.handicap, every=options.all)
    focus = next(setup for setup in setups if setup.scenario.setup == scenario.setup)
    default_games = scenario.default_games(_GAMES)
    count = run.games(default_games)
    effort = _EVERY_SETUP if len(setups) > scenario.costs.games_factor else _ONE_SETUP
    verdicts = {
        setup: setup.batch(setup.present_extras, run.seed, count, "now") for setup in [focus, *setups]
    }
    size = min(count, default_games) if options.precision else count
    fixes = FixSearch(scenario, skill_tables(scenario), handicaps, rules, size, margin_share(options.margin))
    if game.handicap not in handicaps:
        effort = replace(effort, first_try=0, refinement=0, confirmation=0)
    later = [
        Batch("", setup.scenario, 0, max(2, int(size * part)))
        for setup in setups
        for part in _stages(setup, effort)
        if part
    ]
    later += fixes.planned if _is_wanted(fixes) else []
    sides = scenario.contest.fixed_sides
    plan = run.plan(
        f"{game.rules.title}: the {'sides' if sides else 'seats'} with "
        f"{f'each of {len(setups)} set-ups' if options.all else scenario.describe()}",
        [*verdicts.values(), *later, *flat(_checks(scenario, 0, size * effort.check))],
        f"That gives a {'side' if sides else 'seat'}'s win share to about "
        f"{share_reach(1 / (len(sides) or scenario.players), count)}",
        later_sides=(len(setups) if effort.confirmation else 0) + (_FINALISTS if _is_wanted(fixes) else 0),
    )
    if options.dry_run:
        return plan
    with run.recording(scenario, games=count):
        return run.finish(*_play(run, setups, verdicts, effort, fixes))


def _setups(scenario: Scenario, handicap: Handicap, *, every: bool) -> list[_Setup]:
    varied = scenario.game.variants
    given = [scenario.setup.options[name] for name in varied]
    if not every:
        return [
            _Setup(
                scenario, handicap, tuple(value if isinstance(value, str) else "chosen" for value in given)
            )
        ]
    for (name, values), value in zip(varied.items(), given, strict=True):
        require(value in values, f"--all covers {', '.join(values)}, so leave {flag_name(name)} out.")
    setups = []
    for players in filter(lambda players: players > 1, scenario.game.rules.players):
        for values in product(*varied.values()):
            one = scenario.replace(players=players, **dict[str, Any](zip(varied, values, strict=True)))
            setups.append(_Setup(one.adapted() if varied else one, handicap, values))
    return [setup for setup in setups if not setup.scenario.contest.is_cooperative]


def _stages(setup: _Setup, effort: _Effort) -> list[float]:
    """The most that a set-up plays after its verdict, for the plan. A search stops early if it can."""
    first_tries = setup.handicap.first_tries(setup.scenario.setup, groups_of(setup.scenario))
    worth = [effort.worth, effort.worth] if setup.handicap.gift else []
    search = [effort.first_try] * len(first_tries) + [effort.refinement] * AMOUNT_REFINEMENTS
    return [*worth, *search, effort.confirmation]


def _play(
    run: Run, setups: Sequence[_Setup], verdicts: Mapping[_Setup, Batch], effort: _Effort, fixes: FixSearch
) -> tuple[FairnessEvidence, HeadlineProbe]:
    """Play the whole study. The first of `verdicts` is the set-up that the user named."""
    focus, now = next(iter(verdicts.items()))
    wins, scores = for_each(levelled_wins, verdicts), for_each(seat_scores, verdicts)
    sources, totals = Reduction(score_sources, now), Reduction(totals_of, now)
    first: list[Reduction[Any]] = [*wins.values(), *scores.values(), sources, totals]
    # A gift is paired with the verdict's games, so it is played with them if their number is known.
    if run.precision:
        run.play(first, lambda played: max(map(widest_seat, played.of(wins).values())))
    size = run.games_played(now) if run.precision else now.games
    pricings = {
        setup: _Pricing(setup, verdicts[setup], size * effort.worth)
        for setup in setups
        if setup.handicap.gift
    }
    played = run.play(
        [*first, *(reduction for pricing in pricings.values() for reduction in pricing.reductions)]
    )
    for setup in setups:
        setup.tried = played.of(pricings[setup].wins) if setup in pricings else {}
        setup.tried[setup.present_extras] = played[wins[setup]]
    worth = {setup: pricing.worth(setup, played) for setup, pricing in pricings.items()}

    best, best_wins = {setup: setup.present_extras for setup in setups}, wins
    if effort.confirmation:
        for _, alike in groupby(
            setups, key=lambda setup: (setup.scenario.players, setup.scenario.contest.fixed_sides)
        ):
            group = list(alike)
            best |= dict.fromkeys(group, _best_extras(run, group, size, effort, fixes.margin))
        seed, games = run.fresh_seed("rule"), size * effort.confirmation
        best_wins = for_each(
            levelled_wins,
            {setup: setup.batch(best[setup], seed, games, "rule", adapts=True) for setup in setups},
        )
    checks = _checks(focus.scenario, run.fresh_seed("checks"), size * effort.check)
    checked = for_each(levelled_wins, {lineup: check["check"] for lineup, check in checks.items()})
    played = run.play([*best_wins.values(), *checked.values()])

    seats, hints = played[wins[focus]], {focus.handicap.key: best[focus]}
    dealt = focus.scenario.contest.sides if focus.scenario.contest.has_dealt_sides else ()
    evidence = FairnessEvidence(
        setups=[
            _setup_evidence(
                setup,
                played[wins[setup]],
                played[scores[setup]],
                worth.get(setup),
                best[setup],
                played[best_wins[setup]],
            )
            for setup in setups
        ],
        focus=setups.index(focus),
        handicap=HandicapInfo.model_validate(focus.handicap, from_attributes=True),
        sources=played[sources],
        checked_seat=furthest_of(seat_gaps(seats), are_sides=bool(focus.scenario.contest.fixed_sides)) + 1,
        checks=played.of(checked),
        fixes=fixes.run(run, seats, hints) if _is_wanted(fixes) else [],
        tries_handicap=bool(effort.confirmation),
        dealt_sides=[played[totals].figures[name] for name in side_figures(dealt)],
    )
    measures = focus.scenario.measures
    if dealt:  # The verdict is then on the seats.
        measures = replace(measures, contest=replace(measures.contest, sides=()))
    return evidence, HeadlineProbe(
        [totals],
        lambda played: headline_figures(measures, played[totals], focus.scenario.players),
        [fixes.margin],
    )


def _checks(scenario: Scenario, seed: int, games: float) -> LineupBatches:
    """The batches of the checks.

    Unequal players get only their own, since others would undo what sets them apart.
    """
    checks = check_batches({"check": scenario}, seed, max(2, int(games)))
    return {OWN: checks[OWN]} if any(groups_of(scenario)) else checks


def _is_wanted(fixes: FixSearch) -> bool:
    """Whether to search every lever.

    With one table and only the default handicap, the first search is enough.
    """
    return (
        len(fixes.tables) > 1 or bool(fixes.rules) or list(fixes.handicaps) != [fixes.scenario.game.handicap]
    )


def _best_extras(run: Run, group: Sequence[_Setup], games: int, effort: _Effort, margin: float) -> Amounts:
    """Extras of the default handicap that suit all the set-ups of one player count."""
    first, by_name = group[0], {setup.name: setup for setup in group}
    verdicts = seat_verdicts([setup.tried[setup.present_extras] for setup in group], margin)
    if all(verdict.word == "fair" for verdict in verdicts):
        return first.present_extras
    tables = {name: setup.scenario for name, setup in by_name.items()}
    tried = {
        (Fix(None, (extras,)), setup.name): seats for setup in group for extras, seats in setup.tried.items()
    }
    # `games` is already cut down for the study's own players, however slow they are.
    search = FixSearch(first.scenario, tables, [first.handicap], [], games, margin, math.inf, tried)
    extras = search.best_amounts(run, effort.first_try, effort.refinement)
    for (fix, name), seats in search.tried.items():
        by_name[name].tried[fix.extras[0]] = seats
    return extras


def _setup_evidence(
    setup: _Setup,
    seats: list[Sample],
    scores: list[Sample],
    worth: Worth | None,
    best: Amounts,
    best_seats: list[Sample],
) -> SetupEvidence:
    scenario = setup.scenario
    return SetupEvidence(
        name=", ".join([f"{scenario.players} players", *setup.variant]),
        players=scenario.players,
        options={name: scenario.setup.options[name] for name in scenario.game.variants},
        amounts=setup.amounts_with(setup.present_extras),
        seats=seats,
        scores=scores,
        worth=worth,
        rule=setup.amounts_with(best),
        rule_seats=best_seats,
        sides=scenario.contest.fixed_sides,
        tried=[
            Tried(amounts=setup.amounts_with(extras), seats=setup.tried[extras])
            for extras in sorted(setup.tried, key=sum)
        ],
    )


def present(folder: RunFolder, options: Options) -> Report:
    evidence = folder.evidence(FairnessEvidence)
    report = fairness_report(evidence, game_report(folder), folder.info, margin_share(options.margin))
    if changes := report.summary["setups"][evidence.focus]["advised"]:
        report.commands["Play with the best fix"] = next_command(
            folder, "simulate", set=[*options.set, *changes]
        )
    return report
