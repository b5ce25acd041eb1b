"""What the kit promises: the same games compiled and not, honest hidden cards, and paired luck."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import balance
from balance.runs.engine.games import Engine
from balance_sim.core.chance import game_stream
from balance_sim.kit.probe import PlainStepper
from balance_strategies.kit.inputs import layout_of
from tests.kit.games import CONNECT_FOUR, HARBOUR, PIG, QUICK_SEARCH, WITH_CARDS, play, table, with_players

pytestmark = pytest.mark.usefixtures("undrawn")
SINK = Path(__file__).with_name("kitchen_sink.py")


@pytest.mark.parametrize(
    ("players", "strategy", "games"),
    [
        (1, "random", 50),
        (8, "random", 50),
        (3, "look_ahead", 20),
        (2, QUICK_SEARCH, 2),
        (2, "balanced", 2),
        (8, "mixed", 1),
    ],
)
def test_all_that_compiles_plays_as_it_does_in_plain_python(players, strategy, games):
    options = {"players": players, "strategy": strategy, "length": "short" if strategy == "mixed" else "long"}
    seats = with_players(table(SINK, **options)).seats
    tables = (replace(table(SINK, plain=each, **options), seats=seats) for each in (False, True))
    compiled, plain = (Engine(each).play(1, 1, games) for each in tables)
    assert compiled.tobytes() == plain.tobytes()
    assert len(set(compiled["scores"].ravel())) > 2
    assert set(compiled["seats"]["win_share"].ravel()) == {0, 1}  # the tie-break leaves one winner


def test_random_games_go_the_same_way_when_they_are_traced():
    engine = Engine(table(SINK, players=4))
    assert engine.traced(1, 1, 200)[0].tobytes() == engine.play(1, 1, 200).tobytes()


def dealt(game, players, number, moves=0):
    scenario = table(game, players=players)
    stepper = PlainStepper(scenario.game.definition, scenario.setup)
    stepper.pack.remembers = True
    stepper.start(game_stream(np.uint64(1), number))
    for _ in range(moves):
        stepper.apply(stepper.legal_moves()[-1])
    return stepper


def dealt_again(stepper, stream):
    other = PlainStepper(stepper.game, stepper.setup)
    other.determinize_from(stepper, np.uint64(stream))
    return other


def test_dealing_again_keeps_what_is_seen_and_forgets_where_the_rest_lay():
    stepper = dealt(HARBOUR, 3, 1, moves=4)
    real, other = stepper.position, dealt_again(stepper, 7)
    seat, rival = real.seat, (real.seat + 1) % 3

    def unseen(game):
        return [
            *game.deck,
            *(card for n, player in enumerate(game.players) if n != seat for card in player.hand),
        ]

    assert list(other.position.players[seat].hand) == list(real.players[seat].hand)
    assert list(other.position.market) == list(real.market)
    assert Counter(unseen(other.position)) == Counter(unseen(real))
    assert unseen(other.position) != unseen(real)
    place = next(n for n, card in enumerate(real.deck) if card != real.players[rival].hand[0])
    real.players[rival].hand[0], real.deck[place] = real.deck[place], real.players[rival].hand[0]
    real.kit.dice = real.kit.choices = real.deck.stream = 5
    again = dealt_again(stepper, 7)
    assert bytes(again.position) == bytes(other.position)


OWN_DECKS = """
class Player(Player):
    own_deck: Deck[Card]
class Game(Position):
    players: Players[Player]
def set_up(game, pack):
    for seat, player in enumerate(game.players):
        for card in range(5):
            player.own_deck.add(seat + card % 2)
        player.own_deck.shuffle()
        player.own_deck.deal(player.hand, 2)
def make_move(game, pack, move):
    me = game.players[game.seat]
    me.hand.move_to(me.own_deck.discards)
    me.own_deck.deal(me.hand, 2)
    game.next_seat()
