"""Runs on which a careless report would be surer than its evidence, or would leave out what matters."""

import json
from pathlib import Path

import pytest

import balance

pytestmark = pytest.mark.usefixtures("undrawn")

RHINO = {"game": "rhino-hero", "seed": 1, "quiet": True}
STALLING = {"players": 2, "set": "round_limit=2", "seed": 1, "quiet": True}


def settings_pack(folder, text):
    folder.mkdir()
    (folder / "settings.toml").write_text(text)
    return folder


@pytest.mark.parametrize(
    ("study", "options"),
    [
        ("simulate", {}),
        ("compare", {"with_": "start_money=20"}),
        ("components", {}),
        ("twists", {"twists": "paid_dice"}),
    ],
)
def test_games_that_hit_the_round_limit_are_told_first(study, options, tmp_path):
    found = getattr(balance, study)(**options, **STALLING, games=20, out=tmp_path)
    assert "round limit" in found.findings[0]
    assert found.summary["stalled"][0]["share"]["value"] > 0.9


def test_a_few_trials_earn_no_tier(tmp_path):
    found = balance.components(games=20, out=tmp_path, **RHINO)
    assert {each["tier"] for each in found.summary["components"]} <= {"undecided", "never offered"}


def test_a_card_that_is_cheaper_and_scores_more_is_seen_to_be_strictly_better(tmp_path, cli):
    assert cli("pack", "export", "box").code == 0
    with Path("box/attractions.csv").open("a") as table:
        columns = Path("box/attractions.csv").read_text("utf-8-sig").splitlines()[0].split(",")
        card = {"id": "bargain", "name": "Bargain", "kind": "ride", "cost": 1, "points": 12, "seats": 3}
        table.write(",".join(str(card.get(column, "")) for column in columns) + "\n")
    found = balance.components(pack="box", games=10, seed=1, out=tmp_path / "run", quiet=True)
    assert {"id": "bargain", "than": "hyper_coaster"} in found.summary["strictly_better"]


def test_a_roof_that_becomes_like_another_keeps_its_id(tmp_path):
    (card,) = balance.compare(with_="roofs.plain_1.walls=2", games=600, out=tmp_path, **RHINO).summary[
        "cards"
    ]
    assert (card["id"], card["after"]["offered"]["value"] > 0.5) == ("plain_1", True)


def test_a_precision_is_not_reached_by_a_few_games_that_agree(tmp_path):
    slight = {"with_": "collapse.level=-2.998", "precision": 0.01, "games": 40_000, "seed": 3}
    found = balance.compare(**RHINO | slight, out=tmp_path)
    assert json.loads((found.folder / "run.json").read_bytes())["scenarios"][0]["games"] == 40_000


def test_a_comparison_lists_what_differs_between_its_sides(tmp_path, read_report):
    def run(name, text, seed):
        pack = settings_pack(tmp_path / f"{name} pack", f"walls = 26\n{text}")
        return balance.simulate(**RHINO | {"seed": seed}, pack=pack, games=50, out=tmp_path / name).folder

    sides = run("one", "", 1), run("other", 'foundation = "expert"', 2)
    text = read_report(balance.compare(*sides, out=tmp_path / "both", quiet=True).folder)
    changes = text.partition("Your changes")[2].strip().splitlines()[0]
    assert ("foundation" in changes, "walls" in changes) == (True, False)
    assert "The same game after it" not in text


def test_of_many_changes_the_one_that_moves_the_seats_is_told(tmp_path):
    changes = ["collapse.level=-6..-4", "walls=27", "hand=[9,5,5]"]
    found = balance.compare(with_=changes, games=2000, out=tmp_path, **RHINO)
    assert "hand=[9,5,5]" in " ".join(found.findings)
    assert "No seat's win share" not in " ".join(found.findings)


def test_files_hold_no_infinity_where_games_are_too_few(tmp_path):
    folder = balance.components(games=2, out=tmp_path, **RHINO).folder
    for path in folder.glob("*.json"):
        json.loads(path.read_bytes(), parse_constant=pytest.fail)
    for path in folder.glob("tables/*"):
        assert not {"inf", "-inf", "nan"} & set(path.read_text("utf-8").replace("\n", ",").split(","))


def test_a_range_over_packs_is_called_one(tmp_path, read_report):
    found = balance.simulate(games=2000, doubt=3, out=tmp_path, **RHINO)
    assert "range_over_the_packs" in found.tables["doubt_packs"]
    assert "±0.0)" not in read_report(found.folder)


def test_a_replay_tells_of_no_visitor_eaten_where_none_was(island_run):
    for number in (1, 2, 3):
        assert "−0" not in balance.replay(island_run.folder, number, quiet=True).text
