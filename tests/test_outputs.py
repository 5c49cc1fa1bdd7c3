"""What kindof writes over, and what it leaves behind."""

import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import pandas as pd
import pytest

from kindof import KindofError
from kindof.core import pictures
from kindof.core.files import replacing
from kindof.tables.writer import write_rows

LABEL = [sys.executable, "-m", "kindof", "label", "--column", "name"]


@pytest.fixture(autouse=True)
def table(tmp_path):
    (tmp_path / "in.csv").write_text("name\ndog\n")


def files(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.mark.parametrize("command", ["label", "group"])
@pytest.mark.parametrize("name", ["o.json", "o.jsonl", "o.xls", "o.ods", "o.xlsx.gz", "o.html", "o.png", "o.db"])
def test_a_name_that_promises_another_format_is_refused(cli, tmp_path, command, name):
    assert name in cli(command, "in.csv", "--column", "name", "-o", name, status=1).stderr
    assert list(files(tmp_path)) == ["in.csv"]


@pytest.mark.parametrize("name", ["notes.txt", "script.py", "Makefile", "study", "study.csv", "a.xlsx", "a.parquet"])
def test_a_file_that_is_no_table_is_not_replaced(cli, tmp_path, name):
    if name.startswith("study"):
        with closing(sqlite3.connect(tmp_path / name)) as database:
            database.execute("create table answers (word)")
    else:
        (tmp_path / name).write_text("What kind of work, if any, is this?\n")
    before = files(tmp_path)
    for command in ("label", "group"):
        assert "exists and is not a table" in cli(command, "in.csv", "--column", "name", "-o", name, status=1).stderr
    with pytest.raises(KindofError, match="exists and is not a table"):
        write_rows([["word", "answer"], ["dog", "animal"]], tmp_path / name)
    assert files(tmp_path) == before


@pytest.mark.parametrize("name", ["out.txt", "out", "out.csv", "out.tsv", "out.xlsx", "out.parquet"])
def test_an_earlier_output_is_replaced(cli, tmp_path, name):
    cli("label", "in.csv", "--column", "name", "-o", name)
    first = (tmp_path / name).read_bytes()
    cli("label", "-", "--column", "name", "-o", name, stdin="name\noak\n")
    assert (tmp_path / name).read_bytes() != first


@pytest.mark.parametrize("kind", ["png", "svg", "pdf"])
def test_a_plot_replaces_only_a_plot(tmp_path, kind):
    path, (figure, _) = tmp_path / f"a.{kind}", pictures.panels(1, 1, (1, 1))
    pictures.save(figure, path)
    pictures.save(figure, path)
    other = path.read_bytes().replace(b"Matplotlib", b"A camera").replace(b"figure_1", b"logo")
    path.write_bytes(other)
    with pytest.raises(KindofError, match="is not a plot"):
        pictures.save(figure, path)
    assert path.read_bytes() == other


def test_a_dash_is_standard_output(cli, tmp_path):
    assert cli("label", "in.csv", "--column", "name", "-o", "-").stdout.startswith("name,kind,")
    assert list(files(tmp_path)) == ["in.csv"]


@pytest.mark.skipif(not Path("/dev/stdout").exists(), reason="the system has no /dev/stdout")
def test_standard_output_is_appended_to(tmp_path):
    script = "from kindof.core.files import replacing\nwith replacing('/dev/fd/1') as path: path.write_text('last')"
    with (tmp_path / "log").open("a") as log:
        print("first", file=log, flush=True)
        subprocess.run([*LABEL, tmp_path / "in.csv", "-o", "/dev/stdout"], stdout=log, check=True)
        subprocess.run([sys.executable, "-c", script], stdout=log, check=True)
    lines = (tmp_path / "log").read_text().splitlines()
    assert [line.split(",")[0] for line in lines] == ["first", "name", "dog", "last"]


def test_a_table_is_not_appended_to_itself(tmp_path):
    with (tmp_path / "in.csv").open("a") as same:
        assert subprocess.run([*LABEL, tmp_path / "in.csv"], stdout=same).returncode == 1
    assert files(tmp_path) == {"in.csv": b"name\ndog\n"}


def test_a_read_only_file_is_not_replaced(cli, tmp_path):
    (tmp_path / "in.csv").chmod(0o444)
    assert "read-only" in cli("label", "in.csv", "--column", "name", "-o", "in.csv", status=1).stderr
    assert files(tmp_path) == {"in.csv": b"name\ndog\n"}


@pytest.mark.skipif(sys.platform == "win32", reason="Windows ends a process without telling it")
@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_nothing_is_left_after_sigterm(tmp_path, name):
    with subprocess.Popen([*LABEL, "-", "-o", tmp_path / name], stdin=subprocess.PIPE) as process:
        process.stdin.write(
            b"name\n" + b"dog\n" * 200_000
        )  # Enough to fill the blocks that are read before any writing.
        process.stdin.flush()
        deadline = time.monotonic() + 60
        while len(list(tmp_path.iterdir())) == 1 and process.poll() is None:
            assert time.monotonic() < deadline
            time.sleep(0.01)
        process.terminate()
        process.stdin.close()  # Python acts on a signal that comes between two reads only once the second returns.
        assert process.wait() == 128 + signal.SIGTERM
    assert list(files(tmp_path)) == ["in.csv"]


def test_a_programs_own_signal_handler_is_left_alone(tmp_path):
    before = signal.signal(signal.SIGTERM, print)
    try:
        with replacing(tmp_path / "out"):
            assert signal.getsignal(signal.SIGTERM) is print
    finally:
        signal.signal(signal.SIGTERM, before)


@pytest.mark.skipif(not Path("/proc/self/fd").exists(), reason="open files are listed in /proc")
@pytest.mark.parametrize("name", ["a.csv", "a.xlsx", "a.parquet"])
def test_the_input_is_closed_before_it_is_replaced(cli, tmp_path, monkeypatch, name):
    write_rows([["name"], ["dog"]], tmp_path / name)
    rename, was_open = Path.replace, []

    def replace(scratch, target):
        was_open.append(any(link.resolve() == target for link in Path("/proc/self/fd").iterdir()))
        return rename(scratch, target)

    monkeypatch.setattr(Path, "replace", replace)
    cli("label", name, "--column", "name", "-o", name)
    assert was_open == [False]


def test_a_new_table_in_each_format(tmp_path):
    rows = [["word", "n", "note"], ["007", 1, "=1+1"], ["a\ufffe", 2, None]]
    for name in ("a.csv", "a.parquet", "a.xlsx", "a.xlsm"):
        write_rows(rows, tmp_path / name)
    assert (tmp_path / "a.csv").read_text(encoding="utf-8") == "word,n,note\n007,1,'=1+1\na\ufffe,2,\n"
    assert pd.read_parquet(tmp_path / "a.parquet").fillna("").to_numpy().tolist() == [rows[1], ["a\ufffe", 2, ""]]
    assert pd.read_excel(tmp_path / "a.xlsx")["note"][0] == "=1+1"
    with ZipFile(tmp_path / "a.xlsm") as book:
        assert b"macroEnabled" in book.read("[Content_Types].xml")
