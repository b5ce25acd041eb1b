"""Workbooks, zips and lines of text that could be played as something that they do not say."""

import re
import shutil
import zipfile
from pathlib import Path

import openpyxl
import pytest
from xlsxwriter import Workbook

from balance_sim.core.errors import InputError, collected
from balance_sim.packs.loading import load_pack

SAVED = Path(__file__).parent / "libreoffice"
HEADER = ["id", "cost", "min_players"]
SHEET = "xl/worksheets/sheet1.xml"
NOT_WORKED_OUT = r"cell C2 \(min_players\): it holds a formula that no spreadsheet has worked out"


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def edited(path, part, pattern, replacement):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    changed, count = re.subn(pattern, replacement, parts[part].decode(), count=1)
    assert count
    return zipped(path, parts | {part: changed})


@pytest.fixture
def xlsx(tmp_path):
    """A workbook of two cards, of which `finish` writes the last column."""

    def write(finish=lambda book, sheet: None):
        with Workbook(tmp_path / "box.xlsx") as book:
            sheet = book.add_worksheet("cards")
            for number, row in enumerate([HEADER, ["kiosk", 2], ["wheel", 5]]):
                sheet.write_row(number, 0, row)
            finish(book, sheet)
        return tmp_path / "box.xlsx"

    return write


@pytest.fixture
def ods(tmp_path):
    """The same, with the last cell of each card given as XML."""

    def write(first, second="<table:table-cell/>"):
        def row(*cells, last=""):
            typed = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
            return f"<table:table-row>{''.join(map(typed.format, cells))}{last}</table:table-row>"

        rows = row(*HEADER) + row("kiosk", 2, last=first) + row("wheel", 5, last=second)
        table = f'<table:table table:name="cards">{rows}</table:table>'
        path = shutil.copyfile(SAVED / "box.ods", tmp_path / "box.ods")
        return edited(path, "content.xml", r"(?s)<table:table .*</table:table>", table)

    return write


@pytest.fixture
def players(toy_schema):
    return lambda path: [card.min_players for card in load_pack(toy_schema, path).tables["cards"]]


def test_the_zero_that_xlsxwriter_stores_for_a_formula_is_refused(xlsx, players):
    with pytest.raises(InputError, match=NOT_WORKED_OUT):
        players(xlsx(lambda book, sheet: sheet.write("C2", "=1+2")))


def test_a_formula_with_no_value_is_refused(xlsx, ods, players):
    book = openpyxl.load_workbook(path := xlsx())
    book["cards"]["C2"] = "=1+2"
    book.calculation.fullCalcOnLoad = False
    book.save(path)
    for saved in (path, ods('<table:table-cell table:formula="of:=1+2"/>')):
        with pytest.raises(InputError, match=NOT_WORKED_OUT):
            players(saved)


def test_a_formula_that_was_worked_out_is_read_even_as_zero_or_as_nothing(xlsx, ods, players):
    assert players(xlsx(lambda book, sheet: sheet.write_formula("C2", "=1+2", None, 3))) == [3, 1]
    path = xlsx(lambda book, sheet: sheet.write_column("C2", ["=1-1", '=""']))
    edited(path, "xl/workbook.xml", ' fullCalcOnLoad="1"', "")
    edited(path, SHEET, r'<c r="C3">(<f>.*?</f>)<v>0</v>', r'<c r="C3" t="str">\1<v></v>')
    assert players(path) == [0, 1]
    assert players(ods('<table:table-cell table:formula="of:=T(1)"><text:p/></table:table-cell>')) == [1, 1]


def test_an_error_is_refused_beside_a_chart_sheet(xlsx, players):
    def finish(book, sheet):
        sheet.write_formula("C2", "=NA()", None, "#N/A")
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"values": "=cards!$B$2:$B$3"})
        book.add_chartsheet().set_chart(chart)

    with pytest.raises(InputError, match=r"cell C2 \(min_players\): it holds the error #N/A"):
        players(xlsx(finish))


@pytest.mark.parametrize("style", [14, 56, 'm"월" d"일"'])
def test_a_date_is_never_read_as_its_serial_number(xlsx, players, style):
    with pytest.raises(InputError, match="turned into a date"):
        players(xlsx(lambda book, sheet: sheet.write("C2", 46024, book.add_format({"num_format": style}))))


def test_a_merged_cell_stands_in_each_row_however_far_it_reaches(xlsx, ods, players):
    path = xlsx(lambda book, sheet: sheet.merge_range("C2:C3", 4))
    assert players(path) == [4, 4]
    assert players(edited(path, SHEET, "C2:C3", "C2:XFD1048576")) == [4, 4]
    merged = '<table:table-cell office:value-type="float" office:value="4" table:number-rows-spanned="2"/>'
    assert players(ods(merged, "<table:covered-table-cell/>")) == [4, 4]


