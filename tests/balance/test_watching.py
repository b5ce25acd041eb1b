"""Replays to watch, and finding the game to watch."""

import polars as pl
import pytest

import balance

WINNER_BOUGHT = "winner AND 'mascot' IN bought"


@pytest.fixture(scope="module")
def island(tmp_path_factory):
    out = tmp_path_factory.mktemp("watched")
    return balance.simulate(players=3, objectives="short", games=200, seed=2, out=out, quiet=True)


@pytest.fixture(scope="module")
def tower(tmp_path_factory):
    out = tmp_path_factory.mktemp("tower")
    return balance.simulate(game="rhino-hero", games=50, seed=2, out=out, quiet=True)


@pytest.fixture(scope="module")
def pages(island, tower, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    for name, run in (("island", island), ("tower", tower)):
        balance.replay(run.folder, 1, html=folder / f"{name}.html", quiet=True)
    return folder


@pytest.fixture
def watch(browser, pages):
    page, problems = browser.new_page(viewport={"width": 360, "height": 740}), []
    page.on("pageerror", problems.append)
    page.on("request", lambda request: request.is_navigation_request() or problems.append(request.url))
    yield lambda name: (page.goto((pages / f"{name}.html").as_uri()), page)[1]
    page.close()
    assert problems == []


def place(page):
    return int(page.input_value("#controls input"))


def test_where_asks_about_one_and_the_same_seat(island):
    seats = island.rows("seats").filter(pl.col("bought").list.contains("mascot")).collect()
    wanted = seats.filter(pl.col("win_share") > 0)["game"].unique().sort().to_list()
    found = balance.replay(island.folder, where=WINNER_BOUGHT).data
    assert 0 < found["matches"] == len(wanted) < seats["game"].n_unique()
    assert [each["game"] for each in found["games"]] == wanted[:20]


def test_where_with_html_shows_the_first_game_found(island, tmp_path):
    first = balance.replay(island.folder, where=WINNER_BOUGHT).data["games"][0]["game"]
    balance.replay(island.folder, where=WINNER_BOUGHT, html=tmp_path / "found.html", quiet=True)
    assert f"game {first}</h1>" in (tmp_path / "found.html").read_text("utf-8")


def test_the_json_has_every_move_and_every_purchase_as_fields(island):
    passages = balance.replay(island.folder, 1, quiet=True).data["passages"]
    events = [event for passage in passages for event in passage["events"]]
    assert all("event" in event for event in events)
    numbers = [event["number"] for event in events if "number" in event]
    assert numbers == list(range(1, len(numbers) + 1))
    for seat in island.rows("seats").filter(pl.col("game") == 1).collect().to_dicts():
        named = {
            str(value) for event in events if event.get("seat") == seat["seat"] for value in event.values()
        }
        assert seat["bought"]
        assert set(seat["bought"]) <= named


def test_a_report_links_to_games_that_are_there(linked_replays, undrawn, tmp_path):
    run = balance.simulate(game="rhino-hero", games=200, seed=1, out=tmp_path / "run", quiet=True)
    written = [f"replays/{path.name}" for path in (run.folder / "replays").iterdir()]
    assert len(written) >= 2
    assert all(f'href="{name}"' in (run.folder / "report.html").read_text("utf-8") for name in written)


@pytest.mark.parametrize("name", ["island", "tower"])
def test_page_steps_by_keys_and_buttons_and_ends_with_the_winner(name, watch, pages):
    page = watch(name)
    assert (pages / f"{name}.html").stat().st_size < 2_000_000
    first = page.inner_html("main")
    page.keyboard.press("ArrowRight")
    page.get_by_label("Next move").click()
    assert place(page) == 2
    page.get_by_label("Previous move").click()
    assert place(page) == 1
    page.keyboard.press("End")
    assert page.inner_html("main") != first
    assert "100%" in page.locator(".chance").all_inner_texts()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.keyboard.press("Home")
    assert page.inner_html("main") == first


def test_page_steps_by_phase_and_round_and_to_a_turning_point(watch):
    page = watch("island")
    page.keyboard.press("PageDown")
    page.keyboard.press("PageDown")
    assert page.inner_text("#passage").startswith("Round 2")
    page.keyboard.press("ArrowDown")
    assert "market" in page.inner_text("#passage").lower()
    link = page.locator("#turning-points a").first
    link.click()
    assert link.get_attribute("href") == f"#step-{place(page)}"
    assert page.locator("#options li.made").count() == 1


def test_page_of_a_replay_is_read_with_scripts_off(browser, pages):
    page = browser.new_page(java_script_enabled=False)
    page.goto((pages / "island.html").as_uri())
    assert "Round 2" in page.inner_text("#log")
    assert not page.is_visible("#controls")
    page.close()
