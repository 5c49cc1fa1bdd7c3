"""Opening a wordnet by name. Any but the built-in one is compiled on first use and cached."""

from functools import cache
from pathlib import Path

from kindof.core.files import SNAPSHOTS, PathLike, home
from kindof.core.terminal import note
from kindof.core.version import __version__
from kindof.lexicon.taxonomy import Taxonomy

BUILTIN = "builtin"


@cache
def builtin_taxonomy() -> Taxonomy:
    return Taxonomy(SNAPSHOTS / "taxonomy.kindof")


def open_wordnet(source: PathLike | None = None) -> Taxonomy:
    """`source` is a lexicon installed for `wn`, a WN-LMF file, a Princeton database folder or a compiled file."""
    if source is None or source == BUILTIN:
        return builtin_taxonomy()
    path = Path(source).expanduser()
    if path.suffix == ".kindof":
        return Taxonomy(path)
    if (path / "dict" / "data.noun").exists():
        path /= "dict"
    compiled = cache_path("taxonomy", _fingerprint(path, str(source)))
    if not compiled.exists():
        _compile(path, str(source), compiled)
    return _open_compiled(compiled)


@cache
def _open_compiled(path: Path) -> Taxonomy:
    return Taxonomy(path)


def cache_path(kind: str, identity: object) -> Path:
    import hashlib

    digest = hashlib.sha256(repr((__version__, identity)).encode()).hexdigest()[:16]
    folder = home() / "compiled"
    folder.mkdir(parents=True, exist_ok=True)
    return folder / f"{kind}-{digest}.kindof"


def _fingerprint(path: Path, source: str) -> object:
    """Changes whenever the source does, and is found without reading it."""
    if path.exists():
        files = sorted(path.iterdir()) if path.is_dir() else [path]
        return [(str(file.resolve()), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    if ":" in source and not source.endswith("*"):
        return source
    from kindof.lexicon.lexicons import installed

    return installed(source).specifier()


def _compile(path: Path, source: str, compiled: Path) -> None:
    from kindof.lexicon.compiler import compile_taxonomy

    if (path / "data.noun").exists():
        from kindof.lexicon.princeton import read_princeton

        edition = read_princeton(path)
    else:
        from kindof.lexicon.lexicons import read_installed, read_lmf

        edition = read_lmf(path) if path.exists() else read_installed(source)
    note(f"Compiling {edition.name}. This happens once.")
    compile_taxonomy(edition, compiled)
