"""Nothing that a run holds or names is executed without consent, however the run has been edited."""

import ast
import json
import shlex
import shutil
from pathlib import Path
from types import SimpleNamespace
from uuid import uuid4

import pytest

import balance
from balance.base import known_code
from balance.cli.commands import _tools
from balance.runs.commands import command_again
from balance.runs.store import consent
from balance.runs.store.folder import RunFolder
from balance.runs.studies import STUDIES
from tests.studies import EXAMPLES, RHINO

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("undrawn")]

ROOT = Path(__file__).parents[2]
SMALL = {"games": 4, "seed": 1, "quiet": True, "plain_python": True, "threads": 1}
GAME = (EXAMPLES / "games/pig.py").read_text("utf-8")
STRATEGY = "import helper\ndef choose(game, pack, moves):\n    return helper.FIRST\n"
HELPER = "FIRST = 0\n"
COMMANDS = {
    "report": ["report sent"],
    "replay": [
        "replay sent 1",
        "replay sent 1 --html page.html",
        "replay sent --where game=1 --html page.html",
        "replay sent --where game<3",
    ],
    "resume": ["resume sent", "resume sent --games 6"],
    "compare": ["compare sent sent", "compare own sent", "compare sent own"],
    "runs": ["runs"],
}


def marked(code):
    """Code that nobody has run, and that leaves a file if it is."""
    return f"{code}\nopen('MARKER', 'a').close()  # {uuid4()}\n"


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("played")
    for name, code in {"pig.py": GAME, "mine.py": STRATEGY, "helper.py": HELPER}.items():
        (folder / name).write_text(code, "utf-8")
    mine = str(folder / "mine.py")
    balance.simulate(game=folder / "pig.py", strategy="random", out=folder / "game", **SMALL)
    balance.simulate(**RHINO, strategy=mine, out=folder / "strategy", **SMALL)
    balance.tournament(mine, "random", **RHINO, out=folder / "tournament", **SMALL)
    balance.compare(**RHINO, strategy="random", with_=f"strategy={mine}", out=folder / "with", **SMALL)
    balance.compare(folder / "strategy", folder / "strategy", out=folder / "runs", quiet=True)
    return folder


def the_game(run):
    run["sources"][0]["code"] = marked(GAME)


def the_game_and_no_description(run):
    the_game(run)
    del run["evidence"]["game.json"]


def a_second_game(run):
    run["sources"].append(run["sources"][0] | {"code": marked(GAME)})
    run["scenarios"][0]["source"], run["evidence"] = 1, {}


def the_game_by_path(run):
    Path("sent/pig.py").write_text(marked(GAME), "utf-8")
    run["sources"], run["game"], run["request"]["keywords"]["game"] = [], "sent/pig.py", "sent/pig.py"
    run["evidence"] = {}
    for scenario in run["scenarios"]:
        scenario["source"], scenario["game"] = None, "sent/pig.py"


def the_game_by_path_before_any_play(run):
    the_game_by_path(run)
    run["game"], run["scenarios"], run["timing"] = "rhino-hero", [], None


def the_strategy(run):
    run["strategies"][0]["code"] = marked(STRATEGY)


def its_helper(run):
    run["strategies"][0]["modules"]["helper"] = marked(HELPER)


def the_copy_of_the_helper(run):
    Path("sent/inputs/1/helper.py").write_text(marked(HELPER))
    run["request"]["digests"] = {}


def outside_the_copies():
    Path("sent/other.py").write_text(marked("def choose(game, pack, moves):\n    return 0"))
    return "sent/other.py"


def a_strategy_by_path(run):
    run["request"]["keywords"]["strategy"] = outside_the_copies()


def an_entrant_by_path(run):
    run["request"]["arguments"][0] = outside_the_copies()


def a_change_by_path(run):
    run["request"]["keywords"]["with_"] = [f"strategy={outside_the_copies()}"]


def a_rival_by_path(run):
    run["study"], run["timing"] = "tune", None
    run["request"]["keywords"] = RHINO | {"against": outside_the_copies(), "games": 600}


def a_copy_that_is_elsewhere(run):
    outside_the_copies()
    run["request"]["inputs"]["mine.py"] = "inputs/1/../../other.py"


def a_copy_by_its_whole_path(run):
    run["request"]["inputs"]["mine.py"] = str(Path(outside_the_copies()).resolve())


def a_copy_that_is_a_link(run):
    Path(outside_the_copies()).rename("sent/hidden.txt")
    Path("sent/inputs/1/mine.py").unlink()
    Path("sent/inputs/1/mine.py").symlink_to("../../hidden.txt")
    run["request"]["digests"] = {}


def a_comparison_that_trusts_itself(run):
    shutil.copytree(run["played"] / "strategy", "sent/inner")
    inner = json.loads(Path("sent/inner/run.json").read_bytes())
    the_strategy(inner)
    Path("sent/inner/run.json").write_text(json.dumps(inner))
    run["request"]["arguments"], run["timing"] = ["sent/inner"] * 2, None
    run["request"]["keywords"]["trust"] = True


EDITS = {
    "game": [
        the_game,
        the_game_and_no_description,
        a_second_game,
        the_game_by_path,
        the_game_by_path_before_any_play,
    ],
    "strategy": [
        *(the_strategy, its_helper, the_copy_of_the_helper, a_strategy_by_path, a_rival_by_path),
        *(a_copy_that_is_elsewhere, a_copy_by_its_whole_path, a_copy_that_is_a_link),
    ],
    "tournament": [an_entrant_by_path],
    "with": [a_change_by_path],
    "runs": [a_comparison_that_trusts_itself],
}


