from itertools import product

import numpy as np
import pytest

from balance_reports.stats.estimates import Sample
from balance_strategies.core.weights import meanings
from balance_strategies.rhino_hero.balanced import Weights
from tests.playing import play, scenario
from tests.sim.rhino_hero.table import SPARE, Table

FIVE = "plain/2 " * 5


@pytest.mark.parametrize("players", [2, 3, 4, 5])
@pytest.mark.parametrize("rival", ["random", "greedy"])
def test_balanced_beats_each_rival_over_all_seating_orders(rival, players):
    """Every mix of the two in every order. The unit is the seed, with all its orders."""
    seeds, edges = 200_000 // 2**players, []
    for order in product(["balanced", rival], repeat=players):
        if len(set(order)) > 1:
            shares = play(seeds, game="rhino-hero", players=players, strategy=order)["seats"]["win_share"]
            own = np.array(order) == "balanced"
            edges.append(shares[:, :players][:, own].mean(axis=1) - shares[:, :players][:, ~own].mean(axis=1))
    edge = np.mean(edges, axis=0)
    assert Sample(seeds, edge.sum(), edge @ edge).mean().low > 0


@pytest.mark.parametrize(("rival", "share"), [("random", 0.251), ("greedy", 0.279), ("novice", 0.306)])
def test_a_weaker_player_wins_its_usual_share_against_balanced(rival, share):
    """Each seed is played from every seat, so an equal would win a third."""
    shares = []
    for seat in range(3):
        seats = [rival if each == seat else "balanced" for each in range(3)]
        shares.append(play(40_000, game="rhino-hero", strategy=seats)["seats"]["win_share"][:, seat])
    assert np.mean(shares) == pytest.approx(share, abs=0.005)


def choices(table, strategy="balanced", **weights):
    """What the strategy lays over many tie-breaks, with every weight but these at its least effect."""
    roster, moves = table.scenario.game.roster, table.start().legal()
    neutral = {name: max(0, meaning.low) for name, meaning in meanings(Weights).items()}
    agent = roster.agents([roster.strategy(strategy).model_copy(update={"weights": neutral | weights})])[0]
    choose = roster.kernels[strategy]
    return {table.moves()[choose(table.game, table.pack, moves, agent, None)] for _ in range(12)}


@pytest.mark.parametrize(("built", "roof"), [(0, "plain/2"), (9, "rhino/2")])
def test_balanced_holds_its_rhino_until_the_tower_is_tall(built, roof):
    table = Table("rhino/2 plain/2 plain/2", FIVE, FIVE, built=built)
    assert choices(table, pass_danger=1.5, hold_rhino=0.02) == {roof}


@pytest.mark.parametrize(("rival", "roof"), [(FIVE, "plain/1"), ("plain/2", "plain/2")])
def test_balanced_weakens_the_tower_only_while_a_collapse_would_suit_it(rival, roof):
    assert choices(Table("plain/1 plain/2 plain/2", FIVE, rival, built=6), one_wall=0.1) == {roof}


@pytest.mark.parametrize(("rival", "roof"), [(FIVE, "plain/2"), ("plain/2 plain/2", "double/2")])
def test_balanced_saves_a_double_only_while_ahead(rival, roof):
    table = Table(f"double/2 {SPARE}", rival, rival)
    assert choices(table, save_double=0.3, shed_double=0.1) == {roof}


def test_balanced_goes_out_with_a_double_among_its_last_two():
    assert choices(Table("double/2 plain/2", FIVE, FIVE), save_double=1) == {"double/2"}


def test_balanced_keeps_a_symbol_when_a_collapse_would_end_in_a_tie_break():
    def table():
        return Table("rhino/2 plain/2 plain/2", FIVE, "plain/2 plain/2", built=9)

    assert choices(table(), pass_danger=1.5, keep_symbol=0) == {"rhino/2"}
    assert choices(table(), pass_danger=1.5, keep_symbol=2) == {"plain/2"}


@pytest.mark.parametrize(
    ("hand", "roof"), [("double/1 skip/1 plain/1", "double/1"), ("skip/1 plain/1", "skip/1")]
)
def test_greedy_lays_a_double_or_else_what_brings_its_turn_back_soonest(hand, roof):
    assert choices(Table(hand, SPARE, SPARE), "greedy") == {roof}


def test_greedy_sheds_fastest():
    def roofs_a_turn(strategy):
        played = play(5000, game="rhino-hero", strategy=strategy, changes=["towers_fall=false"])
        return played["turns"]["roofs"][:, :6].mean()

    assert roofs_a_turn("greedy") > max(map(roofs_a_turn, ["random", "balanced"]))


def test_the_shipped_weights_lie_in_their_ranges():
    weights = scenario(game="rhino-hero").seats[0].weights
    assert Weights.model_validate(weights).model_dump() == weights
