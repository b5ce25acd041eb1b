"""Are the seats level, and what would level them?"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import TYPE_CHECKING, Annotated, Any, ClassVar

from balance.base.flags import Flag, flag_name
from balance.base.options import (
    Margin,
    NameList,
    StudyOptions,
    Switch,
)
from balance.base.values import USUAL_MARGIN, margin_share, share_reach
from balance.runs.commands import next_command
from balance.runs.publish import game_report
from balance.runs.request import Request
from balance.runs.result import Result
from balance.runs.run import Run
from balance.runs.sensitivity import Probe
from balance.runs.store.folder import RunFolder
from balance.scenarios.batch import GAMES_AND_SEATS, Batch
from balance.scenarios.game_spec import Amounts, Handicap, Part
from balance.scenarios.reduction import Reduction, for_each
from balance.scenarios.scenario import Scenario
from balance.studies.fairness.search import FixSearch, chosen_levers, groups_of
from balance.studies.shared.robustness import OWN, Checks, check_batches, flat
from balance_reports.evidence.figures import furthest_seat, widest_seat, win_shares
from balance_reports.evidence.goals import totals_of
from balance_reports.stats.estimates import Sample
from balance_reports.stats.levelling import propose
from balance_reports.stats.verdicts import seat_verdicts
from balance_reports.studies.fairness.evidence import (
    FairnessEvidence,
    HandicapInfo,
    SetupEvidence,
    Tried,
    Worth,
    gift_effect,
    score_sources,
    seat_scores,
)
from balance_reports.studies.simulate.evidence import headline_figures
from balance_sim.core.errors import require

if TYPE_CHECKING:
    from balance_reports.page.report import Report

_GAMES = 100_000
_REFINEMENTS = 4


@dataclass(frozen=True)
class _Effort:
    """The games of each stage, as parts of the verdict's."""

    first_try: float
    refinement: float
    worth: float
    confirmation: float
    check: float = 0.2


_ONE_SETUP, _EVERY_SETUP = _Effort(0.1, 0.25, 0.5, 1.0), _Effort(0.015, 0.03, 0.05, 1.0)


@dataclass(eq=False)
class _Search:
    """The search for the usual handicap alone, for the study's own players in one set-up.

    A rule is given as each seat's extra over seat 1's amount.
    """

    scenario: Scenario
    handicap: Handicap
    variant: tuple[str, ...]  # a word for each of the options that `--all` runs through
    tried: dict[Amounts, list[Sample]] = field(default_factory=dict)  # each seat's wins, by rule

    @property
    def amounts(self) -> Amounts:
        return tuple(self.handicap.amounts(self.scenario.setup))

    @property
    def present_rule(self) -> Amounts:
        return self.handicap.present_rule(self.scenario.setup)

    @property
    def first_tries(self) -> list[Amounts]:
        return self.handicap.first_tries(self.scenario.setup, groups_of(self.scenario))

    def amounts_under(self, rule: Amounts) -> Amounts:
        return self.handicap.amounts_under(self.scenario.setup, rule)

    def batch(self, rule: Amounts, seed: int, games: float, purpose: str) -> Batch:
        amounts, scenario = self.amounts_under(rule), self.scenario
        if amounts != self.amounts:
            scenario = scenario.replace(changes=[self.handicap.change(amounts)])
        name = "-".join([f"{scenario.players}p", *self.variant, purpose, *map(str, amounts)])
        return Batch(name, scenario, seed, max(2, int(games)), GAMES_AND_SEATS)


class Options(StudyOptions):
    example: ClassVar = {"players": 4, "objectives": "short"}

    all: Annotated[
        Switch, Flag("", "Cover every player count, and every usual value of the game's options.")
    ] = False
    lever: Annotated[
        NameList,
        Flag(
            "NAMES", "What may change, with commas, such as money,order. Default: every lever.", repeats=True
        ),
    ] = []
    margin: Margin = USUAL_MARGIN


