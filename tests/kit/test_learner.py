"""The networks of a user's game: what they see, what they learn, and how they play."""

import gc
import os
from itertools import permutations, product
from pathlib import Path

import numpy as np
import pytest

from balance.runs.engine import lessons
from balance.runs.engine.games import Engine
from balance.runs.engine.stepping import Adviser, new_stepper
from balance_strategies.network.files import networks_file
from tests.kit.games import CONNECT_FOUR, HARBOUR, PIG, scripted, table
from tests.kit.training import expert_of, finished, player_of, self_play, share_among, trained, untrained
from tests.playing import python

pytestmark = pytest.mark.slow

COUNCIL = Path(__file__).parent / "memory/council.py"
GUILDS = Path(__file__).parent / "effects/guilds.py"
KUHN, GOOFSPIEL, OH_HELL = (
    PIG.parent / name / f"{name}.py" for name in ("kuhn_poker", "goofspiel", "oh_hell")
)

# The die and the card are kept only in variables, and the right answer depends on both.
WAITING = """
class Game(Position):
    points: Players[int]
    is_paid: Players[bool]
def is_right(game, seat, price):
    answer = game.ask(seat, [Move.STEP, Move.JUMP])
    return answer == (price > 2)
def play_game(game, pack):
    for seat in range(2):
        card = pack.cards.bee if game.roll(2) == 1 else pack.cards.cat
        found = is_right(game, seat, game.roll(4))
        game.is_paid[seat] = found == (card == pack.cards.bee)
    for seat in range(2):
        game.points[seat] = game.is_paid[seat]
"""
SEALED = """
def play_game(game, pack):
    for _ in range(3):
        first, second = game.ask_all([Move.STEP, Move.JUMP])
        game.points[0 if first == second else 1] += 1
"""
# Each seat lays a card face down. The cards score as they are laid, or all with the last seat's move.
LAYING = """
class Settings:
    scores_at_once: bool = False
    cards: Table[Card]
class Player:
    points: int
    hand: Hand[Card]
    laid: Hand[Card]
class Game(Position):
    players: Players[Player]
    deck: Deck[Card]
class Move(NamedTuple):
    card: Card
def set_up(game, pack):
    game.deck.fill(pack.cards)
    for player in game.players:
        game.deck.deal(player.hand, 5)
def list_moves(game, pack):
    for card in set(game.players[game.seat].hand):
        yield Move(card)
def make_move(game, pack, move):
    game.players[game.seat].hand.remove(move.card)
    game.players[game.seat].laid.add(move.card)
    for player in game.players:
        if len(player.laid) > 0 and (pack.scores_at_once or game.seat == 1):
            player.points += pack.cards[player.laid.pop()].cost * game.round_number
    game.next_seat()
def is_over(game, pack):
    return game.round_number > 3
def score(game, pack, seat):
    return game.players[seat].points
"""
# Whoever jumps ends the game and loses it.
STALLING = """
MOST_MOVES = 60
def make_move(game, pack, move):
    game.points[game.seat] -= move == Move.JUMP
    game.next_seat()
def is_over(game, pack):
    return min(game.points) < 0
"""
# Every game takes all the moves that it may, and the last two decide it.
TIGHT = """
MOST_MOVES = 12
def make_move(game, pack, move):
    game.points[game.seat] = move
    game.next_seat()
def is_over(game, pack):
    return game.round_number > 6
"""


def scripted_table(game_file, code):
    return table(scripted(game_file(code)))


def thoughts(adviser, position):
    """Gives the choice, with the last inputs and the chances that led to it."""
    choice, workspace = adviser.choose_afresh(position), adviser.workspace
    chances = workspace["search_context"]["chances"][:2]
    return choice, workspace["sight"]["inputs"].tobytes(), chances.tobytes()


def both_players(scenario):
    learned = player_of(scenario, untrained(scenario))
    return learned, expert_of(learned)


@pytest.mark.parametrize("game", [COUNCIL, GUILDS, HARBOUR, OH_HELL, PIG], ids=lambda game: game.stem)
def test_what_is_hidden_changes_no_input_and_no_choice(game):
    scenario = table(game)
    real, other, seen = new_stepper(scenario), new_stepper(scenario), set()
    advisers = [Adviser(scenario, player) for player in both_players(scenario)]
    for seed in range(3):
        for number, moves in enumerate(real.play_at_random(np.uint64(seed))):
            other.determinize_from(real, np.uint64(number))
            for adviser in advisers if len(moves) > 1 else ():
                seen.add(found := thoughts(adviser, real))
                assert thoughts(adviser, other) == found
    assert len(seen) > 50


@pytest.mark.parametrize("scores_at_once", [True, False])
def test_a_move_is_not_tried_if_that_would_show_only_the_last_seat_its_gain(game_file, scores_at_once):
    scenario = table(game_file(LAYING), changes=[f"scores_at_once={scores_at_once}"])
    (network,) = finished(self_play(scenario, 20_000))
    assert ("move gains: 0 to 1" in network.move_inputs) == scores_at_once


def test_a_rivals_sealed_choice_changes_no_input_and_no_choice(game_file):
    scenario = scripted_table(game_file, SEALED)
    game = new_stepper(scenario)
    for player in both_players(scenario):
        adviser, found = Adviser(scenario, player), []
        for move in range(2):
            game.start(np.uint64(1))
            game.apply(game.legal_moves()[move])
            found.append(thoughts(adviser, game))
        assert found[0] == found[1]


def test_the_variables_that_wait_for_an_answer_are_inputs(game_file):
    scenario = scripted_table(game_file, WAITING)
    assert share_among(scenario, trained(scenario, 60_000), scenario.seats[0], 500) > 0.72  # The best is 75%.


