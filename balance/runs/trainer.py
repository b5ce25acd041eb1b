"""Gives the players of a user's game their networks: it finds those that are kept, and trains the rest.

A run has base players for each player count, trained for its first scenario with that count. They play all
its games, except that each side that is judged against another gets the same further training from them.
The players of a further count adapt from those of the run's first, which does about as well as a whole
training from nothing, and better in a co-op that is hard to win.
"""

import ast
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache

from balance.base.progress import Progress, duration
from balance.runs.engine.executor import Executor
from balance.runs.engine.fingerprint import engine_build
from balance.runs.players_check import check_players, check_seconds
from balance.runs.self_play import NETWORKS, Networks, SelfPlay
from balance.runs.store.players import Features, Players, PlayerStore, user_cache
from balance.scenarios.scenario import Scenario
from balance_reports.evidence.checks import PlayersCheck
from balance_sim.core.errors import GameStoppedError
from balance_sim.ruleset import Setup
from balance_strategies.network.files import digest_of, read_networks

TRAINING_SECONDS = 90.0  # By default, a first training takes about this long on one core.
_ADAPTING_SHARE, _BRIEF_SHARE = 0.27, 0.1  # Both are shares of a first training.
_SEED, _ADAPTING_SEED, _SIDES_SEED = 0, 1, 2  # Players are kept, so they depend on no study's seed.
_MIN_STEPS, _MIN_BATCH = 8, 256  # A very short training takes smaller steps, so as to have several.


@dataclass(frozen=True)
class PlannedTraining:
    seconds: float  # It takes about this long on one core.
    is_first: bool
    is_brief: bool
    games_played: int = 0  # Its games are none of the study's.

    def note(self, threads: int) -> str:
        time = duration(self.seconds / min(threads, NETWORKS))
        if self.is_brief:
            return f"Uncompiled, the players train for only {time}, so they may be weak."
        if self.is_first:
            return f"Of that time, about {time} trains the players. They are kept for later studies."
        return f"Of that time, about {time} adapts the players that were kept."


