"""A game that the shared code has never heard of runs every general study, once it is registered."""

import inspect
from dataclasses import replace
from itertools import combinations, product
from statistics import median
from unittest.mock import patch

import pytest

import balance
from balance.base.flags import Flag
from balance.scenarios import registry
from tests.studies import outcome, writes
from tests.third_game.plunder import BARE_ENTRY, ENTRY

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("undrawn")]

WORTH = {"tin": 1, "oak": 3, "iron": 5, "crown": 9}
BEST_OF_TWO = [max(pair) for pair in combinations(WORTH.values(), 2)]  # equally likely


@pytest.fixture(autouse=True)
def registered():
    with patch.dict(registry.registered_games()):
        registry.register(ENTRY)
        registry.register(BARE_ENTRY)
        yield


@pytest.fixture
def study(cli):
    def run(command, game="plunder"):
        return cli(*command.split(), "--game", game, "--seed", 1, "--json").json

    return run


def covers(estimate, truth):
    return estimate["low"] <= truth <= estimate["high"]


def first_seat_wins(lead, picks):
    """Exactly, between two players who take the better chest."""
    totals = [sum(each) for each in product(BEST_OF_TWO, repeat=picks)]
    margins = [lead + first - second for first, second in product(totals, repeat=2)]
    return sum((margin > 0) + (margin == 0) / 2 for margin in margins) / len(margins)


def test_its_option_becomes_a_flag_and_a_keyword_of_the_general_studies(cli, monkeypatch):
    monkeypatch.setattr("typer.rich_utils.MAX_WIDTH", 200)
    for name in ("simulate", "fairness", "compare", "components", "tournament", "tune"):
        shown = cli(name, "--help").out
        assert "--picks" in shown
        assert "plunder" in shown
        assert "picks" in inspect.signature(getattr(balance, name)).parameters
    assert "--picks" not in cli("length", "--help").out
    assert "--picks does not apply to Dinosaur Island" in cli("simulate", "--picks", 1).err
    assert "--hand does not apply to Plunder" in cli("simulate", "--game", "plunder", "--hand", 1).err


def test_list_says_what_each_game_has(cli):
    games = {each["id"]: (each["options"], each["parts"]) for each in cli("list", "games", "--json").json}
    assert games["plunder"] == ("--picks", "pieces, handicap, styles, ranges")
    assert games["bare-plunder"] == ("--picks", "")
    assert [each["id"] for each in cli("list", "chests", "--game", "plunder", "--json").json] == list(WORTH)


@pytest.mark.parametrize("game", ["plunder", "bare-plunder"])
def test_simulate_finds_the_exact_win_share(study, game):
    found = study("simulate --picks 3 --set start_gold=[4] --games 20k", game)
    assert (found["players"], found["options"], found["decisions"]) == (2, {"picks": 3}, 6 * 20_000)
    assert covers(found["seats"][0]["win_share"], first_seat_wins(4, 3))


@pytest.mark.parametrize(("game", "lineups"), [("plunder", {"novice", "mixed"}), ("bare-plunder", set())])
def test_compare_varies_its_option_and_checks_with_the_players_that_it_has(study, game, lineups):
    found = study("compare --set start_gold=[4] --with picks=1 --with chests.tin.gold=2 --games 20k", game)
    change = found["changes"][0]["seats"][0]["win_share_change"]
    assert covers(change, first_seat_wins(4, 1) - first_seat_wins(4, 2))
    assert found["checks"].keys() - {"headline", "effect"} == lineups
    assert ("cards" in found) == (game == "plunder")


def test_fairness_takes_a_head_start_back(study):
    (found,) = study("fairness --set start_gold=[4] --games 20k")["setups"]
    assert (found["verdict"], found["start_gold"]) == ("unfair", [4, 0])
    assert (found["recommended"]["verdict"], found["recommended"]["start_gold"]) == ("fair", [4, 4])


def test_components_ranks_the_chests_and_prices_one(study):
    found = study("components --picks 1 --price crown --games 35k")
    assert [each["id"] for each in found["components"]] == ["crown", "iron", "oak", "tin"]
    assert found["components"][0]["score_effect"]["value"] == pytest.approx(9 - (1 + 3 + 5) / 3, abs=0.05)
    middle = median(each["lead_effect"]["value"] for each in found["components"])  # of its deck
    assert found["prices"][0]["break_even"]["value"] == pytest.approx(14 - 3 - middle, abs=0.3)


@pytest.mark.parametrize(
    ("game", "command"), [("plunder", "tournament"), ("bare-plunder", "tournament --ladder")]
)
def test_a_tournament_is_won_by_the_better_player(study, game, command):
    shares = {
        each["name"]: each["win_share"] for each in study(f"{command} --games 2000", game)["strategies"]
    }
    assert list(shares) == (["balanced", "novice", "lazy"] if game == "plunder" else ["random", "balanced"])
    best = shares.pop("balanced")
    assert all(best["low"] > share["high"] for share in shares.values())


def test_tune_mends_a_bad_habit(study, tmp_path):
    (tmp_path / "stubborn.toml").write_text("habit = 5\ngreed = 0.5")
    found = study("tune --strategy stubborn.toml --games 60k", "bare-plunder")
    assert found["verdict"] == "stronger"
    assert found["weights"]["habit"] < 5


def test_doubt_redraws_its_estimates(study):
    found = study("simulate --set start_gold=[2] --games 20k --doubt 8")["doubt"]
    assert (found["packs"], [each["group"] for each in found["groups"]]) == (8, ["chests"])
    assert found["figures"][0]["over_the_packs"]["high"] > found["figures"][0]["over_the_packs"]["low"]


def test_it_resumes_and_replays(tmp_path):
    options = {"game": "plunder", "picks": 3, "strategy": "mixed", "games": "60k", "seed": 1, "quiet": True}
    whole = balance.simulate(**options, out=tmp_path / "whole")
    with writes(stop_after=2), pytest.raises(KeyboardInterrupt):
        balance.simulate(**options, out=tmp_path / "stopped")
    assert outcome(balance.resume(tmp_path / "stopped", quiet=True)) == outcome(whole)
    assert balance.replay(whole.folder, 7).text.count(" takes ") == 6


@pytest.mark.parametrize(
    ("command", "part"),
    [
        ("fairness", "no handicap"),
        ("components", "no pieces"),
        ("simulate --strategy mixed", "no styles"),
        ("simulate --doubt 5", "no ranges"),
    ],
)
def test_a_study_that_needs_a_missing_part_names_it(cli, tmp_path, command, part):
    refusal = cli(*command.split(), "--game", "bare-plunder")
    assert (refusal.code, part in refusal.err, list(tmp_path.iterdir())) == (2, True, [])


def test_a_report_offers_doubt_only_where_there_are_ranges(tmp_path):
    for game, offered in (("plunder", True), ("bare-plunder", False)):
        folder = balance.simulate(game=game, games=10, out=tmp_path / game, quiet=True).folder
        assert ("--doubt" in (folder / "report.html").read_text("utf-8")) == offered


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        (ENTRY, "already a game"),
        (replace(ENTRY, name="My Game"), "'my-game'"),
        (replace(ENTRY, name="other", options=(Flag("N", "Clashes.", keyword="seed"),)), "--seed"),
    ],
)
def test_a_game_that_would_clash_is_not_registered(entry, cause):
    with pytest.raises(balance.InputError, match=cause):
        registry.register(entry)
