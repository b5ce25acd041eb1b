"""Secret fields, what is shown, and the files whose secrets are refused."""

import random
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import balance
from balance.kit._leaks import require_no_leaked_secret
from balance.runs.engine.games import Engine
from balance.runs.engine.stepping import Adviser, new_stepper
from balance_sim.core.errors import InputError
from balance_sim.kit import inspecting
from balance_sim.kit.memory.peeking import may_peek
from balance_sim.kit.memory.truth import is_imagined
from balance_sim.kit.memory.viewing import SeatView
from tests.kit.games import QUICK_SEARCH, WITH_CARDS, marked_line, table, with_players

COUNCIL = Path(__file__).with_name("council.py")
HELPERS = """
import math
def top(game):
    return game.deck[-1]
def hand_out():
    return top
def shown(game):
    return game.shown
by_lambda = lambda game: game.deck[-1]
handed_out = hand_out()
LISTED = [by_lambda]
same = shown
WORTHS = [1, 2]
"""


@cache
def council(strategy="random"):
    return table(COUNCIL, strategy)


def started(*moves, seed=1):
    state = balance.start(COUNCIL, seed=seed)
    for move in moves:
        state.apply(move)
    return state


def position_of(stepper):
    return council().game.definition.position_struct.from_buffer(stepper.state)


def imagined(state, read, count=300):
    other, found = new_stepper(council()), Counter()
    for stream in range(count):
        other.determinize_from(state._game, np.uint64(stream))
        found[read(position_of(other))] += 1
    return found


def roles(state):
    return [state.view(seat + 1)["seats"][seat]["role"] for seat in range(4)]


def test_secrets_play_the_same_games_compiled_and_plain():
    compiled, plain = (Engine(table(COUNCIL, "cheat", plain=plain)).play(1, 1, 3) for plain in (False, True))
    assert compiled.tobytes() == plain.tobytes()


def test_a_seat_sees_its_own_secrets_and_an_empty_place_but_no_other():
    seats = started("bid coins 2", "plan coins 9").view(1)["seats"]
    assert (seats[0]["bid"], seats[0]["plan"], seats[0]["dice"]) == (2, "calm", [1, 1])
    assert (seats[1]["bid"], seats[1]["plan"], seats[1]["dice"]) == ("?", "?", ["?", "?"])
    assert (seats[1]["is_marked"], seats[1]["target"]) == ("?", None)


def test_a_side_sees_its_hands_and_all_but_the_holder_see_a_forehead():
    seats = started().view(1)["seats"]
    assert [type(seat["shared"]) for seat in seats] == [list, int, list, int]
    assert [type(seat["forehead"]) for seat in seats] == [int, list, list, list]


def test_traitors_know_each_other_and_the_others_imagine_the_undealt_role_too():
    state = next(
        state
        for seed in range(50)
        if roles(state := started(seed=seed)).count("traitor") == 2 and roles(state)[0] == "seer"
    )
    traitors = [seat for seat, role in enumerate(roles(state)) if role == "traitor"]
    for seat in range(4):
        known = [other for other, fields in enumerate(state.view(seat + 1)["seats"]) if fields["role"] != "?"]
        assert known == (traitors if seat in traitors else [seat])
    deals = imagined(state, lambda game: tuple(sorted(player.role for player in game.players)))
    assert deals.keys() == {(0, 0, 1, 2), (0, 1, 2, 2)}


def test_only_the_seat_that_peeks_learns_the_role_and_follows_it_through_a_swap():
    state = next(state for seed in range(50) if roles(state := started(seed=seed)).count("traitor") == 1)
    role = roles(state)[1]
    state.apply("peek rival seat 2")
    assert [state.view(seat)["seats"][1]["role"] for seat in (1, 3, 4)] == [role, "?", "?"]
    state.apply("swap")
    assert [seat["role"] for seat in state.view(1)["seats"][1:]] == ["?", role, "?"]


