"""`balance.start`: a game that is stepped is the game that the batch loop plays, and keeps its secrets."""

import copy
import json
import os
from dataclasses import replace
from pathlib import Path
from random import Random
from unittest.mock import patch

import numpy as np
import pytest

import balance
from balance.runs.engine.games import Engine
from balance.runs.replays import PlayedGame
from balance.scenarios import registry
from balance.tools.game_check import require_no_leak
from balance_sim.core.chance import game_stream
from balance_sim.core.stepping import Stepper
from tests.kit.games import HARBOUR, PIG, SMALLEST
from tests.playing import python, scenario
from tests.studies import EXAMPLES
from tests.third_game.plunder import ENTRY

pytestmark = pytest.mark.slow

ISLAND = {"game": "dinosaur-island", "objectives": "short"}
RHINO = {"game": "rhino-hero"}
FOODIE, BULLY = EXAMPLES / "dinosaur-island/foodie.py", EXAMPLES / "rhino-hero/bully.py"


@pytest.fixture(autouse=True)
def plunder():
    with patch.dict(registry.registered_games()):
        registry.register(ENTRY)
        yield


@pytest.fixture
def hasty(tmp_path):
    """`search` with few rollouts."""
    (tmp_path / "hasty.toml").write_text('base = "search"\nrollouts = 4\n')
    return tmp_path / "hasty.toml"


def finished(state):
    while not state.is_over:
        state.apply(state.ask())
    return state


def in_the_batch_loop(state):
    seated = replace(state._scenario, seats=tuple(map(state._with_network, state._scenario.seats)))
    return PlayedGame.of(seated, Engine(seated), state.seed, state.number)


def codes(state):
    return [move.code for move in state.history]


def assert_as_in_the_batch_loop(**setup):
    state = finished(balance.start(seed=5, number=3, **setup))
    played = in_the_batch_loop(state)
    assert codes(state) == played.moves
    assert list(state.strategies) == played.strategies
    assert list(state.scores.values()) == played.result["scores"][: state.players].tolist()
    assert state.winners == (np.flatnonzero(played.result["seats"]["win_share"]) + 1).tolist()


@pytest.mark.parametrize(
    "setup",
    [
        ISLAND | {"players": 4, "strategy": "random,greedy,novice,balanced"},
        ISLAND | {"strategy": ["learned", "expert", FOODIE]},
        ISLAND | {"strategy": "mixed"},
        {"players": 1},
        RHINO | {"players": 5, "strategy": ["random", "greedy", "novice", "balanced", BULLY]},
        RHINO | {"strategy": "search,learned,expert"},
        RHINO | {"strategy": "mixed"},
        RHINO | {"strategy": BULLY, "plain_python": True},
        {"game": HARBOUR, "players": 4, "strategy": "random,novice,balanced,search"},
        {"game": PIG, "players": 2, "strategy": "mixed"},
        {"game": PIG, "players": 2, "strategy": "random,hold_at_20", "plain_python": True},
        {"game": "plunder", "strategy": "random,novice", "picks": 9},
        {"game": "plunder", "strategy": "mixed", "picks": 9},
    ],
    ids=lambda setup: "-".join(Path(str(value)).stem for value in setup.values())[:50],
)
def test_stepping_with_the_seats_strategies_plays_the_batch_loops_game(setup):
    assert_as_in_the_batch_loop(**setup)


def test_a_search_that_keeps_notes_plays_the_batch_loops_game(hasty):
    assert_as_in_the_batch_loop(**ISLAND, players=2, strategy=[hasty, "balanced"])


def test_uncompiled_it_plays_the_same_games():
    setups = [RHINO | {"strategy": "random,novice,learned"}, {"game": str(HARBOUR), "strategy": "random"}]
    setups.append({"players": 2, "strategy": "random,balanced", "set": "round_limit=1"})
    code = (
        f"import balance\nfor setup in {setups}:\n state = balance.start(seed=1, **setup)\n"
        " while not state.is_over: state.apply(state.ask())\n print([move.code for move in state.history])"
    )
    printed = python("-c", code, env=os.environ | {"NUMBA_DISABLE_JIT": "1"}).splitlines()
    assert printed == [str(in_the_batch_loop(balance.start(seed=1, **setup)).moves) for setup in setups]


