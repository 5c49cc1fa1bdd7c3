import bz2
import gzip
import json
import lzma
import os
import random
import re
import subprocess
import sys
import threading
from collections import Counter
from contextlib import contextmanager
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from xopen import xopen

from kindof import KindofError
from kindof.build.brown import count_nouns
from kindof.counts import progress, shards, tasks, workers
from kindof.counts.file import Counts
from kindof.counts.job import count_corpus
from kindof.counts.matcher import Matcher
from kindof.counts.shards import CountOptions
from kindof.counts.tokens import split_words, tokenise
from kindof.lexicon.spelling import fold

WORDS = ["oak", "tree", "trees", "Oak", "field", "mouse", "mice", "rattler", "snakes", "animal", "the", "tree."]
SINGULAR = {"trees": "tree", "mice": "mouse", "snakes": "snake"}


@pytest.fixture(scope="module")
def matcher(tiny):
    return Matcher([tiny])


def as_dicts(counts):
    terms, tally = counts.terms, counts.tally
    pairs = {
        (terms[key // len(terms)], terms[key % len(terms)]): n
        for key, n in zip(counts.pairs, tally.joint, strict=True)
        if n
    }
    return {term: n for term, n in zip(terms, tally.occurrences, strict=True) if n}, pairs


def counted(matcher, texts, window=0):
    return as_dicts(Counts(matcher.terms, matcher.pairs, matcher.count(texts, window), window))


def brute_force(matcher, texts, window):
    occurrences, joint = Counter(), Counter()
    for words in map(str.split, texts):
        for start in range(0, len(words), window or 999):
            context = " ".join(words[start : start + (window or 999)]).lower().replace(".", " .").split()
            spans = {term: [] for term in matcher.terms}
            for a in range(len(context)):
                for b in range(a + 1, len(context) + 1):
                    spans.get(" ".join([*context[a : b - 1], SINGULAR.get(context[b - 1], context[b - 1])]), []).append(
                        (a, b)
                    )
            occurrences.update({term: len(each) for term, each in spans.items()})
            for pair in (divmod(key, len(matcher.terms)) for key in matcher.pairs):
                word, label = (matcher.terms[at] for at in pair)
                joint[word, label] += all(
                    any(not any(c <= a and b <= d for c, d in spans[other]) for a, b in spans[one])
                    for one, other in [(word, label), (label, word)]
                )
    return dict(+occurrences), dict(+joint)


@given(st.lists(st.lists(st.sampled_from(WORDS), max_size=14).map(" ".join), max_size=5), st.integers(0, 6))
def test_counts_equal_brute_force(matcher, texts, window):
    assert counted(matcher, texts, window) == brute_force(matcher, texts, window)


@pytest.mark.parametrize("text", ["", "the", "--- *", "日本語", "oak"])
def test_text_with_few_nouns_or_none(matcher, text):
    assert counted(matcher, [text]) == brute_force(matcher, [text], 0)


def test_many_blocks_and_slices_equal_brute_force(matcher, documents, monkeypatch):
    monkeypatch.setattr("kindof.counts.matcher._SLICE", 700)
    assert counted(matcher, documents, 5) == brute_force(matcher, documents, 5)


@given(st.lists(st.text("aZ9's’_-.,(|é\0\x1f\u0301 ", max_size=8), min_size=1))
def test_the_short_way_to_tokens_equals_their_definition(words):
    tokens, starts = tokenise(pa.array(words), fold)
    found = [tokens[start:stop].to_pylist() for start, stop in pairwise(starts)]
    assert found == [re.findall(r"[^\W_]+(?:'(?!s\b)[^\W_]+)*|'s\b|[.,(]", fold(word)) for word in words]


def test_words_are_those_of_pythons_split():
    text = "a".join(chr(code) for code in range(sys.maxunicode) if not 0xD800 <= code <= 0xDFFF)
    found = split_words(["", f"  {text}\n ", " "], 0)
    assert [word.strip(" ") for word in found.distinct.take(found.sequence).to_pylist()] == text.split()
    assert found.context_starts.tolist() == [0, len(text.split())]


def test_spelling_and_plurals_are_the_wordnets(tiny, tmp_path, monkeypatch):
    monkeypatch.setenv("KINDOF_HOME", str(tmp_path))
    monkeypatch.setattr(tiny, "forms", lambda word: {tiny.words[word], tiny.words[word] + "í"})
    monkeypatch.setattr(tiny, "fold", str.lower)
    assert counted(Matcher([tiny]), ["oaks OAKÍ oaki óak"])[0] == {"oak": 1}


def test_a_word_inside_the_other_term_does_not_count(matcher):
    assert ("oak tree", "tree") not in counted(matcher, ["An oak tree, and OAK-TREES."])[1]
    assert counted(matcher, ["The oak tree’s a tree"])[1]["oak tree", "tree"] == 1


def test_the_snapshot_counts_phrases_properly():
    from kindof.counts.resources import builtin_counts

    counts = builtin_counts()
    frequency = dict(zip(counts.terms, counts.tally.occurrences, strict=True))
    assert counts.tally.words > 10_000_000
    assert 0 < 20 * frequency["living thing"] < frequency["animal"]


def test_browns_compounds_and_plurals(taxonomy):
    tagged = "real/JJ estate/NN men/NNS dive/VB for/IN attorneys/NNS general/JJ dogs'/NNS$ stamina/NN"
    sentence = [each.split("/") for each in tagged.split()]
    assert count_nouns([sentence], taxonomy) == dict.fromkeys(
        ["real estate", "man", "attorney general", "dog", "stamina"], 1
    )


@pytest.fixture
def documents():
    rng = random.Random(0)
    return [" ".join(rng.choices(WORDS, k=rng.randint(1, 60))) for _ in range(200)]


def count(paths, output, tiny, settings=CountOptions(7), **options):  # noqa: B008
    return as_dicts(count_corpus(paths, output, [tiny], settings, **{"jobs": 1, **options}))


def write_jsonl(path, documents):
    with xopen(path, "wt") as file:
        file.writelines(json.dumps({"Text": each}) + "\n\n" for each in documents)
    return path


@pytest.fixture
def small(monkeypatch):
    """Sizes at which the test's documents make many blocks, parts and batches."""
    monkeypatch.setattr(shards, "BLOCK", 97)
    monkeypatch.setattr(shards, "HEAD", 100)
    monkeypatch.setattr(shards, "_PARQUET_ROWS", 3)
    monkeypatch.setattr(tasks, "BATCH", 1500)
    monkeypatch.setattr(workers, "LOCAL_SIZES", tasks.Sizes(task=2000, largest_part=2100))


def write(path, documents, line_break="\r\n"):
    if "jsonl" in path.name.lower():
        return write_jsonl(path, documents)
    if path.suffix == ".parquet":
        pd.DataFrame({"text": [*documents, None]}).to_parquet(path, row_group_size=20)
    else:
        pack = {".gz": gzip.compress, ".bz2": bz2.compress, ".xz": lzma.compress}.get(path.suffix, bytes)
        path.write_bytes(pack(line_break.join(documents).encode("utf-8-sig")))
    return path


FORMATS = ["a.jsonl", "a.JSONL.gz", "a.jsonl.zst", "a.parquet", "a.txt", "a.txt.gz", "a.bz2", "a.txt.xz"]
BY_LINE = CountOptions(7, lines=True)


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_gives_the_same_counts(tiny, matcher, documents, tmp_path, small, name):
    write(tmp_path / name, documents)
    assert count([tmp_path], tmp_path / "c.kindof", tiny, BY_LINE) == counted(matcher, documents, 7)


@given(st.text("aé\ufeff\r\n", max_size=40), st.integers(1, 12))
def test_the_parts_of_a_file_hold_each_line_once(tmp_path_factory, text, size):
    path = tmp_path_factory.getbasetemp() / "lines.txt"
    path.write_bytes(text.encode("utf-8-sig"))
    parts = shards.divide(shards.rest_of(shards.Shard.at(path)), BY_LINE, size)
    found = [line for part in parts for lines in shards.PartReader(part, BY_LINE) for line in lines]
    assert [line for line in found if line] == [line for line in text.splitlines() if line]


@pytest.mark.parametrize("window", [0, 1, 7])
def test_a_long_text_is_cut_without_changing_its_counts(tiny, matcher, documents, tmp_path, small, window):
    (tmp_path / "a.txt").write_bytes("\u00a0\n".join(documents).encode())
    found = count([tmp_path], tmp_path / "c.kindof", tiny, CountOptions(window))
    assert found == counted(matcher, [" ".join(documents)], window)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="there are no named pipes here")
def test_a_pipe_is_counted(tiny, matcher, documents, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_text, args=["\n".join(documents)], daemon=True).start()
    assert count([pipe], tmp_path / "c.kindof", tiny, BY_LINE) == counted(matcher, documents, 7)


def test_several_processes_write_the_same_bytes(tiny, documents, tmp_path, small):
    paths = [write(tmp_path / name, documents[at:]) for at, name in enumerate(["a.jsonl", "b.txt.gz", "c.parquet"])]
    for jobs in (1, 2):
        count(paths, tmp_path / f"{jobs}.kindof", tiny, jobs=jobs)
    assert (tmp_path / "1.kindof").read_bytes() == (tmp_path / "2.kindof").read_bytes()


@pytest.fixture
def run(cli, tiny, documents, tmp_path):
    """Runs `kindof count`, in a folder that holds a.txt and b.txt, and gives what it said."""
    write(tmp_path / "a.txt", documents[:50])
    write(tmp_path / "b.txt", documents[50:])

    def run(arguments, status=0):
        return cli("count", *arguments.split(), "--wordnet", tiny.store.path, "--jobs", 1, status=status).stderr

    return run


def words(path):
    return Counts.load(path).tally.words


def test_counts_files_add_up(run, cli, tiny, matcher, documents):
    run("a.txt -o a --lines --by-document")
    run("b.txt -o b --lines --by-document")
    run("a b -o sum")
    assert as_dicts(Counts.load("sum")) == counted(matcher, documents)
    ranked = cli("rank", "field mouse", "--counts", "sum", "--ranker", "FR", "--wordnet", tiny.store.path)
    assert ranked.stdout.split("\t")[1] == "mouse"
    run("b.txt -o b")
    assert "different --window" in run("a b -o sum", status=1)


def test_only_a_counts_file_is_replaced(run, tiny):
    Path("wordnet.kindof").write_bytes(tiny.store.path.read_bytes())
    Path("cv.resume").write_text("My life")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert "not a counts file" in run("a.txt -o b.txt", status=1)
    assert "not a counts file" in run("a.txt -o wordnet.kindof", status=1)
    assert "part of the corpus" in run("a.txt -o a.txt", status=1)
    assert "in the way" in run("a.txt -o cv", status=1)
    for output in ("new.csv", "new.kindof.gz", "-"):
        assert "name a .kindof file" in run(f"a.txt -o {output}", status=1)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
    run("a.txt -o c.kindof")
    assert "not a counts file" in run("c.kindof -o b.txt", status=1)
    run("b.txt -o c.kindof")
    assert words("c.kindof") == len(Path("b.txt").read_text().split())


def test_a_counts_file_is_never_added_twice(run):
    run("a.txt -o a.kindof")
    run("b.txt -o b.kindof")
    run("a.kindof a.kindof -o all.kindof")
    assert words("all.kindof") == words("a.kindof")
    run("all.kindof b.kindof -o all.kindof")
    assert "both hold the text of b.txt" in run("all.kindof b.kindof -o all.kindof", status=1)
    assert words("all.kindof") == words("a.kindof") + words("b.kindof")


@pytest.mark.parametrize(("name", "length"), [("copy.txt", 50), ("a.txt.gz", 50), ("a.jsonl", 50), ("a.txt", 200)])
def test_a_source_is_known_when_renamed_converted_or_added_to(run, documents, small, name, length):
    run("a.txt -o a.kindof")
    run(f"{write(Path(name), documents[:length])} b.txt -o again.kindof")
    assert "both hold the text of a.txt" in run("a.kindof again.kindof -o all.kindof", status=1)


def test_other_text_under_the_same_name_adds_up(run, documents):
    run("a.txt -o monday.kindof")
    write(Path("a.txt"), documents[50:])
    run("a.txt -o tuesday.kindof")
    run("monday.kindof tuesday.kindof -o all.kindof")
    assert words("all.kindof") == len(" ".join(documents).split())


def test_a_folder_of_counts_files_is_added_or_refused(run):
    Path("parts").mkdir()
    run("a.txt -o parts/a.kindof")
    run("b.txt -o parts/b.kindof")
    run("parts -o parts/all.kindof")
    assert words("parts/all.kindof") == words("parts/a.kindof") + words("parts/b.kindof")
    assert "may already hold them" in run("parts -o parts/all.kindof", status=1)
    Path("parts/README").write_text("Counts of an oak tree")
    assert "text in parts/README" in run("parts -o all.kindof", status=1)


def test_an_output_in_the_corpus_folder_is_not_an_input(run, documents):
    for _ in range(2):
        run(". -o c.kindof")
        assert words("c.kindof") == len(" ".join(documents).split())


def test_linked_files_are_counted_once_and_nothing_is_skipped_unsaid(run, documents):
    for folder in ("corpus", "elsewhere"):
        Path(folder).mkdir()
    Path("a.txt").rename("corpus/a.txt")
    Path("b.txt").rename("elsewhere/b.txt")
    for name, target in [("linked", "../elsewhere"), ("twice", "../elsewhere"), ("loop", "."), ("z.txt", "a.txt")]:
        Path("corpus", name).symlink_to(target)
    Path("corpus/hard.txt").hardlink_to("corpus/a.txt")
    Path("corpus/.hidden").write_text("oak")
    assert "corpus/.hidden" in run("corpus corpus/a.txt -o c.kindof")
    assert words("c.kindof") == len(" ".join(documents).split())
    Path("corpus/copy.txt").write_bytes(Path("corpus/a.txt").read_bytes())
    assert "copy.txt begins as a.txt does" in run("corpus -o c.kindof")
    Path("corpus/gone").symlink_to("nowhere")
    assert "link to nothing" in run("corpus -o c.kindof", status=1)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-16"])
@pytest.mark.parametrize("lines", ["", "--lines"])
def test_utf_16_is_refused_until_it_is_named(run, encoding, lines):
    Path("a.txt").write_bytes("an oak\na tree".encode(encoding))
    assert "utf-16" in run(f"a.txt {lines} -o c.kindof", status=1)
    run(f"a.txt {lines} -o c.kindof --encoding {encoding}")
    assert as_dicts(Counts.load("c.kindof"))[0] == {"oak": 1, "tree": 1}


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: content[:-200] + bytes(200),
        lambda content: content[:-200],
        lambda content: content.replace(b'"window": 100', b'"window": 101'),
    ],
    ids=["zeroed", "truncated", "header"],
)
def test_a_damaged_counts_file_is_noticed_and_can_be_made_again(run, cli, damage):
    run("a.txt -o a.kindof")
    whole = Path("a.kindof").read_bytes()
    Path("a.kindof").write_bytes(damage(whole))
    assert "damaged" in run("a.kindof -o c.kindof", status=1)
    assert "damaged" in cli("rank", "oak", "--ranker", "PMI", "--counts", "a.kindof", status=1).stderr
    run("a.txt -o a.kindof")
    assert Path("a.kindof").read_bytes() == whole


