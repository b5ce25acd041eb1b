"""Replays to watch, and finding the game to watch."""

import html
import re

import polars as pl
import pytest

import balance

pytestmark = pytest.mark.slow

WINNER_BOUGHT = "winner AND 'mascot' IN bought"


@pytest.fixture(scope="module")
def island(tmp_path_factory):
    out = tmp_path_factory.mktemp("watched")
    return balance.simulate(players=3, objectives="short", games=200, seed=2, out=out, quiet=True)


@pytest.fixture(scope="module")
def variants(tmp_path_factory):
    """A solo run with a name, a changed setting and a second scenario."""
    return balance.compare(
        players=1,
        set="start_money=21",
        with_="Slow: strategy=greedy",
        name="<b>Rich</b> start",
        games=4,
        seed=1,
        out=tmp_path_factory.mktemp("variants"),
        quiet=True,
    )


@pytest.fixture(scope="module")
def tower(tmp_path_factory):
    out = tmp_path_factory.mktemp("tower")
    return balance.simulate(game="rhino-hero", games=50, seed=2, out=out, quiet=True)


@pytest.fixture(scope="module")
def pages(island, tower, variants, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    for name, run in (("island", island), ("tower", tower)):
        balance.replay(run.folder, 1, html=folder / f"{name}.html", quiet=True)
    balance.replay(island.folder, where=WINNER_BOUGHT, html=folder / "found.html", quiet=True)
    balance.replay(variants.folder, 1, html=folder / "solo.html", quiet=True)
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


def opening_step(page):
    markup = page.read_text("utf-8")
    step = re.search(r'"opensAt": (\d+)', markup)[1]
    return html.unescape(re.search(rf'<div id="step-{step}".*?<p>(.*?)</p>', markup)[1])


@pytest.mark.parametrize(
    ("where", "step"),
    [
        ("seat = 2 AND 'Mascot' IN bought", "Seat 2 hires Mascot"),
        ("seat = 3 AND 'Triceratops' IN bought", r"Seat 3 takes the Triceratops\* recipe"),
        ("seat = 3 AND win_share = 1", "Seat 3 wins, with"),
    ],
)
def test_where_with_html_opens_at_what_was_found(island, tmp_path, where, step):
    balance.replay(island.folder, where=where, html=tmp_path / "found.html", quiet=True)
    assert re.match(step, opening_step(tmp_path / "found.html"))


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


def test_page_opens_at_the_move_that_was_found_and_keeps_its_step_in_the_address(watch):
    page = watch("found")
    found = place(page)
    assert "hires Mascot" in page.inner_text("#now")
    assert page.url.endswith(f"#step-{found}")
    page.keyboard.press("ArrowRight")
    page.get_by_label("Next move").click()
    page.reload()
    assert place(page) == found + 2
    page.keyboard.press("Home")
    page.reload()
    assert place(page) == 0


@pytest.mark.parametrize("width", [1280, 390])
@pytest.mark.parametrize("name", ["island", "tower"])
def test_page_keeps_the_sentence_and_the_seat_that_moves_in_view(watch, name, width):
    page = watch(name)
    page.set_viewport_size({"width": width, "height": 800})
    seen = page.evaluate("""() => [...document.querySelectorAll("#log [data-round]")].flatMap(() => {
        dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowRight"}));
        const box = (selector) => document.querySelector(selector).getBoundingClientRect();
        const sentence = document.querySelector("#now").textContent;
        const mover = sentence.match(/^Seat (\\d) (?!wins|is |toppled)/)?.[1];
        if (!mover) return [];
        const seat = box(`.moving[data-seat="${mover}"]`), controls = box("#controls");
        const margins = [seat.top - controls.bottom, innerHeight - seat.bottom, innerWidth - seat.right];
        return [[controls.top, ...margins]];
    })""")
    assert len(seen) > 10
    assert min(map(min, seen)) >= 0


def test_page_shows_a_tiles_text_without_a_pointer(watch):
    page = watch("island")
    assert "refine two basic DNA" in page.inner_text('[data-slot="lab 1"]')
    assert page.locator("main [title]").count() == 0


def test_page_ends_with_the_standings(watch):
    page = watch("island")
    assert not page.is_visible("#standings")
    page.keyboard.press("End")
    scores = [int(score) for score in re.findall(r"(\d+) VP", page.inner_text("#standings"))]
    on_the_board = [int(score) for score in re.findall(r"(\d+)\s+VP in all", page.inner_text("main"))]
    assert len(scores) == 3
    assert scores == sorted(on_the_board, reverse=True)
    assert page.locator(".moving").count() == 0
    assert 0 < page.locator("#standings").bounding_box()["y"] < 740


def test_page_says_what_was_changed_and_leads_back_to_the_report(variants, browser):
    path = variants.folder / "replays/slow.html"
    balance.replay(variants.folder, 1, scenario="Slow", html=path, quiet=True)
    page = browser.new_page()
    page.goto(path.as_uri())
    assert "from the run “<b>Rich</b> start”" in page.inner_text("header")
    assert re.fullmatch(r"Played with changes: start_money = \D?21\D+", page.inner_text("#changes"))
    assert "greedy" in page.inner_text("#variant")
    page.get_by_text("Back to the report").click()
    assert page.url == (variants.folder / "report.html").as_uri()
    page.close()


def test_page_strikes_out_a_discarded_objective(watch):
    page = watch("solo")
    page.keyboard.press("End")
    discarded = re.findall(
        r"discards the objective: (.*?)\.", " ".join(page.locator("#log p").all_text_contents())
    )
    assert discarded
    assert sorted(page.locator(".goal s").all_inner_texts()) == sorted(discarded)
    assert page.inner_text("main").count("discarded, for no VP") == len(discarded)


def test_page_prints_the_step_that_is_shown_and_the_whole_game(watch):
    page = watch("found")
    page.set_viewport_size({"width": 720, "height": 1000})
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    assert "hires Mascot" in page.inner_text("#now")
    assert "Final scoring" in page.inner_text("#log")
    assert not page.is_visible(".buttons")
    assert page.evaluate("document.documentElement.scrollWidth") <= 720
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert "Final scoring" not in page.inner_text("#log")
