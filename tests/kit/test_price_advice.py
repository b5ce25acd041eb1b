"""What `components` and `rebalance` say of small, one-sided and degenerate games."""

import html
import re
import shlex
import shutil
from pathlib import Path

import pytest

import balance
from balance.runs.store.folder import RunFolder
from balance.scenarios.options import ScenarioOptions
from balance.studies.rebalance.search import EditSearch
from tests.kit.games import HARBOUR
from tests.studies import outcome

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("undrawn")]

CARDS = """id,name,copies,cost,points,is_crown
chip,Chip,1,1,1,0
slab,Slab,1,3,2,0
block,Block,1,4,3,0
pillar,Pillar,1,5,4,0
crown,Crown,1,6,12,1
"""
STUDIES = ["components", "rebalance"]
KEEP_OR_CHANGE = re.compile(r"Change|Print|For these players, no piece needs")


@pytest.fixture
def quarry(tmp_path):
    """The crown is far too good, but at any price that would level it nobody can end the game."""
    game = shutil.copy(Path(__file__).with_name("quarry.py"), tmp_path)
    (tmp_path / "cards.csv").write_text(CARDS)

    def run(study, **options):
        usual = {"game": game, "games": 1000, "seed": 1, "quiet": True, "threads": 1, "out": tmp_path / "run"}
        return getattr(balance, study)(**usual | options)

    return run


def assert_advises_nothing(found):
    summary = found.summary
    assert not KEEP_OR_CHANGE.match(summary["advice"]), summary["advice"]
    assert not summary.get("ready_to_print")
    assert all(row["suggested_price"] == row["price"] for row in summary.get("components", ()))


def piece(found, name):
    return next(row for row in found.summary["components"] if row["id"] == name)


@pytest.mark.parametrize("study", STUDIES)
@pytest.mark.parametrize(
    ("changes", "harm"),
    [
        ([], "some games could not be played to their end"),
        (["last_round=60"], "games ran far longer"),
        (["head_start=[500,0]"], "some games could not be played to their end"),
    ],
)
def test_a_price_that_breaks_the_game_is_played_and_dropped(quarry, read_report, study, changes, harm):
    found = quarry(study, set=changes, keep_rows=True)
    assert_advises_nothing(found)
    if study == "components":
        crown = piece(found, "crown")
        assert (crown["tier"], crown["tried_price"] > 8) == ("too good", True)
        assert crown["not_advised_because"] == harm
    else:
        (dropped,) = found.summary["dropped"]
        assert (dropped["key"], dropped["because"], found.summary["edits"]) == ("cards.crown.cost", harm, [])
        assert "crown,Crown,6," in (found.folder / "pack/cards.csv").read_text("utf-8-sig")
        assert "Crown" not in (found.folder / "errata.txt").read_text("utf-8")
    assert harm in read_report(found.folder)
    assert balance.resume(found.folder, quiet=True).summary == found.summary


@pytest.mark.parametrize("study", STUDIES)
def test_a_price_that_nobody_can_pay_mends_no_card(quarry, study):
    found = quarry(study, set=["last_round=6", "crowns=99"])
    assert_advises_nothing(found)
    assert re.search("hardly anyone could take (it|the piece) any more", " ".join(found.findings))


def test_an_edit_that_leaves_its_card_further_out_is_dropped_and_the_rest_are_played_again(
    quarry, monkeypatch
):
    def overshoot(search, run, first):
        """The crown goes from far too good to worse than nothing, and the pillar comes into line."""
        search.out_of_line |= {"crown", "pillar"}
        return {
            variable: {"crown": -40, "pillar": -6}[variable.pieces[0]] for variable in search.card_variables
        }

    monkeypatch.setattr(EditSearch, "run", overshoot)
    # Players who bought the crown at any loss would make every other card look too good beside it.
    changes = ["last_round=6", "cards.crown.is_crown=0", "cards.pillar.points=10"]
    found = quarry("rebalance", set=changes, vary="cards.crown.points,cards.pillar.points")
    summary = found.summary
    assert [(edit["key"], edit["after"]) for edit in summary["dropped"]] == [("cards.crown.points", -28)]
    assert [(edit["key"], edit["after"]) for edit in summary["edits"]] == [("cards.pillar.points", 4)]
    crown = next(row for row in summary["cards"] if row["id"] == "crown")
    assert (crown["tier_after"], crown["edited"], summary["ready_to_print"]) == ("too good", False, False)
    written = ScenarioOptions(found.folder.with_name("quarry.py"), pack=found.folder / "pack").user_pack()
    assert RunFolder.open(found.folder).stored("after@fresh-1").pack_hash == written.fingerprint()


@pytest.mark.parametrize("study", STUDIES)
@pytest.mark.parametrize("games", [2, 20])
def test_a_handful_of_games_advises_neither_to_keep_nor_to_change(quarry, read_report, study, games):
    found = quarry(study, games=games)
    assert_advises_nothing(found)
    assert found.summary["advice"].startswith("Play more games")
    read_report(found.folder)


