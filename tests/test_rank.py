import json
import os
import pickle
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import kindof


@pytest.mark.parametrize(
    ("text", "sense"),
    [
        ("shoes", "shoe.n.01"),
        ("teeth", "tooth.n.01"),
        ("men", "man.n.01"),
        ("stamina", "stamina.n.01"),
        ("ice cream", "ice_cream.n.01"),
        ("ICE_CREAM", "ice_cream.n.01"),
        ("icecream", "ice_cream.n.01"),
        ("hot-dog", "hotdog.n.02 frank.n.02"),
        ("café", "cafe.n.01"),
        ("cafe\u0301s", "cafe.n.01"),
        ("attorneys general", "attorney_general.n.01 attorney_general.n.02 attorney_general.n.03"),
        ("mothers-in-law", "mother-in-law.n.01"),
        ("field mice", "field_mouse.n.01 vole.n.01 field_mouse.n.02"),
        ("apples.", "apple.n.01"),
        (" Dog ", "dog.n.01"),
        ("“dog’s”", "dog.n.01"),
        ("tiger", "tiger.n.02"),
        ("turtle", "turtle.n.02"),
        ("crane", "crane.n.05 crane.n.04"),
        ("null", "nothing.n.01"),
        ("nan", "nan.n.01 nan.n.02 nan.n.03 nan.n.04 grandma.n.01"),
        *(
            (each, "dog.n.01")
            for each in [
                "n02084071",
                "02084071",
                "2084071",
                "02084071-n",
                "dog%1:05:00::",
                "Dog.n.1",
                "dog.n.01@pwn:3.0",
            ]
        ),
    ],
)
def test_the_noun_meant(text, sense):
    answer = kindof.rank(text)
    assert answer.sense in sense.split()
    assert answer.head is None


def test_a_word_is_not_read_as_a_rarer_words_plural():
    assert not any(
        sense.name.startswith(("prima_donna", "stamen"))
        for word in ("dive", "stamina")
        for sense in kindof.rank(word).senses
    )


@pytest.mark.parametrize(
    ("word", "answer"),
    [("rattler", "snake"), ("Portugal", "country"), ("golden retriever", "dog"), ("chair", "furniture")],
)
def test_answers(word, answer):
    assert kindof.rank(word).answer == answer


@pytest.mark.parametrize(
    ("word", "name"),
    [
        ("golden retriever", "dog"),
        ("dog", "dog"),
        ("kitchen chair", "chair"),
        ("sparrow", "bird"),
        ("Canis familiaris", "dog"),
    ],
)
def test_basic_level(word, name):
    assert kindof.rank(word, level="basic").answer == name


def test_every_noun_has_an_answer_that_is_not_itself_and_an_everyday_name(taxonomy):
    words = taxonomy.words.all
    answers = kindof.rank(words)
    unanswered = {each.input for each in answers if not each}
    assert {word for word in unanswered if word.isalpha()} <= {"true", "false", "inf"}
    assert len(unanswered) < 150  # Numbers, such as 100 and 9/11.
    assert [each.input for each in answers if each and each.answer.lower() == each.input] == []
    assert {each.input for each in kindof.rank(words, level="basic") if not each} == unanswered
    assert kindof.rank("abstraction.n.02").answer != "abstraction"


@pytest.mark.parametrize("level", ["superordinate", "basic"])
def test_a_long_list_gets_the_same_answers_as_single_words(taxonomy, level):
    words = [
        *random.Random(0).sample(taxonomy.words.all, 2100),
        "Dogs",
        "Ice_Cream",
        "oat latte",
        "catss",
        "",
        "entity",
    ]
    assert kindof.rank(words, level=level) == [kindof.rank(word, level=level) for word in words]


def test_probabilities_are_ordered_and_sum_to_one_for_a_given_sense(taxonomy):
    for answer in kindof.rank(taxonomy.names.all[1::997], ancestors=True):
        probabilities = [each.probability for each in answer.candidates]
        assert probabilities == sorted(probabilities, reverse=True)
        assert sum(probabilities) == pytest.approx(1, abs=0.01)


def test_no_person_is_called_by_a_demeaning_name(taxonomy):
    people = [
        name
        for name, at in zip(taxonomy.names, taxonomy.supersense, strict=True)
        if taxonomy.supersenses[at] == "person"
    ]
    rude = {"oriental", "negro", "pervert", "savage", "primitive", "cripple", "homo", "whore", "red indian", "freak"}
    for ancestors in False, True:
        assert not rude & {each.answer.lower() for each in kindof.rank(people, ancestors=ancestors)}


def test_an_unknown_compound_goes_by_its_head():
    answer = kindof.rank("oat lattes", ranker="SD")
    assert (answer.head, answer.answer) == ("lattes", kindof.rank("latte", ranker="SD").answer)
    assert kindof.rank("barrel of glorps").head == "barrel"


