"""Whole checkups of games whose flaws are known."""

import json
from pathlib import Path

import pytest

import balance
from balance.runs import trainer
from balance_reports.evidence.checks import PlayersCheck, Rival
from balance_reports.evidence.contest import Contest
from balance_reports.stats.estimates import Estimate
from tests.advice.reading import RACE
from tests.kit.snowballs import write_race
from tests.studies import DYKE

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("undrawn", "cli")]

QUICK = {"players": 2, "strategy": "balanced", "games": 10_000, "seed": 1, "threads": 1, "quiet": True}


def checkup(game=RACE, **options):
    return balance.checkup(game=game, **QUICK | options)


def by_id(result):
    return {row["id"]: row for row in result.summary["questions"]}


def problems(result):
    return [row["id"] for row in result.summary["questions"] if row["verdict"] == "problem"]


def test_a_game_of_pure_luck_has_that_problem_and_no_other():
    result = checkup(set="sprint=0")
    assert problems(result) == ["luck"]
    assert result.summary["answer"].startswith("The game is luck")
    assert {row["verdict"] for row in result.summary["questions"][1:]} == {"fine", "not applicable"}


def test_players_who_are_no_better_than_chance_do_not_make_it_luck():
    result = checkup(strategy="random")
    assert by_id(result)["luck"]["verdict"] == "fine"
    assert "do little better than chance" in result.findings[0]


def test_a_seat_that_always_wins_comes_first_and_explains_the_rest():
    result = checkup(set="birthright=200")
    assert problems(result) == ["seats", "luck"]
    assert by_id(result)["luck"]["explained_by"] == "seats"
    assert "Give seat 2 a head start" in result.summary["advice"]


def test_a_flaw_at_one_player_count_is_found_there():
    result = checkup(players=None, set=["head_start=[0,0,0,0,9]", "die=12"], games=20_000)
    assert problems(result) == ["player_counts"]
    assert result.summary["answer"].startswith("With 5 players, going last is a big advantage")
    assert by_id(result)["player_counts"]["question"] == "Does it work with more or fewer players?"


@pytest.mark.parametrize(
    ("change", "first", "innocent"),
    [("giant_pips=2", "factions", "runaway_leader"), ("leader_bonus=2", "runaway_leader", "factions")],
)
def test_a_planted_faction_or_snowball_comes_first_and_is_not_taken_for_the_other(change, first, innocent):
    result = checkup(write_race(Path.cwd()), set=change, games=4000)
    assert problems(result)[0] == first
    assert by_id(result)[innocent]["verdict"] != "problem"
    assert result.summary["answer"].startswith("Giant" if first == "factions" else "The leader runs away")


def test_a_strong_faction_does_not_hide_a_snowball():
    rows = checkup(write_race(Path.cwd()), set=["giant_pips=1", "leader_bonus=2"], games=500).summary[
        "questions"
    ]
    worst = {row["id"]: (row["verdict"], row["explained_by"]) for row in rows[:2]}
    assert worst == dict.fromkeys(("factions", "runaway_leader"), ("problem", None))


def test_a_co_op_is_asked_how_hard_it_is_at_each_player_count():
    result = checkup(DYKE, players=None, strategy="keen", games=2000)
    first, rows = result.summary["questions"][0], by_id(result)
    assert (first["id"], first["question"]) == ("player_counts", "Is it as hard at every player count?")
    assert "gets much harder with more players" in first["answer"]
    assert "“Breach”" in first["answer"]
    assert (rows["difficulty"]["verdict"], rows["runaway_leader"]["verdict"]) == ("fine", "not applicable")


def test_a_seat_that_always_buys_security_is_tried_under_two_turn_orders():
    result = checkup("dinosaur-island", games=100)
    (found,) = (
        own["found"]
        for own in json.loads((result.folder / "evidence.json").read_bytes())["asked"]
        if own["id"] == "eaten_visitors"
    )
    assert found["eaten"]["total"] < found["rivals_eaten"]["total"]
    assert found["order_cost"]["squares"] > 0
    assert "If the turn order just rotates" in by_id(result)["eaten_visitors"]["answer"]
    assert not any("random" in row["scenario"] for row in result.summary["stalled"])
    rotating = checkup("dinosaur-island", games=2, set="turn_order=rotate")
    assert by_id(rotating)["eaten_visitors"]["verdict"] == "not applicable"


def test_trained_players_have_the_seats_though_the_file_has_a_default():
    assert checkup(strategy=None, games=1000).summary["strategy"] == "learned"


@pytest.mark.parametrize(("stronger", "seated"), [("balanced", "balanced"), ("expert", "learned")])
def test_a_stronger_player_takes_the_seats_only_if_it_is_quick_enough(stronger, seated, monkeypatch):
    half, gain = Estimate(0.5, 0.5, 0.5, "share"), Estimate(0.3, 0.28, 0.32, "share_change")
    rivals = [Rival(name=stronger, result=half, gain=gain)]
    check = PlayersCheck(players=2, contest=Contest(), level=half, margin=0.08, rivals=rivals)
    monkeypatch.setattr(trainer, "check_players", lambda _, networks, *__: (networks, check))
    result = checkup(strategy=None, games=100, set="rounds=40")
    assert result.summary["strategy"] == seated
    assert ("not the best that was found" in result.findings[0]) == (seated == "learned")


def test_after_an_edit_it_says_what_got_better_and_what_got_worse():
    assert checkup(set="birthright=3", name="first").summary["since"] is None
    checkup(players=3, games=100, name="of another count")
    result = checkup(set="die=2", seed=2)
    assert result.summary["since"]["run"] == "first"
    ways = {change["id"]: change["change"] for change in result.summary["since"]["changes"]}
    assert ways == {"seats": "better", "ties": "worse", "dominant_plan": "worse"}
    assert balance.report(result.folder).summary["since"] == result.summary["since"]
    assert checkup(set="die=2", seed=3).summary["since"]["changes"] == []
    assert checkup(games=100, since="none").summary["since"] is None
    assert checkup(games=100, since="first").summary["since"]["run"] == "first"


def test_a_run_of_another_study_is_no_checkup_to_compare_with():
    balance.simulate(game=RACE, games=10, out="plain", quiet=True)
    with pytest.raises(balance.InputError, match="--since needs a checkup"):
        checkup(since="plain")


def test_each_answer_is_printed_before_the_report(cli):
    done = cli("checkup", "--game", RACE, "--players", 2, "--strategy", "eager", "--games", 2000, "--seed", 1)
    assert "Fine: Every game lasts 3 rounds." in done.err.partition("Played ")[0]


def test_a_game_that_never_ends_is_the_first_problem_and_no_error():
    # Only a table that never sprints goes on for ever, so the few random games that are tried first all end.
    ending = "max(game.steps) > game.round_number + 3\n\n\nMOST_MOVES = 200"
    Path("endless.py").write_text(RACE.read_text("utf-8").replace("game.round_number > pack.rounds", ending))
    result = checkup("endless.py", strategy="idle", set="die=1", games=20, plain_python=True)
    assert result.summary["answer"] == "A game could not be played to its end."
    assert "had not ended in 200 moves" in by_id(result)["stalls"]["answer"]
    assert by_id(result)["seats"]["verdict"] == "undecided"


@pytest.mark.parametrize("strategy", ["eager,idle", "mixed"])
def test_unequal_players_are_refused(strategy):
    with pytest.raises(balance.InputError, match="one strategy in every seat"):
        checkup(strategy=strategy)
