"""Workbooks with Tables, filters, merges and formulas, and types between formats."""

import csv
import re
import shutil
import subprocess
from datetime import UTC, date, datetime
from decimal import Decimal
from zipfile import ZipFile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.styles import Font
from openpyxl.worksheet.table import Table

from kindof import KindofError
from kindof.tables.reader import read_frame
from kindof.tables.xlsx import markup

ROWS = [["name", "price"], ["rattler", 3], ["cobra", 1], ["viper", 2]]
NEW = ["kind", "kind_synset", "kind_probability"]
SHEET = "xl/worksheets/sheet1.xml"


@pytest.fixture
def sheet():
    sheet = openpyxl.Workbook().active
    for row in ROWS:
        sheet.append(row)
    return sheet


@pytest.fixture
def labelled(cli, tmp_path):
    def run(sheet, *options):
        sheet.parent.save(tmp_path / "in.xlsx")
        cli("label", "in.xlsx", "-o", "out.xlsx", *(options or ["--column", "name"]))
        return openpyxl.load_workbook(tmp_path / "out.xlsx").active

    return run


def values(sheet, cells):
    return [cell.value for row in sheet[cells] for cell in row]


def part(path, name):
    with ZipFile(path) as archive:
        return archive.read(name)


def rewrite(path, change, extra=()):
    with ZipFile(path) as old:
        parts = {name: change(name, old.read(name)) for name in old.namelist()}
    with ZipFile(path, "w") as new:
        for name, content in {**parts, **dict(extra)}.items():
            new.writestr(name, content)


def test_the_new_columns_join_a_table(sheet, labelled):
    sheet.append(["Total", "=SUBTOTAL(109,[price])"])
    sheet["H2"] = "A note"
    sheet.add_table(Table(displayName="Stock", ref="A1:B5", totalsRowCount=1))
    found = labelled(sheet)
    table = found.tables["Stock"]
    assert (table.ref, table.autoFilter.ref) == ("A1:E5", "A1:E5")
    assert table.column_names == values(found, "A1:E1") == [*ROWS[0], *NEW]
    assert len({column.id for column in table.tableColumns}) == 5
    assert (values(found, "C2:C5"), found["H2"].value) == (["snake", "snake", "snake", None], "A note")


def test_the_new_columns_join_a_filter(sheet, labelled, tmp_path):
    sheet.auto_filter.ref = "A1:B4"
    sheet.auto_filter.add_sort_condition("B2:B4")
    found = labelled(sheet).auto_filter
    assert (found.ref, found.sortState.ref, found.sortState.sortCondition[0].ref) == ("A1:E4", "A1:E4", "B2:B4")
    assert b"$A$1:$E$4" in part(tmp_path / "out.xlsx", "xl/workbook.xml")


@pytest.mark.parametrize("kind", ["table", "filter"])
def test_a_table_or_filter_with_no_room_is_refused(cli, sheet, tmp_path, kind):
    sheet["D3"] = "A note"
    if kind == "table":
        sheet.add_table(Table(displayName="Stock", ref="A1:B4"))
    else:
        sheet.auto_filter.ref = "A1:B4"
    sheet.parent.save(tmp_path / "in.xlsx")
    result = cli("label", "in.xlsx", "--column", "name", "-o", "out.xlsx", status=1)
    assert "insert 3 empty columns after B" in result.stderr


def test_a_merged_header_hides_nothing(sheet, labelled):
    sheet.merge_cells("B1:D1")
    assert values(labelled(sheet), "E1:G1") == NEW


def test_a_footnote_across_the_sheet_does_not_push_the_new_columns_away(sheet, labelled):
    sheet["A6"] = "snake"
    sheet.merge_cells("A6:K6")
    assert values(labelled(sheet), "C1:C6") == ["kind", "snake", "snake", "snake", None, None]


def test_styled_and_hidden_columns_do_not_push_the_new_ones_away(sheet, labelled, tmp_path):
    sheet.insert_rows(1)
    sheet["A1"] = "A wide title"
    sheet.merge_cells("A1:K1")
    for cell in ("B2", "D3", "Z3"):
        sheet[cell].font = Font(bold=True)
    sheet.column_dimensions.group("C", "Z", hidden=True)
    found = labelled(sheet)
    assert (values(found, "C2:E2"), found["C2"].font.bold, found["Z3"].font.bold) == (NEW, True, True)
    assert [(each.min, each.max, each.hidden) for each in found.column_dimensions.values()] == [
        (3, 5, False),
        (6, 26, True),
    ]
    assert re.findall(rb'r="([A-Z])3"', part(tmp_path / "out.xlsx", SHEET)) == [b"A", b"B", b"C", b"D", b"E", b"Z"]


