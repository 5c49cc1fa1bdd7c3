"""Where tasks are done: in this process, in one process for each core, or on a Dask cluster."""

import os
import pickle
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from multiprocessing import connection, get_context, parent_process
from typing import NamedTuple

from kindof.core.errors import KindofError
from kindof.core.terminal import note
from kindof.counts.matcher import Matcher
from kindof.counts.shards import CountOptions, Shard, rest_of
from kindof.counts.tasks import Result, Sizes, Task, run

LOCAL_SIZES = Sizes(task=10_000_000, largest_part=100_000_000)
"""Small enough that progress is saved, and an interrupt obeyed, within seconds."""
_TASKS_PER_THREAD = 8
"""On a cluster, tasks grow with the corpus, so that the coordinator has no more of them to hand out and add up."""
_MAX_CLUSTER_TASK = 1_000_000_000
_MAX_SHARES = 1.5
_CONNECT_SECONDS = 10
_held: dict[str, Matcher] = {}


class Workers(NamedTuple):
    submit: Callable[[Task], Callable[[], Result]]
    """Starts a task, and gives a function that waits for its result."""
    ahead: int
    """How many tasks to start beyond the one that is waited for."""
    sizes: Sizes | None
    """None if the workers cannot reach the files."""


def open_workers(
    matcher: Matcher, options: CountOptions, shards: Sequence[Shard], jobs: int | None, scheduler: str | None
) -> AbstractContextManager[Workers]:
    """The cluster at `scheduler` if there is one, or else `jobs` processes: by default, one for each core."""
    if scheduler:
        return _cluster(matcher, options, shards, scheduler)
    jobs = jobs or (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()) or 1
    if jobs == 1:
        return nullcontext(Workers(lambda task: partial(run, matcher, options, task), 0, LOCAL_SIZES))
    return _processes(matcher, options, jobs)


@contextmanager
def _processes(matcher: Matcher, options: CountOptions, jobs: int) -> Iterator[Workers]:
    # A fork starts with the libraries and the matcher already loaded, but is safe only on Linux.
    pool = ProcessPoolExecutor(jobs, get_context("fork" if sys.platform == "linux" else "spawn"), _hold, (matcher,))
    try:
        pool.submit(os.getpid).result()  # Fork now, before a progress bar or a reader starts a thread.
        yield Workers(lambda task: pool.submit(_run_held, options, task).result, 2 * jobs, LOCAL_SIZES)
    except BrokenProcessPool as error:
        raise KindofError("a worker process died; run the command again to resume") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _hold(matcher: Matcher) -> None:
    """Set up a worker, which leaves an interrupt to its parent and ends with it."""

    def end_with_parent() -> None:
        connection.wait([parent.sentinel] if (parent := parent_process()) else [])
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=end_with_parent, daemon=True).start()
    _held["matcher"] = matcher


def _run_held(options: CountOptions, task: Task) -> Result:
    return run(_held["matcher"], options, task)


@contextmanager
def _cluster(matcher: Matcher, options: CountOptions, shards: Sequence[Shard], address: str) -> Iterator[Workers]:
    """Dask runs again the tasks of a worker that dies."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise KindofError("--scheduler needs Dask; install kindof with its 'cluster' extra") from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise KindofError(f"cannot reach a Dask scheduler at {address}") from error
    with client, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        if not client.nthreads():
            note("Waiting for a worker to join the cluster.")
            client.wait_for_workers(1)
        threads = max(sum(client.nthreads().values()), 1)
        reachable = all(client.run(_are_here, shards).values())
        if not reachable:
            note("Not every worker finds these files at the same paths, so their text is sent from here.")
        # A task rather than scattered data, so that it too can be computed again.
        shared = client.submit(pickle.loads, pickle.dumps(matcher), pure=False)

        def submit(task: Task) -> Callable[[], Result]:
            # Pickled here, or Dask would search every document of the task for futures.
            return client.submit(_run_pickled, shared, pickle.dumps((options, task)), pure=False).result

        try:
            yield Workers(submit, 2 * max(threads, 2), _cluster_sizes(shards, threads) if reachable else None)
        except KilledWorker as error:
            raise KindofError("a task ended every worker that tried it; run the command again to resume") from error


def _are_here(shards: Sequence[Shard]) -> bool:
    return all(shard.is_here() for shard in shards)


def _run_pickled(matcher: Matcher, work: bytes) -> Result:
    return run(matcher, *pickle.loads(work))


def _cluster_sizes(shards: Sequence[Shard], threads: int) -> Sizes:
    """A file that cannot be divided goes whole to one worker, unless it is far more than that worker's share."""
    share = sum(rest_of(shard).size for shard in shards) // threads
    task = min(max(share // _TASKS_PER_THREAD, LOCAL_SIZES.task), _MAX_CLUSTER_TASK)
    return Sizes(task, largest_part=max(int(_MAX_SHARES * share), LOCAL_SIZES.largest_part))
