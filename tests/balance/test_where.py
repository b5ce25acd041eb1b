"""`replay --where` finds the games that plain Python finds, or refuses the condition."""

import random

import polars as pl
import pytest

import balance
from balance.base.progress import Progress
from balance.runs.store.folder import RunFolder
from balance.tools import find_games as tool
from balance_reports.evidence import condition
from balance_sim.core.errors import InputError

pytestmark = pytest.mark.usefixtures("undrawn")

# Each seat picks two cards, and its score spells out which: 1 for an ant, 10 for a bee and 100 for a cat.
PICKING = """\
from enum import IntEnum
from typing import NamedTuple
from balance.kit.game import *
PLAYERS = 2
class Card:
    worth: int
class Relic:
    worth: int
class Settings:
    cards: Table[Card]
    relics: Table[Relic]
class Game(Position):
    points: Players[int]
class Move(NamedTuple):
    card: int
def list_moves(game, pack):
    for card in range(3):
        yield Move(card)
def make_move(game, pack, move):
    game.points[game.seat] += pack.cards[move.card].worth
    game.next_seat()
def is_over(game, pack):
    return game.round_number > 2
def score(game, pack, seat):
    return game.points[seat]
@takes(Card)
def picked(game, pack, move):
    return move.card
@figure
def tenths(game, pack, seat):
    return game.points[seat] / 10
"""


def find(run, where):
    return tool.find_games(RunFolder.open(run.folder), None, where, progress=Progress(quiet=True))[1]


def seats_of(run):
    games = {row["game"]: row for row in run.rows().collect().to_dicts()}
    return [row | games[row["game"]] for row in run.rows("seats").collect().to_dicts()]


def check(run, where, holds):
    expected = sorted({row["game"] for row in seats_of(run) if holds(row)})
    found = find(run, where)
    assert (found["matches"], [row["game"] for row in found["games"]]) == (len(expected), expected[:20])
    return len(expected)


@pytest.fixture(scope="module")
def island(tmp_path_factory):
    return balance.simulate(games=200, seed=1, out=tmp_path_factory.mktemp("island"), quiet=True)


@pytest.fixture(scope="module")
def picking(tmp_path_factory):
    folder = tmp_path_factory.mktemp("picking")
    cards = "ant,Army Ant,1\nbee,Queen's Bee,10\ncat,Cat,100\n12,Twelve,1000\n"
    (folder / "cards.csv").write_text(f"id,name,worth\n{cards}")
    (folder / "relics.csv").write_text("id,worth\nurn,1\n")
    (folder / "picking.py").write_text(PICKING)
    game = folder / "picking.py"
    return balance.simulate(game=game, strategy="random", games=250, seed=1, out=folder / "run", quiet=True)


