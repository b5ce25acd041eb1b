"""`difficulty` on a co-op whose rates are known exactly."""

from pathlib import Path

import pytest

import balance
from balance.base.options import StudyOptions
from balance.runs import trainer
from balance.runs.questions import Budget
from balance.runs.request import Request
from balance.runs.run import Run
from balance.runs.store.folder import RunFolder
from balance.runs.studies import STUDIES
from balance.scenarios.options import ScenarioOptions
from balance.studies.difficulty.grid import setups_of
from balance.studies.difficulty.question import Difficulty
from tests.kit.games import PIG, table
from tests.studies import DYKE, without_charts

pytestmark = pytest.mark.usefixtures("undrawn", "cli")

KEEN = {"game": DYKE, "strategy": "keen", "games": 3000, "seed": 1, "quiet": True}
GOAL = "wins=55%..65%"
LEVELS = {"easy": 4, "normal": 0, "hard": -4}


def variant(more):
    Path("dyke.py").write_text(DYKE.read_text("utf-8") + more)
    return Path("dyke.py").resolve()


def is_about(found, truth):
    """Many figures are checked, so each gets about twice its interval."""
    return abs(found["value"] - truth) <= found["high"] - found["low"] < 0.1


@pytest.fixture(scope="module")
def keen(tmp_path_factory):
    with without_charts():
        return balance.difficulty(**KEEN, goal=GOAL, out=tmp_path_factory.mktemp("keen") / "run")


def test_each_player_count_and_option_has_its_rate_and_that_of_novices(keen):
    cells = {(cell["players"], cell["options"]["level"]): cell for cell in keen.summary["cells"]}
    assert cells.keys() == {(players, level) for players in (1, 2, 3) for level in LEVELS}
    for (players, level), cell in cells.items():
        assert is_about(cell["win_rate"], (19 - 4 * players + LEVELS[level]) / 20)
    # A novice picks one move in three at random, and so naps in one game of six.
    assert is_about(cells[1, "normal"]["novice"], (15 - 3 / 6) / 20)
    assert is_about(cells[3, "normal"]["novice"], (7 - 3 * 3 / 6) / 20)
    assert "gets much harder with more players" in keen.summary["answer"]
    assert is_about(keen.summary["player_counts"]["gap"], 0.4)


def test_losses_are_told_by_their_ending_and_their_round(keen):
    losses = {
        row["cause"]: row
        for row in keen.summary["losses"]
        if (row["players"], row["options"]["level"]) == (3, "normal")
    }
    assert list(losses) == ["Breach", "Leak"]
    assert is_about(losses["Breach"]["share_of_losses"], 9 / 13)
    assert is_about(losses["Leak"]["share_of_games"], 4 / 20)
    lost_by = {row["round"]: row["lost_by_then"] for row in keen.summary["lost_by"] if row["players"] == 3}
    assert (is_about(lost_by[1], 9 / 20), is_about(lost_by[2], 13 / 20)) == (True, True)
    assert "The loss “Breach” ends 4" in keen.findings[0]
    assert "With 3 players, “Leak” ends " in keen.findings[0]


def test_the_game_to_watch_is_lost_in_the_way_that_it_says(keen):
    page = (keen.folder / "report.html").read_text("utf-8")
    words = page.split("A loss with 3 players: Breach</dt>")[1].split("</dd>")[0].split("</span>")
    number = int(words[3].removeprefix(" <span>"))
    assert "breach" in balance.replay(keen.folder, number, scenario="3p", quiet=True).text.lower()


def test_one_setting_is_fitted_to_each_player_count_on_fresh_seeds(keen):
    settings = keen.summary["settings"]
    assert [own["set"] for own in settings] == [["height=12"], ["height=16"], ["height=20"]]
    assert all(own["confirmed"] and is_about(own["win_rate"], 0.6) for own in settings)
    assert "“height” to 12 with 1 player, to 16 with 2 players and to 20" in keen.summary["advice"]
    seeds = {stored.name: stored.seed for stored in RunFolder.open(keen.folder).manifest.scenarios}
    assert {seed for name, seed in seeds.items() if "@advised" in name}.isdisjoint(
        seed for name, seed in seeds.items() if "@advised" not in name
    )


