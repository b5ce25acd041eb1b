"""How `--with` is read: its parts, steps and sweeps."""

import pytest

import balance
from balance.scenarios.changes import parse_changes
from balance.scenarios.options import ScenarioOptions
from balance_sim.rhino_hero.pack.schema import hands

ABILITY = "once: excitement 2; each_round if dinosaurs >= 6: money -2"


def applied(text, game="rhino-hero", **options):
    given = ScenarioOptions(game, game_options=options)
    (change,) = parse_changes([text])
    return change.applied(given.scenario(), given)


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        (f"a.b.c={ABILITY};start_money=20", [("a.b.c", "", ABILITY), ("start_money", "", "20")]),
        (f"a.b.c={ABILITY}; a.*.c -= 1;", [("a.b.c", "", ABILITY), ("a.*.c", "-", "1")]),
        ("a=x;ongoing if money<=3: b 1 + c -1", [("a", "", "x;ongoing if money<=3: b 1 + c -1")]),
        ("a=once: set b [1, 2]; once: set c=1..3", [("a", "", "once: set b [1, 2]; once: set c=1..3")]),
        (" Start Money = 2 ;;b-c+=[0, 1]", [("Start Money", "", "2"), ("b-c", "+", "[0, 1]")]),
        ("a=[none,herbivore,none];b=all", [("a", "", "[none,herbivore,none]"), ("b", "", "all")]),
        ("a=-1;b=+1;c=", [("a", "", "-1"), ("b", "", "+1"), ("c", "", "")]),
    ],
)
def test_a_change_splits_only_where_a_key_starts(text, parts):
    (change,) = parse_changes([text])
    assert (list(change.parts), change.swept) == (parts, ())


@pytest.mark.parametrize(
    ("text", "names", "axes", "at"),
    [
        ("a.*.c+=-1..0", ["a.*.c+=-1", "a.*.c+=0"], ("added to a.*.c",), [(-1,), (0,)]),
        ("a=[5, 6..8:2, 5]", ["a=[5, 6, 5]", "a=[5, 8, 5]"], ("entry 2 of a",), [(6,), (8,)]),
        (
            "b=1;a-=[1..2,0,3..3]",
            ["b=1;a-=[1,0,3]", "b=1;a-=[2,0,3]"],
            ("taken from entry 1 of a", "taken from entry 3 of a"),
            [(1, 3), (2, 3)],
        ),
    ],
)
def test_steps_and_entries_sweep(text, names, axes, at):
    changes = parse_changes([text])
    assert [(str(change), change.swept, change.at) for change in changes] == [
        (name, axes, values) for name, values in zip(names, at, strict=True)
    ]


@pytest.mark.parametrize(
    ("text", "options", "dealt"),
    [
        ("hand+=1", {}, [6, 6, 6]),
        ("hand-=[0,1,2]", {"hand": "7,5,5"}, [7, 4, 3]),
        ("hand+=1;players-=1", {}, [8, 8]),
        ("players=4;hand-=3", {"hand": 10}, [7, 7, 7, 7]),
    ],
)
def test_options_step_from_the_baseline(text, options, dealt):
    assert hands(applied(text, **options).setup) == dealt


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("hand=4;5;6", "write it as KEY=VALUE."),
        ("hand=5..9,5,5", "write a sweep as 0..4 or 0..2:0.5, and a list with one as [5..9,5,5]."),
        ("hand=[1..2,1..2,1..2]", "one change can sweep two values at most."),
        ("walls=9;walls+=1", "walls is given twice. Repeat --with for rival changes."),
        ("hand+=[1,2]", "the step lists 2, and this holds 3: [5, 5, 5]."),
        ("strategy+=1", "strategy is no number, so it cannot take a step. Use =."),
        ("twists+=1", "--twists does not apply to Rhino Hero."),
        ("roofs.skip.walls+=1", "skip_2: 3 is too high: the most is 2."),
        ("walls=once: a; b: c", "'once: a; b: c' is not a whole number."),
    ],
)
def test_a_refusal_keeps_its_whole_message(text, problem):
    with pytest.raises(balance.InputError) as caught:
        applied(text)
    assert str(caught.value) == f"--with {text}: {problem}"


def test_a_run_with_steps_and_a_swept_seat_reports_replays_and_resumes(tmp_path, read_report):
    found = balance.compare(
        game="rhino-hero",
        set={"roofs.*.copies+=": 1},
        with_="hand=[5..7,5,5];roofs.rhino.copies-=1",
        games=600,
        seed=1,
        out=tmp_path,
        quiet=True,
    )
    changes = found.summary["changes"]
    assert [change["with"] for change in changes] == [
        f"hand=[{n},5,5];roofs.rhino.copies-=1" for n in (5, 6, 7)
    ]
    assert changes[-1]["seats"][0]["win_share_change"]["high"] < 0
    assert "entry 1 of hand" in (tmp_path / "charts/seats.svg").read_text("utf-8")
    assert "All roofs: copies +1." in read_report(tmp_path)
    assert "hands of 7, 5, 5" in balance.replay(tmp_path, 1, scenario=changes[-1]["with"]).text
    assert balance.resume(tmp_path, quiet=True).summary["changes"] == changes
