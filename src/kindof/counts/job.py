"""Counting a corpus into a counts file, or adding counts files up."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

from tqdm import tqdm

from kindof.core.errors import KindofError
from kindof.core.terminal import note
from kindof.core.version import __version__
from kindof.counts.file import Counts, merge
from kindof.counts.inputs import check_output, find_inputs
from kindof.counts.matcher import Matcher
from kindof.counts.progress import Progress
from kindof.counts.shards import BLOCK, CountOptions, Shard
from kindof.counts.targets import identity
from kindof.counts.tasks import plan
from kindof.counts.workers import open_workers
from kindof.lexicon.taxonomy import Taxonomy

_Item = TypeVar("_Item")


def count_corpus(
    paths: Sequence[Path],
    output: Path,
    taxonomies: Sequence[Taxonomy],
    options: CountOptions,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    meta: dict[str, Any] | None = None,
) -> Counts:
    """Count the nouns of `taxonomies` in the files and folders of `paths`, or add them up if they are counts files.

    The work is done by `jobs` processes, or by the Dask cluster at `scheduler`. `meta` is stored in `output` with the
    counts. Run again after an interruption, it goes on from where it was.
    """
    inputs = find_inputs(paths, output)
    check_output(output)
    if inputs.counts:
        return _add_up(inputs.counts, output)
    shards, matcher = [Shard.at(path) for path in inputs.shards], Matcher(taxonomies)
    progress = Progress(output, [__version__, BLOCK, options, identity(taxonomies)], shards, matcher.empty_tally())
    with (
        open_workers(matcher, options, shards, jobs, scheduler) as workers,
        tqdm(desc="Counting", unit=" words", unit_scale=True, initial=progress.state.tally.words, disable=None) as bar,
    ):
        try:
            tasks = plan(shards, options, progress.state.position, workers.sizes)
            for wait in _ahead(map(workers.submit, tasks), workers.ahead):
                progress.add(result := wait())
                bar.set_postfix_str(f"{result.end.shard} of {len(shards)} files done", refresh=False)
                bar.update(result.words)
        except BaseException:
            progress.save()
            raise
    tally, _, fingerprints = progress.state
    if not tally.words:
        raise KindofError(f"there are no words in {', '.join(map(str, paths))}")
    counts = Counts(
        matcher.terms, matcher.pairs, tally, options.window, {**(meta or {}), "texts": _texts(fingerprints)}
    )
    counts.save(output)
    progress.path.unlink(missing_ok=True)
    return counts


def _texts(fingerprints: list[tuple[str, str]]) -> dict[str, str]:
    """The name of the first file that has each fingerprint. Others with it may be copies, which the user is told."""
    texts: dict[str, str] = {}
    repeats = []
    for digest, name in fingerprints:
        if digest in texts:
            repeats.append(f"{name} begins as {texts[digest]} does")
        texts.setdefault(digest, name)
    if repeats:
        note(f"Possible copies, each of which was counted: {len(repeats):,}. For example, {repeats[0]}.")
    return texts


def _add_up(files: Sequence[Path], output: Path) -> Counts:
    parts = [Counts.load(file) for file in files]
    for file, part in zip(files, parts, strict=True):
        if "job" in part.meta:  # This marks the resume file of kindof 0.1.
            raise KindofError(f"{file} is from an unfinished run, so it holds only part of its corpus")
    total = merge(parts, list(map(str, files)))
    for file, part in zip(files, parts, strict=True):
        if "texts" not in part.meta:
            note(f"{file} does not record what text it holds, so only an exact copy of it can be noticed.")
    if len(total.pairs) < max(len(part.pairs) for part in parts):
        note("These counts were made for different wordnets. The sum holds only the nouns and pairs common to all.")
    total.save(output)
    return total


def _ahead(started: Iterable[_Item], depth: int) -> Iterator[_Item]:
    """The same items in order, each drawn `depth` items before it is needed."""
    waiting: deque[_Item] = deque()
    for item in started:
        waiting.append(item)
        if len(waiting) > depth:
            yield waiting.popleft()
    yield from waiting
