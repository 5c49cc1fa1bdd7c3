import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score, silhouette_score
from wordnets import tiny_edition, write_lmf

import kindof
from kindof.grouping import groups as grouping
from kindof.grouping import likeness, search

MIXED = [
    ["poodle", "beagle", "collie", "pug"],
    ["sparrow", "eagle", "heron", "penguin"],
    ["truck", "bus", "bicycle", "tractor"],
]


def partition(words, groups=None, **options):
    return {name: list(each) for name, each in kindof.group(words, groups=groups, **options).groupby("group")["word"]}


def flat(lists):
    return [word for words in lists for word in words]


@pytest.mark.parametrize("groups", [3, None])
def test_among_everything_the_groups_are_broad(groups):
    assert partition(flat(MIXED), groups) == dict(zip(["dog", "bird", "vehicle"], MIXED, strict=True))


def test_fewer_groups_have_wider_names():
    assert set(partition(flat(MIXED), 2)) == {"animal", "vehicle"}
    assert set(partition(flat(MIXED), 1)) == {"animal and vehicle"}


def test_among_dogs_the_groups_are_kinds_of_dog():
    kinds = {
        "hound": ["beagle", "bloodhound", "basset"],
        "spaniel": ["cocker spaniel", "springer spaniel", "clumber"],
        "terrier": ["Airedale", "fox terrier", "Norfolk terrier"],
    }
    assert partition(flat(kinds.values())) == kinds


@pytest.mark.parametrize("words", [["oak"], ["oak", "hammer"], ["oak", "hammer", "trout", "Paris", "joy"]])
def test_things_with_nothing_in_common_stay_apart(words):
    assert sorted(partition(words).values()) == sorted([word] for word in words)


def test_groups_may_differ_in_size():
    assert partition(["dog", "cat", "bird", "car"], 2) == {"animal": ["dog", "cat", "bird"], "vehicle": ["car"]}


def test_any_phrase_is_taken():
    kinds = [
        ["Men's slim fit chinos", "Cotton T-shirt - Blue", "hoodie"],
        ["Fresh orange juice 1L", "Diet cola 6 pack", "iced latte"],
        ["Taylor Swift", "Adele", "Beyoncé"],
    ]
    assert sorted(partition(flat(kinds), 3).values()) == sorted(kinds)


@pytest.mark.parametrize(
    ("word", "kin", "others"),
    [
        ("crane", ["heron", "stork", "ibis"], ["oak", "elm", "birch"]),
        ("crane", ["winch", "hoist", "derrick", "forklift"], ["poodle", "beagle", "collie"]),
        ("mouse", ["keyboard", "monitor", "printer", "scanner"], ["rose", "tulip", "daisy"]),
    ],
)
def test_the_list_settles_senses(word, kin, others):
    found = partition([word, *kin, *others], 2)
    assert sorted(found.values()) == sorted([[word, *kin], others])


@settings(max_examples=15)
@given(st.integers(0, 100), st.none() | st.integers(1, 40))
def test_names_are_distinct_and_no_catch_alls_whatever_the_order_and_repeats(taxonomy, seed, groups):
    words = random.Random(seed).sample(taxonomy.words.all, 30)
    found = grouping.group_texts(taxonomy, words, groups)
    names = set(found.values())
    parts = flat(name.text.lower().split(" and ") for name in names)
    assert len(found) >= 28
    assert len(names) == len({name.synset for name in names}) <= (groups or 30)
    assert len(parts) == len(set(parts))
    assert not {"entity", "physical entity", "abstraction", "object", "whole", "artifact", "organism"} & set(parts)
    assert grouping.group_texts(taxonomy, words[::-1] + words[:9], groups) == found


def test_spellings_of_one_thing_share_a_group():
    found = kindof.group(["beagle", "Beagles", "beagle.n.01", "poodle", "oak", "elm"], groups=6)["group"]
    assert found[:3].nunique() == 1