def test_a_counts_file_of_the_first_release_opens_whole_and_adds_once(run, cli, root, matcher):
    """kindof 0.1.0 wrote the file, with `--window 4` and the tiny wordnet, from this text."""
    text = "An oak tree is a tree. The rattler, a snake, eats field mice and other animals."
    Path("old.kindof").write_bytes((root / "tests/stored/counts-format-1.kindof").read_bytes())
    old = Counts.load("old.kindof")
    assert (as_dicts(old), old.tally.words, old.contexts, old.window) == (counted(matcher, [text], 4), 16, 4, 4)
    run("a.txt -o a.kindof --window 4")
    assert "does not record" in run("old.kindof a.kindof -o all.kindof")
    assert words("all.kindof") == 16 + words("a.kindof")
    Path("same.txt").write_text(text)
    run("same.txt -o same.kindof --window 4")
    for other in ("all.kindof", "same.kindof"):
        assert "count it twice" in run(f"{other} old.kindof -o c.kindof", status=1)


def test_a_damaged_cache_of_what_to_count_is_rebuilt(run, tmp_path, monkeypatch):
    monkeypatch.setenv("KINDOF_HOME", str(tmp_path / "home"))
    run("a.txt -o 1.kindof")
    [cached] = tmp_path.glob("home/compiled/targets-*.kindof")
    cached.write_bytes(cached.read_bytes()[:-64])
    assert "damaged" in run("a.txt -o 2.kindof")
    assert "damaged" not in run("a.txt -o 3.kindof")
    monkeypatch.setenv("KINDOF_HOME", "a.txt")  # There can be no cache at all.
    run("a.txt -o 4.kindof")
    assert len({Path(f"{number}.kindof").read_bytes() for number in (1, 2, 3, 4)}) == 1


