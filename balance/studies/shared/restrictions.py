"""Restricted play (Jaffe et al.): one seat goes without something for whole games, and adapts to that."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any

from balance.runs.plan import Work
from balance.runs.questions import LEAST_SECONDS
from balance.runs.run import Run
from balance.runs.self_play import NETWORKS, SelfPlay, networks_in, plays_for_stakes
from balance.runs.trainer import PlannedTraining
from balance.scenarios.batch import GAMES_AND_SEATS, MOVES, TAKINGS, Batch
from balance.scenarios.reduction import Played, Reduction
from balance.scenarios.scenario import Scenario
from balance.scenarios.seatings import Order, lone_orders_in
from balance.studies.shared.appraisal import play_what_ends
from balance_reports.evidence.progress import judged_by
from balance_reports.evidence.restrictions import Element, Members, RestrictedPlay, restricted_play
from balance_sim.core.errors import GameStoppedError
from balance_strategies.core.restriction import MOVE, Restriction
from balance_strategies.roster import Strategy

MIN_ADAPTING_SECONDS = 0.2  # A shorter training would teach nothing.
MAX_SEEDS = 20_000
_SEED = 3  # Adapted players are kept, so they depend on no study's seed.
_MIN_STEPS, _MIN_BATCH = 24, 128
# This many restricted seats share the games of a free one. With more, they would all be one long task.
_GROUP = 10
# A restriction lapses after this many times the decisions of a random player, and no fewer than the second.
_LAPSE_FACTOR, _MIN_LAPSE = 30, 500
_RIVALS_COST = 0.4  # In training, a rival's decision takes about this share of the time of the learner's.
_DECK = "deck:"  # This goes before the name of a deck, which tells it from a piece's id.
_MIN_BAN_GAMES = 500  # Fewer games would measure a ban to no better than about four points.

Seatings = dict[Order, Batch]


def has_equal_seats(scenario: Scenario) -> bool:
    return len(set(scenario.seat_names)) == 1 and not scenario.is_mixed


def elements_of(scenario: Scenario) -> list[Element]:
    """Every card, every deck if there are several, and every kind of move."""
    pieces, kinds = scenario.pieces, scenario.game.rules.move_kinds
    alike, decks = defaultdict(list), defaultdict(list)
    for name, row in pieces.rows.items():
        tried = pieces.rows[pieces.tried_as[name]]
        alike[pieces.twins[tried.id], tried.label].append(row.id)
        decks[pieces.decks[name]].append(row.id)
    cards = [
        Element(id=ids[0], sort="card", name=pieces.rows[ids[0]].label, members=tuple(ids))
        for ids in alike.values()
    ]
    whole = [
        Element(id=_DECK + deck, sort="deck", name=deck, members=tuple(ids))
        for deck, ids in decks.items()
        if len(decks) > 1 and sum(card.id in ids for card in cards) > 1
    ]
    names = kinds.names.values() if kinds and len(kinds.names) > 1 else ()
    return [*cards, *whole, *(Element(id=MOVE + n, sort="move", name=n, members=(MOVE + n,)) for n in names)]


@dataclass(frozen=True)
class RestrictedSeat:
    """One seat that takes each place in turn at a table of the scenario's player, who does not adapt."""

    scenario: Scenario
    name: str  # The name of each of its batches starts with this.
    members: Members  # Its profiles say how often it chose each of these.

    @property
    def usual(self) -> Strategy:
        return self.scenario.seats[0]

    @cached_property
    def orders(self) -> list[Order]:
        return lone_orders_in(self.scenario.contest, self.scenario.players)

    @property
    def seconds_per_seed(self) -> float:
        return len(self.orders) * max(LEAST_SECONDS, self.planned(1).seconds_per_game)

    @cached_property
    def can_adapt(self) -> bool:
        is_own = bool(self.scenario.game.source)
        return self.usual.awaits_network or (is_own and bool(networks_in(self.scenario, self.usual)))

    def planned(self, seeds: int) -> Batch:
        """A batch for a plan, as long as that many seeds in every place."""
        return self._batch("", self.scenario.seats, 0, seeds * len(self.orders))

    def _batch(self, name: str, seats: Sequence[Strategy], seed: int, games: int) -> Batch:
        tables = (*GAMES_AND_SEATS, TAKINGS, MOVES)
        return Batch(f"{self.name}{name}", self.scenario.seated(seats), seed, games, tables)

    def restricted(self, player: Strategy, how: str, **restriction: Any) -> Strategy:
        """The player under a restriction that has those fields. `how` goes after its name in a replay."""
        most = max(_MIN_LAPSE, _LAPSE_FACTOR * round(self.scenario.costs.decisions_per_seat))
        restricted = player.restricted(Restriction(**restriction, most_decisions=most))
        return restricted.named(f"{self.usual.name} {how}")

    def seatings(self, name: str, player: Strategy, seed: int, seeds: int) -> Seatings:
        if player == self.usual:  # The games are the same in every order.
            return dict.fromkeys(self.orders, self._batch(name, [player], seed, seeds))
        return {
            order: self._batch(f"{name}@{place}", [(player, self.usual)[own] for own in order], seed, seeds)
            for place, order in enumerate(self.orders, start=1)
        }

    def column(self, run: Run) -> str:
        """The column of the seats' rows by which the seat is judged."""
        table = run.with_players(self.scenario)
        is_for_stakes = self.can_adapt and plays_for_stakes(table, networks_in(table, table.seats[0]))
        return judged_by(table.contest, table.players, is_for_stakes=is_for_stakes)

    def adapted(self, run: Run, player: Strategy, seconds: float) -> Strategy:
        """The player after that much more training at this table, under its restriction if it has one."""
        table = run.with_players(self.scenario)
        start = networks_in(table, player if player.network else table.seats[0])
        has_rivals = table.contest.has_rivals(table.players)
        slower = 1 + _RIVALS_COST * (len(self.orders) - 1)
        training = SelfPlay(table, seconds / NETWORKS / slower, _SEED, start, restriction=player.restriction)
        rival = training.player(networks_in(table, table.seats[0])) if has_rivals else None
        training = replace(training, rival=rival).in_steps(_MIN_STEPS, _MIN_BATCH)
        return player.with_network(run.trainer.trained_on(training, run.executor, f"Training {player.name}"))

    def reductions(
        self, run: Run, stage: str, players: Mapping[str, Strategy], free: Strategy, seed: int, seeds: int
    ) -> dict[str, Reduction[RestrictedPlay]]:
        """The play of each of the players, against that of the free one on the same seeds."""
        found, column, baseline = {}, self.column(run), {}
        for number, (name, player) in enumerate(players.items()):
            if not number % _GROUP:
                baseline = self.seatings(f"{stage}-free-{number // _GROUP + 1}", free, seed, seeds)
            own = self.seatings(f"{stage}-{name}", player, seed, seeds)
            found[name] = Reduction(restricted_play, own, baseline, dict(self.members), column)
        return found

    def once_adapted(
        self, run: Run, players: Mapping[str, Strategy], free: Strategy, seconds: float, seed: int, seeds: int
    ) -> dict[str, Reduction[RestrictedPlay]]:
        """The same for barred players, after each of them and the free one has trained for that long."""
        if seconds and players:
            free = self.adapted(run, free, seconds)
            players = {name: self.adapted(run, own, seconds) for name, own in players.items()}
        return self.reductions(run, "without", players, free, seed, seeds)


