"""Each specialist. A new park has two seats, and its player $15, 10 points and four workers."""

import pytest

from balance_sim.dinosaur_island.rules.state import Phase, Place
from balance_sim.dinosaur_island.rules.vocabulary import Deck
from tests.sim.dinosaur_island.table import SHIPPED, START, Table, face, stream

ONE_WORKER = "union_boss dino_hunter chef insider tour_guide ticket_taker park_ranger foreman lab_technician"
WORKERS = {"recruiter": 2} | dict.fromkeys(ONE_WORKER.split(), 1)
THREE_PASSES_EACH = [f"pass by {grade}" for grade in (1, 1, 2, 2, 3, 3)]


def hiring(*card_ids, **options):
    return Table(**options).give(*card_ids)


def programmer(*faces):
    """Seat 0 has the card and empty storage, and seat 1 is to move."""
    return hiring("computer_programmer").store("", limit=10).roll(*faces).play("pass by 1")


def insider(*stacked):
    """Seat 0's turn in the market, with these cards among those face down."""
    table = hiring("insider").begin(Phase.MARKET)
    for card_id in stacked:
        table.stack(card_id)
    return table


@pytest.mark.parametrize("card_id", [row.id for row in SHIPPED.deck("specialists")])
def test_the_workers_that_come_with_a_specialist(card_id):
    table = Table().store("", limit=10).give(card_id)
    assert table.workers() == 4 + WORKERS.get(card_id, 0)


@pytest.mark.parametrize(("card_id", "seats"), [("intern", 1), ("mascot", 2)])
def test_intern_and_mascot_add_seats_for_patrons_only(card_id, seats):
    assert hiring(card_id).park(patrons=9).me.points == 10 + 2 + seats
    assert hiring(card_id).park(patrons=9, hooligans=5).me.points == 10 + seats


def test_a_specialists_effect_lasts_from_round_to_round_and_does_not_grow():
    assert hiring("intern").next_round().next_round().park(patrons=9).me.points == 13


def test_tour_guide_adds_a_seat_for_anyone():
    assert hiring("tour_guide").park(patrons=9).me.points == 13
    assert hiring("tour_guide").park(patrons=9, hooligans=3).me.points == 10


def test_chef_adds_no_seat_without_a_food_attraction():
    assert hiring("chef", "teacup_ride").park(patrons=9).me.points == 13


def test_chef_adds_one_seat_however_many_food_attractions():
    table = hiring("chef", "ice_cream", "rex_mex").park(patrons=9)
    assert table.moves() == {"serve 0", "serve 1", "serve 2"}
    assert table.play("serve 0").me.points == 10 + 2 + 2 + 1


def test_chefs_seat_is_for_a_patron_only_who_scores_and_cannot_pay():
    table = hiring("chef", "ice_cream").park(patrons=2, hooligans=5)
    assert (table.asking, table.me.points) == (False, 11)


def test_union_boss_makes_the_next_specialist_free_and_no_later_one():
    table = Table().begin(Phase.MARKET).buy("union_boss", 3).play("pass")
    assert table.me.money == 12
    assert table.buy("intern", 5).me.money == 12
    assert table.begin(Phase.MARKET).buy("mascot", 4).me.money == 8


def test_union_bosss_free_hire_keeps_and_needs_no_money():
    table = hiring("union_boss").next_round().begin(Phase.MARKET).buy("advertising", 5).play("pass")
    assert table.me.money == 10
    table.me.money = 0
    assert table.buy("intern", 5).specialists() == ["union_boss", "intern"]


def test_ruling_the_hire_that_fires_union_boss_is_still_free():
    table = hiring("intern", "mascot", "union_boss").begin(Phase.MARKET)
    assert table.buy("chef", 5).play("fire union_boss").me.money == 15


def test_computer_programmer_copies_a_rivals_die_as_multiplied():
    table = programmer("2P/1").play("die 0 by 3")
    assert (table.game.seat, table.moves()) == (0, {"copy", "decline"})
    assert table.play("copy").dna() == "PPPPPP"
    assert (table.game.seat, table.moves("pass")) == (0, {"pass by 2", "pass by 3"})


def test_computer_programmer_splits_a_wild_face_at_will():
    table = programmer("1a/0").play("die 0 by 2", "gain G", "gain G", "copy", "gain R", "gain O")
    assert (table.dna(0), table.dna(1)) == ("RO", "BPUGG")


def test_computer_programmer_copies_once_a_round():
    table = programmer().play("die 0 by 1", "copy", "pass by 2", "die 1 by 2")
    assert "copy" not in table.moves()
    assert "copy" in table.next_round().roll().play("pass by 1", "die 0 by 1").moves()


def test_computer_programmer_may_decline_and_copy_a_later_die():
    table = programmer("1P/0", "1U/0").play("die 0 by 1", "decline", "pass by 2", "die 1 by 2", "copy")
    assert table.dna() == "UU"


