"""Counting a wordnet's nouns in a batch of texts, and the contexts that each shares with its candidates.

A *term* is a noun lemma, which text may hold in several *forms*: 'oak tree', 'oak trees'. A *pair* is a term and the
label of one of its candidates. A *match* is one occurrence of a term, and matches may overlap: 'oak tree' also holds
'oak' and 'tree'. Every step works on whole arrays; none loops over the words.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from kindof.core.arrays import Ints, spans, starts_of
from kindof.core.errors import KindofError
from kindof.counts.file import Tally
from kindof.counts.phrases import NO_TOKEN, Matches
from kindof.counts.targets import open_targets
from kindof.counts.tokens import MAX_WORD_LENGTH, split_words, tokenise
from kindof.lexicon.taxonomy import Taxonomy

_SLICE = 700_000
"""Words are matched about this many at a time, so that the arrays stay in the processor's cache."""
_SPELLING_SAMPLE = "Año Straße ガス"
_BLOCK = 64
"""Contexts are compared this many at a time, as the bits of one integer."""


class Matcher:
    """Counts the nouns of some wordnets. It holds no open file, so it can be sent to another machine."""

    def __init__(self, taxonomies: Sequence[Taxonomy]) -> None:
        if len({taxonomy.fold(_SPELLING_SAMPLE) for taxonomy in taxonomies}) > 1:
            raise KindofError("these wordnets spell their words differently; count for each of them separately")
        self._targets = open_targets(taxonomies)
        self._fold = taxonomies[0].fold

    @property
    def terms(self) -> list[str]:
        """In sorted order. A term's id is its position here."""
        return self._targets.terms

    @property
    def pairs(self) -> Ints:
        """As `Counts.pairs` has them. A pair's id is its position here."""
        size = len(self.terms)
        return np.repeat(np.arange(size), np.diff(self._targets.label_starts)) * size + self._targets.labels

    @cached_property
    def _pair_numbers(self) -> sparse.csr_array:
        """At (word, label), the pair's id plus one, so that an empty cell is no pair."""
        targets, size = self._targets, len(self.terms)
        numbers = np.arange(1, len(targets.labels) + 1, dtype=np.int32)
        return sparse.csr_array((numbers, targets.labels, targets.label_starts), shape=(size, size))

    def empty_tally(self) -> Tally:
        terms, pairs = len(self.terms), len(self._targets.labels)
        return Tally(0, 0, *(np.zeros(size, dtype=np.int64) for size in (terms, terms, pairs)))

    def count(self, texts: Sequence[str], window: int) -> Tally:
        """A context is `window` consecutive words of one text, or with 0 a whole text."""
        words = split_words(texts, window)
        tally = replace(self.empty_tally(), words=len(words.sequence), contexts=len(words.context_starts) - 1)
        if not tally.words:
            return tally
        word_tokens = self._token_ids(words.distinct)
        for starts in _slices(words.context_starts):
            in_order = word_tokens.take(words.sequence[starts[0] : starts[-1]])
            sizes = np.diff(np.asarray(in_order.offsets)[starts - starts[0]])
            self._add_contexts(np.asarray(in_order.flatten()), sizes, tally)
        return tally

    def _token_ids(self, words: pa.Array) -> pa.ListArray:
        """The list of token ids in each word."""
        tokens, starts = tokenise(pc.utf8_slice_codeunits(words, 0, MAX_WORD_LENGTH), self._fold)
        ids = pc.index_in(tokens, self._targets.tokens).fill_null(NO_TOKEN)
        return pa.ListArray.from_arrays(starts.astype(np.int32), ids)

    def _add_contexts(self, tokens: Ints, sizes: Ints, tally: Tally) -> None:
        """Add to the arrays of `tally` what is in some contexts, given their token ids and how many each has."""
        context = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
        matches = self._targets.trie.find(tokens, context)
        match_context, ones = context[matches.start], np.ones(len(matches.term), dtype=np.int32)
        by_term = sparse.csc_array((ones, (match_context, matches.term)), shape=(len(sizes), len(self.terms)))
        tally.occurrences[:] += np.bincount(matches.term, minlength=len(self.terms))
        tally.present[:] += np.diff(by_term.indptr)
        self._add_shared_contexts(by_term, tally.joint)
        np.subtract.at(tally.joint, self._only_nested(matches, match_context, by_term), 1)

    def _add_shared_contexts(self, by_term: sparse.csc_array, joint: Ints) -> None:
        """Add to `joint` the contexts that hold both terms of each pair. `by_term` counts matches at (context, term).

        Within a block of contexts, a term's *mask* has a bit set for each context that holds it. So the contexts
        that two terms share are the bits that are set in both their masks.
        """
        masks = _context_masks(by_term)
        mask_of = np.zeros(len(self.terms), dtype=np.uint64)
        for low, high in pairwise(masks.indptr):
            terms, term_masks = masks.indices[low:high], masks.data[low:high]
            mask_of[terms] = term_masks
            pairs = self._pair_numbers[terms]
            in_both = np.repeat(term_masks, np.diff(pairs.indptr)) & mask_of.take(pairs.indices)
            shared = np.flatnonzero(in_both != 0)
            joint[pairs.data[shared] - 1] += np.bitwise_count(in_both[shared])
            mask_of[terms] = 0

    def _only_nested(self, matches: Matches, context: Ints, by_term: sparse.csc_array) -> Ints:
        """Pairs' ids, once for each context in which one term occurs only inside the other: 'tree' in 'oak tree'.

        Such a context holds both terms, but says nothing of how they go together. `context` is that of each match.
        """
        outer, inner = _nested_matches(matches)
        inner_term, outer_term = matches.term[inner], matches.term[outer]
        # Either term may be the pair's word.
        numbers = np.append(
            _cells(self._pair_numbers, inner_term, outer_term), _cells(self._pair_numbers, outer_term, inner_term)
        )
        inner, pair = np.tile(inner, 2)[numbers > 0], numbers[numbers > 0] - 1
        nested = pd.DataFrame({"match": inner, "pair": pair, "term": matches.term[inner], "context": context[inner]})
        nested = nested.drop_duplicates(["match", "pair"])  # A match may lie inside two of the other term.
        groups = nested.groupby(["context", "term", "pair"], sort=False, as_index=False).size()
        everywhere = groups["size"] == _cells(by_term, groups["context"].to_numpy(), groups["term"].to_numpy())
        return groups[everywhere].drop_duplicates(["context", "pair"])["pair"].to_numpy()


