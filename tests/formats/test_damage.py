"""Whatever is wrong with a run's `run.json`, the user gets a result or a plain error."""

import json
from copy import deepcopy
from pathlib import Path
from zipfile import ZipFile

import pytest

import balance
from tests.studies import small_run

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("undrawn")]

GONE = object()
SPOILT = (GONE, None, "x", -1, [], {})
UNREAD = ("settings", "tables", "weights")  # the readers of packs and weights have tests of their own


def places(part, path=()):
    """The path of every value, through the first entry of each list."""
    entries = (
        part.items() if isinstance(part, dict) else enumerate(part[:1]) if isinstance(part, list) else ()
    )
    for key, value in entries:
        yield (*path, key)
        if key not in UNREAD:
            yield from places(value, (*path, key))


def spoilt(manifest, path, value):
    copy = part = deepcopy(manifest)
    for key in path[:-1]:
        part = part[key]
    if value is GONE:
        del part[path[-1]]
    else:
        part[path[-1]] = value
    return copy


@pytest.fixture(params=["released", "present"])
def run(request, tmp_path):
    if request.param == "present":
        return balance.tournament(
            "greedy", "random", game="rhino-hero", games=20, out=tmp_path / "run", quiet=True
        ).folder
    with ZipFile(Path(__file__).parent / "1/runs.zip") as archive:
        archive.extractall(tmp_path, [name for name in archive.namelist() if name.startswith("tournament/")])
    return tmp_path / "tournament"


def test_any_value_may_be_missing_or_of_the_wrong_kind(run):
    manifest, refused, tried = json.loads((run / "run.json").read_bytes()), 0, 0
    for path in places(manifest):
        for value in SPOILT:
            (run / "run.json").write_text(json.dumps(spoilt(manifest, path, value)))
            for command in (balance.report, lambda run: balance.replay(run, 1, quiet=True)):
                tried += 1
                try:
                    command(run)
                except balance.InputError:
                    refused += 1
    assert tried / 2 < refused < tried


@pytest.mark.parametrize(
    ("path", "value", "said"),
    [
        (("scenarios",), None, "its 'scenarios' is not as it should be"),
        (("seed",), GONE, "it has no 'seed'"),
        (("scenarios", 0, "pack"), 7, "names a pack or a strategy that is not there"),
        (("scenarios", 0, "tables"), ["../elsewhere"], "its 'scenarios.0.tables.0'"),
        (("strategies", 0, "kernel"), "gredy", "Unknown kernel 'gredy'"),
        (("format",), 99, "run format 99"),
    ],
)
def test_the_error_names_what_is_damaged(run, cli, path, value, said):
    manifest = json.loads((run / "run.json").read_bytes())
    (run / "run.json").write_text(json.dumps(spoilt(manifest, path, value)))
    refusal = cli("report", run)
    assert (refusal.code, said in refusal.err, len(refusal.err.splitlines())) == (2, True, 1)


def test_evidence_is_json_that_any_program_can_read(tmp_path):
    def refuse(constant):
        raise ValueError(constant)

    result = small_run("length", tmp_path, games=2)
    stored = (tmp_path / "evidence.json").read_text("utf-8")
    assert '"Infinity"' in stored
    assert json.loads(stored, parse_constant=refuse)["cells"][0]["figures"]["rounds"]["count"] == 2
    assert balance.report(tmp_path).summary == result.summary
