"""Games that ask, as the engine and its players meet them, and the mistakes that a question can hold."""

import numpy as np
import pytest

import balance
from balance.runs.engine.games import Engine
from balance_sim.kit.leaking_variables import require_open_variables
from tests.kit.games import marked_line, play, table

pytestmark = pytest.mark.usefixtures("undrawn")

HEAD = """\
from enum import IntEnum
from typing import NamedTuple
from balance.kit.game import *
PLAYERS = 2
class Card:
    cost: int
class Settings:
    cards: Table[Card]
class Player:
    points: int
    hand: Hand[Card]
    down: Hand[Card]
class Game(Position):
    players: Players[Player]
    deck: Deck[Card]
class Answer(IntEnum):
    OTHER = 0
class Action(IntEnum):
    YES = 0
    NO = 1
    PLAY = 2
    THROW = 3
class Move(NamedTuple):
    action: Action
    card: Card = NONE
    sign: int = 0
def score(game, pack, seat):
    return game.players[seat].points
def deal(game, pack):
    game.deck.fill(pack.cards)
    for player in game.players:
        game.deck.deal(player.hand, 3)
"""
ROCK_PAPER_SCISSORS = """
def play_game(game, pack):
    first, second = game.ask_all(Action.THROW, sign=range(3))
    if first != second:
        game.players[0 if (first - second) % 3 == 1 else 1].points = 1
@strategy
def peeker(game, pack, move):
    seat = game.seat
    make_move(game, pack, move)
    return score(game, pack, seat)
"""
BY_MOVES = """
def set_up(game, pack):
    deal(game, pack)
    for seat, player in enumerate(game.players):
        player.hand.remove(game.ask(seat, Action.PLAY, card=player.hand))
def list_moves(game, pack):
    yield Move(Action.YES)
    yield Move(Action.NO)
def make_move(game, pack, move):
    seat = game.seat
    game.next_seat()
    if move.action == Action.YES:
        sign = game.ask(game.seat, Action.THROW, sign=range(1, 4), optional=True)
        game.players[seat].points += sign + game.roll()
def is_over(game, pack):
    return game.round_number > 3
@strategy
def hopeful(game, pack, move):
    seat = game.seat
    make_move(game, pack, move)
    if game.can_answer(Move(Action.THROW, sign=3)):
        make_move(game, pack, Move(Action.THROW, sign=3))
    return score(game, pack, seat)
"""


@pytest.fixture
def write(tmp_path):
    def write(code):
        (tmp_path / "cards.csv").write_text("id,name,copies,cost\nant,Ant,4,1\nbee,Bee,4,2\ncat,Cat,4,3\n")
        (tmp_path / "mine.py").write_text(HEAD + code)
        return tmp_path / "mine.py"

    return write


def script(*lines, before=""):
    return f"{before}\ndef play_game(game, pack):\n" + "".join(f"    {line}\n" for line in lines)


@pytest.mark.slow
@pytest.mark.parametrize("strategy", ["peeker", "search"])
def test_the_second_seat_gains_nothing_from_a_sealed_throw(write, strategy):
    shares = play(write(ROCK_PAPER_SCISSORS), 3000, strategy=strategy)["seats"]["win_share"]
    assert abs(shares[:, 1].mean() - 0.5) < 4 * shares[:, 1].std() / np.sqrt(len(shares))


@pytest.mark.slow
def test_a_playout_answers_as_the_loop_does_and_questions_do_not_move_the_rounds(write):
    path = write(BY_MOVES)
    engine = Engine(table(path))
    results = engine.play(1, 1, 200)
    assert results.tobytes() == engine.traced(1, 1, 200)[0].tobytes()
    assert results[:20].tobytes() == Engine(table(path, plain=True)).play(1, 1, 20).tobytes()
    assert set(results["rounds"]) == {3, 4}  # The last question is put after the turn has passed.
    assert results["moves"].max() == 2 + 6 + 6  # The set-up asks twice, and each turn may ask once.


@pytest.mark.slow
def test_a_strategy_can_try_an_answer_and_the_turn_returns_to_its_seat(write):
    state = balance.start(game=write(BY_MOVES), seed=3, plain_python=True)
    while "yes" not in list(map(str, state.legal_moves())):
        state.apply(state.legal_moves()[0])
    assert (state.seat, str(state.ask("hopeful"))) == (1, "yes")
    state.apply(state.ask("hopeful"))
    assert state.seat == 2
    assert list(map(str, state.legal_moves())) == [
        "throw sign 1",
        "throw sign 2",
        "throw sign 3",
        "do not throw",
    ]