def test_a_sheet_whose_part_is_lost_is_not_passed_over(xlsx, players):
    with pytest.raises(InputError, match="is damaged"):
        players(edited(xlsx(), "xl/_rels/workbook.xml.rels", "sheet1.xml", "lost.xml"))


@pytest.mark.parametrize("beside", [{}, {"settings.toml": "money = 20"}])
def test_an_ods_with_a_password_says_so(tmp_path, refusal, beside):
    manifest = "<manifest:file-entry><manifest:encryption-data/></manifest:file-entry>"
    zipped(tmp_path / "box.ods", {"META-INF/manifest.xml": manifest, "content.xml": bytes(range(256))})
    assert refusal(files=beside).endswith("box.ods has a password. Save it without one.")


def test_a_small_workbook_that_stands_for_a_huge_one_is_refused(xlsx, ods, players):
    spaces = '<text:p><text:s text:c="9000000000"/></text:p>'
    bombs = [
        lambda: edited(xlsx(), SHEET, "</row>", "<c/>" * 1_300_000 + "</row>"),
        lambda: edited(xlsx(), "xl/styles.xml", "</cellXfs>", "<xf/>" * 300_000 + "</cellXfs>"),
        lambda: edited(xlsx(), SHEET, "<worksheet", '<!DOCTYPE a [<!ENTITY b "c">]><worksheet'),
        lambda: xlsx(lambda book, sheet: sheet.write_column("D1", ["long" * 8000] * 2000)),
        lambda: ods(f'<table:table-cell office:value-type="string">{spaces}</table:table-cell>'),
        lambda: ods('<table:table-cell office:value="1" table:number-columns-repeated="90000000"/>'),
    ]
    for bomb in bombs:
        with pytest.raises(InputError, match="far too much to be right"):
            players(bomb())


@pytest.mark.parametrize(
    ("names", "played"),
    [
        (["box/goal_cards.csv", "box/old/cards.csv"], 7),
        (["goal_cards.csv", "old/cards.csv"], 7),
        (["box/cards.csv", "box/old/cards.csv"], 1),
        (["readme.txt", "box/cards.csv", "box/old/cards.csv"], 2),
        (["box\\cards.csv", "box\\old\\cards.csv"], 1),
        (["cards-Table 1.csv"], 1),
        (["box/Sheet 1-Cards.csv"], 1),
        (["Cards-표 1.csv"], 1),
    ],
)
def test_a_zip_plays_what_its_unpacked_folder_does(toy_schema, tmp_path, names, played):
    files = {name: f"id,cost,points\nkiosk,{number},1\n" for number, name in enumerate(names, 1)}
    for name, text in files.items():
        path = tmp_path / "unpacked" / name.replace("\\", "/")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    (tmp_path / "downloads").mkdir()
    archive = zipped(tmp_path / "downloads" / "box.zip", files)
    for path in (tmp_path / "unpacked", archive, archive.parent):
        with collected() as notices:
            assert load_pack(toy_schema, path).tables["cards"][0].cost == played
        assert any(note.endswith("old is not used.") for note in notices) == ("old" in names[-1])


def test_a_zip_of_two_packs_is_refused(toy_schema, tmp_path):
    path = zipped(tmp_path / "box.zip", {"new/cards.csv": "id,cost", "old/goal_cards.csv": "id,points"})
    with pytest.raises(InputError, match="holds several packs: new and old"):
        load_pack(toy_schema, path)


@pytest.mark.parametrize(
    "text",
    [
        "id,cost,min_players\na,1,2\nb,3\n",
        "id,cost,copies,notes\na,1,2,fine\nb,3\n",
        "id,cost,min_players,page\na,1,2,11\nb,3,12\n",
    ],
)
def test_a_short_line_is_refused(refusal, text):
    assert re.search(r"line 3: it fills \d of \d columns", refusal(files={"cards.csv": text}))


def test_a_line_may_stop_before_text(load):
    pack = load(files={"cards.csv": "id,cost,name,notes,\na,1,Arch,fine,\nb,3\n"})
    assert [(card.label, card.cost) for card in pack.tables["cards"]] == [("Arch", 1), ("B", 3)]


def test_a_setting_needs_only_its_value(load):
    text = "setting,value,source,low,high\nmoney,20\ncollapse.level,-2,,-3,-1\n"
    assert load(files={"settings.csv": text}).settings.money == 20


def test_text_in_a_code_page_is_read_with_a_note(toy_schema, tmp_path):
    (tmp_path / "cards.csv").write_text("id,name,cost\na,Bäckerei,1\nb,Mühle,2\n", encoding="cp1252")
    with collected() as notices:
        assert [card.name for card in load_pack(toy_schema, tmp_path).tables["cards"]] == [
            "Bäckerei",
            "Mühle",
        ]
    assert "is read as Windows-1252 text" in notices[0]
