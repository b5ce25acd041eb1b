"""A user's game in the studies, and in what a run keeps."""

import shutil
from pathlib import Path

import pytest

import balance
from balance_sim.kit.running import compiled
from tests.kit.games import HARBOUR, PIG, QUICK_SEARCH
from tests.kit.test_kit import SINK
from tests.studies import outcome, writes

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("undrawn")]


@pytest.fixture
def study(cli):
    return lambda command, game: cli(*command.split(), "--game", game, "--seed", 1, "--json").json


def test_settings_packs_and_changes_need_no_compile(study, cli):
    study("simulate --games 10", HARBOUR)
    compiles = compiled._entry.cache_info().misses
    assert cli("pack", "export", "box", "--game", HARBOUR, "--set", "cards.*.points=0").code == 0
    assert "| `income` | a whole number |" in Path("box/README.md").read_text("utf-8")
    assert "Lighthouse" in cli("pack", "check", "box", "--game", HARBOUR).out
    found = study("compare --pack box --set coins_a_point=999 --with rounds=4 --games 200", HARBOUR)
    changes = found["changes"][0]
    assert (changes["rounds_change"]["value"], changes["score"]["value"]) == (-5, 0)
    assert compiled._entry.cache_info().misses == compiles


def test_fairness_takes_a_head_start_back(study):
    command = "fairness --strategy hold_at_20 --set start_points=[10,0] --games 10k"
    (found,) = study(command, PIG)["setups"]
    assert found["verdict"] == "unfair"
    assert found["seats"][0]["win_share"]["low"] > 0.58
    assert found["recommended"]["seats"][0]["win_share"]["value"] == pytest.approx(0.5, abs=0.025)
    first, second = found["recommended"]["start_points"]
    assert (first, second > first) == (10, True)


def test_an_option_is_a_flag_a_keyword_and_a_change(study, cli, monkeypatch):
    monkeypatch.setattr("typer.rich_utils.MAX_WIDTH", 200)
    assert "Rounds to play: short, long" in cli("simulate", "--game", SINK, "--help").out
    assert (
        study("simulate --length LONG --strategy random --games 9", SINK)["figures"]["rounds"]["value"] == 3
    )
    assert "Did you mean 'long'" in cli("simulate", "--game", SINK, "--length", "lung").err
    found = balance.compare(
        game=SINK, length="long", with_="length=short", strategy="random", games=9, quiet=True
    )
    assert found.summary["changes"][0]["rounds_change"]["value"] == -1


def test_solo_play_doubt_and_two_tables_of_pieces(study):
    found = study("simulate --players 1 --strategy look_ahead --games 300 --doubt 4", SINK)
    assert found["skill"][0]["against_random"]["low"] > 0
    spread = found["doubt"]["figures"][0]["over_the_packs"]
    assert spread["high"] > spread["low"]
    pieces = study("components --players 8 --strategy random --games 300", SINK)["components"]
    assert {"dawn", "dusk", "noon", "urn"} <= {piece["id"] for piece in pieces}


def test_tune_mends_a_bad_weight_and_a_tournament_shows_it(study, tmp_path):
    (tmp_path / "miser.toml").write_text("coin = 0.1")
    found = study("tune --strategy miser.toml --games 20k --out tuned", HARBOUR)
    assert (found["verdict"], found["weights"]["coin"] > 0.1) == ("stronger", True)
    ranks = study("tournament random miser.toml tuned/tuned.toml --games 300", HARBOUR)["strategies"]
    assert max(ranks, key=lambda each: each["win_share"]["value"])["name"] == "tuned"


def test_a_report_warns_only_of_players_who_are_barely_better_than_chance(study, game_file):
    path = game_file(
        "def make_move(game, pack, move):\n    game.points[game.seat] += game.roll(4)\n    game.next_seat()\n"
    )
    for game, strategy, warned in ((path, "balanced", True), (PIG, "hold_at_20", False)):
        found = study(f"simulate --strategy {strategy} --games 500", game)
        assert ("barely better than chance" in found["findings"][0], found["skill"][0]["barely_better"]) == (
            warned,
        ) * 2


