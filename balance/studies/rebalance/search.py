"""The search for edits: measure the pack, solve a linear model of it, play the result, and repeat."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from balance.scenarios.batch import GAMES_AND_SEATS, Batch, Key
from balance.scenarios.scenario import Scenario
from balance.scenarios.variables import Steps, Variable, changes_for
from balance.studies.shared.appraisal import (
    Runner,
    appraise,
    planned_trials,
    play_what_ends,
    probe_step,
    slopes_of,
    trial_batch,
)
from balance.studies.shared.readings import Readings
from balance.studies.shared.screening import Screen
from balance_reports.evidence.appraisal import Appraisal
from balance_reports.evidence.goals import CARDS, Confirmed, Goal, Reading, goal_difference
from balance_reports.stats.estimates import Estimate
from balance_reports.stats.slopes import narrowed
from balance_reports.stats.verdicts import clear_changes
from balance_reports.studies.rebalance.evidence import (
    Harm,
    card_targets,
    goal_targets,
    harm_of,
    is_outside,
    parts_of,
    pieces_to_fix,
)
from balance_reports.studies.rebalance.solver import Target, fewest_edits
from balance_sim.core.errors import GameStoppedError, InputError

_ROUNDS = 3  # A proposal is played and corrected up to this many times.
_MAX_FACTION_PROBES = 16
# Each stage plays this multiple of the first survey's games.
_CLOSER, _SLOPES, _ROUND_SURVEY, _ROUND_CLOSER, _WHOLE, _PROBES, _PER_PROBE = (
    2.0,
    0.5,
    0.5,
    1.0,
    0.4,
    4.0,
    0.2,
)

# Slopes are keyed by the piece, or by the part of a goal, that they move.
Slopes = dict[str, dict[Variable, float]]


@dataclass
class EditSearch:
    scenario: Scenario
    goals: Sequence[Goal]
    card_variables: Sequence[Variable]  # These may change to meet the goal `cards`.
    goal_variables: Sequence[Variable]  # These may change to meet the other goals.
    games: int  # The first survey has this many trials.
    out_of_line: set[str] = field(default_factory=set)  # These pieces were found out of line.
    # Each dropped variable has its step and its harm.
    dropped: dict[Variable, tuple[int, Harm]] = field(default_factory=dict)
    _card_slopes: dict[Variable, Estimate] | None = None
    _goal_slopes: dict[str, Slopes] | None = None  # These are keyed by goal.

    @cached_property
    def _other_goals(self) -> list[Goal]:
        return [goal for goal in self.goals if goal.name != CARDS]

    @cached_property
    def _screen(self) -> Screen:
        return Screen(self.scenario, self.games, [goal.name for goal in self.goals])

    @property
    def _has_cards(self) -> bool:
        return len(self._other_goals) < len(self.goals)

    def _part(self, part: float) -> int:
        return max(2, int(self.games * part))

    @property
    def _probe_games(self) -> int:
        return self._part(min(_PER_PROBE, _PROBES / (2 * len(self.goal_variables) or 1)))

    @property
    def planned(self) -> list[Batch]:
        """Batches for the plan, with about the most games that the search plays."""
        trials = 1 + _CLOSER + _SLOPES + _ROUNDS * (_ROUND_SURVEY + _ROUND_CLOSER)
        games = _ROUNDS * self._part(_WHOLE) + 2 * len(self.goal_variables) * self._probe_games
        whole = self._readings({0: Batch("", self.scenario, 0, games, GAMES_AND_SEATS)})
        return [
            *([planned_trials(self.scenario, self._part(trials))] if self._has_cards else []),
            *([*whole.batches.values(), *whole.extra] if self._other_goals else []),
            *self._screen.planned(_ROUNDS),
        ]

    def first_batch(self, seed: int) -> Batch:
        return Batch("before", self.scenario, seed, self._part(_WHOLE), GAMES_AND_SEATS)

    def run(self, run: Runner, first: Batch) -> Steps:
        baseline = found = self._read(run, {"": first})[""]
        if self._has_cards:
            baseline = found = self._with_cards(run, baseline, self.scenario, "survey", 1, _CLOSER)
        tried: list[Steps] = [{}]
        for number in range(1, _ROUNDS + 2):
            steps = self.screened(run, self._proposal(run, tried[-1], found, baseline, number))
            if steps in tried or number > _ROUNDS:
                break
            name, edited = f"round-{number}", self.edited(steps)
            try:
                if self._other_goals:
                    batch = replace(first, name=name, scenario=edited, seed=run.fresh_seed(name))
                    found = self._read(run, {"": batch})[""]
                if baseline.cards:
                    found = self._with_cards(
                        run,
                        found,
                        edited,
                        f"{name}-cards",
                        _ROUND_SURVEY,
                        _ROUND_CLOSER,
                        baseline.cards.tolerance,
                    )
            except GameStoppedError:
                new = [variable for variable, step in steps.items() if tried[-1].get(variable) != step]
                self.drop(steps, dict.fromkeys(new, "stopped"))
                return self.screened(run, tried[-1])
            tried.append(steps)
        return steps

    def drop(self, steps: Steps, harms: Mapping[Variable, Harm]) -> None:
        """Drop the harmful steps. Their numbers stay as they were from now on."""
        self.dropped |= {variable: (steps[variable], harm) for variable, harm in harms.items()}

    def screened(self, run: Runner, steps: Steps) -> Steps:
        """The steps without any that was dropped, or that breaks the game."""
        steps = {variable: step for variable, step in steps.items() if variable not in self.dropped}
        kept, disrupting = self._screen.split(run, steps)
        self.drop(steps, disrupting)
        return kept

    def harms(self, steps: Steps, sides: Confirmed) -> dict[Variable, Harm]:
        """The steps that fresh games speak against."""
        found = {variable: harm_of(variable.pieces, self._goals_of(variable), sides) for variable in steps}
        return {variable: harm for variable, harm in found.items() if harm}

    def _goals_of(self, variable: Variable) -> list[Goal]:
        """The other goals that a variable was moved for. A piece out of line is moved for its own sake."""
        is_out_of_line = variable in self.card_variables and self.out_of_line.intersection(variable.pieces)
        return [] if is_out_of_line else self._other_goals

    def edited(self, steps: Steps) -> Scenario:
        return self.scenario.replace(changes=changes_for(steps))

    def _playable(self, steps: Steps) -> Steps:
        """Halve the steps until the pack is valid.

        Steps that are valid one at a time may be too much together.
        """
        try:
            self.edited(steps)
        except InputError:
            return self._playable({moved: int(step / 2) for moved, step in steps.items() if abs(step) > 1})
        return steps

    def _readings(self, batches: Mapping[Key, Batch]) -> Readings[Key]:
        return Readings(batches, [goal.name for goal in self._other_goals])

    def _read(self, run: Runner, batches: Mapping[Key, Batch]) -> dict[Key, Reading]:
        return self._readings(batches).play(run)

    def _read_pairs(
        self, run: Runner, batches: Mapping[tuple[Variable, int], Batch]
    ) -> dict[tuple[Variable, int], Reading]:
        """Measure each number a step up and down.

        One is left out if games on either side cannot be finished.
        """
        pairs = [
            self._readings({(variable, sign): batches[variable, sign] for sign in (1, -1)})
            for variable in dict.fromkeys(variable for variable, _ in batches)
        ]
        played = play_what_ends(run, [pair.reductions for pair in pairs])
        ended = (pair for pair in pairs if all(reduction in played for reduction in pair.reductions))
        return {key: reading for pair in ended for key, reading in pair.of(played).items()}

    def _with_cards(
        self,
        run: Runner,
        found: Reading,
        scenario: Scenario,
        name: str,
        survey: float,
        closer: float,
        tolerance: float | None = None,
    ) -> Reading:
        batch = trial_batch(name, scenario, run.fresh_seed(name), self._part(survey))
        return found.model_copy(update={"cards": appraise(run, batch, self._part(closer), tolerance)})

    def _proposal(self, run: Runner, present: Steps, found: Reading, baseline: Reading, number: int) -> Steps:
        targets: list[Target[Variable]] = []
        if found.cards and baseline.cards:
            self.out_of_line |= set(pieces_to_fix(found.cards, baseline.cards))
            if self.out_of_line:
                slopes = self._slopes_of_cards(run, present, found.cards, baseline.cards)
                targets += card_targets(found.cards, self.out_of_line, slopes)
        if self._goal_slopes is None and any(is_outside(goal, found, baseline) for goal in self._other_goals):
            self._narrow_to_factions(found)
            self._goal_slopes = self._probe(run)
        for goal in self._other_goals if self._goal_slopes else ():
            targets += goal_targets(goal, found, baseline, (self._goal_slopes or {})[goal.name])
        # A goal's slope is trusted only near where it was measured, and a little further each round.
        bounds = {
            variable: (
                variable.within(-number * probe_step(variable)),
                variable.within(number * probe_step(variable)),
            )
            for variable in self.goal_variables
        } | {
            variable: (variable.least, variable.most)
            for variable in self.card_variables
            if self.out_of_line.intersection(variable.pieces)
        }
        bounds |= dict.fromkeys(self.dropped, (0, 0))
        return self._playable(fewest_edits(targets, present, bounds))

    def _narrow_to_factions(self, found: Reading) -> None:
        """Of many factions, only those furthest from level are probed, so that each has enough games."""
        if not all(goal.is_of_factions for goal in self._other_goals):
            return
        gaps = {
            f"{field.table}.{own}": abs(found.factions[name].value)
            for field in self.scenario.dealt
            for own, name in zip(field.ids, field.names, strict=True)
            if name in found.factions
        }

        def gap_of(variable: Variable) -> float:
            return gaps.get(".".join(variable.keys[0].split(".")[:2]), math.inf)

        self.goal_variables = sorted(self.goal_variables, key=gap_of, reverse=True)[:_MAX_FACTION_PROBES]

    def _slopes_of_cards(self, run: Runner, present: Steps, found: Appraisal, first: Appraisal) -> Slopes:
        """The slope of each piece's kind, combined with its own once it has been edited and played."""
        if self._card_slopes is None:
            self._card_slopes = slopes_of(run, self.scenario, self.card_variables, self._part(_SLOPES))
        slopes: Slopes = defaultdict(dict)
        for moved, slope in self._card_slopes.items():
            name = moved.pieces[0]
            if [other for other in present if name in other.pieces] == [moved]:
                change = goal_difference(found.values[name], first.values[name])
                own = narrowed(slope, change.times(1 / present[moved]))
                slope = own if own.value * slope.value > 0 else slope
            if math.isfinite(slope.value):
                for piece in moved.pieces:
                    slopes[piece][moved] = slope.value
        return slopes

    def _probe(self, run: Runner) -> dict[str, Slopes]:
        """Measure the goals' slopes by moving each number alone, up and down.

        Only a clear slope is believed.
        """
        sides = {
            (variable, sign): self._playable({variable: variable.within(sign * probe_step(variable))}).get(
                variable, 0
            )
            for variable in self.goal_variables
            for sign in (1, -1)
        }
        seed = run.fresh_seed("probes")
        batches = {
            (moved, sign): Batch(
                f"probe-{place}", self.edited({moved: step}), seed, self._probe_games, GAMES_AND_SEATS
            )
            for place, ((moved, sign), step) in enumerate(sides.items(), start=1)
            if sides[moved, 1] != sides[moved, -1]
        }
        found, slopes = self._read_pairs(run, batches), {}
        for goal in self._other_goals:
            measured = {}
            for moved in dict.fromkeys(moved for moved, _ in found):
                above, below = (parts_of(goal, found[moved, sign]) for sign in (1, -1))
                for part in (name for name in above if name in below):
                    change = goal_difference(above[part], below[part])
                    measured[part, moved] = change.times(1 / (sides[moved, 1] - sides[moved, -1]))
            slopes[goal.name] = by_part = defaultdict[str, dict[Variable, float]](dict)
            clear = {moved for _, moved in clear_changes(measured)}
            for (part, moved), slope in measured.items():
                if moved in clear:
                    by_part[part][moved] = slope.value
        return dict(slopes)
