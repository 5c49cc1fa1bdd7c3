"""kindof count."""

import codecs
import gc
from pathlib import Path

import click

from kindof.cli import options
from kindof.core.terminal import counted, note

_LARGEST_HEAP_BLOCK = 33_000_000
"""Just under the 32 MiB up to which glibc's malloc raises its thresholds; see M_MMAP_THRESHOLD in mallopt(3)."""


def _prepare_memory() -> None:
    """Spare this process and its workers about a tenth of their time. Neither step changes any result."""
    # The libraries' objects last to the end, so the garbage collector need not search them.
    gc.freeze()
    # Once it has freed a block this large, malloc keeps one batch's memory for the next instead of returning it.
    bytes(_LARGEST_HEAP_BLOCK)


@click.command()
@click.argument("corpus", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("-o", "--output", required=True, type=click.Path(dir_okay=False, path_type=Path), help="The counts file.")
@click.option("--window", type=click.IntRange(1, 1_000_000), default=100, show_default=True, help="Words in a context.")
@click.option("--by-document", is_flag=True, help="Make each whole document a context instead.")
@click.option("--lines", is_flag=True, help="In text files each line is a document. Default: each file.")
@click.option("--field", default="text", show_default=True, help="Where the text is in JSON Lines and Parquet.")
@options.encoding
@click.option("--wordnet", "wordnets", multiple=True, metavar="SOURCE", help="Whose nouns to count; may be repeated.")
@click.option("--jobs", type=click.IntRange(min=1), help="Processes. Default: one for each core.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
def count(
    corpus: tuple[Path, ...],
    output: Path,
    window: int,
    by_document: bool,
    lines: bool,
    field: str,
    encoding: str,
    wordnets: tuple[str, ...],
    jobs: int | None,
    scheduler: str | None,
) -> None:
    """Count nouns and their co-occurrences in your own files, for --counts.

    CORPUS is files or folders of text, JSON Lines or Parquet, plain or compressed (gz, bz2, xz, zst). Given counts
    files instead, it adds them up, unless two hold the same text. After an interruption,
    the same command resumes.

    \b
    Examples:
      kindof count wiki/ news.jsonl.gz -o mine.kindof
      kindof count part1.kindof part2.kindof -o all.kindof
    """
    from kindof.core.decoding import declared_encoding
    from kindof.counts.job import count_corpus
    from kindof.counts.shards import CountOptions
    from kindof.lexicon.editions import open_wordnet

    _prepare_memory()
    codec = codecs.lookup(declared_encoding(b"", encoding)).name
    settings = CountOptions(0 if by_document else window, field, lines, "utf-8-sig" if codec == "utf-8" else codec)
    taxonomies = [open_wordnet(each) for each in wordnets or [None]]
    counts = count_corpus(corpus, output, taxonomies, settings, jobs=jobs, scheduler=scheduler)
    tally = counts.tally
    pairs = counted((tally.joint > 0).sum(), "pair")
    note(f"{counted(tally.words, 'word')} in {counted(tally.contexts, 'context')}; {pairs} seen together.")
