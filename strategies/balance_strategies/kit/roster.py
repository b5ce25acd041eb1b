"""The strategies of a user's game: those that need no code, and those in its file."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from numpy.typing import NDArray
from pydantic import create_model

from balance_sim.core.errors import InputError, require
from balance_sim.core.moves import MAX_MOVES
from balance_sim.core.play import MAX_POOL
from balance_sim.core.records import new_records
from balance_sim.kit.memory.peeking import may_peek
from balance_sim.kit.public.marks import Between
from balance_sim.kit.reading.definition import Definition
from balance_sim.kit.running.dispatch import rule_names
from balance_sim.kit.wording import spaced
from balance_sim.packs.model import Model, Pack
from balance_sim.packs.tables.values import normalize
from balance_strategies.core.choosing import choose_at_random
from balance_strategies.core.weights import weight
from balance_strategies.kit.inputs import Layout, layout_of
from balance_strategies.kit.observer import OBSERVER
from balance_strategies.kit.players import by_network, by_search, by_strategy
from balance_strategies.kit.records import MAX_OWN_WEIGHTS, AgentState, Weights, Workspace
from balance_strategies.kit.rewards import with_rewards
from balance_strategies.roster import DEFAULT, EXPERT, LEARNED, NOVICE, SEARCH, Roster, Strategy

_QUICK_ROLLOUTS, _ROLLOUTS = 40, 400
_NOVICE_LAPSES = 1 / 3
_GUIDED = {"candidates": 6, "loyalty": 0.5}  # A search that has a strategy to guide it uses these weights.
_DEFAULT_WEIGHTS = {
    "slip": 0,
    "rollouts": _QUICK_ROLLOUTS,
    "candidates": MAX_MOVES,
    "reach": 1000,
    "trust": 0,
    "loyalty": 0,
    "lapses": 0,
}
_MAX_STRATEGIES = MAX_POOL - 1  # A mixed game also draws from the default strategy.


@dataclass(frozen=True)
class OwnRoster(Roster):
    """The roster of a user's game. It has no files of weights, and no network until one is trained."""

    file: str = ""
    default_weights: Mapping[str, float] = field(default_factory=dict)
    # Each strategy in the game's file has its rule's number here.
    rules: Mapping[str, int] = field(default_factory=dict)
    weighted: tuple[str, ...] = ()  # These strategies of the file take weights.
    forgetful: tuple[str, ...] = ()  # These strategies read nothing hidden, so they need no memory.
    layout: Layout | None = None

    @property
    def network(self) -> bytes:
        return b""

    def for_players(self, players: int) -> Roster:
        return self

    @cached_property
    def _shipped(self) -> dict[str, Strategy]:
        found = {
            name: Strategy(name=name, kernel=name, weights=dict(self.default_weights))
            for name in self.kernels
        }
        found.setdefault(DEFAULT, found[SEARCH].named(DEFAULT))
        return found | {
            SEARCH: found[SEARCH].with_weights({"rollouts": float(_ROLLOUTS)}),
            NOVICE: found[DEFAULT].with_weights({"lapses": _NOVICE_LAPSES}).named(NOVICE),
        }

    def strategy(self, name: str, *, plain: bool = False) -> Strategy:
        if normalize(name) in (LEARNED, EXPERT):
            raise InputError(
                f"{self.file} has no network yet. Run 'balance train', and name the file that it writes."
            )
        require(
            not name.lower().endswith(".py"),
            f"Write a strategy for {self.file} in that file, marked @strategy, and give its name.",
        )
        return super().strategy(name)

    def require_tunable(self, strategy: Strategy) -> None:
        choose = f"Give --strategy {' or '.join(self.weighted)}."
        add = "Add 'class Weights' with two or more, and a @strategy function that takes them."
        require(
            strategy.kernel in self.weighted,
            f"{strategy.name} has no weights to tune. {choose if self.weighted else add}",
        )

    def agents(self, seats: Sequence[Strategy]) -> NDArray[Any]:
        agents = new_records(self.agent, len(seats))
        own = [name for name in self.weights.model_fields if name not in Weights.model_fields]
        for name in Weights.model_fields:
            agents["weights"][name] = [seat.weights[name] for seat in seats]
        agents["weights"]["own"]["values"][:, : len(own)] = [
            [seat.weights[name] for name in own] for seat in seats
        ]
        agents["rule"] = [self.rules.get(seat.kernel, 0) for seat in seats]
        return agents

    def prepare_state(self, state: Any, seats: Sequence[Strategy]) -> None:
        state["game"]["memory"]["is_unwanted"] = all(seat.kernel in self.forgetful for seat in seats)

    def seat_networks(self, workspace: Any, seats: Sequence[Strategy], pack: Pack) -> None:
        super().seat_networks(workspace, seats, pack)
        if self.layout and any(seat.kernel in (LEARNED, EXPERT) for seat in seats):
            self.layout.fitting(pack).write(workspace["scratch"])


