"""Questions in the middle of a move, against the same code run by Python with an `ask` that just answers."""

import textwrap
from random import Random

import numpy as np
import pytest

from balance_sim.core.chance import game_stream
from balance_sim.kit.probe import PlainStepper
from balance_sim.kit.public.fields import NONE
from balance_sim.kit.running.compiled import compiled_address
from tests.kit.games import table

HEAD = """\
from enum import IntEnum
from typing import NamedTuple
from balance.kit.game import *
PLAYERS = 3
STEPS = [2, 5]
class Card:
    cost: int
class Settings:
    cards: Table[Card]
class Player:
    coins: int
    hand: Pile[Card]
    def haggle(self, game, seat, most=3):
        self.coins += game.ask(seat, Action.BID, amount=range(most))
        return self.coins
class Game(Position):
    players: Players[Player]
    total: int
    share: float
class Action(IntEnum):
    CASE = 0
    YES = 1
    NO = 2
    BID = 3
    PLAY = 4
class Move(NamedTuple):
    action: Action
    card: Card = NONE
    amount: int = 0
class Point(NamedTuple):
    x: int
    y: float
def set_up(game, pack):
    for player in game.players:
        for _ in range(4):
            player.hand.add(game.roll(3) - 1)
def note(game, number):
    game.total = (game.total * 7 + number) % 1000003
    return number
def bid(game, seat=1):
    return game.ask(seat, Action.BID, amount=range(3))
def agrees(game, seat):
    return game.ask(seat, [Action.YES, Action.NO]) == Action.YES
def collect(game, into):
    for seat in range(3):
        into.append(bid(game, seat))
def first_bidder(game):
    for player in game.players:
        if bid(game) == 2:
            return player
def nested__twice(game, pack, depth):
    if depth == 0:
        return bid(game)
    return nested__twice(game, pack, depth - 1) * 3 + nested__twice(game, pack, depth - 1)
def is_over(game, pack):
    return False
def score(game, pack, seat):
    return 0
"""
CASES = {
    "a choice of moves": """
        move = game.ask(2, [Move(Action.PLAY, card) for card in me.hand] + [Move(Action.NO)])
        note(game, move.action * 10 + move.card + game.seat)
    """,
    "a card, or none": """
        for _ in range(5):
            card = game.ask(0, Action.PLAY, card=me.hand, optional=True)
            if card == NONE:
                break
            me.hand.remove(card)
        else:
            note(game, 99)
    """,
    "the order of evaluation": """
        game.total += note(game, 1) + bid(game) * note(game, 2) - bid(game, 2)
        game.players[bid(game)].coins = note(game, 3) + bid(game)
        game.players[bid(game)].hand.add(bid(game))
    """,
    "short circuits": """
        if me.hand and agrees(game, 1) or not agrees(game, 2):
            note(game, bid(game) or bid(game, 2) or 7)
        elif 0 < bid(game):
            note(game, bid(game) if agrees(game, 0) else 5)
        else:
            assert bid(game) >= 0
        note(game, any(agrees(game, seat) for seat in range(3) for _ in range(2) if seat != 1))
        note(game, all(agrees(game, seat) for seat in range(3)))
    """,
    "loops": """
        while agrees(game, 1):
            if agrees(game, 2):
                continue
            if bid(game) == 2:
                break
        else:
            note(game, bid(game))
        for seat, player in enumerate(game.players, 1):
            for step, card in zip(STEPS, player.hand):
                player.coins += seat * step * card * bid(game)
        for card in reversed(me.hand):
            if agrees(game, 0):
                me.hand.remove(card)
        for action in Action:
            note(game, action + bid(game))
        for card in set(game.players[1].hand):
            note(game, card + bid(game))
    """,
    "variables of every type": """
        row, pair, point, span, flag = pack.cards[1], (1, 2.5), Point(3, 0.5), range(9, 2, -3), me.coins == 0
        grid, move, other, half = [[1, 2], [3]], Move(Action.PLAY, 2), first_bidder(game), 1
        if agrees(game, 1):
            half, late = 0.5, [4]
        answer = bid(game)
        grid[1].append(answer)
        game.share = row.cost + pair[1] + point.y + sum(span) + flag + sum(grid[1]) + move.card + half
        if half < 1:
            note(game, late[0])
        if other is not None:
            other.coins += 1
    """,
    "a variable that is set late": """
        while me.hand and (card := game.ask(1, Action.PLAY, card=me.hand, optional=True)) != NONE:
            me.hand.remove(card)
        for lap in range(2):
            if bid(game) and lap:
                note(game, row.cost)
            row = pack.cards[lap]
    """,
    "one name in several loops": """
        seats = [seat for seat in [seat for seat in range(3)] if seat]
        for seat in seats:
            note(game, seat)
        for seat in seats:
            note(game, seat + bid(game, seat))
    """,
    "a variable that changes its type": """
        card = game.ask(0, Action.PLAY, card=me.hand)
        note(game, bid(game) + card)
        card = pack.cards[card]
        note(game, bid(game) + card.cost)
    """,
    "lists": """
        bids = [1]
        collect(game, bids)
        more = [bid(game, seat) for seat in range(3) if agrees(game, seat)]
        note(game, sum(bids) + len(more) + max(bid(game, seat) for seat in range(3)))
    """,
    "a method, and match": """
        match me.haggle(game, 1, most=4):
            case 0:
                note(game, bid(game))
            case coins if coins > 1:
                note(game, bid(game) + coins)
    """,
    "all at once": """
        bids = game.ask_all(Action.BID, amount=lambda seat: range(seat + 1))
        cards = game.ask_all(Action.PLAY, card=lambda seat: game.players[seat].hand if seat else me.hand)
        one, two, three = game.ask_all([Action.YES, Action.NO])
        nobody = game.ask_all(Action.BID, amount=range(0))
        note(game, sum(bids) + 5 * cards[2] + one * two + three + nobody[1])
    """,
    "recursion": "note(game, nested__twice(game, pack, 2))",
}


