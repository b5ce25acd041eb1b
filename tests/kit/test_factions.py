"""The study `factions`, and the goal of that name, on games whose wins can be worked out by hand."""

import re
from itertools import product

import numpy as np
import polars as pl
import pytest

import balance
from balance.runs.engine.games import Engine
from balance.runs.engine.jobs import frames
from balance.scenarios.factions import seatings_of
from balance_reports.evidence.contest import Contest
from balance_reports.evidence.factions import faction_sums, standings
from balance_reports.evidence.figures import GameMeasures, ScenarioRows
from balance_reports.evidence.scenario_info import DealtField
from balance_reports.studies.factions.evidence import judged
from balance_sim.core.errors import InputError
from tests.advice.reading import passages
from tests.kit.climbs import WITH_GUILDS, write_climb
from tests.kit.games import PIG, table
from tests.studies import CLANS

pytestmark = pytest.mark.usefixtures("undrawn")

TOGETHER = """
def has_won(game, pack):
    return game.die <= 6 + sum(pack.guilds[player.guild].pips for player in game.players)
"""
TRIO = DealtField("clan", "Clan", "clans", ("a", "b", "c"), ("A", "B", "C"), (2 / 3,) * 3)


def duel_share(lead):
    """The wins of a seat that is that many pips ahead of its one rival."""
    margins = [own + lead - other for own, other in product(range(20), repeat=2)]
    return sum((margin > 0) + (margin == 0) / 2 for margin in margins) / len(margins)


@pytest.fixture
def study(tmp_path_factory):
    def play(name="factions", **options):
        usual = {"game": CLANS, "strategy": "eager", "players": 2, "seed": 1, "quiet": True}
        return getattr(balance, name)(**usual | options, out=tmp_path_factory.mktemp("run"))

    return play


def verdicts(summary):
    return {row["id"]: row["verdict"] for row in summary["factions"]}


def figure(summary, name, key="win_share"):
    return next(row[key] for row in summary["factions"] if row["id"] == name)


def covers(estimate, truth):
    """The interval is doubled, so that a seed's luck fails no test."""
    return abs(estimate["value"] - truth) <= estimate["high"] - estimate["low"] < 0.08


@pytest.mark.parametrize(("chosen", "seatings"), [(None, 3), ("any,toad", 6)])
@pytest.mark.parametrize("plain", [False, True])
def test_the_seatings_have_the_same_deals_and_luck_with_each_clan_in_each_seat(chosen, seatings, plain):
    scenario = table(
        CLANS, "eager", 3, ["clans.hare.copies=2", "clans.toad.pips=100"], plain, factions=chosen
    )
    played = [frames(own, Engine(own).play(1, 1, 20), 1, ["seats"])["seats"] for own in seatings_of(scenario)]
    assert len(played) == seatings
    deals = [seats.group_by("game", maintain_order=True).agg(pl.col("clan").sort()) for seats in played]
    assert all(own.equals(deals[0]) for own in deals) and deals[0]["clan"].n_unique() > 1
    held = pl.concat(played).group_by("game", "clan", "seat").len()
    assert (held.group_by("game", "clan").agg(seats=pl.len(), counts=pl.col("len").n_unique())).select(
        "seats", "counts"
    ).unique().rows() == [(3, 1)]
    dice = [seats.select(pl.col("score") - 100 * (pl.col("clan") == "toad")) for seats in played]
    assert all(own.equals(dice[0]) for own in dice)


def test_a_replay_of_another_seating_tells_who_sat_where(study):
    folder = study(games=4, keep_rows=True).folder
    first, second = (
        [
            line[-5:]
            for line in balance.replay(folder, 1, scenario=name).text.splitlines()
            if "plays as" in line
        ]
        for name in ("2-players", "2-players-seating-2")
    )
    assert first == second[::-1] != second


def test_a_planted_clan_is_found_with_its_true_share_and_is_the_only_one_blamed(study):
    result = study(set="clans.wolf.pips=4", games=40_000)
    summary = result.summary
    assert (summary["verdict"], summary["answer"]) == ("unfair", "Wolf is too strong.")
    assert summary["advice"] == "Weaken Wolf first."
    assert covers(figure(summary, "wolf"), duel_share(4))
    assert covers(figure(summary, "hare"), (duel_share(-4) + 1 / 2) / 2)
    assert any(text.endswith("off level only because of Wolf.") for text in result.findings)
    # A novice picks one move in three at random, and so forgoes the pips one time in six.
    assert covers(figure(summary["skills"]["novice"], "wolf"), (5 * duel_share(4) + 1 / 2) / 6)
    assert summary["checks"]["novice"]["finding"] == "holds"
    assert any(re.match("balance rebalance .*--goal factions", text) for text in passages(result))


