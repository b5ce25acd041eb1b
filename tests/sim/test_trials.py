"""The verbs that only trials need are optional."""

from dataclasses import replace

import pytest

from balance.engine.trials import TrialEngine
from balance_sim.errors import InputError
from tests.playing import scenario


def rhino_hero_without(verb):
    usual = scenario(game="rhino-hero")
    rules = usual.game.rules
    rules = replace(rules, name=f"rhino-without-{verb}", verbs=replace(rules.verbs, **{verb: None}))
    return replace(usual, game=replace(usual.game, rules=rules))


def pieces_tried(rhino):
    pieces = [row.id for _, row in rhino.game.rules.pieces_in(rhino.pack)]
    return TrialEngine(rhino, pieces, lambda: None).trials(1, 1, 50)["trials"]["piece"].codes.tolist()


def test_a_game_with_no_pieces_refuses_trials():
    with pytest.raises(InputError, match="Rhino Hero has no pieces to put on trial"):
        pieces_tried(rhino_hero_without("piece_of"))


def test_without_on_show_every_move_that_takes_a_piece_is_an_offer():
    tried = pieces_tried(rhino_hero_without("on_show"))
    assert len(tried) == 50
    assert tried == pieces_tried(scenario(game="rhino-hero"))
