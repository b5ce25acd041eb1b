"""The tables of a trace, against the same games stepped through a move at a time."""

import numpy as np
import polars as pl
import pytest

from balance.runs.engine import traces
from balance.runs.engine.games import Engine
from balance.runs.engine.jobs import to_frames
from balance.runs.engine.traces import TracingEngine
from balance.scenarios.batch import TRACED
from balance_sim.core.chance import game_stream
from balance_sim.kit.probe import PlainStepper
from balance_sim.kit.verbs import piece_of
from tests.kit.games import HARBOUR, table


def traced(scenario, numbers):
    results, tables = TracingEngine(scenario).tables(1, numbers, TRACED)
    return results, to_frames(tables, TRACED)


def test_the_tables_tell_the_game_that_a_stepper_plays():
    scenario = table(HARBOUR, players=3)
    results, tables = traced(scenario, range(1, 21))
    assert np.array_equal(results, Engine(scenario).play(1, 1, 20))
    game, ids = PlainStepper(scenario.game.definition, scenario.setup), list(scenario.pieces.rows)
    takings, decisions, scores = [], 0, {}
    game.start(game_stream(np.uint64(1), 17))
    for move in Engine(scenario).moves(1, 17):
        number, piece = game.round_number, piece_of(game.state.game, game.pack, move)
        decisions += len(game.legal_moves()) > 1
        takings += [(game.seat + 1, number, ids[piece])] if piece >= 0 else []
        game.apply(move)
        scores[number] = tuple(game.result().scores[:3])
    own = {name: rows.filter(game=17) for name, rows in tables.items()}
    assert own["takings"].select("seat", "round", "piece").rows() == takings != []
    assert len(own["moves"]) == decisions
    by_round = own["standings"].filter("is_round", pl.col("stage") > 0)
    assert {row[0]: row[1:] for row in by_round.select("stage", "^score_.*$").rows()} == scores
    tenths = own["standings"].filter(is_round=False)
    assert tenths["stage"].to_list() == list(range(11))
    assert tenths.select("^score_.*$").row(-1) == scores[max(scores)]


@pytest.mark.parametrize("room", [10, 150])
def test_the_room_of_a_trace_changes_nothing(monkeypatch, room):
    scenario = table(HARBOUR, players=3)
    _, whole = traced(scenario, range(1, 31))
    monkeypatch.setattr(traces, "_ROOM", room)
    numbers = [*range(2, 25), 27, 30]
    _, some = traced(scenario, numbers)
    for name, rows in whole.items():
        order = ["game", "is_round"] if name == "standings" else ["game"]
        wanted = rows.filter(pl.col("game").is_in(numbers)).sort(order, maintain_order=True)
        assert some[name].sort(order, maintain_order=True).equals(wanted)