def test_the_plan_counts_the_games_against_chance(tmp_path):
    options = {"game": HARBOUR, "games": 500, "seed": 1, "quiet": True}
    planned = balance.simulate(**options, dry_run=True).summary["plan"]["games"]
    summary = balance.simulate(**options, out=tmp_path).summary
    assert planned == summary["timing"]["games_played"] > summary["games"] == 500


def test_a_run_keeps_its_game_and_so_resumes_replays_and_compares_after_an_edit(tmp_path):
    path = shutil.copytree(HARBOUR.parent, tmp_path / "harbour") / "harbour.py"
    options = {"game": path, "games": "60k", "seed": 1, "quiet": True}
    whole = balance.simulate(**options, out=tmp_path / "whole")
    story = balance.replay(whole.folder, 7, quiet=True).text
    with writes(stop_after=2), pytest.raises(KeyboardInterrupt):
        balance.simulate(**options, out=tmp_path / "stopped")
    path.write_text(path.read_text().replace("> pack.rounds", "> pack.rounds + 1"))
    edited = balance.simulate(**options | {"games": 500}, out=tmp_path / "edited")
    shutil.rmtree(path.parent)
    assert outcome(balance.resume(tmp_path / "stopped", quiet=True)) == outcome(whole)
    assert balance.replay(tmp_path / "stopped", 7, quiet=True).text == story
    found = balance.compare(whole.folder, edited.folder, out=tmp_path / "both", quiet=True)
    assert found.summary["changes"][0]["rounds_change"]["value"] == 1
    assert "Round 10" in balance.replay(found.folder, 1, scenario="the run edited", quiet=True).text


def test_a_network_of_a_game_with_cards_learns_and_can_be_trained_on(study):
    found = study("train --players 2 --games 6000 --out first", HARBOUR)
    assert found["pieces"]
    ranks = study("tournament random first/trained.npz --players 2 --games 300", HARBOUR)["strategies"]
    assert (ranks[1]["name"], ranks[1]["win_share"]["low"] > 0.75) == ("trained", True)
    again = study("train --players 2 --games 200 --strategy first/trained.npz", HARBOUR)
    assert again["start_win_share"]["value"] == pytest.approx(0.5)


def test_a_package_registers_a_game(cli, tmp_path, monkeypatch):
    about = tmp_path / "site/pig_games-1.0.dist-info"
    about.mkdir(parents=True)
    (about / "METADATA").write_text("Metadata-Version: 2.1\nName: pig-games\nVersion: 1.0\n")
    (about / "entry_points.txt").write_text("[balance.games]\ngreedy-pig = pig_rules\n")
    shutil.copy(PIG, about.parent / "pig_rules.py")
    monkeypatch.syspath_prepend(about.parent)
    assert "greedy-pig" in [each["id"] for each in cli("list", "games", "--json").json]
    found = cli("simulate", "--game", "greedy-pig", "--strategy", "random", "--games", 9, "--json").json
    assert found["game"] == "greedy-pig"
    assert "Did you mean 'greedy-pig'" in cli("simulate", "--game", "greedy-pug").err


def test_the_default_size_fits_the_players():
    def games(strategy):
        return balance.simulate(game=PIG, strategy=strategy, dry_run=True).summary["plan"]["games"]

    assert games("search") < games(QUICK_SEARCH) < 2000 < games("balanced") <= games("hold_at_20")


def test_the_default_size_allows_for_a_strategy_that_makes_lists(game_file):
    def games(worth):
        path = game_file(f"@strategy\ndef balanced(game, pack, move):\n    {worth}\n")
        return balance.simulate(game=path, dry_run=True).summary["plan"]["games"]

    assert 2 * games("worths = [move * n for n in range(5000)]\n    return worths[1]") < games("return move")
    assert games("return 1 // 0") == games("return move")
