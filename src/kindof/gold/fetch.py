"""Getting a human data set, from its address or from a local copy."""

import hashlib
from pathlib import Path

import httpx

from kindof.core.errors import KindofError
from kindof.core.files import replacing
from kindof.gold.human import HumanSet, Original, users_folder

MAX_BYTES = 50_000_000


def fetch(dataset: HumanSet, folder: Path, source: Path | None = None) -> bool:
    """Put a checked copy of each of a set's files in `folder`. Returns False if all were there already.

    They come from under the folder `source` if that is given, and else from the user's own folder or the web.
    """
    wanted = [each for each in dataset.originals if not _holds(folder / each.saved_as, each)]
    contents = [_content(dataset.name, each, source) for each in wanted]
    folder.mkdir(parents=True, exist_ok=True)
    for original, content in zip(wanted, contents, strict=True):
        with replacing(folder / original.saved_as) as scratch:
            scratch.write_bytes(content)
    return bool(wanted)


def _holds(file: Path, original: Original) -> bool:
    return file.is_file() and file.stat().st_size <= MAX_BYTES and _is(original, file.read_bytes())


def _is(original: Original, content: bytes) -> bool:
    return hashlib.sha256(content).hexdigest() == original.sha256


def _content(name: str, original: Original, source: Path | None) -> bytes:
    if source:
        return _local_copy(name, original, source)
    if _holds(earlier := users_folder() / original.saved_as, original):
        return earlier.read_bytes()
    content = _download(original.url)
    if not _is(original, content):
        raise KindofError(f"{name}: the checksum of the download is wrong; nothing was saved")
    return content


def _local_copy(name: str, original: Original, source: Path) -> bytes:
    file_name = Path(original.path).name
    copies = sorted([*source.rglob(file_name), *source.rglob(original.saved_as)])
    for copy in copies:
        if _holds(copy, original):
            return copy.read_bytes()
    problem = f"the checksum of {copies[0]} is wrong" if copies else f"there is no {file_name} under {source}"
    raise KindofError(f"{name}: {problem}")


def _download(url: str) -> bytes:
    content = bytearray()
    try:
        with httpx.stream("GET", url, follow_redirects=True, timeout=30) as response:
            if not response.is_success:
                raise KindofError(f"cannot download {url}: status {response.status_code}")
            for chunk in response.iter_bytes():
                content += chunk
                if len(content) > MAX_BYTES:
                    raise KindofError(f"{url} is far larger than it should be; nothing was saved")
    except httpx.HTTPError as error:
        raise KindofError(f"cannot download {url}: {error}. With a local copy, use --from DIR") from error
    return bytes(content)
