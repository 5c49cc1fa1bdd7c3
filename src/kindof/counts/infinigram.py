"""Counts from the infini-gram service (Liu et al. 2024), the nearest thing to the paper's Yahoo!."""

from __future__ import annotations

import json
import os
import re
import sqlite3
import time
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import httpx
import numpy as np
import pandas as pd
from tenacity import Retrying, retry_if_exception_type, stop_after_attempt, wait_exponential
from tqdm import tqdm

from kindof.core.arrays import Floats, Ints
from kindof.core.errors import KindofError
from kindof.core.files import home

URL = "https://api.infini-gram.io/"
INDEX = "v4_dolma-v1_7_llama"
DISTANCE = 100
MAX_CLAUSE_FREQUENCY = 500_000
MAX_QUERY = 1000
MAX_NEW_QUERIES = 200_000


class _TryAgainError(Exception):
    pass


class InfiniGram:
    """A `CountSource` that asks once for each count, and keeps every reply on disk.

    The service counts occurrences within `DISTANCE` tokens of each other, to either side. That is read as a corpus
    of contexts of twice that length, each of which holds a word at most once.
    """

    def __init__(self, index: str, url: str, cache: Path, *, pause: float = 0.5, backoff: float = 2.0) -> None:
        self.name = f"infini-gram:{index}"
        self._index, self._url, self._cache, self._pause = index, url, cache, pause
        self._retrying = Retrying(
            retry=retry_if_exception_type(_TryAgainError),
            wait=wait_exponential(backoff),
            stop=stop_after_attempt(6),
            reraise=True,
        )
        self._last = 0.0

    @classmethod
    def named(cls, source: str) -> InfiniGram:
        """From 'infini-gram' or 'infini-gram:INDEX'."""
        url = os.environ.get("KINDOF_INFINIGRAM_URL", URL)
        return cls(source.partition(":")[2] or INDEX, url, home() / "infini-gram.sqlite")

    @property
    def contexts(self) -> int:
        return max(int(self._counts([""])[0]) // (2 * DISTANCE), 1)

    def frequency(self, vocabulary: pd.Index, words: Ints) -> Floats:
        return self._counts([_query(word) for word in vocabulary[words]])

    def presence(self, vocabulary: pd.Index, words: Ints) -> Floats:
        return np.minimum(self.frequency(vocabulary, words), self.contexts)

    def together(self, vocabulary: pd.Index, words: Ints, labels: Ints) -> Floats:
        """NaN where one term is inside the other, as the service would count that as a co-occurrence."""
        terms = zip(vocabulary[words], vocabulary[labels], strict=True)
        return self._counts([None if _nested(*pair) else _query(*sorted(pair)) for pair in terms])

    def _counts(self, queries: Sequence[str | None]) -> Floats:
        self._cache.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self._cache, timeout=60, isolation_level=None)) as db:
            db.execute("CREATE TABLE IF NOT EXISTS replies (request TEXT PRIMARY KEY, count INTEGER, approx INTEGER)")

            def kept(query: str) -> Any:
                return db.execute("SELECT count, approx FROM replies WHERE request = ?", [self._key(query)]).fetchone()

            replies = {query: kept(query) for query in dict.fromkeys(queries) if query is not None}
            new = [query for query, reply in replies.items() if reply is None]
            if len(new) > MAX_NEW_QUERIES:
                raise KindofError(f"this needs {len(new):,} requests to infini-gram; the limit is {MAX_NEW_QUERIES:,}")
            if new:
                with httpx.Client(timeout=60) as client:
                    for query in tqdm(new, "infini-gram", unit=" queries", disable=None):
                        replies[query] = self._ask(client, query)
                        db.execute(
                            "INSERT OR REPLACE INTO replies VALUES (?, ?, ?)", [self._key(query), *replies[query]]
                        )
        # A zero from a subsample is not a true zero.
        counts = {query: np.nan if approx and not count else count for query, (count, approx) in replies.items()}
        return np.array([np.nan if query is None else counts[query] for query in queries], dtype=float)

    def _request(self, query: str) -> dict[str, Any]:
        request = {"index": self._index, "query_type": "count", "query": query}
        limits = {"max_diff_tokens": DISTANCE, "max_clause_freq": MAX_CLAUSE_FREQUENCY}
        return request | limits if " AND " in query else request

    def _key(self, query: str) -> str:
        return json.dumps([self._url, self._request(query)])

    def _ask(self, client: httpx.Client, query: str) -> tuple[int, bool]:
        try:
            return self._retrying(self._post, client, query)
        except _TryAgainError as error:
            raise KindofError(
                f"infini-gram failed on {query!r}: {error}. Replies so far are kept; run again to resume"
            ) from None

    def _post(self, client: httpx.Client, query: str) -> tuple[int, bool]:
        time.sleep(max(0, self._last + self._pause - time.monotonic()))
        try:
            response = client.post(self._url, json=self._request(query))
        except httpx.HTTPError as error:
            raise _TryAgainError(str(error) or type(error).__name__) from error
        finally:
            self._last = time.monotonic()
        try:
            reply = dict(response.json())
        except (ValueError, TypeError):
            reply = {}
        count = reply.get("count")
        if response.status_code == 200 and "error" not in reply and type(count) is int and count >= (query == ""):
            return count, bool(reply.get("approx"))
        problem = f"status {response.status_code}, {str(reply.get('error', 'no count in the reply'))[:200]}"
        if response.status_code == 400:
            raise KindofError(f"infini-gram refused {query!r}: {problem}")
        raise _TryAgainError(problem)


def _query(*terms: str) -> str | None:
    """Terms are folded to lower case, so none can hold the service's AND or OR."""
    query = " AND ".join(terms)
    return query if len(query) <= MAX_QUERY else None


def _nested(a: str, b: str) -> bool:
    """The service matches tokens from the start of a word, so 'snake' is also inside 'snakes' and 'snakebird'."""
    return any(re.search(rf"(?<!\w){re.escape(inner)}", outer) for inner, outer in ((a, b), (b, a)))
