from itertools import count
from pathlib import Path

import pytest

import balance
from balance_sim.rhino_hero.logs import read_log
from tests.logs import simulated, turn_log
from tests.playing import scenario
from tests.sim.rhino_hero.table import only

pytestmark = pytest.mark.slow

EXAMPLES = Path(__file__).parents[2] / "examples/rhino-hero"
GAMES, TURNS = "players,hand,storeys,ending\n", "game,player,walls,rhino_moved,roofs,failed\n"


@pytest.fixture
def fit(tmp_path):
    runs = count()

    def calibrate(text, **options):
        (tmp_path / "log.csv").write_text(text, "utf-8")
        return balance.calibrate(tmp_path / "log.csv", out=tmp_path / str(next(runs)), quiet=True, **options)

    return calibrate


@pytest.fixture
def read(tmp_path):
    def log(text, encoding="utf-8", changes=()):
        (tmp_path / "log.csv").write_bytes(text.encode(encoding))
        return read_log(tmp_path / "log.csv", scenario(game="rhino-hero", changes=changes).pack)

    return log


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    return balance.calibrate(EXAMPLES / "simulated-games.csv", out=tmp_path_factory.mktemp("fit"), quiet=True)


def level(result):
    return result.summary["parameters"]["level"]


def width(estimate):
    return estimate["high"] - estimate["low"]


def test_page_of_the_example_has_two_charts(example, open_report):
    assert open_report(example.folder).locator("section svg").count() == 2


def test_the_example_gives_back_the_level_that_it_was_simulated_with(example, read_report):
    assert (
        (EXAMPLES / "simulated-games.csv").read_text().startswith("# SIMULATED with collapse.level = -3.8.")
    )
    assert level(example)["low"] < -3.8 < level(example)["high"] < -3
    assert [example.summary[key] for key in ("games", "collapses", "fitted")] == [30, 18, ["level"]]
    read_report(example.folder)
    assert balance.report(example.folder).summary == example.summary


def test_the_fitted_pack_moves_the_odds_and_replaces_the_band(example, tmp_path):
    options = {"players": 3, "games": 5000, "seed": 1, "out": tmp_path, "quiet": True}
    summary = balance.collapse(pack=example.folder / "pack", **options).summary
    assert summary["calibrated"]
    assert summary["cells"][4]["model_band"] == pytest.approx(example.summary["collapse"], abs=0.04)
    assert width(example.summary["collapse"]) < 0.35


def test_a_setting_changed_after_the_fit_is_not_passed_off_as_fitted(example, cli):
    options = ("--pack", example.folder / "pack", "--set", "collapse.level=-1", "--games", 9, "--json")
    assert "but for your own level" in cli("simulate", "--game", "rhino-hero", *options).json["findings"][-1]


def test_calibrating_over_an_earlier_fit_counts_no_game_twice(example, fit):
    again = fit((EXAMPLES / "simulated-games.csv").read_text(), pack=example.folder / "pack")
    assert again.summary["parameters"] == example.summary["parameters"]


@pytest.mark.parametrize("truth", [-4.5, -2])
def test_a_long_log_of_games_recovers_a_level_far_from_the_default(fit, truth):
    found = level(fit(simulated(5000, 1, [f"collapse.level={truth}"])[0].write_csv()))
    assert found["value"] == pytest.approx(truth, abs=0.07)
    assert width(found) < 0.12


@pytest.fixture(scope="module")
def turns_fit(tmp_path_factory):
    folder = tmp_path_factory.mktemp("turns")
    changes = ["collapse.level=-4", "collapse.clumsy=1.3", "clumsiness=[0,1,-1]"]
    (folder / "log.csv").write_text(turn_log(simulated(600, 1, changes)[1]).write_csv(), "utf-8")
    return balance.calibrate(folder / "log.csv", out=folder / "run", quiet=True)


def test_a_log_of_turns_fits_all_six_settings(turns_fit, read_report):
    found = turns_fit.summary["parameters"]
    assert (turns_fit.summary["games"], len(turns_fit.summary["fitted"])) == (600, 6)
    assert (found["level"]["value"], found["clumsy"]["value"]) == pytest.approx((-4, 1.3), abs=0.35)
    assert any("clumsy clearly off the default" in finding for finding in turns_fit.findings)
    read_report(turns_fit.folder)


def test_page_names_the_setting_that_is_off_the_default(turns_fit, open_report):
    assert "clumsy clearly off the default" in open_report(turns_fit.folder).inner_text(".findings")


@pytest.mark.parametrize("by_turn", [False, True])
@pytest.mark.parametrize(("ending", "falls"), [("last_roof", 0), ("collapse", 5)])
def test_five_games_that_all_stand_or_all_fall_give_a_wide_interval(fit, by_turn, ending, falls):
    games, turns = simulated(100)
    chosen = games.with_row_index("game", 1).filter(ending=ending).head(5)
    turns = turns.filter(turns["game"].is_in(chosen["game"].to_list()))
    result = fit((turn_log(turns) if by_turn else chosen).write_csv())
    assert result.summary["collapses"] == falls
    assert -9 < level(result)["low"] < level(result)["high"] < 2
    assert width(level(result)) > 1.5
    assert level(result)["high"] > -3 if falls else level(result)["value"] < -4


def test_games_that_stood_count_as_survivals(fit):
    fallen = GAMES + "3,5,8,collapse\n" * 5
    assert level(fit(fallen + "3,5,11,last_roof\n" * 5))["value"] < level(fit(fallen))["value"] - 0.5


