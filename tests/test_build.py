"""The code that builds the default ranker, run from end to end on a small cut of WordNet.

The votes and the language model's scores are simulated.
"""

import numpy as np
import pandas as pd
import pytest

from kindof.build import basic, lm
from kindof.build.evidence import Evidence
from kindof.build.labels import parse, read_lexicon
from kindof.build.layout import Layout
from kindof.build.naming.guessing import build_guess, unseen_inputs
from kindof.build.naming.meanings import Meanings
from kindof.build.shipping import Builder
from kindof.build.steering import Usage, build_context
from kindof.core import store
from kindof.gold.table import clean
from kindof.gold.votes import resolve
from kindof.lexicon.compiler import Edition, Lemma, Synset, compile_taxonomy
from kindof.lexicon.taxonomy import Taxonomy
from kindof.rankers.base import Query
from kindof.rankers.default.context import Doubt, Space, Steering
from kindof.rankers.default.encoder import shipped_encoder
from kindof.rankers.default.guess import Guesser
from kindof.rankers.default.namer import Namer
from kindof.rankers.default.names import NameTable
from kindof.rankers.default.offers import Offers

pytestmark = pytest.mark.slow
BRANCHES = {"aquatic_bird.n.01": "bird", "edible_fruit.n.01": "fruit", "musical_instrument.n.01": "instrument"}


def cut(taxonomy):
    tops = {taxonomy.names.all.index(name) for name in BRANCHES}
    kept = {at for at in range(len(taxonomy)) if not tops.isdisjoint(taxonomy.ancestors[at])}
    kept |= {above for at in kept for above in taxonomy.ancestors[at]}
    rank = taxonomy.arrays.member_rank.tolist()
    synsets = [
        Synset(
            taxonomy.offsets[at],
            [Lemma(taxonomy.lemmas[m], rank[m], taxonomy.key(m), taxonomy.tagged[m]) for m in taxonomy.members(at)],
            taxonomy.supersenses[taxonomy.supersense[at]],
            taxonomy.glosses[at],
            hypernyms=[taxonomy.offsets[parent] for parent in taxonomy.parents[at]],
        )
        for at in kept
    ]
    return Edition("cut:1", synsets, {})


def random_language_models(layout, path):
    rng, members = np.random.default_rng(0), len(layout.taxonomy.lemmas)
    asked, tokens = np.arange(members, dtype=np.int32), layout.arrays.member_word.astype(np.uint16)
    sizes = dict.fromkeys(["word_label", "word_candidate", "sense_label"], len(layout.pairs))
    sizes |= dict.fromkeys(["expected_label", "expected_candidate"], len(layout.pairs))
    sizes |= dict.fromkeys(["word_sense", "expected_sense"], len(layout.readings))
    sizes["costs"] = len(lm._keys(layout, asked, tokens, tokens))
    columns = {name: rng.integers(50, 150, size, dtype=np.uint8) for name, size in sizes.items()}
    columns |= {"asked": asked, "first_token": tokens, "head_token": tokens, "length": np.ones(members, np.uint8)}
    store.write(path, "lm", {"sources": {}}, columns)
    return lm.LanguageModels(layout, path)


@pytest.fixture(scope="module")
def built(taxonomy, root, tmp_path_factory):
    folder = tmp_path_factory.mktemp("build")
    compile_taxonomy(cut(taxonomy), folder / "taxonomy.kindof")
    small, encoder = Taxonomy(folder / "taxonomy.kindof"), shipped_encoder()
    lexicon = read_lexicon(root / "data/labels")
    entries = [entry for entry in lexicon if small.words.find(entry.key) is not None or entry.key == "smartphone"]
    # The names that the encoder can give must be the lexicon's, as they are when it is trained on the same one.
    entries += [parse(f"name {at}: {name}", "titles") for at, name in enumerate(encoder.names) if name]
    kinds = {}
    for at in range(len(small)):
        for branch, kind in BRANCHES.items():
            if branch in [small.names[above] for above in small.ancestors[at]]:
                kinds[small.label(at)] = kind
    kinds = pd.Series(kinds).sample(frac=1, random_state=0)
    answers = clean(pd.DataFrame({"word": kinds.index[:300], "answer": kinds.iloc[:300].to_numpy()}))
    layout = Layout(small)
    evidence = Evidence(layout, random_language_models(layout, folder / "lm.kindof"))
    builder = Builder(evidence, Meanings(small, entries, encoder), {"cao": resolve(answers, small)})
    above = builder.write_superordinate(folder / "superordinate.kindof")
    depth = small.arrays.depth
    level = np.select([depth < 7, depth > 9], [basic.HIGHER, basic.LOWER], basic.BASIC)
    levels = pd.DataFrame({"synset": range(len(small)), "level": level})
    everyday = builder.write_basic(above, levels[::2], levels[1::2], folder / "basic.kindof")
    builder.write_names({"superordinate": above, "basic": everyday}, {"cao": answers}, folder / "names.kindof")
    table = NameTable(folder / "names.kindof", small)
    namer, offers = Namer(table, "superordinate"), Offers(table, encoder)
    build_guess(offers, list(unseen_inputs(entries, small)), folder / "guess.kindof")
    namer.guesser = Guesser(offers, folder / "guess.kindof")
    return namer, above, kinds, folder


def test_both_rankers_learn_the_votes_and_apply_them_to_other_words(built):
    namer, above, kinds, _ = built
    unseen, small = kinds.iloc[300:], namer.taxonomy
    assert len(unseen) > 150
    assert (np.array(namer.firsts(unseen.index.tolist()).answer) == unseen).mean() > 0.7
    members = [small.senses[small.words.find(word.lower())] for word in unseen.index]
    said = [small.lemmas[above.say(above.choose(each, above.priors(each))[1][0][0])] for each in members]
    assert (np.array(said) == unseen).mean() > 0.9


def test_it_owns_up_to_the_words_that_it_was_fitted_on(built):
    namer, _, kinds, _ = built
    fitted = [namer.table.fitted[namer.table.entry(word.lower())] for word in kinds.index]
    assert fitted[:300] == [1] * 300
    assert sum(fitted[300:]) < 5  # A word and its plural may both be lemmas.


def test_what_the_wordnet_lacks_is_known_from_a_label_or_guessed(built):
    known, guessed = built[0].rank([Query("smartphone"), Query("organic mangoes 2 kg")])
    assert (known.source, known.sense, known.best.word) == ("known", None, "phone")
    assert (guessed.source, guessed.best.word) == ("guessed", "fruit")


def test_a_context_is_fitted_to_move_the_meaning(built):
    namer, _, _, folder = built
    small, usages = namer.taxonomy, []
    for word, members in ((word, small.senses[at]) for at, word in enumerate(small.words)):
        for meant in members if len(members) > 1 else []:
            sentence = f"{word}: {small.glosses[small.member_synset[meant]]}"
            usages.append(Usage(word, sentence, members, [member == meant for member in members]))
    build_context(namer, shipped_encoder(), {}, usages, folder / "context.kindof", words=6000)
    steering = Steering(Space(folder / "context.kindof"), namer.describe, builtin=True)
    entry = namer.table.entry("kiwi") or namer.table.entry("bass")
    meanings = namer.table.meanings[entry]
    doubts = [Doubt("it", meanings, namer.table.priors(entry), namer.describe(meaning)) for meaning in meanings]
    assert len(meanings) > 1
    assert [int(np.argmax(steering(doubt))) for doubt in doubts] == list(range(len(meanings)))
