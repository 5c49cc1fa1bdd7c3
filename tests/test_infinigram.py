"""Only against a stand-in on loopback, which answers as the service's documentation says."""

import json

import numpy as np
import pandas as pd
import pytest

import kindof
from kindof.counts import infinigram
from kindof.counts.infinigram import InfiniGram

WORDS = pd.Index(["oak", "oak tree", "tree", "plant"])


class Service:
    def __init__(self, *failures):
        self.failures, self.requests = list(failures), []

    def __call__(self, body):
        self.requests.append(json.loads(body))
        if self.failures and (failure := self.failures.pop(0)):
            return failure
        query = self.requests[-1]["query"]
        count = {"": 2 * 10**12, "oak AND tree": 50, "rattler AND snake": 900}.get(
            query, 0 if " AND " in query else 1000
        )
        return 200, json.dumps({"count": count, "approx": "plant" in query}).encode()


def client(address, tmp_path, pause=0):
    return InfiniGram("index", address, tmp_path / "replies.sqlite", pause=pause, backoff=0)


def test_approximate_zeros_and_nested_terms_are_not_zeros(loopback, tmp_path):
    with loopback(service := Service()) as address:
        found = client(address, tmp_path).together(WORDS, np.array([0, 0, 1, 0]), np.array([2, 3, 2, 2]))
    assert found.tolist() == pytest.approx([50, np.nan, np.nan, 50], nan_ok=True)
    assert service.requests[0] == {
        "index": "index",
        "query_type": "count",
        "query": "oak AND tree",
        "max_diff_tokens": 100,
        "max_clause_freq": 500_000,
    }
    assert len(service.requests) == 2


def test_failures_are_retried(loopback, tmp_path):
    failures = [
        (403, b"Forbidden"),
        (200, b'{"error": "busy"}'),
        (500, b'{"error": "x", "count": 0}'),
        (200, b'{"count": null}'),
        (200, b"{", 9),
    ]
    with loopback(Service(*failures)) as address:
        assert client(address, tmp_path).frequency(WORDS, np.array([0])).tolist() == [1000]


@pytest.mark.parametrize("failures", [[(403, b"")] * 6, [(400, b'{"error": "no such index"}')]])
def test_a_failed_run_resumes_and_then_repeats_offline(loopback, tmp_path, failures):
    with loopback(service := Service(None, *failures)) as address:
        with pytest.raises(kindof.KindofError, match=r"'oak tree': status 40"):
            client(address, tmp_path).frequency(WORDS, np.arange(2))
        assert client(address, tmp_path).frequency(WORDS, np.arange(2)).tolist() == [1000, 1000]
    assert [request["query"] for request in service.requests].count("oak") == 1
    assert client(address, tmp_path).frequency(WORDS, np.arange(2)).tolist() == [1000, 1000]


def test_requests_are_paced(loopback, tmp_path, monkeypatch):
    waits = []
    monkeypatch.setattr(infinigram.time, "sleep", waits.append)
    with loopback(Service()) as address:
        client(address, tmp_path, pause=1000).frequency(WORDS, np.arange(3))
    assert [wait > 900 for wait in waits[1:]] == [True, True]


def test_as_a_source_of_counts(loopback, monkeypatch):
    monkeypatch.setattr(infinigram.time, "sleep", lambda _: None)
    with loopback(service := Service()) as address:
        monkeypatch.setenv("KINDOF_INFINIGRAM_URL", address)
        assert kindof.rank("rattler", ranker="PMI", counts="infini-gram:small").answer == "snake"
    assert {request["index"] for request in service.requests} == {"small"}
