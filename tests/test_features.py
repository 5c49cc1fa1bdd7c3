import math
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chi2_contingency, entropy
from wordnets import tiny_edition, write_lmf, write_princeton

from kindof import KindofError, feature
from kindof.candidates.pairs import all_pairs, make_pairs
from kindof.counts.file import Counts
from kindof.counts.matcher import Matcher
from kindof.counts.resources import Resources
from kindof.features import registry
from kindof.features.base import extract
from kindof.features.paper import SIX, g_statistic
from kindof.lexicon.editions import open_wordnet
from kindof.lexicon.lookup import find
from kindof.lexicon.princeton import nltk_reader


@pytest.fixture(scope="module")
def resources(taxonomy):
    return Resources(taxonomy)


@pytest.fixture
def pairs(taxonomy):
    return make_pairs(taxonomy, np.array(find(taxonomy, "rattlesnake").members))


@given(
    st.lists(st.integers(0, 10**6), min_size=4, max_size=4).filter(lambda c: min(c[0] + c[1], c[0] + c[2], c[3]) > 0)
)
def test_lr_is_scipys_g_statistic(cells):
    both, word_only, label_only, _ = cells
    expected = chi2_contingency(np.reshape(cells, (2, 2)), correction=False, lambda_="log-likelihood").statistic
    found = g_statistic(
        *(np.array([each], dtype=float) for each in (both + word_only, both + label_only, both)), sum(cells)
    )
    assert found[0] == pytest.approx(expected, rel=1e-6, abs=1e-6)


def test_the_six_are_finite_for_every_pair(taxonomy, resources):
    pairs = all_pairs(taxonomy)
    assert np.isfinite(extract(SIX, pairs, resources).to_numpy()).all()
    assert resources.coverage(pairs)["never_counted"] == 0


def test_h_is_the_entropy_of_the_childrens_counts(taxonomy, resources, pairs):
    own = np.zeros(len(taxonomy))
    for word, count in enumerate(resources.brown):
        own[taxonomy.member_synset[taxonomy.senses[word][0]]] += count + 1
    total = own.clip(min=1)
    for synset, count in enumerate(own.clip(min=1)):
        total[taxonomy.ancestors[synset]] += count
    expected = [entropy(total[taxonomy.arrays.parents[:, [at]].nonzero()[0]], base=2) for at in pairs["candidate"]]
    assert extract(SIX, pairs, resources)["H"].tolist() == pytest.approx(expected)


def test_counted_zeros_and_uncounted_pairs_differ(tiny, taxonomy, pairs, tmp_path):
    matcher = Matcher([tiny])
    texts = ["rattlesnake snake", "rattlesnakes snake snake", "animal", "animal", "nothing"]
    Counts(matcher.terms, matcher.pairs, matcher.count(texts, 0), 0).save(tmp_path / "c.kindof")
    resources = Resources(taxonomy, tmp_path / "c.kindof")
    table = extract(SIX, pairs, resources).set_index(pairs["label"])
    assert table.loc["snake", ["FR", "L", "SD", "PMI"]].tolist() == pytest.approx([3, -5, -3, math.log2(2.5 / 1.3)])
    assert table.loc["animal", "PMI"] == pytest.approx(math.log2(0.5 / 1.3))
    assert table.loc["reptile", ["PMI", "LR"]].tolist() == [0, 0]
    assert resources.coverage(pairs)["never_counted"] == len(pairs) - 3


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (
            lambda pairs, _: [1 / (label != "snake") for label in pairs["label"]],
            r"ZeroDivisionError.*test_features.py, line \d+",
        ),
        (lambda pairs, _: pairs["distance"].where(pairs["distance"] != 2), r"NaN at row 1 \(rattlesnake -> viper\)"),
        (lambda pairs, _: pairs["label"], "'pit viper', which is not a number, at row 0"),
        (lambda pairs, _: [1, "2", *pairs["distance"][2:]], "'2', which is not a number, at row 1"),
        (lambda pairs, _: [1, 2], "2 values for 14 rows, ending at row 2"),
        (lambda pairs, _: None, "a NoneType"),
    ],
)
def test_a_bad_extractor_is_named_with_its_first_bad_row(resources, pairs, function, message):
    with pytest.raises(KindofError, match=f"extractor 'mine' .*{message}"):
        extract([feature(name="mine")(function)], pairs, resources)


def test_an_extractor_cannot_disturb_the_table_and_may_reorder_its_result(resources, pairs):
    @feature
    def messy(pairs, resources):
        pairs["distance"] *= 2
        return pairs.sort_values("label")["distance"]

    before = pairs.copy()
    assert extract([messy], pairs, resources)["messy"].tolist() == (2 * before["distance"]).tolist()
    assert pairs.equals(before)


