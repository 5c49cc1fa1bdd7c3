"""Asking the infini-gram service, politely, and keeping its replies.

The service counts *hits*: places where a string's tokens occur, in exactly that letter case, even as the start of a
longer word.
"""

from __future__ import annotations

import json
import re
import sqlite3
import time
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import httpx
from tenacity import Retrying, retry_if_exception_type, stop_after_attempt, wait_exponential
from tqdm import tqdm

from kindof.core.errors import KindofError
from kindof.core.terminal import note

DISTANCE = 100
"""Two terms occur together if they are within this many tokens."""
MAX_CLAUSE_FREQUENCY = 500_000
"""To count a pair, the service looks at no more than this many hits of each term."""
MAX_NEW_QUERIES = 200_000


class Hits(NamedTuple):
    """A reply about a pair of terms, or about the empty string, whose hits are all the tokens."""

    total: int
    approximate: bool


class TermHits(NamedTuple):
    """A reply about one term: its hits, those at which the word ends, and those that go on with a plural's s."""

    total: int
    whole: int
    plural: int
    approximate: bool


_Reply = TypeVar("_Reply", Hits, TermHits)


class _TryAgainError(Exception):
    pass


class Service:
    """Asks each question once, and keeps every reply in the SQLite file `cache`.

    Requests are `pause` seconds apart. One that fails is tried again after `backoff` seconds, then ever later.
    """

    def __init__(self, index: str, url: str, cache: Path, *, pause: float = 0.5, backoff: float = 2.0) -> None:
        self.index, self._url, self._cache, self._pause = index, url, cache, pause
        self._retrying = Retrying(
            retry=retry_if_exception_type(_TryAgainError),
            wait=wait_exponential(backoff),
            stop=stop_after_attempt(6),
            reraise=True,
        )
        self._last = 0.0

    def tokens(self) -> int:
        """The size of the index."""
        return self._replies([""], {"query_type": "count"}, _read_size, Hits)[""].total

    def terms(self, terms: Iterable[str]) -> dict[str, TermHits]:
        """Each term's hits, sorted by the token that comes next."""
        return self._replies(terms, {"query_type": "ntd"}, _read_next_tokens, TermHits)

    def pairs(self, pairs: Iterable[tuple[str, str]]) -> dict[tuple[str, str], Hits]:
        """How often each pair's hits are within `DISTANCE` tokens of each other."""
        queries = {pair: " AND ".join(sorted(pair)) for pair in pairs}
        settings = {"query_type": "count", "max_diff_tokens": DISTANCE, "max_clause_freq": MAX_CLAUSE_FREQUENCY}
        replies = self._replies(queries.values(), settings, _read_count, Hits)
        return {pair: replies[query] for pair, query in queries.items()}

    def _replies(
        self, queries: Iterable[str], settings: dict[str, Any], read: Callable[[Any], _Reply], kind: type[_Reply]
    ) -> dict[str, _Reply]:
        """The reply to each query, from the cache or else the service. `read` makes a `kind` of the service's JSON."""
        requests = {query: {"index": self.index, "query": query, **settings} for query in queries}
        keys = {query: json.dumps([self._url, request]) for query, request in requests.items()}
        with closing(self._open_cache()) as cache:
            replies = {}
            for query, key in keys.items():
                if row := cache.execute("SELECT reply FROM hits WHERE request = ?", [key]).fetchone():
                    replies[query] = kind(*json.loads(row[0]))
            new = [query for query in requests if query not in replies]
            if len(new) > MAX_NEW_QUERIES:
                raise KindofError(f"this needs {len(new):,} requests to infini-gram; the limit is {MAX_NEW_QUERIES:,}")
            if new:
                with httpx.Client(timeout=60) as client:
                    for query in tqdm(new, "infini-gram", unit=" queries", disable=None):
                        replies[query] = reply = self._ask(client, requests[query], read)
                        cache.execute("INSERT OR REPLACE INTO hits VALUES (?, ?)", [keys[query], json.dumps(reply)])
        return replies

    def _open_cache(self) -> sqlite3.Connection:
        self._cache.parent.mkdir(parents=True, exist_ok=True)
        if self._cache.exists() and _is_damaged(self._cache):
            note(f"The cached file {self._cache} is damaged, so its questions will be asked again.")
            self._cache.unlink()
        cache = sqlite3.connect(self._cache, timeout=60, isolation_level=None)
        cache.execute("CREATE TABLE IF NOT EXISTS hits (request TEXT PRIMARY KEY, reply TEXT)")
        return cache

    def _ask(self, client: httpx.Client, request: dict[str, Any], read: Callable[[Any], _Reply]) -> _Reply:
        try:
            return self._retrying(self._post, client, request, read)
        except _TryAgainError as error:
            raise KindofError(
                f"infini-gram failed on {request['query']!r}: {error}. Replies so far are kept; run again to resume"
            ) from None

    def _post(self, client: httpx.Client, request: dict[str, Any], read: Callable[[Any], _Reply]) -> _Reply:
        time.sleep(max(0, self._last + self._pause - time.monotonic()))
        try:
            response = client.post(self._url, json=request)
        except httpx.HTTPError as error:
            raise _TryAgainError(str(error) or type(error).__name__) from error
        finally:
            self._last = time.monotonic()
        reply = {}
        with suppress(ValueError, TypeError, KeyError, AttributeError):  # Anything but the reply that was asked for.
            reply = dict(response.json())
            if response.status_code == 200 and "error" not in reply:
                return read(reply)
        problem = f"status {response.status_code}, {str(reply.get('error', 'no count in the reply'))[:200]}"
        if response.status_code == 400:
            raise KindofError(f"infini-gram refused {request['query']!r}: {problem}")
        raise _TryAgainError(problem)


def _is_damaged(database: Path) -> bool:
    with closing(sqlite3.connect(database, timeout=60)) as connection:
        try:
            return connection.execute("PRAGMA quick_check").fetchone() != ("ok",)
        except sqlite3.OperationalError:  # It is locked or cannot be read, which is not damage.
            raise
        except sqlite3.DatabaseError:
            return True


def _checked(count: Any, least: int = 0) -> int:
    if type(count) is not int or count < least:
        raise ValueError(count)
    return count


def _read_size(reply: Any) -> Hits:
    return Hits(_checked(reply["count"], least=1), approximate=False)


def _read_count(reply: Any) -> Hits:
    return Hits(_checked(reply["count"]), bool(reply.get("approx")))


def _read_next_tokens(reply: Any) -> TermHits:
    """A token that starts with a letter or digit goes on with the word. A new word starts with a mark: ▁ or Ġ."""
    following = [(each["token"], _checked(each["cont_cnt"])) for each in reply["result_by_token_id"].values()]
    whole = sum(count for token, count in following if not re.match("[A-Za-z0-9]", token))
    plural = sum(count for token, count in following if token in ("s", "es"))
    return TermHits(_checked(reply["prompt_cnt"], least=int(whole > 0)), whole, plural, bool(reply.get("approx")))
