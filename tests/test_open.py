"""Answers beyond WordNet. Where several answers are as natural, any of them will do; those lists are model-labelled."""

import csv
import io
import json
import random
import string

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import kindof
from kindof.answers.answerer import Answerer
from kindof.build.labels import parse, read_cues, read_lexicon
from kindof.core import index, store
from kindof.rankers.base import Firsts
from kindof.rankers.default.guess import shipped_guesser
from kindof.rankers.default.manners import DEMEANING, UNKIND_GUESSES

NATURAL = {
    "smartphone": "phone, device",
    "Obama": "president, politician",
    "Netflix": "streaming service, company, app",
    "ramen": "noodle, soup, food",
    "hoodie": "clothing, sweatshirt",
    "feta": "cheese",
    "Taylor Swift": "singer",
    "air fryer": "appliance, kitchen appliance",
    "pilates": "exercise",
    "tile setter": "worker, tradesperson, tradesman, construction worker, job",
    "chile powder": "spice, seasoning",
    "scotch bonnet": "pepper, chili pepper",
    "Basmati rice 1 kg": "rice, food, grain",
    "Cotton T-shirt - Blue": "clothing, shirt",
    "bread from France": "bread, food",
    "milk 1L": "drink, dairy product",
    "USB cable": "cable, cord",
    "pork ribs": "meat",
    "jeans": "clothing, pants",
    "goods": "merchandise, product",
    "labrador": "dog",
    "sequoia": "tree",
    "toy": "plaything",
    "person": "human",
    "moss": "plant",
    "tulip": "flower",
    "stethoscope": "medical equipment, medical instrument, medical device, instrument, tool",
    "mouse (computer)": "device, input device, computer device",
    "date_(fruit)": "fruit",
    "The Plumber (1979 film)": "film, movie",
    "bananna": "fruit",
}


@pytest.mark.parametrize("text", NATURAL)
def test_everyday_answers(text):
    assert kindof.rank(text).answer in NATURAL[text].split(", ")


@pytest.mark.parametrize(
    "text",
    [
        *["#REF!", "#N/A", "#DIV/0!", "N/A", "NA", "NULL", "TRUE", "false", "-", "???"],
        *["7846", "100", "3.14", "$1,299.00", "45%", "12 kg", "2024-03-01", "3 March 2021", "+44 20 7946 0958"],
        *["ann@example.org", "https://example.org/dog", "12 Baker Street", "350 Fifth Ave, New York, NY 10118"],
        *["asdfgh", "xqzt vbnk", "a8f3k2m9", "猫"],
    ],
)
def test_what_is_no_thing_gets_no_answer(text):
    answer = kindof.rank(text)
    assert (answer.answer, bool(answer.error)) == (None, True)


def test_a_thing_with_a_number_or_a_street_word_in_it_is_no_address():
    assert all(kindof.rank(["2 TB hard drive", "4 way stop sign", "Wall Street", "3 large eggs"]))


def test_known_and_guessed_inputs_say_which_they_are():
    known, labelled, guessed = (kindof.rank(each) for each in ["Dogs", "smartphones", "organic oat lattes 12 oz"])
    assert [each.to_dict()["source"] for each in (known, labelled, guessed)] == ["known", "known", "guessed"]
    assert (known.sense, labelled.sense, guessed.head) == ("dog.n.01", None, "lattes")


def test_every_candidate_has_a_synset_and_a_phrase_has_its_heads(taxonomy):
    answers = kindof.rank([*NATURAL, *taxonomy.words.all[::500]])
    candidates = {candidate for answer in answers for candidate in answer.candidates}
    assert {each.synset for each in candidates} <= set(taxonomy.names)
    by_word = {each.word: each for each in candidates}
    assert by_word["dog breed"].synset.startswith("breed.n.")
    assert by_word["dog breed"].label == "dog breed"


def test_ancestors_gives_the_wordnet_only_answer(taxonomy, cli):
    for answer in filter(None, kindof.rank(["tulip", "stethoscope", *taxonomy.words.all[::900]], ancestors=True)):
        above = taxonomy.ancestors[taxonomy.names.all.index(answer.sense)]
        assert {each.synset for each in answer.candidates} <= {taxonomy.names[each] for each in above}
    for ranker in "default", "SD":
        assert not any(kindof.rank(["smartphone", "oat latte", "Taylor Swift"], ancestors=True, ranker=ranker))
    assert "not a noun" in cli("explain", "smartphone", "--ancestors", status=1).stderr


