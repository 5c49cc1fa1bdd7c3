"""Which files `count` reads, and whether it may write where it was told to."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from kindof.core.errors import KindofError
from kindof.core.store import DamagedFileError, Store, is_store
from kindof.core.terminal import note

RESUME = ".resume"
"""Added to the output's name for the file that an unfinished run keeps."""
# Endings that promise another format.
_OTHER_FORMATS = ".bz2 .csv .gz .json .jsonl .ndjson .parquet .tsv .txt .xls .xlsx .xz .zip .zst".split()  # noqa: SIM905


class Inputs(NamedTuple):
    """One of these is empty."""

    shards: list[Path]
    """Files of text to count."""
    counts: list[Path]
    """Counts files to add up."""


def find_inputs(paths: Sequence[Path], output: Path) -> Inputs:
    """The files named and those in the folders named, each once, however many names or links lead to it."""
    seen: set[tuple[int, int]] = set()
    skipped: list[Path] = []
    files = [file for path in paths for file in _walk(path, seen, skipped)]
    skipped = [path for path in skipped if path.name != output.name + RESUME]
    if skipped:
        note(f"Skipped as hidden or unfinished: {_some(skipped)}.")
    inputs = Inputs([], [])
    for file in files:
        (inputs.counts if file.suffix == ".kindof" or is_store(file) else inputs.shards).append(file)
    if output.exists():
        _leave_out(output, inputs, named=any(path.samefile(output) for path in paths))
    if inputs.shards and inputs.counts:
        raise KindofError(
            f"give either text to count or counts files to add, not both: there is text in {_some(inputs.shards)}, "
            f"and there are counts in {_some(inputs.counts)}"
        )
    if not (inputs.shards or inputs.counts):
        raise KindofError(f"there are no files in {_some(paths)}")
    return inputs


def _walk(path: Path, seen: set[tuple[int, int]], skipped: list[Path]) -> Iterator[Path]:
    """The files at or under `path` that are not yet `seen`, following links. What is left out goes in `skipped`."""
    if not path.exists():
        raise KindofError(f"{path} is a link to nothing" if path.is_symlink() else f"{path}: no such file or folder")
    status = path.stat()
    if (status.st_dev, status.st_ino) in seen:
        return
    if status.st_ino:  # Some file systems give every file the number 0.
        seen.add((status.st_dev, status.st_ino))
    if not path.is_dir():
        yield path
        return
    for inner in sorted(path.iterdir()):
        if inner.name.startswith(".") or (inner.suffix == RESUME and is_resume_file(inner)):
            skipped.append(inner)
        else:
            yield from _walk(inner, seen, skipped)


def _leave_out(output: Path, inputs: Inputs, *, named: bool) -> None:
    """An earlier output that lies in the corpus's folder is about to be replaced, so it is no input."""
    if any(shard.samefile(output) for shard in inputs.shards):
        raise KindofError(f"{output} is part of the corpus; write the counts to a .kindof file")
    others = [file for file in inputs.counts if not file.samefile(output)]
    if named or others == inputs.counts:
        return
    if others and not inputs.shards:
        raise KindofError(f"{output} lies among the files to add, and may already hold them; name each file to add")
    inputs.counts[:] = others


def _some(paths: Sequence[Path], shown: int = 3) -> str:
    names = ", ".join(map(str, paths[:shown]))
    return f"{names} and {len(paths) - shown:,} more" if len(paths) > shown else names


def is_resume_file(path: Path) -> bool:
    """Whether a file with the ending `RESUME` is kindof's, even if it is damaged."""
    return path.name.endswith(f".kindof{RESUME}") or is_store(path)


def check_output(output: Path) -> None:
    """Refuse, before any work is done, an output that cannot be written or would replace something else."""
    if str(output) == "-":
        raise KindofError("counts cannot go to standard output; name a .kindof file")
    if not output.resolve().parent.is_dir():
        raise KindofError(f"cannot write {output}: its folder does not exist")
    if output.is_file() and output.stat().st_size:
        if not _holds_counts(output):
            raise KindofError(f"{output} exists and is not a counts file, so it is kept; name a new .kindof file")
        if not os.access(output, os.W_OK):
            raise KindofError(f"cannot write {output}: it is read-only")
    elif output.suffix.lower() in _OTHER_FORMATS:
        raise KindofError(f"counts cannot be written as {output.suffix}; name a .kindof file")


def _holds_counts(path: Path) -> bool:
    try:
        Store(path, "counts")
    except DamagedFileError:
        return True
    except KindofError:
        return False
    return True
