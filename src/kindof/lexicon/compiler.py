"""From synsets as a reader found them to a taxonomy file."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import networkx as nx
import numpy as np

from kindof.core import store
from kindof.core.errors import KindofError
from kindof.core.files import PathLike
from kindof.lexicon.graph import links, shortest_distances
from kindof.lexicon.language import ENGLISH, fold_of
from kindof.lexicon.spelling import squeeze

MAX_DEPTH = 100


@dataclass
class Lemma:
    text: str
    rank: int
    """Its place among the senses of its word."""
    key: str = ""
    tagged: int = 0


@dataclass
class Synset:
    offset: str
    lemmas: list[Lemma]
    supersense: str = "unknown"
    gloss: str = ""
    examples: list[str] = field(default_factory=list)
    hypernyms: list[str] = field(default_factory=list)
    instance_of: list[str] = field(default_factory=list)
    parts: list[str] = field(default_factory=list)
    ili: int = 0
    """The number in its interlingual id, if it has one."""


@dataclass
class Usage:
    """What is known of the words of a language other than English. Its keys are folded."""

    frequencies: dict[str, float] = field(default_factory=dict)
    """Uses in a billion words."""
    accented: dict[str, list[str]] = field(default_factory=dict)
    """The words that a spelling without accents stands for."""
    head: str | None = None
    """Whether a compound's "first" or "last" word names its kind; None if the wordnet does not show."""
    sources: dict[str, str | None] = field(default_factory=dict)
    """Where the "frequencies" and the "inflections" come from, if anywhere."""


@dataclass
class Edition:
    name: str
    synsets: list[Synset]
    irregular: dict[str, list[str]]
    """Inflected forms that no rule gives, and what they are forms of. Only English has rules."""
    terms: str = ""
    language: str = ENGLISH
    usage: Usage = field(default_factory=Usage)


def compile_taxonomy(edition: Edition, path: PathLike) -> None:
    synsets = sorted(edition.synsets, key=lambda synset: synset.offset)
    if not synsets:
        raise KindofError(f"{edition.name} has no noun synsets")
    ids = {synset.offset: at for at, synset in enumerate(synsets)}
    fold = fold_of(edition.language)
    lexical = _lexical_columns(synsets, fold)

    def resolve(offsets: list[str]) -> list[int]:
        return sorted({ids[offset] for offset in offsets if offset in ids})

    parents = [resolve(synset.hypernyms + synset.instance_of) for synset in synsets]
    _check_graph(parents, lexical["names"], edition.name)
    supersenses = sorted({synset.supersense for synset in synsets})
    irregular = {fold(plural): "\t".join(map(fold, bases)) for plural, bases in edition.irregular.items()}
    columns = {
        **lexical,
        **_graph_columns(parents),
        **store.ragged("parts", [resolve(synset.parts) for synset in synsets]),
        "offsets": list(ids),
        "glosses": [synset.gloss for synset in synsets],
        "examples": ["; ".join(synset.examples) for synset in synsets],
        "supersense": np.array([supersenses.index(synset.supersense) for synset in synsets], dtype=np.uint16),
        "proper": np.array(_proper(edition, synsets, parents), dtype=np.uint8),
        "plurals": sorted(irregular),
        "singulars": [irregular[plural] for plural in sorted(irregular)],
    }
    meta: dict[str, Any] = {"edition": edition.name, "supersenses": supersenses, "terms": edition.terms}
    if any(synset.ili for synset in synsets):
        meta["has_ilis"] = True
        columns["ilis"] = np.array([synset.ili for synset in synsets], dtype=np.int32)
    if edition.language != ENGLISH:
        meta |= {"language": edition.language, "head": edition.usage.head, "sources": edition.usage.sources}
        columns |= _usage_columns(edition.usage, lexical["words"])
    store.write(path, "taxonomy", meta, columns)


