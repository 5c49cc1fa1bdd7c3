"""Wordnets that `wn` reads: WN-LMF files, and lexicons installed in its database."""

import re
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any
from xml.parsers.expat import ExpatError

import wn
from wn import lmf
from wn.compat.sensekey import SENSE_ID_LEXICONS, unescape
from wn.project import iterpackages

from kindof.core.errors import KindofError
from kindof.lexicon.compiler import Edition, Lemma, Synset
from kindof.lexicon.editions import builtin_taxonomy
from kindof.lexicon.spelling import fold

_INVERSES = {"hyponym": "hypernyms", "instance_hyponym": "instance_of", "holo_part": "parts"}
_RELATIONS = {"hypernym": "hypernyms", "instance_hypernym": "instance_of", "mero_part": "parts"}


def installed(specifier: str) -> wn.Lexicon:
    if not re.fullmatch(r"[\w-]+(:[\w.+*-]+)?", specifier):
        raise KindofError(f"wordnet {specifier}: no such file or folder")
    try:
        found = wn.lexicons(lexicon=specifier)
    except wn.Error as error:
        raise KindofError(f"wn cannot open its database: {' '.join(str(error).split())}") from error
    if not found:
        raise KindofError(
            f"wordnet {specifier} is neither a file nor installed; run: python -m wn download {specifier}"
        )
    if len(found) > 1:
        raise KindofError(f"wordnet {specifier} could be {' or '.join(each.specifier() for each in found)}; name one")
    return found[0]


def read_installed(specifier: str) -> Edition:
    with tempfile.TemporaryDirectory() as folder:
        wn.export([installed(specifier)], Path(folder, "lexicon.xml"), version="1.4")
        return read_lmf(Path(folder, "lexicon.xml"))


def read_lmf(path: Path) -> Edition:
    """A WN-LMF file, plain or packed as wordnets are distributed."""
    try:
        resources = [lmf.load(each.resource_file(), progress_handler=None) for each in iterpackages(path)]
    except (wn.Error, ExpatError, AssertionError, ValueError, EOFError) as error:
        raise KindofError(f"{path} is neither a Princeton database folder nor readable WN-LMF: {error}") from error
    lexicons: list[Any] = [lexicon for resource in resources for lexicon in resource["lexicons"]]
    if len(lexicons) != 1 or lexicons[0].get("extends"):
        raise KindofError(f"{path} must hold exactly one lexicon, and not an extension of another")
    return _edition(lexicons[0])


def _edition(lexicon: Any) -> Edition:
    name = f"{lexicon['id']}:{lexicon['version']}"
    lemmas: dict[str, list[tuple[str, str, Lemma]]] = defaultdict(list)
    irregular = defaultdict(list)
    for entry in lexicon.get("entries", []):
        if entry["lemma"]["partOfSpeech"] != "n":
            continue
        text = entry["lemma"]["writtenForm"]
        for form in entry.get("forms", []):
            irregular[form["writtenForm"]].append(text)
        for place, sense in enumerate(entry.get("senses", [])):
            tagged = sum(int(count["value"]) for count in sense.get("counts", []))
            lemma = Lemma(text, int(sense.get("n") or place + 1) - 1, _sense_key(sense, name), tagged)
            lemmas[sense["synset"]].append((sense["id"], entry["id"], lemma))
    nouns = [synset for synset in lexicon.get("synsets", []) if synset["id"] in lemmas]
    offsets = _offsets([synset["id"] for synset in nouns])
    synsets = {each["id"]: _synset(each, offsets[each["id"]], lemmas[each["id"]]) for each in nouns}
    for source in nouns:
        for relation in source.get("relations", []):
            kind, target = relation["relType"], relation["target"]
            if target in synsets and kind in _RELATIONS:
                getattr(synsets[source["id"]], _RELATIONS[kind]).append(offsets[target])
            elif target in synsets and kind in _INVERSES:
                getattr(synsets[target], _INVERSES[kind]).append(offsets[source["id"]])
    if not irregular and lexicon["language"].startswith("en"):
        for base, plurals in builtin_taxonomy().irregular_plurals.items():
            for plural in plurals:
                irregular[plural].append(base)
    every = [lemma for each in synsets.values() for lemma in each.lemmas]
    _borrow_counts(every)
    _merge_ranks(every)
    return Edition(name, list(synsets.values()), irregular, lexicon["license"])


def _synset(synset: Any, offset: str, lemmas: list[tuple[str, str, Lemma]]) -> Synset:
    order = {member: at for at, member in enumerate(synset.get("members", []))}  # These are senses or entries.
    lemmas = sorted(lemmas, key=lambda each: order.get(each[0], order.get(each[1], len(order))))
    lexfile = synset.get("lexfile") or (synset.get("meta") or {}).get("subject") or "unknown"
    return Synset(
        offset,
        [lemma for _, _, lemma in lemmas],
        lexfile.removeprefix("noun."),
        "; ".join(each["text"] for each in synset.get("definitions", [])),
        [each["text"] for each in synset.get("examples", [])],
    )


def _offsets(ids: list[str]) -> dict[str, str]:
    """The eight digits in ids like oewn-02086723-n, if every id has its own; else the ids as they are."""
    digits = {each: found[1] for each in ids if (found := re.search(r"(\d{8})-n$", each))}
    return digits if len(set(digits.values())) == len(ids) else {each: each for each in ids}


def _sense_key(sense: Any, lexicon: str) -> str:
    """OMW's lexicons keep the key as metadata, and Open English WordNet's inside the id."""
    if "%" in (key := (sense.get("meta") or {}).get("identifier", "")):
        return key
    return unescape(sense["id"], flavor=SENSE_ID_LEXICONS.get(lexicon, "oewn-v2")) if "__" in sense["id"] else ""


def _borrow_counts(lemmas: list[Lemma]) -> None:
    """Give an edition that has no SemCor counts those of WordNet 3.0. Plurals and the sample need them."""
    if any(lemma.tagged for lemma in lemmas):
        return
    source = builtin_taxonomy()
    known = {
        (source.lemmas[at].lower(), source.key_tails[at]): tagged for at, tagged in enumerate(source.tagged) if tagged
    }
    for lemma in lemmas:
        lemma.tagged = known.get((lemma.text.lower().replace("_", " "), lemma.key.partition("%")[2]), 0)


def _merge_ranks(lemmas: list[Lemma]) -> None:
    """WN-LMF may rank "Turkey" and "turkey" apart, each from 0. Number them as one word, the commoner senses first."""
    by_word = defaultdict(list)
    for lemma in lemmas:
        by_word[fold(lemma.text)].append(lemma)
    for senses in by_word.values():
        if len({lemma.rank for lemma in senses}) < len(senses):
            ordered = sorted(senses, key=lambda lemma: (-lemma.tagged, not lemma.text.islower(), lemma.rank))
            for rank, lemma in enumerate(ordered):
                lemma.rank = rank
