"""Set-up by seat, the orders of turns, and the settings that a twist changes."""

import pytest

from balance_sim.core.errors import InputError
from balance_sim.dinosaur_island.pack.settings import SEAT_SETTINGS, ChangeableSettings
from balance_sim.dinosaur_island.rules.components import Changeable, PhaseOrder, TurnOrder
from balance_sim.dinosaur_island.rules.state import Phase, Place
from balance_sim.dinosaur_island.rules.vocabulary import Deck
from tests.sim.dinosaur_island.abilities.cards import gained, holding, turns, twisted
from tests.sim.dinosaur_island.table import START, Table

SOLO = {"players": 1, "goals": ()}


def market(table):
    return table.begin(Phase.MARKET)


def order(table):
    return table.game.order[: len(table.players)].tolist()


def after_seat_0_leads(table):
    table.me.points += 1
    return order(table.begin(Phase.CLEAN_UP))


# The value, what shows it from $15, and what that should be.
CHANGES = {
    "patrons": ("5", lambda t: t.game.bag_patrons, 5),
    "hooligans": ("0", lambda t: t.game.bag_hooligans, 0),
    "gate_price": ("3", lambda t: t.park(2).me.money, 21),
    "food_price": ("7", lambda t: t.give("ice_cream").park(1).play("serve 1").me.money, 23),
    "pass_money": ("5", lambda t: market(t).play("pass").me.money, 20),
    "stack_purchase_price": (
        "1",
        lambda t: market(t.give("insider").stack("chef")).play("stack chef").me.money,
        14,
    ),
    "row_prices": ("[9, 8, 7, 6]", lambda t: market(t).buy("chef").me.money, 6),
    "paddock_prices": ("[7, 8, 9]", lambda t: t.work(f"enlarge {START} at tool_bench").me.money, 8),
    "security_prices": ("[0, 4]", lambda t: t.work(*["secure at tool_bench"] * 3).me.money, 7),
    "turn_order": ("fixed", after_seat_0_leads, [0, 1]),
    "research_order": ("reverse", lambda t: turns(t, Phase.RESEARCH), [1, 0] * 3),
    "market_order": ("snake", lambda t: turns(t, Phase.MARKET), [0, 1, 1, 0]),
    "order_rounds": ("0 + set market_order reverse", lambda t: turns(t, Phase.MARKET), [0, 1, 0, 1]),
}


def test_every_setting_that_can_be_set_has_a_case():
    assert set(CHANGES) == {each.name.lower() for each in Changeable} == set(ChangeableSettings.model_fields)


@pytest.mark.parametrize("setting", CHANGES)
def test_a_twist_sets_a_setting(setting):
    value, look, expected = CHANGES[setting]
    assert look(twisted(f"once: set {setting} {value}")) == expected


def test_one_player_who_meets_the_test_sets_it_for_all_from_then_on():
    table = twisted("each_round if money <= 15: set pass_money 9")
    assert market(table).play("pass", "pass").rival.money == 18
    table.me.money = 0
    assert market(table.next_round()).play("pass", "pass").rival.money == 27


def test_a_turn_order_set_at_clean_up_waits_a_round():
    table = twisted("each_round: set turn_order rotate")
    assert [order(table.next_round()) for _ in range(2)] == [[0, 1], [1, 0]]


def test_a_twist_sets_a_solo_games_bag():
    table = twisted("once: set hooligans 6", **SOLO)
    while table.game.round_number == 0:
        table.play("drop 0")
        if not table.asking:
            table.begin(Phase.RESEARCH)
    assert (table.game.bag_patrons, table.game.bag_hooligans) == (22, 6)


def dealt_kind(table, seat):
    kinds = {row.id: row.kind for row in table.rows.deck("recipes")}
    return next((kinds[recipe] for recipe in table.exhibits(seat) if recipe != START), "none")


STARTS = {
    "start_money": ([3, 9, 6], lambda t, seat: t.players[seat].money),
    "start_points": ([3, 0, 6], lambda t, seat: t.players[seat].points),
    "start_workers": ([3, 0, 6], lambda t, seat: t.players[seat].own_workers),
    "start_security": ([3, 1, 6], lambda t, seat: t.players[seat].security),
    "start_basic_dna": ([3, 0, 2], lambda t, seat: t.dna(seat).count("P")),
    "start_advanced_dna": ([1, 0, 2], lambda t, seat: t.dna(seat).count("R")),
    "start_basic_storage": ([3, 1, 6], lambda t, seat: t.players[seat].storage[2]),
    "start_advanced_storage": ([3, 0, 6], lambda t, seat: t.players[seat].storage[3]),
    "start_excitement": ([3, 0, 6], lambda t, seat: t.players[seat].excitement),
    "start_recipe": (["herbivore", "none", "large_carnivore"], dealt_kind),
    "final_points": ([3, -2, 0], lambda t, seat: t.result().seats[seat].score - 14),
}