def _slices(context_starts: Ints) -> Iterator[Ints]:
    """`context_starts` in runs of about `_SLICE` words. Each run ends with the start of the next."""
    contexts = len(context_starts) - 1
    firsts = np.searchsorted(context_starts, np.arange(0, context_starts[-1], _SLICE))
    for first, last in pairwise(np.unique([*firsts, contexts])):
        yield context_starts[first : last + 1]


def _cells(matrix: sparse.sparray, rows: Ints, columns: Ints) -> Ints:
    """The value at each (row, column). scipy gives no plain array for none at all."""
    return matrix[rows, columns] if len(rows) else np.zeros(0, dtype=int)


def _context_masks(by_term: sparse.csc_array) -> sparse.csr_array:
    """At (block, term), the mask of the block's contexts that hold the term."""
    context, term = by_term.tocoo().coords
    block, place = np.divmod(context, _BLOCK)
    shape = block.max(initial=0) + 1, by_term.shape[1]
    bits = np.uint64(1) << place.astype(np.uint64)
    return sparse.csr_array((bits, (block, term)), shape=shape)  # This adds up the bits that fall in one cell.


def _nested_matches(matches: Matches) -> tuple[Ints, Ints]:
    """Rows of `matches`, outer and inner, wherever one lies within another that is of a different term."""
    start, stop, term = matches
    in_order = np.argsort(start, kind="stable")
    # For each position in the text, the first in `in_order` that starts there or later.
    first_from = starts_of(start, stop.max(initial=0))
    # A match can hold another only if more than one starts within it. A single token may be two terms: 'shoes'.
    low, high = first_from[start], first_from[stop]
    crowded = np.flatnonzero(high - low > 1)
    owner, at = spans(low[crowded], high[crowded])
    outer, inner = crowded[owner], in_order[at]
    is_nested = (stop[inner] <= stop[outer]) & (term[inner] != term[outer])
    return outer[is_nested], inner[is_nested]
