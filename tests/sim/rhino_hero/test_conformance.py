import json
import os

import numpy as np
import pytest

from balance.runs.engine.games import Engine
from balance_sim.core.chance import game_stream
from balance_sim.core.moves import Moves
from balance_sim.core.records import copy_record, new_record
from balance_sim.rhino_hero.pack.packing import pack_record
from balance_sim.rhino_hero.rules import game as verbs
from balance_sim.rhino_hero.rules.state import KINDS, Chance, Ending, State
from tests.playing import python, scenario
from tests.sim.rhino_hero import random_games

pytestmark = pytest.mark.slow


def positions(table, number):
    """Every position of a compiled game, stepped through again in Python, with the move then made."""
    pack, state, chance = pack_record(table.setup), new_record(State), new_record(Chance)
    verbs.new_game(state, pack, chance, game_stream(np.uint64(1), number))
    for move in Engine(table).moves(1, number):
        yield state, pack, chance, move
        verbs.apply(state, pack, chance, move)
    yield state, pack, chance, None


@pytest.mark.parametrize("name", random_games.TABLES)
def test_random_games_conserve_roofs_and_walls_and_have_a_move_until_the_end(name):
    table, moves = scenario(strategy="random", **random_games.TABLES[name]), new_record(Moves)
    for state, pack, chance, move in positions(table, 1):
        game, held = state.game, state.hands["roofs"]
        pile = np.bincount(pack.roofs[chance.order[: game.pile]], minlength=KINDS)
        assert (held.sum(axis=0) + game.laid + pile == pack.copies).all()
        assert (held >= 0).all()
        assert (held.sum(axis=1) == game.hand_sizes).all()
        assert verbs.is_over(game) == (move is None)
        if move is not None:
            verbs.legal_moves(game, pack, moves)
            assert move in moves.codes[: moves.count]
            assert pack.walls - game.walls_left == 2 * game.round_number - game.one_wall_storeys <= pack.walls

    played = Engine(table).play(1, 1, 500)
    seats, fell = played["seats"][:, : table.players], played["ending"] == Ending.COLLAPSE
    assert np.allclose(seats["win_share"].sum(axis=1), 1)
    assert (seats["toppled"].sum(axis=1) == fell).all()
    assert not seats["win_share"][seats["toppled"]].any()
    assert ((seats["roofs_left"] == 0).sum(axis=1) == (played["ending"] == Ending.LAST_ROOF))[~fell].all()
    assert ((played["turns"]["built_on"] % 2 + 1) * (played["turns"]["roofs"] > 0)).sum(
        axis=1
    ).max() <= pack.walls


@pytest.mark.parametrize(("switch", "games"), [("NUMBA_BOUNDSCHECK", 300), ("NUMBA_DISABLE_JIT", 1)])
def test_games_go_the_same_way_with_bounds_checks_and_uncompiled(switch, games, pytestconfig):
    environment = os.environ | {"NUMBA_DISABLE_JIT": "0", switch: "1"}
    printed = python("-m", random_games.__name__, games, cwd=pytestconfig.rootpath, env=environment)
    assert json.loads(printed) == random_games.digests(games)


def reordered(state, pack, chance, random):
    """The same position to the seat to move, with the other hands and the pile dealt again."""
    other, rng, game = new_record(State), new_record(Chance), state.game
    copy_record(other, state)
    copy_record(rng, chance)
    rivals = [seat for seat in range(pack.players) if seat != game.seat]
    unseen = [
        *np.repeat(range(KINDS), state.hands["roofs"][rivals].sum(axis=0)),
        *pack.roofs[chance.order[: game.pile]],
    ]
    *hands, pile = np.split(random.permutation(unseen), np.cumsum(game.hand_sizes[rivals]))
    for seat, hand in zip(rivals, hands, strict=True):
        other.hands[seat].roofs = np.bincount(hand, minlength=KINDS)
    rng.order[: game.pile] = np.searchsorted(pack.roofs[: pack.roof_count], pile)
    rng.endurance = random.exponential()
    verbs.play_on(other, pack, rng)
    return other


@pytest.mark.parametrize("strategy", ["random", "greedy", "balanced"])
def test_reordering_unseen_roofs_never_changes_a_move(strategy):
    table, random = scenario(4, strategy, ["towers_fall=false"], "rhino-hero"), np.random.default_rng(1)
    roster, moves, changed = table.game.roster, new_record(Moves), 0

    def choice(state, pack):
        verbs.legal_moves(state.game, pack, moves)
        agent = roster.agents(table.seats)[0]
        return moves.codes[roster.kernels[strategy](state.game, pack, moves, agent, None)]

    for state, pack, chance, move in (each for number in (1, 2, 3) for each in positions(table, number)):
        if move is not None:
            other = reordered(state, pack, chance, random)
            changed += (other.hands["roofs"] != state.hands["roofs"]).any()
            assert choice(other, pack) == choice(state, pack)
    assert changed > 30
