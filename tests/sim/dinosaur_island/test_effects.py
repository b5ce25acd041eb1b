"""A new member of an enum fails here until the rules and `balanced` each deal with it by name."""

import math

import numpy as np
import pytest

from balance.runs.engine.games import Engine
from balance_sim.core.chance import game_stream
from balance_sim.core.kernel import enum_set, is_in
from balance_sim.core.moves import Moves
from balance_sim.core.records import new_record
from balance_sim.dinosaur_island.rules import game as verbs
from balance_sim.dinosaur_island.rules import vocabulary
from balance_sim.dinosaur_island.rules.components import Tile
from balance_sim.dinosaur_island.rules.state import Chance, State
from balance_sim.dinosaur_island.rules.vocabulary import (
    GAINS,
    LAB_EFFECTS,
    LAB_GIFTS,
    PLAYER_PERKS,
    TWIST_RULES,
    WORK,
    AttractionKind,
    Deck,
    Dna,
    Effect,
    Face,
    Family,
)
from balance_sim.dinosaur_island.text.pieces import meaning
from balance_strategies.dinosaur_island.balanced import effects, lab, player
from balance_strategies.dinosaur_island.balanced import market as cards
from tests.playing import scenario

GAMES = 200
UNKNOWN = max(Effect) + 1


def each(group):
    return pytest.mark.parametrize("effect", group, ids=lambda effect: effect.name.lower())


def random_games(*changes):
    """A checksum of games whose players ignore effects, so that only the rules can change it."""
    return Engine(scenario(strategy="random", changes=changes, twists="paid_dice")).checksum(1, GAMES)


def test_every_effect_is_in_one_group_and_has_its_wording():
    worded = GAINS + PLAYER_PERKS + TWIST_RULES + WORK
    assert sorted([*worded, Effect.SET]) == sorted(Effect)
    assert len({meaning(effect, 1) for effect in worded}) == len(worded)


@each(GAINS + PLAYER_PERKS + TWIST_RULES)
def test_the_rules_play_each_gain_perk_and_rule(effect):
    cell = f"twists.paid_dice.{'once' if effect in GAINS else 'ongoing'}={effect.name}"
    assert random_games(f"{cell} 1") != random_games(f"{cell} 0")


@each(WORK)
def test_the_rules_play_each_kind_of_work(effect):
    tile = "lab_board.venture_capital"
    work = (f"{tile}.amounts=1", f"{tile}.effect={effect.name}")
    assert random_games(*work) != random_games(*work, f"{tile}.slots=100")  # too many workers to be used


@pytest.fixture(scope="module")
def seat():
    """The game, the pack, the player and the agent, once `balanced` has priced a first position."""
    island = scenario(twists="none")
    pack, agent = island.game.rules.pack_record(island.setup), island.game.roster.agents(island.seats)[0]
    state, moves = new_record(State), new_record(Moves)
    verbs.new_game(state, pack, new_record(Chance), game_stream(np.uint64(1), 1))
    verbs.legal_moves(state.game, pack, moves)
    player.score_moves(state.game, pack, moves, agent)
    return state.game, pack, state.game.players[state.game.seat], agent


def worth_on_a_card(seat, effect):
    return effects.effect_worth(*seat[1:], effect, 1)


def worth_on_a_tile(seat, effect):
    tile = new_record(Tile)
    tile.effect, tile.amounts[0] = effect, 1
    return cards.slot_worth(*seat[1:], tile, 0)


def worth_of_a_use(seat, effect):
    return lab.tile_use_worth(*seat, effect, 1)


# A twist's rule or setting has no worth, since no player chooses it.
@each([effect for effect in Effect if effect not in (*TWIST_RULES, Effect.SET)])
def test_balanced_values_each_effect_wherever_a_pack_may_put_it(seat, effect):
    places = {worth_on_a_card: GAINS + PLAYER_PERKS, worth_on_a_tile: LAB_EFFECTS, worth_of_a_use: LAB_GIFTS}
    worths = [worth(seat, effect) for worth, group in places.items() if effect in group]
    assert worths
    assert all(map(math.isfinite, worths))


@pytest.mark.parametrize("worth", [worth_on_a_card, worth_on_a_tile, worth_of_a_use])
@pytest.mark.parametrize("group", ["_GAINS", "_VISITOR_PERKS", "_LAB_GIFTS"])
def test_a_new_effect_is_not_valued_as_another_of_its_group(seat, worth, group, monkeypatch):
    monkeypatch.setattr(vocabulary, group, getattr(vocabulary, group) | enum_set([UNKNOWN]))
    assert math.isnan(worth(seat, UNKNOWN))


def test_each_kind_of_attraction_has_a_family_of_its_own():
    families = {vocabulary.attraction_family(kind) for kind in AttractionKind}
    assert len(families - {Family.ATTRACTIONS}) == len(AttractionKind)


def test_the_enums_that_index_arrays_keep_the_layout_that_loops_assume():
    assert list(Dna)[: vocabulary.BASIC_KINDS] == [Dna.BLUE, Dna.PINK, Dna.PURPLE]
    assert list(Dna)[vocabulary.BASIC_KINDS :] == [Dna.GREEN, Dna.RED, Dna.ORANGE]
    assert not set(Dna) & set(Face)
    stacks = [Deck.HERBIVORES, Deck.SMALL_CARNIVORES, Deck.LARGE_CARNIVORES]
    assert list(Deck)[vocabulary.MARKET_DECKS :] == stacks


def test_a_set_holds_its_members_and_refuses_one_without_a_bit():
    members = enum_set([0, 5, 5, 62])
    assert [each for each in np.arange(63) if is_in(each, members)] == [0, 5, 62]
    with pytest.raises(ValueError, match="from 0 to 62"):
        enum_set([63])
