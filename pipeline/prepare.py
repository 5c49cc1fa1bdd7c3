"""Get ready, on every run: gather an experiment's inputs, note each stage's code, and check the snapshots."""

import os
import shutil
from functools import cache
from pathlib import Path

import yaml
from _snapshots import stale_snapshots

from kindof.core.fingerprint import digest, file_digest, imported_modules, outline, parse
from kindof.core.terminal import note

INPUTS = ("data/fetched", "data/inputs", "eval/gold", "eval/predictions", "features")
CODE = Path("data/work/code")
TOP = Path("src/kindof/__init__.py")


def gather_inputs() -> None:
    """A temporary or queued experiment runs in a copy of only what git tracks. Give it the workspace's other inputs."""
    workspace = Path(os.environ.get("DVC_ROOT", ".")).resolve()
    if workspace == Path.cwd().resolve():
        return

    def copy_if_missing(source: str, target: str) -> None:
        if not Path(target).exists():
            shutil.copy2(source, target)

    for folder in INPUTS:
        if (workspace / folder).is_dir():
            skip = shutil.ignore_patterns("__pycache__")
            shutil.copytree(workspace / folder, folder, ignore=skip, copy_function=copy_if_missing, dirs_exist_ok=True)


@cache
def read_module(file: Path) -> tuple[str, list[Path]]:
    """A digest of a file's code, and the files of kindof and of the pipeline that it imports."""
    tree = parse(file)
    paths = [Path(folder, *name.split(".")) for name in imported_modules(tree.body) for folder in ("src", "pipeline")]
    # The top package imports every other, but only when asked to.
    files = [each for path in paths for each in (path.with_suffix(".py"), path / "__init__.py") if each != TOP]
    return digest(outline(tree)), [each for each in files if each.is_file()]


def is_code(path: Path) -> bool:
    return path.suffix == ".py" or path.name == "__pycache__" or (path / "__init__.py").exists()


def stage_digest(script: Path) -> str:
    """Of the code that a script can reach, without its comments, and of the data files that lie beside that code."""
    digests, waiting = {}, [script]
    while waiting:
        file = waiting.pop()
        if file not in digests:
            digests[file], imports = read_module(file)
            waiting += imports
    folders = {file.parent for file in digests if file.is_relative_to("src")}
    data = [path for folder in folders for path in folder.glob("[!.]*") if not is_code(path)]
    digests |= {path: file_digest(path) for path in data}
    return digest({file.as_posix(): value for file, value in digests.items()})


def main() -> None:
    gather_inputs()
    CODE.mkdir(parents=True, exist_ok=True)
    snapshots = file_digest(Path("src/kindof/snapshots"))
    for stage in yaml.safe_load(Path("dvc.yaml").read_bytes())["stages"]:
        script = Path("pipeline", f"{stage}.py")
        if script.exists() and stage != "prepare":
            (CODE / stage).write_bytes(f"code {stage_digest(script)}\nsnapshots {snapshots}\n".encode())
    for stage, changed in stale_snapshots(Path("data")).items():
        note(f"Warning: the snapshot {stage} is stale, since {', '.join(changed)} changed; see docs/snapshots.md")


main()