def test_a_merged_cell_holds_for_each_of_its_rows(sheet, labelled, tmp_path):
    sheet.merge_cells("A2:A3")
    assert values(labelled(sheet), "C2:C4") == ["snake"] * 3
    assert list(read_frame(tmp_path / "in.xlsx", ["name"], limit=9)["name"]) == ["rattler", "rattler", "viper"]


def test_a_sheet_without_a_header(sheet, labelled):
    sheet.delete_rows(1)
    assert values(labelled(sheet, "--no-header"), "C1:C3") == ["snake"] * 3


@pytest.mark.parametrize("placeholder", [b"<v />", b"<v>0</v>"])
def test_formulas_without_values(cli, sheet, tmp_path, placeholder):
    sheet["B3"] = "=LOWER(A3)"
    sheet.parent.save(tmp_path / "in.xlsx")
    rewrite(tmp_path / "in.xlsx", lambda _, xml: re.sub(rb"<v ?/>|<v></v>", placeholder, xml))
    for column, output in [("price", "out.xlsx"), ("name", "out.csv"), ("name", "out.parquet")]:
        result = cli("label", "in.xlsx", "--column", column, "-o", output, status=1)
        assert "cell B3: the formulas have no stored values" in result.stderr
    with pytest.raises(KindofError, match="no stored values"):
        read_frame(tmp_path / "in.xlsx", ["name"], limit=9)
    cli("label", "in.xlsx", "--column", "name", "-o", "out.xlsx")
    assert openpyxl.load_workbook(tmp_path / "out.xlsx").active["B3"].value == "=LOWER(A3)"


def test_a_formula_may_have_the_empty_text_as_its_value(sheet, tmp_path):
    sheet["B3"] = '=""'
    sheet.parent.save(tmp_path / "in.xlsx")
    rewrite(tmp_path / "in.xlsx", lambda _, xml: xml.replace(b'r="B3"', b'r="B3" t="str"'))
    assert list(read_frame(tmp_path / "in.xlsx", ["name"], limit=9, typed=True)["price"]) == [3, "", 2]


def test_a_workbook_is_of_the_kind_that_its_name_says(cli, sheet, tmp_path):
    sheet.parent.save(tmp_path / "in.xlsx")
    cli("label", "in.xlsx", "--column", "name", "-o", "a.xlsm")
    cli("group", "a.xlsm", "--column", "name", "-o", "b.xlsx")
    assert [b"macroEnabled" in part(tmp_path / name, "[Content_Types].xml") for name in ("a.xlsm", "b.xlsx")] == [
        True,
        False,
    ]
    rewrite(tmp_path / "a.xlsm", lambda _, xml: xml, {"xl/vbaProject.bin": b"macros"})
    assert "has macros" in cli("group", "a.xlsm", "--column", "name", "-o", "c.xlsx", status=1).stderr


def test_xml_as_other_programs_write_it(cli, sheet, tmp_path, monkeypatch):
    """With namespace prefixes and without addresses, read in pieces that are smaller than a row."""

    def terse(name, xml):
        xml = re.sub(rb' r="\w+"', b"", xml) if name == SHEET else xml
        return re.sub(rb"<(/?)(?=\w)", rb"<\1x:", xml).replace(b"xmlns=", b"xmlns:x=") if name == SHEET else xml

    monkeypatch.setattr(markup, "_PIECE", 50)
    sheet.auto_filter.ref = "A1:B4"
    sheet.parent.save(tmp_path / "in.xlsx")
    rewrite(tmp_path / "in.xlsx", terse)
    cli("label", "in.xlsx", "--column", "name", "-o", "in.xlsx")
    found = openpyxl.load_workbook(tmp_path / "in.xlsx").active
    assert (values(found, "A4:C4"), found.auto_filter.ref) == (["viper", 2, "snake"], "A1:E4")


