"""The paper's sample: Brown's nouns whose first sense is a leaf, drawn in proportion to WordNet's supersenses."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from math import ceil
from typing import Any

import numpy as np
import pandas as pd

from kindof.core.errors import KindofError
from kindof.counts.resources import Resources
from kindof.gold.genus import Mentions, definitions, genus
from kindof.gold.table import clean
from kindof.lexicon.spelling import fold
from kindof.lexicon.taxonomy import Taxonomy

PROPER_SUPERSENSES = ("person", "group", "location")


class SmallWordnetError(KindofError):
    pass


class NotEnglishError(SmallWordnetError):
    pass


class NoProperNounsError(KindofError):
    pass


@dataclass(frozen=True)
class Design:
    seed: int = 1
    common: int = 250
    proper: int = 51
    development: int = 213
    min_frequency: int = 3
    require_genus: bool = True


def formula(sizes: Mapping[str, int], n: int) -> dict[str, int]:
    """The paper's ⌈N |ss| / Σ |ss|⌉ for each supersense."""
    return {name: ceil(Fraction(n * size, sum(sizes.values()))) for name, size in sizes.items()}


def quotas(sizes: Mapping[str, int], total: int) -> tuple[dict[str, int], int]:
    """Numbers that add up to `total`, and the least N at which the formula reaches it. Rounding up overshoots N."""
    n = next(n for n in range(max(total - len(sizes), 0), total + 1) if sum(formula(sizes, n).values()) >= total)
    shares = formula(sizes, n)
    most_rounded = sorted(shares, key=lambda name: n * sizes[name] / sum(sizes.values()) - shares[name])
    for name in most_rounded[: sum(shares.values()) - total]:
        shares[name] -= 1
    return shares, n


def supersense_sizes(taxonomy: Taxonomy, *, proper: bool = False) -> dict[str, int]:
    arrays = taxonomy.arrays
    sizes = Counter(arrays.supersense_names[arrays.proper if proper else slice(None)].tolist())
    return {
        name: size for name, size in sizes.most_common() if (name in PROPER_SUPERSENSES if proper else name != "Tops")
    }


def brown_leaves(taxonomy: Taxonomy) -> tuple[pd.DataFrame, dict[str, Any]]:
    """A row for each of Brown's nouns whose first sense is a leaf, and the figures that describe them."""
    resources, arrays, mentions = Resources(taxonomy), taxonomy.arrays, Mentions(taxonomy)
    in_brown = np.flatnonzero(resources.brown)
    word = in_brown[arrays.children[arrays.word_first_sense[in_brown]] == 0]
    member, synset = arrays.word_members[arrays.word_starts[word]], arrays.word_first_sense[word]
    usage = np.bincount(arrays.member_word, arrays.member_tagged)[word]
    leaves = pd.DataFrame({
        "word": arrays.lemmas[member],
        "sense": arrays.names[synset],
        "supersense": arrays.supersense_names[synset],
        "proper": arrays.proper[synset],
        "member": member,
        "frequency": resources.frequency(pd.Series(word)),
        "usual": (np.diff(arrays.word_starts)[word] == 1) | (2 * arrays.member_tagged[member] > usage),
        "candidates": np.diff(arrays.ancestor_starts)[synset],
        "genus": [genus(taxonomy, each, mentions) is not None for each in member.tolist()],
    })  # fmt: skip
    facts = {
        "wordnet": taxonomy.edition,
        "synsets": len(taxonomy),
        "leaves": int((arrays.children == 0).sum()),
        "brown_nouns": len(in_brown),
        "brown_leaves": len(leaves),
        "brown_common": int((~leaves["proper"]).sum()),
        "brown_genus": int(leaves["genus"].sum()),
    }
    return leaves, facts


def _lacks_proper_nouns(taxonomy: Taxonomy) -> bool:
    """Whether this is an edition of Open English WordNet whose proper nouns are published apart."""
    return taxonomy.edition.startswith("oewn:") and not taxonomy.arrays.proper.any()


