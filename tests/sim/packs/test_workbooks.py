"""Packs in workbooks and zips. LibreOffice saved the files under `libreoffice/`."""

import io
import os
import shutil
import zipfile
from datetime import date
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from xlsxwriter import Workbook

from balance_sim.core.errors import InputError, collected
from balance_sim.packs.loading import load_pack
from balance_sim.packs.workbook import workbook_file
from balance_sim.packs.writing import pack_files
from balance_sim.rhino_hero.ruleset import RULESET

RHINO = RULESET.schema
SAVED = Path(__file__).parent / "libreoffice"
CARDS = [["id", "cost", "source"], ["coaster", 9, "user"]]
CARDS_TEXT = "id,cost,source\ncoaster,9,user\n"
SEEDED = settings(
    max_examples=60,
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
each_kind = pytest.mark.parametrize("ending", ["xlsx", "ods"])


def workbook(path, **sheets):
    with Workbook(path) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(
                    number, 0, row, book.add_format({"num_format": "d/m"}) if name == "goal_cards" else None
                )
    return path


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def parts_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@each_kind
def test_formulas_titles_hidden_rows_and_notes(toy_schema, ending):
    with collected() as notices:
        pack = load_pack(toy_schema, SAVED / f"box.{ending}")
    cards = [(card.name, card.cost, card.min_players) for card in pack.tables["cards"]]
    assert cards == [("ATRAÇÃO", 8, 1), ("회전 목마", 3, 1), ("회전 목마", 3, 4)]
    assert pack.settings.model_dump() == {"money": 16, "chaos": True, "collapse": {"level": -2.5}}
    for told in ("'Notes' is not used", "row 6: hidden", "row 8: not used", "'Price' is read as cost"):
        assert told in " ".join(notices)


@each_kind
def test_an_error_names_the_sheet_and_the_cell(toy_schema, ending):
    with pytest.raises(InputError, match=r"sheet 'cards', cell B2 \(cost\): it holds the error #DIV/0!"):
        load_pack(toy_schema, SAVED / f"broken.{ending}")


@each_kind
def test_an_export_that_was_saved_again_is_the_same_pack(ending):
    with collected() as notices:
        assert load_pack(RHINO, SAVED / f"rhino.{ending}").fingerprint() == load_pack(RHINO).fingerprint()
    assert notices == []


def test_a_date_in_a_cell_is_named(toy_schema, tmp_path):
    path = workbook(
        tmp_path / "box.xlsx", goal_cards=[["id", "points", "source"], ["a", date(2026, 1, 2), "user"]]
    )
    with pytest.raises(InputError, match=r"cell B2.*turned into a date"):
        load_pack(toy_schema, path)


def test_an_export_freezes_its_headers_offers_lists_and_holds_no_formula(toy_schema, load):
    content = workbook_file(load("cards.coaster.name==1+1"), toy_schema, "# Guide")
    cards = parts_of(io.BytesIO(content))["xl/worksheets/sheet1.xml"].decode()
    assert ('state="frozen"' in cards, 'type="list"' in cards, "<f>" in cards) == (True, True, False)


@pytest.mark.parametrize(
    "name", ["cards.csv", "My Pack - cards (1).csv", "box/cards.csv", "cards.csv.txt", "Box - Cards.tsv"]
)
def test_a_download_is_read_zipped_or_not(toy_schema, tmp_path, name):
    download = zipped(tmp_path / "download.zip", {name: CARDS_TEXT, "__MACOSX/._cards.csv": "x"})
    shutil.unpack_archive(download, tmp_path / "unpacked")
    for path in (download, tmp_path / "unpacked"):
        assert [card.cost for card in load_pack(toy_schema, path).tables["cards"]] == [9]


def test_the_older_twin_is_never_played_unannounced(toy_schema, tmp_path):
    (tmp_path / "cards.csv").write_text(CARDS_TEXT.replace("9", "2"))
    twin = workbook(tmp_path / "cards.xlsx", Sheet1=CARDS)
    with pytest.raises(InputError, match="may be the newer"):
        load_pack(toy_schema, tmp_path)
    os.utime(twin, (1e9, 1e9))
    with collected() as notices:
        assert load_pack(toy_schema, tmp_path).tables["cards"][0].cost == 2
    assert "cards.csv differs from it, and is newer" in notices[0]


def test_what_unpacks_to_too_much_is_refused(toy_schema, tmp_path):
    for name in ("bomb.zip", "bomb.xlsx"):
        with pytest.raises(InputError, match="unpacks to over 50 MB"):
            load_pack(toy_schema, zipped(tmp_path / name, {"cards.csv": bytes(51_000_000)}))


def test_a_sheet_that_stretches_too_far_is_refused(toy_schema, tmp_path):
    with Workbook(tmp_path / "wide.xlsx") as book:
        book.add_worksheet("cards").write("XFD1048576", 1)
    parts = parts_of(SAVED / "box.ods")
    repeated = b'<table:table-row table:number-rows-repeated="999999999" '
    parts["content.xml"] = parts["content.xml"].replace(b"<table:table-row ", repeated, 1)
    for path in (tmp_path / "wide.xlsx", zipped(tmp_path / "long.ods", parts)):
        with pytest.raises(InputError, match="stretches over more than 2,000,000 cells"):
            load_pack(toy_schema, path)


NAMES = (
    st.text("ab =+-@;,'\"/#12é회", min_size=1, max_size=8)
    .map(lambda text: " ".join(text.split()))
    .filter(bool)
)


@SEEDED
@given(name=NAMES, cost=st.integers(0, 15), level=st.floats(-9, 0))
def test_what_is_exported_reads_back_in_every_form(toy_schema, load, tmp_path_factory, name, cost, level):
    pack = load(f'cards.coaster.name="{name}"', f"cards.stall.cost={cost}", f"collapse.level={level:.12f}")
    folder = tmp_path_factory.mktemp("forms")
    (folder / "box.xlsx").write_bytes(workbook_file(pack, toy_schema, "# Guide"))
    for path in (folder / "box.xlsx", zipped(folder / "box.zip", pack_files(pack, toy_schema))):
        read = load_pack(toy_schema, path)
        assert (read.fingerprint(), read.tables["cards"][0].name) == (pack.fingerprint(), name)


@each_kind
@SEEDED
@given(place=st.floats(0, 1), damage=st.binary(max_size=4), is_inside=st.booleans())
def test_a_damaged_workbook_is_read_or_plainly_refused(
    toy_schema, tmp_path, ending, place, damage, is_inside
):
    def damaged(content):
        at = int(place * len(content))
        return content[:at] + damage + content[at + 2 :]

    path, parts = tmp_path / f"box.{ending}", parts_of(SAVED / f"box.{ending}")
    if is_inside:
        sheet = "content.xml" if ending == "ods" else "xl/worksheets/sheet1.xml"
        zipped(path, parts | {sheet: damaged(parts[sheet])})
    else:
        path.write_bytes(damaged((SAVED / path.name).read_bytes()))
    try:
        with collected():
            assert load_pack(toy_schema, path).tables["cards"]
    except InputError as error:
        assert path.name in str(error)
