"""Finding snapshots that are stale. Their stages are frozen, so DVC itself does not look at their inputs."""

import hashlib
import json
from pathlib import Path

import yaml


def stale_snapshots(folder: Path) -> dict[str, list[str]]:
    """For each stale stage of the dvc.yaml in `folder`: the inputs that are not as its dvc.lock says they were."""
    stages = yaml.safe_load((folder / "dvc.yaml").read_bytes())["stages"]
    locked = yaml.safe_load((folder / "dvc.lock").read_bytes())["stages"]
    stale = {}
    for name, stage in stages.items():
        built_from = {each["path"]: each.get("md5") for each in locked.get(name, {}).get("deps", [])}
        if changed := [path for path in stage.get("deps", []) if _md5(folder / path) != built_from.get(path)]:
            stale[name] = changed
    return stale


def _md5(path: Path) -> str:
    """DVC's hash of a file or a folder; empty if it is missing."""
    if path.is_dir():
        files = sorted(file.relative_to(path).as_posix() for file in path.rglob("*") if file.is_file())
        listing = [{"md5": _md5(path / file), "relpath": file} for file in files]
        return hashlib.md5(json.dumps(listing).encode(), usedforsecurity=False).hexdigest() + ".dir"
    return hashlib.md5(path.read_bytes(), usedforsecurity=False).hexdigest() if path.exists() else ""
