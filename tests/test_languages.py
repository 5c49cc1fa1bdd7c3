import json
import subprocess
import sys
import unicodedata

import pandas as pd
import pytest
import wn
from hypothesis import given
from hypothesis import strategies as st
from wordnets import write_translation

import kindof
from kindof.counts.resources import Resources
from kindof.gold.folding import fold_answer
from kindof.lexicon.editions import open_wordnet
from kindof.lexicon.language import fold_keeping_marks
from kindof.lexicon.lookup import UnknownNounError, find

# Within a synset the usual word is never first, and nor is a word's usual sense.
SPANISH = {
    "cad.n.01": "canalla, perro",
    "entity.n.01": "entidad",
    "person.n.01": "individuo, persona",
    "animal.n.01": "alimaña, animal, ser",
    "dog.n.01": "can, perro",
    "bear.n.01": "oso",
    "ice_bear.n.01": "oso polar",
    "plant.n.02": "planta",
    "tree.n.01": "árbol",
    "oak.n.02": "roble",
    "time_period.n.01": "período",
    "year.n.01": "año",
    "body_part.n.01": "parte del cuerpo",
    "anus.n.01": "ano",
    "tool.n.01": "herramienta",
    "hammer.n.02": "martillo",
    "cane.n.01": "caña",
    "nothing.n.01": "NIL",
    **{f"{kind}.n.01": f"perro {name}" for kind, name in [
        ("poodle", "caniche"), ("pug", "carlino"), ("corgi", "galés"), ("spitz", "lobo"), ("lapdog", "faldero"),
        ("hunting_dog", "cazador"), ("basenji", "congoleño"), ("leonberg", "leonberger"), ("cur", "mestizo"),
        ("working_dog", "trabajador"),
    ]},
}  # fmt: skip
JAPANESE = {"matter.n.03": "物質", "gas.n.02": "ガス", "sediment.n.01": "カス", "animal.n.01": "動物", "dog.n.01": "犬"}
THAI = {"animal.n.01": "สัตว์", "dog.n.01": "สุนัข", "rat.n.01": "หนู"}


@pytest.fixture(scope="module", autouse=True)
def private_wn(tmp_path_factory):
    before, wn.config.data_directory = wn.config.data_directory, tmp_path_factory.mktemp("wn")
    yield
    wn.config.data_directory = before


@pytest.fixture(scope="module")
def spanish(tmp_path_factory):
    return write_translation(tmp_path_factory.mktemp("es") / "es.xml", "es", SPANISH)


def first_lemma(wordnet, text):
    taxonomy = open_wordnet(wordnet)
    return taxonomy.lemmas[find(taxonomy, text).members[0]]


def parents(taxonomy, word):
    return {taxonomy.label(each) for each in taxonomy.parents[taxonomy.member_synset[find(taxonomy, word).members[0]]]}


def test_ancestors_are_the_english_ones_that_have_a_word(spanish, taxonomy):
    translated = open_wordnet(spanish)
    for synset, offset in enumerate(translated.offsets):
        english = taxonomy.offsets.find(offset)
        expected = {taxonomy.offsets[each] for each in taxonomy.ancestors[english]} & set(translated.offsets)
        assert {translated.offsets[each] for each in translated.ancestors[synset]} == expected
        assert (
            translated.supersenses[translated.supersense[synset]] == taxonomy.supersenses[taxonomy.supersense[english]]
        )
    assert parents(translated, "oso") == {"animal"}


def test_the_usual_sense_is_answered_with_the_usual_word(spanish):
    answers = [kindof.rank(word, wordnet=spanish) for word in ("perro", "roble", "martillo", "canalla")]
    assert [each.answer for each in answers] == ["animal", "árbol", "herramienta", "persona"]
    assert answers[0].sense == "perro.n.01"
    assert answers[0].senses[0].gloss.startswith("(English) a member of the genus Canis")


def test_an_installed_lexicon_answers_as_its_file_does(cli, spanish):
    wn.add(spanish, progress_handler=None)
    assert cli("rank", "perro", "--wordnet", "made-es:1").stdout == cli("rank", "perro", "--wordnet", spanish).stdout


