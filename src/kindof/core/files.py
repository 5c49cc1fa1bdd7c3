"""Where kindof keeps things, and how it writes a file without ever leaving half of one or destroying another."""

import os
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from kindof.core.errors import KindofError

PathLike = str | os.PathLike[str]
SNAPSHOTS = Path(__file__).parents[1] / "snapshots"
STANDARD = "-"
"""In the place of a path: standard input, or standard output."""
_SCRATCH_STEM = 40
"""So much of a file's name goes into its scratch file's, which must not pass the system's limit."""


def home() -> Path:
    """The folder for compiled wordnets and web counts."""
    from platformdirs import user_data_path

    return Path(os.environ.get("KINDOF_HOME") or user_data_path("kindof"))


def require_replaceable(path: PathLike, kind: str, is_kind: Callable[[Path], bool]) -> None:
    """Refuse `path` as an output if it holds something other than `kind`, such as "a counts file"."""
    target = Path(path)
    if not is_stream(path) and target.is_file() and target.stat().st_size and not is_kind(target):
        raise KindofError(f"{path} exists and is not {kind}; choose another name, or delete it first")


def is_stream(path: PathLike) -> bool:
    """Whether `path` is a device, a pipe or an open file such as /dev/stdout, which is written to and not replaced."""
    target = Path(path)
    if os.fspath(path) == STANDARD or _descriptor(target) is not None:
        return True
    return target.exists() and not target.is_file() and not target.is_dir()


def is_standard_output(path: PathLike) -> bool:
    """Whether what is printed lands in the regular file at `path`, as after `>> path`."""
    with suppress(OSError, ValueError):
        printed = os.fstat(sys.stdout.fileno())
        return stat.S_ISREG(printed.st_mode) and os.path.samestat(printed, Path(path).stat())
    return False


@contextmanager
def writing(path: PathLike) -> Iterator[BinaryIO]:
    """An open file for `path`. A stream gets the bytes as they come; a regular file is replaced as by `replacing`."""
    if not is_stream(path):
        with replacing(path) as scratch, scratch.open("wb") as file:
            yield file
        return
    sys.stdout.flush()
    if os.fspath(path) == STANDARD:
        yield sys.stdout.buffer
        return
    # Opening /dev/stdout afresh would wipe a file that the shell is appending to.
    descriptor = _descriptor(Path(path))
    with Path(path).open("wb") if descriptor is None else os.fdopen(os.dup(descriptor), "wb") as file:
        yield file


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield a scratch path whose content goes to `path` only if the block succeeds. No scratch file is left behind."""
    with unwinding_on_signals(), _copied_to_stream(path) if is_stream(path) else _renamed_over(path) as scratch:
        yield scratch


@contextmanager
def unwinding_on_signals() -> Iterator[None]:
    """Let SIGTERM and SIGHUP end the program as Ctrl-C does, by way of its `finally` blocks.

    A signal that the program already handles or ignores is left alone.
    """
    import signal
    import threading

    def leave(number: int, _frame: object) -> None:
        raise SystemExit(128 + number)

    taken = []
    if threading.current_thread() is threading.main_thread():
        ending = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
        taken = [number for number in ending if signal.getsignal(number) == signal.SIG_DFL]
    try:
        for number in taken:
            signal.signal(number, leave)
        yield
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)


def _descriptor(path: Path) -> int | None:
    """The number of the open file that a name such as /dev/stdout or /dev/fd/3 stands for."""
    if path.name.isdecimal() and path.parent.resolve() == Path("/dev/fd").resolve():
        return int(path.name)
    if path.is_symlink() and path.exists():
        return _descriptor(path.parent / path.readlink())
    return None


@contextmanager
def _copied_to_stream(path: PathLike) -> Iterator[Path]:
    import shutil
    import tempfile

    with tempfile.TemporaryDirectory(prefix="kindof-") as folder:
        scratch = Path(folder, "output" + Path(path).suffix)
        yield scratch
        with scratch.open("rb") as written, writing(path) as stream:
            shutil.copyfileobj(written, stream)


@contextmanager
def _renamed_over(path: PathLike) -> Iterator[Path]:
    target = Path(os.path.realpath(path))
    if target.is_dir():
        raise KindofError(f"{path} is a folder; name a file to write")
    if not target.parent.is_dir():
        raise KindofError(f"cannot write {path}: its folder does not exist")
    mode = stat.S_IMODE(target.stat().st_mode) if target.exists() else None
    # A rename needs no right to the file itself, so nothing else would protect a read-only one.
    if mode is not None and not (mode & 0o222 and os.access(target, os.W_OK)):
        raise KindofError(f"{path} is read-only; choose another name, or make it writable")
    if not os.access(target.parent, os.W_OK):
        raise KindofError(f"cannot write {path}: its folder is read-only")
    scratch = target.with_name(f".{target.stem[:_SCRATCH_STEM]}.{os.urandom(4).hex()}.part{target.suffix}")
    try:
        scratch.touch(mode=0o666 if mode is None else mode | 0o600)
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        if mode is not None:
            scratch.chmod(mode)
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)
