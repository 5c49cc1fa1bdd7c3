"""A study of format 1, as the release that wrote that format left it."""

import csv
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from studies import create, exported, fields, offered, progress

from kindof import KindofError
from kindof.study import upgrade
from kindof.study.database import Study
from kindof.study.web import make_app

STORED = Path(__file__).with_name("stored") / "study-format-1"
BROWSERS = json.loads((STORED / "browsers.json").read_text())
OLD_EXPORT = list(csv.DictReader((STORED / "export.csv").read_text().splitlines()))


@pytest.fixture
def old(tmp_path):
    with closing(sqlite3.connect(tmp_path / "s.db")) as db:
        db.executescript((STORED / "study.sql").read_text())
    return tmp_path / "s.db"


def query(path, sql):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        return db.execute(sql).fetchall()


def browser_of(study, who):
    client = make_app(study).test_client()
    client.set_cookie(*BROWSERS[who]["cookie"].split("="))
    return client


def test_reading_it_gives_the_old_export_and_leaves_the_file_alone(cli, old):
    before = old.read_bytes()
    now = exported(cli)
    assert (now, list(now[0])) == ([row | {"reloads": ""} for row in OLD_EXPORT], [*OLD_EXPORT[0], "reloads"])
    assert "4 started, 1 finished" in cli("study", "analyse", "s.db").stdout
    assert old.read_bytes() == before


def test_upgrading_keeps_every_stored_value(cli, old):
    widths = {"settings": 2, "nouns": 5, "participants": 6, "trials": 9}
    before = {table: query(old, f"SELECT * FROM {table}") for table in widths}
    Study(old)
    for table, width in widths.items():
        assert [row[:width] for row in query(old, f"SELECT * FROM {table}")] == before[table]
    assert query(old, "PRAGMA user_version") == [(upgrade.FORMAT,)]
    assert exported(cli) == [row | {"reloads": ""} for row in OLD_EXPORT]
    cli("study", "erase", "s.db", "ann")
    assert len(query(old, "SELECT * FROM trials")) == len(before["trials"]) - 5


def test_an_upgraded_study_has_the_tables_of_a_new_one(cli, old):
    upgraded = Study(old.rename(old.with_name("upgraded.db"))).path
    new = create(cli).path
    for pragma in "table_info", "index_list", "foreign_key_list":
        sql = f"SELECT t.name, p.* FROM sqlite_master t, pragma_{pragma}(t.name) p WHERE t.type = 'table' ORDER BY 1, 2"
        assert query(upgraded, sql) == query(new, sql) != []


def test_a_failed_upgrade_changes_nothing(old, monkeypatch):
    before = old.read_bytes()
    monkeypatch.setitem(upgrade._STEPS, 1, (*upgrade._STEPS[1], "SELECT * FROM missing"))
    with pytest.raises(KindofError, match="missing"):
        Study(old)
    assert old.read_bytes() == before


def test_one_made_with_an_id_parameter_uses_ids(old):
    query(old, """UPDATE settings SET value = '"PROLIFIC_PID"' WHERE name = 'id_parameter'""")
    assert Study(old).settings.ids_required is True


@pytest.mark.parametrize(("who", "done"), [("with_id", 3), ("anonymous", 2), ("from_prolific", 2)])
def test_unfinished_participants_go_on_from_their_links_with_their_old_cookies(cli, old, who, done):
    client = browser_of(study := Study(old), who)
    page = client.get("/" + BROWSERS[who]["link"], follow_redirects=True).text
    if who != "with_id":  # They are asked first whether it is them, in the page's first form.
        page = client.post("/carry-on", data=fields(page.partition("</form>")[0]), follow_redirects=True).text
    assert f"Question {done + 1} of 5" in page
    while offered(page):
        page = client.post("/answer", data=fields(page) | {"answer": offered(page)[0]}, follow_redirects=True).text
    assert ("DONE" in page, len(progress(study)), sum(progress(study).values())) == (True, 4, 12 + 5 - done)
    kept = {(row["participant"], row["position"], row["answer"], row["response_ms"]) for row in exported(cli)}
    assert {(row["participant"], row["position"], row["answer"], row["response_ms"]) for row in OLD_EXPORT} <= kept


def test_a_page_left_open_over_the_upgrade_is_saved_under_its_own_participant_only(old):
    client, form = browser_of(study := Study(old), "with_id"), BROWSERS["with_id"]["open_form"]
    assert "Question 5 of 5" in client.post("/answer", data=form, follow_redirects=True).text
    client.post("/consent", data=fields(client.get("/?participant=next").text))
    assert client.post("/answer", data=form | {"position": 1, "answer": "entity"}).status_code == 403
    assert (progress(study)["bob"], progress(study)["next"]) == (4, 0)
