"""How gold standards, and the rankers' scores on them, pass from stage to stage."""

from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path

from _stage import DEVELOPMENT, WORK, names, read, write

from kindof.evaluation.scores import Scores
from kindof.gold.sources import ABOUT, GoldStandard

_TABLES = [each.name for each in fields(Scores) if each.name != "notes"]


def users_files(folder: str) -> list[Path]:
    """The files that were dropped into a folder, without its README and editors' hidden files."""
    files = sorted(Path(folder).iterdir())
    return [file for file in files if not file.name.startswith((".", "~$")) and file.suffix != ".md"]


def write_standard(standard: GoldStandard) -> None:
    write(standard.answers, WORK / "gold" / standard.name / "answers.parquet")
    write(standard.notes, WORK / "gold" / standard.name / "notes.json")
    if standard.development is not None:
        write(standard.development, WORK / "gold" / standard.name / "development.parquet")


def read_standard(name: str) -> GoldStandard:
    folder = WORK / "gold" / name
    development = read(file) if (file := folder / "development.parquet").exists() else None
    notes = tuple(read(folder / "notes.json"))
    return GoldStandard(name, read(folder / "answers.parquet"), name in ABOUT, notes, development)


def standards() -> Iterator[GoldStandard]:
    """The golds to be scored. No file in eval/gold may take a built-in one's name."""
    return (read_standard(name) for name in names("gold") if name != DEVELOPMENT)


def write_scores(scores: Scores, name: str) -> None:
    write(scores.notes, WORK / "scores" / name / "notes.json")
    for table in _TABLES:
        write(getattr(scores, table), WORK / "scores" / name / f"{table}.parquet")


def read_scores(name: str) -> Scores:
    folder = WORK / "scores" / name
    return Scores(notes=read(folder / "notes.json"), **{table: read(folder / f"{table}.parquet") for table in _TABLES})
