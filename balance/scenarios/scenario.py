"""A scenario is all that decides how a seed's games go: the game, its set-up and the strategies.

It is validated once, and it is what a run records.
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from balance.base.flags import flag_name
from balance.base.inputs import Inputs
from balance.base.known_code import admit, allow_in_this_process
from balance.base.values import Names, names, parse_int, round_down
from balance.scenarios.game_spec import Costs, GameSource, GameSpec, Part
from balance.scenarios.registry import game_of, options_of, registered_game
from balance.scenarios.seatings import with_unique_names
from balance.scenarios.user_code import user_code
from balance_reports.evidence.contest import Contest
from balance_reports.evidence.figures import GameMeasures
from balance_reports.evidence.rows import networks_among
from balance_reports.evidence.scenario_info import DealtField, ScenarioInfo, SettingInfo
from balance_reports.stats.tiers import MIN_DECK_SIZE
from balance_sim.core.errors import InputError, require
from balance_sim.core.play import MAX_POOL
from balance_sim.packs import dominance
from balance_sim.packs.differences import brief_changes, reworded_pieces
from balance_sim.packs.loading import change_pack, load_pack, pack_from_json
from balance_sim.packs.model import Model, Pack, Piece
from balance_sim.packs.tables.values import normalize
from balance_sim.ruleset import Setup
from balance_strategies.network.files import digest_of, read_networks
from balance_strategies.roster import EXPERT, FILE_SUFFIXES, LEARNED, MIXED, SEARCH, WITH_LOOK_AHEAD, Strategy

_CHUNK_SECONDS = 1.0
_PLAIN_SECONDS = 300e-6  # A decision in plain Python takes about this long.
_NAMING_PHRASES = 2  # This many phrases of a scenario's description go into a folder's name.


def _by_kind(rows: Mapping[str, Piece], decks: Mapping[str, str]) -> dict[str, str]:
    """Each piece's kind with its deck, such as "treasure card".

    A deck stays whole unless most of it is of kinds that are large enough to have a median, since the
    column may just name each card's own effect.
    """
    kinds = {
        name: " ".join([*re.findall(r"[^\W_]+", str(getattr(row, row.kind_column, "")).lower()), decks[name]])
        for name, row in rows.items()
    }
    sizes, of_deck = Counter(kinds.values()), Counter(decks.values())
    in_large = Counter(decks[name] for name, kind in kinds.items() if sizes[kind] >= MIN_DECK_SIZE)
    return {name: kinds[name] if 2 * in_large[deck] > of_deck[deck] else deck for name, deck in decks.items()}


@dataclass(frozen=True)
class Pieces:
    """The pieces that players can take in a scenario. Every mapping is keyed by a piece's id."""

    rows: Mapping[str, Piece]
    tables: Mapping[str, str]
    decks: dict[str, str]  # This is what the pieces of its table are called.
    peers: dict[str, str]  # A piece is judged among those that have the same name here, as they do its job.
    tried_as: Mapping[str, str]  # A piece is tried as itself, unless the rules cannot tell it from another.

    @staticmethod
    def of(game: GameSpec, pack: Pack) -> "Pieces":
        found = {row.id: (table, row) for table, row in game.rules.pieces_in(pack)}
        others = game.rules.tried_as(pack)
        for name, twin in others.items():
            table = found[twin][0]
            found[name] = table, next(row for row in pack.deck(table) if row.id == name)
        rows = {name: row for name, (_, row) in found.items()}
        decks = {name: game.kind_in(table) for name, (table, _) in found.items()}
        return Pieces(
            rows,
            {name: table for name, (table, _) in found.items()},
            decks,
            # In a shipped game, all the pieces of a table do one job.
            _by_kind(rows, decks) if game.source else decks,
            {name: others.get(name, name) for name in found},
        )

    def _by_table(self) -> Iterable[list[Piece]]:
        found = defaultdict(list)
        for name, row in self.rows.items():
            found[self.tables[name]].append(row)
        return found.values()

    @cached_property
    def twins(self) -> dict[str, str]:
        return {name: twin for rows in self._by_table() for name, twin in dominance.twins(rows).items()}

    @cached_property
    def strictly_better(self) -> list[tuple[str, str]]:
        return [pair for rows in self._by_table() for pair in dominance.strictly_better(rows)]