@pytest.mark.parametrize(
    ("where", "holds"),
    [
        ("4 < rounds < 6", lambda row: row["rounds"] == 5),
        ("6 >= rounds > 5", lambda row: row["rounds"] == 6),
        ("ROUNDS not between 4 and 5 AND game <> 3", lambda r: r["rounds"] not in (4, 5) and r["game"] != 3),
        ("rounds IN (3, 2 * 3)", lambda row: row["rounds"] in (3, 6)),
        ("rounds / 2 = 2.5", lambda row: row["rounds"] == 5),
        ("game % 7 == 0 OR -game > -3", lambda row: row["game"] % 7 == 0 or row["game"] < 3),
        ("1 / (rounds - 5) > 0", lambda row: row["rounds"] > 5),
        ("abs(margin - 10) <= 2", lambda row: 8 <= row["margin"] <= 12),
        ("seat = 3 AND winner", lambda row: row["seat"] == 3 and row["win_share"] > 0),
        ("seat = 1 AND winner = 0", lambda row: row["seat"] == 1 and row["win_share"] == 0),
        ("seat = 1 AND winner IS NOT TRUE", lambda row: row["seat"] == 1 and row["win_share"] == 0),
        ("NOT sudden_end AND rounds = 4", lambda row: not row["sudden_end"] and row["rounds"] == 4),
        ("winner AND 'pr_guy' IN bought", lambda row: row["win_share"] and "pr_guy" in row["bought"]),
        ("'PR Guy' IN bought", lambda row: "pr_guy" in row["bought"]),
        ('"pr guy" in bought', lambda row: "pr_guy" in row["bought"]),
        ("array_contains(bought, 'PR Guy')", lambda row: "pr_guy" in row["bought"]),
        (
            "seat = 1 AND 'PR Guy' NOT IN bought",
            lambda row: row["seat"] == 1 and "pr_guy" not in row["bought"],
        ),
        ("array_length(bought) > 11", lambda row: len(row["bought"]) > 11),
        ("'Paid dice' IN twists", lambda row: "paid_dice" in row["twists"]),
        (
            "ending IN ('Objectives') AND game < 9",
            lambda row: row["ending"] == "objectives" and row["game"] < 9,
        ),
    ],
)
def test_a_condition_finds_what_python_finds(island, where, holds):
    assert 0 < check(island, where, holds) < 200


def test_a_name_that_never_came_up_finds_no_game(island):
    assert check(island, "ending = 'round_limit'", lambda row: row["ending"] == "round_limit") == 0


@pytest.mark.parametrize(
    ("where", "cause"),
    [
        ("rounds = 4 | rounds = 6", "Write OR"),
        ("rounds > 4 & winner", "Write AND"),
        ("rounds = (SELECT max(rounds) FROM self)", "from 'max(rounds)' on"),
        ("rounds > 4 LIMIT 3", "from 'LIMIT' on"),
        ("rounds > 4; SELECT 1", "from ';' on"),
        ("rounds > 9 -- 5", "from '--' on"),
        ("rounds > 4 /* long */", "from '*' on"),
        ("rounds // 2 = 2", "from '/' on"),
        ("rounds > 1,000", "from ',000' on"),
        ("rounds", "neither true nor false"),
        ("rounds = 4 OR 5", "'5' is a number"),
        ("NOT rounds", "'rounds' is a number"),
        ("(4 < rounds) < 6", "true or false, where it must be a number"),
        ("4 < rounds > 6", "one way"),
        ("winner = 2", "'2' is a number"),
        ("score = max(score)", "one game and one seat at a time"),
        ("rounds = 'five'", "'five' is a name"),
        ("rounds = NULL", "no column 'NULL'"),
        ('"round" > 4', "'round' is a name"),
        ("round > 4", "Did you mean 'rounds'?"),
        ("pr_guy IN bought", "'quotes'"),
        ("'pr_gy' IN bought", "Did you mean 'pr_guy'?"),
        ("'paid_dice' IN bought", "no 'paid_dice' in bought"),
        ("'paid_die' NOT IN twists", "Did you mean 'paid_dice'?"),
        ("'rides_lng' IN objectives", "Did you mean 'rides_long'?"),
        ("ending != 'objective'", "Did you mean 'objectives'?"),
        ("ending IN ('objectives', 'limit')", "no 'limit' in ending"),
        ("ending < 'z'", "must be a number"),
        ("bought = 'pr_guy'", "Write 'NAME' IN bought"),
        ("'objectives' IN ending", "must be a list"),
        ("'pr_guy IN bought", "never closed"),
        ("", "ends too soon"),
        ("rounds < 1e999", "too large"),
        pytest.param("NOT " * 600 + "winner", "longer than", id="long"),
    ],
)
def test_a_condition_that_is_not_understood_is_refused_with_the_cause(island, where, cause):
    with pytest.raises(InputError) as refusal:
        find(island, where)
    assert cause in str(refusal.value)


