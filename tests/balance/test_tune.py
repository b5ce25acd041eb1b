import tomllib

import pytest

import balance

pytestmark = pytest.mark.slow

RHINO = {"game": "rhino-hero", "seed": 1, "quiet": True}
SPOILED = "race = 0.1\npass_danger = 0\nkeep_symbol = 0\nshed_double = 0\nsave_double = 1\nhold_rhino = 0.2\n"


@pytest.fixture(scope="module")
def tuned(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tuned")
    (folder / "spoiled.toml").write_text(SPOILED)
    return balance.tune(strategy=str(folder / "spoiled.toml"), games="3m", out=folder / "run", **RHINO)


def test_tuning_gets_spoiled_weights_back_to_level(tuned, read_report):
    assert tuned.summary["start_win_share"]["high"] < 0.31
    assert tuned.summary["win_share"]["value"] > 1 / 3 - 0.01
    assert tuned.summary["verdict"] == "stronger"
    read_report(tuned.folder)


def test_page_of_a_tuning_is_sound(tuned, open_report):
    open_report(tuned.folder)


def test_the_result_is_a_weights_file_that_can_be_tuned_against(tmp_path):
    first = balance.tune(games=2000, keep="race", out=tmp_path / "first", **RHINO)
    path = first.folder / first.summary["weights_file"]
    assert tomllib.loads(path.read_text())["weights"] == first.summary["weights"]
    assert "race" not in first.summary["weights"]
    # Its name is also that of the new result.
    second = balance.tune(games=2000, against=str(path), out=tmp_path / "second", **RHINO)
    for seat in range(3):
        names = ["tuned #1" if each == seat else "tuned #2" for each in range(3)]
        assert balance.replay(second.folder, 1, scenario=",".join(names)).data["strategies"] == names


@pytest.mark.parametrize(
    ("option", "value", "problem"),
    [
        ("--against", "mixed", "one strategy"),
        ("--strategy", "greedy", "can be tuned"),
        ("--keep", "rase", "race"),
    ],
)
def test_what_cannot_be_tuned_is_refused(cli, option, value, problem):
    refused = cli("tune", "--game", "rhino-hero", option, value, "--dry-run")
    assert refused.code == 2
    assert problem in refused.err
