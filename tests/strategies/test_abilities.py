"""`balanced` judges an ability from its parts, and plays to those that it holds. Games are paired by seed."""

from functools import cache
from pathlib import Path

import numpy as np
import pytest

from balance.runs.engine.games import Engine
from balance.scenarios.options import ScenarioOptions
from balance_sim.core.moves import kind_of
from balance_sim.core.records import new_record
from balance_sim.dinosaur_island.pack.packing import deck_rows
from balance_sim.dinosaur_island.rules.clauses import Count, When
from balance_sim.dinosaur_island.rules.moves import Move
from balance_sim.dinosaur_island.rules.scoring import purchase_code
from balance_sim.dinosaur_island.rules.state import State
from balance_sim.dinosaur_island.rules.vocabulary import Deck
from balance_strategies.dinosaur_island.balanced import effects as outlook
from balance_strategies.dinosaur_island.balanced import rivals as order
from tests.playing import scenario

pytestmark = pytest.mark.slow

GAMES = 400
EXAMPLES = Path(__file__).parents[2] / "examples" / "dinosaur-island"
CARDS = {
    "specialists.tour_guide": Deck.SPECIALISTS,
    "attractions.restaurant": Deck.ATTRACTIONS,
    "lab_upgrades.advertising": Deck.LAB_UPGRADES,
    "recipes.stegosaurus": Deck.HERBIVORES,
}


def purchases(island, deck, wanted):
    """How many cards of the deck that pass the test are bought in a game."""
    bought = Engine(island).play(1, 1, GAMES)["history"]["purchases"]
    made = np.arange(bought["cards"].shape[-1]) < bought["count"][..., None]
    codes = [
        purchase_code(deck, card) for card, row in enumerate(deck_rows(island.pack)[deck]) if wanted(row)
    ]
    return np.isin(bought["cards"][made], codes).sum() / GAMES


@cache
def taken(card, ability):
    island = scenario(changes=[f"{card}.ability={ability}"], twists="none")
    return purchases(island, CARDS[card], lambda row: row.id == card.partition(".")[2])


@pytest.mark.parametrize("card", CARDS)
def test_any_kind_of_card_is_sought_for_a_plain_gain_and_shunned_for_a_plain_loss(card):
    usual = taken(card, "")
    assert taken(card, "at_end: points 30") > 1.1 * usual > 0
    assert taken(card, "at_end: points -30") < 0.1 * usual


@pytest.mark.parametrize(
    ("clause", "amount"),
    [
        ("once: points {}", 15),
        ("each_round: money {}", 12),
        ("ongoing: visitors {}", 8),
        ("on build: points {}", 15),
        ("on create carnivore: points {}", 15),
        ("on rival die: points {}", 3),
        ("at_end: points {} per dinosaurs", 4),
        ("at_end if excitement >= 5: points {}", 20),
        ("each_round if last: points {}", 20),
        ("ongoing: advanced_discount {} for carnivores", 5),
        ("once: threat {}", -12),
        ("once: excitement 2; at_end: points {}", 15),
    ],
)
def test_each_kind_of_clause_counts_both_ways(clause, amount):
    card = "specialists.tour_guide"
    usual = taken(card, "")
    assert taken(card, clause.format(amount)) > 1.2 * usual
    assert taken(card, clause.format(-amount)) < 0.5 * usual


def test_a_condition_that_cannot_be_met_is_worth_nothing():
    card = "specialists.tour_guide"
    assert taken(card, "at_end if dinosaurs >= 100: points 50") == pytest.approx(taken(card, ""), rel=0.05)


def with_twist(ability):
    return scenario(
        changes=["twists.rich_start.once=", f"twists.rich_start.ability={ability}"], twists="rich_start"
    )


@pytest.mark.parametrize(
    ("ability", "deck", "kind"),
    [
        ("at_end: points 4 per food", Deck.ATTRACTIONS, "food"),
        ("on build merchandise: points 5", Deck.ATTRACTIONS, "merchandise"),
        ("at_end: points 4 per small_carnivores", Deck.SMALL_CARNIVORES, "small_carnivore"),
        ("ongoing: basic_discount 3 for small_carnivores", Deck.SMALL_CARNIVORES, "small_carnivore"),
        ("on recipe small_carnivore: points 6", Deck.SMALL_CARNIVORES, "small_carnivore"),
    ],
)
def test_it_takes_what_its_abilities_reward(ability, deck, kind):
    before, after = (
        purchases(with_twist(each), deck, lambda row: row.kind == kind) for each in ("", ability)
    )
    assert after > 1.3 * before


@pytest.mark.parametrize(
    ("event", "move"),
    [
        ("pass", Move.PASS_MARKET),
        ("die", Move.CLAIM_DIE),
        ("refine", Move.REFINE),
        ("secure", Move.SECURE),
        ("enlarge", Move.ENLARGE),
    ],
)
def test_it_makes_more_of_a_move_that_pays_and_less_of_one_that_costs(event, move):
    def share(points):
        moves = Engine(with_twist(f"on {event}: points {points}")).moves(1, 1, GAMES // 4)
        return sum(kind_of(each) == move for each in moves) / len(moves)

    assert share(4) > 1.05 * share(0) > 1.1 * share(-4)


def test_it_keeps_money_that_scores():
    kept = [
        Engine(with_twist(f"at_end: points {n} per money")).play(1, 1, GAMES)["seats"]["money"]
        for n in (0, 1)
    ]
    assert kept[1].mean() > 2 * kept[0].mean()


def test_every_event_has_a_rate_and_every_count_but_two_a_growth():
    assert all(outlook.events_per_round(when) > 0 for when in When if when >= When.BUILD)
    assert {count for count in Count if not outlook._GROWTH_RATES[count]} == {Count.MONEY, Count.SAFE_ROUND}


def position(*changes):
    island = scenario(changes=changes)
    pack, game = island.game.rules.pack_record(island.setup), new_record(State).game
    game.settings, game.round_number = pack.first_settings, 1
    return game, pack


@pytest.mark.parametrize(
    ("changes", "advantage"),
    [
        ((), 1),
        (("turn_order=rotate",), 0),
        (("research_order=reverse", "market_order=reverse"), -1),
        (("research_order=snake", "market_order=snake"), 1 / 5),
        (("research_order=reverse", "order_rounds=1"), 1),
    ],
)
def test_a_low_score_is_worth_what_it_does_to_the_next_rounds_turns(changes, advantage):
    assert order.low_score_advantage(*position(*changes)) == pytest.approx(advantage)


@pytest.mark.parametrize(("name", "waits"), [("forward", [2, 2, 2]), ("snake", [4, 2, 0])])
def test_the_wait_for_the_next_scientist_follows_the_order(name, waits):
    game, pack = position(f"research_order={name}")
    found = []
    for turn in (4, 5, 6):
        game.turn = turn
        found.append(order.rivals_turns_between(game, pack))
    assert found == waits


def test_a_users_strategy_reads_abilities_through_the_kit():
    def critics_hired(strategy):
        options = ScenarioOptions("dinosaur-island", 3, strategy, EXAMPLES / "night-safari", (), {})
        return purchases(options.scenario(), Deck.SPECIALISTS, lambda row: row.id == "food_critic")

    assert critics_hired(str(EXAMPLES / "collector.py")) > critics_hired("balanced") > 0
