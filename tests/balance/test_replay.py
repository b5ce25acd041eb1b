import json
import re
import shutil
from pathlib import Path

import pytest

import balance
from balance.runs.engine.games import Engine
from balance.runs.replays import PlayedGame
from balance.tools.replay import narrate_game
from balance_sim.dinosaur_island.rules.moves import Move
from tests.playing import scenario

PLAYTHROUGHS = {
    "island_balanced": {"players": 2, "objectives": "short"},
    "island_chaos": {
        "players": 4,
        "strategy": "random",
        "changes": ["round_limit=2", "reroll_threat_die=true"],
    },
    "island_greedy": {
        "strategy": "greedy",
        "twists": "free_bonus,late_hooligans",
        "changes": "round_limit=3",
    },
    "rhino_greedy": {
        "game": "rhino-hero",
        "players": 2,
        "strategy": "greedy",
        "changes": "collapse.level=-6",
    },
    "rhino_random": {
        "game": "rhino-hero",
        "players": 4,
        "strategy": "random",
        "hand": "5,5,4,4",
        "changes": ["foundation=expert", "clumsiness=[0,0,1,1]"],
    },
}


@pytest.mark.parametrize("name", PLAYTHROUGHS)
def test_stored_games_still_go_the_same_way(name, request):
    """After a change that is meant, run pytest with --update-playthroughs and read the difference."""
    table, stored = scenario(**PLAYTHROUGHS[name]), Path(__file__).parent / "playthroughs" / f"{name}.txt"
    text = narrate_game(PlayedGame.of(table, Engine(table), 1, 1)).text + "\n"
    if request.config.getoption("--update-playthroughs"):
        stored.write_text(text, "utf-8")
    assert text == stored.read_text("utf-8")


@pytest.mark.parametrize("game", [1, 2501, 6000])
def test_a_replay_ends_with_the_stored_scores(island_run, cli, game):
    told = cli("replay", island_run.folder, game, "--json").json
    seats = island_run.rows("seats").filter(game=game).collect()
    assert [event["score"] for event in told["passages"][-1]["events"][1:]] == seats["score"].to_list()
    phases = [passage for passage in told["passages"] if passage["phase"] not in ("set_up", "scoring")]
    assert len(phases) == 5 * island_run.rows().filter(game=game).collect()["rounds"].item()
    assert all(len(passage["positions"]) == 3 for passage in phases)
    claims = sum("claims the objective" in event["text"] for phase in phases for event in phase["events"])
    assert claims == seats["objectives"].sum()


def test_every_kind_of_move_can_be_told():
    table = scenario(
        4, "random", ["start_money=200", "round_limit=9"], twists="free_bonus", objectives="long"
    )
    told = [
        narrate_game(PlayedGame.of(table, Engine(table), 1, game)).data["passages"] for game in range(1, 5)
    ]
    solo = scenario(1)
    told.append(narrate_game(PlayedGame.of(solo, Engine(solo), 1, 1)).data["passages"])
    kinds = {event.get("move") for passages in told for passage in passages for event in passage["events"]}
    assert kinds >= {move.name.lower() for move in Move}


def test_a_replay_gives_the_reason_wherever_the_plain_sum_is_off():
    table = scenario(4, "random", ["start_money=100", "round_limit=5"], twists="paid_dice", objectives="long")
    text = "\n".join(narrate_game(PlayedGame.of(table, Engine(table), 1, game)).text for game in range(1, 5))
    escapes = re.findall(r"threat (\d+) \+ (\d+) against security (\d+)\) and eat (\d+)(.*)", text)
    off = [
        rest
        for threat, pips, guard, eaten, rest in escapes
        if int(threat) + int(pips) - int(guard) != int(eaten)
    ]
    assert off
    assert all("In force" in rest or "no more are there" in rest for rest in off)
    assert all(line.endswith(", and $2.") for line in re.findall(r"claims .* scientist, for .*", text))
    assert "(room for 0)" in text


def test_a_solo_replay_says_why_the_bonus_was_lost():
    table = scenario(1)
    told = [narrate_game(PlayedGame.of(table, Engine(table), 1, game)).text for game in range(1, 5)]
    assert any("ran out early" in text for text in told)
    for text in told:
        assert ("discards the objective" in text) == ("since an objective was discarded" in text)


def test_where_finds_games(island_run, cli):
    found = cli(
        "replay", island_run.folder, "--where", "rounds >= 8 and ending = 'objectives'", "--json"
    ).json
    games = island_run.rows().collect()
    assert found["matches"] == ((games["rounds"] >= 8) & (games["ending"] == "objectives")).sum() > 0
    assert f" {found['games'][0]['game']} " in balance.replay(island_run.folder, where="rounds >= 8").text


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        (["6001"], "1 to 6,000"),
        (["0"], "1 to 6,000"),
        ([], "--where"),
        (["--where", "round > 3"], "rounds"),
        (["--where", "rounds >"], "rounds"),
        (["1", "--scenario", "man"], "'main'"),
    ],
)
def test_a_game_that_is_not_there_is_a_mistake(island_run, cli, arguments, hint):
    done = cli("replay", island_run.folder, *arguments)
    assert done.code == 2
    assert hint in done.err


def test_a_moved_run_replays_with_its_own_pack(cli, tmp_path):
    (tmp_path / "pack").mkdir()
    (tmp_path / "pack/settings.toml").write_text("start_money = 77")
    cli("simulate", "--games", 2, "--pack", "pack", "--twists", "none", "--out", "run")
    shutil.rmtree(tmp_path / "pack")
    assert "$79" in cli("replay", (tmp_path / "run").rename("moved"), 2).out


def test_a_run_that_would_now_play_differently_is_not_told(island_run, cli, tmp_path):
    record = json.loads((island_run.folder / "run.json").read_text())
    record["strategies"][0]["kernel"] = "greedy"
    (tmp_path / "run.json").write_text(json.dumps(record))
    done = cli("replay", tmp_path, 5)
    assert (done.code, done.out) == (2, "")
    assert "have changed" in done.err