def test_links_come_from_the_required_lexicon_where_it_is_installed(tmp_path):
    english = {"dog.n.01": "dog", "plaything.n.01": "toy", "animal.n.01": "animal"}
    odd = {"name": "odd-en", "requires": None, "hypernyms": {"dog.n.01": "plaything.n.01"}}
    wn.add(write_translation(tmp_path / "en.xml", "en", english, **odd), progress_handler=None)
    basque = {"dog.n.01": "txakur", "plaything.n.01": "jostailu", "animal.n.01": "abere"}
    for required, parent in ("odd-en:1", "jostailu"), ("odd-en:2", "abere"):
        lexicon = write_translation(tmp_path / f"{parent}.xml", "eu", basque, requires=required)
        assert parents(open_wordnet(lexicon), "txakur") == {parent}


def test_own_links_step_over_a_synset_with_no_word_and_a_new_noun_inherits(tmp_path):
    words = {"entity.n.01": "izaki", "animal.n.01": "abere", "dog.n.01": "txakur", "gap": "", "new": "pottoka"}
    lexicon = write_translation(tmp_path / "eu.xml", "eu", words, hypernyms={"new": "gap", "gap": "animal.n.01"})
    assert kindof.rank("pottoka", wordnet=lexicon).answer == "abere"


def test_a_lexicon_with_no_way_to_any_link_is_refused(cli, tmp_path):
    lexicon = write_translation(tmp_path / "eu.xml", "eu", {"one": "bat", "two": "bi"})
    assert "has no hypernyms" in cli("rank", "bat", "--wordnet", lexicon, status=1).stderr


@pytest.mark.parametrize(
    ("text", "lemma"),
    [
        ("año", "año"),
        ("AÑOS", "año"),
        (unicodedata.normalize("NFD", "año"), "año"),
        ("ano", "ano"),
        ("árboles", "árbol"),
        ("arbol", "árbol"),
        ("plantas", "planta"),
        ("osos polares", "oso polar"),
        ("un perro", "perro"),
        ("¿perros?", "perro"),
        ("n02084071", "perro"),
    ],
)
def test_spanish_spelling(spanish, text, lemma):
    assert first_lemma(spanish, text) == lemma


@pytest.mark.parametrize("text", ["cana", "the perro", "perro's", "animals", "plantamos"])
def test_another_word_or_an_english_form_is_not_found(spanish, text):
    with pytest.raises(UnknownNounError):
        first_lemma(spanish, text)


def test_marks_that_make_another_word_are_kept_in_any_script(tmp_path):
    japanese = write_translation(tmp_path / "ja.xml", "ja", JAPANESE)
    assert [first_lemma(japanese, text) for text in ("ガス", "カス", "ｶﾞｽ")] == ["ガス", "カス", "ガス"]
    assert kindof.rank("犬", wordnet=japanese).answer == "動物"
    assert first_lemma(write_translation(tmp_path / "th.xml", "th", THAI), "หนู!") == "หนู"


def test_vowel_points_may_be_left_out():
    assert [fold_keeping_marks(word) for word in ("חַיָּה", "كلْب")] == ["חיה", "كلب"]


@given(st.text(st.characters(max_codepoint=0x30FF)))
def test_folding_twice_changes_nothing(text):
    assert fold_keeping_marks(fold_keeping_marks(text)) == fold_keeping_marks(text)


def test_heads_stand_where_the_wordnet_has_them(spanish):
    assert kindof.rank("oso polar", wordnet=spanish).answer == "oso"
    guessed = kindof.rank("roble perro", wordnet=spanish)
    assert (guessed.answer, guessed.source, guessed.candidates[1].word) == ("roble", "guessed", "árbol")
    assert kindof.rank("roble (viejo)", wordnet=spanish).answer == "árbol"


def test_english_readings_are_not_applied(spanish):
    assert kindof.rank("NIL", wordnet=spanish).answer == "entidad"
    assert not kindof.rank("N/A", wordnet=spanish)
    assert kindof.rank("año.n.01", wordnet=spanish).answer == "período"
    with pytest.raises(kindof.KindofError, match="only in English"):
        kindof.rank("perro", context="el perro ladra", wordnet=spanish)


def test_answers_are_compared_by_the_language_s_rules(spanish):
    taxonomy = open_wordnet(spanish)
    folded = [fold_answer(text, taxonomy) for text in ("Los árboles.", "años", "ano", "a bordo", "cactus")]
    assert folded == ["árbol", "año", "ano", "a bordo", "cactus"]


