import pandas as pd
import pytest

import balance
from balance_sim.dinosaur_island.ruleset import RULESET

NAMES = {"rides_long": "<script>alert(1)</script>", "food_long": "$x_1$ [b]", "dna_long": "=공룡+1"}


def test_page_has_a_chart_and_a_table_that_sorts_in_every_section(island_run, open_report):
    page = open_report(island_run.folder)
    assert (
        page.locator("section:has(svg, table:not(.sorts))").count()
        == page.locator("section table.sorts").count()
        == 11
    )
    page.locator("#seats th", has_text="win").click()
    by_share = sorted(island_run.summary["seats"], key=lambda seat: seat["win_share"]["value"])
    assert page.locator("#seats tbody td:first-child").all_inner_texts() == [str(s["seat"]) for s in by_share]
    assert "--seed 7" in page.inner_text("footer")
    assert page.locator("footer code", has_text="balance replay").count() == 4


@pytest.fixture(scope="module")
def renamed(tmp_path_factory):
    """Its pack is beside its folder."""
    folder = tmp_path_factory.mktemp("renamed")
    table = pd.read_csv(RULESET.schema.shipped / "objectives.csv", dtype=str)
    (folder / "pack").mkdir()
    table.assign(name=table["id"].map(NAMES)).to_csv(folder / "pack/objectives.csv", index=False)
    return balance.simulate(objectives="long", games=100, seed=1, pack=folder / "pack", out=folder / "run")


def test_a_users_names_are_listed_as_typed_and_exported_harmless(renamed, read_report, cli):
    listed = cli("list", "objectives", "--pack", renamed.folder.parent / "pack").out
    for name in NAMES.values():
        assert name in listed
    assert "'=공룡+1" in (renamed.folder / "tables/objectives.csv").read_text("utf-8-sig")
    read_report(renamed.folder)


def test_page_shows_a_users_names_as_typed_and_runs_none(renamed, open_report):
    page = open_report(renamed.folder)
    chart, cells = page.text_content("#objectives svg"), page.inner_text("#objectives table")
    for name in NAMES.values():
        assert name in chart
        assert name in cells


def test_page_gives_a_charts_exact_value_on_hover(island_run, open_report):
    page = open_report(island_run.folder)
    spot = page.locator("#seats .spot").first
    spot.scroll_into_view_if_needed()
    page.wait_for_timeout(100)  # a scroll hides the tip
    spot.hover(force=True)
    assert f"{island_run.summary['seats'][0]['win_share']['value']:.1%}" in page.inner_text("#tip")


def test_page_is_dark_on_a_dark_screen_and_white_in_print(island_run, open_report):
    page = open_report(island_run.folder)

    def lightness():
        colour = page.evaluate("getComputedStyle(document.body).color")
        return int(colour.removeprefix("rgb(").split(",")[0])

    page.emulate_media(color_scheme="dark")
    assert lightness() > 200
    page.emulate_media(media="print", color_scheme="dark")
    assert lightness() < 60


def test_page_is_read_with_scripts_off(island_run, browser):
    page = browser.new_page(java_script_enabled=False)
    page.goto((island_run.folder / "report.html").as_uri())
    shown = page.locator(".finding").all_inner_texts()
    assert sorted(" ".join(each.split()) for each in shown) == sorted(island_run.findings)
    assert page.is_visible("#seats svg")
    page.close()
