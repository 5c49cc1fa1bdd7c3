"""Golds as researchers keep them. The answers here are made up."""

import hashlib
from dataclasses import replace

import pandas as pd
import pytest

from kindof import KindofError
from kindof.gold import human
from kindof.gold.fetch import fetch
from kindof.gold.sources import named_answers, open_gold
from kindof.gold.table import Layout, answers_in, read_answers
from kindof.gold.votes import resolve

QUALTRICS = """StartDate,Status,ResponseId,Q1,Q2,Q3
Start Date,Response Type,Response ID,A rattler is a kind of ___,An oak tree is a kind of ___,How old are you?
"{""ImportId"":""startDate""}","{""ImportId"":""status""}","{""ImportId"":""_recordId""}",x,y,z
2026-01-01,Survey Preview,R_0,asdf,asdf,1
2026-01-01,IP Address,R_1,snake,a tree,30
2026-01-01,IP Address,R_2,A snake.,,41
"""


@pytest.fixture
def read(tmp_path):
    def rows(text, *columns, name="gold.csv", **layout):
        (tmp_path / name).write_text(text, encoding="utf-8")
        answers, rows.notes = read_answers(tmp_path / name, Layout(**layout))
        return answers[["word", "answer", *columns]].to_numpy().tolist()

    return rows


def test_a_column_for_each_participant(read):
    text = "word,ann,bo\noak,tree,plant\nhammer,,tool\n"
    with pytest.raises(KindofError, match="--shape participant-columns"):
        read(text)
    assert read(text, "participant", "line", shape="participant-columns") == [
        ["oak", "tree", "ann", 2],
        ["oak", "plant", "bo", 2],
        ["hammer", "tool", "bo", 3],
    ]
    assert read.notes == ["Columns read as people (2; see --ignore-column): ann, bo."]


def test_a_column_for_each_word(read):
    text = "who,age,oak,hammer\nann,30,tree,tool\nbo,41,plant,\n"
    layout = {"shape": "word-columns", "columns": {"participant": "who"}}
    with pytest.raises(KindofError, match="--ignore-column 'age'"):
        read(text, **layout)
    assert read(text, "participant", ignore=["age"], **layout) == [
        ["oak", "tree", "ann"],
        ["hammer", "tool", "ann"],
        ["oak", "plant", "bo"],
    ]


def test_headers_that_are_questions_give_their_words(read):
    text = "Timestamp,What kind of thing is an oak?,Complete: A hammer is a type of...\n1/2/2026 10:00,tree,tool\n"
    assert read(text, shape="word-columns") == [["oak", "tree"], ["hammer", "tool"]]
    assert read.notes == ["Columns not used: Timestamp."]


def test_a_qualtrics_export_needs_no_option(read):
    assert read(QUALTRICS, "participant") == [
        ["rattler", "snake", "R_1"],
        ["oak tree", "a tree", "R_1"],
        ["rattler", "A snake.", "R_2"],
    ]
    assert "previews" in read.notes[0]
    assert "How old are you?" in read.notes[1]


def test_other_wording_needs_a_prompt(read):
    text = QUALTRICS.replace(" is a kind of ___", "?").replace("A rattler", "Sort a rattler").replace("An ", "Sort an ")
    with pytest.raises(KindofError, match="--prompt"):
        read(text)
    assert read(text, prompt="Sort a {word}?") == read(QUALTRICS)


def test_several_answers_in_a_cell(read):
    text = 'word,answer,task\ndog,"animal; mammal, or pet",\nAda,"Smith, Jones",choice\n'
    assert read(text) == [["dog", "animal"], ["dog", "mammal"], ["dog", "pet"], ["Ada", "Smith, Jones"]]
    assert "several answers" in read.notes[0]
    assert read(text, separators="")[0] == ["dog", "animal; mammal, or pet"]


def test_free_text_reaches_the_ancestors(taxonomy):
    said = {"poodle": "A poodle is a kind of dog.", "violin": "a kind of musical instrument", "oak": "It is a tree"}
    answers, _ = answers_in(pd.DataFrame({"word": list(said), "answer": list(said.values())}), Layout())
    gold = resolve(answers, taxonomy)
    assert gold.pairs["label"][gold.winners & gold.chosen].tolist() == ["dog", "musical instrument", "tree"]


@pytest.mark.parametrize("separator", [" ", "\t", ","])
@pytest.mark.parametrize("columns", [{}, {"word": "WORD1", "answer": "WORD2", "votes": "AVG_SCORE"}])
def test_hyperlexs_format_is_read_as_ratings(read, separator, columns):
    text = "WORD1 WORD2 POS AVG_SCORE\noak tree N 5.9\nrun move V 5\noak pine N 0.5\n".replace(" ", separator)
    rows = read(text, "rating", "votes", name="ratings.txt", columns=columns)
    assert rows == [["oak", "tree", 5.9, 1], ["oak", "pine", 0.5, 1]]


def test_ratings_are_not_taken_for_votes(read):
    text = "word;answer;mean rating\noak;tree;2,125\noak;pine;-1\n"
    with pytest.raises(KindofError, match="--rating-column"):
        read(text)
    with pytest.raises(KindofError, match="--rating-column"):
        read("word,answer,mean rating\noak,tree,5\n", columns={"votes": "mean rating"})
    assert read(text, "rating", columns={"rating": "mean rating"}) == [["oak", "tree", 2.125], ["oak", "pine", -1]]


