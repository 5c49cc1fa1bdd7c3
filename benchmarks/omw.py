"""Write the tables of the Open Multilingual Wordnet as WN-LMF, and install them for `wn`.

    WN_DATA_DIR=omw/wn python benchmarks/omw.py nltk_data/corpora/omw-1.4 ili-map-pwn30.tab omw [LEXICON ...]

This is for a machine on which `python -m wn download omw:1.4` cannot run. As in that release, each lexicon's synsets
have an interlingual id and no relations, and it requires omw-en. The map is in the repository globalwordnet/cili.
"""

import argparse
from collections import defaultdict
from pathlib import Path
from typing import Any

import wn
from wn import lmf

VERSION = "1.4"
# Each lexicon's table, as its folder and language code. `wn` knows a lexicon as omw-fr, and so on.
TABLES = {
    "fr": "fra/fra", "es": "mcr/spa", "it": "ita/ita", "ja": "jpn/jpn", "arb": "arb/arb", "bg": "bul/bul",
    "ca": "mcr/cat", "cmn": "cow/cmn", "da": "dan/dan", "el": "ell/ell", "eu": "mcr/eus", "fi": "fin/fin",
    "gl": "mcr/glg", "he": "heb/heb", "hr": "hrv/hrv", "id": "msa/ind", "is": "isl/isl", "iwn": "iwn/ita",
    "lt": "slk/lit", "nb": "nor/nob", "nl": "nld/nld", "nn": "nor/nno", "pl": "pol/pol", "pt": "por/por",
    "ro": "ron/ron", "sk": "slk/slk", "sl": "slv/slv", "sq": "als/als", "sv": "swe/swe", "th": "tha/tha",
    "zsm": "msa/zsm",
}  # fmt: skip


def read_table(path: Path, code: str) -> tuple[str, str, dict[str, dict[str, list[str]]]]:
    """A table's name and licence; and by kind (lemma, def or exe), then by offset, its texts in this language."""
    header, *lines = path.read_text(encoding="utf-8-sig").split("\n")
    texts: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for line in lines:
        cells = [cell.strip() for cell in line.split("\t")]
        if len(cells) >= 3 and cells[-1] and not line.startswith("#"):
            texts[cells[1].removeprefix(f"{code}:")][cells[0]].append(cells[-1])
    name, _, _, licence = header.lstrip("# ").split("\t")
    return name, licence.strip(), texts


def lexicon(short: str, tables: Path, ilis: dict[str, str]) -> Any:
    folder, code = TABLES[short].split("/")
    name, licence, texts = read_table(tables / folder / f"wn-data-{code}.tab", code)
    prefix = f"omw-{short}"
    entries: dict[tuple[str, str], Any] = {}
    synsets = []
    for offset, lemmas in texts["lemma"].items():
        synset, part_of_speech, members = f"{prefix}-{offset}", offset[-1], []
        for text in dict.fromkeys(lemmas):
            lemma = {"writtenForm": text, "partOfSpeech": part_of_speech}
            new: Any = {"id": f"{prefix}-w{len(entries)}", "lemma": lemma, "senses": [], "meta": None}
            entry = entries.setdefault((text, part_of_speech), new)
            members.append(f"{entry['id']}-{offset}")
            entry["senses"].append({"id": members[-1], "synset": synset, "meta": None})
        synsets.append({
            "id": synset,
            "ili": ilis.get(offset, ""),
            "partOfSpeech": part_of_speech,
            "members": members,
            "definitions": [{"text": text, "meta": None} for text in texts["def"].get(offset, [])],
            "examples": [{"text": text, "meta": None} for text in texts["exe"].get(offset, [])],
            "meta": None,
        })  # fmt: skip
    return {
        "id": prefix,
        "version": VERSION,
        "label": name,
        "language": wn.config.get_project_info(f"{prefix}:{VERSION}")["language"],
        "email": "",
        "license": licence,
        "requires": [{"id": "omw-en", "version": VERSION}],
        "entries": list(entries.values()),
        "synsets": synsets,
        "meta": None,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tables", type=Path)
    parser.add_argument("map", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("lexicons", nargs="*", default=list(TABLES), help="such as fr; all by default")
    given = parser.parse_args()
    pairs = (line.split("\t") for line in given.map.read_text(encoding="utf-8").splitlines())
    ilis = {offset.replace("-s", "-a"): ili for ili, offset in pairs}  # The tables do not tell satellites apart.
    given.output.mkdir(parents=True, exist_ok=True)
    for short in given.lexicons:
        path = given.output / f"omw-{short}.xml"
        lmf.dump({"lmf_version": "1.1", "lexicons": [lexicon(short, given.tables, ilis)]}, path)
        wn.add(path, progress_handler=None)
        print(f"Installed omw-{short}:{VERSION}", flush=True)


if __name__ == "__main__":
    main()
