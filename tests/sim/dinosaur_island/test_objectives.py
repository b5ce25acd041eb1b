"""What each family of objectives counts, how objectives are claimed, and when the game ends."""

import pytest

from balance_sim.dinosaur_island.rules.state import Phase
from tests.sim.dinosaur_island.table import FAR_GOALS, START, Table


def aiming_at(*goals, **options):
    return Table(goals=[*goals, *FAR_GOALS][:3], **options)


def claimers(table, goal=0):
    return [seat for seat, player in enumerate(table.players) if player.claimed[goal]]


def met(table):
    """Whether seat 0 holds the first objective once a market phase has gone by."""
    return claimers(table.begin(Phase.MARKET).finish()) == [0]


def test_excitement():
    table = aiming_at("excitement_short").breed("ankylosaurus", 4)
    assert not met(table)
    assert met(table.breed(START))


def test_dinosaurs_counts_the_first_one():
    table = aiming_at("dinosaurs_short").breed("ankylosaurus", 4)
    assert not met(table)
    assert met(table.breed("troodon"))


def test_dna_counts_every_kind_in_storage():
    table = aiming_at("dna_short").store("BBPPUUGGRRO")
    assert not met(table)
    assert met(table.store("BBPPUUGGRROO"))


@pytest.mark.parametrize(("patrons", "seats"), [(8, []), (9, [0])])
def test_gate_money(patrons, seats):
    assert claimers(aiming_at("gate_money_short").park(patrons, hooligans=2, threat=4)) == seats


@pytest.mark.parametrize(("paying", "seats"), [(0, []), (1, [0])])
def test_ruling_gate_money_counts_food(paying, seats):
    table = aiming_at("gate_money_short").give("ice_cream").park(patrons=7)
    assert claimers(table.play(f"serve {paying}")) == seats


def test_ruling_gate_money_leaves_out_what_hooligans_pay():
    assert claimers(aiming_at("gate_money_short").give("ticket_taker").park(patrons=8, hooligans=3)) == []


@pytest.mark.parametrize("goal", ["gate_money_short", "patron_points_short"])
def test_gate_money_and_patron_points_do_not_add_up_over_rounds(goal):
    assert claimers(aiming_at(goal).give("hyper_coaster").park(patrons=5).next_round().park(patrons=5)) == []


@pytest.mark.parametrize(("paying", "seats"), [(0, [0]), (1, [])])
def test_patron_points_counts_seated_patrons_who_score(paying, seats):
    table = aiming_at("patron_points_short").give("hyper_coaster", "ice_cream").park(patrons=9)
    assert claimers(table.play(f"serve {paying}")) == seats


def test_patron_points_are_counted_before_doubling():
    table = aiming_at("patron_points_short").give("hyper_coaster", "ride_improvement")
    table.work("use ride_improvement").park(patrons=5)
    assert (table.me.points, claimers(table)) == (18, [])


@pytest.mark.parametrize(("eaten", "seats"), [(2, [0]), (3, [])])
def test_patron_points_are_the_survivors_before_the_penalty_for_the_eaten(eaten, seats):
    table = aiming_at("patron_points_short").give("hyper_coaster", "large_ride")
    assert claimers(table.park(patrons=8, threat=eaten)) == seats


def test_ruling_lab_upgrades_counts_covered_tiles():
    table = aiming_at("lab_upgrades_medium").give("advertising", "guard_post").begin(Phase.MARKET)
    table.buy("security_office").play("cover advertising", "pass")
    assert claimers(table) == []
    assert claimers(table.buy("better_investors").play("cover guard_post")) == [0]


def test_ruling_lab_upgrades_counts_level_two_tiles():
    table = aiming_at("lab_upgrades_short").give("advertising").begin(Phase.MARKET)
    assert claimers(table.play("level dino_research_2", "pass")) == []
    assert claimers(table.play("level dna_refinement_2")) == [0]


def test_attractions_counts_every_kind_but_not_the_hat_stall():
    table = aiming_at("attractions_short").give("hyper_coaster", "ice_cream", "photos")
    assert not met(table)
    assert met(table.give("teacup_ride"))


def test_species_counts_exhibits_with_a_dinosaur_but_not_the_starting_one():
    table = aiming_at("species_short").breed(START).breed("ankylosaurus", 2).give("troodon")
    assert not met(table)
    assert met(table.breed("troodon"))


@pytest.mark.parametrize(
    ("goal", "last"),
    [("rides_short", "teacup_ride"), ("food_short", "ice_cream"), ("merchandise_medium", "photos")],
    ids=["rides", "food", "merchandise"],
)
def test_a_kind_of_attraction_counts_tiles_of_that_kind(goal, last):
    table = aiming_at(goal).give("hyper_coaster", "restaurant", "balloons")
    assert not met(table)
    assert met(table.give(last))


