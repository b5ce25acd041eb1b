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
from balance_sim.core.records import address_of, new_records
from balance_sim.kit.memory.peeking import may_peek
from balance_sim.kit.public.marks import Between
from balance_sim.kit.reading.definition import Definition
from balance_sim.kit.running.dispatch import rule_names
from balance_sim.kit.wording import spaced
from balance_sim.packs.model import Model
from balance_sim.packs.tables.values import normalize
from balance_sim.ruleset import Setup
from balance_strategies.core.choosing import choose_at_random
from balance_strategies.core.weights import weight
from balance_strategies.kit.expert import PASSES
from balance_strategies.kit.forecast import by_expert_or_forecast
from balance_strategies.kit.format1 import inputs as valuing_inputs
from balance_strategies.kit.format1.observer import OBSERVER
from balance_strategies.kit.format1.player import by_valuing
from balance_strategies.kit.format1.rewards import with_win_chances
from balance_strategies.kit.inputs import Layout, layout_of
from balance_strategies.kit.players import by_search, by_strategy
from balance_strategies.kit.policy import by_policy
from balance_strategies.kit.records import MAX_OWN_WEIGHTS, AgentState, Weights, Workspace
from balance_strategies.network.files import read_network, read_networks, values_moves
from balance_strategies.network.layers import valuing_layers
from balance_strategies.network.observer import Observer
from balance_strategies.roster import DEFAULT, EXPERT, LEARNED, NOVICE, SEARCH, Roster, Strategy

_QUICK_ROLLOUTS, _ROLLOUTS = 40, 400
_NOVICE_LAPSES, _NOVICE_SLIP = 1 / 3, 1.0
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


@dataclass(frozen=True, kw_only=True)
class OwnRoster(Roster):
    """The roster of a user's game. It has no files of weights, and its studies train its networks."""

    file: str = ""
    default_weights: Mapping[str, float] = field(default_factory=dict)
    # Each strategy in the game's file has its rule's number here.
    rules: Mapping[str, int] = field(default_factory=dict)
    weighted: tuple[str, ...] = ()  # These strategies of the file take weights.
    forgetful: tuple[str, ...] = ()  # These strategies read nothing hidden, so they need no memory.
    definition: Definition

    @property
    def network(self) -> bytes:
        return b""

    @property
    def names(self) -> list[str]:
        return [*super().names, LEARNED, EXPERT]

    def without_training(self, strategy: Strategy) -> Strategy:
        return self._short_search if strategy.awaits_network else strategy

    @property
    def _short_search(self) -> Strategy:
        return Strategy(name=SEARCH, kernel=SEARCH, weights=dict(self.default_weights))

    def for_players(self, players: int) -> Roster:
        return self

    @cached_property
    def _shipped(self) -> dict[str, Strategy]:
        found = {
            name: Strategy(name=name, kernel=name, weights=dict(self.default_weights))
            for name in self.kernels
        }
        for name in (LEARNED, EXPERT):
            player = found[name].with_weights({"rollouts": float(PASSES)})
            found[name] = player.model_copy(update={"is_trained_by_study": True})
        found.setdefault(DEFAULT, found[LEARNED].named(DEFAULT))
        return found | {
            SEARCH: found[SEARCH].with_weights({"rollouts": float(_ROLLOUTS)}),
            NOVICE: novice_of(found[DEFAULT]),
        }

    def strategy(self, name: str, *, plain: bool = False) -> Strategy:
        require(
            not name.lower().endswith(".py"),
            f"Write a strategy for {self.file} in that file, marked @strategy, and give its name.",
        )
        return super().strategy(name)

    def _with_changes(self, base: Strategy, changes: Mapping[str, float], path: Path) -> Strategy:
        """A network has one weight. A file that gives the default any other was written for a search."""
        if base.kernel == LEARNED and changes.keys() <= {"slip"}:
            return base.with_weights(changes)
        is_default = base.name in (DEFAULT, NOVICE)
        return super()._with_changes(self.without_training(base) if is_default else base, changes, path)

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
        agents["entrant"] = range(len(seats))
        agents["rule"] = [self.rules.get(seat.kernel, 0) for seat in seats]
        return agents

    def prepare_state(self, state: Any, seats: Sequence[Strategy]) -> None:
        state["game"]["memory"]["is_unwanted"] = all(seat.kernel in self.forgetful for seat in seats)

    def ask_for_chances(self, state: Any) -> None:
        state["game"]["wants_chances"], state["game"]["has_chances"] = True, False

    def require_network(self, content: bytes, where: str) -> None:
        if values_moves(content, where):
            read_network(content, self.game, self.valuing_observer, where)
        else:
            read_networks(content, self.game, where)

    def kernel_of(self, seat: Strategy) -> Callable[..., int]:
        return by_valuing if _is_valuing(seat) else super().kernel_of(seat)

    def layers_of(self, content: bytes, setup: Setup) -> list[Any]:
        if values_moves(content):
            observer = self.valuing_observer
            return [valuing_layers(read_network(content, self.game, observer), observer.questions)]
        return [self.layout(setup).layers_of(network) for network in read_networks(content, self.game)]

    def seat_networks(self, workspace: Any, seats: Sequence[Strategy], setup: Setup) -> object:
        kept = [super().seat_networks(workspace, seats, setup)]
        if any(map(_is_valuing, seats)):
            self._valuing_layout.fitting(setup.pack).write(workspace["scratch"])
        if any(seat.kernel in (LEARNED, EXPERT) and not _is_valuing(seat) for seat in seats):
            kept.append(encoder := self.layout(setup).encoder)
            workspace["sight"]["encoder"] = address_of(encoder)
        return kept

    def layout(self, setup: Setup) -> Layout:
        return layout_of(self.definition, setup)

    @cached_property
    def _valuing_layout(self) -> valuing_inputs.Layout:
        if layout := valuing_inputs.layout_of(self.definition):
            return layout
        raise InputError(f"{self.file} has grown too large for a network of format 1. Train another.")

    @cached_property
    def valuing_observer(self) -> Observer:
        """How a network of format 1 observes the game."""
        observer = with_win_chances(OBSERVER, self.definition.functions.winning)
        return replace(observer, names=self._valuing_layout.names)


