import csv
import io
import re
import zipfile
from datetime import date

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kindof import KindofError
from kindof.gold.table import read_gold
from kindof.tables.addition import Addition
from kindof.tables.reader import read_table
from kindof.tables.writer import write_added

CLEAN = "word,answer,votes,sense\nnull,quantity,2,\ndog,animal,12,02084071\n"
EXPECTED = [["null", "quantity", 2, ""], ["dog", "animal", 12, "02084071"]]


def read(path, **options):
    return read_gold(path, **options)[["word", "answer", "votes", "sense"]].to_numpy().tolist()


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        '\ufeff"word"' + CLEAN[4:],
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ", "),
        CLEAN.replace("word,answer", " WORD ,Answer"),
        CLEAN.replace("\n", ",\n") + ",,,,\n\n  \n",
        CLEAN.replace("12", "12.0"),
        "Survey, spring; all words\n\nsep=;\n" + CLEAN.replace(",", ";"),
    ],
)
def test_text_as_people_save_it(tmp_path, text):
    (tmp_path / "gold.csv").write_bytes(text.encode())
    assert read(tmp_path / "gold.csv") == EXPECTED


def test_workbooks_and_parquet(tmp_path):
    frame = pd.DataFrame(EXPECTED, columns=["Word", "answer", "votes", "sense"])
    frame.to_parquet(tmp_path / "gold.parquet")
    with pd.ExcelWriter(tmp_path / "gold.XLSX", engine="openpyxl") as book:
        pd.DataFrame({"notes": ["none"]}).to_excel(book, sheet_name="About")
        frame.to_excel(book, sheet_name="Votes", startrow=3, startcol=1)
    assert read(tmp_path / "gold.parquet") == read(tmp_path / "gold.XLSX") == EXPECTED


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("12", "-1"), "line 3: the vote '-1' is negative"),
        ("title\n\n" + CLEAN.replace("12", "many"), "line 5: the vote 'many' is not a number"),
        (CLEAN.replace("12", "inf"), "line 3.*not a number"),
        (CLEAN.replace("12", ""), "line 3.*not a number"),
        (CLEAN.replace("12", "1.200"), "line 3.*thousands or a fraction"),
        (CLEAN.replace("12", "1,200"), "line 3: 5 cells"),
        (CLEAN.replace("null", '"null'), "line 2: a quotation mark"),
        (CLEAN.replace("answer", "reply"), "line 1: there is no column 'answer'"),
        (CLEAN.replace("sense", "VOTES ").replace("votes", "Votes"), "2 columns called 'votes'"),
        ("", "line 1: the file is empty"),
        ("word,answer\n", "line 1: there are no rows"),
        (CLEAN.encode("utf-16-le"), "not utf-8 text"),
    ],
)
def test_an_error_names_the_file_and_line(tmp_path, content, message):
    (tmp_path / "gold.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    with pytest.raises(KindofError, match=f"gold.csv.*{message}"):
        read(tmp_path / "gold.csv")


@pytest.mark.parametrize("name", ["gold.xlsx", "gold.parquet"])
def test_a_damaged_file(tmp_path, name):
    (tmp_path / name).write_text(CLEAN)
    with pytest.raises(KindofError, match="not a readable"):
        read(tmp_path / name)


cells = st.text(st.sampled_from('ab ,;\t"\n\ré='), max_size=6)


@given(st.lists(st.tuples(cells, cells), max_size=8), st.sampled_from(",;\t"))
def test_adding_a_column_leaves_every_cell_as_it_was(tmp_path_factory, rows, separator):
    path, rows = tmp_path_factory.getbasetemp() / "table.csv", [("word", "other"), *rows]
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=separator).writerows(rows)
    with read_table(path, ["word"]) as table:
        write_added(table, Addition({"new": str}, lambda block: [("x, y",)] * len(block.lines)), path)
    with path.open(newline="", encoding="utf-8") as file:
        assert list(csv.reader(file, delimiter=separator)) == [[*rows[0], "new"], *([*row, "x, y"] for row in rows[1:])]