"""


@pytest.mark.parametrize("moves", [0, 4])
def test_a_seat_with_a_deck_of_its_own_keeps_its_own_cards(game_file, moves):
    stepper, hands = dealt(game_file(WITH_CARDS + OWN_DECKS), 2, 2, moves), set()
    for stream in range(20):
        other = dealt_again(stepper, stream)
        for real, copy in zip(stepper.position.players, other.position.players, strict=True):
            assert Counter([*real.hand, *real.own_deck]) == Counter([*copy.hand, *copy.own_deck])
        hands.add(tuple(sorted(other.position.players[1].hand)))
    assert len(hands) > 1


def test_a_hand_from_the_common_deck_is_not_given_away_by_a_deck_of_its_own():
    stepper = dealt(SINK, 3, 2)
    others = [dealt_again(stepper, stream) for stream in range(10)]
    rivals = [other.position.players[1] for other in others]
    assert {tuple(sorted(rival.own_deck)) for rival in rivals} == {(0, 1)}
    assert len({tuple(sorted(rival.hand)) for rival in rivals}) > 1


def test_a_strategy_that_peeks_at_a_hand_or_at_the_dice_learns_nothing(game_file):
    """A seat bets on whether its rival's first card is the ant, or whether the next roll is a 1."""
    path = game_file(
        WITH_CARDS
        + """
def is_one(game, pack):
    return game.roll(3) == 1 if pack.goal else game.players[1 - game.seat].hand[0] == 0
def make_move(game, pack, move):
    game.players[game.seat].points += is_one(game, pack) == move
    game.next_seat()
@strategy
def peek(game, pack, move):
    return is_one(game, pack) == move
"""
    )
    for goal in (0, 1):
        right = play(path, 4000, strategy="peek", changes=[f"goal={goal}"])["scores"][:, 0].mean() / 3
        assert right == pytest.approx(5 / 9, abs=0.04)  # as two independent draws agree


def test_a_seat_meets_the_same_dice_in_a_round_whatever_was_rolled_before():
    one, other = dealt(PIG, 2, 1), dealt(PIG, 2, 1)
    assert [one.position.roll(1000) for _ in range(9)][:2] == [other.position.roll(1000) for _ in range(2)]
    for seat, number in ((1, 1), (0, 2)):
        for each in (one, other):
            each.position.seat, each.position.round_number = seat, number
        assert one.position.roll(1000) == other.position.roll(1000)


def test_a_deck_shuffles_its_discards_in_when_it_runs_out():
    stepper = dealt(HARBOUR, 2, 1)
    deck, hand = stepper.position.deck, stepper.position.players[0].hand
    drawn = [deck.draw() for _ in range(len(deck))]
    assert not deck.can_draw()
    for card in drawn:
        deck.discard(card)
    hand.clear()
    deck.deal(hand, 200)
    assert Counter(hand) == Counter(drawn)
    assert list(hand) not in (drawn, drawn[::-1])


def test_the_inputs_are_named_once_each_and_tell_of_cards_that_are_held_lacked_and_unseen():
    scenario = table(HARBOUR)
    names = layout_of(scenario.game.definition, scenario.setup).position.names
    assert len(set(names)) == len(names)
    assert {
        "players.hand of +0 has inn 2",
        "players.hand of +1 lacks has inn 1",
        "unseen cards has inn 3",
    } <= {*names}


def test_a_replay_tells_rolls_details_and_changes(tmp_path):
    run = balance.simulate(
        game=SINK, strategy="random", players=2, games=30, seed=1, out=tmp_path, quiet=True
    )
    text = "\n".join(balance.replay(run.folder, number, quiet=True).text for number in range(1, 9))
    for words in (
        "The kitchen sink: 2 players, length short",
        "rob rival seat 2",
        "play Dusk, twice yes",
        "rest (rolls",
    ):
        assert words in text
    scores = [
        each["score"] for each in balance.replay(run.folder, 1, quiet=True).data["passages"][-1]["events"]
    ]
    assert scores == run.rows("seats").head(2).collect()["score"].to_list()


def test_a_description_keeps_its_shape_in_a_replay(tmp_path):
    run = balance.simulate(game=CONNECT_FOUR, strategy="random", games=2, out=tmp_path, quiet=True)
    assert "\n    . . . . . . ." * 6 in balance.replay(run.folder, 1, quiet=True).text