def test_computer_programmer_may_copy_the_last_claim_of_the_phase():
    table = programmer().play(*THREE_PASSES_EACH[1:5], "die 0 by 3", "copy")
    assert (table.dna(), table.game.phase) == ("BBB", Phase.MARKET)


def test_computer_programmer_does_not_copy_their_own_die():
    assert hiring("computer_programmer").roll().play("die 0 by 1").game.seat == 1


def test_computer_programmer_does_not_copy_the_worker_or_paddock_face():
    assert "copy" not in programmer("worker/1").play("die 0 by 3").moves()
    assert "copy" not in programmer("paddock/2").play("die 0 by 3", f"paddock {START}").moves()


def test_ruling_jack_of_all_trades_uses_a_worker_as_a_grade_2_scientist_in_a_fourth_turn():
    table = hiring("jack_of_all_trades").show("ankylosaurus").show("troodon").roll("worker/1")
    table.play(*THREE_PASSES_EACH)
    tasks = ["die 1", "die 2", "die 3", "die 4", "storage", "recipe ankylosaurus", "recipe troodon"]
    assert (table.game.seat, table.moves()) == (0, {"decline", *(f"{task} by 2" for task in tasks)})
    assert (table.play("die 1 by 2").dna(), table.game.phase) == ("BBBPU", Phase.MARKET)


@pytest.mark.parametrize(("move", "workers"), [("die 0 by 2", 6), ("decline", 7)])
def test_ruling_jack_of_all_trades_worker_misses_the_worker_phase(move, workers):
    table = hiring("jack_of_all_trades").roll().play(*THREE_PASSES_EACH, move)
    assert table.workers() == workers
    assert table.next_round().workers() == 4


def test_jack_of_all_trades_needs_a_worker_to_use():
    table = hiring("jack_of_all_trades", changes=["start_workers=0"])
    assert table.play(*THREE_PASSES_EACH).game.phase == Phase.MARKET


def test_the_threat_die_is_held_after_jack_of_all_trades_turn():
    table = hiring("jack_of_all_trades").roll("1B/3", "1B/1").play(*THREE_PASSES_EACH, "die 0 by 2")
    assert table.game.threat_pips == 1


@pytest.mark.parametrize(("threat", "eaten"), [(0, 0), (1, 0), (3, 2)])
def test_dino_hunter_saves_one_visitor(threat, eaten):
    assert hiring("dino_hunter").park(patrons=5, threat=threat).me.eaten == eaten


def test_ruling_dino_hunter_saves_one_even_when_all_would_be_eaten():
    assert hiring("dino_hunter").park(patrons=3, threat=9).me.eaten == 2


@pytest.mark.parametrize(
    ("card_id", "kinds", "gains"),
    [("senior_scientist", "GRO", "R"), ("junior_scientist", "BPU", "BU")],
    ids=["senior_scientist", "junior_scientist"],
)
def test_dna_as_each_round_begins(card_id, kinds, gains):
    table = Table().begin(Phase.MARKET).buy(card_id)
    assert table.game.seat == 1
    for _ in range(2):
        assert table.store("").next_round().moves() == {f"gain {kind}" for kind in kinds}
        assert table.play(*(f"gain {kind}" for kind in gains)).dna() == gains
        assert table.moves("gain") == set()


def test_what_happens_as_a_round_begins_is_research_before_the_roll():
    table = hiring("senior_scientist").roll(*["3U/3"] * 5).next_round()  # no die has this face
    assert (table.game.phase, table.game.dice[0].face.tolist()) == (Phase.RESEARCH, face("3U/3"))
    assert table.play("gain G").game.dice[0].face.tolist() != face("3U/3")


def test_security_guard_redraws_three_hooligans():
    visitors = hiring("security_guard").park_drawing("HHHH" + "PPPP", excitement=4).me.visitors
    assert (visitors.patrons, visitors.hooligans) == (3, 1)


def test_a_replacement_is_a_fresh_draw():
    table, hooligans = hiring("security_guard"), 0
    for seed in range(200):
        table.chance.stream, table.me.visitors.hooligans = stream(seed), 0
        hooligans += table.fill_bag(500, 500, draw=1).begin(Phase.PARK).me.visitors.hooligans
    # Two hooligans running: a quarter of 200, give or take four standard deviations of 6.1.
    assert 25 <= hooligans <= 75


@pytest.mark.parametrize(
    ("drawn", "patrons", "hooligans"), [("PPPPP", 3, 0), ("PHPPP", 3, 0), ("HPHPH", 2, 1)]
)
def test_automatic_pr_guy_draws_three_more_and_returns_two_hooligans_first(drawn, patrons, hooligans):
    table = hiring("pr_guy").park_drawing(drawn + "P", excitement=2)
    assert (table.me.visitors.patrons, table.me.visitors.hooligans) == (patrons, hooligans)
    assert table.me.money == 15 + patrons
    assert table.game.bag_patrons + table.game.bag_hooligans == 3


