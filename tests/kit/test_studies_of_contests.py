"""The studies beyond `simulate`, on teams, co-ops and lowest scores. `climbs.py` has the answers."""

import polars as pl
import pytest

from balance.scenarios.seatings import lone_orders_in, match_orders
from balance_reports.evidence.contest import Contest, Side
from balance_reports.evidence.figures import GameMeasures, ScenarioRows
from balance_reports.evidence.goals import totals_of
from tests.kit.climbs import KINDS, write_climb

pytestmark = pytest.mark.usefixtures("undrawn")
slow = pytest.mark.slow

PAIRS = Contest(sides=(Side(0, "", (1, 3)), Side(1, "", (2, 4))))
ONE_AGAINST_TWO = Contest(sides=(Side(0, "", (2, 3)), Side(1, "", (1,))))
CO_OP = Contest(is_cooperative=True, names_winners=True)


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    folder = tmp_path_factory.mktemp("climbs")
    return {kind: write_climb(folder, kind) for kind in KINDS}


@pytest.fixture
def study(cli, games):
    return lambda command, kind: cli(*command.split(), "--game", games[kind], "--seed", 1, "--json").json


def covers(estimate, truth):
    """Whether the truth is within twice the interval, which is also narrow enough to mean something."""
    half_width = (estimate["high"] - estimate["low"]) / 2
    return abs(estimate["value"] - truth) <= 2 * half_width + 1e-9 < max(0.15, abs(truth) / 2)


def shares(summary):
    return {row["name"]: row["win_share"] for row in summary["strategies"]}


def test_partners_share_a_strategy():
    assert match_orders(2, PAIRS, 4) == [(0, 1, 0, 1), (1, 0, 1, 0)]
    assert lone_orders_in(ONE_AGAINST_TWO, 3) == [(1, 0, 0), (0, 1, 1)]
    assert match_orders(3, CO_OP, 2) == [(0, 0), (1, 1), (2, 2)]
    assert lone_orders_in(CO_OP, 3) == [(0, 0, 0)]


@slow
@pytest.mark.parametrize(
    ("kind", "players", "keen", "idle"),
    [
        ("teams", 4, 0.9, 0.1),
        ("co_op", 2, 0.7, 0.3),
        ("co_op", 1, 0.5, 0.3),
        ("traitor", 4, 0.7, 0.6),
        ("lowest", 2, 0.7, 0.3),
    ],
)
def test_a_tournament_finds_each_strategys_wins(study, kind, players, keen, idle):
    found = study(f"tournament balanced keen --players {players} --games 2000", kind)
    assert covers(shares(found)["keen"], keen) and covers(shares(found)["balanced"], idle)
    assert covers(found["match_ups"][0]["edge"], keen - idle)
    assert found["strongest"] == "keen"
    assert ("is level" in found["findings"][0]) == (kind != "co_op")
    assert (
        study(f"tournament balanced keen --ladder --players {players} --games 500", kind)["strongest"]
        == "keen"
    )
    assert (
        study(f"tournament keen balanced --ladder --players {players} --games 500", kind)["strongest"]
        == "keen"
    )


@slow
@pytest.mark.parametrize(("kind", "level"), [("teams", 0.5), ("co_op", 0.3), ("traitor", 0.6)])
def test_copies_of_one_strategy_are_level(study, kind, level):
    found = study("tournament balanced balanced balanced --games 4000", kind)
    assert (found["answer"], found["strongest"]) == ("The strategies are level.", None)
    assert len({round(share["value"], 9) for share in shares(found).values()}) == 1
    assert all(covers(share, level) for share in shares(found).values())


@slow
def test_compare_judges_sides(study):
    found = study("compare --set bonus=[3,0,0,0] --with bonus=[0,0,0,0] --games 8000", "teams")
    first, second = found["changes"][0]["sides"]
    assert (first["seats"], second["seats"], found["changes"][0]["seats"]) == ([1, 3], [2, 4], [])
    assert covers(first["win_share_change"], -0.15) and covers(second["win_share"], 0.5)
    gaps = {row["name"]: row["goals"][0]["figure"] for row in found["ranking"]}
    assert covers(gaps["baseline"], 0.15)
    assert found["advice"] == "Choose bonus=[0,0,0,0]."


@slow
def test_compare_follows_dealt_sides_across_player_counts(study):
    found = study("compare --with ease=-8 --with players=6 --games 8000", "traitor")
    easier, larger = (change["sides"][0] for change in found["changes"])
    assert easier["name"] == "Loyal" and covers(easier["win_share_change"], -0.2)
    assert covers(larger["gap_change"], 0) and found["changes"][1]["clear"] == []
    assert found["best"]["name"] == "ease=-8"


@slow
def test_compare_gives_a_co_ops_win_rate(study):
    command = "compare --players 2 --strategy keen --with ease=-2 --with players=1 --games 6000"
    found = study(f"{command} --goal wins=55%..65%", "co_op")
    harder, solo = found["changes"]
    assert covers(harder["win_rate_change"], -0.1) and covers(solo["win_rate"], 0.5)
    assert (harder["seats"], found["best"]["name"]) == ([], "ease=-2")
    assert study(command, "co_op")["goals"] == ["wins=40%..70%"]


@slow
def test_a_change_that_makes_a_co_op_is_not_called_harmless(study, cli, games):
    change = "Together:roles.traitor.copies_4=0;roles.loyal.copies_4=4"
    found = study(f"compare --with {change} --games 500", "traitor")
    assert found["answer"] == "Together changes who wins together." and "ranking" not in found
    refused = cli("compare", "--game", games["traitor"], "--with", change, "--goal", "sides")
    assert refused.code == 2 and "Together changes who wins together" in refused.err


