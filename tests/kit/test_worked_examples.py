"""`@example`: arranging a position, moves by name, and what a failure says."""

import textwrap

import pytest

from balance.tools.game_check import Checking, worked_examples
from balance_sim.core.errors import InputError
from tests.kit.games import WITH_CARDS, marked_line, scripted, table

DETAILED = """
class Action(IntEnum):
    PASS = 0
    GIVE_AWAY = 1
    BID = 2
class Move(NamedTuple):
    action: Action
    card: Card = NONE
    rival: Seat = NONE
    amount: int = 0
def list_moves(game, pack):
    yield Move(Action.PASS)
    yield Move(Action.BID, amount=-2)
    for card in game.players[game.seat].hand:
        yield Move(Action.GIVE_AWAY, card, 1 - game.seat)
def make_move(game, pack, move):
    game.shown = move.amount
    if move.card != NONE:
        game.players[game.seat].hand.remove(move.card)
        game.players[move.rival].hand.add(move.card)
        game.deck.deal(game.players[game.seat].hand)
    game.next_seat()
"""
ASKING = """
def make_move(game, pack, move):
    me = game.players[game.seat]
    card = game.ask(1 - game.seat, Action.GIVE_AWAY, card=[0, 1], optional=True)
    me.points += 10 if card == NONE else card
    game.next_seat()
"""
SCRIPTED = """
def play_game(game, pack):
    picks = game.ask_all(Action.GIVE_AWAY, card=lambda seat: game.players[seat].hand)
    for seat in range(2):
        game.players[seat].points += pack.cards[picks[seat]].cost
"""


@pytest.fixture
def check(game_file):
    def run(rules, body, mark="@example"):
        body = textwrap.indent(textwrap.dedent(body).strip(), "    ")
        run.path = game_file(f"{rules}\n{mark}\ndef the_case(game, pack, test):\n{body}\n")
        scripted(run.path)
        scenario = table(run.path, plain=True)
        return "\n".join(worked_examples(Checking(run.path, scenario.game, [scenario], True)))

    return run


def failure(check, *arguments):
    with pytest.raises(InputError) as raised:
        check(*arguments)
    return str(raised.value)


def test_dice_scores_and_winners(check):
    body = '''
        """A jump of 4 wins."""
        test.dice(1, 4)
        test.play("step", Move.JUMP, "JUMP")
        assert (test.scores, test.is_over, test.winners, test.moves) == ([5, 1], True, [0], [])
    '''
    assert (
        check("", body, "@example(settings={'goal': 5})")
        == "The worked example holds:\n    A jump of 4 wins."
    )


def test_a_position_may_be_arranged_to_be_over(check):
    assert "holds" in check("", "game.points[1] = 9\nassert test.winners == [1]")


def test_players_and_options(check):
    rules = (
        "PLAYERS = 2, 4\nSize = IntEnum('Size', 'SMALL BIG')\nclass Options:\n    size: Size = Size.SMALL\n"
    )
    body = "assert (len(game.points), pack.size) == (3, Size.BIG)"
    assert "holds" in check(rules, body, "@example(players=3, options={'size': Size.BIG})")
    assert "cannot be set up" in failure(check, rules, body, "@example(players=5)")


def test_factions(check):
    rules = "class Game(Position):\n    points: Players[int]\n    clan: Players[Dealt[Card]]\n"
    assert "holds" in check(rules, "assert game.clan == [2, 1]", "@example(factions=['cat', 'bee'])")


def test_piles_are_arranged_by_id_and_moves_are_made_by_name(check):
    body = """
        mine, theirs = (player.hand for player in game.players)
        test.put(mine, "ant", "Bee")
        test.put(theirs)
        test.put(game.deck, "ant", "bee", "cat")
        test.stack(game.deck, "cat")
        assert test.moves[:3] == ["pass", "bid amount -2", "give away Ant, rival seat 2"]
        assert not test.can_play("give away cat seat 2") and not test.can_play("bid 2")
        test.play("give_away bee seat 2", "bid -2")
        assert (test.cards(mine), test.cards(theirs), game.shown) == (["ant", "cat"], ["bee"], -2)
        assert test.cards(game.deck) == ["ant", "bee"]
    """
    assert "holds" in check(WITH_CARDS + DETAILED, body)


def test_questions_are_answered_and_declined_as_moves(check):
    body = """
        test.play("pass")
        assert (game.seat, test.moves) == (1, ["give away Ant", "give away Bee", "do not give away"])
        test.play("do not give away", "pass", "give away bee", "pass", Move(Action.GIVE_AWAY))
        assert test.scores == [20, 1]
    """
    assert "holds" in check(WITH_CARDS + DETAILED + ASKING, body)


def test_a_scripted_game_is_arranged_before_its_first_question(check):
    body = """
        test.put(game.players[0].hand, "cat")
        test.put(game.players[1].hand, "ant", "bee")
        assert (test.moves, game.seat) == (["give away Ant", "give away Bee"], 1)
        test.play("give away bee")
        assert (test.scores, test.winners) == ([3, 2], [0])
    """
    assert "holds" in check(WITH_CARDS + DETAILED + SCRIPTED, body)


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (
            "test.put(game.players[0].hand)\ntest.play('give away ant seat 2')  # here",
            "may play 'pass', 'bid amount -2'.",
        ),
        ("assert not test.can_play('give away aunt seat 2')  # here", "is the name of no move"),
        ("test.put(game.deck, 'cats')  # here", "Did you mean 'cat'?"),
        ("test.put(game.shown, 'cat')  # here", "give a pile, a hand or a deck"),
        ("assert test.winners == []  # here", "the game is not over"),
        ("game.shwon = 1  # here", "shwon"),
        ("test.play(*['pass'] * 7)  # here", "the game is over"),
        (
            "test.put(game.deck, 'bee')\nassert game.deck[0] + 0 > 1 or game.seat  # here",
            "game.deck[0] + 0 is 1\n    game.seat is 0 (seat 1)",
        ),
        ("test.put(game.deck, 'bee')\nassert game.deck.draw() == 2  # here", "game.deck.draw() is 1 (Bee)"),
    ],
)
def test_a_failure_has_its_line_and_its_cause(check, body, words):
    message = failure(check, WITH_CARDS + DETAILED, body)
    assert f"line {marked_line(check.path)}:" in message
    assert words in message


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("test.dice(2)\ntest.play('step')", "never rolled"),
        ("test.dice(5)\ntest.play('jump')", "cannot show 5"),
    ],
)
def test_dice_that_do_not_fit_the_rules_fail(check, body, words):
    assert words in failure(check, "", body)


def test_a_score_has_a_part_for_each_member_of_an_enum(check):
    rules = "del score\n@score_part\ndef points(game, pack, seat, n: Move):\n    return 10**n * (seat + 1)\n"
    assert "holds" in check(rules, "assert test.scores == [11, 22]")
    figures = table(check.path, plain=True).game.figures
    assert [(part.name, part.label) for part in figures] == [("points_step", "Step"), ("points_jump", "Jump")]
