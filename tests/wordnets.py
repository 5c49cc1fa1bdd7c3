"""A tiny made-up wordnet, and writers that put any wordnet into the formats that kindof reads."""

import copy
from collections import defaultdict

from wn import lmf
from wn.compat.sensekey import escape

from kindof.lexicon.compiler import Edition, Lemma, Synset
from kindof.lexicon.editions import builtin_taxonomy
from kindof.lexicon.princeton import SUPERSENSES

# lemmas, supersense, parents (an instance link is marked with @), gloss
TINY = [
    ("entity", "Tops", "", "what there is"),
    ("animal beast", "Tops", "entity", "a living mover"),
    ("pet", "animal", "animal", "an animal that is kept"),
    ("tree", "plant", "entity", "a tall plant"),
    ("oak oak_tree", "plant", "tree", "a tree with acorns"),
    ("snake serpent", "animal", "animal", "an animal without legs"),
    ("rattlesnake rattler", "animal", "snake", "a snake that rattles"),
    ("mouse", "animal", "animal pet", "a small animal"),
    ("field_mouse", "animal", "mouse", "a mouse of the fields"),
    ("glorp", "animal", "snake", "a snake that no other wordnet has"),
    ("Nagini", "person", "@snake", "a snake in a story"),
    ("idea", "cognition", "", "a second root"),
    ("plan", "cognition", "idea", "an idea of what to do"),
]


def tiny_edition(rows=TINY):
    offsets = {lemmas.split()[0]: f"{at + 1:08}" for at, (lemmas, *_) in enumerate(rows)}
    synsets = [
        Synset(
            offsets[lemmas.split()[0]],
            [
                Lemma(each, 0, f"{each.lower()}%1:{SUPERSENSES.index(supersense) + 3:02}:00::")
                for each in lemmas.split()
            ],
            supersense,
            gloss,
            hypernyms=[offsets[each] for each in parents.split() if each[0] != "@"],
            instance_of=[offsets[each[1:]] for each in parents.split() if each[0] == "@"],
        )
        for lemmas, supersense, parents, gloss in rows
    ]
    return Edition("tiny:1", synsets, {"mice": ["mouse"]})


def without_instances(edition):
    edition = copy.deepcopy(edition)
    for synset in edition.synsets:
        synset.hypernyms, synset.instance_of = synset.hypernyms + synset.instance_of, []
    return edition


def as_edition(taxonomy):
    """A compiled taxonomy's links and lemmas, as a reader would have found them."""
    rank = taxonomy.arrays.member_rank.tolist()
    synsets = [
        Synset(
            taxonomy.offsets[at],
            [
                Lemma(taxonomy.lemmas[each].replace(" ", "_"), rank[each], taxonomy.key(each))
                for each in taxonomy.members(at)
            ],
            taxonomy.supersenses[taxonomy.supersense[at]],
            "a gloss",
            **{
                "instance_of" if taxonomy.proper[at] else "hypernyms": [
                    taxonomy.offsets[each] for each in taxonomy.parents[at]
                ]
            },
        )
        for at in range(len(taxonomy))
    ]
    return Edition(taxonomy.edition, synsets, {})


def _senses(edition):
    senses = defaultdict(list)
    for synset in edition.synsets:
        for lemma in synset.lemmas:
            senses[lemma.text].append((lemma.rank, synset.offset, lemma))
    return {text: sorted(each, key=lambda sense: sense[:2]) for text, each in senses.items()}


def write_princeton(edition, folder, line_end="\n"):
    """In this format a synset's id is the position of its line in the file."""

    def line(synset, at):
        pointers = [("@", each) for each in synset.hypernyms] + [("@i", each) for each in synset.instance_of]
        return (
            f"{at.get(synset.offset, 0):08} {SUPERSENSES.index(synset.supersense) + 3:02} n {len(synset.lemmas):02x} "
            + "".join(f"{lemma.text} 0 " for lemma in synset.lemmas)
            + f"{len(pointers):03} "
            + "".join(f"{kind} {at.get(target, 0):08} n 0000 " for kind, target in pointers)
            + f"| {synset.gloss}{line_end}"
        )

    header, at = f"  1 WordNet 0.1 Copyright nobody{line_end}", {}
    position = len(header)
    for synset in edition.synsets:
        at[synset.offset] = position
        position += len(line(synset, {}))
    index = defaultdict(list)
    for text, senses in _senses(edition).items():
        index[text.lower()] += [(rank, f"{at[offset]:08}") for rank, offset, _ in senses]
    folder.mkdir()
    (folder / "data.noun").write_bytes((header + "".join(line(synset, at) for synset in edition.synsets)).encode())
    lines = (
        f"{word} n {len(each)} 0 {len(each)} 0 {' '.join(o for _, o in sorted(each))}{line_end}"
        for word, each in sorted(index.items())
    )
    (folder / "index.noun").write_text("".join(lines))
    (folder / "noun.exc").write_text(
        "".join(f"{plural} {' '.join(bases)}{line_end}" for plural, bases in edition.irregular.items())
    )
    return folder