def test_automatic_pr_guy_returns_visitors_before_any_redraw():
    # Two hooligans go back and the third is redrawn. Redrawing all three first would end with two patrons.
    table = hiring("pr_guy", "security_guard").park_drawing("HHHP" + "HPP", excitement=1)
    assert (table.me.visitors.patrons, table.me.visitors.hooligans) == (1, 1)


def test_ruling_pr_guy_returns_two_even_when_the_bag_ran_short():
    assert hiring("pr_guy").park(patrons=3).me.visitors.patrons == 1


def test_insider_may_buy_any_item_in_the_markets_stacks_and_no_recipe():
    table = insider()
    stacked = {card_id for deck in list(Deck)[:3] for card_id in table.cards_in(deck, Place.STACK)}
    assert table.moves("stack") == {f"stack {card_id}" for card_id in stacked}


@pytest.mark.parametrize(("card_id", "price"), [("intern", 4), ("guard_post", 4), ("photos", 15)])
def test_insider_buys_as_from_the_4_dollar_row_as_a_market_turn(card_id, price):
    table = insider(card_id)
    table.me.money = price - 1
    assert f"stack {card_id}" not in table.moves()
    table.me.money = price
    table.play(f"stack {card_id}")
    assert (table.me.money, table.game.seat) == (0, 1)
    assert card_id in table.specialists() + table.lab() + table.attractions()


def test_insider_buys_once_a_game():
    table = insider("intern").play("stack intern", "pass")
    assert table.moves("stack") == set()
    assert table.next_round().begin(Phase.MARKET).moves("stack") == set()


def test_ruling_insiders_purchase_is_counted_for_each_player():
    table = insider("intern").give("mascot", "chef").play("stack intern", "fire insider")
    assert table.buy("insider").play("pass").moves("stack") != set()
    table = insider("intern").give("mascot", "chef").play("stack intern", "fire insider", "pass")
    assert table.buy("insider").play("fire chef").begin(Phase.MARKET).moves("stack") == set()


def test_a_card_that_insider_bought_is_never_drawn():
    table, shown = insider("intern").play("stack intern"), set()
    for _ in range(19):
        shown.update(table.begin(Phase.CLEAN_UP).showing(Deck.SPECIALISTS))
    assert "intern" not in shown
    assert None not in shown


def test_ruling_discounts_apply_to_insiders_purchase():
    assert insider("photos").give("architect").play("stack photos").me.money == 15 - (4 + 11 - 2)
    assert insider("intern").give("union_boss").play("stack intern").me.money == 15


def test_ticket_taker_makes_hooligans_pay_1_seated_or_not():
    assert hiring("ticket_taker").park(patrons=2, hooligans=3).me.money == 20


def test_security_chief_takes_1_off_security_and_nothing_off_paddocks():
    table = hiring("security_chief").begin(Phase.WORKERS)
    table.me.security = 4
    assert table.play("secure at tool_bench").me.money == 15 - (3 - 1)
    assert table.play(f"enlarge {START} at tool_bench").me.money == 13 - 2


def test_foreman_takes_1_off_paddocks_and_nothing_off_security():
    table = hiring("foreman").begin(Phase.WORKERS)
    assert table.play(f"enlarge {START} at tool_bench").me.money == 15 - (2 - 1)
    assert table.play("secure at tool_bench").me.money == 14 - 1


def test_park_ranger_adds_1_to_security_in_the_park_phase_only():
    me = hiring("park_ranger").park(patrons=5, threat=3).me
    assert (me.eaten, me.security) == (2, 1)


def test_architect_takes_2_off_attractions_and_nothing_else():
    table = hiring("architect").begin(Phase.MARKET)
    assert table.buy("teacup_ride").me.money == 15 - (2 + 1 - 2)
    assert table.play("pass").buy("advertising", 3).me.money == 14 - 3


def test_architect_never_takes_a_price_below_0():
    table = hiring("architect", changes=["row_prices=[0,3,4,5]"]).begin(Phase.MARKET)
    assert table.buy("teacup_ride").me.money == 15


def test_accountant_pays_2_as_each_round_begins():
    table = hiring("accountant")
    assert table.begin(Phase.CLEAN_UP).me.money == 15
    assert [int(table.next_round().me.money) for _ in range(2)] == [17, 19]


def test_lab_technician_gives_storage_2_on_hiring_only():
    table = Table().begin(Phase.MARKET).buy("lab_technician").play("raise P", "raise R")
    assert (list(table.me.storage), table.game.seat) == ([4, 5, 4, 2, 3, 2], 1)
    assert table.next_round().moves("raise") == set()


def test_geneticist_gives_storage_1_on_hiring_and_a_basic_dna_each_round():
    table = Table().begin(Phase.MARKET).buy("geneticist").play("raise U")
    assert (list(table.me.storage), table.game.seat) == ([4, 4, 5, 2, 2, 2], 1)
    assert table.next_round().moves() == {"gain B", "gain P", "gain U"}
    assert (table.play("gain P").dna(), table.moves("gain")) == ("BPPU", set())
