"""Set-up."""

import pytest

from balance_sim.dinosaur_island.rules.state import Phase, Place, Question
from balance_sim.dinosaur_island.rules.vocabulary import Deck
from tests.sim.dinosaur_island.table import START, Table

SEEDS = range(1, 7)


def dice(table):
    return [rolled.die for rolled in table.game.dice[: table.game.die_count]]


def dealt(table, name, cards):
    return [table.rows.deck(name)[card] for card in cards]


def goals(table):
    return dealt(table, "objectives", table.game.goals["card"][: table.game.goal_count])


def in_play(table, deck):
    return table.cards_in(deck, Place.STACK) + table.cards_in(deck, Place.SHOWING)


@pytest.mark.parametrize(("players", "count"), [(2, 5), (3, 7), (4, 9)])
def test_two_dice_a_player_and_one_more_are_drawn(players, count):
    assert len(set(dice(Table(players)))) == count


def test_any_of_the_ten_dice_may_be_drawn():
    assert {die for seed in SEEDS for die in dice(Table(seed=seed))} == set(range(10))


def test_the_dice_drawn_stay_for_the_whole_game():
    assert dice(Table().next_round().next_round()) == dice(Table())


@pytest.mark.parametrize(("players", "attractions", "upgrades"), [(2, 18, 15), (3, 24, 20), (4, 30, 25)])
def test_tiles_marked_for_more_players_are_left_out(players, attractions, upgrades):
    table = Table(players)
    assert len(in_play(table, Deck.ATTRACTIONS)) == attractions
    assert len(in_play(table, Deck.LAB_UPGRADES)) == upgrades
    assert len(in_play(table, Deck.SPECIALISTS)) == 22
    assert ("dino_burgers" in in_play(table, Deck.ATTRACTIONS)) == (players >= 3)
    assert ("safari_ride" in in_play(table, Deck.ATTRACTIONS)) == (players == 4)


@pytest.mark.parametrize("deck", [Deck.ATTRACTIONS, Deck.LAB_UPGRADES, Deck.SPECIALISTS])
def test_each_of_four_market_rows_shows_one_item_of_each_kind(deck):
    table = Table()
    assert None not in table.showing(deck)
    assert len(table.cards_in(deck, Place.SHOWING)) == 4


@pytest.mark.parametrize("seed", SEEDS)
def test_attractions_start_sorted_with_the_cheapest_in_the_cheapest_row(seed):
    table = Table(seed=seed)
    costs = [row.cost for row in dealt(table, "attractions", table.game.decks[Deck.ATTRACTIONS].showing[:4])]
    assert costs == sorted(costs)


@pytest.mark.parametrize(
    ("deck", "kind", "face_down"),
    [
        (Deck.HERBIVORES, "herbivore", 5),
        (Deck.SMALL_CARNIVORES, "small_carnivore", 5),
        (Deck.LARGE_CARNIVORES, "large_carnivore", 4),
    ],
)
def test_each_class_of_recipes_is_a_stack_with_its_top_tile_face_up(deck, kind, face_down):
    table = Table()
    assert len(table.cards_in(deck, Place.SHOWING)) == 1
    assert len(table.cards_in(deck, Place.STACK)) == face_down
    assert set(in_play(table, deck)) == {row.id for row in table.rows.deck("recipes") if row.kind == kind}


@pytest.mark.parametrize("deck", list(Deck))
def test_every_deck_is_shuffled(deck):
    assert len({tuple(Table(seed=seed).showing(deck)) for seed in SEEDS}) > 1


@pytest.mark.parametrize(("players", "length"), [(2, "short"), (3, "medium"), (4, "long")])
def test_one_objective_a_player_and_one_more_are_dealt_of_the_chosen_length(players, length):
    rows = goals(Table(players, length=length, goals=()))
    assert [row.length for row in rows] == [length] * (players + 1)
    assert len({row.id for row in rows}) == players + 1


def test_objectives_are_shuffled():
    assert len({goals(Table(seed=seed, goals=()))[0].id for seed in SEEDS}) > 1


def test_the_bag_holds_70_patrons_and_10_hooligans():
    game = Table().game
    assert (game.bag_patrons, game.bag_hooligans) == (70, 10)


@pytest.mark.parametrize(
    ("changes", "money"),
    [
        ((), [15, 16, 17, 18]),
        (("start_money=20", "start_money_step=3"), [20, 23, 26, 29]),
        (("start_money=[9,4,30,7]",), [9, 4, 30, 7]),
    ],
    ids=["a_dollar_more_each_seat", "another_step", "a_list"],
)
def test_starting_money(changes, money):
    assert [player.money for player in Table(4, changes=changes).players] == money


def test_the_first_round_opens_with_research_in_seat_order():
    game = Table(4).game
    assert (game.round_number, game.phase, game.question) == (1, Phase.RESEARCH, Question.SCIENTIST)
    assert (game.seat, list(game.order)) == (0, [0, 1, 2, 3])


def test_each_player_starts_with_10_points_and_excitement_threat_and_security_1():
    tracks = [
        (player.points, player.excitement, player.threat, player.security) for player in Table(4).players
    ]
    assert tracks == [(10, 1, 1, 1)] * 4


def test_a_player_starts_with_four_workers_and_scientists_of_grades_1_2_and_3():
    table = Table()
    assert table.moves("pass") == {"pass by 1", "pass by 2", "pass by 3"}
    assert table.workers() == 4


def test_a_player_starts_with_one_of_each_basic_dna_and_limits_of_4_and_2():
    table = Table()
    assert table.dna() == "BPU"
    assert list(table.me.storage) == [4, 4, 4, 2, 2, 2]


def test_the_limit_cube_can_be_played_as_a_blocker():
    table = Table(changes=["start_basic_storage=3", "start_advanced_storage=1"])
    assert list(table.me.storage) == [3, 3, 3, 1, 1, 1]


def test_the_park_starts_with_13_free_spaces_and_one_dinosaur_in_a_paddock_of_size_1():
    table = Table()
    assert table.me.free_spaces == 13
    assert table.exhibits() == {START: (1, 1)}


def test_the_hat_stall_seats_one_visitor_and_is_no_attraction():
    table = Table().park(patrons=5)
    assert table.me.visitors.seated_patrons == 2  # the dinosaur seats the other
    assert table.me.attraction_count == 0


def test_the_lab_has_four_printed_tiles_and_two_empty_spaces():
    printed = ["dna_refinement_1", "dino_research_1", "tool_bench", "venture_capital"]
    assert Table().lab() == [*printed, None, None]


def test_ruling_the_boxs_dinosaurs_do_not_limit_play():
    table = Table(changes=["box_dinosaurs=2"]).breed(START, 0, paddock=2).store("BP").begin(Phase.WORKERS)
    assert table.play(f"create {START}", "spend B", "spend P").me.dinosaurs == 2
