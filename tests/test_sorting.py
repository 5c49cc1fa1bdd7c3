"""`into`, and the column as context."""

import csv
import io
import json
import random

import openpyxl
import pandas as pd
import pytest

import kindof
from kindof.rankers.sorting import categories, meanings

AISLES = ["Fruit & Veg", "Dairy", "Cleaning"]


def kinds(words, **options):
    return kindof.label(words, **options)["kind"].fillna("").tolist()


def test_items_go_into_the_categories_as_they_were_written():
    items = ["leeks", "Mature Cheddar 400g", "bleach", "n07753592"]
    expected = ["Fruit & Veg", "Dairy", "Cleaning", "Fruit & Veg"]
    assert kinds(items, into=AISLES) == expected
    assert [answer.answer for answer in kindof.rank(items, into=", ".join(AISLES))] == expected
    assert kindof.rank(pd.Series(items), into=AISLES)["answer"].tolist() == expected


def test_the_candidates_are_the_categories_with_their_probabilities():
    answer = kindof.rank("yoghurt", into=AISLES)
    chances = [each.probability for each in answer.candidates]
    assert {each.word for each in answer.candidates} == set(AISLES)
    assert chances == sorted(chances, reverse=True)
    assert 0.5 < sum(chances) <= 1.002


def test_what_fits_none_is_left_empty_and_counted(cli, tmp_path):
    (tmp_path / "in.txt").write_text("plum\ntrombone\n\n17\nleek\n")
    result = cli("label", "in.txt", "--no-header", "--into", "fruit,vegetable")
    assert "Labelled 2 rows" in result.stderr
    assert "2 fit none of the categories, such as 'trombone'" in result.stderr
    assert kinds(["plum", "trombone", None], into=["fruit", "vegetable"]) == ["fruit", "", ""]
    assert kinds(["plum", "trombone"], into=["fruit", "vegetable", "Other"]) == ["fruit", "Other"]


def test_an_example_always_gets_its_own_category():
    into = {"fruit": ["hammer", "4011", "N/A"], "tools": ["Banana", "fruit"]}
    labelled = kindof.label(["HAMMER", "4011", "N/A", "banana", "fruit"], into=into)
    assert labelled["kind"].tolist() == ["fruit", "fruit", "fruit", "tools", "tools"]
    assert set(labelled["kind_probability"]) == {1.0}


def test_examples_teach_their_neighbours_under_names_that_say_nothing():
    into = {"A1": ["apple", "pear", "cherry"], "B2": ["hammer", "saw", "pliers"], "C3": ["shirt", "coat", "jeans"]}
    assert kinds(["peach", "wrench", "jacket", "volcano"], into=into) == ["A1", "B2", "C3", ""]


def test_a_category_without_examples_keeps_its_items():
    into = {"fruit": ["apple", "pear", "cherry", "mango", "fig", "grape"], "vegetables": [], "tools": None}
    assert kinds(["peach", "cabbage", "wrench"], into=into) == ["fruit", "vegetables", "tools"]


def test_a_file_a_frame_and_a_mapping_are_the_same(tmp_path):
    frame = pd.DataFrame({"Category": ["A", "B", "A", "C"], "Example": ["apple", "saw", "pear", None]})
    frame.to_csv(tmp_path / "into.csv", index=False, sep=";")
    frame.to_excel(tmp_path / "into.xlsx", index=False)
    expected = categories.read_categories({"A": ["apple", "pear"], "B": "saw", "C": []})
    assert expected == (("A", "B", "C"), (("apple", 0), ("pear", 0), ("saw", 1)))
    for into in frame, tmp_path / "into.csv", str(tmp_path / "into.xlsx"):
        assert categories.read_categories(into) == expected


def test_a_changed_file_is_read_again(tmp_path):
    for category in "AB":
        (tmp_path / "into.csv").write_text(f"category,example\n{category},saw\n")
        assert kindof.rank("saw", into=tmp_path / "into.csv").answer == category


def test_names_may_hold_commas_and_be_many():
    assert categories.read_categories('"Beer, wine", Tea/Coffee').names == ("Beer, wine", "Tea/Coffee")
    assert len(categories.read_categories(",".join(f"shelf {n}" for n in range(900))).names) == 900


@pytest.mark.parametrize(
    ("into", "message"),
    [
        ("fruit,tools,Fruit", "'fruit' twice"),
        ("fruit,,tools", "empty category, number 2"),
        (["fruit", None], "empty category"),
        ("", "no categories"),
        ([], "no categories"),
        ("fruit; tools", "semicolons"),
        ({"fruit": ["tomato"], "vegetable": ["Tomato"]}, "under both 'fruit' and 'vegetable'"),
        (pd.DataFrame({"category": ["fruit", "fruit"]}), "'fruit' twice"),
        (pd.DataFrame({"category": ["fruit", ""], "example": ["fig", "saw"]}), "category of 'saw' is empty"),
        (pd.DataFrame({"category": ["fruit"], "examples": ["fig"]}), "call the column 'example'"),
        (pd.DataFrame({"aisle": ["fruit"]}), "no column 'category'"),
        ("missing.csv", "no such file"),
        (7, "not int"),
        ([["fruit"]], "not list"),
        ([str(n) for n in range(1001)], "limit"),
    ],
)
def test_bad_categories_are_refused(into, message):
    with pytest.raises(kindof.KindofError, match=message):
        kindof.rank("plum", into=into)


