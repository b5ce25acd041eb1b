"""Tables as spreadsheets and editors save them."""

import csv
import io
import unicodedata

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from balance_sim.core.errors import InputError, shortened, suggestion
from balance_sim.packs.tables.reading import read_table
from balance_sim.packs.tables.text import read_text
from balance_sim.packs.tables.values import normalize, parse_float, parse_int, yes_or_no

GAMES = ("players", "hand", "storeys", "ending")
TURNS = ("game", "player", "walls", "rhino_moved", "roofs", "failed")
HEADER = "players,hand,storeys,ending\n"
BODY = "3,5,8,collapse\n2,7,11,last_roof\n"
LOG = HEADER + BODY
CLEAN = [["3", "5", "8", "collapse"], ["2", "7", "11", "last_roof"]]

seeded = settings(
    derandomize=True,
    max_examples=80,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)


@pytest.fixture
def save(tmp_path):
    def write(content):
        path = tmp_path / "log.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


SAVED = {
    "plain": LOG,
    "byte-order mark": LOG.encode("utf-8-sig"),
    "utf-16 with tabs": LOG.replace(",", "\t").encode("utf-16"),
    "utf-16 with no mark": LOG.encode("utf-16-be"),
    "semicolons": "sep=;\n" + LOG.replace(",", ";"),
    "bars": LOG.replace(",", " | "),
    "windows lines": LOG.replace("\n", "\r\n"),
    "doubled returns": LOG.replace("\n", "\r\r\n"),
    "old mac lines": LOG.replace("\n", "\r"),
    "stray spaces": LOG.replace(",", " \xa0, "),
    "quoted": "\n".join('"' + line.replace(",", '", "') + '"' for line in LOG.splitlines()),
    "capitals": HEADER.upper() + BODY,
    "units in the header": "Players:,Hand (cards),Storeys [built],Ending?\n" + BODY,
    "wrapped header": 'players,"hand\n(cards)",storeys,ending\n' + BODY,
    "commented header": "# " + LOG,
    "title": "Our games; players, and more,,\n\n" + LOG,
    "many blank rows": ",,,\n" * 40 + LOG.replace("\n", "\n\n,,,\n"),
    "blank margins": "".join(f",{line},,\n" for line in LOG.splitlines()),
    "comment": HEADER + "# 4,5,6,collapse\n" + BODY,
    "from a chat": f"```csv\n{LOG}```\n",
    "header again": HEADER + BODY.replace("\n", "\n" + HEADER.title()),
    "total": LOG + "Total:,12,19,\n",
    "korean total": LOG + "합계,12,19,\n",
    "other order": "ending,storeys,hand,players\ncollapse,8,5,3\nlast_roof,11,7,2\n",
    "two columns of notes": HEADER.replace("\n", ",notes,notes\n") + BODY.replace("\n", ",a,b\n"),
    "note of two lines": HEADER.replace("\n", ",notes\n") + BODY.replace("\n", ',"a,b,c\nd,e,f,g,h" \n'),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(save, form):
    rows = read_table(save(SAVED[form]), GAMES).rows
    assert [[row.cells[column] for column in GAMES] for row in rows] == CLEAN


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("티라노사우루스", "utf-8"),
        ("티라노사우루스", "utf-16"),
        ("티라노사우루스", "cp949"),
        ("★ 공룡 恐龍 ①", "cp949"),
        ("Café Größe", "cp1252"),
        ("Ärger", "cp1252"),
        ("ATRAÇÃO", "cp1252"),
        ("Kid\u2019s ride,Chef\u2019s café", "cp1252"),
        ("회전 목마", "cp949"),
        ("ティラノサウルス,恐竜の観覧車", "cp932"),
        ("Café Größe,Montaña rusa", "mac-roman"),
        ("Карусель", "cp1251"),
        ("👨\u200d🔬", "utf-8"),
    ],
)
def test_names_survive_their_encoding(save, name, encoding):
    assert read_text(save(f"name\n{name}\n".encode(encoding))) == f"name\n{name}\n"