def test_random_conditions_mean_what_they_mean_in_python():
    rng = random.Random(1)
    rows = [{"a": a, "b": b} for a in range(-3, 4) for b in range(-3, 4)]
    frame = pl.DataFrame(rows)

    def number(depth):
        if not depth:
            return rng.choice(["a", "b", "- a", "2", "0.5"])
        left, right = number(depth - 1), number(rng.randrange(depth))
        return rng.choice(
            [f"{left} + {right}", f"{left} - {right}", f"({left}) * {right}", f"{left} / 4", f"{left} % 3"]
        )

    def test(depth):
        if not depth:
            a, b, c = (number(rng.randrange(3)) for _ in range(3))
            return rng.choice([f"{a} < {b} <= {c}", f"{a} >= {b}", f"{a} == {b}", f"{a} not in ({b}, {c})"])
        left, right = test(depth - 1), test(rng.randrange(depth))
        return rng.choice(
            [f"{left} and {right}", f"{left} or {right}", f"not {left}", f"({left}) and {right}"]
        )

    for text in (test(rng.randrange(4)) for _ in range(150)):
        found = frame.filter(condition.parse_condition(text, frame.schema, None).holds).to_dicts()
        assert found == [row for row in rows if eval(text, {}, row)], text


@pytest.mark.parametrize(
    ("where", "holds"),
    [
        ("'Army Ant' IN bought AND seat = 2", lambda row: row["score"] % 10 and row["seat"] == 2),
        ("winner AND 'Queen''s Bee' IN bought", lambda row: row["score"] % 100 >= 10 and row["win_share"]),
        ("'cat' NOT IN bought AND game > 100", lambda row: row["score"] < 100 and row["game"] > 100),
        (
            "game < 50 OR 'ant' IN bought AND 'cat' IN bought",
            lambda row: row["game"] < 50 or row["score"] == 101,
        ),
        ("tenths = 10.1", lambda row: row["score"] == 101),
        ("tenths > 1.1 AND tenths < 10.1", lambda row: row["score"] == 20),
    ],
)
def test_a_users_game_is_searched_by_what_its_seats_took(picking, where, holds):
    assert 0 < check(picking, where, holds) < 250


def test_the_first_match_says_which_seat_took_which_card(picking):
    row = next(row for row in seats_of(picking) if row["score"] == 110 and row["seat"] == 2)
    found = find(picking, "seat = 2 AND 'Cat' IN bought AND 'ant' NOT IN bought AND score = 110")
    assert found["first"] == {"game": row["game"], "seat": 2, "cards": ["cat"]}
    assert find(picking, "game > 6")["first"] == {"game": 7, "seat": None, "cards": []}
    assert find(picking, "12 IN bought") == {"matches": 0, "games": [], "first": None}


def test_a_card_that_no_function_takes_is_refused(picking):
    with pytest.raises(InputError, match="no @takes"):
        find(picking, "'urn' IN bought")


def test_trust_lets_a_search_play_a_sent_game_again(picking, monkeypatch):
    asked = []
    monkeypatch.setattr(tool, "allow_code", lambda folder, trust: asked.append(trust))
    for trust in (True, False):
        balance.replay(picking.folder, where="game < 9 AND 'cat' IN bought", trust=trust, quiet=True)
        assert set(asked) == {trust}
        asked.clear()


def test_a_users_code_is_needed_only_for_what_was_taken(picking, monkeypatch):
    def refuse(*_, **__):
        raise InputError("No consent.")

    monkeypatch.setattr(tool, "allow_code", refuse)
    monkeypatch.setattr(RunFolder, "scenario_of", refuse)
    monkeypatch.setattr(RunFolder, "game", property(refuse))
    assert find(picking, "winner AND game <= 5")["matches"] == 5
    with pytest.raises(InputError, match="Did you mean 'Army Ant'"):
        find(picking, "'Armey Ant' IN bought")
    with pytest.raises(InputError, match="No consent"):
        find(picking, "'Army Ant' IN bought")
