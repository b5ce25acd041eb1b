import json
import os
import shutil
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import balance
import balance_sim
from balance.runs.engine.games import Engine
from balance.runs.replays import PlayedGame
from balance.tools.replay import narrate_game
from tests.playing import play, python, scenario

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]


def test_one_seed_gives_the_same_rows_on_any_threads_in_a_new_process(island_run, tmp_path):
    options = "--players 3 --objectives long --games 6000 --seed 7 --threads 5 --json"
    summary = json.loads(python("-m", "balance", "simulate", *options.split(), "--out", tmp_path))
    assert {**summary, "timing": None} == {**island_run.summary, "timing": None}
    for table in ("games", "seats", "rounds", "claims"):
        assert pl.read_parquet(tmp_path / table).equals(island_run.rows(table).collect())


def test_a_game_does_not_depend_on_those_played_before_it():
    engine = Engine(scenario())
    alone = np.concatenate([engine.play(3, game, 1)["seats"] for game in range(1, 301)])
    assert (alone == engine.play(3, 1, 300)["seats"]).all()


def test_neighbouring_seeds_share_no_games():
    games = [tuple(game["seats"].tolist()) for seed in (0, 1, 2) for game in play(500, seed)]
    assert len(set(games)) == 1500


def test_swapping_a_strategy_leaves_the_dice_and_the_decks_alone():
    def luck(strategy):
        table = scenario(strategy=strategy, changes="round_limit=4", objectives="long")
        passages = narrate_game(PlayedGame.of(table, Engine(table), 5, 1)).data["passages"]
        texts = [event["text"] for passage in passages for event in passage["events"]]
        rows = [text.split(": ")[1].rstrip(".").split(", ") for text in texts if text.startswith("The $")]
        specialists = list(dict.fromkeys(row[2] for row in rows))
        return [text for text in texts if text.startswith(("Rolled", "Objective", "Plot"))], specialists

    (dealt, deck), (other_dealt, other_deck) = luck("balanced"), luck("balanced,random,greedy")
    assert dealt == other_dealt
    seen = min(len(deck), len(other_deck))
    assert seen > 6
    assert deck[:seen] == other_deck[:seen]


def test_editing_a_kernel_file_with_a_warm_cache_changes_the_result(tmp_path):
    copy = shutil.copytree(Path(balance_sim.__file__).parent, tmp_path / "balance_sim")
    environment = {**os.environ, "PYTHONPATH": str(tmp_path), "BALANCE_CACHE_DIR": str(tmp_path / "cache")}
    script = (
        "from tests.playing import *\n"
        "engine = Engine(scenario(game='rhino-hero', strategy='random'), lambda: print('compiling'))\n"
        "print(engine.play(1, 1, 1)['seats']['roofs_left'][0, 0])"
    )

    def run():
        *said, score = python("-c", script, cwd=ROOT, env=environment).split()
        return bool(said), int(score)

    (cold, before), warm = run(), run()
    assert (cold, warm) == (True, (False, before))
    scoring = copy / "rhino_hero/rules/game.py"
    scoring.write_text(scoring.read_text().replace("own.roofs_left = ", "own.roofs_left = 100 + "))
    assert run() == (True, before + 100)


def test_a_fresh_seed_is_drawn_for_each_run():
    assert len({balance.simulate(dry_run=True).summary["seed"] for _ in range(3)}) == 3
