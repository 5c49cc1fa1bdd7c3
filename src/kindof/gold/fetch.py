"""Getting a human data set, from its address or from a local copy."""

import hashlib
from pathlib import Path

import httpx

from kindof.core.errors import KindofError
from kindof.core.files import replacing
from kindof.gold.human import HumanSet

MAX_BYTES = 50_000_000


def fetch(dataset: HumanSet, folder: Path, source: Path | None = None) -> bool:
    """Put a checked copy in `folder`. Returns False if one was there already."""
    target = dataset.file(folder)
    if target.exists() and _is(dataset, target.read_bytes()):
        return False
    content = _local_copy(dataset, source) if source else _download(dataset.url)
    if not _is(dataset, content):
        raise KindofError(f"{dataset.name}: the checksum of the download is wrong; nothing was saved")
    folder.mkdir(parents=True, exist_ok=True)
    with replacing(target) as scratch:
        scratch.write_bytes(content)
    return True


def _is(dataset: HumanSet, content: bytes) -> bool:
    return hashlib.sha256(content).hexdigest() == dataset.sha256


def _local_copy(dataset: HumanSet, source: Path) -> bytes:
    name = Path(dataset.path).name
    copies = sorted([*source.rglob(name), *source.rglob(dataset.file().name)])
    for copy in copies:
        if copy.stat().st_size <= MAX_BYTES and _is(dataset, content := copy.read_bytes()):
            return content
    problem = f"the checksum of {copies[0]} is wrong" if copies else f"there is no {name} under {source}"
    raise KindofError(f"{dataset.name}: {problem}")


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
