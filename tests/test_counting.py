import bz2
import gzip
import json
import lzma
import random
import subprocess
import sys
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from xopen import xopen

from kindof import KindofError
from kindof.build.brown import count_nouns
from kindof.counts import job, shards
from kindof.counts.file import Counts, merge
from kindof.counts.matcher import Matcher
from kindof.counts.shards import Reading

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


def count(paths, output, tiny, reading=Reading(7), **options):  # noqa: B008
    return as_dicts(job.count_corpus(paths, output, [tiny], reading, **{"jobs": 1, **options}))


def write_jsonl(path, documents):
    with xopen(path, "wt") as file:
        file.writelines(json.dumps({"Text": each}) + "\n\n" for each in documents)
    return path


@pytest.mark.parametrize(
    "name", ["a.jsonl", "a.JSONL.gz", "a.jsonl.zst", "a.parquet", "a.txt", "a.txt.gz", "a.bz2", "a.txt.xz"]
)
def test_every_format_gives_the_same_counts(tiny, matcher, documents, tmp_path, name):
    path = tmp_path / name
    if "jsonl" in name.lower():
        write_jsonl(path, documents)
    elif "parquet" in name:
        pd.DataFrame({"text": [*documents, None]}).to_parquet(path)
    else:
        pack = {".gz": gzip.compress, ".bz2": bz2.compress, ".xz": lzma.compress}.get(path.suffix, bytes)
        path.write_bytes(pack("\r\n".join(documents).encode("utf-8-sig")))
    assert count([tmp_path], tmp_path / "c.kindof", tiny, Reading(7, lines=True)) == counted(matcher, documents, 7)


@pytest.mark.parametrize("window", [0, 1, 7])
def test_a_long_text_is_cut_without_changing_its_counts(tiny, matcher, documents, tmp_path, monkeypatch, window):
    monkeypatch.setattr(shards, "BATCH", 400)
    (tmp_path / "a.txt").write_text("\n".join(documents))
    assert count([tmp_path], tmp_path / "c.kindof", tiny, Reading(window)) == counted(
        matcher, [" ".join(documents)], window
    )


def test_several_processes_write_the_same_bytes(tiny, documents, tmp_path, monkeypatch):
    monkeypatch.setattr(shards, "BATCH", 2000)
    for jobs in (1, 2):
        count([write_jsonl(tmp_path / "a.jsonl", documents)], tmp_path / f"{jobs}.kindof", tiny, jobs=jobs)
    assert (tmp_path / "1.kindof").read_bytes() == (tmp_path / "2.kindof").read_bytes()


def test_counts_files_add_up(cli, tiny, matcher, documents, tmp_path):
    for name, part in [("a", documents[:50]), ("b", documents[50:])]:
        cli(
            "count",
            write_jsonl(tmp_path / f"{name}.jsonl", part),
            "-o",
            name,
            "--wordnet",
            tiny.store.path,
            "--jobs",
            1,
            "--by-document",
        )
    cli("count", "a", "b", "-o", "sum")
    assert as_dicts(Counts.load("sum")) == counted(matcher, documents)
    assert (
        cli("rank", "field mouse", "--counts", "sum", "--ranker", "FR", "--wordnet", tiny.store.path).stdout.split(
            "\t"
        )[1]
        == "mouse"
    )
    with pytest.raises(KindofError, match="different --window"):
        merge([Counts.load("a"), Counts(matcher.terms, matcher.pairs, matcher.count([], 5), 5)])


def test_a_damaged_shard_is_named_and_the_run_resumes_once_it_is_mended(
    tiny, matcher, documents, tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr(shards, "BATCH", 1000)
    paths = [
        write_jsonl(tmp_path / "a.jsonl", documents[:150]),
        write_jsonl(tmp_path / "b.jsonl.gz", documents[150:151]),
    ]
    paths[1].write_bytes(paths[1].read_bytes()[:20])
    with pytest.raises(KindofError, match=r"b\.jsonl\.gz is damaged"):
        count(paths, tmp_path / "c.kindof", tiny)
    assert not (tmp_path / "c.kindof").exists()
    write_jsonl(paths[1], documents[150:])
    assert count(paths, tmp_path / "c.kindof", tiny) == counted(matcher, documents, 7)
    assert "Resuming after" in capsys.readouterr().err
    assert not (tmp_path / "c.kindof.resume").exists()


@pytest.mark.parametrize("changed", [False, True])
def test_an_interrupted_run_resumes_unless_its_files_changed(tiny, matcher, documents, tmp_path, monkeypatch, changed):
    monkeypatch.setattr(shards, "BATCH", 1000)
    path, real, batches = write_jsonl(tmp_path / "a.jsonl", documents), Matcher.count, []

    def interrupted(self, texts, window):
        batches.append(texts)
        if len(batches) == 10:
            raise KeyboardInterrupt
        return real(self, texts, window)

    monkeypatch.setattr(Matcher, "count", interrupted)
    with pytest.raises(KeyboardInterrupt):
        count([path], tmp_path / "c.kindof", tiny)
    if changed:
        write_jsonl(path, documents := documents[::-1][:-1])
    found = count([path], tmp_path / "c.kindof", tiny)
    assert (batches[11][0] == documents[0]) == changed
    assert found == counted(matcher, documents, 7)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", b'{"text": "a"}\n{"text', "line 2 is not JSON"),
        ("a.jsonl", b'{"body": "a"}', "no field 'text', only body"),
        ("a.txt", b"caf\xe9", "not utf-8"),
        ("a.parquet", b"oak", "damaged"),
        ("a.txt", b" \n", "no words"),
    ],
)
def test_bad_shards(tiny, tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(KindofError, match=message) as raised:
        count([tmp_path / name], tmp_path / "c.kindof", tiny)
    assert name in str(raised.value)


@pytest.mark.slow
def test_a_cluster_that_loses_a_worker_counts_the_same(tiny, matcher, documents, tmp_path, monkeypatch):
    from distributed import Client, LocalCluster

    monkeypatch.setattr(shards, "BATCH", 300)
    with (
        LocalCluster(n_workers=0, host="127.0.0.1", protocol="tcp", dashboard_address=None) as cluster,
        Client(cluster) as client,
    ):
        address = cluster.scheduler_address
        options = [
            "--host",
            "127.0.0.1",
            "--nthreads",
            "1",
            "--no-nanny",
            "--no-dashboard",
            "--dashboard-address",
            "127.0.0.1:0",
        ]
        workers = [
            subprocess.Popen([sys.executable, "-m", "dask", "worker", address, *options], cwd=tmp_path)
            for _ in range(2)
        ]
        add, added = job._Progress.add, []

        def add_and_kill(*arguments):
            added.append(add(*arguments))
            if len(added) == 20:
                workers[0].kill()

        try:
            client.wait_for_workers(2, timeout=120)
            monkeypatch.setattr(job._Progress, "add", add_and_kill)
            found = count(
                [write_jsonl(tmp_path / "a.jsonl", documents)], tmp_path / "c.kindof", tiny, scheduler=address
            )
            assert (len(added) > 60, workers[0].wait(), workers[1].poll()) == (True, -9, None)
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()
    assert found == counted(matcher, documents, 7)
    assert np.array_equal(Counts.load(tmp_path / "c.kindof").pairs, matcher.pairs)