@pytest.mark.parametrize(
    "text", ["02084072", "n99999999", "dog.n.44", "crane.n.01@pwn:3.1", "oewn-02084071-n", "run.v.01"]
)
def test_an_id_from_elsewhere_is_an_error(text):
    assert "edition" in kindof.rank(text).error or "wordnet in use" in kindof.rank(text).error


@given(st.text(max_size=300))
def test_any_text_gets_an_answer_or_an_error(text):
    answer = kindof.rank(text, context=text)
    assert (answer.answer is None) != (answer.error is None)


@pytest.mark.parametrize(
    ("word", "context", "sense"),
    [
        ("crane", "the crane lifted the beam", "crane.n.04"),
        ("crane", "a crane waded through the marsh", "crane.n.05"),
        ("mouse", "click the icon on the screen with the mouse", "mouse.n.04"),
    ],
)
def test_context_steers_the_sense(word, context, sense):
    assert kindof.rank(word, context=context).sense == sense


def test_a_context_without_known_words_changes_nothing():
    assert kindof.rank("crane", context="zzxq crane") == kindof.rank("crane")


def test_other_rankers():
    assert kindof.rank("rattler", ranker="SD").answer == "pit viper"
    assert kindof.rank("rattler", ranker="boosted").candidates
    with pytest.raises(kindof.KindofError, match="unknown ranker 'best'"):
        kindof.rank("rattler", ranker="best")


def test_threads_and_pickles(taxonomy):
    words = taxonomy.words.all[::50]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(kindof.rank, words)) == pickle.loads(pickle.dumps(kindof.rank(words)))


def test_pandas_objects_keep_their_index_and_missing_values_are_no_nouns():
    words = pd.Series(["rattler", np.nan, None, "nan", pd.NA], index=[5, 5, 3, 2, 1], dtype=object)
    assert kindof.rank(words)["answer"].notna().tolist() == [True, False, False, True, False]
    table = pd.DataFrame({"Word": words})
    labelled = kindof.label(table, "word")
    assert list(table) == ["Word"]
    assert labelled.index.equals(words.index)
    assert labelled["kind"].notna().tolist() == [True, False, False, True, False]


def test_json_lines_come_in_order_and_unknown_words_are_counted(cli):
    result = cli("rank", "-", "--format", "json", "--top", 2, stdin=b"\xef\xbb\xbfrattler\r\nxqzt\n\nPortugal")
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(each["input"], each["answer"]) for each in lines] == [
        ("rattler", "snake"),
        ("xqzt", None),
        ("", None),
        ("Portugal", "country"),
    ]
    assert (lines[0]["sense"], len(lines[0]["candidates"]), "error" in lines[1]) == ("rattlesnake.n.01", 2, True)
    assert "2 of 4" in result.stderr


def test_an_unknown_word_gets_a_suggestion(cli):
    assert "Did you mean cat" in cli("rank", "catss", "--ancestors", status=1).stderr


def test_rank_says_how_to_ask_for_another_sense(cli):
    assert "crane.n.04" in cli("rank", "crane").stderr


@pytest.mark.parametrize("picture", ["dog.png", "dog.svg"])
def test_explain(cli, tmp_path, picture):
    shown = cli("explain", "dog", "-o", picture).stdout
    assert all(each in shown for each in ["entity", "canine", "domestic animal", "PMI", "a living organism"])
    assert "\x1b" not in shown
    assert (tmp_path / picture).stat().st_size > 5000


def python(*arguments, **environment):
    return subprocess.run([sys.executable, *arguments], env=os.environ | environment, capture_output=True, check=True)


def test_the_same_bytes_under_any_hash_seed():
    runs = {
        python("-m", "kindof", "rank", "dog", "leaves", "--format", "json", PYTHONHASHSEED=seed).stdout
        for seed in "123"
    }
    assert len(runs) == 1


def test_a_look_up_loads_no_heavy_library():
    imports = python("-X", "importtime", "-m", "kindof", "rank", "dogs").stderr.decode()
    assert "kindof.answers.printing" in imports
    loaded = {line.split("|")[-1].strip() for line in imports.splitlines()}
    assert not {"click", "numpy", "pandas", "nltk", "scipy"} & loaded


def test_a_closed_pipe_is_quiet():
    command = f"yes dog | head -50000 | {sys.executable} -m kindof rank - | head -1"
    result = subprocess.run(command, shell=True, capture_output=True, text=True)
    assert (result.stdout.split()[:2], result.stderr) == (["dog", "animal"], "")


def test_completion_and_version(cli):
    words = {"_KINDOF_COMPLETE": "bash_complete", "COMP_WORDS": "kindof rank --le", "COMP_CWORD": "2"}
    assert b"--level" in python("-m", "kindof", **words).stdout
    assert kindof.__version__ in cli("--version").stdout