def write_windows(edition, folder, case=str.lower):
    """As the Windows editions before 2.1 lay a database out."""
    folder.mkdir()
    inner = write_princeton(edition, folder / case("dict"), line_end="\r\n")
    for name, windows_name in [("data.noun", "noun.dat"), ("index.noun", "noun.idx"), ("noun.exc", "noun.exc")]:
        (inner / name).rename(inner / case(windows_name))
    return folder


def write_lmf(edition, path, keys_in_ids=True):
    """With sense keys inside the ids, as Open English WordNet has them, or as metadata, as OMW does."""
    name, version = edition.name.split(":")
    plurals = defaultdict(list)
    for plural, bases in edition.irregular.items():
        for base in bases:
            plurals[base].append({"writtenForm": plural.replace("_", " ")})

    def sense_id(lemma, offset):
        return (
            f"{name}-{escape(lemma.key.replace(lemma.text.lower(), lemma.text, 1))}"
            if keys_in_ids
            else f"{name}-{lemma.text}-{offset}"
        )

    entries = [
        {
            "id": f"{name}-entry-{at}",
            "meta": None,
            "lemma": {"writtenForm": text.replace("_", " "), "partOfSpeech": "n"},
            "forms": plurals[text],
            "senses": [
                {
                    "id": sense_id(lemma, offset),
                    "synset": f"{name}-{offset}-n",
                    "meta": None if keys_in_ids else {"identifier": lemma.key},
                    "counts": [{"value": lemma.tagged, "meta": None}] if lemma.tagged else [],
                }
                for _, offset, lemma in senses
            ],
        }
        for at, (text, senses) in enumerate(_senses(edition).items())
    ]
    synsets = [
        {
            "id": f"{name}-{synset.offset}-n",
            "ili": "",
            "meta": None,
            "partOfSpeech": "n",
            "lexfile": f"noun.{synset.supersense}",
            "members": [sense_id(lemma, synset.offset) for lemma in synset.lemmas],
            "definitions": [{"text": synset.gloss, "meta": None}],
            "relations": [
                {"relType": kind, "target": f"{name}-{target}-n", "meta": None}
                for kind, targets in [
                    ("hypernym", synset.hypernyms),
                    ("instance_hypernym", synset.instance_of),
                    ("mero_part", synset.parts),
                ]
                for target in targets
            ],
        }
        for synset in edition.synsets
    ]
    lexicon = {
        "id": name,
        "version": version,
        "label": name,
        "language": "en",
        "email": "",
        "license": "none",
        "meta": None,
    }
    lmf.dump({"lmf_version": "1.1", "lexicons": [{**lexicon, "entries": entries, "synsets": synsets}]}, path)
    return path


def write_translation(path, language, words, *, name=None, requires="omw-en:1.4", hypernyms=None):
    """A lexicon as OMW has them. `words` gives the lemmas, separated by commas, of built-in synsets such as dog.n.01.

    Any other key is a synset with no interlingual id. `hypernyms` gives a key's own parent, and none has any else.
    """
    english, name = builtin_taxonomy(), name or f"made-{language}"
    known = {key: english.names.positions[key] for key in words if key in english.names.positions}
    ids = {
        key: f"{name}-{english.offsets[known[key]] if key in known else f'{at:08}'}-n" for at, key in enumerate(words)
    }
    senses = defaultdict(list)
    for key, lemmas in words.items():
        for lemma in filter(None, lemmas.split(", ")):
            senses[lemma].append(ids[key])
    entries = [
        {
            "id": f"{name}-w{at}",
            "meta": None,
            "lemma": {"writtenForm": lemma, "partOfSpeech": "n"},
            "senses": [{"id": f"{synset}-w{at}", "synset": synset, "meta": None} for synset in synsets],
        }
        for at, (lemma, synsets) in enumerate(senses.items())
    ]
    synsets = [
        {
            "id": ids[key],
            "ili": f"i{english.ili(known[key])}" if key in known else "",
            "partOfSpeech": "n",
            "meta": None,
            "relations": [
                {"relType": "hypernym", "target": ids[parent], "meta": None}
                for child, parent in (hypernyms or {}).items()
                if child == key
            ],
        }
        for key in words
    ]
    lexicon = {"id": name, "version": "1", "label": name, "language": language, "email": "", "license": "none"}
    lexicon |= {"meta": None, "entries": entries, "synsets": synsets}
    if requires:
        lexicon["requires"] = [dict(zip(("id", "version"), requires.split(":"), strict=True))]
    lmf.dump({"lmf_version": "1.1", "lexicons": [lexicon]}, path)
    return path