def test_large_carnivores_counts_dinosaurs_not_exhibits():
    table = aiming_at("large_carnivores_short").breed("allosaurus").give("spinosaurus").breed("troodon", 2)
    assert not met(table)
    assert met(table.breed("allosaurus"))


def test_full_paddocks_counts_those_of_size_3_or_more():
    table = aiming_at("full_paddocks_medium").breed(START, 2).breed("troodon", 2)
    assert not met(table.breed("ankylosaurus", 3, paddock=4))
    assert met(table.breed("ankylosaurus"))


def test_automatic_an_objective_is_claimed_the_moment_it_is_met_and_is_kept():
    table = aiming_at("dna_short").give("basic_synthesiser").store("BBBPPPUUUG").begin(Phase.WORKERS)
    table.play("use basic_synthesiser", "gain B", "gain P", "refine O").finish()
    assert (len(table.dna()), claimers(table)) == (11, [0])


def test_a_dinosaur_counts_before_its_wild_dna_is_chosen():
    table = aiming_at("dinosaurs_short").breed("ankylosaurus", 4).breed(START, 0, paddock=2)
    assert claimers(table.begin(Phase.WORKERS).play(f"create {START}")) == [0]


def test_others_may_claim_until_the_phase_ends():
    table = aiming_at("merchandise_short", players=3).begin(Phase.MARKET).buy("photos")
    assert claimers(table.play(*["pass"] * 4).buy("balloons")) == [0, 2]


def test_seats_share_an_objective_that_each_meets_in_the_worker_phase():
    table = aiming_at("species_short")
    for seat, (old, new) in enumerate([("troodon", "ankylosaurus"), ("allosaurus", "brontosaurus")]):
        table.breed(old, seat=seat).give(new, seat=seat).store("BUGR", seat)
    table.begin(Phase.WORKERS).play("create ankylosaurus", "stop", "create brontosaurus", "stop")
    assert claimers(table) == [0, 1]


def test_an_objective_closes_with_the_phase_in_which_it_was_claimed():
    table = aiming_at("dna_short").store("BBBPPPPUUUU").store("BBBBPPPPUUU", seat=1).roll()
    table.play("die 0 by 1").finish().begin(Phase.MARKET).play("pass", "dna $4", "gain G")
    assert (len(table.dna(1)), claimers(table)) == (12, [0])


def test_an_objectives_points_wait_for_the_end():
    table = aiming_at("merchandise_short").give("photos")
    assert met(table)
    assert table.me.points == 10


def test_the_game_goes_on_while_two_objectives_are_unclaimed():
    table = aiming_at("merchandise_short").give("photos").give("balloons", seat=1)
    assert table.begin(Phase.MARKET).finish().begin(Phase.CLEAN_UP).game.phase == Phase.RESEARCH


def test_with_one_objective_unclaimed_the_round_is_played_out_claims_and_clean_up_included():
    table = aiming_at("merchandise_short", "rides_short", "gate_money_short", twists="free_bonus")
    table.give("photos", "teacup_ride", "hyper_coaster").begin(Phase.MARKET).finish()
    assert table.game.phase == Phase.WORKERS
    assert claimers(table.park(patrons=9), goal=2) == [0]
    table.begin(Phase.CLEAN_UP).play("bonus security", "bonus security")
    assert (table.game.phase, table.me.security, table.result().reached_limit) == (Phase.OVER, 2, False)


def test_a_claim_in_clean_up_can_end_the_game():
    table = (
        aiming_at("merchandise_short", "dna_short", twists="free_bonus").give("photos").store("BBBPPPUUUG")
    )
    assert met(table)
    table.begin(Phase.CLEAN_UP).play("bonus basic_dna", "gain B", "gain P", "bonus security")
    assert table.game.phase == Phase.OVER


@pytest.mark.parametrize(("round_number", "phase"), [(19, Phase.RESEARCH), (20, Phase.OVER)])
def test_ruling_a_game_stops_after_round_20(round_number, phase):
    table = Table()
    table.game.round_number = round_number
    assert table.begin(Phase.CLEAN_UP).game.phase == phase


@pytest.mark.parametrize(("cards", "apart"), [(["photos"], True), (["photos", "balloons"], False)])
def test_ruling_only_a_game_cut_off_by_the_round_limit_is_counted_apart(cards, apart):
    table = aiming_at("merchandise_short", "merchandise_medium").give(*cards)
    table.game.round_number = 20
    result = table.begin(Phase.MARKET).finish().begin(Phase.CLEAN_UP).result()
    assert (result.rounds, result.reached_limit) == (20, apart)
