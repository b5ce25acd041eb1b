"""Finds the value of one setting that gives the wanted win rate, for each player count.

A win rate is flat near 0% and 100%, where most searches start, so no slope can be followed. Each setting is
instead swept outwards until the rate crosses the goal. Players adapt only to the value that comes nearest.
"""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from balance.scenarios.batch import Batch
from balance.scenarios.reduction import Reduction, for_each
from balance.scenarios.scenario import Scenario
from balance.scenarios.variables import Variable, changes_for, moved, variables_named
from balance.studies.difficulty.grid import Grid, other_values, with_changes
from balance.studies.shared.appraisal import Runner, play_what_ends
from balance_reports.evidence.goals import Goal, totals_of
from balance_reports.stats.estimates import Sample
from balance_reports.studies.difficulty.evidence import Fitted, Search, Tried, win_rate
from balance_sim.core.errors import require
from balance_sim.kit.wording import plain_text, spaced
from balance_sim.packs.tables.values import normalize
from balance_strategies.roster import EXPERT, NOVICE

_MAX_DIALS = 12
_MAX_TRIES = 3  # At each player count, the players adapt to no more values than this.
_SWEEP_DIVISOR, _CONFIRMING_FACTOR = 4, 2  # Both are applied to the games of a set-up.
_PLANNED_VALUES = 6  # A sweep of a number plays about this many values.
_INSET = 0.025  # The search aims this far inside the goal's range, so that fresh games can confirm it.
_OPTION_REACH = 12  # An option that is a number may rise by this much.


@dataclass(frozen=True, eq=False)
class Dial:
    """A setting, an option or a number on a card, with its values. Step 0 is the present one."""

    name: str
    values: Mapping[int, int | str]
    changes: Mapping[int, list[str]]  # These are as --set takes them.
    key: str = ""  # A number of the pack has its name for --vary here.
    is_number: bool = True


def dials_of(scenario: Scenario, keys: Sequence[str], fixed: Collection[str]) -> list[Dial]:
    """What --vary names, or by default the options that are not `fixed` and the whole-number settings."""
    options = [name for name in scenario.setup.options if other_values(scenario, name)]
    if keys:
        numbers = [key for key in keys if normalize(key) not in options]
        options = [name for name in options if name in map(normalize, keys)]
    else:
        numbers = [key for key, entry in scenario.pack.entries.items() if type(entry.value) is int]
        options = [name for name in options if name not in fixed]
    variables = variables_named(scenario, numbers, by_seat=False)
    dials = [*(_of_option(scenario, name) for name in options), *map(_of_variable, variables)]
    require(bool(dials), "The game has no option or whole-number setting. Say what may change with --vary.")
    require(
        not keys or len(dials) <= _MAX_DIALS,
        f"--vary names {len(dials)} numbers, and difficulty tries at most {_MAX_DIALS}, one at a time. "
        "To change many together, use rebalance with the same --goal and --vary.",
    )
    return dials[:_MAX_DIALS]


def _lowest_step(value: int) -> int:
    """Rules seldom allow for none of something that they have several of, such as actions."""
    return 1 - value if value > 1 else -abs(value) if value >= 0 else -_OPTION_REACH


def _of_option(scenario: Scenario, name: str) -> Dial:
    usual = scenario.setup.options[name]
    if is_number := type(usual) is int:
        values = {step: usual + step for step in range(_lowest_step(usual), _OPTION_REACH + 1)}
    else:
        values = dict(enumerate([usual, *other_values(scenario, name)]))
    return Dial(
        spaced(name),
        {step: value if is_number else plain_text(value) for step, value in values.items()},
        {step: [f"{name}={value}"] for step, value in values.items()},
        is_number=is_number,
    )


