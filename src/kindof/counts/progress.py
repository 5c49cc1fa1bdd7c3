"""What a run has counted so far, kept in a resume file so that an interrupted run can go on."""

import hashlib
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from kindof.core import store
from kindof.core.errors import KindofError
from kindof.core.terminal import note
from kindof.counts.file import TALLY_ARRAYS, Tally
from kindof.counts.inputs import RESUME, is_resume_file
from kindof.counts.shards import Shard
from kindof.counts.tasks import Position, Result

CHECKPOINT_SECONDS = 10.0


class State(NamedTuple):
    tally: Tally
    position: Position
    fingerprints: list[tuple[str, str]]


class Progress:
    """`job` is everything but the shards that the counts depend on, and `empty` is a tally of no text."""

    def __init__(self, output: Path, job: object, shards: Sequence[Shard], empty: Tally) -> None:
        self.path, self._job, self._shards = output.with_name(output.name + RESUME), job, shards
        self.state, self._saved = State(empty, Position(), []), time.monotonic()
        if self.path.exists():
            self._resume()

    def add(self, result: Result) -> None:
        tally, _, fingerprints = self.state
        # One assignment, so that an interrupt cannot split it.
        self.state = State(tally + result.tally(), result.end, fingerprints + result.fingerprints)
        if time.monotonic() - self._saved > CHECKPOINT_SECONDS:
            self.save()

    def save(self) -> None:
        tally, position, fingerprints = self.state
        if tally.words:
            meta = {"words": tally.words, "contexts": tally.contexts, "fingerprints": fingerprints}
            meta |= {"position": position, "basis": self._basis(position)}
            store.write(self.path, "resume", meta, {name: getattr(tally, name) for name in TALLY_ARRAYS})
        self._saved = time.monotonic()

    def _basis(self, position: Position) -> str:
        """A digest of all that the counts up to `position` depend on. Later shards may change."""
        begun = position.shard + 1 if position.start or position.skip else position.shard
        files = [(str(shard.path), shard.ending, shard.size, shard.modified) for shard in self._shards[:begun]]
        return hashlib.sha256(repr((self._job, files)).encode()).hexdigest()

    def _resume(self) -> None:
        if self.path.stat().st_size and not is_resume_file(self.path):
            raise KindofError(f"{self.path} is in the way: progress is saved under that name. Name another output")
        if not store.is_intact(self.path):
            note(f"{self.path} is damaged, so this run starts again.")
            return
        file = store.Store(self.path, None)
        position = Position(*file.meta.get("position", ()))
        if file.meta.get("basis") != self._basis(position):
            note("The files or options have changed since the interrupted run, so this one starts again.")
            return
        arrays = (file.array(name).copy() for name in TALLY_ARRAYS)
        tally = Tally(file.meta["words"], file.meta["contexts"], *arrays)
        self.state = State(tally, position, [(digest, name) for digest, name in file.meta["fingerprints"]])
        note(f"Resuming after {tally.words:,} words.")