def code_of(cases):
    code = HEAD
    for number, case in enumerate(cases):
        body = textwrap.indent(textwrap.dedent(case), "    ")
        code += f"def case_{number}(game, pack, me):\n{body}\n"
    code += f"def list_moves(game, pack):\n for case in range({len(cases)}):\n"
    code += "  yield Move(Action.CASE, amount=case)\n"
    calls = (f" if move.amount == {n}:\n  case_{n}(game, pack, game.players[0])\n" for n in range(len(cases)))
    return code + "def make_move(game, pack, move):\n" + "".join(calls)


def values_of(game):
    return game.seat, game.total, game.share, [(player.coins, list(player.hand)) for player in game.players]


def in_python(code, stepper, case, rng):
    """The questions that Python asks, each as a seat and a count of answers, and the position afterwards."""
    names, asked = {}, []
    exec(code, names)

    def ask(_, seat, *given, optional=False, **named):
        options = [*given, *named.values()][-1]
        options = list(
            dict.fromkeys([*(options(seat) if callable(options) else options), *[NONE] * optional])
        )
        if len(options) < 2:
            return options[0] if options else NONE
        asked.append((seat, len(options)))
        return options[rng.randrange(len(options))]

    class Pile(list):
        add = list.append

    names["Game"].ask = ask
    names["Game"].ask_all = lambda game, *given, **named: [game.ask(s, *given, **named) for s in range(3)]
    game = names["Game"]()
    game.seat, game.total, game.share, players = values_of(stepper.position)
    game.players = [names["Player"]() for _ in players]
    for player, (coins, hand) in zip(game.players, players, strict=True):
        player.coins, player.hand = coins, Pile(hand)
    names[f"case_{case}"](game, stepper.own_pack, game.players[0])
    return asked, values_of(game)


def in_the_kit(stepper, addresses, case, rng):
    """Plays on a new copy after each answer, and takes the forms of the rules in turn."""
    move, asked = stepper.legal_moves()[case], []
    while True:
        copy = PlainStepper(stepper.game, stepper.setup)
        copy.copy_from(stepper)
        stepper, copy.pack.rules = copy, addresses[len(asked) % len(addresses)]
        stepper.apply(move)
        if not stepper.position.asked__.used:
            return asked, values_of(stepper.position)
        moves = stepper.legal_moves()
        asked.append((stepper.seat, len(moves)))
        move = moves[rng.randrange(len(moves))]


@pytest.fixture(scope="module")
def scenario(tmp_path_factory):
    folder = tmp_path_factory.mktemp("questions")
    (folder / "cards.csv").write_text("id,cost\nant,1\nbee,2\ncat,5\n")
    (folder / "asking.py").write_text(code_of(CASES.values()))
    return table(folder / "asking.py", plain=True)


@pytest.mark.parametrize(
    "form", ["plain", *(pytest.param(f, marks=pytest.mark.slow) for f in ("compiled", "both"))]
)
@pytest.mark.parametrize("case", CASES)
def test_a_function_goes_on_from_its_question_as_in_python(scenario, case, form):
    game, number = scenario.game.definition, list(CASES).index(case)
    stepper = PlainStepper(game, scenario.setup)
    addresses = [stepper.pack.rules] * (form != "compiled") + (
        [] if form == "plain" else [compiled_address(game)]
    )
    for seed in range(12):
        stepper.start(game_stream(np.uint64(seed), 0))
        right = in_python(game.script.code, stepper, number, Random(seed))
        assert right[0]
        assert in_the_kit(stepper, addresses, number, Random(seed)) == right