def test_label_keeps_a_text_files_bytes(cli, tmp_path):
    (tmp_path / "in.csv").write_bytes(
        '\ufeffMy list\r\n\r\nid;Name\r\n007;"rattler"\r\n1e3;xqzt\r\n8\r\n\r\n9;n02084071'.encode()
    )
    result = cli("label", "in.csv", "--column", "name", "-o", "in.csv")
    assert re.sub(r"0\.\d+", "P", (tmp_path / "in.csv").read_bytes().decode()) == (
        '\ufeffMy list\r\n\r\nid;Name;kind;kind_synset;kind_probability\r\n007;"rattler";snake;snake.n.01;P\r\n'
        "1e3;xqzt;;;\r\n8;;;;\r\n\r\n9;n02084071;animal;animal.n.01;P"
    )
    assert "1 had no answer, such as 'xqzt'" in result.stderr
    assert "--prefix" in cli("label", "in.csv", "--column", "name", status=1).stderr


def test_a_failed_run_leaves_the_old_output_and_nothing_else(cli, tmp_path):
    (tmp_path / "in.csv").write_text("word\n" + "dog\n" * 30_000 + '"cat\n')
    (tmp_path / "out.csv").write_text("old")
    assert "line 30002" in cli("label", "in.csv", "--column", "word", "-o", "out.csv", status=1).stderr
    assert sorted(file.name for file in tmp_path.iterdir()) == ["in.csv", "out.csv"]
    assert (tmp_path / "out.csv").read_text() == "old"


def test_label_keeps_all_of_a_workbook(cli, tmp_path):
    book = openpyxl.Workbook()
    for row in [["Stock"], ["word", "when", "twice"], ["rattler", date(2020, 1, 2), "=1+1"], ["n02084071"]]:
        book.active.append(row)
    book.active["A3"].font = openpyxl.styles.Font(bold=True)
    book.create_sheet("Other")["A1"] = "kept"
    book.save(tmp_path / "in.xlsx")
    cli("label", "in.xlsx", "--column", "word", "-o", "out.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert [sheet[cell].value for cell in ("A1", "D2", "C3", "D3", "D4")] == [
        "Stock",
        "kind",
        "=1+1",
        "snake",
        "animal",
    ]
    assert (sheet["A3"].font.bold, sheet["B3"].is_date, sheet["F3"].data_type) == (True, True, "n")
    with zipfile.ZipFile(tmp_path / "in.xlsx") as old, zipfile.ZipFile(tmp_path / "out.xlsx") as new:
        assert [name for name in old.namelist() if old.read(name) != new.read(name)] == ["xl/worksheets/sheet1.xml"]


def test_label_keeps_parquets_types(cli, tmp_path):
    table = pa.table(
        {"word": ["rattler", None, "nan"], "n": pa.array([1, None, 3], pa.int8()), "tags": [["a"], [], None]}
    )
    pq.write_table(table, tmp_path / "in.parquet")
    cli("label", "in.parquet", "--column", "word", "-o", "out.parquet")
    labelled = pq.read_table(tmp_path / "out.parquet")
    assert labelled.select(table.column_names).equals(table)
    assert labelled["kind"].is_valid().to_pylist() == [True, False, True]


def test_text_stays_text_between_formats(cli, tmp_path):
    cli("label", "-", "--column", "word", "-o", "out.xlsx", stdin="word,note,id\nrattler,=1+1,007\n")
    row = openpyxl.load_workbook(tmp_path / "out.xlsx").active[2]
    assert [(cell.value, cell.data_type) for cell in row[1:4]] == [("=1+1", "s"), ("007", "s"), ("snake", "s")]
    back = cli("label", "out.xlsx", "--column", "word", "--prefix", "again_").stdout
    assert next(csv.DictReader(io.StringIO(back)))["note"] == "'=1+1"
    cli("label", "out.xlsx", "--column", "word", "--prefix", "again_", "-o", "out.parquet")
    assert pq.read_table(tmp_path / "out.parquet")["id"].to_pylist() == ["007"]


def test_text_from_parquet_does_not_become_a_formula(cli, tmp_path):
    pd.DataFrame({"word": ["=1+1"], "change": [-5]}).to_parquet(tmp_path / "a.parquet")
    assert cli("label", "a.parquet", "--column", "word").stdout.splitlines()[1] == "'=1+1,-5,,,"
