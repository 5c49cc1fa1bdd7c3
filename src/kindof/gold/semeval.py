"""The pair of files of SemEval-2018 Task 9: a term on each line of one, and its hypernyms on that line of the other."""

from pathlib import Path

import pandas as pd

from kindof.core.errors import KindofError
from kindof.core.files import PathLike

TASK = "hypernyms"
"""The `task` of such a gold, which brings the measures of Task 9."""
TERMS, HYPERNYMS = ".data.txt", ".gold.txt"


def stem(path: PathLike) -> str | None:
    """What the names of a pair's files share, or None if this file is not named as one of a pair."""
    name = Path(path).name
    return next((name.removesuffix(suffix) for suffix in (TERMS, HYPERNYMS) if name.endswith(suffix)), None)


def pair_of(path: PathLike) -> tuple[Path, Path] | None:
    """The files of terms and of hypernyms, given either. They lie together, or in the folders data/ and gold/."""
    shared, folder = stem(path), Path(path).parent
    above = folder.resolve().parent
    for terms_folder, hypernyms_folder in (folder, folder), (above / "data", above / "gold"):
        pair = terms_folder / f"{shared}{TERMS}", hypernyms_folder / f"{shared}{HYPERNYMS}"
        if shared is not None and Path(path).is_file() and all(each.is_file() for each in pair):
            return pair
    return None


def read_semeval(path: PathLike, encoding: str = "utf-8") -> pd.DataFrame:
    """A row for each term and hypernym, indexed by line. `entity` is "Entity" for a name, and else "Concept"."""
    pair = pair_of(path)
    if pair is None:
        raise KindofError(f"{path}: SemEval's format is a pair of files, NAME{TERMS} and NAME{HYPERNYMS}")
    terms, hypernyms = (_cells(each, encoding) for each in pair)
    while terms and not any(terms[-1]):
        terms.pop()
    while len(hypernyms) > len(terms) and not any(hypernyms[-1]):
        hypernyms.pop()
    if len(terms) != len(hypernyms):
        raise KindofError(f"{pair[0]} has {len(terms):,} lines, but {pair[1]} has {len(hypernyms):,}")
    rows = [
        (line, term[0], answer, "".join(term[1:2]))
        for line, (term, answers) in enumerate(zip(terms, hypernyms, strict=True), 1)
        for answer in [each for each in answers if each] or [""]
    ]
    table = pd.DataFrame(rows, columns=["line", "word", "answer", "entity"])
    return table.set_index("line").assign(task=TASK)


def _cells(path: Path, encoding: str) -> list[list[str]]:
    try:
        with path.open(encoding=encoding) as file:
            return [[cell.strip() for cell in line.removeprefix("\ufeff").split("\t")] for line in file]
    except (UnicodeError, LookupError):
        raise KindofError(f"{path} is not {encoding} text; save it as UTF-8, or give --encoding") from None
