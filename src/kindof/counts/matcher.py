"""Finding every noun lemma in a batch of texts, and counting which share a context, without a loop over words."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from kindof.candidates.pairs import all_pairs
from kindof.core.arrays import Ints, expand, locate, starts_of
from kindof.counts.file import Tally
from kindof.lexicon.spelling import fold, head_phrase, plurals
from kindof.lexicon.taxonomy import Taxonomy

_MARKS = r".,;:!?()\[\]\""
# A word, with an inner apostrophe unless that is a possessive; or a mark that no compound runs across.
_TOKEN = re.compile(rf"[^\W_]+(?:'(?!s\b)[^\W_]+)*|'s\b|[{_MARKS}]")
_BLOCK = 256


def tokenise(pieces: pa.Array) -> pa.Array:
    """Each piece's tokens, with some empty ones. Arrow does the plain pieces, and `_TOKEN` the few others."""
    pieces = pc.utf8_slice_codeunits(pieces, 0, 200)
    hard = pc.or_(pc.invert(pc.string_is_ascii(pieces)), pc.match_substring(pieces, "'"))
    spaced = pc.replace_substring_regex(pc.ascii_lower(pieces), f"[^a-z0-9{_MARKS}]", " ")
    spaced = pc.replace_substring_regex(spaced, f"[{_MARKS}]", r" \0 ")
    others = [" ".join(_TOKEN.findall(fold(piece))) for piece in pieces.filter(hard).to_pylist()]
    return pc.ascii_split_whitespace(pc.replace_with_mask(spaced, hard, pa.array(others, pieces.type)))


def _filled(lists: pa.Array) -> tuple[pa.Array, Ints]:
    """The strings in these lists that are not empty, and which list each is from."""
    filled = pc.not_equal(lists.flatten(), "")
    return lists.flatten().filter(filled), np.asarray(pc.list_parent_indices(lists).filter(filled))


def surface_forms(taxonomy: Taxonomy, word: str) -> set[str]:
    """A lemma and its plurals. A plural that is a lemma too counts only if it is read as a plural."""
    irregular = taxonomy.irregular_plurals
    parts = re.split("[ -]", word)
    inflected = {len(parts) - 1, len(head_phrase(word)) - 1}
    forms = {word}
    for form in plurals(word, lambda base: irregular.get(base, [])) if len(word) > 2 else irregular.get(word, []):
        changed = {at for at, (a, b) in enumerate(zip(parts, re.split("[ -]", form), strict=False)) if a != b}
        own = taxonomy.words.find(form)
        if (changed <= inflected or form in irregular.get(word, [])) and (
            own is None or taxonomy.competes(taxonomy.words.positions[word], own)
        ):
            forms.add(form)
    return forms