def test_imagined_secrets_cover_all_that_is_possible_and_nothing_else():
    state = started("wait", "bid coins 1", "peek rival seat 1", "roll")
    assert imagined(state, lambda game: game.players[1].bid).keys() == {0, 1, 2, 3}
    assert imagined(state, lambda game: game.players[1].plan).keys() == {2, 5, 9}
    assert imagined(state, lambda game: game.codes[3]).keys() == {-1, 0, 1}
    assert imagined(state, lambda game: (game.players[1].target, game.players[2].target >= 0)).keys() == {
        (-1, True)
    }
    assert imagined(state, lambda game: sum(player.is_marked for player in game.players)).keys() == {1}


def test_a_shown_die_is_known_until_it_is_rolled_again():
    state = started("roll", "wait", "wait", "wait", "open die")
    assert state.view(2)["seats"][0]["dice"] == [state.view(1)["seats"][0]["dice"][0], "?"]
    for move in ("wait", "wait", "wait", "roll"):
        state.apply(move)
    assert state.view(2)["seats"][0]["dice"] == ["?", "?"]


def test_a_hint_narrows_one_card_of_a_hand_and_outlasts_a_copy():
    state = started("hint rival seat 2").copy()
    is_low = position_of(state._game).players[1].forehead[0] < 2
    pairs = imagined(state, lambda game: tuple(card < 2 for card in game.players[1].forehead))
    assert pairs.keys() == {(is_low, False), (is_low, True)}


def test_a_card_in_no_pile_is_seen_by_the_asked_seat_alone():
    state = started("draw")
    (card,) = state.view(1)["in_no_pile"]
    assert "in_no_pile" not in state.view(2)
    state.apply("return")
    assert state.view(1)["remembered"]["table"]["deck"]["places"][-1] == card
    assert "remembered" not in state.view(2)


def test_a_seats_history_leaves_out_what_went_into_a_secret_or_face_down():
    state = started("bid coins 2", "peek rival seat 3", "roll")
    state.apply(given := next(move.text for move in state.legal_moves() if move.text.startswith("give")))
    assert [move.text for move in state.history_for(1)] == [
        "bid coins 2",
        "peek, in secret",
        "roll",
        "give, in secret",
    ]
    # Nothing open tells a bid from a plan. The fourth seat's partner saw that card in its hand.
    assert [move.text for move in state.history_for(2)] == [
        "a secret choice",
        "peek rival seat 3",
        "roll",
        given,
    ]
    assert state.history_for(2)[0].code == -1


def test_no_view_or_choice_changes_with_what_is_hidden_and_the_truth_is_always_imagined():
    definition, real, other = council().game.definition, new_stepper(council()), new_stepper(council())
    tables = [with_players(council(name)) for name in ("cheat", QUICK_SEARCH, "balanced", "novice")]
    advisers = [Adviser(each, each.seats[0]) for each in tables]
    for seed in range(6):
        for number, _ in enumerate(real.play_at_random(np.uint64(seed))):
            other.determinize_from(real, np.uint64(number))
            view = SeatView(definition, real, real.seat)
            assert bytes(other.state.game.rest) != bytes(real.state.game.rest)
            assert SeatView(definition, other, real.seat).whole() == view.whole()
            assert is_imagined(view, position_of(real))
            assert all(adviser.choose_afresh(real) == adviser.choose_afresh(other) for adviser in advisers)
        assert real.state.game.memory.lapses == 0


def test_what_a_rival_chose_in_secret_changes_no_view_and_no_choice():
    rng = random.Random(0)
    for seed in range(5):
        found = set()
        for _ in range(4):
            bid, plan, target = rng.randint(1, 3), rng.choice((2, 5, 9)), rng.choice((1, 2, 4))
            state = started(f"bid coins {bid}", f"plan coins {plan}", f"peek rival seat {target}", seed=seed)
            found.add(
                repr([state.view(4), state.history_for(4), state.ask("cheat"), state.ask(QUICK_SEARCH)])
            )
        assert len(found) == 1