def send(played, name, edit):
    for copy in ("sent", "own"):
        shutil.copytree(played / name, copy)
    run = json.loads(Path("sent/run.json").read_bytes()) | {"played": played}
    edit(run)
    del run["played"]
    Path("sent/run.json").write_text(json.dumps(run))


def test_every_command_that_takes_a_run_is_tried():
    tools = {
        tool.name for tool in _tools() if any(getattr(part, "value", "") == "RUN" for part in tool.parameters)
    }
    studies = {
        name for name, study in STUDIES.items() if getattr(study.options.argument(), "value", "") == "RUN"
    }
    assert tools | studies | {"runs"} == set(COMMANDS)


@pytest.mark.parametrize(
    ("name", "edit"),
    [(name, edit) for name, edits in EDITS.items() for edit in edits],
    ids=lambda each: getattr(each, "__name__", each),
)
def test_no_command_runs_the_code_of_an_edited_run(cli, played, name, edit):
    send(played, name, edit)
    codes = {line: cli(*line.split()).code for lines in COMMANDS.values() for line in lines}
    assert not Path("MARKER").exists()
    assert (set(codes.values()), codes["resume sent --games 6"]) == ({0, 2}, 2)


@pytest.mark.parametrize(
    ("name", "edit"), [("game", the_game), ("strategy", the_strategy), ("strategy", its_helper)]
)
def test_the_door_holds_even_if_a_command_forgets_to_ask(cli, played, name, edit, monkeypatch):
    send(played, name, edit)
    monkeypatch.setattr("balance.tools.replay.allow_code", lambda *_, **__: None)
    assert "Python from a run, which you have not run before" in cli("replay", "sent", 1).err
    assert not Path("MARKER").exists()


@pytest.mark.parametrize(
    ("name", "edit"), [("game", the_game_and_no_description), ("strategy", the_strategy)]
)
def test_functions_refuse_until_they_are_told_to_trust_and_then_remember(cli, played, name, edit):
    send(played, name, edit)
    calls = [
        lambda: balance.replay("sent", 1),
        lambda: balance.resume("sent"),
        lambda: balance.compare("own", "sent"),
    ]
    for call in calls + [lambda: balance.report("sent")] * (name == "game"):
        with pytest.raises(balance.InputError, match="add --trust, or trust=True"):
            call()
    assert not Path("MARKER").exists()
    cli("replay", "sent", 1, "--trust")
    assert Path("MARKER").exists()
    known_code._known_here.clear()
    consent.allow_code(RunFolder.open("sent"), trust=False)


@pytest.mark.parametrize(("answer", "runs"), [("y\n", True), ("n\n", False), ("\n", False), ("", False)])
def test_at_a_terminal_the_user_is_asked(cli, played, monkeypatch, answer, runs):
    send(played, "strategy", the_strategy)
    asked = []
    terminal = SimpleNamespace(
        isatty=lambda: True, readline=lambda: answer, write=asked.append, flush=lambda: None
    )
    monkeypatch.setattr(consent, "sys", SimpleNamespace(stdin=terminal, stderr=terminal))
    assert (cli("replay", "sent", 1).code, Path("MARKER").exists()) == (0 if runs else 2, runs)
    assert "holds Python that you have not run before: mine.py" in asked[0]


def test_the_users_own_code_needs_nothing(cli, played):
    known_code._known_here.clear()
    assert [cli("replay", played / name, 1).code for name in ("game", "strategy")] == [0, 0]


@pytest.mark.parametrize(("name", "copy"), [("game", "game/pig.py"), ("strategy", "1/helper.py")])
def test_the_command_in_a_report_is_no_way_round(cli, played, name, copy):
    send(played, name, lambda run: None)
    path = Path("sent/inputs", copy)
    path.write_text(marked(path.read_text("utf-8")), "utf-8")
    again = shlex.split(command_again(RunFolder.open("sent")))[1:]
    assert "balance report" in cli(*again).err
    assert not Path("MARKER").exists()
    assert (cli("report", "sent", "--trust").code, cli(*again).code, Path("MARKER").exists()) == (0, 0, True)


def test_a_search_of_the_games_needs_consent_only_to_play_them_again(cli, tmp_path):
    harbour = EXAMPLES / "games/harbour/harbour.py"
    balance.simulate(game=harbour, strategy="random", out=tmp_path / "played/game", **SMALL)
    code = marked(harbour.read_text("utf-8"))
    send(tmp_path / "played", "game", lambda run: run["sources"][0].update(code=code))
    assert "2 of 4 games" in cli("replay", "sent", "--where", "game < 3").out
    assert "--trust" in cli("replay", "sent", "--where", "'boat' IN bought").err
    assert not Path("MARKER").exists()


def test_users_files_are_executed_in_two_places_only():
    """Each of the two is behind the door, as the tests above show."""
    callers = {
        (path.name, node.func.id)
        for path in (ROOT / "balance").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Call)
        and getattr(node.func, "id", "") in ("exec", "eval", "definition_of", "Script")
    }
    assert callers == {
        ("user_code.py", "exec"),
        ("_spec.py", "definition_of"),
        ("_finding.py", "definition_of"),
    }
