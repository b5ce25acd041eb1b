"""Phase 1: research."""

import pytest

from balance_sim.dinosaur_island.rules.state import Phase
from balance_sim.dinosaur_island.rules.vocabulary import NONE, Deck
from tests.sim.dinosaur_island.table import START, Table


def faces(table):
    return [rolled.face.tolist() for rolled in table.game.dice[: table.game.die_count]]


def with_recipes():
    return Table().show("ankylosaurus").show("velociraptor").show("saurophaganax")


def test_each_die_shows_one_of_its_own_faces():
    table = Table(4)
    own = [table.pack.dice[rolled.die].faces.tolist() for rolled in table.game.dice[:9]]
    assert [shown in sides for shown, sides in zip(faces(table), own, strict=True)] == [True] * 9


def test_the_dice_are_rolled_anew_each_round_and_every_side_comes_up():
    table, seen = Table(), set()
    for _ in range(40):
        seen.add(faces(table.begin(Phase.RESEARCH))[0])
    assert seen == set(table.pack.dice[table.game.dice[0].die].faces.tolist())


def test_players_take_turns_in_turn_order_three_times_round():
    table, seats = Table(3), []
    table.game.order[:3] = 2, 0, 1
    table.begin(Phase.RESEARCH)
    while table.asking:
        seats.append(table.game.seat)
        table.play(min(table.moves("pass")))
    assert seats == [2, 0, 1] * 3
    assert table.game.phase == Phase.MARKET


def test_each_scientist_is_used_once_in_any_order():
    assert Table().play("pass by 2", "pass by 1").moves("pass") == {"pass by 1", "pass by 3"}


@pytest.mark.parametrize(("grade", "pinks"), [(1, 2), (2, 4), (3, 6)])
def test_a_die_gives_its_amount_times_the_grade(grade, pinks):
    table = Table().store("", limit=10).roll("2P/1").play(f"die 0 by {grade}")
    assert table.dna() == "P" * pinks
    assert table.me.money == 15


@pytest.mark.parametrize(("shown", "held"), [("2B/1", "BBBBPU"), ("1G/0", "BPUGG")])
def test_dna_over_the_limit_is_lost(shown, held):
    assert Table().roll(shown).play("die 0 by 3").dna() == held


def test_a_claimed_die_is_gone_for_the_others_until_the_next_round():
    table = Table().roll().play("die 2 by 1")
    assert table.moves("die") == {f"die {die} by {grade}" for die in (0, 1, 3, 4) for grade in (1, 2, 3)}
    assert "die 2 by 3" in table.next_round().moves()


def test_a_wild_basic_face_is_split_among_the_basic_kinds():
    table = Table().store("").roll("2b/2").play("die 0 by 2")
    assert table.moves() == {"gain B", "gain P", "gain U"}
    assert table.play("gain B", "gain U", "gain P", "gain B").dna() == "BBPU"
    assert table.game.seat == 1


def test_a_wild_advanced_face_is_split_among_the_advanced_kinds():
    table = Table().store("").roll("1a/0").play("die 0 by 3")
    assert table.moves() == {"gain G", "gain R", "gain O"}
    assert table.play("gain O", "gain G", "gain O").dna() == "GOO"
    assert table.game.seat == 1


def test_automatic_wild_dna_goes_where_there_is_room_and_the_rest_is_lost():
    table = Table().store("BBBBPPPPUUU").roll("3b/2").play("die 0 by 3")
    assert table.moves() == {"gain U"}
    assert table.play("gain U").game.seat == 1
    assert table.store("").play("pass by 1", "pass by 1").moves("gain") == set()


@pytest.mark.parametrize("shown", ["worker/1", "paddock/2"])
def test_the_worker_and_paddock_faces_need_grade_3(shown):
    assert Table().roll(shown).moves("die 0") == {"die 0 by 3"}


def test_the_worker_face_gives_one_worker_at_once_and_for_good():
    table = Table().roll("worker/1").play("die 0 by 3")
    assert table.workers() == 5
    assert table.next_round().workers() == 5


def test_a_player_has_eight_workers_at_most():
    table = Table().roll("worker/1")
    table.me.own_workers = 8
    assert table.play("die 0 by 3").workers() == 8


def test_the_paddock_face_enlarges_one_paddock_by_one_for_free():
    table = Table().give("ankylosaurus").roll("paddock/2").play("die 0 by 3")
    assert table.moves() == {f"paddock {START}", "paddock ankylosaurus"}
    table.play("paddock ankylosaurus")
    assert table.exhibits() == {START: (1, 1), "ankylosaurus": (0, 2)}
    assert (table.me.money, table.game.seat) == (15, 1)


def test_a_free_enlargement_cannot_go_to_a_paddock_of_size_4():
    table = Table().breed(START, 0, paddock=4).give("ankylosaurus").roll("paddock/2")
    assert table.play("die 0 by 3").moves() == {"paddock ankylosaurus"}