def test_every_setting_by_seat_has_a_case():
    assert set(STARTS) == set(SEAT_SETTINGS)


@pytest.mark.parametrize("setting", STARTS)
def test_a_start_may_differ_by_seat_and_a_lone_player_has_the_first(setting):
    values, look = STARTS[setting]
    changes = [f"{setting}=[{', '.join(map(str, values))}]"]
    table = Table(3, changes=changes)
    assert [look(table, seat) for seat in range(3)] == values
    assert look(Table(changes=changes, **SOLO), 0) == values[0]
    with pytest.raises(InputError, match=f"{setting} lists 3 seats, but 4 play"):
        Table(4, changes=changes)


@pytest.mark.parametrize("setting", [name for name in STARTS if name != "start_money"])
def test_one_value_is_for_every_seat(setting):
    (value, *_), look = STARTS[setting]
    table = Table(changes=[f"{setting}={value}"])
    assert [look(table, seat) for seat in range(2)] == [value] * 2


def test_a_dealt_recipe_is_free_takes_its_room_and_is_no_event():
    table = twisted("on recipe: points 1", "start_recipe=herbivore")
    assert (table.me.money, table.me.free_spaces, gained(table)) == (15, 11, 0)
    assert list(table.exhibits().values()) == [(1, 1), (0, 1)]
    assert len(table.cards_in(Deck.HERBIVORES, Place.STACK)) == 6 - 2 - 1


def test_final_points_do_not_move_the_turn_order():
    assert order(Table(changes=["final_points=[9, 0]"]).next_round()) == [0, 1]


def test_any_face_up_recipe_may_be_taken_and_its_place_is_refilled_at_clean_up():
    table = Table(changes=["face_up_recipes=3"])
    first, second, third = table.showing(Deck.HERBIVORES)
    assert len([move for move in table.moves("recipe") if move.endswith("by 1")]) == 3
    assert table.play(f"recipe {second} by 1").showing(Deck.HERBIVORES) == [first, None, third]
    assert second in table.exhibits()
    assert table.next_round().showing(Deck.HERBIVORES)[1] not in (None, first, second, third)


def test_a_short_stack_shows_what_it_has():
    assert Table(changes=["face_up_recipes=8"]).showing(Deck.LARGE_CARNIVORES).count(None) == 3


TURN_ORDERS = {"score": [2, 0, 1], "fixed": [0, 1, 2], "rotate": [1, 2, 0]}


@pytest.mark.parametrize("rule", [each.name.lower() for each in TurnOrder])
def test_the_next_rounds_order(rule):
    table = Table(3, changes=[f"turn_order={rule}", "start_points=[5, 9, 1]"])
    assert order(table) == [0, 1, 2]
    assert order(table.next_round()) == TURN_ORDERS[rule]


UP, DOWN = [0, 1, 2], [2, 1, 0]
LAPS = {"forward": UP * 3, "reverse": DOWN * 3, "snake": UP + DOWN + UP}


@pytest.mark.parametrize("rule", [each.name.lower() for each in PhaseOrder])
@pytest.mark.parametrize(("phase", "other"), [(Phase.RESEARCH, Phase.MARKET), (Phase.MARKET, Phase.RESEARCH)])
def test_a_phase_goes_round_in_its_own_order(rule, phase, other):
    changes = [f"{phase.name.lower()}_order={rule}", "market_turns=3"]
    assert turns(Table(3, changes=changes), phase) == LAPS[rule]
    assert turns(Table(3, changes=changes), other) == LAPS["forward"]
    assert turns(Table(changes=changes, **SOLO).begin(phase), phase) == [0, 0, 0]


@pytest.mark.parametrize(("rounds", "first_seats"), [("0", [0, 0, 0]), ("2", [1, 1, 0]), ("all", [1, 1, 1])])
def test_those_orders_last_for_order_rounds(rounds, first_seats):
    table = Table(changes=["research_order=reverse", "market_order=reverse", f"order_rounds={rounds}"])
    for seat in first_seats:
        assert (table.game.seat, market(table).game.seat) == (seat, seat)
        table.next_round()


def test_a_reversed_phase_does_not_change_who_is_first():
    table = market(holding("on pass if first: points 1", "market_order=reverse"))
    assert gained(table.play("pass", "pass")) == 1