@pytest.mark.parametrize("header", ["count", "N", "Freq", "Anzahl"])
def test_a_column_that_may_be_the_votes_is_never_ignored_unasked(read, header):
    text = f"word,answer,{header}\nbeagle,dog,9\nbeagle,animal,1\n"
    with pytest.raises(KindofError, match=f"--votes-column '{header}'"):
        read(text)
    assert [row[2] for row in read(text, "votes", columns={"votes": header})] == [9, 1]
    assert [row[2] for row in read(text, "votes", ignore=[header])] == [1, 1]


@pytest.mark.parametrize(
    "text",
    [
        "word,answer,other\nbeagle,dog,1\nbeagle,animal,2\n",
        "word,answer,other\nbeagle,dog,812\nbeagle,dog,640\nbeagle,animal,955\n",
        "word,answer,other\nbeagle,dog,seen\n",
    ],
)
def test_other_columns_are_named_in_a_note(read, text):
    assert read(text)[0] == ["beagle", "dog"]
    assert read.notes == ["Columns not used: other."]


def test_a_workbooks_number_is_not_ambiguous(tmp_path):
    pd.DataFrame({"word": ["dog"], "answer": ["animal"], "votes": [1.125]}).to_excel(tmp_path / "g.xlsx", index=False)
    assert read_answers(tmp_path / "g.xlsx", Layout())[0]["votes"].tolist() == [1.125]


def test_an_export_of_the_first_format_still_reads(read):
    header = "word,answer,participant,sense,answer_synset,wordnet,task,dont_know,position,order_shown,response_ms"
    text = (
        f"{header},changes,answered_at,failed_checks,finished\n"
        "oak,tree,p1,oak.n.02,tree.n.01,pwn:3.0,choice,0,1,tree|plant,900,0,2026-01-01T00:00:00+00:00,0,1\n"
        "oak,,p2,oak.n.02,,pwn:3.0,choice,1,1,plant|tree,700,0,2026-01-01T00:00:00+00:00,0,1\n"
    )
    assert read(text, "participant", "answer_synset") == [
        ["oak", "tree", "p1", "tree.n.01@pwn:3.0"],
        ["oak", "", "p2", ""],
    ]


@pytest.mark.parametrize(("terms", "hypernyms"), [(".", "."), ("data", "gold")])
def test_semevals_pair_of_files(tmp_path, taxonomy, terms, hypernyms):
    files = tmp_path / terms / "x.test.data.txt", tmp_path / hypernyms / "x.test.gold.txt"
    for file, text in zip(files, ["oak\tConcept\nLyon\tEntity\n", "tree\twoody plant\ncity, town\n"], strict=True):
        file.parent.mkdir(exist_ok=True)
        file.write_text(text)
    for file in files:
        gold = open_gold(file, taxonomy)
        assert gold.name == "x.test"
        assert gold.answers[["word", "answer", "entity", "line"]].to_numpy().tolist() == [
            ["oak", "tree", False, 1],
            ["oak", "woody plant", False, 1],
            ["Lyon", "city, town", True, 2],
        ]
    files[1].write_text("tree\n")
    with pytest.raises(KindofError, match="has 2 lines, but"):
        open_gold(files[0], taxonomy)
    files[1].unlink()
    with pytest.raises(KindofError, match=r"x\.test\.gold\.txt must be there"):
        open_gold(files[0], taxonomy)


def test_fetching_inside_a_checkout_saves_where_the_pipeline_looks(tmp_path, monkeypatch):
    (tmp_path / "data/fetched").mkdir(parents=True)
    (tmp_path / "dvc.yaml").touch()
    monkeypatch.chdir(tmp_path / "data")
    monkeypatch.delenv("KINDOF_HOME")
    assert human.fetched_folder() == tmp_path / "data/fetched"


def test_a_set_in_the_users_folder_is_copied_and_not_downloaded(tmp_path, monkeypatch):
    monkeypatch.setenv("KINDOF_HOME", str(tmp_path))
    monkeypatch.setattr(human.Original, "url", "no address")
    original = human.Original("x.json", hashlib.sha256(b"data").hexdigest(), "x.json")
    human.users_folder().mkdir()
    (human.users_folder() / "x.json").write_bytes(b"data")
    assert fetch(replace(human.SETS["cao"], originals=(original,)), tmp_path / "checkout")
    assert (tmp_path / "checkout/x.json").read_bytes() == b"data"


def test_semeval_and_jdm_are_fetched(cli, human_data, tmp_path, monkeypatch):
    monkeypatch.setenv("KINDOF_HOME", str(tmp_path))
    assert cli("fetch", "semeval", "jdm", "--from", human_data).stdout.count("Saved as") == 7
    sizes = {name: named_answers(f"semeval-{name}-test")["line"].nunique() for name in ("1a", "2a", "1c")}
    assert sizes == {"1a": 1500, "2a": 500, "1c": 1000}
    assert named_answers("semeval-1a-training")["entity"].any()
    assert named_answers("jdm")["word"].nunique() == pytest.approx(1366, abs=5)
