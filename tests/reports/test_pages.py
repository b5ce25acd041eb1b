"""A report's page, built from tables made for the purpose: on a desk, on a phone and on paper."""

import math
import re
import zlib

import pytest

from balance_reports.page import charts
from balance_reports.page.charts import chart_of, grid_of
from balance_reports.page.drawing import draw
from balance_reports.page.html import page as page_of
from balance_reports.page.report import Heading, Report, Section
from balance_reports.stats.estimates import share_of

DESK, PHONE, PAPER = 1280, 390, 700  # pixels
ASCENDING = {
    "price": ["−$12", "−$4", "$1", "$3", "$9", "$11", "$1,200"],
    "percentage": ["-5%", "under 0.1%", "0.25%", "0.5%", "9%", "10%", "over 99%"],
    "range": ["−10 to −6", "−5 to −1", "0 to 4", "5 to 9", "5 to 14", "10–14", "100 to 104"],
    "change": [
        "from $0 to −$4",
        "from $0 to −$1",
        "from $0 to $2",
        "from $2 to $1",
        "from $9 to $1",
        "from $10 to $1",
        "none",
    ],
    "name": ["Ant", "bee", "Seat 2", "Seat 10", "t-rex 2", "T-rex 11", "Zebra"],
    "mixed": [-3, 0.5, "$2", 10, share_of(20, 100), 12345.6, "never"],
}
PAIRS = ["Extraordinary generosity + Unseasonable thunderstorms", "Overcrowded marketplace + Slow deliveries"]
OVERFLOWING = """() => [...document.querySelectorAll("th, td")].filter((cell) => {
  const box = cell.getBoundingClientRect();
  const frame = (cell.closest(".scroll") ?? document.body).getBoundingClientRect();
  return cell.checkVisibility() && (box.left < 0 || box.right > Math.min(innerWidth, frame.right + 1));
}).length"""


def wide_rows(columns, rows=3):
    return [
        {"name": f"Card {row}", "deck": ("Red", "Blue")[row % 2]}
        | {f"measurement_{column}": share_of(row, 200) for column in range(columns)}
        for row in range(rows)
    ]


def matrix_section():
    rows = [
        {"pair": name, "comebacks": share_of(9, 20), "wins": share_of(1, 20)} for name in ("None", *PAIRS)
    ]
    cells = {"one": {"a": share_of(1, 4), "b": share_of(2, 4)}}
    grid = grid_of(cells, "Wins", subjects={("one", "a"): PAIRS[0], ("one", "b"): PAIRS[1]})
    return Section("pairs", "Pairs", "", rows, chart_of(grid), views={"Wins": grid})


@pytest.fixture
def show(browser, tmp_path):
    page, errors = browser.new_page(), []
    page.on("pageerror", errors.append)

    def visit(*sections, width=DESK, drawings=None, **parts):
        report = Report("Title", "Subtitle", sections=list(sections), **parts)
        (tmp_path / "game.html").write_text("<p>A game</p>")
        markup = page_of(report, Heading("Today"), drawings or {}, {"A game": "game.html"})
        (tmp_path / "report.html").write_text(markup, "utf-8")
        page.set_viewport_size({"width": width, "height": 800})
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield visit
    page.close()
    assert errors == []


@pytest.mark.parametrize(
    ("width", "middles", "bins"),
    [
        (5, [-3, 12], ["−5 to −1", "10 to 14"]),
        (2, [0.5, 2.5], ["0 to 1", "2 to 3"]),
        (1, [4, 1234567], ["4", "1,234,567"]),
    ],
)
def test_a_histogram_names_each_bin_over_its_own_bar(width, middles, bins):
    chart = charts.histogram({"": dict.fromkeys(middles, share_of(1, 2))}, "Score", "Games", width=width)
    assert [tip.text.splitlines()[0] for tip in chart.tips] == [f"Score: {name}" for name in bins]
    assert [(tip.low, tip.high) for tip in chart.tips] == [(x - width / 2, x + width / 2) for x in middles]


@pytest.mark.parametrize("width", [DESK, PHONE])
def test_page_names_the_bin_that_is_pointed_at(show, width):
    chart = charts.histogram({"": {7: share_of(3, 4), 12: share_of(1, 4)}}, "Score", "Games", width=5)
    page = show(Section("s", "Scores", "", [], chart), width=width, drawings={"s": draw(chart, "s", "svg")})
    page.locator(".spot").last.hover(force=True)
    assert page.inner_text("#tip").startswith("Score: 10 to 14\n25%")


@pytest.mark.parametrize("width", [DESK, PHONE])
def test_page_sorts_numbers_as_numbers_and_blanks_last(show, width):
    rows = [
        {"place": place} | {name: cells[place] for name, cells in ASCENDING.items()}
        for place in (4, 0, 6, 2, 5, 1, 3)
    ]
    rows.insert(2, {"place": 7, "percentage": "", "mixed": math.nan})
    page = show(Section("s", "Sorted", "", rows), width=width)
    for column in ASCENDING:
        for order in ("01234567", "65432107"):
            page.get_by_role("button", name=column).click()
            assert "".join(page.locator("td:first-child").all_text_contents()) == order, column


