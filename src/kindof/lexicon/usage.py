"""How a language other than English uses the words of its wordnet. This is worked out once, when it is compiled."""

from collections import Counter
from importlib.metadata import version

import pandas as pd

from kindof.lexicon.alignment import Alignment, english_synsets, semcor_weights
from kindof.lexicon.compiler import Edition, Synset, Usage
from kindof.lexicon.frequencies import word_frequencies
from kindof.lexicon.inflection import Inflections, accented_spellings, load_dictionary
from kindof.lexicon.language import fold_keeping_marks

LEAST_HEADED = 10
"""The number of compounds that must be built on their parent's word, for a wordnet to show where heads stand."""
HEAD_MAJORITY = 2 / 3


def add_usage(edition: Edition) -> None:
    """Add frequencies and inflections, and put each synset's usual word and each word's usual sense first."""
    words = {fold_keeping_marks(lemma.text) for synset in edition.synsets for lemma in synset.lemmas}
    dictionary = load_dictionary(edition.language)
    inflections = Inflections(words, dictionary)
    frequencies = word_frequencies(words, edition.language, inflections.regular_forms)
    forms = inflections.bases
    for form, lemmas in edition.irregular.items():
        known = forms.setdefault(fold_keeping_marks(form), [])
        known += [lemma for lemma in map(fold_keeping_marks, lemmas) if lemma not in known]
    edition.irregular = forms
    sources = {
        "frequencies": f"wordfreq {version('wordfreq')}" if frequencies else None,
        "inflections": f"simplemma {version('simplemma')}" if dictionary else None,
    }
    edition.usage = Usage(frequencies, accented_spellings(words, dictionary), _head_side(edition.synsets), sources)
    _order_by_usage(edition.synsets, frequencies)


def _head_side(synsets: list[Synset]) -> str | None:
    """Which end of a compound usually repeats its parent's word: the first in lit double, the last in oak tree."""
    words = {synset.offset: {fold_keeping_marks(lemma.text) for lemma in synset.lemmas} for synset in synsets}
    sides: Counter[str] = Counter()
    for synset in synsets:
        above = {word for parent in synset.hypernyms for word in words[parent]}
        for parts in map(str.split, words[synset.offset]):
            if len(parts) > 1:
                sides["first"] += parts[0] in above
                sides["last"] += parts[-1] in above
    usual = (side for side, count in sides.items() if count >= max(LEAST_HEADED, HEAD_MAJORITY * sides.total()))
    return next(usual, None)


def _order_by_usage(synsets: list[Synset], frequencies: dict[str, float]) -> None:
    """Such wordnets list words by the alphabet and senses by their ids. One's own sense counts come first, if any."""
    lemmas = [lemma for synset in synsets for lemma in synset.lemmas]
    members = pd.DataFrame({
        "word": [fold_keeping_marks(lemma.text) for lemma in lemmas],
        "synset": [at for at, synset in enumerate(synsets) for _ in synset.lemmas],
        "english": english_synsets([synset.ili for synset in synsets for _ in synset.lemmas]),
        "tagged": [lemma.tagged for lemma in lemmas],
        "rank": [lemma.rank for lemma in lemmas],
    })  # fmt: skip
    members["frequency"] = members["word"].map(frequencies).astype(float).fillna(0)
    alignment = Alignment(members)
    members["as_sense"], members["as_name"] = alignment.sense_weights(semcor_weights()), alignment.name_weights()
    senses = members.sort_values(["tagged", "as_sense", "rank"], ascending=[False, False, True])
    for member, rank in senses.groupby("word").cumcount().items():
        lemmas[member].rank = rank  # type: ignore[call-overload]
    for synset in synsets:
        synset.lemmas = []
    for member, at in members.sort_values(["tagged", "as_name"], ascending=False)["synset"].items():
        synsets[at].lemmas.append(lemmas[member])  # type: ignore[call-overload]
