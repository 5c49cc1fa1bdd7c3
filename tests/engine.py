"""infini-gram's own engine on a corpus that a test supplies, answering requests as its web service does."""

import json

import numpy as np
from infini_gram.engine import InfiniGramEngine

SEPARATOR = 65535
END_OF_TEXT = 0


def write_index(folder, shards):
    """The engine's files for shards of documents of token ids: the tokens, where documents start, a suffix array."""
    for number, documents in enumerate(shards):
        tokens = np.concatenate([[SEPARATOR, *document] for document in documents]).astype("<u2")
        content = tokens.tobytes()
        width = int(np.ceil(np.log2(len(content)) / 8))
        suffixes = sorted(range(0, len(content), 2), key=lambda at: content[at : at + 40])
        (folder / f"tokenized.{number}").write_bytes(content)
        (folder / f"offset.{number}").write_bytes((2 * np.flatnonzero(tokens == SEPARATOR)).astype("<u8").tobytes())
        (folder / f"table.{number}").write_bytes(b"".join(at.to_bytes(width, "little") for at in suffixes))


class Engine:
    """A reply function for the `loopback` fixture. `split` cuts a text into tokens, marking the start of each word."""

    def __init__(self, folder, documents, split, shards=1):
        self._split, self._ids, self.requests = split, {"</s>": END_OF_TEXT}, []
        encoded = [self._encode(document) for document in documents]
        write_index(folder, [encoded[shard::shards] for shard in range(shards)])
        self._engine = InfiniGramEngine(str(folder), eos_token_id=END_OF_TEXT)

    def _encode(self, text):
        return [self._ids.setdefault(token, len(self._ids)) for token in self._split(text)]

    def __call__(self, body):
        self.requests.append(request := json.loads(body))
        terms = [self._encode(term) for term in request["query"].split(" AND ")]
        if request["query_type"] == "ntd":
            reply, tokens = self._engine.ntd(terms[0]), list(self._ids)
            for token_id, result in reply["result_by_token_id"].items():
                result["token"] = tokens[token_id]
        elif len(terms) == 1:
            reply = self._engine.count(terms[0])
        else:
            limits = request["max_clause_freq"], request["max_diff_tokens"]
            reply = self._engine.count_cnf([[term] for term in terms], *limits)
        return 200, json.dumps(reply).encode()