def test_an_option_that_serves_comes_before_any_number():
    result = balance.difficulty(**KEEN, goal="wins=50%..60%")
    summary = result.summary
    assert [own["set"] for own in summary["settings"]] == [["level=hard"], [], ["level=easy"]]
    assert "change nothing with 2 players" in summary["advice"]
    assert "% with 1 player, " in result.findings[1]


@pytest.mark.parametrize(("height", "players"), [(30, 1), (1, 3)])
def test_the_search_leaves_a_rate_that_no_small_step_moves(height, players):
    own = {"players": players, "level": "hard", "set": f"height={height}", "vary": ["paint", "height"]}
    goal, wanted = (GOAL, "height=16") if players == 1 else ("wins=2%..8%", "height=13")
    summary = balance.difficulty(**KEEN, **own, goal=goal).summary
    assert [own["set"] for own in summary["settings"] if own["confirmed"]] == [[wanted]]
    assert ("win all 3,000 solo games" if players == 1 else "Nobody won") in summary["answer"]


def test_a_value_that_misses_the_goal_is_not_advised():
    summary = balance.difficulty(**KEEN, players=1, goal="wins=62%..68%", vary="level").summary
    assert [(own["outcome"], own["confirmed"]) for own in summary["settings"]] == [("missed", False)]
    assert summary["advice"].startswith("No single change that was tried gives")


def test_yes_or_no_figures_say_why_if_no_ending_is_named():
    path = variant(
        "def ending(game, pack):\n    return 0\n"
        "@figure\ndef breach(game, pack) -> bool:\n    '''Lost: the dyke broke'''\n"
        "    return game.ending == Ending.BREACH\n"
        "@figure\ndef wet(game, pack) -> bool:\n    return game.ending != Ending.DRY\n"
        "@figure\ndef high_flood(game, pack) -> bool:\n    return game.flood > 3\n"
    )
    own = {"game": path, "players": 3, "level": "normal", "games": 600, "plain_python": True}
    (loss,) = balance.difficulty(**KEEN | own).summary["losses"]
    assert (loss["cause"], is_about(loss["share_of_games"], 9 / 20)) == ("The dyke broke", True)


def test_many_options_are_changed_one_at_a_time_and_within_bounds():
    fields = "".join(f"    rule_{number}: bool = False\n" for number in range(12))
    path = variant(f"class Options:\n    level: Level = Level.NORMAL\n    tides: int = 0\n{fields}")
    setups, left_out = setups_of(
        [table(path, "keen", players, plain=True) for players in (3, 1, 2)], {"rule_0"}
    )
    names = [setup.name for setup in setups]
    assert names[:3] == ["3p", "1p", "2p"]
    assert {"1p-level-easy", "2p-tides-1", "2p-rule_2-True", "3p-rule_9-True"} <= set(names)
    assert (len(names), left_out) == (25, ["rule 10 yes", "rule 11 yes"])


@pytest.mark.slow
def test_trained_players_take_the_place_of_a_weak_default_and_adapt_to_the_advice():
    path = variant("@strategy\ndef balanced(game, pack, move):\n    return move == Move.NAP\n")
    result = balance.difficulty(
        **KEEN | {"game": path, "strategy": None}, level="normal", goal=GOAL, train_seconds=1.2
    )
    cell = result.summary["cells"][-1]
    assert (cell["strategy"], is_about(cell["win_rate"], 0.35)) == ("learned", True)
    assert cell["expert"]["low"] < 0.35 < cell["expert"]["high"]
    assert cell["strategies"]["balanced"]["value"] == 0 < cell["novice"]["value"]
    assert result.summary["answer"] == "The game gets much harder with more players."
    assert is_about(result.summary["player_counts"]["trained_on"][0]["win_rate"], 0.35)
    assert result.summary["settings"][-1]["set"] == ["height=20"]
    folder = RunFolder.open(result.folder)
    networks = [folder.scenario(name).seats[0].network for name in ("3p", "3p@trained-on", "3p@advised")]
    assert len(set(networks)) == 3