def test_level_clans_are_fair_at_the_default_size_whatever_the_seats_are_worth(study):
    result = study(players=None, set=["head_start=[6,0,0,0]", "clans.*.pips=3"])
    assert [(row["players"], row["verdict"]) for row in result.summary["player_counts"]] == [
        (2, "fair"),
        (3, "fair"),
    ]
    assert result.summary["answer"] == "The clans are level with 2 and 3 players."
    assert any("too few clans for 4 players" in text for text in result.findings)
    assert any("The seats are not level" in text for text in result.findings)


def test_a_clan_that_is_strong_in_one_seat_counts_both_seats_alike(study):
    result = study(set=["head_start=[5,0]", "clans.wolf.opening=8"], games=20_000)
    first, second = duel_share(13), duel_share(-5)
    assert covers(figure(result.summary, "wolf"), (first + second) / 2)
    wolf = next(row for row in result.tables["seats_by_clan"].to_dict("records") if row["name"] == "Wolf")
    assert (wolf["seat_1"], wolf["seat_2"]) == pytest.approx((first, second), abs=0.02)


def test_a_circle_among_level_clans_is_told(study):
    summary = study(set="bite=8").summary
    assert summary["verdict"] == "fair" and "level over all their games, but" in summary["answer"]
    assert "".join(summary["cycle"]) in "wolfharetoad" * 2 and len(summary["cycle"]) == 3
    assert all(
        row["verdict"] == "lopsided" and covers(row["win_share"], duel_share(8))
        for row in summary["match_ups"]
    )


def test_chosen_clans_take_every_seat_and_one_match_up_is_no_reason_to_weaken_one(study):
    summary = study(factions="hare,wolf", set=["bite=3", "head_start=[9,0]"], games=8000).summary
    assert verdicts(summary) == {"wolf": "too strong", "hare": "too weak"}
    assert covers(figure(summary, "wolf"), (duel_share(12) + duel_share(-6)) / 2)
    assert summary["advice"].startswith("Do not change Wolf's strength")


def test_one_weak_clan_is_found_among_thirty(study, tmp_path):
    rows = "".join(f"c{n},Clan {n},1,{-5 * (n == 7)},0,c0\n" for n in range(30))
    (tmp_path / "clans.csv").write_text(f"id,name,copies,pips,opening,prey\n{rows}")
    result = study(pack=tmp_path, players=4, games=20_000)
    assert result.summary["answer"] == "Clan 7 is too weak." and "wins at most" in result.findings[1]
    assert [name for name, word in verdicts(result.summary).items() if word.startswith("too")] == ["c7"]


def test_a_solo_game_compares_scores(study):
    summary = study(players=1, set="clans.toad.pips=-5", games=3000).summary
    assert summary["answer"] == "Toad is too weak."
    assert figure(summary, "toad", "gap")["value"] == pytest.approx(-5, abs=0.6)


@pytest.mark.slow
def test_sides_of_unequal_size_are_level_at_half_each(study, tmp_path):
    """With keen players and 5 seats, the loyal are 12 pips ahead, and win if twice the die is 40 + ease."""
    options = {"game": write_climb(tmp_path, "traitor", WITH_GUILDS), "strategy": "keen", "players": 5}
    assert study(**options, set="ease=-20").summary["answer"] == "The roles and the guilds are level."
    summary = study(**options, set="ease=-8", games=20_000).summary
    assert summary["answer"] == "The Loyal side wins too often."
    assert covers(figure(summary, "loyal"), 0.8) and figure(summary, "loyal", "level") == 0.5
    assert figure(summary, "giant", "level") == pytest.approx((4 * 0.8 + 0.2) / 5, abs=0.01)
    assert verdicts(summary)["giant"] == "fair"


