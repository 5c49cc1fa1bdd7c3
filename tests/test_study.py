import csv
import io
import json
import sqlite3
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import httpx
import openpyxl
import pytest
from studies import WORDS, fields, offered, serving

from kindof import KindofError
from kindof.study import results, sessions
from kindof.study.database import Study
from kindof.study.web import make_app


@pytest.fixture
def create(cli, tmp_path):
    def create(*options):
        (tmp_path / "words.txt").write_text("\n".join(WORDS) + "\n\n")
        cli("study", "create", "s.db", "--words", "words.txt", *options)
        return Study(tmp_path / "s.db")

    return create


class Person:
    def __init__(self, study, name=""):
        self.client = make_app(study).test_client()
        self.consent = fields(self.client.get("/", query_string={"participant": name}).text)
        self.joined = self.client.post("/consent", data=self.consent)

    def form(self, query="", **values):
        page = self.client.get(f"/trial{query}").text
        return fields(page) | {"answer": min(offered(page), default="thing")} | values

    def send(self, form):
        return self.client.post("/answer", data=form).status_code

    def finish(self, **values):
        while "position" in (form := self.form(**values)):
            assert self.send(form) == 303


def rows(study):
    return results.responses(study)[1]


def test_create_shows_the_nouns_and_never_overwrites(cli, create, tmp_path):
    create()
    before = (tmp_path / "s.db").read_bytes()
    assert "never overwritten" in cli("study", "create", "s.db", status=1).stderr
    assert (tmp_path / "s.db").read_bytes() == before
    review = cli("study", "create", "other.db", "--dry-run").stdout.splitlines()
    assert (len(review), (tmp_path / "other.db").exists()) == (2 * 301, False)


def test_word_lists(cli, tmp_path):
    (tmp_path / "words.csv").write_text("My words\nWord;Sense\ncrane;crane.n.04\n")
    assert "lifting device" in cli("study", "create", "a.db", "--words", "words.csv").stdout
    (tmp_path / "words.txt").write_text("dog\nglorp\nword\n")
    assert "line 2, 'glorp'" in cli("study", "create", "b.db", "--words", "words.txt", status=1).stderr
    assert not (tmp_path / "b.db").exists()


def test_the_format_is_checked(create, tmp_path):
    with create().transaction(write=True) as db:
        db.execute("PRAGMA user_version = 2")
    with pytest.raises(KindofError, match="format 2"):
        Study(tmp_path / "s.db")
    with pytest.raises(KindofError, match="not a database"):
        Study(tmp_path / "words.txt")


def test_an_export_is_a_gold_standard_with_the_same_agreement(cli, create):
    study = create("--checks", 1)
    for at in range(5):
        Person(study, f"p{at}").finish(**({"unknown": "1"} if at == 4 else {}))
    assert len({(row["word"], row["position"], row["order_shown"]) for row in rows(study)}) > 25
    cli("study", "export", "s.db", "-o", "lab.csv")
    scored = json.loads(cli("evaluate", "lab.csv", "--format", "json").stdout)
    analysed = json.loads(cli("study", "analyse", "s.db", "--format", "json").stdout)
    assert (scored["nouns"], scored["votes"], scored["skipped"]["reasons"]) == (6, 24, {"no answer": 6})
    assert analysed["agreement"] == {key: value for key, value in scored["agreement"].items() if key != "by_noun"}
    assert "100.0% of 6" in cli("study", "analyse", "s.db").stdout


def test_requests_sent_twice_count_once(create):
    person = Person(study := create(), "p")
    first = person.form()
    assert person.client.post("/consent", data=person.consent).status_code in (303, 403)
    assert [person.send(first), person.send(first)] == [303, 303]
    changed = person.form("?back", answer="entity" if first["answer"] != "entity" else "object")
    assert [person.send(changed), person.send(changed), person.send(first)] == [303, 303, 409]
    assert [(row["answer"], row["changes"]) for row in rows(study)] == [(changed["answer"], 1)]


def test_consent_sent_twice_before_its_reply_enrols_once(create):
    app = make_app(study := create())
    client = app.test_client(use_cookies=False)
    page = client.get("/?participant=p")
    cookie = {"Cookie": page.headers["Set-Cookie"].split(";")[0]}
    replies = [client.post("/consent", data=fields(page.text), headers=cookie) for _ in range(2)]
    assert (
        len({reply.headers["Set-Cookie"].split(";")[0] for reply in replies}) == len(results.responses(study)[0]) == 1
    )


@pytest.mark.parametrize(
    ("change", "status"),
    [
        ({"answer": "banana"}, 400),
        ({"answer": ""}, 400),
        ({"position": "3", "answer": "entity"}, 409),
        ({"position": "9" * 30}, 400),
        ({"form_key": "é"}, 403),
        ({"answer": "x" * 20_000}, 413),
    ],
)
def test_bad_answers_are_refused(create, change, status):
    person = Person(study := create())
    assert (person.send(person.form(**change)), rows(study)) == (status, [])


