"""Runs what the manual shows, on a few games."""

import re
import runpy
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

import balance
from balance.runs.run import Run

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parent.parent
PAGES = {
    page.name: page for page in [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
}
FEW = 6
# Slow however few the games, so only planned. Their own tests play them.
ONLY_PLANNED = re.compile(
    r"--ladder|--all|--doubt|--no-rows|^balance (checkup.*|twists|fairness( --players .*)?)$"
)
SHELL = ("echo", "cp")
NEEDS_A_CLUSTER = "--cluster"


def blocks(page, language):
    return re.findall(rf"^ *```{language}\n(.*?)^ *```", page.read_text("utf-8"), re.S | re.M)


def commands(page):
    if page.name in ("README.md", "findings.md"):
        shown = re.findall(
            r"(?:`|/bin/)(balance \w+(?: -[^`\n]*)?)(?:` \||`?$)", page.read_text("utf-8"), re.M
        )
    else:
        shown = [line.strip() for block in blocks(page, "sh") for line in block.splitlines()]
    return [line for line in shown if line.startswith(("balance", *SHELL)) and NEEDS_A_CLUSTER not in line]


@pytest.fixture
def folder(cli, undrawn, tmp_path, monkeypatch):
    """A folder with the examples, and the files that the manual supposes its reader to have."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    shutil.copy(ROOT / "examples/dinosaur-island/foodie.py", "mine.py")
    Path("our-games.csv").write_text("players,objectives,rounds\n3,short,4\n3,long,7\n")
    monkeypatch.setattr(Run, "games", lambda run, usual: 600 if run.request.study.name == "tune" else FEW)


@pytest.mark.parametrize("name", [name for name, page in PAGES.items() if commands(page)])
def test_the_commands_of_a_page_run_in_order(name, folder, cli):
    if not any("pack export" in line for line in commands(PAGES[name])):
        assert cli("pack", "export", "my-box").code == 0
    for line in commands(PAGES[name]):
        if line.startswith(SHELL):
            subprocess.run(line, shell=True, check=True)
            continue
        planned = name == "findings.md" or ONLY_PLANNED.search(line)
        done = cli(*shlex.split(line, comments=True)[1:], *["--dry-run"] * bool(planned))
        assert done.code == 0, f"{line}\n{done.err}"


def test_no_command_hides_from_that_test():
    for page in PAGES.values():
        fences = re.findall(r"^ *```(\w*)$", page.read_text("utf-8"), re.M)
        assert all(fences[::2]), f"{page.name} has a block with no language"
    assert len(commands(PAGES["README.md"])) == 13


def test_the_python_of_the_manual_runs(folder, capsys):
    code, _ = blocks(PAGES["commands.md"], "python")
    exec(code.replace("17", "2"), {})
    assert "Game 2 of seed" in capsys.readouterr().out


def test_the_manual_steps_through_a_game(capsys):
    _, code = blocks(PAGES["commands.md"], "python")
    exec(code, {})
    assert re.search(r"^lays .*^Winners: \[\d", capsys.readouterr().out, re.S | re.M)


def test_the_example_notebook_runs(folder, capsys):
    assert isinstance(runpy.run_path("examples/notebook.py")["sweep"], balance.Result)
    assert "start_money_step=6 [" in capsys.readouterr().out


@pytest.mark.parametrize("name", PAGES)
def test_every_link_leads_somewhere(name):
    for target, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", PAGES[name].read_text("utf-8")):
        path = PAGES[name].parent / (target or name)
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            ]
