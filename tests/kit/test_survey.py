"""What `game check` says of cards that appear or vanish, and of rules that never ran."""

import textwrap
from pathlib import Path

import pytest

from balance.tools import game_survey
from balance.tools.game_check import Checking, cards_and_lines, worked_examples
from balance_sim.core.errors import InputError
from tests.kit.games import WITH_CARDS, marked_line, scripted, table

pytestmark = pytest.mark.slow

CARDS = (
    WITH_CARDS
    + """
class Game(Position):
    players: Players[Player]
    deck: Deck[Card]
    held: Card
    shown: int
@strategy
def balanced(game, pack, move):
    if game.seat > 5:
        return 1
    return 0
"""
)


@pytest.fixture
def survey(monkeypatch):
    monkeypatch.setattr(game_survey, "_LINES", 40_000)
    monkeypatch.setattr(game_survey, "_MAX_GAMES", 40)

    def run(path, changes=()):
        scenario = table(scripted(path), changes=changes, plain=True)
        checking = Checking(path, scenario.game, [scenario], True)
        list(worked_examples(checking))
        return list(cards_and_lines(checking))

    return run


def moving(body):
    lines = textwrap.indent(textwrap.dedent(body).strip(), "    ")
    start = "def make_move(game, pack, move):\n    hand = game.players[game.seat].hand"
    return f"{CARDS}{start}\n{lines}\n    game.next_seat()\n"


@pytest.mark.parametrize(
    "body",
    [
        "card = hand[0]\ngame.deck.discard(card)\nhand.remove(card)\ngame.held = card",
        "if game.held != NONE:\n    hand.add(game.held)\ngame.held = game.deck.draw()",
        "cards = [game.deck.draw(), hand.pop()]\ngame.ask(0, [Move.STEP, Move.JUMP])\n"
        "for card in cards:\n    hand.add(card)",
        "game.players[0].hand, game.players[1].hand = game.players[1].hand, game.players[0].hand",
    ],
)
def test_a_card_in_a_field_or_a_variable_is_not_lost(survey, game_file, body):
    assert survey(game_file(moving(body)))[0].endswith("None appeared or vanished.")


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("if game.round_number == 2:\n    hand.pop()  # here\ngame.deck.deal(hand)", "vanished at move 3 "),
        ("game.held = game.deck.draw()  # here", "vanished at move 1 "),
        (
            "card = hand.pop()  # here\nif game.ask(0, [Move.STEP, Move.JUMP]):\n    hand.add(card)",
            "vanished",
        ),
        (
            "game.deck.deal(hand)\ngame.deck.discard(hand[0])  # here",
            "too many appeared (the table has 5) at move 1 ",
        ),
    ],
)
def test_a_card_that_goes_astray_has_its_first_move_and_its_line(survey, game_file, body, words):
    path = game_file(moving(body))
    _, place = survey(path)[0].split("\n")
    assert words in place
    assert f"on line {marked_line(path)}:" in place


def test_a_card_that_a_script_keeps_to_the_end_is_not_lost(survey, game_file):
    rules = """
def play_game(game, pack):
    trump = game.deck.draw()
    for seat in range(2):
        game.players[seat].points += game.ask(seat, [Move.STEP, Move.JUMP]) * pack.cards[trump].cost
"""
    assert survey(game_file(CARDS + rules))[0].endswith("None appeared or vanished.")


def test_passing_hands_is_not_blamed_for_a_loss_in_the_same_move(survey, game_file):
    path = game_file(moving("game.players.pass_left('hand')\ngame.deck.draw()  # here"))
    _, place = survey(path)[0].split("\n")
    assert f"on line {marked_line(path)}:" in place


def test_a_card_that_the_set_up_drops_has_its_line(survey, game_file):
    path = game_file(
        CARDS + "def set_up(game, pack):\n    game.deck.fill(pack.cards)\n    game.deck.draw()  # here\n"
    )
    _, place = survey(path)[0].split("\n")
    assert "vanished in the set-up" in place
    assert f"on line {marked_line(path)}:" in place


def test_a_removal_on_purpose_hides_no_other_loss(survey, game_file):
    body = "game.deck.draw()\nif game.round_number == 3 and move == Move.JUMP:\n    hand.clear()  # here"
    path = game_file(moving(body))
    places = survey(path)[0].split("\n")[1:]
    assert [f"on line {marked_line(path)}:" in place for place in places] == [False, True]


def test_cards_that_stay_in_the_box_are_no_loss(survey, game_file):
    rules = CARDS + "def set_up(game, pack):\n    for _ in range(5):\n        game.deck.add(0)\n"
    assert survey(game_file(rules))[0].endswith("vanished.\n    In no pile in any game: Bee ×5, Cat ×5.")


RARE = """
class Move(IntEnum):
    STEP = 0
    JUMP = 1
    FLY = 2
def bonus(game):
    '''A bonus for the rich.'''
    return 2
def make_move(game, pack, move):
    answer = game.ask(1, [Move.STEP, Move.JUMP])
    if game.shown == 9:
        game.say("{game.seat} is rich")  # here
        game.shown = game.ask(0, [Move.STEP, Move.JUMP]) + bonus(game)
    elif answer > 1:
        raise ValueError("no such answer")
    game.next_seat()
"""


def test_what_never_ran_is_listed_without_the_strategies(survey, game_file):
    path = game_file(CARDS + RARE)
    heading, *unrun = survey(path)[1].split("\n    ")
    line = marked_line(path)
    assert "games (played by random, balanced)" in heading
    assert unrun == [
        "The move 'fly'.",
        f"All of 'bonus', from line {line - 6}: A bonus for the rich.",
        f"Lines {line} to {line + 1}, in make move, when game.shown == 9: '{{game.seat}} is rich'",
    ]


def test_a_helper_of_a_strategy_is_no_rule_though_a_variable_or_a_field_has_its_name(survey, game_file):
    helpers = "def answer(game):\n    return 1\ndef shown(game):\n    return 2\n"
    helpers += "@strategy\ndef keen(game, pack, move):\n    return answer(game) + shown(game)\n"
    unrun = survey(game_file(CARDS + RARE + helpers))[1]
    assert [line.split(",")[0] for line in unrun.split("\n    ") if "All of" in line] == ["All of 'bonus'"]


def test_a_line_that_an_example_reaches_has_run(survey, game_file):
    case = (
        "@example\ndef rich(game, pack, test):\n    game.shown = 9\n    test.play('step', 'step', 'step')\n"
    )
    assert survey(game_file(CARDS + RARE + case))[1].split("\n    ")[1:] == ["The move 'fly'."]


def test_a_cell_that_never_ran_is_named_by_its_card(survey):
    guilds = Path(__file__).with_name("effects") / "guilds.py"
    unrun = survey(guilds, ["cards.farm.copies=0"])[1]
    assert "On Farm: At the start of your turn, gain 1 gold." in unrun
    assert "On Traders" not in unrun


def test_a_saying_that_fails_fails_the_check(survey, game_file):
    path = game_file(moving("game.say('{hand[9]}')  # here"))
    with pytest.raises(InputError, match=f"line {marked_line(path)}: this could not be said: IndexError"):
        survey(path)