def tried(path):
    scenario = table(path, plain=True)
    require_no_leaked_secret(scenario.game.definition, scenario.setup)
    return inspecting.notes_on(scenario.game.definition, scenario.setup)


def with_secret(field, set_up="pass", move="pass"):
    return f"""
class Player:
    hand: Hand[Card]
    points: int
    kept: {field}  # here
class Game(Position):
    players: Players[Player]
    deck: Deck[Card]
def set_up(game, pack):
    game.deck.fill(pack.cards)
    game.deck.deal(game.players[0].hand, 2)
    {set_up}
def make_move(game, pack, move):
    me = game.players[game.seat]
    {move}
    game.next_seat()
{WITH_CARDS[WITH_CARDS.index("def is_over") :]}"""


ONE_TRAITOR = with_secret("Secret[bool]", set_up="game.players[game.roll(2) - 1].kept = True")


@pytest.mark.parametrize(
    ("code", "advice"),
    [
        (
            with_secret("Secret[int, 0, 5]", move="me.kept = move"),
            "could not be chosen as 2.*def is_possible",
        ),
        (with_secret("Secret[int, 1, 2]", move="me.kept = 1 + move"), None),
        (ONE_TRAITOR, r"sum\(player.kept == 1 for player in game.players\) == 1"),
        (
            ONE_TRAITOR
            + "def is_possible(game, pack):\n    return game.players[0].kept != game.players[1].kept",
            None,
        ),
        (with_secret("Secret[int, 1, 6]", move="me.kept = game.roll(4)"), "was never rolled as 5"),
        (with_secret("Secret[int, 1, 6]", move="me.kept = game.roll(6)"), None),
        (with_secret("Secret[Card]", move="me.kept = move"), "from nowhere.*game.ask_all"),
        (with_secret("Secret[Card]", move="me.kept = move; game.show(me.kept)"), None),
        (with_secret("Secret[Card]", move="me.kept = game.deck.draw()"), None),
        (with_secret("Hand[Card]", move="me.kept = me.hand"), "hand.move_to"),
        (with_secret("Hand[Card]", move="me.kept = me.hand; me.hand.clear()"), None),
        (with_secret("Secret[int]"), r"lowest and highest values: Secret\[int, 0, 20\]"),
        (with_secret("Secret[float]"), "a Secret holds one int"),
        (with_secret("Secret[int, 1, 6] = 7"), "cannot be its starting value"),
        (with_secret("Hand[Card, SeenBy.SIDE]"), "def side"),
        (with_secret("Pile[Card, SeenBy.OTHERS]"), "only a Hand or a Secret"),
        (with_secret("Hand[Card, 0]"), "one number from 1 to 8,192"),
        (
            with_secret("Array[Pile[Card], 300]"),
            r"Game takes [\d,]+ bytes.*players.kept, with 316,800.*Pile\[Card, 10\]",
        ),
    ],
)
def test_a_secret_plays_truly_or_is_refused_with_the_line_to_write(game_file, code, advice):
    path = game_file(code)
    if advice is None:
        assert tried(path) == []
        return
    with pytest.raises(InputError, match=f"line {marked_line(path)}: .*{advice}"):
        tried(path)


@pytest.mark.parametrize(
    ("field", "move", "problem"),
    [
        ("Secret[int, 1, 6]", "me.kept = 7", "outside those that its type allows"),
        ("Hand[Card, 2]", "game.deck.deal(me.kept, 3)", "this pile is full"),
        ("Hand[Card]", "me.hand.rule_out(me.hand[0])", "holds a card that is ruled out"),
        ("Hand[Card]", "game.show(me.hand, NONE)", "show it to one of the seats"),
        ("Hand[Card]", "game.show(me.kept, card=1)", "that card is not there"),
        ("Hand[Card]", "game.show(me.points)", "every seat sees points already"),
        ("Hand[Card]", "game.show(me.hand[:2])", "show takes a hand"),
    ],
)
def test_a_misuse_is_named_with_its_line(game_file, field, move, problem):
    path = game_file(with_secret(field, move=move))
    line = path.read_text().splitlines().index(f"    {move}") + 1
    with pytest.raises(InputError, match=f"line {line}: .*{problem}"):
        tried(path)