def _of_variable(variable: Variable) -> Dial:
    key = variable.keys[0]
    name = spaced(key)
    if variable.column:
        _, row, column = key.split(".", 2)
        name = f"{spaced(column.replace('.', ' '))} of {spaced(row)}"
    elif variable.entries:
        name = f"entry {variable.entry + 1} of {name}"
    steps = range(max(variable.least, _lowest_step(variable.value)), variable.most + 1)
    # A setting is given its value outright, which says more to the reader of a command than a step does.
    changes = {
        step: changes_for({variable: step})
        if variable.column
        else [f"{key}={after}" for _, after in moved({variable: step}).values()]
        for step in steps
    }
    return Dial(name, {step: variable.value + step for step in steps}, changes, key)


Turn = tuple[Dial, int]  # This is a dial and one of its steps.


def _log_odds(wins: Sample) -> float:
    return math.log((wins.total + 0.5) / (wins.count - wins.total + 0.5))


@dataclass
class CountSearch:
    """The search at one player count."""

    run: Runner
    grid: Grid
    goal: Goal
    dials: Sequence[Dial]
    scenario: Scenario
    usual: Sample  # These are the wins in the game as it stands.
    swept: dict[Turn, Sample | None] = field(default_factory=dict)  # A value that breaks the game has None.
    adapted: dict[Turn, Sample | None] = field(default_factory=dict)

    def _name(self, turn: Turn, purpose: str) -> str:
        dial, step = turn
        return f"{self.scenario.players}p-{';'.join(dial.changes[step])}-{self.dials.index(dial)}@{purpose}"

    def _play(self, turn: Turn, *, adapts: bool) -> Sample | None:
        dial, step = turn
        if not (changed := with_changes(self.scenario, dial.changes[step])):
            return None
        if adapts:
            batch = self.grid.batch(self._name(turn, "try"), changed.adapted())
        else:
            batch = self.grid.batch(self._name(turn, "sweep"), changed, self.grid.games / _SWEEP_DIVISOR)
        reduction = Reduction(win_rate, batch)
        return play_what_ends(self.run, [[reduction]]).get(reduction)

    def rate(self, turn: Turn) -> float | None:
        """The rate to expect of adapted players, or None if the value breaks the game.

        Until they have adapted to a value, they are taken to gain what they did at the nearest one.
        """
        dial, step = turn
        if not step:
            return self.usual.average
        if turn in self.adapted:
            return wins.average if (wins := self.adapted[turn]) else None
        if turn not in self.swept:
            self.swept[turn] = self._play(turn, adapts=False)
        if not (wins := self.swept[turn]):
            return None
        gains = {
            abs(other - step): _log_odds(after) - _log_odds(before)
            for (own, other), after in self.adapted.items()
            if own is dial and dial.is_number and other * step > 0
            if after and (before := self.swept[own, other])
        }
        return 1 / (1 + math.exp(-_log_odds(wins) - (gains[min(gains)] if gains else 0)))

    def excess(self, turn: Turn) -> float | None:
        """How far the rate is above what the search aims at. It is negative if the rate is below that."""
        inset = min(_INSET, (self.goal.high - self.goal.low) / 4)
        low = self.goal.low + inset if self.goal.low > 0 else 0
        high = self.goal.high - inset if self.goal.high < 1 else 1
        rate = self.rate(turn)
        return None if rate is None else rate - min(high, max(low, rate))

    def miss(self, turn: Turn) -> float:
        excess = self.excess(turn)
        return math.inf if excess is None else abs(excess)

    def best_of(self, dial: Dial) -> Turn:
        """The smallest step that meets the goal, or else the one that comes nearest."""
        if not self.miss((dial, 0)):
            return dial, 0
        steps = [0, *self._sweep(dial, 1), *self._sweep(dial, -1)] if dial.is_number else list(dial.values)
        return dial, min(steps, key=lambda step: (self.miss((dial, step)), abs(step)))

    def _sweep(self, dial: Dial, sign: int) -> list[int]:
        """Double the step until the rate reaches the goal or moves away, and then halve the last stride."""
        start = self.excess((dial, 0)) or 0.0
        end = max(step * sign for step in dial.values)
        short, beyond, played = 0, end + 1, []
        while beyond - short > 1:
            size = min(end, 2 * short or 1) if beyond > end else (short + beyond) // 2
            played.append(size * sign)
            excess = self.excess((dial, size * sign))
            if excess is None or excess * start <= 0:
                beyond = size
            elif abs(excess) > abs(start) + _INSET:
                break
            else:
                short = size
        return played

    def fit(self, dials: Sequence[Dial]) -> Turn:
        """The nearest value that adapted players have tried. Earlier dials are preferred."""
        for _ in range(_MAX_TRIES):
            turns = []
            for dial in dials:
                turns.append(self.best_of(dial))
                if not self.miss(turns[-1]):
                    break
            turn = min(turns, key=self.miss)
            if not turn[1] or turn in self.adapted:
                break
            self.adapted[turn] = self._play(turn, adapts=True)
        return min([(dials[0], 0), *self.adapted], key=self.miss)

    def confirm(self, turn: Turn) -> Fitted:
        dial, step = turn
        changes = dial.changes[step] if step else []
        table = self.scenario.replace(changes=changes).adapted() if step else self.scenario
        games, seed = _CONFIRMING_FACTOR * self.grid.games, self.run.fresh_seed("setting")
        own = self.grid.batch(f"{table.players}p@advised", table, games, seed)
        trained = table if self.grid.strategy else table.seated(self.grid.main.seats[:1])
        skills = for_each(win_rate, self.grid.by_skill(own, trained, is_usual=False))
        played = self.run.play([Reduction(win_rate, own), Reduction(totals_of, own), *skills.values()])
        return Fitted(
            players=table.players,
            batch=own.name,
            wins=played[Reduction(win_rate, own)],
            novices=played.of(skills).get(NOVICE),
            experts=played.of(skills).get(EXPERT),
            setting=dial.name if step else "",
            value=dial.values[step],
            usual=dial.values[0],
            changes=changes,
            rounds=played[Reduction(totals_of, own)].figures["rounds"],
        )

    @property
    def tried(self) -> list[Tried]:
        usual = {(dial, 0): self.usual for dial, _ in self.swept}
        found = {**usual, **self.swept, **self.adapted}
        return [
            Tried(
                players=self.scenario.players,
                setting=dial.name,
                value=dial.values[step],
                wins=wins,
                is_adapted=not step or (dial, step) in self.adapted,
            )
            for dial in self.dials
            for step in sorted(step for own, step in found if own is dial)
            if (wins := found[dial, step])
        ]


