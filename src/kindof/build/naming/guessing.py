"""Fitting the network that weighs the evidence for a guess."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from random import Random

import numpy as np
from sklearn.neural_network import MLPClassifier

from kindof.build import variations
from kindof.build.labels import Entry, proper_categories
from kindof.core import store
from kindof.lexicon.spelling import fold
from kindof.lexicon.taxonomy import Taxonomy
from kindof.rankers.default.names import NameTable
from kindof.rankers.default.offers import NOTHING, SHORTEST_TYPO, Offers, feature_rows

HIDDEN, EPOCHS = 48, 60
# Made-up inputs of each kind, for every held-out entry.
TITLES, FLAVOURED, REORDERED, TYPOS, NAMESAKES, STRANGERS, GIBBERISH = 0.1, 0.07, 0.03, 0.15, 0.02, 0.05, 0.12
# Users bring more titles and names than the lexicon has, and few single words that it lacks.
LIST_WEIGHTS = {"titles": 2.0, "phrases": 2.0, "nouns": 0.4, "rarer-nouns": 0.1, "plurals": 0.0}
# Only this many of a list are used, and they are its last, since the inputs that are guessed are rarer still.
MOST_OF_A_LIST = 4000


def unseen_inputs(entries: Sequence[Entry], taxonomy: Taxonomy) -> Iterator[Entry]:
    """Labelled inputs that the encoder was not taught."""
    by_list = defaultdict(list)
    for entry in entries:
        if entry.held_out and LIST_WEIGHTS.get(entry.list) != 0:
            by_list[entry.list].append(entry)
    held_out = [entry for listed in by_list.values() for entry in listed[-MOST_OF_A_LIST:]]
    maker, count = variations.Maker(entries, taxonomy, Random(1)), len(held_out)
    typos, gibberish = maker.typos(int(TYPOS * count), SHORTEST_TYPO + 1), maker.gibberish(int(GIBBERISH * count))
    yield from maker.recased([*held_out, *typos, *gibberish], proper_categories(entries))
    yield from variations.Maker(held_out, taxonomy, Random(2)).reordered(int(REORDERED * count))
    yield from maker.titles(int(TITLES * count))
    yield from maker.flavoured(int(FLAVOURED * count))
    yield from maker.namesakes(int(NAMESAKES * count))
    yield from maker.strangers(int(STRANGERS * count))
    yield from maker.private_people(int(STRANGERS * count))


def true_names(table: NameTable, own: Sequence[int], offered: Sequence[int]) -> list[bool]:
    """Whether each name on offer is one of an input's `own`, a synonym of one, or above one."""
    synsets = {table.category_synset[name] for name in own}
    above = synsets.union(*(table.taxonomy.ancestors[synset] for synset in synsets))
    broad = {table.broad[name] for name in own}

    def is_true(name: int) -> bool:
        # A phrase has the synset of its head, and an opera singer is not every kind of singer.
        is_above = table.category_is_lemma[name] == 1 and table.category_synset[name] in above
        return name in own or name in broad or is_above

    return [not own if name == NOTHING else is_true(name) for name in offered]


def build_guess(offers: Offers, inputs: Sequence[Entry], path: Path) -> None:
    """A name has two targets: how often a label in its place is people's favourite, and whether it is true."""
    table, texts = offers.table, [entry.text for entry in inputs]
    ids = {fold(text): name for name, text in enumerate(table.names)}
    proper = proper_categories(inputs)
    features, targets, truths, weights = [], [], [], []
    for batch in offers.encoder.batches(texts):
        offered = list(offers(texts, batch))
        features.append(feature_rows(offered))
        for position, offer in zip(batch.positions, offered, strict=True):
            entry = inputs[position]
            label = entry.meanings[0] if entry.meanings else ()
            chances = dict(zip(map(fold, label), table.store.meta["label_chances"], strict=False))
            targets += [
                float(not label) if at == NOTHING else chances.get(fold(table.names[at]), 0) for at in offer.names
            ]
            own = [ids[key] for key in map(fold, chain(*entry.meanings, entry.definition)) if key in ids]
            if label and label[0] in proper:
                own.append(offers.proper_name)
            truths += true_names(table, own, offer.names)
            weights += [LIST_WEIGHTS.get(entry.list, 1.0)] * len(offer.names)
    # A row with a chance between 0 and 1 is a hit and a miss, each at its share of the weight.
    target, weight = np.array(targets), np.array(weights)
    hits, misses = np.flatnonzero(target > 0), np.flatnonzero(target < 1)
    network = MLPClassifier([HIDDEN], alpha=0.003, batch_size=512, learning_rate_init=0.003, random_state=0)
    both = np.append(hits, misses)
    rows = np.vstack(features)[both]
    outcomes = np.column_stack([np.arange(len(both)) < len(hits), np.array(truths)[both]])
    shares = np.append((weight * target)[hits], (weight * (1 - target))[misses])
    for epoch in range(EPOCHS):
        order = np.random.default_rng(epoch).permutation(len(rows))
        network.partial_fit(rows[order], outcomes[order], shares[order], classes=[0, 1])
    arrays = [*network.coefs_, *network.intercepts_]
    names = ["hidden", "output", "hidden_bias", "output_bias"]
    columns = {name: array.astype(np.float32).ravel() for name, array in zip(names, arrays, strict=True)}
    store.write(path, "guess", {"names": table.store.digest}, columns)
