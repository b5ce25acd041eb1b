import re

import pandas as pd
import pytest

import balance
from balance.runs.engine.games import Engine
from balance.scenarios.options import ScenarioOptions
from balance.scenarios.registry import game_named, registered_games
from balance_sim.dinosaur_island.rules.vocabulary import Effect, Family
from tests.playing import play, scenario

pytestmark = pytest.mark.slow


def edit(path, change):
    change(pd.read_csv(path, dtype=str, keep_default_na=False)).to_csv(path, index=False)


@pytest.mark.parametrize("game", registered_games())
def test_an_exported_pack_is_the_shipped_one_grades_and_all(cli, tmp_path, game):
    assert cli("pack", "export", "box", "--game", game).code == 0
    assert (
        ScenarioOptions(game, pack=tmp_path / "box").user_pack().to_json()
        == ScenarioOptions(game).user_pack().to_json()
    )
    assert "changes nothing" in cli("pack", "check", "box").out
    assert cli("pack", "export", "box", "--game", game).code == 2
    guide = (tmp_path / "box/README.md").read_text("utf-8")
    for row in game_named(game).rules.schema.tables.values():
        assert [
            name
            for name in row.model_fields
            if name.removeprefix("estimated_columns").rstrip("_123456") not in guide
        ] == []


def test_the_guide_has_every_word_of_the_vocabulary():
    guide = (game_named("dinosaur-island").rules.schema.shipped / "README.md").read_text("utf-8")
    assert [word for word in (*Effect, *Family) if not re.search(f"`{word.name.lower()}[` ]", guide)] == []


def test_a_name_that_looks_like_a_formula_is_exported_harmless_and_read_back_whole(cli, tmp_path):
    cli("pack", "export", "box", "--set", "specialists.chef.name==1+1")
    assert "'=1+1" in (tmp_path / "box/specialists.csv").read_text("utf-8")
    assert "=1+1" in [row.name for row in ScenarioOptions(pack="box").user_pack().deck("specialists")]


def test_check_lists_every_problem_with_its_place_and_the_nearest_value(cli, tmp_path):
    (tmp_path / "attractions.csv").write_text(
        "id,kind,cost,seats,points\na,rid,-1,1,0\nb,food,1,1,0\nc,food,x,99,0\n"
    )
    (tmp_path / "settings.toml").write_text("start_mony = 3\n\nround_limit = 99\n")
    (tmp_path / "recipes.csv").write_text("id,kind,grade,excitement,threat,points\n")
    done = cli("pack", "check", ".")
    assert done.code == 2
    for problem in (
        "attractions.csv, line 2, column kind: 'rid' is not known. Did you mean 'ride'?",
        "line 2, column cost: -1 is too low: the least is 0",
        "line 4, column cost: 'x'",
        "line 4, column seats: 99 is too high: the most is 20",
        "settings.toml, line 1: unknown setting 'start_mony'. Did you mean 'start_money'?",
        "settings.toml, line 3, round_limit: 99 is too high: the most is 40",
        "exactly one recipe of kind 'starting'",
        "7 problems.",
    ):
        assert problem in done.err
    assert cli("simulate", "--pack", ".").err.endswith("There are 6 more: 'balance pack check' lists all.\n")


def test_the_report_lists_what_differs_and_balanced_uses_a_new_card(cli, tmp_path):
    cli("pack", "export", "box")
    new = pd.DataFrame(
        [{"id": "sponsor", "name": "후원자", "workers": "0", "each_round": "money 9", "copies": "3"}]
    )
    edit(tmp_path / "box/specialists.csv", lambda table: pd.concat([table[table["id"] != "chef"], new]))
    edit(
        tmp_path / "box/attractions.csv",
        lambda table: table.assign(cost=table["cost"].where(table["id"] != "diner", "$6")),
    )
    result = balance.simulate(pack="box", games=200, seed=1, out="run")
    assert "Diner: cost 5 → 6; Chef is removed; 후원자 is added" in (result.folder / "report.html").read_text(
        "utf-8"
    )
    bought = result.rows("seats").collect()["bought"].explode().to_list()
    assert bought.count("sponsor") > 100
    assert "chef" not in bought


def test_a_table_as_a_spreadsheet_saves_it_plays_the_same_games(cli, tmp_path):
    cli("pack", "export", "box")
    path = tmp_path / "box/attractions.csv"
    table = pd.read_csv(path, dtype=str).assign(
        cost=lambda t: "$" + t["cost"], seats=lambda t: t["seats"] + ".0", name="놀이기구"
    )
    table[table.columns[::-1]].to_csv(path, index=False, sep=";", encoding="cp949", lineterminator="\r\n")
    saved = ScenarioOptions("dinosaur-island", 3, "balanced", "box", (), {}).scenario()
    assert Engine(saved).checksum(1, 20) == Engine(scenario()).checksum(1, 20)


def test_chosen_objectives_are_always_dealt_and_the_first_sets_the_length_of_the_rest():
    ids = [row.id for row in scenario().pack.deck("objectives")]
    dealt = [
        [ids[card] for card in cards[:4]]
        for cards in play(30, objectives="rides_long,dna_short")["goals"]["card"]
    ]
    assert all(set(cards[:2]) == {"rides_long", "dna_short"} and len(set(cards)) == 4 for cards in dealt)
    assert {card.rpartition("_")[2] for cards in dealt for card in cards[2:]} == {"long"}


def test_the_rulebooks_first_game_has_no_stand_in_objective(cli):
    chosen = "dna_short,lab_upgrades_short,excitement_short"
    summary = cli(
        "simulate",
        "--players",
        2,
        "--objectives",
        chosen,
        "--twists",
        "late_hooligans",
        "--games",
        50,
        "--json",
    ).json
    assert {row["id"] for row in summary["objectives"]} == set(chosen.split(","))
    assert "objectives" not in summary["findings"][-1]


@pytest.mark.parametrize(("chosen", "hint"), [("dna_shrt", "'dna_short'"), ("dna_short,dna_short", "twice")])
def test_a_wrong_objective_is_a_mistake(cli, chosen, hint):
    assert hint in cli("simulate", "--objectives", chosen).err


@pytest.fixture(scope="module")
def edited_card(tmp_path_factory):
    change = "attractions.teacup_ride.points=30"
    return balance.compare(with_=change, games=1800, seed=1, out=tmp_path_factory.mktemp("edited"))


def test_compare_leads_with_an_edited_card_and_flags_it_though_the_seats_stay_level(edited_card, read_report):
    (card,) = edited_card.summary["cards"]
    assert (card["id"], card["too_good"]) == ("teacup_ride", True)
    assert card["after"]["taken"]["low"] > card["before"]["taken"]["high"]
    assert card["after"]["lead_effect"]["low"] > 15 > card["before"]["lead_effect"]["high"]
    assert edited_card.findings[0].startswith("Teacup Ride is too good")
    read_report(edited_card.folder)


def test_page_of_a_comparison_leads_with_the_edited_card(edited_card, open_report):
    assert open_report(edited_card.folder).locator("section").first.get_attribute("id") == "cards"