@pytest.mark.slow
def test_a_co_op_has_its_rate_with_and_without_each_role_and_its_teams(study, tmp_path):
    game = write_climb(tmp_path, "co_op", WITH_GUILDS + TOGETHER)
    summary = study(game=game, strategy="keen", games=10_000).summary
    assert summary["answer"] == "Stone Giant is too strong."
    assert covers(figure(summary, "giant"), 0.7) and covers(figure(summary, "giant", "without"), 0.3)
    assert len(summary["teams"]) == 7
    assert all(
        abs(row["win_rate"]["value"] - 0.3 - 0.4 * ("giant" in row["ids"])) < 0.06 for row in summary["teams"]
    )
    all_dealt = {"game": game, "strategy": "keen", "set": "guilds.serf.copies=0", "games": 100}
    assert study(**all_dealt, players=None).summary["players"] == 2
    with pytest.raises(InputError, match="the same guilds are in every game"):
        study(**all_dealt, players=3)


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("factions", {"game": PIG}, r"deals the seats no factions.*'faction: Dealt\[Faction\]'"),
        ("factions", {"game": "rhino-hero"}, "Rhino Hero deals the seats no factions"),
        ("factions", {"set": ["clans.*.copies=0", "clans.wolf.copies=2"]}, "every seat is dealt Wolf"),
        ("factions", {"factions": "wolf@1,hare@1"}, "from 1 to 2, each once"),
        ("rebalance", {"game": PIG, "goal": "factions"}, "deals the seats no factions"),
        ("rebalance", {"factions": "wolf", "goal": "factions"}, "Leave out --factions"),
        ("compare", {"with_": "factions=wolf", "goal": "factions"}, "Leave out --factions"),
        ("compare", {"players": 1, "with_": "bite=1", "goal": "factions"}, "has no wins to level"),
    ],
)
def test_what_cannot_be_judged_is_refused_before_any_game(study, name, options, words):
    with pytest.raises(InputError, match=words):
        study(name, **options, strategy="random", dry_run=True)


def synthetic(rng, chances, contest, networks=1, games=400):
    """Two of three clans play each game. `chances` gives seat 1's wins, from the deals and the networks."""
    deals = rng.permuted(np.tile([0, 1, 2], (games, 1)), axis=1)[:, :2]
    numbers = np.arange(1, games + 1)
    won = rng.random(games) < chances(deals, numbers % networks)
    seats = {
        "game": numbers.repeat(2),
        "seat": np.tile([1, 2], games),
        "clan": np.array(TRIO.ids)[deals.ravel()],
        "win_share": np.column_stack([won, won if contest.is_cooperative else ~won]).ravel() * 1.0,
    }
    measures = GameMeasures(contest=contest)
    return faction_sums(
        [ScenarioRows({"seats": pl.DataFrame(seats)}, games, measures, None, networks=networks)], [TRIO]
    )


def gap_of_a(sums):
    return next(own.gap for own in standings(sums) if own.id == "a")


def test_the_intervals_cover_the_true_gap_among_rivals_and_in_a_co_op():
    rng = np.random.default_rng(1)

    def duel(deals, _):
        return 0.6 + 0.1 * (deals[:, 0] == 0) - 0.1 * (deals[:, 1] == 0)

    def co_op(deals, _):
        return 0.3 + 0.1 * (deals == 0).any(axis=1)

    for chances, contest in ((duel, Contest()), (co_op, Contest(is_cooperative=True))):
        covered = sum(not gap_of_a(synthetic(rng, chances, contest)).excludes(0.1) for _ in range(200))
        assert 0.92 <= covered / 200 <= 0.98


def test_the_habits_of_networks_are_not_taken_for_a_strong_clan():
    rng, unfair = np.random.default_rng(1), {}
    for counted in (4, 1):
        unfair[counted] = 0
        for _ in range(40):
            habits = rng.normal(0, 0.1, 4)

            def chances(deals, _, habits=habits):
                own = habits[np.arange(1, len(deals) + 1) % 4]
                return 0.5 + own * (deals[:, 0] == 0) - own * (deals[:, 1] == 0)

            unfair[counted] += (
                judged([synthetic(rng, chances, Contest(), counted, 8000)], 0.02)[0].word == "unfair"
            )
    assert unfair[4] <= 2 and unfair[1] >= 10


@pytest.mark.slow
def test_compare_ranks_an_edit_to_a_clan_by_the_clans_wins(study):
    summary = study("compare", set="clans.wolf.pips=4", with_="clans.wolf.pips=0..2:2", games=40_000).summary
    assert summary["goals"] == ["factions"]
    assert (summary["best"]["name"], summary["best"]["confirmed"]) == ("clans.wolf.pips=0", True)
    assert summary["answer"] == "With clans.wolf.pips=0, the factions are level."


@pytest.mark.slow
def test_rebalance_levels_a_planted_clan_by_its_own_number(study):
    summary = study("rebalance", set=["clans.*.pips=2", "clans.wolf.pips=7"], goal="factions").summary
    assert [(edit["key"], edit["after"]) for edit in summary["edits"]] == [("clans.wolf.pips", 2)]
    assert summary["goals"][0]["met"] and summary["ready_to_print"]
    assert covers(summary["goals"][0]["before"], duel_share(5) - 1 / 2)