def planned_search(grid: Grid, dials: Sequence[Dial]) -> list[Batch]:
    """Batches for the plan, with about as many games as the search plays if each count needs a change."""
    values = sum(_PLANNED_VALUES if dial.is_number else len(dial.values) - 1 for dial in dials)
    batches = []
    for scenario in (setup.scenario for setup in grid.setups if not setup.option):
        own = grid.batch("", scenario, _CONFIRMING_FACTOR * grid.games)
        batches += [own, *grid.by_skill(own, scenario, is_usual=False).values()]
        batches.append(grid.batch("", scenario, grid.games * (1 + values / _SWEEP_DIVISOR)))
    return batches


def search(run: Runner, grid: Grid, goal: Goal, dials: Sequence[Dial], usual: Mapping[int, Sample]) -> Search:
    """Fit each player count, with the same setting for as many of them as it can serve."""
    counts = [CountSearch(run, grid, goal, dials, grid.tables[players], usual[players]) for players in usual]
    misses = {}
    for dial in dials:
        misses[dial] = [count.miss(count.best_of(dial)) for count in counts]
        if not any(misses[dial]):
            break
    ranked = sorted(misses, key=lambda dial: (sum(map(bool, misses[dial])), sum(misses[dial])))
    fitted = [count.confirm(count.fit([*dict.fromkeys([*ranked, *dials])])) for count in counts]
    return Search(
        goal=goal,
        keys=list(dict.fromkeys(dial.key for dial in dials if dial.key)),
        settings=[dial.name for dial in dials],
        tried=[tried for count in counts for tried in count.tried],
        fitted=fitted,
    )