@pytest.mark.parametrize("game", [COUNCIL, CONNECT_FOUR, GOOFSPIEL], ids=lambda game: game.stem)
def test_uncompiled_players_make_the_same_moves_and_keep_within_their_arrays(game):
    scenario = table(game)
    learned = player_of(scenario, untrained(scenario))
    scenario = scenario.seated([expert_of(learned, 3), *[learned] * (scenario.players - 1)])
    assert Engine(scenario, compiled=False).moves(1, 1) == Engine(scenario).moves(1, 1)


def test_no_compiled_index_is_negative_or_beyond_its_array(pytestconfig):
    environment = os.environ | {"NUMBA_DISABLE_JIT": "0", "NUMBA_BOUNDSCHECK": "1"}
    printed = python("-m", "tests.kit.in_bounds", cwd=pytestconfig.rootpath, env=environment)
    assert list(map(float, printed.split())) == [2, 1, 1]  # In the first game, partners win together.


def test_a_game_does_not_depend_on_those_before_it():
    scenario = table(HARBOUR)
    learned = player_of(scenario, untrained(scenario), untrained(scenario, score_scale=4))
    engine = Engine(scenario.seated([learned, expert_of(learned), learned]))
    assert engine.moves(1, 1, 6) == [move for number in range(1, 7) for move in engine.moves(1, number)]


def test_one_seed_trains_the_same_networks_at_any_thread_count():
    def content(seed, threads):
        networks = finished(self_play(table(HARBOUR), 8000, seed, count=3), threads)
        assert len({network.weights.first.tobytes() for network in networks}) == 3
        return networks_file("harbour", networks, "")

    assert content(1, 1) == content(1, 3) != content(2, 3)


def test_a_lesson_frees_its_memory_as_it_ends():
    trained(table(PIG), 4000)  # Compiling leaves cycles that hold its callers.
    gc.collect()
    gc.disable()
    try:
        trained(table(PIG), 4000)
        assert lessons._PolicyPupil not in set(map(type, gc.get_objects()))
    finally:
        gc.enable()


def kuhn_value(bets):
    """Gives the first seat's winnings. `bets` has the chance of a bet or a call, by card and moves so far."""
    total = 0
    for mine, theirs in permutations(range(3), 2):
        showdown, called, raised = np.sign(mine - theirs), bets[theirs, (1,)], bets[theirs, (0,)]
        answered = bets[mine, (0, 1)] * (2 * showdown + 1) - 1
        total += bets[mine, ()] * (called * 2 * showdown + 1 - called)
        total += (1 - bets[mine, ()]) * ((1 - raised) * showdown + raised * answered)
    return total / 6


def exploitability(bets):
    gains = []
    for sign, histories in ((1, [(), (0, 1)]), (-1, [(0,), (1,)])):
        places = list(product(range(3), histories))
        replies = (dict(zip(places, reply, strict=True)) for reply in product((0, 1), repeat=len(places)))
        gains.append(max(sign * kuhn_value(bets | reply) for reply in replies))
    return np.mean(gains)


def test_kuhn_poker_is_learnt_with_its_bluffs():
    scenario, histories = table(KUHN), [(), (0,), (1,), (0, 1)]
    assert exploitability(dict.fromkeys(product(range(3), histories), 0.5)) == pytest.approx(11 / 24)
    adviser, game, bets = Adviser(scenario, trained(scenario, 2_000_000)), new_stepper(scenario), {}
    hands = [leaf for leaf in scenario.game.definition.fitting(scenario.pack).leaves if leaf.field == "hand"]
    for seed, history in product(range(30), histories):
        game.start(np.uint64(seed))
        for index in history:
            game.apply(game.legal_moves()[index])
        adviser.choose_afresh(game)
        (card,) = hands[game.seat].value_in(game.state)
        bets[card, history] = float(adviser.workspace["search_context"]["chances"][1])
    assert exploitability(bets) < 0.03


def test_players_who_would_rather_stall_still_end_their_games(game_file):
    scenario = table(game_file(STALLING))
    learned = trained(scenario, 60_000)
    for player, games in ((learned, 2000), (expert_of(learned), 50)):
        assert 10 < Engine(scenario.seated([player])).play(1, 1, games)["moves"].max() < 60


def test_a_game_that_needs_every_move_of_its_limit_is_learnt_and_played_to_the_end(game_file):
    scenario = table(game_file(TIGHT))
    learned = trained(scenario, 40_000)
    for player in (learned, expert_of(learned)):
        assert Engine(scenario.seated([player])).play(1, 1, 200)["scores"][:, :2].mean() > 0.97


def test_a_game_with_no_choice_trains_and_plays(game_file):
    scenario = table(game_file("def list_moves(game, pack):\n    yield Move.JUMP"))
    assert Engine(scenario.seated([trained(scenario, 4000)])).moves(1, 1, 5) == Engine(scenario).moves(
        1, 1, 5
    )


@pytest.mark.parametrize("field", ["spare", "round"])
def test_a_network_plays_as_it_did_after_a_field_is_added_or_removed(game_file, field):
    position = "class Game(Position):\n{}    points: Players[int]\n"
    without = table(game_file(position.format("")))
    network = untrained(without)
    moves = Engine(without.seated([player_of(without, network)])).moves(1, 1, 50)
    more = table(game_file(position.format(f"    {field}: int\n")))
    assert Engine(more.seated([player_of(more, network)])).moves(1, 1, 50) == moves
    player = player_of(more, untrained(more))
    assert Engine(without.seated([player])).moves(1, 1, 50) == Engine(more.seated([player])).moves(1, 1, 50)
    (adapted,) = finished(self_play(without, 4000, start=(untrained(more),)))
    assert not any(name.startswith(field) for name in adapted.inputs)