def test_a_name_cannot_command_the_terminal(save):
    assert read_text(save(LOG * 9 + "\x1b[2JMill")).endswith("\n[2JMill")


def test_korean_from_a_mac_is_composed(save):
    assert read_text(save(unicodedata.normalize("NFD", "공룡"))) == "공룡"


def test_rows_know_their_line_and_leave_out_empty_cells(save):
    rows = read_table(save(f'Title\n{HEADER}\n3,,8,"two\nlines"\n2,7,,\n'), GAMES).rows
    assert [row.line for row in rows] == [4, 6]
    assert rows[0].cells == {"players": "3", "storeys": "8", "ending": "two lines"}
    assert rows[1].cells == {"players": "2", "hand": "7"}


def test_either_layout_will_do(save):
    assert read_table(save(LOG), TURNS, GAMES).columns == list(GAMES)
    turns = "Game,Player,Walls,RhinoMoved,Roofs,Failed\n"
    assert read_table(save(turns), GAMES, TURNS).columns == list(TURNS)


@pytest.mark.parametrize("first", ["#1", "#REF!", "#N/A", "#DIV/0!"])
def test_a_numbered_or_broken_cell_is_not_a_comment(save, first):
    assert read_table(save(f"{HEADER}{first},5,8,collapse\n"), GAMES).rows[0].cells["players"] == first


def test_a_row_that_only_begins_with_total_is_kept(save):
    assert len(read_table(save("id,kind\ntotal,ride\n"), ["id"]).rows) == 1


def test_a_column_with_a_remark_does_not_displace_the_plain_one(save):
    assert read_table(save("cost (old),cost\n1,2\n"), ["cost"]).rows[0].cells["cost"] == "2"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty. Its columns should include players, hand, storeys, ending"),
        (BODY, "has no header row"),
        ("players,hand,storys,ending\n", "line 1: no column named storeys. Is 'storys' misspelt?"),
        ("players,hand,storeys,ending,Hand\n", "two columns named 'hand'"),
        ("players,hand,storeys,ending,clumsyness\n", "'clumsyness'. Did you mean 'clumsiness'?"),
        (HEADER + "3,5,8,it fell, sadly\n", "line 2: 5 cells under 4 columns"),
        (HEADER + '3,5,8,"fell\n' + BODY, "line 2: a quotation mark is opened and never closed"),
        (HEADER + '3,5,8,"fell\n3,5,8,"fell"\n', "line 2: a quotation mark is opened and never closed"),
        (HEADER + "x" * 200_000, "line 2: it is too long"),
        (HEADER + "3,5,8,fell\n2,7\n", "line 3: it fills 2 of 4 columns"),
        (b"PK\x03\x04zipped", "is damaged"),
        (b"\x89PNG\r\n\x1a\n\0\0", "is not a text file"),
    ],
    ids=lambda value: repr(value[-30:]),
)
def test_a_bad_table_is_refused_with_its_place_and_cause(save, content, message):
    path = save(content)
    with pytest.raises(InputError) as refusal:
        read_table(path, GAMES, optional=["clumsiness"])
    assert str(refusal.value).startswith(str(path))
    assert message in str(refusal.value)


@pytest.mark.parametrize("name", ["absent.csv", "."])
def test_what_cannot_be_read_is_refused(tmp_path, name):
    with pytest.raises(InputError, match="Cannot read"):
        read_text(tmp_path / name)


def test_a_huge_file_is_refused_unread(save):
    path = save("")
    with path.open("wb") as file:
        file.truncate(60_000_000)
    with pytest.raises(InputError, match="over 50 MB"):
        read_text(path)