def played_to_the_end(run: Run, reductions: Iterable[Reduction[Any]]) -> Played:
    """Play the reductions, but for any in which a restriction keeps a game from ending."""
    wanted = list(reductions)
    with suppress(GameStoppedError):
        return run.play(wanted)
    return play_what_ends(run, [[reduction] for reduction in wanted])


def plays_in(
    played: Played, reductions: Mapping[str, Reduction[RestrictedPlay]], *, is_adapted: bool = False
) -> dict[str, RestrictedPlay]:
    return {
        name: played[own].model_copy(update={"is_adapted": is_adapted, "scenario": own.batches[0].name})
        for name, own in reductions.items()
        if own in played
    }


def planned_training(seconds: float) -> list[Work]:
    return [PlannedTraining(seconds, is_first=False, is_brief=False)] if seconds else []


class Bans:
    """What a seat loses if it may never take a card, for as many of the cards as that many games allow.

    The seats share `seconds` of one core in which to adapt. A table of unequal players has no bans.
    """

    def __init__(self, scenario: Scenario, seed: int, games: int, seconds: float) -> None:
        self._cards = {own.id: own for own in elements_of(scenario) if own.sort == "card"}
        self._seat = seat = RestrictedSeat(scenario, "", {})
        affordable = games // _MIN_BAN_GAMES * _GROUP // (_GROUP + 1)
        self._count = min(len(self._cards), affordable) if has_equal_seats(scenario) else 0
        seats, each = self._count + math.ceil(self._count / _GROUP), seconds / (self._count + 1)
        self._adapting = each if self._count and seat.can_adapt and each >= MIN_ADAPTING_SECONDS else 0
        self._seed, self._seeds = seed, min(MAX_SEEDS, games // (seats * len(seat.orders) or 1))
        self.batches = [seat.planned(self._seeds * seats)] if self._count else []
        self.trainings = planned_training(self._adapting * (self._count + 1))

    def play(self, run: Run, pieces: Sequence[str]) -> dict[str, RestrictedPlay]:
        """Bar the first of those pieces. One is left out if the game cannot be finished without it."""
        seat, free = self._seat, self._seat.usual
        card_of = {piece: card for card in self._cards.values() for piece in card.members}
        players = {
            card.id: seat.restricted(free, f"without {card.name}", barred=card.members)
            for card in map(card_of.__getitem__, pieces)
        }
        if not (players := dict(islice(players.items(), self._count))):
            return {}
        wanted = seat.once_adapted(run, players, free, self._adapting, self._seed, self._seeds)
        found = plays_in(played_to_the_end(run, wanted.values()), wanted, is_adapted=bool(self._adapting))
        return {piece: found[card.id] for piece, card in card_of.items() if card.id in found}
