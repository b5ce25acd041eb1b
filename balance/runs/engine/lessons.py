"""The job that trains one network for a few seconds.

It needs only the network as it stands, so a training can stop, resume or move to a cluster between any two.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from balance.runs.engine.games import NO_TRACE, Buffers, Engine, OnCompile, preparing
from balance.scenarios.scenario import Scenario
from balance_reports.evidence.matches import places_in
from balance_sim.core.records import address_of, new_records
from balance_strategies.core.restriction import Restriction
from balance_strategies.kit.rewards import first_traits, write_rewards
from balance_strategies.kit.roster import OwnRoster
from balance_strategies.kit.symmetry import SeatTest
from balance_strategies.kit.trying import idle_kinds, uneven_kinds
from balance_strategies.network.experience import MAX_DECISIONS, clear_experience
from balance_strategies.network.layers import Layers, Network, install, valuing_layers
from balance_strategies.roster import Strategy, seat_layers
from balance_strategies.training.actor_critic import ActorCritic
from balance_strategies.training.learner import Learner, random_weights
from balance_strategies.training.recipe import RECIPE, Rates, Recipe
from balance_strategies.training.softening import softened
from balance_strategies.training.temporal_difference import TemporalDifference, untaught

_FIRST_GAMES = 8  # Their length shows how many games make a step.
_LEAST_CUT_OFF, _CUT_OFF_FACTOR = 200, 4  # A game is cut off at this many times the longest of late.
_LONGEST_KEPT = 0.98
_LENGTH_RATE = 0.2
# The optimisers begin afresh in each lesson, and need many steps. So a slow game has smaller batches.
_STEP_SECONDS, _LEAST_BATCH = 0.05, 128
_VARIANTS_PER_STEP = 4


@dataclass(frozen=True)
class Lesson:
    scenario: Scenario  # Its seats make no difference.
    network: Network | None  # With None, it starts from random weights.
    seed: int
    decisions: int
    span: tuple[float, float]  # This part of a whole training is the lesson's. The rates fall towards 1.
    # In `sparring` of the games, the network sits alone among copies of one rival. The groups take turns.
    rivals: Sequence[Sequence[Strategy]] = ()
    sparring: float = 0
    recipe: Recipe = RECIPE
    restriction: Restriction | None = None  # The network plays under this, and its rivals do not.
    # With any, a shipped game's network plays a few of these in each step, and not `scenario`.
    variants: Sequence[Scenario] = ()

    @property
    def batch(self) -> int:
        """A step learns from about this many decisions."""
        if self.scenario.game.roster.observer:
            # The steps share the decisions evenly, so that a short lesson plays the games that were planned.
            return max(1, self.decisions // max(1, round(self.decisions / self.recipe.batch)))
        costs = self.scenario.costs
        per_game = costs.seconds_per_game(self.scenario.setup) * costs.training_factor
        affordable = _STEP_SECONDS / per_game * costs.decisions_per_seat * self.scenario.players
        return min(self.recipe.batch, max(_LEAST_BATCH, round(affordable)))

    def __call__(self, on_compile: OnCompile) -> tuple[Network, int]:
        """Return the network, and how many games it played."""
        pupil = (_ValuingPupil if self.scenario.game.roster.observer else _PolicyPupil)(self, on_compile)
        pupil.train()
        return pupil.network(), pupil.games


class _Table(NamedTuple):
    variant: int = 0
    # This has a group of rivals, a place in it and the pupil's seat. With None, the pupil has every seat.
    rival: tuple[int, int, int] | None = None


_Games = Sequence[tuple[_Table, int]]  # Each table plays so many games.


class _Pupil(ABC):
    """A network during a lesson. A step plays some games, and learns from their experience."""

    _layers: Any
    _learner: Learner

    def __init__(self, lesson: Lesson, on_compile: OnCompile) -> None:
        self._lesson, self._on_compile, self._recipe = lesson, on_compile, lesson.recipe
        self._variants, self._rng = lesson.variants or [lesson.scenario], np.random.default_rng(lesson.seed)
        self._tables: dict[_Table, tuple[Engine, Buffers]] = {}
        self._steps, self.games = max(1, round(lesson.decisions / lesson.batch)), 0

    @property
    @abstractmethod
    def _decisions_per_game(self) -> float:
        """These are one seat's."""

    @abstractmethod
    def _take_step(self, step: int, games: _Games, rates: Rates) -> None: ...

    @abstractmethod
    def network(self) -> Network: ...

    def train(self) -> None:
        first, last = self._lesson.span
        for step in range(self._steps):
            variants = self._next_variants()
            batch = self._lesson.batch / len(variants)
            games = [table for variant in variants for table in self._games_of(variant, step, batch)]
            self._take_step(
                step, games, self._recipe.rates(first + (last - first) * step / self._steps, step)
            )

    def _next_variants(self) -> list[int]:
        if not self._lesson.variants:
            return [0]
        # Each variant has a table for every rival and seat, and together they would fill the memory.
        self._tables = {table: kept for table, kept in self._tables.items() if not table.rival}
        return list(self._rng.choice(len(self._variants), _VARIANTS_PER_STEP).tolist())

    def _games_of(self, variant: int, step: int, decisions: float) -> _Games:
        scenario = self._variants[variant]
        sparring, seats = self._sparring_in(scenario), self._usual_seats(scenario)
        games = min(MAX_DECISIONS // 2, decisions / (seats * self._decisions_per_game))
        shares = {_Table(variant): 1 - sparring}
        if sparring:
            shares[_Table(variant, self._next_rival(step, scenario.players))] = sparring
        return [(table, max(1, round(games * share))) for table, share in shares.items() if share]

    def _sparring_in(self, scenario: Scenario) -> float:
        return self._lesson.sparring if self._lesson.rivals and scenario.players > 1 else 0

    def _usual_seats(self, scenario: Scenario) -> float:
        """The pupil has this many seats in an average game."""
        sparring = self._sparring_in(scenario)
        return sparring * len(self._seats_with(scenario, 0)) + (1 - sparring) * scenario.players

    def _seats_with(self, scenario: Scenario, seat: int) -> tuple[int, ...]:
        """The pupil's seats when it spars. A challenger plays a whole side, as it does when judged."""
        places = places_in(scenario.contest, scenario.players)
        return next(place for place in places if seat in place) if self._lesson.sparring == 1 else (seat,)

    def _next_rival(self, step: int, players: int) -> tuple[int, int, int]:
        group = step % len(self._lesson.rivals)
        return (
            group,
            int(self._rng.integers(len(self._lesson.rivals[group]))),
            int(self._rng.integers(players)),
        )

    def _new_table(self, table: _Table) -> tuple[Engine, Buffers]:
        scenario, rival = self._variants[table.variant], table.rival
        pupil = scenario.game.roster.for_self_play().restricted(self._lesson.restriction)
        own = self._seats_with(scenario, rival[2] if rival else 0)
        seats = [
            self._lesson.rivals[rival[0]][rival[1]] if rival and seat not in own else pupil
            for seat in range(scenario.players)
        ]
        engine = Engine(scenario.seated(seats), self._on_compile)
        buffers = engine.scratch()
        for entrant, seat in zip(buffers.workspace["search_context"]["entrants"], seats, strict=False):
            if seat is pupil:
                seat_layers(entrant, [self._layers])
                entrant["is_learning"] = True
        return engine, buffers

    def _table(self, table: _Table) -> tuple[Engine, Buffers]:
        if table not in self._tables:
            self._tables[table] = self._new_table(table)
        return self._tables[table]

    @property
    def _decisions(self) -> int:
        return int(self._learner.experience["decision_count"])

    def _play(self, games: _Games) -> list[NDArray[Any]]:
        """Play into an empty record of experience, and return each table's results."""
        learner, played = self._learner, []
        install(self._layers, learner.weights(), learner.rows, learner.move_rows)
        clear_experience(learner.experience)
        for table, count in games:
            engine, buffers = self._table(table)
            buffers.workspace["search_context"]["experience"] = address_of(learner.experience)
            played.append(engine.run(self._lesson.seed, self.games + 1, count, NO_TRACE, buffers)[0])
            learner.experience["games_before"] += count
            self.games += count
        return played


class _ValuingPupil(_Pupil):
    """The network of a shipped game, which has all the inputs of the game's observer."""

    _learner: TemporalDifference

    def __init__(self, lesson: Lesson, on_compile: OnCompile) -> None:
        super().__init__(lesson, on_compile)
        with preparing:
            TemporalDifference.compile(on_compile)
        self._observer = observer = lesson.scenario.game.roster.require_observer()
        self._start = lesson.network or untaught(observer, self._rng)
        self._layers = valuing_layers(self._start, observer.questions)
        counts = len(self._start.inputs), len(self._start.move_inputs)
        sizes = (np.ones(count, np.float32) for count in counts)
        self._learner = TemporalDifference(self._start.weights, *map(np.arange, counts), *sizes)

    @property
    def _decisions_per_game(self) -> float:
        return self._lesson.scenario.costs.decisions_per_seat

    def _new_table(self, table: _Table) -> tuple[Engine, Buffers]:
        engine, buffers = super()._new_table(table)
        if not table.rival:  # A rival shares the workspace, and must play as it usually does.
            buffers.workspace["search_context"]["extra_reach"] = self._recipe.extra_reach
        return engine, buffers

    def _take_step(self, step: int, games: _Games, rates: Rates) -> None:
        learner, first = self._learner, 0
        for (table, count), results in zip(games, self._play(games), strict=True):
            players = self._variants[table.variant].players
            learner.rewards[first : first + count, :players] = self._observer.rewards(results, players)[
                :, :players
            ]
            first += count
        if not step:
            learner.measure_inputs()
        if self._decisions:
            learner.step(learner.gradient(self._observer.unit, rates), rates.learning)

    def network(self) -> Network:
        return self._start._replace(weights=self._learner.weights())


class _PolicyPupil(_Pupil):
    """The network of a user's game, which finds its own inputs, scales and limits as it goes."""

    _learner: ActorCritic

    def __init__(self, lesson: Lesson, on_compile: OnCompile) -> None:
        super().__init__(lesson, on_compile)
        scenario = lesson.scenario
        self._roster, self._players = cast(OwnRoster, scenario.game.roster), scenario.players
        with preparing:
            ActorCritic.compile(on_compile)
            self._layout = self._roster.layout(scenario.setup)
        self._most_moves = self._roster.definition.most_moves
        self._sizes = [
            np.array(inputs.sizes, np.float32) for inputs in (self._layout.position, self._layout.moves)
        ]
        self._layers = new_records(Layers, 1)[0]
        self._layers["patience"] = self._most_moves
        self._seat_test = SeatTest(self._players)
        if lesson.network:
            network = softened(lesson.network, self._recipe.rates(lesson.span[0], 0).entropy, self._steps)
            self._traits = network.traits | {"sharpness": 1.0}
            self._learner = ActorCritic(*self._layout.fitted(network), *self._sizes)
            self._layers["tried_kinds"] = self._layout.tried_kinds(self._learner.move_rows)
        else:
            self._begin()

    def _begin(self) -> None:
        """Play at random, to find the inputs that vary, the size of the scores and the length of a game."""
        none = np.zeros(0, np.int64)
        self._learner = ActorCritic(random_weights(none, none, self._rng), none, none, *self._sizes)
        self._traits = {"score_scale": 1, "sharpness": 1, "longest_game": self._most_moves}
        self._layers["tried_kinds"] = -1
        self._play_within_limits([(_Table(), _FIRST_GAMES)])
        per_game = max(1, self._decisions) / _FIRST_GAMES
        games = int(np.clip(self._recipe.survey / per_game, _FIRST_GAMES, MAX_DECISIONS // 2))
        results = self._play_within_limits([(_Table(), games)])
        self._traits = first_traits(results, self._players, self._roster.definition.functions.winning)
        self._traits |= {
            "longest_game": results["moves"].max(),
            "decisions_per_game": per_game / self._players,
        }
        self._play_within_limits([(_Table(), games)])  # The scores are now on their scale.
        if self._decisions:
            self._learner.gradient(self._players, dict(self._traits), Rates(0, 0, 0, 0))
            self._learner.add_varying_inputs(self._layers["accumulators"])
        rows, move_rows = self._learner.rows, self._learner.move_rows
        weights = random_weights(self._sizes[0][rows], self._sizes[1][move_rows], self._rng)
        self._learner = ActorCritic(weights, rows, move_rows, *self._sizes)

    @property
    def _decisions_per_game(self) -> float:
        return self._traits["decisions_per_game"]

    @property
    def _cut_off(self) -> int:
        return int(min(self._most_moves, max(_LEAST_CUT_OFF, _CUT_OFF_FACTOR * self._traits["longest_game"])))

    def _play_within_limits(self, games: _Games) -> NDArray[Any]:
        """Play by the traits as they stand, and return all the results."""
        for name, value in self._traits.items():
            self._layers["traits"][name] = value
        for table, _ in games:
            self._table(table)[1].state.game.cut_off = self._cut_off
        played = self._play(games)
        return np.concatenate(played) if len(played) > 1 else played[0]

    def _take_step(self, step: int, games: _Games, rates: Rates) -> None:
        lesson, recipe, traits = self._lesson, self._recipe, self._traits
        # Among secrets, random moves would teach the network to misread its rivals.
        if not self._layout.encoder["has_secrets"]:
            self._layers["longest_opening"] = recipe.opening * self._players * traits["decisions_per_game"]
        cut_off, results = self._cut_off, self._play_within_limits(games)
        if not self._decisions:
            return
        self._note_lengths(results, cut_off, self._usual_seats(lesson.scenario))
        traits["lead_weight"] = recipe.lead_weight if traits["win_weight"] else 1.0
        write_rewards(self._learner.rewards, results, self._players, traits)
        self._learner.step(self._learner.gradient(self._players, traits, rates), rates.learning)
        self._learner.add_varying_inputs(self._layers["accumulators"])
        traits["temperature"] = rates.entropy * traits["spread"]
        if self._layout.has_sealed_choices and not traits["sees_seat"]:
            self._test_seats(sum(count for table, count in games if not table.rival))
        # Without luck or secrets, a trial is exact, and the rare one that ends the game matters most.
        is_exact = self._layout.encoder["is_deterministic"]
        if not (lesson.network or is_exact) and step == min(self._steps - 1, recipe.trying_steps):
            self._stop_idle_trying()

    def _note_lengths(self, results: NDArray[Any], cut_off: int, seats: float) -> None:
        traits, moves = self._traits, results["moves"]
        found = self._decisions / (seats * len(results))
        if self._lesson.restriction and self._lesson.network:
            # A restriction may leave so few decisions that a full batch of them would take far too long.
            found = max(found, self._lesson.network.traits["decisions_per_game"])
        traits["decisions_per_game"] += _LENGTH_RATE * (found - traits["decisions_per_game"])
        longest = moves[~results["is_cut_off"]].max(initial=0)
        if cut_off == self._most_moves and results["is_cut_off"].any():
            traits["can_stall"] = 1
        traits["longest_game"] = max(longest, _LONGEST_KEPT * traits["longest_game"]) if longest else cut_off

    def _test_seats(self, games: int) -> None:
        """Only the first games count, in which the pupil had every seat."""
        experience = self._learner.experience
        count = np.searchsorted(experience["decisions"]["game"][: self._decisions], games)
        self._seat_test.add(experience, self._learner.advantages[:count])
        self._traits["sees_seat"] = float(self._seat_test.tells_seats_apart)

    def _stop_idle_trying(self) -> None:
        """Forget the inputs of the kinds of move whose trials show nothing new, or favour a seat."""
        learner, encoder = self._learner, self._layout.encoder
        idle = idle_kinds(learner.experience, encoder)
        idle += uneven_kinds(learner.experience, encoder) if encoder["has_secrets"] else []
        is_kept = ~np.isin(
            learner.move_rows, [row for kind in idle for row in self._layout.trial_inputs[kind]]
        )
        weights = learner.weights()
        weights = weights._replace(moves=weights.moves[is_kept])
        self._learner = ActorCritic(weights, learner.rows, learner.move_rows[is_kept], *self._sizes)
        self._layers["tried_kinds"] = self._layout.tried_kinds(self._learner.move_rows)

    def _sharpness(self) -> float:
        """Sealed choices are a guessing game, in which a habit is soon punished. Without secrets, none is."""
        if self._layout.has_sealed_choices:
            return 1.0
        if self._layout.encoder["has_secrets"]:
            return self._recipe.sharpness_for(self._traits["decisions_per_game"])
        return self._recipe.sharpness

    def network(self) -> Network:
        learner, position, moves = self._learner, self._layout.position.names, self._layout.moves.names
        traits = {name: float(value) for name, value in self._traits.items()}
        traits["sharpness"] = self._sharpness()
        names = tuple(position[row] for row in learner.rows), tuple(moves[row] for row in learner.move_rows)
        return Network(*names, learner.weights(), traits)