@pytest.mark.parametrize(
    ("code", "advice"),
    [
        (script("game.ask(0)  # here"), "write a question as game.ask(seat, Action.NAME, card=options)"),
        (script("game.ask(0, Action.THROW, range(3))  # here"), "say which detail"),
        (script("game.ask(0, Action.THROW, amount=range(3))  # here"), "say which detail"),
        (script("game.ask(0, [Answer.OTHER, Action.NO])  # here"), "begins with a member of Action"),
        (script("game.ask(0, [True, False])  # here"), "begins with a member of Action"),
        (script("game.ask(0, Action.THROW, sign=lambda seat: [1])  # here"), "only ask_all takes a lambda"),
        (script("game.ask(2, [Action.YES, Action.NO])  # here"), "one of the seats"),
        (script("game.ask(0, [a for a in Action if a > 9])  # here"), "no answer to choose"),
        (script("game.ask(0, Action.THROW, sign=range(1500))  # here"), "1,024 answers"),
        (script("a, b, c = game.ask_all([Action.YES, Action.NO])  # here"), "an answer for each seat"),
        (script("return max([0, 1], key=lambda s: game.ask(s, [Action.YES, Action.NO]))  # here"), "its own"),
        (
            script(
                "a = b = 0",
                "a = [1]",
                "b = a",
                "game.ask(0, [Action.YES, Action.NO])  # here",
                "b.append(a[0])",
            ),
            "one list",
        ),
        (
            script("big = [0] * 3000", "game.ask(0, [Action.YES, Action.NO])  # here", "return big"),
            "long lists",
        ),
        (
            script("pass", before="def is_over(game, pack):  # here\n    return True"),
            "takes the place of is_over",
        ),
        (
            script("pass")
            + "def score(game, pack, seat):\n    return game.ask(0, Action.THROW, sign=[1, 2])  # here",
            "no question can be asked here",
        ),
    ],
)
def test_a_mistake_in_a_question_is_told_with_its_line(write, code, advice):
    path = write(code)
    with pytest.raises(balance.InputError) as caught:
        balance.simulate(
            game=path, strategy="random", games=2, plain_python=True, out=path.parent / "run", quiet=True
        )
    assert str(caught.value).startswith(f"mine.py, line {marked_line(path)}:"), caught.value
    assert advice in str(caught.value)


DEALT = "def set_up(game, pack):\n    deal(game, pack)"
CALL = "game.ask(1, [Action.YES, Action.NO])"
PICK = "me = game.players[0]", "card = game.ask(0, Action.PLAY, card=me.hand)"


@pytest.mark.parametrize(
    ("lines", "what"),
    [
        ((*PICK, "me.hand.move_to(me.down, card)", f"{CALL}  # here", "me.points = card"), "'card'"),
        (
            (
                *PICK,
                "game.ask(0, Action.THROW, sign=[1, 2])",
                "me.hand.move_to(me.down, card)",
                f"{CALL}  # here",
                "me.points = card",
            ),
            "'card'",
        ),
        (
            ("has_ant = 0 in game.players[0].hand", f"{CALL}  # here", "game.players[0].points = has_ant"),
            "'has_ant'",
        ),
        (("top = game.deck[-1]", f"{CALL}  # here", "game.players[0].points = top"), "'top'"),
        (("game.ask(1, Action.PLAY, card=game.players[0].hand)  # here",), "the answers"),
    ],
)
def test_a_question_may_not_wait_with_what_its_seat_cannot_see(write, lines, what):
    path = write(script("game.ask(0, [Action.YES, Action.NO])", *lines, before=DEALT))
    scenario = table(path, plain=True)
    with pytest.raises(balance.InputError, match=f"line {marked_line(path)}: .*{what}"):
        require_open_variables(scenario.game.definition, scenario.setup)


def test_a_secret_that_is_read_before_the_first_question_is_found(write):
    path = write(
        script(
            "held = game.players[0].hand[0]", f"{CALL}  # here", "game.players[0].points = held", before=DEALT
        )
    )
    with pytest.raises(balance.InputError, match=f"line {marked_line(path)}: .*'held'"):
        balance.simulate(game=path, plain_python=True, out=path.parent / "run", quiet=True)


@pytest.mark.parametrize(
    "lines",
    [
        (*PICK, "me.hand.remove(card)", CALL, "me.points = card"),
        (*PICK, "me.hand.move_to(me.down, card)", CALL, "me.points = me.down[0]"),
        ("bid = game.ask(0, Action.THROW, sign=[1, 2])", CALL, "game.players[0].points = bid"),
        ("top = game.deck.draw()", CALL, "game.players[0].points = top"),
        ("game.show(game.players[0].hand, 1)", "game.ask(1, Action.PLAY, card=game.players[0].hand)"),
        ("game.ask_all(Action.PLAY, card=lambda seat: game.players[seat].hand)",),
        ("game.ask_all(lambda seat: [Move(Action.PLAY, card=card) for card in game.players[seat].hand])",),
        (
            "for _ in range(2):",
            "    game.ask(0, [Move(Action.PLAY, card=card) for card in game.players[0].hand])",
            f"    {CALL}",
        ),
    ],
)
def test_a_question_may_wait_with_what_was_played_drawn_or_shown(write, lines):
    scenario = table(write(script("game.ask(0, [Action.YES, Action.NO])", *lines, before=DEALT)), plain=True)
    assert require_open_variables(scenario.game.definition, scenario.setup) > 0


def test_a_file_keeps_its_own_ask_and_its_own_play_game(game_file):
    path = game_file("""
        class Game(Position):
            points: Players[int]
            ask_all: int = 2
            def ask(self, seat):
                return self.ask_all + seat
        def play_game(game):
            game.points[game.seat] += game.ask(game.seat)
        def make_move(game, pack, move):
            play_game(game)
            game.next_seat()
    """)
    assert Engine(table(path, plain=True), compiled=False).play(1, 1, 1)["scores"][0, :2].tolist() == [4, 6]