def fairness(request: Request[Options]) -> Result:
    """`games` is for each verdict; the search plays parts of that. `all` covers every set-up."""
    scenario, options = request.setup.scenario(), request.options
    game = scenario.game
    if game.handicap is None:
        raise game.lacks(Part.HANDICAP, "fairness")
    scenario.require_rivals("fairness")
    handicaps, rules = chosen_levers(scenario, options.lever)
    require(
        not (options.all and any(groups_of(scenario))),
        "--all covers every player count, so it needs like players in all seats.",
    )
    run = Run(request, game)
    searches = _searches(scenario, game.handicap, every=options.all)
    focus = next(search for search in searches if search.scenario.setup == scenario.setup)
    usual = scenario.usual_games(_GAMES)
    count = run.games(usual)
    effort = _EVERY_SETUP if len(searches) > scenario.costs.games_factor else _ONE_SETUP
    verdicts = {each: each.batch(each.present_rule, run.seed, count, "now") for each in [focus, *searches]}
    size = min(count, usual) if options.precision else count
    fixes = FixSearch(scenario, handicaps, rules, size, margin_share(options.margin))
    if game.handicap not in handicaps:
        effort = replace(effort, first_try=0, refinement=0, confirmation=0)
    later = [
        Batch("", search.scenario, 0, max(2, int(size * part)))
        for search in searches
        for part in _stages(search, effort)
        if part
    ]
    later += fixes.planned if _is_wanted(fixes) else []
    plan = run.plan(
        f"{game.rules.title}: the seats with "
        f"{f'each of {len(searches)} set-ups' if options.all else scenario.describe()}",
        [*verdicts.values(), *later, *flat(_checks(scenario, 0, size * effort.check))],
        f"That gives a seat's win share to about {share_reach(1 / scenario.players, count)}",
    )
    if options.dry_run:
        return plan
    with run.recording(scenario, games=count):
        return run.finish(*_play(run, searches, verdicts, effort, fixes))


def _searches(scenario: Scenario, handicap: Handicap, *, every: bool) -> list[_Search]:
    varied = scenario.game.variants
    given = [scenario.setup.options[name] for name in varied]
    if not every:
        return [
            _Search(scenario, handicap, tuple(each if isinstance(each, str) else "chosen" for each in given))
        ]
    for (name, values), value in zip(varied.items(), given, strict=True):
        require(value in values, f"--all covers {', '.join(values)}, so leave {flag_name(name)} out.")
    return [
        _Search(
            scenario.replace(players=players, **dict[str, Any](zip(varied, values, strict=True))),
            handicap,
            values,
        )
        for players in scenario.game.rules.players
        if players > 1
        for values in product(*varied.values())
    ]


def _stages(search: _Search, effort: _Effort) -> list[float]:
    """The most that a set-up plays after its verdict, for the plan. A search stops early if it can."""
    first_tries = [effort.first_try for _ in search.first_tries]
    worth = [effort.worth, effort.worth] if search.handicap.gift else []
    return [*worth, *first_tries, *[effort.refinement] * _REFINEMENTS, effort.confirmation]


def _play(
    run: Run,
    searches: Sequence[_Search],
    verdicts: Mapping[_Search, Batch],
    effort: _Effort,
    fixes: FixSearch,
) -> tuple[FairnessEvidence, Probe]:
    """The first of `verdicts` is the set-up that the user named."""
    focus, now = next(iter(verdicts.items()))
    wins, scores = for_each(win_shares, verdicts), for_each(seat_scores, verdicts)
    sources, totals = Reduction(score_sources, now), Reduction(totals_of, now)
    played = run.play(
        [*wins.values(), *scores.values(), sources, totals],
        lambda played: max(map(widest_seat, played.of(wins).values())),
    )
    scenario, size, margin = focus.scenario, run.games_played(now), fixes.margin
    worth: dict[_Search, Worth | None] = {}
    advised: dict[_Search, tuple[Amounts, list[Sample]]] = {}
    for search in searches:
        search.tried[search.present_rule] = played[wins[search]]
        worth[search] = _worth(run, search, verdicts[search], size * effort.worth)
    for players in dict.fromkeys(each.scenario.players for each in searches):
        group = [each for each in searches if each.scenario.players == players]
        if not effort.confirmation:
            advised |= {each: (each.present_rule, played[wins[each]]) for each in group}
            continue
        rule = _best_rule(run, group, size, effort, margin)
        seed, games = run.fresh_seed("rule"), size * effort.confirmation
        fresh = for_each(win_shares, {search: search.batch(rule, seed, games, "rule") for search in group})
        advised |= {search: (rule, seats) for search, seats in run.play(fresh.values()).of(fresh).items()}
    checks = _checks(scenario, run.fresh_seed("checks"), size * effort.check)
    checked = for_each(win_shares, {lineup: check["check"] for lineup, check in checks.items()})
    played = run.play(checked.values())
    hints = {focus.handicap.key: advised[focus][0]}
    found = fixes.run(run, focus.tried[focus.present_rule], hints) if _is_wanted(fixes) else []
    probe = Probe([totals], lambda played: headline_figures(run.game.measures, played[totals]), [margin])
    evidence = FairnessEvidence(
        setups=[
            _setup_evidence(each, played[scores[each]], worth[each], *advised[each]) for each in searches
        ],
        focus=searches.index(focus),
        handicap=HandicapInfo.model_validate(focus.handicap, from_attributes=True),
        sources=played[sources],
        checked_seat=furthest_seat([focus.tried[focus.present_rule]])[0],
        checks=played.of(checked),
        fixes=found,
        tries_handicap=bool(effort.confirmation),
    )
    return evidence, probe


