"""Each lab upgrade. A new park has two seats, and its player $15, 10 points and four workers."""

import pytest

from balance_sim.dinosaur_island.rules.state import Phase
from tests.sim.dinosaur_island.table import START, Table


def lab(*card_ids, **options):
    return Table(**options).give(*card_ids).begin(Phase.WORKERS)


def doubled(*attractions):
    return Table().give("ride_improvement", *attractions).work("use ride_improvement")


@pytest.mark.parametrize(
    ("tile", "moves", "slots"),
    [
        ("better_tool_bench", ["secure at better_tool_bench"], [1, 1]),
        ("security_office", ["use security_office"], [1, 1]),
        ("ride_improvement", ["use ride_improvement"], [2]),
        ("renovation_committee", ["use renovation_committee", f"paddock {START}"], [1, 2]),
        ("duplication_chamber", ["use venture_capital via duplication_chamber"], [2]),
        ("groundskeeper_shack", ["use groundskeeper_shack"], [1]),
        ("basic_synthesiser", ["use basic_synthesiser", "gain B", "gain P"], [1, 2]),
        ("advanced_synthesiser", ["use advanced_synthesiser", "gain G"], [2]),
        ("better_investors", ["use better_investors"], [1, 1]),
        ("advertising", ["use advertising"], [1]),
        ("viewing_platform", ["use viewing_platform"], [1, 1]),
        ("guard_post", ["secure at guard_post"], [1]),
    ],
)
def test_the_slots_of_a_tile_and_the_workers_that_each_takes(tile, moves, slots):
    table, left = lab(tile), 8
    table.me.turns.workers_left = left
    for workers in slots:
        left -= workers
        assert table.play(*moves).me.turns.workers_left == left
    assert moves[0] not in table.moves()


def test_better_tool_bench_takes_2_off_and_then_1_off():
    table = lab("better_tool_bench").breed(START, 0, paddock=3)
    table.me.security = 8
    assert table.play(f"enlarge {START} at better_tool_bench").me.money == 15 - (4 - 2)
    assert table.play("secure at better_tool_bench").me.money == 13 - (5 - 1)
    assert (table.exhibits()[START], table.me.security) == ((1, 4), 9)


def test_a_discount_brings_work_within_a_players_means():
    table = lab("better_tool_bench")
    table.me.money = 0
    assert table.moves("secure") == {"secure at better_tool_bench"}
    assert table.moves("enlarge") == {f"enlarge {START} at better_tool_bench"}


@pytest.mark.parametrize(("slots", "redrawn"), [(0, 0), (1, 2), (2, 4)])
def test_security_office_redraws_two_hooligans_a_slot(slots, redrawn):
    table = Table().give("security_office").work(*["use security_office"] * slots)
    visitors = table.park_drawing("HHHHH" + "PPPPP", excitement=5).me.visitors
    assert (visitors.patrons, visitors.hooligans) == (redrawn, 5 - redrawn)


def test_automatic_redraws_add_up():
    table = Table().give("security_office", "security_guard").work("use security_office")
    assert table.park_drawing("HHHHHH" + "PPPPPP", excitement=6).me.visitors.hooligans == 1


def test_a_replacement_is_not_redrawn():
    table = Table().give("security_office").work("use security_office")
    assert table.park_drawing("H" + "HPP", excitement=1).me.visitors.hooligans == 1


def test_hooligans_set_aside_return_to_the_bag_only_after_their_replacements_are_drawn():
    table = Table().give("security_office").work("use security_office", "use security_office")
    table.park_drawing("HHHH" + "PPPP", excitement=4)
    assert (table.me.visitors.patrons, table.game.bag_patrons, table.game.bag_hooligans) == (4, 0, 4)


def test_redraws_come_before_patrons_pay():
    table = Table().give("security_office").work("use security_office")
    assert table.park_drawing("PHH" + "PP", excitement=3).me.money == 18


def test_ruling_no_more_hooligans_are_redrawn_than_the_bag_can_replace():
    table = Table().give("security_office").work("use security_office")
    visitors = table.park_drawing("HH" + "P", excitement=2).me.visitors
    assert (visitors.patrons, visitors.hooligans) == (1, 1)


