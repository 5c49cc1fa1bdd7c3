import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from wordnets import as_edition, write_princeton

from kindof import KindofError
from kindof.candidates.pairs import make_pairs
from kindof.core import store
from kindof.lexicon.graph import shortest_distances
from kindof.lexicon.lookup import find
from kindof.lexicon.princeton import nltk_reader
from kindof.lexicon.taxonomy import Taxonomy


def ancestors(taxonomy, synset):
    return dict(zip(taxonomy.ancestors[synset], taxonomy.distances[synset], strict=True))


def test_size_of_wordnet_3(taxonomy):
    arrays = taxonomy.arrays
    assert (len(taxonomy), len(taxonomy.words), len(arrays.ancestor_ids)) == (82_115, 117_798, 743_241)
    assert (arrays.children == 0).sum() == 64_958


def test_every_distance_equals_networkx(taxonomy):
    graph = nx.DiGraph((child, parent) for child in range(len(taxonomy)) for parent in taxonomy.parents[child])
    for synset, expected in nx.all_pairs_shortest_path_length(graph):
        assert {synset: 0, **ancestors(taxonomy, synset)} == expected


@pytest.mark.parametrize("source", ["snapshot", "raw"])
def test_distances_equal_nltk(taxonomy, root, tmp_path, source):
    folder = root / "data/raw/nltk_data/corpora/wordnet"
    if source == "snapshot":
        folder = write_princeton(as_edition(taxonomy), tmp_path / "dict")
    elif not folder.exists():
        pytest.skip("the raw sources are not in data/raw")
    with nltk_reader(folder) as wordnet:
        for synset in range(0, len(taxonomy), 41):
            expected = {}
            for ancestor, distance in sorted(
                wordnet.synset(taxonomy.names[synset]).hypernym_distances(), key=lambda each: -each[1]
            ):
                expected[ancestor.name()] = distance
            assert {
                taxonomy.names[at]: steps for at, steps in {synset: 0, **ancestors(taxonomy, synset)}.items()
            } == expected


@given(st.sets(st.tuples(st.integers(0, 11), st.integers(0, 11)).filter(lambda edge: edge[0] < edge[1]), min_size=1))
def test_distances_in_any_acyclic_graph(edges):
    found = shortest_distances(sparse.csr_array((np.ones(len(edges)), tuple(zip(*edges, strict=True))), shape=(12, 12)))
    lengths = nx.all_pairs_shortest_path_length(nx.DiGraph(edges))
    assert dict(found.todok().items()) == {(a, b): steps for a, row in lengths for b, steps in row.items() if steps}


def test_candidates_follow_the_protocol(taxonomy):
    members = np.arange(0, len(taxonomy.lemmas), 53)
    expected = []
    for member in members.tolist():
        seen = {taxonomy.lemmas[member].lower()}
        for synset, distance in sorted(
            ancestors(taxonomy, taxonomy.member_synset[member]).items(), key=lambda each: each[::-1]
        ):
            if taxonomy.label(synset).lower() not in seen:
                seen.add(taxonomy.label(synset).lower())
                expected.append((taxonomy.lemmas[member], synset, taxonomy.label(synset), distance))
    pairs = make_pairs(taxonomy, members)
    assert list(pairs[["word", "candidate", "label", "distance"]].itertuples(index=False, name=None)) == expected


def test_instances_have_candidates(taxonomy):
    assert "country" in set(make_pairs(taxonomy, np.array(find(taxonomy, "Portugal").members))["label"])


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda content: content[:-8], "not as long"),
        (lambda content: content[:40], "header"),
        (lambda content: b"", "not a kindof"),
        (lambda content: content.replace(b'"format": 1', b'"format": 2'), "format 2"),
    ],
)
def test_a_damaged_or_newer_snapshot_is_refused(tiny, tmp_path, damage, message):
    (tmp_path / "file").write_bytes(damage(tiny.store.path.read_bytes()))
    with pytest.raises(KindofError, match=message):
        Taxonomy(tmp_path / "file")


def test_a_change_to_any_byte_is_noticed(tmp_path):
    path = tmp_path / "file"
    store.write(path, "test", {"words": 15, "by": {2: 0.1, 10: "é"}}, {"a": np.arange(3), "b": ["oak", "tree"]})
    whole = path.read_bytes()
    assert store.is_intact(path)
    name = whole.index(b"header_digest")
    for at in range(len(whole)):
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])
        harmless = name <= at < name + len("header_digest")  # The header then only lacks its checksum.
        assert harmless or not store.is_intact(path), at


@given(st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\n")), unique=True))
def test_strings_survive_a_snapshot(tmp_path_factory, values):
    path = tmp_path_factory.getbasetemp() / "strings.kindof"
    store.write(path, "test", {}, {"column": sorted(values)})
    column = store.Store(path, "test").strings("column")
    assert column.all == sorted(values)
    assert [column[column.find(value)] for value in values] == values