def test_a_tower_taller_than_any_simulated_one_is_fitted(fit):
    assert -9 < level(fit(GAMES + "2,15,27,collapse\n"))["value"] < -5


def test_the_odds_are_for_the_table_that_the_log_has_most_of_even_with_a_tiny_deck(fit):
    log = GAMES + "3,2,2,collapse\n" + "2,4,7,last_roof\n" * 2
    assert "For 2 players, hands of 4," in fit(log, set=only(plain_2=5, rhino_1=3)).findings[0]


def test_a_setting_of_ones_own_is_where_the_fit_starts(fit):
    log = GAMES + "3,5,4,collapse\n" * 20
    own = fit(log, set="collapse.height=1")
    assert own.summary["parameters"]["height"] == {"value": 1, "low": 0, "high": 2}
    assert level(own)["value"] < level(fit(log))["value"] - 0.5
    assert "collapse.height = { value = 1.0" in (own.folder / "pack/settings.toml").read_text()


def test_the_packs_clumsiness_stands_in_for_a_missing_column(fit, read):
    log = GAMES + "3,5,7,collapse\n" * 40
    assert level(fit(log, set="clumsiness=1"))["value"] == pytest.approx(
        level(fit(log))["value"] - 0.7, abs=0.05
    )
    assert read(TURNS + "1,a,2,0,1,\n", changes=["clumsiness=1"]).turns[0].clumsiness == 1
    with pytest.raises(balance.InputError, match=r"line 2: .* each turn needs its own"):
        read(TURNS + "1,a,2,0,1,\n", changes=["clumsiness=[0,1,1]"])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp949", "utf-16"])
def test_a_log_as_people_save_it_reads_like_a_clean_one(read, encoding):
    games = "우리 집 기록\r\n\r\nPlayers; HAND ;Storeys;Ending;메모\r\n3;5,5,4;7.0; Last Roof ;비\r\n;;;;\r\n"
    assert read(games, encoding) == read(GAMES + '3,"5,5,4",7,last_roof\n')
    turns = (
        "Game\tPlayer\tWalls\tRhino moved\tRoofs\tFailed\n1\t민수\t2\tno\t1\tno\n1\t지우\t-\tYES\t\tRhino\n"
    )
    assert read(turns, encoding) == read(TURNS + "1,민수,2,0,1,\n1,지우,0,1,0,rhino\n")


@pytest.mark.parametrize(
    ("log", "cause"),
    [
        (GAMES + "6,5,3,collapse", "column players: 6 is too high"),
        (GAMES + "3,5,3,colapse", "Did you mean 'collapse'"),
        (GAMES + "3,5,,collapse", "column storeys: a value is needed"),
        (GAMES + "3,5 5,3,collapse", "hand lists 2 seats, but 3 played"),
        (GAMES + "5,7,3,collapse", "needs 35 roofs"),
        (GAMES + "2,15,28,collapse", "storey 29 cannot be built with 28 walls"),
        (GAMES + "3,5,16,collapse", "nobody builds storey 17"),
        (GAMES + "3,5,2,last_roof", "nobody can lay 5 roofs by storey 2"),
        (GAMES + "3,5,13,walls_used", "cannot run out by storey 13"),
        (
            "players;hand;storeys;ending;clumsiness\n2;7;3;collapse;0,5",
            "Write '0.5' for decimals, or '0 5' by seat",
        ),
        (TURNS + "1,a,2,0,1,yes", "Choose from rhino, walls"),
        (TURNS + "1,a,2,0,1,rhino", "rhino_moved must be 1"),
        (TURNS + "1,a,0,0,1,", "walls must be 1 or 2"),
        (TURNS + "1,a,2,0,0,", "roofs must be 1 or 2"),
        (TURNS + "1,a,2,0,1,second_roof", "roofs must be 2"),
        (TURNS + "1,a,2,1,1,", "first turn"),
        (TURNS + "1,a,2,0,1,roof\n\n1,b,2,0,1,", "already fallen"),
        (TURNS + "\n".join(["1,a,2,0,1,"] * 15), "28 walls"),
        (TURNS + "\n".join(["1,a,1,0,2,"] * 16), "31 roofs"),
        (TURNS + "\n".join(f"1,{name},1,0,1," for name in "abcdef"), "more than 5 players"),
    ],
)
def test_an_impossible_last_row_is_refused_with_its_line_and_cause(read, log, cause):
    with pytest.raises(balance.InputError, match=rf"line {len(log.splitlines())}\b.*{cause}"):
        read(log)


@pytest.mark.parametrize(("players", "hand"), [(2, 1), (2, 15), (3, 3), (5, 6)])
def test_no_game_that_the_engine_plays_is_refused(read, players, hand):
    games, turns = simulated(300, 1, ["collapse.level=-5"], players, hand)
    assert read(games.write_csv()).ends() == read(turn_log(turns).write_csv()).ends()


@pytest.mark.parametrize("blank", ["blank-games.csv", "blank-turns.csv"])
def test_a_blank_log_asks_to_be_filled_in(cli, blank):
    done = cli("calibrate", EXAMPLES / blank)
    assert done.code == 2
    assert "no games yet" in done.err


def test_a_log_may_use_plain_words_and_hears_of_every_bad_line(tmp_path):
    log = tmp_path / "log.csv"
    log.write_text(
        "Players,Hand,Stories,Ending\n3,5,8,Fell over\n3,5,9 floors,fell\n3,5,7,collapsed\n9,5,7,fell\n"
    )
    with pytest.raises(
        balance.InputError, match=r"line 3, column storeys.*\nOther lines with a mistake: 5\.$"
    ):
        balance.calibrate(log)