def test_items_beyond_the_sample_join_its_groups(taxonomy, monkeypatch):
    monkeypatch.setattr(grouping, "SAMPLE", 75)
    monkeypatch.setattr(grouping, "BATCH", 50)
    kinds = {}
    for kind in "bird", "tree", "vehicle":
        top = taxonomy.arrays.names.get_loc(f"{kind}.n.01")
        under = taxonomy.arrays.above[:, [top]].nonzero()[0]
        kinds.update({taxonomy.names[synset]: kind for synset in random.Random(0).sample(under.tolist(), 60)})
    assert (kindof.group(list(kinds), groups=3)["group"] == list(kinds.values())).mean() > 0.95


def test_another_wordnet_gets_its_own_names_and_no_guesses(tmp_path):
    wordnet = write_lmf(tiny_edition(), tmp_path / "tiny.xml")
    found = kindof.group(["rattler", "glorp", "oak", "smartphone"], groups=2, wordnet=wordnet)
    assert found["group"].tolist() == ["snake", "snake", "tree", "(unknown)"]
    assert found["group_synset"][0] == "snake.n.01@tiny:1"


def test_the_command_marks_unknown_items(cli):
    result = cli(
        "group", "-", "--column", "x", "--groups", 1, stdin="x,n\npoodle,1\nxqzvt,2\n,3\nn02088364,4\n#REF!,5\n"
    )
    assert result.stdout.splitlines() == [
        "x,n,group,group_synset",
        "poodle,1,dog,dog.n.01",
        "xqzvt,2,(unknown),",
        ",3,,",
        "n02088364,4,dog,dog.n.01",
        "#REF!,5,(unknown),",
    ]
    assert result.stderr == "1 group. 2 unknown.\n"


def test_a_list_with_nothing_known_has_no_groups():
    assert partition(["xqzvt", "N/A"]) == {"(unknown)": ["xqzvt", "N/A"]}
    assert partition([]) == {}


@pytest.mark.parametrize("groups", [0, -1, 2001, 2.5, "3"])
def test_the_number_of_groups_is_checked(groups):
    with pytest.raises(kindof.KindofError, match="from 1 to 2,000"):
        kindof.group(["dog"], groups=groups)


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


@given(st.integers(0, 1000))
def test_the_silhouette_is_scikit_learns(seed):
    rng = np.random.default_rng(seed)
    points, groups = rng.random((12, 3)), search.renumbered(np.append(rng.integers(4, size=11), 4))
    distance = np.linalg.norm(points[:, None] - points, axis=2)
    assert search.silhouette(distance, groups) == pytest.approx(silhouette_score(points, groups))


@given(st.integers(0, 1000), st.integers(2, 5), st.booleans())
def test_the_search_finds_planted_groups(seed, count, is_told):
    rng = np.random.default_rng(seed)
    planted = np.repeat(np.arange(count), rng.integers(4, 15, count))
    vectors = unit(np.eye(20)[planted] + rng.normal(0, 0.08, (len(planted), 20)))
    assert adjusted_rand_score(planted, search.best_partition(vectors @ vectors.T, count if is_told else None)) == 1


@given(st.integers(0, 1000))
def test_once_settled_each_item_is_in_the_group_with_the_nearest_mean(seed):
    vectors = unit(np.random.default_rng(seed).normal(size=(20, 3)))
    groups = search.settled(vectors @ vectors.T, np.arange(20) % 3)
    means = unit(np.array([vectors[groups == group].mean(axis=0) for group in np.unique(groups)]))
    assert (vectors @ means.T).argmax(axis=1).tolist() == groups.tolist()


def test_centring_dot_products_equals_centring_the_vectors():
    vectors = np.random.default_rng(0).random((9, 4))
    departures = unit(vectors - np.vstack([vectors, np.zeros((likeness.IMAGINED_ITEMS, 4))]).mean(axis=0))
    np.testing.assert_allclose(likeness._centred(vectors @ vectors.T), departures @ departures.T)
