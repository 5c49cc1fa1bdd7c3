"""A fresh clone of the working tree, for the tests that install or reproduce."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

GIT = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]


def run(folder, *command, status=0, **environment):
    """With this Python first on the path, and with bytecode written as it is for users."""
    inherited = {
        name: value for name, value in os.environ.items() if name not in ("PYTHONDONTWRITEBYTECODE", "KINDOF_HOME")
    }
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    result = subprocess.run(
        list(map(str, command)),
        cwd=folder,
        env=inherited | {"PATH": path} | environment,
        capture_output=True,
        text=True,
    )
    assert (result.returncode != 0) == bool(status), result.stdout + result.stderr
    return result.stdout + result.stderr


def follow(guide, folder, skip=None, **environment):
    """Do what a page says: save each Python block under the name in its first line, and run each line of the shell.

    Returns what each line printed. Lines that begin with `skip` are left out.
    """
    printed = {}
    for language, block in re.findall(r"```(python|sh)\n(.*?)```", guide.read_text(encoding="utf-8"), re.DOTALL):
        if language == "python":
            file = folder / block.splitlines()[0].removeprefix("# ")
            file.parent.mkdir(exist_ok=True)
            file.write_text(block, encoding="utf-8")
            continue
        for line in block.splitlines():
            if not (skip and line.startswith(skip)):
                printed[line] = run(folder, "sh", "-c", line, **environment)
    return printed


def commit_copy(root, folder):
    """A repository of what git would commit. It works from a ZIP download too, which has no history."""
    run(folder, "git", "init", "--quiet")
    listing = run(
        root, "git", f"--git-dir={folder / '.git'}", f"--work-tree={root}", "ls-files", "--others", "--exclude-standard"
    )
    for name in listing.splitlines():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(root / name, folder / name)
    run(folder, *GIT, "-c", "core.compression=1", "add", "--all")
    run(folder, *GIT, "commit", "--quiet", "--message", "copy")
    return folder
