import json
import sqlite3
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import httpx
import openpyxl
import pytest
from studies import WORDS, Person, create, exported, fields, followed, offered, progress, rows, serving

from kindof import KindofError
from kindof.study import participants, trials
from kindof.study.database import Study
from kindof.study.web import make_app


def test_create_shows_the_nouns_and_never_overwrites(cli, tmp_path):
    create(cli)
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
    (tmp_path / "words.csv").write_text("Noun\ndog\n")
    assert "head the column 'word'" in cli("study", "create", "b.db", "--words", "words.csv", status=1).stderr
    assert not (tmp_path / "b.db").exists()


def test_a_list_without_a_header_is_read_from_utf_16_and_from_a_workbook(cli, tmp_path):
    (tmp_path / "words.txt").write_text("oak\r\nviolin\r\n", encoding="utf-16")
    book = openpyxl.Workbook()
    for word in "oak", "violin":
        book.active.append([word])
    book.save(tmp_path / "words.xlsx")
    for file in "words.txt", "words.xlsx":
        shown = cli("study", "create", "s.db", "--words", file, "--dry-run").stdout.splitlines()
        assert [line.split()[0] for line in shown[::2]] == ["oak", "violin"]


def test_the_format_is_checked(cli, tmp_path):
    with create(cli).transaction(write=True) as db:
        db.execute("PRAGMA user_version = 3")
    with pytest.raises(KindofError, match="format 3"):
        Study(tmp_path / "s.db")
    with pytest.raises(KindofError, match="not a database"):
        Study(tmp_path / "words.txt")


def test_an_export_is_a_gold_standard_with_the_same_agreement(cli):
    study = create(cli, "--checks", 1)
    for at in range(5):
        Person(study, f"p{at}").finish(**({"unknown": "1"} if at == 4 else {}))
    assert len({(row["word"], row["position"], row["order_shown"]) for row in rows(study)}) > 25
    cli("study", "export", "s.db", "-o", "eval/gold/lab.csv")
    scored = json.loads(cli("evaluate", "eval/gold/lab.csv", "--format", "json").stdout)
    analysed = json.loads(cli("study", "analyse", "s.db", "--format", "json").stdout)
    assert (scored["nouns"], scored["votes"], scored["skipped"]["reasons"]) == (6, 24, {"no answer": 6})
    del scored["agreement"]["by_noun"], scored["agreement"]["by_supersense"]
    assert analysed["agreement"] == scored["agreement"]
    assert "100.0% of 6" in cli("study", "analyse", "s.db").stdout


def test_requests_sent_twice_count_once(cli):
    person = Person(study := create(cli), "p")
    first = person.form()
    assert person.client.post("/consent", data=person.consent).status_code in (303, 403)
    assert [person.send(first), person.send(first)] == [303, 303]
    changed = person.form("&back", answer="entity" if first["answer"] != "entity" else "object")
    assert [person.send(changed), person.send(changed), person.send(first)] == [303, 303, 409]
    assert [(row["answer"], row["changes"]) for row in rows(study)] == [(changed["answer"], 1)]


@pytest.mark.parametrize("name", ["p", ""])
def test_consent_sent_twice_enrols_once(cli, name):
    person = Person(study := create(cli), name)
    again = person.client.post("/consent", data=person.consent)
    assert (again.location, len(progress(study))) == (person.joined.location, 1)


def test_a_consent_page_that_was_used_does_not_lead_the_next_person_into_that_session(cli):
    person = Person(create(cli))
    person.send(person.form())
    assert "I agree" in followed(person.client, person.client.post("/consent", data=person.consent)).text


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
def test_bad_answers_are_refused(cli, change, status):
    person = Person(study := create(cli))
    assert (person.send(person.form(**change)), rows(study)) == (status, [])