def test_interlingual_ids_are_the_lexicon_s_own(spanish):
    taxonomy = open_wordnet(spanish)
    assert Resources(taxonomy).synsets.ilis([taxonomy.offsets.find("02084071")]) == ["i46360"]


def test_evaluate_uses_no_english_counts(cli, spanish, tmp_path):
    (tmp_path / "gold.csv").write_text("word,answer,votes\nperro,animales,9\nroble,árbol,5\naño,período,4\n", "utf-8")
    result = json.loads(cli("evaluate", "gold.csv", "--wordnet", spanish, "--format", "json").stdout)
    assert (result["nouns"], result["open"]["rankers"]["default"]["top"]) == (3, 100)
    assert {"PMI", "LR", "CU", "CU_parent"} <= result["not_applicable"].keys()
    assert "FR" in result["rankers"]
    assert result["coverage"]["counts"].startswith("wordfreq")


def test_fr_takes_the_language_s_frequencies_or_none(cli, spanish, tmp_path):
    taxonomy = open_wordnet(spanish)
    common, rare = Resources(taxonomy).frequency(pd.Series([taxonomy.words.find("año"), taxonomy.words.find("ano")]))
    assert common > 10 * rare > 0
    thai = write_translation(tmp_path / "th.xml", "th", THAI)
    assert "none for this language" in cli("rank", "หนู", "--wordnet", thai, "--ranker", "FR", status=1).stderr


def test_own_counts_make_pmi_applicable(cli, spanish, tmp_path):
    assert "not applicable" in cli("rank", "roble", "--wordnet", spanish, "--ranker", "PMI", status=1).stderr
    (tmp_path / "a.txt").write_text("Los robles son plantas.\n" * 5 + "Dos años, tres años, un árbol.\n" * 5, "utf-8")
    cli("count", "a.txt", "--lines", "--jobs", 1, "--wordnet", spanish, "-o", "es.kindof")
    assert kindof.rank("roble", wordnet=spanish, ranker="PMI", counts="es.kindof").answer == "planta"
    taxonomy = open_wordnet(spanish)
    words = pd.Series([taxonomy.words.find("año"), taxonomy.words.find("ano")])
    assert Resources(taxonomy, "es.kindof").frequency(words).tolist() == [10, 0]


def test_count_finds_a_noun_after_an_apostrophe_and_keeps_vowel_signs(cli, tmp_path):
    words = {"animal.n.01": "abere", "rat.n.01": "หนู", "dog.n.01": "หน"}
    lexicon = write_translation(tmp_path / "eu.xml", "eu", words)
    (tmp_path / "a.txt").write_text("l'abere d’abere หนู หนู หน\n", "utf-8")
    cli("count", "a.txt", "--jobs", 1, "--wordnet", lexicon, "-o", "eu.kindof")
    taxonomy = open_wordnet(lexicon)
    ids = pd.Series([taxonomy.words.find(word) for word in words.values()])
    assert Resources(taxonomy, "eu.kindof").frequency(ids).tolist() == [2, 2, 1]


def test_the_other_commands(cli, spanish, tmp_path):
    (tmp_path / "words.csv").write_text("word\naños\nroble\n", "utf-8")
    labelled = cli("label", "words.csv", "--column", "word", "--wordnet", spanish).stdout
    assert [line.split(",")[1] for line in labelled.splitlines()] == ["kind", "período", "árbol"]
    assert "período" in cli("study", "create", "s.db", "--words", "words.csv", "--wordnet", spanish, "--dry-run").stdout
    assert "herramienta" in cli("explain", "martillo", "--wordnet", spanish).stdout
    assert "is not English" in cli("rank", "oso", "--wordnet", spanish, "--ranker", "combined", status=1).stderr


def test_a_look_up_loads_no_library(spanish):
    kindof.rank("perro", wordnet=spanish)
    program = f"import sys, kindof; print(kindof.rank('osos polares', wordnet={str(spanish)!r}).answer, *sys.modules)"
    answer, *modules = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout.split()
    assert answer == "oso"
    assert not {"numpy", "wn", "wordfreq", "simplemma", "langcodes"} & set(modules)
