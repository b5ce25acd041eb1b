"""`game.say`, and replays in the rules' own words."""

import re
import textwrap
from pathlib import Path

import numpy as np
import pytest

import balance
from balance_sim.core.chance import game_stream
from balance_sim.core.errors import InputError
from tests.kit.games import WITH_CARDS, marked_line, play, scripted, table

RULES = (
    WITH_CARDS
    + """
class Suit(IntEnum):
    RED = 0
    DARK_BLUE = 1
class Game(Position):
    players: Players[Player]
    deck: Deck[Card]
    trump: Suit = Suit.DARK_BLUE
    leader: int = 1
    plan: Secret[Suit]
def set_up(game, pack):
    game.deck.add(2)
    for player in game.players:
        player.hand.add(1)
        player.hand.add(1)
def points_of(game, who):
    return game.players[who].points
"""
)


def saying(body):
    lines = textwrap.indent(textwrap.dedent(body).strip(), "    ")
    return f"{RULES}def make_move(game, pack, move):\n{lines}\n    game.next_seat()\n"


def events(path, moves=1):
    """The events of a game's first moves, each of which is the first that is legal."""
    scenario = table(path, plain=True)
    narrator = scenario.game.rules.narrator(scenario.setup, False)
    narrator.start(game_stream(np.uint64(1), 1))
    for _ in range(moves):
        narrator.apply(narrator.legal_moves()[0])
    return [event for passage in narrator.passages for event in passage.events if event["event"] == "move"]


@pytest.mark.parametrize(
    ("body", "said"),
    [
        (
            "game.say('{game.seat} makes {move} with {game.trump} as trumps')",
            "Seat 1 makes step with dark blue as trumps.",
        ),
        ("top = game.deck.draw()\ngame.say(f'{top} costs {pack.cards[top].cost}!')", "Cat costs 3!"),
        ("for x in range(1, 2):\n    game.say('{x} has {points_of(game, x)}')", "Seat 2 has 0."),
        (
            "best = max(range(pack.players), key=lambda x: x)\ngame.say('{best} of {pack.players}')",
            "Seat 2 of 2.",
        ),
        (
            "game.say('{(game.seat + 1) % pack.players}, {1 - game.seat}, {game.seat + 1}')",
            "Seat 2, seat 2, 1.",
        ),
        ("game.players[game.leader].points += 1\ngame.say('{game.leader} leads')", "Seat 2 leads."),
        (
            "for i, p in enumerate(game.players):\n    n = len(p.hand)\ngame.say('{i}, {p}, {n}, {p.hand}')",
            "Seat 2, seat 2, 2, Bee ×2.",
        ),
        (
            "costly = [c for c in game.players[0].hand if c]\ngame.say('{costly}; {min(costly)}')",
            "Bee ×2; Bee.",
        ),
        (
            "k = 1\ngame.say('{k} {k:Seat} {k:Card} {k:Suit} {game.seat:int} {k / 3:.2f} {{k}}')",
            "1 seat 2 Bee dark blue 0 0.33 {k}.",
        ),
        ("card, winner = 0, NONE\ngame.say('{card} for {winner}, {pack.cards[2]}')", "Ant for nobody, Cat."),
        ("points, top = max([(1, game.seat)])\ngame.say('{points} point')", "1 point."),
        ("x = game.plan if game.seat == 0 else Suit.DARK_BLUE\ngame.say('{x}')", "Red."),
        ("game.say('{1 // game.seat}')", "ZeroDivisionError"),
    ],
)
def test_seats_cards_and_members_come_out_by_name(game_file, body, said):
    ((text,),) = (event["said"] for event in events(game_file(saying(body))))
    assert text == said or (said.endswith("Error") and said in text)


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("game.say('{seat} wins')  # here", "Write {game.seat}"),
        ("game.say('{game.deck.draw()}')  # here", "may change the game"),
        ("game.say('{game.roll()}')  # here", "may change the game"),
        ("game.say('{game.ask(0, [Move.STEP, Move.JUMP])}')  # here", "may change the game"),
        ("game.say('{game.show(game.players[0].hand)}')  # here", "may change the game"),
        ("game.say('{game.players[0].hand.rule_out(0)}')  # here", "may change the game"),
        ("game.say('{game.seat')  # here", "each pair of braces"),
        ("game.say('one', 2)  # here", "give say one text"),
        ("game.say('{game.seat:Sate}')  # here", "after the colon"),
        ("x = game.seat if move else game.deck.draw()\ngame.say('{x}')  # here", "{x:Seat} or {x:Card}"),
    ],
)
def test_a_saying_that_could_mislead_is_refused(game_file, body, words):
    path = game_file(saying(body))
    with pytest.raises(InputError, match=f"line {marked_line(path)}:") as raised:
        table(path, plain=True)
    assert words in str(raised.value)


def test_an_answer_is_named_by_its_detail(game_file):
    rules = """
class Move(NamedTuple):
    suit: Suit
    prize: Card = NONE
def list_moves(game, pack):
    yield Move(Suit.RED)
"""
    body = """
        a, b = game.ask(0, Suit.RED, prize=[1]), game.ask(0, [Suit.DARK_BLUE])
        c, d = game.ask_all(Suit.RED, lambda seat: [2]), game.ask(0, [Move(Suit.RED, 0)])
        e, f = game.left_of(0), max(game.others(1))
        game.say('{a}; {b}; {c[0]}; {d}; {e}; {f}; {pack.cards.bee}')
    """
    said = events(game_file(saying(body) + rules))[0]["said"]
    assert said == ["Bee; dark blue; Cat; red Ant; seat 2; seat 1; Bee."]


