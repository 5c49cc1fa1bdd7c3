"""Timing whole processes, and printing tables."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from tabulate import tabulate

ROOT = Path(__file__).resolve().parents[1]
DATA, IMAGES = ROOT / "data", ROOT / "docs" / "images"
RAW = DATA / "raw"
KINDOF = Path(sys.executable).with_name("kindof")
# Linux counts a parent's memory in its child's peak, so commands are started from this small process.
_LAUNCHER = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[2], sys.argv[2:], os.environ), 0)
open(sys.argv[1], "w").write(f"{time.perf_counter() - start} {usage.ru_maxrss / 1024} {sum(usage[:2])}")
sys.exit(bool(status))
"""
_UNUSUAL_SETTINGS = ("PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS")


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    cpu_seconds: float

    def __str__(self) -> str:
        return f"{self.seconds:.3g} s, {self.megabytes:.0f} MB"


def process(*command: Any, repeats: int = 1, stdin: Path | None = None, source: Path | None = None) -> Cost:
    """The median time and peak memory of a command, with bytecode cached as it is after an installation.

    It reads the file `stdin`, and takes kindof from the folder `source`, if they are given.
    """
    environment = {name: value for name, value in os.environ.items() if name not in _UNUSUAL_SETTINGS}
    if source:
        environment["PYTHONPATH"] = str(source)
    costs = []
    with tempfile.NamedTemporaryFile("r") as result:
        for _ in range(repeats):
            launch = [sys.executable, "-S", "-c", _LAUNCHER, result.name, *map(str, command)]
            with Path(stdin or os.devnull).open("rb") as lines:
                done = subprocess.run(
                    launch, env=environment, stdin=lines, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
                )
            if done.returncode:
                sys.exit(done.stderr)
            costs.append(Cost(*map(float, Path(result.name).read_text().split())))
    return sorted(costs)[repeats // 2]


def timed(work: Callable[[], Any], repeats: int = 3) -> tuple[float, Any]:
    """The median seconds, and the result."""
    seconds = []
    for _ in range(repeats):
        result, start = None, time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - start)
    return sorted(seconds)[repeats // 2], result


def table(title: str, headers: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    print(f"\n{title}\n\n{tabulate(rows, headers, 'github', disable_numparse=True)}", flush=True)


def mean(values: Any) -> str:
    """With its 95% bootstrap interval."""
    from kindof.evaluation.inference import interval

    return "{:.1f} [{:.1f}, {:.1f}]".format(sum(values) / len(values), *interval(values))
