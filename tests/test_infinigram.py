"""On loopback only: counts against infini-gram's own engine, and failures against a stand-in."""

import json
import random
import re
from contextlib import ExitStack

import numpy as np
import pandas as pd
import pytest

import kindof
from kindof.counts import infinigram, infinigram_service
from kindof.counts.infinigram import InfiniGram
from kindof.counts.infinigram_service import Service
from kindof.lexicon.editions import builtin_taxonomy

WORDS = pd.Index(["oak", "oak tree", "tree", "plant"])
# Words that are more than one token.
PIECES = {"impala": "imp ala", "snakes": "snake s", "carpet": "car pet"}


def split(text):
    return [token for word in re.findall(r"\w+|[,.]", text) for token in f"▁{PIECES.get(word, word)}".split()]


def client(address, tmp_path, pause=0):
    return InfiniGram(
        Service("index", address, tmp_path / "replies.sqlite", pause=pause, backoff=0), builtin_taxonomy()
    )


def frequency(counts, *words):
    return counts.frequency(pd.Index(words), np.arange(len(words))).tolist()


def together(counts, word, label):
    return counts.together(pd.Index([word, label]), np.array([0]), np.array([1]))[0]


@pytest.fixture
def serve(loopback, tmp_path, monkeypatch):
    """Indexes documents, each followed by enough other words to keep it apart from the next, and gives a client."""
    pytest.importorskip("infini_gram")
    from engine import Engine

    monkeypatch.setattr(infinigram_service, "DISTANCE", 4)
    rng = random.Random(0)

    def start(documents, shards=1):
        padded = [f"{each} {' '.join(str(rng.randrange(999)) for _ in range(9))}" for each in documents]
        engine = Engine(tmp_path, rng.sample(padded, len(padded)), split, shards)
        return client(servers.enter_context(loopback(engine)), tmp_path)

    with ExitStack() as servers:
        yield start


def test_words_are_asked_in_their_own_case(serve):
    counts = serve(["Portugal is a country"] * 3 + ["Turkey is a country"] * 2 + ["a turkey"] * 4)
    assert frequency(counts, "portugal", "turkey") == [3, 6]
    assert (together(counts, "portugal", "country"), together(counts, "turkey", "country")) == (3, 2)


def test_the_start_of_a_longer_word_is_not_the_word(serve):
    counts = serve(["an impala, an animal"] * 97 + ["a carpet, a vehicle"] * 6 + ["a car, a vehicle"] * 4)
    assert frequency(counts, "imp", "impala", "car") == [0, 97, 4]
    assert (together(counts, "imp", "animal"), together(counts, "impala", "animal")) == (0, 97)
    assert np.isnan(together(counts, "car", "vehicle"))


def test_plurals_do_not_stop_a_pair_from_being_counted(serve):
    counts = serve(["a snake, an animal"] * 10 + ["snakes, an animal"] * 30)
    assert (frequency(counts, "snake"), together(counts, "snake", "animal")) == ([10], 10)


@pytest.mark.parametrize(("trees", "shards"), [(950, 1), (1500, 1), (1990, 1), (2900, 1), (1900, 2)])
def test_a_sampled_pair_is_scaled_to_its_true_count(serve, monkeypatch, trees, shards):
    for module in (infinigram, infinigram_service):
        monkeypatch.setattr(module, "MAX_CLAUSE_FREQUENCY", 1000)
    counts = serve(["oak , tree"] * 800 + ["tree"] * (trees - 800) + ["plant"], shards)
    assert together(counts, "oak", "tree") == pytest.approx(800, rel=0.12)
    assert np.isnan(together(counts, "plant", "tree")) == (trees > 1000)


def test_nested_terms_and_operators_are_never_counted(serve):
    counts = serve(["an oak tree", "an AND gate is a circuit"])
    assert np.isnan([together(counts, "oak tree", "tree"), together(counts, "and gate", "circuit")]).all()
    assert np.isnan(frequency(counts, "and gate")).all()


class StandIn:
    """Gives each of `failures` in turn, and then replies. Every term has 1,000 hits."""

    def __init__(self, *failures):
        self.failures, self.requests = list(failures), []

    def __call__(self, body):
        self.requests.append(request := json.loads(body))
        if self.failures and (failure := self.failures.pop(0)):
            return failure
        if request["query_type"] == "ntd":
            reply = {"prompt_cnt": 1000, "result_by_token_id": {"5": {"cont_cnt": 1000, "token": "▁the"}}}
        else:
            reply = {"count": {"": 2 * 10**12, "rattler AND snake": 900}.get(request["query"], 0)}
        return 200, json.dumps(reply | {"approx": "plant" in request["query"]}).encode()


def test_an_approximate_zero_is_not_a_zero(loopback, tmp_path):
    with loopback(service := StandIn()) as address:
        found = client(address, tmp_path).together(WORDS, np.array([0, 0, 0]), np.array([3, 2, 3]))
    assert found.tolist() == pytest.approx([np.nan, 0, np.nan], nan_ok=True)
    limits = {"max_diff_tokens": 100, "max_clause_freq": 500_000}
    assert service.requests.count({"index": "index", "query_type": "count", "query": "oak AND plant", **limits}) == 1


def test_failures_are_retried(loopback, tmp_path):
    failures = [
        (403, b"Forbidden"),
        (200, b'{"error": "busy"}'),
        (500, b'{"error": "x", "prompt_cnt": 0, "result_by_token_id": {}}'),
        (200, b'{"prompt_cnt": null, "result_by_token_id": {}}'),
        (200, b"{", 9),
    ]
    with loopback(StandIn(*failures)) as address:
        assert frequency(client(address, tmp_path), "oak") == [1000]


@pytest.mark.parametrize("failures", [[(403, b"")] * 6, [(400, b'{"error": "no such index"}')]])
def test_a_failed_run_resumes_and_then_repeats_offline(loopback, tmp_path, failures):
    with loopback(service := StandIn(None, *failures)) as address:
        with pytest.raises(kindof.KindofError, match=r"'oak tree': status 40"):
            frequency(client(address, tmp_path), "oak", "oak tree")
        assert frequency(client(address, tmp_path), "oak", "oak tree") == [1000, 1000]
    assert [request["query"] for request in service.requests].count("oak") == 1
    assert frequency(client(address, tmp_path), "oak", "oak tree") == [1000, 1000]


@pytest.mark.parametrize("kept", [10, 5000])
def test_a_truncated_cache_is_rebuilt(loopback, tmp_path, capsys, kept):
    cache = tmp_path / "replies.sqlite"
    with loopback(StandIn()) as address:
        frequency(client(address, tmp_path), "oak")
        cache.write_bytes(cache.read_bytes()[:kept])
        assert frequency(client(address, tmp_path), "oak") == [1000]
    assert "damaged" in capsys.readouterr().err


def test_requests_are_paced(loopback, tmp_path, monkeypatch):
    waits = []
    monkeypatch.setattr(infinigram_service.time, "sleep", waits.append)
    with loopback(StandIn()) as address:
        frequency(client(address, tmp_path, pause=1000), "oak", "oak tree", "plant")
    assert [wait > 900 for wait in waits[1:]] == [True, True]


def test_as_a_source_of_counts(loopback, monkeypatch):
    monkeypatch.setattr(infinigram_service.time, "sleep", lambda _: None)
    with loopback(service := StandIn()) as address:
        monkeypatch.setenv("KINDOF_INFINIGRAM_URL", address)
        assert kindof.rank("rattler", ranker="PMI", counts="infini-gram:small").answer == "snake"
    assert {request["index"] for request in service.requests} == {"small"}
