"""The page of a user's game lets a reader check its rules."""

import html
import re

import pytest

import balance
from tests.kit.games import CONNECT_FOUR, HARBOUR, table
from tests.kit.training import player_of, trained, untrained
from tests.watching import boards, watch, win_shares

pytestmark = pytest.mark.slow

PLAIN = {"games": 3, "seed": 1, "plain_python": True, "quiet": True}
FLOOD = """
class Place(IntEnum):
    QUAY = 0
    MILL = 1
class Game(Position):
    wet: Array[int, 2]
    sold: Array[int, 3]
    spare: Array[int, 2]
class Move(NamedTuple):
    place: Place
    card: Card
def list_moves(game, pack):
    yield Move(Place.MILL, 1)
def make_move(game, pack, move):
    game.wet[move.place] += 1
    game.sold[move.card] += 2
    game.spare[1] += 3
    game.next_seat()
def is_over(game, pack):
    return game.round_number > 1
def score(game, pack, seat):
    return 4
def tie_break(game, pack, seat):
    return 7 + seat
"""
# One roll in the third round decides the game. Every other move is idle.
ONE_ROLL = """
def make_move(game, pack, move):
    if game.round_number == 3 and game.seat == 0:
        game.points[game.roll(2) - 1] += 10
    game.next_seat()
def is_over(game, pack):
    return game.round_number > 6
"""
ONE_CHOICE = """
def list_moves(game, pack):
    yield Move.JUMP
    yield Move.JUMP
    yield Move.STEP
def make_move(game, pack, move):
    game.points[0] = 2 if move == Move.JUMP else -1
def is_over(game, pack):
    return game.points[0] != 0
def score(game, pack, seat):
    return -game.points[0] if seat else game.points[0]
"""


def cards_of(panel):
    return {card["name"]: card["text"] for card in panel["cards"]}


def panel(board, seat, name):
    return next(
        board[slot] for slot in board if slot.startswith(f"field {seat} ") and board[slot]["name"] == name
    )


def test_a_build_shows_the_card_with_its_values_and_the_score():
    ((game, watched),) = watch(table(HARBOUR, "balanced", plain=True), 1)
    rows, builds = {row.label: row for row in game.scenario.pack.tables["cards"]}, 0
    for step, _, board in boards(watched):
        if found := re.match(r"Seat (\d): build (\w+)", step.text):
            builds += 1
            (named,) = board["named"]
            assert (named["name"], named["text"].split(", ")[0]) == (found[2], f"cost {rows[found[2]].cost}")
            assert cards_of(panel(board, found[1], "built"))[found[2]] == named["text"]
    assert builds
    assert [float(board[f"score {seat}"]) for seat in (1, 2, 3)] == game.result["scores"][:3].tolist()


def test_an_index_is_told_by_what_it_stands_for_and_a_tie_by_what_broke_it(game_file):
    ((_, watched),) = watch(table(game_file(FLOOD), plain=True), 1)
    assert watched.steps[1].text == "Seat 1: mill Bee (mill wet 0 → 1; Bee sold 0 → 2; spare[1] 0 → 3)."
    strip = panel(watched.steps[1].board, 0, "wet")["strip"]
    assert [(cell["label"], cell["text"]) for cell in strip] == [("quay", "0"), ("mill", "1")]
    assert [(placing.seat, placing.tie_break) for placing in watched.placings] == [(2, "8"), (1, "7")]
    assert watched.steps[-1].text.endswith("the game's tie-break decides: seat 2 has 8, seat 1 has 7.")


def test_a_grid_is_drawn_as_one():
    ((_, watched),) = watch(table(CONNECT_FOUR, plain=True), 1)
    column = re.match(r"Seat 1: column (\d)", watched.steps[1].text)[1]
    rows = panel(watched.steps[1].board, 0, "board")["rows"]
    owned = [
        (label, cell["label"], cell["seat"]) for label, row in rows.items() for cell in row if cell["seat"]
    ]
    assert (len(rows), owned) == (7, [(column, "0", 1)])


