"""CSV and TSV as people save them, through `label` and `group`."""

import csv
import gzip
import io
import lzma
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kindof.tables import addition
from kindof.tables.addition import Addition, ByText, by_line
from kindof.tables.delimited import records
from kindof.tables.reader import as_frame, read_list, read_rows, read_table
from kindof.tables.writer import write_added


@pytest.fixture
def echoed(tmp_path):
    """A file's text after a column is added that repeats, in capitals, what was read in the column `name`."""

    def run(content, file="in.csv", output=None, **options):
        path, output = tmp_path / file, tmp_path / (output or file)
        path.write_bytes(content.encode())
        with read_table(path, ["name"], **options) as table:
            echo = ByText(table.column("name"), lambda texts: [((text.upper(),), "") for text in texts])
            write_added(table, Addition({"new": str}, echo), output)
        return output.read_bytes().decode()

    return run


def test_stray_quotes_in_tsv_are_characters(echoed):
    rows = ['chair\t"as new', "dog\tok", 'table\ttop 30"', 'oak\t"never closed', "violin\tok"]
    found = echoed("name\tnote\n" + "\n".join(rows), "in.tsv").splitlines()
    assert found[1:] == [f"{row}\t{row.split()[0].upper()}" for row in rows]
    assert echoed('name\tn\n"Big" burger\t1\ndog\t2\n', "in.tsv", "out.csv") == (
        'name,n,new\n"""Big"" burger",1,"""BIG"" BURGER"\ndog,2,DOG\n'
    )


def test_a_stray_quote_closed_on_a_short_row(echoed):
    assert echoed('name\tnote\nchair\t"new\ndog\tok\npipe 3"\n', "in.tsv").endswith('DOG\npipe 3"\t\t"PIPE 3"""\n')


def test_a_cell_of_several_lines_is_one_cell(echoed):
    assert echoed('name\tnote\ndog\t"a\nb"\n', "in.tsv") == 'name\tnote\tnew\ndog\t"a\nb"\tDOG\n'
    assert echoed('name,note\ndog,"a\nb"\ncat,"a\nb,c\nd,e"\n').endswith('b",DOG\ncat,"a\nb,c\nd,e",CAT\n')


def test_stray_quotes_in_csv_do_not_swallow_rows(cli):
    content = 'name,note\nchair,"as new\ndog,ok\ntable,top 30"\nviolin,ok\n'
    assert "line 2: a quotation mark" in cli("label", "-", "--column", "name", stdin=content, status=1).stderr


@pytest.mark.parametrize(
    ("content", "line"),
    [
        ("name\ndog\nname, spoken\ncat\n", 1),
        ("name\ndog\nname, spoken\nchair, oak\n", 1),
        ("name\ndog\n\nname;x\ncat\n", 1),
        (",name\n0,name\n1,dog\n", 1),
        ("Name\nname,price\ndog,3\n", 2),
        ("Name\nname,notes\ndog,\ncat,\n", 2),
        ("Name\nSpring\n\nname;price\ndog;3\n", 4),
        ("Sorted by:,name\nid,name,price\n1,dog,3\n", 2),
    ],
)
def test_a_row_of_data_does_not_become_the_header(tmp_path, content, line):
    (tmp_path / "in.csv").write_text(content)
    with read_table(tmp_path / "in.csv", ["name"]) as table:
        assert table.header_line == line


def test_a_list_may_have_commas_and_quotes(echoed):
    found = csv.reader(io.StringIO(echoed('name\ndog\nchair, oak\n"Big" burger\n"a, b"\n')), strict=True)
    assert list(found)[1:] == [[name, name.upper()] for name in ("dog", "chair, oak", '"Big" burger', "a, b")]