def test_knowing_an_id_opens_nothing(cli):
    ann = Person(study := create(cli), "ann")
    ann.send(ann.form())
    other = Person(study, "bob")
    as_ann = other.consent | {"participant": "ann"}
    change = ann.form("&back", answer="entity") | as_ann
    replies = [
        other.client.get("/trial?participant=ann&back"),
        other.client.post("/consent", data=as_ann),
        other.client.post("/carry-on", data=as_ann),
        other.client.post("/carry-on?resume=guess", data=as_ann),
        other.client.post("/answer", data=change),
    ]
    assert [followed(other.client, reply).status_code for reply in replies] == [409, 409, 409, 403, 403]
    assert [row["changes"] for row in rows(study)] == [0]
    secrets = ("ann", "é", study.settings.secret)
    assert [ann.client.get(f"/results-{secret}").status_code for secret in secrets] == [404, 404, 200]


@pytest.mark.parametrize(
    ("options", "query"),
    [
        ((), "workerId=X&assignmentId=7&hitId=8"),
        ((), "id=7&prolific_pid=X"),
        ((), "participantId=X"),
        ((), "participant=&survey_code=+X"),
        (("--id-parameter", "subject"), "participant=7&subject=X"),
        (("--id-parameter", "subject"), "PROLIFIC_PID=X"),
    ],
)
def test_the_id_is_found_in_the_link(cli, options, query):
    client = make_app(study := create(cli, *options)).test_client()
    page = client.post("/consent", data=fields(client.get(f"/?{query}").text), follow_redirects=True).text
    assert (progress(study), "Instructions" in page) == ({"X": 0}, True)


@pytest.mark.parametrize("name", ["{{%PROLIFIC_PID%}}", "%SURVEY_CODE%", "x" * 129, "a\nb", "anonymous-0123456789"])
def test_what_is_no_id_enrols_nobody(cli, name):
    client = make_app(study := create(cli)).test_client()
    form = fields(client.get("/").text) | {"participant": name}
    assert client.get("/", query_string={"participant": name}).status_code in (400, 404)
    assert (client.post("/consent", data=form).status_code in (400, 404), progress(study)) == (True, {})


def test_a_study_that_uses_ids_takes_nobody_without_one_unless_told_to(cli):
    client = make_app(study := create(cli, "--id-parameter", "PROLIFIC_PID")).test_client()
    form = fields(client.get("/?PROLIFIC_PID=X").text) | {"participant": ""}
    assert [client.get("/").status_code, client.post("/consent", data=form).status_code] == [403, 403]
    Person(study, client=make_app(study, allow_anonymous=True).test_client())
    assert [name[:10] for name in progress(study)] == ["anonymous-"]


def test_an_anonymous_address_that_was_passed_on_leads_to_the_consent_page(cli):
    first = Person(study := create(cli))
    friend = make_app(study).test_client()
    page = followed(friend, friend.get(f"/trial?{first.query}")).text
    assert ('href="./">Not you?' in page, "Question" in page) == (True, False)


def test_a_resume_link_expires(cli, monkeypatch):
    Person(study := create(cli), "ann")
    assert "no participant 'Ann'" in cli("study", "resume", "s.db", "Ann", status=1).stderr
    monkeypatch.setattr(participants, "RESUME_DAYS", -1)
    link = cli("study", "resume", "s.db", "ann").stdout.strip()
    assert "too old" in make_app(study).test_client().get(link).text


def test_a_full_study_says_so_before_consent(cli):
    study = create(cli, "--max-participants", 1)
    late = make_app(study).test_client()
    form = fields(late.get("/?participant=bob").text)
    ann = Person(study, "ann")
    for reply in late.get("/?participant=bob"), late.post("/consent", data=form):
        assert ("<h1>This study is full</h1>" in reply.text, "I agree" in reply.text) == (True, False)
    assert "Question 1" in ann.client.get("/?participant=ann", follow_redirects=True).text


def test_dont_know_is_shown_on_going_back_and_is_not_offered_in_a_check(cli):
    person = Person(create(cli, "--checks", 1), "p")
    seen = Counter()
    while "position" in fields(page := person.page()):
        is_check = "Attention check" in page
        status = person.send(person.form(unknown="1"))
        if is_check:
            person.send(person.form())
        seen[is_check, 'name="unknown"' in page, status, "You answered that" in person.page("&back")] += 1
    assert seen == {(False, True, 303, True): 6, (True, False, 400, False): 1}