class Trainer:
    def __init__(
        self,
        seconds: float | None,
        progress: Progress,
        *,
        is_brief: bool = False,
        stores: Sequence[PlayerStore] = (),
        known: Mapping[str, Players] | None = None,
    ) -> None:
        """Players are sought among the `known`, then in the `stores` of runs, and then in the user's cache.

        With `is_brief`, those that are not found get a fraction of the training, and no check.
        """
        self._full_seconds, self._is_brief = float(seconds or TRAINING_SECONDS), is_brief
        self._seconds = self._full_seconds * (_BRIEF_SHARE if is_brief else 1)
        self._progress, self._stores, self._cache = progress, stores, user_cache()
        self.known = dict(known or {})
        self._bases: dict[tuple[int, int], Scenario] = {}
        self._run: PlayerStore | None = None

    def plan(self, scenarios: Iterable[Scenario], later_sides: int = 0) -> PlannedTraining | None:
        """The training that the scenarios need, if any. `later_sides` more sides are not yet known."""
        bases: dict[int, Scenario] = {}
        sides: dict[tuple[int, int, Setup], Scenario] = {}
        for scenario in scenarios:
            base = self._base_of(scenario)
            if scenario.awaits_network:
                bases[id(base)] = base
                if scenario.adapted_to:
                    sides[id(base), scenario.game.rules.version, scenario.adapted_to] = scenario
        untrained = [base for base in bases.values() if not self.kept(base)]
        are_adapted = [bool(self._nearest(base) or self._other_count(base)) for base in untrained]
        seconds = sum(self._with_check(self.seconds_for(is_adapted=each)) for each in are_adapted)
        seconds += sum(self._side_seconds(side) for side in sides.values() if not self._kept_side(side))
        seconds += later_sides * self.seconds_for(is_adapted=True) if bases else 0
        is_first = not all(are_adapted)
        return PlannedTraining(seconds, is_first, self._is_brief) if seconds else None

    def start_from(self, scenarios: Sequence[Scenario], network_file: bytes, run: PlayerStore) -> None:
        """Make the players of the first scenario in an earlier run the base of all, whatever their rules."""
        base = scenarios[0]
        self._bases |= {(scenario.game.rules.version, scenario.players): base for scenario in scenarios}
        kept = run.read(_key(base))
        self._remember(_key(base), Players(network_file, kept.check if kept else None))

    def keep_in(self, run: PlayerStore) -> None:
        """From now on, keep in the run every network that it is given."""
        self._run = run
        for key, players in self.known.items():
            run.write(key, players)

    def kept(self, scenario: Scenario) -> Players | None:
        """The players that were trained for just this scenario, if there are any."""
        return self._find(_key(scenario), self._full_effort, self._effort(scenario))

    def cached(self, scenario: Scenario) -> Players | None:
        """The players that a later study of the scenario would find, whatever this run plays by."""
        keys = (_digest(_key(scenario), effort) for effort in (self._full_effort, self._effort(scenario)))
        return next(filter(None, map(self._cache.read, keys)), None) if self._cache else None

    def start_for(self, scenario: Scenario) -> Players | None:
        """The players that the scenario trains on from: its own, or those from before an edit."""
        key = _digest(_key(scenario), "start")
        if players := self._find(key) or self.kept(scenario) or self._nearest(scenario):
            self._remember(key, players)
        return players

    def seconds_for(self, *, is_adapted: bool) -> float:
        """How long a study trains players on one core, from nothing or from those of before an edit."""
        return self._seconds * (_ADAPTING_SHARE if is_adapted else 1)

    def keep(self, scenario: Scenario, players: Players) -> None:
        """Keep the players for later studies of the scenario, instead of any that were kept."""
        if self._cache:
            effort = self._effort(scenario)
            key, family = _digest(_key(scenario), effort), _family(scenario, effort)
            self._cache.write(key, players, family, _features(scenario))

    def check_of(self, scenario: Scenario) -> PlayersCheck | None:
        """The check that tells of the scenario's seats: that of its players, or one that they lost."""
        if scenario.awaits_network:
            players = self.kept(self._base_of(scenario))
            return players.check if players else None
        players = self._find(_key(scenario)) if scenario.game.source else None
        return check if (check := players and players.check) and _seats(scenario, check.stronger) else None

    def with_players(self, scenario: Scenario, executor: Executor) -> Scenario:
        """The scenario with a network in every seat that awaits one."""
        if not scenario.awaits_network:
            return scenario
        players = self._base_players(self._base_of(scenario), executor)
        if scenario.adapted_to:
            players = self._kept_side(scenario) or self._adapt(_side(scenario), players, executor)
        return scenario.with_network(players.network_file)

    def trained_on(self, training: SelfPlay, executor: Executor, doing: str) -> bytes:
        """The file of networks that a study trains for a purpose of its own, and that only its run keeps."""
        start, rival = training.player(training.start).network, training.rival and training.rival.network
        key = _digest(_key(training.scenario), start, rival, training.restriction, training.seconds)
        if not (players := self._find(key)):
            with self._showing(doing, training.scenario, training.total_seconds) as on_work:
                players = Players(training.player(_trained(training, executor, on_work)).network_file)
            self._remember(key, players)
        return players.network_file

    @property
    def _full_effort(self) -> str:
        """How players are trained, as the cache knows it. Another version may learn better."""
        return f"{engine_build()} {self._full_seconds}"

    def _effort(self, scenario: Scenario) -> str:
        is_plain = scenario.game.source and scenario.game.source.plain
        return f"{self._full_effort} brief {is_plain}" if self._is_brief else self._full_effort

    def _base_of(self, scenario: Scenario) -> Scenario:
        return self._bases.setdefault((scenario.game.rules.version, scenario.players), scenario)

    def _other_count(self, base: Scenario) -> Scenario | None:
        """The run's first base, if it is of the same game at another player count."""
        first = next(iter(self._bases.values()))
        is_same_game = first.game.source == base.game.source and first.awaits_network
        has_same_aim = (first.players == 1) == (base.players == 1) or base.contest.is_cooperative
        return first if first.players != base.players and is_same_game and has_same_aim else None

    def _side_seconds(self, side: Scenario) -> float:
        return self._seconds * (side.adapting_share or _ADAPTING_SHARE)

    def _kept_side(self, scenario: Scenario) -> Players | None:
        base = self.kept(self._base_of(scenario))
        return base and self._find(_key(_side(scenario), base), self._effort(scenario))

    def _find(self, key: str, *efforts: str) -> Players | None:
        """The cache is searched only for players who were trained with one of the `efforts`."""
        if key not in self.known:
            places = [(store, key) for store in self._stores]
            places += [(self._cache, _digest(key, effort)) for effort in efforts if self._cache]
            if players := next(filter(None, (store.read(name) for store, name in places)), None):
                self._remember(key, players)
        return self.known.get(key)

    def _remember(self, key: str, players: Players) -> None:
        self.known[key] = players
        if self._run:
            self._run.write(key, players)

    def _nearest(self, scenario: Scenario) -> Players | None:
        family = _family(scenario, self._full_effort)
        return self._cache.nearest(family, _features(scenario)) if self._cache else None

    def _with_check(self, seconds: float) -> float:
        return seconds + (0 if self._is_brief else check_seconds(seconds))

    def _base_players(self, scenario: Scenario, executor: Executor) -> Players:
        if players := self.kept(scenario):
            return players
        start, check = self._nearest(scenario), None
        if not start and (other := self._other_count(scenario)):
            start = self._base_players(other, executor)
        seconds = self.seconds_for(is_adapted=bool(start))
        training = _self_play(scenario, seconds, _ADAPTING_SEED if start else _SEED, start)
        doing = "Adapting" if start else "Training"
        with self._showing(f"{doing} the players", scenario, self._with_check(seconds)) as on_work:
            networks = _trained(training, executor, on_work)
            if not self._is_brief:
                networks, check = check_players(training, networks, executor, on_work)
        players = Players(training.player(networks, scenario.describe()).network_file, check)
        self._remember(_key(scenario), players)
        self.keep(scenario, players)
        return players

    def _adapt(self, side: Scenario, base: Players, executor: Executor) -> Players:
        training = _self_play(side, self._side_seconds(side), _SIDES_SEED, base)
        with self._showing("Adapting the players of a side", side, training.total_seconds) as on_work:
            players = Players(training.player(_trained(training, executor, on_work)).network_file)
        self._remember(_key(side, base), players)
        if self._cache:
            self._cache.write(_digest(_key(side, base), self._effort(side)), players)
        return players

    @contextmanager
    def _showing(
        self, doing: str, scenario: Scenario, seconds: float
    ) -> Iterator[Callable[[int, float], None]]:
        with self._progress.aside(f"{doing} ({scenario.describe()})", seconds) as advance:
            try:
                yield lambda _, work: advance(work)
            except GameStoppedError as error:
                raise GameStoppedError(f"{error}\nThat was while the players were training.") from None


