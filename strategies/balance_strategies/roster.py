"""A game's strategies: the built-in ones, weights files and users' code, and each as a run records it."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from numpy.typing import NDArray
from pydantic import Field, ValidationError

from balance_sim.core.errors import InputError, require, shortened, suggestion, unknown
from balance_sim.core.play import MAX_POOL
from balance_sim.core.records import address_of, new_records
from balance_sim.packs.model import Model, explain, mistake
from balance_sim.packs.tables.text import read_text, read_toml
from balance_sim.packs.tables.values import normalize, parse_float
from balance_sim.ruleset import Setup
from balance_strategies.core.choosing import AgentRecord
from balance_strategies.core.restriction import Restriction
from balance_strategies.core.user_code import Choice, modules_beside
from balance_strategies.network.files import NETWORK_SUFFIX, digest_of, load_network, read_network
from balance_strategies.network.layers import valuing_layers
from balance_strategies.network.observer import Observer

WEIGHTS_FORMAT = 1
USER_KERNEL = "own"  # A strategy that is a user's code has this kernel.
DEFAULT, SOLO, NOVICE = "balanced", "solo", "novice"
LEARNED, EXPERT = "learned", "expert"  # These two kernels take a network.
NETWORK_PLAYERS = {
    LEARNED: "Chooses by a network that taught itself, and shares no judgement with balanced.",
    EXPERT: "The same network, looking ahead where that pays. The strongest that studies can afford.",
}
SEARCH = "search"
MIXED = "mixed"  # This lineup is drawn afresh from the styles for each game.
FILE_SUFFIXES = (".toml", ".py", NETWORK_SUFFIX)
WITH_LOOK_AHEAD = f"{EXPERT}:"  # This prefix goes before a network's path.
DIGEST = r"^([0-9a-f]{16})?$"  # A digest is a network's hash, or empty.
_UNWEIGHTED = ("random", "greedy", LEARNED, EXPERT)
_HEADINGS = ("format", "game", "base", "about", "weights")


class Strategy(Model):
    """All that is needed to play a seat again: which kernel chooses, with what weights, and whose code."""

    name: str
    kernel: str
    weights: dict[str, float]
    code: str = ""
    plain: bool = False  # If so, the code runs uncompiled.
    # This holds the code of the files beside it that it imports, by name.
    modules: dict[str, str] = Field(default_factory=dict, repr=False)
    network: str = Field(default="", pattern=DIGEST, repr=False)  # This is the hash of the network's file.
    # A run keeps this file beside its record.
    network_file: bytes = Field(default=b"", exclude=True, repr=False)
    # A study trains this strategy's network for the game that it studies, and supplies it just before play.
    is_trained_by_study: bool = Field(default=False, exclude_if=lambda is_so: not is_so)
    restriction: Restriction | None = Field(default=None, exclude_if=lambda found: found is None)

    @property
    def awaits_network(self) -> bool:
        return self.is_trained_by_study and not self.network

    def as_named(self) -> "Strategy":
        """The strategy as the user named it, without a network that a study supplied."""
        return self.without_file().model_copy(update={"network": ""}) if self.is_trained_by_study else self

    def looking_ahead(self) -> "Strategy":
        """`expert`, with this strategy's network."""
        return self.model_copy(update={"kernel": EXPERT, "name": WITH_LOOK_AHEAD + self.name})

    def without_file(self) -> "Strategy":
        return self.model_copy(update={"network_file": b""}) if self.network_file else self

    def with_network(self, content: bytes) -> "Strategy":
        return self.model_copy(update={"network": digest_of(content), "network_file": content})

    def restricted(self, restriction: Restriction | None) -> "Strategy":
        return self.model_copy(update={"restriction": restriction})

    def named(self, name: str) -> "Strategy":
        return self.model_copy(update={"name": name})

    def with_weights(self, weights: Mapping[str, float]) -> "Strategy":
        return self.model_copy(update={"weights": {**self.weights, **weights}})


@cache
def _shipped_network(sources: Path) -> bytes:
    return (sources / f"network{NETWORK_SUFFIX}").read_bytes()


