"""Opening a wordnet by name. Any but the built-in one is compiled on first use and cached."""

from contextlib import suppress
from functools import cache
from pathlib import Path

from kindof.core.files import SNAPSHOTS, PathLike, home
from kindof.core.store import is_intact
from kindof.core.terminal import note
from kindof.core.version import __version__
from kindof.lexicon.language import ENGLISH
from kindof.lexicon.taxonomy import FIRST_NOUN_ILI, PWN30_NOUNS, Taxonomy

BUILTIN = "builtin"
# Raise this when the same source would compile to a different file, so that cached ones are made again.
_COMPILER_REVISION = 3


@cache
def builtin_taxonomy() -> Taxonomy:
    return Taxonomy(SNAPSHOTS / "taxonomy.kindof")


def shown_gloss(taxonomy: Taxonomy, synset: int) -> str:
    """A gloss that tells a word's senses apart: the synset's own, or else the English one, marked as such."""
    english = taxonomy.ili(synset) - FIRST_NOUN_ILI
    if taxonomy.glosses[synset] or not 0 <= english < PWN30_NOUNS:
        return taxonomy.glosses[synset]
    return f"(English) {builtin_taxonomy().glosses[english]}"


def open_wordnet(source: PathLike | None = None) -> Taxonomy:
    """`source` is a lexicon installed for `wn`, a WN-LMF file, a Princeton database folder or a compiled file."""
    if source is None or source == BUILTIN:
        return builtin_taxonomy()
    path = Path(source).expanduser()
    if path.suffix == ".kindof":
        taxonomy = Taxonomy(path)
        taxonomy.store.verify()
        return taxonomy
    if path.is_dir():
        path = _database_folder(path) or path
    compiled = cache_path("taxonomy", (_COMPILER_REVISION, _fingerprint(path, str(source))))
    if not compiled.exists():
        _compile(path, str(source), compiled)
    return _open_compiled(compiled, _stamp(compiled))


@cache
def _open_compiled(path: Path, stamp: str) -> Taxonomy:
    """`stamp` is only part of the cache's key, so that a file that was made again is opened again."""
    return Taxonomy(path)


def cache_path(kind: str, identity: object) -> Path:
    """Where the snapshot made from `identity` is cached. If no file is there, the caller writes it.

    A damaged file is removed first, so one that exists can be trusted.
    """
    import hashlib

    digest = hashlib.sha256(repr((__version__, identity)).encode()).hexdigest()[:16]
    folder = home() / "compiled"
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{kind}-{digest}.kindof"
    if path.exists():
        _remove_if_damaged(path)
    return path


def _remove_if_damaged(path: Path) -> None:
    """The checksum takes longer than a look-up, so it is computed only if the file has changed since it last was."""
    checked, stamp = path.with_suffix(".checked"), _stamp(path).encode()
    if checked.exists() and checked.read_bytes() == stamp:
        return
    if is_intact(path):
        with suppress(OSError):  # A cache may be read-only.
            checked.write_bytes(stamp)
    else:
        note(f"The cached file {path} is damaged, so it is being rebuilt.")
        path.unlink(missing_ok=True)


def _stamp(path: Path) -> str:
    status = path.stat()
    return f"{status.st_size} {status.st_mtime_ns}"


def _database_folder(folder: Path) -> Path | None:
    """The folder that holds a Princeton database: this one, or the `dict` in it."""
    inner = [each for each in folder.iterdir() if each.name.lower() == "dict" and each.is_dir()]
    for each in [*inner, folder]:
        if any(file.name.lower() in ("data.noun", "noun.dat") for file in each.iterdir()):
            return each
    return None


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

    if path.is_dir() and _database_folder(path):
        from kindof.lexicon.princeton import read_princeton

        edition = read_princeton(path)
    else:
        from kindof.lexicon.lexicons import read_installed, read_lmf

        edition = read_lmf(path) if path.exists() else read_installed(source)
    note(f"Compiling {edition.name}. This happens once.")
    if edition.language != ENGLISH:
        from kindof.lexicon.usage import add_usage

        add_usage(edition)
    compile_taxonomy(edition, compiled)
