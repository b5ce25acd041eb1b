"""Dinosaur Island's inputs are worked out by differences, which must give what working them all out does."""

from pathlib import Path

import numpy as np
import pytest

from balance.runs.engine.games import Engine
from balance.scenarios.options import ScenarioOptions
from balance_sim.core.chance import game_stream
from balance_sim.core.moves import Moves, kind_of
from balance_sim.core.records import copy_record, new_record
from balance_sim.dinosaur_island.rules.game import apply, legal_moves, new_game
from balance_sim.dinosaur_island.rules.state import Chance, State
from balance_strategies.dinosaur_island.learned import observer
from balance_strategies.dinosaur_island.learned.inputs import Inputs
from balance_strategies.dinosaur_island.learned.scratch import Scratch

pytestmark = pytest.mark.slow

EXPANSION = Path(__file__).parents[2] / "examples/dinosaur-island/night-safari"
OWN_GROUPS = ("showing", "holdings", "slots", "open_slots", "store", "breeding", "plan", "park")
CRAMPED = (
    "specialist_limit=1",
    "empty_lab_spaces=0",
    "start_money=40",
    "start_advanced_dna=1",
    "round_limit=2",
)


def positions(players, pack):
    """The choices of a game of `balanced`, with the move that it made."""
    scenario = ScenarioOptions(players=players, pack=pack, set=CRAMPED).scenario()
    record = scenario.game.rules.pack_record(scenario.setup)
    state = new_record(State)
    chance = new_record(Chance)
    moves = new_record(Moves)
    new_game(state, record, chance, game_stream(np.uint64(players), 1))
    for move in Engine(scenario).moves(players, 1):
        legal_moves(state.game, record, moves)
        yield state.game, record, moves.codes[: moves.count].tolist()
        apply(state, record, chance, move)


@pytest.mark.parametrize(("players", "pack"), [(1, None), (2, EXPANSION)])
def test_inputs_after_a_move_are_those_of_the_position_that_it_leaves(players, pack):
    scratch, afresh, kinds = new_record(Scratch), new_record(Scratch), set()
    before, after, wanted = (new_record(Inputs) for _ in range(3))
    state = new_record(State)
    for game, record, moves in positions(players, pack):
        seen = game.tobytes()
        observer.observe(scratch, game, record, before)
        observer.observe(new_record(Scratch), game, record, wanted)
        assert before == wanted  # whatever was kept from the last position
        for move in {kind_of(move): move for move in moves}.values():
            copy_record(after, before)
            observer.observe_move(scratch, game, record, after, move)
            copy_record(state.game, game)
            observer.make_own_move(state, record, move)
            observer.observe(afresh, state.game, record, wanted)
            assert [name for name in OWN_GROUPS if after[name] != wanted[name]] == [], kind_of(move)
            kinds.add(kind_of(move))
        assert game.tobytes() == seen
    assert len(kinds) >= 17