@dataclass(frozen=True)
class Roster:
    game: str
    agent: type[AgentRecord]  # This record holds a seat's weights and cached estimates.
    workspace: type  # Search and users' code work in this record.
    weights: type[Model]
    kernels: Mapping[str, Callable[..., int]]
    # Each built-in strategy has a description. Those that are not kernels are files under `styles/`.
    about: Mapping[str, str]
    sources: Path  # This folder holds the game's strategy kernels.
    choice: type[Choice] = Choice  # A user's strategy sees a move as this record.
    observer: Observer | None = None  # Without an observer, the game has no network and cannot be trained.
    styles: tuple[str, ...] = ()  # A mixed lineup is drawn from these built-in strategies.
    # A mixed lineup's pool is larger than this, so changing it changes which styles a seed draws.
    most_players: int = 5
    layers: tuple[str, ...] = (DEFAULT,)  # These files make up the weights of `balanced`.

    def __post_init__(self) -> None:
        require(
            len(self.styles) <= MAX_POOL,
            f"{self.game} has {len(self.styles)} styles; the most is {MAX_POOL}.",
        )

    def has(self, name: str) -> bool:
        """Whether there is such a strategy. `learned` and `expert` count only with a shipped network."""
        if name in (LEARNED, EXPERT):
            return name in self.about and bool(self.network)
        return bool(self.styles) if name == MIXED else name in self.about

    @property
    def names(self) -> list[str]:
        """All that a user can ask for."""
        return list(filter(self.has, [*self.about, MIXED]))

    @property
    def network(self) -> bytes:
        """The file of the network by which `learned` and `expert` play."""
        return _shipped_network(self.sources) if self.observer else b""

    def for_players(self, players: int) -> "Roster":
        """The roster for a number of players. Playing alone for a score has its own weights."""
        return replace(self, layers=(DEFAULT, SOLO)) if players == 1 and self._file(SOLO).exists() else self

    def _file(self, name: str) -> Path:
        return self.sources / "styles" / f"{name}.toml"

    def validate(self, strategy: Strategy) -> None:
        """Refuse a stored strategy that this game cannot play."""
        if strategy.kernel not in self.kernels:
            raise unknown("kernel", strategy.kernel, self.kernels)
        require(
            bool(strategy.code) == (strategy.kernel == USER_KERNEL),
            f"The strategy '{shortened(strategy.name)}' has no code, or has no use for it.",
        )
        require(
            bool(strategy.network) == (strategy.kernel in (LEARNED, EXPERT)),
            f"The strategy '{shortened(strategy.name)}' has no network, or has no use for one.",
        )
        self._validate_weights(strategy, f"The strategy '{shortened(strategy.name)}'")

    def _validate_weights(self, strategy: Strategy, where: str) -> None:
        try:
            self.weights.model_validate(strategy.weights)
        except ValidationError as error:
            name, problem = explain(error)
            raise mistake(f"{where}, {name}", problem) from None

    @cached_property
    def _shipped(self) -> dict[str, Strategy]:
        files = (read_toml(self._file(layer))["weights"] for layer in self.layers)
        weights = {name: value for file in files for name, value in file.items()}
        return {
            name: Strategy(name=name, kernel=name, weights=weights)
            for name in self.kernels
            if name != USER_KERNEL
        }

    def strategy(self, name: str, *, plain: bool = False) -> Strategy:
        """A built-in strategy by name, or a user's by the path of its file."""
        path = Path(name).expanduser() if name.lower().endswith(FILE_SUFFIXES) else Path()
        if path.suffix.lower() == ".toml":
            return self._from_file(path)
        if path.suffix.lower() == NETWORK_SUFFIX:
            content = load_network(path)
            self.require_network(content, str(path))
            return self.for_self_play().with_network(content).named(path.stem)
        if path.suffix.lower() == ".py":
            require(USER_KERNEL in self.kernels, f"{self.game} takes no strategy written in Python.")
            weights = self._shipped[DEFAULT].weights
            code = read_text(path)
            require(bool(code.strip()), f"{path} is empty. A strategy defines choose(game, pack, moves).")
            modules = {module.stem: read_text(module) for module in modules_beside(path)}
            return Strategy(
                name=path.stem, kernel=USER_KERNEL, weights=weights, code=code, plain=plain, modules=modules
            )
        return self._built_in(name)

    def pool(self) -> list[Strategy]:
        """What a mixed lineup is drawn from: each style equally often, and more in all than any seats."""
        styles = [self._built_in(name) for name in self.styles]
        return styles * (self.most_players // len(styles) + 1)

    def _built_in(self, name: str) -> Strategy:
        require(normalize(name) != MIXED, f"'{MIXED}' is a whole table, and cannot take one seat.")
        # Listing the names reads the network, which a new game lacks until it has been trained.
        if not self.has(normalize(name)) and normalize(name) not in self.names:
            problem = unknown("strategy", name, self.names)
            raise InputError(f"{problem} For a file of your own, give its path, with .py, .toml or .npz.")
        name = normalize(name)
        if name in (LEARNED, EXPERT) and self.network:
            return self._shipped[name].with_network(self.network)
        return self._shipped.get(name) or self._from_file(self._file(name))

    def _from_file(self, path: Path) -> Strategy:
        document = {normalize(key): value for key, value in read_toml(path).items()}
        require(bool(document), f"{path} is empty. Give it a base, or a line such as: slip = 1")
        version, game = document.get("format", WEIGHTS_FORMAT), str(document.get("game", self.game))
        require(
            str(version).removesuffix(".0") == str(WEIGHTS_FORMAT),
            f"{path} is in weights format {shortened(repr(version))}; this version reads format "
            f"{WEIGHTS_FORMAT}.",
        )
        require(normalize(game) == normalize(self.game), f"{path} is for {shortened(game)}, not {self.game}.")
        try:
            base = self._built_in(str(document.get("base", DEFAULT)))
        except InputError as error:
            raise InputError(f"{path}, base: {error}") from None
        changed = self._with_changes(base, self._changes(path, document), path).named(path.stem)
        self._validate_weights(changed, str(path))
        return changed

    def _with_changes(self, base: Strategy, changes: Mapping[str, float], path: Path) -> Strategy:
        require(
            not (changes and base.kernel in _UNWEIGHTED), f"{path}: {base.name} has no weights to change."
        )
        return base.with_weights(changes)

    def _changes(self, path: Path, document: Mapping[str, Any]) -> dict[str, float]:
        """The weights under `[weights]`, or at the top where that heading was left out."""
        table = document.get("weights", {})
        require(
            isinstance(table, dict),
            f"{path}: write [weights] as a heading, with a weight on each line below.",
        )
        changes = {}
        for key, value in [
            *((key, given) for key, given in document.items() if key not in _HEADINGS),
            *table.items(),
        ]:
            name = normalize(key)
            require(name not in _HEADINGS, f"{path}: move '{name}' above the [weights] heading.")
            if name not in self.weights.model_fields:
                nearest = suggestion(name, [*self.weights.model_fields, *_HEADINGS])
                raise InputError(f"{path}: unknown weight '{shortened(key)}'. {nearest}")
            require(name not in changes, f"{path}: {name} is given twice.")
            try:
                changes[name] = parse_float(str(value))
            except ValueError as error:
                raise mistake(f"{path}, {name}", str(error)) from None
        return changes

    def weights_file(self, weights: Mapping[str, float], about: str, base: str = DEFAULT) -> str:
        headings = {"format": WEIGHTS_FORMAT, "game": self.game, "base": base, "about": about}
        lines = [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in headings.items()]
        return "\n".join(
            [*lines, "", "[weights]", *(f"{name} = {value!r}" for name, value in weights.items()), ""]
        )

    def agents(self, seats: Sequence[Strategy]) -> NDArray[Any]:
        agents = new_records(self.agent, len(seats))
        names = list(self.weights.model_fields)
        agents["weights"] = [tuple(strategy.weights[name] for name in names) for strategy in seats]
        return agents

    def require_tunable(self, strategy: Strategy) -> None:
        require(
            strategy.kernel == DEFAULT,
            f"Only {DEFAULT}, its styles and weights files can be tuned, and not {strategy.name}.",
        )

    def require_observer(self) -> Observer:
        if self.observer is None:
            raise InputError(f"{self.game} declares no inputs for a network.")
        return self.observer

    def for_self_play(self) -> Strategy:
        """`learned` with no network, which training supplies."""
        return self._shipped[LEARNED].model_copy(update={"is_trained_by_study": False})

    def without_training(self, strategy: Strategy) -> Strategy:
        """The strategy, or if it awaits a network, another that can test the rules at once."""
        return strategy

    def prepare_state(self, state: Any, seats: Sequence[Strategy]) -> None:
        """Tell a state in which only these strategies will play what they do not need it to keep."""

    def ask_for_chances(self, state: Any) -> None:
        """Have the networks note each seat's chance of winning as they play in this state, if they can."""

    def require_network(self, content: bytes, where: str) -> None:
        read_network(content, self.game, self.require_observer(), where)

    def kernel_of(self, seat: Strategy) -> Callable[..., int]:
        return self.kernels[seat.kernel]

    def layers_of(self, content: bytes, setup: Setup) -> list[Any]:
        """A fresh `Layers` record for each network in a file."""
        observer = self.require_observer()
        return [valuing_layers(read_network(content, self.game, observer), observer.questions)]

    def seat_networks(self, workspace: Any, seats: Sequence[Strategy], setup: Setup) -> object:
        """Give the seats their networks in a fresh workspace. The result must live as long as that does."""
        files = {seat.network: seat.network_file for seat in seats if seat.network}
        layers = {digest: self.layers_of(content, setup) for digest, content in files.items()}
        for number, seat in enumerate(seats):
            if seat.network:
                entrant = workspace["search_context"]["entrants"][number]
                seat_layers(entrant, layers[seat.network])
                entrant["looks_ahead"] = seat.kernel == EXPERT
        return layers


def seat_layers(entrant: Any, layers: Sequence[Any]) -> None:
    entrant["count"], entrant["networks"][: len(layers)] = len(layers), list(map(address_of, layers))
