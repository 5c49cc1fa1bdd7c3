"""Reading a context, against the same sums done one word at a time."""

import numpy as np
import pytest

import kindof
from kindof.rankers.default.context import LEAST_WEIGHT, REACH, Doubt, shipped_space
from kindof.rankers.default.namer import Namer
from kindof.rankers.default.names import shipped_names


def doubt(noun, context):
    table = shipped_names()
    entry = table.entry(noun)
    return Doubt(noun, table.meanings[entry], table.priors(entry), context)


def cosines(word, bag):
    vectors = shipped_space().vectors
    return [float(vectors[word] @ vectors[other]) for other in bag]


@pytest.mark.parametrize(
    ("noun", "context"), [("bank", "we fished from the river bank"), ("python", "a python script")]
)
def test_fits_equal_brute_force(noun, context):
    space, asked = shipped_space(), doubt(noun, context)
    ids, weights = space.around(noun, context)
    shares = np.array(weights) / np.sqrt(np.square(weights).sum() + LEAST_WEIGHT)
    expected = []
    for meaning in asked.meanings:
        cues, description = space.bags[2 * meaning], space.bags[2 * meaning + 1]
        overall = [shares @ [sum(cosines(word, bag)) for word in ids] / len(bag) ** 0.5 for bag in (cues, description)]
        expected.append([*overall, shares @ [max(cosines(word, cues + description)) ** 2 for word in ids]])
    assert Namer(shipped_names(), "superordinate").steering.fits(asked) == pytest.approx(np.array(expected), abs=1e-4)


def test_only_words_near_the_noun_are_read():
    far = "heron marsh wading " + "and " * REACH
    assert kindof.rank("crane", context=f"{far}crane lifted steel") == kindof.rank(
        "crane", context="crane lifted steel"
    )


def test_the_noun_is_no_cue_for_itself_but_a_longer_word_is():
    space = shipped_space()
    assert space.around("bats", "Bats, and a bat") == ([], [])
    assert space.around("bat", "bats") == ([], [])
    assert len(space.around("bat", "the bat battery")[0]) == 1


def test_the_answer_is_never_surer_than_it_is_for_the_sense_taken(root):
    lines = (root / "data/labels/sentences.tsv").read_text(encoding="utf-8").splitlines()[:300]
    words, _, sentences = zip(*(line.split("\t") for line in lines), strict=True)
    namer = Namer(shipped_names(), "superordinate")
    for word, sentence in zip(words, sentences, strict=True):
        asked = doubt(word, sentence)
        priors = namer.steering(asked)
        steered = namer.pooled(asked.meanings, priors).best
        alone = namer.pooled([asked.meanings[np.argmax(priors)]], [1.0]).candidates
        assert steered.probability <= {each.word: each.probability for each in alone}[steered.word]


def test_a_plural_of_two_words_is_steered_among_ancestors_too():
    contexts = ["the lumberjacks chopped wood with axes", "label the axes of the graph and its coordinates"]
    assert [each.sense for each in kindof.rank(["axes"] * 2, context=contexts, ancestors=True)] == [
        "ax.n.01",
        "axis.n.01",
    ]
