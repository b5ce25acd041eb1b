"""Phase 2: the market."""

import pytest

from balance_sim.dinosaur_island.rules.state import Phase, Place
from balance_sim.dinosaur_island.rules.vocabulary import Deck
from tests.sim.dinosaur_island.table import Table


def market(*card_ids, **options):
    """Seat 0's first turn in the market, with $15 and these cards."""
    return Table(**options).give(*card_ids).begin(Phase.MARKET)


def test_players_take_turns_in_turn_order_twice_round():
    table, seats = Table(3), []
    table.game.order[:3] = 1, 2, 0
    table.begin(Phase.MARKET)
    while table.asking:
        seats.append(table.game.seat)
        table.play("pass")
    assert seats == [1, 2, 0] * 2
    assert table.game.phase == Phase.WORKERS


def test_passing_pays_2_and_the_second_turn_is_still_to_come():
    table = market().play("pass", "pass")
    assert table.me.money == 17
    assert table.buy("intern").specialists() == ["intern"]


def test_gaps_are_not_refilled_during_the_phase():
    assert market().buy("intern", 3).finish().showing(Deck.SPECIALISTS)[1] is None


@pytest.mark.parametrize("price", [2, 3, 4, 5])
@pytest.mark.parametrize(("card_id", "cost"), [("intern", 0), ("advertising", 0), ("balloons", 9)])
def test_an_item_costs_its_row_and_an_attraction_its_own_cost_too(card_id, cost, price):
    assert market().buy(card_id, price).me.money == 15 - price - cost


@pytest.mark.parametrize(
    ("move", "price"),
    [
        ("buy intern $4", 4),
        ("buy advertising $5", 5),
        ("buy ice_cream $3", 6),
        ("level dino_research_2", 3),
        ("level dna_refinement_2", 5),
        ("dna $4", 4),
    ],
)
def test_nothing_is_bought_on_credit(move, price):
    table = market().show("intern", 4).show("advertising", 5).show("ice_cream", 3)
    table.me.money = price - 1
    assert move not in table.moves()
    table.me.money = price
    assert table.play(move).me.money == 0


def test_a_specialists_workers_work_in_the_round_of_hiring():
    assert market().buy("recruiter").workers() == 6


def test_three_specialists_are_kept_without_firing():
    table = market("intern", "mascot").buy("chef")
    assert (table.specialists(), table.game.seat) == (["intern", "mascot", "chef"], 1)


def test_a_fourth_specialist_fires_an_earlier_one_who_is_discarded():
    table = market("intern", "mascot", "chef").buy("foreman")
    assert table.moves() == {"fire intern", "fire mascot", "fire chef"}
    assert sorted(table.play("fire mascot").specialists()) == ["chef", "foreman", "intern"]
    assert table.cards_in(Deck.SPECIALISTS, Place.DISCARDS) == ["mascot"]
    assert (table.me.money, table.game.seat) == (13, 1)


def test_a_fired_specialist_takes_their_workers_and_their_effect():
    table = market("tour_guide", "accountant", "architect").buy("senior_scientist").play("fire tour_guide")
    assert table.workers() == 4
    assert table.park(patrons=5).me.visitors.seated_patrons == 2


def test_ruling_dna_money_and_storage_from_a_fired_specialist_stay():
    table = market("accountant", "intern").buy("geneticist").play("raise O").next_round().play("gain B")
    table.begin(Phase.MARKET).buy("chef").play("fire geneticist", "pass").buy("mascot").play(
        "fire accountant"
    )
    assert (table.dna(), table.me.storage[5]) == ("BBPU", 3)
    assert table.me.money == 15 - 2 + 2 - 2 - 2


def test_ruling_a_worker_over_the_limit_steps_in_when_another_leaves():
    table = Table().give("recruiter", "mascot", "intern").roll("worker/1")
    table.me.own_workers = 6
    assert table.play("die 0 by 3").workers() == 8
    assert table.begin(Phase.MARKET).buy("pr_guy").play("fire recruiter").workers() == 7


def test_an_attraction_fills_one_park_space():
    assert market().buy("hyper_coaster").me.free_spaces == 12


@pytest.mark.parametrize(("spaces", "offered"), [(0, False), (1, True)])
def test_no_attraction_is_built_without_room(spaces, offered):
    table = market().show("teacup_ride")
    table.me.free_spaces = spaces
    assert ("buy teacup_ride $2" in table.moves()) == offered


def test_a_lab_upgrade_goes_on_an_empty_space_while_there_is_one():
    table = market("advertising").buy("guard_post")
    assert table.lab()[2:] == ["tool_bench", "venture_capital", "advertising", "guard_post"]
    assert table.game.seat == 1