def test_a_damaged_shard_is_named_and_the_run_resumes_once_it_is_mended(
    tiny, matcher, documents, tmp_path, small, capsys
):
    paths = [write(tmp_path / "a.jsonl", documents[:150]), write(tmp_path / "b.jsonl.gz", documents[150:151])]
    paths[1].write_bytes(paths[1].read_bytes()[:20])
    with pytest.raises(KindofError, match=r"b\.jsonl\.gz is damaged"):
        count(paths, tmp_path / "c.kindof", tiny)
    assert not (tmp_path / "c.kindof").exists()
    write_jsonl(paths[1], documents[150:])
    assert count(paths, tmp_path / "c.kindof", tiny) == counted(matcher, documents, 7)
    assert "Resuming after" in capsys.readouterr().err
    assert not (tmp_path / "c.kindof.resume").exists()


@pytest.fixture
def interrupted(tiny, tmp_path, small):
    """Counts a file into c.kindof, but is interrupted after some tasks."""

    def start(path, settings=BY_LINE, after=4):
        add, added = progress.Progress.add, []

        def add_or_interrupt(self, result):
            if len(added) == after:
                raise KeyboardInterrupt
            added.append(add(self, result))

        with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(progress.Progress, "add", add_or_interrupt)
            count([path], tmp_path / "c.kindof", tiny, settings)

    return start


