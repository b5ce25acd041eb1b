"""The search for the simplest fix that leaves the seats level at several tables at once."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from balance.scenarios.batch import GAMES_AND_SEATS, Batch
from balance.scenarios.game_spec import Amounts, Groups, Handicap, HouseRule
from balance.scenarios.reduction import Reduction, for_each
from balance.scenarios.scenario import Scenario
from balance.studies.shared.appraisal import Runner
from balance.studies.shared.robustness import has_experts, with_lineup
from balance_reports.evidence.figures import headline_changes
from balance_reports.evidence.goals import totals_of
from balance_reports.evidence.model import merge
from balance_reports.stats.estimates import Sample
from balance_reports.studies.compare.evidence import Pair, figure_changes
from balance_reports.studies.fairness.evidence import FixEvidence, levelled_wins
from balance_reports.studies.fairness.model import Fix, FixModel
from balance_sim.core.errors import InputError, unknown
from balance_sim.packs.tables.values import normalize
from balance_strategies.roster import DEFAULT, EXPERT, NOVICE

# At each stage, a fix plays these fractions of the verdict's games at each table.
_SCREENING, _REFINING, _LEADER, _RUNNER_UP = 0.05, 0.08, 0.25, 0.06
_SLOW_GAME = 1e-3  # Players who take more seconds than this play fewer games, in about the same time.
_REFINEMENTS, _TRIED_AT_ONCE, _LEADERS = 2, 6, 4
AMOUNT_REFINEMENTS, _STAGES_TO_SETTLE = 4, 3
_AMOUNT_SAFETY = 0.6  # The search for amounts alone has more games per try, so it uses more of the margin.
# A handicap that is paired with another rises from seat to seat by these shares of its typical amount.
_PAIRED_STEPS = (0.4, 0.7)


def groups_of(scenario: Scenario) -> Groups:
    traits = scenario.game.handicap.traits if scenario.game.handicap else None
    own = traits(scenario.setup) if traits else [None] * scenario.players
    people = list(zip(scenario.seat_names, own, strict=True))
    return tuple(map(people.index, people))


def chosen_levers(scenario: Scenario, wanted: Sequence[str]) -> tuple[list[Handicap], list[HouseRule]]:
    """The handicaps and house rules that --lever names, or by default all of them."""
    game = scenario.game
    handicaps, rules = game.handicaps, game.house_rules(scenario.setup)
    levers = {offer.lever: offer.lever for offer in (*handicaps, *rules)}  # type: ignore[attr-defined]
    known = {handicap.key: handicap.lever for handicap in handicaps} | levers
    for name in wanted:
        if normalize(name) not in known:
            raise unknown("lever", name, levers)
    chosen = {known[normalize(name)] for name in wanted} or set(levers)
    playable = []
    for rule in (rule for rule in rules if rule.lever in chosen):
        with suppress(InputError):  # The pack may be too small for the rule.
            if not scenario.replace(changes=rule.changes).plays_like(scenario):
                playable.append(rule)
    return [handicap for handicap in handicaps if handicap.lever in chosen], playable


def skill_tables(scenario: Scenario) -> dict[str, Scenario]:
    """The tables at which a fix must hold, by strategy.

    Unequal players are the user's own people, and stay.
    """
    own = scenario.seat_names[0]
    if any(groups_of(scenario)):
        return {",".join(scenario.seat_names): scenario}
    skills = (NOVICE, DEFAULT if own in (NOVICE, EXPERT) else own, EXPERT)
    return {
        name: scenario if name == own else with_lineup(scenario, name)
        for name in skills
        if name in (own, DEFAULT)
        or (has_experts(scenario) if name == EXPERT else scenario.game.roster.has(name))
    }


@dataclass
class FixSearch:
    """Plays fixes, fits a `FixModel` to them, and plays what that proposes.

    A table is a condition under which the fix must hold: a level of skill, or one of several set-ups.
    """

    scenario: Scenario  # This is the table of the study's own players.
    tables: Mapping[str, Scenario]
    handicaps: Sequence[Handicap]
    rules: Sequence[HouseRule]
    games: int  # Each stage plays a part of this many.
    margin: float
    slow_game: float = _SLOW_GAME
    # This has each seat's wins, by fix and table.
    tried: dict[tuple[Fix, str], list[Sample]] = field(default_factory=dict)

    @cached_property
    def _candidates(self) -> list[NDArray[np.int64]]:
        return [
            handicap.candidates(self.scenario.setup, groups_of(self.scenario)) for handicap in self.handicaps
        ]

    @cached_property
    def _present(self) -> Fix:
        return Fix(None, tuple(handicap.present_extras(self.scenario.setup) for handicap in self.handicaps))

    def _games_at(self, table: str, part: float) -> int:
        return max(2, int(self.games * part / max(1, self.tables[table].seconds_per_game / self.slow_game)))

    @property
    def planned(self) -> list[Batch]:
        """Batches for the plan, with about the most games that the search plays."""
        levers = len(self.handicaps) + len({rule.lever for rule in self.rules})
        families = (len(self.rules) + 1) * (len(self.handicaps) + 1) - 1
        screened = (
            1 + len(self.rules) + sum(len(self._listed(place)) or 2 for place in range(len(self.handicaps)))
        )
        parts = [
            *[_SCREENING] * screened,
            *[_REFINING] * _REFINEMENTS * min(families, _TRIED_AT_ONCE),
            *[_LEADER] * min(families, _LEADERS),
            *[_RUNNER_UP] * (levers + 1),
        ]
        return [
            Batch("", scenario, 0, sum(self._games_at(table, part) for part in parts))
            for table, scenario in self.tables.items()
        ]

    def run(self, run: Runner, now: Sequence[Sample], hints: Mapping[str, Amounts]) -> list[FixEvidence]:
        """Search, then measure no change and the finalists on fresh seeds.

        `hints` has good extras for some handicaps.
        """
        self._try(run, self._first_tries(now, hints), _SCREENING, "screening")
        for number in range(1, _REFINEMENTS + 1):
            model = self._model()
            self._try(
                run,
                self._proposals(model, list(self.tables))[:_TRIED_AT_ONCE],
                _REFINING,
                f"refining-{number}",
            )
        return self._confirmed(run, self._finalists(self._model()))

    def best_amounts(self, run: Runner, screening: float, refining: float) -> Amounts:
        """Find the best extras of the first handicap. The two stages play those fractions of the games."""
        fixes = self.handicaps[0].first_tries(self.scenario.setup, groups_of(self.scenario))
        wanted, part = [self._present.with_extras(0, extras) for extras in fixes], screening
        for number in range(AMOUNT_REFINEMENTS + 1):
            # One stage's luck may flatter a proposal, so it is settled only once it has the games of several.
            enough = part * (_STAGES_TO_SETTLE if number else 1)
            self._try(
                run, [fix for fix in wanted if not self._has_games(fix, enough)], part, f"amounts-{number}"
            )
            best = self._model().best(
                self._present, 0, self._candidates[0], list(self.tables), self.margin, _AMOUNT_SAFETY
            )
            wanted, part = [best], refining
        return best.extras[0]

    def _has_games(self, fix: Fix, part: float) -> bool:
        return all(
            (fix, table) in self.tried and self.tried[fix, table][0].count >= self._games_at(table, part)
            for table in self.tables
        )

    def _listed(self, handicap: int) -> list[Amounts]:
        """All of a handicap's candidates, if it wants every one played."""
        tries = self.handicaps[handicap].first_tries(self.scenario.setup, groups_of(self.scenario))
        return tries if len(tries) >= len(self._candidates[handicap]) else []

    def _first_tries(self, now: Sequence[Sample], hints: Mapping[str, Amounts]) -> list[Fix]:
        present = self._present
        fixes = [present, *(Fix(number, present.extras) for number in range(len(self.rules)))]
        for place, handicap in enumerate(self.handicaps):
            tries = self._listed(place) or [
                self._by_need(place, now, 1),
                hints.get(handicap.key) or self._by_need(place, now, 2),
            ]
            fixes += [present.with_extras(place, extras) for extras in tries]
        return fixes

    def _by_need(self, handicap: int, now: Sequence[Sample], steps: float) -> Amounts:
        """The candidate nearest to giving each seat `steps` typical amounts more than the next stronger."""
        wanted = (
            np.argsort(np.argsort([-seat.average for seat in now]))
            * steps
            * self.handicaps[handicap].typical_amount
        )
        if sides := self.scenario.contest.fixed_sides:
            places = {seat: place for place, side in enumerate(sides) for seat in side.seats}
            wanted = wanted[[places[seat] for seat in sorted(places)]]
        candidates = self._candidates[handicap]
        return tuple(candidates[np.argmin((candidates - wanted).var(axis=1))].tolist())

    def _model(self) -> FixModel:
        steps = [handicap.typical_amount for handicap in self.handicaps]
        return FixModel(self.tried, self._present, steps, self.scenario.contest.fixed_sides)

    def _proposals(self, model: FixModel, tables: Sequence[str]) -> list[Fix]:
        """The best fix of each lever alone, and of each pair, with the most promising first."""
        present, places = self._present, range(len(self.handicaps))
        bases = [Fix(rule, present.extras) for rule in (None, *range(len(self.rules)))]
        fixes = [
            *bases,
            *(
                model.best(base, place, self._candidates[place], tables, self.margin)
                for base in bases
                for place in places
            ),
        ]
        now = self.tried[present, tables[-1]]
        for first, second in combinations(places, 2):
            bases = [present.with_extras(first, self._by_need(first, now, steps)) for steps in _PAIRED_STEPS]
            pairs = [
                model.best(base, second, self._candidates[second], tables, self.margin) for base in bases
            ]
            fixes.append(model.ranked(pairs, tables, self.margin)[0])
        return model.ranked(fixes, tables, self.margin)

    def _finalists(self, model: FixModel) -> dict[Fix, float]:
        """The leaders, and the best for each skill and lever, each with its fraction of the games."""
        ranked = self._proposals(model, list(self.tables))
        leaders = [fix for fix in ranked[:_LEADERS] if fix == ranked[0] or self._levers(fix)]
        alone = {levers[0]: fix for fix in reversed(ranked) if len(levers := self._levers(fix)) == 1}
        by_skill = [self._proposals(model, [table])[0] for table in (NOVICE, EXPERT) if table in self.tables]
        return dict.fromkeys([self._present, *by_skill, *alone.values()], _RUNNER_UP) | dict.fromkeys(
            leaders, _LEADER
        )

    def _levers(self, fix: Fix) -> list[str]:
        rule = [] if fix.rule is None else [self.rules[fix.rule].lever]
        return [*rule, *(self.handicaps[place].lever for place in fix.changed_from(self._present))]

    def _amounts(self, fix: Fix, scenario: Scenario) -> list[tuple[Handicap, Amounts]]:
        """Each handicap that the fix changes in that scenario, with its new amounts."""
        return [
            (handicap, handicap.amounts_with(scenario.setup, extras))
            for handicap, extras in zip(self.handicaps, fix.extras, strict=True)
            if extras != handicap.present_extras(scenario.setup)
        ]

    def _changes(self, fix: Fix, scenario: Scenario) -> list[str]:
        rule = () if fix.rule is None else self.rules[fix.rule].changes
        return [*rule, *(handicap.change(amounts) for handicap, amounts in self._amounts(fix, scenario))]

    def _batches(
        self, parts: Mapping[Fix, float], seed: int, stage: str, *, are_adapted: bool = False
    ) -> dict[tuple[Fix, str], Batch]:
        batches = {}
        for fix, part in parts.items():
            # Tables of one set-up share its changed pack, which is slow to make.
            changed: dict[int, Scenario] = {}
            for table, players in self.tables.items():
                changes, setup = self._changes(fix, players), id(players.setup)
                changed[setup] = changed.get(setup) or players.replace(changes=changes)
                name = f"{';'.join(changes) or 'no change'}@{table}-{stage}"
                scenario = replace(players, setup=changed[setup].setup)
                scenario = scenario.adapted() if are_adapted else scenario
                batches[fix, table] = Batch(
                    name, scenario, seed, self._games_at(table, part), GAMES_AND_SEATS
                )
        return batches

    def _try(self, run: Runner, fixes: Iterable[Fix], part: float, stage: str) -> None:
        batches = self._batches(dict.fromkeys(fixes, part), run.fresh_seed(f"fixes {stage}"), stage)
        wins = for_each(levelled_wins, batches)
        self.tried = merge(self.tried, run.play(wins.values()).of(wins))

    def _confirmed(self, run: Runner, finalists: Mapping[Fix, float]) -> list[FixEvidence]:
        batches = self._batches(finalists, run.fresh_seed("fixes"), "fresh", are_adapted=len(finalists) > 1)
        scenario, totals = self.scenario, for_each(totals_of, batches)
        own = next(name for name, table in self.tables.items() if table is scenario)
        present = self._present, own
        by_game = {fix: Reduction(headline_changes, batches[fix, own], batches[present]) for fix in finalists}
        wins = for_each(levelled_wins, batches)
        played = run.play([*totals.values(), *wins.values(), *by_game.values()])
        found = played.of(totals)
        return [
            FixEvidence(
                changes=self._changes(fix, scenario),
                levers=self._levers(fix),
                house_rule="" if fix.rule is None else self.rules[fix.rule].text,
                amounts={
                    handicap.noun: [handicap.form.format(amount) for amount in amounts]
                    for handicap, amounts in self._amounts(fix, scenario)
                },
                words=fix.words(self._present),
                tables={table: played[wins[fix, table]] for table in self.tables},
                figures=figure_changes(
                    Pair(
                        before=found[present].figures,
                        after=found[fix, own].figures,
                        by_game=played[by_game[fix]],
                    ),
                    scenario.measures.figures,
                ),
            )
            for fix in finalists
        ]
