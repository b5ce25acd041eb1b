import json
import os
import re
import shlex

import pytest
import typer

from balance.cli.commands import build_app
from tests.playing import python

pytestmark = pytest.mark.slow

ROOT = typer.main.get_command(build_app())
COMMANDS = [*ROOT.commands, *(f"pack {name}" for name in ROOT.commands["pack"].commands)]


@pytest.mark.parametrize("name", ["", *COMMANDS])
def test_every_help_has_an_example_that_the_command_accepts(cli, name, monkeypatch):
    monkeypatch.setattr("typer.rich_utils.MAX_WIDTH", 200)
    (example,) = re.findall(rf"Example: balance ({name}.*)", cli(*name.split(), "--help").out)
    command, words = ROOT, shlex.split(example)
    while hasattr(command, "commands"):
        command = command.commands[words.pop(0)]
    assert any(command.make_context(name, words).params.values())


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("balance tou", ["tournament"]),
        ("balance simulate --obj", ["--objectives"]),
        ("balance simulate --game rh", ["rhino-hero"]),
        ("balance pack ", ["export", "check"]),
    ],
)
def test_the_shell_completes(typed, offered):
    asking = {"_BALANCE_COMPLETE": "complete_bash", "COMP_WORDS": typed, "COMP_CWORD": str(typed.count(" "))}
    assert python("-m", "balance", env={**os.environ, **asking}).split() == offered


def test_piped_output_is_plain_lines(cli):
    for command in ("simulate --game rhino-hero --games 50", "list twists", "simulate --help", "simulate -x"):
        done = cli(*command.split())
        assert (done.out + done.err).strip()
        assert not re.search("[\x1b\r]", done.out + done.err)


def test_no_color_is_obeyed_on_a_terminal(cli, monkeypatch):
    def has_colour():
        said = cli("simulate", "--game", "rhino-hero", "--games", "50", "--json")
        assert json.loads(said.out)["games"] == 50
        return bool(re.search(r"\x1b\[[\d;]*[39]\d[;m]", said.err))

    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert has_colour()
    monkeypatch.setenv("NO_COLOR", "1")
    assert not has_colour()


def test_the_findings_are_printed_before_any_chart_is_drawn(cli, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("balance_reports.page.drawing.draw", interrupt)
    stopped = cli("simulate", "--game", "rhino-hero", "--games", 50, "--quiet")
    assert (stopped.code, "Answer:" in stopped.out, "Report:" in stopped.out) == (130, True, False)