SOURCE = "from kindof import feature\n@feature\ndef {}(pairs, resources):\n    return pairs['distance']\n"


def test_disabling_and_replacing(tmp_path):
    (tmp_path / "a.py").write_text(SOURCE.format("mine"))
    loaded = registry.load_plugins([tmp_path], disable=["L", "CU", "CU_parent"], replace={"PMI": "mine"})
    assert [(each.name, each.function.__name__) for each in loaded] == [
        ("H", "H"),
        ("FR", "FR"),
        ("LR", "LR"),
        ("PMI", "mine"),
        ("SD", "SD"),
    ]
    with pytest.raises(KindofError, match="no extractor 'nope'"):
        registry.load_plugins(disable=["nope"])


@pytest.mark.parametrize(
    ("source", "message"),
    [(SOURCE.format("SD"), "name is taken"), ("def f(:", "SyntaxError"), ("x = 1", "no function marked")],
)
def test_a_bad_file_is_named(tmp_path, source, message):
    (tmp_path / "bad.py").write_text(source)
    with pytest.raises(KindofError, match=f"bad.py.*{message}"):
        registry.load_extractors([tmp_path])


def test_entry_points(tmp_path, monkeypatch):
    (tmp_path / "plugin.py").write_text(SOURCE.format("packaged"))
    (tmp_path / "plugin-1.dist-info").mkdir()
    (tmp_path / "plugin-1.dist-info/METADATA").write_text("Name: plugin\nVersion: 1\n")
    (tmp_path / "plugin-1.dist-info/entry_points.txt").write_text("[kindof.features]\nmine = plugin:packaged\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert registry.load_extractors()[-1].name == "packaged"


def test_from_a_pair_to_its_offset_lemmas_and_interlingual_id(resources, pairs):
    snake = pairs["candidate"][pairs["label"] == "snake"]
    synsets = resources.synsets
    assert (synsets.names(snake), synsets.offsets(snake)) == (["snake.n.01"], ["01726692"])
    assert synsets.lemmas(snake) == [("snake", "serpent", "ophidian")]
    dog = resources.taxonomy.offsets.find("02084071")
    assert synsets.ilis([dog, 0, dog]) == ["i46360", "i35545", "i46360"]


def test_interlingual_ids_are_those_of_the_published_map(resources, human_data):
    lines = (human_data / "wordnets/ili-map-pwn30.tab").read_text().splitlines()
    published = {line.split()[1]: line.split()[0] for line in lines}
    every = range(len(resources.taxonomy))
    assert resources.synsets.ilis(every) == [published[f"{each}-n"] for each in resources.synsets.offsets(every)]


def test_another_edition_gets_interlingual_ids_by_sense_key(resources, pairs, tiny):
    found = dict(zip(tiny.names, Resources(tiny).synsets.ilis(range(len(tiny))), strict=True))
    assert ([found["rattlesnake.n.01"]], found["glorp.n.01"]) == (resources.synsets.ilis(pairs["sense"][:1]), None)


def test_from_a_pair_to_nltks_synset(resources, pairs, tmp_path):
    with nltk_reader(write_princeton(tiny_edition(), tmp_path / "dict")) as wordnet:
        found = dict(zip(pairs["label"], resources.synsets.nltk(pairs["candidate"], wordnet), strict=True))
        assert (found["snake"], found["reptile"]) == (wordnet.synset("snake.n.01"), None)


def test_from_a_pair_to_wns_synset(resources, pairs, tmp_path, monkeypatch):
    import wn

    lmf = write_lmf(tiny_edition(), tmp_path / "tiny.xml")
    own = Resources(open_wordnet(lmf))
    snake = own.taxonomy.member_synset[find(own.taxonomy, "snake").members[0]]
    [ili] = resources.synsets.ilis(pairs["candidate"][pairs["label"] == "snake"])
    name = f"tiny-{own.taxonomy.offsets[snake]}-n"
    lmf.write_text(re.sub(f'(<Synset id="{name}" ili=)"[^"]*"', rf'\1"{ili}"', lmf.read_text()))
    monkeypatch.setattr(wn.config, "_data_directory", tmp_path)
    monkeypatch.setattr(wn.config, "_dbpath", tmp_path / "wn.db")
    wn.add(lmf, progress_handler=None)
    wordnet = wn.Wordnet("tiny:1")
    assert [each.id for each in resources.synsets.wn(pairs["candidate"], wordnet) if each] == [name]
    assert None not in own.synsets.wn(range(len(own.taxonomy)), wordnet)
