"""The study `plans`, and its answers in a checkup, on a game in which each flaw can be planted."""

from math import comb

import pytest

import balance
from balance.runs.publish import game_report
from balance.runs.store.folder import RunFolder
from balance_reports.studies.checkup.evidence import CheckupEvidence
from balance_reports.studies.plans.evidence import PlansEvidence
from balance_reports.studies.plans.report import plans_report
from tests.studies import GARDEN

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("undrawn")]

STRONG_ROSE, PAIRED_HIVE, LEVEL_WEED = "cards.rose.points=10", "cards.hive.bonus=8", "cards.weed.points=3"
GROWING_VINE = "cards.vine.growth=4"
ROSE_ON_OFFER = 1 - comb(84, 4) / comb(87, 4)  # Three of the 87 cards are roses, and four are dealt.
# A seat digs only where it has just walked to, and resting does nothing.
DIGGING = """
PLAYERS = 1
class Game(Position):
    points: Players[int]
    has_walked: bool
class Move(IntEnum):
    REST = 0
    WALK = 1
    DIG = 2
def list_moves(game, pack):
    yield Move.REST
    yield Move.DIG if game.has_walked else Move.WALK
def make_move(game, pack, move):
    game.points[0] += game.roll(2) + 6 * (move == Move.DIG)
    game.has_walked = move == Move.WALK
    game.next_seat()
def is_over(game, pack):
    return game.round_number > 6
"""
TRAINED = {"strategy": "learned", "train_seconds": 1.5, "games": 300}


@pytest.fixture
def study(tmp_path_factory):
    def play(name="plans", **options):
        usual = {"game": GARDEN, "strategy": "greedy", "players": 2, "games": 600, "seed": 1, "threads": 1}
        return getattr(balance, name)(**usual | options, out=tmp_path_factory.mktemp("run"), quiet=True)

    return play


def by_id(rows):
    return {row["id"]: row for row in rows}


def judged(summary, *verdicts):
    return {row["id"] for row in summary["cards"] if row["verdict"] in verdicts}


def pairs(summary):
    return [row["ids"] for row in summary["pairs"] if row["verdict"] == "pair"]


def test_a_ban_costs_what_can_be_worked_out_by_hand(study):
    summary = study(players=1, set=[STRONG_ROSE, LEVEL_WEED, "rounds=1"], games=3000).summary
    cost = by_id(summary["cards"])["rose"]["cost_of_ban"]
    assert summary["judged_by"] == "score"
    assert abs(cost["value"] - 7 * ROSE_ON_OFFER) < cost["high"] - cost["low"] < 0.2


def test_a_planted_card_pair_and_dead_card_are_each_found_and_nothing_else(study):
    result = study(set=[STRONG_ROSE, PAIRED_HIVE])
    summary = result.summary
    assert (judged(summary, "too good"), judged(summary, "dead")) == ({"rose"}, {"weed"})
    assert pairs(summary) == [["clover", "hive"]]
    assert summary["dominant"] is None
    assert all(by_id(summary["cards"])[name]["confirmed"] for name in ("rose", "weed"))


def test_what_was_picked_is_played_again_on_other_seeds(study):
    scenarios = RunFolder.open(study(set=[STRONG_ROSE, PAIRED_HIVE], games=200).folder).manifest.scenarios
    seeds = {stored.name: stored.seed for stored in scenarios}
    stages = ["screening-without-rose@1", "without-rose@1", "fresh-with-weed@1"]
    stages += ["pair-screening-1-neither@1", "pair-1-neither@1"]
    assert len({seeds[stage] for stage in stages}) == len(stages)


def test_a_pair_of_rare_cards_is_judged_by_the_games_in_which_they_meet(study):
    rare = [f"cards.{name}.{change}" for name in ("clover", "hive") for change in ("copies=3", "points=8")]
    summary = study(set=[*rare, "cards.hive.bonus=20", "weather=20"], games=3000).summary
    (pair,) = (row for row in summary["pairs"] if row["verdict"] == "pair")
    assert pair["ids"] == ["clover", "hive"]
    assert pair["interaction"]["value"] < (pair["first"]["value"] + pair["second"]["value"])


def test_two_good_cards_that_do_nothing_for_each_other_are_no_pair(study):
    summary = study(set=["cards.apple.points=9", "cards.bean.points=9"]).summary
    assert ["apple", "bean"] in [row["ids"] for row in summary["pairs"]]
    assert pairs(summary) == []


def test_level_cards_have_no_flaw(study):
    summary = study(set=LEVEL_WEED).summary
    assert not judged(summary, "dominant", "too good", "dead", "matters")
    assert (pairs(summary), summary["dominant"], summary["verdict"]) == ([], None, "fine")