@slow
def test_named_endings_are_compared_and_can_be_goals(study):
    found = study("compare --with ease=4 --with ease=-4 --goal ending_storm=low --games 4000", "co_op")
    easier = found["changes"][0]
    assert covers(easier["ending_storm_change"], -0.2) and covers(easier["ending_bad_fall"], 0.1)
    assert found["best"]["name"] == "ease=4" and "the win rate" in found["trust"]


def test_a_rare_side_is_set_against_the_equal_share_of_its_own_games():
    """Every side wins its share: a half of the games with two sides, and a third of those with three."""
    deals = [(0, 1, 1)] * 2 + [(0, 1, 2)] * 3
    rows = [
        {"game": game, "seat": seat, "side": side, "win_share": float(side == winner)}
        for game, (sides, winner) in enumerate(zip(deals, [0, 1, 0, 1, 2], strict=True), 1)
        for seat, side in enumerate(sides, 1)
    ]
    measures = GameMeasures(contest=Contest(sides=(Side(0, ""), Side(1, "")), side_names={2: "Jester"}))
    reading = totals_of(ScenarioRows({"seats": pl.DataFrame(rows)}, 5, measures, None)).reading
    assert reading.sides == ["side 0", "side 1", "the Jester side"]
    assert [gap.value for gap in reading.gaps] == pytest.approx([0, 0, 0])
    assert reading.shares == pytest.approx([0.4, 0.4, 1 / 3])


@slow
@pytest.mark.parametrize("rows", ["--keep-rows", "--no-rows"])
def test_two_runs_of_a_co_op_are_compared_by_its_win_rate(study, cli, rows):
    for name, ease in (("hard", 0), ("easy", 6)):
        study(f"simulate --set ease={ease} --games 3000 --out {name} {rows}", "co_op")
    found = cli("compare", "hard", "easy", "--json").json
    first = found["side_by_side"]["figures"][0]
    assert (first["table"], first["clear"]) == ("win_rate", True) and covers(first["change"], 0.3)
    if rows == "--keep-rows":
        assert covers(found["changes"][0]["win_rate_change"], 0.3)


@slow
@pytest.mark.parametrize(
    ("command", "kind", "words"),
    [
        ("compare --with ease=1 --goal seats", "co_op", "as in wins=55%..65%"),
        ("rebalance --goal styles", "co_op", "all win or lose together"),
        ("compare --with ease=1 --goal wins=50%..60%", "teams", "give sides to have them level"),
        ("tune --against keen", "co_op", "--against does not apply"),
        ("tournament --players 1", "lowest", "makes no sense for one player"),
    ],
)
def test_what_makes_no_sense_is_refused(cli, games, command, kind, words):
    outcome = cli(*command.split(), "--game", games[kind])
    assert outcome.code == 2 and words in " ".join(outcome.err.split())


@slow
@pytest.mark.parametrize(
    ("kind", "players", "lead", "wins", "score"),
    [
        ("teams", 4, 4, 0.2, 4),
        ("co_op", 2, 20, 0.2, None),
        ("traitor", 4, 10, 0.1, None),
        ("lowest", 2, 4, 0.2, -4),
        ("lowest", 1, 4, 0, -4),
    ],
)
def test_a_card_is_worth_what_it_does_for_the_side(study, kind, players, lead, wins, score):
    found = study(f"components --players {players} --strategy random --games 4000", kind)
    rocket = found["components"][0]
    assert rocket["id"] == "rocket" and covers(rocket["lead_effect"], lead)
    assert covers(rocket["win_share_effect"], wins)
    assert (rocket["score_effect"] and rocket["score_effect"]["value"]) == pytest.approx(score)
    assert kind == "traitor" or (rocket["tier"] == "too good" and abs(rocket["suggested_price"] - 5) <= 1)


@slow
def test_a_co_op_that_is_never_won_judges_no_card(study):
    found = study("components --set ease=-50 --strategy random --games 1000", "co_op")
    assert {row["tier"] for row in found["components"]} == {"undecided"}
    assert "go either way" in found["advice"]


@slow
def test_rebalance_reaches_a_win_rate_and_level_sides(study):
    found = study("rebalance --players 2 --goal wins=55%..65% --vary ease --games 6000", "co_op")
    assert [(edit["key"], edit["after"]) for edit in found["edits"]] == [("ease", 6)]
    assert found["goals"][0]["met"]
    (edit,) = study("rebalance --set bonus=[3,0,0,0] --goal sides --games 12000", "teams")["edits"]
    assert sum(edit["after"][::2]) == sum(edit["after"][1::2])


@slow
@pytest.mark.parametrize("command", ["tune --games 5000", "train --games 20000"])
@pytest.mark.parametrize(
    ("kind", "players", "column", "before", "after"),
    [
        ("teams", 4, "win_share", 0.5, 0.9),
        ("co_op", 2, "win_share", 0.3, 0.7),
        ("traitor", 4, "win_share", 0.6, 0.7),
        ("lowest", 1, "score", 30.5, 26.5),
    ],
)
def test_players_learn_to_take_the_rocket(study, command, kind, players, column, before, after):
    found = study(f"{command} --players {players}", kind)
    assert covers(found[f"start_{column}"], before) and covers(found[column], after)
    assert found["verdict"] == "stronger" and covers(found["gain"], abs(after - before))
