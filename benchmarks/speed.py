"""The table in docs/benchmarks.md: kindof beside NLTK, torch and an earlier version, and at ten times the size.

    python benchmarks/speed.py EARLIER/src              every row, in under five minutes
    python benchmarks/speed.py EARLIER/src json label   the rows whose keys begin so

EARLIER is a checkout of commit 6c678ee. Needs data/raw and the `lm` extra.
"""

import json
import sys
import tempfile
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import _inputs as inputs
import click
from _shared import ROOT, Cost, process, table

HERE, NOW = Path(__file__).parent, ROOT / "src"
NLTK, WARM_NLTK, TORCH, EARLIER = "NLTK", "warm NLTK", "MiniLM in torch", "6c678ee"
Run = Callable[[int], Cost]
"""Does some work at a size, and gives its cost."""
_scratch = tempfile.TemporaryDirectory()
FOLDER = Path(_scratch.name)


class Row(NamedTuple):
    key: str
    work: str
    size: int
    target: str
    peer: str
    theirs: Run
    ours: Run


@cache
def as_lines(make: Callable[[int], list[str]], size: int) -> Path:
    path = FOLDER / f"{make.__name__}-{size}.txt"
    path.write_text("\n".join(make(size)) + "\n")
    return path


@cache
def as_table(ending: str, size: int, **shape: bool) -> Path:
    """Beyond a million rows, CSV is the same rows again, which is much quicker to write."""
    path, million = FOLDER / f"{'-'.join(shape)}-{size}.{ending}", 1_000_000
    if ending == "parquet":
        inputs.products(size, **shape).to_parquet(path)
    elif size <= million:
        inputs.products(size, **shape).to_csv(path, index=False)
    else:
        header, _, body = as_table(ending, million, **shape).read_bytes().partition(b"\n")
        path.write_bytes(header + b"\n" + body * (size // million))
    return path


@cache
def as_gold(size: int) -> Path:
    path = FOLDER / f"gold-{size}.csv"
    inputs.votes(size).to_csv(path, index=False)
    return path


def command(source: Path, *arguments: Any, **options: Any) -> Cost:
    """A whole process, started as the installed `kindof` starts it."""
    start = "from kindof.__main__ import run; run()" if source == NOW else "from kindof.cli import main; main()"
    return process(sys.executable, "-c", start, *arguments, source=source, **options)


def script(*arguments: Any, **options: Any) -> Cost:
    """A whole process of the NLTK peer."""
    return process(sys.executable, HERE / "peer.py", *arguments, **options)


def call(name: str, rounds: Callable[[int], Sequence[Any]], source: Path, size: int) -> Cost:
    """The time of one of `_calls` in a warm process, and that process's peak memory."""
    given, result = FOLDER / "rounds.json", FOLDER / "result.json"
    given.write_text(json.dumps(rounds(size)))
    whole = process(sys.executable, HERE / "_calls.py", name, given, result, source=source)
    seconds, cpu_seconds = json.loads(result.read_text())
    return Cost(seconds, whole.megabytes, cpu_seconds)


def word_lists(size: int) -> list[list[str]]:
    """A list to warm up on, and five others."""
    return [inputs.written(size, seed) for seed in range(6)]


def same_list(size: int) -> list[list[str]]:
    """One list again and again, so that each side has whatever it caches. That helps NLTK most."""
    return [inputs.written(size)] * 10


def after_warming(items: list[Any], size: int) -> list[list[Any]]:
    """A hundred items to warm up on, and `size` others."""
    if len(items) < size + 100:
        raise click.ClickException(f"this row needs {size + 100:,} distinct inputs, and has {len(items):,}")
    return [items[-100:], items[:size]]


def command_rows(earlier: Path) -> list[Row]:
    def beside_earlier(key: str, work: str, size: int, target: str, run: Callable[[Path, int], Cost]) -> Row:
        return Row(key, work, size, target, EARLIER, partial(run, earlier), partial(run, NOW))

    def as_json(source: Path, size: int) -> Cost:
        return command(source, "rank", "-", "--format", "json", stdin=as_lines(inputs.repeated, size))

    def all_json(source: Path, size: int) -> Cost:
        return command(source, "rank", "-", "--format", "json", stdin=as_lines(inputs.lemmas, size))

    def label(ending: str, source: Path, size: int, **shape: bool) -> Cost:
        path = as_table(ending, size, **shape)
        return command(source, "label", path, "--column", "name", "-o", FOLDER / f"out.{ending}")

    def evaluate(source: Path, size: int) -> Cost:
        return command(source, "evaluate", as_gold(size))

    def one(word: str, repeats: int) -> Run:
        return lambda size: command(NOW, "rank", *[word] * size, repeats=repeats)

    nltk_word = cache(lambda size: script(*["rattler"] * size, repeats=3))
    return [
        Row("word", "One known word", 1, "100×", NLTK, nltk_word, one("rattler", 21)),
        Row("guess", "One unknown phrase", 1, "0.5 s", NLTK, nltk_word, one("Smoked paprika hummus", 5)),
        Row(
            "lemmas",
            "All lemmas through `rank -`",
            len(inputs.taxonomy.words),
            "50×",
            NLTK,
            lambda size: script("-", stdin=as_lines(inputs.lemmas, size)),
            lambda size: command(NOW, "rank", "-", stdin=as_lines(inputs.lemmas, size), repeats=3),
        ),
        beside_earlier("json", "JSON, words that recur", 100_000, "10×", as_json),
        beside_earlier("json-distinct", "JSON, distinct lemmas", 100_000, "10×", all_json),
        beside_earlier("label", "`label`, CSV of 5,000 words", 1_000_000, "4×", partial(label, "csv")),
        beside_earlier(
            "label-varied", "`label`, CSV of any words", 1_000_000, "4×", partial(label, "csv", varied=True)
        ),
        beside_earlier(
            "label-quoted", "`label`, wide CSV, quoted", 1_000_000, "4×", partial(label, "csv", quoted=True)
        ),
        beside_earlier("label-parquet", "`label`, Parquet", 1_000_000, "4×", partial(label, "parquet")),
        beside_earlier("evaluate", "`evaluate`, votes", 20_000, "", evaluate),
    ]


def python_rows(earlier: Path, phrase_file: Path | None) -> list[Row]:
    def phrases(size: int) -> list[list[str]]:
        return after_warming(inputs.phrases(phrase_file), size)

    def uses(size: int) -> list[list[tuple[str, str]]]:
        return after_warming(inputs.uses(), size)

    def loops(size: int) -> list[list[str]]:
        return word_lists(size)[:2]

    def beside_earlier(key: str, work: str, size: int, target: str, name: str, rounds: Callable[[int], Any]) -> Row:
        return Row(key, work, size, target, EARLIER, *(partial(call, name, rounds, each) for each in (earlier, NOW)))

    def beside_nltk(key: str, work: str, size: int, name: str, rounds: Callable[[int], Any]) -> Row:
        return Row(key, work, size, "5×", WARM_NLTK, *(partial(call, each, rounds, NOW) for each in ("nltk", name)))

    torch, guesses = (partial(call, name, phrases, NOW) for name in ("torch_minilm", "answers"))
    return [
        beside_nltk("list-short", "A list again, reading `.answer`", 100, "answers", same_list),
        beside_nltk("list-long", "A list again, reading `.answer`", 1999, "answers", same_list),
        beside_nltk("list-candidates", "A list again, reading `.candidates`", 1999, "candidates", same_list),
        beside_nltk("list-new", "A new list, reading `.candidates`", 1999, "candidates", word_lists),
        Row("phrases", "Distinct unknown phrases", 2000, "2×", TORCH, torch, guesses),
        beside_earlier("contexts", "A context for each word", 1000, "5×", "contexts", uses),
        beside_earlier("loop-ranker", "A loop with `ranker=`", 100, "10×", "loop_with_ranker", loops),
        beside_earlier("loop-counts", "A loop with `counts=`", 40, "10×", "loop_with_counts", loops),
    ]


def measured(row: Row, cpu: bool, tenfold: bool) -> list[str]:
    def run(side: Run, size: int) -> Cost:
        cost = side(size)
        return cost._replace(seconds=cost.cpu_seconds) if cpu else cost

    theirs, ours = run(row.theirs, row.size), run(row.ours, row.size)
    ratio = f"{theirs.seconds / ours.seconds:.1f}×"
    cells = [row.work, f"{row.size:,}", f"{row.peer}: {theirs}", str(ours), ratio, row.target]
    if tenfold:
        large = run(row.ours, 10 * row.size)
        cells.append(f"{large.seconds / ours.seconds:.1f}× the time, {large.megabytes:.0f} MB")
    click.echo(" | ".join(cells), err=True)
    return cells


@click.command(help=__doc__)
@click.argument("earlier", type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path))
@click.argument("keys", nargs=-1)
@click.option(
    "--phrases", type=click.Path(exists=True, path_type=Path), help="A CSV file whose `name` column has titles."
)
@click.option("--cpu", is_flag=True, help="Compare CPU time, which a busy machine disturbs less than the clock.")
@click.option("--tenfold/--no-tenfold", default=True, help="Also run kindof at ten times each size.")
def main(earlier: Path, keys: tuple[str, ...], phrases: Path | None, cpu: bool, tenfold: bool) -> None:
    parts = {"The command, whole process": command_rows(earlier), "Python, once loaded": python_rows(earlier, phrases)}
    every_key = [row.key for rows in parts.values() for row in rows]
    if unknown := [key for key in keys if not any(each.startswith(key) for each in every_key)]:
        raise click.ClickException(f"no row is called {unknown[0]}; choose among {', '.join(every_key)}")
    headers = ["Work", "Size", "Peer", "kindof", "Faster by", "Target", "Ten times the size"]
    for source in earlier, NOW:
        command(source, "rank", "rattler")  # So that neither is timed while it writes its bytecode.
    results = {
        title: [measured(row, cpu, tenfold) for row in rows if row.key.startswith(keys or "")]
        for title, rows in parts.items()
    }
    for title, cells in results.items():
        if cells:
            table(title, headers[: len(cells[0])], cells)


if __name__ == "__main__":
    main()