def test_in_a_full_lab_an_upgrade_covers_the_tool_bench_venture_capital_or_a_bought_tile():
    assert market("advertising", "guard_post").buy("better_investors").moves() == {
        "cover tool_bench",
        "cover venture_capital",
        "cover advertising",
        "cover guard_post",
    }


def test_a_covered_tile_stops_working_and_never_reaches_the_discards():
    table = market("advertising", "guard_post").buy("better_investors").play("cover advertising")
    assert table.cards_in(Deck.LAB_UPGRADES, Place.DISCARDS) == []
    assert table.begin(Phase.WORKERS).moves("use") == {"use venture_capital", "use better_investors"}


def test_a_tile_that_covers_another_still_gives_its_gift_on_purchase():
    table = market("advertising", "guard_post").buy("groundskeeper_shack").play("cover advertising")
    assert table.me.security == 2


@pytest.mark.parametrize(
    ("tile", "spaces"),
    [
        ("dna_refinement_2", ["dna_refinement_2", "dino_research_1"]),
        ("dino_research_2", ["dna_refinement_1", "dino_research_2"]),
    ],
)
def test_a_level_two_tile_covers_its_own_level_one_space(tile, spaces):
    assert market().play(f"level {tile}").lab() == [*spaces, "tool_bench", "venture_capital", None, None]


def test_ruling_nothing_covers_a_level_two_tile():
    table = market("advertising", "guard_post").play("level dino_research_2", "pass").buy("better_investors")
    assert table.moves("cover d") == set()
    assert "cover tool_bench" in table.moves()


def test_ruling_each_level_two_tile_is_bought_once():
    assert market().play("level dino_research_2", "pass").moves("level") == {"level dna_refinement_2"}


def test_there_is_a_level_two_tile_of_each_kind_for_each_of_four_players():
    table = market(players=4).play(*["level dino_research_2"] * 4, *["level dna_refinement_2"] * 4)
    assert [table.lab(seat)[:2] for seat in range(4)] == [["dna_refinement_2", "dino_research_2"]] * 4


def test_level_two_tiles_run_out_if_the_pack_has_too_few():
    table = market(changes=["lab_board.dino_research_2.copies=1"]).play("level dino_research_2")
    assert table.moves("level") == {"level dna_refinement_2"}


@pytest.mark.parametrize(("price", "gains"), [(2, "BU"), (3, "BPP"), (4, "R"), (5, "GO")])
def test_each_row_sells_dna_of_any_kinds(price, gains):
    table = market().store("").play(f"dna ${price}", *(f"gain {letter}" for letter in gains))
    assert (table.dna(), table.me.money) == (gains, 15 - price)
    assert table.moves("gain") == set()


def test_the_buyer_of_dna_must_discard_one_item_from_that_row_but_no_lab_upgrade():
    table = market().show("chef", 4).show("photos", 4).play("dna $4", "gain G")
    assert (table.moves(), table.game.seat) == ({"discard attractions", "discard specialists"}, 0)
    table.play("discard specialists")
    assert table.cards_in(Deck.SPECIALISTS, Place.DISCARDS) == ["chef"]
    assert (table.showing(Deck.SPECIALISTS)[2], table.showing(Deck.ATTRACTIONS)[2]) == (None, "photos")
    assert table.game.seat == 1


def test_a_setting_lets_the_buyer_of_dna_discard_a_lab_upgrade():
    table = market(changes=["dna_discards_lab_upgrades=true"]).show("guard_post", 4)
    table.play("dna $4", "gain G", "discard lab_upgrades")
    assert table.cards_in(Deck.LAB_UPGRADES, Place.DISCARDS) == ["guard_post"]


def test_dna_can_be_bought_from_a_row_with_nothing_to_discard():
    table = market().buy("intern", 4).buy("teacup_ride", 4).play("dna $4", "gain R")
    assert (table.dna(), table.game.seat, table.moves("discard")) == ("BPUR", 1, set())


def test_ruling_dna_can_be_bought_with_no_room_for_it_and_still_discards():
    table = market().store("GGRROO").play("dna $5")
    assert table.moves() == {"discard attractions", "discard specialists"}
    assert (table.dna(), table.me.money) == ("GGRROO", 10)


def test_the_room_for_an_attraction_and_a_new_paddocks_size_are_settings():
    table = Table(changes=["attraction_spaces=6", "new_paddock_size=3"]).give("teacup_ride", "brontosaurus")
    assert (table.me.free_spaces, table.exhibits()["brontosaurus"]) == (13 - 6 - 2, (0, 3))
    assert not table.show("ice_cream").begin(Phase.MARKET).moves("buy ice_cream")
