"""The tables of a user's game, as card lists are really written."""

import pytest
from xlsxwriter import Workbook

from balance.kit._finding import source_at
from balance.kit._spec import spec_of
from balance.tools.game import new_game
from balance.tools.packs import export_pack
from balance_sim.core.errors import InputError, collected
from balance_sim.core.records import address_of
from balance_sim.kit.packing import pack_record
from balance_sim.packs.loading import load_pack, pack_from_json
from balance_sim.packs.model import Piece
from balance_sim.packs.writing import table_file
from balance_sim.ruleset import Setup

GAME = """
from enum import IntEnum
from balance.kit.game import NONE, Array, Deck, Position, Table
PLAYERS = 2
Ore = IntEnum("Ore", "NONE TIN IRON", start=0)
Move = IntEnum("Move", "WAIT", start=0)
class Tool:
    {columns}
class Settings:
    tools: Table[Tool]
    {settings}
class Game(Position):
    shed: Deck[Tool]
def set_up(game, pack):
    game.shed.fill(pack.tools)
def list_moves(game, pack):
    yield Move.WAIT
def make_move(game, pack, move):
    game.next_seat()
def is_over(game, pack):
    return game.round_number > 1
def score(game, pack, seat):
    return seat
"""


@pytest.fixture
def game(tmp_path):
    def write(text, columns="cost: int", settings=""):
        code = GAME.format(columns=columns.replace("; ", "\n    "), settings=settings.replace("; ", "\n    "))
        (tmp_path / "forge.py").write_text(code, encoding="utf-8")
        if text:
            (tmp_path / "tools.csv").write_text(text, encoding="utf-8")
        return tmp_path / "forge.py"

    return write


def column(path, name):
    return [row[name] for row in source_at(path).tables["tools"]]


def in_play(path, name):
    """A column as the rules see it."""
    spec = spec_of(source_at(path))
    record = pack_record(spec.definition, Setup(2, load_pack(spec.rules.schema), {}), 0)
    return [
        getattr(tool, name) for tool in spec.definition.pack_struct.from_address(address_of(record)).tools
    ]


def workbook(path, **sheets):
    with Workbook(path) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)


@pytest.mark.parametrize("heading", ["Name", "Tool", "Tool Name", "Card name", "Title"])
def test_ids_are_made_from_names(game, heading):
    path = game(f"{heading},Cost\nSmith's Tongs,1\nAxe,2\nAXE!,3\n망치,4\n???,5\nTotal,15\n")
    assert column(path, "id") == ["smiths_tongs", "axe", "axe_2", "망치", "row_5"]
    assert column(path, "name")[0] == "Smith's Tongs"


def test_with_no_names_ids_are_made_from_rows(game):
    assert column(game("Cost\n4\n\n4\n"), "id") == ["row_1", "row_2"]


def test_a_table_needs_no_column_but_its_names(game):
    assert column(game("My tools\nName;Qty\nAxe;2\nSaw;3\n", "cost: int = 1"), "copies") == [2, 3]


def test_a_line_of_sums_with_no_name_is_no_card(game):
    with pytest.raises(InputError, match="line 3, column name: a name is needed"):
        source_at(game("Name,Cost,Qty\nAxe,2,3\n,2,3\n"))


@pytest.mark.parametrize("heading", ["Num", "# in deck", "No. of cards", "# of copies", "Qty.", "Anzahl"])
def test_copies_are_read_under_their_usual_headings(game, heading):
    assert column(game(f"Name,Cost,{heading}\nAxe,1,8\nSaw,1,-\nAwl,1,\n"), "copies") == [8, 0, 1]


@pytest.mark.parametrize(
    "heading", ["#", "No.", "Number", "Amount", "How many?", "x", "Qty in box", "# Cards"]
)
@pytest.mark.parametrize("cell", ["8", "x8"])
def test_what_may_be_a_count_is_never_ignored(game, heading, cell):
    with pytest.raises(InputError, match="say how many copies there are"):
        source_at(game(f"Name,Cost,{heading}\nAxe,1,{cell}\nSaw,1,2\n"))


def test_a_serial_number_is_no_count(game):
    assert column(game("#,Name,Cost\n1,Axe,1\n2,Saw,1\n3,Awl,1\n"), "copies") == [1, 1, 1]
    assert column(game("Num,Name,Cost,Qty\n1,Axe,1,5\n2,Saw,1,5\n"), "copies") == [5, 5]
    with pytest.raises(InputError, match="does 'Num' say how many copies"):
        source_at(game("Num,Name,Cost\n1,Axe,1\n2,Saw,1\n3,Awl,1\n"))


def test_a_count_that_the_game_declares_is_its_own(game):
    path = game("Name,Num\nAxe,8\n", "num: int; copies: int = 3")
    assert (in_play(path, "num"), in_play(path, "copies")) == ([8], [3])


def test_any_name_that_a_row_uses_may_name_a_column(game):
    used = {*dir(Piece), *Piece.model_fields} - {"name", "copies"}
    names = sorted(name for name in used if not name.startswith("_"))
    path = game(",".join(names) + "\n" + ",".join(["7"] * len(names)), "; ".join(f"{n}: int" for n in names))
    assert {"id", "source", "unique", "label", "values", "copy", "model_config"} <= set(names)
    assert [in_play(path, name) for name in names] == [[7]] * len(names)