def _checks(scenario: Scenario, seed: int, games: float) -> Checks:
    """Other players would undo what sets unequal ones apart."""
    checks = check_batches({"check": scenario}, seed, max(2, int(games)))
    return {OWN: checks[OWN]} if any(groups_of(scenario)) else checks


def _is_wanted(fixes: FixSearch) -> bool:
    """With one table and only the usual handicap, the first search has said all."""
    return (
        len(fixes.tables) > 1 or bool(fixes.rules) or list(fixes.handicaps) != [fixes.scenario.game.handicap]
    )


def _worth(run: Run, search: _Search, usual: Batch, games: float) -> Worth | None:
    """Where the handicap can be priced: the set-up with equal amounts, and with a gift to the last seat."""
    if not search.handicap.gift:
        return None
    players, (*others, last) = search.scenario.players, search.present_rule
    equal, richer = (0,) * players, (*others, last + search.handicap.gift)
    batches = {
        equal: search.batch(equal, run.seed, games, "equal"),
        richer: search.batch(richer, run.seed, games, "gift"),
    }
    wins, gift = for_each(win_shares, batches), Reduction(gift_effect, batches[richer], usual)
    played = run.play([*wins.values(), gift])
    search.tried = played.of(wins) | search.tried
    return Worth(equal=search.tried[equal], gift=played[gift])


def _best_rule(run: Run, group: Sequence[_Search], games: int, effort: _Effort, margin: float) -> Amounts:
    """One rule for all the set-ups of one player count."""
    first, tried = group[0], [each.tried for each in group]
    verdicts = seat_verdicts([each.tried[each.present_rule] for each in group], margin)
    if all(verdict.word == "fair" for verdict in verdicts):
        return first.present_rule
    candidates = first.handicap.candidates(first.scenario.setup, groups_of(first.scenario))
    _try(run, group, first.first_tries, games * effort.first_try)
    for _ in range(_REFINEMENTS):
        _try(run, group, [propose(tried, candidates, margin)], games * effort.refinement)
    return propose(tried, candidates, margin)


def _try(run: Run, group: Sequence[_Search], rules: Sequence[Amounts], games: float) -> None:
    new = [(search, rule) for search in group for rule in dict.fromkeys(rules) if rule not in search.tried]
    wins = for_each(
        win_shares, {(search, rule): search.batch(rule, run.seed, games, "try") for search, rule in new}
    )
    for (search, rule), seats in run.play(wins.values()).of(wins).items():
        search.tried[rule] = seats


def _setup_evidence(
    search: _Search, scores: list[Sample], worth: Worth | None, rule: Amounts, fresh: list[Sample]
) -> SetupEvidence:
    scenario = search.scenario
    return SetupEvidence(
        name=", ".join([f"{scenario.players} players", *search.variant]),
        players=scenario.players,
        options={name: scenario.setup.options[name] for name in scenario.game.variants},
        amounts=search.amounts,
        seats=search.tried[search.present_rule],
        scores=scores,
        worth=worth,
        rule=search.amounts_under(rule),
        rule_seats=fresh,
        tried=[
            Tried(amounts=search.amounts_under(each), seats=search.tried[each])
            for each in sorted(search.tried, key=sum)
        ],
    )


def present(folder: RunFolder, options: Options) -> Report:
    from balance_reports.studies.fairness.report import fairness_report

    evidence = folder.evidence(FairnessEvidence)
    report = fairness_report(evidence, game_report(folder), folder.info, margin_share(options.margin))
    if changes := report.summary["setups"][evidence.focus]["advised"]:
        report.commands["Play with the best fix"] = next_command(
            folder, "simulate", set=[*options.set, *changes]
        )
    return report