class ScenarioRecord(Model):
    """A scenario as it is stored, and as it travels to a cluster."""

    game: str
    rules_version: int
    pack_hash: str
    players: int
    options: dict[str, Any]
    strategies: list[Strategy]
    pack: dict[str, Any]
    source: GameSource | None = None

    def text(self) -> str:
        return json.dumps(self.model_dump())


@dataclass(frozen=True)
class Scenario:
    game: GameSpec
    setup: Setup
    # If there are more strategies than players, each game draws its own from them.
    seats: tuple[Strategy, ...]
    # A study that trains the players trains them further for this set-up. See `adapted`.
    adapted_to: Setup | None = None
    adapting_share: float | None = None  # That takes this share of a first training, or else the usual one.

    @property
    def players(self) -> int:
        return self.setup.players

    @property
    def is_mixed(self) -> bool:
        return len(self.seats) > self.players

    @property
    def seat_names(self) -> list[str]:
        return [MIXED] * self.players if self.is_mixed else [seat.name for seat in self.seats]

    @property
    def pack(self) -> Pack:
        return self.setup.pack

    @cached_property
    def pieces(self) -> Pieces:
        return Pieces.of(self.game, self.pack)

    @cached_property
    def _network_counts(self) -> list[int]:
        """How many networks each file has, among the players of a user's game."""
        return [
            len(read_networks(file, self.game.name))
            for file in {seat.network_file for seat in self.seats if seat.network_file and self.game.source}
        ]

    @property
    def networks(self) -> int:
        """How many networks, which were trained apart, play the games in turn."""
        return networks_among(self._network_counts)

    def has_players_of(self, other: "Scenario") -> bool:
        """Whether the two scenarios have the same strategy in every seat that both have."""
        pairs = zip(self.seats, other.seats, strict=False)
        return all(mine.as_named() == theirs.as_named() for mine, theirs in pairs)

    @property
    def awaits_network(self) -> bool:
        return any(seat.awaits_network for seat in self.seats)

    def with_network(self, content: bytes) -> "Scenario":
        """A copy with that network's file in each seat that awaits one."""
        seats = (seat.with_network(content) if seat.awaits_network else seat for seat in self.seats)
        return replace(self, seats=tuple(seats))

    def adapted(self, share: float | None = None) -> "Scenario":
        """The scenario as one side of a comparison. Copies of it that are changed keep its players."""
        return replace(self, adapted_to=self.setup, adapting_share=share)

    def is_same_game(self, other: "Scenario") -> bool:
        """Whether every seed must go the same way in both scenarios, however they were written."""
        if self.plays_like(other):
            return True
        if self.game.source or (self.game.name, self.seats) != (other.game.name, other.seats):
            return False
        mine, theirs = (scenario.game.rules.pack_record(scenario.setup) for scenario in (self, other))
        return bool(mine.tobytes() == theirs.tobytes())

    def plays_like(self, other: "Scenario") -> bool:
        """Whether the two scenarios differ in nothing but the pieces' names, grades and notes."""
        mine, theirs = (
            (
                scenario.game.name,
                scenario.game.source,
                scenario.players,
                scenario.setup.options,
                scenario.seats,
                scenario.pack.fingerprint(),
            )
            for scenario in (self, other)
        )
        return mine == theirs

    @cached_property
    def costs(self) -> Costs:
        return self.game.costs_at(self.setup)

    @cached_property
    def measures(self) -> GameMeasures:
        return self.game.measures_at(self.setup)

    @cached_property
    def dealt(self) -> tuple[DealtField, ...]:
        return self.game.dealt_at(self.setup)

    @property
    def contest(self) -> Contest:
        return self.measures.contest

    @property
    def seconds_per_game(self) -> float:
        """Roughly how long a game takes on one core."""
        default_seconds, decisions = self.costs.seconds_per_game(self.setup), self.costs.decisions_per_seat
        budgets = (seat.weights["rollouts"] for seat in self.seats if seat.kernel == SEARCH)
        rollouts = sum(max(budget, self.costs.min_rollouts) for budget in budgets)
        # A rollout is half a game on average.
        searching = rollouts * decisions * self.costs.searched_share / 2
        factors = {LEARNED: self.costs.learned_factor, EXPERT: self.costs.expert_factor}
        thinking = sum(factors.get(seat.kernel, 1) for seat in self.seats) / max(1, len(self.seats))
        return (
            default_seconds * (max(1, thinking) + searching)
            + sum(seat.plain for seat in self.seats) * decisions * _PLAIN_SECONDS
        )

    @property
    def chunk_games(self) -> int:
        """The number of games in a chunk, which is small enough that a stop loses about a second of play."""
        return max(1, min(self.costs.chunk_games, int(_CHUNK_SECONDS / self.seconds_per_game)))

    def default_games(self, games: int) -> int:
        """Scale a default number of games down for strategies as slow as `search`."""
        slower = self.seconds_per_game / self.costs.seconds_per_game(self.setup)
        return round_down(games * min(1, self.costs.max_slowdown / slower))

    def describe(self) -> str:
        return ", ".join(self.game.rules.describe(self.setup).values())

    def differences_from(self, other: "Scenario") -> list[str]:
        mine, theirs = (scenario.game.rules.describe(scenario.setup) for scenario in (self, other))
        found = [phrase for topic, phrase in mine.items() if phrase != theirs.get(topic)]
        if not self.has_players_of(other):
            found.append(f"played by {', '.join(dict.fromkeys(self.seat_names))}")
        if self.game.source != other.game.source:
            found.append("other rules")
        return found + brief_changes(other.pack, self.pack)

    def headline(self) -> str:
        return f"{self.game.rules.title}: {self.describe()}"

    def slug(self) -> str:
        """A short name, for a run's folder."""
        phrases = list(self.game.rules.describe(self.setup).values())[:_NAMING_PHRASES]
        return "-".join([self.game.name, *re.findall(r"\w+", " ".join(phrases))])

    def info(self) -> ScenarioInfo:
        rules = self.game.rules
        shipped = load_pack(rules.schema)
        return ScenarioInfo(
            title=rules.title,
            phrases=rules.describe(self.setup),
            strategies=self.seat_names,
            is_mixed=self.is_mixed,
            options=self.setup.options,
            settings={
                key: SettingInfo(entry.value, entry.low, entry.high)
                for key, entry in self.pack.entries.items()
            },
            pieces={
                table: [{**row.model_dump(), "label": row.label, "text": rules.explain(row)} for row in rows]
                for table, rows in self.pack.tables.items()
            },
            changes=brief_changes(shipped, self.pack),
            strictly_better=self.pieces.strictly_better,
            reworded=reworded_pieces(shipped, self.pack, rules.explain),
            # A stored run's built-in players keep the network that was shipped when it was played.
            has_trained_network=1 in self._network_counts
            or any(
                seat.network_file != self.game.roster.network
                for seat in self.seats
                if seat.network and seat.name not in (LEARNED, EXPERT) and not self.game.source
            ),
            networks=self.networks,
            has_handicap=Part.HANDICAP in self.game.parts,
            has_pieces=bool(self.pieces.rows),
            priced=[name for name, row in self.pieces.rows.items() if row.price_column],
            contest=self.contest,
        )

    def replace(
        self,
        *,
        players: int | None = None,
        changes: Sequence[str] = (),
        pack: Pack | None = None,
        **options: Any,
    ) -> "Scenario":
        """A copy of the scenario with something changed, which is validated again."""
        players = self.players if players is None else players
        require(
            (self.players == 1) == (players == 1) or self.contest.is_cooperative,
            "A solo game has other rules, and cannot be set against one with rivals.",
        )
        changes, given = options_among(self.game, changes)
        pack, options = pack or self.pack, options | given
        pack = change_pack(self.game.rules.schema, pack, changes) if changes else pack
        setup = valid_setup(self.game, players, pack, {**self.setup.options, **options})
        changed = replace(self, setup=setup, adapted_to=self.adapted_to if players == self.players else None)
        if self.is_mixed:
            return changed
        alike = len(set(self.seat_names)) == 1
        return changed.seated(self.seats[:1] if alike else self.seats)

    def require_rivals(self, study: str, instead: str = "simulate and compare work for one player") -> None:
        require(self.players > 1, f"{study} makes no sense for one player: {instead}.")

    def strategy(self, name: str, inputs: Inputs | None = None, *, plain: bool = False) -> Strategy:
        """Load a strategy by its name, or by its file's path, which `inputs` then records."""
        if name.lower().startswith(WITH_LOOK_AHEAD):
            learned = self.strategy(name[len(WITH_LOOK_AHEAD) :].strip(), inputs)
            require(learned.kernel == LEARNED, f"After '{WITH_LOOK_AHEAD}', give a file that train wrote.")
            return learned.looking_ahead()
        if inputs and name.lower().endswith(FILE_SUFFIXES):
            name = str(inputs.strategy_file(name))
        strategy = self.game.roster.for_players(self.players).strategy(name, plain=plain)
        # The code is loaded now, so that a mistake in it shows before anything is compiled.
        if strategy.code:
            if not (inputs and inputs.resumed):
                for code in (strategy.code, *strategy.modules.values()):
                    admit(Path(name).expanduser(), code)
            user_code(self.game, strategy)
        return strategy

    def played_by(self, strategy: Names, inputs: Inputs | None = None, *, plain: bool = False) -> "Scenario":
        if [normalize(name) for name in names(strategy)] == [MIXED]:
            self.game.require(Part.STYLES, f"'{MIXED}'")
            return replace(self, seats=tuple(self.game.roster.for_players(self.players).pool()))
        return self.seated(_distinct([self.strategy(name, inputs, plain=plain) for name in names(strategy)]))

    def seated(self, seats: Sequence[Strategy]) -> "Scenario":
        return replace(self, seats=_seated(seats, self.players))

    def record(self) -> ScenarioRecord:
        return ScenarioRecord(
            game=self.game.name,
            rules_version=self.game.rules.version,
            pack_hash=self.pack.fingerprint(),
            players=self.players,
            options=dict(self.setup.options),
            strategies=[seat.without_file() for seat in self.seats],
            pack=self.pack.to_json(),
            source=self.game.source,
        )

    @cached_property
    def text(self) -> str:
        return self.record().text()

    def __reduce__(self) -> tuple[Any, ...]:
        return _from_text, (
            self.text,
            *dict.fromkeys(seat.network_file for seat in self.seats if seat.network),
        )

    @staticmethod
    def from_record(record: ScenarioRecord, network_named: Callable[[str], bytes]) -> "Scenario":
        """Rebuild a stored scenario.

        `network_named` returns the contents of a network's file, given its hash.
        """
        game = game_of(record.source) if record.source else registered_game(record.game)
        seats = [
            strategy.with_network(network_named(strategy.network)) if strategy.network else strategy
            for strategy in record.strategies
        ]
        setup = valid_setup(
            game, record.players, pack_from_json(game.rules.schema, record.pack), record.options
        )
        is_mixed = setup.players < len(seats) <= MAX_POOL
        return Scenario(game, setup, tuple(seats) if is_mixed else _seated(seats, setup.players))


