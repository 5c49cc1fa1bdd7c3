"""The study in a lab's own words."""

import html
import re
from pathlib import Path

import pytest
from studies import Person, create, exported, fields
from wordnets import write_translation

from kindof.study import participants
from kindof.study.database import StorageError
from kindof.study.texts import english, paragraphs
from kindof.study.web import make_app


def translate():
    """Write texts in which each is only its name and placeholders, so that any English left on a page shows."""
    lines = ['language = "he"', 'direction = "rtl"']
    for name, text in english().items():
        if name not in ("language", "direction"):
            lines.append(f'{name} = "«{name} {" ".join(re.findall("{.*?}", text))} <i>&»"')
    Path("he.toml").write_text("\r\n".join(lines), encoding="utf-8-sig")


def every_page(study, monkeypatch):
    """The pages of an anonymous participant, of one with an id on the same computer, and of all that can go wrong."""
    client, elsewhere = make_app(study).test_client(), make_app(study).test_client()
    yield client.get("/").text
    first = Person(study, client=client)
    yield client.get(first.joined.location).text
    yield client.get("/").text
    second = Person(study, client=client)
    yield client.get("/").text
    yield first.page()
    yield client.post(f"/answer?{first.query}", data=second.form()).text
    for change in {"answer": ""}, {"answer": "x" * 201}, {"revision": 9}, {"form_key": ""}, {"answer": "x" * 20_000}:
        yield client.post(f"/answer?{second.query}", data=second.form() | change).text
    while "position" in fields(page := second.page()):
        yield page
        second.send(second.form(**({"unknown": "1"} if 'name="unknown"' in page else {})))
        yield second.page("&back")
    yield page
    with_id = Person(study, "7", client)
    client.post("/hand-over", data=with_id.form())
    yield with_id.page()
    for address in "", "?id=7", "?id=7&resume=1", "?id=8", "?id=%0A8%0A8", "find?typed=1", "nowhere":
        yield elsewhere.get(f"/{address}").text

    def fail(*_):
        raise StorageError("full")

    monkeypatch.setattr(participants, "named", fail)
    yield client.get("/").text


@pytest.mark.parametrize(
    ("options", "unused"),
    [((), {"how_to_type", "check_type"}), (["--free-answers"], {"how_to_choose", "check_choose"})],
)
def test_every_text_is_replaced_and_no_english_is_left(cli, monkeypatch, options, unused):
    translate()
    settings = ["--checks", 1, "--max-participants", 3, "--completion-code", "1", "--completion-url", "https://x.test"]
    study = create(cli, "--texts", "he.toml", *settings, *options)
    words = {word for noun in study.nouns.values() for word in (noun.word, *dict(noun.candidates))}
    used = set()
    for page in every_page(study, monkeypatch):
        assert ('<html lang="he" dir="rtl">' in page, "<i>" in page) == (True, False)
        used |= set(re.findall(r"«(\w+)", page))
        between_tags = re.split("<.*?>", re.sub("«.*?»", "", page), flags=re.S)
        assert {html.unescape(each).strip(" ·\n") for each in between_tags if re.search("[a-z]", each)} <= words
    assert set(english()) - used == {"language", "direction", *unused}


def test_the_english_file_is_a_start_and_is_never_written_over_a_translation(cli):
    cli("study", "texts", "-o", "mine.toml")
    written = Path("mine.toml").read_text(encoding="utf-8")
    assert written == cli("study", "texts").stdout
    Path("mine.toml").write_text(written.replace("I agree to take part", "Count me in"), encoding="utf-16")
    assert "exists and is not" in cli("study", "texts", "-o", "mine.toml", status=1).stderr
    page = make_app(create(cli, "--texts", "mine.toml", "--title", "Nouns")).test_client().get("/").text
    assert ("Count me in" in page, "<h1>Nouns</h1>" in page) == (True, True)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('language = "en"\nnext = “On”', "line 2"),
        ('language = "en"\nnxet = "On"', "no text called 'nxet' (did you mean 'next'?)"),
        ('language = "en"\nnext = 3', "next must be text"),
        ('language = "en"\nnext = " "', "next is empty"),
        ('language = "en"\ncheck_type = "Tapez {réponse}"', "must have {answer}, but has {réponse}"),
        ('language = "en"\nnext = "{0.real}"', "must have nothing in braces"),
        ('language = "en"\ndirection = "left"', "ltr or rtl"),
        ('language = "French"', "a tag such as fr"),
        ('language = "fr"\ndirection = "ltr"\nnext = "Suivant"', "lacks title, consent"),
        ("", "does not give its language"),
    ],
)
def test_a_bad_file_is_explained(cli, content, message):
    Path("t.toml").write_text(content, encoding="utf-8")
    assert message in cli("study", "create", "s.db", "--texts", "t.toml", status=1).stderr
    assert not Path("s.db").exists()


def test_nouns_and_free_answers_are_spelt_by_the_wordnet_s_language(cli, tmp_path):
    words = {"entity.n.01": "entidad", "time_period.n.01": "período", "year.n.01": "año"}
    words |= {"body_part.n.01": "parte del cuerpo", "anus.n.01": "ano"}
    wordnet = write_translation(tmp_path / "es.xml", "es", words)
    study = create(cli, "--free-answers", "--wordnet", wordnet, words=["año", "ano", "AÑO"])
    assert [(noun.word, noun.candidates[0][0]) for noun in study.nouns.values()] == [
        ("año", "período"),
        ("ano", "parte del cuerpo"),
    ]
    for answer in "año", "Años", "ano":
        Person(study).finish(answer=answer)
    assert "año 2, ano 1" in cli("study", "analyse", "s.db").stdout
    trial_run = cli("study", "create", "other.db", "--words", "words.txt", "--wordnet", wordnet, "--dry-run")
    assert "the pages will be" in trial_run.stderr
    wordnet.unlink()
    assert "Without the study's wordnet" in cli("study", "analyse", "s.db").stderr


def test_a_persian_answer_keeps_its_spelling(cli):
    Person(create(cli, "--free-answers")).finish(answer=" تخم\u200cمرغ\x1b")
    assert {row["answer"] for row in exported(cli)} == {"تخم\u200cمرغ"}


def test_consent_text_flows_but_keeps_its_lists_and_addresses():
    text = (
        "We would like to ask you about some words, on behalf of the\nUniversity. It takes\nten minutes.\n \n"
        "You may, at any time and without giving any reason for doing so:\n- stop\n2) <b>ask</b>\n\n"
        "The lab\nRoom 4\nWrite to lab@example.org, or see https://example.org/a?b&c."
    )
    assert paragraphs(text) == (
        "<p>We would like to ask you about some words, on behalf of the University. It takes ten minutes.</p>"
        "<p>You may, at any time and without giving any reason for doing so:<br>- stop<br>2) &lt;b&gt;ask&lt;/b&gt;</p>"
        '<p>The lab<br>Room 4<br>Write to <a href="mailto:lab@example.org">lab@example.org</a>, or see <a '
        'href="https://example.org/a?b&amp;c" rel="noopener" target="_blank">https://example.org/a?b&amp;c</a>.</p>'
    )
