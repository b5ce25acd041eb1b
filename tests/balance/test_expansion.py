"""The example expansion, as a designer meets it."""

import shutil
from pathlib import Path

import pytest

import balance
from balance.tools.listing import listing
from balance.tools.packs import check_pack
from balance_sim.core.errors import InputError
from balance_sim.dinosaur_island.rules.clauses import When
from balance_sim.dinosaur_island.rules.vocabulary import Effect
from balance_sim.dinosaur_island.ruleset import RULESET
from balance_sim.packs.loading import load_pack

pytestmark = pytest.mark.slow

FOLDER = Path(__file__).parents[2] / "examples" / "dinosaur-island" / "night-safari"
SHIPPED, EXPANDED = load_pack(RULESET.schema), load_pack(RULESET.schema, FOLDER)
INVENTED = {name: rows[len(SHIPPED.tables[name]) :] for name, rows in EXPANDED.tables.items()}
CRITIC = "at final scoring, +2 VP for each food attraction"


def test_it_is_the_shipped_pack_and_invented_rows_that_pass_for_no_published_card():
    assert all(EXPANDED.tables[name][: len(rows)] == rows for name, rows in SHIPPED.tables.items())
    assert {row.source for rows in INVENTED.values() for row in rows} == {"user"}


def test_it_has_each_kind_of_clause_and_each_kind_of_card():
    clauses = [clause for rows in INVENTED.values() for row in rows for clause in row.clauses]
    effects = [effect for clause in clauses for effect in clause.effects]
    assert {When.ONCE, When.EACH_ROUND, When.ONGOING, When.AT_END, When.BUILD} <= {
        each.when for each in clauses
    }
    assert any(each.rival for each in clauses)
    assert any(each.count is not None for each in clauses)
    assert any(each.amount < 0 for each in effects)
    assert any(each.classes for each in effects)
    assert any(each.effect == Effect.SET for each in effects)
    assert {name for name, rows in INVENTED.items() if rows} == {
        *("specialists", "attractions", "lab_upgrades", "recipes", "twists")
    }


def test_list_and_pack_check_tell_an_ability_in_english():
    assert f"- Food Critic: {CRITIC}" in check_pack(FOLDER)
    assert {row["id"]: row["about"] for row in listing("specialists", pack=FOLDER)}["food_critic"] == CRITIC


def test_a_report_tells_the_abilities_and_its_points_add_up(tmp_path, undrawn, read_report):
    result = balance.simulate(
        pack=FOLDER, set="final_points=[0,3,6]", games=200, seed=1, out=tmp_path, quiet=True
    )
    points = {row["source"]: row["winners"]["value"] for row in result.summary["points"]}
    assert points["Abilities"] > 0
    assert sum(points.values()) == pytest.approx(result.summary["winning_score"]["value"], abs=0.01)
    assert CRITIC.lower() in read_report(tmp_path).lower()


def test_a_mistake_gives_the_file_the_line_the_place_and_what_was_expected(tmp_path):
    table = shutil.copytree(FOLDER, tmp_path / "pack") / "specialists.csv"
    table.write_text(table.read_text("utf-8").replace("on build ride", "on biuld ride"), "utf-8")
    told = r"specialists.csv, line 24, column ability: at character 4 \('biuld'\), expected an event.*'build'"
    with pytest.raises(InputError, match=told):
        check_pack(table.parent)