@pytest.mark.slow
def test_players_adapt_to_an_option_and_a_habit_that_they_keep_is_not_blamed_on_it(monkeypatch):
    monkeypatch.setattr(trainer, "_ADAPTING_SHARE", 1.0)
    path = variant(
        "class Settings:\n    usual: int = 0\n"
        "class Options:\n    odd: bool = False\n"
        "def dyke(game, pack):\n"
        "    return 12 - 8 * ((game.naps == 0) if pack.odd else game.naps * pack.usual)\n"
    )
    own = {"game": path, "players": 1, "games": 2000, "train_seconds": 1.6, "seed": 1, "quiet": True}
    # With the usual rules no choice matters, so players who had not adapted would win 40%.
    cells = balance.difficulty(**own).summary["cells"]
    assert [is_about(cell["win_rate"], 0.6) for cell in cells] == [True, True]
    # Here they learn the opposite move first, and have too little time to unlearn it.
    result = balance.difficulty(**own | {"train_seconds": 0.8}, set="usual=1")
    is_learnt = is_about(result.summary["cells"][1]["win_rate"], 0.6)
    assert is_learnt != ("may only need other play" in " ".join(result.findings))


@pytest.mark.slow
def test_a_strategy_of_the_file_stands_in_for_players_whom_it_beats():
    own = {"strategy": None, "players": 3, "level": "normal", "train_seconds": 0.02}
    result = balance.difficulty(**KEEN | own)
    (cell,) = result.summary["cells"]
    assert (cell["strategy"], is_about(cell["win_rate"], 0.35)) == ("keen", True)
    assert cell["win_rate"] != cell["strategies"]["keen"]
    assert "Your 'keen' beat the trained players" in " ".join(result.findings)


def test_as_a_question_it_keeps_to_its_budget():
    counts = [table(DYKE, "keen", players) for players in (2, 1, 3)]
    tiny, ample = (Difficulty(Budget(counts[0], counts[1:], time, 0.02, "own", 1)) for time in (2e-5, 1))
    assert sum(batch.seconds for batch in tiny.batches) <= 2e-5
    options = StudyOptions(game=str(DYKE), seed=1, quiet=True)
    run = Run(Request(STUDIES["simulate"], options, ScenarioOptions(DYKE)), counts[0].game)
    run.plan("", ample.batches, "")
    with run.recording("question"):
        answers = Difficulty.answers(ample.play(run), counts[0].game.report, counts[0].info(), 0.02)
    assert {answer.id: answer.verdict for answer in answers} == {
        "difficulty": "fine",
        "player_counts": "problem",
    }
    assert Difficulty.why_not(table(PIG)) != Difficulty.why_not(counts[0]) == ""


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({}, "Dinosaur Island is played against rivals. fairness"),
        ({"players": 1}, "played alone for a score. simulate"),
        ({"game": PIG}, "rivals.*COOPERATIVE = True"),
        ({"game": DYKE, "vary": "height"}, "--vary goes with a --goal"),
        ({"game": DYKE, "goal": "wins=high"}, "a range of win rates"),
        ({"game": DYKE, "goal": [GOAL, "rounds=1..2"]}, "takes one goal"),
        ({"game": DYKE, "goal": GOAL, "vary": "hieght"}, "height"),
        ({"game": DYKE, "strategy": "keen,random"}, "That was with --players 1"),
        ({"game": DYKE, "strategy": "keen,keen,random"}, "names 3 strategies for 2 players"),
    ],
)
def test_a_mistake_is_refused_before_anything_is_played(options, said, monkeypatch):
    monkeypatch.setattr(Run, "plan", lambda *_, **__: pytest.fail("It was planned."))
    with pytest.raises(balance.InputError, match=said):
        balance.difficulty(**options)