def test_escapes_are_written_and_read(cli, sheet, labelled, tmp_path):
    cli("label", "-", "--column", "name", "-o", "new.xlsx", stdin='name,note\ndog,"\ufffe\x01_x0041_\r<"\n'.encode())
    assert openpyxl.load_workbook(tmp_path / "new.xlsx").active["B2"].value == "_xFFFE__x0001__x005F_x0041__x000D_<"
    assert list(read_frame(tmp_path / "new.xlsx", ["note"], limit=9)["note"]) == ["\ufffe\x01_x0041_\r<"]
    sheet["A2"] = "rattler_x000D_"
    assert labelled(sheet)["C2"].value == "snake"


@given(st.lists(st.sampled_from(["_x0041_", "_x005F", "_", "x000D_", "\r", "\uffff", "😀", "a"])).map("".join))
def test_an_escape_is_undone(text):
    assert markup.unescaped(markup.escaped(text)) == text


def test_what_a_spreadsheet_would_change_is_kept_as_text(cli, tmp_path):
    kept = {
        "id": 1234567890123456789,
        "far": float("inf"),
        "exact": Decimal("0.1234567890123456789"),
        "old": date(1850, 1, 2),
        "zoned": datetime(2020, 1, 2, tzinfo=UTC),
    }
    typed = {"n": 12, "x": 0.1 + 0.2, "ok": True, "when": datetime(2020, 1, 2, 3, 4, 5)}
    pq.write_table(pa.Table.from_pylist([{"name": "dog", **kept, **typed, "tags": ["a"]}]), tmp_path / "in.parquet")
    cli("label", "in.parquet", "--column", "name", "-o", "out.xlsx")
    found = values(openpyxl.load_workbook(tmp_path / "out.xlsx").active, "B2:K2")
    assert found == [*map(str, kept.values()), *typed.values(), '["a"]']


@pytest.mark.parametrize(("separator", "mark"), [(",", "."), (";", ",")])
def test_a_csvs_numbers_become_numbers_where_nothing_is_lost(cli, tmp_path, separator, mark):
    rows = ["name n x zip price id", "dog 3 0.5 007 4.50 1234567890123456789", "oak -12 2 90210 1e3 +1"]
    content = "\n".join(rows).replace(" ", separator).replace(".", mark)
    for name in ("out.xlsx", "out.parquet"):
        cli("label", "-", "--column", "name", "-o", name, stdin=content)
    found = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert values(found, "B2:F3") == [3, 0.5, "007", 4.5, "1234567890123456789", -12, 2, 90210, "1e3", "+1"]
    assert found["E2"].number_format == "0.00"
    columns = pq.read_table(tmp_path / "out.parquet").select(range(1, 6))
    assert list(map(str, columns.schema.types)) == ["int64", "double", "string", "string", "string"]
    assert list(columns.to_pylist()[0].values()) == [3, 0.5, "007", f"4{mark}50", "1234567890123456789"]


def test_a_workbooks_types_reach_parquet(cli, tmp_path):
    sheet = openpyxl.Workbook().active
    rows = [["dog", 1, 1.125, True, datetime(2020, 1, 2), "007", 5], ["oak", None, 2, False, None, "8", "many"]]
    for row in [["A title"], ["name", "n", "x", "ok", "when", "code", "mixed"], *rows]:
        sheet.append(row)
    sheet.parent.save(tmp_path / "in.xlsx")
    cli("label", "in.xlsx", "--column", "name", "-o", "out.parquet")
    found = pq.read_table(tmp_path / "out.parquet")
    assert [list(row.values())[:7] for row in found.to_pylist()] == [[*rows[0][:6], "5"], rows[1]]
    assert found.schema.metadata[b"titles"] == b'[["A title"]]'


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_libreoffice_opens_what_is_written(cli, sheet, labelled, tmp_path):
    sheet.add_table(Table(displayName="Stock", ref="A1:B4"))
    sheet["G2"] = "=COUNTIF(Stock[kind],C2)"
    labelled(sheet)
    cli("label", "-", "--column", "name", "-o", "new.xlsx", stdin="name,price,note\nrattler,4.50,_x0041_\n")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    as_shown = "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,false,true,true"
    subprocess.run(["soffice", profile, "--headless", "--convert-to", as_shown, "out.xlsx", "new.xlsx"], check=True)
    with (tmp_path / "out.csv").open() as edited, (tmp_path / "new.csv").open() as new:
        assert list(csv.reader(edited))[1][2::4] == ["snake", "3"]
        assert list(csv.reader(new))[1][:4] == ["rattler", "4.50", "_x0041_", "snake"]