@pytest.mark.parametrize("setup", [ISLAND, RHINO | {"players": 2}, {"game": HARBOUR}], ids=str)
def test_a_strategy_that_has_not_followed_the_game_answers_as_one_that_has(setup):
    """`novice` keeps notes and draws random numbers, so its answer depends on its earlier decisions."""
    moves = in_the_batch_loop(balance.start(seed=2, strategy="novice", **setup)).moves
    state, rng = balance.start(seed=2, strategy="random", moves=moves, **setup), Random(1)
    earlier = []
    while state.history and len(earlier) < 150:
        earlier.append((state.undo(), state.copy()))
    for made, position in rng.sample(earlier, min(40, len(earlier))):
        assert position.ask("novice") == position.ask("novice") == made


def test_advice_and_moves_tried_on_a_copy_leave_the_game_as_it_would_have_gone():
    state = balance.start(seed=1, strategy="novice", **ISLAND)
    for _ in range(60):
        for trial in (state.copy(), copy.deepcopy(state)):
            trial.apply(trial.legal_moves()[-1])
            trial.ask("greedy"), trial.ask()
        state.apply(state.ask())
    assert codes(state) == in_the_batch_loop(state).moves[:60]


def test_a_game_comes_back_from_its_moves_their_texts_or_their_codes():
    state = finished(balance.start(seed=1, **RHINO))
    for moves in (state.history, map(str, state.history), json.loads(json.dumps(codes(state)))):
        again = balance.start(seed=1, moves=moves, **RHINO)
        assert (again.history, again.winners, again.seat) == (state.history, state.winners, None)
    assert state.legal_moves() == []


def position_of(stepper):
    """Gives a hash, since pytest takes hours to explain two long strings of bytes.

    After a user's position comes what the seats remember, which a narrator does not keep.
    """
    return hash(bytes(stepper.state.game)[: getattr(stepper.pack, "position_bytes", None)])


@pytest.mark.parametrize("setup", [ISLAND, RHINO, {"game": HARBOUR}, {"game": "plunder"}], ids=str)
def test_a_narrator_stands_where_the_compiled_game_does_and_words_its_moves_alike(setup):
    state = balance.start(seed=4, **setup)
    scenario = state._scenario
    narrator = scenario.game.rules.narrator(scenario.setup, False)
    for code in narrator.replay(game_stream(np.uint64(4), 1), in_the_batch_loop(state).moves):
        assert position_of(narrator) == position_of(state._game)
        state.apply(next(move for move in state.legal_moves() if move.code == code))
    told = "\n".join(event["text"] for passage in narrator.passages for event in passage.events)
    assert all(move.text in told for move in state.history)


def with_hidden_cards_redrawn(state, stream):
    other = state.copy()
    other._game = state._game.copy()
    other._game.determinize_from(state._game, np.uint64(stream))
    return other


@pytest.mark.parametrize("setup", [RHINO, {"game": HARBOUR}], ids=str)
def test_games_that_differ_only_in_what_a_seat_cannot_see_look_the_same_to_it(setup):
    state, seen_by_rivals = balance.start(seed=1, players=3, strategy="random", **setup), 0
    while not state.is_over:
        other, rival = with_hidden_cards_redrawn(state, len(state.history)), state.seat % 3 + 1
        assert (
            other.view(state.seat) == state.view(state.seat) == json.loads(json.dumps(state.view(state.seat)))
        )
        seen_by_rivals += other.view(rival) != state.view(rival)
        state.apply(state.ask())
    assert seen_by_rivals


def test_a_seat_that_waits_sees_its_own_hand_and_not_that_of_the_seat_to_move():
    state = balance.start(seed=1, **RHINO)
    other = state.copy()
    other._game = state._game.copy()
    for roofs in (other._game.state.hands[0].roofs, other._game.state.game.hand.roofs):
        roofs[:] = roofs[::-1]
    assert [other.view(seat) == state.view(seat) for seat in (1, 2, 3)] == [False, True, True]