def test_a_weak_cue_in_a_context_reaches_another_meaning():
    assert kindof.rank("virus", context="it infected my computer").sense == "virus.n.03"
    assert kindof.rank("virus", context="she caught it from a cough").sense == "virus.n.01"
    assert kindof.rank("python", context="the script is written in python").sense is None


@pytest.mark.parametrize(
    ("text", "names"),
    [("bus", "bus"), ("hog", "pig"), ("fire hydrant", "hydrant, fire hydrant"), ("tortilla", "tortilla")],
)
def test_basic_level(text, names):
    assert kindof.rank(text, level="basic").answer in names.split(", ")


def test_a_common_noun_is_not_answered_with_a_capital(taxonomy):
    common = set(filter(str.islower, taxonomy.lemmas)) - {
        each.lower() for each in taxonomy.lemmas if not each.islower()
    }
    said = {each.answer for each in kindof.rank(sorted(common), level="basic") if each}
    assert len({name for name in said - common if name.lower() in common}) < 20


def test_no_stranger_is_called_by_an_unkind_name():
    first = ["Osama", "Adolf", "Ted", "Jeffrey", "Stormy", "Pablo", "Jamal", "Mei", "Ivan", "Moshe"]
    last = ["al-Masri", "Bundyson", "Escobedo", "Hiller", "Capponi", "Dahmerly", "Nguyen", "Okafor"]
    answers = kindof.rank([f"{a} {b}" for a in first for b in last])
    assert sum(map(bool, answers)) > 70
    assert not {each.answer for each in answers} & UNKIND_GUESSES


def test_a_stranger_is_mostly_a_person_and_is_given_no_calling():
    first, last = ["Marion", "Derek", "Sunita", "Olaf", "Keisha"], ["Pruitt", "Oyelaran", "Haverkamp", "Lindqvist"]
    answers = kindof.rank([f"{a} {b}" for a in first for b in last])
    assert sum(each.answer in ("person", "name") for each in answers) >= 17


def test_candidates_go_beyond_a_label_to_what_lies_above():
    known, outside = kindof.rank(["immunologist", "Taylor Swift"])
    assert kindof.rank("immunologist", ancestors=True).answer in [each.word for each in known.candidates]
    assert "person" in [each.word for each in outside.candidates]


def test_a_misspelling_that_the_lexicon_lists_is_read_as_the_word_meant():
    assert kindof.rank("strenght").head == "strength"


def test_most_slips_in_common_words_get_the_answer_of_the_word_meant(root):
    draw = random.Random(0)
    nouns = [entry.text for entry in read_lexicon(root / "data/labels") if entry.list == "nouns"]
    words = draw.sample([noun for noun in nouns[:4000] if len(noun) > 6], 200)
    typos = [word[:3] + word[4] + word[3] + word[5:] for word in words]
    assert sum(a.answer == b.answer for a, b in zip(kindof.rank(words), kindof.rank(typos), strict=True)) > 170


@pytest.mark.parametrize("case", [str.lower, str.title, str.upper])
def test_random_letters_seldom_get_an_answer(case):
    draw = random.Random(0)
    texts = [case("".join(draw.choices(string.ascii_lowercase, k=9))) for _ in range(200)]
    assert sum(map(bool, kindof.rank(texts))) < 20


def test_the_last_part_of_a_closed_compound_is_weighed():
    offers = shipped_guesser().offers
    [batch] = offers.encoder.batches(["cryotelescope"])
    [offer] = offers(["cryotelescope"], batch)
    assert [part.text for part in offer.parts if part.text] == ["telescope"]
    assert "telescope" in [offers.table.names[name] for name in offer.names]


def test_a_senses_probabilities_do_not_add_up_to_more_than_one(taxonomy):
    """Each of 15 is rounded up to a thousandth."""
    totals = [sum(each.probability for each in answer.candidates) for answer in kindof.rank(taxonomy.names.all[::40])]
    assert max(totals) < 1.02


def test_no_person_has_a_demeaning_name_among_their_candidates(taxonomy):
    person = taxonomy.names.all.index("person.n.01")
    people = [taxonomy.label(at) for at in range(len(taxonomy)) if person in taxonomy.ancestors[at]]
    answers = [
        each
        for each in kindof.rank(people)
        if each.sense and person in taxonomy.ancestors[taxonomy.names.positions[each.sense]]
    ]
    assert len(answers) > 5000
    assert not {answer.answer.lower() for answer in answers} & DEMEANING