def test_ruling_a_gain_with_nowhere_to_go_may_be_taken_and_is_lost():
    table = Table().breed(START, 0, paddock=4).roll("paddock/2").play("die 0 by 3")
    assert (table.exhibits(), table.game.seat) == ({START: (1, 4)}, 1)


def test_a_lost_enlargement_is_not_saved_for_a_later_paddock():
    table = Table().breed(START, 0, paddock=4).show("ankylosaurus").roll("paddock/2")
    table.play("die 0 by 3", "pass by 1", "recipe ankylosaurus by 1")
    assert (table.moves("paddock"), table.game.seat) == (set(), 1)


def test_lost_advanced_dna_is_not_saved_for_later_room():
    table = Table().store("GGRROO").roll("1a/0").play("die 0 by 3", "pass by 1", "storage by 1", "raise G")
    assert (table.moves("gain"), table.game.seat) == (set(), 1)


def test_cold_storage_raises_limits_by_the_grade_split_at_will():
    table = Table().play("storage by 3", "raise B", "raise G", "raise G")
    assert list(table.me.storage) == [5, 4, 4, 4, 2, 2]
    assert (table.me.excitement, table.game.seat) == (1, 1)


def test_storage_limits_rise_to_10_at_most():
    table = Table().store("", limit=[10, 10, 9, 10, 10, 10]).play("storage by 3")
    assert table.moves() == {"raise U"}
    assert list(table.play("raise U").me.storage) == [10] * 6
    assert table.game.seat == 1


def test_cold_storage_has_six_slots_a_round_shared_by_all():
    table = Table(3).play(*["storage by 1", "raise B"] * 3, *["storage by 2", "raise P", "raise P"] * 3)
    assert table.moves("pass") == {"pass by 3"}
    assert table.moves("storage") == set()
    assert "storage by 1" in table.next_round().moves()


def test_a_recipe_needs_grade_1_2_or_3_by_class():
    assert with_recipes().moves("recipe") == {
        "recipe ankylosaurus by 1",
        "recipe ankylosaurus by 2",
        "recipe ankylosaurus by 3",
        "recipe velociraptor by 2",
        "recipe velociraptor by 3",
        "recipe saurophaganax by 3",
    }


def test_a_recipe_fills_two_spaces_with_an_empty_paddock_of_size_1():
    table = with_recipes().play("recipe velociraptor by 2")
    assert table.exhibits() == {START: (1, 1), "velociraptor": (0, 1)}
    assert (table.me.free_spaces, table.me.money, table.me.excitement, table.me.threat) == (11, 15, 1, 1)


@pytest.mark.parametrize(("spaces", "offered"), [(1, False), (2, True)])
def test_ruling_any_two_free_spaces_are_room_for_a_recipe(spaces, offered):
    table = with_recipes()
    table.me.free_spaces = spaces
    assert bool(table.moves("recipe")) == offered


def test_the_next_recipe_shows_only_at_clean_up():
    table = with_recipes().play("recipe ankylosaurus by 1")
    assert {name.split()[1] for name in table.moves("recipe")} == {"velociraptor", "saurophaganax"}
    assert table.finish().showing(Deck.HERBIVORES) == [None]


def test_a_passed_scientist_is_one_more_worker_for_this_round_whatever_its_grade():
    table = Table().play("pass by 3")
    assert (table.workers(), table.me.money) == (5, 15)
    assert table.next_round().workers() == 4


def test_passed_scientists_are_outside_the_limit_of_eight_workers():
    table = Table()
    table.me.own_workers = 8
    assert table.finish().workers() == 11


def test_the_unclaimed_die_with_most_pips_is_held():
    game = Table().roll("1B/1", "1P/3", "1U/0", "1B/2", "1B/1").play("die 1 by 1").finish().game
    assert (game.held_die, game.threat_pips) == (3, 2)


def test_with_no_die_left_nothing_is_held():
    table = Table().roll("1B/3").finish().next_round().roll(*["1B/3"] * 5)
    game = table.play("die 0 by 1", "die 1 by 1", "die 2 by 2", "die 3 by 2", "die 4 by 3").finish().game
    assert (game.held_die, game.threat_pips) == (NONE, 0)


def test_ruling_a_tie_for_the_held_die_goes_to_the_lowest_numbered():
    game = Table().roll("1B/1", "1P/2", "1U/0", "1B/2", "1B/2").finish().game
    assert game.held_die == 1
    assert game.dice[1].die < game.dice[3].die < game.dice[4].die


def test_ruling_a_die_with_no_pips_is_held_too():
    game = Table().roll().play("die 0 by 1").finish().game
    assert (game.held_die, game.threat_pips) == (1, 0)