@seeded
@given(
    st.lists(st.text("ab가é,;|\"' \n", min_size=1).filter(str.strip), max_size=4),
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_whatever_a_csv_writer_saves_is_read_back(save, names, delimiter, encoding):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([("id", "name"), *enumerate(names)])
    rows = read_table(save(text.getvalue().encode(encoding)), ["id", "name"]).rows
    assert [row.cells["name"] for row in rows] == [" ".join(name.split()) for name in names]


@seeded
@given(st.integers(0, len(LOG)), st.binary(max_size=6) | st.text('",;\n#\t', max_size=4).map(str.encode))
def test_a_damaged_file_is_read_or_refused_in_one_line(save, place, damage):
    try:
        table = read_table(save(LOG.encode()[:place] + damage + LOG.encode()[place:]), GAMES)
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert set(GAMES) <= set(table.columns)


@pytest.mark.parametrize(
    ("number", "texts"),
    [
        (3, ["3", " +3 ", "03", "3.0", "3,00", "3.0000", "3E+00", "$3", "$ 3.00", "3 $", "'3", "\uff13"]),
        (-3, ["-3", "−3", "-$3", "$-3"]),
        (0, ["0.000", "$ -"]),
    ],
)
def test_whole_numbers_as_spreadsheets_show_them(number, texts):
    assert [parse_int(text) for text in texts] == [number] * len(texts)


@pytest.mark.parametrize("text", ["", "-", "3.5", "--3", "NaN", "inf", "3 4", "1_0", "about 3", "9" * 99])
def test_what_is_not_a_whole_number(text):
    with pytest.raises(ValueError, match="is not a whole number"):
        parse_int(text)


def test_decimals_take_a_point_or_a_comma():
    texts = ["-2.5", "−2,5", "0,125", "1.250", ".5", "1e-3"]
    assert [parse_float(text) for text in texts] == [-2.5, -2.5, 0.125, 1.25, 0.5, 0.001]
    with pytest.raises(ValueError, match="is not a number"):
        parse_float("nan")


@pytest.mark.parametrize(
    ("parse", "text"), [(parse_int, "1,000"), (parse_int, "1.000"), (parse_float, "1,250")]
)
def test_a_mark_that_may_be_for_thousands_is_not_guessed(parse, text):
    with pytest.raises(ValueError, match="could be"):
        parse(text)


def test_yes_and_no():
    assert all(yes_or_no(text) for text in ["Yes", "TRUE", " y", "1.0", "예"])
    assert not any(yes_or_no(text) for text in ["No", "FALSE", "0", "0,00", "아니요"])
    with pytest.raises(ValueError, match="neither yes nor no"):
        yes_or_no("X")


def test_names_are_compared_without_case_spacing_or_width():
    names = [" Min  Players ", "min-players", "MIN_PLAYERS", "\uff4din\u3000players"]
    assert {normalize(name) for name in names} == {"min_players"}


def test_a_suggestion_is_the_near_name_or_else_the_choice():
    assert suggestion("RDIE", ["ride", "food"]) == "Did you mean 'ride'?"
    assert suggestion("zzz", ["ride", "food", "ride"]) == "Choose from ride, food."
    assert suggestion("9zz", [f"card{n}" for n in range(20)]).endswith("card15 and 4 more.")
    assert suggestion("ride", []) == "There is none to choose from."


def test_quoted_text_is_kept_to_one_short_line():
    assert shortened("two\nlines") == "two lines"
    assert shortened("a" * 500 + "z", 10) == "aaaaa...aaaaz"


@pytest.mark.parametrize(
    ("row", "times", "problem"),
    [(b"\n", 1_200_000, "lines"), (b",", 1_200_000, "too long"), (b"1," * 999 + b"1\n", 2100, "cells")],
    ids=["lines", "one line", "cells"],
)
def test_a_table_far_too_large_is_refused(save, row, times, problem):
    header = ",".join([*GAMES, *(f"note{n}" for n in range(1000 - len(GAMES)))])
    with pytest.raises(InputError, match=f"{problem}.* to be right"):
        read_table(save(f"{header}\n".encode() + row * times), GAMES)