def roster_of(game: Definition, solo_score: Callable[[], float]) -> Roster:
    """Build a game's roster. `solo_score` gives the rough size of a solo game's score."""
    own, layout = game.functions.strategies, layout_of(game)
    if len(own) > _MAX_STRATEGIES:
        raise game.script.mistake(
            game.script.line_of(own[-1].name),
            f"the file has {len(own)} strategies, and the most is {_MAX_STRATEGIES}",
        )
    about = {strategy.name: strategy.about for strategy in own}
    is_guided = DEFAULT in about
    model, values = _weights(game)
    observer = with_rewards(OBSERVER, game.functions.winning, solo_score)

    return OwnRoster(
        game=game.name,
        agent=AgentState,
        workspace=Workspace,
        weights=model,
        kernels={
            "random": choose_at_random,
            SEARCH: by_search,
            **dict.fromkeys((LEARNED, EXPERT), by_network),
            **dict.fromkeys(about, by_strategy),
        },
        about={
            "random": "Picks evenly among the legal moves.",
            NOVICE: f"Plays as {DEFAULT} does, but makes one move in three at random.",
            DEFAULT: f"Tries every move by playing on at random, about {_QUICK_ROLLOUTS} times a decision, "
            "or more if it has many moves.",
            **about,
            SEARCH: f"Tries its moves by playing on {f'as {DEFAULT}' if is_guided else 'at random'}, "
            f"{_ROLLOUTS} times a decision.",
        },
        sources=Path(__file__).parent,
        observer=replace(observer, names=layout.names) if layout else None,
        styles=tuple(dict.fromkeys([DEFAULT, *about])) if about.keys() - {DEFAULT} else (),
        most_players=game.players[-1],
        file=game.script.file,
        default_weights={
            name: float(value)
            for name, value in (_DEFAULT_WEIGHTS | (_GUIDED if is_guided else {}) | values).items()
        },
        rules={name: rule_names(game).index(name) for name in about},
        weighted=tuple(strategy.name for strategy in own if strategy.has_weights),
        forgetful=("random", *(name for name in about if not may_peek(game, name))),
        layout=layout,
    )


def _weights(game: Definition) -> tuple[type[Model], dict[str, float]]:
    """The model of the game's weights, and the default values of those that its file declares."""
    fields: dict[str, Any] = {}
    for name, declared in game.weights.fields.items():
        if declared.shape.kind is not float or not isinstance(declared.default, Between):
            raise game.script.mistake(declared.line, f"write a weight as '{name}: float = between(1, 0, 5)'")
        if name in Weights.model_fields or hasattr(Model, name) or name != normalize(name):
            raise game.script.mistake(
                declared.line, f"'{name}' cannot name a weight. Use another lower-case word"
            )
        if len(fields) == MAX_OWN_WEIGHTS:
            problem = f"the file has {len(game.weights.fields)} weights, and the most is {MAX_OWN_WEIGHTS}"
            raise game.script.mistake(declared.line, problem)
        about = game.script.comment_on(declared.line) or spaced(name).capitalize()
        fields[name] = (float, weight("worth", about, declared.default.low, declared.default.high))
    values = {name: declared.default.value for name, declared in game.weights.fields.items()}
    return create_model("Weights", __base__=Weights, **fields), values
