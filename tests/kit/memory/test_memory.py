"""Holds what each seat knows of random pile operations to a brute-force oracle."""

import random
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import chisquare

from balance.runs.engine.stepping import Adviser, new_stepper
from balance_sim.kit.memory.truth import is_imagined
from balance_sim.kit.memory.viewing import SeatView
from tests.kit.games import QUICK_SEARCH, with_players
from tests.kit.games import table as scenario_of
from tests.kit.memory import oracle

pytestmark = pytest.mark.slow
SHUFFLER = Path(__file__).with_name("shuffler.py")
# After these, a seat that does not see the card may know more than lots can hold.
MIXING = {
    "GIVE",
    "GIVE_IN_TWO",
    "GIVE_ADD_FIRST",
    "STEAL",
    "STEAL_BY_DIE",
    "ON_TOP",
    "UNDER",
    "SHUFFLE",
    "TRADE_WITH_DECK",
}


@cache
def scenario(strategy="random"):
    return scenario_of(SHUFFLER, strategy)


@cache
def spare_stepper():
    return new_stepper(scenario())


class Table:
    """A compiled game, with all that each seat has observed of it."""

    def __init__(self, seed):
        self.definition = scenario().game.definition
        self.game, self._other = spare_stepper().copy(), spare_stepper()
        self.game.start(np.uint64(seed))
        self.position, self._imagined = map(
            self.definition.position_struct.from_buffer, (self.game.state, self._other.state)
        )
        self.world = oracle.world_of(self.position)
        self.observed = [[oracle.sight(self.world, seat)] for seat in range(3)]

    def moves(self):
        names = list(self.definition.script.names["Action"])
        details = {code: self.definition.moves.values_of(code) for code in self.game.legal_moves()}
        return {
            (self.game.seat, names[action].name, card, rival): code
            for code, (action, card, rival) in details.items()
        }

    def play(self, move):
        self.game.apply(self.moves()[move])
        before, self.world = self.world, oracle.world_of(self.position)
        for seat in range(3):
            self.observed[seat].append(oracle.told(before, self.world, move, seat))

    def play_any(self, rng, barred=()):
        moves = [move for move in self.moves() if move[1] not in barred]
        action = rng.choice(sorted({move[1] for move in moves}))
        self.play(rng.choice([move for move in moves if move[1] == action]))

    def possible(self, seat):
        first, *later = self.observed[seat]
        worlds = {world for world in oracle.deals() if oracle.sight(world, seat) == first}
        for observed in later:
            worlds = oracle.updated(worlds, observed, seat)
        return worlds

    def imagined(self, count):
        """Counts the worlds that the seat to move imagines."""
        worlds = Counter()
        for stream in range(count):
            self._other.determinize_from(self.game, np.uint64(stream))
            worlds[oracle.world_of(self._imagined)] += 1
        return worlds

    def view(self, seat):
        return SeatView(self.definition, self.game, seat)


def as_position(table, world):
    position = table.definition.position_struct.from_buffer_copy(table.position)
    for pile, cards in zip(
        [*(player.hand for player in position.players), position.deck],
        [*world.hands, world.deck],
        strict=True,
    ):
        pile.cells[: len(cards)] = cards
    position.buried__.value = world.buried
    return position


def random_tables(games, barred=()):
    for seed in range(games):
        rng, table = random.Random(seed), Table(seed)
        for _ in range(11):
            table.play_any(rng, barred)
            assert table.game.state.game.memory.lapses == 0
            yield table


def test_no_imagined_deal_contradicts_what_the_seat_has_seen_while_no_card_moves_unseen():
    for table in random_tables(50, MIXING):
        assert set(table.imagined(20)) <= table.possible(table.game.seat), table.observed[table.game.seat]


def test_few_imagined_deals_are_impossible_after_any_operations():
    deals = wrong = 0
    for table in random_tables(80):
        possible = table.possible(table.game.seat)
        wrong += sum(count for world, count in table.imagined(20).items() if world not in possible)
        deals += 20
    assert wrong / deals < 0.002


def test_a_seat_imagines_every_world_that_it_cannot_rule_out():
    rng = random.Random(0)
    for table in random_tables(50):
        seat = table.game.seat
        missed = sorted(table.possible(seat) - set(table.imagined(60)))
        for world in rng.sample(missed, min(2, len(missed))):
            assert is_imagined(table.view(seat), as_position(table, world)), table.observed[seat]


