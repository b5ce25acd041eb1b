"""Factions and roles that the kit deals."""

from collections import Counter

import numpy as np
import polars as pl
import pytest

import balance
from balance.runs.engine.games import Engine
from balance.runs.engine.jobs import to_frames
from balance_reports.evidence.rows import Rows
from balance_reports.evidence.scenario_info import FigureInfo
from balance_reports.kit.figures import measures_of, results_by_faction
from balance_sim.core.errors import InputError
from tests.kit.climbs import WITH_GUILDS, write_climb
from tests.kit.games import marked_line, table


@pytest.fixture(scope="module")
def traitor(tmp_path_factory):
    return write_climb(tmp_path_factory.mktemp("traitor"), "traitor", WITH_GUILDS)


@pytest.fixture(scope="module")
def guilds(tmp_path_factory):
    return write_climb(tmp_path_factory.mktemp("guilds"), "guilds")


def seats_of(game, games, **options):
    scenario = table(game, **options)
    results = Engine(scenario).play(1, 1, games)
    return to_frames(scenario.game.rules.rows(scenario.setup, results, 1, ["seats"]), ["seats"])["seats"]


@pytest.mark.parametrize(("players", "traitors"), [(4, 1), (5, 1), (6, 2)])
def test_the_copies_in_play_follow_the_player_count(traitor, players, traitors):
    seats = seats_of(traitor, 3000, players=players)
    by_game = seats.group_by("game").agg(
        traitors=(pl.col("role") == "traitor").sum(), giants=(pl.col("guild") == "giant").sum()
    )
    assert set(by_game["traitors"]) == {traitors} and by_game["giants"].max() == 1
    assert ((seats["role"] == "traitor") == (seats["side"] == 1)).all()
    shares = seats.group_by("seat").agg(
        traitor=(pl.col("role") == "traitor").mean(),
        serf=(pl.col("guild") == "serf").mean(),
        both=((pl.col("role") == "traitor") & (pl.col("guild") == "serf")).mean(),
    )
    for column, share in (("traitor", traitors / players), ("serf", 1 / 2), ("both", traitors / players / 2)):
        assert shares[column].to_list() == pytest.approx([share] * players, abs=0.03)


def test_chosen_seats_get_their_rows_and_the_rest_are_dealt_what_is_left(traitor):
    seats = seats_of(traitor, 300, players=4, factions="any,Stone Giant+traitor,serf")
    dealt = {seat: set(own.select("guild", "role").iter_rows()) for (seat,), own in seats.group_by("seat")}
    assert dealt[2] == {("giant", "traitor")} and dealt[3] == {("serf", "loyal")}
    assert dealt[1] == dealt[4] == {(guild, "loyal") for guild in ("mason", "smith", "serf")}


def test_the_deal_has_its_own_luck_and_is_the_same_uncompiled(guilds):
    by_lot = seats_of(guilds, 50, players=2)
    assert by_lot.equals(seats_of(guilds, 50, players=2, plain=True))
    chosen = seats_of(guilds, 50, players=2, factions=["mason"])
    dice = [
        seats.filter(seat=1).select(pl.col("score") - 8 * (pl.col("guild") == "giant"))
        for seats in (by_lot, chosen)
    ]
    assert dice[0].equals(dice[1]) and dice[0].n_unique() > 10


def test_set_up_sees_the_deal_and_the_rows_keep_it_whatever_the_rules_then_do(tmp_path):
    more = """
def set_up(game, pack):
    game.players[0].guild += 1
@figure
def guild(game, pack, seat):
    return game.players[seat].guild
"""
    seats = seats_of(write_climb(tmp_path, "guilds", more), 1, players=1, plain=True, factions="smith")
    assert seats.select("dealt_guild", "guild").row(0) == ("smith", 2)


def test_two_fields_of_one_table_share_its_copies(tmp_path):
    more = "class Game(Game):\n    allies: Players[Array[Dealt[Guild], 2]]\n"
    seats = seats_of(write_climb(tmp_path, "guilds", more), 20, players=2, plain=True)
    for _, game in seats.group_by("game"):
        dealt = Counter(game.select("guild", "allies_1", "allies_2").to_numpy().ravel())
        assert dealt == {"mason": 1, "smith": 1, "giant": 1, "serf": 3}


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"factions": "gaint"}, "Did you mean 'giant'"),
        (
            {"factions": "giant,giant"},
            "asks for 2 of Stone Giant, and with 4 players the table has 1 in play",
        ),
        ({"factions": "loyal,loyal,loyal,loyal"}, "--set roles.loyal.copies_4=4"),
        ({"factions": "mason+smith"}, "gives seat 1 too many of the guilds"),
        ({"factions": "any,any,any,any,any"}, "names 5 seats, but only 4 play"),
        (
            {"changes": ["roles.loyal.copies_4=2"]},
            "too few roles for 4 players: the kit deals 4, and the table has 3",
        ),
    ],
)
def test_an_impossible_deal_is_refused(traitor, options, words):
    with pytest.raises(InputError) as error:
        table(traitor, players=4, **options)
    assert words in str(error.value)


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ("class Game(Game):\n    ruler: Dealt[Guild]  # here", "belongs to a seat"),
        ("class Game(Game):\n    marks: Players[Dealt[int]]  # here", "as in Dealt[Card]"),
        ("class Game(Game):\n    many: Players[Array[Dealt[Guild], 20]]  # here", "42 Dealt fields"),
        ("class Options:\n    factions: int = 1  # here", "another name"),
    ],
)
def test_a_field_that_cannot_be_dealt_is_refused_with_its_line(tmp_path, more, words):
    path = write_climb(tmp_path, "guilds", more)
    with pytest.raises(InputError) as error:
        table(path)
    assert words in str(error.value) and f"line {marked_line(path)}" in str(error.value)


