"""Where kindof keeps things, and how it writes a file without ever leaving half of one."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kindof.core.errors import KindofError

PathLike = str | os.PathLike[str]
SNAPSHOTS = Path(__file__).parents[1] / "snapshots"


def home() -> Path:
    """The folder for compiled wordnets and web counts."""
    from platformdirs import user_data_path

    return Path(os.environ.get("KINDOF_HOME") or user_data_path("kindof"))


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` only if the block succeeds."""
    target = Path(path)
    if target.is_dir():
        raise KindofError(f"{path} is a folder; name a file to write")
    if target.exists() and not target.is_file():  # A device or a pipe must not be renamed over.
        yield target
        return
    target = target.resolve()
    if not target.parent.is_dir():
        raise KindofError(f"cannot write {path}: its folder does not exist")
    scratch = target.with_name(f".{target.stem}.{os.urandom(4).hex()}.part{target.suffix}")
    try:
        scratch.touch(mode=target.stat().st_mode & 0o777 | 0o600 if target.exists() else 0o666)
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        if target.exists():
            scratch.chmod(target.stat().st_mode & 0o777)
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)