def _usage_columns(usage: Usage, words: list[str]) -> dict[str, Any]:
    unaccented = sorted(usage.accented)
    return {
        "frequencies": np.array([usage.frequencies.get(word, 0) for word in words], dtype=np.float32),
        "unaccented": unaccented,
        "accented": ["\t".join(usage.accented[each]) for each in unaccented],
    }


def _lexical_columns(synsets: list[Synset], fold: Callable[[str], str]) -> dict[str, Any]:
    members: list[tuple[int, str, Lemma]] = []
    first_member = [0]
    for at, synset in enumerate(synsets):
        distinct: dict[str, Lemma] = {}  # "Earth" and "earth" in one synset are one member.
        for lemma in synset.lemmas:
            kept = distinct.setdefault(fold(lemma.text), lemma)
            kept.tagged = max(kept.tagged, lemma.tagged)
        members += [(at, word, lemma) for word, lemma in distinct.items()]
        first_member.append(len(members))
    senses = defaultdict(list)
    for member in sorted(range(len(members)), key=lambda m: members[m][2].rank):
        senses[members[member][1]].append(member)
    words = sorted(senses)
    word_ids = {word: at for at, word in enumerate(words)}
    labels = [(members[first][1], first) for first in first_member[:-1]]
    return {
        "names": [f"{word.replace(' ', '_')}.n.{senses[word].index(first) + 1:02}" for word, first in labels],
        "first_member": np.array(first_member, dtype=np.int32),
        "lemmas": [lemma.text.replace("_", " ") for _, _, lemma in members],
        "key_tails": [lemma.key.partition("%")[2] for _, _, lemma in members],
        "tagged": np.array([lemma.tagged for _, _, lemma in members], dtype=np.int32),
        "member_word": np.array([word_ids[word] for _, word, _ in members], dtype=np.int32),
        "member_synset": np.array([at for at, _, _ in members], dtype=np.int32),
        "words": words,
        "by_squeezed": np.array(sorted(range(len(words)), key=lambda at: squeeze(words[at])), dtype=np.int32),
        **store.ragged("senses", [senses[word] for word in words]),
    }


def _check_graph(parents: list[list[int]], names: list[str], edition: str) -> None:
    graph = nx.DiGraph((child, parent) for child, row in enumerate(parents) for parent in row)
    if not nx.is_directed_acyclic_graph(graph):
        cycle = [names[child] for child, _ in nx.find_cycle(graph)]
        raise KindofError(f"{edition} has a cycle of hypernyms: {' -> '.join([*cycle, cycle[0]])}; remove one link")
    if nx.dag_longest_path_length(graph) > MAX_DEPTH:
        raise KindofError(f"{edition} is more than {MAX_DEPTH} levels deep")


def _graph_columns(parents: list[list[int]]) -> dict[str, Any]:
    columns = store.ragged("parents", parents)
    distances = shortest_distances(links(columns["parents.starts"], columns["parents"]))
    cells = distances.tocoo()
    nearest_first = np.lexsort((cells.col, cells.data, cells.row))
    return {
        **columns,
        "ancestors": cells.col[nearest_first].astype(np.int32),
        "distances": cells.data[nearest_first].astype(np.uint8),
        "ancestors.starts": distances.indptr.astype(np.int32),
        "distances.starts": distances.indptr.astype(np.int32),
    }


def _proper(edition: Edition, synsets: list[Synset], parents: list[list[int]]) -> list[bool]:
    """Instances; or, in an English edition that marks none, the leaves outside biology whose every lemma has a capital.

    Open English WordNet marks all its instances, so an edition of it that has none has no proper nouns.
    """
    marks_instances = edition.name.startswith("oewn:") or any(synset.instance_of for synset in synsets)
    if marks_instances or edition.language != ENGLISH:
        return [bool(synset.instance_of) for synset in synsets]
    inner = {parent for row in parents for parent in row}
    return [
        at not in inner
        and synset.supersense not in ("animal", "plant")
        and all(lemma.text != lemma.text.lower() for lemma in synset.lemmas)
        for at, synset in enumerate(synsets)
    ]