def test_is_possible_must_hold_of_the_real_game(game_file):
    path = game_file(ONE_TRAITOR + "def is_possible(game, pack):\n    return game.players[0].kept")
    with pytest.raises(InputError, match="must be true of every real position"):
        tried(path)


def test_an_older_file_keeps_its_own_show_and_is_possible(game_file):
    path = game_file("""
        class Game(Position):
            points: Players[int]
            def show(self, amount):
                self.points[self.seat] += amount
        def is_possible(amount):
            return amount < 3
        def make_move(game, pack, move):
            game.show(2 if is_possible(2) else 0)
            game.next_seat()
    """)
    assert Engine(table(path, plain=True)).play(1, 1, 1)["scores"][0, :2].tolist() == [6, 4]


@pytest.mark.parametrize(
    ("body", "peeks"),
    [
        ("return game.players[0].points", False),
        ("return sum(game.players[game.seat].hand)", False),
        (
            "seat, _ = game.seat, 0; me = game.players[seat]; return sum(me.hand)",
            False,
        ),
        ("return len(game.players[0].hand) + len(game.deck) + sum(game.deck.discards)", False),
        ("return 1 if game.deck else not game.players[0].hand", False),
        ("return sum(game.players[0].hand or game.deck.discards)", True),
        ("return sum(game.players[0].hand)", True),
        ("return sum(game.players[1 - game.seat].hand)", True),
        ("me = game.players[game.seat]; me = game.players[0]; return sum(me.hand)", True),
        ("me = game.players[game.seat]; return max(sum(me.hand) for me in game.players)", True),
        ("game.seat = 0; return sum(game.players[game.seat].hand)", True),
        ("game.players[0].points += 1; return len(game.deck)", False),
        ("make_move(game, pack, move); return 0", True),
        ("return game.deck[0]", True),
        ("return game.roll()", True),
        ("return game.kit.dice % 7", True),
        ("return top(game)", True),
        ("return by_lambda(game)", True),
        ("return handed_out(game)", True),
        ("return LISTED[0](game)", True),
        ("return game.deck__[0]", True),
        ("return game.deck.discards.cells[0]", True),
        ("return math.sqrt(WORTHS[0]) + same(game) + (move == Move(0)) + NONE", False),
    ],
)
def test_only_a_strategy_that_reads_nothing_hidden_is_given_the_true_position(game_file, body, peeks):
    code = f"{WITH_CARDS}{HELPERS}@strategy\ndef mine(game, pack, move):\n    {body}"
    assert may_peek(table(game_file(code)).game.definition, "mine") == peeks


def test_a_tuple_with_a_seat_cannot_pass_for_the_game(game_file):
    code = """
class Rival(NamedTuple):
    players: list
    seat: int
@strategy
def mine(game, pack, move):
    rival = Rival(game.players, 1 - game.seat)
    return sum(rival.players[rival.seat].hand)
"""
    assert may_peek(table(game_file(WITH_CARDS + code)).game.definition, "mine")


def test_an_uncompiled_strategy_cannot_reach_the_deck_by_any_name(game_file):
    def moves(deck):
        code = f"@strategy\ndef mine(game, pack, move):\n    return move == {deck}[-1] % 2"
        return Engine(table(game_file(WITH_CARDS + code), "mine", plain=True)).moves(1, 1, 5)

    assert moves("game.__getattribute__('deck')") == moves("game.deck")
