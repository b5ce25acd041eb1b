"""Every command in a report parses, and plans the set-up that the report is of."""

import re
import shlex
from pathlib import Path

import pytest

from balance.runs.result import Result
from balance.runs.run import Run
from balance.runs.store.folder import RunFolder
from balance.runs.studies import STUDIES
from tests.advice.reading import RACE, passages
from tests.studies import CLANS, DYKE, EXAMPLES, GARDEN

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("undrawn")]

OWN = f"--game {shlex.quote(RACE.as_posix())} --players 2 --pack race-box --set rounds=2"
RHINO_BOX = "--pack rhino-box --set walls=27"
RHINO = f"{RHINO_BOX} --strategy hoarder.toml"
ISLAND = "--players 2 --pack island-box --set start_money=16 --strategy cautious.toml"
GIFT = "'Gift: attractions.food.points=40;start_money=17'"
LOG = shlex.quote((EXAMPLES / "rhino-hero/simulated-games.csv").as_posix())
# Each run, and the studies that its report must advise besides itself.
RUNS = {
    f"simulate {OWN} --set head_start=[9,0] --strategy slow.toml --games 60": {"fairness"},
    f"simulate {OWN} --strategy slow.toml --games 5": set(),
    f"simulate {OWN} --strategy slow.toml,eager --games 5": {"tournament"},
    f"simulate --game rhino-hero {RHINO} --players 4 --hand 3 --games 5": set(),
    f"fairness {OWN} --set head_start=[4,0] --strategy slow.toml --games 2000": {"simulate"},
    f"compare {ISLAND} --objectives short --with {GIFT} --games 300": {"components"},
    f"tournament idle fast.toml {OWN} --games 60": {"simulate"},
    f"tournament random hoarder.toml --game rhino-hero {RHINO_BOX} --players 2 --hand 6 --games 1500": {
        "simulate",
        "components",
    },
    f"tournament idle fast.toml --ladder {OWN} --games 60": {"simulate"},
    f"factions --game {shlex.quote(CLANS.as_posix())} --players 2 --set clans.wolf.pips=9 --games 400": {
        "rebalance"
    },
    f"plans --game {shlex.quote(GARDEN.as_posix())} --players 2 --strategy greedy --games 100": {
        "components"
    },
    f"tune {OWN} --strategy slow.toml --games 3000": {"simulate"},
    f"checkup {OWN} --set head_start=[9,0] --strategy slow.toml --games 200": {"fairness"},
    f"train {OWN} --games 64": set(),
    f"difficulty --game {shlex.quote(DYKE.as_posix())} --level hard --set paint=4 --strategy keen": set(),
    f"length {ISLAND} --games 2": set(),
    f"twists {ISLAND} --objectives short --twists paid_dice --games 2": set(),
    f"collapse {RHINO} --players 5 --games 2": set(),
    f"calibrate {LOG} {RHINO}": {"collapse"},
}
COMMAND = re.compile(rf"balance ({'|'.join([*STUDIES, 'list', 'pack', 'replay'])})\b")


@pytest.fixture
def files(cli):
    for game, setting in (
        ("race", "die = 4"),
        ("rhino", 'foundation = "expert"'),
        ("island", "round_limit = 9"),
    ):
        Path(f"{game}-box").mkdir()
        Path(f"{game}-box/settings.toml").write_text(setting)
    Path("slow.toml").write_text("haste = 0.45")
    Path("fast.toml").write_text("haste = 2")
    for example in ("rhino-hero/hoarder.toml", "dinosaur-island/cautious.toml"):
        Path(Path(example).name).write_bytes((EXAMPLES / example).read_bytes())


@pytest.fixture
def planned(cli, monkeypatch):
    """Gives the first scenario that a command plans."""
    plans, plan = [], Run.plan

    def recorded(run, what, batches, *others, **options):
        plans.append(batches)
        return plan(run, what, batches, *others, **options)

    def scenario_of(command):
        done = cli(*shlex.split(command)[1:], "--dry-run")
        assert done.code == 0, (command, done.err)
        return plans[-1][0].scenario

    monkeypatch.setattr(Run, "plan", recorded)
    return scenario_of


def settings(scenario):
    return {key: setting.value for key, setting in scenario.pack.entries.items()}


def test_every_study_is_covered():
    assert {command.split()[0] for command in RUNS} == STUDIES.keys() - {"components", "rebalance"}


@pytest.mark.usefixtures("files")
@pytest.mark.parametrize(("run", "advised"), RUNS.items(), ids=[run.split()[0] for run in RUNS])
def test_every_command_in_a_report_has_the_runs_set_up(run, advised, cli, planned):
    summary = cli(*shlex.split(run), "--seed", 1, "--threads", 1, "--out", "run", "--json").json
    study, played = run.split()[0], RunFolder.open("run").scenario()
    commands = [text for text in passages(Result("", summary, folder=Path("run"))) if COMMAND.search(text)]
    assert not COMMAND.search(" ".join(summary["findings"]))
    assert all(map(COMMAND.match, commands)), "A sentence holds part of a command."
    assert {command.split()[1] for command in commands} - {"replay"} == {study, *advised}
    for command in (command for command in commands if command.split()[1] != "replay"):
        scenario, other = planned(command), command.split()[1]
        differing = {key for key, value in settings(scenario).items() if settings(played)[key] != value}
        if (study, other) == ("calibrate", "collapse"):
            assert scenario.seats[0].weights == played.seats[0].weights
            assert (settings(scenario)["walls"], settings(scenario)["foundation"]) == (27, "expert")
            assert "collapse.level" in differing
            continue
        assert (scenario.players, scenario.setup.options) == (played.players, played.setup.options), command
        changed = {("fairness", "simulate"): {"head_start"}, ("compare", "components"): {"start_money"}}
        assert differing == changed.get((study, other), set()), command
        assert (scenario.pack.tables == played.pack.tables) == (other != "components" or study != "compare")
        if other != study and study in ("tournament", "tune"):
            assert set(scenario.seat_names) == {summary.get("strongest", "tuned")}
        elif study in ("tune", "train"):  # Their first seat is the result, which no plan has yet.
            assert scenario.seats[1].weights == played.seats[1].weights, command
        else:
            assert scenario.seats == played.seats, command