@pytest.mark.parametrize("goal", ["seats", "rounds=4..7", "score=high"])
def test_a_handful_of_games_gives_no_figure_for_a_goal(quarry, goal):
    summary = quarry("rebalance", goal=goal, vary="head_start", games=8).summary
    (found,) = summary["goals"]
    assert (found["outcome"], found["after"]["value"]) == ("undecided", None)
    assert [figure["label"] for figure in summary["key_figures"]] == ["edits"]
    assert "%" not in next(finding for finding in summary["findings"] if summary["answer"] in finding)


@pytest.mark.parametrize("study", STUDIES)
def test_where_only_a_tie_break_decides_no_card_is_called_sound(quarry, study):
    found = quarry(study, set="cards.*.points=0")
    assert_advises_nothing(found)
    rows = found.summary.get("components") or found.summary["cards"]
    assert {row.get("tier") or row["tier_after"] for row in rows} == {"undecided"}


@pytest.mark.parametrize("study", STUDIES)
def test_where_every_game_ties_no_price_is_changed_and_the_reason_is_given(quarry, study):
    found = quarry(study, set=["cards.*.points=0", "cards.*.is_crown=0", "last_round=6"])
    assert found.summary["advice"] in ("Change nothing.", "For these players, no piece needs to change.")
    assert "never changed anyone's lead" in " ".join(found.findings)


@pytest.mark.parametrize("study", STUDIES)
def test_cards_that_nobody_can_afford_are_not_counted_as_sound(quarry, study):
    alike = ["last_round=6", "cards.*.points=2", "cards.*.is_crown=0", "cards.*.cost=3"]
    found = quarry(study, set=[*alike, "cards.crown.cost=30", "cards.pillar.cost=30"])
    assert_advises_nothing(found)
    assert "No game gave anyone the chance to take Pillar and Crown." in " ".join(found.findings)


def test_a_sweep_goes_on_past_prices_at_which_no_game_ends(quarry):
    found = quarry("components", price="crown,pillar", set="cards.pillar.cost=10", games=3000)
    assert list(found.tables["price_crown"]["price"]) == [0, 1, 3, 5, 6, 8]
    assert "It is too good at every price that was measured, from 0 to 8." in " ".join(found.findings)
    assert list(found.tables["price_pillar"]["price"]) == [2, 5, 7]
    for price in found.summary["prices"]:
        assert price["break_even"] == piece(found, price["id"])["break_even"]


def test_a_confirmed_edit_is_ready_and_links_to_one_deal_before_and_after(quarry):
    options = {"goal": "rounds=6.5..7.5", "vary": "last_round", "set": ["last_round=6", "crowns=99"]}
    found = quarry("rebalance", **options, games=400)
    assert (found.summary["ready_to_print"], found.summary["not_ready_because"]) == (True, [])
    assert found.summary["advice"] == "Print this: “Last round: 7 (was 6).”"
    assert found.summary["goals"][0]["adapted"]["after"]["value"] is None
    before, after = (
        balance.replay(found.folder, 1, scenario=name, quiet=True).data["seed"]
        for name in re.findall(r"--scenario (\S+@fresh)", " ".join(commands_in(found.folder)))
    )
    assert before == after


def commands_in(folder):
    page = (folder / "report.html").read_text("utf-8")
    lines = (html.unescape(re.sub("<[^>]*>", "", line)) for line in re.findall(r"(?s)<dd>(.*?)</dd>", page))
    return [line.strip() for line in lines if line.strip().startswith("balance ")]


@pytest.mark.parametrize("study", STUDIES)
def test_every_advised_command_has_the_set_up_and_runs_without_the_users_files(study, cli, tmp_path):
    shutil.copytree(HARBOUR.parent, "mine")
    Path("box").mkdir()
    Path("box/settings.toml").write_text("wage = 3")
    Path("keen.toml").write_text("coin = 1.3")
    setup = ["--game", "mine/harbour.py", "--pack", "box", "--strategy", "keen.toml", "--players", 2]
    assert cli(study, *setup, "--games", 1000, "--seed", 1, "--threads", 1, "--out", "run").code == 0
    shutil.rmtree("mine")
    shutil.rmtree("box")
    Path("keen.toml").unlink()
    advised = [shlex.split(line) for line in commands_in(tmp_path / "run") if " replay " not in line]
    assert len(advised) > 1
    for _, *words in advised:
        assert {"--game", "--pack", "--strategy", "--players"} <= set(words)
        assert cli(*words, "--dry-run").code == 0


def test_rebalance_repeats_to_the_last_digit(quarry, tmp_path):
    runs = [quarry("rebalance", game=HARBOUR, games=1000, out=tmp_path / name) for name in "ab"]
    assert outcome(runs[0]) == outcome(runs[1])
    assert len({(run.folder / "evidence.json").read_bytes() for run in runs}) == 1