@pytest.mark.parametrize("option", [["--ranker", "SD"], ["--level", "basic"], ["--ancestors"]])
def test_options_that_choose_the_answer_themselves_are_refused(cli, option):
    assert f"leave out {option[0]}" in cli("rank", "plum", "--into", "fruit,tool", *option, status=1).stderr


def test_a_category_stays_text_in_a_spreadsheet(cli, tmp_path):
    (tmp_path / "in.csv").write_text("word\nplum\nsaw\n")
    (tmp_path / "into.csv").write_text("category,example\n=1+1,plum\n007,saw\n")
    command = ["label", "in.csv", "--column", "word", "--into", "into.csv"]
    assert [row["kind"] for row in csv.DictReader(io.StringIO(cli(*command).stdout))] == ["'=1+1", "007"]
    cli(*command, "-o", "out.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "out.xlsx").active["B"][1:]
    assert [(cell.value, cell.data_type) for cell in cells] == [("=1+1", "s"), ("007", "s")]


def test_the_categories_the_context_and_the_column_each_settle_the_sense(cli):
    assert kindof.rank("mouse", into=["animal", "furniture"]).sense == "mouse.n.01"
    assert kindof.rank("mouse", into=["device", "furniture"]).sense == "mouse.n.04"
    assert kindof.rank("crane", into=["bird", "machine"]).answer == "bird"
    line = cli("rank", "crane", "--into", "bird,machine", "--context", "the crane lifted the beam", "--format", "json")
    assert json.loads(line.stdout)["answer"] == "machine"
    assert kinds(["crane", "bulldozer", "excavator", "forklift"], into=["bird", "machine"]) == ["machine"] * 4


def test_a_column_of_one_category_is_not_spread_over_the_others():
    fruit = ["apple", "pear", "plum", "cherry", "mango", "lemon", "melon", "fig", "grape", "peach"]
    assert set(kinds(fruit, into=["fruit", "vegetables", "nuts", "sweets"])) == {"fruit"}
    assert kinds(["plum", "saw"], into="fruit") == ["fruit", ""]
    assert kinds(["", "12"], into="fruit,tool") == ["", ""]


def test_sorting_needs_no_cache(tmp_path, monkeypatch):
    class Encoder:
        store = type("Store", (), {"digest": "x"})
        names = type("Names", (), {"all": ["a"]})
        vectors = staticmethod(lambda texts: texts)

    (tmp_path / "file").touch()
    monkeypatch.setenv("KINDOF_HOME", str(tmp_path / "file"))
    assert meanings.name_vectors(Encoder()) == ["a"]


@pytest.mark.parametrize(
    ("column", "sense"),
    [
        (["mouse", "keyboard", "monitor", "printer"], "mouse.n.04"),
        (["mouse", "Logitech wireless keyboard K380", "USB-C hub", "webcam"], "mouse.n.04"),
        (["mouse", "rat", "hamster"], "mouse.n.01"),
        (["boxer", "poodle", "beagle"], "boxer.n.04"),
        (["mouse"], "mouse.n.01"),
    ],
)
def test_a_word_is_read_in_the_light_of_its_column(cli, tmp_path, column, sense):
    (tmp_path / "in.csv").write_text("\n".join(["word", *column]))
    printed = pd.read_csv(io.StringIO(cli("label", "in.csv", "--column", "word", "--details").stdout))
    labelled = kindof.label(column, details=True)
    assert labelled["kind_sense"][0] == printed["kind_sense"][0] == sense
    assert labelled["kind"].tolist() == printed["kind"].tolist()


def test_a_word_far_down_is_read_by_the_first_rows(cli, tmp_path):
    (tmp_path / "in.csv").write_text("word\n" + "keyboard\nprinter\nlaptop\n" * 20_000 + "mouse\n")
    assert "mouse.n.04" in cli("label", "in.csv", "--column", "word", "--details").stdout.splitlines()[-1]


def test_a_column_of_all_kinds_of_things_changes_nothing():
    words = [
        "mouse",
        "bank",
        "crane",
        "spring",
        "bat",
        "piano",
        "river",
        "anger",
        "doctor",
        "apple",
        "boxer",
        "table",
        "seal",
        "plant",
        "week",
        "shirt",
        "war",
    ]
    assert kinds(words) == [answer.answer for answer in kindof.rank(words)]


def test_the_order_and_repeats_of_a_column_do_not_matter():
    words = ["bass", "trout", "pike", "sole", "guitar", "organ", "ray", "drum"]
    expected = dict(zip(words, kinds(words), strict=True))
    shuffled = random.Random(0).sample(words * 3, 24)
    assert kinds(shuffled) == [expected[word] for word in shuffled]