def test_a_source_that_the_game_does_not_declare_is_a_note_or_a_grade(game):
    with collected() as notices:
        assert column(game("id,cost,source,resource\na,1,Base set,tin\n"), "source") == ["user"]
    assert "the column 'source' is not used" in " ".join(notices)
    assert column(game("id,cost,source\na,1,Estimated\n"), "source") == ["estimated"]


def test_a_short_list_is_filled_with_what_the_game_gives(game):
    columns = "steps: Array[int, 3] = [NONE] * 3; ores: Array[Ore, 2]"
    path = game("id;steps;ores\na;-;-\nb;0;tin\nc;0,1,2;tin iron\n", columns)
    assert column(path, "steps") == [[-1, -1, -1], [0, -1, -1], [0, 1, 2]]
    assert column(path, "ores") == [["none", "none"], ["tin", "none"], ["tin", "iron"]]


@pytest.mark.parametrize(
    ("declared", "cell", "problem"),
    [
        ("Array[int, 3]", "1 2", "3 entries are needed"),
        ("Array[int, 3] = [1, 2, 3]", "1 2", "3 entries are needed"),
        ("Array[int, 3] = [0] * 3", "1 2 3 4", "at most 3 entries"),
        ("Array[float, 3] = [0] * 3", "0,5", "could have a decimal comma"),
    ],
)
def test_a_list_is_not_filled_by_guessing(game, declared, cell, problem):
    with pytest.raises(InputError, match=f"line 2, column steps: .*{problem}"):
        source_at(game(f"id;steps\na;{cell}\n", f"steps: {declared}"))


def test_a_dash_is_nothing_unless_the_column_has_a_default(game):
    path = game(
        "id,cost,ore,rare,text,size\na,-,–,—,-,-\n",
        "cost: int; ore: Ore; rare: bool; text: str; size: int = 2",
    )
    assert [column(path, name) for name in ("cost", "ore", "rare", "text", "size")] == [
        [0],
        ["none"],
        [0],
        [""],
        [2],
    ]
    with pytest.raises(InputError, match="column cost: a value is needed"):
        source_at(game("id,cost\na,\n"))


def test_a_workbook_beside_the_game_is_its_tables(game, tmp_path):
    path = game("")
    workbook(tmp_path / "draft 3.xlsx", Tools=[["Tool", "Cost"], ["Axe", 3]], Ideas=[["more axes"]])
    export_pack(tmp_path / "box.xlsx", game=str(path), set=["tools.axe.cost=9"])
    with collected() as notices:
        assert column(path, "cost") == [3]
    assert "sheet 'Ideas' is not used" in " ".join(notices)
    workbook(tmp_path / "draft 4.xlsx", Tools=[["Tool", "Cost"], ["Axe", 4]])
    with pytest.raises(InputError, match="could each be the table tools"):
        source_at(path)
    workbook(tmp_path / "forge.xlsx", Sheet1=[["Tool", "Cost"], ["Axe", 5]])
    assert column(path, "cost") == [5]
    with collected() as notices:
        assert column(game("Tool,Cost\nAxe,6\n"), "cost") == [6]
    assert "forge.xlsx is not used" in notices[0]


def test_a_workbook_beside_the_game_that_will_not_open_says_why(game, tmp_path):
    (tmp_path / "draft.xls").write_bytes(b"\xd0\xcf\x11\xe0")
    with pytest.raises(InputError, match="old format"):
        source_at(game(""))


@pytest.mark.parametrize("target", ["box", "box.xlsx"])
def test_an_export_and_a_stored_pack_read_back_exactly(game, tmp_path, target):
    path = game(
        "Tool,Num,Source,Unique,Values,Text\n+Axe,8,Tin,yes,-1 2,+1 card; =2\n"
        "Saw,-,Iron,-,-,\nSaw,2,-,no,3,é\n",
        "source: Ore; unique: bool; values: Array[int, 3] = [NONE] * 3; text: str",
        "format: int = 7; 목표: float = 0.5; source: bool = False",
    )
    changes = ["tools.axe.source=iron", "tools.*.values+=1", "format=9", "목표=0.125", "source=yes"]
    schema = spec_of(source := source_at(path)).rules.schema
    pack = load_pack(schema, None, changes)
    assert (pack.tables["tools"][0].cell("source"), pack.tables["tools"][0].source) == ("iron", "user")
    export_pack(tmp_path / target, game=str(path), set=changes)
    assert load_pack(schema, tmp_path / target).to_json() == pack.to_json()
    assert pack_from_json(schema, pack.to_json()) == pack
    (tmp_path / "tools.csv").write_bytes(
        table_file(load_pack(schema).tables["tools"], schema.tables["tools"])
    )
    assert source_at(path) == source


def test_neither_an_export_nor_a_new_game_overwrites_a_file(game, tmp_path):
    path = game("id,cost\na,1\n")
    (tmp_path / "mine.xlsx").write_text("mine")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    for target in (tmp_path, tmp_path / "mine.xlsx", tmp_path / "tools.csv"):
        with pytest.raises(InputError, match=r"overwritten|is a file"):
            export_pack(target, game=str(path))
    with pytest.raises(InputError, match="overwritten"):
        new_game(tmp_path)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before
