"""How plot twists are dealt, and each twist."""

import pytest

from balance_sim.dinosaur_island.rules.state import Phase, Place
from balance_sim.dinosaur_island.rules.vocabulary import Deck
from tests.sim.dinosaur_island.table import SHIPPED, START, Table

SEEDS = range(1, 9)
ROW = ["intern", "chef", "mascot", "foreman"]
THREE = ("fast_market", "stale_market", "paid_dice")
ONLY_THREE = [f"twists.{row.id}.copies=0" for row in SHIPPED.deck("twists") if row.id not in THREE]
NO_CONFLICTS = ["twists.fast_market.conflicts=", "twists.stale_market.conflicts="]


def dealt(**options):
    table = Table(**options)
    return [table.rows.deck("twists")[card].id for card in table.game.twists[: table.game.twist_count]]


def test_two_different_twists_are_dealt_at_random():
    deals = [frozenset(dealt(twists="random", seed=seed)) for seed in SEEDS]
    assert {len(deal) for deal in deals} == {2}
    assert len(set(deals)) > 4


def test_if_two_twists_conflict_the_second_is_drawn_again():
    conflicts = 0
    for seed in SEEDS:
        first, second = dealt(twists="random", seed=seed, changes=ONLY_THREE + NO_CONFLICTS)
        if {first, second} == {"fast_market", "stale_market"}:
            conflicts, second = conflicts + 1, "paid_dice"
        assert dealt(twists="random", seed=seed, changes=ONLY_THREE) == [first, second]
    assert conflicts > 0


def test_twists_can_be_chosen_and_both_act():
    table = Table(twists="rich_start,fifth_worker")
    assert (table.me.money, table.workers()) == (20, 5)


def test_late_hooligans_arrive_five_after_round_1_and_the_rest_after_round_2():
    table, bags = Table(twists="late_hooligans"), []
    for _ in range(4):
        bags.append((table.game.bag_patrons, table.game.bag_hooligans))
        table.next_round()
    assert bags == [(70, 0), (70, 5), (70, 10), (70, 10)]


def test_late_hooligans_are_never_more_than_the_box_holds():
    assert Table(twists="late_hooligans", changes=["hooligans=3"]).next_round().game.bag_hooligans == 3


def test_fast_market_discards_the_3_dollar_row_as_well():
    table = Table(twists="fast_market").lay_out(*ROW).begin(Phase.CLEAN_UP)
    assert table.cards_in(Deck.SPECIALISTS, Place.DISCARDS) == ["intern", "chef"]
    assert table.showing(Deck.SPECIALISTS)[:2] == ["mascot", "foreman"]


def test_stale_market_discards_nothing_but_still_slides_and_fills():
    table = Table(twists="stale_market").lay_out(*ROW).begin(Phase.MARKET).play("buy chef $3")
    *kept, new = table.begin(Phase.CLEAN_UP).showing(Deck.SPECIALISTS)
    assert kept == ["intern", "mascot", "foreman"]
    assert new is not None


@pytest.mark.parametrize("shown", ["2B/1", "worker/1"])
def test_paid_dice_pays_2_for_any_die_whatever_the_grade(shown):
    table = Table(twists="paid_dice").roll(shown).play("die 0 by 3", "storage by 1", "raise B")
    assert (table.me.money, table.rival.money) == (17, 16)


def test_ruling_paid_dice_pays_nothing_for_a_copy():
    table = Table(twists="paid_dice").give("computer_programmer", seat=1).roll().play("die 0 by 1", "copy")
    assert (table.me.money, table.rival.money) == (17, 16)


def test_free_bonus_is_one_of_three_for_each_player_at_each_rounds_end():
    table = Table(twists="free_bonus").begin(Phase.CLEAN_UP)
    assert table.moves() == {"bonus security", "bonus paddock", "bonus basic_dna"}
    table.play("bonus security", "bonus paddock", f"paddock {START}")
    assert (table.me.security, table.exhibits(1), table.asking) == (2, {START: (1, 2)}, False)
    table.begin(Phase.CLEAN_UP).play("bonus basic_dna", "gain B", "gain U", "bonus security")
    assert (table.dna(), table.me.money, table.rival.money) == ("BBPUU", 15, 16)


def test_free_bonus_offers_no_paddock_when_all_are_size_4():
    table = Table(twists="free_bonus").breed(START, 0, paddock=4).begin(Phase.CLEAN_UP)
    assert table.moves() == {"bonus security", "bonus basic_dna"}


def test_fifth_worker_starts_everyone_with_five_workers():
    table = Table(twists="fifth_worker").next_round()
    assert table.workers() == 5
    assert table.play("stop").rival.turns.workers_left == 5


def test_extra_specialist_keeps_four_and_a_fifth_fires_one():
    table = Table(twists="extra_specialist").give(*ROW[:3]).begin(Phase.MARKET).buy(ROW[3]).play("pass")
    assert table.buy("pr_guy").moves() == {f"fire {card_id}" for card_id in ROW}


def test_growing_freezer_raises_one_limit_of_each_player_at_each_rounds_end():
    table = Table(twists="growing_freezer")
    for _ in range(2):
        assert not table.begin(Phase.CLEAN_UP).play("raise B", "raise O").asking
    assert (list(table.me.storage), list(table.rival.storage)) == ([6, 4, 4, 2, 2, 2], [4, 4, 4, 2, 2, 4])


def test_automatic_growing_freezer_acts_before_free_bonus():
    table = Table(twists="free_bonus,growing_freezer").store("BBBBPPPPUUUU").begin(Phase.CLEAN_UP)
    assert table.play("raise P", "bonus basic_dna", "gain P").dna() == "BBBBPPPPPUUUU"


def test_exciting_freezer_excites_for_good_on_each_players_first_cold_storage_of_a_round():
    table = Table(twists="exciting_freezer").play("storage by 2", "raise B", "raise B")
    table.play("storage by 1", "raise B", "storage by 1", "raise B")
    assert (table.me.excitement, table.rival.excitement) == (2, 2)
    assert table.next_round().play("storage by 1", "raise P").me.excitement == 3


def test_exciting_freezer_stops_at_excitement_20():
    table = Table(twists="exciting_freezer")
    table.me.excitement = 20
    assert table.play("storage by 1").me.excitement == 20


def test_ruling_exciting_freezer_ignores_storage_from_cards():
    table = Table(twists="exciting_freezer").begin(Phase.MARKET).buy("freezer").play("raise B", "raise B")
    assert table.me.excitement == 1


@pytest.mark.parametrize(("players", "dice"), [(2, 6), (4, 10)])
def test_extra_die_adds_one_die(players, dice):
    assert Table(players, twists="extra_die").game.die_count == dice


def test_rich_start_gives_everyone_5_more_once():
    assert [player.money for player in Table(3, twists="rich_start").next_round().players] == [20, 21, 22]