@pytest.mark.parametrize("command", ["label", "group"])
def test_no_header(cli, tmp_path, command):
    (tmp_path / "words.txt").write_text("dog\nchair, oak\nviolin\n")
    assert "--no-header" in cli(command, "words.txt", "--column", "name", status=1).stderr
    assert "--no-header" in cli(command, "words.txt", status=2).stderr
    headed = cli(command, "-", "--column", "name", stdin="name\ndog\nchair, oak\nviolin\n").stdout
    for _ in range(2):
        cli(command, "words.txt", "--no-header", "-o", "out.txt")
        assert (tmp_path / "out.txt").read_text() == headed.split("\n", 1)[1]
    second = cli(command, "-", "--no-header", "--column", 2, stdin="4,5;rattler\n1,5;cobra\n").stdout
    assert [line.split(";")[:2] for line in second.splitlines()] == [["4,5", "rattler"], ["1,5", "cobra"]]
    assert ";;" not in second
    assert "its last is 1" in cli(command, "words.txt", "--no-header", "--column", 2, status=1).stderr
    assert "a number" in cli(command, "words.txt", "--no-header", "--column", "name", status=2).stderr


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le"])
def test_excels_unicode_text(cli, tmp_path, encoding):
    content = "\ufeffname\tprice\r\ncafé\t3\r\n"
    (tmp_path / "in.txt").write_bytes(content.encode(encoding))
    expected = cli("label", "-", "--column", "name", stdin=content.encode()).stdout_bytes.decode()
    cli("label", "in.txt", "--column", "name", "-o", "out.txt")
    assert (tmp_path / "out.txt").read_bytes() == expected.encode(encoding)
    assert cli("label", "in.txt", "--column", "name").stdout_bytes == expected[1:].encode()


def test_excels_plain_csv(cli):
    content = "name,price\ncafé,3\n".encode("cp1252")
    assert "--encoding cp1252" in cli("label", "-", "--column", "name", stdin=content, status=1).stderr
    assert b"\ncaf\xe9,3," in cli("label", "-", "--column", "name", "--encoding", "cp1252", stdin=content).stdout_bytes
    assert (
        "no 'к'"
        in cli(
            "label", "-", "--column", "name", "--encoding", "cp1252", "--prefix", "к", stdin=content, status=1
        ).stderr
    )


@pytest.mark.parametrize(
    ("content", "mark"),
    [
        ("sep=;\r\nname;price\r\ndog;4,5\r\n", ","),
        ("name;price\ndog;1.234,50 €\n", ","),
        ("name\tprice\ndog\t0,125\n", ","),
        ("name;price\ndog;4.5\n", "."),
        ("name\tprice\ndog\t1,250\n", "."),
    ],
)
def test_the_probability_has_the_tables_decimal_mark(cli, content, mark):
    assert re.search(rf"[;\t]0[{mark}]\d+\s*$", cli("label", "-", "--column", "name", stdin=content).stdout)


def test_compressed_text(cli, tmp_path):
    (tmp_path / "in.csv.gz").write_bytes(gzip.compress(b"name;n\ndog;1\n"))
    plain = cli("label", "in.csv.gz", "--column", "name").stdout_bytes
    assert plain.startswith(b"name;n;kind;")
    for name, library in [("out.csv.xz", lzma), ("out.csv.gz", gzip), ("out.csv.gz", gzip)]:
        cli("label", "in.csv.gz", "--column", "name", "-o", name)
        assert library.decompress((tmp_path / name).read_bytes()) == plain
    (tmp_path / "cut.csv.gz").write_bytes((tmp_path / "in.csv.gz").read_bytes()[:-9])
    assert "not a readable .gz file" in cli("label", "cut.csv.gz", "--column", "name", status=1).stderr


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("in.json", b'[{"name": "dog"}]', "is JSON"),
        ("in.jsonl", b'{"name": "dog"}\n', "is JSON Lines"),
        ("in.txt", b'[\n  {\n    "name": "dog"\n  }\n]', "is JSON"),
        ("in.csv", gzip.compress(b"name\ndog\n"), "is compressed"),
        ("in.csv", b"PK\x03\x04name", "is a workbook"),
        ("in.xlsx", b"\xd0\xcf\x11\xe0", "has a password"),
        ("in.parquet/part-0.parquet", b"PAR1", "is a folder"),
    ],
)
def test_a_format_that_is_not_taken_is_named(cli, tmp_path, name, content, message):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_bytes(content)
    assert message in cli("label", name.split("/")[0], "--column", "name", status=1).stderr