def test_automatic_ride_improvement_doubles_the_attraction_with_most_seats():
    assert doubled("teacup_ride", "hyper_coaster", "medium_ride").park(patrons=8).me.points == 10 + 8 + 3


def test_automatic_a_second_ride_improvement_doubles_the_next_largest():
    table = Table().give("ride_improvement", "ride_improvement", "medium_ride", "hyper_coaster", "balloons")
    table.begin(Phase.WORKERS).play("use ride_improvement", "use ride_improvement").finish()
    assert table.park(patrons=8).me.points == 10 + 8 + 3 + 2


def test_ride_improvement_never_doubles_one_attraction_twice():
    table = Table().give("ride_improvement", "duplication_chamber", "hyper_coaster")
    table.work("use ride_improvement", "use ride_improvement via duplication_chamber")
    assert table.park(patrons=5).me.points == 10 + 5 + 3


def test_ride_improvement_doubles_neither_dinosaurs_nor_the_hat_stall():
    assert doubled().park(patrons=2).me.points == 12


def test_automatic_survivors_sit_at_the_doubled_attraction_before_food():
    table = doubled("hyper_coaster", "lemonadasarus").park(patrons=6, threat=2)
    assert table.moves() == {"serve 0", "serve 1"}
    assert table.play("serve 1").me.points == 10 - 2 + 3 * 2


def test_ruling_the_2_dollars_for_food_are_never_doubled():
    me = doubled("lemonadasarus").park(patrons=2).play("serve 1").me
    assert (me.money, me.points) == (15 + 2 + 2, 10 + 2)


@pytest.mark.parametrize(("paying", "points"), [(0, 5), (1, 4), (2, 2), (3, 0)])
def test_automatic_doubled_diners_are_the_last_to_pay(paying, points):
    assert (
        doubled("lemonadasarus", "ice_cream").park(patrons=3).play(f"serve {paying}").me.points == 10 + points
    )


def test_ruling_between_attractions_of_one_size_food_is_doubled_last():
    table = doubled("lemonadasarus", "medium_ride").park(patrons=4).play("serve 2")
    assert table.me.points == 10 + 2 * 2


def test_ruling_a_patron_in_a_seat_for_patrons_only_is_not_doubled():
    # Four hooligans leave one of the five open seats.
    assert doubled("hyper_coaster", "mascot").park(patrons=3, hooligans=4).me.points == 10 + 2 + 1 + 1


def test_renovation_committee_enlarges_a_paddock_for_free():
    table = lab("renovation_committee").breed(START, 0, paddock=3)
    table.play("use renovation_committee", f"paddock {START}")
    assert (table.exhibits()[START], table.me.money) == ((1, 4), 15)
    assert "use renovation_committee" not in table.moves()


def test_duplication_chamber_repeats_any_other_tile_of_the_lab():
    table = lab("duplication_chamber", "advertising").breed(START, 0, paddock=2).store("BU")
    assert {name.split(" via ")[0] for name in table.moves() if "via" in name} == {
        "refine G",
        f"create {START}",
        "secure at tool_bench",
        f"enlarge {START} at tool_bench",
        "use venture_capital",
        "use advertising",
    }


@pytest.mark.parametrize(("used", "paid"), [(0, 0), (1, 3), (3, 6)])
def test_ruling_duplication_chamber_repeats_the_first_slot_used_or_not(used, paid):
    table = lab("duplication_chamber", "recruiter").play(*["use venture_capital"] * used)
    assert table.play("use venture_capital via duplication_chamber").me.money == 15 + paid + 3


def test_duplication_chamber_leaves_the_repeated_slot_open():
    table = lab("duplication_chamber").play("use venture_capital via duplication_chamber")
    assert table.play("use venture_capital").me.money == 15 + 3 + 3


def test_ruling_duplication_chamber_pays_the_price_of_what_it_repeats():
    table = lab("duplication_chamber", "better_tool_bench")
    table.me.security = 8
    table.play("secure at better_tool_bench", "secure at better_tool_bench via duplication_chamber")
    assert (table.me.money, table.me.security) == (15 - 3 - 3, 10)


def test_ruling_duplication_chamber_never_repeats_a_chamber():
    moves = lab("duplication_chamber", "duplication_chamber").moves("use")
    assert moves == {"use venture_capital", "use venture_capital via duplication_chamber"}


