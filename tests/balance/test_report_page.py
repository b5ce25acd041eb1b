import pandas as pd

import balance
from balance_sim.dinosaur_island.ruleset import RULESET

NAMES = {"rides_long": "<script>alert(1)</script>", "food_long": "$x_1$ [b]", "dna_long": "=공룡+1"}


def test_every_section_has_a_chart_and_a_table_that_sorts(island_run, open_report):
    page = open_report(island_run.folder)
    assert page.locator("section svg").count() == page.locator("section table").count() == 11
    page.locator("#seats th", has_text="win share").click()
    by_share = sorted(island_run.summary["seats"], key=lambda seat: seat["win_share"]["value"])
    assert page.locator("#seats tbody td:first-child").all_inner_texts() == [str(s["seat"]) for s in by_share]
    assert "--seed 7" in page.inner_text("footer")
    assert page.locator("footer code", has_text="balance replay").count() == 4


def test_a_users_names_show_as_typed_and_run_nowhere(tmp_path, open_report, cli):
    table = pd.read_csv(RULESET.schema.shipped / "objectives.csv", dtype=str)
    (tmp_path / "pack").mkdir()
    table.assign(name=table["id"].map(NAMES)).to_csv(tmp_path / "pack/objectives.csv", index=False)
    result = balance.simulate(
        objectives="long", games=100, seed=1, pack=tmp_path / "pack", out=tmp_path / "run"
    )
    page = open_report(result.folder)
    chart, cells = page.text_content("#objectives svg"), page.inner_text("#objectives table")
    listed = cli("list", "objectives", "--pack", "pack").out
    for name in NAMES.values():
        assert name in chart
        assert name in cells
        assert name in listed
    assert "'=공룡+1" in (result.folder / "tables/objectives.csv").read_text("utf-8-sig")