cells = st.text(st.sampled_from('ab ,;"\n\r\x0b\u2028é'), max_size=5)
tables = st.lists(st.tuples(cells, cells, st.sampled_from(["\n", "\r\n", "\r"])), max_size=8)


@given(tables, st.sampled_from(",;\t"), st.integers(1, 40), st.booleans())
def test_every_byte_stays_wherever_blocks_end(tmp_path_factory, rows, separator, block, same_ends):
    def written(*row):
        csv.writer(line := io.StringIO(), delimiter=separator).writerow(row)
        return line.getvalue()[:-2]

    # The header is looked for in the first 50 lines, which all go into one block.
    rows = [("name", "note", "\n"), *[("x", "y", "\n")] * 50, *rows]
    rows = [(name, note, rows[-1][2] if same_ends else end) for name, note, end in rows]
    path = tmp_path_factory.getbasetemp() / "blocks.csv"
    path.write_bytes("".join(written(name, note, "z") + end for name, note, end in rows).encode())
    with pytest.MonkeyPatch.context() as patch, read_table(path, ["name"]) as table:
        patch.setattr(records, "BLOCK", block)
        echo = ByText(0, lambda texts: [((f"<{text}>",), "") for text in texts])
        write_added(table, Addition({"<name>": str}, echo), path)
    assert path.read_bytes().decode() == "".join(
        written(name, note, "z", f"<{name.strip()}>") + end for name, note, end in rows
    )


def test_each_text_is_answered_once_until_too_many_are_remembered(tmp_path, monkeypatch):
    (tmp_path / "in.csv").write_text("name\n" + "".join(f"w{at % 90}\n" for at in range(900)))
    monkeypatch.setattr(records, "BLOCK", 100)

    def run():
        asked = []
        by_text = ByText(0, lambda texts: asked.extend(texts) or [((text,), text[-1]) for text in texts])
        with read_table(tmp_path / "in.csv", ["name"]) as table:
            assert table.first_texts(0)[:2] == ["w0", "w1"]
            write_added(table, Addition({"new": str}, by_text), tmp_path / "out.csv")
        assert (by_text.outcomes()["7"], by_text.examples["7"]) == (90, "w7")
        assert by_text.outcomes() == dict.fromkeys("0123456789", 90)
        return len(asked), (tmp_path / "out.csv").read_text()

    asked, output = run()
    monkeypatch.setattr(addition, "REMEMBERED", 10)
    assert (asked, run()) == (90, (900, output))


def test_a_column_from_whole_rows(tmp_path):
    (tmp_path / "in.csv").write_text("Sums\n\na;b\n1;2\n\n3;4\n")
    with read_table(tmp_path / "in.csv") as table:
        sums = as_frame(table, 10).astype(int).sum(axis=1)
        cells = by_line({line: (total,) for line, total in sums.items()})
        write_added(table, Addition({"sum": int}, cells), tmp_path / "in.csv")
    assert (tmp_path / "in.csv").read_text() == "Sums\n\na;b;sum\n1;2;3\n\n3;4;7\n"


def test_rows_of_any_length_without_a_header(tmp_path):
    (tmp_path / "in.txt").write_text("dog\tanimal\n\ncat\tpet, furry\tanimal\noak\n")
    assert read_rows(tmp_path / "in.txt", limit=3) == [
        (1, ["dog", "animal"]),
        (3, ["cat", "pet, furry", "animal"]),
        (4, ["oak"]),
    ]


def test_a_plain_list(tmp_path):
    (tmp_path / "in.txt").write_text("dog\n\nParis, Texas\nword\n", encoding="utf-16")
    assert read_list(tmp_path / "in.txt", limit=3) == [(1, "dog"), (3, "Paris, Texas"), (4, "word")]