def novice_of(player: Strategy) -> Strategy:
    """The player with a beginner's mistakes."""
    # The scores of a file's strategy have no known scale, so they cannot say which moves are close.
    errors = {"slip": _NOVICE_SLIP} if player.kernel == LEARNED else {"lapses": _NOVICE_LAPSES}
    return player.with_weights(errors).named(NOVICE)


def _is_valuing(seat: Strategy) -> bool:
    return bool(seat.network) and values_moves(seat.network_file)


def roster_of(game: Definition) -> OwnRoster:
    own = game.functions.strategies
    if len(own) > _MAX_STRATEGIES:
        raise game.script.mistake(
            game.script.line_of(own[-1].name),
            f"the file has {len(own)} strategies, and the most is {_MAX_STRATEGIES}",
        )
    about = {strategy.name: strategy.about for strategy in own}
    is_guided = DEFAULT in about
    model, values = _weights(game)

    return OwnRoster(
        game=game.name,
        agent=AgentState,
        workspace=Workspace,
        weights=model,
        kernels={
            "random": choose_at_random,
            SEARCH: by_search,
            LEARNED: by_policy,
            EXPERT: by_expert_or_forecast,
            **dict.fromkeys(about, by_strategy),
        },
        about={
            "random": "Picks evenly among the legal moves.",
            NOVICE: f"Plays as {DEFAULT} does, but "
            f"{'makes one move in three at random' if is_guided else 'errs between moves that are close'}.",
            DEFAULT: f"The default, which is {LEARNED}.",
            **about,
            LEARNED: "Chooses by networks that teach themselves, in the first study that needs them.",
            EXPERT: "The same networks, looking ahead.",
            SEARCH: f"Tries its moves by playing on {f'as {DEFAULT}' if is_guided else 'at random'}, "
            f"{_ROLLOUTS} times a decision.",
        },
        sources=Path(__file__).parent,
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
        definition=game,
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