def test_players_who_cannot_adapt_show_no_plan_to_dominate(study):
    summary = study(set=[GROWING_VINE, "cards.vine.points=4"], games=300).summary
    assert (summary["dominant"], summary["verdict"]) == (None, "undecided")
    assert summary["answer"].startswith("A plan that rests on Vine may dominate.")


def test_a_card_that_every_plan_takes_many_of_is_a_staple_and_no_plan(study):
    changes = ["rounds=8", "cards.apple.points=6", "cards.rose.copies=6", "cards.rose.points=10"]
    summary = study(set=changes, games=300).summary
    assert by_id(summary["cards"])["apple"]["cost_of_ban"]["low"] > 0.1
    assert judged(summary, "staple") == {"apple"}
    assert "Rose may dominate: staples aside, it is the card that a seat can least" in summary["answer"]


def test_kinds_of_move_that_good_play_mixes_are_staples_and_no_plan(study, game_file):
    summary = study(game=game_file(DIGGING), players=1, **TRAINED).summary
    staples = {row["id"] for row in summary["moves"] if row["verdict"] == "staple"}
    assert (summary["dominant"], staples) == (None, {"walk", "dig"})


def test_a_barred_seat_learns_to_drop_what_only_served_the_barred_card(study):
    result = study(set=["cards.hive.points=-1", "cards.hive.bonus=16"], **TRAINED)
    evidence = RunFolder.open(result.folder).evidence(PlansEvidence)
    before, after = (stage.bans["clover"] for stage in (evidence.screened, evidence.confirmed))
    assert after.profile.times("hive") < before.profile.times("hive") / 2
    assert after.with_it.low > before.with_it.value


def test_a_planted_line_is_the_first_problem_of_a_checkup_and_is_told_in_words(study):
    result = study("checkup", set=GROWING_VINE, since="none", **TRAINED | {"games": 5000})
    summary, folder = result.summary, RunFolder.open(result.folder)
    assert summary["answer"].startswith("One plan dominates, and it rests on Vine.")
    assert summary["advice"].startswith("Weaken Vine, or strengthen")
    assert by_id(summary["questions"])["dead_cards"]["answer"].startswith("Weed is dead.")
    found = next(own.found for own in folder.evidence(CheckupEvidence).asked if own.id == "dominant_plan")
    report = plans_report(PlansEvidence.model_validate(found), game_report(folder), folder.info, 0.02)
    assert report.summary["dominant"]["ids"] == ["vine"]
    assert "Vine (twice, from round" in report.summary["dominant"]["description"]


def test_a_checkup_names_the_planted_cards_and_a_game_to_watch_for_each(study, linked_replays):
    result = study("checkup", set=[STRONG_ROSE, PAIRED_HIVE], since="none", games=1500)
    problems = {
        row["id"]: row["answer"].partition(".")[0]
        for row in result.summary["questions"]
        if row["verdict"] == "problem"
    }
    assert problems.items() >= {
        ("broken_cards", "Rose is too good"),
        ("dead_cards", "Weed is dead"),
        ("combinations", "Clover and Hive are worth far more together than apart"),
    }
    page = (result.folder / "report.html").read_text("utf-8")
    for link in ("Seat 1 wins with Rose", "Seat 1 has to take Weed", "Seat 1 wins with Clover and Hive"):
        assert link in page


def test_components_gives_a_worth_as_a_plan_that_counts_how_often_a_card_comes(study, read_report):
    result = study("components", players=1, set=[STRONG_ROSE, "rounds=1"], games=30_000)
    rows = by_id(result.summary["components"])
    cost = rows["rose"]["cost_of_ban"]
    assert abs(cost["value"] - 7 * ROSE_ON_OFFER) < cost["high"] - cost["low"] < 0.3
    assert rows["rose"]["lead_effect"]["value"] == pytest.approx(7, abs=0.1)
    assert rows["weed"]["cost_of_ban"] is None
    assert "Worth as a plan" in read_report(result.folder)


def test_unequal_players_are_refused(study):
    with pytest.raises(balance.InputError, match="one strategy for every seat"):
        study(strategy="greedy,random")


def test_a_game_with_nothing_to_go_without_is_refused(study, game_file):
    numbers_only = """
        class Move(NamedTuple):
            pips: int
        def list_moves(game, pack):
            yield Move(1)
            yield Move(2)
        def make_move(game, pack, move):
            game.points[game.seat] += move.pips
            game.next_seat()
    """
    with pytest.raises(balance.InputError, match=r"nothing to go without.*@takes"):
        study(game=game_file(numbers_only), strategy="random", plain_python=True)