def test_the_turning_point_is_the_roll_and_not_the_idle_moves_after_it(game_file):
    scenario = table(game_file(ONE_ROLL))
    games = watch(scenario.seated([trained(scenario, 120_000)]), 8)
    assert {win_shares(game)[0] for game, _ in games} == {0, 1}
    for game, watched in games:
        (point,) = watched.turning_points
        assert "rolls" in watched.steps[point.step].text
        assert watched.steps[point.step - 1].chances == pytest.approx([0.5, 0.5], abs=0.2)
        assert watched.steps[point.step].chances == pytest.approx(win_shares(game), abs=0.15)


def options_of(watched):
    return [
        [(option.text, option.worth) for option in step.options] for step in watched.steps if step.options
    ]


@pytest.mark.parametrize(
    ("rules", "traits", "loss"),
    [
        ("", {}, "100 wins in 100 fewer"),
        ("PLAYERS = 1", {"win_weight": 0, "lead_unit": 7}, "3.0 VP worse"),
        ("", {"win_weight": 0, "lead_unit": 7}, "3.0 VP worse"),
    ],
    ids=["for the win", "for a score", "for stakes"],
)
def test_a_last_move_is_told_with_exactly_what_it_loses(game_file, rules, traits, loss):
    scenario = table(game_file(ONE_CHOICE + rules))
    ((_, watched),) = watch(scenario.seated([player_of(scenario, untrained(scenario, **traits))]), 1)
    assert options_of(watched) == [[("jump", "best"), ("step", loss)]]
    assert bool(watched.steps[0].chances) == (not traits)


def test_a_game_is_reviewed_by_the_network_that_played_it():
    scenario = table(HARBOUR, changes=["rounds=2"])
    networks = [untrained(scenario, score_scale=scale) for scale in (1, 8)]

    def reviews(*networks):
        games = watch(scenario.seated([player_of(scenario, *networks)]), 2)
        return [(options_of(watched), watched.steps[0].chances) for _, watched in games]

    even, odd = map(reviews, networks)
    assert reviews(*networks) == [odd[0], even[1]] != [even[0], odd[1]]


@pytest.fixture
def harbour(undrawn, tmp_path):
    changes = ["wage=3", "cards.cottage.name=<i>Hut</i>"]
    return balance.simulate(game=HARBOUR, set=changes, out=tmp_path / "run", **PLAIN).folder


def test_where_opens_at_the_move_that_took_the_card(harbour, tmp_path):
    page = tmp_path / "found.html"
    balance.replay(harbour, where="seat = 2 AND 'Warehouse' IN bought", html=page, quiet=True)
    markup = page.read_text("utf-8")
    step = re.search(r'"opensAt": (\d+)', markup)[1]
    text = html.unescape(re.search(rf'<div id="step-{step}".*?<p>(.*?)</p>', markup)[1])
    assert re.match("Seat 2: (build|buy) Warehouse", text)


def test_page_has_the_settings_and_the_cards_as_they_were_played(harbour, browser, tmp_path):
    balance.replay(harbour, 1, html=tmp_path / "game.html", quiet=True)
    page = browser.new_page(viewport={"width": 390, "height": 800})
    page.goto((tmp_path / "game.html").as_uri())
    rows = [row.split() for row in page.locator("#reference tr").all_inner_texts()]
    assert ["wage", "3", *["coins", "for", "a", "turn", "of", "work"]] in rows
    assert ["<i>Hut</i>", "10", "2", "0", "2"] in rows
    while "Warehouse (" not in page.inner_text("#now"):
        assert not page.is_visible("#standings")
        page.keyboard.press("ArrowRight")
    assert "Warehouse: cost 5, income 2" in page.inner_text("#controls")
    assert page.locator("i").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.close()