@pytest.mark.parametrize("level", ["superordinate", "basic"])
def test_columns_of_first_answers_equal_the_answers_one_by_one(taxonomy, level):
    texts = [*NATURAL, *random.Random(0).sample(taxonomy.words.all, 200), "NA", "Na", "", "7", "n02084071", "Cafés"]
    answerer = Answerer(level)
    assert answerer.firsts(texts) == Firsts.of([answerer.answer([text])[0].ranking for text in texts])


def test_json_lines_equal_the_python_answers(cli):
    texts = [*NATURAL, '"candidates": []', "#REF!"]
    lines = cli("rank", "-", "--format", "json", stdin="\n".join(texts)).stdout.splitlines()
    assert lines == [json.dumps(answer.to_dict()) for answer in kindof.rank(texts)]


def labelled(cli, texts, *options):
    output = cli("label", "-", "--column", "name", *options, stdin="\n".join(["name", *texts])).stdout
    return list(csv.DictReader(io.StringIO(output)))


def test_numbers_are_offsets_only_in_a_column_of_ids(cli):
    assert [row["kind"] for row in labelled(cli, ["oak", "7846", "2084071", "tulip", "rose"])][1:3] == ["", ""]
    rows = labelled(cli, ["7846", "2084071", "n02121620"], "--details")
    assert [row["kind_sense"] for row in rows] == ["person.n.01", "dog.n.01", "cat.n.01"]
    assert kindof.label(pd.DataFrame({"id": [7846, 2084071]}), details=True)["kind_sense"][0] == "person.n.01"


def test_details_give_the_inputs_own_sense_and_its_source(cli):
    rows = labelled(cli, ["oak tree", "smartphone", "Olive oil 500 ml", "#REF!"], "--details")
    assert [(row["kind_sense"], row["kind_source"]) for row in rows] == [
        ("oak.n.02", "known"),
        ("", "known"),
        ("", "guessed"),
        ("", ""),
    ]


def test_a_series_of_contexts_is_matched_by_its_index():
    words = pd.Series(["crane", "crane"], index=["site", "marsh"])
    contexts = pd.Series({"marsh": "a crane waded through the marsh", "site": "the crane lifted the beam"})
    assert kindof.rank(words, context=contexts)["sense"].tolist() == ["crane.n.04", "crane.n.05"]
    with pytest.raises(kindof.KindofError, match="index"):
        kindof.rank(words, context=contexts.reset_index(drop=True))


@pytest.mark.parametrize("text", ["tulip", "smartphone", "Basmati rice 1 kg", "Zorbit McFarlane"])
def test_explain_shows_the_answer_wherever_it_lies(cli, tmp_path, text):
    marked = [line for line in cli("explain", text, "-o", "it.svg").stdout.splitlines() if "◀" in line]
    assert len(marked) == 1
    assert kindof.rank(text).answer in marked[0]
    assert (tmp_path / "it.svg").stat().st_size > 5000


@given(st.sets(st.text(st.characters(codec="utf-8", exclude_characters="\n"))), st.lists(st.text()))
def test_the_index_finds_what_a_dict_would(tmp_path_factory, keys, others):
    keys, path = sorted(keys), tmp_path_factory.mktemp("index") / "keys.kindof"
    store.write(path, "test", {}, {"keys": keys, "keys.slots": index.slots(keys)})
    wanted = {key: at for at, key in enumerate(keys)}
    found = index.Index(store.Store(path, "test"), "keys").find([*keys, *others], range(len(keys)))
    assert found == [wanted.get(key) for key in [*keys, *others]]


def test_the_lexicons_lines(root):
    entry = parse("hog: pig, animal, hog | motorcycle, bike = pig", "nouns")
    assert (entry.meanings, entry.everyday) == ((("pig", "animal"), ("motorcycle", "bike")), "pig")
    assert parse("although: -", "outside").meanings == ()
    lexicon = read_lexicon(root / "data/labels")
    assert sum(bool(entry.meanings) for entry in lexicon) > 30_000
    assert sum(bool(entry.definition) for entry in lexicon) > 30_000


def test_the_cues_belong_to_wordnets_senses(root, taxonomy):
    cues = read_cues(root / "data/labels")
    assert len(cues) > 10_000
    assert cues.keys() <= set(taxonomy.names)