def test_ruling_duplication_chamber_repeats_no_gift_for_buying_a_tile():
    table = Table().give("duplication_chamber", "groundskeeper_shack")
    me = table.work("use groundskeeper_shack via duplication_chamber").park(patrons=5, threat=3).me
    assert (me.security, me.eaten) == (2, 2)


def test_groundskeeper_shack_gives_security_1_once_for_free():
    table = Table().begin(Phase.MARKET).buy("groundskeeper_shack")
    assert (table.me.security, table.me.money) == (2, 13)
    assert table.work("use groundskeeper_shack").next_round().me.security == 2


def test_groundskeeper_shack_adds_1_to_security_for_the_round():
    table = Table().give("groundskeeper_shack").work("use groundskeeper_shack")
    assert table.park(patrons=5, threat=3).me.eaten == 2


def test_ruling_security_for_the_round_does_not_raise_the_price_of_security():
    table = lab("groundskeeper_shack")
    table.me.security = 1
    assert table.play("use groundskeeper_shack", "secure at tool_bench").me.money == 14


def test_ruling_what_a_tile_gave_on_purchase_stays_when_it_is_covered():
    table = Table().give("groundskeeper_shack", "advertising").begin(Phase.MARKET).buy("guard_post")
    assert table.play("cover groundskeeper_shack").me.security == 2


def test_freezer_gives_storage_2_once_and_has_one_slot_for_storage_1():
    table = Table().begin(Phase.MARKET).buy("freezer").play("raise B", "raise O")
    assert table.game.seat == 1
    table.begin(Phase.WORKERS).play("use freezer", "raise B")
    assert (list(table.me.storage), table.me.turns.workers_left) == ([6, 4, 4, 2, 2, 3], 3)
    assert table.moves("raise") | table.moves("use") == {"use venture_capital"}


def test_basic_synthesiser_gives_any_two_basic_dna():
    table = lab("basic_synthesiser").store("").play("use basic_synthesiser")
    assert table.moves() == {"gain B", "gain P", "gain U"}
    assert (table.play("gain U", "gain P").dna(), table.moves("gain")) == ("PU", set())


def test_advanced_synthesiser_gives_any_one_advanced_dna():
    table = lab("advanced_synthesiser").store("").play("use advanced_synthesiser")
    assert table.moves() == {"gain G", "gain R", "gain O"}
    assert (table.play("gain R").dna(), table.moves("gain")) == ("R", set())


def test_better_investors_pays_4_and_then_3():
    table = lab("better_investors")
    assert [int(table.play("use better_investors").me.money) for _ in range(2)] == [19, 22]


@pytest.mark.parametrize("excitement", [3, 20])
def test_advertising_draws_two_more_visitors_whatever_the_excitement(excitement):
    table = Table().give("advertising").work("use advertising").fill_bag(30, 0, draw=excitement)
    assert table.begin(Phase.PARK).me.visitors.patrons == excitement + 2


@pytest.mark.parametrize("slots", [1, 2])
def test_viewing_platform_adds_a_seat_a_slot(slots):
    table = Table().give("viewing_platform").work(*["use viewing_platform"] * slots)
    assert table.park(patrons=9).me.points == 10 + 2 + slots


def test_a_hooligan_may_take_the_viewing_platforms_seat():
    table = Table().give("viewing_platform").work("use viewing_platform")
    assert table.park(patrons=2, hooligans=3).me.points == 10


def test_guard_post_sells_only_security_at_2_off():
    table = lab("guard_post")
    table.me.security = 6
    assert {name for name in table.moves() if "guard_post" in name} == {"secure at guard_post"}
    table.play("secure at guard_post")
    assert (table.me.security, table.me.money) == (7, 15 - (4 - 2))


@pytest.mark.parametrize(
    "tile", ["security_office", "ride_improvement", "groundskeeper_shack", "advertising", "viewing_platform"]
)
def test_what_a_slot_gives_for_the_round_ends_with_the_round(tile):
    def park(*work, later):
        table = Table().give(tile, "teacup_ride").work(*work)
        if later:
            table.next_round()
        table.me.threat = table.me.security + 1
        me = table.park_drawing("HPPP" + "PPP", excitement=4).me
        return me.points, me.money

    assert park(f"use {tile}", later=False) != park(later=False)
    assert park(f"use {tile}", later=True) == park(later=False)