@lru_cache
def _from_text(text: str, *networks: bytes) -> Scenario:
    """Unpickle a scenario in a job.

    Its code was allowed where the job was made, and no run ever stores a job.
    """
    by_hash = {digest_of(network): network for network in networks}
    record = ScenarioRecord.model_validate(json.loads(text))
    texts = [code for seat in record.strategies for code in (seat.code, *seat.modules.values())]
    for code in [*texts, record.source.code if record.source else ""]:
        allow_in_this_process(code)
    return Scenario.from_record(record, by_hash.__getitem__)


def options_among(game: GameSpec, changes: Sequence[str]) -> tuple[list[str], dict[str, str]]:
    """Split changes into those of the pack, and those that give one of the game's options a value."""
    keywords = {
        option.keyword for option in options_of(game)
    } - game.rules.schema.settings.model_fields.keys()
    parts = {change: change.partition("=") for change in changes}
    given = {
        normalize(key): value.strip()
        for key, _, value in parts.values()
        if normalize(key) in keywords and value
    }
    return [change for change in changes if normalize(parts[change][0]) not in given], given


def valid_setup(game: GameSpec, players: int, pack: Pack, options: Mapping[str, Any]) -> Setup:
    rules, not_given = game.rules, dict.fromkeys(option.keyword for option in options_of(game))
    players = parse_int(players, f"--players for {rules.title}", rules.players[0], rules.players[-1])
    for name in options:
        require(name in not_given, f"{flag_name(name)} does not apply to {rules.title}.")
    return rules.resolve(Setup(players, pack, not_given | dict(options)))


def _seated(strategies: Sequence[Strategy], players: int) -> tuple[Strategy, ...]:
    if len(strategies) not in (1, players):
        raise InputError(
            f"--strategy names {len(strategies)} strategies for {players} players. "
            "Give one, or one for each seat."
        )
    return tuple(strategies) * (players // len(strategies))


def _distinct(seats: list[Strategy]) -> list[Strategy]:
    """Number the strategies that share a name, so that two different files do not pass for one strategy."""
    different = [seat for number, seat in enumerate(seats) if seat not in seats[:number]]
    apart = with_unique_names(different)
    return [apart[different.index(seat)] for seat in seats]