def draw(taxonomy: Taxonomy, design: Design, excluded: Iterable[str] = ()) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The test and development samples, and an account of how they were drawn.

    Left out are obscure nouns (under three letters, with a digit or full stop, or rarer than `min_frequency` in the
    built-in counts) and doubtful first senses (of several, one without the majority of the word's SemCor tags).
    """
    if not taxonomy.is_english:
        raise NotEnglishError(
            f"the paper's sample is of English nouns, and {taxonomy.edition} is not English. Give words or a gold "
            "standard of your own; a ranker is fitted on one as in --ranker combined@votes.csv"
        )
    if design.proper and _lacks_proper_nouns(taxonomy):
        raise NoProperNounsError(
            f"{taxonomy.edition} has no proper nouns, and the paper's sample needs {design.proper}. From 2025 on, Open "
            f"English WordNet keeps them in a separate edition: use {taxonomy.edition}+"
        )
    pool, facts = brown_leaves(taxonomy)
    pool = pool[
        pool["word"].str.fullmatch(r"[A-Za-z][A-Za-z' -]{2,}")
        & (pool["frequency"] >= design.min_frequency)
        & pool["usual"]
        & (pool["candidates"] > 1)
        & (pool["genus"] | (not design.require_genus))
        & ~pool["word"].map(fold).isin(set(map(fold, excluded)))
    ]
    # A hash rather than a shuffle, so that excluding one noun replaces that noun and no other.
    order = [hashlib.sha256(f"{design.seed}:{fold(word)}".encode()).hexdigest() for word in pool["word"]]
    pool = pool.iloc[np.argsort(order)].drop_duplicates("sense")
    facts |= {"pool": len(pool), "parts": {}}
    parts = []
    for part in ("common", "proper", "development"):
        total, sizes = getattr(design, part), supersense_sizes(taxonomy, proper=part == "proper")
        available = pool[(pool["proper"] == (part == "proper")) & pool["supersense"].isin(list(sizes))]
        if total > len(available):
            raise KindofError(f"sample.{part} is {total}, but its pool has only {len(available)} nouns")
        wanted, n = quotas(sizes, total) if total else ({}, 0)
        in_quota = available.groupby("supersense").cumcount() < available["supersense"].map(wanted).astype(int)
        drawn = pd.concat([available[in_quota], available[~in_quota]]).head(total)
        got = Counter(drawn["supersense"])
        facts["parts"][part] = {
            "n": n,
            "quota": wanted,
            "drawn": {name: got[name] for name in wanted},
            "short": {name: size - got[name] for name, size in wanted.items() if got[name] < size},
        }
        parts.append(drawn.assign(sample="development" if part == "development" else "test").sort_values("word"))
        pool = pool.drop(drawn.index)
    sample = pd.concat(parts, ignore_index=True).assign(wordnet=taxonomy.edition)
    return sample[["sample", "word", "sense", "wordnet", "supersense", "proper", "member"]], facts


@lru_cache(maxsize=2)
def default_sample(taxonomy: Taxonomy, proper: int = Design.proper) -> pd.DataFrame:
    """The samples of the paper's design, with this many proper nouns."""
    try:
        return draw(taxonomy, Design(proper=proper))[0]
    except (NoProperNounsError, NotEnglishError):
        raise
    except KindofError as error:
        raise SmallWordnetError(f"{taxonomy.edition} is too small for the paper's samples: {error}") from None


def sample_answers(taxonomy: Taxonomy, part: str, sample: pd.DataFrame | None = None) -> pd.DataFrame:
    """The `definitions` answers for the test or the development part of a sample."""
    if sample is None and part == "development" and _lacks_proper_nouns(taxonomy):
        sample = default_sample(taxonomy, proper=0)  # This part is all common nouns, so it can still be drawn.
    elif sample is None:
        sample = default_sample(taxonomy)
    return clean(definitions(taxonomy, sample["member"][sample["sample"] == part]))
