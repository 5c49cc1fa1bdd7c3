"""Counting a corpus on every core or on a Dask cluster, with a checkpoint to resume from."""

import os
import pickle
import signal
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from dataclasses import asdict
from itertools import islice
from multiprocessing import connection, get_context, parent_process
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from kindof.core.errors import KindofError
from kindof.core.terminal import note
from kindof.counts.file import Counts, Tally
from kindof.counts.matcher import Matcher
from kindof.counts.shards import Reading, batches, list_shards, read_shard
from kindof.lexicon.taxonomy import Taxonomy

CHECKPOINT_SECONDS = 10.0
# Takes a batch, and gives a function that waits for its tally.
Submit = Callable[[list[str]], Callable[[], Tally]]
_held: dict[str, Matcher] = {}


def count_corpus(
    paths: Sequence[Path],
    output: Path,
    taxonomies: Sequence[Taxonomy],
    reading: Reading,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    meta: dict[str, Any] | None = None,
) -> Counts:
    """Count the files and folders in `paths` into `output`. Run again after an interruption, it goes on."""
    shards = list_shards(paths)
    if output.resolve() in {shard.resolve() for shard in shards}:
        raise KindofError(f"{output} is part of the corpus; write the counts to a .kindof file")
    if not output.resolve().parent.is_dir():
        raise KindofError(f"cannot write {output}: its folder does not exist")
    matcher = Matcher(taxonomies)
    job = [asdict(reading), [taxonomy.store.digest for taxonomy in taxonomies]]
    progress = _Progress(output.with_name(f"{output.name}.resume"), matcher, reading.window, job, shards)

    def texts() -> Iterator[str]:
        for at in range(progress.shard, len(shards)):
            skip = progress.piece if at == progress.shard else 0
            for piece, text in enumerate(islice(read_shard(shards[at], reading), skip, None), skip + 1):
                reached[:] = at, piece
                yield text

    reached = [progress.shard, progress.piece]
    bar = tqdm(desc="Counting", unit=" words", unit_scale=True, initial=progress.tally.words, disable=None)
    with bar, _workers(matcher, reading.window, jobs, scheduler) as (submit, depth):
        try:
            for (shard, piece), result in _ahead(((reached[:], submit(each)) for each in batches(texts())), depth):
                progress.add(result(), shard, piece)
                bar.set_postfix_str(f"file {shard + 1} of {len(shards)}", refresh=False)
                bar.update(progress.tally.words - bar.n)
        except BaseException:
            progress.save()
            raise
    if not progress.tally.words:
        raise KindofError(f"there are no words in {', '.join(map(str, paths))}")
    counts = Counts(matcher.terms, matcher.pairs, progress.tally, reading.window, meta or {})
    counts.save(output)
    progress.path.unlink(missing_ok=True)
    return counts


class _Progress:
    """The tally so far, and how far into which shard it goes. It holds while the shards up to there are unchanged."""

    def __init__(self, path: Path, matcher: Matcher, window: int, job: list[Any], shards: list[Path]) -> None:
        self.path, self._matcher, self._window, self._job = path, matcher, window, job
        self._files = [[str(shard.resolve()), shard.stat().st_size, shard.stat().st_mtime_ns] for shard in shards]
        self._state, self._saved = (matcher.count([], window), 0, 0), time.monotonic()
        if path.exists():
            saved = Counts.load(path)
            read = saved.meta["files"]
            if saved.meta["job"] == job and read == self._files[: len(read)]:
                self._state = saved.tally, len(read) - 1, saved.meta["piece"]
                note(f"Resuming after {saved.tally.words:,} words.")
            else:
                note("The files or options have changed since the interrupted run, so this one starts again.")

    tally = property(lambda self: self._state[0])
    shard = property(lambda self: self._state[1])
    piece = property(lambda self: self._state[2])

    def add(self, tally: Tally, shard: int, piece: int) -> None:
        self._state = self.tally + tally, shard, piece  # One assignment, so that an interrupt cannot split it.
        if time.monotonic() - self._saved > CHECKPOINT_SECONDS:
            self.save()

    def save(self) -> None:
        if self.tally.words:
            meta = {"job": self._job, "files": self._files[: self.shard + 1], "piece": self.piece}
            Counts(self._matcher.terms, self._matcher.pairs, self.tally, self._window, meta).save(self.path)
        self._saved = time.monotonic()


def _ahead(started: Iterable[Any], depth: int) -> Iterator[Any]:
    """The same items in order, each drawn `depth` items before it is needed."""
    waiting: deque[Any] = deque()
    for item in started:
        waiting.append(item)
        if len(waiting) > depth:
            yield waiting.popleft()
    yield from waiting


@contextmanager
def _workers(matcher: Matcher, window: int, jobs: int | None, scheduler: str | None) -> Iterator[tuple[Submit, int]]:
    jobs = jobs or (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()) or 1
    if scheduler:
        with _cluster(matcher, window, scheduler) as workers:
            yield workers
    elif jobs == 1:
        yield (lambda batch: lambda: matcher.count(batch, window)), 0
    else:
        try:
            with ProcessPoolExecutor(jobs, get_context("spawn"), _hold, (matcher,)) as pool:
                yield (lambda batch: pool.submit(_count_held, batch, window).result), 2 * jobs
        except BrokenProcessPool as error:
            raise KindofError("a worker process died; run the command again to resume") from error


def _hold(matcher: Matcher) -> None:
    """Set up a worker, which leaves an interrupt to its parent and ends with it."""

    def end_with_parent() -> None:
        connection.wait([parent.sentinel] if (parent := parent_process()) else [])
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()
    _held["matcher"] = matcher


def _count_held(batch: list[str], window: int) -> Tally:
    return _held["matcher"].count(batch, window)


@contextmanager
def _cluster(matcher: Matcher, window: int, address: str) -> Iterator[tuple[Submit, int]]:
    """Batches travel with their tasks, so workers need no files, and Dask reruns those of a worker that dies."""
    try:
        from distributed import Client
    except ImportError:
        raise KindofError("--scheduler needs Dask; install kindof with its 'cluster' extra") from None
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise KindofError(f"cannot reach a Dask scheduler at {address}") from error
    with client, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        # A task rather than scattered data, so that it too can be computed again.
        shared = client.submit(pickle.loads, pickle.dumps(matcher), pure=False)

        def submit(batch: list[str]) -> Callable[[], Tally]:
            return client.submit(Matcher.count, shared, np.array(batch, dtype=object), window, pure=False).result

        yield submit, 2 * max(sum(client.nthreads().values()), 2)
