"""Which of kindof's files a script can reach, from its import statements."""

import ast


def _names(node):
    if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
        return
    if isinstance(node, ast.ImportFrom):
        yield from (f"{node.module}.{each.name}" for each in node.names)
    elif isinstance(node, ast.Import):
        yield from (each.name for each in node.names)
    for child in ast.iter_child_nodes(node):
        yield from _names(child)


def reached(root, script):
    """Leaves out each package's __init__.py, which holds no logic that a stage uses."""
    found, waiting = set(), [root / script]
    while waiting:
        if (file := waiting.pop()).is_file() and file not in found:
            found.add(file)
            for parts in (name.split(".") for name in _names(ast.parse(file.read_bytes()))):
                folder = root / "src" if parts[0] == "kindof" else (root / script).parent
                waiting += [folder.joinpath(*parts[:end]).with_suffix(".py") for end in range(1, len(parts) + 1)]
    return {file.relative_to(root).as_posix() for file in found}