def test_a_game_that_deals_nothing_says_what_to_add_unless_the_name_is_its_own(game_file):
    with pytest.raises(InputError, match=r"Add 'faction: Dealt\[Faction\]'"):
        table(game_file(), factions="ant")
    own = table(game_file("class Options:\n    factions: int = 2\n"), factions="3")
    assert own.setup.options == {"factions": 3}
    assert own.game.rules.narrator(own.setup, False).own_pack.factions == 3
    setting = table(game_file("class Settings:\n    factions: int = 2\n"), changes=["factions=4"])
    assert setting.pack.settings.factions == 4


def test_a_factions_interval_counts_games_and_not_seats():
    """Three partners with one role win or lose together, so an interval over seats would be too narrow."""
    role, rng, covered = FigureInfo("role", "Role", True, False, is_dealt=True), np.random.default_rng(1), 0
    measures, numbers = measures_of([role]), np.arange(200)
    for _ in range(200):
        loyal = rng.random(200) < 0.6
        seats = {
            "game": numbers.repeat(4),
            "seat": np.tile([1, 2, 3, 4], 200),
            "role": ["loyal", "loyal", "loyal", "traitor"] * 200,
            "win_share": np.column_stack([loyal, loyal, loyal, ~loyal]).ravel() * 1.0,
            "score": 0.0,
        }
        games = {"game": numbers, "rounds": 1, "moves": 4}
        sums = measures.sums(Rows({"games": pl.DataFrame(games), "seats": pl.DataFrame(seats)}, 200), 4)
        covered += not results_by_faction(role, sums, "win_share")["loyal"].share().excludes(0.6)
    assert 0.91 <= covered / 200 <= 0.99


@pytest.mark.slow
@pytest.mark.usefixtures("undrawn")
def test_simulate_finds_a_planted_faction_and_no_other(guilds, tmp_path):
    def simulate(name, **options):
        options |= {"games": 4000, "seed": 1, "strategy": "keen", "quiet": True}
        return balance.simulate(game=guilds, out=tmp_path / name, **options).summary

    planted = simulate("planted")
    giant = planted["dealt"]["guild"][0]
    assert (
        giant["id"] == "giant" and giant["win_share"]["low"] - 0.01 < 0.9 < giant["win_share"]["high"] + 0.01
    )
    assert any("The guild matters" in finding and "Stone Giant" in finding for finding in planted["findings"])
    assert (
        "No guild is shown to do better than another."
        in simulate("level", set="guilds.giant.pips=0")["findings"]
    )
    assert simulate("solo", players=1)["dealt"]["guild"][0]["score"]["value"] == pytest.approx(18.5, abs=0.7)
    chosen = simulate("chosen", factions=["giant"])
    assert chosen["answer"] == "This match-up is uneven." and "measures both together" in chosen["advice"]


@pytest.mark.slow
@pytest.mark.usefixtures("undrawn")
def test_a_run_keeps_its_factions(guilds, cli):
    common = ["--game", guilds, "--factions", "serf,giant", "--seed", 1, "--json"]
    cli("simulate", *common, "--games", 200, "--out", "run")
    longer = cli("resume", "run", "--games", 400, "--json").json
    assert longer["dealt"] == cli("simulate", *common, "--games", 400).json["dealt"]
    assert [(row["id"], row["games"]) for row in longer["dealt"]["guild"]] == [("giant", 400), ("serf", 400)]
    assert "Seat 1 plays as Serf.\nSeat 2 plays as Stone Giant." in cli("replay", "run", 7).out
    assert "400 of 400 games" in cli("replay", "run", "--where", "guild == 'Stone Giant'").out
    (change,) = cli("compare", *common, "--with", "factions=any", "--games", 2000).json["changes"]
    assert change["seats"][0]["win_share_change"]["value"] == pytest.approx(0.4, abs=0.05)
    state = balance.start(guilds, factions=["serf", "giant"], seed=1)
    assert "giant" in str(state.view(1))
