"""Phase 5: clean-up."""

import pytest

from balance_sim.dinosaur_island.rules.state import Phase, Place
from balance_sim.dinosaur_island.rules.vocabulary import Deck
from tests.sim.dinosaur_island.table import Table

ROWS = {
    Deck.ATTRACTIONS: ["teacup_ride", "photos", "balloons", "ice_cream"],
    Deck.LAB_UPGRADES: ["guard_post", "freezer", "security_office", "ride_improvement"],
    Deck.SPECIALISTS: ["intern", "chef", "mascot", "foreman"],
}


def order_after(points, before=(0, 1, 2, 3)):
    table = Table(4)
    table.game.order[:] = before
    for player, score in zip(table.players, points, strict=True):
        player.points = score
    return list(table.begin(Phase.CLEAN_UP).game.order)


def with_stack(*card_ids, discards=()):
    """Four specialists in the market, and no others in the game but these."""
    table = Table().lay_out(*ROWS[Deck.SPECIALISTS])
    cards = table.game.decks[Deck.SPECIALISTS]
    cards.place[cards.place == Place.STACK] = Place.BOX
    for place, ids in ((Place.STACK, card_ids), (Place.DISCARDS, discards)):
        for card_id in ids:
            cards.place[table.ids[Deck.SPECIALISTS].index(card_id)] = place
    cards.in_stack, table.chance.stacks[Deck.SPECIALISTS].drawn = len(card_ids), 0
    return table


def test_the_new_turn_order_runs_from_the_lowest_score_to_the_highest():
    assert order_after([12, 30, -2, 11]) == [2, 3, 0, 1]


def test_tied_players_keep_their_order():
    assert order_after([10, 10, 9, 10], before=(3, 0, 2, 1)) == [2, 3, 0, 1]


def test_only_the_track_decides_the_turn_order():
    table = Table().give("photos").breed("saurophaganax")
    table.me.money, table.me.claimed[0] = 100, True
    assert list(table.begin(Phase.CLEAN_UP).game.order[:2]) == [0, 1]


@pytest.mark.parametrize("deck", ROWS)
def test_the_cheapest_row_is_discarded_and_the_rest_slide_unsorted(deck):
    table = Table().lay_out(*ROWS[deck])
    stack = table.cards_in(deck, Place.STACK)
    *kept, new = table.begin(Phase.CLEAN_UP).showing(deck)
    assert table.cards_in(deck, Place.DISCARDS) == ROWS[deck][:1]
    assert kept == ROWS[deck][1:]
    assert new in stack


def test_items_slide_over_gaps_which_are_filled_from_the_stack():
    table = with_stack("insider", "pr_guy").begin(Phase.MARKET).play("buy mascot $4")
    showing = table.begin(Phase.CLEAN_UP).showing(Deck.SPECIALISTS)
    assert (showing[:2], set(showing[2:])) == (["chef", "foreman"], {"insider", "pr_guy"})


def test_a_gap_in_the_cheapest_row_spares_the_next_item():
    table = with_stack("insider").begin(Phase.MARKET).play("buy intern $2").begin(Phase.CLEAN_UP)
    assert table.showing(Deck.SPECIALISTS) == ["chef", "mascot", "foreman", "insider"]


def test_an_empty_stack_is_remade_from_its_discards_the_newest_included():
    table = with_stack("insider", discards=["pr_guy"]).begin(Phase.MARKET)
    table.play("buy chef $3", "buy mascot $4").begin(Phase.CLEAN_UP)
    showing = table.showing(Deck.SPECIALISTS)
    assert (showing[:2], set(showing[2:])) == (["foreman", "insider"], {"intern", "pr_guy"})


def test_the_discards_are_shuffled_anew_each_time():
    drawn, shuffles = set(), 0
    for _ in range(6):
        table = with_stack(discards=["pr_guy", "insider", "architect"])
        table.game.decks[Deck.SPECIALISTS].shuffles = shuffles
        drawn.add(table.begin(Phase.CLEAN_UP).showing(Deck.SPECIALISTS)[3])
        shuffles = table.game.decks[Deck.SPECIALISTS].shuffles
    assert len(drawn) > 1


def test_with_no_stack_and_no_discards_the_gap_stays():
    table = with_stack().begin(Phase.MARKET).play("buy intern $2").begin(Phase.CLEAN_UP)
    assert table.showing(Deck.SPECIALISTS) == ["chef", "mascot", "foreman", None]


def test_a_recipe_stack_shows_its_next_tile_and_an_untaken_one_stays():
    table = Table().show("troodon").show("ankylosaurus").play("recipe ankylosaurus by 1")
    stack = table.cards_in(Deck.HERBIVORES, Place.STACK)
    assert table.begin(Phase.CLEAN_UP).showing(Deck.HERBIVORES)[0] in stack
    assert table.showing(Deck.SMALL_CARNIVORES) == ["troodon"]


def test_a_stack_of_recipes_runs_out():
    table, taken = Table(), set()
    for _ in range(5):
        (top,) = table.showing(Deck.LARGE_CARNIVORES)
        taken.add(top)
        table.play(f"recipe {top} by 3").next_round()
    assert (len(taken), table.showing(Deck.LARGE_CARNIVORES)) == (5, [None])


def test_workers_and_scientists_return():
    table = Table().finish().begin(Phase.WORKERS).play("use venture_capital").finish().next_round()
    assert table.moves("pass") == {"pass by 1", "pass by 2", "pass by 3"}
    assert table.workers() == 4


def test_visitors_return_to_the_bag():
    table = Table().park(patrons=5, hooligans=2, threat=1).begin(Phase.CLEAN_UP)
    assert (table.game.bag_patrons, table.game.bag_hooligans) == (5, 2)
    assert (table.me.visitors.patrons, table.me.visitors.hooligans) == (0, 0)


def test_end_of_round_twists_act_in_the_new_turn_order():
    table = Table(twists="growing_freezer")
    table.me.points = 11
    assert table.begin(Phase.CLEAN_UP).game.seat == 1
    assert table.play("raise B").game.seat == 0


def test_the_five_phases_follow_in_order_round_after_round():
    table, phases = Table().finish(), []
    for _ in range(6):
        phases.append(table.game.phase)
        table.begin(table.game.phase).finish()
    assert phases == [Phase.MARKET, Phase.WORKERS, Phase.PARK, Phase.CLEAN_UP, Phase.RESEARCH, Phase.MARKET]
    assert table.game.round_number == 2
