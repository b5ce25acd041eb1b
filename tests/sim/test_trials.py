"""Trials that share a game, and the verbs that only trials need."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from balance.runs.engine.jobs import to_frames
from balance.runs.engine.trials import TrialEngine
from balance_reports.evidence.trials import trial_sums
from balance_reports.stats.tiers import against_decks
from balance_sim.core.errors import InputError
from tests.playing import scenario
from tests.rows import rows_of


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


def test_a_game_tries_no_piece_or_its_twin_twice_and_each_trial_is_as_it_would_be_alone():
    island = scenario()
    pieces, twins = list(island.pieces.rows), island.pieces.twins
    shared = to_frames(TrialEngine(island, pieces, lambda: None, 8).trials(1, 1, 60), ["trials"])["trials"]
    assert shared.height > 7.5 * 60
    assert not shared.select("game", pl.col("piece").replace(twins)).is_duplicated().any()
    firsts = list(dict.fromkeys(twins[name] for name in pieces))[::8]
    group = [name for name in pieces if twins[name] in firsts]
    alone = to_frames(TrialEngine(island, group, lambda: None).trials(1, 1, 60), ["trials"])["trials"]
    assert shared.filter(pl.col("piece").is_in(group)).equals(alone)


def test_intervals_from_shared_games_cover_the_effects_that_one_trial_a_game_finds():
    rhino = scenario(game="rhino-hero")
    pieces = rhino.pieces

    def estimates(engine, seed, games):
        tables = to_frames(engine.trials(seed, 1, games), ["trials", "offers", "weights"])
        sums = trial_sums(rows_of(games, **tables))
        found = {name: sums.of_piece(tried, 1) for name, tried in pieces.tried_as.items()}
        values = against_decks(
            {name: each.margin for name, each in found.items()}, pieces.decks, pieces.twins
        )
        return [each.effect for each in found.values()], list(values.values())

    truth = estimates(TrialEngine(rhino, list(pieces.rows), lambda: None), 0, 400_000)
    shared = TrialEngine(rhino, list(pieces.rows), lambda: None, 4)
    covered = [
        [
            [not one.excludes(true.value) for one, true in zip(*kind, strict=True)]
            for kind in zip(found, truth, strict=True)
        ]
        for found in (estimates(shared, seed, 1000) for seed in range(1, 201))
    ]
    effects, against_deck = np.mean(covered, axis=(0, 2))
    assert 0.92 < effects < 0.98
    assert 0.92 < against_deck < 0.98