def test_work_is_seen_by_its_own_seat_alone_until_the_last_seat_begins():
    state = balance.start(seed=1, **ISLAND)
    while state.view(1)["phase"] != "workers":
        state.apply(state.ask())
    first, second, last = state.view(1)["turn_order"]
    idle, busy = state.copy(), state.copy()
    idle.apply(idle.legal_moves()[-1])
    while busy.seat == first:
        assert [busy.view(seat) for seat in (second, last)] == [state.view(seat) for seat in (second, last)]
        busy.apply(busy.ask())
    assert (idle.seat, busy.seat) == (second, second)
    assert [idle.view(seat) == busy.view(seat) for seat in (first, second, last)] == [False, True, True]


def test_game_check_refuses_a_determinization_that_changes_the_seats_own_hand(monkeypatch):
    table = scenario(**RHINO)
    positions, games = require_no_leak(table, 0.1)
    assert 300 <= positions == len(Engine(table).moves(1, 1, games))
    monkeypatch.setattr(Stepper, "determinize_from", lambda game, _, stream: game.start(stream))
    with pytest.raises(balance.InputError, match=r"at move \d+ .* depend on cards that the seat cannot see"):
        require_no_leak(table)


def test_an_illegal_move_is_refused_and_changes_nothing():
    state = balance.start(seed=1, **ISLAND)
    stale = state.ask()
    state.apply(stale)
    before = bytes(state._game.state), state.history, state.ask()
    for move, problem in [
        (stale, r"by seat 1 is not legal as move 2\. Seat 2 has 'claims"),
        (balance.Move(2, "wins", state.ask().code), "'wins' by seat 2 is not legal"),
        ("buys the moon", "'buys the moon' is not legal"),
        (0, r"Give one of legal_moves\(\), or its text, and not 0"),
    ]:
        with pytest.raises(balance.InputError, match=problem):
            state.apply(move)
    assert (bytes(state._game.state), state.history, state.ask()) == before


@pytest.mark.parametrize(
    ("mistake", "problem"),
    [
        (lambda state: state.view(0), "from 1 to 3, not 0"),
        (lambda state: state.winners, "not over"),
        (lambda state: state.undo(), "No move has been made"),
        (lambda state: state.ask("serch"), "Unknown strategy 'serch'.*search"),
        (lambda state: state.ask(3), "name or its file"),
        (lambda state: finished(state).ask(), "is over"),
        (lambda state: finished(state).apply("lays plain/1"), "is over"),
        (lambda _: balance.start(**RHINO, games=5), "Unknown option of start 'games'"),
        (lambda _: balance.start(**RHINO, number=0), "number needs a whole number from 1"),
        (lambda _: balance.start(**RHINO, moves=[99]), "99 is not legal as move 1"),
    ],
)
def test_a_mistake_is_named(mistake, problem):
    with pytest.raises(balance.InputError, match=problem):
        mistake(balance.start(seed=1, **RHINO))


@pytest.mark.parametrize("plain", [False, True])
def test_a_strategy_that_fails_is_named_with_its_line_and_the_game_goes_on(tmp_path, plain):
    (tmp_path / "mine.py").write_text("def choose(game, pack, moves):\n    return moves[99]\n")
    state = balance.start(seed=1, plain_python=plain, **RHINO)
    with pytest.raises(balance.InputError, match=r"'mine' in seat 1 .* at move 1: .*mine\.py, line 2"):
        state.ask(tmp_path / "mine.py")
    assert codes(finished(state)) == in_the_batch_loop(state).moves


def test_rules_that_fail_are_named_with_their_line_and_the_game_stays_as_it_was(tmp_path):
    fault = "def make_move(game, pack, move):\n    game.points[0] += 1\n    game.points[0] //= 1 - move\n"
    (tmp_path / "mine.py").write_text(SMALLEST + fault)
    (tmp_path / "cards.csv").write_text("name,cost\nAnt,1\n")
    state, line = balance.start(tmp_path / "mine.py", seed=1), len((SMALLEST + fault).splitlines())
    before = state.view(1)
    with pytest.raises(balance.InputError, match=rf"line {line}.*at move 1 \(seat 1: jump\)"):
        state.apply("jump")
    with pytest.raises(balance.InputError, match=rf"line {line}.*thought ahead"):
        state.ask("search")
    assert state.view(1) == before
    state.apply("step")
    assert state.view(1)["seats"] == [{"points": 1}, {"points": 0}]