class Matcher:
    """A trie over tokens, walked for all positions at once. Its nodes below `len(tokens)` are single tokens."""

    def __init__(self, taxonomies: Sequence[Taxonomy]) -> None:
        self.terms = sorted(set(chain.from_iterable(taxonomy.words for taxonomy in taxonomies)))
        index = pd.Index(self.terms, dtype="str")
        keys = []
        forms: dict[tuple[str, ...], set[int]] = defaultdict(set)
        done: set[int] = set()
        for taxonomy in taxonomies:
            ids, pairs = index.get_indexer(taxonomy.arrays.words), all_pairs(taxonomy)
            keys.append(ids[pairs["word_id"]] * len(index) + ids[pairs["label_id"]])
            for word, term in zip(taxonomy.words, ids.tolist(), strict=True):
                for form in [] if term in done else surface_forms(taxonomy, word):
                    forms[tuple(_TOKEN.findall(form.rstrip(".")))].add(term)
            done.update(ids.tolist())
        forms.pop((), None)
        self.pairs = np.sort(pd.unique(np.concatenate(keys)))
        noun, label = np.divmod(self.pairs, len(index))
        self._pair_starts = starts_of(noun, len(index))
        self._pair_column, labels = pd.factorize(label)
        self._columns = len(labels) + 1
        self._column = np.full(len(index), len(labels))
        self._column[labels] = np.arange(len(labels))
        self._build_trie(forms)

    def _build_trie(self, forms: dict[tuple[str, ...], set[int]]) -> None:
        ids = {token: at for at, token in enumerate(["", *sorted(set(chain.from_iterable(forms)))])}
        self._tokens, size = pa.array(list(ids), pa.large_string()), len(ids)
        edges: dict[int, int] = {}
        ends = []
        for form, terms in forms.items():
            node = ids[form[0]]
            for token in form[1:]:
                node = edges.setdefault(node * size + ids[token], size + len(edges))
            ends += [(node, term) for term in terms]
        nodes, self._node_terms = np.array(sorted(ends)).T
        self._node_starts = starts_of(nodes, size + len(edges))
        self._edges = pd.Index(np.fromiter(edges, dtype=np.int64))
        self._continues = np.bincount(self._edges.to_numpy() // size, minlength=size + len(edges)) > 0

    def count(self, texts: Sequence[str], window: int) -> Tally:
        """A context is `window` consecutive words of one text, or with 0 a whole text."""
        tokens, context, words = self._read(texts, window)
        start, length, term = self._match(tokens, context)
        size, contexts = len(self.terms), int(context.max(initial=-1)) + 1
        cell = context[start] * size + term
        cells, times = np.unique(cell, return_counts=True)
        joint = self._shared(cells, contexts)
        np.subtract.at(joint, self._only_nested(start, length, term, cell, cells, times), 1)
        present = np.bincount(cells % size, minlength=size)
        return Tally(words, contexts, np.bincount(term, minlength=size), present, joint)

    def _read(self, texts: Sequence[str], window: int) -> tuple[Ints, Ints, int]:
        """Token ids, each one's context, and the number of words. Each distinct word is tokenised once."""
        pieces, text = _filled(pc.utf8_split_whitespace(pa.array(texts, type=pa.large_string())))
        pieces = pieces.dictionary_encode()
        place = np.arange(len(text)) - starts_of(text, len(texts))[text]
        context = np.cumsum((place % window if window else place) == 0) - 1
        tokens, owner = _filled(tokenise(pieces.dictionary))
        ids = np.asarray(pc.index_in(tokens, self._tokens).fill_null(0), dtype=np.int64)
        piece, at = expand(starts_of(owner, len(pieces.dictionary)), np.asarray(pieces.indices))
        return np.append(ids[at], 0), np.append(context[piece], context.max(initial=-1)), len(text)

    def _match(self, tokens: Ints, context: Ints) -> tuple[Ints, Ints, Ints]:
        """The start, length and term of every match, overlapping ones included."""
        start, node = np.arange(len(tokens)), tokens
        found: list[tuple[Ints, ...]] = []
        while len(start):
            length = len(found) + 1
            owner, at = expand(self._node_starts, node)
            found.append((start[owner], np.full(len(at), length), self._node_terms[at]))
            start, node = start[self._continues[node]], node[self._continues[node]]
            edge = self._edges.get_indexer(pd.Index(node * len(self._tokens) + tokens[start + length]))
            alive = (edge >= 0) & (context[start + length] == context[start])
            start, node = start[alive], edge[alive] + len(self._tokens)
        starts, lengths, terms = map(np.concatenate, zip(*found, strict=True))
        return starts, lengths, terms

    def _shared(self, cells: Ints, contexts: int) -> Ints:
        """For each pair, the contexts that hold both terms. Blocks of contexts keep the lookup table in cache."""
        context, term = np.divmod(cells, len(self.terms))
        bounds = np.searchsorted(context, np.arange(0, contexts + _BLOCK, _BLOCK))
        table, hits = np.zeros(_BLOCK * self._columns, dtype=bool), [np.zeros(0, dtype=int)]
        for low, high in zip(bounds, bounds[1:], strict=False):  # noqa: RUF007
            row = context[low:high] % _BLOCK * self._columns
            marks = row + self._column[term[low:high]]
            table[marks] = True
            owner, pair = expand(self._pair_starts, term[low:high])
            hits.append(pair[table[row[owner] + self._pair_column[pair]]])
            table[marks] = False
        return np.bincount(np.concatenate(hits), minlength=len(self.pairs))

    def _only_nested(self, start: Ints, length: Ints, term: Ints, cell: Ints, cells: Ints, times: Ints) -> Ints:
        """Pairs, once for each context in which one term occurs only inside the other: 'tree' in 'oak tree'."""
        order = np.argsort(start, kind="stable")
        by_start = starts_of(start, int(start.max(initial=0)) + int(length.max(initial=0)) + 1)
        # A single token can be inside another only where it is two terms at once: 'shoes'.
        outer = np.flatnonzero((length > 1) | (np.diff(by_start)[start] > 1))
        spans = np.column_stack([by_start[start[outer]], by_start[start[outer] + length[outer]]]).ravel()
        owner, at = expand(spans, 2 * np.arange(len(outer)))
        outer, inner = outer[owner], order[at]
        inside = (start[inner] + length[inner] <= start[outer] + length[outer]) & (term[inner] != term[outer])
        size = len(self.terms)
        covered = inner[inside] * size + term[outer[inside]]
        inner, outer_term = np.divmod(pd.unique(covered), size)
        keys, hidden = np.unique(locate(cells, cell[inner]) * size + outer_term, return_counts=True)
        inner_cell, outer_term = np.divmod(keys[hidden == times[keys // size]], size)
        context, inner_term = np.divmod(cells[inner_cell], size)
        pair = locate(self.pairs, np.append(inner_term * size + outer_term, outer_term * size + inner_term))
        return pd.unique((np.tile(context, 2) * len(self.pairs) + pair)[pair >= 0]) % len(self.pairs)
