"""Wordnets that `wn` reads: WN-LMF files, and lexicons installed in its database."""

import re
import sqlite3
import tempfile
import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple
from xml.parsers.expat import ExpatError

import langcodes
import wn
from wn import lmf
from wn.compat.sensekey import SENSE_ID_LEXICONS, unescape
from wn.project import iterpackages

from kindof.core.errors import KindofError
from kindof.lexicon.compiler import Edition, Lemma, Synset
from kindof.lexicon.editions import builtin_taxonomy, open_wordnet
from kindof.lexicon.language import ENGLISH
from kindof.lexicon.linking import borrow_links, without_gaps
from kindof.lexicon.spelling import fold
from kindof.lexicon.taxonomy import Taxonomy

_INVERSES = {"hyponym": "hypernyms", "instance_hyponym": "instance_of", "holo_part": "parts"}
_RELATIONS = {"hypernym": "hypernyms", "instance_hypernym": "instance_of", "mero_part": "parts"}


class _Member(NamedTuple):
    sense_id: str
    entry_id: str
    lemma: Lemma


@contextmanager
def _reading_database() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore", category=wn.WnWarning):  # That omw-en is missing is no matter.
            yield
    except (wn.Error, sqlite3.Error) as error:
        raise KindofError(f"wn cannot open its database: {' '.join(str(error).split())}") from error


def _lexicons(specifier: str) -> list[wn.Lexicon]:
    with _reading_database():
        return wn.lexicons(lexicon=specifier)


def installed(specifier: str) -> wn.Lexicon:
    if not re.fullmatch(r"[\w-]+(:[\w.+*-]+)?", specifier):
        raise KindofError(f"wordnet {specifier}: no such file or folder")
    found = _lexicons(specifier)
    if not found:
        raise KindofError(
            f"wordnet {specifier} is neither a file nor installed; run: python -m wn download {specifier}"
        )
    if len(found) > 1:
        raise KindofError(f"wordnet {specifier} could be {' or '.join(each.specifier() for each in found)}; name one")
    return found[0]


def read_installed(specifier: str) -> Edition:
    with tempfile.TemporaryDirectory() as folder:
        with _reading_database():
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
    name, language = f"{lexicon['id']}:{lexicon['version']}", _language(lexicon["language"])
    lemmas, irregular = _nouns(lexicon, name)
    nouns = [each for each in lexicon.get("synsets", []) if each["id"] in lemmas or each.get("partOfSpeech") == "n"]
    offsets = _offsets([synset["id"] for synset in nouns])
    synsets = {each["id"]: _synset(each, offsets[each["id"]], lemmas.get(each["id"], [])) for each in nouns}
    for source in nouns:
        for relation in source.get("relations", []):
            kind, target = relation["relType"], relation["target"]
            if target in synsets and kind in _RELATIONS:
                getattr(synsets[source["id"]], _RELATIONS[kind]).append(offsets[target])
            elif target in synsets and kind in _INVERSES:
                getattr(synsets[target], _INVERSES[kind]).append(offsets[source["id"]])
    has_links = any(synset.hypernyms or synset.instance_of for synset in synsets.values())
    named = without_gaps(list(synsets.values()))
    if lexicon.get("requires") or not has_links:
        borrow_links(named, _lender(lexicon.get("requires", [])))
    if named and not any(synset.hypernyms or synset.instance_of for synset in named):
        raise KindofError(f"{name} has no hypernyms: neither its own, nor any that its interlingual ids lead to")
    edition = Edition(name, named, irregular, lexicon["license"], language)
    if language == ENGLISH:
        _complete_english(edition)
    return edition


def _language(tag: str) -> str:
    """The language alone, by its shortest code: fr for fra and fr-CA, and zh for cmn-Hans."""
    try:
        return langcodes.Language.get(tag).prefer_macrolanguage().language or "und"
    except langcodes.LanguageTagError:
        return ENGLISH if tag.lower() == "english" else "und"


def _nouns(lexicon: Any, name: str) -> tuple[dict[str, list[_Member]], dict[str, list[str]]]:
    """Each noun synset's members, by its id; and the lemmas of each inflected form that the lexicon lists."""
    members, irregular = defaultdict(list), defaultdict(list)
    for entry in lexicon.get("entries", []):
        text = entry["lemma"]["writtenForm"]
        if entry["lemma"]["partOfSpeech"] != "n" or not fold(text):
            continue
        for form in entry.get("forms", []):
            irregular[form["writtenForm"]].append(text)
        for place, sense in enumerate(entry.get("senses", [])):
            tagged = sum(int(count["value"]) for count in sense.get("counts", []))
            lemma = Lemma(text, int(sense.get("n") or place + 1) - 1, _sense_key(sense, name), tagged)
            members[sense["synset"]].append(_Member(sense["id"], entry["id"], lemma))
    return members, irregular


def _lender(required: list[Any]) -> Taxonomy:
    """The wordnet whose links a lexicon takes: the first that it requires and is installed, or the built-in one."""
    if required and wn.config.database_path.exists():
        present = {each.specifier() for each in _lexicons("*")}
        for each in required:
            if (specifier := f"{each['id']}:{each['version']}") in present:
                return open_wordnet(specifier)
    return builtin_taxonomy()


def _complete_english(edition: Edition) -> None:
    """Take from WordNet 3.0 the irregular plurals and the counts that an edition lacks."""
    if not edition.irregular:
        for base, plurals in builtin_taxonomy().grammar.listed_forms.items():
            for plural in plurals:
                edition.irregular.setdefault(plural, []).append(base)
    every = [lemma for synset in edition.synsets for lemma in synset.lemmas]
    _borrow_counts(every)
    _merge_ranks(every)


def _synset(synset: Any, offset: str, members: list[_Member]) -> Synset:
    order = {member: at for at, member in enumerate(synset.get("members", []))}  # These are senses or entries.
    members = sorted(members, key=lambda each: order.get(each.sense_id, order.get(each.entry_id, len(order))))
    lexfile = synset.get("lexfile") or (synset.get("meta") or {}).get("subject") or "unknown"
    ili = re.fullmatch(r"i(\d{1,9})", synset.get("ili") or "")
    return Synset(
        offset,
        [member.lemma for member in members],
        lexfile.removeprefix("noun."),
        "; ".join(each["text"] for each in synset.get("definitions", [])),
        [each["text"] for each in synset.get("examples", [])],
        ili=int(ili[1]) if ili else 0,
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