@pytest.mark.parametrize(("width", "medium"), [(DESK, "screen"), (PHONE, "screen"), (PAPER, "print")])
def test_page_shows_every_column_of_a_wide_table(show, width, medium):
    page = show(*(Section(f"s{count}", "Wide", "", wide_rows(count)) for count in (2, 5, 8, 30)), width=width)
    page.emulate_media(media=medium)
    page.evaluate("new Promise(requestAnimationFrame)")
    assert page.evaluate(OVERFLOWING) == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    sizes = page.locator("td").evaluate_all(
        "cells => cells.map(cell => parseFloat(getComputedStyle(cell).fontSize))"
    )
    assert min(sizes) >= (11 if medium == "screen" else 8.5)
    last = page.locator("#s30 td").last
    assert last.evaluate("cell => getComputedStyle(cell, '::before').content") == '"Measurement 29"'
    if width == DESK:
        assert page.locator("#s8 td").last.evaluate("cell => getComputedStyle(cell).display") == "table-cell"


def test_page_fits_a_table_that_is_opened_or_a_window_that_is_narrowed(show):
    page = show(Section("s", "Wide", "", wide_rows(6), charts.Chart(print)))
    page.click("#s summary")
    page.set_viewport_size({"width": PHONE, "height": 800})
    page.wait_for_selector("#s .stacked")
    assert page.evaluate(OVERFLOWING) == 0


def test_page_prints_whole_tables_with_scripts_off(show, browser):
    url = show(Section("s", "Wide", "", wide_rows(12))).url
    page = browser.new_page(java_script_enabled=False, viewport={"width": PAPER, "height": 800})
    page.emulate_media(media="print")
    page.goto(url)
    assert page.evaluate(OVERFLOWING) == 0
    page.close()


@pytest.mark.parametrize("word", ["−$4", "+€1,200", "--no-rows"])
def test_page_keeps_a_sign_with_what_follows_it(show, word):
    texts = [f"{'i' * length} goes from $0 to {word} <b>" for length in range(30, 75)]
    page = show(Section("s", "Prices", "", [{"change": text} for text in texts]), width=PHONE, findings=texts)
    assert page.locator("li.finding").all_inner_texts() == texts
    lines = page.locator("li.finding, td").evaluate_all(
        """(elements, word) => elements.map((element) => {
          const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT), range = new Range();
          while (!walker.nextNode().data.includes(word));
          const start = walker.currentNode.data.indexOf(word);
          range.setStart(walker.currentNode, start);
          range.setEnd(walker.currentNode, start + word.length);
          return range.getClientRects().length;
        })""",
        word,
    )
    assert lines == [1] * 2 * len(texts)


@pytest.mark.parametrize(("width", "medium"), [(PHONE, "screen"), (PAPER, "print")])
def test_page_shows_both_pairs_side_by_side(show, width, medium):
    page = show(matrix_section(), width=width)
    for cell in page.locator("[data-subject]").all():
        cell.click()
    page.emulate_media(media=medium)
    assert page.locator(".side-by-side thead td:visible").all_inner_texts() == ["", "None", *PAIRS]
    assert page.evaluate(OVERFLOWING) == 0


def test_page_filters_as_its_controls_say_after_back(show):
    page = show(Section("s", "All 30 cards", "", wide_rows(1, 30), filters=("deck",)))
    page.select_option("select", "Blue")
    page.fill("input", "card 27")
    assert page.locator("tbody tr:visible").count() == 1
    page.get_by_role("link", name="A game").click()
    page.go_back()
    page.wait_for_function("document.querySelector('output').value === '1 of 30'", timeout=5000)
    assert (page.input_value("select"), page.input_value("input")) == ("Blue", "card 27")
    assert page.locator("tbody tr:visible td:first-child").all_inner_texts() == ["Card 27"]


def test_page_on_paper_says_that_a_table_is_filtered(show):
    page = show(Section("s", "All 30 cards", "", wide_rows(1, 30), filters=("deck",)))
    for deck, title in (
        ("Blue", "Filtered to 15 of 30 rows (Deck: Blue), from: All 30 cards"),
        ("", "All 30 cards"),
    ):
        page.emulate_media(media="screen")
        page.select_option("select", deck)
        page.emulate_media(media="print")
        assert page.inner_text("#s h2") == title


def test_page_repeats_a_tables_headings_on_each_sheet(show):
    """Only the headings are red, and so a sheet has them if it draws in red."""
    page = show(Section("s", "Long", "", wide_rows(1, 90)))
    page.add_style_tag(content="th { color: #f00; } body > :not(main) { display: none; }")
    streams = re.findall(rb"(?s)\nstream\n(.*?)\nendstream|> stream\n(.*?)\nendstream", page.pdf())
    drawn = [zlib.decompress(one or other) for one, other in streams]
    sheets = [content for content in drawn if b"\nBT\n" in content]
    assert len(sheets) >= 3
    assert all(re.search(rb"1 0 0 rg\n(?:(?!.* rg\n).*\n)*?BT\n", sheet) for sheet in sheets)
