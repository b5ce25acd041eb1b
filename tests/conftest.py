import gc
import html
import json
import os
import re
import shutil
from dataclasses import dataclass

import pytest

import balance
from balance.cli import run
from balance.runs import publish, trainer
from balance.runs.store.players import PlayerCache
from tests.studies import without_charts

QUIET_BROWSER = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
TRAIN_SECONDS = 0.2
PAGE_TEST = "test_page_"
SENTENCES = range(3, 13)  # in the opening of a report
NOT_NUMBERS = {"nan", "nan%", "inf", "None"}


def pytest_configure():
    """For the processes that run the tests: idle BLAS threads would spin on the cores of the others."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def pytest_collection_finish():
    """What is loaded by now stays, so the garbage collector need not go through it again and again."""
    gc.freeze()
    gc.set_threshold(20_000)


def pytest_addoption(parser):
    parser.addoption("--update-playthroughs", action="store_true", help="store the games as they now go")


def pytest_itemcollected(item):
    if item.name.startswith(PAGE_TEST):
        item.add_marker(pytest.mark.slow)


def pytest_runtest_setup(item):
    """Tests that need Chromium are skipped without it, so they must hold no check of the numbers."""
    if "browser" in item.fixturenames and not item.name.startswith(PAGE_TEST):
        pytest.fail(
            f"A test that needs the browser is named {PAGE_TEST}... and checks only the rendered page. "
            "Check figures, findings and files in another test, sharing the run through a fixture.",
            pytrace=False,
        )


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs a command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def call(*arguments):
        capsys.readouterr()
        code = run([str(argument) for argument in arguments])
        return Outcome(code, *capsys.readouterr())

    return call


@pytest.fixture(scope="session", autouse=True)
def write_replays():
    """The pages of a report's games are left out: they take long, and few tests look at them."""
    with pytest.MonkeyPatch.context() as patch:
        real = publish._write_replays
        patch.setattr(publish, "_write_replays", lambda *_: None)
        yield real


@pytest.fixture
def linked_replays(write_replays, monkeypatch):
    monkeypatch.setattr(publish, "_write_replays", write_replays)


@pytest.fixture(scope="session", autouse=True)
def short_training():
    """The players of a user's game train for a moment, unchecked, and no test finds those of another."""
    with pytest.MonkeyPatch.context() as patch:
        real = trainer.check_players
        patch.setattr(trainer, "TRAINING_SECONDS", TRAIN_SECONDS)
        patch.setattr(trainer, "user_cache", lambda: None)
        patch.setattr(trainer, "check_players", lambda _, networks, *__: (networks, None))
        yield real


@pytest.fixture
def checked_players(short_training, monkeypatch):
    monkeypatch.setattr(trainer, "check_players", short_training)


@pytest.fixture
def player_cache(tmp_path, monkeypatch):
    """Players are kept, in the folder that this returns."""
    monkeypatch.setattr(trainer, "user_cache", lambda: PlayerCache(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def undrawn():
    with without_charts():
        yield


@pytest.fixture(scope="session")
def island_run(tmp_path_factory):
    """More than two chunks of the README's set-up."""
    out = tmp_path_factory.mktemp("island")
    return balance.simulate(players=3, objectives="long", games=6000, seed=7, out=out, quiet=True)


@pytest.fixture
def read_report():
    """Gives the text of a run's report with no browser, and checks what must hold of every report's files."""

    def read(folder):
        report = folder / "report.html"
        assert report.stat().st_size < 2_000_000
        summary = json.loads((folder / "summary.json").read_bytes())
        most = SENTENCES[-1] + len(summary.get("questions", ()))  # A checkup has a line for each question.
        assert SENTENCES[0] <= len(summary["findings"]) <= most
        assert all(summary[part] for part in ("answer", "advice", "trust"))
        markup = re.sub(r"(?s)<(style|script)\b.*?</\1>|</?span>", "", report.read_text("utf-8"))
        text = html.unescape(re.sub(r"<[^>]*>", "\n", markup))
        assert not NOT_NUMBERS & set(text.split())
        return text

    return read


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    path = shutil.which("chromium") or shutil.which("google-chrome")
    if not path and not os.environ.get("CI"):
        pytest.skip("Chromium is not on the PATH")
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path, args=QUIET_BROWSER)


@pytest.fixture
def open_report(browser):
    """Opens a run's report at phone width, and checks what must hold of every rendered page."""
    page = browser.new_page(viewport={"width": 360, "height": 740})
    errors, requests = [], []
    page.on("console", lambda message: errors.append(message.text) if message.type == "error" else None)
    page.on("pageerror", errors.append)
    page.on("request", lambda request: requests.append(request.url))

    def visit(folder):
        report = folder / "report.html"
        requests.clear()
        page.goto(report.as_uri())
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert (errors, requests) == ([], [report.as_uri()])
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        assert page.locator(".finding").count() in SENTENCES
        assert not NOT_NUMBERS & set(page.inner_text("body").split())
        return page

    yield visit
    page.close()