def _seats(scenario: Scenario, name: str) -> bool:
    return set(scenario.seat_names) == {name}


def _side(scenario: Scenario) -> Scenario:
    return replace(scenario, setup=scenario.adapted_to or scenario.setup)


def _self_play(scenario: Scenario, seconds: float, seed: int, start: Players | None = None) -> SelfPlay:
    networks = read_networks(start.network_file, scenario.game.name) if start else ()
    return SelfPlay(scenario, seconds / NETWORKS, seed, networks).in_steps(_MIN_STEPS, _MIN_BATCH)


def _trained(training: SelfPlay, executor: Executor, on_work: Callable[[int, float], None]) -> Networks:
    *_, networks = training.run(executor, on_work)
    return networks


def _digest(*parts: object) -> str:
    return digest_of(repr(parts).encode())


@lru_cache(32)
def _lines(code: str) -> list[str]:
    """The hashes of the lines of a game's file. Its comments and its layout make no difference."""
    return [_digest(line) for line in ast.unparse(ast.parse(code)).splitlines() if line]


def _features(scenario: Scenario) -> Features:
    source, pack = scenario.game.source, scenario.pack
    assert source
    rows = [(table, row) for table, rows in pack.tables.items() for row in rows]
    values = [
        source.constants,
        *pack.settings.model_dump(mode="json").items(),
        *sorted(scenario.setup.options.items()),
        *((row.id, row.values()) for _, row in rows),
    ]
    return Features(
        lines=_lines(source.code),
        pieces=[f"{table}.{row.id}" for table, row in rows],
        values=list(map(_digest, values)),
    )


def _key(scenario: Scenario, base: Players | None = None) -> str:
    """The name of a scenario's players in a run. Those of a side also depend on the `base` players."""
    features = _features(scenario).model_dump_json()
    origin = base and (digest_of(base.network_file), scenario.adapting_share)
    return _digest(scenario.game.name, scenario.players, features, origin)


def _family(scenario: Scenario, effort: str) -> str:
    return _digest(scenario.game.name, scenario.players, effort)
