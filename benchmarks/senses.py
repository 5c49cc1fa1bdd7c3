"""How often a context leads to the right sense, on test words, beside an earlier version.

    python benchmarks/senses.py EARLIER/src

Needs the human sets and SemCor.
"""

import json
import os
import subprocess
import sys
from itertools import compress
from pathlib import Path

import numpy as np
from _shared import DATA, RAW, ROOT, mean, table

from kindof.build.examples import load_split
from kindof.build.steering import Usage, semcor_usages, wcl_usages, written_usages
from kindof.lexicon.editions import builtin_taxonomy

ASK = """
import json, sys, kindof
words, contexts = json.load(sys.stdin)
json.dump([answer.sense for answer in kindof.rank(words, context=contexts)], sys.stdout)
"""
taxonomy = builtin_taxonomy()


def is_right(usages: list[Usage], source: Path, *, with_context: bool) -> np.ndarray:
    """100 or 0 for each usage, by the kindof in the folder `source`."""
    question = [usage.word for usage in usages], [usage.context for usage in usages] if with_context else None
    environment = os.environ | {"PYTHONPATH": str(source)}
    reply = subprocess.check_output([sys.executable, "-c", ASK], input=json.dumps(question), env=environment, text=True)
    found = []
    for usage, sense in zip(usages, json.loads(reply), strict=True):
        meant = [taxonomy.names[taxonomy.member_synset[member]] for member in compress(usage.members, usage.right)]
        found.append(100 * (sense in meant))
    return np.array(found)


def main(earlier: Path) -> None:
    sets = {
        "SemCor": semcor_usages(taxonomy, RAW / "nltk_data/corpora/semcor", test=True),
        "wcl": wcl_usages(load_split(taxonomy, DATA / "model_labelled.csv").test["wcl"], masked=True),
        "Model-written": written_usages(taxonomy, DATA / "labels/sentences.tsv", test=True),
    }
    rows = []
    for name, every in sets.items():
        usages = [usage for usage in every if not all(usage.right)]
        bare = is_right(usages, ROOT / "src", with_context=False)
        ours, theirs = (is_right(usages, source, with_context=True) for source in (ROOT / "src", earlier))
        rows.append([name, len(usages), f"{bare.mean():.1f}", mean(ours), f"{theirs.mean():.1f}", mean(ours - theirs)])
    table("The right sense, %", ["", "Sentences", "No context", "With it", "Earlier", "Gain over earlier"], rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
