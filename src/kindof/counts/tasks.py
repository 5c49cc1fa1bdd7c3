"""Dividing a corpus into tasks, and doing one.

The *coordinator* is the process that hands out tasks and adds up their results. A task holds either parts of files,
which a worker reads for itself, or text that the coordinator has read for it.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from scipy import sparse

from kindof.core.errors import KindofError
from kindof.counts.file import Tally
from kindof.counts.matcher import Matcher
from kindof.counts.shards import CountOptions, Part, PartReader, Shard, divide, rest_of

BATCH = 12_000_000
"""About this many characters are counted at once."""
_DOCUMENT_COST = 16
"""What a document adds to a batch besides its characters, so that even empty ones fill it."""


class Position(NamedTuple):
    """How far a corpus has been read: to this shard, by number, and in it to a `Part`'s start and skip."""

    shard: int = 0
    start: int = 0
    skip: int = 0


class Sizes(NamedTuple):
    """In bytes of text."""

    task: int
    """What a task of parts should hold."""
    largest_part: int
    """A larger part would keep one worker busy too long, so the coordinator reads it and hands out its text."""


@dataclass
class Task:
    parts: list[Part] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    fingerprints: list[tuple[str, str]] = field(default_factory=list)
    """Those of the shards that the coordinator finished reading for this task."""
    end: Position = field(default_factory=Position)


class Result(NamedTuple):
    """What a task found. The tally's arrays are mostly zeros, so they travel as sparse ones."""

    words: int
    contexts: int
    arrays: list[sparse.coo_array]
    fingerprints: list[tuple[str, str]]
    end: Position

    def tally(self) -> Tally:
        return Tally(self.words, self.contexts, *(array.toarray() for array in self.arrays))


def plan(shards: Sequence[Shard], options: CountOptions, done: Position, sizes: Sizes | None) -> Iterator[Task]:
    """The tasks that are left after `done`, in order. `sizes` is None if the workers cannot reach the files."""

    def parts() -> Iterator[tuple[int, Part]]:
        for number, shard in enumerate(shards[done.shard :], done.shard):
            rest = rest_of(shard, done.start, done.skip) if number == done.shard else rest_of(shard)
            for part in divide(rest, options, sizes.task) if sizes else [rest]:
                yield number, part

    def is_for_a_worker(numbered: tuple[int, Part]) -> bool:
        _, part = numbered
        return sizes is not None and part.size <= sizes.largest_part and part.shard.path.is_file()

    for for_workers, alike in groupby(parts(), is_for_a_worker):
        if sizes and for_workers:
            yield from _tasks_of_parts(alike, sizes.task)
        else:
            yield from _tasks_of_text(alike, options)


def _after(number: int, part: Part) -> Position:
    return Position(number + 1) if part.stop is None else Position(number, part.stop)


def _tasks_of_parts(parts: Iterable[tuple[int, Part]], task_size: int) -> Iterator[Task]:
    """`parts` come with the numbers of their shards."""
    task, size = Task(), 0
    for number, part in parts:
        task.parts.append(part)
        task.end, size = _after(number, part), size + part.size
        if size >= task_size:
            yield task
            task, size = Task(), 0
    if task.parts:
        yield task


def _tasks_of_text(parts: Iterable[tuple[int, Part]], options: CountOptions) -> Iterator[Task]:
    """Read these parts, into a task for each batch. They come with the numbers of their shards."""
    task, size = Task(), 0
    for number, part in parts:
        reader = PartReader(part, options)
        for skip, documents in enumerate(reader, part.skip + 1):
            task.texts += documents
            size += sum(map(len, documents)) + _DOCUMENT_COST * len(documents)
            if size >= BATCH:
                task.end = Position(number, part.start, skip)
                yield task
                task, size = Task(), 0
        task.fingerprints += reader.fingerprints()
        task.end = _after(number, part)
    yield task


def run(matcher: Matcher, options: CountOptions, task: Task) -> Result:
    """Do one task, in a worker."""
    for part in task.parts:
        if not part.shard.is_here():
            raise KindofError(f"{part.shard.name} changed while it was being counted, or cannot be read")
    tally, fingerprints = matcher.empty_tally(), []
    for batch in _tasks_of_text(enumerate(task.parts), options) if task.parts else [task]:
        tally += matcher.count(batch.texts, options.window)
        fingerprints += batch.fingerprints
    arrays = [sparse.coo_array(array) for array in (tally.occurrences, tally.present, tally.joint)]
    return Result(tally.words, tally.contexts, arrays, fingerprints, task.end)