def test_knowing_an_id_opens_nothing(create):
    ann = Person(study := create(), "ann")
    ann.send(ann.form())
    other = Person(study, "ann")
    assert (
        other.joined.status_code,
        other.client.get("/trial?back").status_code,
        other.send(ann.form("?back", answer="entity")),
    ) == (409, 403, 403)
    assert [ann.client.get(f"/results-{secret}").status_code for secret in ("ann", "é", study.settings.secret)] == [
        404,
        404,
        200,
    ]


def test_markup_and_formulas_stay_text(cli, create, tmp_path):
    (tmp_path / "consent.txt").write_text("<script>alert(1)</script>")
    study = create("--free-answers", "--consent", "consent.txt")
    assert "<script>" not in make_app(study).test_client().get("/").text
    person = Person(study, "=HYPERLINK(1)<img src=x>")
    person.finish(answer="@SUM(1)<img src=x>")
    assert all(
        "<img src=x" not in person.client.get(page).text
        for page in ("/trial", "/trial?back", f"/results-{study.settings.secret}")
    )
    row = next(csv.DictReader(io.StringIO(cli("study", "export", "s.db").stdout)))
    assert (row["participant"][:2], row["answer"][:2], row["task"]) == ("'=", "'@", "free")
    cli("study", "export", "s.db", "-o", "out.xlsx")
    assert "f" not in {cell.data_type for row in openpyxl.load_workbook(tmp_path / "out.xlsx").active for cell in row}
    cli("study", "erase", "s.db", row["participant"])
    assert (rows(study), b"HYPERLINK" in study.path.read_bytes()) == ([], False)


def test_subsets_are_balanced_and_abandoned_places_are_given_again(create, monkeypatch):
    study = create("--per-participant", 2)
    for _ in range(2):
        Person(study)
    monkeypatch.setattr(sessions, "ABANDONED_AFTER", -1)
    for _ in range(9):
        Person(study).finish()
    assert set(Counter(row["word"] for row in rows(study)).values()) == {3}


def test_attention_checks_exclude_only_at_export(cli, create):
    study = create("--checks", 2, "--free-answers", "--completion-code", "C0DE")
    Person(study, "careless").finish(answer="whatever")
    careful = Person(study, "careful")
    while "C0DE" not in (page := careful.client.get("/trial").text):
        careful.send(careful.form(answer=page.partition("“")[2].partition("”")[0].upper() or "thing"))
    for options, expected in [((), {"careful": 6, "careless": 6}), (("--max-failed", 1), {"careful": 6})]:
        assert (
            Counter(
                row["participant"]
                for row in csv.DictReader(io.StringIO(cli("study", "export", "s.db", *options).stdout))
            )
            == expected
        )


def test_a_full_disk_is_an_error_and_not_a_false_save(create, monkeypatch):
    """SQLite's page limit raises the same SQLITE_FULL as a disk does."""
    study, connect = create("--free-answers"), Study.connect
    people = [Person(study) for _ in range(8)]

    def limited(self):
        db = connect(self)
        db.execute("PRAGMA max_page_count = 1")
        return db

    monkeypatch.setattr(Study, "connect", limited)
    statuses = Counter(person.send(person.form(answer="x" * 200)) for _ in WORDS for person in people)
    assert (set(statuses), len(rows(study))) == ({303, 503}, statuses[303])


@pytest.mark.slow
def test_200_participants_at_once_with_the_server_killed(create):
    study, acknowledged, ready = create(), {}, threading.Barrier(200)
    transport = httpx.HTTPTransport(limits=httpx.Limits(max_connections=None, max_keepalive_connections=0))

    def take_part(number):
        client = httpx.Client(base_url=address, transport=transport, timeout=120, trust_env=False)

        def ask(method, url, **options):
            for _ in range(200):
                try:
                    return client.request(method, url, **options)
                except httpx.TransportError:
                    time.sleep(0.5)
            raise AssertionError("the server did not come back")

        ready.wait()
        assert ask("POST", "consent", data=fields(ask("GET", f"?participant=p{number}").text)).status_code == 303
        while choices := offered(page := ask("GET", "trial").text):
            form = fields(page) | {"answer": choices[0]}
            assert ask("POST", "answer", data=form).status_code == 303
            assert acknowledged.setdefault((f"p{number}", int(form["position"])), form) is form

    with ThreadPoolExecutor(200) as pool:
        with serving(study.path) as (_, address, _):
            running = [pool.submit(take_part, number) for number in range(200)]
            while len(acknowledged) < 300 and not any(each.done() and each.exception() for each in running):
                time.sleep(0.01)
        assert len(acknowledged) < 1200
        with serving(study.path, httpx.URL(address).port):
            for each in running:
                each.result()
            assert httpx.post(f"{address}answer", content=b"x" * 20_000, trust_env=False).status_code == 413
    assert sorted((row["participant"], row["position"], row["answer"]) for row in rows(study)) == sorted(
        (*key, form["answer"]) for key, form in acknowledged.items()
    )
    assert (len(acknowledged), b"127.0.0.1" in study.path.read_bytes()) == (1200, False)
    assert sqlite3.connect(study.path).execute("PRAGMA integrity_check").fetchone() == ("ok",)
