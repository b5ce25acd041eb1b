"""A designer's workbook as the only source of a game's tables and settings."""

import pytest

import balance
from balance.kit._finding import source_at
from balance.kit._spec import spec_of
from balance.scenarios.game_spec import GameSource
from balance_sim.core.errors import InputError, collected
from balance_sim.packs.loading import load_pack
from tests.kit.games import marked_line
from tests.kit.test_tables import workbook

OWN_WORDS = """
    WORKBOOK = "design/Hive v3.xlsx"
    HEADINGS = {"Deck list": "cards", "Honey to pay": "cost", "Numbers": "settings", "Points to win": "goal"}
    class Settings:
        goal: int
        wage: int
        rounds: int = 9
        cards: Table[Card]
"""
CARDS = [
    ["Card Name", "Qty", "Cost", "Honey to pay", "Art"],
    ["Ant", 5, "cheap", 1, "to do"],
    ["Bee", 2, "dear", 4],
]


def numbers(goal=12, rounds=9):
    return [
        ["Parameter", "Value", "Low", "High", "Notes"],
        ["The end"],
        ["Points to win", goal],
        ["Rounds", rounds],
        ["Wage", 2, 1, 3, "a guess"],
        ["Print run", 500],
    ]


@pytest.fixture
def hive(game_file, tmp_path):
    def write(code=OWN_WORDS, **settings):
        (tmp_path / "design").mkdir(exist_ok=True)
        sheets = {"Ideas": [["wasps?"]], "Deck list": CARDS, "Numbers": numbers(**settings)}
        workbook(tmp_path / "design" / "Hive v3.xlsx", **sheets)
        return game_file(code)

    return write


def test_the_named_workbook_gives_the_tables_and_the_settings(hive):
    with collected() as notices:
        stored = source_at(hive()).model_dump_json()
    pack = load_pack(spec_of(GameSource.model_validate_json(stored)).rules.schema)
    assert [(row.id, row.copies, row.cost) for row in pack.tables["cards"]] == [("ant", 5, 1), ("bee", 2, 4)]
    assert dict(pack.settings) == {"goal": 12, "wage": 2, "rounds": 9}
    assert (pack.entries["wage"].low, pack.entries["wage"].high) == (1, 3)
    said = " ".join(notices)
    for unused in (
        "cards.csv is not used",
        "'Ideas' is not used",
        "'Cost' and 'Art'",
        "no setting 'print_run'",
    ):
        assert unused in said


def test_the_capitals_of_a_workbooks_name_do_not_matter(hive, tmp_path):
    path = hive()
    before = source_at(path)
    (tmp_path / "design" / "Hive v3.xlsx").rename(tmp_path / "design" / "hive V3.XLSX")
    assert source_at(path) == before


def test_the_next_version_of_the_workbook_is_a_pack(hive, tmp_path):
    schema = spec_of(source_at(hive())).rules.schema
    workbook(tmp_path / "v4.xlsx", **{"Deck list": [*CARDS, ["Wasp", 1, "", 7]], "Numbers": numbers(goal=15)})
    pack = load_pack(schema, tmp_path / "v4.xlsx")
    assert (pack.settings.goal, pack.tables["cards"][-1].cost) == (15, 7)


def test_a_sheet_of_settings_is_found_beside_tables_in_files(game_file, tmp_path):
    workbook(tmp_path / "numbers.xlsx", Settings=[["Setting", "Value"], ["Goal", 4]])
    path = game_file("class Settings:\n goal: int\n cards: Table[Card]")
    assert load_pack(spec_of(source_at(path)).rules.schema).settings.goal == 4


@pytest.mark.parametrize(
    ("settings", "problem"),
    [
        ({"rounds": 8}, r"rounds is 8 in .*cell B4.*Give it in one place"),
        ({"goal": "lots"}, r"cell B3.*'lots' is not a whole"),
    ],
)
def test_a_setting_on_the_sheet_is_checked(hive, settings, problem):
    with pytest.raises(InputError, match=problem):
        source_at(hive(**settings))


@pytest.mark.parametrize(
    ("code", "problem"),
    [
        ('WORKBOOK = "hive.xlsx"  # here', "there is no .*hive.xlsx"),
        ('HEADINGS = {"Price in honey": "costs"}  # here', "Did you mean 'cost'"),
        ('HEADINGS = {"cost": "Price in honey"}  # here', "The workbook's heading comes first"),
        ("class Settings:\n goal: int  # here\n cards: Table[Card]", "give goal its usual value"),
    ],
)
def test_a_mistake_is_refused_with_its_line(game_file, code, problem):
    path = game_file(code)
    with pytest.raises(InputError, match=f"line {marked_line(path)}: .*{problem}"):
        spec_of(source_at(path))


@pytest.mark.slow
@pytest.mark.usefixtures("undrawn")
def test_a_run_replays_and_plays_again_after_its_workbook_has_gone(hive, tmp_path):
    options = {"strategy": "random", "plain_python": True, "games": 20, "seed": 1, "quiet": True}
    path = hive()
    result = balance.simulate(game=path, out=tmp_path / "run", **options)
    (tmp_path / "design" / "Hive v3.xlsx").unlink()
    assert "Seat 1" in str(balance.replay(result.folder, 1))
    again = balance.simulate(
        game=result.folder / "inputs/game" / path.name, out=tmp_path / "again", **options
    )
    for key in ("pack_hash", "seats", "figures"):
        assert again.summary[key] == result.summary[key]
    assert again.summary["notices"] == []