def test_a_file_keeps_a_method_and_a_field_of_that_name(game_file):
    rules = """
    class Voice:
        say: int
    class Game(Position):
        points: Players[int]
        voice: Voice
        def say(self, number):
            self.voice.say = number
    def make_move(game, pack, move):
        game.say(3)
    """
    assert events(game_file(rules))[0]["text"] == "Seat 1: step (voice say 0 → 3)."


def test_a_place_is_told_with_the_links_of_both_ends(game_file):
    path = game_file(saying("game.say('{game.deck[0]}')"))
    path.write_text(path.read_text().replace("    cost: int\n", "    links: Links\n    text: str\n"))
    path.with_name("cards.csv").write_text("id,name,links,text\na,Ant,c,\nb,Bee,,\nc,Cat,b,Home\n")
    assert events(path)[0]["new_cards"] == [{"name": "Cat", "text": "links Ant, Bee, “Home”"}]
    scenario = table(path, plain=True)
    cards = scenario.game.rules.narrator(scenario.setup, False).spectator.reference()["tables"]["cards"]
    assert [row[cards[0].index("links")] for row in cards[1:]] == ["Cat", "Cat", "Ant, Bee"]


def test_an_effect_is_told_by_its_text_before_the_changes():
    path = Path(__file__).with_name("effects") / "guilds.py"
    told = [event["text"] for event in events(path, 12) if "said" in event]
    assert told and all(re.fullmatch(r"Seat \d[^(]*, for seat \d: [^(]+\.( \(.*\))?", text) for text in told)
    assert any(text.endswith(")") for text in told)


def test_a_dealt_secret_is_marked(game_file):
    rules = "class Game(Position):\n    points: Players[int]\n    role: Players[Secret[Dealt[Card]]]\n"
    scenario = table(game_file(rules), plain=True, factions="bee,cat")
    narrator = scenario.game.rules.narrator(scenario.setup, False)
    narrator.start(game_stream(np.uint64(1), 1))
    assert narrator.passages[0].events[1]["text"] == "Seat 1 secretly plays as Bee."


def test_what_is_said_leads_and_the_changes_step_back(game_file):
    body = "game.players[game.seat].hand.pop()\nif game.seat == 0:\n    game.say('{game.seat} sheds a card')"
    spoken, silent = events(game_file(saying(body)), 2)
    assert (spoken["text"], spoken["changed"]) == (
        "Seat 1: step. Seat 1 sheds a card.",
        "Seat 1: secret hand loses Bee.",
    )
    assert silent["text"] == "Seat 2: step (secret hand loses Bee)."


def test_questions_and_sealed_answers_are_told_as_such(game_file):
    body = """
        kept = game.deck.draw()
        game.ask(1, [Move.STEP, Move.JUMP])
        game.ask_all([Move.JUMP, Move.STEP])
        game.say('{kept} is lost')
    """
    assert [event["text"] for event in events(game_file(saying(body)), 4)][1:] == [
        "Seat 2 is asked “step or jump?” and answers: step.",
        "Seat 1, in secret: jump.",
        "Seat 2, in secret: jump. All have chosen. Cat is lost.",
    ]


@pytest.mark.slow
def test_a_saying_changes_no_game_and_is_not_worked_out_in_a_study(game_file):
    rules = """
    def play_game(game, pack):
        for n in range(4):
            game.points[n % 2] += game.roll(3) * game.ask(n % 2, [Move.STEP, Move.JUMP])
            {}
    """
    quiet = play(scripted(game_file(rules.format(""))), 50, plain=True)
    path = scripted(game_file(rules.format("game.say('{n // 0} {str(n).upper()}')"), "loud"))
    assert play(path, 50).tobytes() == play(path, 50, plain=True).tobytes() == quiet.tobytes()


@pytest.fixture
def spoken_run(game_file, undrawn, tmp_path):
    path = game_file(
        saying("game.players[game.seat].points += 1\ngame.say('{game.seat} shows {game.deck[0]}')")
    )
    path.write_text(path.read_text().replace("    cost: int\n", "    cost: int\n    text: str\n"))
    path.with_name("cards.csv").write_text(
        "id,name,cost,text\nant,Ant,1,\nbee,Bee,2,\ncat,<i>Cat</i>,3,Purrs\n"
    )
    asked = {"games": 2, "strategy": "random", "plain_python": True, "quiet": True}
    return balance.simulate(game=path, out=tmp_path / "run", **asked).folder


@pytest.mark.slow
def test_the_terminal_gives_each_card_its_text_once(spoken_run):
    text = balance.replay(spoken_run, 1, quiet=True).text
    assert text.count("shows <i>Cat</i>.\n    [<i>Cat</i>: cost 3, “Purrs”]\n") == text.count("Purrs") == 1
    assert "The other cards of this game:\n    [Bee: cost 2]" in text
    assert "Ant" not in text


def test_page_keeps_the_changes_to_open_and_marks_secrets(spoken_run, browser, tmp_path):
    balance.replay(spoken_run, 1, html=tmp_path / "game.html", quiet=True)
    page = browser.new_page()
    page.goto((tmp_path / "game.html").as_uri())
    page.keyboard.press("ArrowRight")
    shown = page.inner_text("#controls")
    assert ("Seat 1 shows <i>Cat</i>." in shown, "“Purrs”" in shown, "→" in shown) == (True, True, False)
    page.click("#changed summary")
    page.keyboard.press("ArrowRight")
    assert "Seat 2: points 0 → 1." in page.inner_text("#controls")
    assert (page.locator("main .secret").count(), page.locator("i").count()) == (3, 0)
    page.close()
