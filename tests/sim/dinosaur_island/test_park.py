"""Phase 4: the park. A new park has two seats, and its player $15 and 10 points."""

import pytest

from balance_sim.dinosaur_island.rules.state import Phase
from tests.sim.dinosaur_island.table import Table


def drawn(player):
    return player.visitors.patrons + player.visitors.hooligans + player.visitors.eaten


def test_a_player_draws_as_many_visitors_as_their_excitement():
    table = Table()
    table.me.excitement, table.rival.excitement = 7, 12
    table.begin(Phase.PARK)
    assert (drawn(table.me), drawn(table.rival)) == (7, 12)
    assert table.game.bag_patrons + table.game.bag_hooligans == 80 - 19


def test_players_draw_in_turn_order_from_what_is_left_in_the_bag():
    table = Table(3).fill_bag(5, 2, draw=5)
    table.game.order[:3] = 1, 0, 2
    table.players[1].excitement = table.players[2].excitement = 5
    assert [drawn(player) for player in table.begin(Phase.PARK).players] == [2, 5, 0]


def test_the_draw_is_fair_and_fresh_each_round():
    table, hooligans = Table(), []
    for number in range(1, 41):
        table.game.round_number, table.me.visitors.hooligans = number, 0
        hooligans.append(int(table.fill_bag(60, 20, draw=20).begin(Phase.PARK).me.visitors.hooligans))
    # A quarter of 800 draws, give or take four standard deviations of 10.7.
    assert 157 <= sum(hooligans) <= 243
    assert len(set(hooligans)) > 3


def test_each_seat_has_its_own_luck_at_the_bag():
    table, unlike = Table(), 0
    for number in range(1, 41):
        table.begin(Phase.CLEAN_UP).fill_bag(500, 500, draw=1)
        table.game.round_number, table.rival.excitement = number, 1
        table.begin(Phase.PARK)
        unlike += table.me.visitors.hooligans != table.rival.visitors.hooligans
    # Half of 40 rounds, give or take four standard deviations of 3.2.
    assert 7 <= unlike <= 33


def test_ruling_the_eaten_return_to_the_bag_only_after_everyone_has_drawn():
    table = Table().fill_bag(4, 0, draw=4)
    table.me.threat, table.rival.excitement = 4, 4
    table.begin(Phase.PARK)
    assert (drawn(table.rival), table.game.bag_patrons) == (0, 3)


def test_each_patron_pays_1_seated_or_not_and_hooligans_nothing():
    assert Table().park(patrons=6, hooligans=3).me.money == 21


def test_a_patron_who_is_eaten_has_still_paid():
    assert Table().park(patrons=3, threat=3).me.money == 18


def test_each_dinosaur_seats_one_visitor_however_large_its_paddock():
    table = Table().breed("ankylosaurus", 2, paddock=4).give("troodon").park(patrons=9)
    assert table.me.points == 10 + 2 + 2


@pytest.mark.parametrize(("attraction", "seats"), [("photos", 0), ("balloons", 1), ("hyper_coaster", 3)])
def test_an_attraction_seats_its_number(attraction, seats):
    assert Table().give(attraction).park(patrons=9).me.points == 10 + 2 + seats


def test_empty_seats_score_nothing():
    assert Table().give("hyper_coaster").park(patrons=3).me.points == 13


@pytest.mark.parametrize(("hooligans", "points"), [(0, 2), (1, 1), (2, 0), (3, 0)])
def test_hooligans_are_seated_first_and_only_seated_patrons_score(hooligans, points):
    assert Table().park(patrons=4, hooligans=hooligans).me.points == 10 + points


@pytest.mark.parametrize(
    ("threat", "pips", "security", "eaten"), [(4, 2, 3, 3), (4, 0, 3, 1), (3, 2, 5, 0), (1, 1, 6, 0)]
)
def test_visitors_eaten_are_threat_plus_the_held_dies_pips_less_security(threat, pips, security, eaten):
    table = Table().roll(f"1B/{pips}").finish()
    for player in table.players:
        player.excitement, player.threat, player.security = 9, threat, security
    assert [player.eaten for player in table.begin(Phase.PARK).players] == [eaten, eaten]


@pytest.mark.parametrize(
    ("eaten", "patrons", "hooligans", "scoring"),
    [(1, 4, 2, 2), (3, 2, 2, 0), (4, 2, 1, 0), (5, 2, 0, 0), (6, 1, 0, 0)],
)
def test_seated_patrons_are_eaten_first_then_seated_hooligans(eaten, patrons, hooligans, scoring):
    # Five seats: two hooligans and three patrons sit, and two patrons queue.
    me = Table().give("hyper_coaster").park(patrons=5, hooligans=2, threat=eaten).me
    assert (me.visitors.patrons, me.visitors.hooligans) == (patrons, hooligans)
    assert me.points == 10 + scoring - eaten


@pytest.mark.parametrize(("eaten", "patrons", "hooligans"), [(3, 1, 2), (4, 0, 2), (5, 0, 1)])
def test_in_the_queue_patrons_are_eaten_first(eaten, patrons, hooligans):
    visitors = Table().park(patrons=2, hooligans=4, threat=eaten).me.visitors
    assert (visitors.patrons, visitors.hooligans) == (patrons, hooligans)


def test_the_eaten_go_back_in_the_bag():
    game = Table().park(patrons=3, hooligans=1, threat=2).game
    assert (game.bag_patrons, game.bag_hooligans) == (1, 1)


def test_ruling_nobody_in_the_queue_takes_the_seat_of_the_eaten():
    assert Table().park(patrons=6, threat=1).me.points == 10 + 1 - 1


def test_ruling_no_more_are_eaten_than_are_there():
    assert Table().park(patrons=2, hooligans=1, threat=9).me.points == 7


def test_ruling_a_score_may_fall_below_0():
    assert Table().park(patrons=14, threat=13).me.points == -3


@pytest.mark.parametrize(("paying", "money", "points"), [(0, 0, 4), (1, 2, 3), (2, 4, 2)])
def test_each_patron_at_a_food_attraction_may_pay_2_instead_of_scoring(paying, money, points):
    table = Table().give("lemonadasarus").park(patrons=6)
    assert table.moves() == {"serve 0", "serve 1", "serve 2"}
    table.play(f"serve {paying}")
    assert (table.me.money, table.me.points) == (15 + 6 + money, 10 + points)


def test_players_score_in_turn_order():
    table = Table().give("ice_cream").give("rex_mex", seat=1).fill_bag(9, 0, draw=1)
    table.game.order[:2], table.rival.excitement = (1, 0), 1
    assert table.begin(Phase.PARK).game.seat == 1
    assert table.play("serve 0").game.seat == 0


@pytest.mark.parametrize(
    "visitors",
    [{"patrons": 1}, {"patrons": 4, "threat": 3}, {"patrons": 4, "hooligans": 3}],
    ids=["alone", "others_eaten", "among_hooligans"],
)
def test_automatic_survivors_sit_at_food_before_anywhere_else(visitors):
    assert Table().give("lemonadasarus").park(**visitors).moves() == {"serve 0", "serve 1"}


def test_a_hooligan_at_a_food_attraction_does_not_pay():
    table = Table().give("lemonadasarus").park(patrons=2, hooligans=4)
    assert (table.asking, table.me.money) == (False, 17)


def test_a_park_may_have_more_diners_than_fit_in_one_byte():
    table = Table()
    table.me.seats = table.me.food_seats = 300
    table.park(patrons=300).play("serve 290")
    assert (table.me.money, table.me.points) == (15 + 300 + 580, 10 + 10)