def test_without_javascript_the_server_times_the_answer(cli):
    person = Person(study := create(cli))
    form = person.form()
    time.sleep(0.05)
    person.send(form)
    assert [(row["response_ms"] >= 50, row["reloads"]) for row in rows(study)] == [(True, 0)]


@pytest.mark.parametrize(
    ("option", "value"),
    [("--completion-url", "javascript:alert(1)"), ("--completion-url", "example.org"), ("--id-parameter", "?PID=")],
)
def test_bad_settings_make_no_study(cli, tmp_path, option, value):
    assert option in cli("study", "create", "s.db", option, value, status=1).stderr
    assert not (tmp_path / "s.db").exists()


def test_free_answers_are_counted_together_and_senses_apart(cli):
    study = create(cli, "--free-answers", words=["crane.n.04", "crane.n.05"])
    typed = ["A snake", "snake", "Snakes.", "a kind of snake", "news"]
    for answer in typed:
        Person(study).finish(answer=answer)
    assert {row["answer"] for row in exported(cli)} == set(typed)
    page = make_app(study).test_client().get(f"/results-{study.settings.secret}").text
    for shown in page, cli("study", "analyse", "s.db").stdout:
        assert shown.count("snake 4, news 1") == 2
        assert "crane (lifting device, crane.n.04)" in shown
        assert "crane (wading bird, crane.n.05)" in shown


def test_markup_and_formulas_stay_text(cli, tmp_path):
    (tmp_path / "consent.txt").write_text("<script>alert(1)</script>")
    study = create(cli, "--free-answers", "--consent", "consent.txt")
    assert "<script>" not in make_app(study).test_client().get("/").text
    person = Person(study, "=HYPERLINK(1)<img src=x>")
    person.finish(answer="@SUM(1)<img src=x>")
    assert all(
        "<img src=x" not in person.client.get(page).text
        for page in ("/trial", "/trial?back", f"/results-{study.settings.secret}")
    )
    row = exported(cli)[0]
    assert (row["participant"][:2], row["answer"][:2], row["task"]) == ("'=", "'@", "free")
    cli("study", "export", "s.db", "-o", "out.xlsx")
    assert "f" not in {cell.data_type for row in openpyxl.load_workbook(tmp_path / "out.xlsx").active for cell in row}
    cli("study", "erase", "s.db", row["participant"])
    assert (rows(study), b"HYPERLINK" in study.path.read_bytes()) == ([], False)


def test_subsets_are_balanced_and_abandoned_places_are_given_again(cli, monkeypatch):
    study = create(cli, "--per-participant", 2)
    for _ in range(2):
        Person(study)
    monkeypatch.setattr(trials, "ABANDONED_AFTER", -1)
    for _ in range(9):
        Person(study).finish()
    assert set(Counter(row["word"] for row in rows(study)).values()) == {3}


def test_attention_checks_exclude_only_at_export(cli):
    study = create(cli, "--checks", 2, "--free-answers")
    Person(study, "careless").finish()
    Person(study, "careful").finish(careful=True)
    for options, expected in [((), {"careful": 6, "careless": 6}), (("--max-failed", 1), {"careful": 6})]:
        assert Counter(row["participant"] for row in exported(cli, *options)) == expected


def test_a_full_disk_is_an_error_and_not_a_false_save(cli, monkeypatch):
    """SQLite's page limit raises the same SQLITE_FULL as a disk does."""
    study, connect = create(cli, "--free-answers"), Study.connect
    people = [Person(study) for _ in range(8)]

    def limited(self):
        db = connect(self)
        db.execute("PRAGMA max_page_count = 1")
        return db

    monkeypatch.setattr(Study, "connect", limited)
    statuses = Counter(person.send(person.form(answer="x" * 200)) for _ in WORDS for person in people)
    assert (set(statuses), len(rows(study))) == ({303, 503}, statuses[303])


@pytest.mark.slow
def test_200_participants_at_once_with_the_server_killed(cli):
    study, acknowledged, ready = create(cli), {}, threading.Barrier(200)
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