@pytest.mark.parametrize("name", ["a.jsonl", "a.txt.gz", "a.parquet", "a.txt"])
@pytest.mark.parametrize("sizes", [tasks.Sizes(3000, 10**6), None], ids=["workers read", "coordinator reads"])
def test_an_interrupted_run_resumes_whoever_reads(
    tiny, documents, tmp_path, interrupted, monkeypatch, capsys, name, sizes
):
    path = write(tmp_path / name, documents)
    count([path], tmp_path / "whole.kindof", tiny, BY_LINE)
    interrupted(path)
    monkeypatch.setattr(workers, "LOCAL_SIZES", sizes)
    if sizes is None:
        interrupted(path, after=2)
    count([path], tmp_path / "c.kindof", tiny, BY_LINE)
    assert "Resuming after" in capsys.readouterr().err
    assert (tmp_path / "c.kindof").read_bytes() == (tmp_path / "whole.kindof").read_bytes()


@pytest.mark.parametrize("change", ["text", "options", "truncated", "emptied", "zeroed"])
def test_a_run_starts_again_if_it_cannot_resume(tiny, matcher, documents, tmp_path, interrupted, capsys, change):
    path, resume = write(tmp_path / "a.jsonl", documents), tmp_path / "c.kindof.resume"
    interrupted(path, replace(BY_LINE, window=3) if change == "options" else BY_LINE)
    saved = resume.read_bytes()
    damaged = {"truncated": saved[:-9], "emptied": b"", "zeroed": saved[:-200] + bytes(200)}
    resume.write_bytes(damaged.get(change, saved))
    if change == "text":
        write(path, documents := documents[::-1][:-1])
    assert count([path], tmp_path / "c.kindof", tiny, BY_LINE) == counted(matcher, documents, 7)
    assert "starts again" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", b'{"text": "a"}\n{"text', "line 2 is not JSON"),
        ("a.jsonl", b'{"text": "a"}\r\n' * 500 + b'{"text": 5}', "line 501 has no text"),
        ("a.jsonl", b'{"body": "a"}', "no field 'text', only body"),
        ("a.txt", b"caf\xe9", "not utf-8"),
        ("a.parquet", b"oak", "damaged"),
        ("a.txt", b" \n", "no words"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_shards(tiny, tmp_path, small, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(KindofError, match=message) as raised:
        count([tmp_path / name], tmp_path / "c.kindof", tiny)
    assert name in str(raised.value)


@contextmanager
def dask_workers(scheduler, folder):
    """Two worker processes, on loopback."""
    options = "--host 127.0.0.1 --nthreads 1 --no-nanny --no-dashboard --dashboard-address 127.0.0.1:0"
    command = [sys.executable, "-m", "dask", "worker", scheduler.scheduler_address, *options.split()]
    started = [subprocess.Popen(command, cwd=folder) for _ in range(2)]
    try:
        scheduler.wait_for_workers(2, timeout=120)
        yield started
    finally:
        for worker in started:
            worker.kill()
            worker.wait()


@pytest.mark.slow
def test_a_cluster(tiny, matcher, documents, tmp_path, small, monkeypatch, capsys):
    from distributed import LocalCluster

    add, results, read_here = progress.Progress.add, [], []
    monkeypatch.setattr(progress.Progress, "add", lambda self, result: results.append(add(self, result)))
    monkeypatch.setattr(tasks, "PartReader", lambda *given: read_here.append(given) or shards.PartReader(*given))

    def on_cluster(texts):
        results.clear()
        paths = [write(tmp_path / name, texts) for name in ("a.jsonl", "b.txt", "c.txt", "d.jsonl")]
        found = count(paths, tmp_path / "c.kindof", tiny, BY_LINE, scheduler=cluster.scheduler_address)
        assert found == counted(matcher, texts * len(paths), 7)
        return len(results)

    with (
        LocalCluster(n_workers=0, host="127.0.0.1", protocol="tcp", dashboard_address=None) as cluster,
        dask_workers(cluster, tmp_path) as started,
    ):
        # Workers that reach the files read them, and ten times the text makes no more tasks.
        assert on_cluster(documents * 10) <= on_cluster(documents) + 1
        assert not read_here
        # Workers that find other files at those paths are sent the text.
        with pytest.MonkeyPatch.context() as patch:
            at = shards.Shard.at
            patch.setattr(shards.Shard, "at", lambda name: replace(at(name), modified=0))
            on_cluster(documents)
        assert (len(read_here), "sent from here" in capsys.readouterr().err) == (4, True)

        def add_and_kill(self, result):
            results.append(add(self, result))
            if len(results) == 3:
                started[0].kill()

        monkeypatch.setattr(progress.Progress, "add", add_and_kill)
        assert (on_cluster(documents) > 8, started[0].wait(), started[1].poll()) == (True, -9, None)
