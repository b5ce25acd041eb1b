"""How `learned` and `expert` play, with the shipped networks."""

import os
import platform
from pathlib import Path

import numpy as np
import pytest

from balance.runs.engine.games import Engine
from balance.runs.engine.trials import TrialEngine
from tests.playing import play, python, scenario
from tests.sim.dinosaur_island.conformance.games import PACKS

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]


def alone(name, rival, seeds, players=3, **table):
    """Its wins on each seed, over every seat."""
    lineups = ([name if seat == own else rival for seat in range(players)] for own in range(players))
    results = (play(seeds, players=players, strategy=seats, **table) for seats in lineups)
    return np.mean([result["seats"]["win_share"][:, own] for own, result in enumerate(results)], axis=0)


def least(wins):
    return wins.mean() - 2 * wins.std() / len(wins) ** 0.5


@pytest.mark.parametrize(("name", "share"), [("learned", 0.6), ("expert", 0.66)])
def test_it_beats_balanced_at_dinosaur_island(name, share):
    assert least(alone(name, "balanced", 200, objectives="long")) > share


def test_it_plays_other_counts_lengths_and_orders_without_retraining():
    changes = ["research_order=snake", "attractions.*.cost+=2", "specialists.intern.ability=on pass: money 3"]
    assert least(alone("expert", "balanced", 150, players=4, objectives="short", changes=changes)) > 0.3


def test_alone_it_outscores_balanced():
    expert, balanced = (
        play(300, players=1, strategy=each)["scores"][:, 0] for each in ("expert", "balanced")
    )
    assert least(expert - balanced) > 0


@pytest.mark.parametrize("players", [2, 3, 4])
def test_expert_beats_balanced_at_rhino_hero(players):
    assert least(alone("expert", "balanced", 5000, players, game="rhino-hero")) > 1 / players


def test_the_look_ahead_changes_moves_and_ends_its_games():
    learned, expert = (
        play(100, strategy=each, players=2, objectives="short") for each in ("learned", "expert")
    )
    assert (learned["scores"] != expert["scores"]).any(axis=1).mean() > 0.5
    assert not learned["reached_limit"].any()
    assert not expert["reached_limit"].any()


@pytest.mark.parametrize("players", [1, 4])
def test_a_game_goes_the_same_whatever_was_played_before(players):
    """The accumulators and the scratch game carry over from one game to the next."""
    engine = Engine(scenario(players, ["expert", "learned"][: 1 + (players > 1)] * max(1, players // 2)))
    assert engine.moves(1, 1, 12) == [move for game in range(1, 13) for move in engine.moves(1, game)]


def test_a_trial_that_takes_what_was_chosen_goes_as_the_game_did():
    table = scenario(2, "expert", objectives="short")
    pieces = [row.id for _, row in table.game.rules.pieces_in(table.pack)]
    trials = TrialEngine(table, pieces, lambda: None).trials(1, 1, 60)["trials"]
    scores = Engine(table).play(1, 1, 60)["scores"][trials["game"] - 1, trials["seat"] - 1]
    assert trials["chosen"].any()
    assert (trials["score_taken"] == scores)[trials["chosen"]].all()


@pytest.mark.parametrize("name", PACKS)
def test_it_makes_legal_moves_to_the_end_on_absurd_packs(name):
    assert play(2, players=4, strategy="expert", changes=PACKS[name])["rounds"].max() <= 40


@pytest.mark.skipif(platform.machine().lower() not in ("x86_64", "amd64"), reason="It names an x86 processor")
def test_a_processor_with_no_wide_vectors_plays_the_same_games():
    script = (
        "from tests.playing import Engine, scenario\n"
        "print(Engine(scenario(4, 'expert', game='rhino-hero')).checksum(1, 2000))"
    )
    plain = {**os.environ, "NUMBA_CPU_NAME": "x86-64", "NUMBA_CPU_FEATURES": ""}
    here = Engine(scenario(4, "expert", game="rhino-hero")).checksum(1, 2000)
    assert python("-c", script, cwd=ROOT, env=plain).strip() == here