def test_an_impossible_world_is_not_taken_for_an_imagined_one():
    table = Table(3)
    card = table.world.hands[1][0]
    table.play((0, "GUESS", card, 1))
    possible, view = table.possible(0), table.view(0)
    worlds = [world for world in oracle.deals() if world.hands[0] == table.world.hands[0]]
    assert (
        {world for world in worlds if is_imagined(view, as_position(table, world))} == possible != set(worlds)
    )


def lookalike_histories(script_seed, length, games):
    """Plays the same actions with other luck and other cards, and groups the games by what one seat saw."""
    rng, first, groups = random.Random(script_seed), Table(script_seed), defaultdict(list)
    for _ in range(length):
        first.play_any(rng)
    seat = first.game.seat
    script = [observed[0] for observed in first.observed[seat][1:]]
    for seed in range(games):
        table = Table(seed)
        for _, action, card, rival in script:
            fitting = [
                move for move in table.moves() if move[1::2] == (action, rival) and card in (None, move[2])
            ]
            if not fitting:
                break
            table.play(rng.choice(fitting))
        else:
            groups[tuple(table.observed[seat])].append(table)
    return [group for group in groups.values() if len({table.world for table in group}) > 1]


def test_histories_that_a_seat_cannot_tell_apart_give_it_the_same_view_and_the_same_deals():
    compared = 0
    for script in range(40):
        for first, *others in lookalike_histories(script, 3 + script % 5, 60):
            seat = first.game.seat
            view, deals = first.view(seat), first.imagined(2)
            for other in others:
                compared += 1
                assert own_order_aside(other.view(seat), seat) == own_order_aside(view, seat), first.observed[
                    seat
                ]
                assert other.imagined(2) == deals, first.observed[seat]
    assert compared > 300


def own_order_aside(view, seat):
    """The oracle does not observe the order of open piles, or how often a die was rolled."""
    position = view.position
    for pile in (position.players[seat].hand, position.table, position.deck.discards):
        pile.cells[: len(pile)] = sorted(pile)
    return view.whole()


@pytest.mark.parametrize("strategy", ["cheat", QUICK_SEARCH, "balanced"])
def test_histories_that_a_seat_cannot_tell_apart_give_the_same_choice(strategy):
    seated = with_players(scenario(strategy))
    adviser, choices = Adviser(seated, seated.seats[0]), []
    for script in range(6):
        for group in lookalike_histories(script, 4, 40):
            by_view = defaultdict(set)
            for table in group:
                own = table.position.players[table.game.seat].hand
                by_view[tuple(own)].add(adviser.choose_afresh(table.game))
            choices += by_view.values()
    assert {len(found) for found in choices} == {1}
    assert len(set.union(*choices)) > 5


def test_a_known_card_that_may_have_been_passed_is_in_one_of_two_hands_with_the_right_odds():
    table = next(table for table in map(Table, range(99)) if 4 in table.world.hands[1])
    table.play((0, "GUESS", 4, 1))
    table.play((1, "GIVE", table.world.hands[1][0], 2))
    table.play((2, "WAIT", -1, -1))
    holders = Counter()
    for world, count in table.imagined(2000).items():
        holders[next((seat for seat in range(3) if 4 in world.hands[seat]), "deck")] += count
    assert holders.keys() == {1, 2}
    assert chisquare(list(holders.values())).pvalue > 0.001


def test_deals_are_even_when_three_places_each_lack_another_card():
    table = next(
        table
        for table in map(Table, range(999))
        if table.world.hands[0] == (4,) and 2 not in table.world.hands[1] and 3 not in table.world.hands[2]
    )
    table.play((0, "GUESS", 2, 1))
    table.play((1, "GUESS", 3, 2))
    table.play((2, "WAIT", -1, -1))
    imagined = table.imagined(6000)
    assert imagined.keys() == table.possible(0)
    # A hand of two different cards can be dealt in two orders.
    weights = np.array([len(set(world.hands[1])) * len(set(world.hands[2])) for world in imagined])
    assert chisquare(list(imagined.values()), weights * 6000 / weights.sum()).pvalue > 0.001
